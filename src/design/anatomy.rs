//! What a script does not say of its levels, learnt by watching them played: which tiles are whole pieces, and which
//! cells are only the frame.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::sketch::Sketch;
use crate::ir::{ColourId, LayerId, Script, TileId};
use crate::lab::random::is_connected;
use crate::model::{Halt, Purpose};
use crate::reference::{Cell, State};
use crate::solve::{Options, Session};
use crate::space::{Grower, StateId};

/// The states of a level that are watched: so many near its start, and as many again from random games.
const NEAR_STATES: usize = 150;
const GAMES: usize = 3;
/// The most of a script's own levels that are watched.
const OWN_LEVELS: usize = 8;
/// Fewer cells may be a whole number of double steps apart by chance, as the corners of a board often are.
const LEAST_ROOMS: usize = 6;

/// Some states that a level can reach, the start first.
pub(super) struct Footage {
    pub columns: usize,
    pub states: Vec<State>,
    /// Moves, as the places in `states` that they lead from and to.
    pub moves: Vec<(usize, usize)>,
}

impl Footage {
    pub fn of(session: &Session) -> Self {
        let plain = session.keeping(|_| false);
        let Ok(mut graph) = plain.start_graph(plain.options.memory) else {
            return Self { columns: session.game.columns, states: vec![session.start.clone()], moves: Vec::new() };
        };
        let (mut grower, mut random) = (Grower::new(&*plain.engine, Purpose::Plain, &plain.stop), Rng::with_seed(0));
        // A limit, or a fault in the rules, only makes the footage shorter. It is for a search to report.
        let _: Result<_, Halt> = (0..GAMES)
            .try_for_each(|_| grower.wander(&mut graph, StateId::START, NEAR_STATES / GAMES, &mut random).map(drop))
            .and_then(|()| grower.grow(&mut graph, 2 * NEAR_STATES));
        let ids = || graph.ids().take(2 * NEAR_STATES);
        let moves = ids().filter_map(|id| Some((graph.ancestry(id).nth(1)?.index(), id.index()))).collect();
        Self { columns: session.game.columns, states: ids().map(|id| plain.state(&graph, id)).collect(), moves }
    }

    /// For each state, the rows and columns of each colour.
    pub fn places<'a>(&'a self, script: &'a Script) -> impl Iterator<Item = Vec<Vec<(usize, usize)>>> {
        self.states.iter().map(|state| {
            let mut places = vec![Vec::new(); script.colours.len()];
            for (cell, colour) in state.layers.iter().flat_map(|layer| layer.iter().enumerate()) {
                if *colour != ColourId::EMPTY && !script.colours[colour.index()].fixed {
                    places[colour.index()].push((cell / self.columns, cell % self.columns));
                }
            }
            places
        })
    }
}

pub(super) struct Anatomy {
    /// The tiles of which each colour is one piece, as a car is. Of any other tile, each cell is a piece.
    wholes: BTreeSet<TileId>,
    /// In a maze drawn with its walls between the cells that pieces stand on, the parity of those rows and columns.
    pub rooms: Option<(usize, usize)>,
}

impl Anatomy {
    /// From the footage of some levels, one of which is `session`'s. The script's own levels settle doubts.
    pub fn learn(session: &Session, footage: &[Footage]) -> Self {
        let script = &*session.game.script;
        let (mut large, mut split, mut visited) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for places in footage.iter().flat_map(|footage| footage.places(script)) {
            note_shapes(script, &places, &mut large, &mut split);
            visited.extend(places.into_iter().flatten());
        }
        let options = Options { set: Vec::new(), time_limit: session.stop.remaining(), ..session.options.clone() };
        for level in session.puzzle.levels().take(OWN_LEVELS) {
            if !large.is_subset(&split)
                && let Ok(own) = Session::open(&session.puzzle, level, &options)
            {
                let own = Footage::of(&own);
                own.places(script).for_each(|places| note_shapes(script, &places, &mut BTreeSet::new(), &mut split));
            }
        }
        let parities = BTreeSet::from_iter(visited.iter().map(|(row, column)| (row % 2, column % 2)));
        let is_maze = parities.len() == 1 && visited.len() >= LEAST_ROOMS;
        Self { wholes: &large - &split, rooms: parities.first().copied().filter(|_| is_maze) }
    }

