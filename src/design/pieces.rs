//! The things that a level is made of, and taking one away.

use super::anatomy::Anatomy;
use super::sketch::Sketch;
use crate::ir::{ColourId, Script, Type};
use crate::reference::{Cell, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Substance {
    Tile(ColourId),
    /// A cell of a set among the sketch's inputs, such as a wall between two cells.
    Member(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct BoardPiece {
    pub substance: Substance,
    /// In reading order.
    pub cells: Vec<Cell>,
}

impl Anatomy {
    /// In the reading order of their first cells. Those that touch a cell that is `exempt` are left out.
    pub fn pieces(&self, script: &Script, sketch: &Sketch, exempt: &[bool]) -> Vec<BoardPiece> {
        let mut pieces: Vec<BoardPiece> = Vec::new();
        for (cell, colour) in sketch.cells().flat_map(|cell| sketch.tiles_at(cell).map(move |colour| (cell, colour))) {
            let substance = Substance::Tile(colour);
            let begun = || pieces.iter().position(|piece| piece.substance == substance);
            match self.is_whole(script, colour).then(begun).flatten() {
                Some(place) => pieces[place].cells.push(cell),
                None => pieces.push(BoardPiece { substance, cells: vec![cell] }),
            }
        }
        for (place, input) in sketch.inputs.iter().enumerate().filter(|(_, input)| input.ty == Type::Set) {
            pieces.extend(
                input.cells().map(|cell| BoardPiece { substance: Substance::Member(place), cells: vec![cell] }),
            );
        }
        pieces.retain(|piece| piece.cells.iter().all(|&cell| !exempt[cell]));
        pieces.sort_by_key(|piece| piece.cells[0]);
        pieces
    }
}

impl Sketch {
    pub fn put(&mut self, script: &Script, cell: Cell, colour: ColourId) {
        self.layers[script.colours[colour.index()].layer.index()][cell] = colour;
    }

    pub fn remove(&mut self, script: &Script, piece: &BoardPiece) {
        for &cell in &piece.cells {
            match piece.substance {
                Substance::Tile(colour) => {
                    self.layers[script.colours[colour.index()].layer.index()][cell] = ColourId::EMPTY
                }
                Substance::Member(input) => self.inputs[input].items.retain(|item| *item != Value::Cell(Some(cell))),
            }
        }
    }

    /// The ways to take a piece away, each with the cells concerned. The first that the script accepts counts: the piece
    /// alone; with what else is in its cell, as a box on its target; or with the one other of its colour, as a teleporter.
    pub fn without(&self, script: &Script, piece: &BoardPiece) -> Vec<(Vec<Cell>, Self)> {
        let mut ways = vec![vec![piece.clone()]];
        if let (Substance::Tile(colour), &[cell]) = (piece.substance, &piece.cells[..]) {
            let single = |colour, cell| BoardPiece { substance: Substance::Tile(colour), cells: vec![cell] };
            let stack = Vec::from_iter(self.tiles_at(cell).map(|colour| single(colour, cell)));
            let alike = self.cells().filter(|&cell| self.tiles_at(cell).any(|other| other == colour));
            let alike = Vec::from_iter(alike.map(|cell| single(colour, cell)));
            ways.extend((stack.len() > 1).then_some(stack));
            ways.extend((alike.len() == 2).then_some(alike));
        }
        let taken = |pieces: Vec<BoardPiece>| {
            let (mut rest, mut cells) = (self.clone(), Vec::new());
            for piece in pieces {
                rest.remove(script, &piece);
                cells.extend(piece.cells);
            }
            cells.dedup();
            (cells, rest)
        };
        ways.into_iter().map(taken).collect()
    }
}
