//! What the processor can do, and the choice of a kernel to suit it.

use super::Kernel;

/// The instructions that kernels may use. Only [`Cpu::detect`] can claim more than the portable ones, which on Arm
/// include vectors and counting bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    popcnt: bool,
    /// AVX2, BMI1, BMI2 and LZCNT, which came together.
    vectors: bool,
    fast_pext: bool,
}

/// A kernel that is written once, and compiled for each kind of processor.
pub(super) trait KernelBody {
    type Job;

    /// Must be `#[inline(always)]`, as must all that it calls, to be compiled with the processor's instructions.
    ///
    /// # Safety
    /// As for [`Kernel`].
    unsafe fn run(job: &Self::Job, area: *mut u64) -> u64;
}

macro_rules! compile_as {
    ($name:ident $(, $features:literal)?) => {
        $(#[cfg(target_arch = "x86_64")] #[target_feature(enable = $features)])?
        unsafe extern "C" fn $name<Body: KernelBody>(job: &Body::Job, area: *mut u64) -> u64 {
            // SAFETY: the same contract.
            unsafe { Body::run(job, area) }
        }
    };
}

compile_as!(portable);
compile_as!(with_popcnt, "popcnt");
compile_as!(with_vectors, "avx2,bmi1,bmi2,lzcnt,popcnt");

impl Cpu {
    pub const PORTABLE: Self = Self { popcnt: false, vectors: false, fast_pext: false };

    #[cfg(target_arch = "x86_64")]
    pub fn detect() -> Self {
        // `cpuid` traps to the hypervisor on a virtual machine, so ask once.
        static DETECTED: std::sync::LazyLock<Cpu> = std::sync::LazyLock::new(|| Cpu {
            popcnt: is_x86_feature_detected!("popcnt"),
            vectors: is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt"),
            fast_pext: super::x86::has_fast_pext(),
        });
        *DETECTED
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect() -> Self {
        Self::PORTABLE
    }

    pub fn without_pext(self) -> Self {
        Self { fast_pext: false, ..self }
    }

    /// This processor, and each lesser one that it can stand in for.
    #[cfg(test)]
    pub(super) fn kinds() -> [Self; 4] {
        let own = Self::detect();
        [own, own.without_pext(), Self { popcnt: own.popcnt, ..Self::PORTABLE }, Self::PORTABLE]
    }

    /// Whether AVX2, BMI1, BMI2, LZCNT and POPCNT are there. `pext` may still be slow.
    pub fn is_tuned(self) -> bool {
        self.vectors && self.popcnt
    }

    pub(super) fn has_fast_pext(self) -> bool {
        self.is_tuned() && self.fast_pext
    }

    pub(super) fn kernel<Body: KernelBody>(self) -> Kernel<Body::Job> {
        match (self.is_tuned(), self.popcnt) {
            #[cfg(target_arch = "x86_64")]
            (true, _) => with_vectors::<Body>,
            #[cfg(target_arch = "x86_64")]
            (false, true) => with_popcnt::<Body>,
            _ => portable::<Body>,
        }
    }
}

/// Starts to load `items[index]`, which need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
