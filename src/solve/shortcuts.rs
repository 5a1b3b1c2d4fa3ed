//! Searching by a shortcut's moves, and turning the result back into the game's own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Session;
use super::play::PlayedGame;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{FunctionId, HintId, Shortcut};
use crate::model::{Cost, Halt, Head, Nodes, Outcome, Problem, Purpose, Request, Stop, StopReason};
use crate::reference::{GameStatus, State};
use crate::table::{Budget, Full, StateSet};

/// Real moves that do what one of a shortcut's does.
pub(crate) struct Leg {
    /// After each move.
    pub states: Vec<State>,
    pub cost: Cost,
    pub solves: bool,
}

/// The words kept beside a state: the least cost at which it has been reached, and where from.
const COST: usize = 0;
const PARENT: usize = 1;

impl Session {
    /// Of the shortcuts that are switched on, the first.
    pub fn shortcut(&self) -> Option<(HintId, &Shortcut)> {
        let shortcut = self.game.script.select(self.engine.asked_hints()).shortcuts().next();
        shortcut.filter(|_| self.game.script.shortcut.is_none()).map(|(id, shortcut)| (id, &**shortcut))
    }

    pub fn normalised(&self, normalise: Option<FunctionId>, state: &State, stop: &Stop) -> Result<State, Halt> {
        normalise.map_or_else(|| Ok(state.clone()), |procedure| self.game.rearranged(procedure, state, stop))
    }

    /// The same level, played by the shortcut's moves.
    pub fn by_shortcut(&self, shortcut: &Shortcut) -> Result<Self, Halt> {
        let game = self.game.with_variant(&shortcut.variant).into();
        let engine = self.puzzle.compiler.load(game, self.engine.asked_hints(), &self.options.tuning());
        let is_over = self.game.status(&self.start, &self.stop)? != GameStatus::Open;
        let start =
            if is_over { self.start.clone() } else { self.normalised(shortcut.normalise, &self.start, &self.stop)? };
        Ok(Self { real: Some(Arc::new(self.clone())), ..self.on(engine.starting_at(&start)) })
    }

    /// A solution by the shortcut's moves, in the game's own. `stop` gives the limits of each step.
    pub fn spelled_out(&self, line: &PlayedGame, stop: &dyn Fn() -> Stop) -> Result<PlayedGame, Halt> {
        let (id, shortcut) = self.shortcut().expect("the search went by a shortcut");
        let (mut total, mut real) = (0, vec![self.start.clone()]);
        // Free moves may still lie between the last of the states and the goal.
        let legs = line.states[1..].iter().map(Some).zip(line.costs.iter().copied()).chain([(None, 0)]);
        for (target, cost) in legs {
            let from = &real[real.len() - 1];
            let Some(leg) = self.leg(shortcut.normalise, from, target, cost, &stop())? else {
                let boards =
                    [Some(from), target].into_iter().flatten().map(|state| self.game.board_rows(state).join("\n    "));
                let message =
                    format!("a move of the shortcut `{}` cannot be played at its cost of {cost}", self.hint_name(id));
                let error = Error::new(ErrorKind::Rule, message).in_file(&self.game.script.sources[0].name, None);
                let note = format!("it leads from\n    {}", boards.collect::<Vec<_>>().join("\nto\n    "));
                return Err(error.with_note(note).with_help("`gridply audit` tests shortcuts").into());
            };
            total += leg.cost;
            real.extend(leg.states);
            if leg.solves {
                break;
            }
        }
        PlayedGame::verified(&self.game, &real, total, stop)
    }

    /// The game's own states along some of the session's, each of which it passes through, as far as it can.
    pub fn real_states(&self, states: &[State]) -> Vec<State> {
        let (Some(real), stop) = (&self.real, &Stop::default()) else { return states.to_vec() };
        let legs = states.windows(2).map_while(|pair| {
            let cost = self.game.find_move(&pair[0], &pair[1], stop).ok()?.map_or(0, |made| made.gain);
            real.leg(None, &pair[0], Some(&pair[1]), cost, stop).ok()?
        });
        states.iter().take(1).cloned().chain(legs.flat_map(|leg| leg.states)).collect()
    }

    /// Moves that cost at most `most`, and lead to the end of a solution or to a state that is `target`, once both are normalised.
    pub fn leg(
        &self,
        normalise: Option<FunctionId>,
        from: &State,
        target: Option<&State>,
        most: Cost,
        stop: &Stop,
    ) -> Result<Option<Leg>, Halt> {
        let engine = &*self.engine;
        let wanted = target.map(|target| self.normalised(normalise, target, stop)).transpose()?;
        let is_wanted =
            |words: &[u64]| Ok::<_, Halt>(Some(self.normalised(normalise, &engine.decode(words), stop)?) == wanted);
        let (start, aim) = (engine.encode(from), engine.encode(target.unwrap_or(from)));
        let solves = self.game.status(from, stop)? == GameStatus::Won;
        if solves || is_wanted(&start)? {
            return Ok(Some(Leg { states: Vec::new(), cost: 0, solves }));
        }
        // Most moves spoil something that the target has as the start does. The states without that come first.
        let differing =
            |words: &[u64]| words.iter().zip(&aim).map(|(word, aim)| (word ^ aim).count_ones()).sum::<u32>();
        let budget = Budget::new(self.options.memory);
        let (mut met, mut room) = (StateSet::with_data(start.len(), 2, &budget), budget.empty_lease());
        met.insert(&start).map_err(|Full| StopReason::Memory)?;
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0u32, 0))]);
        let (mut model, mut nodes) = (engine.model(Purpose::Plain, stop), Nodes::new(engine.traits()));
        let found = |met: &StateSet, last: u32, cost, solves| {
            let path = std::iter::successors(Some(last), |&index| Some(met.data(index)[PARENT] as u32));
            let mut states: Vec<_> =
                path.take_while(|&index| index != 0).map(|index| engine.decode(met.get(index))).collect();
            states.reverse();
            Ok(Some(Leg { states, cost, solves }))
        };
        while let Some(Reverse((_, spent, moves, index))) = queue.pop() {
            stop.check()?;
            room.cover(queue.capacity() * 48).map_err(|Full| StopReason::Memory)?;
            if spent > met.data(index)[COST] as Cost {
                continue;
            }
            nodes.truncate(0);
            nodes.push(Head::new(0, 0, Outcome::Open), met.get(index));
            if model.expand(&mut nodes, Request::all(0))?.finish.is_some() {
                return found(&met, index, spent, true);
            }
            for child in (1..nodes.len()).map(|child| nodes.get(child)) {
                let cost = spent + child.cost();
                if cost > most || child.outcome() == Outcome::Dead {
                    continue;
                }
                let (next, is_new) = met.insert(child.state()).map_err(|Full| StopReason::Memory)?;
                if !is_new && met.data(next)[COST] as Cost <= cost {
                    continue;
                }
                met.data_mut(next).copy_from_slice(&[cost as u64, index.into()]);
                let (solves, may_differ) = (child.outcome() == Outcome::Goal, normalise.is_some() && child.cost() > 0);
                if solves || target.is_some() && child.state() == aim || may_differ && is_wanted(child.state())? {
                    return found(&met, next, cost, solves);
                }
                queue.push(Reverse((differing(child.state()).max(differing(&start)), cost, moves + 1, next)));
            }
        }
        Ok(None)
    }
}
