//! What a form is given to read.

use std::io::BufRead;

use crate::diagnostic::Error;
use crate::level::alphabet::Alphabet;
use crate::level::board::Board;
use crate::level::format::{Dialect, Format};
use crate::level::line::{Kind, Line};
use crate::level::text::Text;

pub(in crate::level) struct Source<'a> {
    pub format: &'a Format,
    pub alphabet: &'a Alphabet,
    pub line: usize,
    pub text: &'a str,
    pub below: &'a mut Text<dyn BufRead + 'a>,
}

impl<'a> Source<'a> {
    /// The line without its margins, if the script asks for this dialect.
    pub(super) fn text_in(&self, dialect: Dialect) -> Option<&'a str> {
        self.format.has(dialect).then(|| self.alphabet.trim(self.text))
    }

    /// Says that the line is a whole board. It keeps its text, because under `rows:` it is a row after all.
    pub(super) fn board(&self, board: Result<Board, Error>) -> Option<Vec<Line>> {
        Some(vec![Line { text: self.text.to_owned(), ..Line::bare(self.line, Kind::Board(Box::new(board))) }])
    }
}
