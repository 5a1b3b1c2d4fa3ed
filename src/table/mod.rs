//! Hashed stores of states, and the memory budget that they all draw on.

mod budget;
mod packed_set;
mod rows;
mod shards;
mod shared_set;
mod squeezer;
mod state_set;
mod transposition;
mod words;

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use budget::{Budget, Full, Lease};
pub(crate) use packed_set::PackedSet;
pub(crate) use rows::Rows;
pub(crate) use shards::{Errands, Shards};
pub(crate) use shared_set::{Plot, SharedSet};
pub(crate) use squeezer::Squeezer;
pub(crate) use state_set::StateSet;
pub(crate) use transposition::{Fact, PASS_NUMBERS, Stored, TableEntry, TranspositionTable};
pub(crate) use words::Words;

/// Fixed seeds, so that counts repeat.
const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(
    0x9e37_79b9_7f4a_7c15,
    0xbf58_476d_1ce4_e5b9,
    0x94d0_49bb_1331_11eb,
    0xd6e8_feb8_6659_fd93,
);

#[inline(always)]
pub(crate) fn hash(state: &[u64]) -> u64 {
    let mut hasher = HASHER.build_hasher();
    for &word in state {
        hasher.write_u64(word);
    }
    hasher.finish()
}

/// The first slot to try. It rises with the hash, so that growing writes the new slots nearly in order.
#[inline]
fn home(hash: u64, slots: usize) -> usize {
    (((hash >> 32) * slots as u64) >> 32) as usize
}

/// Equality without the call to `memcmp`, which costs more than comparing a few words.
#[inline(always)]
pub(crate) fn same(left: &[u64], right: &[u64]) -> bool {
    left.iter().zip(right).fold(0, |difference, (left, right)| difference | left ^ right) == 0
}

/// As [`same`], for words that threads share.
#[inline(always)]
fn holds(words: &[AtomicU64], key: &[u64]) -> bool {
    let differs = |(word, value): (&AtomicU64, &u64)| word.load(Relaxed) ^ value;
    if key.len() <= 4 {
        words.iter().zip(key).map(differs).fold(0, |all, one| all | one) == 0
    } else {
        words.iter().zip(key).all(|pair| differs(pair) == 0)
    }
}

#[cfg(test)]
mod tests;
