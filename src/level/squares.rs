//! The `line` dialect: one square board a line.

use std::io::Read;

use super::alphabet::Row;
use super::board::{MAX_SIDE, REACH};
use super::format::ROWS_MARK;
use super::line::Line;
use super::window::Window;
use super::words::fault;
use crate::diagnostic::Error;

/// Whether a line of this many cells could be a whole board. Four cells are always a row.
pub(super) fn is_square(cells: usize) -> bool {
    cells >= 9 && cells.isqrt().pow(2) == cells
}

impl<R: Read> Window<R> {
    /// Whether the rows ahead are a board each, and not the rows of one grid.
    pub fn at_squares(&mut self) -> Result<bool, Error> {
        if self.width(0).is_some_and(|width| width > MAX_SIDE && is_square(width)) {
            return Ok(true);
        }
        let run = self.run(0);
        let Some(width) = (0..run).find_map(|index| self.width(index).filter(|&width| is_square(width))) else {
            return Ok(false);
        };
        let mut row = |index| self.peek(index).and_then(Line::row).filter(|row| row.cells.len() == width).cloned();
        let rows: Vec<Row> = (0..run).filter_map(&mut row).collect();
        if width > MAX_SIDE || run == 1 {
            return Ok(true);
        }
        if 2 * rows.len() < run {
            return Ok(false);
        }
        if !self.alphabet.compact {
            // A grid of numbered tiles has each once; a list of boards has each on every line.
            let [first, second, ..] = &rows[..] else { return Ok(false) };
            return Ok(2 * second.cells.iter().filter(|cell| first.cells.contains(cell)).count() > width);
        }
        let (line, side) = (self.peek(0).map_or(0, |line| line.number), width.isqrt());
        let doubt = |message: String| {
            fault(line, message)
                .with_help(format!("put a line `{ROWS_MARK}` above a grid, or blank lines between boards"))
        };
        match (run, width) {
            (REACH, _) => Ok(true),
            _ if run == width || width == 9 => Ok(false),
            (_, 25..) if 2 * run <= width => {
                self.doubts.push(doubt(format!(
                    "these {run} lines could be one grid, but are read as boards of {side}x{side}"
                )));
                Ok(true)
            }
            _ => Err(doubt(format!("these {run} lines could be one grid, or {run} boards of {side}x{side}"))),
        }
    }
}
