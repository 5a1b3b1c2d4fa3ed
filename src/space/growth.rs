//! Growing a graph by a model's moves.

use std::collections::VecDeque;

use fastrand::Rng;

use super::{DeadEnd, Interval, Phase, Standing, StateGraph, StateId, extend};
use crate::model::{Cost, Expansion, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, UNREACHABLE};

/// A model that adds its moves to graphs. It sees that a state has no move only on expanding it, and it does not say
/// why a state is dead, so each such state counts as lost.
pub(crate) struct Grower<'a> {
    model: Box<dyn Model + 'a>,
    nodes: Nodes,
    stop: &'a Stop,
}

impl<'a> Grower<'a> {
    pub fn new(problem: &'a dyn Problem, purpose: Purpose, stop: &'a Stop) -> Self {
        Self { model: problem.model(purpose, stop), nodes: Nodes::new(problem.traits()), stop }
    }

    /// Gives a state the moves that may lead to a solution within `allowance`: all of them if that is [`UNREACHABLE`].
    pub fn expand(&mut self, graph: &mut StateGraph, id: StateId, allowance: Cost) -> Result<(), Halt> {
        let expansion = self.generate(graph.words(id), allowance)?;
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

    /// Expands the states that some roots lead to, nearest first, until it has added so many moves. Each group of
    /// roots waits until the one before leads to nothing more.
    pub fn grow_from(
        &mut self,
        graph: &mut StateGraph,
        roots: impl IntoIterator<Item = Vec<StateId>>,
        mut moves: usize,
    ) -> Result<(), Halt> {
        let (mut roots, mut waiting, mut is_seen) = (roots.into_iter(), VecDeque::new(), Vec::new());
        while moves > 0 {
            if waiting.is_empty() {
                waiting.extend(roots.next().into_iter().flatten());
            }
            let Some(id) = waiting.pop_front() else { break };
            is_seen.resize(graph.len(), false);
            if std::mem::replace(&mut is_seen[id.index()], true) {
                continue;
            } else if graph.phase(id) == Phase::Frontier {
                self.expand(graph, id, UNREACHABLE)?;
                moves = moves.saturating_sub(graph.links(id).len());
            }
            waiting.extend(graph.links(id).iter().map(|link| link.to));
        }
        Ok(())
    }

    /// Plays at random from a state, as long as the game goes on, and gives up to `most` states of that game. They are
    /// added without their moves.
    pub fn wander(
        &mut self,
        graph: &mut StateGraph,
        from: StateId,
        most: usize,
        random: &mut Rng,
    ) -> Result<Vec<StateId>, Halt> {
        let mut line = vec![from];
        while let Some(&last) = line.last().filter(|_| line.len() < most) {
            self.generate(graph.words(last), UNREACHABLE)?;
            let open = (1..self.nodes.len())
                .map(|index| self.nodes.get(index))
                .filter(|child| child.outcome() == Outcome::Open);
            let Some(child) = random.choice(open.collect::<Vec<_>>()) else { break };
            line.push(graph.add(Some(last), child.state(), Standing::Open)?);
        }
        Ok(line)
    }

    /// Leaves a state in `nodes`, and its children after it.
    fn generate(&mut self, words: &[u64], allowance: Cost) -> Result<Expansion, Halt> {
        self.stop.check()?;
        self.nodes.truncate(0);
        self.nodes.push(Head::new(0, 0, Outcome::Open), words);
        self.model.expand(&mut self.nodes, Request { budget: allowance, ..Request::all(0) })
    }
}
