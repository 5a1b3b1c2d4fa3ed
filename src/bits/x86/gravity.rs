//! Falling and packing with AVX2, and with `pext`: gather the tiles that stay, and scatter them over the new outline.

use std::arch::x86_64::{
    _mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_setr_epi8, _mm_shuffle_epi8, _mm256_add_epi8, _mm256_add_epi16,
    _mm256_add_epi32, _mm256_cmpeq_epi16, _mm256_cmpeq_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_movemask_epi8, _mm256_mulhi_epu16, _mm256_set1_epi8, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_shuffle_epi8, _mm256_srli_epi16, _mm256_srlv_epi32, _mm256_sub_epi8, _pdep_u64, _pext_u64,
};
use std::slice::from_raw_parts_mut;

use super::vector::Vector;
use crate::bits::{Cpu, Gravity, Kernel, low_bits};

pub(in crate::bits) fn kernel(job: &Gravity, cpu: Cpu) -> Option<Kernel<Gravity>> {
    Some(match (job.pitch, job.stride, job.planes) {
        _ if !cpu.is_tuned() => return None,
        (4, 16, 2) => fall_vectors::<16, 1, 2>,
        (4, 16, 3) => fall_vectors::<16, 1, 3>,
        (4.., 16, _) => fall_vectors::<16, 0, 0>,
        (4.., 32, 3) => fall_vectors::<32, 0, 3>,
        (4.., 32, _) => fall_vectors::<32, 0, 0>,
        _ if !cpu.has_fast_pext() => return None,
        (1, 8, 3) => fall_word::<true, 3>,
        (1, 8, _) => fall_word::<true, 0>,
        (1, _, 3) => fall_word::<false, 3>,
        (1, _, _) => fall_word::<false, 0>,
        _ => fall_any,
    })
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn fall_any(job: &Gravity, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let (before, after) = unsafe { from_raw_parts_mut(area, job.area_words()) }.split_at_mut(job.output());
    for (word, &stay) in before[..job.words].iter().enumerate() {
        let floating = stay & !job.bottom & !(stay << 1);
        after[word] = if floating == 0 { stay } else { outline(job, stay) };
        for place in (1..=job.planes).map(|plane| plane * job.pitch + word) {
            after[place] = _pdep_u64(_pext_u64(before[place], stay), after[word]);
        }
    }
    job.close_gaps(after);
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
    let sets = 1 + if PLANES == 0 { job.planes } else { PLANES };
    // SAFETY: the contract of `Kernel`.
    let (before, after) = unsafe { from_raw_parts_mut(area, 2 * sets) }.split_at_mut(sets);
    let stay = before[0];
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
    for set in 1..sets {
        after[set] = _pdep_u64(_pext_u64(before[set], stay), outline);
    }
    0
}

/// For lanes of 16 or 32 bits. Each round closes the lowest run of holes in every lane, and one is nearly always enough.
/// `VECTORS`, in a set, and `PLANES` are 0 where the numbers are the job's.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe extern "C" fn fall_vectors<const STRIDE: usize, const VECTORS: usize, const PLANES: usize>(
    job: &Gravity,
    area: *mut u64,
) -> u64 {
    let vectors = if VECTORS == 0 { job.pitch / 4 } else { VECTORS };
    let sets = 1 + if PLANES == 0 { job.planes } else { PLANES };
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { from_raw_parts_mut(area.cast::<[u64; 4]>(), 2 * sets * vectors) };
    let (before, after) = area.split_at_mut(sets * vectors);
    let (mut has_gap, mut was_full) = (false, true);
    for first in 0..vectors {
        let mut round = Round::<STRIDE>::new(Vector::gathered(&before[first]));
        for set in 1..sets {
            after[set * vectors + first] = round.apply(Vector::from_halves(&before[set * vectors + first])).words();
        }
        let mut stay = round.apply(round.resting | round.floating);
        while !(stay & add::<STRIDE>(stay, 1)).is_zero() {
            round = Round::new(stay);
            for set in 1..sets {
                after[set * vectors + first] = round.apply(Vector::new(after[set * vectors + first])).words();
            }
            stay = round.apply(stay);
        }
        after[first] = stay.words();
        let (stay, zero) = (stay.0, Vector::ZERO.0);
        let empty = if STRIDE == 16 { _mm256_cmpeq_epi16(stay, zero) } else { _mm256_cmpeq_epi32(stay, zero) };
        let full = !_mm256_movemask_epi8(empty) as u32;
        has_gap |= full & full.wrapping_add(was_full.into()) != 0;
        was_full = full == u32::MAX;
    }
    if has_gap && job.pack {
        job.close_columns(after.as_flattened_mut());
    }
    0
}

struct Round<const STRIDE: usize> {
    /// The tiles below the lowest hole of their lane, and those above it.
    resting: Vector,
    floating: Vector,
    /// How far those drop in each lane. AVX2 cannot shift lanes of 16 bits apart, so there it is 2^(16 - that).
    drop: Vector,
}

impl<const STRIDE: usize> Round<STRIDE> {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(stay: Vector) -> Self {
        const ONES: Vector = table([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
        const SWAP: Vector = table([1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14]);
        const FACTORS: Vector = table([0, 128, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0]);
        let floating = stay & add::<STRIDE>(stay, 1);
        let (holes, nibble) = (add::<STRIDE>(floating, -1) - stay, Vector(_mm256_set1_epi8(15)));
        let (low, high) = (holes & nibble, Vector(_mm256_srli_epi16::<4>(holes.0)) & nibble);
        let by_byte = _mm256_add_epi8(_mm256_shuffle_epi8(ONES.0, low.0), _mm256_shuffle_epi8(ONES.0, high.0));
        let drop = if STRIDE == 16 {
            let in_both_bytes = _mm256_add_epi8(by_byte, _mm256_shuffle_epi8(by_byte, SWAP.0));
            // The low byte looks up 8 less, and a negative index gives 0.
            _mm256_shuffle_epi8(FACTORS.0, _mm256_sub_epi8(in_both_bytes, _mm256_set1_epi16(8)))
        } else {
            _mm256_madd_epi16(_mm256_maddubs_epi16(by_byte, _mm256_set1_epi8(1)), _mm256_set1_epi16(1))
        };
        Self { resting: stay ^ floating, floating, drop: Vector(drop) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn apply(&self, plane: Vector) -> Vector {
        let (above, drop) = ((plane & self.floating).0, self.drop.0);
        let dropped = if STRIDE == 16 { _mm256_mulhi_epu16(above, drop) } else { _mm256_srlv_epi32(above, drop) };
        plane & self.resting | Vector(dropped)
    }
}

/// For looking bytes up in either half of a vector.
const fn table(bytes: [u8; 16]) -> Vector {
    let bytes = u128::from_le_bytes(bytes);
    Vector::new([bytes as u64, (bytes >> 64) as u64, bytes as u64, (bytes >> 64) as u64])
}

/// Adds a number to each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn add<const STRIDE: usize>(lanes: Vector, number: i16) -> Vector {
    Vector(match STRIDE {
        16 => _mm256_add_epi16(lanes.0, _mm256_set1_epi16(number)),
        _ => _mm256_add_epi32(lanes.0, _mm256_set1_epi32(number.into())),
    })
}
