//! A search for any solution at all. Thresholds can rise for ever round a cycle; this ends when the states run out.

use crate::model::{Outcome, Purpose, StopReason, UNREACHABLE};
use crate::search::expander::Expander;
use crate::search::reached::Reached;
use crate::search::run::{GaveUp, LIMITLESS, SearchRun};
use crate::table::hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SweepResult {
    /// There is a solution, or else the run now knows that there is none.
    Decided,
    OutOfWork,
    OutOfMemory,
}

pub(super) fn sweep<'a>(run: &'a SearchRun<'a>, quota: u64) -> Result<SweepResult, GaveUp> {
    run.enter("sweep");
    match breadth_first(run, quota) {
        Err(GaveUp::Stopped(StopReason::Memory)) => Ok(SweepResult::OutOfMemory),
        result => result,
    }
}

fn breadth_first<'a>(run: &'a SearchRun<'a>, quota: u64) -> Result<SweepResult, GaveUp> {
    let mut expander = Expander::new(run, Purpose::Guided);
    let (mut reached, mut key) = (Reached::new(run, run.traits.state_words, 0), Vec::new());
    expander.start()?;
    let (mut next, mut depth, mut layer_end) = (0, 0, 1);
    loop {
        for number in 0..expander.child_count() {
            key.clear();
            let (key, child) = (expander.push_representative(number, &mut key), expander.child(number));
            if child.outcome() == Outcome::Goal {
                return Ok(SweepResult::Decided);
            }
            reached.arrive(child.state(), (key, hash(key)), 0, child.cost())?;
        }
        if next == reached.states.len() {
            run.prove(UNREACHABLE);
            return Ok(SweepResult::Decided);
        }
        if expander.meter.work() >= quota {
            return Ok(SweepResult::OutOfWork);
        }
        if next == layer_end {
            (depth, layer_end) = (depth + 1, reached.states.len());
        }
        if expander.expand(reached.states.get(next as u32), depth, LIMITLESS)?.finish.is_some() {
            return Ok(SweepResult::Decided);
        }
        next += 1;
    }
}
