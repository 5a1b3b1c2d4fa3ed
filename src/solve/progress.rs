//! Reports of how a search is going.

use std::fmt;
use std::sync::Arc;

use super::Options;
use super::session::value_of;
use crate::reference::Game;
use crate::search::{Algorithm, SearchProgress};

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The algorithm at work.
    pub algorithm: Algorithm,
    /// The states expanded so far.
    pub expanded: u64,
    /// The value of the best solution so far.
    pub best: Option<i64>,
    /// No solution has a better value than this.
    pub bound: Option<i64>,
    /// While the search waits for the table of an abstraction, the states of that so far. The other figures are then blank.
    pub table_states: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Watcher(Arc<dyn Fn(&Progress) + Send + Sync>);

impl fmt::Debug for Watcher {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Watcher")
    }
}

impl Options {
    /// Has `report` called every few tens of thousands of states, from any thread of a search. It should be quick.
    ///
    /// ```
    /// use gridply::{Counting, Options, Puzzle, StopReason};
    ///
    /// let (puzzle, mut options) = (Puzzle::bundled("sliding-tiles")?, Options::default());
    /// let interrupt = options.interrupt.clone();
    /// options.on_progress(move |progress| {
    ///     if progress.expanded > 50_000 {
    ///         interrupt.trigger();
    ///     }
    /// });
    /// let count = puzzle.count(puzzle.levels().next().unwrap(), Counting::Sequences, None, &options)?;
    /// assert_eq!(count.stopped_by, Some(StopReason::Interrupt));
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn on_progress(&mut self, report: impl Fn(&Progress) + Send + Sync + 'static) {
        self.watcher = Some(Watcher(Arc::new(report)));
    }

    /// Passes a search's reports on, in the puzzle's own terms.
    pub(super) fn relay<'a>(&'a self, level: usize, game: &'a Game) -> impl Fn(SearchProgress) + Sync + 'a {
        move |SearchProgress { algorithm, expanded, best, bound }| {
            let (best, bound) = (best.and_then(|best| value_of(game, best)), value_of(game, bound));
            self.watcher.iter().for_each(|watcher| {
                watcher.0(&Progress { level, algorithm, expanded, best, bound, table_states: None })
            });
        }
    }

    pub(super) fn tell_of_table(&self, level: usize, states: u64) {
        let progress = Progress {
            level,
            algorithm: self.algorithm,
            expanded: 0,
            best: None,
            bound: None,
            table_states: Some(states),
        };
        self.watcher.iter().for_each(|watcher| watcher.0(&progress));
    }
}
