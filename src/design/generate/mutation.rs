//! Small random changes to a level.

use fastrand::Rng;

use super::genre::{Canvas, CellChange, Genre, Offset, offsets, tile_of};
use crate::design::anatomy::STEPS;
use crate::design::pieces::{BoardPiece, Substance};
use crate::design::sketch::{Sketch, glyph_for};
use crate::ir::{ColourId, DirectionId, TileId, Type};
use crate::reference::{Cell, Value};

/// The tries at a change before a level is taken to allow none.
const TRIES: usize = 50;

struct Mutator<'a> {
    genre: &'a Genre<'a>,
    canvas: &'a Canvas,
    sketch: Sketch,
    random: &'a mut Rng,
}

impl Genre<'_> {
    /// The level with one change or a few, if it is then still of this genre.
    pub fn mutate(&self, sketch: &Sketch, canvas: &Canvas, random: &mut Rng) -> Option<Sketch> {
        (0..TRIES).find_map(|_| {
            let mut mutator = Mutator { genre: self, canvas, sketch: sketch.clone(), random };
            mutator.change()?;
            while mutator.random.u8(..3) == 0 {
                mutator.change()?;
            }
            let mut changed = mutator.sketch;
            self.tidy(&mut changed, canvas);
            (changed != *sketch && self.admits(&changed, canvas)).then_some(changed)
        })
    }

    /// Moves the pieces of a level that was made at random to cells where their kind may stand.
    pub fn rearrange(&self, canvas: &Canvas, random: &mut Rng) -> Sketch {
        let mut mutator = Mutator { genre: self, canvas, sketch: canvas.sketch.clone(), random };
        let mut strays = self.tile_pieces(&canvas.sketch, canvas);
        strays.retain(|(colour, cells)| !self.may_stand(&canvas.sketch, *colour, cells[0]));
        strays.iter().for_each(|(colour, cells)| mutator.lift(*colour, cells));
        for (colour, cells) in strays {
            mutator.place(colour, &offsets(canvas.sketch.columns, &cells), canvas.sketch.cells());
        }
        self.tidy(&mut mutator.sketch, canvas);
        mutator.sketch
    }
}

