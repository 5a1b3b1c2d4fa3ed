//! Game IDs from Simon Tatham's Portable Puzzle Collection: `WxH`, options, `:`, and the cells in reading order.

use super::source::FormInput;
use crate::diagnostic::Error;
use crate::level::alphabet::WrittenCell;
use crate::level::board::{Board, Setting};
use crate::level::format::{Dialect, GlyphId};
use crate::level::grid::{check_size, folded};
use crate::level::line::Line;
use crate::level::words::{excerpt, fault, is_number, leading_number};

const GAMES: [Dialect; 4] =
    [Dialect::TathamSameGame, Dialect::TathamFlood, Dialect::TathamFifteen, Dialect::TathamPegs];

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    let FormInput { format, line, .. } = *source;
    let game = *format.dialects.iter().find(|dialect| GAMES.contains(dialect))?;
    let (columns, rest) = leading_number(source.text_in(game)?);
    let (rows, rest) = leading_number(rest.strip_prefix('x')?);
    let (options, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let size = (rows?, columns?);
    match rest.split_at_checked(1)? {
        ("#", _) => {
            let help = "copy the game ID, the one with `:`, from Game > Specific or the \"by game ID\" link";
            source.board(Err(fault(line, "this is a random seed, which does not hold the board").with_help(help)))
        }
        // `4x4: easy` is a title.
        (":", cells) if !cells.is_empty() && !cells.starts_with(' ') => {
            source.board(board(source, game, size, options, cells))
        }
        _ => None,
    }
}

fn board(source: &FormInput, game: Dialect, size: (usize, usize), options: &str, text: &str) -> Result<Board, Error> {
    let FormInput { format, line, .. } = *source;
    check_size(line, size.0, size.1)?;
    let numbered = |index: usize| format.numbered.get(index).copied().map(WrittenCell::Glyph);
    let glyph = |index: usize| (index < format.glyphs.len()).then_some(WrittenCell::Glyph(GlyphId(index as u16)));
    let cells = |words: Vec<&str>, cell: &dyn Fn(&str) -> Option<WrittenCell>| {
        let stray = |word| fault(line, format!("`{}` in this game ID is no cell of this puzzle", excerpt(word)));
        words.into_iter().map(|word| cell(word).ok_or_else(|| stray(word))).collect::<Result<Vec<_>, _>>()
    };
    let list = || text.split(',').map(str::trim).collect();
    let (cells, settings) = match game {
        Dialect::TathamSameGame => {
            let subtract = options.split_once('s').and_then(|(_, rest)| leading_number(rest).0).unwrap_or(2);
            let colour = |word: &str| word.parse::<usize>().ok()?.checked_sub(1).map_or(glyph(0), numbered);
            (cells(list(), &colour)?, vec![("subtract", subtract.to_string()), ("end_bonus", "false".to_owned())])
        }
        Dialect::TathamFlood => {
            let (text, limit) = text.split_once(',').map_or((text, None), |(text, limit)| (text, Some(limit.trim())));
            if let Some(limit) = limit.filter(|limit| !is_number(limit)) {
                return Err(fault(line, format!("the move limit `{}` is not a number", excerpt(limit))));
            }
            let colour = |word: &str| numbered(usize::from_str_radix(word, 36).ok()?);
            (cells(letters(text), &colour)?, Vec::from_iter(limit.map(|limit| ("limit", limit.to_owned()))))
        }
        Dialect::TathamFifteen => {
            let index = |word: &str| format.glyphs.iter().position(|glyph| glyph == word);
            let tile = |word: &str| index(word).or((word == "0").then_some(0)).and_then(glyph);
            (cells(list(), &tile)?, vec![("gap_last", "true".to_owned())])
        }
        _ => {
            let place = |word: &str| match word {
                "P" | "p" => glyph(1),
                "H" | "h" => glyph(0),
                "O" | "o" => Some(WrittenCell::Outside),
                _ => None,
            };
            (cells(letters(text), &place)?, Vec::new())
        }
    };
    let settings = settings.iter().filter_map(|(name, value)| Setting::implied(format, name, value, line)).collect();
    Ok(Board { picture: folded(line, size.0, size.1, &cells)?, title: None, settings })
}

fn letters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).collect()
}
