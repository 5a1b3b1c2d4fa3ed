//! Every optimal solution, as the graph of the states that lie on one.
//!
//! Only `bound` and `prune` hints take part in finding it: the other kinds skip solutions that are as good as the one
//! they keep.

mod sweep;
mod tally;

use std::sync::Arc;

use serde::Serialize;

use super::play::contradiction;
use super::{Options, Puzzle, Session, Solution, Status, cost_of, end_cost};
use crate::diagnostic::Error;
use crate::engine::Engine;
use crate::level::Level;
use crate::model::{Cost, Halt, StopReason};
use crate::reference::State;
use crate::table::StateSet;
use tally::Tally;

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

/// Nodes are numbered by their distance in moves from the end of a solution.
pub(crate) struct Optima {
    engine: Arc<Engine>,
    /// Also holds states that were met on the way and are no nodes.
    states: StateSet,
    /// By index in `states`; [`sweep::NONE`] where there is none.
    node_of: Vec<u32>,
    /// The cost still to pay from each node.
    remaining: Vec<Cost>,
    graph: Graph,
}

/// Nodes and their optimal moves. Two moves to one node are two entries.
struct Graph {
    start: usize,
    /// The nodes below this number are where solutions end.
    ends: usize,
    /// Node `n` owns `targets[offsets[n]..offsets[n + 1]]`.
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

/// An optimal move, as the reference evaluator plays it.
pub(crate) struct BestMove {
    pub notation: String,
    /// With the end bonus, if the move ends the game.
    pub cost: Cost,
    pub state: State,
    pub node: usize,
}

impl Graph {
    fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    fn successors(&self, node: usize) -> &[u32] {
        &self.targets[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }
}

impl Optima {
    pub fn start(&self) -> usize {
        self.graph.start
    }

    pub fn is_end(&self, node: usize) -> bool {
        node < self.graph.ends
    }

    pub fn remaining(&self, node: usize) -> Cost {
        self.remaining[node]
    }

    /// The optimal moves of a node, in the script's order.
    pub fn moves(&self, session: &Session, node: usize, state: &State) -> Result<Vec<BestMove>, Halt> {
        let (game, stop) = (&*session.game, &session.stop);
        let mut best = Vec::new();
        for played in if self.is_end(node) { Vec::new() } else { game.moves(state, stop)? } {
            let index = self.states.find(&self.engine.encode(&played.state));
            let Some(next) = index.map(|index| self.node_of[index as usize]).filter(|&next| next != sweep::NONE) else {
                continue;
            };
            let next = next as usize;
            let bonus = if self.is_end(next) { end_cost(game, &played.state, stop)? } else { Some(0) };
            let bonus = bonus.ok_or_else(|| contradiction(game, &played.state, "a solution ends unsolved"))?;
            let cost = cost_of(game, played.gain) + bonus;
            if cost + self.remaining[next] == self.remaining[node] {
                best.push(BestMove { notation: game.notation(&played), cost, state: played.state, node: next });
            }
        }
        if best.len() != self.graph.successors(node).len() {
            return Err(contradiction(game, state, "the two evaluators find different optimal moves").into());
        }
        Ok(best)
    }

    /// Adds solutions to `listed` until it holds `most`.
    fn list(&self, session: &Session, tally: &Tally, most: usize, listed: &mut Vec<Vec<String>>) -> Result<(), Halt> {
        let (mut path, mut on_path) = (Vec::<String>::new(), vec![false; self.graph.len()]);
        let mut stack: Vec<(usize, std::vec::IntoIter<BestMove>)> = Vec::new();
        let (mut next, mut bytes) = (Some((self.start(), session.start.clone())), 0);
        while listed.len() < most {
            session.stop.check()?;
            if let Some((node, state)) = next.take() {
                if self.is_end(node) {
                    // Twice over, for the copy that is printed.
                    bytes += path.iter().map(|notation| 64 + 2 * notation.len()).sum::<usize>();
                    if bytes > session.options.memory / 2 {
                        return Err(StopReason::Memory.into());
                    }
                    listed.push(path.clone());
                }
                let mut moves = self.moves(session, node, &state)?;
                if tally.has_cycles() {
                    // Or the first solutions would wander all over the board for free.
                    moves.sort_by_key(|best| best.node);
                }
                on_path[node] = true;
                stack.push((node, moves.into_iter()));
            }
            let Some((node, moves)) = stack.last_mut() else { break };
            if let Some(best) = moves.find(|best| tally.leads_on(&self.graph, best.node, &on_path)) {
                path.push(best.notation);
                next = Some((best.node, best.state));
            } else {
                on_path[*node] = false;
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
            let tally = Tally::new(&optima.graph, self.options.node_limit, &self.stop);
            all.count = tally.count.to_string();
            (all.count_exact, all.solution.stopped_by) = (tally.stopped_by.is_none(), tally.stopped_by);
            optima.list(self, &tally, most, &mut all.solutions)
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
