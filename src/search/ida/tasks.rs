//! The parts of a pass that wait for a thread. They are handed out in the order that one thread would take them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};

use super::stack::Stack;
use crate::model::threads::lock;
use crate::table::Lease;

/// Siblings that a thread gave up.
pub(super) struct Batch {
    /// The place among its siblings of each node on the path, and then of the next child.
    pub route: Vec<u32>,
    /// The records from the start to the parent.
    pub path: Vec<u64>,
    /// The records of the children, last first.
    pub children: Vec<u64>,
    pub _lease: Lease,
}

#[derive(Default)]
struct Waiting {
    batches: Vec<Batch>,
    /// Threads that have a task.
    busy: usize,
}

#[derive(Default)]
pub(super) struct Tasks {
    waiting: Mutex<Waiting>,
    changed: Condvar,
    wanted: AtomicBool,
    paused: AtomicBool,
}

impl Tasks {
    pub fn is_empty(&self) -> bool {
        lock(&self.waiting).batches.is_empty()
    }

    /// Prepares for threads, of which `busy` have a task already.
    pub fn resume(&self, busy: usize) {
        lock(&self.waiting).busy = busy;
        self.paused.store(false, Relaxed);
    }

    /// Makes all threads pause when the result is dropped, even by a panic.
    pub fn pause_on_exit(&self) -> impl Drop {
        struct Guard<'a>(&'a Tasks);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                let _waiting = lock(&self.0.waiting);
                self.0.paused.store(true, Relaxed);
                self.0.changed.notify_all();
            }
        }
        Guard(self)
    }

    pub fn is_paused(&self) -> bool {
        self.paused.load(Relaxed)
    }

    /// Some thread has nothing to do.
    pub fn is_wanted(&self) -> bool {
        self.wanted.load(Relaxed)
    }

    pub fn add(&self, batch: Batch) {
        let mut waiting = lock(&self.waiting);
        waiting.batches.push(batch);
        self.wanted.store(false, Relaxed);
        self.changed.notify_all();
    }

    pub fn finish_one(&self) {
        lock(&self.waiting).busy -= 1;
    }

    /// Waits for a task and loads it. Returns false when the pass is over or paused.
    pub fn take(&self, stack: &mut Stack, tracked: bool) -> bool {
        let mut waiting = lock(&self.waiting);
        while !self.is_paused() {
            if let Some(first) = (0..waiting.batches.len()).min_by_key(|&number| &waiting.batches[number].route) {
                let stride = stack.nodes.stride();
                let batch = &mut waiting.batches[first];
                let rest = batch.children.len() - stride;
                stack.load(batch.path.chunks(stride).chain([&batch.children[rest..]]), &batch.route, tracked);
                batch.children.truncate(rest);
                match batch.route.last_mut() {
                    Some(place) if rest > 0 => *place += 1,
                    _ => drop(waiting.batches.swap_remove(first)),
                }
                waiting.busy += 1;
                return true;
            }
            if waiting.busy == 0 {
                break;
            }
            self.wanted.store(true, Relaxed);
            waiting = self.changed.wait(waiting).unwrap_or_else(PoisonError::into_inner);
        }
        false
    }
}
