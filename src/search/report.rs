//! What a search hands back.

use serde::{Deserialize, Serialize};

use super::Algorithm;
use crate::diagnostic::Error;
use crate::model::{Cost, StopReason, add_counts};

/// `best` is optimal exactly when its cost equals `bound`.
#[derive(Clone, Debug)]
pub(crate) struct SearchReport {
    pub best: Option<FoundPath>,
    /// No solution costs less. `UNREACHABLE` means that there is none, and `UNBOUNDED` that nothing is known.
    pub bound: Cost,
    /// `None` after a proof, and when the solution is good enough, and when rollouts with no limit have stopped improving.
    pub stopped_by: Option<StopReason>,
    /// The one that finished the proof; failing that, the one that found `best`, or else the last at work.
    pub algorithm: Algorithm,
    pub stats: SearchStats,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FoundPath {
    pub cost: Cost,
    /// The states as played, from the start on. Between two of them lies the cheapest move that joins them.
    pub states: Vec<Vec<u64>>,
}

#[derive(Clone, Debug)]
pub(crate) enum SearchFailure {
    Failed(Error),
    /// A maximising game can go on for ever: these states lead from the start to one that is already among them.
    Cycle(Vec<Vec<u64>>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SearchStats {
    /// States whose moves were generated.
    pub expanded: u64,
    /// Moves tried.
    pub generated: u64,
    /// The passes of iterative deepening, an unfinished one included.
    pub passes: Vec<PassStats>,
    pub phases: Vec<SearchPhase>,
    /// `expanded`, by the number of moves from the start.
    pub by_depth: Vec<u64>,
    /// Indexed by hint, and possibly shorter than the list of hints.
    pub cuts: Vec<u64>,
    pub table: TableStats,
    pub peak_bytes: usize,
    /// The cost of each solution that was the best so far, with `expanded` and `generated` at that moment.
    pub solutions: Vec<(Cost, u64, u64)>,
}

impl SearchStats {
    /// The work of this search and of one that followed it.
    pub fn then(mut self, later: Self) -> Self {
        let best = self.solutions.last().map_or(Cost::MAX, |last| last.0);
        for (cost, expanded, generated) in later.solutions.into_iter().filter(|solution| solution.0 < best) {
            self.solutions.push((cost, self.expanded + expanded, self.generated + generated));
        }
        self.expanded += later.expanded;
        self.generated += later.generated;
        self.passes.extend(later.passes);
        later.phases.into_iter().for_each(|phase| phase.add_to(&mut self.phases));
        add_counts(&mut self.by_depth, &later.by_depth);
        add_counts(&mut self.cuts, &later.cuts);
        self.table.add(later.table);
        Self { peak_bytes: self.peak_bytes.max(later.peak_bytes), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PassStats {
    /// The highest total looked for, or `UNREACHABLE` for any solution.
    pub threshold: Cost,
    pub expanded: u64,
    pub generated: u64,
}

/// All the work of one kind in a search.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchPhase {
    /// The [name](Algorithm::name) of an algorithm, or `sweep`, `shortening` or `split`.
    pub name: String,
    /// States whose moves were generated.
    pub expanded: u64,
    /// Moves tried.
    pub generated: u64,
}

impl SearchPhase {
    pub(crate) fn add_to(self, phases: &mut Vec<Self>) {
        match phases.iter_mut().find(|phase| phase.name == self.name) {
            Some(phase) => {
                phase.expanded += self.expanded;
                phase.generated += self.generated;
            }
            None => phases.push(self),
        }
    }
}

/// The work of the transposition table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableStats {
    /// States looked up.
    pub probes: u64,
    /// Probes that spared an expansion.
    pub hits: u64,
    /// States written.
    pub stores: u64,
    /// Stores that displaced another state.
    pub evictions: u64,
}

impl TableStats {
    pub(crate) fn add(&mut self, other: Self) {
        self.probes += other.probes;
        self.hits += other.hits;
        self.stores += other.stores;
        self.evictions += other.evictions;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchProgress {
    /// The one at work.
    pub algorithm: Algorithm,
    pub expanded: u64,
    pub best: Option<Cost>,
    pub bound: Cost,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    /// From depth 0. Only finished depths are listed, up to the last that is not empty.
    pub by_depth: Vec<u64>,
    /// Nothing within the depth asked for is missing.
    pub complete: bool,
    pub stopped_by: Option<StopReason>,
}
