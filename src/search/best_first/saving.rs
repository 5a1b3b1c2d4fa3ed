//! What a best-first search saves, and how it goes on from there.

use std::sync::atomic::Ordering::Relaxed;

use super::queue::Queued;
use super::store::StoredId;
use super::{BestFirst, Priority};
use crate::model::Cost;
use crate::model::threads::lock;
use crate::search::run::{GaveUp, SearchRun};
use crate::search::snapshot::{BulkWriter, Prover, Resumed, SavedProver, Snapshot};
use crate::table::Squeezer;

impl<'a> BestFirst<'a> {
    /// Begins anew, unless a best-first search was `saved` and its states can be read.
    pub fn resume(run: &'a SearchRun<'a>, ranking: Priority, saved: Option<Resumed>) -> Result<Self, GaveUp> {
        let Some(Resumed { snapshot, bulk }) = saved else { return Self::new(run, ranking) };
        // A search that is stopped already may lack its tables, and must not save a new beginning over the whole.
        run.stop.check()?;
        let (SavedProver::BestFirst { shards, work, expanded, is_squeezed }, Some(mut bulk)) = (snapshot.outline, bulk)
        else {
            return Self::new(run, ranking);
        };
        let squeezer = if is_squeezed { run.squeezer() } else { Squeezer::idle(run.traits.state_words) };
        let search = Self::empty(run, ranking, shards, squeezer);
        let (mut row, mut reads) = ([0; 3], 0_u32);
        let mut read = |words: &mut [u64]| {
            reads = reads.wrapping_add(1);
            if reads.is_multiple_of(1024) {
                run.stop.check()?;
            }
            Ok::<_, GaveUp>(bulk(words)?)
        };
        for shard in 0..shards {
            let mut reached = search.store.shards.lock(shard);
            reached.states.read(&mut read)?;
            reached.classes.read(&mut read)?;
            search.store.len.fetch_add(reached.states.len(), Relaxed);
        }
        let mut frontier = lock(&search.frontier);
        (frontier.work, frontier.expanded) = (work, expanded);
        read(&mut row[..1])?;
        for _ in 0..row[0] {
            read(&mut row)?;
            let [priority, spent, state] = row;
            frontier.open.push(Queued {
                priority: priority as Cost,
                spent: spent as Cost,
                state: StoredId(state as u32),
            })?;
        }
        drop(frontier);
        Ok(search)
    }

    /// Lets another prover work. If that is stopped, this one has no snapshot.
    pub fn set_aside(&self, work: impl FnOnce() -> Result<(), GaveUp>) -> Result<(), GaveUp> {
        work().inspect_err(|_| lock(&self.frontier).is_whole = false)
    }
}

impl Prover for BestFirst<'_> {
    fn snapshot(&self) -> Option<Snapshot> {
        let (frontier, shards) = (lock(&self.frontier), self.store.shards.count());
        let is_squeezed = !self.store.squeezer.is_idle();
        let outline = SavedProver::BestFirst { shards, work: frontier.work, expanded: frontier.expanded, is_squeezed };
        frontier.is_whole.then_some(Snapshot { outline, entries: Vec::new() })
    }

    fn write_bulk(&self, out: BulkWriter) {
        for shard in 0..self.store.shards.count() {
            let reached = self.store.shards.lock(shard);
            reached.states.write(out);
            reached.classes.write(out);
        }
        let open = &lock(&self.frontier).open;
        out(&[open.len() as u64]);
        open.entries().for_each(|entry| out(&[entry.priority as u64, entry.spent as u64, entry.state.0.into()]));
    }
}
