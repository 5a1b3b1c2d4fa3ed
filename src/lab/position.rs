//! What Rust code may see of a state.

use crate::ir::{ColourId, LayerId};
use crate::reference::{Game, State, Value};

/// A read-only view of one state of a level, in the script's own names. Rows and columns count from 1 at the top left.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub(super) game: &'a Game,
    pub(super) state: &'a State,
}

impl<'a> Position<'a> {
    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.game.rows
    }

    /// The width of the board.
    pub fn columns(&self) -> usize {
        self.game.columns
    }

    /// The glyph of the tile in a cell of the main layer; `None` if it is empty or not on the board.
    pub fn at(&self, row: usize, column: usize) -> Option<&'a str> {
        let is_inside = (1..=self.rows()).contains(&row) && (1..=self.columns()).contains(&column);
        let colour =
            is_inside.then(|| self.state.layers[LayerId::MAIN.index()][(row - 1) * self.columns() + column - 1]);
        colour.filter(|&colour| colour != ColourId::EMPTY).map(|colour| self.glyph(colour))
    }

    /// The row, column and glyph of each tile of this name, on whichever layer, in reading order.
    ///
    /// # Panics
    ///
    /// If the script declares no such tile.
    pub fn tiles(&self, name: &str) -> impl Iterator<Item = (usize, usize, &'a str)> + use<'a> {
        let (view, columns) = (*self, self.columns());
        let tile = self.game.script.tiles.iter().rfind(|tile| tile.name == name);
        let tile = tile.unwrap_or_else(|| panic!("the script has no tile called `{name}`"));
        let cells = self.state.layers[tile.layer.index()].iter().enumerate();
        let holding = cells.filter(|(_, colour)| tile.colours.contains(colour));
        holding.map(move |(cell, &colour)| (cell / columns + 1, cell % columns + 1, view.glyph(colour)))
    }

    /// The value of a variable, a parameter, an input or a constant, if it is an integer or, as 0 or 1, a truth value.
    pub fn number(&self, name: &str) -> Option<i64> {
        match self.value(name)? {
            Value::Int(number) => Some(*number),
            Value::Bool(truth) => Some((*truth).into()),
            _ => None,
        }
    }

    /// The value of a variable, a parameter, an input or a constant, as `{name}` would write it in the script.
    pub fn text(&self, name: &str) -> Option<String> {
        self.value(name).map(|value| self.game.value_text(value))
    }

    /// The moves left under `within`.
    pub fn moves_left(&self) -> Option<u32> {
        self.state.moves_left
    }

    /// The board's rows, from the top, in the script's glyphs.
    pub fn board(&self) -> Vec<String> {
        self.game.board_rows(self.state)
    }

    fn glyph(&self, colour: ColourId) -> &'a str {
        &self.game.script.colours[colour.index()].glyph
    }

    fn value(&self, name: &str) -> Option<&'a Value> {
        let script = &self.game.script;
        let variables = script.variables.iter().map(|variable| &variable.name).zip(&self.state.variables);
        let constants = script.constants.iter().map(|constant| &constant.name).zip(&self.game.constants);
        variables.chain(constants).find(|(known, _)| *known == name).map(|(_, value)| value)
    }
}

impl std::fmt::Debug for Position<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Position").field(&self.board()).finish()
    }
}
