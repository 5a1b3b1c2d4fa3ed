//! The states of a level that the audit looks at, with values that rest on no hint.

use std::borrow::Borrow;
use std::collections::{HashMap, VecDeque};

use fastrand::Rng;

use super::effort::hurried;
use crate::model::{Halt, Purpose, UNREACHABLE};
use crate::reference::State;
use crate::solve::{PlayedGame, Session};
use crate::space::{Grower, Interval, Phase, StateGraph, StateId};

/// A sample has this many games played at random, each of at most so many moves.
const WALKS: usize = 8;
const LONGEST_WALK: usize = 400;
/// In moves.
const LEAST_ENDGAME: usize = 100;

pub(super) struct Region {
    pub graph: StateGraph,
    /// There is no frontier, so every value is exact.
    pub is_closed: bool,
    /// The solutions that it was given, in that order. Each lacks its last state.
    pub solutions: Vec<Vec<StateId>>,
    /// The states before this lie on a solution or on a random game.
    pub on_lines: usize,
    /// Where the best of those solutions goes on, since there may have been no room for a state's links.
    onward: HashMap<StateId, StateId>,
}

/// What a limit leaves of a region is still worth testing.
fn as_far_as_possible(grown: Result<bool, Halt>) -> Result<bool, Halt> {
    if let Err(Halt::Stopped(_)) = grown { Ok(false) } else { grown }
}

impl Region {
    fn empty(session: &Session) -> Self {
        let graph = session.empty_graph(session.options.memory / 2);
        Self { graph, is_closed: false, solutions: Vec::new(), on_lines: 0, onward: HashMap::new() }
    }

    /// Follows the moves from some roots until there are more than `room` states, or a limit is met.
    pub fn explore(
        session: &Session,
        roots: impl IntoIterator<Item = impl Borrow<State>>,
        room: usize,
    ) -> Result<Self, Halt> {
        let mut region = Self::empty(session);
        let grow = || {
            for root in roots {
                session.stop.check()?;
                session.add_root(&mut region.graph, root.borrow())?;
            }
            Grower::new(&*session.engine, Purpose::Plain, &session.stop).grow(&mut region.graph, room)
        };
        region.is_closed = as_far_as_possible(grow())?;
        session.propagate(&mut region.graph)?;
        Ok(region)
    }

    /// The states of some solutions, and no others. Each begins where `lead`, a way from the level's start, ends.
    pub fn along(session: &Session, lead: &[State], solutions: &[PlayedGame]) -> Result<Self, Halt> {
        let mut region = Self::empty(session);
        let from = region.add_states(session, None, lead)?.pop();
        for solution in solutions {
            let (mut ids, mut rest) = match region.add_states(session, from, &solution.states) {
                Err(Halt::Stopped(_)) => break,
                ids => (ids?, solution.total),
            };
            for (pair, cost) in ids.windows(2).zip(&solution.costs) {
                if region.graph.narrow(pair[0], Interval::at_most(rest)) {
                    region.onward.insert(pair[0], pair[1]);
                }
                rest -= cost;
            }
            ids.pop();
            region.solutions.push(ids);
        }
        region.on_lines = region.graph.len();
        Ok(region)
    }

    fn add_states(
        &mut self,
        session: &Session,
        mut last: Option<StateId>,
        states: &[State],
    ) -> Result<Vec<StateId>, Halt> {
        let add = |state: &State| {
            let standing = session.game.standing_at_sight(state, &session.stop)?;
            Ok(*last.insert(self.graph.add(last, &session.engine.encode(state), standing)?))
        };
        states.iter().map(add).collect()
    }

    /// A part of a level that has more than `room` states: some solutions, the best first; random games; the states
    /// beside all those; their endgames; and the states near the start.
    pub fn sample(session: &Session, solutions: &[PlayedGame], room: usize, random: &mut Rng) -> Result<Self, Halt> {
        let mut region = Self::along(session, std::slice::from_ref(&session.start), solutions)?;
        as_far_as_possible(region.widen(&hurried(session, 4), room, random))?;
        session.propagate(&mut region.graph)?;
        Ok(region)
    }

    fn widen(&mut self, session: &Session, room: usize, random: &mut Rng) -> Result<bool, Halt> {
        let (graph, mut grower) = (&mut self.graph, Grower::new(&*session.engine, Purpose::Plain, &session.stop));
        let mut walks = Vec::new();
        for walk in 0..WALKS {
            let turn_off = self.solutions.first().filter(|_| walk % 2 == 1).and_then(|best| random.choice(best));
            walks.push(grower.wander(graph, turn_off.copied().unwrap_or(StateId::START), LONGEST_WALK, random)?);
            self.on_lines = graph.len();
        }
        // Where a move can be undone, the state beside a solution has one too. Room is counted in moves here, since
        // the reference evaluator may have to make each again.
        let on_lines = graph.ids().collect();
        grower.grow_from(graph, [on_lines], room / 4 * 3)?;
        let lines = self.solutions.iter().take(WALKS).chain(&walks);
        for (line, share) in lines.zip([2].into_iter().chain(std::iter::repeat(32))) {
            // Each state reaches all that the next one does. Where moves can be undone no endgame is closed, but values
            // are exact near the goal all the same.
            grower.grow_from(graph, line.iter().rev().map(|&id| vec![id]), (room / share).max(LEAST_ENDGAME))?;
        }
        grower.grow_from(graph, [vec![StateId::START]], room / 4).map(|()| false)
    }

    /// The states of the best solution known from a state, itself first.
    pub fn solution_from(&self, start: StateId) -> Option<Vec<StateId>> {
        let graph = &self.graph;
        let (mut came_from, mut waiting) = (HashMap::from([(start, None)]), VecDeque::from([start]));
        while let Some(id) = waiting.pop_front().filter(|_| graph.value(start).most < UNREACHABLE) {
            let mut next: Vec<StateId> = graph.best_children(id).collect();
            next.extend(self.onward.get(&id).filter(|_| graph.phase(id) == Phase::Frontier));
            if next.is_empty() {
                let mut line: Vec<StateId> = std::iter::successors(Some(id), |id| came_from[id]).collect();
                line.reverse();
                return Some(line);
            }
            for to in next {
                came_from.entry(to).or_insert_with(|| {
                    waiting.push_back(to);
                    Some(id)
                });
            }
        }
        None
    }
}
