//! Boards and settings as text that the reader reads back.

use super::{Format, GlyphId, Picture, Setting, SettingValue};

impl Format {
    /// Whether every glyph is one character, so that rows need no separators.
    pub(super) fn is_compact(&self) -> bool {
        self.glyphs.iter().chain(&self.outside).all(|glyph| glyph.chars().count() == 1)
    }

    /// One row as it is written in a level file.
    pub fn row_text(&self, cells: &[Option<GlyphId>]) -> String {
        let spelling = |cell: &Option<GlyphId>| match cell {
            Some(glyph) => self.glyphs[usize::from(glyph.0)].as_str(),
            None => self.outside.first().map_or(" ", String::as_str),
        };
        cells.iter().map(spelling).collect::<Vec<_>>().join(if self.is_compact() { "" } else { " " })
    }

    /// A whole level, which a [`Reader`](super::Reader) reads back as this picture and these settings.
    pub fn level_text(&self, picture: &Picture, settings: &[Setting]) -> String {
        let mut text = self.picture_text(picture);
        for Setting { name, value, .. } in settings {
            text += &match value {
                SettingValue::Text(value) => format!("{name} = {value}\n"),
                SettingValue::Picture(picture) => format!("{name}:\n{}", self.picture_text(picture)),
            };
        }
        text
    }

    fn picture_text(&self, picture: &Picture) -> String {
        picture.cells.chunks(picture.columns.max(1)).map(|row| self.row_text(row) + "\n").collect()
    }
}
