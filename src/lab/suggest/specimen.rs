//! A level, and a sample of what happens in it.

use std::sync::Arc;

use fastrand::Rng;

use super::workshop::Workshop;
use crate::level::Level;
use crate::model::{Cost, Halt, Purpose, Stop, UNREACHABLE};
use crate::reference::{Game, State};
use crate::solve::{Options, Session};
use crate::space::{Grower, Link, Phase, StateGraph, StateId};

/// A level with no more states than this is cheap to audit in full.
pub(super) const SMALL: u64 = 1500;
const WALKS: usize = 6;
const LONGEST_WALK: usize = 40;
/// The moves that are kept of a level: so many, or on a large board as many as have this many cells in all.
const MOST_MOVES: usize = 300;
const MOST_CELLS: usize = 30_000;
const MOST_ENDS: usize = 12;

pub(super) struct ObservedMove {
    pub before: State,
    pub after: State,
    pub cost: Cost,
}

pub(super) struct Specimen {
    /// Its position is 0 unless it was given.
    pub level: Level,
    /// In place of [`Options::set`].
    pub set: Vec<(String, String)>,
    pub game: Arc<Game>,
    /// How many states it has, if it is small.
    pub states: Option<usize>,
    pub is_known_solvable: bool,
    /// The moves of a state, on average.
    pub branching: u64,
    pub moves: Vec<ObservedMove>,
    /// Some states in which it is solved.
    pub ends: Vec<State>,
}

impl Specimen {
    pub fn observe(shop: &Workshop, level: Level, set: Vec<(String, String)>, stop: &Stop) -> Result<Self, Halt> {
        let (puzzle, mut random) = (&shop.lab.puzzle, Rng::with_seed(shop.options.seed));
        let without = puzzle.script.hints.iter().map(|hint| hint.name.clone()).collect();
        let options = Options {
            set: set.clone(),
            with: Vec::new(),
            without,
            time_limit: stop.remaining(),
            ..shop.options.clone()
        };
        let session = Session::open(puzzle, &level, &options)?;
        let mut graph = session.start_graph(options.memory / 2)?;
        let is_closed = match explore(&session, &mut graph, &mut random) {
            Err(Halt::Stopped(reason)) => {
                shop.note(Some(reason));
                false
            }
            is_closed => is_closed?,
        };
        session.propagate(&mut graph)?;

        let expanded = || graph.ids().filter(|&id| graph.phase(id) == Phase::Expanded);
        let mut links = Vec::from_iter(expanded().flat_map(|id| graph.links(id).iter().map(move |&link| (id, link))));
        let branching = (links.len() / expanded().count().max(1)).max(1) as u64;
        links.retain(|(_, link)| !matches!(graph.phase(link.to), Phase::Dead(_)));
        let (game, state) = (session.game.clone(), |id| session.state(&graph, id));
        let moves = random.choose_multiple(links, MOST_MOVES.min(MOST_CELLS / (game.rows * game.columns).max(1)));
        let is_stuck = |id| graph.phase(id) == Phase::Expanded && graph.links(id).is_empty();
        let is_end = |&id: &StateId| graph.phase(id) == Phase::Solved || game.script.ends_when_stuck && is_stuck(id);
        let observed = |(from, link): (StateId, Link)| ObservedMove {
            before: state(from),
            after: state(link.to),
            cost: link.cost,
        };
        Ok(Self {
            level,
            set,
            states: is_closed.then(|| graph.len()),
            is_known_solvable: graph.value(StateId::START).most < UNREACHABLE,
            branching,
            moves: moves.into_iter().map(observed).collect(),
            ends: random.choose_multiple(graph.ids().filter(is_end), MOST_ENDS).into_iter().map(state).collect(),
            game,
        })
    }

    pub fn is_given(&self) -> bool {
        self.level.position > 0
    }

    /// Every claim about a value is true of such a level, for no good reason.
    pub fn is_hopeless(&self) -> bool {
        self.states.is_some() && !self.is_known_solvable
    }

    pub fn area(&self) -> usize {
        self.game.rows * self.game.columns
    }
}

/// Says whether that was all. If not, random games add states that lie further on.
fn explore(session: &Session, graph: &mut StateGraph, random: &mut Rng) -> Result<bool, Halt> {
    let mut grower = Grower::new(&*session.engine, Purpose::Plain, &session.stop);
    if grower.grow(graph, SMALL as usize)? {
        return Ok(true);
    }
    let most = graph.len() + 2 * SMALL as usize;
    for _ in 0..WALKS {
        for id in grower.wander(graph, StateId::START, LONGEST_WALK, random)? {
            if graph.phase(id) == Phase::Frontier && graph.len() < most {
                grower.expand(graph, id, UNREACHABLE)?;
            }
        }
    }
    Ok(false)
}
