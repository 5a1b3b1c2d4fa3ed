//! Studying levels ahead of time, for a page that works offline.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::graph::NodeId;
use super::study::Study;
use super::wire::{Bundle, Cursor, News, Problem, Sheet, Step};
use super::{Pack, lock, passes, rules};
use crate::diagnostic::Error;
use crate::level::Level;
use crate::model::{Halt, Stop, StopReason};
use crate::solve::{Options, Puzzle};

/// The time for the solver on one level, unless the options give one. The survey and the searches come on top.
const TIME: Duration = Duration::from_secs(10);
/// The most cells, over all the steps of moves that are kept.
const STEP_CELLS: usize = 100_000;
/// The visits that are kept of each search.
const VISITS: usize = 4000;

/// Each level gets about `nodes` states. A level that cannot be studied shows its error, which `report` hears too.
pub(crate) fn export(
    pack: &Pack,
    options: &Options,
    nodes: usize,
    mut report: impl FnMut(&Error),
) -> Result<Bundle, Error> {
    let mut bundle = Bundle { pack: pack.describe(0), levels: BTreeMap::new() };
    for (entry, level) in bundle.pack.levels.iter().zip(&pack.levels) {
        let level = level.as_ref().map_err(|bad| bad.error.clone());
        let sheet = level.and_then(|level| sheet(&pack.puzzle, level, options, nodes));
        if options.interrupt.is_triggered() {
            return Err(Halt::from(StopReason::Interrupt).into());
        }
        let sheet = sheet
            .inspect_err(&mut report)
            .unwrap_or_else(|error| Sheet::Bad { problem: Problem::new(&error, pack.puzzle.file()) });
        bundle.levels.insert(entry.position, sheet);
    }
    Ok(bundle)
}

fn sheet(puzzle: &Puzzle, level: &Level, options: &Options, nodes: usize) -> Result<Sheet, Error> {
    let time = options.time_limit.unwrap_or(TIME);
    let mut study = Study::open(puzzle, level, &Options { time_limit: Some(time / 2), ..options.clone() }, nodes)?;
    study.closed = options.interrupt.clone();
    study.visit(&[])?;
    let stop = Stop::new(Some(time), options.interrupt.clone());
    while stop.check().is_ok() && study.step(&options.interrupt) {}
    study.survey();
    let mut desk = lock(&study.desk);
    desk.graph.spread(&study.session)?;
    desk.fault.take().map_or(Ok(()), Err)?;
    drop(desk);

    let mut news = News { busy: false, growing: false, ..study.news(Cursor::default()) };
    while news.changes.more {
        let (mut page, all) = (study.news(news.changes.cursor).changes, &mut news.changes);
        all.nodes.append(&mut page.nodes);
        all.labels.append(&mut page.labels);
        all.expansions.append(&mut page.expansions);
        (all.values, all.cursor, all.more) = (page.values, page.cursor, page.more);
    }
    let mut searches = vec![passes::search(&study.session, &[], VISITS, &options.interrupt)?];
    let (names, began): (Vec<String>, _) =
        (searches[0].hints.iter().map(|hint| hint.name.clone()).collect(), Instant::now());
    for name in names.into_iter().take_while(|_| began.elapsed() < time) {
        searches.push(passes::search(&study.session, &[name], VISITS, &options.interrupt)?);
    }
    Ok(Sheet::Good { level: study.level.clone().into(), news: news.into(), steps: steps(&study)?, searches })
}

/// The steps of the moves on the best line, and then of as many others as fit, from the start on.
fn steps(study: &Study) -> Result<BTreeMap<String, Vec<Step>>, Error> {
    let (session, desk) = (study.brief(), lock(&study.desk));
    let graph = &desk.graph;
    let best_moves = |id: NodeId| {
        graph
            .moves(id)
            .filter(move |&(_, to, cost)| cost + graph.node(to).most == graph.node(id).most)
            .map(move |(name, ..)| (id, name))
    };
    let best = desk.wanted.iter().flat_map(|&id| best_moves(id));
    let others = (0..graph.len()).map(NodeId).flat_map(|id| graph.moves(id).map(move |(name, ..)| (id, name)));
    let (mut steps, mut cells) = (BTreeMap::new(), 0);
    for (id, name) in best.chain(others) {
        let found = match rules::steps(&session.game, &graph.state(&session, id), name, &session.stop) {
            Ok(found) if cells < STEP_CELLS => found,
            Ok(_) | Err(Halt::Stopped(_)) => break,
            Err(Halt::Failed(error)) => return Err(error),
        };
        cells += (found.len() + 1) * rules::cells_of(&session.game);
        steps.insert(format!("{} {name}", id.0), found);
    }
    Ok(steps)
}
