//! Between pictures and layers, and states written as levels.

use super::setting::MOVES_LEFT;
use super::{Game, Grid, State, Value};
use crate::ir::{ColourId, ExprKind};
use crate::level::{GlyphId, Picture, Setting, SettingValue};

impl Game {
    /// Appends the id of each cell's colour, layer by layer, or -1 for a cell that is not on the board.
    pub fn write_codes(&self, state: &State, codes: &mut Vec<i16>) {
        let cells = state.layers.iter().flat_map(|layer| layer.iter().zip(self.board.iter().by_vals()));
        codes.extend(cells.map(|(colour, is_on_board)| if is_on_board { colour.0 as i16 } else { -1 }));
    }

    /// The first glyph for just these tiles, or else for the main layer's tile, or else for the last layer's.
    fn glyph(&self, stack: impl Iterator<Item = ColourId> + Clone) -> GlyphId {
        let tiles = stack.clone().filter(|&colour| colour != ColourId::EMPTY);
        let count = tiles.clone().count();
        let legend = &self.script.legend;
        let exact =
            legend.iter().position(|entry| entry.len() == count && tiles.clone().all(|tile| entry.contains(&tile)));
        let index = exact.or_else(|| {
            let shown = stack.take(1).find(|&main| main != ColourId::EMPTY).or(tiles.last())?;
            legend.iter().position(|entry| *entry == [shown])
        });
        GlyphId(index.unwrap_or(0) as u16)
    }

    /// The board with the tiles of these layers.
    pub fn picture(&self, layers: &[Vec<ColourId>]) -> Picture {
        let glyph = |cell: usize| self.board[cell].then(|| self.glyph(layers.iter().map(|layer| layer[cell])));
        Picture { rows: self.rows, columns: self.columns, cells: (0..self.area()).map(glyph).collect() }
    }

    fn grid_picture(&self, grid: &Grid, layers: &[Vec<ColourId>]) -> Picture {
        let glyph = |cell: usize| Some(self.glyph(layers.iter().map(|layer| layer[cell])));
        Picture { rows: grid.rows, columns: grid.columns, cells: (0..grid.rows * grid.columns).map(glyph).collect() }
    }

    fn rows_of(&self, picture: &Picture) -> Vec<String> {
        picture.cells.chunks(picture.columns.max(1)).map(|row| self.script.format.row_text(row)).collect()
    }

    /// The board as the script's glyphs draw it, top row first.
    pub fn board_rows(&self, state: &State) -> Vec<String> {
        self.rows_of(&self.picture(&state.layers))
    }

    pub(super) fn grid_rows(&self, grid: &Grid) -> Vec<String> {
        self.rows_of(&self.grid_picture(grid, &grid.layers))
    }

    /// The state as a level, if [`board_rows`](Self::board_rows) alone would not load as it.
    pub fn state_text(&self, state: &State) -> Option<String> {
        let script = &*self.script;
        let picture = self.picture(&state.layers);
        let mut settings = Vec::new();
        let mut set = |name: &str, value| settings.push(Setting { name: name.to_owned(), value, line: 0 });

        for (index, (constant, value)) in script.constants.iter().zip(&self.constants).enumerate() {
            // Any other default might come out differently on another board.
            let is_literal = |kind: &ExprKind| matches!(kind, ExprKind::Int(_) | ExprKind::Bool(_));
            let is_implied = constant.value.as_ref().is_some_and(|default| is_literal(&default.kind))
                && !self.given.iter().any(|given| given.index() == index);
            let is_left_out = matches!(value, Value::Grid(grid) if grid.rows == 0);
            if constant.settable && !is_implied && !is_left_out {
                set(&constant.name, self.setting(value));
            }
        }
        for (variable, value) in script.variables.iter().zip(&state.variables) {
            set(&variable.name, self.setting(value));
        }
        if let Some(moves_left) = state.moves_left {
            set(MOVES_LEFT, SettingValue::Text(moves_left.to_string()));
        }
        let shown = Grid::read(script, &picture);
        for (index, layer) in script.layers.iter().enumerate() {
            if shown.layers[index] != state.layers[index] {
                set(&layer.name, SettingValue::Picture(self.picture(&state.layers[index..=index])));
            }
        }
        (!settings.is_empty()).then(|| script.format.level_text(&picture, &settings))
    }

    fn setting(&self, value: &Value) -> SettingValue {
        match value {
            Value::Grid(grid) => SettingValue::Picture(self.grid_picture(grid, &grid.layers)),
            _ => SettingValue::Text(self.setting_text(value)),
        }
    }
}
