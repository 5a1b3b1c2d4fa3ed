//! Kernels for BMI2 and AVX2. They are handed out only for a [`Cpu`](super::Cpu) that has those.

use std::arch::x86_64::{
    __cpuid, __m256i, _mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_setr_epi8, _mm_shuffle_epi8, _mm256_add_epi8,
    _mm256_and_si256, _mm256_andnot_si256, _mm256_broadcastsi128_si256, _mm256_castsi256_pd, _mm256_cmpeq_epi16,
    _mm256_cmpeq_epi64, _mm256_loadu_si256, _mm256_maddubs_epi16, _mm256_movemask_epi8, _mm256_movemask_pd,
    _mm256_or_si256, _mm256_permute4x64_epi64, _mm256_set1_epi8, _mm256_set1_epi16, _mm256_set1_epi64x,
    _mm256_setr_epi64x, _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_slli_epi16, _mm256_sllv_epi64,
    _mm256_srli_epi16, _mm256_srlv_epi64, _mm256_storeu_si256, _mm256_sub_epi64, _mm256_subs_epu16, _mm256_testc_si256,
    _mm256_testz_si256, _pdep_u64, _pext_u64,
};
use std::slice::from_raw_parts_mut;

use super::gravity::Deposit;
use super::{Gravity, Groups, Kernel, low_bits};

pub(super) fn has_fast_instructions() -> bool {
    let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    // AMD and Hygon run `pext` in microcode before Zen 3, which is family 0x19.
    let slow_pext = matches!(&vendor, b"Auth" | b"Hygo") && family < 0x19;
    !slow_pext
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

struct Bmi2;

impl Deposit for Bmi2 {
    #[inline(always)]
    fn gather(word: u64, mask: u64) -> u64 {
        // SAFETY: only this module's kernels use `Bmi2`.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn scatter(word: u64, mask: u64) -> u64 {
        // SAFETY: as above.
        unsafe { _pdep_u64(word, mask) }
    }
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
    job.fall::<Bmi2>(unsafe { from_raw_parts_mut(area, job.area_words()) });
    0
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
        job.outline(stay)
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
    // SAFETY: the contract of `Kernel`.
    let stay: [u64; 4] =
        std::array::from_fn(|word| if word < WORDS { unsafe { area.add(word).read_volatile() } } else { 0 });
    let cells = _mm256_setr_epi64x(stay[0] as i64, stay[1] as i64, stay[2] as i64, stay[3] as i64);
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

pub(super) fn groups(job: &Groups) -> Kernel<Groups> {
    let near = job.offsets.iter().all(|&offset| offset < 64);
    match (job.pitch, job.offsets.len()) {
        (1, 2) => split_word::<2>,
        (1, 3) => split_word::<3>,
        (1, 4) => split_word::<4>,
        (4, 2) if near => split_vector::<2>,
        (4, 4) if near => split_vector::<4>,
        _ => split_any,
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn split_any(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    job.split(unsafe { from_raw_parts_mut(area, job.area_words()) })
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn split_word<const LINKS: usize>(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    job.split_word::<LINKS>(unsafe { from_raw_parts_mut(area, job.area_words()) })
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn split_vector<const LINKS: usize>(job: &Groups, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`, with a pitch of one vector.
    let load = |set: usize| unsafe { _mm256_loadu_si256(area.cast::<__m256i>().add(set)) };
    let (and, or) = (|a, b| _mm256_and_si256(a, b), |a, b| _mm256_or_si256(a, b));
    let links: [_; LINKS] = std::array::from_fn(|index| {
        let offset = job.offsets[index] as i64;
        (load(1 + index), _mm256_set1_epi64x(offset), _mm256_set1_epi64x(64 - offset))
    });
    // The words rotate, but no link leads past either end, so nothing wraps round.
    let raise = |set, by, rest| {
        or(_mm256_sllv_epi64(set, by), _mm256_permute4x64_epi64::<0b10_01_00_11>(_mm256_srlv_epi64(set, rest)))
    };
    let grow = |group| {
        let above = _mm256_permute4x64_epi64::<0b00_11_10_01>(group);
        let (mut near, mut carried) = (group, _mm256_setzero_si256());
        for &(link, by, rest) in &links {
            let joined = and(group, link);
            let lowered = and(or(_mm256_srlv_epi64(group, by), _mm256_sllv_epi64(above, rest)), link);
            near = or(near, or(_mm256_sllv_epi64(joined, by), lowered));
            carried = or(carried, _mm256_srlv_epi64(joined, rest));
        }
        or(near, _mm256_permute4x64_epi64::<0b10_01_00_11>(carried))
    };
    let zero = _mm256_setzero_si256();
    let mut seeds = load(0);
    if job.least > 1 {
        seeds = links.iter().fold(zero, |linked, &(link, by, rest)| or(linked, or(link, raise(link, by, rest))));
    }
    let mut count = 0;
    while _mm256_testz_si256(seeds, seeds) == 0 {
        let word = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(seeds, zero))).trailing_ones();
        let in_word = _mm256_cmpeq_epi64(_mm256_setr_epi64x(0, 1, 2, 3), _mm256_set1_epi64x(i64::from(word)));
        let mut group = grow(and(and(seeds, _mm256_sub_epi64(zero, seeds)), in_word));
        loop {
            let grown = grow(group);
            if _mm256_testc_si256(group, grown) == 1 {
                break;
            }
            group = grown;
        }
        seeds = _mm256_andnot_si256(group, seeds);
        // SAFETY: the area has room for a group for each cell.
        unsafe { _mm256_storeu_si256(area.cast::<__m256i>().add(1 + LINKS + count), group) };
        count +=
            usize::from(job.least <= 2 || words(group).iter().map(|word| word.count_ones()).sum::<u32>() >= job.least);
    }
    count as u64
}
