//! Which hint cut a move. The engine only counts its cuts, so the hints are evaluated again, in the engine's order.

use super::Fate;
use crate::ir::{Expr, HintId, Hints, MovePattern};
use crate::model::{Cost, Problem, UNREACHABLE};
use crate::reference::{Move, State, Value};
use crate::solve::{Session, cost_of};
use crate::space::Standing;

pub(super) type Cause = (Fate, Option<HintId>);

#[derive(Clone, Copy)]
pub(super) struct Blame<'a>(pub &'a Session);

impl<'a> Blame<'a> {
    fn hints(self) -> Hints<'a> {
        self.0.game.script.select(self.0.engine.hints())
    }

    /// An error counts as no claim: the search did not meet it, so it never asked.
    fn evaluate(self, expr: &Expr, state: &State, about: &[(&MovePattern, &Move)]) -> Option<Value> {
        let named =
            about.iter().flat_map(|(pattern, made)| pattern.bindings.iter().copied().zip(made.choices.iter().cloned()));
        let matches = about.iter().all(|(pattern, made)| pattern.matches(made.rule, &made.choices));
        matches.then(|| self.0.game.evaluate(expr, state, &named.collect::<Vec<_>>(), &self.0.stop).ok())?
    }

    fn holds(self, condition: &Expr, state: &State, about: &[(&MovePattern, &Move)]) -> bool {
        self.evaluate(condition, state, about) == Some(Value::Bool(true))
    }

    /// The first `restrict` hint to pick any of the moves, and those that it picks.
    pub fn restriction(self, state: &State, moves: &[Move]) -> Option<(HintId, Vec<bool>)> {
        self.hints().restricts().find_map(|(id, pattern, condition)| {
            let picked: Vec<bool> = moves.iter().map(|made| self.holds(condition, state, &[(pattern, made)])).collect();
            picked.contains(&true).then_some((id, picked))
        })
    }

    pub fn commutation(self, earlier: &Move, later: &Move) -> Option<HintId> {
        self.hints().commutes().find_map(|(id, first, second, condition)| {
            let holds = |a, b| self.holds(condition, &earlier.state, &[(first, a), (second, b)]);
            (holds(earlier, later) || holds(later, earlier)).then_some(id)
        })
    }

    pub fn symmetry(self) -> Option<HintId> {
        self.hints().symmetries().next().map(|(id, _)| id)
    }

    /// Why a search that may spend `budget` from this state on would not enter it, if the state itself says why.
    pub fn state(self, state: &State, budget: Cost) -> Option<Cause> {
        let Session { game, stop, engine, .. } = self.0;
        match game.standing_at_sight(state, stop).ok()? {
            Standing::Solved(_) => return Some((if budget < 0 { Fate::Threshold } else { Fate::Goal }, None)),
            Standing::Dead(_) => return Some((Fate::DeadEnd, None)),
            Standing::Open => {}
        }
        let traits = engine.traits();
        let budget = budget.min(state.moves_left.filter(|_| traits.unit_costs).map_or(UNREACHABLE, Cost::from));
        let exceeds = |(_, claim): &(HintId, &Expr)| matches!(self.evaluate(claim, state, &[]), Some(Value::Int(bound)) if cost_of(game, bound) > budget);
        let least = Cost::from(traits.unit_costs && !traits.ends_when_stuck);
        let pruned = self.hints().prunes().find(|(_, claim)| self.holds(claim, state, &[]));
        let hint = pruned.or_else(|| self.hints().bounds().find(exceeds));
        hint.map(|(id, _)| (Fate::Hint, Some(id)))
            .or((!traits.maximising && least > budget).then_some((Fate::Threshold, None)))
    }
}
