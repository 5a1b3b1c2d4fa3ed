//! The open list of a best-first search: a bucket for each pair of priority and cost so far.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::Cost;
use crate::table::{Budget, Full, Lease, Rows};

const END: u32 = u32::MAX;
/// An upper estimate for an entry in a B-tree whose nodes are half full.
const BUCKET_BYTES: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    pub priority: Cost,
    pub spent: Cost,
    pub state: u32,
}

/// Yields the lowest priority first, and among those the state that is furthest along.
pub(super) struct Queue {
    buckets: BTreeMap<(Cost, Reverse<Cost>), u32>,
    /// The cells of linked lists: a state in the low half, the next cell in the high half.
    cells: Rows,
    free: u32,
    lease: Lease,
}

impl Queue {
    pub fn new(budget: &Budget) -> Self {
        Self { buckets: BTreeMap::new(), cells: Rows::new(1, budget), free: END, lease: budget.empty_lease() }
    }

    pub fn push(&mut self, entry: Queued) -> Result<(), Full> {
        self.lease.cover((self.buckets.len() + 1) * BUCKET_BYTES)?;
        let cell = if self.free == END {
            let cell = u32::try_from(self.cells.len()).ok().filter(|&cell| cell != END).ok_or(Full)?;
            self.cells.push()?;
            cell
        } else {
            let next = (self.cells.get(self.free as usize)[0] >> 32) as u32;
            std::mem::replace(&mut self.free, next)
        };
        let head = self.buckets.entry((entry.priority, Reverse(entry.spent))).or_insert(END);
        self.cells.get_mut(cell as usize)[0] = u64::from(*head) << 32 | u64::from(entry.state);
        *head = cell;
        Ok(())
    }

    pub fn peek(&self) -> Option<Queued> {
        let (&(priority, Reverse(spent)), &cell) = self.buckets.first_key_value()?;
        Some(Queued { priority, spent, state: self.cells.get(cell as usize)[0] as u32 })
    }

    /// Removes the entry that [`peek`](Self::peek) shows.
    pub fn pop(&mut self) {
        let Some(mut bucket) = self.buckets.first_entry() else { return };
        let cell = *bucket.get();
        let word = &mut self.cells.get_mut(cell as usize)[0];
        let next = (*word >> 32) as u32;
        *word = u64::from(self.free) << 32;
        self.free = cell;
        if next == END {
            bucket.remove();
        } else {
            bucket.insert(next);
        }
    }
}
