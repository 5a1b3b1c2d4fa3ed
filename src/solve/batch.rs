//! Many states of one level in the engine's own form, and their moves as columns of numbers.

use std::fmt;
use std::sync::Arc;

use super::play::contradiction;
use super::{GameState, Options, Session, cost_of};
use crate::diagnostic::{Error, ErrorKind};
use crate::engine::Engine;
use crate::model::threads::fan_out;
use crate::model::{Halt, Problem, Purpose, StopReason, UNREACHABLE};
use crate::space::{DeadEnd, Grower, Phase, Standing, StateGraph, StateId};

/// A list of states of one level, whose moves the engine works out together. No hint takes part.
///
/// ```
/// use gridply::{Options, Puzzle, StateBatch};
///
/// let (puzzle, options) = (Puzzle::bundled("sokoban")?, Options::default());
/// let level = puzzle.read_levels("row.xsb", "######\n# @$.#\n######\n".as_bytes()).next().unwrap()?;
/// let moves = StateBatch::new(&[puzzle.start(&level, &options)?], &options)?.expand(&options)?;
/// let solving = moves.after.solved().iter().position(|&solved| solved).unwrap();
/// assert_eq!((moves.after.len(), &*moves.notations(&options)?[solving]), (2, "R"));
/// # Ok::<(), gridply::Error>(())
/// ```
#[derive(Clone)]
pub struct StateBatch {
    /// Any state of the level.
    sample: GameState,
    engine: Arc<Engine>,
    /// Where a game ends for want of moves, the batch's states have been expanded, to see if it has.
    graph: Arc<StateGraph>,
    ids: Vec<StateId>,
}

/// The moves of a [`StateBatch`]. Each field has an item for each move, and the moves of a state stand together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveTable {
    /// The place in the batch of the state that it is played in.
    pub source: Vec<u32>,
    /// What it adds to the number of moves, the cost or the score, with the end bonus if it ends the game.
    pub gain: Vec<i64>,
    /// The state that it leads to.
    pub after: StateBatch,
    before: StateBatch,
}

/// Every state that can be reached from one, with its exact value. Play ends at a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labels {
    /// In order of their fewest moves from the first.
    pub states: StateBatch,
    /// By state: the least still to pay or the most still to gain; 0 if it is solved, and `None` if it has no solution.
    pub values: Vec<Option<i64>>,
    /// All their moves.
    pub moves: MoveTable,
    /// By move: the place among `states` that it leads to.
    pub target: Vec<u32>,
    /// By move: whether an optimal solution begins with it.
    pub optimal: Vec<bool>,
}

impl GameState {
    /// Labels all the states that follow this one. It is an error if a limit comes first, as no value would be sure.
    pub fn label(&self, options: &Options) -> Result<Labels, Error> {
        let session = self.session(options)?;
        let mut graph = session.empty_graph(options.memory);
        session.add_root(&mut graph, self.parts().1)?;
        let most = options.node_limit.map_or(usize::MAX, |limit| usize::try_from(limit).unwrap_or(usize::MAX));
        if !Grower::new(&*session.engine, Purpose::Plain, &session.stop).grow(&mut graph, most)? {
            return Err(Halt::Stopped(StopReason::Nodes).into());
        }
        graph.value_exactly(&session.stop).map_err(|obstacle| session.explain(&graph, obstacle))?;
        let ids = graph.ids().collect();
        let states = StateBatch { sample: self.clone(), engine: session.engine, graph: Arc::new(graph), ids };
        let (graph, moves) = (&*states.graph, states.moves());
        let value = |id| match graph.value(id).most {
            _ if states.is_solved(id) => Some(0),
            cost => (cost < UNREACHABLE).then(|| cost_of(&session.game, cost)),
        };
        let values = graph.ids().map(value).collect();
        let optimal = graph.ids().flat_map(|id| graph.links(id).iter().map(move |&link| graph.is_best(id, link)));
        let (optimal, target) = (optimal.collect(), moves.after.ids.iter().map(|id| id.index() as u32).collect());
        Ok(Labels { states, values, moves, target, optimal })
    }
}

/// Expands those of some states that are not known to be over.
fn expand_all(session: &Session, graph: &mut StateGraph, ids: &[StateId]) -> Result<(), Halt> {
    let mut grower = Grower::new(&*session.engine, Purpose::Plain, &session.stop);
    ids.iter().try_for_each(|&id| match graph.phase(id) {
        Phase::Frontier => grower.expand(graph, id, UNREACHABLE),
        _ => Ok(()),
    })
}

impl StateBatch {
    /// There must be at least one state, and all of one level.
    pub fn new(states: &[GameState], options: &Options) -> Result<Self, Error> {
        let sample = states.first().filter(|first| states.iter().all(|state| state.is_of_same_level(first)));
        let sample = sample.ok_or_else(|| Error::new(ErrorKind::Usage, "a batch needs states, all of one level"))?;
        let session = sample.session(options)?;
        let mut graph = session.empty_graph(options.memory);
        let ids = states.iter().map(|state| session.add_root(&mut graph, state.parts().1));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;
        if session.engine.traits().ends_when_stuck {
            expand_all(&session, &mut graph, &ids)?;
        }
        Ok(Self { sample: sample.clone(), engine: session.engine, graph: Arc::new(graph), ids })
    }

