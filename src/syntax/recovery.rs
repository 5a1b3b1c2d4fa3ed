//! Finding the mistakes of a script that does not parse, one for each declaration.

use super::expected::DECLARATIONS;
use super::{MAX_MISTAKES, Mistake, parse_piece};

/// `first` is the mistake at which the whole text failed.
pub(super) fn mistakes(text: &str, offset: u32, first: Mistake) -> Vec<Mistake> {
    let starts = declaration_starts(text);
    let failures = starts.iter().enumerate().filter_map(|(place, &start)| {
        let end = starts.get(place + 1).copied().unwrap_or(text.len());
        let ending = if end == text.len() { "script" } else { "declaration" };
        parse_piece(&text[start..end], offset + start as u32, ending).err()
    });
    let found: Vec<Mistake> = failures.map(|mistake| *mistake).take(MAX_MISTAKES).collect();
    if found.len() > 1 { found } else { vec![first] }
}

/// The lines that start with a declaration's keyword, with no indent. Brackets cannot tell, since they may be at fault.
fn declaration_starts(text: &str) -> Vec<usize> {
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let mut line_pairs = text.lines().zip(text.lines().skip(1));
    let has_flat_block =
        line_pairs.any(|(above, below)| above.trim_end().ends_with('{') && below.starts_with(is_letter));
    let is_start = |&at: &usize| match text[at..].split(|character| !is_letter(character)).next().unwrap_or_default() {
        "expect" | "with" => false,
        "let" | "var" | "require" => !has_flat_block,
        word => DECLARATIONS.split(' ').any(|keyword| keyword == word),
    };
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1).filter(is_start)).collect()
}
