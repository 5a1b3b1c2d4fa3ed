//! The syntax that the lists of JSON, Python, NumPy and C have in common. Commas are optional, as NumPy prints none.

use crate::diagnostic::Error;
use crate::level::words::fault;

/// The most bytes of one list, which is held in memory whole.
const LONGEST: usize = 1 << 20;
const DEEPEST: usize = 16;

pub(super) enum Item {
    /// Without quotes, as a number is.
    Word(String),
    Text(String),
    /// A text with `:` after it.
    Key(String),
    /// With the line on which it opens.
    List(usize, Vec<Item>),
}

impl Item {
    pub fn scalar(&self) -> Option<&str> {
        if let Self::Word(text) | Self::Text(text) = self { Some(text) } else { None }
    }

    /// As the value of a setting.
    pub fn joined(&self) -> String {
        match self {
            Self::Word(text) | Self::Text(text) | Self::Key(text) => text.clone(),
            Self::List(_, items) if items.is_empty() => "[]".to_owned(),
            Self::List(_, items) => items.iter().map(Self::joined).collect::<Vec<_>>().join(" "),
        }
    }
}

pub(super) fn is_opener(letter: char) -> bool {
    matches!(letter, '[' | '(' | '{')
}

#[derive(Default)]
pub(super) struct Parser {
    items: Vec<Item>,
    /// For each open bracket, its line and where its items start. A call, such as `array(...)`, makes no list.
    open: Vec<Option<(usize, usize)>>,
    bytes: usize,
}

impl Parser {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn feed(&mut self, line: usize, mut rest: &str) -> Result<(), Error> {
        let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, ',' | ';');
        self.bytes += rest.len() + 1;
        if self.bytes > LONGEST {
            return Err(
                fault(line, "this list is longer than 1 MiB").with_help("write each board as a list of its own")
            );
        }
        loop {
            rest = rest.trim_start_matches(is_gap);
            let length = match rest.chars().next() {
                None => return Ok(()),
                _ if rest.starts_with("//") || (rest.starts_with("# ") && rest.contains(char::is_alphabetic)) => {
                    rest.len()
                }
                Some(letter) if is_opener(letter) => {
                    self.open.push(Some((line, self.items.len())));
                    1
                }
                Some(']' | ')' | '}') => {
                    if let Some((line, start)) =
                        self.open.pop().ok_or_else(|| fault(line, "a bracket here closes no list"))?
                    {
                        let items = self.items.split_off(start);
                        self.items.push(Item::List(line, items));
                    }
                    1
                }
                Some(quote @ ('"' | '\'')) => {
                    let (text, length) =
                        quoted(rest, quote).ok_or_else(|| fault(line, "a text here is never closed"))?;
                    let value = rest[length..].trim_start().strip_prefix(':');
                    self.items.push(if value.is_some() { Item::Key(text) } else { Item::Text(text) });
                    value.map_or(length, |value| rest.len() - value.len())
                }
                Some(_) => {
                    let length = rest.find(|letter| is_gap(letter) || "[](){}".contains(letter)).unwrap_or(rest.len());
                    let is_call = rest[length..].starts_with('(');
                    if is_call {
                        self.open.push(None);
                    } else if !rest.starts_with("dtype=") {
                        self.items.push(Item::Word(rest[..length].to_owned()));
                    }
                    length + usize::from(is_call)
                }
            };
            if self.open.len() > DEEPEST {
                return Err(fault(line, format!("this list is more than {DEEPEST} deep")));
            }
            rest = &rest[length..];
        }
    }

    pub fn finish(self, line: usize) -> Result<Vec<Item>, Error> {
        if self.is_open() { Err(fault(line, "this list is never closed")) } else { Ok(self.items) }
    }
}

/// The text in quotes at the front, and the bytes that it takes.
fn quoted(text: &str, quote: char) -> Option<(String, usize)> {
    if quote == '\'' {
        return text[1..].split_once(quote).map(|(inside, _)| (inside.to_owned(), inside.len() + 2));
    }
    let mut texts = serde_json::Deserializer::from_str(text).into_iter();
    Some((texts.next()?.ok()?, texts.byte_offset()))
}