    /// How many states it has.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// One of its states.
    pub fn get(&self, place: usize) -> Option<GameState> {
        Some(self.sample.with(self.engine.decode(self.graph.words(*self.ids.get(place)?))))
    }

    /// The states at these places, unless one is past the end.
    pub fn select(&self, places: impl IntoIterator<Item = usize>) -> Option<Self> {
        Some(self.with(places.into_iter().map(|place| self.ids.get(place).copied()).collect::<Option<_>>()?))
    }

    /// The same states, each once, in the order of their first places.
    #[must_use]
    pub fn distinct(&self) -> Self {
        let mut is_met = vec![false; self.graph.len()];
        self.with(self.ids.iter().copied().filter(|id| !std::mem::replace(&mut is_met[id.index()], true)).collect())
    }

    /// By state, as [`GameState::is_solved`].
    pub fn solved(&self) -> Vec<bool> {
        self.ids.iter().map(|&id| self.is_solved(id)).collect()
    }

    /// The layers, rows and columns of a board; and all the boards one after another, as [`GameState::codes`] has them.
    pub fn codes(&self) -> ([usize; 3], Vec<i16>) {
        let (game, shape) = (self.engine.game(), self.sample.codes().0);
        let mut codes = Vec::with_capacity(self.len() * shape.iter().product::<usize>());
        self.ids.iter().for_each(|&id| game.write_codes(&self.engine.decode(self.graph.words(id)), &mut codes));
        (shape, codes)
    }

    /// The legal moves of all its states.
    pub fn expand(&self, options: &Options) -> Result<MoveTable, Error> {
        let session = self.sample.session(options)?;
        let mut graph = session.empty_graph(options.memory);
        let standing = |id| match self.graph.phase(id) {
            Phase::Frontier | Phase::Expanded => Standing::Open,
            Phase::Solved => Standing::Solved(0),
            Phase::Dead(_) => Standing::Dead(DeadEnd::Lost),
        };
        let ids = self.ids.iter().map(|&id| graph.add(None, self.graph.words(id), standing(id)));
        let ids = ids.collect::<Result<Vec<_>, _>>().map_err(Halt::from)?;
        expand_all(&session, &mut graph, &ids)?;
        if session.engine.traits().ends_when_stuck {
            let children = Vec::from_iter(graph.ids());
            expand_all(&session, &mut graph, &children)?;
        }
        Ok(Self { graph: Arc::new(graph), ..self.with(ids) }.moves())
    }

    fn with(&self, ids: Vec<StateId>) -> Self {
        Self { sample: self.sample.clone(), engine: self.engine.clone(), graph: self.graph.clone(), ids }
    }

    fn is_solved(&self, id: StateId) -> bool {
        self.graph.links(id).is_empty() && self.graph.value(id).most < UNREACHABLE
    }

    /// The states must have been expanded.
    fn moves(&self) -> MoveTable {
        let (mut source, mut gain, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for (place, link) in
            self.ids.iter().zip(0..).flat_map(|(&id, at)| self.graph.links(id).iter().map(move |&it| (at, it)))
        {
            let bonus = if self.is_solved(link.to) { self.graph.value(link.to).most } else { 0 };
            source.push(place);
            gain.push(cost_of(self.engine.game(), link.cost + bonus));
            after.push(link.to);
        }
        MoveTable { source, gain, after: self.with(after), before: self.clone() }
    }
}

impl MoveTable {
    /// How each move is written. The engine does not know, so this plays them all again on the reference evaluator.
    pub fn notations(&self, options: &Options) -> Result<Vec<String>, Error> {
        let (stop, rows) = (options.stop(), Vec::from_iter(0..self.source.len()));
        let by_state = Vec::from_iter(rows.chunk_by(|&a, &b| self.source.get(a) == self.source.get(b)));
        let name_all = |share: &[&[usize]]| {
            let mut names = Vec::new();
            for rows in share {
                stop.check().map_err(Halt::from)?;
                let state =
                    self.before.get(self.source[rows[0]] as usize).unwrap_or_else(|| self.before.sample.clone());
                let mut legal = state.under(options).moves()?;
                for &row in *rows {
                    let wanted = self.after.get(row).zip(self.gain.get(row).copied());
                    let place = legal
                        .iter()
                        .position(|it| wanted.as_ref().is_some_and(|(to, gain)| (&it.state, it.value) == (to, *gain)));
                    let (game, state) = state.parts();
                    names.push(
                        legal.remove(place.ok_or_else(|| contradiction(game, state, "a move is not legal"))?).notation,
                    );
                }
            }
            Ok(names)
        };
        let shares = by_state.chunks(by_state.len().div_ceil(options.threads.max(1)).max(64));
        Ok(fan_out(shares, name_all).into_iter().collect::<Result<Vec<_>, Error>>()?.concat())
    }
}

impl fmt::Debug for StateBatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("StateBatch").field("len", &self.len()).finish_non_exhaustive()
    }
}
