//! Rows with bars: a Markdown table, a table drawn in text, or rows copied from a script.

use super::source::FormInput;
use crate::level::alphabet::Row;
use crate::level::format::Dialect;
use crate::level::line::{Kind, Line};
use crate::level::words::fault;

const BARS: [char; 2] = ['|', '│'];

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    let (alphabet, line, body) = (source.alphabet, source.line, source.text.trim());
    if !(body.contains(BARS) || is_rule(body)) || source.marker.is_some() || alphabet.letter('|').is_some() {
        return None;
    }
    let opened = body.strip_prefix(BARS);
    // In XSB a bar ends a row, and `+--` is one.
    if opened.is_none() && source.format.has(Dialect::Xsb) && !(body.starts_with("+-") && body.ends_with("-+")) {
        return None;
    }
    let inside = opened.unwrap_or(body);
    let inside = inside.strip_suffix(BARS).unwrap_or(inside);
    if !inside.contains(BARS) && opened.is_some() {
        let has_run_lengths = source.format.has(Dialect::Xsb) && inside.contains(char::is_numeric);
        let is_barred = |next: &str| next.trim_start().starts_with(BARS);
        let barred = source.plain(line, inside);
        match barred.kind {
            Kind::Row(_) => return Some(vec![barred]),
            Kind::Blank if alphabet.space.is_some() && source.below.peek(0).is_some_and(is_barred) => {
                return source.kinds([Kind::Row(Row::separated(Vec::new()))]);
            }
            Kind::Prose(prose) if prose.is_row_between() && !is_rule(body) && !has_run_lengths => {
                return source.kinds([Kind::Broken(fault(line, prose.flaw))]);
            }
            _ => return is_rule(body).then(Vec::new),
        }
    }
    let fields: Vec<&str> = inside.split(BARS).map(|field| field.trim()).collect();
    let cells: Vec<_> = fields.iter().map(|field| alphabet.field(field)).collect();
    let strays = cells.iter().filter(|cell| cell.is_err()).count();
    if is_rule(body) && (strays > 0 || !body.contains(BARS)) {
        return Some(Vec::new());
    }
    // Markdown asks for a heading, which may be the top row, or blank, or names.
    let blanks = fields.iter().filter(|field| field.is_empty()).count();
    if blanks + strays == fields.len()
        && source.below.peek(0).is_some_and(|next| is_rule(next.trim()) && next.contains('|'))
    {
        if strays > 0 || source.format.has(Dialect::Sparse) {
            source.doubts.push(fault(line, "this heading of a table is not read as a row"));
        }
        return Some(Vec::new());
    }
    let row = cells.into_iter().collect::<Result<_, _>>().map(Row::separated);
    (2 * strays < fields.len()).then(|| vec![source.row(line, row)])
}

fn is_rule(text: &str) -> bool {
    let is_joint = |letter| matches!(letter, '|' | '+' | '┌'..='╬');
    let is_stroke = |letter| matches!(letter, '-' | '=' | '─');
    text.chars().all(|letter| is_joint(letter) || is_stroke(letter) || matches!(letter, ':' | ' '))
        && text.contains(is_joint)
        && text.contains(is_stroke)
}
