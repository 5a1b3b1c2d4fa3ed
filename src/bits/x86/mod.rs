//! Kernels for BMI2 and AVX2. They are handed out only for a [`Cpu`](super::Cpu) that has those.

mod gravity;
mod groups;

pub(super) use gravity::gravity;
pub(super) use groups::groups;

use std::arch::x86_64::{__cpuid, __m256i};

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
