//! The line of numbers before a board, and telling it from a row of digits.

use std::io::Read;

use super::board::{Board, REACH};
use super::format::ROWS_MARK;
use super::grid::{assemble, check_size};
use super::line::{Header, Line};
use super::window::Window;
use super::words::{counted, fault};
use crate::diagnostic::Error;

const IF_A_ROW: &str = "if this line is a row, put a line `rows:` above it";

impl<R: Read> Window<R> {
    fn size_at(&mut self, index: usize) -> Option<(Option<usize>, Option<usize>)> {
        self.peek(index)?.header.as_ref().map(|header| (header.rows, header.columns))
    }

    /// Whether the next line is a header. `headed` says whether the file's last board had one.
    pub fn at_header(&mut self, headed: Option<bool>) -> Result<bool, Error> {
        let Some((rows, columns)) = self.size_at(0) else { return Ok(false) };
        let shape = |line: &Line| line.row().map(|row| (row.cells.len(), row.separated));
        let Some(own) = self.peek(0).and_then(shape) else { return Ok(true) };
        match self.peek(1).and_then(shape) {
            Some(next) if next == own || (self.alphabet.padding.is_some() && next.1 == own.1) => {}
            _ => return Ok(true),
        }
        // From here on the line could be the first row of the board below it.
        let next_fits = columns.is_none_or(|columns| self.fits_width(1, columns));
        if !next_fits || headed == Some(true) {
            return Ok(next_fits);
        }
        let run = self.run(0);
        if run == REACH || (self.alphabet.padding.is_none() && (0..run).any(|index| self.width(index) != Some(own.0))) {
            return Ok(true);
        }
        let mut end = 0;
        while end < run {
            match self.size_at(end) {
                Some((None, _)) if end == 0 => end = run,
                _ => match self.fitting_rows(end) {
                    Some(rows) => end += 1 + rows,
                    None => return Ok(false),
                },
            }
        }
        if headed.is_none() && (rows.is_some() || columns.is_some()) {
            return Ok(true);
        }
        let line = self.peek(0).map_or(0, |line| line.number);
        let help =
            format!("put a line `{ROWS_MARK}` above it if it is a row, or a blank line below it if it is a header");
        Err(fault(line, "this line could be a header or the board's first row").with_help(help))
    }

    fn fits_width(&mut self, index: usize, columns: usize) -> bool {
        self.width(index).is_some_and(|width| width == columns || (self.alphabet.padding.is_some() && width < columns))
    }

    /// The height of the board at `index`, if a header there agrees with the rows below it.
    fn fitting_rows(&mut self, index: usize) -> Option<usize> {
        let (rows, columns) = self.size_at(index)?;
        let rows = rows.filter(|rows| (1..REACH).contains(rows))?;
        let columns = columns.or_else(|| self.width(index + 1))?;
        (1..=rows).all(|row| self.fits_width(index + row, columns)).then_some(rows)
    }

    /// Whether the board ahead has the height that its header gives, even if a row is damaged.
    fn ends_at(&mut self, height: usize, columns: Option<usize>) -> bool {
        let misfits =
            (0..height).filter(|&index| columns.is_some_and(|columns| !self.fits_width(index, columns))).count();
        if misfits > 1 || !(0..height).all(|index| self.is_row(index, columns)) {
            return false;
        }
        if self.size_at(height).is_some() {
            // It may be one row too many that looks like a header.
            return self.width(height) != columns
                || self.width(height + 1).is_some()
                || self.width(height + 2).is_some();
        }
        let is_title = self.peek(height).and_then(Line::prose).is_some_and(|prose| !prose.is_row_alone());
        !self.is_row(height, columns) || (is_title && self.size_at(height + 1).is_some())
    }

    /// Takes a header and its rows. After a fault it stops at the next board, even with no blank line before it.
    pub fn take_headed(&mut self) -> Result<Board, Error> {
        let could_be_row = self.width(0).is_some();
        let Header { line, rows: height, columns, settings } =
            *self.pop().and_then(|line| line.header).unwrap_or_default();
        if let Some((rows, columns)) = height.zip(columns) {
            self.fill_headed_fields(rows, columns);
        }
        let is_aside = |line: &Line| line.is_gap() || line.prose().is_some_and(|prose| prose.is_comment);
        while self.peek(0).is_some_and(is_aside) && !self.is_row(0, columns) {
            self.pop();
        }
        let size = check_size(line, height.unwrap_or(1), columns.unwrap_or(1));
        let trusted = height.filter(|&height| size.is_ok() && self.ends_at(height, columns));
        let rows = self.take_rows(columns, |window, taken| match trusted {
            Some(height) => taken < height,
            None => window.fitting_rows(0).is_none(),
        });
        size?;
        let rows = rows?;
        let found = rows.len();
        let picture = (found > 0).then(|| assemble(&self.alphabet, rows, columns)).transpose()?;
        match picture {
            Some(picture) if height.is_none_or(|height| height == found) => {
                Ok(Board { picture, title: None, settings })
            }
            _ => {
                let promise = height.map_or("a board".to_owned(), |height| counted(height, "row"));
                let error =
                    fault(line, format!("the header promises {promise}, but has {} below it", counted(found, "row")));
                Err(if could_be_row { error.with_help(IF_A_ROW) } else { error })
            }
        }
    }
}
