//! The search, pass by pass, under a choice of hints.

use super::glyphs::Legend;
use super::wire::{self, Catalogue, HintInfo, PassInfo, SearchInfo};
use super::{REQUEST_TIME, describe, limited};
use crate::diagnostic::Error;
use crate::ir::HintId;
use crate::model::Interrupt;
use crate::solve::{Session, Status, TABLE, amount, cost_of, limit_name};
use crate::tree::{Fate, Tree, TreeOptions};

/// The most cells, over all the boards of a search.
const MOST_CELLS: usize = 8 << 20;

/// Records up to `visits`, with the hints in `switched` the other way than the session has them.
pub(super) fn search(
    usual: &Session,
    switched: &[String],
    visits: usize,
    interrupt: &Interrupt,
) -> Result<SearchInfo, Error> {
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
    let mut hints: Vec<HintInfo> = all.map(hint).collect();
    let names = |on: bool| hints.iter().filter(|hint| hint.on == on).map(|hint| hint.name.clone()).collect();
    (session.options.with, session.options.without) = (names(true), names(false));
    let session = session.with_hints(&session.options.hints(&script)?);

    let max_nodes = visits.min(MOST_CELLS / describe::cells_of(&session.game));
    let (tree, solution) = session.search_tree(&TreeOptions { max_nodes, ..TreeOptions::default() })?;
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
    let (legend, start) = (Legend::of(&script), &session.start.layers);
    let board = |id: usize| {
        legend
            .read(&tree.nodes[id].board, Some(start))
            .map_or_else(|_| String::new(), |board| wire::board(&board.layers))
    };
    let (value, proved, expanded) = (solution.value, solution.status.is_proved(), solution.stats.expanded);
    let mut search =
        SearchInfo { switched: switched.to_vec(), hints, verdict, value, proved, expanded, ..of_tree(&tree, board) };
    search.phases.clone_from(&solution.stats.phases);
    // A pass that began after the record was full still has its count.
    let cost = |threshold: Option<i64>| threshold.map(|value| cost_of(&session.game, value));
    let unrecorded = solution.stats.passes.iter().skip(search.passes.len());
    search.passes.extend(unrecorded.map(|pass| PassInfo {
        threshold: cost(pass.threshold),
        expanded: pass.expanded,
        complete: false,
        visits: Vec::new(),
    }));
    Ok(search)
}

/// The passes of a tree of the view `search`.
pub(super) fn of_tree(tree: &Tree, board: impl Fn(usize) -> String) -> SearchInfo {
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
