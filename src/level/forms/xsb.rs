//! What XSB and SOK files add to ragged grids: run lengths and blocks of comment.

use super::source::FormInput;
use crate::level::alphabet::{Alphabet, WrittenCell};
use crate::level::board::{MAX_SIDE, REACH};
use crate::level::format::Dialect;
use crate::level::line::{Kind, Line};
use crate::level::words::{expand_run_lengths, fault};

/// The longest text of a board within the limits, with a `|` after each row.
const LONGEST: usize = MAX_SIDE * (MAX_SIDE + 1);

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    source.text_in(Dialect::Xsb)?;
    comment_block(source).or_else(|| packed_rows(source))
}

/// Takes the lines from `Comment:` to `Comment-End:`.
fn comment_block(source: &mut FormInput) -> Option<Vec<Line>> {
    let says = |line: &str, words: &[&str]| words.iter().any(|word| line.trim().eq_ignore_ascii_case(word));
    // An unclosed block must not swallow the boards up to the end of the next one.
    let marks = ["comment:", "comment-end:", "comment_end:"];
    let reach = if says(source.text, &marks[..1]) { MAX_SIDE } else { 0 };
    let end = (0..reach).find(|&index| source.below.peek(index).is_some_and(|line| says(line, &marks)))?;
    source.below.peek(end).filter(|line| says(line, &marks[1..]))?;
    source.take(end + 1);
    source.kinds([Kind::Boundary])
}

/// Whether the line has run lengths or `|`, and is no title such as `#12`, `#3 (4)` or `12.`.
fn is_packed(alphabet: &Alphabet, text: &str) -> bool {
    let text = text.trim_end();
    let is_code = |letter: char| letter.is_ascii_digit() || matches!(letter, '|' | '(' | ')');
    let is_counted = text.starts_with(|letter: char| letter.is_ascii_digit()) && !text.contains(' ');
    let is_row = text.contains(is_code)
        && (text.contains(['#', '|']) || (is_counted && text.contains(['*', '-', '_'])))
        && text.chars().all(|letter| is_code(letter) || alphabet.letter(letter).is_some())
        && !text.trim_end_matches(')').ends_with(|letter: char| letter.is_ascii_digit());
    (is_row || has_several_rows(text)) && alphabet.row(text).is_err()
}

/// Such a line is a board however damaged.
fn has_several_rows(text: &str) -> bool {
    text.matches("#|").count() >= 2 && !text.trim_start().starts_with([';', ':'])
}

/// Takes lines with run lengths up to the end of their board, which the next may follow with no blank line.
fn packed_rows(source: &mut FormInput) -> Option<Vec<Line>> {
    let alphabet = source.alphabet;
    let mut next = is_packed(alphabet, source.text).then(|| (source.line, source.text.to_owned()));
    let mut lines = Vec::new();
    while let Some((line, text)) = next {
        let rows = unpack(source, line, &text);
        let is_spoilt = has_several_rows(&text) && rows.iter().any(|row| row.row().is_none());
        lines.extend(rows);
        let goes_on = source.below.peek(0).is_some_and(|below| is_packed(alphabet, below));
        let could_end = text.contains('|') && !text.trim_end().ends_with('|');
        if could_end && (is_spoilt || (is_closed(alphabet, &lines) && !(goes_on && is_ornament_next(source)))) {
            lines.push(Line::bare(line, Kind::Boundary));
            break;
        }
        next = if goes_on && lines.len() < REACH { source.below.pop() } else { None };
    }
    Some(lines).filter(|lines| !lines.is_empty())
}

fn unpack(source: &FormInput, line: usize, text: &str) -> Vec<Line> {
    let too_large = || format!("the run lengths make a board past the limit of {MAX_SIDE}x{MAX_SIDE}");
    match expand_run_lengths(text.trim_end(), LONGEST)
        .map_err(str::to_owned)
        .and_then(|rows| rows.ok_or_else(too_large))
    {
        Ok(rows) => {
            let rows = rows.strip_suffix('|').unwrap_or(&rows).split('|').take(REACH);
            rows.map(|row| source.row(line, source.alphabet.row(row))).collect()
        }
        Err(message) => vec![Line::bare(line, Kind::Broken(fault(line, message)))],
    }
}

/// Whether the packed lines below hold only walls, floor and boxes on targets, and so are no board of their own.
fn is_ornament_next(source: &mut FormInput) -> bool {
    let alphabet = source.alphabet;
    let is_piece = |letter| alphabet.letter(letter).is_some_and(|cell| !is_edge(alphabet, cell));
    let mut has_piece =
        |index| source.below.peek(index).filter(|text| is_packed(alphabet, text)).map(|text| text.contains(is_piece));
    !(0..REACH).map_while(&mut has_piece).any(|found| found)
}

fn is_floor(alphabet: &Alphabet, cell: WrittenCell) -> bool {
    cell == WrittenCell::Gap || Some(cell) == alphabet.space
}

fn is_edge(alphabet: &Alphabet, cell: WrittenCell) -> bool {
    is_floor(alphabet, cell) || [alphabet.cell("#"), alphabet.cell("*")].contains(&Some(cell))
}

/// Whether the rows have an edge above and below, and a piece that no floor leads down from.
fn is_closed(alphabet: &Alphabet, lines: &[Line]) -> bool {
    let rows: Vec<&[WrittenCell]> = lines.iter().filter_map(Line::row).map(|row| &row.cells[..]).collect();
    let is_wall = |row: &&[WrittenCell]| row.iter().all(|&cell| is_edge(alphabet, cell));
    let [top, _, .., bottom] = &rows[..] else { return false };
    if !is_wall(top) || !is_wall(bottom) || rows.iter().all(is_wall) {
        return false;
    }
    let mut seen = vec![[false; MAX_SIDE]; rows.len()];
    let mut waiting: Vec<(usize, usize)> = (0..bottom.len()).map(|column| (rows.len() - 1, column)).collect();
    while let Some((row, column)) = waiting.pop() {
        match rows.get(row).and_then(|cells| cells.get(column)).filter(|_| column < MAX_SIDE) {
            Some(&cell) if !is_edge(alphabet, cell) => return false,
            Some(&cell) if is_floor(alphabet, cell) && !std::mem::replace(&mut seen[row][column], true) => {
                waiting.extend([
                    (row.wrapping_sub(1), column),
                    (row + 1, column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                ]);
            }
            _ => {}
        }
    }
    true
}
