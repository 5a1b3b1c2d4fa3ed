//! Michael Fogleman's Rush Hour lines: `MOVES BOARD STATES`, or the board alone.

use super::alphabet::{Alphabet, unquoted};
use super::{Board, fault, is_number, square};
use crate::diagnostic::Error;

/// A word this long is a whole board, not a row.
pub(super) const SHORTEST: usize = 25;

/// The board on this line, if it has one.
pub(super) fn board(alphabet: &Alphabet, line: usize, text: &str) -> Option<Result<Board, Error>> {
    let words: Vec<&str> = alphabet.words(text).take(4).map(unquoted).collect();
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
        [moves, word, states] if is_number(moves) && is_number(states) && word.len() > 12 => word,
        _ => return None,
    };
    let row = alphabet.row(word).map_err(|message| fault(line, message));
    Some(row.and_then(|row| square::picture(line, &row.cells)).map(Board::from))
}
