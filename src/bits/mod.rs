//! Bitboards and their kernels.
//!
//! A kernel is a function that compiled code calls with a description of its job and a work area. Each is portable
//! code, compiled again for newer processors where that pays; [`Cpu`] chooses between the forms once.

mod assignment;
mod cpu;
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
pub(crate) use cpu::{Cpu, prefetch};
pub(crate) use geometry::{Geometry, Mask, Orientation, set_bits};
pub(crate) use gravity::Gravity;
pub(crate) use groups::Groups;
pub(crate) use lanes::{LaneTask, Lanes};
pub(crate) use placement::{FIRST, FITS, LAST, SORT, TRANSLATE};

/// # Safety
/// The first argument must point to the job that the kernel was made for, and the second to a work area of the size
/// that the job documents.
pub(crate) type Kernel<Job> = unsafe extern "C" fn(&Job, *mut u64) -> u64;

/// The lowest `count` bits, up to 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}
