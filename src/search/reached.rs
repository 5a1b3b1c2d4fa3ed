//! The states that a search has reached, and when meeting an image of one of them may cut.
//!
//! A symmetry says only that images have equal value. So searches store and expand real states, and a representative
//! is never more than a key. An arrival is cut if an image was reached
//! - more cheaply: no optimal solution can pass through it;
//! - or as cheaply, provided that the arrival [advances](crate::model::Traits::advances). An optimal solution then goes
//!   on from the image, with less left to pay than before the move, so such cuts cannot lean on each other in a circle.

use super::run::{GaveUp, SearchRun};
use crate::model::{Cost, UNREACHABLE};
use crate::table::{StateSet, hash};

pub(super) struct Reached<'a> {
    run: &'a SearchRun<'a>,
    pub states: StateSet,
    /// Under a symmetry, each representative with the least cost of reaching any of its images.
    pub classes: StateSet,
}

impl<'a> Reached<'a> {
    pub fn new(run: &'a SearchRun<'a>, state_words: usize, data_words: usize) -> Self {
        let set = |data_words| StateSet::with_data(state_words, data_words, &run.budget);
        Self { run, states: set(data_words), classes: set(1) }
    }

    /// The set in which an arrival is first looked up.
    #[inline]
    pub fn keys(&mut self) -> &mut StateSet {
        if self.run.traits.symmetric { &mut self.classes } else { &mut self.states }
    }

    /// The index of an open state and whether it is new, unless an image cuts it. The caller must go on from it, unless
    /// it cannot improve. It has a representative with its hash, and is reached for `spent` in all by a move of `cost`.
    /// If any solution will do, `spent` is always 0.
    #[inline]
    pub fn arrive(
        &mut self,
        state: &[u64],
        (key, key_hash): (&[u64], u64),
        spent: Cost,
        cost: Cost,
    ) -> Result<Option<(u32, bool)>, GaveUp> {
        let (run, traits) = (self.run, self.run.traits);
        if !traits.symmetric {
            return Ok(Some(run.insert(&mut self.states, state, key_hash)?));
        }
        let (class, is_new) = run.insert(&mut self.classes, key, key_hash)?;
        let least = &mut self.classes.data_mut(class)[0];
        if is_new {
            *least = UNREACHABLE as u64;
        } else if spent >= *least as Cost + Cost::from(!traits.advances(cost)) {
            return Ok(None);
        }
        // Where every move advances, that has cut every repeat, so the states need no index of their own.
        let stored = match traits.unit_costs {
            true => (self.states.append(state)?, true),
            false => run.insert(&mut self.states, state, hash(state))?,
        };
        // Only now, or a search that was stopped just above would go on to cut the state for its own sake.
        self.classes.data_mut(class)[0] = spent as u64;
        Ok(Some(stored))
    }
}
