//! A set of states that numbers them in the order of their arrival.

use super::words::Words;
use super::{Budget, Full, Rows, SharedSet, hash, home, same};
use crate::bits::prefetch;

const FIRST_SLOTS: usize = 32;
/// Slots are placed by 32 bits of the hash.
const MOST_SLOTS: usize = u32::MAX as usize;
pub(super) const TAG: u64 = !0 << 32;

/// Takes the words of each state, any words of data beside it, and 11 to 22 bytes of index.
#[derive(Debug)]
pub(crate) struct StateSet {
    rows: Rows,
    state_words: usize,
    /// Linear probing. A slot is 0, or the high half of a hash over the state's index plus one.
    slots: Words,
    /// The number of states at which the slots must grow.
    room: usize,
    budget: Budget,
}

impl StateSet {
    pub fn new(state_words: usize, budget: &Budget) -> Self {
        Self::with_data(state_words, 0, budget)
    }

    /// A set that keeps `data_words` beside each state, zero at first.
    pub fn with_data(state_words: usize, data_words: usize, budget: &Budget) -> Self {
        let rows = Rows::new(state_words + data_words, budget);
        Self { rows, state_words, slots: Words::empty(budget), room: 0, budget: budget.clone() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.slots.len() * 8
    }

    #[inline]
    pub fn get(&self, index: u32) -> &[u64] {
        &self.rows.get(index as usize)[..self.state_words]
    }

    #[inline]
    pub fn data(&self, index: u32) -> &[u64] {
        &self.rows.get(index as usize)[self.state_words..]
    }

    #[inline]
    pub fn data_mut(&mut self, index: u32) -> &mut [u64] {
        &mut self.rows.get_mut(index as usize)[self.state_words..]
    }

    pub fn find(&self, state: &[u64]) -> Option<u32> {
        self.find_hashed(state, hash(state))
    }

    #[inline]
    pub fn find_hashed(&self, state: &[u64], hash: u64) -> Option<u32> {
        if self.slots.is_empty() { None } else { self.locate(state, hash).ok() }
    }

    /// The state's index, and whether it is new. A failure leaves the set as it was.
    pub fn insert(&mut self, state: &[u64]) -> Result<(u32, bool), Full> {
        self.insert_hashed(state, hash(state), &|| false)
    }

    /// As [`insert`](Self::insert), given the state's [`hash`]. A vast set takes seconds to grow, so it asks
    /// `give_up` as it goes.
    #[inline]
    pub fn insert_hashed(&mut self, state: &[u64], hash: u64, give_up: &dyn Fn() -> bool) -> Result<(u32, bool), Full> {
        if self.len() >= self.room {
            if let Some(index) = self.find(state) {
                return Ok((index, false));
            }
            self.grow(give_up)?;
        }
        let slot = match self.locate(state, hash) {
            Ok(index) => return Ok((index, false)),
            Err(slot) => slot,
        };
        let (key, data) = self.rows.push()?.split_at_mut(self.state_words);
        key.copy_from_slice(state);
        data.fill(0);
        self.slots[slot] = hash & TAG | self.len() as u64;
        Ok((self.len() as u32 - 1, true))
    }

    /// Grows ahead of need, if it can, should it lack the room for `len` states.
    #[inline]
    pub fn reserve(&mut self, len: usize, give_up: &dyn Fn() -> bool) {
        if len > self.room && !self.slots.is_empty() {
            _ = self.grow(give_up);
        }
    }

    /// Adds a state that no look-up will find. A set takes all its states in this way, or none.
    pub fn append(&mut self, state: &[u64]) -> Result<u32, Full> {
        debug_assert!(self.slots.is_empty());
        let index = u32::try_from(self.len()).map_err(|_| Full)?;
        self.rows.push()?[..self.state_words].copy_from_slice(state);
        Ok(index)
    }

    /// Makes room for more states, and lends the set to threads until they have used that up. Indices stay as they
    /// are, but some will be of no state.
    pub fn share<T>(&mut self, give_up: &dyn Fn() -> bool, work: impl FnOnce(&SharedSet) -> T) -> Result<T, Full> {
        let len = self.len();
        if len >= self.room {
            self.grow(give_up)?;
        }
        self.rows.fill_up()?;
        let free = len..self.room.min(self.len());
        let shared = SharedSet::new(self.slots.share(), self.rows.share(), self.state_words, free);
        let (result, len) = (work(&shared), shared.into_len());
        self.rows.truncate(len);
        Ok(result)
    }

    /// All that [`read`](Self::read) needs to give each state its index again.
    pub fn write(&self, out: &mut dyn FnMut(&[u64])) {
        out(&[self.len() as u64, self.slots.is_empty().into()]);
        (0..self.len()).for_each(|index| out(self.rows.get(index)));
    }

    /// Fills an empty set.
    pub fn read<E: From<Full>>(&mut self, read: &mut dyn FnMut(&mut [u64]) -> Result<(), E>) -> Result<(), E> {
        const BATCH: usize = 32;
        let (mut head, width) = ([0; 2], self.rows.width());
        read(&mut head)?;
        let (len, is_appended, mut rows) = (head[0] as usize, head[1] != 0, Vec::new());
        while !is_appended && self.room < len && self.slots.len() * 16 <= self.budget.available() {
            self.grow(&|| false)?;
        }
        for first in (0..len).step_by(BATCH) {
            rows.resize(BATCH.min(len - first) * width, 0);
            read(&mut rows)?;
            rows.chunks(width).for_each(|row| self.prefetch_slot(hash(&row[..self.state_words])));
            for row in rows.chunks(width) {
                let (state, data) = row.split_at(self.state_words);
                let index = if is_appended { self.append(state)? } else { self.insert(state)?.0 };
                self.data_mut(index).copy_from_slice(data);
            }
        }
        Ok(())
    }

    /// Starts to load the slot of a state with this hash.
    #[inline]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, home(hash, self.slots.len()));
    }

