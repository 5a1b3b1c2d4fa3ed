//! Readings that follow the rules, but may not be what the author meant. Each gives a warning.

use std::collections::HashSet;
use std::hash::Hash;

use super::alphabet::Alphabet;
use super::board::Picture;
use super::format::{Format, GlyphId, ROWS_MARK};
use super::line::Line;
use super::prose::field;
use super::words::{excerpt, fault, is_number, is_one_letter};
use crate::diagnostic::Error;

/// The cells of a 3x3 board.
const SMALL_BOARD: usize = 9;

/// The most cells in a row that could be the number or the size of the board below it.
const LONGEST_NUMBER: usize = 8;

/// About a line that is taken for text.
pub(super) fn about_text(format: &Format, alphabet: &Alphabet, line: &Line) -> Option<Error> {
    let text = alphabet.trim(&line.text);
    if let Some((name, _)) = field(text).filter(|(name, _)| format.settings.iter().any(|setting| setting.name == *name))
    {
        let doubt = fault(line.number, format!("`{}` is read as a note, and sets nothing", excerpt(text)));
        return Some(doubt.with_help(format!("to set it, write `{name} = VALUE`")));
    }
    let is_walled = text.starts_with('#') && text.ends_with('#') && !text.contains(' ');
    let could_be_board = match line.prose() {
        Some(prose) if prose.is_moves => false,
        Some(prose) if prose.is_comment => is_walled && text.contains(|letter| alphabet.letter(letter).is_some()),
        _ => has_many_glyphs(alphabet, text) || repeats_itself(alphabet, text) || has_no_word(alphabet, text),
    };
    could_be_board.then(|| {
        let doubt = fault(line.number, format!("`{}` could be part of a board, but is read as text", excerpt(text)));
        let flaws = line.prose().map(|prose| format!("it is no row: {}", prose.flaw));
        flaws.into_iter().fold(doubt, Error::with_note).with_help("if it is text, start it with `// `")
    })
}

fn distinct<T: Hash + Eq>(items: impl Iterator<Item = T>) -> usize {
    items.collect::<HashSet<_>>().len()
}

/// Rows have few glyphs many times over, which words seldom do. One sign alone is a ruled line.
fn is_repetitive(word: &str) -> bool {
    let (length, kinds) = (word.chars().count(), distinct(word.chars()));
    length >= 3 && kinds <= (length / 2).min(10) && (kinds > 1 || word.contains(char::is_alphanumeric))
}

fn repeats_itself(alphabet: &Alphabet, text: &str) -> bool {
    match alphabet.words(text).collect::<Vec<_>>()[..] {
        [word] => is_repetitive(word),
        ref words => {
            words.len() >= 3 && 3 * distinct(words.iter()) <= 2 * words.len() && text.contains(char::is_alphanumeric)
        }
    }
}

/// Whether it is single characters with spaces between, or capitals mixed with signs that are glyphs.
fn has_no_word(alphabet: &Alphabet, text: &str) -> bool {
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != ' ' && alphabet.letter(letter).is_some();
    let is_spelt_out = alphabet.words(text).count() > 3 && alphabet.words(text).all(is_one_letter);
    let is_mixed =
        text.len() > 2 && text.contains(is_sign) && text.chars().all(|letter| letter.is_uppercase() || is_sign(letter));
    (is_spelt_out || is_mixed) && text.contains(char::is_alphanumeric)
}

/// Whether enough glyphs for a board follow each other, with only punctuation between them.
fn has_many_glyphs(alphabet: &Alphabet, text: &str) -> bool {
    let is_punctuation =
        |letter: char| letter == ' ' || (!letter.is_alphanumeric() && alphabet.letter(letter).is_none());
    let cells = |word: &str| match word.chars().count() {
        _ if alphabet.word(word).is_ok() => Some(1),
        _ if !alphabet.compact || alphabet.row(word).is_err() => None,
        length => (is_repetitive(word) || is_number(word)).then_some(length),
    };
    // A date with its time has as many digits.
    let words = text.split_whitespace().filter(|word| word.matches([':', '-']).count() != 2);
    let words = words.flat_map(|word| word.split(is_punctuation)).filter(|word| !word.is_empty());
    let mut run = 0;
    words.map(cells).any(|cells| {
        run = cells.map_or(0, |cells| run + cells);
        run >= SMALL_BOARD
    })
}

