//! Boards and settings as text that the reader reads back.

use super::board::{Picture, Setting, SettingValue};
use super::doubts::about_grid;
use super::format::{Dialect, Format, GlyphId, ROWS_MARK};
use super::forms::fogleman;
use super::squares::is_square;

impl Format {
    fn spelling(&self, cell: Option<GlyphId>) -> &str {
        let outside = self.outside.first().map_or(" ", String::as_str);
        cell.map_or(outside, |glyph| &self.glyphs[usize::from(glyph.0)])
    }

    /// One row as it is written in a level file.
    pub fn row_text(&self, cells: &[Option<GlyphId>]) -> String {
        cells.iter().map(|&cell| self.spelling(cell)).collect::<Vec<_>>().join(if self.is_compact() { "" } else { " " })
    }

    /// A whole level, which a [`Reader`](super::Reader) reads back as this picture and these settings.
    pub fn level_text(&self, picture: &Picture, settings: &[Setting]) -> String {
        let mut text = self.picture_text(picture);
        if self.needs_mark(picture, &text) {
            text = format!("{ROWS_MARK}\n{text}");
        }
        for Setting { name, value, .. } in settings {
            text += &match value {
                SettingValue::Text(value) => format!("{name} = {value}\n"),
                SettingValue::Picture(picture) => format!("{name}:\n{}", self.picture_text(picture)),
            };
        }
        text
    }

    /// Whether the rows could be taken for a header, a rule, a comment or boards of their own.
    fn needs_mark(&self, picture: &Picture, text: &str) -> bool {
        let first_row = text.lines().next().unwrap_or_default();
        let like_header = first_row.split([' ', ',']).filter(|word| !word.is_empty()).count() == self.header.len()
            && first_row.contains(|letter: char| letter.is_ascii_digit());
        like_header
            || self.is_doubtful(picture, text)
            || (self.has(Dialect::Xsb) && picture.rows == 1)
            || (self.has(Dialect::Line) && is_square(picture.columns))
            || (self.has(Dialect::Fogleman) && picture.columns >= fogleman::SHORTEST)
    }

    fn is_doubtful(&self, picture: &Picture, text: &str) -> bool {
        text.contains(|letter| self.is_rare(letter)) || !matches!(about_grid(self, 1, picture), Ok(None))
    }

    /// The rows of a picture, each with its line end.
    pub fn picture_text(&self, picture: &Picture) -> String {
        let rows = picture.cells.chunks(picture.columns.max(1));
        if !self.loses_spaces(picture) {
            return rows.map(|row| self.row_text(row) + "\n").collect();
        }
        let delimiter = self.delimiters().next().unwrap_or('\t').to_string();
        let field = |&cell: &Option<GlyphId>| match self.spelling(cell) {
            " " => "\" \"",
            glyph => glyph,
        };
        rows.map(|row| row.iter().map(field).collect::<Vec<_>>().join(&delimiter) + "\n").collect()
    }

    /// Whether the reader would take some cell that is spelled as a space for layout.
    fn loses_spaces(&self, picture: &Picture) -> bool {
        let Picture { columns, cells, .. } = picture;
        let is_space = |&cell: &Option<GlyphId>| self.spelling(cell) == " ";
        if !cells.iter().any(is_space) {
            return false;
        }
        let is_blank = |column: usize| cells[column..].iter().step_by(*columns).all(is_space);
        let padding = self.outside.is_empty().then_some(GlyphId(0));
        let is_repadded = |last: &Option<GlyphId>| is_space(last) && self.is_ragged() && *last != padding;
        !self.is_compact()
            || is_blank(0)
            || is_blank(columns - 1)
            || (1..*columns).step_by(2).all(is_blank)
            || cells.chunks(*columns).any(|row| row.iter().all(is_space) || row.last().is_some_and(is_repadded))
    }
}
