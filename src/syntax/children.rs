//! Reads the children of a pair, whose shape the grammar has already settled.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::tree::{ExprForm, Word};
use super::{Checked, Mistake, Rule, TreeBuilder};
use crate::diagnostic::Span;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub(super) struct Children<'a>(Peekable<Pairs<'a, Rule>>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner().peekable())
    }

    /// The next child, if it is of this rule.
    pub fn accept(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    /// Skips to the next child of this rule.
    pub fn seek(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.find(|pair| pair.as_rule() == rule)
    }

    /// Skips to a child that must be there.
    pub fn get(&mut self, rule: Rule) -> Pair<'a> {
        self.seek(rule).expect("the grammar demands this part")
    }

    /// The next child, which must be there.
    pub fn first(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar demands another part")
    }

    /// The remaining children of this rule.
    pub fn all(self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        self.0.filter(move |pair| pair.as_rule() == rule)
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

impl TreeBuilder {
    /// Without the blanks that a pair may have taken in.
    pub(super) fn span(&self, pair: &Pair) -> Span {
        let text = pair.as_str().trim_start();
        let start = self.offset + (pair.as_span().end() - text.len()) as u32;
        Span { start, end: start + text.trim_end().len() as u32 }
    }

    pub(super) fn word(&self, pair: Pair) -> Word {
        Word { text: pair.as_str().to_owned(), span: self.span(&pair) }
    }

    pub(super) fn name(&self, parts: &mut Children) -> Word {
        self.word(parts.get(Rule::name))
    }

    pub(super) fn names<'a>(&self, parts: impl Iterator<Item = Pair<'a>>) -> Vec<Word> {
        parts.filter(|pair| pair.as_rule() == Rule::name).map(|pair| self.word(pair)).collect()
    }

    /// The name after a keyword, if the keyword comes next.
    pub(super) fn name_after(&self, keyword: Rule, parts: &mut Children) -> Option<Word> {
        parts.accept(keyword).map(|_| self.name(parts))
    }

    pub(super) fn plain_text(&self, pair: Pair) -> Checked<Word> {
        let expr = self.text(pair)?;
        match expr.kind {
            ExprForm::Text(text) => Ok(Word { text, span: expr.span }),
            _ => Err(Mistake::new(expr.span, "this text cannot hold a value").help("write `\\{` for the character")),
        }
    }

    pub(super) fn integer(&self, pair: &Pair) -> Checked<i64> {
        let number = pair.as_str().parse::<i32>().ok().filter(|&number| number != i32::MIN);
        let message = || format!("this number is beyond {}, which is the limit", i32::MAX);
        number.map(i64::from).ok_or_else(|| Mistake::new(self.span(pair), message()))
    }
}
