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
    /// For a sound bound that met any solvable state.
    pub tightness: Option<Tightness>,
    /// For a bound: whether no move changed it by more than the move's own gain allows.
    pub consistent: Option<bool>,
    /// The limit that ended the audit of some level early.
    pub stopped_by: Option<StopReason>,
}

/// A state in which a hint's claim is false.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The level's place in its file, from 1.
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
    /// The best that is truly still to gain or to pay; `None` if no solution can be reached.
    pub value: Option<i64>,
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

/// How near a bound comes to the true value, over the solvable states that were tested.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Tightness {
    /// The solvable states.
    pub states: u64,
    /// Those in which the bound is the true value.
    pub exact: u64,
    /// The mean of the bound.
    pub mean_bound: f64,
    /// The mean of the true value.
    pub mean_value: f64,
    /// The greatest difference between the two.
    pub worst_gap: u64,
}

impl Verdict {
    pub(super) fn new(hint: &str, kind: &'static str) -> Self {
        Self {
            hint: hint.to_owned(),
            kind,
            sound: true,
            exhaustive: true,
            states: 0,
            applied: 0,
            violations: 0,
            counterexample: None,
            tightness: None,
            consistent: None,
            stopped_by: None,
        }
    }

    pub(super) fn count(&mut self, applied: bool) {
        self.states += 1;
        self.applied += u64::from(applied);
    }

    pub(super) fn finished(mut self, stopped_by: Option<StopReason>) -> Self {
        self.tightness.take_if(|_| !self.sound);
        Self { exhaustive: self.exhaustive && self.states > 0 && stopped_by.is_none(), stopped_by, ..self }
    }
}

impl Tightness {
    pub(super) fn add(&mut self, bound: i64, value: i64) {
        self.states += 1;
        self.exact += u64::from(bound == value);
        self.mean_bound += (bound as f64 - self.mean_bound) / self.states as f64;
        self.mean_value += (value as f64 - self.mean_value) / self.states as f64;
        self.worst_gap = self.worst_gap.max(bound.abs_diff(value));
    }
}
