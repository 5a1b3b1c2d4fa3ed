//! A transposition table that starts tiny and grows as it fills.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::search::Replacement;
use crate::search::run::{GaveUp, SearchRun, in_parallel};
use crate::table::TranspositionTable;

const FIRST_ENTRIES: usize = 512;
const FIRST_BYTES_AT_MOST: usize = 16 << 10;
const GROWTH: usize = 4;
/// Up to this size a table is quick to copy, and its counts tell `auto` how often states repeat, so it evicts little.
const ROOMY_UP_TO: usize = 256 << 10;
/// A table this large must be faulted in, which is worth putting off at the price of some evictions.
const FRESH_PAGES_FROM: usize = 2 << 20;
/// Past this a table falls out of the cache. Evicting the cheapest entries, one that is written over sixteen times cost
/// a few percent more nodes than one with room for all, and a fifth less time.
const CACHED_UP_TO: usize = 8 << 20;
/// Entries moved between looks at the clock.
const PORTION: usize = 1 << 16;

pub(super) struct GrowingTable<'a> {
    run: &'a SearchRun<'a>,
    table: Option<TranspositionTable>,
    /// The size that the settings and the needs of the stack allow.
    most_bytes: usize,
    /// A further limit, which may change.
    pub share: usize,
    /// States stored since the table was empty.
    pub novel: u64,
}

impl<'a> GrowingTable<'a> {
    pub fn new(run: &'a SearchRun<'a>) -> Self {
        let settings = run.settings;
        let most_bytes = settings.table_bytes.unwrap_or(usize::MAX).min(settings.memory / 4 * 3);
        let most_bytes = if settings.table { most_bytes } else { 0 };
        let mut growing = Self { run, table: None, most_bytes, share: usize::MAX, novel: 0 };
        growing.clear();
        growing
    }

    pub fn get(&self) -> Option<&TranspositionTable> {
        self.table.as_ref()
    }

    fn allocate(&self, bytes: usize) -> Option<TranspositionTable> {
        let by_effort = self.run.settings.replacement == Replacement::Cheapest;
        TranspositionTable::new(self.run.traits.state_words, bytes, by_effort, &self.run.budget).ok()
    }

    pub fn clear(&mut self) {
        (self.table, self.novel) = (None, 0);
        let entry = TranspositionTable::entry_bytes(self.run.traits.state_words);
        let bytes = (FIRST_ENTRIES * entry).min(FIRST_BYTES_AT_MOST).min(self.run.budget.limit() / 8).max(2 * entry);
        self.table = self.allocate(bytes.min(self.most_bytes));
    }

    /// Begins again with an empty table of about this size, if that fits.
    pub fn enlarge_to(&mut self, bytes: usize) {
        self.table = None;
        self.table = self.allocate(bytes.min(self.most_bytes).min(self.run.budget.available() / 4 * 3));
        if self.table.is_none() {
            self.clear();
        }
    }

    /// Gives memory back for good. Returns false if it holds none.
    pub fn shrink(&mut self) -> bool {
        let Some(table) = &self.table else { return false };
        self.most_bytes = table.bytes() / 2;
        self.clear();
        true
    }

    /// The size to grow to, if it is worth the copying. Both tables exist for a while.
    fn next_bytes(&self) -> Option<usize> {
        let now = self.get()?.bytes();
        let bytes = (now * GROWTH).min(self.most_bytes).min(self.share).min(self.run.budget.available());
        let bytes = bytes - bytes % (2 * TranspositionTable::entry_bytes(self.run.traits.state_words));
        (bytes >= now + now / 2).then_some(bytes)
    }

    /// How many more states may be stored before the table should grow.
    pub fn room(&self) -> u64 {
        match (self.get(), self.next_bytes()) {
            (Some(table), Some(bytes)) => {
                let eighths = match bytes {
                    ..=ROOMY_UP_TO => 4,
                    _ if bytes < FRESH_PAGES_FROM => 8,
                    _ if bytes <= CACHED_UP_TO => 16,
                    _ => 128,
                };
                (table.entries() as u64 * eighths / 8).saturating_sub(self.novel)
            }
            _ => u64::MAX,
        }
    }

    /// It is too small for the search, and will stay so.
    pub fn is_overrun(&self) -> bool {
        self.get().is_none_or(|table| self.novel > table.entries() as u64 / 2 && self.next_bytes().is_none())
    }

    pub fn grow_if_crowded(&mut self) -> Result<(), GaveUp> {
        while self.room() == 0
            && let (Some(old), Some(bytes)) = (self.get(), self.next_bytes())
        {
            let Some(new) = self.allocate(bytes) else {
                self.most_bytes = old.bytes();
                break;
            };
            let threads = self.run.threads().min(old.entries().div_ceil(PORTION));
            let taken = AtomicUsize::new(0);
            in_parallel(0..threads, |_| {
                loop {
                    let first = taken.fetch_add(PORTION, Relaxed);
                    if first >= old.entries() {
                        return Ok(());
                    }
                    self.run.stop.check()?;
                    new.copy_from(old, first..old.entries().min(first + PORTION), threads > 1);
                }
            })?;
            self.novel = self.novel.min(old.entries() as u64);
            self.table = Some(new);
        }
        Ok(())
    }
}
