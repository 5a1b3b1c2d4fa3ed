//! The statements that change a layer. Each works out its writes first, so one that fails has changed nothing.

use super::Cell;
use super::evaluation::{Escape, Evaluation, fault};
use super::geometry::walk;
use crate::diagnostic::Span;
use crate::ir::{ColourId, DirectionId, Expr, LayerId, TileId};

impl Evaluation<'_> {
    pub fn is_fixed(&self, colour: ColourId) -> bool {
        self.game.script.colours[colour.index()].fixed
    }

    pub fn layer(&self, layer: LayerId) -> &[ColourId] {
        &self.state.layers[layer.index()]
    }

    /// Gives a layer new contents, if they differ.
    pub fn replace(&mut self, layer: LayerId, contents: Vec<ColourId>, span: Span) -> Result<(), Escape> {
        if self.layer(layer) != contents {
            self.state.to_mut().layers[layer.index()] = contents;
            self.record(span);
        }
        self.spend(self.game.area())
    }

    fn direction_fault(&self, direction: DirectionId, verb: &str, flaw: &str, span: Span) -> Result<(), Escape> {
        let name = &self.game.script.directions[direction.index()].name;
        fault(span, format!("tiles cannot {verb} in the direction `{name}`, which {flaw}"))
    }

    pub fn put(&mut self, layer: LayerId, colour: &Expr, cells: &Expr, span: Span) -> Result<(), Escape> {
        let (colour, cells) = (self.value(colour)?.colour(), self.value(cells)?);
        let mut contents = self.layer(layer).to_vec();
        for cell in cells.set().iter_ones() {
            if !self.is_fixed(colour) && !self.is_fixed(contents[cell]) {
                contents[cell] = colour;
            }
        }
        self.replace(layer, contents, span)
    }

    pub fn exchange(&mut self, layer: LayerId, a: &Expr, b: &Expr, span: Span) -> Result<(), Escape> {
        let (Some(a), Some(b)) = (self.value(a)?.cell(), self.value(b)?.cell()) else {
            return Err(Escape::Refused(span, "one of the cells is not on the board"));
        };
        let mut contents = self.layer(layer).to_vec();
        if self.is_fixed(contents[a]) || self.is_fixed(contents[b]) {
            return Err(Escape::Refused(span, "one of the cells holds a fixed tile"));
        }
        contents.swap(a, b);
        self.replace(layer, contents, span)
    }

    pub fn shift(&mut self, layer: LayerId, cells: &Expr, direction: &Expr, span: Span) -> Result<(), Escape> {
        let (cells, direction) = (self.value(cells)?, self.value(direction)?.direction());
        if self.game.steps[direction.index()].backward.is_none() {
            return self.direction_fault(direction, "shift", "leads two cells to one", span);
        }
        let before = self.layer(layer);
        let moving: Vec<Cell> = cells.set().iter_ones().filter(|&cell| before[cell] != ColourId::EMPTY).collect();
        let mut contents = before.to_vec();
        moving.iter().for_each(|&cell| contents[cell] = ColourId::EMPTY);
        for cell in moving {
            match self.game.step(cell, direction) {
                _ if self.is_fixed(before[cell]) => return Err(Escape::Refused(span, "a fixed tile cannot move")),
                None => return Err(Escape::Refused(span, "a tile has no cell to go to")),
                Some(next) if contents[next] != ColourId::EMPTY => {
                    return Err(Escape::Refused(span, "another tile is in the way"));
                }
                Some(next) => contents[next] = before[cell],
            }
        }
        self.replace(layer, contents, span)
    }

    pub fn fall(&mut self, tile: TileId, direction: &Expr, span: Span) -> Result<(), Escape> {
        let (game, direction) = (self.game, self.value(direction)?.direction());
        let steps = &game.steps[direction.index()];
        let Some(backward) = &steps.backward else {
            return self.direction_fault(direction, "fall", "leads two cells to one", span);
        };
        if steps.has_ring {
            return self.direction_fault(direction, "fall", "runs in a ring", span);
        }
        let (layer, belongs) = (game.script.tiles[tile.index()].layer, game.belongs(tile));
        let mut contents = self.layer(layer).to_vec();
        for bottom in (0..contents.len()).filter(|&cell| steps.forward[cell].is_none()) {
            // The lowest of the empty cells under the one in hand.
            let mut landing = None;
            for cell in walk(backward, bottom) {
                let colour = contents[cell];
                landing = match landing {
                    _ if colour == ColourId::EMPTY => landing.or(Some(cell)),
                    Some(landing) if belongs(colour) && !self.is_fixed(colour) => {
                        contents.swap(cell, landing);
                        backward[landing].map(Cell::from)
                    }
                    _ => None,
                };
            }
        }
        self.replace(layer, contents, span)
    }

    pub fn pack(&mut self, side: DirectionId, span: Span) -> Result<(), Escape> {
        let (game, before) = (self.game, self.layer(LayerId::MAIN));
        if !game.board.all() {
            return fault(span, "`pack` needs a board that is a full rectangle");
        }
        if before.iter().any(|&colour| self.is_fixed(colour)) {
            return fault(span, "`pack` needs a main layer with no fixed tiles");
        }
        let sideways = side == DirectionId::LEFT || side == DirectionId::RIGHT;
        let (lines, length) = if sideways { (game.columns, game.rows) } else { (game.rows, game.columns) };
        // Lines count from the side that they close toward.
        let cell = |line: usize, place: usize| {
            let line = if side == DirectionId::LEFT || side == DirectionId::UP { line } else { lines - 1 - line };
            if sideways { place * game.columns + line } else { line * game.columns + place }
        };
        let kept = (0..lines).filter(|&line| (0..length).any(|place| before[cell(line, place)] != ColourId::EMPTY));
        let mut contents = vec![ColourId::EMPTY; before.len()];
        for (to, from) in kept.enumerate() {
            (0..length).for_each(|place| contents[cell(to, place)] = before[cell(from, place)]);
        }
        self.replace(LayerId::MAIN, contents, span)
    }
}
