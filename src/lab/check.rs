//! All that can be checked of a script: its own tests, a quick audit of its hints, and what looks like a slip.

use super::{Lab, Verdict};
use crate::diagnostic::Error;
use crate::level::Level;
use crate::solve::{Coverage, Options, Puzzle, Session, Test};

/// The audit samples a level that has more states than this.
const QUICK_AUDIT: u64 = 2000;

/// What [`Puzzle::check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// What looks like a slip, such as a move that never applies.
    pub diagnostics: Vec<Error>,
    /// The same as whole messages, each with its place in the script.
    pub warnings: Vec<String>,
    /// One for each `expect` clause, in the script's order.
    pub tests: Vec<Test>,
    /// A quick audit of the hints on each of the script's levels in turn.
    pub audit: Vec<Verdict>,
}

impl Check {
    /// Whether every test passed, and no hint was found to be unsound. Warnings do not count.
    pub fn passed(&self) -> bool {
        self.tests.iter().all(|test| test.passed) && self.audit.iter().all(|verdict| verdict.sound)
    }
}

impl Puzzle {
    /// Tests the script's `expect` clauses on both evaluators, audits its hints, and looks for unused tiles and moves.
    ///
    /// ```
    /// let script = r#"
    /// tile gem = "o"
    /// tile spare = "x"
    /// move take(c in gem) { remove c }
    /// bound twice = 2 * size(gem)
    /// level expect solvable
    ///     |oo
    /// "#;
    /// let check = gridply::Puzzle::compile("gems.puzzle", script)?.check(&Default::default())?;
    /// assert!(check.tests[0].passed && !check.audit[0].sound && !check.passed());
    /// assert_eq!(&script[check.diagnostics[0].span().unwrap()], "spare");
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn check(&self, options: &Options) -> Result<Check, Error> {
        self.check_with([], options)
    }

    /// The same, and also loads some further levels and plays through them, which counts toward the warnings.
    pub fn check_with<'a>(
        &self,
        further: impl IntoIterator<Item = &'a Level>,
        options: &Options,
    ) -> Result<Check, Error> {
        let (mut inspection, mut tests, mut audit) = (Inspection::new(self, options), Vec::new(), Vec::new());
        for level in self.levels() {
            tests.extend(inspection.test(level)?);
            audit.extend(inspection.audit(level)?);
        }
        further.into_iter().try_for_each(|level| inspection.play_through(level))?;
        let diagnostics = inspection.warnings();
        Ok(Check { warnings: diagnostics.iter().map(Error::to_string).collect(), diagnostics, tests, audit })
    }
}

/// The steps of a check, for a caller that shows each as it ends.
pub(crate) struct Inspection<'a> {
    puzzle: &'a Puzzle,
    options: &'a Options,
    coverage: Coverage<'a>,
}

impl<'a> Inspection<'a> {
    pub fn new(puzzle: &'a Puzzle, options: &'a Options) -> Self {
        Self { puzzle, options, coverage: Coverage::new(puzzle) }
    }

    /// `level` is one of the script's own.
    pub fn test(&mut self, level: &Level) -> Result<Vec<Test>, Error> {
        self.puzzle.test(&self.puzzle.script.levels[level.position - 1], self.options, &mut self.coverage)
    }

    pub fn audit(&self, level: &Level) -> Result<Vec<Verdict>, Error> {
        Lab::new(self.puzzle).audit([level], &Options { node_limit: Some(QUICK_AUDIT), ..self.options.clone() })
    }

    pub fn play_through(&mut self, level: &Level) -> Result<(), Error> {
        self.coverage.add(&Session::open(self.puzzle, level, self.options)?, &[])
    }

    /// Of all the levels so far together.
    pub fn warnings(&self) -> Vec<Error> {
        self.coverage.warnings()
    }
}
