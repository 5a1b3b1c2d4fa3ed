//! A store cut into parts, each with its own lock, so that threads that bring their work in batches seldom meet.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use crate::model::threads::lock_briefly;

/// Aligned so that two locks share no cache line.
#[repr(align(128))]
struct PaddedLock<T>(Mutex<T>);

pub(crate) struct Shards<T> {
    locks: Vec<PaddedLock<T>>,
    /// About the most states that any of them holds.
    fullest: AtomicUsize,
}

/// For each shard, the numbers of the items that one thread has for it.
pub(crate) struct Errands(Vec<Vec<u32>>);

impl<T> Shards<T> {
    pub fn new(count: usize, make: impl Fn() -> T) -> Self {
        Self { locks: (0..count).map(|_| PaddedLock(Mutex::new(make()))).collect(), fullest: AtomicUsize::new(0) }
    }

    pub fn count(&self) -> usize {
        self.locks.len()
    }

    pub fn lock(&self, shard: usize) -> MutexGuard<'_, T> {
        lock_briefly(&self.locks[shard].0)
    }

    /// The states that a shard which holds `len` should make room for. By the fullest one's lead they all grow at
    /// once, so that threads share that work rather than wait for each shard in turn.
    #[inline]
    pub fn foresee(&self, len: usize) -> usize {
        let fullest = self.fullest.load(Relaxed);
        if len > fullest + fullest / 256 {
            self.fullest.store(len, Relaxed);
        }
        fullest + fullest / 128
    }

    pub fn errands(&self) -> Errands {
        Errands(vec![Vec::new(); self.count()])
    }

    /// Calls `work` once for each shard that has errands, first for those that no other thread holds.
    #[inline]
    pub fn visit<E>(
        &self,
        errands: &mut Errands,
        mut work: impl FnMut(usize, &mut T, &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        for waits in [false, true] {
            for (shard, items) in errands.0.iter_mut().enumerate().filter(|(_, items)| !items.is_empty()) {
                let held = if waits { Some(self.lock(shard)) } else { self.locks[shard].0.try_lock().ok() };
                if let Some(mut held) = held {
                    work(shard, &mut held, items)?;
                    items.clear();
                }
            }
        }
        Ok(())
    }
}

impl Errands {
    #[inline]
    pub fn add(&mut self, shard: usize, item: usize) {
        self.0[shard].push(item as u32);
    }

    /// By the low half of the hash, since the high half places a state within its shard.
    #[inline]
    pub fn add_hashed(&mut self, hash: u64, item: usize) {
        self.add(((u64::from(hash as u32) * self.0.len() as u64) >> 32) as usize, item);
    }
}
