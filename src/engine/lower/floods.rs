//! Sets that grow step by step: floods and distances.

use super::Lowerer;
use super::control::Label;
use super::sets::Set;
use super::symbol::{List, Symbol};
use crate::engine::Optimisation;
use crate::engine::program::{Known, ValueId};
use crate::ir::{DirectionId, FAR, Type};

/// Each with the truth value that says whether it is listed.
type Directions = [(ValueId, ValueId)];

/// Where from, through what, and in which directions.
pub(super) type FloodKey = (Set, Set, Vec<(ValueId, ValueId)>);

impl Lowerer<'_> {
    /// `reached`, and the cells of `through` that are one step from it.
    fn grown(&mut self, reached: Set, through: Set, directions: &Directions) -> Set {
        let (code, sets, mut next) = (self.code, self.sets, Vec::new());
        for &(direction, is_listed) in directions {
            let stepped = match code.constant(direction) {
                // A mask that only keeps steps out of cells that `through` never has, as a border of walls, is no use.
                Some(direction) if !self.layout.geometry.is_wide() && sets.members(reached).is_none() => {
                    let mut shifts = self.steps(DirectionId(direction as u16)).forward.clone();
                    for (word, &limb) in shifts.values_mut().flat_map(|mask| mask.iter_mut().zip(through.limbs())) {
                        if *word != 0 && code.known(limb).ones & !*word == 0 {
                            *word = u64::MAX;
                        }
                    }
                    self.apply_shifts(reached, &shifts)
                }
                _ => self.next(reached, direction),
            };
            next.push(sets.and(stepped, sets.all_if(is_listed)));
        }
        sets.or(reached, sets.and(sets.union(next), through))
    }

    /// `from`, and all that repeated steps reach within `through`.
    pub(super) fn spread(&mut self, from: Set, through: Set, directions: &Directions) -> Set {
        let (sets, key) = (self.sets, (from, through, directions.to_vec()));
        if let Some(&(_, flooded)) = self.floods.get(&key).filter(|(block, _)| self.code.is_below(*block)) {
            return flooded;
        }
        let slot = self.temporary(Symbol::Set(from), &Type::Set);
        self.repeat(&[slot], |this, done| {
            let reached = this.env[&slot].set();
            let grown = this.grown(reached, through, directions);
            this.jump_if(sets.none(sets.xor(grown, reached)), done);
            this.env.insert(slot, Symbol::Set(grown));
        });
        let flooded = self.take(slot).set();
        if self.tuning.allows(Optimisation::Sharing) {
            self.floods.insert(key, (self.code.current(), flooded));
        }
        flooded
    }

    pub(super) fn flood(&mut self, from: Set, through: Set, directions: &List) -> Set {
        self.spread(from, through, &self.listed(directions))
    }

    /// `site` tells this call from the others in the script.
    pub(super) fn distance(&mut self, site: usize, [from, to, through]: [Set; 3], directions: &List) -> ValueId {
        let (code, sets, words) = (self.code, self.sets, self.layout.geometry.words);
        let (kept, directions) = (self.kept_walk(site, from, through, directions), self.listed(directions));
        let (slot, steps) = (self.temporary(Symbol::Set(from), &Type::Set), self.counter(code.value(0), 0, FAR));
        let widen = |this: &mut Self, reached: Set, done: Label| {
            let grown = this.grown(reached, through, &directions);
            this.set_word(steps, code.value(FAR));
            this.jump_if(sets.none(sets.xor(grown, reached)), done);
            grown
        };
        self.repeat(&[slot, steps], |this, done| {
            let (reached, so_far) = (this.env[&slot].set(), this.env[&steps].word());
            this.jump_if(sets.any(sets.and(reached, to)), done);
            let grown = match kept {
                Some(walk) => {
                    let place = code.add(walk, code.multiply(so_far, words * 8));
                    this.when(code.equal(code.load(walk, 0, Known::ANY), so_far), |this| {
                        sets.store(place, 1 + 2 * words, widen(this, reached, done));
                        code.store(walk, 0, code.add(so_far, 1));
                    });
                    sets.load(place, 1 + 2 * words)
                }
                None => widen(this, reached, done),
            };
            this.env.insert(slot, Symbol::Set(grown));
            this.set_word(steps, code.add(so_far, 1));
        });
        self.take(slot);
        self.take(steps).word()
    }

    /// Where a loop asks for many distances from one place, the address of what the calls so far have found: the
    /// number of steps taken, `from` and `through`, and then all that is reached after each step.
    fn kept_walk(&mut self, site: usize, from: Set, through: Set, directions: &List) -> Option<ValueId> {
        let (code, sets, geometry) = (self.code, self.sets, self.layout.geometry);
        let is_asked_again = code.are_invariant(&[from.limbs(), through.limbs()].concat());
        if !is_asked_again || geometry.is_wide() || !self.tuning.allows(Optimisation::Memos) {
            return None;
        }
        let (ty, directions) = (Type::List(Type::Direction.into()), Symbol::List(directions.clone()));
        let entry = self.memo_entry(site, &[(&ty, &directions)], 1 + (2 + geometry.cells()) * geometry.words)?;
        let (walk, ends) = (self.frame_address(entry), [(1, from), (1 + geometry.words, through)]);
        let changes = sets.union(ends.map(|(offset, set)| sets.xor(set, sets.load(walk, offset))));
        code.store(walk, 0, code.select(sets.any(changes), 0, code.load(walk, 0, Known::ANY)));
        ends.into_iter().for_each(|(offset, set)| sets.store(walk, offset, set));
        Some(walk)
    }
}
