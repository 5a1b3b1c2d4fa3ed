//! What the given levels have in common, and so what a new one must be like.

use std::collections::{BTreeMap, BTreeSet};

use crate::design::anatomy::{Anatomy, Footage, STEPS, is_wall};
use crate::design::pieces::{BoardPiece, Substance};
use crate::design::sketch::Sketch;
use crate::ir::{ColourId, LayerId, Script, TileId};
use crate::reference::{Cell, State};

/// Rows down and columns to the right.
pub(super) type Offset = (isize, isize);

/// A move that changes more cells is seldom possible anywhere else.
const MOST_UNDONE: usize = 6;

/// The level that a climb starts from, and the cells that it leaves alone.
#[derive(Clone)]
pub(super) struct Canvas {
    pub sketch: Sketch,
    /// By cell: it is off the board, part of the frame, or kept by the script.
    pub exempt: Vec<bool>,
    /// The posts of a maze that are free to follow the walls beside them.
    posts: Vec<Cell>,
}

impl Canvas {
    pub fn new(script: &Script, anatomy: &Anatomy, sketch: Sketch, is_kept: impl Fn(Cell) -> bool) -> Self {
        let frame = anatomy.frame(script, &sketch);
        let exempt = sketch.cells().map(|cell| frame[cell] || is_kept(cell) || !sketch.board[cell]).collect();
        let is_inner = |cell| STEPS.iter().all(|&step| sketch.offset(cell, step).is_some_and(|next| !frame[next]));
        let posts = sketch.cells().filter(|&cell| anatomy.is_post(&sketch, cell) && is_inner(cell) && !is_kept(cell));
        Self { exempt, posts: posts.collect(), sketch }
    }
}

/// The pieces of one tile in the given levels.
#[derive(Default)]
pub(super) struct PieceKind {
    /// Each with its cells from its first.
    pub samples: Vec<(ColourId, Vec<Offset>)>,
    /// By level.
    counts: Vec<usize>,
    /// The most for each free cell of a level.
    density: f64,
    /// Of the rows and the columns that they stand on.
    parities: BTreeSet<(usize, usize)>,
    /// No level has more or fewer than two cells of any of its colours, as with teleporters.
    pub is_paired: bool,
    /// Every level has exactly one, as with a player.
    pub is_alone: bool,
}

/// A cell that a move changed, with its tile before and after.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CellChange {
    pub offset: Offset,
    pub layer: usize,
    pub before: ColourId,
    pub after: ColourId,
}

pub(super) struct Genre<'a> {
    pub script: &'a Script,
    pub anatomy: Anatomy,
    pub kinds: BTreeMap<TileId, PieceKind>,
    /// What moves were seen to do. Undoing one in a level that has a solution often leaves a longer one.
    pub changes: Vec<Vec<CellChange>>,
    /// No level has an empty cell on its main layer.
    pub is_full: bool,
    /// Most moves keep the number of tiles, so that the other states of a level are levels too.
    pub roams: bool,
    /// How much more densely than in any given level a tile may lie.
    crowding: f64,
}

impl<'a> Genre<'a> {
    pub fn learn(script: &'a Script, anatomy: Anatomy, models: &[Canvas], footage: &[Footage], crowding: f64) -> Self {
        let tiles = |state: &State| state.layers.iter().flatten().filter(|&&colour| colour != ColourId::EMPTY).count();
        let keeps_tiles =
            |film: &'_ Footage| film.states.iter().filter(|state| tiles(state) == tiles(&film.states[0])).count();
        let watched: usize = footage.iter().map(|film| film.states.len()).sum();
        let mut genre = Self {
            script,
            anatomy,
            crowding,
            kinds: BTreeMap::new(),
            changes: Vec::from_iter(BTreeSet::from_iter(footage.iter().flat_map(changes))),
            is_full: models.iter().all(|model| is_full(&model.sketch)),
            roams: 3 * footage.iter().map(keeps_tiles).sum::<usize>() > watched,
        };
        models.iter().enumerate().for_each(|(place, model)| genre.note_pieces(model, place, models.len()));
        for (tile, kind) in &mut genre.kinds {
            let (tile, colour) = (&script.tiles[tile.index()], kind.samples[0].0);
            let is_wall = tile.layer == LayerId::MAIN && script.colours[colour.index()].fixed;
            kind.is_alone = !is_wall && kind.counts.iter().all(|&count| count == 1);
            kind.is_paired &= tile.colours.len() > 1 && !genre.anatomy.is_whole(script, colour);
        }
        genre
    }

    fn note_pieces(&mut self, model: &Canvas, place: usize, models: usize) {
        let (sketch, room) = (&model.sketch, model.exempt.iter().filter(|&&exempt| !exempt).count());
        for (colour, cells) in self.tile_pieces(sketch, model) {
            let blank = || PieceKind { counts: vec![0; models], is_paired: true, ..PieceKind::default() };
            let kind = self.kinds.entry(tile_of(self.script, colour)).or_insert_with(blank);
            kind.samples.push((colour, offsets(sketch.columns, &cells)));
            kind.counts[place] += 1;
            kind.density = kind.density.max(kind.counts[place] as f64 / room as f64);
            kind.parities.extend(cells.iter().map(|&cell| parity(sketch, cell)));
            kind.is_paired &= sketch.layers.iter().flatten().filter(|&&other| other == colour).count() == 2;
        }
    }

