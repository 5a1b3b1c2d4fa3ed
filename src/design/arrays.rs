//! Levels from a program's own arrays, with none of a file's guesswork.

use super::sketch::Sketch;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::ColourId;
use crate::level::{GlyphId, Level, MAX_SIDE, Picture};
use crate::solve::Puzzle;

const FILE: &str = "<array>";

fn fault(row: Option<usize>, message: String) -> Error {
    Error::new(ErrorKind::Input, message).in_file(FILE, row.map(|row| row + 1))
}

fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    let fits = [rows, columns].iter().all(|side| (1..=MAX_SIDE).contains(side));
    fits.then_some(()).ok_or_else(|| fault(None, format!("a board has from 1 to {MAX_SIDE} rows and columns")))
}

impl Puzzle {
    /// A level from the glyph of each cell, row by row.
    pub fn level_of_glyphs(&self, glyphs: &[Vec<String>]) -> Result<Level, Error> {
        let (format, rows, columns) = (&self.script.format, glyphs.len(), glyphs.first().map_or(0, Vec::len));
        check_size(rows, columns)?;
        let mut cells = Vec::new();
        for (row, line) in glyphs.iter().enumerate() {
            if line.len() != columns {
                return Err(fault(
                    Some(row),
                    format!("this row's length is {}, and the first's {columns}", line.len()),
                ));
            }
            for glyph in line {
                let place = format.glyphs.iter().position(|known| known == glyph);
                if place.is_none() && !format.outside.contains(glyph) {
                    return Err(fault(Some(row), format!("the script has no glyph `{glyph}`")));
                }
                cells.push(place.map(|place| GlyphId(place as u16)));
            }
        }
        let (picture, settings, warnings) = (Picture { rows, columns, cells }, Vec::new(), Vec::new());
        Ok(Level { position: 1, title: None, file: FILE.into(), line: 1, picture, settings, warnings })
    }

    /// A level from a board as [`GameState::codes`](crate::GameState::codes) gives it.
    pub fn level_of_codes(&self, [layers, rows, columns]: [usize; 3], codes: &[i16]) -> Result<Level, Error> {
        let (script, area) = (&*self.script, check_size(rows, columns).map(|()| rows * columns)?);
        if layers != script.layers.len() || codes.len() != layers * area {
            return Err(fault(None, format!("a board of this script has {} layers of codes", script.layers.len())));
        }
        let board = Vec::from_iter(codes[..area].iter().map(|&code| code != -1 || script.format.outside.is_empty()));
        let colour = |(place, &code): (usize, &i16)| {
            let (layer, cell) = (place / area, place % area);
            match usize::try_from(code).ok().and_then(|code| script.colours.get(code)) {
                _ if code == 0 || code == -1 && !board[cell] => Ok(ColourId::EMPTY),
                Some(colour) if colour.layer.index() == layer && board[cell] => Ok(ColourId(code as u16)),
                _ => {
                    let (column, name) = (cell % columns + 1, &script.layers[layer].name);
                    Err(fault(
                        Some(cell / columns),
                        format!("column {column} of the layer `{name}` cannot hold {code}"),
                    ))
                }
            }
        };
        let colours = codes.iter().enumerate().map(colour).collect::<Result<Vec<_>, _>>()?;
        let layers = colours.chunks(area).map(<[_]>::to_vec).collect();
        let sketch = Sketch { rows, columns, board, layers, inputs: Vec::new(), settings: Vec::new() };
        Ok(Level { file: FILE.into(), ..sketch.to_level(script) })
    }
}
