//! The transposition table: what is known of recently searched states, under their whole keys.
//!
//! An entry is a word of marks and then the key. The marks double as a sequence lock, so threads share the table and a
//! reader never takes one state's fact for another's.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use serde::{Deserialize, Serialize};

use super::words::{SharedWords, Words};
use super::{Budget, Full, hash, holds};
use crate::bits::prefetch;

/// Pass numbers are below this.
pub(crate) const PASS_NUMBERS: u8 = 1 << 7;

// The marks, from the low bit: kind (2), effort (5), pass (7), by an image (1), version (17), value (32).
const KIND: u64 = 3;
const EMPTY: u64 = 0;
const LOCKED: u64 = 1;
const AT_LEAST: u64 = 2;
const VISITED: u64 = 3;
const EFFORT_SHIFT: u32 = 2;
const EFFORT: u64 = 31 << EFFORT_SHIFT;
const PASS_SHIFT: u32 = 7;
const BY_IMAGE: u64 = 1 << 14;
const VERSION_STEP: u64 = 1 << 15;
const VERSION: u64 = (1 << 32) - VERSION_STEP;

/// Part of the checkpoint format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    /// No solution goes through the state.
    Hopeless,
    /// The rest of a solution costs this or more.
    AtLeast(i64),
    /// That pass reached the state, or else an image of it, at this cost and searched all that lies below it.
    Visited { pass: u8, spent: i64, by_image: bool },
}

impl Fact {
    /// A bound too high for 32 bits is weakened; any other fact that does not fit is dropped.
    #[inline(always)]
    fn encode(self) -> Option<u64> {
        let (value, rest) = match self {
            Self::Hopeless => (i32::MAX, AT_LEAST),
            Self::AtLeast(bound) => (i32::try_from(bound.min(i64::from(i32::MAX) - 1)).ok()?, AT_LEAST),
            Self::Visited { pass, spent, by_image } => {
                (i32::try_from(spent).ok()?, (u64::from(by_image) * BY_IMAGE) | u64::from(pass) << PASS_SHIFT | VISITED)
            }
        };
        Some(u64::from(value as u32) << 32 | rest)
    }

    #[inline(always)]
    fn decode(marks: u64) -> Self {
        match (marks & KIND, (marks >> 32) as i32) {
            (AT_LEAST, i32::MAX) => Self::Hopeless,
            (AT_LEAST, bound) => Self::AtLeast(bound.into()),
            (_, spent) => Self::Visited {
                pass: (marks >> PASS_SHIFT) as u8 % PASS_NUMBERS,
                spent: spent.into(),
                by_image: marks & BY_IMAGE != 0,
            },
        }
    }
}

/// A fact outside the table. Part of the checkpoint format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TableEntry {
    fact: Fact,
    /// The binary logarithm of the work that it took.
    effort: u8,
}

impl TableEntry {
    pub fn word(self) -> u64 {
        self.fact.encode().map_or(EMPTY, |marks| marks | u64::from(self.effort) << EFFORT_SHIFT & EFFORT)
    }

    pub fn from_word(marks: u64) -> Option<Self> {
        let effort = ((marks & EFFORT) >> EFFORT_SHIFT) as u8;
        (marks & KIND >= AT_LEAST).then(|| Self { fact: Fact::decode(marks), effort })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    InEmptyPlace,
    OverItself,
    OverAnother,
    /// The fact does not fit, or another thread was writing there.
    Not,
}

#[derive(Debug)]
pub(crate) struct TranspositionTable {
    words: SharedWords,
    key_words: usize,
    /// Each holds two entries.
    buckets: usize,
    /// Evict the entry that took less effort, rather than either.
    by_effort: bool,
}

impl TranspositionTable {
    /// A table of at most `bytes`.
    pub fn new(key_words: usize, bytes: usize, by_effort: bool, budget: &Budget) -> Result<Self, Full> {
        let buckets = bytes / (2 * Self::entry_bytes(key_words));
        if buckets == 0 {
            return Err(Full);
        }
        Ok(Self {
            words: Words::for_probing(buckets * 2 * (key_words + 1), budget)?.into(),
            key_words,
            buckets,
            by_effort,
        })
    }

    pub fn entry_bytes(key_words: usize) -> usize {
        8 * (key_words + 1)
    }

    pub fn entries(&self) -> usize {
        2 * self.buckets
    }

    pub fn bytes(&self) -> usize {
        self.words.len() * 8
    }

    // The methods below take the key's length from their arguments, so that it is a constant once they are inlined.

    #[inline(always)]
    fn offset(&self, hash: u64, key_words: usize) -> usize {
        debug_assert_eq!(key_words, self.key_words);
        ((u128::from(hash) * self.buckets as u128) >> 64) as usize * 2 * (key_words + 1)
    }

    #[inline(always)]
    fn bucket(&self, hash: u64, key_words: usize) -> [&[AtomicU64]; 2] {
        let bucket = &self.words[self.offset(hash, key_words)..][..2 * (key_words + 1)];
        bucket.split_at(key_words + 1).into()
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64, key_words: usize) {
        let offset = self.offset(hash, key_words);
        prefetch(&self.words, offset);
        if !matches!(key_words, 1 | 3) {
            prefetch(&self.words, offset + 2 * key_words + 1);
        }
    }

