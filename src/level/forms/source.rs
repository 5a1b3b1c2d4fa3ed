//! What a form is given to read.

use std::io::BufRead;

use crate::diagnostic::Error;
use crate::level::alphabet::{Alphabet, Row};
use crate::level::board::Board;
use crate::level::format::{Dialect, Format};
use crate::level::grid::glyph_list;
use crate::level::line::{Kind, Line, marker};
use crate::level::text::TextLines;
use crate::level::words::fault;

pub(in crate::level) struct FormInput<'a> {
    pub format: &'a Format,
    pub alphabet: &'a Alphabet,
    pub line: usize,
    pub text: &'a str,
    /// What the line is if it is blank, or names a setting.
    pub marker: Option<&'a Kind>,
    pub below: &'a mut TextLines<dyn BufRead + 'a>,
    pub doubts: &'a mut Vec<Error>,
}

impl<'a> FormInput<'a> {
    /// The line without its margins, if the script asks for this dialect.
    pub(super) fn text_in(&self, dialect: Dialect) -> Option<&'a str> {
        (self.format.has(dialect) && self.marker.is_none()).then(|| self.alphabet.trim(self.text))
    }

    /// Says that the line is a whole board. It keeps its text, because under `rows:` it is a row after all.
    pub(super) fn board(&self, board: Result<Board, Error>) -> Option<Vec<Line>> {
        Some(vec![Line { text: self.text.to_owned(), ..Line::bare(self.line, Kind::Board(Box::new(board))) }])
    }

    /// Uses up some of the lines below.
    pub(super) fn take(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.below.pop());
    }

    pub(super) fn kinds(&self, kinds: impl IntoIterator<Item = Kind>) -> Option<Vec<Line>> {
        Some(kinds.into_iter().map(|kind| Line::bare(self.line, kind)).collect())
    }

    /// The text as a line of a plain file.
    pub(super) fn plain(&self, line: usize, text: &str) -> Line {
        Line::new(self.format, self.alphabet, line, text.to_owned(), marker(self.format, self.alphabet, text))
    }

    /// A line that is a row, whole or damaged.
    pub(super) fn row(&self, line: usize, row: Result<Row, String>) -> Line {
        let broken = |flaw| Kind::Broken(fault(line, flaw).with_help(glyph_list(self.format)));
        Line::bare(line, row.map_or_else(broken, Kind::Row))
    }

    /// A line that names the board above it.
    pub(super) fn title(&self, line: usize, title: &str) -> Line {
        self.plain(line, &format!("// Title: {}", title.replace(char::is_control, " ")))
    }
}
