//! Real searches with all the passing hints and the table, compared with the exact values.

use fastrand::Rng;

use super::effort::{Effort, each};
use super::trial::{Fault, Inquiry, Trial};
use crate::ir::HintId;
use crate::model::{Halt, UNREACHABLE};
use crate::search::Algorithm;
use crate::solve::Session;
use crate::space::StateId;

pub(super) const NAME: &str = "(together)";
const STARTS: usize = 12;
const LEAST_NODES: usize = 1000;
const ALGORITHMS: [Algorithm; 3] = [Algorithm::Ida, Algorithm::AStar, Algorithm::Auto];

/// A search that meets its node limit must still have found nothing false.
pub(super) fn test(inquiry: &mut Inquiry, hints: &[HintId], effort: Effort, random: &mut Rng) -> Result<(), Halt> {
    let (trial, session) = (inquiry.trial, inquiry.trial.session.with_hints(hints));
    let mut starts = trial.subjects.to_vec();
    if starts.len() > STARTS {
        // Early states are few, but have the longest searches.
        let count = starts.len();
        let draw = |halvings: usize| trial.subjects[random.usize(..(count >> halvings).max(1))];
        starts = std::iter::once(starts[0]).chain((0..STARTS - 1).map(draw)).collect();
        starts.sort_unstable();
        starts.dedup();
        inquiry.verdict.exhaustive = false;
    }
    let search_from = |&id: &StateId| {
        let session = session.at(&trial.state(id));
        ALGORITHMS
            .into_iter()
            .try_fold(true, |all, algorithm| Ok(all & search(trial, &session, effort, algorithm, id)?))
    };
    let results: Vec<Result<bool, Fault>> = each(&session, &starts, search_from);
    session.stop.check()?;
    for (id, result) in starts.into_iter().zip(results) {
        inquiry.verdict.count(true, trial.is_solvable(id));
        match result {
            Ok(finished) => inquiry.verdict.exhaustive &= finished,
            Err(fault) => inquiry.refute(id, || fault),
        }
    }
    Ok(())
}

/// Says whether the search finished.
fn search(trial: Trial, session: &Session, effort: Effort, algorithm: Algorithm, id: StateId) -> Result<bool, Fault> {
    let nodes = trial.room.min(LEAST_NODES + 4 * trial.graph().len()) as u64;
    let report = effort.search(session, algorithm, nodes).map_err(|error| Fault::raised(&error))?;
    let (value, best) = (trial.most(id), report.best.map_or(UNREACHABLE, |best| best.cost));
    if best >= value && report.bound.min(best) <= value {
        return Ok(report.stopped_by.is_none());
    }
    let (claimed, hints) = (if best < value { best } else { report.bound.min(best) }, session.hint_names().join(", "));
    let reason = format!("`{algorithm}` with {hints} arrives at {}, but {}", trial.worth(claimed), trial.truth(id));
    Err(Fault::new(Some(claimed), reason))
}
