//! Where a script's names are declared and used. The checker fills this in, so it follows the language's own scoping.

use std::collections::BTreeMap;

use super::check::{compile, outline};
use crate::diagnostic::Span;
use crate::syntax::is_name_letter;

/// One word may have a meaning of each kind at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NameKind {
    Value,
    Call,
    Layer,
    Move,
    Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub kind: NameKind,
    /// Of the name in its declaration.
    pub span: Span,
    pub is_local: bool,
}

/// Each map is by the start of a name.
#[derive(Default)]
pub(crate) struct Outline {
    pub(super) symbols: BTreeMap<u32, Symbol>,
    /// Declarations too. Each has the start of its symbol.
    pub(super) mentions: BTreeMap<u32, u32>,
    /// Of values and of the results of calls, built-in ones too, as types are written.
    pub(super) types: BTreeMap<u32, String>,
    pub(super) declarations: Vec<Span>,
}

impl Outline {
    /// What the name that starts here stands for, if the script declares it.
    pub fn symbol(&self, start: u32) -> Option<&Symbol> {
        self.symbols.get(self.mentions.get(&start)?)
    }

    pub fn type_at(&self, start: u32) -> Option<&str> {
        self.types.get(&start).map(String::as_str)
    }

    pub fn mentions_of(&self, symbol: &Symbol) -> impl Iterator<Item = Span> {
        let Span { start: declared, end } = symbol.span;
        let starts = self.mentions.iter().filter(move |(_, of)| **of == declared);
        starts.map(move |(&start, _)| Span { start, end: start + end - declared })
    }

    /// Those outside any block, and then the earlier locals of the declaration at hand, whether still in scope or not.
    pub fn symbols_near(&self, at: u32) -> impl DoubleEndedIterator<Item = &Symbol> {
        let from = self.declarations.iter().rfind(|span| span.start <= at).map_or(0, |span| span.start);
        let locals = self.symbols.range(from..at).map(|(_, symbol)| symbol).filter(|symbol| symbol.is_local);
        self.symbols.values().filter(|symbol| !symbol.is_local).chain(locals)
    }

    /// Says why a symbol of this outline's `text` cannot take a name: above all, if another name would change its meaning.
    pub fn check_renaming(&self, text: &str, symbol: &Symbol, name: &str) -> Result<(), String> {
        if !name.chars().all(is_name_letter) || !name.starts_with(|first: char| !first.is_ascii_digit()) {
            return Err("a name is ASCII letters, digits and `_`, and does not start with a digit".into());
        }
        compile("", text, &[]).map_err(|_| "mend the script's errors first, as they may hide a use of this name")?;
        let (mut renamed, mut rest) = (String::new(), 0);
        for Span { start, end } in self.mentions_of(symbol) {
            renamed.extend([&text[rest..start as usize], name]);
            rest = end as usize;
        }
        renamed += &text[rest..];
        compile("", &renamed, &[]).map_err(|error| format!("after that, {}", error.message()))?;
        let is_same = outline(&renamed).bindings() == self.bindings();
        is_same.then_some(()).ok_or_else(|| format!("`{name}` already means something where this name is in sight"))
    }

    /// For each mention in turn, which one is its declaration.
    fn bindings(&self) -> Vec<Option<usize>> {
        let starts = Vec::from_iter(self.mentions.keys());
        self.mentions.values().map(|declared| starts.binary_search(&declared).ok()).collect()
    }
}
