//! One configuration on one level: a line of a results file.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Lab;
use crate::ir::{Objective, Script};
use crate::level::Level;
use crate::model::StopReason;
use crate::solve::{Options, Solution, Stats, Status};

/// The result of one configuration on one level. It serialises to a line of `gridply compare --json`, from which
/// `gridply merge` makes tables and reports. The fields that it shares with a [`Solution`] mean the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The configuration's name.
    pub config: String,
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// What was found, and whether it is proved.
    pub status: Status,
    /// The value of `moves`.
    pub value: Option<i64>,
    /// No solution has a better value than this.
    pub bound: Option<i64>,
    /// The best solution found.
    pub moves: Vec<String>,
    /// The name of the algorithm that finished the proof, or else found `moves`.
    pub algorithm: String,
    /// The name of the fastest evaluator that ran; `None` in the results of releases that did not record it.
    #[serde(default)]
    pub evaluator: Option<String>,
    /// The limit that ended the search before a proof.
    pub stopped_by: Option<StopReason>,
    /// The hints that were at work.
    pub hints: Vec<String>,
    /// How much work it took.
    pub stats: Stats,
    /// The `b` for which `b + b^2 + ... + b^d` is the number of moves generated, where `d` is the solution's length
    /// or, without a solution, the greatest depth reached.
    pub branching: Option<f64>,
    pub(crate) maximize: bool,
    pub(crate) repeat: Recipe,
    /// The runs of the whole experiment, over all its shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) planned: Option<usize>,
}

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
}

impl Recipe {
    /// The first field in which another differs, other than those that are `ignored`.
    pub fn difference(&self, other: &Self, ignored: &[&str]) -> Option<String> {
        let [one, other] = [self, other].map(|recipe| serde_json::to_value(recipe).unwrap_or_default());
        let mut fields = one.as_object()?.iter().filter(|(name, _)| !ignored.contains(&name.as_str()));
        fields
            .find(|(name, value)| other[name] != **value)
            .map(|(name, value)| format!("`{name}` is {value}, not {}", other[name]))
    }
}

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Lab {
    pub(crate) fn recipe(&self, level: &Level, options: &Options) -> Recipe {
        let script = &self.puzzle.script;
        Recipe {
            version: env!("CARGO_PKG_VERSION").into(),
            puzzle: self.puzzle.name().into(),
            script_digest: digest(&script.sources[0].text),
            level_digest: digest(&script.format.level_text(&level.picture, &level.settings)),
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

impl Run {
    pub(super) fn new(configuration: &str, solution: Solution, repeat: Recipe, script: &Script) -> Self {
        let Solution { level, title, status, value, bound, moves, algorithm, stopped_by, hints, stats, .. } = solution;
        let depth = if value.is_some() { moves.len() } else { stats.by_depth.len() };
        Self {
            config: configuration.to_owned(),
            level,
            title,
            status,
            value,
            bound,
            moves,
            algorithm: algorithm.name().into(),
            evaluator: Some(solution.evaluator.name().into()),
            stopped_by,
            hints,
            branching: branching(stats.generated, depth),
            stats,
            maximize: script.objective == Objective::BestScore,
            repeat,
            planned: None,
        }
    }

    /// Whether this run has a solution that another run of the same level proved impossible. Then some hint of the
    /// other is unsound.
    pub fn refutes(&self, other: &Self) -> bool {
        let beats = |value, bound| if self.maximize { value > bound } else { value < bound };
        let is_impossible =
            |value| other.status == Status::Unsolvable || other.bound.is_some_and(|bound| beats(value, bound));
        self.repeat.level_digest == other.repeat.level_digest && self.value.is_some_and(is_impossible)
    }
}

fn branching(generated: u64, depth: usize) -> Option<f64> {
    let (mut low, mut high) = (0.0_f64, generated as f64);
    for _ in 0..80 {
        let middle = low.midpoint(high);
        let nodes = (0..depth).fold(0.0, |below, _| middle * (1.0 + below));
        if nodes < generated as f64 { low = middle } else { high = middle }
    }
    (generated > 0 && depth > 0).then(|| (high * 1e3).round() / 1e3)
}

#[cfg(test)]
mod tests {
    use super::{branching, digest};

    #[test]
    fn the_branching_factor_of_a_uniform_tree() {
        assert_eq!(branching(3 + 9 + 27, 3), Some(3.0));
        assert_eq!(branching(5000, 5000), Some(1.0));
        assert_eq!((branching(0, 3), branching(7, 0)), (None, None));
    }

    #[test]
    fn digests_are_sha_256() {
        assert_eq!(digest("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
