//! A script's own tests, and warnings about what looks like a slip.

mod coverage;
pub(crate) mod expect;

use serde::Serialize;

use crate::diagnostic::Error;
use crate::model::StopReason;
pub(crate) use coverage::Coverage;

/// The outcome of one `expect` clause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// The level's place in the script, from 1.
    #[serde(skip)]
    pub level: usize,
    /// The clause's line in the script.
    pub line: usize,
    /// What the clause expects, such as `moves 3`.
    pub expect: String,
    /// The settings that hold for this clause alone, as in [`Options::set`](super::Options::set).
    #[serde(skip)]
    pub set: Vec<(String, String)>,
    /// Whether it was shown to hold.
    pub passed: bool,
    /// Why it does not hold, as a whole message.
    pub failure: Option<String>,
    /// The same as data.
    #[serde(skip)]
    pub(crate) unmet: Option<Error>,
    /// Moves that show the failure, as [`Puzzle::replay`](super::Puzzle::replay) reads them.
    pub counterexample: Option<String>,
    /// The limit that left it undecided.
    pub stopped_by: Option<StopReason>,
    /// Whether the last work on it was the reference evaluator's, not the engine's.
    #[serde(skip)]
    pub on_reference: bool,
}
