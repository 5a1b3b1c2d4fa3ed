//! Choosing among the candidates that stand, so that each one chosen saves work beside all the others.

use super::candidate::CandidateHint;
use super::scales::{Scales, Weighing};
use crate::model::Stop;

/// A smaller saving may be no more than luck in breaking ties.
const LEAST_SAVING: f64 = 1.15;

fn is_worthwhile(weighing: &Weighing) -> bool {
    weighing.saving.factor() >= LEAST_SAVING && !weighing.is_slower && !weighing.is_wrong
}

/// The candidates that cost next to nothing to try.
pub(super) fn without_tables(candidates: &[CandidateHint]) -> Vec<usize> {
    let is_light = |hint: &CandidateHint| hint.stands() && !hint.has_tables && !hint.kind.skips_detours();
    (0..candidates.len()).filter(|&place| is_light(&candidates[place])).collect()
}

/// In the order in which they were chosen. Once the time is up, it goes by what has been measured.
pub(super) fn select(scales: &mut Scales, candidates: &[CandidateHint], stop: &Stop) -> Vec<usize> {
    let standing = (0..candidates.len()).filter(|&place| candidates[place].stands());
    // A `commute` is measured by another algorithm, which needs the other hints to get anywhere.
    let (commutes, others) = standing.partition(|&place| candidates[place].kind.skips_detours());
    let mut chosen = extend(scales, candidates, Vec::new(), others, stop);
    if chosen.is_empty() {
        // A level may be out of reach of every single hint.
        chosen = thinned(scales, candidates, without_tables(candidates), stop).unwrap_or_default();
    }
    extend(scales, candidates, chosen, commutes, stop)
}

/// Adds the one that saves most, for as long as any saves enough.
fn extend(
    scales: &mut Scales,
    candidates: &[CandidateHint],
    mut chosen: Vec<usize>,
    mut pool: Vec<usize>,
    stop: &Stop,
) -> Vec<usize> {
    loop {
        let mut best: Option<(u64, usize)> = None;
        pool.retain(|&place| {
            let set = [&chosen[..], &[place]].concat();
            let Some(weighing) = scales.weigh(candidates, &set, Some(place), stop) else { return false };
            let saved = weighing.saving.without.saturating_sub(weighing.saving.with);
            if is_worthwhile(&weighing) && best.is_none_or(|(to_beat, _)| saved > to_beat) {
                // A later candidate is less simple, so it must do clearly better.
                best = Some((saved + weighing.saving.with / 20, place));
            }
            is_worthwhile(&weighing) || weighing.is_blind
        });
        let Some((_, best)) = best else { return chosen };
        pool.retain(|&place| place != best);
        if let Some(larger) = thinned(scales, candidates, [&chosen[..], &[best]].concat(), stop) {
            chosen = larger;
        }
    }
}

/// Drops the one that saves least, until each saves enough. `None` if time ran out first.
fn thinned(scales: &mut Scales, candidates: &[CandidateHint], mut set: Vec<usize>, stop: &Stop) -> Option<Vec<usize>> {
    loop {
        let weigh = |&place: &usize| Some((place, scales.weigh(candidates, &set, Some(place), stop)?));
        let weighings: Vec<(usize, Weighing)> = set.iter().rev().map(weigh).collect::<Option<_>>()?;
        let idle = weighings.into_iter().filter(|(_, weighing)| !is_worthwhile(weighing));
        match idle.min_by(|a, b| a.1.saving.factor().total_cmp(&b.1.saving.factor())) {
            Some((weakest, _)) => set.retain(|&place| place != weakest),
            None => return Some(set),
        }
    }
}
