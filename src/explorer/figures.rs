//! The level at a glance, worked out once beside the solver.

use std::time::Duration;

use super::open_level::OpenLevel;
use super::wire::{DepthCounts, IdlePieces, Needed, Solutions};
use super::{limited, lock};
use crate::design::analysis::{Census, OptimalLines, idle_pieces, needed_moves};
use crate::model::Halt;
use crate::solve::{Session, Status};
use crate::space::Interval;

/// The time for each figure.
const TIME: Duration = Duration::from_secs(4);
/// The most states on optimal lines that are added to the graph.
const MOST_SHOWN: usize = 2000;

impl OpenLevel {
    pub fn work_out_figures(&self) {
        let session = || {
            let time = self.session.options.time_limit.map_or(TIME, |limit| limit.min(TIME));
            // A deadline leaves some time for the figures after this one.
            limited(&self.session, self.at_most(2 * time) / 2, &self.closed)
        };
        let worked = Census::take(&session()).and_then(|census| {
            lock(&self.shared).figures.census = Some(depth_counts(&census));
            // One that is incomplete is of no more use, and holds much memory.
            self.count_solutions(session, Some(census).filter(|census| census.stopped_by.is_none()))
        });
        let mut shared = lock(&self.shared);
        shared.figures.finished = true;
        if let Err(Halt::Failed(error)) = worked {
            shared.fault.get_or_insert(error);
        }
    }

    fn count_solutions(&self, session: impl Fn() -> Session, census: Option<Census>) -> Result<(), Halt> {
        let all = session().solve_all(0)?;
        if all.solution.status.is_proved() {
            lock(&self.shared).figures.solutions = Some(Solutions { count: all.count, exact: all.count_exact });
        }
        let Some(value) = all.solution.value else { return Ok(()) };
        let mut candidates = all.solution.moves;
        if all.solution.status == Status::Optimal {
            match self.optimal_lines(&session(), value) {
                Ok(lines) => {
                    candidates = lines.needed(candidates);
                    lock(&self.shared).figures.needed_by_optimal = Some(candidates.clone());
                }
                Err(Halt::Stopped(_)) => {}
                Err(failed) => return Err(failed),
            }
        }
        let needed = needed_moves(&session(), census.as_ref(), candidates)?;
        lock(&self.shared).figures.needed = Some(Needed { moves: needed.found, complete: needed.stopped_by.is_none() });
        if all.solution.status == Status::Optimal {
            let idle = idle_pieces(&session(), &self.written, value)?;
            lock(&self.shared).figures.idle =
                Some(IdlePieces { pieces: idle.found, complete: idle.stopped_by.is_none() });
        }
        Ok(())
    }

    /// Also adds them to the graph, so that the page can go from one to the next.
    fn optimal_lines(&self, session: &Session, value: i64) -> Result<OptimalLines, Halt> {
        let mut to_show = 0..MOST_SHOWN;
        OptimalLines::walk(session, value, |state, remaining, _| {
            if to_show.next().is_some() {
                let mut shared = lock(&self.shared);
                for id in shared.add_line(session, std::slice::from_ref(state))? {
                    remaining.inspect(|&cost| shared.graph.narrow(id, Interval::exactly(cost)));
                }
            }
            Ok(())
        })
    }
}

pub(super) fn depth_counts(census: &Census) -> DepthCounts {
    let (states, lost) = census.by_depth().into_iter().unzip();
    DepthCounts { states, lost, complete: census.stopped_by.is_none() }
}
