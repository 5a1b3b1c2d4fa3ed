//! Going through a script that does not parse, a declaration at a time.

use std::ops::Range;

use super::expected::DECLARATIONS;
use super::tree::Declaration;
use super::{MAX_MISTAKES, Mistake, is_name_letter, parse_piece};

/// `first` is the mistake at which the whole text failed.
pub(super) fn mistakes(text: &str, offset: u32, first: Mistake) -> Vec<Mistake> {
    let failures = pieces(text).filter_map(|Range { start, end }| {
        let ending = if end == text.len() { "script" } else { "declaration" };
        parse_piece(&text[start..end], offset + start as u32, ending).err()
    });
    let found: Vec<Mistake> = failures.map(|mistake| *mistake).take(MAX_MISTAKES).collect();
    if found.len() > 1 { found } else { vec![first] }
}

/// The declarations that parse, if need be without one line each: that which someone is typing.
pub(crate) fn parse_what_can_be(text: &str) -> Vec<Declaration> {
    let of_piece = |Range { start, end }| {
        let (piece, parse) = (&text[start..end], |piece: &str| parse_piece(piece, start as u32, "declaration"));
        let without_line = |mistake: Box<Mistake>| {
            let (before, after) = piece.split_at(piece.floor_char_boundary(mistake.span.start as usize - start));
            let line =
                before.rfind('\n').map_or(0, |at| at + 1)..before.len() + after.find('\n').unwrap_or(after.len());
            parse(&[&piece[..line.start], &" ".repeat(line.len()), &piece[line.end..]].concat())
        };
        parse(piece).or_else(without_line).unwrap_or_default()
    };
    parse_piece(text, 0, "script").unwrap_or_else(|_| pieces(text).flat_map(of_piece).collect())
}

fn pieces(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut starts = declaration_starts(text).into_iter().peekable();
    std::iter::from_fn(move || Some(starts.next()?..starts.peek().copied().unwrap_or(text.len())))
}

/// The lines that start with a declaration's keyword, with no indent. Brackets cannot tell, since they may be at fault.
fn declaration_starts(text: &str) -> Vec<usize> {
    let mut line_pairs = text.lines().zip(text.lines().skip(1));
    let has_flat_block =
        line_pairs.any(|(above, below)| above.trim_end().ends_with('{') && below.starts_with(is_name_letter));
    let is_start =
        |&at: &usize| match text[at..].split(|character| !is_name_letter(character)).next().unwrap_or_default() {
            "expect" | "with" => false,
            "let" | "var" | "require" => !has_flat_block,
            word => DECLARATIONS.split(' ').any(|keyword| keyword == word),
        };
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1).filter(is_start)).collect()
}
