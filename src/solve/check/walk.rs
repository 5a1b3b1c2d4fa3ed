//! A breadth-first walk on the reference evaluator, which knows each move's rule and notation.

use crate::model::{Halt, Problem, StopReason};
use crate::reference::{Move, State};
use crate::solve::Session;
use crate::table::{Budget, Full, StateSet};

pub(super) struct Walk<'a> {
    session: &'a Session,
    /// Beside each state: its parent's index, and the place of the move among all of the parent's.
    states: StateSet,
    visited: u32,
}

impl<'a> Walk<'a> {
    pub fn new(session: &'a Session) -> Result<Self, StopReason> {
        let budget = Budget::new(session.options.memory);
        let states = StateSet::with_data(session.engine.traits().state_words, 1, &budget);
        let mut walk = Self { session, states, visited: 0 };
        walk.add(&session.start, 0)?;
        Ok(walk)
    }

    /// Visits the next state.
    pub fn advance(&mut self) -> Result<Option<State>, StopReason> {
        if self.visited as usize == self.states.len() {
            return Ok(None);
        }
        self.session.stop.check()?;
        if self.session.options.node_limit.is_some_and(|limit| u64::from(self.visited) >= limit) {
            return Err(StopReason::Nodes);
        }
        self.visited += 1;
        Ok(Some(self.state(self.visited - 1)))
    }

    /// Queues the state that the current one's move number `place` leads to.
    pub fn add(&mut self, state: &State, place: usize) -> Result<(), StopReason> {
        let (index, is_new) =
            self.states.insert(&self.session.engine.encode(state)).map_err(|Full| StopReason::Memory)?;
        if is_new {
            self.states.data_mut(index)[0] = u64::from(self.visited.saturating_sub(1)) << 32 | place as u64;
        }
        Ok(())
    }

    /// The moves that lead to the current state.
    pub fn path(&self) -> Result<Vec<String>, Halt> {
        let (mut path, mut index) = (Vec::new(), self.visited - 1);
        while index != 0 {
            let data = self.states.data(index)[0];
            index = (data >> 32) as u32;
            let moves: Vec<Move> = self.session.game.moves(&self.state(index), &self.session.stop)?;
            path.push(self.session.game.notation(&moves[data as u32 as usize]));
        }
        path.reverse();
        Ok(path)
    }

    fn state(&self, index: u32) -> State {
        self.session.engine.decode(self.states.get(index))
    }
}
