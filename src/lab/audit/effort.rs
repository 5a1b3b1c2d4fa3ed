//! The searches of an audit. Their work is counted in moves, so that without a time limit an audit repeats.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::diagnostic::Error;
use crate::lab::Lab;
use crate::lab::extension::Extended;
use crate::model::threads::fan_out;
use crate::model::{Halt, Problem};
use crate::search::{Algorithm, FoundPath, SearchReport};
use crate::solve::{PlayedGame, Session};
use crate::space::{Phase, StateGraph};

/// The moves that one stage of searching may try, for each state that the audit has room for.
const MOVES_PER_STATE: u64 = 32;
const LEAST_NODES: u64 = 100;

/// The same with one part in `parts` of the time that is left, so that later work gets its turn.
pub(super) fn hurried(session: &Session, parts: u32) -> Session {
    let mut session = session.clone();
    session.stop = session.stop.within(session.stop.remaining().map(|time| time / parts));
    session
}

/// What a search has found, as the reference evaluator plays it.
pub(super) fn replayed(session: &Session, path: &FoundPath) -> Result<PlayedGame, Halt> {
    let states: Vec<_> = path.states.iter().map(|words| session.engine.decode(words)).collect();
    PlayedGame::verified(&session.game, &states, path.cost, &|| session.stop.with_grace())
}

#[derive(Clone, Copy)]
pub(super) struct Effort<'a> {
    lab: &'a Lab,
    /// The states that one stage may expand.
    pub nodes: u64,
}

impl<'a> Effort<'a> {
    /// `graph` shows how many moves a state has.
    pub fn new(lab: &'a Lab, session: &Session, graph: &StateGraph, room: usize) -> Self {
        let expanded = graph.ids().filter(|&id| graph.phase(id) == Phase::Expanded);
        let (states, moves) = expanded.fold((0, 0), |(states, moves), id| (states + 1, moves + graph.links(id).len()));
        // A move on a large board is dearer.
        let price = (moves / states.max(1)).max(1) * (1 + session.engine.traits().state_words / 16);
        Self { lab, nodes: MOVES_PER_STATE * room as u64 / price as u64 }
    }

    /// Searches from the session's start with its hints, as one of the searches of [`each`].
    pub fn search(self, session: &Session, algorithm: Algorithm, nodes: u64) -> Result<SearchReport, Error> {
        let mut session = session.clone();
        let options = &mut session.options;
        options.memory /= 2 * std::mem::replace(&mut options.threads, 1).max(1);
        (options.algorithm, options.node_limit) = (algorithm, Some(nodes.max(LEAST_NODES)));
        let search = |session: &Session| session.search(&Extended::new(self.lab, session, &[]));
        let Some((_, shortcut)) = session.shortcut() else { return search(&session) };
        let by_shortcut = session.by_shortcut(shortcut)?;
        let mut report = search(&by_shortcut)?;
        if let Some(path) = &mut report.best {
            let line = session.spelled_out(&replayed(&by_shortcut, path)?, &|| session.stop.with_grace())?;
            (path.cost, path.states) =
                (line.total, line.states.iter().map(|state| session.engine.encode(state)).collect());
        }
        Ok(report)
    }
}

/// Works on the items side by side. The results are in their order.
pub(super) fn each<T: Sync, R: Send>(session: &Session, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let serve = |_| {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        places.map_while(|place| Some((place, work(items.get(place)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<_> =
        fan_out(0..session.options.threads.min(items.len()).max(1), serve).into_iter().flatten().collect();
    results.sort_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}