    /// Starts to load the state that probably has this hash. Best called some time after `prefetch_slot`.
    #[inline]
    pub fn prefetch_match(&self, hash: u64) {
        let nearby = self.slots[home(hash, self.slots.len())..].iter().take(4);
        if let Some(&entry) = nearby.take_while(|&&entry| entry != 0).find(|&&entry| (entry ^ hash) & TAG == 0) {
            self.prefetch_state(entry as u32 - 1);
        }
    }

    #[inline]
    pub fn prefetch_state(&self, index: u32) {
        self.rows.prefetch(index as usize);
    }

    /// Keeps the memory.
    pub fn clear(&mut self) {
        self.rows.truncate(0);
        self.slots.fill(0);
    }

    /// The state's index, or else the free slot where it belongs.
    #[inline(always)]
    fn locate(&self, state: &[u64], hash: u64) -> Result<u32, usize> {
        let mut slot = home(hash, self.slots.len());
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err(slot);
            }
            if (entry ^ hash) & TAG == 0 && same(self.get(entry as u32 - 1), state) {
                return Ok(entry as u32 - 1);
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
    }

    #[cold]
    fn grow(&mut self, give_up: &dyn Fn() -> bool) -> Result<(), Full> {
        let old = self.slots.len();
        let len = (old * 2).clamp(FIRST_SLOTS, MOST_SLOTS).min(self.budget.available() / 8);
        if len < FIRST_SLOTS.max(old + old / 4) {
            // With no memory for more slots, put up with longer probes.
            let crowded = old - old.div_ceil(10);
            self.room = crowded;
            return if self.len() < crowded { Ok(()) } else { Err(Full) };
        }
        let mut slots = Words::for_probing(len, &self.budget)?;
        for (number, part) in self.slots.chunks(1 << 18).enumerate() {
            if number > 0 && give_up() {
                return Err(Full);
            }
            for &entry in part.iter().filter(|&&entry| entry != 0) {
                let mut slot = home(entry, len);
                while slots[slot] != 0 {
                    slot = if slot + 1 == len { 0 } else { slot + 1 };
                }
                slots[slot] = entry;
            }
        }
        self.slots = slots;
        self.room = len / 4 * 3;
        Ok(())
    }
}
