//! Working on levels ahead of time, for a page that works offline.

use std::collections::BTreeMap;
use std::time::Duration;

use super::open_level::OpenLevel;
use super::wire::{Cursor, ErrorInfo, News, SearchInfo, Sheet, StepInfo};
use super::{Pack, describe, lock, page, passes};
use crate::diagnostic::Error;
use crate::level::Level;
use crate::model::{Halt, Stop};
use crate::solve::{Options, Puzzle, Session};
use crate::space::{Link, StateId};

/// The time for the solver on one level, if the options set no limit. The figures and the searches come on top.
const TIME: Duration = Duration::from_secs(10);
/// The most cells, over all the steps of moves that are kept.
const STEP_CELLS: usize = 100_000;
/// The visits that are kept of each search.
const VISITS: usize = 4000;

/// The pieces of one file, in which each level has about `nodes` states round its best lines. A level that cannot be opened shows its error,
/// which `report` hears too. After an interrupt, the levels that are left are missing.
pub(crate) fn export(
    pack: &Pack,
    options: &Options,
    nodes: usize,
    mut report: impl FnMut(&Error),
) -> impl Iterator<Item = String> {
    let described = pack.describe(0);
    let positions: Vec<usize> = described.levels.iter().map(|entry| entry.position).collect();
    let sheets = pack.levels.iter().map_while(move |level| {
        let level = level.as_ref().map_err(|bad| bad.error.clone());
        let sheet = level.and_then(|level| sheet(&pack.puzzle, level, options, nodes));
        let bad = |error| Sheet::Bad { problem: ErrorInfo::new(&error, pack.puzzle.file()) };
        (!options.interrupt.is_triggered()).then(|| sheet.inspect_err(&mut report).unwrap_or_else(bad))
    });
    page::standalone(&described, positions.into_iter().zip(sheets))
}

fn sheet(puzzle: &Puzzle, level: &Level, options: &Options, nodes: usize) -> Result<Sheet, Error> {
    // Under a time limit, each stage may take half of what is left.
    let (time, whole) = (options.time_limit.unwrap_or(TIME), options.stop());
    let half = || whole.remaining().map(|left| left / 2);
    let stage = |time| Stop::new(time, options.interrupt.clone());
    let search_time = Some(half().unwrap_or(time) / 2);
    let mut opened = OpenLevel::open(puzzle, level, &Options { time_limit: search_time, ..options.clone() }, nodes)?;
    (opened.closed, opened.deadline) = (options.interrupt.clone(), whole.clone());
    opened.visit(&[])?;
    // The states are spent later, once the best line is known.
    lock(&opened.shared).growth = None;
    opened.deadline = stage(half());
    let stop = stage(half().or(Some(time)));
    while stop.check().is_ok() && opened.step(&options.interrupt) {}
    opened.deadline = stage(half());
    opened.work_out_figures();
    opened.deadline = stage(half());
    opened.widen_best_line(nodes, &stage(half().map(|half| half / 2).or(Some(time))))?;
    let mut shared = lock(&opened.shared);
    shared.graph.propagate(&opened.session)?;
    shared.fault.take().map_or(Ok(()), Err)?;
    drop(shared);

    let mut news = News { busy: false, growing: false, ..opened.news(Cursor::default()) };
    while news.changes.more {
        let (mut page, all) = (opened.news(news.changes.cursor).changes, &mut news.changes);
        all.nodes.append(&mut page.nodes);
        all.labels.append(&mut page.labels);
        all.expansions.append(&mut page.expansions);
        (all.values, all.cursor, all.more) = (page.values, page.cursor, page.more);
    }
    let searches = searches(&opened.session, half().unwrap_or(time))?;
    opened.deadline = whole;
    Ok(Sheet::Good { level: opened.level.clone().into(), news: news.into(), steps: steps(&opened)?, searches })
}

/// The usual search, in up to half of `time`, and then one with each hint switched, in equal shares of what is left.
fn searches(session: &Session, time: Duration) -> Result<Vec<SearchInfo>, Error> {
    let (mut session, interrupt) = (session.clone(), &session.options.interrupt);
    let stop = Stop::new(Some(time), interrupt.clone());
    let mut search = |switched: &[String], shares: usize| {
        session.options.time_limit = stop.remaining().map(|left| left / shares as u32);
        passes::search(&session, switched, VISITS, interrupt)
    };
    let mut searches = vec![search(&[], 2)?];
    let names: Vec<String> = searches[0].hints.iter().map(|hint| hint.name.clone()).collect();
    for (done, name) in names.iter().enumerate().take_while(|_| stop.check().is_ok()) {
        searches.push(search(std::slice::from_ref(name), names.len() - done)?);
    }
    Ok(searches)
}

/// The steps of the moves on the best line, and then of as many others as fit, from the start on.
fn steps(opened: &OpenLevel) -> Result<BTreeMap<String, Vec<StepInfo>>, Error> {
    let (session, shared) = (opened.brief(), lock(&opened.shared));
    let graph = &shared.graph;
    let best_moves = |id: StateId| {
        graph
            .moves(id)
            .filter(move |&(_, to, cost)| graph.states.is_best(id, Link { to, cost }))
            .map(move |(name, ..)| (id, name))
    };
    let best = shared.wanted.iter().flat_map(|&id| best_moves(id));
    let others = graph.states.ids().flat_map(|id| graph.moves(id).map(move |(name, ..)| (id, name)));
    let (mut steps, mut cells) = (BTreeMap::new(), 0);
    for (id, name) in best.chain(others) {
        let found = match describe::steps(&session.game, &session.state(&graph.states, id), name, &session.stop) {
            Ok(found) if cells < STEP_CELLS => found,
            Ok(_) | Err(Halt::Stopped(_)) => break,
            Err(Halt::Failed(error)) => return Err(error),
        };
        cells += (found.len() + 1) * describe::cells_of(&session.game);
        steps.insert(format!("{} {name}", id.index()), found);
    }
    Ok(steps)
}