/// About a line above a board, if it reads like the name of a grid.
pub(super) fn about_label(format: &Format, line: &Line) -> Option<Error> {
    let text = line.prose().filter(|prose| !prose.is_comment)?.content.as_str();
    if format.is_grid(&text.to_lowercase()) {
        let doubt = fault(line.number, format!("`{text}` is read as the title of a level of its own"));
        return Some(doubt.with_help(format!("to give that grid, write `{}:`", text.to_lowercase())));
    }
    let from_script = || text.strip_prefix("with ").or(text.starts_with("expect after").then_some("expect"));
    let name = text.strip_suffix(':').or_else(from_script).filter(|name| !name.contains(char::is_numeric))?;
    let message = format!("this puzzle has no grid `{}`, so the rows below are a level of their own", excerpt(name));
    Some(fault(line.number, message).with_help("if it is a title, start it with `// `"))
}

/// About a plain grid whose edge looks like labels. A top row that is a word is refused.
pub(super) fn about_grid(format: &Format, line: usize, picture: &Picture) -> Result<Option<Error>, Error> {
    let Picture { rows, columns, ref cells } = *picture;
    let text = |cell: &Option<GlyphId>| cell.map_or("", |glyph| &format.glyphs[usize::from(glyph.0)]);
    let help = || format!("put a line `{ROWS_MARK}` above the board if this is meant");
    let rare = |cells: &[Option<GlyphId>]| {
        cells.iter().filter(|cell| text(cell).contains(|letter| format.is_rare(letter))).count()
    };
    let all_rare = if format.has_rare_glyphs() { rare(cells) } else { 0 };
    let is_word = |row: &[Option<GlyphId>]| rows > 1 && all_rare > 2 && 2 * all_rare > columns && rare(row) == all_rare;
    if is_word(&cells[..columns]) {
        let message = format!("`{}` could be a title or a row", excerpt(&format.row_text(&cells[..columns])));
        return Err(fault(line, message).with_help(help() + "; start a title with `// `"));
    }
    if is_word(&cells[cells.len() - columns..]) {
        return Ok(Some(fault(line + rows - 1, "this line could be text, but is read as a row").with_help(help())));
    }
    let counts = |start: usize, step: usize, length: usize| {
        let numbers = || cells[start..].iter().step_by(step).take(length).map(|cell| text(cell).parse().ok());
        (0..2).any(|first| numbers().eq((first..first + length).map(Some)))
    };
    let has_corner = rows > 2 && columns > 2 && format.is_empty(cells[0]) && counts(1, 1, columns - 1);
    let least = if format.is_rare('1') { 3 } else { 5 };
    let is_numbered = match has_corner {
        // A board of noughts and ones may count to 1 by chance.
        true => counts(columns, columns, rows - 1) && cells.iter().any(|cell| text(cell) == "2"),
        false => rows >= least && columns > 1 && counts(0, columns, rows),
    };
    Ok(is_numbered.then(|| fault(line, "the first column counts the rows, but is read as cells").with_help(help())))
}

/// What is remembered of a plain grid, to compare it with the next.
pub(super) struct GridOutline {
    pub line: usize,
    pub rows: usize,
    pub columns: usize,
    /// Its first row is all letters and digits.
    pub is_word: bool,
}

/// About two boards with only blank lines between them, of which just one is a single row.
pub(super) fn about_neighbours(above: &GridOutline, below: &Picture, is_plain: bool) -> Option<Error> {
    let help = format!("put a line `{ROWS_MARK}` above a board of one row");
    if (above.rows == 1) == (below.rows == 1) {
        return None;
    }
    if is_plain && above.columns == below.columns {
        let doubt = fault(above.line + above.rows, "this blank line ends a board, though the row below has its width");
        return Some(doubt.with_help(help));
    }
    let doubt = fault(above.line, "this line could be a title, but is read as a board of one row");
    (above.rows == 1 && above.is_word && above.columns <= LONGEST_NUMBER)
        .then(|| doubt.with_help(format!("start a title with `// `, or {help}")))
}
