//! What an audit says of one hint.

use serde::Serialize;

use crate::model::StopReason;

/// What an audit found out about one hint, over all levels. It serialises to a line of `gridply audit --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The hint's name, or `(together)` for the passing hints at once.
    pub hint: String,
    /// `bound`, `prune`, `symmetry`, `commute`, `restrict`, `order`, `estimate` or `together`.
    pub kind: &'static str,
    /// `unsound` if there is a counterexample. `passed` if the hint made a claim, and was tested where it could have
    /// failed. Otherwise `untested`.
    pub verdict: &'static str,
    /// Nothing was found that could change an answer. This is no proof, except for these levels if `exhaustive`.
    pub sound: bool,
    /// Every reachable state of every level on which the hint applies was tested, and there is such a state.
    pub exhaustive: bool,
    /// The states in which the claim was tested.
    pub states: u64,
    /// Those in which the hint claimed anything: it pruned, picked a move, or named two that commute.
    pub applied: u64,
    /// Those in which the claim was false, or the hint raised an error.
    pub violations: u64,
    /// The smallest of them.
    pub counterexample: Option<Counterexample>,
    /// For a sound bound, over the solvable states whose values are known exactly.
    pub tightness: Option<Tightness>,
    /// The same over the best solution found of each sampled level, against what is left of that solution.
    pub along_solutions: Option<Tightness>,
    /// For a bound: whether no move changed it by more than the move's own gain allows.
    pub consistent: Option<bool>,
    /// The limit that ended the audit of some level early.
    pub stopped_by: Option<StopReason>,
    /// Some state that was tested could have refuted a claim.
    #[serde(skip)]
    at_stake: bool,
    /// It makes no claim, so it need not apply anywhere.
    #[serde(skip)]
    is_harmless: bool,
}

/// A state in which a hint's claim is false.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The level's place in its file, from 1; or 0 for one that [`Lab::suggest`](crate::Lab::suggest) added.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// The board at the level's start.
    pub start: Vec<String>,
    /// The moves that lead from there to the state.
    pub moves: Vec<String>,
    /// The state's board.
    pub board: Vec<String>,
    /// The whole state as a level, where the board does not tell it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// The value that the hint gives the state; `None` if it leaves no solution, or claims no value.
    pub claimed: Option<i64>,
    /// What the best known solution still gains or pays; `None` if none is known.
    pub value: Option<i64>,
    /// Whether `value` is the true value. Otherwise there may be better solutions still.
    pub exact: bool,
    /// The moves of that solution, from the state on.
    pub solution: Option<Vec<String>>,
    /// What is wrong, in words.
    pub reason: String,
    /// For a symmetry, the board that was said to have the same value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<Vec<String>>,
    #[serde(skip)]
    pub(super) size: Smallness,
}

/// Counterexamples are ranked by these, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Smallness {
    pub tiles: usize,
    pub area: usize,
    pub value: u64,
    pub moves: usize,
}

/// How near a bound comes to the value, over some solvable states.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Tightness {
    /// Which states: `all` that the levels can reach, a `sample` that lies mostly near the end, or those of `solutions`.
    pub covers: &'static str,
    /// The least value among them.
    pub least_value: i64,
    /// The greatest value among them.
    pub greatest_value: i64,
    /// How many they are.
    pub states: u64,
    /// Those in which the bound is the value.
    pub exact: u64,
    /// The mean of the bound.
    pub mean_bound: f64,
    /// The mean of the value.
    pub mean_value: f64,
    /// The greatest difference between the two.
    pub worst_gap: u64,
}

impl Verdict {
    pub(super) fn new(hint: &str, kind: &'static str) -> Self {
        Self {
            hint: hint.to_owned(),
            kind,
            verdict: "untested",
            sound: true,
            exhaustive: true,
            states: 0,
            applied: 0,
            violations: 0,
            counterexample: None,
            tightness: None,
            along_solutions: None,
            consistent: None,
            stopped_by: None,
            at_stake: false,
            is_harmless: false,
        }
    }

    /// Counts a state that was tested. A claim is `at_stake` where a false one would have shown.
    pub(super) fn count(&mut self, applied: bool, at_stake: bool) {
        self.states += 1;
        self.applied += u64::from(applied);
        self.at_stake |= at_stake;
    }

    /// Counts a state in which a hint that claims nothing raised no error.
    pub(super) fn count_harmless(&mut self) {
        self.count(false, true);
        self.is_harmless = true;
    }

    /// Two verdicts on searches with different hints, as one.
    pub(super) fn joined(self, more: Self) -> Self {
        Self {
            sound: self.sound && more.sound,
            exhaustive: self.exhaustive && more.exhaustive,
            states: self.states + more.states,
            applied: self.applied + more.applied,
            violations: self.violations + more.violations,
            counterexample: self.counterexample.into_iter().chain(more.counterexample).min_by_key(|found| found.size),
            at_stake: self.at_stake || more.at_stake,
            ..self
        }
    }

    pub(super) fn finished(self, stopped_by: Option<StopReason>) -> Self {
        let exhaustive = self.exhaustive && self.states > 0 && stopped_by.is_none();
        let covering =
            |tightness: Option<Tightness>, covers| Some(Tightness { covers, ..tightness.filter(|_| self.sound)? });
        Self {
            verdict: match self.sound {
                false => "unsound",
                true if self.at_stake && (self.applied > 0 || self.is_harmless) => "passed",
                true => "untested",
            },
            tightness: covering(self.tightness, if exhaustive { "all" } else { "sample" }),
            along_solutions: covering(self.along_solutions, "solutions"),
            exhaustive,
            stopped_by,
            ..self
        }
    }
}

impl Tightness {
    pub(super) fn add(&mut self, bound: i64, value: i64) {
        let (least, greatest) = if self.states == 0 { (value, value) } else { (self.least_value, self.greatest_value) };
        (self.least_value, self.greatest_value) = (least.min(value), greatest.max(value));
        self.states += 1;
        self.exact += u64::from(bound == value);
        self.mean_bound += (bound as f64 - self.mean_bound) / self.states as f64;
        self.mean_value += (value as f64 - self.mean_value) / self.states as f64;
        self.worst_gap = self.worst_gap.max(bound.abs_diff(value));
    }
}
