//! The earliest move after which there is no solution.

use super::Census;
use crate::model::{Halt, StopReason};
use crate::solve::{Session, Status};
use crate::space::{Phase, StateId};

/// The most states beyond what the census has valued that are settled by searching.
const MOST_SEARCHES: usize = 200;

impl Census {
    /// The fewest moves that lose a level which has a solution; none if it cannot be lost.
    pub(super) fn first_mistake(&self, session: &Session) -> Result<Vec<String>, Halt> {
        let too_large = self.stopped_by.unwrap_or(StopReason::Nodes);
        let mut searches = 0..MOST_SEARCHES;
        // States are in order of depth, so the first that is lost comes straight after one that is not.
        for id in self.graph.ids().skip(1).filter(|&id| !self.is_solvable(id)) {
            if self.is_lost(id) {
                return self.moves_to(session, id);
            }
            searches.next().ok_or(too_large)?;
            let mut from_there = session.at(&self.state(id));
            from_there.options.any = true;
            let solution = from_there.solve()?;
            match solution.status {
                Status::Unsolvable => return self.moves_to(session, id),
                Status::Unknown => return Err(solution.stopped_by.unwrap_or(too_large).into()),
                Status::Optimal | Status::Found => {}
            }
        }
        let is_open = self.graph.ids().any(|id| self.graph.phase(id) == Phase::Frontier);
        if is_open { Err(too_large.into()) } else { Ok(Vec::new()) }
    }

    fn moves_to(&self, session: &Session, id: StateId) -> Result<Vec<String>, Halt> {
        let states: Vec<_> = self.graph.ancestry(id).map(|id| self.state(id)).collect();
        let (game, stop, mut moves) = (&session.game, session.stop.with_grace(), Vec::new());
        for pair in states.windows(2).rev() {
            moves.extend(game.find_move(&pair[1], &pair[0], &stop)?.map(|played| game.notation(&played)));
        }
        Ok(moves)
    }
}
