//! Growing the graph through all states that the bounds allow on an optimal solution.
//!
//! A state that is reached at some cost is worth at least the optimum less that cost, and it lies on an optimal
//! solution only if it is worth no more. So its `least` is also all that a solution may still spend from there.

use std::collections::BTreeMap;

use super::Optima;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::HintKind;
use crate::model::{Cost, Halt, Problem, Purpose, StopReason};
use crate::solve::{Session, cost_of};
use crate::space::{Grower, Interval, LeasedVec, Link, Obstacle, Phase, StateGraph, StateId};

impl Session {
    /// The graph of the solutions whose value is `optimum`, which must have been proved.
    pub fn optima(&self, optimum: i64) -> Result<Optima, Halt> {
        let session = self.keeping(HintKind::cuts_no_optimum);
        let (mut graph, optimum) = (session.start_graph(self.options.memory)?, cost_of(&self.game, optimum));
        graph.narrow(StateId::START, Interval::at_least(optimum));
        session.sweep(&mut graph, optimum)?;
        match graph.propagate(&self.stop) {
            Ok(()) if graph.value(StateId::START).most == optimum => Ok(Optima { session, graph }),
            Ok(()) | Err(Obstacle::Refuted(_)) => Err(self.disproved().into()),
            Err(obstacle) => Err(session.explain(&graph, obstacle)),
        }
    }

    fn sweep(&self, graph: &mut StateGraph, optimum: Cost) -> Result<(), Halt> {
        let (mut grower, maximising) =
            (Grower::new(&*self.engine, Purpose::Proof, &self.stop), self.engine.traits().maximising);
        // Cheapest first expands each state once. Where costs are negative there is no such order, and rounds of
        // breadth first expand each at most once a round.
        let mut queue = BTreeMap::from([(0, LeasedVec::new(&graph.budget))]);
        queue.values_mut().try_for_each(|batch| batch.push((StateId::START, optimum)))?;
        let mut expanded = 0_u64;
        while let Some((rank, batch)) = queue.pop_first() {
            if maximising && rank > graph.len() as Cost {
                return Err(self.disproved().into());
            }
            for &(id, allowance) in batch.iter() {
                if graph.phase(id) != Phase::Frontier || allowance < graph.value(id).least {
                    continue;
                }
                expanded += 1;
                if self.options.node_limit.is_some_and(|limit| expanded > limit) {
                    return Err(StopReason::Nodes.into());
                }
                let mut first_new = graph.len();
                grower.expand(graph, id, allowance)?;
                for place in 0..graph.links(id).len() {
                    let Link { to, cost } = graph.links(id)[place];
                    let (left, is_new) = (allowance - cost, to.index() == first_new);
                    first_new += usize::from(is_new);
                    if graph.narrow(to, Interval::at_least(left)) || is_new {
                        let rank = if maximising { rank + 1 } else { optimum - left };
                        queue.entry(rank).or_insert_with(|| LeasedVec::new(&graph.budget)).push((to, left))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn disproved(&self) -> Error {
        Error::new(ErrorKind::Rule, "listing the solutions contradicts the optimum that the search found")
            .in_file(&self.game.script.sources[0].name, None)
            .with_help("a hint is probably unsound; `gridply audit` tests them")
    }
}
