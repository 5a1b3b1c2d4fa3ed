//! Game IDs from Simon Tatham's Portable Puzzle Collection: `WxH`, options, `:`, and the cells in reading order.

use super::alphabet::Cell;
use super::grid::{check_size, folded};
use super::{Board, Dialect, Format, GlyphId, excerpt, fault, is_number, leading_number};
use crate::diagnostic::Error;

/// The board on this line, if it is an ID.
pub(super) fn board(format: &Format, game: Dialect, line: usize, text: &str) -> Option<Result<Board, Error>> {
    let (columns, rest) = leading_number(text);
    let (rows, rest) = leading_number(rest.strip_prefix('x')?);
    let (options, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let id = Id { format, line, rows: rows?, columns: columns?, options };
    match rest.split_at_checked(1)? {
        ("#", _) => {
            let error = fault(line, "this is a random seed, which does not hold the board");
            Some(Err(
                error.with_help("copy the game ID, the one with `:`, from Game > Specific or the \"by game ID\" link")
            ))
        }
        // `4x4: easy` is a title.
        (":", cells) if !cells.is_empty() && !cells.starts_with(' ') => Some(id.board(game, cells)),
        _ => None,
    }
}

struct Id<'a> {
    format: &'a Format,
    line: usize,
    rows: usize,
    columns: usize,
    options: &'a str,
}

impl Id<'_> {
    fn board(&self, game: Dialect, text: &str) -> Result<Board, Error> {
        check_size(self.line, self.rows, self.columns)?;
        let numbered = |index: usize| self.format.numbered.get(index).copied().map(Cell::Glyph);
        let glyph = |index: usize| (index < self.format.glyphs.len()).then_some(Cell::Glyph(GlyphId(index as u16)));
        let list = || text.split(',').map(str::trim);
        let (cells, settings) = match game {
            Dialect::TathamSameGame => {
                let subtract = self.options.split_once('s').and_then(|(_, rest)| leading_number(rest).0).unwrap_or(2);
                let colour = |word: &str| word.parse::<usize>().ok()?.checked_sub(1).map_or(glyph(0), numbered);
                (
                    self.cells(list(), colour)?,
                    vec![("subtract", subtract.to_string()), ("end_bonus", "false".to_owned())],
                )
            }
            Dialect::TathamFlood => {
                let (text, limit) =
                    text.split_once(',').map_or((text, None), |(text, limit)| (text, Some(limit.trim())));
                if let Some(limit) = limit.filter(|limit| !is_number(limit)) {
                    return Err(fault(self.line, format!("the move limit `{}` is not a number", excerpt(limit))));
                }
                let colour = |word: &str| numbered(usize::from_str_radix(word, 36).ok()?);
                (self.cells(letters(text), colour)?, Vec::from_iter(limit.map(|limit| ("limit", limit.to_owned()))))
            }
            Dialect::TathamFifteen => {
                let tile = |word: &str| {
                    self.format
                        .glyphs
                        .iter()
                        .position(|glyph| glyph == word)
                        .or((word == "0").then_some(0))
                        .and_then(glyph)
                };
                (self.cells(list(), tile)?, vec![("gap_last", "true".to_owned())])
            }
            _ => {
                let place = |word: &str| match word {
                    "P" | "p" => glyph(1),
                    "H" | "h" => glyph(0),
                    "O" | "o" => Some(Cell::Outside),
                    _ => None,
                };
                (self.cells(letters(text), place)?, Vec::new())
            }
        };
        let picture = folded(self.line, self.rows, self.columns, &cells)?;
        let settings =
            settings.iter().filter_map(|(name, value)| self.format.implied(name, value, self.line)).collect();
        Ok(Board { picture, title: None, settings })
    }

    fn cells<'t>(
        &self,
        words: impl Iterator<Item = &'t str>,
        cell: impl Fn(&str) -> Option<Cell>,
    ) -> Result<Vec<Cell>, Error> {
        let stray = |word| fault(self.line, format!("`{}` in this game ID is no cell of this puzzle", excerpt(word)));
        words.map(|word| cell(word).ok_or_else(|| stray(word))).collect()
    }
}

fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}
