//! One configuration on one level: a line of a results file.

use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use crate::ir::{Objective, Script};
use crate::model::StopReason;
use crate::solve::{Solution, Stats, Status};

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

    /// Whether this run has a solution that another run of the same script, level and parameters proved impossible. Then
    /// some hint of the other is unsound.
    pub fn refutes(&self, other: &Self) -> bool {
        let beats = |value, bound| if self.maximize { value > bound } else { value < bound };
        let is_impossible =
            |value| other.status == Status::Unsolvable || other.bound.is_some_and(|bound| beats(value, bound));
        self.repeat.has_rules_of(&other.repeat) && self.value.is_some_and(is_impossible)
    }

    /// It did all that was asked: under a weight, that is less than a proof.
    pub(crate) fn is_finished(&self) -> bool {
        self.status.is_proved() || self.stopped_by.is_none()
    }

    /// Whether a limit held it back that `wanted` has raised.
    pub(crate) fn is_outdated_by(&self, wanted: &Recipe) -> bool {
        self.stopped_by.is_some_and(|reason| self.repeat.limit(reason) < wanted.limit(reason))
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
    use super::branching;

    #[test]
    fn the_branching_factor_of_a_uniform_tree() {
        assert_eq!(branching(3 + 9 + 27, 3), Some(3.0));
        assert_eq!(branching(5000, 5000), Some(1.0));
        assert_eq!((branching(0, 3), branching(7, 0)), (None, None));
    }
}
