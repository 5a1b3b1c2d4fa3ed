//! Judging the state that a move has made: lost, won, pruned, over the budget, or to be searched.

use super::control::{Label, Slot};
use super::rules::{Origin, Tail};
use super::{Exits, Lowerer};
use crate::engine::program::{ValueId, frame};
use crate::ir::{Expr, HintId, MAX_INT, Objective};
use crate::model::{Head, Outcome, Purpose};

/// Temporaries that hold a child's head while it is judged.
#[derive(Clone, Copy)]
pub(super) struct HeadSlots {
    cost: Slot,
    bound: Slot,
    outcome: Slot,
}

impl<'a> Lowerer<'a> {
    pub(super) fn count_cut(&self, hint: HintId) {
        self.code.update(frame::CUTS + hint.index(), |cuts| self.code.add(cuts, 1));
    }

    /// A number of points as a cost.
    fn as_cost(&self, amount: ValueId) -> ValueId {
        if self.script.objective == Objective::BestScore { self.code.subtract(0, amount) } else { amount }
    }

    pub(super) fn bonus_cost(&mut self) -> ValueId {
        let bonus = self.script.bonus.as_ref().map_or(self.code.value(0), |bonus| self.word(bonus));
        self.as_cost(bonus)
    }

    /// Drops the child if `total` is over the budget.
    fn reject_over_budget(&mut self, origin: &Origin, total: ValueId, hint: Option<HintId>) {
        let code = self.code;
        self.when(code.and(code.less(origin.budget, total), self.purpose != Purpose::Plain), |this| {
            code.update(frame::REJECTED, |least| code.min(least, total));
            hint.into_iter().for_each(|hint| this.count_cut(hint));
            this.jump(this.refused());
        });
    }

    fn drop_if(&mut self, condition: ValueId, hint: HintId) {
        self.when(condition, |this| {
            this.count_cut(hint);
            this.jump(this.refused());
        });
    }

    /// Applies the prunes, then the bounds, that `is_due` picks.
    fn apply_hints(&mut self, origin: &Origin, head: HeadSlots, is_due: impl Fn(&Self, &Expr) -> bool) {
        let code = self.code;
        for (id, claim) in self.hints.prunes() {
            if is_due(self, claim) {
                let _site = code.at(claim.span);
                let hopeless = self.claim(claim);
                self.drop_if(hopeless, id);
            }
        }
        for (id, claim) in self.hints.bounds() {
            if is_due(self, claim) {
                let _site = code.at(claim.span);
                let claimed = self.claim(claim);
                let bound = self.as_cost(claimed);
                if let Some(left) = origin.moves_left.filter(|_| self.script.objective == Objective::FewestMoves) {
                    self.drop_if(code.less(left, bound), id);
                }
                self.reject_over_budget(origin, code.add(self.env[&head.cost].word(), bound), Some(id));
                self.set_word(head.bound, code.max(self.env[&head.bound].word(), bound));
            }
        }
    }

    fn open_head(&mut self, cost: ValueId) -> HeadSlots {
        let (code, unhinted) = (self.code, crate::engine::unhinted_bound(self.script));
        let mut slot = |start: ValueId| self.counter(start, i64::MIN, i64::MAX);
        HeadSlots {
            cost: slot(cost),
            bound: slot(code.value(unhinted)),
            outcome: slot(code.value(Outcome::Open as u64)),
        }
    }

    /// All the work of [`Purpose::Bounding`].
    pub(super) fn report_bound(&mut self, origin: &Origin, over_budget: Label) {
        self.exits = Exits { refused: Some(over_budget), ..Exits::default() };
        let head = self.open_head(self.code.value(0));
        self.apply_hints(origin, head, |_, _| true);
        let bound = self.take(head.bound).word();
        self.reject_over_budget(origin, bound, None);
        let address = self.next_record();
        self.code.store(address, Head::BOUND, bound);
        self.keep_record(address);
    }

    /// Decides whether the game is over, and applies the hints that need not wait for the tail.
    pub(super) fn judge_early(&mut self, origin: &Origin, cost: ValueId, tail: &Tail<'a>) -> HeadSlots {
        let (code, script) = (self.code, self.script);
        let head = self.open_head(cost);
        let (won, dead, judged) = (self.label(), self.label(), self.label());
        let ended = self.env[&Slot::Ended].word();
        self.jump_if(code.equal(ended, 1), won);
        self.jump_if(code.equal(ended, 2), dead);
        for (condition, label) in [(&script.loss, dead), (&script.goal, won)] {
            if let Some(condition) = condition {
                let otherwise = self.label();
                self.test(condition, otherwise);
                self.jump(label);
                self.bind(otherwise);
            }
        }
        if let Some(left) = origin.moves_left.filter(|_| !script.ends_when_stuck) {
            self.jump_if(code.equal(left, 0), dead);
        }
        self.apply_hints(origin, head, |this, claim| this.precedes(claim, tail));
        self.jump(judged);

        self.bind(won);
        let bonus = self.bonus_cost();
        self.set_word(head.cost, code.add(cost, bonus));
        self.set_word(head.bound, code.value(0));
        self.set_word(head.outcome, code.value(Outcome::Goal as u64));
        self.jump(judged);

        self.bind(dead);
        self.require(code.value(self.purpose == Purpose::Plain));
        self.set_word(head.outcome, code.value(Outcome::Dead as u64));
        self.bind(judged);
        head
    }

    /// Applies the remaining hints, and gives the child's cost, bound and outcome.
    pub(super) fn judge_late(
        &mut self,
        origin: &Origin,
        head: HeadSlots,
        tail: &Tail<'a>,
    ) -> (ValueId, ValueId, ValueId) {
        let code = self.code;
        self.when(code.equal(self.env[&head.outcome].word(), Outcome::Open as u64), |this| {
            this.apply_hints(origin, head, |this, claim| !this.precedes(claim, tail));
        });
        let [cost, bound, outcome] = [head.cost, head.bound, head.outcome].map(|slot| self.take(slot).word());
        self.reject_over_budget(origin, code.add(cost, bound), None);
        (cost, bound, outcome)
    }

    /// The low half of a child's guides.
    pub(super) fn estimate(&mut self, outcome: ValueId) -> ValueId {
        let code = self.code;
        let total = self.counter(code.value(0), i64::MIN, i64::MAX);
        self.when(code.and(code.equal(outcome, Outcome::Open as u64), self.purpose == Purpose::Guided), |this| {
            for (_, guess) in this.hints.estimates() {
                let guess = this.claim(guess);
                this.set_word(total, code.add(this.env[&total].word(), this.as_cost(guess)));
            }
        });
        code.and(code.clamp(self.take(total).word(), -MAX_INT, MAX_INT), u64::from(u32::MAX))
    }
}
