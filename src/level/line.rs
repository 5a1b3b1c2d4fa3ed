//! What one line of a level file is, as far as it shows without its neighbours.

use super::alphabet::{Alphabet, Cell, Row};
use super::header::Header;
use super::prose::{self, Prose};
use super::{Board, Dialect, Format, excerpt, fault, fogleman, is_number, tatham, vexed};
use crate::diagnostic::Error;

/// The line that says that the rows below it are one plain grid.
pub(super) const ROWS_MARK: &str = "rows:";

pub(super) struct Line {
    pub number: usize,
    pub text: String,
    pub kind: Kind,
    /// What the line says if it is a header. It may be a valid row too.
    pub header: Option<Box<Header>>,
}

pub(super) enum Kind {
    Blank,
    Row(Row),
    /// Certainly part of a board, and wrong.
    Broken(Error),
    /// A header that could not be a row.
    Header,
    /// A whole board in one of the dialects.
    Board(Box<Result<Board, Error>>),
    /// Stands between two boards that one line each gave several rows to.
    Boundary,
    RowsMark,
    /// `name = value`, with the name as the format spells it, if it has it.
    Setting {
        name: String,
        value: String,
    },
    /// `name:`, for a grid setting of the format.
    GridSetting(String),
    Prose(Box<Prose>),
}

impl Line {
    pub fn new(format: &Format, alphabet: &Alphabet, number: usize, text: &str) -> Self {
        let kind = classify(format, alphabet, number, text);
        // Most rows are too wide to be a header, which saves splitting them again.
        let is_wide =
            |row: &Row| row.separated && row.cells.len() > format.header.len() && !row.cells.contains(&Cell::Gap);
        let header = match &kind {
            Kind::Row(row) if is_wide(row) => None,
            _ => Header::read(format, alphabet, number, text).map(Box::new),
        };
        let kind = match kind {
            Kind::Prose(_) | Kind::Broken(_) if header.is_some() => Kind::Header,
            kind => kind,
        };
        Self { number, text: text.to_owned(), kind, header }
    }

    pub fn row(&self) -> Option<&Row> {
        if let Kind::Row(row) = &self.kind { Some(row) } else { None }
    }

    pub fn prose(&self) -> Option<&Prose> {
        if let Kind::Prose(prose) = &self.kind { Some(prose) } else { None }
    }

    pub fn width(&self) -> Option<usize> {
        self.row().map(|row| row.cells.len())
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Blank)
    }

    pub fn starts_board(&self) -> bool {
        matches!(self.kind, Kind::Row(_) | Kind::Broken(_) | Kind::Header | Kind::Board(_) | Kind::RowsMark)
    }
}

fn classify(format: &Format, alphabet: &Alphabet, number: usize, text: &str) -> Kind {
    let body = text.trim_start().trim_end_matches(|letter| alphabet.is_separator(letter));
    if body.is_empty() {
        return Kind::Blank;
    }
    let pair = pair(body);
    if let Some(kind) = pair.and_then(|(name, sign, value)| known_setting(format, name, sign, value)) {
        return kind;
    }
    if body == ROWS_MARK {
        return Kind::RowsMark;
    }
    if let Some(board) = dialect_board(format, alphabet, number, body) {
        return Kind::Board(Box::new(board));
    }
    let flaw = match alphabet.row(text) {
        Ok(_) if is_semicolon_comment(alphabet, body) => "a row cannot start with `;`".to_owned(),
        Ok(_)
            if body.len() > 2
                && prose::is_capitalised(body)
                && body.chars().any(|letter| alphabet.is_folded(letter)) =>
        {
            format!("`{}` could be a title or a row", excerpt(body))
        }
        Ok(row) => return Kind::Row(row),
        Err(flaw) => flaw,
    };
    match pair {
        // Excel's note of its separator.
        Some(("sep", '=', "")) => return Kind::Blank,
        _ if body.starts_with("```") => return Kind::Blank,
        Some((name, '=', value)) => return Kind::Setting { name: name.to_owned(), value: value.to_owned() },
        _ => {}
    }
    let prose = Prose::new(alphabet, text, flaw);
    if !format.header.is_empty() && !prose.is_comment && !prose.is_row_alone() {
        // Taken for a title, a damaged header would silently lose its settings.
        let numbers = alphabet.words(body).filter(|word| is_number(word)).count();
        if body.starts_with(|letter: char| letter.is_ascii_digit()) && numbers > alphabet.words(body).count().max(2) / 2
        {
            let message = format!("`{}` is not a header, which is `{}`", excerpt(body), format.header.join(" "));
            return Kind::Broken(fault(number, message));
        }
    }
    Kind::Prose(Box::new(prose))
}

/// Tells `; 1` from `;;o;o;o`, a spreadsheet's row that starts with empty fields.
fn is_semicolon_comment(alphabet: &Alphabet, body: &str) -> bool {
    body.starts_with(';') && alphabet.is_separator(';') && (body.contains("; ") || body.matches(';').count() == 1)
}

/// Splits `name = value` or `name: value`.
fn pair(body: &str) -> Option<(&str, char, &str)> {
    if !body.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') {
        return None;
    }
    let sign = body.bytes().position(|byte| matches!(byte, b'=' | b':'))?;
    let name = body[..sign].trim_end();
    let is_name = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-'));
    is_name.then(|| (name, body.as_bytes()[sign].into(), body[sign + 1..].trim()))
}

fn known_setting(format: &Format, name: &str, sign: char, value: &str) -> Option<Kind> {
    let exact = format.settings.iter().find(|setting| setting.name == name);
    // `Moves: 12` is the kind of note that packs carry, so only a grid's name or `=` excuses the case.
    let loose = || format.settings.iter().find(|setting| setting.name.eq_ignore_ascii_case(name));
    let setting = exact.or_else(|| loose().filter(|setting| sign == '=' || setting.is_grid))?;
    let name = setting.name.clone();
    Some(match setting.is_grid && value.is_empty() {
        true => Kind::GridSetting(name),
        false => Kind::Setting { name, value: value.to_owned() },
    })
}

fn dialect_board(format: &Format, alphabet: &Alphabet, number: usize, body: &str) -> Option<Result<Board, Error>> {
    format.dialects.iter().find_map(|&dialect| match dialect {
        Dialect::Ragged | Dialect::Line | Dialect::Xsb => None,
        Dialect::Fogleman => fogleman::board(alphabet, number, body),
        Dialect::Vexed => vexed::board(alphabet, number, body),
        Dialect::TathamSameGame | Dialect::TathamFlood | Dialect::TathamFifteen | Dialect::TathamPegs => {
            tatham::board(format, dialect, number, body)
        }
    })
}
