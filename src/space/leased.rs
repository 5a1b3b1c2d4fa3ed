//! A list that draws on a budget.

use std::ops::{Deref, DerefMut};

use crate::model::StopReason;
use crate::table::{Budget, Full, Lease};

/// It leases its whole capacity before it allocates.
#[derive(Debug)]
pub(crate) struct LeasedVec<T> {
    items: Vec<T>,
    lease: Lease,
}

impl From<Full> for StopReason {
    fn from(_: Full) -> Self {
        Self::Memory
    }
}

impl<T> LeasedVec<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), lease: budget.empty_lease() }
    }

    /// Sees to it that the next push succeeds.
    #[inline]
    pub fn make_room(&mut self) -> Result<(), StopReason> {
        if self.items.len() == self.items.capacity() {
            let more = self.items.len() / 4 + 16;
            self.lease.resize((self.items.len() + more) * size_of::<T>())?;
            self.items.try_reserve_exact(more).map_err(|_| Full)?;
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), StopReason> {
        self.make_room().map(|()| self.items.push(item))
    }
}

impl<T> Deref for LeasedVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for LeasedVec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
