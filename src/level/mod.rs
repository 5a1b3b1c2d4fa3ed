//! Level readers. They are given a plain [`Format`] and know nothing of the language.

mod reader;
mod text;
mod write;

use std::sync::Arc;

pub(crate) use reader::{BadLevel, Reader, picture};
pub(crate) use text::decode;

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
