//! The view `all`: every move, breadth first, with each node's value as far as it can be proved.

use super::builder::{Cut, GrowingTree};
use super::{NodeStatus, Tree, TreeOptions, View};
use crate::diagnostic::Error;
use crate::model::{Halt, UNREACHABLE};
use crate::search::SearchStats;
use crate::solve::{Session, Solution, cost_of, pruned_by};
use crate::space::{DeadEnd, Interval, Phase, Standing, StateGraph, StateId};

/// About how many moves may be tried to value the start of a cut tree, and again for all its cut nodes together, unless
/// a node limit says otherwise.
const AFFORDABLE: u64 = 8_000_000;
/// What a search costs to set up, in expansions.
const SETUP: u64 = 16;

/// `solution` is that of the start, if it has been searched already.
pub(super) fn grow(session: &Session, shape: &TreeOptions, solution: Option<&Solution>) -> Result<Tree, Error> {
    let standing = match session.game.standing(&session.start, &session.stop) {
        Err(Halt::Stopped(_)) => Standing::Open,
        standing => standing?,
    };
    let mut builder = GrowingTree::new(session, shape, View::All, standing)?;
    builder.grow(|builder, id, full| expand(session, builder, id, full))?;
    let GrowingTree { tree, graph, .. } = &mut builder;
    if let Some(solution) = solution.filter(|solution| solution.status.is_proved()) {
        let optimum = solution.value.map_or(UNREACHABLE, |value| cost_of(&session.game, value));
        graph.narrow(StateId::START, Interval::exactly(optimum));
    }
    session.propagate(graph)?;
    if graph.ids().any(|id| graph.value(id).is_open()) {
        search_past_cuts(session, graph)?;
        tree.stopped_by = session.stop.check().err().or(tree.stopped_by);
    }
    for (node, value) in tree.nodes.iter_mut().zip(graph.ids().map(|id| graph.value(id))) {
        (node.value, node.exact) = (session.value(value.most), value.is_exact());
    }
    Ok(builder.finish())
}

fn expand(session: &Session, builder: &mut GrowingTree, id: usize, full: Option<Cut>) -> Result<Option<Cut>, Halt> {
    let (Session { game, stop, engine, .. }, from) = (session, StateId::new(id));
    let ending = match (builder.graph.phase(from), full) {
        (Phase::Solved, _) => Some((NodeStatus::Goal, None)),
        (Phase::Dead(DeadEnd::Lost), _) => Some((NodeStatus::DeadEnd, Some("lost"))),
        (Phase::Dead(DeadEnd::OutOfMoves), _) => Some((NodeStatus::DeadEnd, Some("out_of_moves"))),
        (Phase::Dead(DeadEnd::NoMoves), _) => Some((NodeStatus::DeadEnd, Some("no_moves"))),
        (_, Some(Cut::Stopped(_))) => return Ok(full),
        _ => None,
    };
    if let Some((status, reason)) = ending {
        builder.end(id, status, reason);
        return Ok(None);
    }
    stop.check()?;
    let state = builder.state(id);
    if let Some(hint) = pruned_by(game, engine.hints(), &state, stop)? {
        builder.end(id, NodeStatus::Pruned, None);
        builder.tree.nodes[id].hint = Some(session.hint_name(hint).to_owned());
        builder.graph.narrow(from, Interval::at_least(UNREACHABLE));
        return Ok(None);
    } else if let Some(cut) = builder.may_expand(id).err().or(full) {
        return Ok(Some(cut));
    }
    let moves = game.moves(&state, stop)?;
    if let Err(cut) = builder.has_room(moves.iter().map(|played| &played.state)) {
        return Ok(Some(cut));
    }
    for played in moves {
        let link = session.add_move(&mut builder.graph, from, &played)?;
        builder.show(id, game.notation(&played), link, &played.state);
    }
    builder.graph.close(from);
    Ok(None)
}

fn search_past_cuts(session: &Session, graph: &mut StateGraph) -> Result<(), Error> {
    // In expansions. A short search shows how many moves each of them tries.
    let first = graph.ids().find(|&id| graph.value(id).is_open()).unwrap_or(StateId::START);
    let affordable = |work: SearchStats| AFFORDABLE / (work.generated / work.expanded.max(1)).max(1);
    let mut fuel =
        session.options.node_limit.map_or_else(|| search(session, graph, first, SETUP).map(affordable), Ok)?;
    if graph.value(StateId::START).is_open() {
        search(session, graph, StateId::START, fuel)?;
        session.propagate(graph)?;
    }
    let (mut open, mut share) =
        (Vec::from_iter(graph.ids().skip(1).filter(|&id| graph.phase(id) == Phase::Frontier)), 0);
    // What easy nodes leave over goes to the hard ones in a further round.
    loop {
        open.retain(|&id| graph.value(id).is_open());
        let next_share = fuel / open.len().max(1) as u64;
        if open.is_empty() || next_share <= share * 2 {
            return session.propagate(graph);
        }
        share = next_share;
        for &id in open.iter().take_while(|_| session.stop.check().is_ok()) {
            fuel = fuel.saturating_sub(SETUP + search(session, graph, id, share)?.expanded);
        }
    }
}

fn search(session: &Session, graph: &mut StateGraph, id: StateId, node_limit: u64) -> Result<SearchStats, Error> {
    let mut session = session.at(&session.state(graph, id));
    let options = &mut session.options;
    (options.node_limit, options.memory, options.threads, options.watcher) =
        (Some(node_limit), options.memory / 2, 1, None);
    let report = session.search(&*session.engine)?;
    let most = report.best.as_ref().map_or(UNREACHABLE, |best| best.cost);
    graph.narrow(id, Interval { least: report.bound.min(most), most });
    if let Some(best) = report.best.filter(|_| id == StateId::START) {
        graph.follow(&best.states, best.cost);
    }
    Ok(report.stats)
}
