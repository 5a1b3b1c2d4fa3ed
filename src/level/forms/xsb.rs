//! What XSB and SOK files add to ragged grids: run lengths and blocks of comment.

use super::source::Source;
use crate::level::alphabet::{Alphabet, Cell};
use crate::level::board::{MAX_SIDE, REACH};
use crate::level::format::Dialect;
use crate::level::line::{Kind, Line};
use crate::level::words::{fault, leading_number};

/// The longest text of a board within the limits, with a `|` after each row.
const LONGEST: usize = MAX_SIDE * (MAX_SIDE + 1);

pub(super) fn read(source: &mut Source) -> Option<Vec<Line>> {
    source.text_in(Dialect::Xsb)?;
    let kinds = comment_block(source).or_else(|| unpack(source.alphabet, source.line, source.text))?;
    Some(kinds.into_iter().map(|kind| Line::bare(source.line, kind)).collect())
}

/// Takes the lines from `Comment:` to `Comment-End:`.
fn comment_block(source: &mut Source) -> Option<Vec<Kind>> {
    let says = |line: &str, words: &[&str]| words.iter().any(|word| line.trim().eq_ignore_ascii_case(word));
    // An unclosed block must not swallow the boards up to the end of the next one.
    let marks = ["comment:", "comment-end:", "comment_end:"];
    let reach = if says(source.text, &marks[..1]) { MAX_SIDE } else { 0 };
    let end = (0..reach).find(|&index| source.below.peek(index).is_some_and(|line| says(line, &marks)))?;
    says(source.below.peek(end)?, &marks[1..]).then(|| {
        (0..=end).for_each(|_| _ = source.below.pop());
        vec![Kind::Boundary]
    })
}

/// The rows of a line with run lengths or `|`, if it is one.
fn unpack(alphabet: &Alphabet, line: usize, text: &str) -> Option<Vec<Kind>> {
    let text = text.trim_end();
    let is_code = |letter: char| letter.is_ascii_digit() || matches!(letter, '|' | '(' | ')');
    let strays = text.chars().filter(|&letter| !is_code(letter) && alphabet.letter(letter).is_none()).count();
    // `#12` and `#3 (4)` are titles. With several rows on it, a line is a board however damaged.
    let is_row = strays == 0
        && text.contains(is_code)
        && !text.trim_end_matches(')').ends_with(|letter: char| letter.is_ascii_digit());
    let is_board = text.matches("#|").count() >= 2 && !text.trim_start().starts_with([';', ':']);
    if !text.contains('#') || !(is_row || is_board) || alphabet.row(text).is_ok() {
        return None;
    }
    let broken = |message: String| Kind::Broken(fault(line, message));
    let rows = match expand(text) {
        Ok(rows) => rows,
        Err(message) => return Some([broken(message)].into_iter().chain(is_board.then_some(Kind::Boundary)).collect()),
    };
    let rows = rows.strip_suffix('|').unwrap_or(&rows).split('|').take(REACH);
    let mut kinds: Vec<Kind> = rows.map(|row| alphabet.row(row).map_or_else(broken, Kind::Row)).collect();
    let is_wall = |kind: &Kind| {
        let is_edge = |&cell: &Cell| [Some(Cell::Gap), alphabet.space, alphabet.cell("#")].contains(&Some(cell));
        matches!(kind, Kind::Row(row) if row.cells.iter().all(is_edge))
    };
    if matches!(&kinds[..], [top, _, .., bottom] if is_wall(top) && is_wall(bottom)) && !text.ends_with('|') {
        kinds.push(Kind::Boundary);
    }
    Some(kinds)
}

fn expand(mut rest: &str) -> Result<String, String> {
    let mut text = String::new();
    // For each open bracket, where its text starts and how often it repeats.
    let mut open = Vec::new();
    while !rest.is_empty() {
        let (count, after) = leading_number(rest);
        let mut letters = after.chars();
        let (start, count) = match (letters.next(), count) {
            (_, Some(0)) => return Err("a run length is 0".to_owned()),
            (None, _) | (Some(')'), Some(_)) => return Err("a run length has nothing to repeat".to_owned()),
            (Some('('), _) => {
                open.push((text.len(), count.unwrap_or(1)));
                (text.len(), 1)
            }
            (Some(')'), None) => open.pop().ok_or("a `)` has no `(`")?,
            (Some(letter), _) => {
                text.push(letter);
                (text.len() - letter.len_utf8(), count.unwrap_or(1))
            }
        };
        if (text.len() - start).saturating_mul(count).saturating_add(start) > LONGEST {
            return Err(format!("the run lengths make a board past the limit of {MAX_SIDE}x{MAX_SIDE}"));
        }
        if count > 1 {
            let copies = text[start..].repeat(count - 1);
            text += &copies;
        }
        rest = letters.as_str();
    }
    if open.is_empty() { Ok(text) } else { Err("a `(` has no `)`".to_owned()) }
}
