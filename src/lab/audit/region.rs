//! The states that some roots can reach, with their values, worked out with no hint.

use std::borrow::Borrow;

use crate::model::{Halt, Purpose, StopReason};
use crate::reference::State;
use crate::solve::Session;
use crate::space::{Grower, StateGraph};

pub(super) struct Region {
    pub graph: StateGraph,
    /// There is no frontier, so every value is exact.
    pub is_closed: bool,
}

impl Region {
    /// Follows the moves until there are more than `room` states, or half of the session's memory is taken.
    pub fn explore(
        session: &Session,
        roots: impl IntoIterator<Item = impl Borrow<State>>,
        room: usize,
    ) -> Result<Self, Halt> {
        let mut graph = session.empty_graph(session.options.memory / 2);
        let grow = || {
            for root in roots {
                session.stop.check()?;
                session.add_root(&mut graph, root.borrow())?;
            }
            Grower::new(&*session.engine, Purpose::Plain, &session.stop).grow(&mut graph, room)
        };
        let is_closed = match grow() {
            Err(Halt::Stopped(StopReason::Memory)) => false,
            grown => grown?,
        };
        session.propagate(&mut graph)?;
        Ok(Self { graph, is_closed })
    }
}
