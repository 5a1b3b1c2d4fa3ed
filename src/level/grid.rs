//! Rows put together into a picture.

use super::alphabet::{Alphabet, Row, WrittenCell};
use super::board::{MAX_SIDE, Picture};
use super::format::Format;
use super::words::{counted, fault, named};
use crate::diagnostic::{Error, ErrorKind};

/// Reads rows, each with its line number, that are known to be exactly one picture.
pub(crate) fn picture(format: &Format, file: &str, rows: &[(usize, &str)]) -> Result<Picture, Error> {
    let alphabet = Alphabet::new(format);
    let read = |&(line, text): &(usize, &str)| match alphabet.row(text) {
        Ok(row) => Ok((line, row)),
        Err(message) => Err(fault(line, message).with_help(glyph_list(format))),
    };
    let rows: Result<_, _> = rows.iter().take(MAX_SIDE + 1).map(read).collect();
    rows.and_then(|rows| assemble(&alphabet, rows, None)).map_err(|error| named(error, file))
}

/// Names the format's glyphs, for a message about a stray one.
pub(super) fn glyph_list(format: &Format) -> String {
    let glyphs: Vec<&str> = format.spellings().map(|glyph| if glyph == " " { "(space)" } else { glyph }).collect();
    let list = match glyphs.as_slice() {
        [.., last] if glyphs.len() > 40 => format!("{} ... {last}", glyphs[..12].join(" ")),
        all => all.join(" "),
    };
    format!("the glyphs are {list}{}", if format.is_compact() { "" } else { ", with spaces or commas between them" })
}

/// Refuses a size past the limits.
pub(super) fn check_size(line: usize, rows: usize, columns: usize) -> Result<(), Error> {
    for (count, what) in [(rows, "rows"), (columns, "columns")] {
        if count == 0 {
            return Err(fault(line, format!("this board has no {what}")));
        }
        if count > MAX_SIDE {
            let message = format!("this board has more than {MAX_SIDE} {what}; the limit is {MAX_SIDE}x{MAX_SIDE}");
            return Err(fault(line, message));
        }
    }
    Ok(())
}

/// `declared` is the width that a header gives.
pub(super) fn assemble(
    alphabet: &Alphabet,
    mut rows: Vec<(usize, Row)>,
    declared: Option<usize>,
) -> Result<Picture, Error> {
    let Some(&(first_line, Row { tabs, .. })) = rows.first() else {
        return Err(Error::new(ErrorKind::Input, "this board has no rows"));
    };
    if let Some((line, _)) = rows.iter().find(|(_, row)| row.tabs != tabs && !row.cells.is_empty()) {
        let error = fault(*line, "this row is indented with other tabs than the first, so the columns are unclear");
        return Err(error.with_help("indent with spaces"));
    }
    remove_layout(alphabet, &mut rows, declared);
    let widths = || rows.iter().map(|(_, row)| row.cells.len());
    let columns = declared.unwrap_or_else(|| match alphabet.padding {
        Some(_) => widths().max().unwrap_or(0),
        None => commonest(widths()),
    });
    check_size(first_line, rows.len(), columns)?;
    let mut cells = Vec::with_capacity(rows.len() * columns);
    for (line, row) in &rows {
        let width = row.cells.len();
        if width > columns || (width < columns && alphabet.padding.is_none()) {
            let wanted = if declared.is_some() { "the header says" } else { "the board's width is" };
            return Err(fault(*line, format!("this row has {}, but {wanted} {columns}", counted(width, "cell"))));
        }
        let padding = std::iter::repeat_n(alphabet.padding, columns - width);
        let written = row.cells.iter().map(|&cell| if cell == WrittenCell::Gap { alphabet.space } else { Some(cell) });
        for cell in written.chain(padding) {
            cells.push(match cell {
                Some(WrittenCell::Glyph(glyph)) => Some(glyph),
                Some(_) => None,
                None => return Err(fault(*line, "this row has an empty field").with_help("give every cell a glyph")),
            });
        }
    }
    Ok(Picture { rows: rows.len(), columns, cells })
}

/// The width that most rows have, the earliest on a tie, so that the odd row out is the one blamed.
fn commonest(widths: impl DoubleEndedIterator<Item = usize> + Clone) -> usize {
    let first = widths.clone().next().unwrap_or(0);
    if widths.clone().all(|width| width == first) {
        return first;
    }
    widths.clone().rev().max_by_key(|&width| widths.clone().filter(|&other| other == width).count()).unwrap_or(0)
}

/// Removes common indentation, and spaces that only spread the cells out.
fn remove_layout(alphabet: &Alphabet, rows: &mut [(usize, Row)], declared: Option<usize>) {
    let indents = rows.iter().filter_map(|(_, row)| row.cells.iter().position(|&cell| cell != WrittenCell::Gap));
    let indent = indents.min().unwrap_or(0);
    for (_, row) in rows.iter_mut() {
        row.cells.drain(..indent.min(row.cells.len()));
    }
    let spread =
        |row: &Row| !row.separated && row.cells.iter().skip(1).step_by(2).all(|&cell| cell == WrittenCell::Gap);
    let fits = |row: &Row| declared.is_some_and(|columns| row.cells.len() <= columns);
    if alphabet.spaces_may_separate && rows.iter().all(|(_, row)| spread(row)) && !rows.iter().all(|(_, row)| fits(row))
    {
        for (_, row) in rows {
            row.cells = row.cells.iter().copied().step_by(2).collect();
        }
    }
}

/// A picture from cells in reading order, for the forms that give a board on one line.
pub(super) fn folded(line: usize, rows: usize, columns: usize, cells: &[WrittenCell]) -> Result<Picture, Error> {
    check_size(line, rows, columns)?;
    if cells.len() != rows * columns {
        let found = counted(cells.len(), "cell");
        return Err(fault(line, format!("this board has {found}, but {columns}x{rows} needs {}", rows * columns)));
    }
    let place = |cell: &WrittenCell| match *cell {
        WrittenCell::Glyph(glyph) => Ok(Some(glyph)),
        WrittenCell::Outside => Ok(None),
        WrittenCell::Gap => Err(fault(line, "this board has an empty field")),
    };
    Ok(Picture { rows, columns, cells: cells.iter().map(place).collect::<Result<_, _>>()? })
}

pub(super) fn square(line: usize, cells: &[WrittenCell]) -> Result<Picture, Error> {
    let side = cells.len().isqrt();
    if side * side != cells.len() && side < MAX_SIDE {
        return Err(fault(line, format!("this line has {}, which make no square board", counted(cells.len(), "cell"))));
    }
    let side = side + usize::from(side * side != cells.len());
    folded(line, side, side, cells)
}
