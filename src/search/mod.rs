//! Searching a [`Problem`]: one file a strategy, all sharing one [`SearchRun`]. Values are costs, so a score is negative.

mod auto;
mod beam;
mod best_first;
mod count;
mod exhaustive;
mod expander;
mod ida;
mod improver;
mod meter;
mod nrpa;
mod path;
mod reached;
mod report;
mod run;
mod sequences;
mod settings;
mod share;
mod shortener;
mod shortlist;
mod snapshot;
mod split;
mod weight;

pub(crate) use count::count;
pub(crate) use report::{Counts, FoundPath, PassStats, SearchFailure, SearchProgress, SearchReport, SearchStats};
pub use report::{SearchPhase, TableStats};
pub(crate) use sequences::count_sequences;
pub(crate) use settings::Settings;
pub use settings::{Algorithm, Replacement};
pub(crate) use share::Share;
pub(crate) use snapshot::{BULK_REVISION, BulkReader, BulkWriter, Keeper, Resumed, SavedProver, Snapshot};
pub(crate) use split::{Split, split};
pub(crate) use weight::Weight;

use crate::model::{Nodes, Outcome, Problem, Purpose, Stop, StopReason, Traits, UNREACHABLE};
use best_first::{BestFirst, Priority};
use ida::Ida;
use improver::Improver;
use run::{GaveUp, SearchRun, ending};
use shortener::Shortener;

/// Finds the best solution that the limits allow, and proves what it can.
pub(crate) fn solve(problem: &dyn Problem, settings: &Settings, stop: &Stop) -> Result<SearchReport, SearchFailure> {
    conduct(SearchRun::new(problem, settings, stop))
}

fn conduct(run: SearchRun) -> Result<SearchReport, SearchFailure> {
    let mut stopped_by = ending(search(&run))?;
    if run.traits.maximising
        && run.best_cost().is_none()
        && matches!(stopped_by, Some(StopReason::Nodes | StopReason::Memory))
    {
        ending(path::play_greedily(&run))?;
    }
    let has_time = stopped_by == Some(StopReason::Memory) || run.settings.any && run.is_content();
    if has_time && !run.traits.maximising && !run.is_settled() && run.best_cost().is_some() {
        run.go_on();
        let shortened =
            ending(Shortener::new(&run).advance(run.work().min(100 * run.pace.grain) + run.pace.grain / 4))?;
        stopped_by = shortened.filter(|&reason| reason == StopReason::Interrupt).or(stopped_by);
    }
    Ok(run.report(stopped_by))
}

fn search<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    let mut nodes = Nodes::new(run.traits);
    let mut model = run.model(Purpose::Proof);
    model.start(&mut nodes)?;
    run.record(|stats| model.drain_cuts(&mut stats.cuts));
    drop(model);
    let start = nodes.get(0);
    if start.outcome() == Outcome::Goal {
        run.offer(FoundPath { cost: start.cost(), states: vec![start.state().to_vec()] });
    }
    run.prove(if start.outcome() == Outcome::Open { start.bound() } else { UNREACHABLE });
    if run.is_settled() {
        return Ok(());
    }
    let Traits { maximising, bounded, .. } = *run.traits;
    let saved = run.settings.keeper.and_then(Keeper::take_saved);
    match run.settings.algorithm {
        Algorithm::Auto => auto::search(run, saved),
        Algorithm::Ida => Ida::resume(run, saved)?.search(),
        Algorithm::AStar if !maximising || bounded => {
            if maximising {
                path::play_greedily(run)?;
            }
            BestFirst::resume(run, Priority::a_star(run), saved)?.search()
        }
        Algorithm::AStar | Algorithm::Bfs if maximising => exhaustive::search(run),
        Algorithm::AStar | Algorithm::Bfs => BestFirst::resume(run, Priority::Uniform, saved)?.search(),
        // What is left to gain is no guide by itself, so a narrow beam is the greedy way to a score.
        Algorithm::Greedy if maximising => Improver::new(run).beams_alone(),
        Algorithm::Greedy => BestFirst::new(run, Priority::Greedy)?.advance(u64::MAX),
        Algorithm::Beam => Improver::new(run).beams_alone(),
        Algorithm::Nrpa => Improver::new(run).rollouts_alone(),
    }
}

#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) use tests::solve_finely;
