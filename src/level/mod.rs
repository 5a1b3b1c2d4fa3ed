//! Level readers. They are given a plain [`Format`] and know nothing of the language.

mod alphabet;
mod fogleman;
mod grid;
mod header;
mod line;
mod notes;
mod prose;
mod reader;
mod square;
mod tatham;
#[cfg(test)]
mod tests;
mod text;
mod vexed;
mod window;
mod write;
mod xsb;

use std::sync::Arc;

pub(crate) use grid::picture;
#[cfg(any(feature = "cli", test))]
pub(crate) use reader::BadLevel;
pub(crate) use reader::Reader;
pub(crate) use text::decode;

use crate::diagnostic::{Error, ErrorKind};

/// The most rows, and the most columns, of a board.
pub(crate) const MAX_SIDE: usize = 64;

/// An index into [`Format::glyphs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphId(pub u16);

/// How a puzzle's levels are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Format {
    /// Every spelling of a cell on the board. The first is the usual one for an empty cell.
    pub glyphs: Vec<String>,
    /// Spellings of a cell that is not on the board.
    pub outside: Vec<String>,
    /// The colours of the first tile with several, in order, for readers whose files number their colours.
    pub numbered: Vec<GlyphId>,
    /// The numbers on the line before a board: `rows`, `columns`, a setting's name, or any other name to be ignored.
    pub header: Vec<String>,
    /// Forms accepted besides plain grids.
    pub dialects: Vec<Dialect>,
    /// What a level may supply besides its board.
    pub settings: Vec<SettingName>,
}

impl Format {
    fn has(&self, dialect: Dialect) -> bool {
        self.dialects.contains(&dialect)
    }

    fn is_ragged(&self) -> bool {
        self.has(Dialect::Ragged) || self.has(Dialect::Xsb)
    }

    fn spellings(&self) -> impl Iterator<Item = &String> {
        self.glyphs.iter().chain(&self.outside)
    }

    /// Whether every glyph is one character, so that rows need no separators.
    fn is_compact(&self) -> bool {
        self.spellings().all(|glyph| glyph.chars().count() == 1)
    }

    /// The characters besides white space that may stand between cells.
    fn delimiters(&self) -> impl Iterator<Item = char> {
        [',', ';'].into_iter().filter(|&delimiter| !self.spellings().any(|glyph| glyph.contains(delimiter)))
    }

    /// A setting that a header or a dialect implies, if the puzzle takes it.
    fn implied(&self, name: &str, value: &str, line: usize) -> Option<Setting> {
        let taken = self.settings.iter().any(|setting| setting.name == name && !setting.is_grid);
        taken.then(|| Setting { name: name.to_owned(), value: SettingValue::Text(value.to_owned()), line })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SettingName {
    pub name: String,
    pub is_grid: bool,
}

/// A form of level file, named by a script's `format` declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Rows may differ in length, and spaces are cells.
    Ragged,
    /// One square board a line.
    Line,
    Xsb,
    Fogleman,
    Vexed,
    TathamSameGame,
    TathamFlood,
    TathamFifteen,
    TathamPegs,
}

impl Dialect {
    pub const NAMED: [(&str, Self); 9] = [
        ("ragged", Self::Ragged),
        ("line", Self::Line),
        ("xsb", Self::Xsb),
        ("fogleman", Self::Fogleman),
        ("vexed", Self::Vexed),
        ("tatham_samegame", Self::TathamSameGame),
        ("tatham_flood", Self::TathamFlood),
        ("tatham_fifteen", Self::TathamFifteen),
        ("tatham_pegs", Self::TathamPegs),
    ];
}

/// A picture as it was read, in reading order. `None` is a cell outside the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<Option<GlyphId>>,
}

/// A value that a level gives to a parameter, an input, a variable or a layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    pub name: String,
    pub value: SettingValue,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SettingValue {
    /// As it was written; the evaluator knows its type.
    Text(String),
    Picture(Picture),
}

/// One level of a puzzle, as read from a file or from the script.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) position: usize,
    pub(crate) title: Option<String>,
    pub(crate) file: Arc<str>,
    pub(crate) line: usize,
    pub(crate) picture: Picture,
    pub(crate) settings: Vec<Setting>,
}

impl Level {
    /// The level's place in its file, from 1.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The level's title, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }
}

/// A board, with what its own lines say about it.
#[derive(Clone, Debug)]
struct Board {
    picture: Picture,
    title: Option<String>,
    settings: Vec<Setting>,
}

impl From<Picture> for Board {
    fn from(picture: Picture) -> Self {
        Self { picture, title: None, settings: Vec::new() }
    }
}

/// A fault in a level. Whoever knows the file's name adds it with [`named`].
fn fault(line: usize, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message).in_file("", Some(line))
}

fn named(error: Error, file: &str) -> Error {
    let line = error.line();
    error.in_file(file, line)
}

/// A user's text, made short and visible enough to quote in a message.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let visible = |letter: char| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    let start: String = text.chars().take(LONGEST).map(visible).collect();
    if text.chars().nth(LONGEST).is_some() { start + "..." } else { start }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number that starts `text`, if any, and the rest. A vast number saturates, for a limit to refuse.
fn leading_number(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)), rest)
}
