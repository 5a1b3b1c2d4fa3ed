//! Characters, numbers and quotes in a file, and the wording of its faults.

use unicode_segmentation::UnicodeSegmentation;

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

/// Writes out counts as in `2(3#-)`. `None` if that takes more than `longest` bytes.
pub(crate) fn expand_run_lengths(mut rest: &str, longest: usize) -> Result<Option<String>, &'static str> {
    let mut text = String::new();
    // For each open bracket, where its text starts and how often it repeats.
    let mut open = Vec::new();
    while !rest.is_empty() {
        let (count, after) = leading_number(rest);
        let mut letters = after.chars();
        let (start, count) = match (letters.next(), count) {
            (_, Some(0)) => return Err("a run length is 0"),
            (None, _) | (Some(')'), Some(_)) => return Err("a run length has nothing to repeat"),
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
        if (text.len() - start).saturating_mul(count).saturating_add(start) > longest {
            return Ok(None);
        }
        if count > 1 {
            let copies = text[start..].repeat(count - 1);
            text += &copies;
        }
        rest = letters.as_str();
    }
    if open.is_empty() { Ok(Some(text)) } else { Err("a `(` has no `)`") }
}

/// The characters as a reader sees them, so that an emoji is one however many code points it has.
pub(crate) fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true)
}

pub(crate) fn is_one_letter(text: &str) -> bool {
    text.len() == 1 || letters(text).take(2).count() == 1
}