    #[inline(always)]
    pub fn probe(&self, key: &[u64], hash: u64) -> Option<Fact> {
        for entry in self.bucket(hash, key.len()) {
            let marks = entry[0].load(Acquire);
            if holds(&entry[1..], key) && marks & KIND >= AT_LEAST {
                fence(Acquire);
                return (entry[0].load(Relaxed) == marks).then(|| Fact::decode(marks));
            }
        }
        None
    }

    /// The bound of a [`Fact::AtLeast`] about `key`, or else `i32::MIN`, found with no branch. It is `i32::MAX` if the
    /// state is hopeless.
    #[inline(always)]
    pub fn bound(&self, key: &[u64], hash: u64) -> i32 {
        self.bucket(hash, key.len()).into_iter().fold(i32::MIN, |other, entry| {
            let marks = entry[0].load(Acquire);
            let is_bound = holds(&entry[1..], key) & (marks & KIND == AT_LEAST);
            fence(Acquire);
            select_unpredictable(is_bound & (entry[0].load(Relaxed) == marks), (marks >> 32) as i32, other)
        })
    }

    /// `effort` is the work that the fact took. `shared` must be set whenever another thread may be storing.
    #[inline(always)]
    pub fn store(&self, key: &[u64], hash: u64, fact: Fact, effort: u64, shared: bool) -> Stored {
        let effort = u64::from((effort | 1).ilog2().min(31)) << EFFORT_SHIFT;
        let Some(marks) = fact.encode() else { return Stored::Not };
        self.write(key, hash, marks | effort, shared)
    }

    #[inline(always)]
    fn write(&self, key: &[u64], hash: u64, mut marks: u64, shared: bool) -> Stored {
        let bucket = self.bucket(hash, key.len());
        let old = [bucket[0][0].load(Acquire), bucket[1][0].load(Acquire)];
        let is_held = |place: usize| holds(&bucket[place][1..], key) && old[place] & KIND != EMPTY;
        let holder = if is_held(0) { Some(0) } else { is_held(1).then_some(1) };
        let place = holder.unwrap_or_else(|| {
            if self.by_effort || old[0] & KIND == EMPTY || old[1] & KIND == EMPTY {
                usize::from(old[1] & (EFFORT | KIND) < old[0] & (EFFORT | KIND))
            } else {
                hash as usize & 1
            }
        });
        let (entry, old) = (bucket[place], old[place]);
        if shared {
            if old & KIND == LOCKED || entry[0].compare_exchange(old, old & !KIND | LOCKED, Acquire, Relaxed).is_err() {
                return Stored::Not;
            }
            fence(Release);
        }
        if holder.is_some() {
            // A search that leaned on the table was cheap, but would be dear to repeat without it.
            marks = marks & !EFFORT | (marks & EFFORT).max(old & EFFORT);
        }
        entry[1..].iter().zip(key).for_each(|(word, &value)| word.store(value, Relaxed));
        entry[0].store(marks | old.wrapping_add(VERSION_STEP) & VERSION, Release);
        match holder {
            Some(_) => Stored::OverItself,
            None if old & KIND == EMPTY => Stored::InEmptyPlace,
            None => Stored::OverAnother,
        }
    }

    /// Visits the `count` entries that took most work. Nothing may be writing.
    pub fn dearest(&self, count: usize, mut visit: impl FnMut(&[u64], TableEntry)) {
        let rows = || self.words.chunks_exact(self.key_words + 1);
        let entries = || rows().filter_map(|row| Some((&row[1..], TableEntry::from_word(row[0].load(Relaxed))?)));
        let (mut wanted, mut left, mut key) = ([0; 32], count, vec![0; self.key_words]);
        entries().for_each(|(_, entry)| wanted[usize::from(entry.effort)] += 1);
        for wanted in wanted.iter_mut().rev() {
            *wanted = left.min(*wanted);
            left -= *wanted;
        }
        for (words, entry) in entries() {
            if let wanted @ 1.. = &mut wanted[usize::from(entry.effort)] {
                *wanted -= 1;
                key.iter_mut().zip(words).for_each(|(value, word)| *value = word.load(Relaxed));
                visit(&key, entry);
            }
        }
    }

    /// Nothing else may be writing.
    pub fn restore(&self, key: &[u64], entry: TableEntry) {
        self.store(key, hash(key), entry.fact, 1 << entry.effort.min(31), false);
    }

    /// Takes in some entries of a table that nothing is writing to. `shared` is as for [`store`](Self::store).
    pub fn copy_from(&self, old: &Self, entries: Range<usize>, shared: bool) {
        match self.key_words {
            1 => self.copy_with(old, entries, shared, &mut [0; 1]),
            2 => self.copy_with(old, entries, shared, &mut [0; 2]),
            3 => self.copy_with(old, entries, shared, &mut [0; 3]),
            words => self.copy_with(old, entries, shared, &mut vec![0; words]),
        }
    }

    #[inline(always)]
    fn copy_with(&self, old: &Self, entries: Range<usize>, shared: bool, key: &mut [u64]) {
        let stride = key.len() + 1;
        for entry in old.words[entries.start * stride..entries.end * stride].chunks_exact(stride) {
            let marks = entry[0].load(Relaxed);
            if marks & KIND != EMPTY {
                key.iter_mut().zip(&entry[1..]).for_each(|(value, word)| *value = word.load(Relaxed));
                self.write(key, hash(key), marks & !VERSION, shared);
            }
        }
    }
}
