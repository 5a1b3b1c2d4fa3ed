//! Bitboards and their kernels.
//!
//! A kernel is a function that compiled code calls with a description of its job and a work area. Each has a portable
//! form and, where it pays, one for BMI2 and AVX2; [`Cpu`] chooses between them once.

mod assignment;
mod geometry;
mod gravity;
mod groups;
mod lanes;
mod placement;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use assignment::Assignment;
pub(crate) use geometry::{Geometry, Mask, set_bits};
pub(crate) use gravity::Gravity;
pub(crate) use groups::Groups;
pub(crate) use lanes::{LaneTask, Lanes};
pub(crate) use placement::{FIRST, FITS, LAST, SORT, TRANSLATE};

/// # Safety
/// The first argument must point to the job that the kernel was made for, and the second to a work area of the size
/// that the job documents.
pub(crate) type Kernel<Job> = unsafe extern "C" fn(&Job, *mut u64) -> u64;

/// The instructions that kernels may use. Only [`Cpu::detect`] can claim more than the portable ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    tuned: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { tuned: false };

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            // `cpuid` traps to the hypervisor on a virtual machine, so ask once.
            static TUNED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(x86::has_fast_instructions);
            Self { tuned: *TUNED }
        }
        #[cfg(not(target_arch = "x86_64"))]
        Self::PORTABLE
    }

    /// Whether AVX2, BMI1, BMI2, LZCNT and POPCNT are there, and `pext` is fast.
    pub fn is_tuned(self) -> bool {
        self.tuned
    }
}

/// The lowest `count` bits, up to 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}
