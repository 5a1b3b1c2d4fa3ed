//! A [`StateSet`](super::StateSet) while threads use it with no lock, for work that cannot be brought in batches.
//!
//! A thread writes a state into a row of its own, and only then puts the row's index in a slot. So whoever finds the
//! index finds the whole state.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::rows::SharedRows;
use super::state_set::TAG;
use super::{holds, home};
use crate::bits::prefetch;

pub(crate) struct SharedSet<'a> {
    slots: &'a [AtomicU64],
    rows: SharedRows<'a>,
    state_words: usize,
    /// Rows below this are in use, or in some thread's plot.
    taken: AtomicUsize,
    room: usize,
}

/// Rows that only one thread may fill. They stay its own from one lending of the set to the next.
pub(crate) struct Plot {
    free: Range<usize>,
    /// How many to take at a time.
    size: usize,
}

impl Plot {
    pub fn new(size: usize) -> Self {
        Self { free: 0..0, size }
    }
}

impl<'a> SharedSet<'a> {
    pub(super) fn new(slots: &'a [AtomicU64], rows: SharedRows<'a>, state_words: usize, free: Range<usize>) -> Self {
        Self { slots, rows, state_words, taken: AtomicUsize::new(free.start), room: free.end }
    }

    pub(super) fn into_len(self) -> usize {
        self.taken.into_inner().min(self.room)
    }

    #[inline]
    pub fn data(&self, index: u32) -> &[AtomicU64] {
        &self.rows.get(index as usize)[self.state_words..]
    }

    #[inline]
    pub fn find(&self, state: &[u64], hash: u64) -> Option<u32> {
        self.locate(state, hash).ok()
    }

    /// The state's index, or nothing if it is new and the room is used up.
    #[inline]
    pub fn insert(&self, state: &[u64], hash: u64, plot: &mut Plot) -> Option<u32> {
        loop {
            let slot = match self.locate(state, hash) {
                Ok(index) => return Some(index),
                Err(slot) => slot,
            };
            if plot.free.is_empty() {
                let first = self.taken.fetch_add(plot.size, Relaxed);
                plot.free = first..self.room.min(first + plot.size);
            }
            let index = plot.free.clone().next()?;
            let words = state.iter().copied().chain(std::iter::repeat(0));
            self.rows.get(index).iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
            if self.slots[slot].compare_exchange(0, hash & TAG | (index as u64 + 1), Release, Relaxed).is_ok() {
                plot.free.start += 1;
                return Some(index as u32);
            }
        }
    }

    /// Starts to load the slot of a state with this hash.
    #[inline]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(self.slots, home(hash, self.slots.len()));
    }

    /// Starts to load the state that probably has this hash. Best called some time after `prefetch_slot`.
    #[inline]
    pub fn prefetch_match(&self, hash: u64) {
        if let Ok(index) = self.probe(hash, |_| true) {
            let row = self.rows.get(index as usize);
            prefetch(row, 0);
            prefetch(row, row.len().saturating_sub(1));
        }
    }

    #[inline(always)]
    fn locate(&self, state: &[u64], hash: u64) -> Result<u32, usize> {
        self.probe(hash, |index| holds(self.rows.get(index as usize), state))
    }

    /// The first index under this hash that `is_wanted`, or else the free slot where such a state belongs.
    #[inline(always)]
    fn probe(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut slot = home(hash, self.slots.len());
        loop {
            let entry = self.slots[slot].load(Acquire);
            if entry == 0 {
                return Err(slot);
            }
            if (entry ^ hash) & TAG == 0 && is_wanted(entry as u32 - 1) {
                return Ok(entry as u32 - 1);
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
    }
}
