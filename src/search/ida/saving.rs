//! What iterative deepening saves, and how it goes on from there.

use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use super::{Current, Ida};
use crate::model::Cost;
use crate::search::run::{GaveUp, SearchRun};
use crate::search::snapshot::{BulkWriter, Prover, Resumed, SavedProver, Snapshot};
use crate::table::{TableEntry, TranspositionTable};

/// The entries that any layout can read, and the words of state in all of them.
const PORTABLE_ENTRIES: usize = 4096;
const PORTABLE_WORDS: usize = 1 << 14;
/// The entries left out took so little work that finding them again costs about as much as saving them.
const MOST_BULK_BYTES: usize = 32 << 20;

/// Part of the checkpoint format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedDeepening {
    pub is_last_resort: bool,
    schedule: Schedule,
    work: u64,
    pass_number: u8,
    pass: Option<UnfinishedPass>,
    table_bytes: usize,
    novel: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct UnfinishedPass {
    threshold: Cost,
    proved: Cost,
    /// The least total that its finished subtrees cut off, which the table's visits do not tell.
    frontier: Cost,
    allowance: u64,
    work: u64,
    expanded: u64,
}

impl<'a> Ida<'a> {
    /// Begins anew, unless deepening was `saved`.
    pub fn resume(run: &'a SearchRun<'a>, saved: Option<Resumed>) -> Result<Self, GaveUp> {
        let mut ida = Self::new(run)?;
        let Some(Resumed { snapshot: Snapshot { outline: SavedProver::Deepening(saved), entries }, bulk }) = saved
        else {
            return Ok(ida);
        };
        // A search that is stopped already may lack its tables, and must not save its lesser part over the whole.
        run.stop.check()?;
        (ida.schedule, ida.work, ida.pass_number) = (saved.schedule, saved.work, saved.pass_number);
        ida.table.enlarge_to(saved.table_bytes);
        if let Some(table) = ida.table.get() {
            if let Some(mut read) = bulk {
                let mut row = vec![0; 1 + run.traits.state_words];
                while let Some(entry) = read(&mut row).map(|()| TableEntry::from_word(row[0]))? {
                    table.restore(&row[1..], entry);
                }
            }
            entries.iter().for_each(|(key, entry)| table.restore(key, *entry));
            ida.table.novel = saved.novel;
        }
        if let Some(UnfinishedPass { threshold, proved, frontier, allowance, work, expanded }) = saved.pass {
            ida.current = Some(Current { work, expanded, ..ida.walk_from_start(threshold, proved, allowance) });
            ida.walkers[0].frontier = frontier;
        }
        Ok(ida)
    }
}

impl Prover for Ida<'_> {
    fn snapshot(&self) -> Option<Snapshot> {
        let pass = self.current.as_ref().map(|&Current { plan, allowance, work, expanded, .. }| UnfinishedPass {
            threshold: plan.threshold,
            proved: plan.proved,
            frontier: self.frontier(),
            allowance,
            work,
            expanded,
        });
        let (table, mut entries) = (self.table.get(), Vec::new());
        let count = PORTABLE_ENTRIES.min(PORTABLE_WORDS / self.run.traits.state_words.max(1));
        table.inspect(|table| table.dearest(count, |key, entry| entries.push((key.to_vec(), entry))));
        let saved = SavedDeepening {
            is_last_resort: self.is_last_resort,
            schedule: self.schedule,
            work: self.work,
            pass_number: self.pass_number,
            pass,
            table_bytes: table.map_or(0, TranspositionTable::bytes),
            novel: self.table.novel,
        };
        Some(Snapshot { outline: SavedProver::Deepening(saved), entries })
    }

    /// Each entry and its key, and then as many zeros.
    fn write_bulk(&self, out: BulkWriter) {
        let words = self.run.traits.state_words;
        if let Some(table) = self.table.get() {
            table.dearest(MOST_BULK_BYTES / TranspositionTable::entry_bytes(words), |key, entry| {
                out(&[entry.word()]);
                out(key);
            });
        }
        out(&vec![0; 1 + words]);
    }
}
