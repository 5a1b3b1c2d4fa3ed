//! What a run was asked to do.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Lab;
use crate::level::Level;
use crate::model::StopReason;
use crate::solve::Options;
use crate::solve::subject::{digest, level_digest};

/// The fields that may differ among the runs of one configuration. Levels may be added, and limits raised; the
/// algorithm that `default` settles on depends on the level.
const VARYING: [&str; 9] =
    ["puzzle", "levels", "random", "size", "level_digest", "algorithm", "time_limit_ms", "node_limit", "memory"];
const LIMITS: [(StopReason, &str); 3] =
    [(StopReason::Time, "time_limit_ms"), (StopReason::Nodes, "node_limit"), (StopReason::Memory, "memory")];

/// All that decides a run's counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Recipe {
    pub version: String,
    pub puzzle: String,
    pub script_digest: String,
    pub level_digest: String,
    pub seed: u64,
    /// The one that was asked for.
    pub algorithm: String,
    pub with: Vec<String>,
    pub without: Vec<String>,
    pub add: Vec<String>,
    pub set: Vec<String>,
    pub table_size: Option<usize>,
    pub replacement: String,
    pub memory: usize,
    pub threads: usize,
    pub time_limit_ms: Option<u64>,
    pub node_limit: Option<u64>,
    pub evaluator: String,
    pub disable: Vec<String>,
    /// `None` for 1.
    pub weight: Option<f64>,
    #[serde(flatten)]
    pub origin: LevelOrigin,
}

/// Where an experiment's levels came from: a file or else the script, and so many random ones after those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LevelOrigin {
    pub levels: Option<String>,
    pub random: Option<usize>,
    pub size: Option<String>,
}

impl Recipe {
    /// The first field in which another run of its configuration may not differ, and does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        self.difference_in(other, |name| !VARYING.contains(&name))
    }

    /// A limit that `other` has lowered.
    pub fn lowered_in(&self, other: &Self) -> Option<String> {
        let (_, lowered) = LIMITS.into_iter().find(|&(reason, _)| other.limit(reason) < self.limit(reason))?;
        self.difference_in(other, |name| name == lowered)
    }

    pub fn difference_in(&self, other: &Self, counts: impl Fn(&str) -> bool) -> Option<String> {
        let [one, other] = [self, other].map(|recipe| serde_json::to_value(recipe).unwrap_or_default());
        let mut fields = one.as_object()?.iter().filter(|(name, _)| counts(name));
        fields
            .find(|(name, value)| other[name] != **value)
            .map(|(name, value)| format!("`{name}` is {value}, not {}", other[name]))
    }

    pub fn limit(&self, reason: StopReason) -> u64 {
        match reason {
            StopReason::Time => self.time_limit_ms.unwrap_or(u64::MAX),
            StopReason::Nodes => self.node_limit.unwrap_or(u64::MAX),
            StopReason::Memory => self.memory as u64,
            StopReason::Interrupt => u64::MAX,
        }
    }

    /// Whether it has raised some limit of `other`, and lowered none.
    pub fn raises(&self, other: &Self) -> bool {
        self.lowered_in(other).is_some() && other.lowered_in(self).is_none()
    }

    /// Takes on the higher limits of another run, and its greater number of levels.
    pub fn extend_to(&mut self, other: &Self) {
        let higher = |own: Option<u64>, other: Option<u64>| own.zip(other).map(|(own, other)| own.max(other));
        self.time_limit_ms = higher(self.time_limit_ms, other.time_limit_ms);
        self.node_limit = higher(self.node_limit, other.node_limit);
        self.memory = self.memory.max(other.memory);
        if other.origin.random > self.origin.random {
            self.origin = other.origin.clone();
        }
    }

    /// Whether two runs must have the same optimum.
    pub fn has_rules_of(&self, other: &Self) -> bool {
        (&self.script_digest, &self.level_digest) == (&other.script_digest, &other.level_digest)
            && BTreeSet::from_iter(&self.set) == BTreeSet::from_iter(&other.set)
    }

    /// The command that runs it as the configuration `default`.
    pub fn command(&self) -> String {
        let (Self { origin, .. }, mut words) =
            (self, vec!["gridply".to_owned(), "compare".into(), self.puzzle.clone()]);
        words.extend(origin.levels.clone());
        let mut add = |flag: &str, values: Vec<String>| {
            words.extend(values.into_iter().flat_map(|value| [format!("--{flag}"), value]))
        };
        let text = |number: Option<u64>| Vec::from_iter(number.map(|number| number.to_string()));
        let unless = |usual: &str, value: &String| Vec::from_iter((value != usual).then(|| value.clone()));
        add("random", text(origin.random.map(|count| count as u64)));
        add("size", Vec::from_iter(origin.size.clone()));
        add("seed", text(Some(self.seed)));
        add("algorithm", unless("auto", &self.algorithm));
        add("weight", Vec::from_iter(self.weight.map(|weight| weight.to_string())));
        for (flag, values) in [
            ("set", &self.set),
            ("add", &self.add),
            ("with", &self.with),
            ("without", &self.without),
            ("disable", &self.disable),
        ] {
            add(flag, values.clone());
        }
        add("table-size", text(self.table_size.map(|bytes| bytes as u64)));
        add("replacement", unless("cheapest", &self.replacement));
        add("evaluator", unless("auto", &self.evaluator));
        add("time-limit", Vec::from_iter(self.time_limit_ms.map(|time| format!("{time}ms"))));
        add("node-limit", text(self.node_limit));
        add("memory", text(Some(self.memory as u64)));
        add("threads", text(Some(self.threads as u64)));
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

impl Lab {
    pub(crate) fn recipe(&self, level: &Level, options: &Options) -> Recipe {
        let script = &self.puzzle.script;
        Recipe {
            version: env!("CARGO_PKG_VERSION").into(),
            puzzle: self.puzzle.name().into(),
            script_digest: digest(&script.sources[0].text),
            level_digest: level_digest(script, level),
            seed: options.seed,
            algorithm: options.algorithm.name().into(),
            with: options.with.clone(),
            without: options.without.clone(),
            add: script.sources[1..]
                .iter()
                .zip(script.hints.len() + 1 - script.sources.len()..)
                .map(|(source, hint)| self.added(hint, &source.text))
                .collect(),
            set: options.set.iter().map(|(name, value)| format!("{name}={value}")).collect(),
            table_size: options.table_bytes,
            replacement: options.replacement.name().into(),
            memory: options.memory,
            threads: options.threads,
            time_limit_ms: options.time_limit.map(|limit| limit.as_millis().try_into().unwrap_or(u64::MAX)),
            node_limit: options.node_limit,
            evaluator: options.evaluator.name().into(),
            disable: options.disabled.iter().map(|optimisation| optimisation.name().into()).collect(),
            weight: Some(options.weight).filter(|&weight| weight != 1.0),
            origin: LevelOrigin::default(),
        }
    }

    /// The text of an added hint, unless that only stands in for Rust code.
    fn added(&self, hint: usize, text: &str) -> String {
        match self.extensions.iter().any(|(id, _)| id.index() == hint) {
            true => format!("{}, in Rust", self.puzzle.script.hints[hint].name),
            false => text.to_owned(),
        }
    }
}