impl Mutator<'_> {
    /// `None` if the change that it drew cannot be made, which may leave it half done.
    fn change(&mut self) -> Option<()> {
        match self.random.u8(..if self.sketch.inputs.is_empty() { 19 } else { 26 }) {
            0..6 => self.move_piece(),
            6..10 => self.add(),
            10..13 => self.remove(),
            13..15 => self.recolour(),
            15..17 => self.swap(),
            17..19 => self.undo_a_move(),
            _ => self.change_input(),
        }
    }

    fn pick(&mut self, is_wanted: impl Fn(ColourId) -> bool) -> Option<(ColourId, Vec<Cell>)> {
        let mut pieces = self.genre.tile_pieces(&self.sketch, self.canvas);
        pieces.retain(|&(colour, _)| is_wanted(colour));
        self.random.choice(pieces)
    }

    /// A piece of one cell, which is not a whole colour.
    fn pick_cell(&mut self) -> Option<(ColourId, Cell)> {
        let Genre { anatomy, script, .. } = self.genre;
        self.pick(|colour| !anatomy.is_whole(script, colour)).map(|(colour, cells)| (colour, cells[0]))
    }

    fn lift(&mut self, colour: ColourId, cells: &[Cell]) {
        self.sketch
            .remove(self.genre.script, &BoardPiece { substance: Substance::Tile(colour), cells: cells.to_vec() });
    }

    /// Puts a piece's first cell on any of the `anchors` where all of it has room.
    fn place(&mut self, colour: ColourId, shape: &[Offset], anchors: impl Iterator<Item = Cell>) -> Option<()> {
        let (script, sketch) = (self.genre.script, &self.sketch);
        // No glyph draws two tiles of one layer.
        let has_room = |&cell: &Cell| {
            !self.canvas.exempt[cell]
                && !sketch.tiles_at(cell).any(|tile| tile == colour)
                && self.genre.may_stand(sketch, colour, cell)
                && glyph_for(script, sketch.tiles_at(cell).chain([colour])).is_some()
        };
        let covered = |anchor| shape.iter().map(|&offset| sketch.offset(anchor, offset).filter(has_room)).collect();
        let cells: Vec<Cell> = self.random.choice(anchors.filter_map(covered).collect::<Vec<_>>())?;
        cells.into_iter().for_each(|cell| self.sketch.put(script, cell, colour));
        Some(())
    }

    fn move_piece(&mut self) -> Option<()> {
        let (colour, cells) = self.pick(|_| true)?;
        self.lift(colour, &cells);
        let stride = if self.genre.anatomy.rooms.is_some() { 2 } else { 1 };
        let anchors: Vec<Cell> = match self.random.bool() {
            true => STEPS
                .iter()
                .filter_map(|step| self.sketch.offset(cells[0], (step.0 * stride, step.1 * stride)))
                .collect(),
            false => self.sketch.cells().filter(|&cell| cell != cells[0]).collect(),
        };
        self.place(colour, &offsets(self.sketch.columns, &cells), anchors.into_iter())
    }

    /// A tile of which a level may have more or fewer, and perhaps one that it goes with.
    fn tiles_to_vary(&mut self) -> Option<Vec<TileId>> {
        let varying = self.genre.kinds.iter().filter(|(_, kind)| !kind.is_alone && !self.genre.is_full);
        let tile = self.random.choice(varying.map(|(tile, _)| *tile).collect::<Vec<_>>())?;
        let partner = self.random.choice(self.genre.partners(tile)).filter(|_| self.random.u8(..4) > 0);
        Some([tile].into_iter().chain(partner).collect())
    }

    /// Where like tiles go in twos or threes, one more or less leaves no solution.
    fn how_many(&mut self, tile: TileId) -> usize {
        let Genre { script, kinds, anatomy, .. } = self.genre;
        let colours = &script.tiles[tile.index()].colours;
        match colours.len() > 1 && !anatomy.is_whole(script, colours[0]) {
            true if kinds[&tile].is_paired => 2,
            true => self.random.usize(1..=3),
            false => 1,
        }
    }

    fn add(&mut self) -> Option<()> {
        let Genre { script, kinds, anatomy, .. } = self.genre;
        for tile in self.tiles_to_vary()? {
            let (mut colour, mut shape) = self.random.choice(&kinds[&tile].samples)?.clone();
            if anatomy.is_whole(script, colour) || kinds[&tile].is_paired {
                let is_unused = |colour: &&ColourId| self.sketch.layers.iter().all(|layer| !layer.contains(colour));
                colour = *script.tiles[tile.index()].colours.iter().find(is_unused)?;
            }
            for _ in 0..self.random.u8(..4) {
                shape.iter_mut().for_each(|offset| *offset = (offset.1, -offset.0));
            }
            (0..self.how_many(tile)).try_for_each(|_| self.place(colour, &shape, self.sketch.cells()))?;
        }
        Some(())
    }

    fn remove(&mut self) -> Option<()> {
        for tile in self.tiles_to_vary()? {
            let script = self.genre.script;
            let (colour, _) = self.pick(|colour| tile_of(script, colour) == tile)?;
            for _ in 0..self.how_many(tile) {
                let (_, cells) = self.pick(|other| other == colour)?;
                self.lift(colour, &cells);
            }
        }
        Some(())
    }

    fn recolour(&mut self) -> Option<()> {
        let (colour, cell) = self.pick_cell()?;
        let (other, _) = self.random.choice(&self.genre.kind(colour)?.samples).filter(|sample| sample.0 != colour)?;
        self.sketch.put(self.genre.script, cell, *other);
        Some(())
    }

    fn swap(&mut self) -> Option<()> {
        let [(first, here), (second, there)] = [self.pick_cell()?, self.pick_cell()?];
        self.lift(first, &[here]);
        self.lift(second, &[there]);
        self.place(first, &[(0, 0)], [there].into_iter())?;
        self.place(second, &[(0, 0)], [here].into_iter())
    }

    fn undo_a_move(&mut self) -> Option<()> {
        let Genre { script, anatomy, changes, .. } = self.genre;
        // It shows only the ends of a whole piece.
        let is_whole = |change: &CellChange| anatomy.is_whole(script, change.before);
        let (changes, sketch) =
            (self.random.choice(changes).filter(|changes| !changes.iter().any(is_whole))?, &self.sketch);
        let matching = |anchor: Cell| {
            let cell = |change: &CellChange| {
                sketch.offset(anchor, change.offset).filter(|&cell| sketch.layers[change.layer][cell] == change.after)
            };
            changes.iter().map(cell).collect::<Option<Vec<_>>>()
        };
        let cells = self.random.choice(sketch.cells().filter_map(matching).collect::<Vec<_>>())?;
        changes.iter().zip(cells).for_each(|(change, cell)| self.sketch.layers[change.layer][cell] = change.before);
        Some(())
    }

    /// A list keeps its length, and a set may grow by about half.
    fn change_input(&mut self) -> Option<()> {
        let place = self.random.usize(..self.sketch.inputs.len());
        let (input, given) = (&mut self.sketch.inputs[place], &self.canvas.sketch.inputs[place].items);
        let cells = (0..self.canvas.exempt.len()).filter(|&cell| !self.canvas.exempt[cell]);
        let cell = Value::Cell(Some(self.random.choice(cells.collect::<Vec<_>>())?));
        if input.ty == Type::Set && self.random.bool() {
            let is_crowded = 2 * input.items.len() > 3 * given.len() + 2;
            match self.random.choice(0..input.items.len()).filter(|_| is_crowded || self.random.bool()) {
                Some(index) => drop(input.items.remove(index)),
                None => input.items.push(cell),
            }
        } else {
            let item = self.random.choice(&mut input.items)?;
            *item = match *item {
                Value::Cell(_) => cell,
                Value::Direction(way) if way <= DirectionId::RIGHT => {
                    Value::Direction(DirectionId(self.random.u16(..4)))
                }
                _ => self.random.choice(given)?.clone(),
            };
        }
        if input.ty == Type::Set {
            let cells = std::collections::BTreeSet::from_iter(input.cells());
            input.items = cells.into_iter().map(|cell| Value::Cell(Some(cell))).collect();
        }
        Some(())
    }
}
