//! Lines with their numbers before them, as a listing or a book prints a board.

use super::source::FormInput;
use crate::level::board::REACH;
use crate::level::format::Dialect;
use crate::level::line::Line;
use crate::level::words::{fault, leading_number};

struct Numbered {
    number: i64,
    /// The bytes up to the end of the number.
    margin: usize,
    /// All that follows the number.
    tail: String,
    /// What follows the mark or the space after the number, if there is one.
    rest: Option<String>,
}

fn split(text: &str) -> Option<Numbered> {
    let (number, rest) = leading_number(text.trim_start());
    let (number, margin) = (i32::try_from(number?).ok()?.into(), text.len() - rest.len());
    let unmarked = rest.strip_prefix([':', ')', '.']).unwrap_or(rest);
    let barred = || rest.trim_start_matches(' ').strip_prefix('|');
    let spaced = || unmarked.strip_prefix([' ', '\t', '\u{a0}']);
    let row = barred().or_else(spaced).or_else(|| rest.strip_prefix(':')).or(rest.is_empty().then_some(""));
    Some(Numbered { number, margin, tail: rest.to_owned(), rest: row.map(str::to_owned) })
}

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    let starts_with_digit = source.text.trim_start().starts_with(|letter: char| letter.is_ascii_digit());
    if !starts_with_digit || source.alphabet.row(source.text).is_ok() {
        return None;
    }
    let mut rows = vec![split(source.text).filter(|first| !first.tail.is_empty())?];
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
    // Nobody writes a run length of 1, so only such a count may touch its rows.
    let is_parted = rows.iter().all(|row| row.rest.is_some());
    if !is_parted && (rows[0].number, step, source.format.has(Dialect::Xsb)) != (1, 1, true) {
        return None;
    }
    let texts = || rows.iter().map(|row| (row.margin, row.rest.as_ref().filter(|_| is_parted).unwrap_or(&row.tail)));
    // Short numbers may be padded on the right, or those rows may all start with a space.
    let widest = rows.iter().map(|row| row.margin).max()?;
    let is_padded = texts().all(|(margin, text)| text.bytes().take(widest - margin).all(|byte| byte == b' '));
    let padding = |margin: usize, text: &str| if is_padded { (widest - margin).min(text.len()) } else { 0 };
    let plain = |(line, (margin, text)): (usize, (usize, &String))| source.plain(line, &text[padding(margin, text)..]);
    let lines: Vec<Line> = (source.line..).zip(texts()).map(plain).collect();
    if 2 * lines.iter().filter_map(Line::row).count() <= lines.len() {
        return None;
    }
    let could_shear = source.alphabet.space.is_some() && texts().any(|(margin, text)| padding(margin, text) > 0);
    if could_shear || !is_parted || (!is_count && source.format.has(Dialect::Xsb)) {
        let doubt = fault(source.line, "the numbers that start these lines are read as row numbers, and left out");
        source.doubts.push(doubt.with_help("check the board; write `-` for floor if they are run lengths"));
    }
    source.take(rows.len() - 1);
    Some(lines)
}
