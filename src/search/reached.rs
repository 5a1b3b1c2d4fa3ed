//! The states that a search has reached, and when meeting an image of one of them may cut.
//!
//! A symmetry says only that images have equal value. So searches store and expand real states, and a representative
//! is never more than a key. An arrival is cut if an image was reached
//! - more cheaply: no optimal solution can pass through it;
//! - or as cheaply, provided that the arrival [advances](crate::model::Traits::advances). An optimal solution then goes
//!   on from the image, with less left to pay than before the move, so such cuts cannot lean on each other in a circle.

use super::expander::Expander;
use super::run::{GaveUp, SearchRun};
use crate::model::{Cost, Outcome};
use crate::table::{StateSet, hash};

pub(super) struct Reached<'a> {
    run: &'a SearchRun<'a>,
    pub states: StateSet,
    /// Under a symmetry, each representative with the least cost of reaching any of its images.
    classes: StateSet,
    /// The representative of each child being sifted, and then its hash.
    keys: Vec<u64>,
}

impl<'a> Reached<'a> {
    pub fn new(run: &'a SearchRun<'a>, data_words: usize) -> Self {
        let set = |data_words| StateSet::with_data(run.traits.state_words, data_words, &run.budget);
        Self { run, states: set(data_words), classes: set(1), keys: Vec::new() }
    }

    /// Drops the children that an image cuts. The caller must go on from the others, unless they cannot improve.
    /// `spent` is the cost of reaching their parent, or `None` if any solution will do: an image met at any cost then
    /// counts as met equally cheaply.
    #[inline]
    pub fn sift(&mut self, expander: &mut Expander, spent: Option<Cost>) -> Result<(), GaveUp> {
        if self.run.traits.symmetric { self.sift_images(expander, spent) } else { Ok(()) }
    }

    fn sift_images(&mut self, expander: &mut Expander, spent: Option<Cost>) -> Result<(), GaveUp> {
        let (traits, words) = (self.run.traits, self.run.traits.state_words);
        self.keys.clear();
        for number in 0..expander.child_count() {
            let hash = hash(expander.push_representative(number, &mut self.keys));
            self.classes.prefetch_slot(hash);
            self.keys.push(hash);
        }
        self.keys.chunks_exact(words + 1).for_each(|key| self.classes.prefetch_match(key[words]));
        for (child, key) in expander.children().zip(self.keys.chunks_exact_mut(words + 1)) {
            let mut is_kept = child.outcome() != Outcome::Open;
            if !is_kept {
                let (class, is_new) = self.run.insert(&mut self.classes, &key[..words], key[words])?;
                let (least, spent) = (self.classes.data_mut(class), spent.map_or(0, |spent| spent + child.cost()));
                is_kept = is_new || spent < least[0] as Cost + Cost::from(!traits.advances(child.cost()));
                if is_kept {
                    least[0] = spent as u64;
                }
            }
            key[words] = is_kept.into();
        }
        expander.retain_children(|number| self.keys[number * (words + 1) + words] != 0);
        Ok(())
    }

    /// The index of a state that has passed [`sift`](Self::sift), and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: &[u64], hash: u64) -> Result<(u32, bool), GaveUp> {
        // Where every move advances, sifting has cut every repeat, so the states need no index of their own.
        if self.run.traits.symmetric && self.run.traits.unit_costs {
            return Ok((self.states.append(state)?, true));
        }
        Ok(self.run.insert(&mut self.states, state, hash)?)
    }
}
