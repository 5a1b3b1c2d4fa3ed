//! A set that holds each state at its real bits and nothing beside it, for whole spaces.

use super::words::Words;
use super::{Budget, Full, hash, home};
use crate::bits::{low_bits, prefetch};

const FIRST_SLOTS: usize = 8;

/// Linear probing, from 60% to 80% full.
pub(crate) struct PackedSet<'a> {
    /// The bits of each word of a state, and their sum.
    widths: &'a [usize],
    bits: u64,
    /// End to end. One that is all zeros is free.
    slots: Words,
    capacity: usize,
    len: usize,
    has_zero: bool,
    budget: Budget,
}

impl<'a> PackedSet<'a> {
    pub fn new(widths: &'a [usize], budget: &Budget) -> Self {
        let (bits, slots) = (widths.iter().sum::<usize>() as u64, Words::empty(budget));
        Self { widths, bits, slots, capacity: 0, len: 0, has_zero: false, budget: budget.clone() }
    }

    /// Whether the state is new. A vast set takes seconds to grow, so it asks `give_up` as it goes.
    #[inline]
    pub fn insert(&mut self, state: &[u64], hash: u64, give_up: &dyn Fn() -> bool) -> Result<bool, Full> {
        debug_assert!(state.iter().zip(self.widths).all(|(word, &width)| word & !low_bits(width) == 0));
        if state.iter().all(|&word| word == 0) {
            return Ok(!std::mem::replace(&mut self.has_zero, true));
        }
        if self.len >= self.room() {
            self.grow(give_up)?;
        }
        Ok(self.place(state, hash))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn room(&self) -> usize {
        self.capacity - self.capacity.div_ceil(5)
    }

    /// Grows ahead of need, if it can, should it lack the room for `len` states.
    #[inline]
    pub fn reserve(&mut self, len: usize, give_up: &dyn Fn() -> bool) {
        if len > self.room() {
            _ = self.grow(give_up);
        }
    }

    /// Starts to load the slots where a state with this hash may lie.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        let word = (home(hash, self.capacity) as u64 * self.bits / 64) as usize;
        prefetch(&self.slots, word);
        prefetch(&self.slots, word + 7);
    }

    #[inline(always)]
    fn words_at(&self, slot: usize) -> impl Iterator<Item = u64> {
        let mut bit = slot as u64 * self.bits;
        self.widths.iter().map(move |&width| {
            let (word, shift) = ((bit / 64) as usize, bit % 64);
            bit += width as u64;
            ((u128::from(self.slots[word + 1]) << 64 | u128::from(self.slots[word])) >> shift) as u64 & low_bits(width)
        })
    }

    #[inline(always)]
    fn place(&mut self, state: &[u64], hash: u64) -> bool {
        let mut slot = home(hash, self.capacity);
        loop {
            let pairs = self.words_at(slot).zip(state);
            match pairs.fold((0, 0), |(held, differing), (word, own)| (held | word, differing | word ^ own)) {
                (_, 0) => return false,
                (0, _) => break,
                _ => slot = if slot + 1 == self.capacity { 0 } else { slot + 1 },
            }
        }
        let mut bit = slot as u64 * self.bits;
        for (&own, &width) in state.iter().zip(self.widths) {
            let (word, shifted) = ((bit / 64) as usize, u128::from(own) << (bit % 64));
            self.slots[word] |= shifted as u64;
            self.slots[word + 1] |= (shifted >> 64) as u64;
            bit += width as u64;
        }
        self.len += 1;
        true
    }

    #[cold]
    fn grow(&mut self, give_up: &dyn Fn() -> bool) -> Result<(), Full> {
        let capacity = (self.capacity + self.capacity / 3).max(FIRST_SLOTS);
        let bits = u64::from(u32::try_from(capacity).map_err(|_| Full)?) * self.bits;
        let slots = Words::for_probing(usize::try_from(bits / 64 + 2).map_err(|_| Full)?, &self.budget)?;
        let mut larger = Self { slots, capacity, has_zero: self.has_zero, ..Self::new(self.widths, &self.budget) };
        let mut state = vec![0; self.widths.len()];
        for slot in 0..self.capacity {
            if (slot + 1) % (1 << 16) == 0 && give_up() {
                return Err(Full);
            }
            state.iter_mut().zip(self.words_at(slot)).for_each(|(word, held)| *word = held);
            if state.iter().any(|&word| word != 0) {
                larger.place(&state, hash(&state));
            }
        }
        *self = larger;
        Ok(())
    }
}
