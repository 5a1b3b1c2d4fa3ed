//! Falling and packing. The board is turned so that its lanes are columns, tiles fall toward the low bits, and
//! columns pack toward the low lanes.

use std::array::from_fn;

use super::cpu::KernelBody;
use super::{Cpu, Geometry, Kernel, low_bits};

/// The work area holds sets of `pitch` words: the cells that stay, then each plane. The kernel leaves those as they are,
/// and writes after them a set for its own use, then each plane as it has become. Words beyond `words` must be zero.
#[derive(Debug)]
pub(crate) struct Gravity {
    pub words: usize,
    pub pitch: usize,
    pub planes: usize,
    pub stride: usize,
    /// The columns in a word.
    pub lanes: usize,
    /// The lowest bit of each lane.
    pub bottom: u64,
    /// By `n`: the bits that lie at least 2^`n` above the bottom of their lane.
    above: [u64; 6],
    /// Empty columns close to the left.
    pub pack: bool,
}

/// A fall without `pext`, for lanes of up to 2^`STEPS` cells, `WORDS` words at a time so that vectors can do it.
///
/// Each tile must drop by the number of holes below it. Step `n` drops by 2^`n` those for which that number has bit
/// `n` set, in every lane at once: the "compress" of Hacker's Delight, kept within lanes.
struct Dropping<const STEPS: usize, const WORDS: usize>;

impl<const STEPS: usize, const WORDS: usize> KernelBody for Dropping<STEPS, WORDS> {
    type Job = Gravity;

    #[inline(always)]
    unsafe fn run(job: &Gravity, area: *mut u64) -> u64 {
        // SAFETY: the contract of `Kernel`.
        let area = unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) };
        let (input, output) = area.split_at_mut(job.output());
        let (before, after, pitch) = (input.as_chunks::<WORDS>().0, output.as_chunks_mut().0, job.pitch / WORDS);
        for chunk in 0..job.words / WORDS {
            let (stay, places) = (before[chunk], (0..=job.planes).map(|plane| plane * pitch + chunk));
            let staying = |place: usize| -> [u64; WORDS] { from_fn(|word| before[place][word] & stay[word]) };
            let floating = stay.iter().fold(0, |floating, stay| floating | stay & job.above[0] & !(stay << 1));
            if pitch > 1 && floating == 0 {
                for place in places {
                    after[place] = staying(place);
                }
                continue;
            }
            let movers = Self::movers(job, stay);
            // The cells that stay fall like any plane, and so become the outline.
            for place in places {
                let mut fallen = staying(place);
                for (step, movers) in movers.iter().enumerate() {
                    fallen = from_fn(|word| lowered(fallen[word], movers[word], step));
                }
                after[place] = fallen;
            }
        }
        job.close_gaps(output);
        0
    }
}

impl<const STEPS: usize, const WORDS: usize> Dropping<STEPS, WORDS> {
    /// The tiles that each step drops, where they are by then.
    #[inline(always)]
    fn movers(job: &Gravity, mut stay: [u64; WORDS]) -> [[u64; WORDS]; STEPS] {
        let mut over_holes = stay.map(|stay| !stay << 1 & job.above[0]);
        let mut movers = [[0; WORDS]; STEPS];
        for (step, movers) in movers.iter_mut().enumerate() {
            let mut odd = over_holes;
            for reach in 0..STEPS {
                odd = from_fn(|word| odd[word] ^ odd[word] << (1 << reach) & job.above[reach]);
            }
            *movers = from_fn(|word| odd[word] & stay[word]);
            stay = from_fn(|word| lowered(stay[word], movers[word], step));
            over_holes = from_fn(|word| over_holes[word] & !odd[word]);
        }
        movers
    }
}

#[inline(always)]
fn lowered(bits: u64, movers: u64, step: usize) -> u64 {
    bits & !movers | (bits & movers) >> (1 << step)
}

impl Gravity {
    pub fn new(geometry: &Geometry, planes: usize, pack: bool) -> Self {
        assert!(geometry.upright);
        let (stride, lanes) = (geometry.stride, geometry.lanes().min(64 / geometry.stride));
        let bottom = (0..lanes).fold(0, |bits, lane| bits | 1 << (lane * stride));
        let above = from_fn(|power| bottom * (low_bits(stride) & !low_bits(1 << power)));
        Self { words: geometry.words, pitch: geometry.pitch(), planes, stride, lanes, bottom, above, pack }
    }

    /// Where the sets that the kernel writes begin.
    pub fn output(&self) -> usize {
        (1 + self.planes) * self.pitch
    }

    pub fn area_words(&self) -> usize {
        2 * self.output()
    }

    pub fn kernel(&self, cpu: Cpu) -> Kernel<Self> {
        match self.stride {
            #[cfg(target_arch = "x86_64")]
            _ if let Some(kernel) = super::x86::gravity::kernel(self, cpu) => kernel,
            ..=8 => self.dropping::<3>(cpu),
            9..=16 => self.dropping::<4>(cpu),
            17..=32 => self.dropping::<5>(cpu),
            _ => self.dropping::<6>(cpu),
        }
    }

    fn dropping<const STEPS: usize>(&self, cpu: Cpu) -> Kernel<Self> {
        match self.words % 4 {
            0 => cpu.kernel::<Dropping<STEPS, 4>>(),
            2 => cpu.kernel::<Dropping<STEPS, 2>>(),
            _ => cpu.kernel::<Dropping<STEPS, 1>>(),
        }
    }

    /// Packs, if the job is to, the planes of an area that starts with their outline.
    #[inline(always)]
    pub(super) fn close_gaps(&self, area: &mut [u64]) {
        if self.pack && self.has_gap(&area[..self.words]) {
            self.close_columns(area);
        }
    }

    /// Whether a column with tiles follows an empty one.
    #[inline(always)]
    fn has_gap(&self, outline: &[u64]) -> bool {
        let mut supported = 1;
        outline.iter().any(|word| {
            let feet = word & self.bottom;
            let gap = feet & !(feet.unbounded_shl(self.stride as u32) | supported) != 0;
            supported = feet >> ((self.lanes - 1) * self.stride);
            gap
        })
    }

    /// Packs the planes of an area that starts with their outline.
    #[cold]
    pub(super) fn close_columns(&self, area: &mut [u64]) {
        let (outline, planes) = area.split_at_mut(self.pitch);
        let place = |column: usize| (column / self.lanes, column % self.lanes * self.stride);
        let full = (0..self.words * self.lanes).map(place).filter(|&(word, shift)| outline[word] >> shift & 1 == 1);
        for ((from_word, from), (to_word, to)) in full.zip((0..).map(place)) {
            for plane in planes.chunks_exact_mut(self.pitch) {
                let column = plane[from_word] >> from & low_bits(self.stride);
                plane[from_word] ^= column << from;
                plane[to_word] |= column << to;
            }
        }
    }
}
