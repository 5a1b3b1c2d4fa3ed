//! What reading gives: pictures, settings and levels.

use std::sync::Arc;

use super::format::{Format, GlyphId};
use crate::diagnostic::Error;

/// The most rows, and the most columns, of a board.
pub(crate) const MAX_SIDE: usize = 64;

/// How far ahead anything looks: enough to see that a board has too many rows.
pub(super) const REACH: usize = MAX_SIDE + 1;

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

impl Setting {
    /// The value, unless it is a picture.
    pub fn text(&self) -> Option<&str> {
        if let SettingValue::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A setting that a header or a dialect implies, if the puzzle takes it.
    pub(super) fn implied(format: &Format, name: &str, value: &str, line: usize) -> Option<Self> {
        let taken = format.settings.iter().any(|setting| setting.name == name && !setting.is_grid);
        taken.then(|| Self { name: name.to_owned(), value: SettingValue::Text(value.to_owned()), line })
    }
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
    pub(crate) warnings: Vec<Error>,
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

    /// Where the level, or the text around it, may not have been read as its author meant.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

/// A board, with what its own lines say about it.
#[derive(Clone, Debug)]
pub(super) struct Board {
    pub picture: Picture,
    pub title: Option<String>,
    pub settings: Vec<Setting>,
}

impl From<Picture> for Board {
    fn from(picture: Picture) -> Self {
        Self { picture, title: None, settings: Vec::new() }
    }
}
