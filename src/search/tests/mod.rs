mod early;
mod faults;
mod graph;
mod limits;
mod random;
mod tiles;

use super::run::{Pace, SearchRun};
use super::{SearchFailure, SearchReport, Settings, conduct};
use crate::model::{Problem, Stop};

/// Solves with threads, hand-overs and pauses coming after a few nodes rather than after many thousands.
pub(crate) fn solve_finely(problem: &dyn Problem, settings: &Settings) -> Result<SearchReport, SearchFailure> {
    let stop = Stop::default();
    let mut run = SearchRun::new(problem, settings, &stop);
    run.pace = Pace { batch: 2, grain: 12 };
    conduct(run)
}
