//! A stack of nodes in one flat buffer, which compiled code writes to directly.

use super::{Cost, Traits};
use crate::bits::prefetch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Open = 0,
    /// A solution ends here. Its bound is 0, and any end bonus is part of its cost.
    Goal = 1,
    /// Lost, pruned or out of moves.
    Dead = 2,
}

/// Everything in a node but its state and context; see the accessors of [`NodeView`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub cost: Cost,
    pub bound: Cost,
    pub outcome: Outcome,
    pub tag: u32,
    pub order: i32,
    pub estimate: i32,
}

impl Head {
    pub const COST: usize = 0;
    pub const BOUND: usize = 1;
    /// The outcome in the low byte and the tag in the high half. A model may use the bits between.
    pub const MARKS: usize = 2;
    /// The estimate in the low half and the order in the high half.
    pub const GUIDES: usize = 3;
    pub const WORDS: usize = 4;

    pub fn new(cost: Cost, bound: Cost, outcome: Outcome) -> Self {
        Self { cost, bound, outcome, tag: 0, order: 0, estimate: 0 }
    }

    pub fn words(self) -> [u64; Self::WORDS] {
        let marks = self.outcome as u64 | u64::from(self.tag) << 32;
        let guides = u64::from(self.estimate as u32) | u64::from(self.order as u32) << 32;
        [self.cost as u64, self.bound as u64, marks, guides]
    }
}

/// One record of [`Nodes`]: head, state, context.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeView<'a> {
    pub record: &'a [u64],
    state_words: usize,
}

impl<'a> NodeView<'a> {
    /// The cost of the move that led here.
    #[inline]
    pub fn cost(self) -> Cost {
        self.record[Head::COST] as Cost
    }

    /// At most the least cost from here on. Never negative in a minimising problem.
    #[inline]
    pub fn bound(self) -> Cost {
        self.record[Head::BOUND] as Cost
    }

    #[inline]
    pub fn outcome(self) -> Outcome {
        match self.record[Head::MARKS] as u8 {
            0 => Outcome::Open,
            1 => Outcome::Goal,
            _ => Outcome::Dead,
        }
    }

    /// A hash of the move that led here, the same for the same move in other states.
    #[inline]
    pub fn tag(self) -> u32 {
        (self.record[Head::MARKS] >> 32) as u32
    }

    /// Siblings are to be tried from the highest order down.
    #[inline]
    pub fn order(self) -> i32 {
        (self.record[Head::GUIDES] >> 32) as i32
    }

    /// A guess at the cost from here on; 0 at a goal.
    #[inline]
    pub fn estimate(self) -> i32 {
        self.record[Head::GUIDES] as i32
    }

    #[inline]
    pub fn state(self) -> &'a [u64] {
        &self.record[Head::WORDS..Head::WORDS + self.state_words]
    }

    #[cfg(test)]
    pub fn context(self) -> &'a [u64] {
        &self.record[Head::WORDS + self.state_words..]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    /// Initialised beyond `len` too, so that compiled code can write there.
    words: Vec<u64>,
    len: usize,
    stride: usize,
    state_words: usize,
}

impl Nodes {
    pub fn new(traits: &Traits) -> Self {
        let stride = Head::WORDS + traits.state_words + traits.context_words;
        Self { words: vec![0; 64 * stride], len: 0, stride, state_words: traits.state_words }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The words of one record.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub fn get(&self, index: usize) -> NodeView<'_> {
        debug_assert!(index < self.len);
        NodeView { record: &self.words[index * self.stride..][..self.stride], state_words: self.state_words }
    }

    /// Starts to load a record, which may end on another cache line.
    #[inline]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.words, index * self.stride);
        prefetch(&self.words, (index + 1) * self.stride - 1);
    }

    #[inline]
    pub fn record_mut(&mut self, index: usize) -> &mut [u64] {
        &mut self.words[index * self.stride..][..self.stride]
    }

    /// Pushes a node whose context is zero.
    pub fn push(&mut self, head: Head, state: &[u64]) {
        let record = self.push_blank();
        record.fill(0);
        record[..Head::WORDS].copy_from_slice(&head.words());
        record[Head::WORDS..][..state.len()].copy_from_slice(state);
    }

    pub fn push_record(&mut self, record: &[u64]) {
        self.push_blank().copy_from_slice(record);
    }

    fn push_blank(&mut self) -> &mut [u64] {
        if (self.len + 1) * self.stride > self.words.len() {
            self.grow();
        }
        self.len += 1;
        self.record_mut(self.len - 1)
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Keeps, in order, those nodes from `first` on that `keep` accepts. It may edit their records.
    #[inline(always)]
    pub fn retain_from(&mut self, first: usize, mut keep: impl FnMut(&mut [u64]) -> bool) {
        let mut kept = first;
        for index in first..self.len {
            let is_kept = keep(self.record_mut(index));
            // Copying every record costs less than a branch that is hard to predict.
            self.words.copy_within(index * self.stride..(index + 1) * self.stride, kept * self.stride);
            kept += usize::from(is_kept);
        }
        self.len = kept;
    }

    /// Doubles the room for records.
    pub fn grow(&mut self) {
        self.words.resize(self.words.len() * 2, 0);
    }

    /// The whole buffer, spare room included.
    #[inline]
    pub fn buffer(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Takes in `count` records that were written after the last.
    #[inline]
    pub fn commit(&mut self, count: usize) {
        self.len += count;
    }
}
