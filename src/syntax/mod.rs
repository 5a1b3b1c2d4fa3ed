//! From a script's text to a tree of what was written. Nothing here knows what a name means.

mod children;
mod declaration;
mod expected;
mod expression;
mod recovery;
mod scan;
mod statement;
pub(crate) mod tree;
mod variant;

use std::collections::HashSet;

use pest::Parser;

use crate::diagnostic::{Span, nearest};
pub(crate) use expected::{DECLARATIONS, STATEMENTS};
use grammar::{Grammar, Rule};
pub(crate) use recovery::parse_what_can_be;
use tree::Declaration;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/gridply.pest"]
    pub(super) struct Grammar;
}

/// The most bytes in a script.
pub(crate) const MAX_SCRIPT: usize = 1 << 20;
/// The deepest nesting of brackets, operators, blocks and calls. It bounds the stack of all that reads a script.
pub(crate) const MAX_NESTING: usize = 100;
/// The most mistakes that are reported of one script.
pub(crate) const MAX_MISTAKES: usize = 50;

/// A mistake in a script, not yet tied to its source.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub span: Span,
    /// `None` if it follows from a mistake that has been reported.
    pub message: Option<String>,
    pub help: Option<String>,
}

pub(crate) type Checked<T> = Result<T, Box<Mistake>>;

impl Mistake {
    pub fn new(span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span, message: Some(message.into()), help: None })
    }

    pub fn follow_on() -> Box<Self> {
        Box::new(Self { span: Span::default(), message: None, help: None })
    }

    pub fn too_deep(span: Span) -> Box<Self> {
        Self::new(span, format!("this is nested more than {MAX_NESTING} deep, which is the limit"))
            .help("brackets, blocks, calls and each operator of a chain count; name a part with `let`")
    }

    /// Adds advice, unless there is some already.
    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    /// Offers the candidate that `word` is a slip for, if there is one.
    pub fn suggest<'a>(self: Box<Self>, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Box<Self> {
        match nearest(word, candidates) {
            Some(other) => self.help(format!("did you mean `{other}`?")),
            None => self,
        }
    }
}

/// Parses a source whose spans start at `offset`.
pub(crate) fn parse(text: &str, offset: u32) -> Result<Vec<Declaration>, Vec<Mistake>> {
    parse_piece(text, offset, "script").map_err(|first| recovery::mistakes(text, offset, *first))
}

/// `ending` names what ends with the text.
fn parse_piece(text: &str, offset: u32, ending: &str) -> Checked<Vec<Declaration>> {
    let prepared = scan::prepare(text, offset)?;
    let pairs = Grammar::parse(Rule::script, &prepared)
        .map_err(|error| expected::explain(&error, &prepared, offset, ending))?;
    let mut builder = TreeBuilder { offset, procedures: HashSet::new() };
    pairs.filter(|pair| pair.as_rule() == Rule::declaration).map(|pair| builder.declaration(pair)).collect()
}

/// Turns pest's pairs into the tree.
struct TreeBuilder {
    offset: u32,
    /// The procedures declared so far, which win over keywords.
    procedures: HashSet<String>,
}

/// Words in backticks, as in "`a`, `b` or `c`".
pub(crate) fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    alternatives(&words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>())
}

fn alternatives(phrases: &[String]) -> String {
    match phrases.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}

/// Whether a statement starts with this word.
pub(crate) fn is_statement(word: &str) -> bool {
    expected::STATEMENTS.split(' ').any(|keyword| keyword == word)
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
