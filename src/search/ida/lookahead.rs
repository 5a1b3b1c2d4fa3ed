//! Giving the states that look nearest to the goal the threshold of the next pass already.
//!
//! A solution found so is proved optimal by the end of this pass, which spares the next and largest. An optimal solution
//! tends to use up its slack late, where the bound is low and few other paths get to.

use crate::model::Cost;

/// The share of the work to spend past the threshold, as one part in this many. On Korf's fifteen puzzles with the
/// Manhattan distance, it finds the optimum of about two in three.
const SHARE: u64 = 16;
/// The horizon moves whenever the work has grown by one part in this many.
const REVIEW_GROWTH: u64 = 8;

/// How far past the threshold a dive may look.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leeway {
    /// Nodes whose bound is at most this may exceed the threshold by `margin`.
    pub horizon: Cost,
    pub margin: Cost,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lookahead {
    horizon: Cost,
    /// Work done past the threshold.
    pub spent: u64,
    /// All the work, and `spent`, when the horizon was last reviewed.
    reviewed: (u64, u64),
}

impl Lookahead {
    /// What a walker that has done `work` can afford, if the next threshold is likely to be `step` higher.
    pub fn review(&mut self, work: u64, step: Cost, grain: u64) -> Leeway {
        let (lately, spent_lately) = (work - self.reviewed.0, self.spent - self.reviewed.1);
        // With a coarse bound, one step of the horizon can multiply the work.
        let is_overdrawn = self.spent > 2 * work / SHARE;
        if step > 0 && lately > (work / REVIEW_GROWTH).max(grain / 8) {
            self.horizon += if is_overdrawn || spent_lately > lately / SHARE { -1 } else { 1 };
            self.reviewed = (work, self.spent);
        }
        Leeway { horizon: self.horizon, margin: if is_overdrawn { 0 } else { step } }
    }
}
