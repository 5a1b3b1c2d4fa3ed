//! The pruning lab: whether a hint is sound, and what it saves.

mod audit;
pub(crate) mod check;
pub(crate) mod compare;
mod extension;
mod position;
pub(crate) mod random;
pub(crate) mod recipe;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod suggest;

use std::fmt;
use std::sync::Arc;

pub(crate) use audit::Auditor;
pub use audit::{Counterexample, Tightness, Verdict};
pub use check::Check;
pub use extension::{Bound, Observer, Pruner};
pub use position::Position;
pub use report::Comparison;
pub use run::Run;

use crate::diagnostic::{Error, ErrorKind};
use crate::ir::HintId;
use crate::level::Level;
use crate::solve::{Options, Puzzle, Session, Solution};
use extension::{Extended, Extension};

/// A puzzle whose hints are to be audited and compared, with any more that are written in Rust.
///
/// ```
/// use gridply::{Lab, Options, Position, Puzzle};
///
/// let puzzle = Puzzle::bundled("former")?;
/// let tiles = |position: &Position| position.tiles("shape").count() as i64;
/// let lab = Lab::new(&puzzle).with_bound("a_click_a_tile", tiles)?;
/// let verdicts = lab.audit(puzzle.levels().take(1), &Options::default())?;
/// let unsound: Vec<_> = verdicts.iter().filter(|verdict| !verdict.sound).map(|verdict| &verdict.hint).collect();
/// assert_eq!(unsound, ["a_click_a_tile"]);
/// # Ok::<(), gridply::Error>(())
/// ```
#[derive(Clone)]
pub struct Lab {
    /// It has a hint that does nothing for each extension, which gives that its name, its switch and its counter.
    puzzle: Puzzle,
    extensions: Vec<(HintId, Extension)>,
    observers: Vec<Arc<dyn Observer>>,
}

impl Lab {
    /// A lab with the script's own hints.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { puzzle: puzzle.clone(), extensions: Vec::new(), observers: Vec::new() }
    }

    /// Adds a bound. Its name must be new, and one that a script could give a hint.
    pub fn with_bound(self, name: &str, bound: impl Bound + 'static) -> Result<Self, Error> {
        self.with_extension(name, Extension::Bound(Arc::new(bound)))
    }

    /// Adds a pruner. Its name must be new, and one that a script could give a hint.
    pub fn with_pruner(self, name: &str, pruner: impl Pruner + 'static) -> Result<Self, Error> {
        self.with_extension(name, Extension::Pruner(Arc::new(pruner)))
    }

    /// Adds an observer of [`solve`](Self::solve) and [`compare`](Self::compare).
    pub fn with_observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.observers.push(observer);
        self
    }

    fn with_extension(mut self, name: &str, extension: Extension) -> Result<Self, Error> {
        let is_word = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let puzzle = is_word.then(|| self.puzzle.with_hint(&format!("prune {name} = false")).ok()).flatten();
        let refusal = || {
            Error::new(ErrorKind::Usage, format!("a hint cannot be called `{name}`"))
                .with_help("choose a word of letters, digits and `_` that no other hint has")
        };
        self.extensions.push((HintId(self.puzzle.script.hints.len() as u32), extension));
        self.puzzle = puzzle.ok_or_else(refusal)?;
        Ok(self)
    }

    fn extension(&self, hint: HintId) -> Option<&Extension> {
        self.extensions.iter().find(|(id, _)| *id == hint).map(|(_, extension)| extension)
    }

    /// As [`Puzzle::solve`], with the added hints and observers.
    pub fn solve(&self, level: &Level, options: &Options) -> Result<Solution, Error> {
        let search = |stage: &Session| stage.search(&Extended::new(self, stage, &self.observers));
        self.puzzle.solve_by(level, options, |session| session.solve_with(&search))
    }

    /// Tests each hint's claim against solutions and exact values, optional hints included, and then the passing hints together.
    ///
    /// A level with more states than [`Options::node_limit`], 250,000 by default, is sampled.
    pub fn audit<'a>(
        &self,
        levels: impl IntoIterator<Item = &'a Level>,
        options: &Options,
    ) -> Result<Vec<Verdict>, Error> {
        self.audit_with_solutions(levels, &[], options)
    }

    /// The same, helped by known solutions, each written as for [`Puzzle::replay`]. On a large level, one that is better
    /// than a search can find may refute more. Each is tried on every level, and must solve one.
    pub fn audit_with_solutions<'a>(
        &self,
        levels: impl IntoIterator<Item = &'a Level>,
        solutions: &[&str],
        options: &Options,
    ) -> Result<Vec<Verdict>, Error> {
        let mut audit = Auditor::new(self, options)?;
        (1..).zip(solutions).try_for_each(|(number, moves)| audit.known.read(&format!("solution {number}"), moves))?;
        levels.into_iter().try_for_each(|level| audit.add(level))?;
        audit.known.verify().map(|()| audit.verdicts())
    }
}

impl fmt::Debug for Lab {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Lab").field("puzzle", &self.puzzle).finish_non_exhaustive()
    }
}
