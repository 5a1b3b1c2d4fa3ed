//! Kernels that are written in x86 instructions. Each is handed out only for a [`Cpu`](super::Cpu) that has those.

pub(super) mod gravity;
pub(super) mod groups;
mod vector;

use std::arch::x86_64::__cpuid;

pub(super) fn has_fast_pext() -> bool {
    let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    // AMD and Hygon run `pext` in microcode before Zen 3, which is family 0x19.
    let slow_pext = matches!(&vendor, b"Auth" | b"Hygo") && family < 0x19;
    !slow_pext && is_x86_feature_detected!("bmi2")
}
