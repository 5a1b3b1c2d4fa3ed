//! The back end for long searches: the same program, as machine code from Cranelift.

#[cfg_attr(not(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64"))), path = "absent.rs")]
mod loader;
#[cfg(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod translation;
#[cfg(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod wide;

pub(super) use loader::MachineCode;

use super::program::RunEnd;

/// Takes the frame.
pub(super) type EntryPoint = unsafe extern "C" fn(*mut u64) -> RunEnd;
