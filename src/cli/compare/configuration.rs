//! Configurations as they are written.

use std::path::PathBuf;

use crate::cli::job::open_puzzle;
use crate::cli::values;
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::compare::{Configuration, DEFAULT, SETTLED};
use crate::solve::Puzzle;

const KEYS: &str = "algorithm, weight, with, without, add, set, puzzle, table-size, replacement and seed";

/// One whose script has yet to be opened.
#[derive(Clone, Default)]
pub(super) struct WrittenConfiguration {
    pub configuration: Configuration,
    pub script: Option<PathBuf>,
    add: Vec<String>,
}

pub(super) fn parsed<T: std::str::FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Error| {
        error.to_string().trim_start_matches("error: ").replace("\nhelp:", ";").trim_end().to_owned()
    })
}

pub(super) fn seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| "write a whole number".into())
}

pub(super) fn names(text: &str) -> Result<Vec<String>, String> {
    Ok(text.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect())
}

impl WrittenConfiguration {
    /// `NAME KEY=VALUE KEY="A VALUE"`. A hint needs no quotes, and then runs to the next `add=` or the end.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut written, (name, mut rest)) = (Self::default(), first_word(text));
        written.set("name", name.trim_end_matches(':'))?;
        while !rest.is_empty() {
            let (word, _) = first_word(rest);
            let (key, _) = word.split_once('=').ok_or_else(|| format!("write KEY=VALUE, not `{word}`"))?;
            let after = &rest[key.len() + 1..];
            let (value, later) = match after.chars().next() {
                Some(quote @ ('"' | '\'')) => {
                    after[1..].split_once(quote).ok_or_else(|| format!("the quote after `{key}=` is never closed"))?
                }
                _ if key == "add" => after.split_at(after.find(" add=").unwrap_or(after.len())),
                _ => after.split_at(word.len() - key.len() - 1),
            };
            written.set(key, value)?;
            rest = later.trim_start();
        }
        Ok(written)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let configuration = &mut self.configuration;
        match key {
            "name" if value.starts_with(char::is_alphanumeric) && !value.contains('=') => {
                configuration.name = value.to_owned()
            }
            "name" => return Err("a configuration begins with its name, such as `small`".into()),
            "algorithm" => configuration.algorithm = Some(parsed(value)?),
            "weight" => configuration.weight = Some(values::weight(value)?),
            "with" => configuration.with.extend(names(value)?),
            "without" => configuration.without.extend(names(value)?),
            "add" => self.add.push(value.into()),
            "set" => configuration.set.push(values::setting(value).map_err(|_| "write set=NAME=VALUE")?),
            "puzzle" | "script" => self.script = Some(value.into()),
            "table-size" => configuration.table_bytes = Some(values::bytes(value)?),
            "replacement" => configuration.replacement = Some(parsed(value)?),
            "seed" => configuration.seed = Some(seed(value)?),
            _ => return Err(format!("a configuration has no `{key}`; it takes {KEYS}")),
        }
        Ok(())
    }

    /// `base` is the experiment's script, with the hints added to that.
    pub fn open(&self, base: &Puzzle) -> Result<Configuration, Error> {
        let puzzle = match &self.script {
            Some(path) => open_puzzle(path, &self.add),
            None if self.add.is_empty() => return Ok(self.configuration.clone()),
            None => self.add.iter().try_fold(base.clone(), |puzzle, hint| puzzle.with_hint(hint)),
        };
        let puzzle =
            puzzle.map_err(|error| error.with_note(format!("in the configuration `{}`", self.configuration.name)))?;
        Ok(Configuration { puzzle: Some(puzzle), ..self.configuration.clone() })
    }
}

/// And the rest, from its first word on.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim_start(), ""));
    (word, rest.trim_start())
}

pub(super) fn check_names(configurations: &[WrittenConfiguration]) -> Result<(), Error> {
    let mut taken = vec![DEFAULT, SETTLED];
    for name in configurations.iter().map(|written| &written.configuration.name) {
        if taken.contains(&name.as_str()) {
            return Err(Error::new(ErrorKind::Usage, format!("there is a configuration called `{name}` already"))
                .with_help(format!("each needs a name of its own, other than `{DEFAULT}` and `{SETTLED}`")));
        }
        taken.push(name);
    }
    Ok(())
}
