//! The values that a level or an override gives, read by their declared types and written back.

use super::text::is_separator;
use super::{Game, Grid, Text, Value};
use crate::diagnostic::{Error, ErrorKind, nearest};
use crate::ir::{ColourId, DirectionId, LayerId, MAX_INT, MAX_LIST, Script, Type};
use crate::level::{self, Level, Picture, SettingValue, is_one_letter, letters};

/// The setting that replaces the value of `within`.
pub(super) const MOVES_LEFT: &str = "moves_left";

/// The characters of a bad value that an error quotes.
const QUOTED: usize = 40;

/// A value as it was given, and who is to blame if it is wrong.
pub(super) struct Given<'a> {
    name: &'a str,
    value: SettingValue,
    /// The level's file and line; `None` for an override.
    place: Option<(&'a str, usize)>,
}

impl<'a> Given<'a> {
    /// Everything that is set, the overrides last.
    pub fn all(script: &Script, level: &'a Level, overrides: &'a [(String, String)]) -> Result<Vec<Self>, Error> {
        let own = level.settings.iter().map(|setting| Self {
            name: &setting.name,
            value: setting.value.clone(),
            place: Some((&level.file, setting.line)),
        });
        let overrides =
            overrides.iter().map(|(name, text)| Self { name, value: SettingValue::Text(text.clone()), place: None });
        let all: Vec<_> = own.chain(overrides).collect();

        let values =
            script.constants.iter().filter(|constant| constant.settable).map(|constant| constant.name.as_str());
        let values = values.chain(script.variables.iter().map(|variable| variable.name.as_str()));
        let values = values.chain(script.within.as_ref().map(|_| MOVES_LEFT));
        let names = values.clone().chain(script.layers.iter().map(|layer| layer.name.as_str()));
        let Some(unknown) = all.iter().find(|given| names.clone().all(|name| name != given.name)) else {
            return Ok(all);
        };
        let values: Vec<_> = values.map(|name| format!("`{name}`")).collect();
        let help = match nearest(unknown.name, names) {
            Some(name) => format!("did you mean `{name}`?"),
            None if values.is_empty() => "it has no parameters, inputs or variables".to_owned(),
            None => format!("it has {}", values.join(", ")),
        };
        Err(unknown.blame(format!("the script has nothing to set named `{}`", unknown.name)).with_help(help))
    }

    /// The value that counts for a name.
    pub fn find<'g>(all: &'g [Self], name: &str) -> Option<&'g Self> {
        all.iter().rfind(|given| given.name == name)
    }

    fn blame(&self, message: String) -> Error {
        match self.place {
            Some((file, line)) => Error::new(ErrorKind::Input, message).in_file(file, Some(line)),
            None => Error::new(ErrorKind::Usage, message),
        }
    }

    pub fn refuse(&self, reason: &str) -> Error {
        self.blame(format!("cannot set `{}`: {reason}", self.name))
    }

    /// On one line, a picture's rows are joined by `/`.
    pub fn picture(&self, script: &Script) -> Result<Picture, Error> {
        let picture = match &self.value {
            SettingValue::Picture(picture) => picture.clone(),
            SettingValue::Text(text) => {
                let rows: Vec<_> = text.split(['/', '\n']).map(|row| (1, row)).collect();
                level::picture(&script.format, self.name, &rows).map_err(|error| self.refuse(error.message()))?
            }
        };
        if picture.cells.is_empty() { Err(self.refuse("the picture has no cells")) } else { Ok(picture) }
    }

    pub fn value(&self, game: &Game, ty: &Type) -> Result<Value, Error> {
        match (ty, &self.value) {
            (Type::Grid, _) => Ok(Grid::read(&game.script, &self.picture(&game.script)?).into()),
            (_, SettingValue::Picture(_)) => Err(self.refuse("it takes a value on one line, not a picture")),
            (_, SettingValue::Text(text)) => game.parse(text.trim(), ty).map_err(|reason| self.refuse(&reason)),
        }
    }
}

