//! How a puzzle's levels are written, as plain data.

use super::words::is_one_letter;

/// The line that says that the rows below it are one plain grid.
pub(super) const ROWS_MARK: &str = "rows:";

/// An index into [`Format::glyphs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphId(pub u16);

/// How a puzzle's levels are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Format {
    /// Every spelling of a cell on the board. The first is the usual one for an empty cell.
    pub glyphs: Vec<String>,
    /// How many of the first glyphs spell an empty cell.
    pub empties: usize,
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
    /// The settings that are true or false.
    pub truths: Vec<String>,
}

impl Format {
    pub(super) fn has(&self, dialect: Dialect) -> bool {
        self.dialects.contains(&dialect)
    }

    pub(super) fn is_ragged(&self) -> bool {
        self.has(Dialect::Ragged) || self.has(Dialect::Xsb)
    }

    pub(super) fn spellings(&self) -> impl Iterator<Item = &String> {
        self.glyphs.iter().chain(&self.outside)
    }

    /// Whether every glyph is one character, so that rows need no separators.
    pub fn is_compact(&self) -> bool {
        self.spellings().all(|glyph| is_one_letter(glyph))
    }

    pub(super) fn is_empty(&self, cell: Option<GlyphId>) -> bool {
        cell.is_some_and(|glyph| usize::from(glyph.0) < self.empties)
    }

    pub(super) fn is_grid(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.is_grid && setting.name == name)
    }

    pub(super) fn has_rare_glyphs(&self) -> bool {
        self.has(Dialect::WordTitles) || self.has(Dialect::NumberTitles)
    }

    /// Whether a character, even if it is a glyph, is no sign that its line is a row.
    pub(super) fn is_rare(&self, letter: char) -> bool {
        (letter.is_alphabetic() && self.has(Dialect::WordTitles))
            || (letter.is_ascii_digit() && self.has(Dialect::NumberTitles))
    }

    /// The characters besides white space that may stand between cells.
    pub(super) fn delimiters(&self) -> impl Iterator<Item = char> {
        [',', ';'].into_iter().filter(|&delimiter| !self.spellings().any(|glyph| glyph.contains(delimiter)))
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
    /// Boards have empty cells, so a spreadsheet that spells out none has no margin.
    Sparse,
    /// Letters are glyphs, but a word is still a title.
    WordTitles,
    /// Digits are glyphs, but a number is still a title.
    NumberTitles,
    Xsb,
    Fogleman,
    Vexed,
    TathamSameGame,
    TathamFlood,
    TathamFifteen,
    TathamPegs,
}

impl Dialect {
    pub const NAMED: [(&str, Self); 12] = [
        ("ragged", Self::Ragged),
        ("line", Self::Line),
        ("sparse", Self::Sparse),
        ("word_titles", Self::WordTitles),
        ("number_titles", Self::NumberTitles),
        ("xsb", Self::Xsb),
        ("fogleman", Self::Fogleman),
        ("vexed", Self::Vexed),
        ("tatham_samegame", Self::TathamSameGame),
        ("tatham_flood", Self::TathamFlood),
        ("tatham_fifteen", Self::TathamFifteen),
        ("tatham_pegs", Self::TathamPegs),
    ];

    /// Further spellings, each with the glyph that it stands for.
    pub(super) fn aliases(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Xsb => &[("-", " "), ("_", " "), ("p", "@"), ("P", "+"), ("b", "$"), ("B", "*")],
            _ => &[],
        }
    }
}
