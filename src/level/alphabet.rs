//! A format's glyphs arranged for look-up, and one line of text read as a row of them.

use std::collections::HashMap;

use super::board::MAX_SIDE;
use super::format::{Dialect, Format, GlyphId};
use super::words::{excerpt, letters, unquoted};

/// A row is cut short here: past the longest line that could be a whole board, so that it is still refused.
const MOST_CELLS: usize = MAX_SIDE * MAX_SIDE + 1;

/// They choose between the plain and the coloured look of an emoji, and keyboards add and drop them freely.
const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WrittenCell {
    Glyph(GlyphId),
    Outside,
    /// A bare space or an empty field. Only the whole picture shows whether it is a cell or indentation.
    Gap,
}

impl WrittenCell {
    pub fn glyph(self) -> Option<GlyphId> {
        if let Self::Glyph(glyph) = self { Some(glyph) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Row {
    pub cells: Vec<WrittenCell>,
    /// Whether separators stand between the cells.
    pub separated: bool,
    /// Leading tabs on a row whose spaces are cells.
    pub tabs: usize,
}

impl Row {
    pub fn separated(cells: Vec<WrittenCell>) -> Self {
        Self { cells, separated: true, tabs: 0 }
    }
}

pub(super) struct Alphabet {
    ascii: [Option<WrittenCell>; 128],
    others: HashMap<String, WrittenCell>,
    /// Letters accepted only as the other case of a glyph.
    pub folded: Vec<char>,
    /// The field separators that are no part of any glyph.
    delimiters: Vec<char>,
    /// Every glyph is one character.
    pub compact: bool,
    /// The length of the longest glyph.
    pub longest: usize,
    /// What a space inside a row stands for, where spaces are cells.
    pub space: Option<WrittenCell>,
    /// What completes a short row, where rows may be short.
    pub padding: Option<WrittenCell>,
    /// Whether a space in every second column can only be a separator.
    pub spaces_may_separate: bool,
}

impl Alphabet {
    pub fn new(format: &Format) -> Self {
        let glyphs = (0..).zip(&format.glyphs).map(|(id, text)| (text, WrittenCell::Glyph(GlyphId(id))));
        let spellings = glyphs.chain(format.outside.iter().map(|text| (text, WrittenCell::Outside)));
        let mut alphabet = Self {
            ascii: [None; 128],
            others: HashMap::new(),
            folded: Vec::new(),
            delimiters: format.delimiters().collect(),
            compact: format.is_compact(),
            longest: spellings.clone().map(|(text, _)| letters(text).count()).max().unwrap_or(1),
            space: None,
            padding: None,
            spaces_may_separate: false,
        };
        for (text, cell) in spellings.clone() {
            alphabet.add(text, cell);
        }
        for (text, cell) in spellings.clone().filter(|(text, _)| text.chars().count() > 1) {
            alphabet.add(&text.replace(VARIATION_SELECTORS, ""), cell);
        }
        for (alias, glyph) in format.dialects.iter().flat_map(|dialect| dialect.aliases()) {
            if let Some(cell) = alphabet.cell(glyph) {
                alphabet.add(alias, cell);
            }
        }
        for (text, cell) in spellings.filter(|(text, _)| text.chars().any(char::is_alphabetic)) {
            for other in [text.to_lowercase(), text.to_uppercase()] {
                if alphabet.add(&other, cell) && alphabet.compact {
                    alphabet.folded.extend(other.chars());
                }
            }
        }
        let edge = if format.outside.is_empty() { WrittenCell::Glyph(GlyphId(0)) } else { WrittenCell::Outside };
        let (spelled, ragged) = (alphabet.cell(" "), format.is_ragged().then_some(edge));
        alphabet.space = spelled.or(ragged);
        alphabet.padding = ragged.or(spelled);
        alphabet.spaces_may_separate = !matches!(spelled, Some(WrittenCell::Glyph(_))) || format.has(Dialect::Xsb);
        alphabet
    }

    /// Adds a spelling unless it is taken, and says whether it did.
    fn add(&mut self, text: &str, cell: WrittenCell) -> bool {
        let free = !text.is_empty() && !self.others.contains_key(text) && (text.len() > 1 || self.cell(text).is_none());
        match text.as_bytes() {
            _ if !free => {}
            &[byte] => self.ascii[usize::from(byte)] = Some(cell),
            _ => _ = self.others.insert(text.to_owned(), cell),
        }
        free
    }

    pub fn cell(&self, text: &str) -> Option<WrittenCell> {
        match text.as_bytes() {
            &[byte] => self.ascii[usize::from(byte)],
            _ if text.contains(VARIATION_SELECTORS) && !self.others.contains_key(text) => {
                self.cell(&text.replace(VARIATION_SELECTORS, ""))
            }
            _ => self.others.get(text).copied(),
        }
    }

    pub fn letter(&self, letter: char) -> Option<WrittenCell> {
        match self.ascii.get(letter as usize) {
            Some(&cell) => cell,
            None => self.cell(letter.encode_utf8(&mut [0; 4])),
        }
    }

    pub fn is_separator(&self, letter: char) -> bool {
        letter.is_whitespace() || self.delimiters.contains(&letter)
    }

    /// Without indentation and trailing separators.
    pub fn trim<'a>(&self, text: &'a str) -> &'a str {
        text.trim_start().trim_end_matches(|letter| self.is_separator(letter))
    }

    /// What stands between separators.
    pub fn words<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        text.split(|letter| self.is_separator(letter)).filter(|word| !word.is_empty())
    }

