//! Michael Fogleman's Rush Hour lines: `MOVES BOARD STATES`, perhaps with the states at each distance, or the board alone.

use super::source::FormInput;
use crate::level::board::Board;
use crate::level::format::Dialect;
use crate::level::grid::square;
use crate::level::line::Line;
use crate::level::words::{fault, is_number};

/// A word this long is a whole board, not a row.
pub(in crate::level) const SHORTEST: usize = 25;

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    let (alphabet, line, text) = (source.alphabet, source.line, source.text_in(Dialect::Fogleman)?);
    let words: Vec<&str> = alphabet.words(text).map(|word| word.trim_matches('"')).collect();
    let is_board = |word: &str| {
        word.len() >= SHORTEST
            && 6 * word.chars().filter(|&letter| alphabet.letter(letter).is_none()).count() < word.len()
    };
    let starts_with_glyph = text.starts_with(|letter| !matches!(letter, '#' | ';' | '/' | '%' | ':'));
    let word = match words[..] {
        [word] | [word, _] | [_, word] | [_, word, _]
            if starts_with_glyph && is_board(word) && !word.contains("://") =>
        {
            word
        }
        [moves, word, ref counts @ ..]
            if is_number(moves)
                && !counts.is_empty()
                && counts.iter().all(|count| is_number(count))
                && word.len() > 12 =>
        {
            word
        }
        _ => return None,
    };
    let row = alphabet.row(word).map_err(|message| fault(line, message));
    source.board(row.and_then(|row| square(line, &row.cells)).map(Board::from))
}
