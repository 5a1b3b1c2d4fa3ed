//! Finding groups with AVX2.

use std::arch::x86_64::{
    _mm256_and_si256, _mm256_or_si256, _mm256_set1_epi64x, _mm256_setzero_si256, _mm256_sllv_epi64, _mm256_srlv_epi64,
    _mm256_testz_si256, _mm256_xor_si256,
};
use std::slice::from_raw_parts_mut;

use super::{vector, words};
use crate::bits::{Groups, Kernel};

pub(in crate::bits) fn groups(job: &Groups) -> Kernel<Groups> {
    match (job.pitch, job.offsets.len()) {
        (1, 2) => split_word::<2>,
        (1, 3) => split_word::<3>,
        (1, 4) => split_word::<4>,
        (4, 2) if job.is_near() => split_near::<2, 4>,
        (4, 4) if job.is_near() => split_near::<4, 4>,
        _ => split_any,
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn split_any(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    job.split(unsafe { from_raw_parts_mut(area, job.area_words()) })
}

/// Floods from several seeds at once, each in a lane of its own.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn split_word<const LINKS: usize>(job: &Groups, area: *mut u64) -> u64 {
    const VECTORS: usize = 2;
    // SAFETY: the contract of `Kernel`.
    let (input, output) = unsafe { (from_raw_parts_mut(area, 1 + LINKS), area.add(1 + LINKS)) };
    let offsets = &job.offsets[..LINKS];
    let (mut lower_ends, mut upper_ends) = (0, 0);
    let mut links = [(_mm256_setzero_si256(), _mm256_setzero_si256()); LINKS];
    for (index, (&link, &offset)) in input[1..].iter().zip(offsets).enumerate() {
        (lower_ends, upper_ends) = (lower_ends | link, upper_ends | link << offset);
        links[index] = (_mm256_set1_epi64x(link as i64), _mm256_set1_epi64x(offset as i64));
    }
    let grow = |group| {
        let mut grown = group;
        for (link, by) in links {
            let (up, down) = (_mm256_sllv_epi64(_mm256_and_si256(group, link), by), _mm256_srlv_epi64(group, by));
            grown = _mm256_or_si256(grown, _mm256_or_si256(up, _mm256_and_si256(down, link)));
        }
        grown
    };
    let mut seeds = if job.least > 1 { lower_ends } else { input[0] } & !upper_ends;
    let mut count = 0;
    while seeds != 0 {
        // Plain loops throughout: a closure given to a library function would not be inlined into this one.
        let (mut starts, mut groups) = ([[0; 4]; VECTORS], [_mm256_setzero_si256(); VECTORS]);
        for (start, group) in starts.iter_mut().zip(&mut groups) {
            for seed in &mut *start {
                *seed = seeds & seeds.wrapping_neg();
                seeds &= seeds.wrapping_sub(1);
            }
            *group = grow(grow(vector(*start)));
        }
        loop {
            let mut changes = _mm256_setzero_si256();
            for group in &mut groups {
                let before = grow(*group);
                *group = grow(before);
                changes = _mm256_or_si256(changes, _mm256_xor_si256(before, *group));
            }
            if _mm256_testz_si256(changes, changes) == 1 {
                break;
            }
        }
        for (&group, &seed) in groups.map(words).as_flattened().iter().zip(starts.as_flattened()) {
            // SAFETY: the area has room for one more group than there are cells.
            unsafe { output.add(count).write(group) };
            count += usize::from((group & seed.wrapping_sub(1) == 0) & (group.count_ones() >= job.least));
        }
    }
    count as u64
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn split_near<const LINKS: usize, const PITCH: usize>(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    job.split_near::<LINKS, PITCH>(unsafe { from_raw_parts_mut(area, job.area_words()) })
}
