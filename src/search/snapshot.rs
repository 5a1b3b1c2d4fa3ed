//! Saving a proof between its turns, and going on from there.
//!
//! Iterative deepening needs only its table. The pass begins again, and the table cuts every subtree that it had
//! finished; an entry that is lost costs time and no proof. A best-first search needs every state and its queue.

use serde::{Deserialize, Serialize};

use super::ida::SavedDeepening;
use super::run::{GaveUp, SearchRun};
use super::{SearchFailure, SearchReport};
use crate::diagnostic::Error;
use crate::model::StopReason;
use crate::table::TableEntry;

/// Raise it when the words that a [`Prover`] writes change their meaning. Those of other releases are then not read.
pub(crate) const BULK_REVISION: u32 = 1;
/// Each thread's work between two chances to save.
const LONGEST_TURN_GRAINS: u64 = 20;

/// Part of the checkpoint format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedProver {
    Deepening(SavedDeepening),
    BestFirst {
        shards: usize,
        work: u64,
        expanded: u64,
        /// The states of its bulk have only the bits that can be set.
        #[serde(default)]
        is_squeezed: bool,
    },
}

/// What a prover needs to go on, apart from its bulk: the words that only the same layout of states can read.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub outline: SavedProver,
    /// The few that took most work, with their states. They are worth translating for another layout.
    pub entries: Vec<(Vec<u64>, TableEntry)>,
}

pub(crate) type BulkWriter<'a> = &'a mut dyn FnMut(&[u64]);
pub(crate) type BulkReader = Box<dyn FnMut(&mut [u64]) -> Result<(), Error> + Send>;

pub(crate) struct Resumed {
    pub snapshot: Snapshot,
    pub bulk: Option<BulkReader>,
}

/// Stores snapshots. Each holds only beside the best solution and the bound of its report.
pub(crate) trait Keeper: Sync {
    /// What an earlier search of the same problem, with the same algorithm, saved.
    fn take_saved(&self) -> Option<Resumed>;

    fn is_due(&self) -> bool;

    fn save(&self, so_far: SearchReport, snapshot: Snapshot, bulk: &dyn Fn(BulkWriter)) -> Result<(), Error>;
}

pub(super) trait Prover {
    /// `None` if it has lost something that the proof needs.
    fn snapshot(&self) -> Option<Snapshot>;

    fn write_bulk(&self, out: BulkWriter);
}

impl From<Error> for GaveUp {
    fn from(error: Error) -> Self {
        Self::Failure(SearchFailure::Failed(error))
    }
}

impl GaveUp {
    /// Whether it is a limit that a later run may not have, and that leaves a prover whole.
    pub(super) fn is_pause(&self) -> bool {
        matches!(self, Self::Stopped(StopReason::Time | StopReason::Nodes | StopReason::Interrupt))
    }
}

impl SearchRun<'_> {
    pub fn longest_turn(&self) -> u64 {
        self.settings.keeper.map_or(u64::MAX, |_| LONGEST_TURN_GRAINS * self.pace.grain * self.threads() as u64)
    }

    /// Gives `prover` turns until the run is done or `turn` returns false. Saves it when that is due, and at a limit.
    pub fn in_turns<P: Prover>(
        &self,
        prover: &mut P,
        mut turn: impl FnMut(&mut P) -> Result<bool, GaveUp>,
    ) -> Result<(), GaveUp> {
        while !self.is_done() {
            let result = turn(prover);
            if let Some(keeper) = self.settings.keeper
                && result.as_ref().map_or_else(GaveUp::is_pause, |_| keeper.is_due())
                && !self.is_done()
                && let Some(snapshot) = prover.snapshot()
            {
                keeper.save(self.so_far(), snapshot, &|out| prover.write_bulk(out))?;
            }
            if !result? {
                break;
            }
        }
        Ok(())
    }
}
