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
    /// The highest.
    top: u64,
    /// Empty columns close to the left.
    pub pack: bool,
}

/// A fall on any processor, `WORDS` words at a time so that vectors can do it.
///
/// Each round closes the lowest hole of every lane. A move seldom leaves more than two in a lane, so on 15x15 this
/// takes about 0.6 of the time of a branch-free shift by each power of two.
struct Dropping<const WORDS: usize>;

impl<const WORDS: usize> KernelBody for Dropping<WORDS> {
    type Job = Gravity;

    #[inline(always)]
    unsafe fn run(job: &Gravity, area: *mut u64) -> u64 {
        // SAFETY: the contract of `Kernel`.
        let area = unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) };
        let (input, output) = area.split_at_mut(job.output());
        let (before, after, pitch) = (input.as_chunks::<WORDS>().0, output.as_chunks_mut().0, job.pitch / WORDS);
        for chunk in 0..job.words / WORDS {
            let mut round = FallRound::new(job, before[chunk]);
            for plane in 1..=job.planes {
                after[plane * pitch + chunk] = round.apply(before[plane * pitch + chunk]);
            }
            let mut outline = round.apply(before[chunk]);
            while outline.iter().fold(0, |floating, tiles| floating | tiles & !job.bottom & !(tiles << 1)) != 0 {
                round = FallRound::new(job, outline);
                for plane in 1..=job.planes {
                    after[plane * pitch + chunk] = round.apply(after[plane * pitch + chunk]);
                }
                outline = round.apply(outline);
            }
            after[chunk] = outline;
        }
        job.close_gaps(output);
        0
    }
}

/// The tiles below the lowest hole of their lane, and those above it.
struct FallRound<const WORDS: usize> {
    resting: [u64; WORDS],
    loose: [u64; WORDS],
}

impl<const WORDS: usize> FallRound<WORDS> {
    #[inline(always)]
    fn new(job: &Gravity, tiles: [u64; WORDS]) -> Self {
        // Adding 1 to a lane clears its lowest run of ones. Its top bit is added apart, so that no carry leaves it.
        let loose = from_fn(|word| tiles[word] & (((tiles[word] & !job.top) + job.bottom) ^ (tiles[word] & job.top)));
        Self { resting: from_fn(|word| tiles[word] ^ loose[word]), loose }
    }

    #[inline(always)]
    fn apply(&self, bits: [u64; WORDS]) -> [u64; WORDS] {
        from_fn(|word| bits[word] & self.resting[word] | (bits[word] & self.loose[word]) >> 1)
    }
}

impl Gravity {
    pub fn new(geometry: &Geometry, planes: usize, pack: bool) -> Self {
        assert!(geometry.upright);
        let (stride, lanes) = (geometry.stride, geometry.lanes().min(64 / geometry.stride));
        let bottom = (0..lanes).fold(0, |bits, lane| bits | 1 << (lane * stride));
        let top = bottom << (stride - 1);
        Self { words: geometry.words, pitch: geometry.pitch(), planes, stride, lanes, bottom, top, pack }
    }

    /// Where the sets that the kernel writes begin.
    pub fn output(&self) -> usize {
        (1 + self.planes) * self.pitch
    }

    pub fn area_words(&self) -> usize {
        2 * self.output()
    }

    pub fn kernel(&self, cpu: Cpu) -> Kernel<Self> {
        match self.words % 4 {
            #[cfg(target_arch = "x86_64")]
            _ if let Some(kernel) = super::x86::gravity::kernel(self, cpu) => kernel,
            0 => cpu.kernel::<Dropping<4>>(),
            2 => cpu.kernel::<Dropping<2>>(),
            _ => cpu.kernel::<Dropping<1>>(),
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
