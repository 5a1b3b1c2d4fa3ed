//! A limit in bytes, shared by everything that one piece of work holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The budget, or the machine, has no room for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Full;

/// Clones share the limit.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    limit: usize,
    held: AtomicUsize,
    peak: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self(Arc::new(Account { limit, held: AtomicUsize::new(0), peak: AtomicUsize::new(0) }))
    }

    pub fn limit(&self) -> usize {
        self.0.limit
    }

    pub fn available(&self) -> usize {
        self.0.limit - self.0.held.load(Relaxed)
    }

    /// The most that was ever held at once.
    pub fn peak(&self) -> usize {
        self.0.peak.load(Relaxed)
    }

    pub fn lease(&self, bytes: usize) -> Result<Lease, Full> {
        let mut lease = self.empty_lease();
        lease.resize(bytes)?;
        Ok(lease)
    }

    pub fn empty_lease(&self) -> Lease {
        Lease { budget: self.clone(), bytes: 0 }
    }
}

/// A share of a [`Budget`], given back when dropped. Take it before allocating.
#[derive(Debug)]
pub(crate) struct Lease {
    budget: Budget,
    bytes: usize,
}

impl Lease {
    /// Changes nothing if it fails.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Full> {
        let account = &self.budget.0;
        let after = |held: usize| (held - self.bytes).checked_add(bytes).filter(|&held| held <= account.limit);
        let before = account.held.fetch_update(Relaxed, Relaxed, after).map_err(|_| Full)?;
        account.peak.fetch_max(before - self.bytes + bytes, Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    /// Grows to at least `bytes`.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Full> {
        if bytes > self.bytes { self.resize(bytes) } else { Ok(()) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.0.held.fetch_sub(self.bytes, Relaxed);
    }
}
