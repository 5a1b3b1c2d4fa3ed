//! Closes up the bits of a state that can be set, such as the 33 cells of a cross on a board of 49.

use crate::bits::low_bits;

pub(crate) struct Squeezer {
    runs: Vec<BitRun>,
    /// The bits in each word of a squeezed state.
    pub widths: Vec<usize>,
}

/// Some bits of one word, which turn so far left on their way to another.
struct BitRun {
    from: usize,
    to: usize,
    mask: u64,
    turn: u32,
}

impl Squeezer {
    /// Takes the bits that can be set in each word.
    pub fn new(masks: impl Iterator<Item = u64>) -> Self {
        let (mut runs, mut widths) = (Vec::new(), vec![0]);
        for (from, mask) in masks.enumerate() {
            // A gap of one bit is not worth a run.
            let mut rest = mask | mask << 1 & mask >> 1;
            while rest != 0 {
                if widths.last() == Some(&64) {
                    widths.push(0);
                }
                let (to, start) = (widths.len() - 1, rest.trailing_zeros());
                let length = (64 - widths[to]).min((rest >> start).trailing_ones() as usize);
                let mask = low_bits(length) << start;
                runs.push(BitRun { from, to, mask, turn: (widths[to] as u32 + 64 - start) % 64 });
                widths[to] += length;
                rest &= !mask;
            }
        }
        Self { runs, widths }
    }

    /// Appends the squeezed form of a state, and gives it.
    #[inline]
    pub fn push<'k>(&self, state: &[u64], keys: &'k mut Vec<u64>) -> &'k [u64] {
        let first = keys.len();
        keys.resize(first + self.widths.len(), 0);
        let key = &mut keys[first..];
        for run in &self.runs {
            key[run.to] |= (state[run.from] & run.mask).rotate_left(run.turn);
        }
        let ones = |words: &[u64]| words.iter().map(|word| word.count_ones()).sum::<u32>();
        debug_assert_eq!(ones(key), ones(state), "a state has a bit that was said never to be set");
        key
    }
}