impl Game {
    fn parse(&self, text: &str, ty: &Type) -> Result<Value, String> {
        let expected = |what: &str| {
            let quoted: String = text.chars().take(QUOTED).collect();
            format!("`{quoted}{}` is not {what}", if quoted.len() < text.len() { "..." } else { "" })
        };
        match ty {
            Type::Int => match text.parse() {
                Ok(number) if (-MAX_INT..=MAX_INT).contains(&number) => Ok(Value::Int(number)),
                _ => Err(expected(&format!("an integer from -{MAX_INT} to {MAX_INT}"))),
            },
            Type::Bool => match text.to_ascii_lowercase().as_str() {
                "true" | "1" => Ok(Value::Bool(true)),
                "false" | "0" => Ok(Value::Bool(false)),
                _ => Err(expected("`true` or `false`")),
            },
            Type::Cell => match self.read_cell(text) {
                Some((cell, "")) => Ok(Value::Cell(Some(cell))),
                _ if text == "nowhere" => Ok(Value::Cell(None)),
                _ => Err(expected("a cell of this board, written like `r2c5`")),
            },
            Type::Set => {
                let words = text.split(|character| is_separator(character) || character == '+');
                let cells = words.filter(|word| !["", "nothing"].contains(word));
                let cells: Result<Vec<_>, _> = cells.map(|word| self.parse(word, &Type::Cell)).collect();
                Ok(Value::Set(self.set_of(cells?.iter().filter_map(Value::cell))))
            }
            Type::Direction => match self.script.directions.iter().rposition(|direction| direction.name == text) {
                Some(index) => Ok(Value::Direction(DirectionId(index as u16))),
                None => Err(expected("a direction, such as `up`")),
            },
            Type::Colour(layer) => self.parse_colour(text, *layer).map(Value::Colour).ok_or_else(|| {
                expected(&format!("the glyph of a tile on the layer `{}`", self.script.layers[layer.index()].name))
            }),
            Type::List(item) => self.parse_list(text, item).map(Value::List),
            Type::Text => Ok(Value::Text(Text::from(text.to_owned()))),
            Type::Grid => Err(expected("a picture")),
        }
    }

    fn parse_list(&self, text: &str, item: &Type) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        let is_glyph = |glyph: &str| self.script.format.glyphs.iter().any(|other| other == glyph);
        let commas_are_items = matches!(item, Type::Colour(_)) && is_glyph(",");
        let words = text.split(|character| is_separator(character) && !(commas_are_items && character == ','));
        for word in words.filter(|&word| !word.is_empty() && text != "[]") {
            match (self.parse(word, item), item) {
                (Ok(value), _) => items.push(value),
                (Err(_), Type::Colour(layer)) if self.has_short_glyphs(*layer) => {
                    for glyph in letters(word).take(MAX_LIST + 1) {
                        items.push(self.parse(glyph, item)?);
                    }
                }
                (Err(reason), _) => return Err(reason),
            }
            if items.len() > MAX_LIST {
                return Err(format!("a list holds at most {MAX_LIST} items"));
            }
        }
        Ok(items)
    }

    fn has_short_glyphs(&self, layer: LayerId) -> bool {
        let mut colours = self.script.colours.iter().filter(|colour| colour.layer == layer);
        colours.all(|colour| is_one_letter(&colour.glyph))
    }

    /// A glyph, `empty`, the name of a tile with one colour, or a glyph in the other letter case.
    fn parse_colour(&self, word: &str, layer: LayerId) -> Option<ColourId> {
        let script = &*self.script;
        let alone = |colours: &[ColourId]| match *colours {
            [] => Some(ColourId::EMPTY),
            [colour] if script.colours[colour.index()].layer == layer => Some(colour),
            _ => None,
        };
        let glyphs = script.format.glyphs.iter().zip(&script.legend);
        if let Some((_, colours)) = glyphs.clone().find(|(glyph, _)| *glyph == word) {
            return alone(colours);
        }
        let named = script.tiles.iter().find(|tile| tile.name == word).map(|tile| &tile.colours);
        let recased = || glyphs.clone().find(|(glyph, _)| glyph.eq_ignore_ascii_case(word)).map(|(_, colours)| colours);
        if word == "empty" { Some(ColourId::EMPTY) } else { alone(named.or_else(recased)?) }
    }

    /// A value as [`parse`](Self::parse) reads it back.
    pub(super) fn setting_text(&self, value: &Value) -> String {
        match value {
            Value::Set(set) if set.not_any() => "nothing".to_owned(),
            Value::Set(set) => set.iter_ones().map(|cell| self.cell_name(cell)).collect::<Vec<_>>().join("+"),
            Value::List(items) if items.is_empty() => "[]".to_owned(),
            Value::List(items) => items.iter().map(|item| self.setting_text(item)).collect::<Vec<_>>().join(" "),
            Value::Colour(colour) => match &self.script.colours[colour.index()] {
                colour if colour.tile.is_some() && !colour.glyph.trim().is_empty() => colour.glyph.clone(),
                colour => colour.tile.map_or("empty", |tile| &self.script.tiles[tile.index()].name).to_owned(),
            },
            _ => self.value_text(value),
        }
    }
}