    pub fn is_whole(&self, script: &Script, colour: ColourId) -> bool {
        script.colours[colour.index()].tile.is_some_and(|tile| self.wholes.contains(&tile))
    }

    /// Whether a cell lies where the walls of a maze meet.
    pub fn is_post(&self, sketch: &Sketch, cell: Cell) -> bool {
        let (row, column) = sketch.coordinates(cell);
        self.rooms.is_some_and(|rooms| row % 2 != rooms.0 && column % 2 != rooms.1)
    }

    /// By cell, whether it is only there to hold the level in: walls round the edge, what lies beyond them, and posts.
    pub fn frame(&self, script: &Script, sketch: &Sketch) -> Vec<bool> {
        let mut frame: Vec<bool> = sketch.cells().map(|cell| self.is_post(sketch, cell)).collect();
        let sides = sides(sketch).into_iter().filter(|side| lining(script, sketch, side).is_some());
        sides.flatten().for_each(|cell| frame[cell] = true);
        if let Some(beyond) = beyond_walls(script, sketch) {
            let is_beyond = |cell, step| sketch.offset(cell, step).is_none_or(|next| beyond[next]);
            let steps = || (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
            sketch.cells().for_each(|cell| frame[cell] |= steps().any(|step| is_beyond(cell, step)));
        }
        frame
    }
}

fn note_shapes(
    script: &Script,
    places: &[Vec<(usize, usize)>],
    large: &mut BTreeSet<TileId>,
    split: &mut BTreeSet<TileId>,
) {
    for (colour, cells) in script.colours.iter().zip(places).filter(|(_, cells)| cells.len() > 1) {
        if let Some(tile) = colour.tile.filter(|tile| !split.contains(tile)) {
            if is_connected(cells) { &mut *large } else { &mut *split }.insert(tile);
        }
    }
}

pub(super) const STEPS: [(isize, isize); 4] = [(1, 0), (-1, 0), (0, -1), (0, 1)];

/// The cells of the top, the bottom, the left and the right.
pub(super) fn sides(sketch: &Sketch) -> [Vec<Cell>; 4] {
    let row = |row: usize| (0..sketch.columns).map(|column| row * sketch.columns + column).collect();
    let column = |column: usize| (0..sketch.rows).map(|row| row * sketch.columns + column).collect();
    [row(0), row(sketch.rows - 1), column(0), column(sketch.columns - 1)]
}

/// The fixed tile that a whole side is made of.
pub(super) fn lining(script: &Script, sketch: &Sketch, side: &[Cell]) -> Option<ColourId> {
    let tile = sketch.tiles_at(side[0]).next().filter(|tile| script.colours[tile.index()].fixed)?;
    (side.len() > 2 && side.iter().all(|&cell| sketch.tiles_at(cell).eq([tile]))).then_some(tile)
}

pub(super) fn is_wall(script: &Script, sketch: &Sketch, cell: Cell) -> bool {
    script.colours[sketch.layers[LayerId::MAIN.index()][cell].index()].fixed
}

/// If walls enclose all the other tiles: by cell, whether it lies outside them.
pub(super) fn beyond_walls(script: &Script, sketch: &Sketch) -> Option<Vec<bool>> {
    let (mut beyond, mut waiting) = (vec![false; sketch.board.len()], sides(sketch).concat());
    while let Some(cell) = waiting.pop() {
        if !is_wall(script, sketch, cell) && !std::mem::replace(&mut beyond[cell], true) {
            if sketch.tiles_at(cell).next().is_some() {
                return None;
            }
            waiting.extend(STEPS.iter().filter_map(|&step| sketch.offset(cell, step)));
        }
    }
    let is_inside =
        |cell: Cell| !beyond[cell] && !is_wall(script, sketch, cell) && sketch.tiles_at(cell).next().is_some();
    sketch.cells().any(is_inside).then_some(beyond)
}
