//! One pass before pest: it bounds the nesting, which pest does not, and finds what was left open.

use super::{Checked, MAX_NESTING, Mistake, is_name_letter};
use crate::diagnostic::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Round,
    Square,
    Block,
    Text,
    /// `{` in a text.
    Hole,
}

/// The text with spaces in place of comments, odd spaces and line ends inside brackets. Every byte keeps its place.
pub(super) fn prepare(text: &str, offset: u32) -> Checked<String> {
    let mut bytes = text.as_bytes().to_vec();
    let mut open: Vec<(Open, usize)> = Vec::new();
    let span = |at: usize| Span { start: offset + at as u32, end: offset + at as u32 + 1 };
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let inside = open.last().map(|&(kind, _)| kind);
        let following = bytes.get(at + 1).copied();
        match (inside, byte) {
            (Some(Open::Text | Open::Hole), b'\n') => break,
            (Some(Open::Text), b'\\') if matches!(following, Some(b'"' | b'\\' | b'{' | b'}')) => at += 1,
            (Some(Open::Text), b'\\') => {
                return Err(Mistake::new(span(at), "this `\\` escapes nothing")
                    .help("a text knows `\\\"`, `\\\\`, `\\{` and `\\}`"));
            }
            (Some(Open::Text), b'{') if following != Some(b'"') => open.push((Open::Hole, at)),
            (Some(Open::Text), b'"')
            | (Some(Open::Round), b')')
            | (Some(Open::Square), b']')
            | (Some(Open::Block | Open::Hole), b'}') => drop(open.pop()),
            (Some(Open::Text), _) => {}
            (Some(Open::Round | Open::Square | Open::Hole), b'{' | b'}') => break,
            (Some(Open::Round | Open::Square), b'\n') => bytes[at] = b' ',
            (None, b'\n') if is_verbatim(&text[at + 1..line_end(at + 1)]) => {
                let head = text[at + 1..].split(['|', '=']).next().unwrap_or_default();
                head.match_indices(is_odd_space)
                    .for_each(|(start, space)| bytes[at + 1 + start..][..space.len()].fill(b' '));
                at = line_end(at + 1) - 1;
            }
            (_, 0xc0..) => {
                let space = text[at..].chars().next().filter(|&character| is_odd_space(character));
                bytes[at..][..space.map_or(0, char::len_utf8)].fill(b' ');
            }
            (_, b'#') => {
                let end = line_end(at);
                bytes[at..end].fill(b' ');
                at = end - 1;
            }
            (_, b'"') => open.push((Open::Text, at)),
            (_, b'(') => open.push((Open::Round, at)),
            (_, b'[') => open.push((Open::Square, at)),
            (_, b'{') => open.push((Open::Block, at)),
            (_, b')' | b']' | b'}') => {
                // pest cannot get past this, and will say what belongs here.
                open.clear();
                break;
            }
            _ => {}
        }
        if open.len() > MAX_NESTING {
            return Err(Mistake::too_deep(span(at)));
        }
        at += 1;
    }
    match open[..] {
        [] => Ok(String::from_utf8(bytes).expect("only whole characters became spaces")),
        [.., (Open::Hole, at)] | [.., (Open::Hole, at), (Open::Text, _)] => {
            Err(Mistake::new(span(at), "this `{` is never closed").help("write `\\{` for the character itself"))
        }
        [.., (Open::Text, at)] => {
            let line = text[..line_end(at)].rsplit('\n').next().unwrap_or_default();
            let help = match line.contains(r#""\""#) {
                true => r#"`\"` is a quote within a text; write a backslash as `"\\"`"#,
                false => "end it with `\"`",
            };
            Err(Mistake::new(span(at), "this text is never closed").help(help))
        }
        [.., (_, at)] => Err(Mistake::new(span(at), format!("this `{}` is never closed", &text[at..=at]))),
    }
}

/// Web pages and word processors put these where a space was typed.
fn is_odd_space(character: char) -> bool {
    !character.is_ascii() && (character.is_whitespace() || character == '\u{200b}')
}

/// Whether a line is a level's row or value, in which no character is special.
fn is_verbatim(line: &str) -> bool {
    let line = line.trim_start();
    let is_setting = line.strip_prefix("with").is_some_and(|rest| {
        let name = rest.trim_start();
        let sign = name.trim_start_matches(is_name_letter).trim_start();
        rest.len() > name.len() && name.starts_with(is_name_letter) && sign.starts_with('=') && !sign.starts_with("==")
    });
    is_setting || line.starts_with('|')
}
