//! Lines with their numbers before them, as a listing or a book prints a board.

use super::source::Source;
use crate::level::board::REACH;
use crate::level::format::Dialect;
use crate::level::line::Line;
use crate::level::words::{fault, leading_number};

struct Numbered {
    number: i64,
    /// The bytes up to the end of the number.
    margin: usize,
    rest: String,
}

fn split(text: &str) -> Option<Numbered> {
    let (number, rest) = leading_number(text.trim_start());
    let (number, margin) = (i32::try_from(number?).ok()?.into(), text.len() - rest.len());
    let unmarked = rest.strip_prefix([':', ')', '.']).unwrap_or(rest);
    let barred = || rest.trim_start_matches(' ').strip_prefix('|');
    let spaced = || unmarked.strip_prefix([' ', '\t', '\u{a0}']);
    let rest = barred().or_else(spaced).or_else(|| rest.strip_prefix(':')).or(rest.is_empty().then_some(""))?;
    Some(Numbered { number, margin, rest: rest.to_owned() })
}

pub(super) fn read(source: &mut Source) -> Option<Vec<Line>> {
    let starts_with_digit = source.text.trim_start().starts_with(|letter: char| letter.is_ascii_digit());
    if !starts_with_digit || source.alphabet.row(source.text).is_ok() {
        return None;
    }
    let mut rows = vec![split(source.text).filter(|first| !first.rest.is_empty())?];
    let step = split(source.below.peek(0)?)?.number - rows[0].number;
    while rows.len() < 4 * REACH
        && let Some(next) = source.below.peek(rows.len() - 1).and_then(split)
        && next.number == rows[0].number + step * rows.len() as i64
    {
        rows.push(next);
    }
    let is_count = step.abs() == 1 && rows.iter().any(|row| row.number == 1);
    if step == 0 || (!is_count && rows.len() < 3) {
        return None;
    }
    // Short numbers may be padded on the right, or those rows may all start with a space.
    let margin = rows.iter().map(|row| row.margin).max()?;
    let is_padded = rows.iter().all(|row| row.rest.bytes().take(margin - row.margin).all(|byte| byte == b' '));
    let padding = |row: &Numbered| if is_padded { (margin - row.margin).min(row.rest.len()) } else { 0 };
    let lines: Vec<Line> =
        (source.line..).zip(&rows).map(|(line, row)| source.plain(line, &row.rest[padding(row)..])).collect();
    if 2 * lines.iter().filter_map(Line::row).count() <= lines.len() {
        return None;
    }
    let could_shear = source.alphabet.space.is_some() && rows.iter().any(|row| padding(row) > 0);
    if could_shear || (!is_count && source.format.has(Dialect::Xsb)) {
        let doubt = fault(source.line, "the numbers that start these lines are read as row numbers, and left out");
        source.doubts.push(doubt.with_help("check the board; write `-` for floor if they are run lengths"));
    }
    source.take(rows.len() - 1);
    Some(lines)
}
