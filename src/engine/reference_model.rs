//! The reference evaluator as a model: the test oracle, and the fallback for whatever a program declines.

use std::hash::Hash;

use super::{Engine, Evaluator, unhinted_bound};
use crate::ir::{Expr, Hints, MAX_INT, MovePattern, Objective};
use crate::model::{Cost, Expansion, Halt, Head, Model, Nodes, Outcome, Purpose, Request, Stop, add_counts};
use crate::reference::{Move, State, Value};
use crate::space::Standing;

/// It never skips a commuting move, and leaves its children's context empty, so that none is skipped after them.
pub(super) struct ReferenceModel<'a> {
    engine: &'a Engine,
    purpose: Purpose,
    stop: &'a Stop,
    cuts: Vec<u64>,
    /// Room for the images of a state under its symmetries.
    images: Vec<u64>,
    expanded: u64,
}

impl<'a> ReferenceModel<'a> {
    pub fn new(engine: &'a Engine, purpose: Purpose, stop: &'a Stop) -> Self {
        Self { engine, purpose, stop, cuts: vec![0; engine.game.script.hints.len()], images: Vec::new(), expanded: 0 }
    }

    fn hints(&self) -> Hints<'a> {
        self.engine.game.script.select(if self.purpose == Purpose::Plain { &[] } else { &self.engine.shape.hints })
    }

    /// An integer, or a truth value as 0 or 1.
    fn number(&self, expr: &Expr, state: &State, about: Option<(&MovePattern, &Move)>) -> Result<i64, Halt> {
        let bindings = about.map_or(Vec::new(), |(pattern, made)| made.bound_to(pattern));
        Ok(match self.engine.game.evaluate(expr, state, &bindings, self.stop)? {
            Value::Int(number) => number,
            other => (other == Value::Bool(true)).into(),
        })
    }

    fn as_cost(&self, amount: i64) -> Cost {
        if self.engine.game.script.objective == Objective::BestScore { -amount } else { amount }
    }

    /// The head of a state reached at `cost`. No more bounds are tried once one puts it over the budget.
    fn judge(&mut self, state: &State, cost: Cost, budget: Cost) -> Result<Head, Halt> {
        let (game, script, purpose) = (&self.engine.game, &self.engine.game.script, self.purpose);
        let mut head = Head::new(cost, unhinted_bound(script), Outcome::Open);
        let dead = Head { outcome: Outcome::Dead, ..head };
        match game.standing_at_sight(state, self.stop)? {
            Standing::Solved(bonus) => return Ok(Head::new(cost + bonus, 0, Outcome::Goal)),
            Standing::Dead(_) => return Ok(dead),
            Standing::Open => {}
        }
        for (id, claim) in self.hints().prunes() {
            if self.number(claim, state, None)? != 0 {
                self.cuts[id.index()] += 1;
                return Ok(dead);
            }
        }
        for (id, claim) in self.hints().bounds().filter(|_| purpose != Purpose::Unbounded) {
            let bound = self.as_cost(self.number(claim, state, None)?);
            let too_far =
                script.objective == Objective::FewestMoves && state.moves_left.is_some_and(|left| bound > left.into());
            head.bound = head.bound.max(bound);
            if too_far || cost + bound > budget {
                self.cuts[id.index()] += 1;
                return Ok(if too_far { dead } else { head });
            }
        }
        if purpose == Purpose::Guided {
            let guesses = self.hints().estimates().map(|(_, guess)| self.number(guess, state, None));
            head.estimate = self.as_cost(guesses.sum::<Result<i64, _>>()?).clamp(-MAX_INT, MAX_INT) as i32;
        }
        Ok(head)
    }

    /// Keeps the moves that the first `restrict` hint to pick any picks, and says whether one did.
    fn restrict(&mut self, state: &State, moves: &mut Vec<Move>) -> Result<bool, Halt> {
        for (id, pattern, condition) in self.hints().restricts() {
            let is_picked = |made: &Move| match pattern.matches(made.rule, &made.choices) {
                true => self.engine.game.claim(condition, state, &made.bound_to(pattern), self.stop),
                false => Ok(Some(Value::Bool(false))),
            };
            // A hint that cannot judge one of the moves picks none.
            let picked: Option<Vec<_>> = moves.iter().map(is_picked).collect::<Result<_, Halt>>()?;
            let picked: Vec<_> = picked.into_iter().flatten().map(|picks| picks == Value::Bool(true)).collect();
            if picked.contains(&true) {
                let mut verdicts = picked.iter();
                moves.retain(|_| verdicts.next() == Some(&true));
                self.cuts[id.index()] += (picked.len() - moves.len()) as u64;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn order(&self, state: &State, made: &Move) -> Result<i32, Halt> {
        let orders = self.hints().orders().filter(|(_, pattern, _)| pattern.matches(made.rule, &made.choices));
        let preferences = orders.map(|(_, pattern, preference)| self.number(preference, state, Some((pattern, made))));
        Ok(preferences.sum::<Result<i64, _>>()?.clamp(-MAX_INT, MAX_INT) as i32)
    }
}

fn tag(what: impl Hash) -> u32 {
    ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(what) as u32
}

impl Model for ReferenceModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        let head = self.judge(&self.engine.start, 0, crate::model::UNREACHABLE)?;
        nodes.push(head, &self.engine.encode(&self.engine.start));
        Ok(())
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        // One of these takes as long as hundreds of the engine's, which is how seldom a search looks at the clock.
        self.stop.check()?;
        self.expanded += 1;
        let (game, is_plain) = (&self.engine.game, self.purpose == Purpose::Plain);
        let state = self.engine.decode(nodes.get(request.node).state());
        if self.purpose == Purpose::Bounding {
            let head = self.judge(&state, 0, request.budget)?;
            if head.bound <= request.budget {
                nodes.push(head, &[]);
            }
            return Ok(Expansion::NONE);
        }
        let mut moves = game.moves(&state, self.stop)?;
        let mut expansion = Expansion { generated: moves.len() as u64, ..Expansion::NONE };
        if moves.is_empty() && game.script.ends_when_stuck && state.ended.is_none() {
            expansion.finish = Some(self.as_cost(game.bonus(&state, self.stop)?));
        }
        expansion.restricted = self.purpose.restricts() && self.restrict(&state, &mut moves)?;
        for made in moves {
            let mut head = self.judge(&made.state, self.as_cost(made.gain), request.budget)?;
            let words = self.engine.encode(&made.state);
            if is_plain {
                nodes.push(head, &words);
            } else if head.outcome == Outcome::Dead {
                continue;
            } else if head.cost + head.bound > request.budget {
                expansion.rejected = expansion.rejected.min(head.cost + head.bound);
            } else if request.parent.is_some_and(|parent| nodes.get(parent).state() == words) {
                expansion.undo = expansion.undo.min(head.cost);
            } else {
                (head.order, head.tag) = (self.order(&state, &made)?, tag((made.rule, &made.choices)));
                nodes.push(head, &words);
            }
        }
        Ok(expansion)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        if let Some(hint) = self.engine.shape.symmetries.reduce(&self.engine.shape.layout, state, &mut self.images) {
            self.cuts[hint.index()] += 1;
        }
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        add_counts(cuts, &self.cuts);
        self.cuts.fill(0);
    }
}

impl Drop for ReferenceModel<'_> {
    fn drop(&mut self) {
        if self.expanded > 0 && self.engine.shape.tuning.evaluator != Evaluator::Reference {
            self.engine.log.declined(self.expanded);
        }
    }
}
