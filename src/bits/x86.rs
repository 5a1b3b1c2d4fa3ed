//! Falling and packing with `pext` and AVX2: gather the tiles that stay, and scatter them over the new outline.
//! These kernels are handed out only for a [`Cpu`](super::Cpu) that has those.

use std::arch::x86_64::{
    __cpuid, __m256i, _mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_setr_epi8, _mm_shuffle_epi8, _mm256_add_epi8,
    _mm256_and_si256, _mm256_broadcastsi128_si256, _mm256_cmpeq_epi16, _mm256_maddubs_epi16, _mm256_movemask_epi8,
    _mm256_or_si256, _mm256_set1_epi8, _mm256_set1_epi16, _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_slli_epi16,
    _mm256_srli_epi16, _mm256_subs_epu16, _pdep_u64, _pext_u64,
};
use std::slice::from_raw_parts_mut;

use super::{Gravity, Kernel, low_bits};

pub(super) fn has_fast_pext() -> bool {
    let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    // AMD and Hygon run `pext` in microcode before Zen 3, which is family 0x19.
    let slow_pext = matches!(&vendor, b"Auth" | b"Hygo") && family < 0x19;
    !slow_pext && is_x86_feature_detected!("bmi2")
}

pub(super) fn gravity(job: &Gravity) -> Kernel<Gravity> {
    match (job.words, job.stride, job.planes) {
        (1, 8, 3) => fall_word::<true, 3>,
        (1, 8, _) => fall_word::<true, 0>,
        (1, _, 3) => fall_word::<false, 3>,
        (1, _, _) => fall_word::<false, 0>,
        (3, 16, _) => fall_vector::<3>,
        (4, 16, _) => fall_vector::<4>,
        _ => fall_any,
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn fall_any(job: &Gravity, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { from_raw_parts_mut(area, job.area_words()) };
    let (stay, planes) = area.split_at_mut(job.words);
    for (word, stay) in stay.iter_mut().enumerate() {
        let floating = *stay & !job.bottom & !(*stay << 1);
        let outline = if floating == 0 { *stay } else { outline(job, *stay) };
        for plane in 0..job.planes {
            let bits = &mut planes[plane * job.words + word];
            *bits = _pdep_u64(_pext_u64(*bits, *stay), outline);
        }
        *stay = outline;
    }
    job.close_gaps(area);
    0
}

/// The cells that are full once those of `stay` have fallen.
#[inline(always)]
fn outline(job: &Gravity, stay: u64) -> u64 {
    let lane = low_bits(job.stride);
    (0..job.lanes)
        .map(|index| index * job.stride)
        .fold(0, |outline, shift| outline | low_bits((stay >> shift & lane).count_ones() as usize) << shift)
}

/// `PLANES` is 0 where the number is the job's.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn fall_word<const BYTES: bool, const PLANES: usize>(job: &Gravity, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { from_raw_parts_mut(area, 1 + if PLANES == 0 { job.planes } else { PLANES }) };
    let stay = area[0];
    let mut outline = if BYTES {
        let pairs = stay - (stay >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let heights = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
        let filled = _mm_setr_epi8(0, 1, 3, 7, 15, 31, 63, 127, -1, 0, 0, 0, 0, 0, 0, 0);
        _mm_cvtsi128_si64(_mm_shuffle_epi8(filled, _mm_cvtsi64_si128(heights as i64))) as u64
    } else {
        outline(job, stay)
    };
    if job.pack {
        let lane = if BYTES { 0xff } else { low_bits(job.stride) };
        outline = _pext_u64(outline, (outline & job.bottom).wrapping_mul(lane));
    }
    for plane in &mut area[1..] {
        *plane = _pdep_u64(_pext_u64(*plane, stay), outline);
    }
    0
}

/// For lanes of 16 bits.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn fall_vector<const WORDS: usize>(job: &Gravity, area: *mut u64) -> u64 {
    // The caller has just stored these words one by one, and a vector load would wait for them to reach the cache.
    let mut stay = [0; 4];
    for (word, stay) in stay[..WORDS].iter_mut().enumerate() {
        // SAFETY: the contract of `Kernel`.
        *stay = unsafe { area.add(word).read_volatile() };
    }
    let cells = vector(stay);
    let ones = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    let count = |nibbles| _mm256_shuffle_epi8(ones, _mm256_and_si256(nibbles, _mm256_set1_epi8(15)));
    let by_byte = _mm256_add_epi8(count(cells), count(_mm256_srli_epi16::<4>(cells)));
    let heights = _mm256_maddubs_epi16(by_byte, _mm256_set1_epi8(1));
    let upper = _mm256_subs_epu16(heights, _mm256_set1_epi16(8));
    let lower = _mm256_subs_epu16(heights, upper);
    let filled = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 3, 7, 15, 31, 63, 127, -1, 0, 0, 0, 0, 0, 0, 0));
    let outline = _mm256_shuffle_epi8(filled, _mm256_or_si256(lower, _mm256_slli_epi16::<8>(upper)));
    let full = !_mm256_movemask_epi8(_mm256_cmpeq_epi16(heights, _mm256_setzero_si256())) as u32;
    let outline = words(outline);
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { from_raw_parts_mut(area, (1 + job.planes) * WORDS) };
    for plane in area[WORDS..].as_chunks_mut::<WORDS>().0 {
        for word in 0..WORDS {
            plane[word] = _pdep_u64(_pext_u64(plane[word], stay[word]), outline[word]);
        }
    }
    if job.pack && full & full.wrapping_add(1) != 0 {
        area[..WORDS].copy_from_slice(&outline[..WORDS]);
        job.close_columns(area);
    }
    0
}

#[inline(always)]
fn words(vector: __m256i) -> [u64; 4] {
    // SAFETY: both are 32 bytes of plain data.
    unsafe { std::mem::transmute(vector) }
}

#[inline(always)]
fn vector(words: [u64; 4]) -> __m256i {
    // SAFETY: both are 32 bytes of plain data.
    unsafe { std::mem::transmute(words) }
}