    /// The pieces that may change, other than the members of inputs.
    pub fn tile_pieces(&self, sketch: &Sketch, canvas: &Canvas) -> Vec<(ColourId, Vec<Cell>)> {
        let tile = |BoardPiece { substance, cells }| match substance {
            Substance::Tile(colour) => Some((colour, cells)),
            Substance::Member(_) => None,
        };
        self.anatomy.pieces(self.script, sketch, &canvas.exempt).into_iter().filter_map(tile).collect()
    }

    pub fn kind(&self, colour: ColourId) -> Option<&PieceKind> {
        self.kinds.get(&tile_of(self.script, colour))
    }

    /// The other tiles of which every level has as many as of this one, as with boxes and their targets.
    pub fn partners(&self, tile: TileId) -> Vec<TileId> {
        let is_partner =
            |(other, kind): &(&TileId, &PieceKind)| **other != tile && kind.counts == self.kinds[&tile].counts;
        self.kinds.iter().filter(is_partner).map(|(other, _)| *other).collect()
    }

    /// In a maze, each kind of piece has its own cells.
    pub fn may_stand(&self, sketch: &Sketch, colour: ColourId, cell: Cell) -> bool {
        self.anatomy.rooms.is_none()
            || self.kind(colour).is_some_and(|kind| kind.parities.contains(&parity(sketch, cell)))
    }

    /// Whether the glyphs can draw it, and it has what must stay.
    pub fn can_show(&self, sketch: &Sketch, canvas: &Canvas) -> bool {
        let stays = |cell| sketch.tiles_at(cell).eq(canvas.sketch.tiles_at(cell)) || canvas.posts.contains(&cell);
        sketch
            .cells()
            .all(|cell| if canvas.exempt[cell] { stays(cell) } else { sketch.glyph_at(self.script, cell).is_some() })
    }

    /// Whether it has the tiles of the given levels, and not much more densely.
    pub fn admits(&self, sketch: &Sketch, canvas: &Canvas) -> bool {
        let mut counts = BTreeMap::new();
        for (colour, _) in self.tile_pieces(sketch, canvas) {
            *counts.entry(tile_of(self.script, colour)).or_insert(0) += 1;
        }
        let room = canvas.exempt.iter().filter(|&&exempt| !exempt).count() as f64;
        let is_usual = |(tile, kind): (_, &PieceKind)| match counts.get(tile) {
            None => kind.counts.contains(&0),
            Some(&count) => {
                count == 1 || !kind.is_alone && f64::from(count) <= self.crowding * (kind.density * room + 1.0)
            }
        };
        self.can_show(sketch, canvas)
            && (!self.is_full || is_full(sketch))
            && counts.keys().all(|tile| self.kinds.contains_key(tile))
            && self.kinds.iter().all(is_usual)
    }

    /// Letters whole pieces in reading order, so that levels share their compiled code, and joins up a maze's walls.
    pub fn tidy(&self, sketch: &mut Sketch, canvas: &Canvas) {
        let script = self.script;
        let kept = sketch.cells().filter(|&cell| canvas.exempt[cell]).flat_map(|cell| sketch.tiles_at(cell));
        let mut taken = BTreeSet::from_iter(kept);
        let mut pieces = self.tile_pieces(sketch, canvas);
        pieces.retain(|&(colour, _)| self.anatomy.is_whole(script, colour));
        for (colour, cells) in pieces {
            let mut palette = script.tiles[tile_of(script, colour).index()].colours.iter().copied();
            let colour = palette.find(|&other| taken.insert(other)).unwrap_or(colour);
            cells.into_iter().for_each(|cell| sketch.put(script, cell, colour));
        }
        for &post in &canvas.posts {
            let mut beside = STEPS.iter().filter_map(|&step| sketch.offset(post, step));
            let wall = beside.find(|&cell| is_wall(script, sketch, cell));
            let main = &mut sketch.layers[LayerId::MAIN.index()];
            main[post] = wall.map_or(ColourId::EMPTY, |wall| main[wall]);
        }
    }
}

pub(super) fn tile_of(script: &Script, colour: ColourId) -> TileId {
    script.colours[colour.index()].tile.expect("a piece is not empty")
}

fn parity(sketch: &Sketch, cell: Cell) -> (usize, usize) {
    (cell / sketch.columns % 2, cell % sketch.columns % 2)
}

fn is_full(sketch: &Sketch) -> bool {
    sketch.cells().all(|cell| !sketch.board[cell] || sketch.layers[LayerId::MAIN.index()][cell] != ColourId::EMPTY)
}

/// Of each cell from the first.
pub(super) fn offsets(columns: usize, cells: &[Cell]) -> Vec<Offset> {
    let place = |cell: Cell| ((cell / columns) as isize, (cell % columns) as isize);
    cells.iter().map(|&cell| (place(cell).0 - place(cells[0]).0, place(cell).1 - place(cells[0]).1)).collect()
}

fn changes(film: &Footage) -> impl Iterator<Item = Vec<CellChange>> {
    film.moves.iter().filter_map(|&(from, to)| {
        let (was, is) = (&film.states[from].layers, &film.states[to].layers);
        let all = (0..was.len()).flat_map(|layer| (0..was[layer].len()).map(move |cell| (layer, cell)));
        let (layers, cells): (Vec<_>, Vec<_>) =
            all.filter(|&(layer, cell)| was[layer][cell] != is[layer][cell]).unzip();
        let change = |((layer, &cell), offset): ((usize, &Cell), _)| CellChange {
            offset,
            layer,
            before: was[layer][cell],
            after: is[layer][cell],
        };
        let changes = layers.into_iter().zip(&cells).zip(offsets(film.columns, &cells)).map(change);
        (1..=MOST_UNDONE).contains(&cells.len()).then(|| changes.collect())
    })
}
