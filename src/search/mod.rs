//! Searching a [`Problem`]: one file a strategy, all sharing one [`Run`]. Values are costs, so a score is negative.

mod best_first;
mod count;
mod exhaustive;
mod expander;
mod path;
mod queue;
mod report;
mod run;
mod sequences;
mod settings;

pub(crate) use count::count;
pub(crate) use report::{Counts, Failure, Pass, Progress, Report, Solution, Stats, TableStats};
pub(crate) use sequences::count_sequences;
pub(crate) use settings::Settings;
pub use settings::{Algorithm, Replacement};

use crate::model::{Nodes, Outcome, Problem, Purpose, Stop, UNREACHABLE};
use best_first::BestFirst;
use run::{Abort, Run, ending};

/// Finds the best solution that the limits allow, and proves what it can.
pub(crate) fn solve(problem: &dyn Problem, settings: &Settings, stop: &Stop) -> Result<Report, Failure> {
    let run = Run::new(problem, settings, stop);
    let stopped_by = ending(search(&run))?;
    Ok(run.report(stopped_by))
}

fn search<'a>(run: &'a Run<'a>) -> Result<(), Abort> {
    let mut nodes = Nodes::new(run.traits);
    let mut model = run.model(Purpose::Proof);
    model.start(&mut nodes)?;
    run.record(|stats| model.drain_cuts(&mut stats.cuts));
    drop(model);
    let start = nodes.get(0);
    if start.outcome() == Outcome::Goal {
        run.offer(Solution { cost: start.cost(), states: vec![start.state().to_vec()] });
    }
    run.prove(if start.outcome() == Outcome::Open { start.bound() } else { UNREACHABLE });
    if run.is_settled() {
        return Ok(());
    }
    if run.traits.maximising && (run.settings.algorithm == Algorithm::Bfs || !run.traits.bounded) {
        exhaustive::search(run)
    } else {
        BestFirst::new(run, run.settings.algorithm != Algorithm::Bfs)?.advance(u64::MAX)
    }
}
