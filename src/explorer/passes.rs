//! The search, pass by pass, under a choice of hints.

use super::glyphs::Legend;
use super::wire::{self, Catalogue, HintInfo, PassInfo, SearchInfo};
use super::{REQUEST_TIME, describe, limited};
use crate::diagnostic::Error;
use crate::ir::HintId;
use crate::model::{Halt, Interrupt, Stop};
use crate::solve::{Session, Status, TABLE, amount, limit_name};
use crate::tree::{Fate, Tree, TreeOptions, Visit};

/// The most cells, over all the boards of a search.
const MOST_CELLS: usize = 8 << 20;
/// The most hints of a saved tree that are listed.
const MOST_SAVED_HINTS: usize = 200;
/// The share of a search's time after which no more of it is recorded.
const RECORDING_SHARE: f64 = 0.6;

/// A session with the hints in `switched` the other way than `usual` has them, and how each hint then stands.
fn switch(usual: &Session, switched: &[String], interrupt: &Interrupt) -> Result<(Session, Vec<HintInfo>), Error> {
    let mut session =
        limited(usual, usual.options.time_limit.map_or(REQUEST_TIME, |limit| limit.min(REQUEST_TIME)), interrupt);
    let script = usual.game.script.clone();
    let was_on = usual.options.hints(&script)?;
    let own = script
        .hints
        .iter()
        .zip((0..).map(HintId))
        .map(|(hint, id)| (hint.name.as_str(), hint.kind().keyword(), was_on.contains(&id)));
    let all = own.chain([(TABLE, "transpositions", usual.options.uses_table())]);
    let hint = |(name, kind, was_on): (&str, _, bool)| HintInfo {
        name: name.into(),
        kind,
        on: was_on != switched.iter().any(|other| other == name),
        cuts: 0,
    };
    let hints: Vec<HintInfo> = all.map(hint).collect();
    let names = |on: bool| hints.iter().filter(|hint| hint.on == on).map(|hint| hint.name.clone()).collect();
    (session.options.with, session.options.without) = (names(true), names(false));
    Ok((session.with_hints(&session.options.hints(&script)?), hints))
}

/// Records up to `visits` of the search.
pub(super) fn search(
    usual: &Session,
    switched: &[String],
    visits: usize,
    interrupt: &Interrupt,
) -> Result<SearchInfo, Error> {
    let ((session, mut hints), script) = (switch(usual, switched, interrupt)?, &usual.game.script);
    let max_nodes = visits.min(MOST_CELLS / describe::cells_of(&session.game));
    let patience = Stop::new(session.stop.remaining().map(|time| time.mul_f64(RECORDING_SHARE)), interrupt.clone());
    let (tree, solution) =
        session.staged_search_tree(&TreeOptions { max_nodes, ..TreeOptions::default() }, &patience)?;
    for hint in &mut hints {
        hint.cuts = if hint.name == TABLE {
            solution.stats.table.hits
        } else {
            solution.stats.cuts.get(&hint.name).copied().unwrap_or(0)
        };
    }
    let verdict = match (solution.status, solution.value, solution.stopped_by) {
        (Status::Optimal, Some(value), _) => format!("{} proved optimal", amount(script.objective, value)),
        (Status::Unsolvable, ..) => "proved unsolvable".into(),
        (.., reason) => format!("stopped by {}", reason.map_or("a limit", limit_name)),
    };
    let (legend, start) = (Legend::of(script), &session.start.layers);
    let board = |id: usize| {
        legend
            .read(&tree.nodes[id].board, Some(start))
            .map_or_else(|_| String::new(), |board| wire::board(&board.layers))
    };
    let (value, proved, expanded) = (solution.value, solution.status.is_proved(), solution.stats.expanded);
    let shortcut = session.shortcut().map(|(hint, _)| session.hint_name(hint).to_owned());
    let (switched, phases) = (switched.to_vec(), solution.stats.phases);
    Ok(SearchInfo { switched, hints, verdict, value, proved, expanded, phases, shortcut, ..of_tree(&tree, board) })
}

/// The game's own moves for a path of the search's, which differ where it goes by a shortcut.
pub(super) fn spell_out(usual: &Session, switched: &[String], path: &[String]) -> Result<Vec<String>, Halt> {
    let (real, _) = switch(usual, switched, &Interrupt::new())?;
    let Some((_, shortcut)) = real.shortcut() else { return Ok(path.to_vec()) };
    let (searched, stop) = (real.by_shortcut(shortcut)?, &real.stop);
    let (mut leapt_to, mut walked_to, mut names) = (searched.start.clone(), real.start.clone(), Vec::new());
    for name in path {
        let leaps = searched.game.moves(&leapt_to, stop)?;
        let Some(leap) = leaps.into_iter().find(|leap| searched.game.notation(leap) == *name) else { break };
        let Some(leg) = real.leg(shortcut.normalise, &walked_to, Some(&leap.state), leap.gain, stop)? else { break };
        for state in leg.states {
            let steps = describe::moves(&real.game, &walked_to, stop)?.into_iter();
            let step = steps.filter(|(_, step)| step.state == state).min_by_key(|(_, step)| step.gain);
            names.extend(step.map(|(label, _)| label.name));
            walked_to = state;
        }
        leapt_to = leap.state;
    }
    Ok(names)
}

/// The search in a tree of the view `search`.
pub(super) fn saved(tree: &Tree, board: impl Fn(usize) -> String) -> SearchInfo {
    let hint = |name: &String| {
        let is_cut = |visit: &&Visit| visit.hint.as_ref() == Some(name) || name == TABLE && visit.fate == Fate::Table;
        let cuts = tree.passes.iter().flat_map(|pass| &pass.visits).filter(is_cut).count() as u64;
        HintInfo { name: name.clone(), kind: "", on: true, cuts }
    };
    SearchInfo { hints: tree.hints.iter().take(MOST_SAVED_HINTS).map(hint).collect(), ..of_tree(tree, board) }
}

fn of_tree(tree: &Tree, board: impl Fn(usize) -> String) -> SearchInfo {
    let (mut names, mut fates) = (Catalogue::default(), Catalogue::default());
    let mut passes = Vec::new();
    for pass in &tree.passes {
        let visits = pass.visits.iter().map(|visit| {
            let (name, node) = visit.edge.map_or(("", 0), |edge| (&tree.edges[edge].notation, tree.edges[edge].to));
            let fate = if visit.fate == Fate::Expanded { "expanded".into() } else { visit.ending() };
            (visit.parent, names.place(name), node, fates.place(fate))
        });
        passes.push(PassInfo {
            threshold: pass.threshold.map(|value| if tree.maximize { value.saturating_neg() } else { value }),
            expanded: pass.expanded,
            complete: pass.visits.iter().all(|visit| visit.fate != Fate::Omitted),
            visits: visits.collect(),
        });
    }
    SearchInfo {
        verdict: "as it was saved".into(),
        expanded: passes.iter().fold(0, |sum, pass| pass.expanded.saturating_add(sum)),
        fates: fates.items,
        boards: (0..tree.nodes.len()).map(board).collect(),
        names: names.items.into_iter().map(str::to_owned).collect(),
        passes,
        ..SearchInfo::default()
    }
}
