//! Zeroed, cache-aligned blocks of words, charged to a budget. All of the module's `unsafe` is here.

use std::cell::RefCell;
use std::hint::black_box;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

use super::{Budget, Full, Lease};

const HUGE_PAGE: usize = 2 << 20;
const PAGE_WORDS: usize = 512;
const LINE_WORDS: usize = 8;
/// Blocks below this come from the allocator with no page faults.
const SPARE_FROM_WORDS: usize = 4096;
const SPARE_BYTES: usize = 4 << 20;

thread_local! {
    /// Blocks of middling size, kept for the next level: clearing one is far cheaper than faulting it in again.
    static SPARES: RefCell<Vec<Vec<u64>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Debug)]
enum Backing {
    Heap(Vec<u64>),
    Mapped { _map: MmapMut },
}

#[derive(Debug)]
pub(crate) struct Words {
    start: NonNull<u64>,
    len: usize,
    backing: Backing,
    _lease: Lease,
}

// SAFETY: `start` points into `backing`, which this value owns and reaches in no other way, as a `Box<[u64]>` would.
unsafe impl Send for Words {}
// SAFETY: as above; a shared reference only reads, except through `as_atomics`.
unsafe impl Sync for Words {}

impl Words {
    pub fn empty(budget: &Budget) -> Self {
        Self { start: NonNull::dangling(), len: 0, backing: Backing::Heap(Vec::new()), _lease: budget.empty_lease() }
    }

    pub fn zeroed(len: usize, budget: &Budget) -> Result<Self, Full> {
        let bytes = len.checked_mul(8).ok_or(Full)?;
        let lease = budget.lease(bytes)?;
        // WebAssembly has no mappings.
        let (start, backing) = if bytes >= HUGE_PAGE && cfg!(not(target_family = "wasm")) {
            let mut map = MmapMut::map_anon(bytes).map_err(|_| Full)?;
            // Only advice: without huge pages the block is merely slower.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            (map.as_mut_ptr().cast::<u64>(), Backing::Mapped { _map: map })
        } else {
            let mut block = heap_block(len + LINE_WORDS);
            let skip = block.as_ptr().align_offset(LINE_WORDS * 8).min(LINE_WORDS);
            (block.as_mut_ptr().wrapping_add(skip), Backing::Heap(block))
        };
        Ok(Self { start: NonNull::new(start).ok_or(Full)?, len, backing, _lease: lease })
    }

    /// As [`zeroed`](Self::zeroed), for a hash table. A fresh page that is read before it is written faults twice, and
    /// the second time interrupts every other thread: a fifth of a small count on two. Huge pages are too few to matter.
    pub fn for_probing(len: usize, budget: &Budget) -> Result<Self, Full> {
        let mut words = Self::zeroed(len, budget)?;
        if matches!(words.backing, Backing::Heap(_)) {
            words.iter_mut().step_by(PAGE_WORDS).for_each(|word| *word = black_box(0));
        }
        Ok(words)
    }

    /// Lends the words to several threads.
    pub fn share(&mut self) -> &[AtomicU64] {
        // SAFETY: `self` stays borrowed exclusively for as long as the result lives.
        unsafe { self.as_atomics() }
    }

    /// # Safety
    /// While the result lives, the words must be reached in no other way.
    #[inline]
    unsafe fn as_atomics(&self) -> &[AtomicU64] {
        let start = if self.len == 0 { NonNull::dangling() } else { self.start.cast() };
        // SAFETY: the block is writable and aligned to a cache line, and `AtomicU64` has the size of `u64`.
        unsafe { std::slice::from_raw_parts(start.as_ptr(), self.len) }
    }
}

fn heap_block(len: usize) -> Vec<u64> {
    let spare = SPARES.with_borrow_mut(|spares| {
        let position = spares.iter().position(|spare| spare.len() == len)?;
        Some(spares.remove(position))
    });
    spare.map_or_else(
        || vec![0; len],
        |mut block| {
            block.fill(0);
            block
        },
    )
}

impl Drop for Words {
    fn drop(&mut self) {
        if let Backing::Heap(block) = &mut self.backing
            && block.len() >= SPARE_FROM_WORDS
        {
            // Fails only while the thread ends, and then the block is simply freed.
            let _ = SPARES.try_with(|spares| {
                let mut spares = spares.borrow_mut();
                spares.push(std::mem::take(block));
                while spares.iter().map(|spare| spare.len() * 8).sum::<usize>() > SPARE_BYTES {
                    spares.remove(0);
                }
            });
        }
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        // SAFETY: `start` is aligned and heads `len` initialised words that live as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

/// Words that several threads read and write.
#[derive(Debug)]
pub(super) struct SharedWords(Words);

impl From<Words> for SharedWords {
    fn from(words: Words) -> Self {
        Self(words)
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: this type gives no other access to the block.
        unsafe { self.0.as_atomics() }
    }
}
