//! Falling and column packing: gather the tiles that stay, and scatter them over the new outline.

use super::{Cpu, Geometry, Kernel, low_bits};

/// The work area holds the cells that stay, then each plane, `words` words each. The planes are replaced.
#[derive(Debug)]
pub(crate) struct Gravity {
    pub words: usize,
    pub planes: usize,
    pub stride: usize,
    /// The columns in a word.
    pub lanes: usize,
    /// The lowest bit of each lane.
    pub bottom: u64,
    /// Empty columns close to the left.
    pub pack: bool,
}

/// `pext` and `pdep`, or what stands in for them.
pub(super) trait Deposit {
    fn gather(word: u64, mask: u64) -> u64;
    fn scatter(word: u64, mask: u64) -> u64;
}

struct Portable;

impl Portable {
    /// The position and length of each run of ones. After a fall there are about as many as there are columns.
    fn runs(mut mask: u64) -> impl Iterator<Item = (u32, u32)> {
        std::iter::from_fn(move || {
            let start = mask.trailing_zeros();
            let length = mask.checked_shr(start)?.trailing_ones();
            mask &= !low_bits((start + length) as usize);
            Some((start, length))
        })
    }
}

impl Deposit for Portable {
    fn gather(word: u64, mask: u64) -> u64 {
        let (mut result, mut filled) = (0, 0);
        for (start, length) in Self::runs(mask) {
            result |= (word >> start & low_bits(length as usize)) << filled;
            filled += length;
        }
        result
    }

    fn scatter(word: u64, mask: u64) -> u64 {
        let (mut result, mut used) = (0, 0);
        for (start, length) in Self::runs(mask) {
            result |= (word >> used & low_bits(length as usize)) << start;
            used += length;
        }
        result
    }
}

impl Gravity {
    pub fn new(geometry: &Geometry, planes: usize, pack: bool) -> Self {
        assert!(geometry.upright);
        let (stride, lanes) = (geometry.stride, geometry.columns.min(64 / geometry.stride));
        let bottom = (0..lanes).fold(0, |bits, lane| bits | 1 << (lane * stride));
        Self { words: geometry.words, planes, stride, lanes, bottom, pack }
    }

    pub fn area_words(&self) -> usize {
        (1 + self.planes) * self.words
    }

    pub fn kernel(&self, cpu: Cpu) -> Kernel<Self> {
        unsafe extern "C" fn portable(job: &Gravity, area: *mut u64) -> u64 {
            // SAFETY: the contract of `Kernel`.
            job.fall::<Portable>(unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) });
            0
        }
        match cpu.is_tuned() {
            #[cfg(target_arch = "x86_64")]
            true => super::x86::gravity(self),
            _ => portable,
        }
    }

    /// The cells that are full once those of `stay` have fallen.
    #[inline(always)]
    pub(super) fn outline(&self, stay: u64) -> u64 {
        let lane = low_bits(self.stride);
        (0..self.lanes)
            .map(|index| index * self.stride)
            .fold(0, |outline, shift| outline | low_bits((stay >> shift & lane).count_ones() as usize) << shift)
    }

    #[inline(always)]
    pub(super) fn fall<D: Deposit>(&self, area: &mut [u64]) {
        let (stay, planes) = area.split_at_mut(self.words);
        for (word, stay) in stay.iter_mut().enumerate() {
            let floating = *stay & !self.bottom & !(*stay << 1);
            let outline = if floating == 0 { *stay } else { self.outline(*stay) };
            for plane in 0..self.planes {
                let bits = &mut planes[plane * self.words + word];
                *bits = if floating == 0 { *bits & outline } else { D::scatter(D::gather(*bits, *stay), outline) };
            }
            *stay = outline;
        }
        if self.pack && self.has_gap(stay) {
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
        let (outline, planes) = area.split_at_mut(self.words);
        let place = |column: usize| (column / self.lanes, column % self.lanes * self.stride);
        let full = (0..self.words * self.lanes).map(place).filter(|&(word, shift)| outline[word] >> shift & 1 == 1);
        for ((from_word, from), (to_word, to)) in full.zip((0..).map(place)) {
            for plane in planes.chunks_exact_mut(self.words) {
                let column = plane[from_word] >> from & low_bits(self.stride);
                plane[from_word] ^= column << from;
                plane[to_word] |= column << to;
            }
        }
    }
}
