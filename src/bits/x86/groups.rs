//! Splitting a set of up to four words into its groups with AVX2: the portable kernel's floods, four at a time.
//!
//! The loops are plain, since a closure that is handed to `std` may be compiled apart, without AVX2.

use super::vector::Vector;
use crate::bits::{Groups, low_bits};

/// The links of one offset: in a whole set, or in a window of it for each word.
#[derive(Clone, Copy)]
struct LinkVectors {
    /// The cells that are joined to a higher one, and to a lower one.
    lower_ends: Vector,
    upper_ends: Vector,
    /// The offset, and 64 less the offset.
    offset: Vector,
    rest: Vector,
}

/// Four groups, each as far as it lies within the 64 bits from its seed.
struct Flooded {
    /// Its cells in the seed's word and in the next.
    halves: [[u64; 2]; 4],
    /// A bit for each that has no link below its seed, and for each that has none beyond its window.
    starts_at_seed: u32,
    ends_within: u32,
}

/// For a board of one word. A flood starts at each cell with no link to a lower one, and counts if that cell proves
/// to be the lowest of its group.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(in crate::bits) unsafe extern "C" fn split_word<const LINKS: usize>(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) };
    let (mut count, word_links, mut seeds) = job.sort_word::<LINKS>(area);
    let mut links = [LinkVectors::NONE; LINKS];
    for (links, (link, offset)) in links.iter_mut().zip(word_links) {
        (links.lower_ends, links.offset) = (Vector::splat(link), Vector::splat(offset as u64));
        seeds &= !(link << offset);
    }
    while seeds != 0 {
        let mut four = [0; 4];
        for seed in &mut four {
            *seed = seeds & seeds.wrapping_neg();
            seeds ^= *seed;
        }
        for (seed, group) in four.into_iter().zip(flooded(Vector::new(four), &links).words()) {
            seeds &= !group;
            area[1 + LINKS + count] = group;
            count += usize::from((group & seed.wrapping_sub(1) == 0) & (group.count_ones() >= job.least.max(1)));
        }
    }
    count as u64
}

/// For offsets below 64.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(in crate::bits) unsafe extern "C" fn split<const LINKS: usize>(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) };
    let (input, output) = area.split_at_mut((1 + LINKS) * 4);
    let (input, mut links) = (input.as_chunks::<4>().0, [LinkVectors::NONE; LINKS]);
    let (mut lower_ends, mut upper_ends) = (Vector::ZERO, Vector::ZERO);
    for (index, links) in links.iter_mut().enumerate() {
        *links = LinkVectors::new(Vector::gathered(&input[1 + index]), job.offsets[index] as u64);
        (lower_ends, upper_ends) = (lower_ends | links.lower_ends, upper_ends | links.upper_ends);
    }
    let seeds = if job.least > 1 { lower_ends } else { Vector::gathered(&input[0]) } - upper_ends;
    // With a fifth word of zeros, so that every word has a next.
    let mut ends = [[[0; 5]; 2]; LINKS];
    for ([lower, upper], links) in ends.iter_mut().zip(&links) {
        lower[..4].copy_from_slice(&links.lower_ends.words());
        upper[..4].copy_from_slice(&links.upper_ends.words());
    }
    let (mut end, seeds) = (0, seeds.words());
    for word in 0..4 {
        let mut seeds = seeds[word];
        while seeds != 0 {
            let present = low_bits(seeds.count_ones() as usize) as u32;
            let found = flood_windows(links, &ends, word, &mut seeds);
            let first = present & found.starts_at_seed;
            // The empty high half of a group in the last word lands on the next one's place.
            let (room, mut kept) = (&mut output[end..][..4 * 4 + 1], 0);
            let is_sure = job.least <= 2 && first & !found.ends_within == 0;
            for (seed, halves) in found.halves.iter().enumerate() {
                let is_first = first >> seed & 1 == 1;
                // The remainder only shows the compiler that this is in bounds.
                let place = &mut room[kept % 16..];
                place[..4].fill(0);
                place[word..word + 2].copy_from_slice(halves);
                let is_kept = if is_sure {
                    is_first
                } else if found.ends_within >> seed & 1 == 1 {
                    is_first && halves[0].count_ones() + halves[1].count_ones() >= job.least
                } else {
                    is_first && complete(place, word, &links) >= job.least
                };
                kept += 4 * usize::from(is_kept);
            }
            end += kept;
        }
    }
    end as u64 / 4
}

