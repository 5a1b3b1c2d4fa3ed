//! Every optimal solution, as the graph of the states that lie on one.
//!
//! Only `bound` and `prune` hints take part in finding it: the other kinds skip solutions that are as good as the one
//! they keep.

mod paths;
mod sweep;

use serde::Serialize;

use super::play::contradiction;
use super::{Options, Puzzle, Session, Solution, Status, cost_of, end_cost};
use crate::diagnostic::Error;
use crate::level::Level;
use crate::model::{Cost, Halt, StopReason, UNREACHABLE};
use crate::reference::State;
use crate::space::{StateGraph, StateId};
use paths::PathCount;

/// The optimal solutions of a level. Two are distinct if their sequences of moves are; none repeats a state.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AllSolutions {
    /// The search for the optimum. Its `stopped_by` is also set if a limit stopped the counting or the listing.
    #[serde(flatten)]
    pub solution: Solution,
    /// How many there are, in decimal digits, since there may be more than any machine integer holds.
    pub count: String,
    /// Whether `count` is exact. Otherwise there are at least that many.
    pub count_exact: bool,
    /// The first of them, as many as were asked for.
    pub solutions: Vec<Vec<String>>,
}

/// The optimal solutions are the ways from the start along best links.
pub(crate) struct Optima {
    /// With the engine that encoded the states.
    session: Session,
    graph: StateGraph,
}

/// An optimal move, as the reference evaluator plays it.
pub(crate) struct BestMove {
    pub notation: String,
    /// With the end bonus, if the move ends the game.
    pub cost: Cost,
    pub state: State,
    pub id: StateId,
}

impl Optima {
    /// How many were looked at.
    pub fn states(&self) -> usize {
        self.graph.len()
    }

    /// The number of solutions, in decimal digits.
    pub fn count(&self) -> Result<String, Halt> {
        let paths = PathCount::new(&self.graph, self.session.options.node_limit, &self.session.stop);
        paths.stopped_by.map_or(Ok(paths.count.to_string()), |reason| Err(reason.into()))
    }

    /// Whether a state of a solution is its last.
    pub fn is_end(&self, id: StateId) -> bool {
        self.graph.links(id).is_empty()
    }

    /// The cost still to pay from a state of a solution. The last move has paid the end bonus.
    pub fn remaining(&self, id: StateId) -> Cost {
        if self.is_end(id) && id != StateId::START { 0 } else { self.graph.value(id).most }
    }

    /// The optimal moves of a state of a solution, in the script's order.
    pub fn moves(&self, id: StateId, state: &State) -> Result<Vec<BestMove>, Halt> {
        let (game, stop, mut best) = (&*self.session.game, &self.session.stop, Vec::new());
        for played in if self.is_end(id) { Vec::new() } else { game.moves(state, stop)? } {
            let found = self.session.find(&self.graph, &played.state);
            let Some(to) = found.filter(|&to| self.graph.value(to).most < UNREACHABLE) else { continue };
            let bonus = if self.is_end(to) { end_cost(game, &played.state, stop)? } else { Some(0) };
            let bonus = bonus.ok_or_else(|| contradiction(game, &played.state, "a solution ends unsolved"))?;
            let cost = cost_of(game, played.gain) + bonus;
            if cost + self.remaining(to) == self.remaining(id) {
                best.push(BestMove { notation: game.notation(&played), cost, state: played.state, id: to });
            }
        }
        if best.len() != self.graph.best_children(id).count() {
            return Err(contradiction(game, state, "the two evaluators find different optimal moves").into());
        }
        Ok(best)
    }

    /// Adds solutions to `listed` until it holds `most`.
    fn list(&self, paths: &PathCount, most: usize, listed: &mut Vec<Vec<String>>) -> Result<(), Halt> {
        let (mut path, mut on_path) = (Vec::<String>::new(), vec![false; self.graph.len()]);
        let mut stack: Vec<(StateId, std::vec::IntoIter<BestMove>)> = Vec::new();
        let (mut next, mut bytes) = (Some((StateId::START, self.session.start.clone())), 0);
        while listed.len() < most {
            self.session.stop.check()?;
            if let Some((id, state)) = next.take() {
                if self.is_end(id) {
                    // Twice over, for the copy that is printed.
                    bytes += path.iter().map(|notation| 64 + 2 * notation.len()).sum::<usize>();
                    if bytes > self.session.options.memory / 2 {
                        return Err(StopReason::Memory.into());
                    }
                    listed.push(path.clone());
                }
                on_path[id.index()] = true;
                let onward = |best: BestMove| Some((paths.detour(id, best.id, &on_path)?, best));
                let mut moves: Vec<_> = self.moves(id, &state)?.into_iter().filter_map(onward).collect();
                // Or the first solutions would wander all over the board for free.
                moves.sort_by_key(|&(detour, _)| detour);
                stack.push((id, moves.into_iter().map(|(_, best)| best).collect::<Vec<_>>().into_iter()));
            }
            let Some((id, moves)) = stack.last_mut() else { break };
            if let Some(best) = moves.next() {
                path.push(best.notation);
                next = Some((best.id, best.state));
            } else {
                on_path[id.index()] = false;
                stack.pop();
                path.pop();
            }
        }
        Ok(())
    }
}

impl Puzzle {
    /// Counts the optimal solutions, and lists up to `most` of them.
    pub fn solve_all(&self, level: &Level, options: &Options, most: usize) -> Result<AllSolutions, Error> {
        match Session::open(self, level, options) {
            Ok(session) => session.solve_all(most),
            Err(Halt::Stopped(reason)) => Ok(AllSolutions::uncounted(Solution::unstarted(level, options, reason))),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl AllSolutions {
    /// What is known from the search alone.
    pub(crate) fn uncounted(solution: Solution) -> Self {
        let count = u8::from(solution.value.is_some()).to_string();
        Self { count, count_exact: solution.status == Status::Unsolvable, solutions: Vec::new(), solution }
    }
}

impl Session {
    pub fn solve_all(&self, most: usize) -> Result<AllSolutions, Error> {
        let mut all = AllSolutions::uncounted(self.solve()?);
        let (Status::Optimal, Some(value)) = (all.solution.status, all.solution.value) else { return Ok(all) };
        let counted = self.optima(value).and_then(|optima| {
            let paths = PathCount::new(&optima.graph, self.options.node_limit, &self.stop);
            all.count = paths.count.to_string();
            (all.count_exact, all.solution.stopped_by) = (paths.stopped_by.is_none(), paths.stopped_by);
            optima.list(&paths, most, &mut all.solutions)
        });
        match counted {
            Ok(()) => {}
            Err(Halt::Stopped(reason)) => all.solution.stopped_by = Some(reason),
            Err(Halt::Failed(error)) => return Err(error),
        }
        if all.solutions.is_empty() && most > 0 {
            all.solutions.push(all.solution.moves.clone());
        }
        Ok(all)
    }
}
