//! A level's [`StateGraph`], in the terms of the reference evaluator.

use super::{Session, cost_of, endless};
use crate::diagnostic::{Error, ErrorKind};
use crate::model::{Halt, Problem, Stop, StopReason};
use crate::reference::{Move, State};
use crate::space::{Link, Obstacle, Phase, Standing, StateGraph, StateId};
use crate::table::Budget;

/// However little memory is allowed, a graph has room for a start of any size.
const LEAST_BYTES: usize = 1 << 18;

impl Session {
    /// A graph with no state yet, under the session's deadline.
    pub fn empty_graph(&self, bytes: usize) -> StateGraph {
        StateGraph::new(self.engine.traits(), Budget::new(bytes.max(LEAST_BYTES)), self.stop.clone())
    }

    /// A graph of the start alone, to be grown by the engine.
    pub fn start_graph(&self, bytes: usize) -> Result<StateGraph, Halt> {
        let mut graph = self.empty_graph(bytes);
        self.add_root(&mut graph, &self.start).map(|_| graph)
    }

    pub fn add_root(&self, graph: &mut StateGraph, state: &State) -> Result<StateId, Halt> {
        Ok(graph.add(None, &self.engine.encode(state), self.game.standing_at_sight(state, &self.stop)?)?)
    }

    pub fn state(&self, graph: &StateGraph, id: StateId) -> State {
        self.engine.decode(graph.words(id))
    }

    pub fn find(&self, graph: &StateGraph, state: &State) -> Option<StateId> {
        graph.find(&self.engine.encode(state))
    }

    /// The states through which one was first reached, from a root up to itself.
    pub fn way_to(&self, graph: &StateGraph, id: StateId) -> Vec<State> {
        let mut states: Vec<State> = graph.ancestry(id).map(|id| self.state(graph, id)).collect();
        states.reverse();
        states
    }

    /// Adds a move of the reference evaluator, to a graph that the engine does not grow. A state that has no move is
    /// seen to end the game at once.
    pub fn add_move(&self, graph: &mut StateGraph, from: StateId, played: &Move) -> Result<Link, Halt> {
        self.stop.check()?;
        let words = self.engine.encode(&played.state);
        let is_needed = graph.find(&words).is_none_or(|known| graph.phase(known) == Phase::Solved);
        let standing = if is_needed { self.game.standing(&played.state, &self.stop)? } else { Standing::Open };
        Ok(graph.add_move(from, cost_of(&self.game, played.gain), &words, standing)?)
    }

    /// Narrows the graph's values. No limit stops this: what has been grown is worth valuing.
    pub fn propagate(&self, graph: &mut StateGraph) -> Result<(), Error> {
        Ok(graph.propagate(&Stop::default()).map_err(|obstacle| self.explain(graph, obstacle))?)
    }

    pub fn explain(&self, graph: &StateGraph, obstacle: Obstacle) -> Halt {
        match obstacle {
            Obstacle::Stopped(reason) => reason.into(),
            Obstacle::Cycle(ids) => {
                endless(&self.game, &ids.into_iter().map(|id| self.state(graph, id)).collect::<Vec<_>>()).into()
            }
            Obstacle::Refuted(id) => {
                let board = self.game.board_rows(&self.state(graph, id)).join("\n    ");
                Error::new(ErrorKind::Rule, "a hint is unsound, so the values that rest on it may be wrong")
                    .with_note(format!("this board has a better solution than the hints allow:\n    {board}"))
                    .with_help("`gridply audit` finds the hint, and `--without` switches it off")
                    .into()
            }
        }
    }

    /// Shows `visit` the states from the start, breadth first, and follows the moves that it gives. If it gives `None`,
    /// the walk ends with the way to that state.
    pub fn walk(
        &self,
        mut visit: impl FnMut(&State) -> Result<Option<Vec<Move>>, Halt>,
    ) -> Result<Option<Vec<State>>, Halt> {
        let mut graph = self.start_graph(self.options.memory / 2)?;
        for id in (0..).map(StateId::new) {
            if id.index() == graph.len() {
                break;
            }
            self.stop.check()?;
            if self.options.node_limit.is_some_and(|limit| id.index() as u64 >= limit) {
                return Err(StopReason::Nodes.into());
            }
            let Some(moves) = visit(&self.state(&graph, id))? else { return Ok(Some(self.way_to(&graph, id))) };
            for played in moves {
                graph.add(Some(id), &self.engine.encode(&played.state), Standing::Open)?;
            }
        }
        Ok(None)
    }
}