impl LinkVectors {
    const NONE: Self =
        Self { lower_ends: Vector::ZERO, upper_ends: Vector::ZERO, offset: Vector::ZERO, rest: Vector::ZERO };

    #[inline(always)]
    fn new(lower_ends: Vector, offset: u64) -> Self {
        let links = Self { lower_ends, offset: Vector::splat(offset), rest: Vector::splat(64 - offset), ..Self::NONE };
        Self { upper_ends: links.raised(lower_ends), ..links }
    }

    /// A whole set, moved up by the offset.
    #[inline(always)]
    fn raised(&self, set: Vector) -> Vector {
        set << self.offset | set.previous_words() >> self.rest
    }

    #[inline(always)]
    fn lowered(&self, set: Vector) -> Vector {
        set >> self.offset | set.next_words() << self.rest
    }
}

/// Takes four of the seeds of a word. Where they run out, the results mean nothing.
#[inline(always)]
fn flood_windows<const LINKS: usize>(
    mut links: [LinkVectors; LINKS],
    ends: &[[[u64; 5]; 2]; LINKS],
    word: usize,
    seeds: &mut u64,
) -> Flooded {
    let mut bits = [0; 4];
    for bit in &mut bits {
        *bit = seeds.trailing_zeros().into();
        *seeds &= seeds.wrapping_sub(1);
    }
    let (bits, rest) = (Vector::new(bits), Vector::new(bits.map(|bit| 64 - bit)));
    for (links, [lower, upper]) in links.iter_mut().zip(ends) {
        links.lower_ends = Vector::splat(lower[word]) >> bits | Vector::splat(lower[word + 1]) << rest;
        links.upper_ends = Vector::splat(upper[word]) >> bits | Vector::splat(upper[word + 1]) << rest;
    }
    let groups = flooded(Vector::splat(1), &links);
    let (mut below, mut beyond) = (Vector::ZERO, Vector::ZERO);
    for links in &links {
        below = below | (groups & links.upper_ends) << links.rest;
        beyond = beyond | (groups & links.lower_ends) >> links.rest;
    }
    let (low, high) = ((groups << bits).words(), (groups >> rest).words());
    let halves = [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]];
    Flooded { halves, starts_at_seed: below.zero_words(), ends_within: beyond.zero_words() }
}

#[inline(always)]
fn flooded(seeds: Vector, windows: &[LinkVectors]) -> Vector {
    // Most groups are whole after one step more than these, so the loop is well predicted.
    let mut groups = grown(grown(seeds, windows), windows);
    if windows.len() > 2 {
        groups = grown(groups, windows);
    }
    loop {
        let before = grown(groups, windows);
        groups = grown(before, windows);
        if (groups - before).is_zero() {
            return groups;
        }
    }
}

#[inline(always)]
fn grown(groups: Vector, windows: &[LinkVectors]) -> Vector {
    let mut grown = groups;
    for &LinkVectors { lower_ends, offset, .. } in windows {
        // Taking the links in turn saves steps, but four that wait for each other take longer than those.
        let from = if windows.len() > 2 { groups } else { grown };
        grown = grown | ((from & lower_ends) << offset | from >> offset & lower_ends);
    }
    grown
}

/// Grows a group over all four words. Gives its size, or 0 if its lowest cell, in `word`, is no longer the same.
#[inline(always)]
fn complete(place: &mut [u64], word: usize, links: &[LinkVectors]) -> u32 {
    let group: &mut [u64; 4] = place.first_chunk_mut().expect("a place has four words");
    let (seed, mut grown) = (group[word].trailing_zeros(), Vector::gathered(group));
    loop {
        let before = grown;
        for links in links {
            grown = grown | links.raised(grown) & links.upper_ends | links.lowered(grown) & links.lower_ends;
        }
        if (grown - before).is_zero() {
            break;
        }
    }
    *group = grown.words();
    let is_first = grown.zero_words().trailing_ones() as usize == word && group[word].trailing_zeros() == seed;
    if is_first { group.iter().map(|word| word.count_ones()).sum() } else { 0 }
}
