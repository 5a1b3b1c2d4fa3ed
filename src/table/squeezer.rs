//! Closes up the bits of a state that can be set, such as the 33 cells of a cross on a board of 49.

use crate::bits::low_bits;

pub(crate) struct Squeezer {
    /// The runs that make up each word of a squeezed state, and each word of a whole one. Both are empty if it is idle.
    squeezing: Vec<Vec<BitRun>>,
    restoring: Vec<Vec<BitRun>>,
    /// The bits in each word of a squeezed state.
    pub widths: Vec<usize>,
}

/// Some bits of one word, which turn so far left on their way to another.
struct BitRun {
    from: usize,
    mask: u64,
    turn: u32,
}

impl Squeezer {
    /// Takes the bits that can be set in each word.
    pub fn new(masks: impl Iterator<Item = u64>) -> Self {
        let (mut squeezing, mut restoring, mut widths) = (vec![Vec::new()], Vec::new(), vec![0]);
        for (from, mask) in masks.enumerate() {
            restoring.push(Vec::new());
            // A gap of one bit is not worth a run.
            let mut rest = mask | mask << 1 & mask >> 1;
            while rest != 0 {
                if widths.last() == Some(&64) {
                    widths.push(0);
                    squeezing.push(Vec::new());
                }
                let (to, start) = (widths.len() - 1, rest.trailing_zeros());
                let length = (64 - widths[to]).min((rest >> start).trailing_ones() as usize);
                let (mask, turn) = (low_bits(length) << start, (widths[to] as u32 + 64 - start) % 64);
                squeezing[to].push(BitRun { from, mask, turn });
                restoring[from].push(BitRun { from: to, mask: mask.rotate_left(turn), turn: 64 - turn });
                widths[to] += length;
                rest &= !mask;
            }
        }
        Self { squeezing, restoring, widths }
    }

    /// One that leaves states of so many words as they are.
    pub fn idle(words: usize) -> Self {
        Self { squeezing: Vec::new(), restoring: Vec::new(), widths: vec![64; words] }
    }

    pub fn is_idle(&self) -> bool {
        self.squeezing.is_empty()
    }

    /// Appends the squeezed form of a state, and gives it.
    #[inline]
    pub fn push<'k>(&self, state: &[u64], keys: &'k mut Vec<u64>) -> &'k [u64] {
        let first = keys.len();
        match self.is_idle() {
            true => keys.extend(state.iter().copied()),
            false => keys.extend(self.squeezing.iter().map(|runs| gathered(runs, state))),
        }
        let ones = |words: &[u64]| words.iter().map(|word| word.count_ones()).sum::<u32>();
        debug_assert_eq!(ones(&keys[first..]), ones(state), "a state has a bit that was said never to be set");
        &keys[first..]
    }

    /// Turns a squeezed form back into its state.
    #[inline]
    pub fn restore(&self, key: &[u64], state: &mut [u64]) {
        match self.is_idle() {
            true => state.copy_from_slice(key),
            false => state.iter_mut().zip(&self.restoring).for_each(|(word, runs)| *word = gathered(runs, key)),
        }
    }
}

#[inline(always)]
fn gathered(runs: &[BitRun], words: &[u64]) -> u64 {
    runs.iter().fold(0, |word, run| word | (words[run.from] & run.mask).rotate_left(run.turn))
}
