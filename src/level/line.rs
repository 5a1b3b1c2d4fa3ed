//! What one line of a level file is, as far as it shows without its neighbours.

use super::alphabet::{Alphabet, Row, WrittenCell};
use super::board::{Board, Setting};
use super::format::{Dialect, Format, ROWS_MARK};
use super::prose::{Prose, is_capitalised};
use super::words::{excerpt, fault, is_number, leading_number, unquoted};
use crate::diagnostic::{Error, nearest};

/// The cells of a 5x5 board on one line.
const LONGER_THAN_A_WORD: usize = 25;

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
    /// Ends a board without ending the paragraph.
    Boundary,
    RowsMark,
    /// `name = value`, with the name as the format spells it, if it has it.
    Setting {
        name: String,
        value: String,
    },
    /// `name:`, for a grid setting of the format.
    GridSetting(String),
    /// `name:`, with a slip in the name.
    MisspeltGrid(Error),
    Prose(Box<Prose>),
}

/// The line of numbers before a board.
#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    pub line: usize,
    pub rows: Option<usize>,
    pub columns: Option<usize>,
    pub settings: Vec<Setting>,
}

impl Header {
    fn read(format: &Format, alphabet: &Alphabet, line: usize, text: &str) -> Option<Self> {
        let wanted = format.header.len();
        if wanted == 0 || text.starts_with(char::is_alphabetic) {
            return None;
        }
        let words = || alphabet.words(text).map(unquoted);
        let numbers = words()
            .take(wanted + 1)
            .try_fold(0, |count, word| is_number(word.strip_prefix('-').unwrap_or(word)).then_some(count + 1));
        if numbers != Some(wanted) {
            return None;
        }
        let mut header = Self { line, ..Self::default() };
        for (name, word) in format.header.iter().zip(words()) {
            match name.as_str() {
                "rows" => header.rows = Some(leading_number(word).0?),
                "columns" => header.columns = Some(leading_number(word).0?),
                _ => header.settings.extend(Setting::implied(format, name, word, line)),
            }
        }
        Some(header)
    }
}

impl Line {
    /// A line that is no header, and whose text is not needed again.
    pub fn bare(number: usize, kind: Kind) -> Self {
        Self { number, text: String::new(), kind, header: None }
    }

    /// A line of a plain file, which [`marker`] has looked at.
    pub fn new(format: &Format, alphabet: &Alphabet, number: usize, text: String, marker: Option<Kind>) -> Self {
        let kind = marker.unwrap_or_else(|| classify(format, alphabet, number, &text));
        // Most rows are too wide to be a header, which saves splitting them again.
        let is_wide = |row: &Row| {
            row.separated && row.cells.len() > format.header.len() && !row.cells.contains(&WrittenCell::Gap)
        };
        let header = match &kind {
            Kind::Row(row) if is_wide(row) => None,
            _ => Header::read(format, alphabet, number, &text).map(Box::new),
        };
        let kind = match kind {
            Kind::Prose(_) | Kind::Broken(_) if header.is_some() => Kind::Header,
            kind => kind,
        };
        Self { number, text, kind, header }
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

    pub fn is_gap(&self) -> bool {
        matches!(self.kind, Kind::Blank | Kind::Boundary)
    }

    pub fn starts_board(&self) -> bool {
        matches!(self.kind, Kind::Row(_) | Kind::Broken(_) | Kind::Header | Kind::Board(_) | Kind::RowsMark)
    }
}

/// What the line is, if that is the same in every form of file.
pub(super) fn marker(format: &Format, alphabet: &Alphabet, text: &str) -> Option<Kind> {
    match alphabet.trim(text) {
        "" => Some(Kind::Blank),
        ROWS_MARK if format.settings.iter().all(|setting| setting.name != "rows") => Some(Kind::RowsMark),
        body if body.starts_with("\"\"") && alphabet.words(body).all(|word| word == "\"\"") => Some(Kind::Blank),
        body => {
            // A spreadsheet may quote every field.
            let fields = body.strip_prefix('"').and_then(|rest| rest.split_once('"'));
            let alone = fields.filter(|(_, rest)| alphabet.words(rest).all(|word| word == "\"\""));
            let body = alone.map_or(body, |(first, _)| first);
            // As a script writes it.
            let with = body.strip_prefix("with ").map(str::trim_start);
            let grid = with.filter(|name| format.is_grid(name)).map(|name| (name, ':', ""));
            let (name, sign, value) = grid.or_else(|| pair(with.unwrap_or(body)))?;
            known_setting(format, name, sign, value)
        }
    }
}

/// What a line is that is no marker and that no form claims.
fn classify(format: &Format, alphabet: &Alphabet, number: usize, text: &str) -> Kind {
    let body = alphabet.trim(text);
    let flaw = match alphabet.row(text) {
        Ok(_) if is_semicolon_comment(alphabet, text.trim()) => "a row cannot start with `;`".to_owned(),
        Ok(_) if body.len() > 2 && is_capitalised(body) && body.contains(&alphabet.folded[..]) => {
            format!("`{}` could be a title or a row", excerpt(body))
        }
        // Such a line is a row only if it would be a damaged one without the rare glyphs, or is too long for a word.
        Ok(row) if format.has_rare_glyphs() && body.contains(|letter| format.is_rare(letter)) => {
            let prose = Prose::new(format, alphabet, text, format!("`{}` could be a title or a row", excerpt(body)));
            let is_row = prose.is_row_alone() || row.cells.len() >= LONGER_THAN_A_WORD;
            return if is_row { Kind::Row(row) } else { Kind::Prose(Box::new(prose)) };
        }
        Ok(row) => return Kind::Row(row),
        Err(flaw) => flaw,
    };
    match pair(body) {
        // Excel's note of its separator.
        Some(("sep", '=', "")) => return Kind::Blank,
        _ if body.starts_with("```") => return Kind::Blank,
        Some((name, '=', value)) => return Kind::Setting { name: name.to_owned(), value: value.to_owned() },
        _ => {}
    }
    let prose = Prose::new(format, alphabet, text, flaw);
    let grids = format.settings.iter().filter(|setting| setting.is_grid).map(|setting| setting.name.as_str());
    if let Some(name) = prose.content.strip_suffix(':').filter(|_| !prose.is_comment)
        && let Some(meant) = nearest(name, grids)
    {
        let error = fault(number, format!("this puzzle has no setting `{}`", excerpt(name)));
        return Kind::MisspeltGrid(error.with_help(format!("did you mean `{meant}`?")));
    }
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
pub(super) fn pair(body: &str) -> Option<(&str, char, &str)> {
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
    // A SOK note may have any key, and `pushes: 1` counts a solution's.
    let is_truth = ["true", "false"].iter().any(|truth| value.eq_ignore_ascii_case(truth));
    let is_misfit = (format.truths.contains(&setting.name) && !is_truth) || (setting.is_grid && !value.is_empty());
    if sign == ':' && is_misfit && format.has(Dialect::Xsb) {
        return None;
    }
    let name = setting.name.clone();
    Some(match setting.is_grid && value.is_empty() {
        true => Kind::GridSetting(name),
        false => Kind::Setting { name, value: value.to_owned() },
    })
}
