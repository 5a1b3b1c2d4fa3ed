mod early;
mod faults;
mod graph;
mod limits;
mod long;
mod lookahead;
mod random;
mod tiles;

use super::run::{Pace, SearchRun};
use super::{Algorithm, SearchFailure, SearchReport, Settings, conduct};
use crate::model::{Problem, Stop};

/// Solves with threads, hand-overs and pauses coming after a few nodes rather than after many thousands.
pub(crate) fn solve_finely(problem: &dyn Problem, settings: &Settings) -> Result<SearchReport, SearchFailure> {
    conduct(fine_run(problem, settings, &Stop::default()))
}

fn fine_run<'a>(problem: &'a dyn Problem, settings: &'a Settings, stop: &'a Stop) -> SearchRun<'a> {
    let mut run = SearchRun::new(problem, settings, stop);
    run.pace = Pace { batch: 2, grain: 12 };
    run
}

/// All but the one that is content with its first solution.
fn persistent_algorithms() -> impl Iterator<Item = Algorithm> {
    Algorithm::ALL.iter().copied().filter(|&algorithm| algorithm != Algorithm::Greedy)
}
