//! Counting the work of one thread, in batches, so that a node touches nothing shared.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use super::run::SearchRun;
use crate::model::StopReason;

/// One thread's counters, and its share of the node limit. Dropping it adds them to the run's.
pub(super) struct Meter<'a> {
    run: &'a SearchRun<'a>,
    /// Expansions that may be made before the limits are checked again.
    fuel: u64,
    /// Changes whenever the limits are checked.
    pub claimed: u64,
    pub generated: u64,
    pub by_depth: Vec<u64>,
    published: Cell<[u64; 2]>,
}

impl<'a> Meter<'a> {
    pub fn new(run: &'a SearchRun<'a>) -> Self {
        Self { run, fuel: 0, claimed: 0, generated: 0, by_depth: Vec::new(), published: Cell::default() }
    }

    #[inline]
    pub fn expanded(&self) -> u64 {
        self.claimed - self.fuel
    }

    #[inline]
    pub fn work(&self) -> u64 {
        self.expanded() + self.generated
    }

    /// Accounts for an expansion that is about to be made.
    #[inline(always)]
    pub fn charge(&mut self, depth: usize) -> Result<(), StopReason> {
        if self.fuel == 0 {
            self.refuel()?;
        }
        self.fuel -= 1;
        match self.by_depth.get_mut(depth) {
            Some(count) => *count += 1,
            None => self.deepen(depth),
        }
        Ok(())
    }

    /// Brings up to date the counts that the list of solutions goes by.
    pub fn publish(&self) {
        let counts = [self.expanded(), self.generated];
        for ((total, count), before) in self.run.published.iter().zip(counts).zip(self.published.replace(counts)) {
            total.fetch_add(count - before, Relaxed);
        }
    }

    #[cold]
    fn refuel(&mut self) -> Result<(), StopReason> {
        self.publish();
        let fuel = self.run.claim()?;
        self.fuel += fuel;
        self.claimed += fuel;
        Ok(())
    }

    #[cold]
    fn deepen(&mut self, depth: usize) {
        self.by_depth.resize(depth, 0);
        self.by_depth.push(1);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.publish();
        self.run.claimed.fetch_sub(self.fuel, Relaxed);
        self.run.account(self.expanded(), self.generated, &self.by_depth);
    }
}
