//! Growing a graph by a model's moves.

use super::{DeadEnd, Interval, Phase, Standing, StateGraph, StateId, extend};
use crate::model::{Cost, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, UNREACHABLE};

/// A model that adds its moves to graphs. It sees that a state has no move only on expanding it, and it does not say
/// why a state is dead, so each such state counts as lost.
pub(crate) struct Grower<'a> {
    model: Box<dyn Model + 'a>,
    nodes: Nodes,
}

impl<'a> Grower<'a> {
    pub fn new(problem: &'a dyn Problem, purpose: Purpose, stop: &'a Stop) -> Self {
        Self { model: problem.model(purpose, stop), nodes: Nodes::new(problem.traits()) }
    }

    /// Gives a state the moves that may lead to a solution within `allowance`: all of them if that is [`UNREACHABLE`].
    pub fn expand(&mut self, graph: &mut StateGraph, id: StateId, allowance: Cost) -> Result<(), Halt> {
        graph.stop.check()?;
        self.nodes.truncate(0);
        self.nodes.push(Head::new(0, 0, Outcome::Open), graph.words(id));
        let expansion = self.model.expand(&mut self.nodes, Request { budget: allowance, ..Request::all(0) })?;
        graph.reopen(id);
        for child in (1..self.nodes.len()).map(|index| self.nodes.get(index)) {
            let standing = match child.outcome() {
                Outcome::Open => Standing::Open,
                Outcome::Goal => Standing::Solved(0),
                Outcome::Dead => Standing::Dead(DeadEnd::Lost),
            };
            let link = graph.prepare_move(id, child.cost(), child.state(), standing)?;
            if extend(graph.value(link.to).least, link.cost) <= allowance {
                graph.keep_move(id, link)?;
            }
        }
        if let Some(bonus) = expansion.finish {
            graph.narrow(id, Interval::exactly(bonus));
        }
        if allowance == UNREACHABLE {
            graph.close(id);
        }
        Ok(())
    }

    /// Expands the frontier breadth first, until the graph has more than `room` states. Says whether none is left.
    pub fn grow(&mut self, graph: &mut StateGraph, room: usize) -> Result<bool, Halt> {
        for id in (0..).map(StateId::new) {
            if id.index() == graph.len() {
                break;
            } else if graph.phase(id) != Phase::Frontier {
                continue;
            } else if graph.len() > room {
                return Ok(false);
            }
            self.expand(graph, id, UNREACHABLE)?;
        }
        Ok(true)
    }
}
