//! Splitting a set into its connected groups, by flooding whole words.

use super::{Cpu, Geometry, Kernel};

/// The work area holds sets of `pitch` words: the cells, then a link set for each offset, then room for the groups.
/// A bit in a link set joins that cell to the one `offset` bits higher. The kernel returns the number of groups,
/// which come in the order of their lowest bits.
#[derive(Debug)]
pub(crate) struct Groups {
    pub words: usize,
    pub pitch: usize,
    pub offsets: Vec<usize>,
    /// Smaller groups are left out.
    pub least: u32,
    cells: usize,
}

impl Groups {
    pub fn new(geometry: &Geometry, offsets: Vec<usize>, least: u32) -> Self {
        let words = geometry.words;
        let pitch = if words == 1 { 1 } else { words.max(Geometry::VECTOR_WORDS) };
        Self { words, pitch, offsets, least, cells: geometry.cells() }
    }

    /// Where the first group is written.
    pub fn output(&self) -> usize {
        (1 + self.offsets.len()) * self.pitch
    }

    /// The words of each set beyond `words` must be zero.
    pub fn area_words(&self) -> usize {
        self.output() + (self.cells + 1) * self.pitch
    }

    pub fn kernel(&self, cpu: Cpu) -> Kernel<Self> {
        unsafe extern "C" fn portable(job: &Groups, area: *mut u64) -> u64 {
            // SAFETY: the contract of `Kernel`.
            job.split(unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) })
        }
        match cpu.is_tuned() {
            #[cfg(target_arch = "x86_64")]
            true => super::x86::groups(self),
            _ => portable,
        }
    }

    /// For a board of one word and `LINKS` offsets.
    #[inline(always)]
    pub(super) fn split_word<const LINKS: usize>(&self, area: &mut [u64]) -> u64 {
        let links: [(u64, usize); LINKS] = std::array::from_fn(|index| (area[1 + index], self.offsets[index]));
        let grow = |group: u64| {
            links.iter().fold(group, |grown, &(link, offset)| grown | (group & link) << offset | group >> offset & link)
        };
        let mut seeds = area[0];
        if self.least > 1 {
            seeds = links.iter().fold(0, |linked, &(link, offset)| linked | link | link << offset);
        }
        let output = &mut area[1 + LINKS..];
        let mut count = 0;
        while seeds != 0 {
            // Most groups are whole after two steps, so the loop below is well predicted.
            let mut group = grow(grow(seeds & seeds.wrapping_neg()));
            loop {
                let grown = grow(group);
                if grown == group {
                    break;
                }
                group = grow(grown);
            }
            seeds &= !group;
            output[count] = group;
            count += usize::from(group.count_ones() >= self.least);
        }
        count as u64
    }

    /// For any board. Each flood works only on the words that its group has reached.
    #[inline(always)]
    pub(super) fn split(&self, area: &mut [u64]) -> u64 {
        let (input, output) = area.split_at_mut(self.output());
        let (seeds, links) = input.split_at_mut(self.pitch);
        let mut count = 0;
        for first in 0..self.words {
            while seeds[first] != 0 {
                let group = &mut output[count * self.pitch..][..self.pitch];
                group.fill(0);
                group[first] = seeds[first] & seeds[first].wrapping_neg();
                let last = self.flood(group, links, first);
                let mut size = 0;
                for word in first..=last {
                    seeds[word] &= !group[word];
                    size += group[word].count_ones();
                }
                count += usize::from(size >= self.least);
            }
        }
        count as u64
    }

    /// Grows `group` from its lowest word, `first`, and returns its highest.
    #[inline(always)]
    fn flood(&self, group: &mut [u64], links: &[u64], first: usize) -> usize {
        let mut last = first;
        loop {
            let mut changed = 0;
            for (link, &offset) in links.chunks_exact(self.pitch).zip(&self.offsets) {
                let (skip, shift) = (offset / 64, offset % 64);
                for low in first..=last {
                    let pair = |word: usize| u128::from(group.get(word).copied().unwrap_or(0));
                    let above = pair(low + skip) | pair(low + skip + 1) << 64;
                    let joined = (group[low] | (above >> shift) as u64) & link[low];
                    let raised = u128::from(joined) << shift;
                    for (word, bits) in
                        [(low, joined), (low + skip, raised as u64), (low + skip + 1, (raised >> 64) as u64)]
                    {
                        if bits != 0 {
                            changed |= bits & !group[word];
                            group[word] |= bits;
                            last = last.max(word);
                        }
                    }
                }
            }
            if changed == 0 {
                return last;
            }
        }
    }
}
