//! Noting for an [`Outline`] what the checker finds each name to mean.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::Checker;
use super::names::Meaning;
use crate::diagnostic::{Source, Span};
use crate::ir::Type;
use crate::ir::outline::{NameKind, Outline, Symbol};
use crate::syntax::tree::{Claim, Declaration, DeclarationKind, ExprForm, LevelLine, Word, WrittenExpr};
use crate::syntax::{self, MAX_SCRIPT};

pub(super) struct Outliner<'a> {
    outline: RefCell<Outline>,
    /// Where each name outside a block is first declared.
    globals: HashMap<(NameKind, &'a str), Span>,
}

/// Of as much of a script as can be understood. The text has no byte-order mark.
pub(crate) fn outline(text: &str) -> Outline {
    let declarations = if text.len() <= MAX_SCRIPT { syntax::parse_what_can_be(text) } else { Vec::new() };
    let mut script = super::blank("", vec![Arc::new(Source { name: String::new(), text: text.to_owned() })]);
    let mut checker = Checker::new(&mut script, &declarations);
    let names = || declarations.iter().flat_map(declared_names);
    let globals = names().rev().map(|(kind, name)| ((kind, name.text.as_str()), name.span)).collect();
    checker.outliner = Some(Outliner { outline: RefCell::default(), globals });
    names().for_each(|(kind, name)| checker.note_symbol(Symbol { kind, span: name.span, is_local: false }));
    checker.declare_board();
    checker.declare_rules();
    names().for_each(|(kind, name)| checker.note_global_type(kind, name));
    declarations.iter().flat_map(setting_names).for_each(|name| checker.note_setting(name));
    let outline = checker.outliner.map(|outliner| outliner.outline.into_inner()).unwrap_or_default();
    Outline { declarations: declarations.iter().map(|declaration| declaration.span).collect(), ..outline }
}

fn declared_names(declaration: &Declaration) -> Vec<(NameKind, &Word)> {
    match &declaration.kind {
        DeclarationKind::Layer(name) => vec![(NameKind::Layer, name)],
        DeclarationKind::Function(function) => vec![(NameKind::Call, &function.name)],
        DeclarationKind::Abstraction(abstraction) => vec![(NameKind::Call, &abstraction.simplify.name)],
        DeclarationKind::Move(rule) => vec![(NameKind::Move, &rule.name)],
        DeclarationKind::Hint { name, claim, .. } => {
            let rules = if let Claim::Shortcut { rules, .. } = claim { &rules[..] } else { &[] };
            rules.iter().map(|rule| (NameKind::Move, &rule.name)).chain([(NameKind::Hint, name)]).collect()
        }
        other => Vec::from_iter(other.value_name().map(|name| (NameKind::Value, name))),
    }
}

fn setting_names(declaration: &Declaration) -> Vec<&Word> {
    fn of_line(line: &LevelLine) -> Vec<&Word> {
        match line {
            LevelLine::Row(_) => Vec::new(),
            LevelLine::Setting { name, .. } => vec![name],
            LevelLine::Expect(clause) => clause.settings.iter().map(|(name, _)| name).collect(),
        }
    }
    match &declaration.kind {
        DeclarationKind::Header(names) => names.iter().collect(),
        DeclarationKind::Level { lines, .. } => lines.iter().flat_map(of_line).collect(),
        _ => Vec::new(),
    }
}

impl Checker<'_> {
    fn note(&self, write: impl FnOnce(&mut Outline, &Outliner)) {
        if let Some(outliner) = &self.outliner {
            write(&mut outliner.outline.borrow_mut(), outliner);
        }
    }

    /// An expression's span may take in brackets round its name.
    fn start_of(&self, name: &str, span: Span) -> Option<u32> {
        let written = self.script.sources[0].text.get(span.start as usize..span.end as usize)?;
        Some(span.start + written.find(name)? as u32)
    }

    fn note_symbol(&self, symbol: Symbol) {
        self.note(|outline, _| {
            outline.mentions.insert(symbol.span.start, symbol.span.start);
            outline.symbols.insert(symbol.span.start, symbol);
        });
    }

    fn note_type(&self, name: &str, span: Span, ty: &Type) {
        self.note(|outline, _| outline.types.extend(self.start_of(name, span).map(|start| (start, self.spell(ty)))));
    }

    /// Gives the start of the name, if the script's text has it and an outline is being made.
    pub(super) fn note_local(&self, name: &str, span: Span, meaning: Meaning) -> Option<u32> {
        let start = self.outliner.as_ref().and_then(|_| self.start_of(name, span))?;
        let span = Span { start, end: start + name.len() as u32 };
        self.note_symbol(Symbol { kind: NameKind::Value, span, is_local: true });
        if let Meaning::Local { id, .. } = meaning {
            self.note_type(name, span, &self.script.locals[id.index()].ty);
        }
        Some(start)
    }

    /// For a name that has been found to be of this kind.
    pub(super) fn note_use(&self, kind: NameKind, name: &str, span: Span) {
        self.note(|outline, outliner| {
            let local = self.scopes.declared_at(name).filter(|_| kind == NameKind::Value);
            let declared = local.unwrap_or_else(|| outliner.globals.get(&(kind, name)).map(|span| span.start));
            outline.mentions.extend(self.start_of(name, span).zip(declared));
        });
    }

    pub(super) fn note_result(&self, written: &WrittenExpr, ty: &Type) {
        match &written.kind {
            ExprForm::Name(name) => self.note_type(name, written.span, ty),
            ExprForm::Call(name, _) => self.note_type(&name.text, name.span, ty),
            ExprForm::Fold(fold) => self.note_type(&fold.name.text, fold.name.span, ty),
            _ => {}
        }
    }

    fn note_global_type(&self, kind: NameKind, Word { text, span }: &Word) {
        let ty = match (kind, self.functions.get(text.as_str())) {
            (NameKind::Value, _) if self.globals.contains_key(text.as_str()) => {
                self.value_of(text, *span).ok().map(|value| value.ty)
            }
            (NameKind::Call, Some(Some(id))) => self.script.functions[id.index()].result.clone(),
            _ => None,
        };
        ty.iter().for_each(|ty| self.note_type(text, *span, ty));
    }

    fn note_setting(&self, Word { text, span }: &Word) {
        if self.layers.contains_key(text.as_str()) {
            self.note_use(NameKind::Layer, text, *span);
        } else if self.script.format.settings.iter().any(|setting| setting.name == *text) {
            self.note_use(NameKind::Value, text, *span);
        }
    }
}
