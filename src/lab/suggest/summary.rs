//! Putting what became of each candidate into the result.

use std::cmp::Reverse;

use super::candidate::CandidateHint;
use super::findings::{AuditReach, Suggestion, Suggestions};
use super::scales::{Scales, Weighing};
use super::specimen::Specimen;
use super::variations::unseen_colours;
use crate::ir::{FAR, HintKind};
use crate::lab::Verdict;
use crate::solve::{grouped, plural};

pub(super) const UNTESTED: &str = "no audit could have refuted it";

pub(super) fn findings(
    scales: &mut Scales,
    specimens: &[Specimen],
    candidates: Vec<CandidateHint>,
    chosen: &[usize],
    together: bool,
) -> Suggestions {
    let mut found = Suggestions { tried: candidates.len(), ..Suggestions::default() };
    found.together = scales.recall(&candidates, chosen, None).map(|weighing| weighing.saving);
    for (place, candidate) in candidates.iter().enumerate().filter(|(_, candidate)| candidate.refutation.is_none()) {
        if let Some(weighing) =
            chosen.contains(&place).then(|| scales.recall(&candidates, chosen, Some(place))).flatten()
        {
            let passes = &candidate.passes;
            let audit = AuditReach {
                states: passes.values().map(|pass| pass.0).sum(),
                levels: passes.len(),
                exhausted_levels: passes.values().filter(|pass| pass.1).count(),
                given_levels: passes.keys().filter(|&&place| specimens[place].is_given()).count(),
                together,
            };
            found.passed.push(Suggestion {
                hint: candidate.name.clone(),
                kind: candidate.kind.keyword(),
                text: candidate.text.clone(),
                claim: candidate.claim.clone(),
                saving: (weighing.saving.factor() * 100.0).floor() / 100.0,
                at_least: weighing.saving.at_least,
                measured: weighing.saving,
                audit,
            });
        } else if !candidate.passes.is_empty() && (candidate.has_tables || !candidate.is_long_shot) {
            let alone = scales.recall(&candidates, &[place], Some(place));
            let beside = scales.recall(&candidates, &[chosen, &[place]].concat(), Some(place));
            let reason = candidate.doubt.clone().unwrap_or_else(|| why_not(alone, beside));
            found.set_aside.push((candidate.line().to_owned(), reason));
        }
    }
    found.passed.sort_by(|a, b| b.saving.total_cmp(&a.saving));

    let mut refuted = Vec::from_iter(candidates.into_iter().filter(|candidate| !candidate.is_long_shot));
    refuted.sort_by_key(|candidate| Reverse(candidate.passes.len()));
    found.refuted.extend(refuted.into_iter().filter_map(refutation));
    found
}

fn refutation(candidate: CandidateHint) -> Option<(String, Verdict)> {
    let mut verdict = candidate.refutation?;
    // Nobody wrote `far` into this hint, so its number would say nothing.
    if let Some(found) = verdict.counterexample.as_mut().filter(|found| found.claimed >= Some(FAR))
        && let Some((_, truth)) = found.reason.split_once(", but ").filter(|_| candidate.kind == HintKind::Bound)
    {
        found.reason = format!("it claims that there is no solution, but {truth}");
    }
    Some((candidate.text, verdict))
}

fn why_not(alone: Option<Weighing>, beside: Option<Weighing>) -> String {
    match (alone, alone.or(beside)) {
        (_, None) => "it was not measured".into(),
        (_, Some(weighing)) if weighing.is_wrong => "a search with it missed a better solution".into(),
        (_, Some(weighing)) if weighing.is_slower => "it makes the search slower".into(),
        (Some(Weighing { saving, .. }), _) if saving.factor() >= 1.5 => {
            "it saves work by itself, but little beside the others".into()
        }
        _ => "it saves little or nothing here".into(),
    }
}

pub(super) fn notes(scales: &Scales, specimens: &[Specimen], offered: usize) -> Vec<String> {
    let given = Vec::from_iter(specimens.iter().filter(|specimen| specimen.is_given()));
    let script = &specimens[0].game.script;
    let mut notes = Vec::new();
    if given.len() < offered {
        notes.push(format!("Only {} of the {} were used.", grouped(given.len()), plural(offered, "level")));
    }
    if given.len() == specimens.len() {
        notes.push("No other level could be made for the audit, so a hint may hold for these levels alone.".into());
    }
    let is_made_by_moves = |colour| {
        let mut moves = given.iter().flat_map(|specimen| &specimen.moves);
        moves.any(|observed| observed.after.layers.iter().any(|layer| layer.contains(colour)))
    };
    let unseen = unseen_colours(script, given.iter().map(|specimen| &specimen.level));
    let unseen = unseen.iter().filter(|colour| !is_made_by_moves(colour));
    let glyphs = Vec::from_iter(unseen.take(8).map(|colour| format!("`{}`", script.colours[colour.index()].glyph)));
    if !glyphs.is_empty() {
        notes.push(format!("No given level has {}. Audit the hints on levels that do.", glyphs.join(" or ")));
    }
    if !scales.has_levels() {
        notes
            .push("No level could be proved within the limits, so nothing was measured. Give some easier ones.".into());
    }
    notes
}
