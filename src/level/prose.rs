//! Tells titles and comments from damaged rows. In doubt a line is a row, because that gives an error, not a wrong board.

use super::alphabet::Alphabet;
use super::format::{Dialect, Format};
use super::words::{is_number, letters, unquoted};

const COMMENT_MARKS: [&str; 5] = [";", "#", "::", "//", "%"];

/// A line that is no valid row, and how much it looks like one.
#[derive(Clone, Debug)]
pub(super) struct Prose {
    /// Why it is no row.
    pub flaw: String,
    /// The line without its comment mark.
    pub content: String,
    pub is_comment: bool,
    /// It is a Sokoban solution.
    pub is_moves: bool,
    /// How many cells it would have, if it is laid out like a row.
    pub width: Option<usize>,
    /// How many glyphs it starts with.
    lead: usize,
    mostly_glyphs: bool,
    /// How many words it has, if most of them are glyphs, as when one field of a row is spoilt.
    fields: Option<usize>,
    /// It starts and ends with a glyph that is no letter or digit, as between two walls.
    framed: bool,
    /// It has a capitalised word, or is a date or a `key: value` pair.
    written: bool,
    /// It has a run of three letters.
    pub has_word: bool,
    several_words: bool,
}

impl Prose {
    pub fn new(format: &Format, alphabet: &Alphabet, text: &str, flaw: String) -> Self {
        let text = alphabet.trim(text);
        let words: Vec<&str> = alphabet.words(text).collect();
        let is_glyph = |letter: &str| alphabet.cell(letter).is_some() && !letter.contains(|part| format.is_rare(part));
        let runs = || text.split(|letter: char| !letter.is_alphabetic());
        let has_word = runs().any(|run| run.chars().nth(2).is_some());
        let known: Vec<bool> = if alphabet.compact {
            words.iter().flat_map(|word| letters(word)).map(is_glyph).collect()
        } else {
            words.iter().map(|word| is_number(word) || alphabet.word(word).is_ok()).collect()
        };
        let mark = COMMENT_MARKS.into_iter().find(|mark| text.starts_with(mark));
        let content = mark.map_or(text, |mark| text.trim_start_matches(|letter| mark.contains(letter)));
        let is_comment = mark.is_some_and(|mark| {
            alphabet.cell(&mark[..1]).is_none() || (has_word && content.starts_with(' ') && !text.ends_with(mark))
        });
        let width = if alphabet.compact && !text.contains(char::is_whitespace) && words.len() == 1 {
            Some(letters(text).count())
        } else {
            words.iter().all(|word| letters(word).count() <= alphabet.longest + 1).then_some(words.len())
        };
        let is_wall = |letter: char| !letter.is_alphanumeric() && alphabet.letter(letter).is_some();
        let is_step = |letter| "lurdLURD".contains(letter);
        let is_in_moves = |letter: char| is_step(letter) || letter.is_ascii_digit() || "() ".contains(letter);
        let date = is_date(text);
        let capitalised = has_word && runs().any(is_capitalised);
        let is_text = date || (capitalised && text.starts_with(char::is_alphabetic));
        Self {
            flaw,
            content: unquoted(content.trim()).to_owned(),
            is_comment,
            is_moves: format.has(Dialect::Xsb)
                && text.trim_end_matches(')').ends_with(is_step)
                && text.chars().all(is_in_moves),
            width: width.filter(|_| !date),
            lead: if is_text { 0 } else { known.iter().take_while(|&&known| known).count() },
            mostly_glyphs: 2 * known.iter().filter(|&&known| known).count() > known.len(),
            fields: (2 * words
                .iter()
                .filter(|word| alphabet.word(word).is_ok() && !word.contains(|part| format.is_rare(part)))
                .count()
                > words.len().max(2))
            .then_some(words.len()),
            framed: text.starts_with(is_wall) && text.ends_with(is_wall),
            written: date || capitalised || field(content).is_some(),
            has_word,
            several_words: has_word && words.len() > 1,
        }
    }

    /// Whether it is a damaged row, given that it touches a row of `width` cells.
    pub fn is_row_beside(&self, width: usize) -> bool {
        let same_shape = self.width == Some(width);
        if self.is_comment {
            return (same_shape && self.mostly_glyphs) || self.fields == Some(width);
        }
        let by_looks = if self.written {
            same_shape && self.mostly_glyphs
        } else {
            same_shape || self.mostly_glyphs || self.framed
        };
        by_looks || self.fields.is_some_and(|fields| fields >= width) || self.lead >= width.clamp(2, 3)
    }

    /// Whether it is a damaged row, given that it has rows on both sides.
    pub fn is_row_between(&self) -> bool {
        !(self.is_comment || self.written || self.several_words)
    }

    /// Whether it is a damaged row even with no row beside it.
    pub fn is_row_alone(&self) -> bool {
        self.mostly_glyphs && self.is_row_between()
    }

    /// Whether it and the next line look like a board in some other puzzle's glyphs.
    pub fn is_row_above(&self, next: &Self) -> bool {
        self.width.is_some() && self.width == next.width && self.is_row_between() && next.is_row_between()
    }
}

/// Splits `Author: Someone`.
pub(super) fn field(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.trim().split_once(':')?;
    let is_key = key.len() >= 3 && key.chars().all(|letter| letter.is_alphabetic() || letter == '-');
    (is_key && (value.is_empty() || value.starts_with(' '))).then(|| (key, value.trim()))
}

pub(super) fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.clone().next().is_some()
        && letters.all(char::is_lowercase)
}

fn is_date(text: &str) -> bool {
    ['-', '/', '.'].into_iter().any(|mark| {
        let lengths: Vec<usize> =
            text.splitn(4, mark).map(|part| if is_number(part) { part.len() } else { 0 }).collect();
        matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
    })
}
