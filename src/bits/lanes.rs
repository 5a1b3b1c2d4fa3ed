//! Kernels that work out one small sum for many cases at once, a byte for each.
//!
//! Their area is the whole frame, in which lists of offsets say where the vectors lie. Sums stop at [`Lanes::FULL`].

use super::cpu::KernelBody;
use super::{Cpu, Kernel};

type LaneBlock = [u8; Lanes::BLOCK];

#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    /// The blocks of one vector.
    pub blocks: usize,
    /// Where the list is: its length, then the offset of each vector.
    pub list: usize,
    pub task: LaneTask,
    /// All that the kernel touches lies within this many words.
    pub frame_words: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum LaneTask {
    /// Adds the listed vectors up, and gives the least lane.
    Least,
    Greatest,
    /// Each listed row is a vector for each of `columns`. Gives each row a column of its own as cheaply as can be, and
    /// puts the cost at the offset that stands before the list. At `work` is a block for each set of columns.
    Assign {
        columns: usize,
        work: usize,
    },
}

impl KernelBody for Lanes {
    type Job = Self;

    #[inline(always)]
    unsafe fn run(job: &Self, area: *mut u64) -> u64 {
        // SAFETY: the contract of `Kernel`.
        job.work(unsafe { std::slice::from_raw_parts_mut(area.cast(), job.frame_words * 8) })
    }
}

impl Lanes {
    pub const BLOCK: usize = 32;
    /// Stands for itself and all that is greater.
    pub const FULL: u8 = u8::MAX;

    pub fn kernel(cpu: Cpu) -> Kernel<Self> {
        cpu.kernel::<Self>()
    }

    #[inline(always)]
    fn work(&self, frame: &mut [u8]) -> u64 {
        let length = word(frame, self.list);
        let listed = |frame: &[u8], index: usize, block: usize| {
            read(frame, word(frame, self.list + 1 + index) * 8 + block * Self::BLOCK)
        };
        let LaneTask::Assign { columns, work } = self.task else {
            // Complementing each lane turns the greatest into the least.
            let flip = if matches!(self.task, LaneTask::Greatest) { u8::MAX } else { 0 };
            let mut least = [u8::MAX; Self::BLOCK];
            for block in 0..self.blocks {
                let mut sum = [0; Self::BLOCK];
                for index in 0..length {
                    sum = lanewise(sum, listed(frame, index, block), u8::saturating_add);
                }
                least = lanewise(least, sum, |least, sum| least.min(sum ^ flip));
            }
            return u64::from(least.into_iter().fold(u8::MAX, u8::min) ^ flip);
        };
        // The first rows, as many as a set has columns, cost this much when they take those columns.
        let (cheapest, result) = (|set: usize| work * 8 + set * Self::BLOCK, word(frame, self.list - 1));
        for block in 0..self.blocks {
            let mut best = [if length == 0 { 0 } else { u8::MAX }; Self::BLOCK];
            for set in (1..1usize << columns).filter(|set| set.count_ones() as usize <= length) {
                let (row, mut least, mut rest) = (set.count_ones() as usize - 1, [u8::MAX; Self::BLOCK], set);
                while rest != 0 {
                    let column = rest.trailing_zeros() as usize;
                    let cost = listed(frame, row, column * self.blocks + block);
                    let others = read(frame, cheapest(set ^ 1 << column));
                    least = lanewise(least, lanewise(others, cost, u8::saturating_add), u8::min);
                    rest &= rest - 1;
                }
                frame[cheapest(set)..][..Self::BLOCK].copy_from_slice(&least);
                if row + 1 == length {
                    best = lanewise(best, least, u8::min);
                }
            }
            frame[result * 8 + block * Self::BLOCK..][..Self::BLOCK].copy_from_slice(&best);
        }
        0
    }
}

#[inline(always)]
fn word(frame: &[u8], offset: usize) -> usize {
    u64::from_ne_bytes(read(frame, offset * 8)) as usize
}

#[inline(always)]
fn read<const BYTES: usize>(frame: &[u8], byte: usize) -> [u8; BYTES] {
    *frame[byte..].first_chunk().expect("the lowering keeps vectors within the frame")
}

#[inline(always)]
fn lanewise(mut a: LaneBlock, b: LaneBlock, combine: impl Fn(u8, u8) -> u8) -> LaneBlock {
    for lane in 0..Lanes::BLOCK {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}
