//! Splitting a set into its connected groups, by flooding whole words.

use super::cpu::KernelBody;
use super::{Cpu, Geometry, Kernel};

const LONE_BATCH: usize = 8;

/// The links of a board of one word, each with its offset.
pub(super) type WordLinks<const LINKS: usize> = [(u64, usize); LINKS];

/// The work area holds sets of `pitch` words: the cells, then a link set for each offset, then room for the groups.
/// A bit in a link set joins that cell to the one `offset` bits higher. The kernel returns the number of groups,
/// which come in no particular order.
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
        Self { words: geometry.words, pitch: geometry.pitch(), offsets, least, cells: geometry.cells() }
    }

    /// Where the first group is written.
    pub fn output(&self) -> usize {
        (1 + self.offsets.len()) * self.pitch
    }

    /// The words of each set beyond `words` must be zero.
    pub fn area_words(&self) -> usize {
        self.output() + (self.cells + LONE_BATCH) * self.pitch
    }

    pub fn kernel(&self, cpu: Cpu) -> Kernel<Self> {
        let is_near = self.offsets.iter().all(|&offset| offset < 24);
        match (self.pitch, self.offsets.len()) {
            #[cfg(target_arch = "x86_64")]
            (1, 2) if cpu.is_tuned() => super::x86::groups::split_word::<2>,
            #[cfg(target_arch = "x86_64")]
            (1, 4) if cpu.is_tuned() => super::x86::groups::split_word::<4>,
            (1, 2) => kernel::<2, 1>(cpu),
            (1, 3) => kernel::<3, 1>(cpu),
            (1, 4) => kernel::<4, 1>(cpu),
            #[cfg(target_arch = "x86_64")]
            (4, 2) if is_near && cpu.is_tuned() => super::x86::groups::split::<2>,
            #[cfg(target_arch = "x86_64")]
            (4, 4) if is_near && cpu.is_tuned() => super::x86::groups::split::<4>,
            (4, 2) if is_near => kernel::<2, 4>(cpu),
            (4, 4) if is_near => kernel::<4, 4>(cpu),
            _ => kernel::<0, 0>(cpu),
        }
    }

    /// For a board of one word: writes out the lone cells that are wanted. Gives their number, the links, and the cells
    /// of the groups that need a flood. Taking lone cells apart saves two fifths of the time.
    #[inline(always)]
    pub(super) fn sort_word<const LINKS: usize>(&self, area: &mut [u64]) -> (usize, WordLinks<LINKS>, u64) {
        let (masks, offsets) = (&area[1..=LINKS], &self.offsets[..LINKS]);
        let mut links = [(0, 0); LINKS];
        (0..LINKS).for_each(|index| links[index] = (masks[index], offsets[index]));
        let ends = links.iter().flat_map(|&(link, offset)| [link, link << offset]);
        let (linked, twice) = ends.fold((0, 0), |(once, twice), ends| (once | ends, twice | once & ends));
        let mut lone = if self.least > 1 { 0 } else { area[0] & !linked };
        let count = lone.count_ones() as usize;
        // Writing a fixed number at a time spares a branch that is hard to predict.
        for batch in area[1 + LINKS..].as_chunks_mut::<LONE_BATCH>().0.iter_mut().take(count.div_ceil(LONE_BATCH)) {
            for group in batch {
                *group = lone & lone.wrapping_neg();
                lone &= lone.wrapping_sub(1);
            }
        }
        // In a group of three or more, each cell has two links or is next to one that has.
        (count, links, if self.least > 2 { grown(twice, &links) } else { linked })
    }

    #[inline(always)]
    fn split_word<const LINKS: usize>(&self, area: &mut [u64]) -> u64 {
        let (mut count, links, mut rest) = self.sort_word::<LINKS>(area);
        while rest != 0 {
            let mut group = grown(rest & rest.wrapping_neg(), &links);
            loop {
                let before = grown(group, &links);
                group = grown(before, &links);
                if group == before {
                    break;
                }
            }
            rest &= !group;
            area[1 + LINKS + count] = group;
            count += usize::from(group.count_ones() >= self.least);
        }
        count as u64
    }

    /// Floods each group in one word, a window of the 64 bits from its seed, where nearly all fit.
    ///
    /// A group's lowest cell has no link to a lower one. This floods from every such seed, and keeps a group only if
    /// the seed proves to be its lowest cell. A few groups are flooded twice, but no flood waits for another.
    #[inline(always)]
    fn split_near<const LINKS: usize, const PITCH: usize>(&self, area: &mut [u64]) -> u64 {
        let (input, output) = area.split_at_mut((1 + LINKS) * PITCH);
        let (cells, all_links) = input.split_at(PITCH);
        let (links, output) = (all_links.as_chunks::<PITCH>().0, output.as_chunks_mut::<PITCH>().0);
        let offsets: [usize; LINKS] = std::array::from_fn(|index| self.offsets[index] % 64);
        let pair = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
        let mut count = 0;
        for word in 0..PITCH {
            let around = |index: usize, word: usize| links[index].get(word).copied().unwrap_or(0);
            let lower_ends: [u128; LINKS] =
                std::array::from_fn(|index| pair(around(index, word), around(index, word + 1)));
            let upper_ends: [u128; LINKS] = std::array::from_fn(|index| {
                lower_ends[index] << offsets[index]
                    | u128::from(around(index, word.wrapping_sub(1)) >> 1 >> (63 - offsets[index]))
            });
            let any = |ends: &[u128; LINKS]| ends.iter().fold(0, |any, &ends| any | ends as u64);
            let mut seeds = if self.least > 1 { any(&lower_ends) } else { cells[word] } & !any(&upper_ends);
            while seeds != 0 {
                let bit = seeds.trailing_zeros() % 64;
                seeds &= seeds - 1;
                let window = lower_ends.map(|ends| (ends >> bit) as u64);
                let grow = |group: u64| {
                    (0..LINKS).fold(group, |grown, i| {
                        grown | (group & window[i]) << offsets[i] | group >> offsets[i] & window[i]
                    })
                };
                // Most groups are whole after three steps, so the loop is well predicted.
                let mut group = grow(grow(1));
                loop {
                    let before = grow(group);
                    group = grow(before);
                    if group == before {
                        break;
                    }
                }
                let below =
                    (0..LINKS).fold(0, |below, i| below | (upper_ends[i] >> bit) as u64 & !(u64::MAX << offsets[i]));
                let beyond = (0..LINKS).fold(0, |beyond, i| beyond | window[i] & !(u64::MAX >> offsets[i]));
                let (mut is_first, mut size, whole) = (group & below == 0, group.count_ones(), &mut output[count]);
                *whole = [0; PITCH];
                whole[word] = group << bit;
                if word + 1 < PITCH {
                    whole[word + 1] = group >> 1 >> (63 - bit);
                    if group & beyond != 0 && is_first {
                        *whole = flood_near(*whole, links, offsets);
                        is_first =
                            whole[..word].iter().all(|&earlier| earlier == 0) && whole[word].trailing_zeros() == bit;
                        size = whole.iter().map(|word| word.count_ones()).sum();
                    }
                }
                count += usize::from(is_first & (size >= self.least));
            }
        }
        count as u64
    }

    /// For any board.
    #[inline(always)]
    fn split(&self, area: &mut [u64]) -> u64 {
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

    /// Grows `group` from its lowest word, `first`, and returns its highest. It works only on the words between.
    #[inline(always)]
    fn flood(&self, group: &mut [u64], links: &[u64], first: usize) -> usize {
        let mut last = first;
        loop {
            let mut changed = 0;
            for (link, &offset) in links.chunks_exact(self.pitch).zip(&self.offsets) {
                let (skip, shift) = (offset / 64, offset % 64);
                let reached = first..=last;
                for low in reached {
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

/// `LINKS` and `PITCH` are the job's, or 0 for any.
fn kernel<const LINKS: usize, const PITCH: usize>(cpu: Cpu) -> Kernel<Groups> {
    cpu.kernel::<Splitting<LINKS, PITCH>>()
}

struct Splitting<const LINKS: usize, const PITCH: usize>;

impl<const LINKS: usize, const PITCH: usize> KernelBody for Splitting<LINKS, PITCH> {
    type Job = Groups;

    #[inline(always)]
    unsafe fn run(job: &Groups, area: *mut u64) -> u64 {
        // SAFETY: the contract of `Kernel`.
        let area = unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) };
        match PITCH {
            0 => job.split(area),
            1 => job.split_word::<LINKS>(area),
            _ => job.split_near::<LINKS, PITCH>(area),
        }
    }
}

/// The cells, and those linked to them.
#[inline(always)]
fn grown<const LINKS: usize>(cells: u64, links: &WordLinks<LINKS>) -> u64 {
    links.iter().fold(cells, |grown, &(link, offset)| grown | (cells & link) << offset | cells >> offset & link)
}

/// Grows a group over all its words, by offsets below 64.
#[inline(always)]
fn flood_near<const LINKS: usize, const PITCH: usize>(
    mut group: [u64; PITCH],
    links: &[[u64; PITCH]],
    offsets: [usize; LINKS],
) -> [u64; PITCH] {
    loop {
        let before = group;
        for (link, offset) in links.iter().zip(offsets) {
            let mut carried = 0;
            for word in 0..PITCH {
                let above = group.get(word + 1).map_or(0, |above| above << 1 << (63 - offset));
                let joined = (group[word] | group[word] >> offset | above) & link[word];
                group[word] |= joined | joined << offset | carried;
                carried = joined >> 1 >> (63 - offset);
            }
        }
        if (0..PITCH).fold(0, |changed, word| changed | group[word] ^ before[word]) == 0 {
            return group;
        }
    }
}
