//! Real searches with all the passing hints and the table, compared with the exact values.

use fastrand::Rng;

use super::trial::{Fault, Trial};
use super::verdict::Verdict;
use crate::ir::HintId;
use crate::lab::extension::Extended;
use crate::model::{Halt, UNREACHABLE};
use crate::search::Algorithm;
use crate::solve::Session;
use crate::space::StateId;

pub(super) const NAME: &str = "(together)";
const STARTS: usize = 12;
const LEAST_NODES: usize = 1000;
const ALGORITHMS: [Algorithm; 3] = [Algorithm::Ida, Algorithm::AStar, Algorithm::Auto];

/// A search that meets its node limit must still have found nothing false.
pub(super) fn test(trial: &Trial, verdict: &mut Verdict, hints: &[HintId], random: &mut Rng) -> Result<(), Halt> {
    let mut session = trial.session.with_hints(hints);
    (session.options.node_limit, session.options.threads) =
        (Some(trial.room.min(LEAST_NODES + 4 * trial.graph.len()) as u64), 1);
    let mut starts = trial.subjects.to_vec();
    if starts.len() > STARTS {
        // Early states are few, but have the longest searches.
        let count = starts.len();
        let draw = |halvings: usize| trial.subjects[random.usize(..(count >> halvings).max(1))];
        starts = std::iter::once(starts[0]).chain((0..STARTS - 1).map(draw)).collect();
        starts.sort_unstable();
        starts.dedup();
        verdict.exhaustive = false;
    }
    for id in starts {
        let mut session = session.at(&trial.state(id));
        let fault = ALGORITHMS.into_iter().find_map(|algorithm| {
            session.options.algorithm = algorithm;
            search(trial, &session, verdict, id)
        });
        session.stop.check()?;
        verdict.count(true);
        if let Some(fault) = fault {
            trial.accuse(verdict, id, || fault);
        }
    }
    Ok(())
}

fn search(trial: &Trial, session: &Session, verdict: &mut Verdict, id: StateId) -> Option<Fault> {
    let report = match session.search(&Extended::new(trial.lab, session, &[])) {
        Ok(report) => report,
        Err(error) => return Some(Fault::raised(&error)),
    };
    verdict.exhaustive &= report.stopped_by.is_none();
    let (value, best) = (trial.most(id), report.best.map_or(UNREACHABLE, |best| best.cost));
    let claimed = if best < value { best } else { Some(report.bound.min(best)).filter(|&bound| bound > value)? };
    let (algorithm, hints) = (session.options.algorithm, session.hint_names().join(", "));
    let reason = format!(
        "`{algorithm}` with {hints} arrives at {}, but the true value is {}",
        trial.worth(claimed),
        trial.worth(value)
    );
    Some(Fault::new(Some(claimed), reason))
}
