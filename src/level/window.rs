//! The next few lines of a file, and which of them are the rows of one board.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::alphabet::{Alphabet, Row};
use super::board::REACH;
use super::format::{Dialect, Format};
use super::forms::{self, FormInput};
use super::grid::glyph_list;
use super::line::{Kind, Line, marker};
use super::prose::is_capitalised;
use super::text::{Decoded, TextLines};
use super::words::fault;
use crate::diagnostic::Error;

/// Room for a 64x64 board on one line, and for the solutions that packs store.
const LONGEST_LINE: usize = 256 * 1024;

/// The most warnings that wait for a level, so that a file of nothing else takes constant memory too.
const MOST_DOUBTS: usize = 256;

pub(super) struct Window<R> {
    pub format: Arc<Format>,
    pub alphabet: Alphabet,
    text: TextLines<Decoded<R>>,
    pub lines: VecDeque<Line>,
    /// How many of the lines last taken were a spreadsheet's blank rows.
    pub blank_rows_above: usize,
    /// Warnings about the lines read so far, which no level has taken yet.
    pub doubts: Vec<Error>,
}

impl<R: Read> Window<R> {
    pub fn new(format: Arc<Format>, input: R) -> Self {
        let (alphabet, text) = (Alphabet::new(&format), TextLines::new(input, LONGEST_LINE));
        Self { format, alphabet, text, lines: VecDeque::new(), blank_rows_above: 0, doubts: Vec::new() }
    }

    pub fn peek(&mut self, index: usize) -> Option<&Line> {
        while self.lines.len() <= index {
            let (line, text) = self.text.pop()?;
            let Self { format, alphabet, text: below, doubts, .. } = self;
            doubts.truncate(MOST_DOUBTS);
            let marker = marker(format, alphabet, &text);
            match forms::read(&mut FormInput {
                format,
                alphabet,
                line,
                text: &text,
                marker: marker.as_ref(),
                below,
                doubts,
            }) {
                Some(lines) => self.lines.extend(lines),
                None => self.lines.push_back(Line::new(format, alphabet, line, text, marker)),
            }
        }
        self.lines.get(index)
    }

    pub fn pop(&mut self) -> Option<Line> {
        self.peek(0)?;
        let line = self.lines.pop_front()?;
        let is_blank_row = line.is_blank() && self.alphabet.delimiter(&line.text).is_some() && !line.text.contains('=');
        self.blank_rows_above = if is_blank_row { self.blank_rows_above + 1 } else { 0 };
        Some(line)
    }

    /// The warnings about the lines that have been taken.
    pub fn take_doubts(&mut self) -> Vec<Error> {
        let next = self.lines.front().map_or(usize::MAX, |line| line.number);
        self.doubts.extract_if(.., |doubt| doubt.line() < Some(next)).collect()
    }

    /// The failure that ended the input, once every line before it is used.
    pub fn take_failure(&mut self) -> Option<Error> {
        if self.lines.is_empty() { self.text.take_failure() } else { None }
    }

    /// Skips a lone rule such as `-----`, which in XSB is a valid row.
    pub fn skip_rule(&mut self) {
        let is_rule = |line: &Line| line.row().is_some_and(|row| row.cells.windows(2).all(|pair| pair[0] == pair[1]));
        if self.format.has(Dialect::Xsb)
            && self.peek(0).is_some_and(is_rule)
            && self.run(0) == 1
            && let Some(rule) = self.pop()
        {
            let is_wall = rule.text.contains('#');
            let below = self.past_blanks().and_then(|next| self.peek(next));
            if is_wall && below.is_some_and(|below| below.width() == rule.width() && below.text != rule.text) {
                self.doubts.push(fault(
                    rule.number,
                    "this wall is left out, because a blank line parts it from the rows below",
                ));
            }
        }
    }

    /// The index of the next line that is not blank.
    pub fn past_blanks(&mut self) -> Option<usize> {
        (0..REACH).find(|&index| !self.peek(index).is_some_and(Line::is_blank))
    }

    pub fn width(&mut self, index: usize) -> Option<usize> {
        self.peek(index)?.width()
    }

