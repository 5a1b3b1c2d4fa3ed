//! The lines of a Vexed pack: `NUMBER;TITLE;BOARD;SOLUTION`, or the board alone.

use super::source::FormInput;
use crate::diagnostic::Error;
use crate::level::alphabet::{Alphabet, Row, WrittenCell};
use crate::level::board::{Board, Picture, REACH};
use crate::level::format::{Dialect, GlyphId};
use crate::level::grid::{assemble, check_size};
use crate::level::line::Line;
use crate::level::words::{fault, is_number, leading_number, unquoted};

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    let (alphabet, line, text) = (source.alphabet, source.line, source.text_in(Dialect::Vexed)?);
    let fields: Vec<&str> = text.split(';').map(|field| unquoted(field.trim())).collect();
    let slashes = |field: &str| field.matches('/').count();
    // A mark before a space or a number starts a comment; before anything else the number is missing or spoilt.
    let unmarked = text.trim_start_matches(['#', ';', '/', ':', '%']);
    let is_comment =
        unmarked.len() < text.len() && unmarked.starts_with(|letter: char| letter == ' ' || letter.is_ascii_digit());
    let (title, rows) = match fields[..] {
        [rows] if slashes(rows) >= 2 && rows.contains('~') && !rows.contains([' ', ':']) => (String::new(), rows),
        [number, _, ..] if is_number(number) || (slashes(text) > 2 && text.contains('~') && !is_comment) => {
            // A title may hold semicolons, so the board is found by its looks.
            let place = (1..fields.len()).max_by_key(|&place| slashes(fields[place]))?;
            if slashes(fields[place]) == 0 {
                let error = fault(line, "this line has no board").with_help("write `NUMBER;TITLE;BOARD;SOLUTION`");
                return source.board(Err(error));
            }
            let title = text.split(';').take(place).skip(1).collect::<Vec<_>>().join(";");
            (unquoted(title.trim()).to_owned(), fields[place])
        }
        _ => return None,
    };
    let title = Some(title).filter(|title| !title.is_empty());
    source.board(picture(alphabet, line, rows).map(|picture| Board { picture, title, settings: Vec::new() }))
}

fn picture(alphabet: &Alphabet, line: usize, text: &str) -> Result<Picture, Error> {
    let cell = |word: &str| alphabet.word(word).map_err(|message| fault(line, message));
    let mut rows = Vec::new();
    for mut rest in text.trim_end_matches('/').split('/').take(REACH) {
        let mut cells = Vec::new();
        while let Some(letter) = rest.chars().next() {
            let (walls, after) = leading_number(rest);
            let (word, tail) = rest.split_at(letter.len_utf8());
            let (next, count, after) = match walls {
                Some(count) => (cell("#")?, count, after),
                None if letter == '~' => (WrittenCell::Glyph(GlyphId(0)), 1, tail),
                None => (cell(word)?, 1, tail),
            };
            check_size(line, 1, count.saturating_add(cells.len()))?;
            cells.resize(cells.len() + count, next);
            rest = after;
        }
        rows.push((line, Row::separated(cells)));
    }
    assemble(alphabet, rows, None).map_err(|error| error.with_note("`/` ends a row, and a number is that many walls"))
}
