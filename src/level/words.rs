//! Numbers and quotes in a file, and the wording of its faults.

use crate::diagnostic::{Error, ErrorKind};

/// A fault in a level. Whoever knows the file's name adds it with [`named`].
pub(super) fn fault(line: usize, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message).in_file("", Some(line))
}

pub(super) fn named(error: Error, file: &str) -> Error {
    let line = error.line();
    error.in_file(file, line)
}

/// A user's text, made short and visible enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let visible = |letter: char| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    let start: String = text.chars().take(LONGEST).map(visible).collect();
    if text.chars().nth(LONGEST).is_some() { start + "..." } else { start }
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number that starts `text`, if any, and the rest. A vast number saturates, for a limit to refuse.
pub(super) fn leading_number(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)), rest)
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(word)
}

/// The known name that `name` is a slip for.
pub(super) fn closest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = excerpt(name).to_lowercase();
    let distances = names.map(|known| (strsim::damerau_levenshtein(&name, known), known));
    distances
        .filter(|&(distance, known)| distance <= known.len().div_ceil(3) && distance < known.len())
        .min()
        .map(|(_, known)| known)
}