    /// Whether a line is a row, whole or damaged. `above` is the width of the board's rows above it, if it has any.
    pub fn is_row(&mut self, index: usize, above: Option<usize>) -> bool {
        match self.peek(index).map(|line| &line.kind) {
            Some(Kind::Row(_) | Kind::Broken(_)) => return true,
            Some(Kind::Prose(_)) => self.peek(index + 1),
            _ => return false,
        };
        let Some(prose) = self.lines[index].prose().filter(|prose| !prose.is_moves) else { return false };
        let next = self.lines.get(index + 1);
        let below = next.and_then(Line::width);
        // Wrapped solutions in a pack of ragged boards are lines of equal length too.
        let foreign =
            self.alphabet.padding.is_none() && next.and_then(Line::prose).is_some_and(|next| prose.is_row_above(next));
        foreign
            || prose.is_row_alone()
            || above.into_iter().chain(below).any(|width| prose.is_row_beside(width))
            || (above.is_some() && below.is_some() && prose.is_row_between())
    }

    /// How many lines from `start` are rows, up to [`REACH`].
    pub fn run(&mut self, start: usize) -> usize {
        let mut above = None;
        (0..REACH)
            .take_while(|offset| {
                let is_row = self.is_row(start + offset, above);
                above = self.width_after(start + offset, above);
                is_row
            })
            .count()
    }

    fn width_after(&mut self, index: usize, above: Option<usize>) -> Option<usize> {
        let line = self.peek(index)?;
        line.width().or(above).or_else(|| line.prose()?.width)
    }

    /// Takes rows while `more` allows, given how many are taken. `above` starts as the width to expect, if it is known.
    /// Keeps no more than it takes to refuse a tall board.
    pub fn take_rows(
        &mut self,
        mut above: Option<usize>,
        mut more: impl FnMut(&mut Self, usize) -> bool,
    ) -> Result<Vec<(usize, Row)>, Error> {
        let (mut rows, mut error, mut taken) = (Vec::with_capacity(16), None, 0);
        while more(self, taken) && self.is_row(0, above) {
            above = self.width_after(0, above);
            taken += 1;
            match self.pop().map(|line| self.row_of(line)) {
                Some(Ok(row)) if rows.len() < REACH => rows.push(row),
                Some(Err(found)) => _ = error.get_or_insert(found),
                _ => {}
            }
        }
        error.map_or(Ok(rows), Err)
    }

    /// Takes the rows under `rows:` or a grid setting's name, where a line that can be a row is one.
    pub fn take_plain_rows(&mut self) -> Result<Vec<(usize, Row)>, Error> {
        let mut width = None;
        self.take_rows(None, |window, _| {
            window.peek(0);
            if let Some(line) = window.lines.front_mut()
                && matches!(line.kind, Kind::Board(_) | Kind::Prose(_))
                && !line.prose().is_some_and(|prose| prose.is_comment)
                && let Ok(row) = window.alphabet.row(&line.text)
                && (width.is_none_or(|width| width == row.cells.len()) || !window.format.has_rare_glyphs())
            {
                line.kind = Kind::Row(row);
            }
            width = width.or(window.width(0));
            true
        })
    }

    /// A line that has to be a row, with its number.
    pub fn row_of(&self, line: Line) -> Result<(usize, Row), Error> {
        match line.kind {
            Kind::Row(row) => Ok((line.number, row)),
            Kind::Broken(error) => Err(error),
            Kind::Prose(prose) => {
                let flaw = match self.alphabet.row(&line.text) {
                    Ok(row)
                        if !prose.is_comment
                            && line.text.contains(|letter| self.format.is_rare(letter))
                            && !is_capitalised(&prose.content) =>
                    {
                        return Ok((line.number, row));
                    }
                    _ => prose.flaw,
                };
                let hint = if prose.has_word { "; if this line is a title, start it with `// `" } else { "" };
                Err(fault(line.number, flaw).with_help(glyph_list(&self.format) + hint))
            }
            _ => Err(fault(line.number, "this line is not a row")),
        }
    }
}
