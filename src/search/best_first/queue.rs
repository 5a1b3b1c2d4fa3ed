//! The open list of a best-first search: a bucket for each pair of priority and cost so far.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::store::StoredId;
use crate::model::Cost;
use crate::table::{Budget, Full, Lease};

/// An upper estimate for an entry in a B-tree whose nodes are half full.
const BUCKET_BYTES: usize = 96;

#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    pub priority: Cost,
    pub spent: Cost,
    pub state: StoredId,
}

/// Yields the lowest priority first; among those, the state that is furthest along; and among those, the newest.
pub(super) struct Queue {
    buckets: BTreeMap<(Cost, Reverse<Cost>), Vec<StoredId>>,
    len: usize,
    /// Of all the buckets together.
    capacity: usize,
    lease: Lease,
}

impl Queue {
    pub fn new(budget: &Budget) -> Self {
        Self { buckets: BTreeMap::new(), len: 0, capacity: 0, lease: budget.empty_lease() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, entry: Queued) -> Result<(), Full> {
        let buckets = self.buckets.len() + 1;
        let bucket = self.buckets.entry((entry.priority, Reverse(entry.spent))).or_default();
        if bucket.len() == bucket.capacity() {
            let more = bucket.len() / 2 + 8;
            self.capacity += more;
            self.lease.cover(buckets * BUCKET_BYTES + self.capacity * size_of::<StoredId>())?;
            bucket.reserve_exact(more);
        }
        bucket.push(entry.state);
        self.len += 1;
        Ok(())
    }

    /// Pushing them in this order makes the same queue.
    pub fn entries(&self) -> impl Iterator<Item = Queued> {
        self.buckets.iter().flat_map(|(&(priority, Reverse(spent)), bucket)| {
            bucket.iter().map(move |&state| Queued { priority, spent, state })
        })
    }

    pub fn least_priority(&self) -> Option<Cost> {
        self.buckets.first_key_value().map(|(key, _)| key.0)
    }

    /// The first entry, if it has this priority.
    #[inline]
    pub fn pop(&mut self, priority: Cost) -> Option<Queued> {
        let mut bucket = self.buckets.first_entry().filter(|bucket| bucket.key().0 == priority)?;
        let entry = Queued { priority, spent: bucket.key().1.0, state: bucket.get_mut().pop()? };
        if bucket.get().is_empty() {
            self.capacity -= bucket.remove().capacity();
        }
        self.len -= 1;
        Some(entry)
    }
}
