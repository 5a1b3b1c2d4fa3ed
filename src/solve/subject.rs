//! What a proof is about, so that work on one thing is never taken for work on another.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Options;
use crate::diagnostic::Error;
use crate::ir::Script;
use crate::level::Level;

/// Part of the formats of checkpoints and of parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    script_digest: String,
    level_digest: String,
    set: Vec<String>,
    add: Vec<String>,
    /// Those that are switched on.
    hints: Vec<String>,
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn digest(text: &str) -> String {
    hexadecimal(&Sha256::digest(text))
}

pub(crate) fn level_digest(script: &Script, level: &Level) -> String {
    digest(&script.format.level_text(&level.picture, &level.settings))
}

impl Subject {
    pub fn new(script: &Script, level: &Level, options: &Options) -> Result<Self, Error> {
        let mut set = options.set.clone();
        // Two values for one name must stay in their order.
        set.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Self {
            script_digest: digest(&script.sources[0].text),
            level_digest: level_digest(script, level),
            set: set.iter().map(|(name, value)| format!("{name}={value}")).collect(),
            add: script.sources[1..].iter().map(|source| source.text.to_string()).collect(),
            hints: options.hints(script)?.iter().map(|hint| script.hints[hint.index()].name.clone()).collect(),
        })
    }

    /// What this one has that `other` has not, such as "another level".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let listed = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
        let lists = |what, own: &[String], others: &[String]| {
            (own != others).then(|| format!("other {what}: {}, not {}", listed(own), listed(others)))
        };
        (self.script_digest != other.script_digest)
            .then(|| "another script".into())
            .or_else(|| (self.level_digest != other.level_digest).then(|| "another level".into()))
            .or_else(|| lists("settings", &self.set, &other.set))
            .or_else(|| lists("added hints", &self.add, &other.add))
            .or_else(|| lists("hints", &self.hints, &other.hints))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn digests_are_sha_256() {
        assert_eq!(super::digest("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
