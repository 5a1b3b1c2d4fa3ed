//! Finding many solutions of a large level. A false hint hides just those that would refute it, so each is left out in
//! turn. Whatever is found is replayed, and then it no longer matters which hints found it.

use super::effort::{Effort, each, replayed};
use crate::ir::{HintId, HintKind};
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::search::{Algorithm, FoundPath};
use crate::solve::{PlayedGame, Session};

/// While nothing is found, the work grows by this factor: so many times, or for as long as a time limit allows.
const GROWTH: u64 = 4;
const RETRIES: usize = 2;

#[derive(Clone)]
struct Scout {
    hints: Vec<HintId>,
    algorithm: Algorithm,
    best: Cost,
    /// More work would change nothing.
    is_spent: bool,
}

/// Different solutions, the best first.
pub(super) fn solutions(session: &Session, hints: &[HintId], effort: Effort) -> Result<Vec<PlayedGame>, Halt> {
    let mut found: Vec<FoundPath> = Vec::new();
    let mut send = |scouts: &mut [Scout], nodes: u64| {
        let share = nodes / scouts.len().max(1) as u64;
        let search = |scout: &Scout| {
            let session =
                (!scout.is_spent && session.stop.check().is_ok()).then(|| session.with_hints(&scout.hints))?;
            // An error is for the tests of the hints to meet.
            effort.search(&session, scout.algorithm, share).ok()
        };
        let reports = each(session, scouts, search);
        for (scout, report) in scouts.iter_mut().zip(reports) {
            scout.is_spent = report.as_ref().is_none_or(|report| report.stopped_by.is_none());
            let Some(path) = report.and_then(|report| report.best) else { continue };
            scout.best = scout.best.min(path.cost);
            found.extend((!found.contains(&path)).then_some(path));
        }
        !found.is_empty()
    };

    let algorithms = [Algorithm::Auto, Algorithm::Beam, Algorithm::Nrpa];
    let scout =
        |hints: &Vec<HintId>, algorithm| Scout { hints: hints.clone(), algorithm, best: UNREACHABLE, is_spent: false };
    let choices = choices(session, hints);
    let mut scouts: Vec<Scout> = choices.iter().flat_map(|hints| algorithms.map(|way| scout(hints, way))).collect();
    let (mut nodes, mut retries) = (effort.nodes, 0);
    // Under a short time limit, each gets at least a brief turn.
    if session.stop.remaining().is_some() {
        send(&mut scouts, nodes / GROWTH.pow(2));
    }
    while !send(&mut scouts, nodes) {
        scouts.retain(|scout| {
            !scout.is_spent && scout.hints.len() + 1 >= hints.len() && scout.algorithm != Algorithm::Nrpa
        });
        if scouts.is_empty() || retries >= RETRIES && session.stop.remaining().is_none() {
            return Ok(Vec::new());
        }
        (nodes, retries) = (nodes.saturating_mul(GROWTH), retries + 1);
    }

    // The best way to do without each hint goes on, and also tries for a proof. A tie goes to the one with more hints.
    let mut finalists: Vec<Scout> = Vec::new();
    for hint in hints {
        let Some(best) = scouts.iter().filter(|scout| !scout.hints.contains(hint)).min_by_key(|scout| scout.best)
        else {
            continue;
        };
        for algorithm in [best.algorithm, Algorithm::Auto].into_iter().filter(|_| !best.is_spent) {
            let is_known = finalists.iter().any(|other| (&other.hints, other.algorithm) == (&best.hints, algorithm));
            finalists.extend((!is_known).then(|| scout(&best.hints, algorithm)));
        }
    }
    send(&mut finalists, 2 * effort.nodes);
    found.sort_by_key(|path| path.cost);
    let is_in_time = |(place, _): &(usize, &FoundPath)| *place == 0 || session.stop.check().is_ok();
    found.iter().enumerate().take_while(is_in_time).map(|(_, path)| replayed(session, path)).collect()
}

/// All the hints; all but one; those that claim nothing, with one bound or with none; those that rank states; none.
fn choices(session: &Session, hints: &[HintId]) -> Vec<Vec<HintId>> {
    let all = session.game.script.select(hints);
    let keeping = |keep: &dyn Fn(HintId) -> bool| hints.iter().copied().filter(|&hint| keep(hint)).collect();
    let harmless = all.keeping(|kind| !kind.makes_a_claim());
    let mut choices: Vec<Vec<HintId>> = vec![hints.to_vec()];
    let but_one = hints.iter().map(|&left_out| keeping(&|hint| hint != left_out));
    let alone = all.bounds().map(|(bound, _)| keeping(&|hint| hint == bound || harmless.contains(&hint)));
    for choice in but_one.chain(alone).chain([all.keeping(HintKind::ranks_states), harmless.clone(), Vec::new()]) {
        choices.extend((!choices.contains(&choice)).then_some(choice));
    }
    choices
}
