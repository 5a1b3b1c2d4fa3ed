//! All the states that a level can reach, as far as the limits allow, with their values. No hint takes part.

use crate::model::{Halt, Purpose, StopReason, UNREACHABLE};
use crate::reference::State;
use crate::solve::Session;
use crate::space::{Grower, Phase, StateGraph, StateId};

/// Unless there is a node limit. With their moves they take a few hundred megabytes.
const MOST_STATES: u64 = 2_000_000;

pub(crate) struct Census {
    /// With the engine that encoded the states.
    session: Session,
    /// Grown breadth first.
    pub(in crate::design) graph: StateGraph,
    /// Why there may be more states.
    pub stopped_by: Option<StopReason>,
}

impl Census {
    pub fn take(session: &Session) -> Result<Self, Halt> {
        let session = session.keeping(|_| false);
        let most = usize::try_from(session.options.node_limit.unwrap_or(MOST_STATES)).unwrap_or(usize::MAX);
        let mut graph = session.start_graph(session.options.memory / 2)?;
        let stopped_by = match Grower::new(&*session.engine, Purpose::Plain, &session.stop).grow(&mut graph, most) {
            Err(Halt::Stopped(reason)) => Some(reason),
            grown => (!grown?).then_some(StopReason::Nodes),
        };
        session.propagate(&mut graph)?;
        Ok(Self { session, graph, stopped_by })
    }

    pub(super) fn state(&self, id: StateId) -> State {
        self.session.state(&self.graph, id)
    }

    pub(super) fn is_lost(&self, id: StateId) -> bool {
        self.graph.value(id).least == UNREACHABLE
    }

    pub(super) fn is_solvable(&self, id: StateId) -> bool {
        self.graph.value(id).most < UNREACHABLE
    }

    /// The state's place, if it is known to have a solution.
    pub(super) fn find_solvable(&self, state: &State) -> Option<StateId> {
        self.session.find(&self.graph, state).filter(|&id| self.is_solvable(id))
    }

    /// The states, and those of them that are known to be lost.
    pub fn totals(&self) -> (u64, u64) {
        (self.graph.len() as u64, self.graph.ids().filter(|&id| self.is_lost(id)).count() as u64)
    }

    /// The same for each depth, as far as it has all its states.
    pub fn by_depth(&self) -> Vec<(u64, u64)> {
        let (mut depths, mut first) = (Vec::new(), StateId::START);
        // Each depth follows the one before, and is whole if that has been expanded.
        let mut is_next_whole = true;
        for id in self.graph.ids() {
            if self.graph.ancestry(id).nth(1).is_none_or(|parent| parent >= first) {
                if !is_next_whole {
                    break;
                }
                first = id;
                depths.push((0, 0));
            }
            if let Some((states, lost)) = depths.last_mut() {
                (*states, *lost) = (*states + 1, *lost + u64::from(self.is_lost(id)));
            }
            is_next_whole &= self.graph.phase(id) != Phase::Frontier;
        }
        depths
    }
}