    /// A cell that stands alone: spreadsheets may quote it, and people pad numbers with zeros.
    pub fn word(&self, word: &str) -> Result<WrittenCell, String> {
        let unpadded = || self.cell(&word.parse::<u32>().ok().filter(|_| !self.compact)?.to_string());
        self.cell(word).or_else(|| self.cell(unquoted(word))).or_else(unpadded).ok_or_else(|| stray(word))
    }

    /// What a blank field of a table stands for.
    pub fn blank(&self) -> WrittenCell {
        self.space.unwrap_or(WrittenCell::Glyph(GlyphId(0)))
    }

    pub fn field(&self, text: &str) -> Result<WrittenCell, String> {
        match text.trim() {
            "" => Ok(self.blank()),
            word => self.word(word).or_else(|flaw| self.float(word).ok_or(flaw)),
        }
    }

    /// NumPy and pandas write whole numbers as `1.0` or `1.0e+00`.
    fn float(&self, word: &str) -> Option<WrittenCell> {
        let number = unquoted(word).parse::<f64>().ok().filter(|number| word.contains('.') && number.fract() == 0.0)?;
        self.cell(&number.to_string())
    }

    /// What parts the fields of a spreadsheet's line.
    pub fn delimiter(&self, text: &str) -> Option<char> {
        self.delimiters.iter().copied().chain(['\t']).find(|&delimiter| text.contains(delimiter))
    }

    /// Reads a row, or says why the text is none.
    pub fn row(&self, text: &str) -> Result<Row, String> {
        self.tidy_row(text.as_bytes()).map_or_else(|| self.any_row(text), Ok)
    }

    /// The fast path, for what programs write: ASCII glyphs, run together or with one space between them.
    pub fn tidy_row(&self, bytes: &[u8]) -> Option<Row> {
        if !self.compact || self.space.is_some() || bytes.len() > MOST_CELLS {
            return None;
        }
        let separated = bytes.len() > 2 && bytes[1] == b' ';
        let mut cells = Vec::with_capacity(bytes.len());
        let mut rest = bytes;
        while let [byte, tail @ ..] = rest {
            cells.push((*self.ascii.get(usize::from(*byte))?)?);
            rest = match tail {
                [b' ', after @ ..] if separated => after,
                [_, ..] if separated => return None,
                _ => tail,
            };
        }
        Some(Row { cells, separated, tabs: 0 })
    }

    /// The general path, for any separators and quoting.
    pub fn any_row(&self, text: &str) -> Result<Row, String> {
        let text = text.trim_end_matches(|letter| self.is_separator(letter));
        let body = text.trim_start();
        let tab = (self.space.is_some() && body.contains('\t')).then_some('\t');
        let mut cells = Vec::with_capacity(body.len().min(MOST_CELLS));
        if let Some(delimiter) = self.delimiters.iter().copied().find(|&delimiter| body.contains(delimiter)).or(tab) {
            for field in text.split(delimiter).map(str::trim).take(MOST_CELLS) {
                cells.push(if unquoted(field).is_empty() { WrittenCell::Gap } else { self.field(field)? });
            }
            return Ok(Row::separated(cells));
        }
        if body.contains("e+0")
            && let Some(cells) = body.split_whitespace().take(MOST_CELLS).map(|word| self.float(word)).collect()
        {
            return Ok(Row::separated(cells));
        }
        let quoted = body.starts_with('"') && !unquoted(body).contains('"') && self.cell("\"").is_none();
        if quoted && let Ok(cell) = self.word(body) {
            return Ok(Row::separated(vec![cell]));
        }
        let (text, body) = if quoted { (unquoted(body), unquoted(body)) } else { (text, body) };
        if self.compact && self.space.is_some() {
            return self.drawn(text, cells);
        }
        if self.compact && !letters(body).nth(1).is_some_and(|second| second.starts_with(char::is_whitespace)) {
            for letter in letters(body).take(MOST_CELLS) {
                self.push_letter(letter, body, &mut cells)?;
            }
            return Ok(Row { cells, separated: false, tabs: 0 });
        }
        for word in body.split_whitespace().take(MOST_CELLS) {
            cells.push(self.word(word)?);
        }
        Ok(Row::separated(cells))
    }

    /// A row in which every character is a cell, spaces too.
    fn drawn(&self, text: &str, mut cells: Vec<WrittenCell>) -> Result<Row, String> {
        let body = text.trim_start_matches('\t');
        for letter in letters(body).take(MOST_CELLS) {
            match letter {
                " " | "\u{a0}" => cells.push(WrittenCell::Gap),
                "\t" => return Err("a tab follows spaces here, so the columns are unclear".to_owned()),
                _ => self.push_letter(letter, body, &mut cells)?,
            }
        }
        Ok(Row { cells, separated: false, tabs: text.len() - body.len() })
    }

    /// Glyphs may look like one character when they stand side by side, as the halves of a flag do.
    fn push_letter(&self, letter: &str, body: &str, cells: &mut Vec<WrittenCell>) -> Result<(), String> {
        match self.cell(letter) {
            Some(cell) => cells.push(cell),
            None => {
                for part in letter.chars() {
                    cells.push(self.letter(part).ok_or_else(|| flaw(body, letter))?);
                }
            }
        }
        Ok(())
    }
}

fn flaw(body: &str, letter: &str) -> String {
    if letter.starts_with(char::is_whitespace) {
        return format!("`{}` has spaces between some cells and not others", excerpt(body));
    }
    stray(letter)
}

fn stray(word: &str) -> String {
    format!("`{}` is not a glyph of this puzzle", excerpt(word))
}
