//! A script's own tests, and warnings about what looks like a slip.

mod coverage;
mod expect;

use serde::Serialize;

use super::{Options, Puzzle};
use crate::diagnostic::Error;
use crate::model::StopReason;
pub(crate) use coverage::Coverage;
pub(crate) use expect::solution_without;

/// What [`Puzzle::check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// Whole messages, each with its place in the script.
    pub warnings: Vec<String>,
    /// One for each `expect` clause, in the script's order.
    pub tests: Vec<Test>,
}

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
    /// Whether it was shown to hold.
    pub passed: bool,
    /// Why it does not hold, as a whole message.
    pub failure: Option<String>,
    /// Moves that show the failure, as [`Puzzle::replay`] reads them.
    pub counterexample: Option<String>,
    /// The limit that left it undecided.
    pub stopped_by: Option<StopReason>,
    /// Whether the last work on it was the reference evaluator's, not the engine's.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line words a timeout"))]
    pub(crate) on_reference: bool,
}

impl Check {
    /// Whether every test passed. Warnings do not count.
    pub fn passed(&self) -> bool {
        self.tests.iter().all(|test| test.passed)
    }
}

impl Puzzle {
    /// Tests the script's `expect` clauses on both evaluators, and looks for unused tiles and moves.
    pub fn check(&self, options: &Options) -> Result<Check, Error> {
        let (mut coverage, mut tests) = (Coverage::new(self), Vec::new());
        for own in &self.script.levels {
            tests.extend(self.test(own, options, &mut coverage)?);
        }
        Ok(Check { warnings: coverage.warnings(), tests })
    }
}
