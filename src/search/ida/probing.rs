//! Deciding, from counts, which nodes are worth a look in the table.
//!
//! A node's slack is what its budget leaves over its bound. With little slack its subtree is small, and a hit may save
//! less than the probes cost.

use crate::model::Cost;

/// Nodes with this much slack are always probed.
const CLASSES: usize = 8;
/// Subtrees this large on average are always probed, so that unprobed ones are known to be small.
const LARGE_SUBTREE: f64 = 2000.0;
/// A table up to this size stays in the processor's cache.
const CACHED_BYTES: usize = 1 << 20;
/// What a probe and a store cost, in units of work, in and out of the cache.
const CACHED_PRICE: f64 = 2.0;
const PRICE: f64 = 3.0;
/// What a probed node costs on top of that where it could have been part of a dive.
const FRAME_PRICE: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Class {
    pub probes: u64,
    pub hits: u64,
    /// Spent below the nodes that missed.
    pub work: u64,
}

#[derive(Debug, Default)]
pub(super) struct Probing {
    /// Nodes with less slack do without the table.
    pub least_slack: Cost,
    /// So many probes hit that children are best looked up together, as soon as they are made.
    pub sifts: bool,
    classes: [Class; CLASSES + 1],
    /// The work at which every class gets another trial.
    retrial: u64,
}

impl Probing {
    #[inline(always)]
    pub fn class(&mut self, slack: Cost) -> &mut Class {
        &mut self.classes[(slack as usize).min(CLASSES)]
    }

    pub fn review(&mut self, work: u64, table_bytes: usize, dives: bool, grain: u64) {
        if work >= self.retrial {
            *self = Self { retrial: work * 2, ..Self::default() };
        }
        let probed = || self.classes[self.least_slack as usize..].iter();
        self.sifts = 3 * probed().map(|class| class.hits).sum::<u64>() > probed().map(|class| class.probes).sum();
        let price = if table_bytes <= CACHED_BYTES { CACHED_PRICE } else { PRICE };
        let price = price + if dives { FRAME_PRICE } else { 0.0 };
        for slack in self.least_slack as usize..CLASSES {
            let Class { probes, hits, work: below } = self.classes[slack];
            if probes >= (1 + grain / 50).max(work / 1024) {
                let mean_subtree = below as f64 / (probes - hits + 1) as f64;
                if mean_subtree > LARGE_SUBTREE || hits as f64 * mean_subtree >= price * probes as f64 {
                    break;
                }
                self.least_slack = slack as Cost + 1;
            }
        }
    }
}
