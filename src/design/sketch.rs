//! A level in a form that is easy to change.

use crate::diagnostic::Error;
use crate::ir::{ColourId, Script, Type};
use crate::level::{self, GlyphId, Level, Picture, Setting, SettingValue};
use crate::reference::{Cell, Game, Grid, Value};

/// A level's tiles as they are written, before any `start` block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sketch {
    pub rows: usize,
    pub columns: usize,
    /// By cell, whether it is on the board.
    pub board: Vec<bool>,
    /// By layer, then by cell.
    pub layers: Vec<Vec<ColourId>>,
    pub inputs: Vec<LevelInput>,
    /// All the other settings.
    pub settings: Vec<Setting>,
}

/// An input that consists of cells, colours or directions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LevelInput {
    pub name: String,
    pub ty: Type,
    pub items: Vec<Value>,
}

impl LevelInput {
    fn of(name: &str, ty: &Type, value: &Value) -> Option<Self> {
        let items = match value {
            Value::Set(cells) => cells.iter_ones().map(|cell| Value::Cell(Some(cell))).collect(),
            Value::List(items) => items.clone(),
            other => vec![other.clone()],
        };
        let is_item = |item: &Value| matches!(item, Value::Cell(Some(_)) | Value::Colour(_) | Value::Direction(_));
        items.iter().all(is_item).then(|| Self { name: name.to_owned(), ty: ty.clone(), items })
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.items.iter().filter_map(|item| if let Value::Cell(cell) = item { *cell } else { None })
    }

    fn setting(&self, script: &Script, columns: usize) -> Setting {
        let word = |item: &Value| match *item {
            Value::Cell(Some(cell)) => format!("r{}c{}", cell / columns + 1, cell % columns + 1),
            Value::Colour(ColourId::EMPTY) => "empty".into(),
            Value::Colour(colour) => script.colours[colour.index()].glyph.clone(),
            Value::Direction(direction) => script.directions[direction.index()].name.clone(),
            _ => unreachable!("an input holds no {item:?}"),
        };
        let text = match &self.items[..] {
            [] if self.ty == Type::Set => "nothing".into(),
            [] => "[]".into(),
            items => items.iter().map(word).collect::<Vec<_>>().join(" "),
        };
        Setting { name: self.name.clone(), value: SettingValue::Text(text), line: 0 }
    }
}

impl Sketch {
    /// `game` is the level as loaded with the overrides `set`, which become part of the sketch.
    pub fn of(game: &Game, level: &Level, set: &[(String, String)]) -> Result<Self, Error> {
        let script = &*game.script;
        let Grid { rows, columns, layers } = Grid::read(script, &level.picture);
        let board = game.board.iter().by_vals().collect();
        let mut sketch = Self { rows, columns, board, layers, inputs: Vec::new(), settings: Vec::new() };
        let overrides = set.iter().map(|(name, text)| (name, SettingValue::Text(text.clone())));
        let given: Vec<_> = level.settings.iter().map(|own| (&own.name, own.value.clone())).chain(overrides).collect();
        for (place, (name, value)) in given.iter().enumerate() {
            if given[place + 1..].iter().all(|(later, _)| later != name) {
                sketch.take_in(game, name, value)?;
            }
        }
        Ok(sketch)
    }

    fn take_in(&mut self, game: &Game, name: &str, value: &SettingValue) -> Result<(), Error> {
        let script = &*game.script;
        let picture = || match value {
            SettingValue::Picture(picture) => Ok(picture.clone()),
            SettingValue::Text(text) => {
                level::picture(&script.format, name, &Vec::from_iter(text.split(['/', '\n']).map(|row| (1, row))))
            }
        };
        let mut constants = script.constants.iter().zip(&game.constants);
        let constant = constants.rfind(|(constant, _)| constant.settable && constant.name == name);
        if let Some(layer) = script.layers.iter().position(|layer| layer.name == name) {
            self.layers[layer] = Grid::read(script, &picture()?).layers.remove(layer);
        } else if let Some(input) = constant.and_then(|(constant, value)| LevelInput::of(name, &constant.ty, value)) {
            self.inputs.push(input);
        } else {
            let is_grid = constant.is_some_and(|(constant, _)| constant.ty == Type::Grid);
            let value = if is_grid { SettingValue::Picture(picture()?) } else { value.clone() };
            self.settings.push(Setting { name: name.to_owned(), value, line: 0 });
        }
        Ok(())
    }

    pub fn cells(&self) -> std::ops::Range<Cell> {
        0..self.board.len()
    }

    /// The row and the column, from 0.
    pub fn coordinates(&self, cell: Cell) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    /// The cell so many rows down and columns to the right, if that is in the rectangle.
    pub fn offset(&self, cell: Cell, (down, right): (isize, isize)) -> Option<Cell> {
        let (row, column) = self.coordinates(cell);
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }

    pub fn tiles_at(&self, cell: Cell) -> impl Iterator<Item = ColourId> + Clone {
        self.layers.iter().map(move |layer| layer[cell]).filter(|&colour| colour != ColourId::EMPTY)
    }

    /// The glyph that draws all of a cell's tiles.
    pub fn glyph_at(&self, script: &Script, cell: Cell) -> Option<GlyphId> {
        glyph_for(script, self.tiles_at(cell))
    }

    /// Where no glyph draws a cell, its layers are given as settings.
    pub fn to_level(&self, script: &Script) -> Level {
        let picture = |glyph: &dyn Fn(Cell) -> Option<GlyphId>| Picture {
            rows: self.rows,
            columns: self.columns,
            cells: self.cells().map(|cell| self.board[cell].then(|| glyph(cell).unwrap_or(GlyphId(0)))).collect(),
        };
        let whole = picture(&|cell| self.glyph_at(script, cell));
        let mut settings = self.settings.clone();
        settings.extend(self.inputs.iter().map(|input| input.setting(script, self.columns)));
        if self.cells().any(|cell| whole.cells[cell] == Some(GlyphId(0)) && self.tiles_at(cell).next().is_some()) {
            for (layer, tiles) in script.layers.iter().zip(&self.layers) {
                let value = SettingValue::Picture(picture(&|cell| glyph_for(script, [tiles[cell]].into_iter())));
                settings.push(Setting { name: layer.name.clone(), value, line: 0 });
            }
        }
        let file = "<made level>".into();
        Level { position: 1, title: None, file, line: 1, picture: whole, settings, warnings: Vec::new() }
    }
}

pub(super) fn glyph_for(script: &Script, tiles: impl Iterator<Item = ColourId> + Clone) -> Option<GlyphId> {
    let count = tiles.clone().count();
    let draws = |entry: &Vec<ColourId>| entry.len() == count && tiles.clone().all(|tile| entry.contains(&tile));
    script.legend.iter().position(draws).map(|place| GlyphId(place as u16))
}
