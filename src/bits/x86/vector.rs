//! Four words in an AVX2 register, with operators.

use std::arch::x86_64::{
    __m128i, __m256i, _mm256_and_si256, _mm256_andnot_si256, _mm256_blend_epi32, _mm256_castsi256_pd,
    _mm256_cmpeq_epi64, _mm256_movemask_pd, _mm256_or_si256, _mm256_permute4x64_epi64, _mm256_set_m128i,
    _mm256_sllv_epi64, _mm256_srlv_epi64, _mm256_testz_si256, _mm256_xor_si256,
};
use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};
use std::ptr::read_volatile;

/// Only kernels that were chosen for a processor with AVX2 may make one, which is what makes its methods safe.
#[derive(Clone, Copy)]
pub(super) struct Vector(pub __m256i);

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                // SAFETY: the processor has AVX2.
                Self(unsafe { $result })
            }
        }
    )*};
}

// Subtraction is that of sets. Each word shifts by its own amount, and by 64 it becomes zero.
operators! {
    BitAnd bitand |a, b| _mm256_and_si256(a, b);
    BitOr bitor |a, b| _mm256_or_si256(a, b);
    BitXor bitxor |a, b| _mm256_xor_si256(a, b);
    Sub sub |a, b| _mm256_andnot_si256(b, a);
    Shl shl |a, b| _mm256_sllv_epi64(a, b);
    Shr shr |a, b| _mm256_srlv_epi64(a, b);
}

impl Vector {
    pub const ZERO: Self = Self::new([0; 4]);

    #[inline(always)]
    pub const fn new(words: [u64; 4]) -> Self {
        // SAFETY: both are 32 bytes of plain data.
        Self(unsafe { std::mem::transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    pub const fn splat(word: u64) -> Self {
        Self::new([word; 4])
    }

    /// For words that have just been stored one by one. A vector load would wait for them to reach the cache.
    #[inline(always)]
    pub fn gathered(words: &[u64; 4]) -> Self {
        let [a, b, c, d] = words;
        // SAFETY: each pointer comes from a reference.
        Self::new(unsafe { [read_volatile(a), read_volatile(b), read_volatile(c), read_volatile(d)] })
    }

    /// The same for words that have been stored two by two, as native code stores a wide set.
    #[inline(always)]
    pub fn from_halves(words: &[u64; 4]) -> Self {
        #[derive(Clone, Copy)]
        #[repr(C, packed(8))]
        struct Half(__m128i);
        let halves = words.as_ptr().cast::<Half>();
        // SAFETY: two halves have the size and the alignment of the words, and the processor has AVX2.
        Self(unsafe { _mm256_set_m128i(read_volatile(halves.add(1)).0, read_volatile(halves).0) })
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 4] {
        // SAFETY: both are 32 bytes of plain data.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }

    /// A bit for each word that is zero.
    #[inline(always)]
    pub fn zero_words(self) -> u32 {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, Self::ZERO.0))) as u32 }
    }

    /// In place of each word, the one before it.
    #[inline(always)]
    pub fn previous_words(self) -> Self {
        // SAFETY: the processor has AVX2.
        Self(unsafe { _mm256_blend_epi32::<0b11>(_mm256_permute4x64_epi64::<0b10_01_00_00>(self.0), Self::ZERO.0) })
    }

    #[inline(always)]
    pub fn next_words(self) -> Self {
        // SAFETY: the processor has AVX2.
        Self(unsafe { _mm256_blend_epi32::<0xc0>(_mm256_permute4x64_epi64::<0b11_11_10_01>(self.0), Self::ZERO.0) })
    }
}
