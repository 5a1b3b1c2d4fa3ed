//! What names mean: locals first, then the script's declarations, then the built-in ones.

use std::collections::HashMap;

use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{
    Builtin, ColourId, ConstantId, DirectionId, Expr, ExprKind, FAR, LayerId, Local, LocalId, NameKind, TileId, Type,
    VariableId,
};
use crate::syntax::tree::{DeclarationKind, ExprForm, Word, WrittenExpr, WrittenFunction};
use crate::syntax::{Checked, Mistake};

const BUILT_IN: [&str; 12] = [
    "board",
    "nothing",
    "nowhere",
    "rows",
    "columns",
    "far",
    "true",
    "false",
    "empty",
    "orthogonal",
    "diagonal",
    "around",
];
const ORTHOGONAL: [DirectionId; 4] = [DirectionId::UP, DirectionId::DOWN, DirectionId::LEFT, DirectionId::RIGHT];
/// In reading order, which is not the order of their ids.
const DIAGONAL: [DirectionId; 4] = [DirectionId(4), DirectionId(6), DirectionId(7), DirectionId(5)];

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Local {
        id: LocalId,
        mutable: bool,
    },
    Constant(ConstantId),
    Variable(VariableId),
    Direction(DirectionId),
    Tile(TileId),
    Empty,
    /// Its declaration has a mistake.
    Broken,
}

/// The locals in sight.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// For each name, its meanings from the outermost, each with its place in `order`.
    meanings: HashMap<&'a str, Vec<(Meaning, usize)>>,
    /// Where each of `order` stands in the text, if an outline is being made.
    starts: Vec<Option<u32>>,
    order: Vec<&'a str>,
    /// Where the innermost scope starts in `order`.
    start: usize,
}

impl Scopes<'_> {
    /// `None` unless a local has this name.
    pub fn declared_at(&self, name: &str) -> Option<Option<u32>> {
        self.meanings.get(name)?.last().map(|&(_, place)| self.starts[place])
    }
}

pub(super) fn duplicate(name: &Word) -> Box<Mistake> {
    Mistake::new(name.span, format!("`{}` is declared twice", name.text)).help("give one of them another name")
}

pub(super) fn built_in_values<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.into_iter().chain(DirectionId::BUILT_IN.map(|(name, ..)| name))
}

pub(super) fn built_in_direction(name: &str) -> Option<DirectionId> {
    DirectionId::BUILT_IN.iter().position(|&(other, ..)| other == name).map(|index| DirectionId(index as u16))
}

impl<'a> Checker<'a> {
    /// Forgets the locals that `check` declares.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scopes.start, self.scopes.order.len());
        let result = check(self);
        let Scopes { meanings, starts, order, start } = &mut self.scopes;
        starts.truncate(*start);
        for name in order.drain(*start..) {
            meanings.entry(name).or_default().pop();
        }
        *start = outer;
        result
    }

    /// A local that the script cannot name.
    pub(super) fn hidden_local(&mut self, name: &str, ty: Type) -> LocalId {
        self.script.locals.push(Local { name: name.to_owned(), ty });
        LocalId(self.script.locals.len() as u32 - 1)
    }

    pub(super) fn declare_local(&mut self, name: &'a Word, ty: Type, mutable: bool) -> Checked<LocalId> {
        let innermost = self.scopes.meanings.get(name.text.as_str()).and_then(|meanings| meanings.last());
        if name.text != "_" && innermost.is_some_and(|&(_, place)| place >= self.scopes.start) {
            return Err(duplicate(name));
        }
        Ok(self.bind(&name.text, name.span, ty, mutable))
    }

    pub(super) fn bind(&mut self, name: &'a str, span: Span, ty: Type, mutable: bool) -> LocalId {
        let id = self.hidden_local(name, ty);
        self.give_meaning(name, span, Meaning::Local { id, mutable });
        id
    }

    pub(super) fn give_meaning(&mut self, name: &'a str, span: Span, meaning: Meaning) {
        let start = self.note_local(name, span, meaning);
        self.scopes.starts.push(start);
        self.scopes.meanings.entry(name).or_default().push((meaning, self.scopes.order.len()));
        self.scopes.order.push(name);
    }

    pub(super) fn declare_global(&mut self, name: &'a Word, meaning: Meaning) -> Checked<()> {
        self.globals.insert(&name.text, meaning).map_or(Ok(()), |_| Err(duplicate(name)))
    }

    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        let local = self.scopes.meanings.get(name).and_then(|meanings| meanings.last());
        let declared = local.map(|&(meaning, _)| meaning).or_else(|| self.globals.get(name).copied());
        declared.or_else(|| (name == "empty").then_some(Meaning::Empty))
    }

    /// The same, for a name that is written at `span`.
    pub(super) fn meaning_at(&self, name: &str, span: Span) -> Option<Meaning> {
        self.meaning(name).inspect(|_| self.note_use(NameKind::Value, name, span))
    }

    /// What an expression means if it is a bare name.
    pub(super) fn bare(&self, expr: &WrittenExpr) -> Option<Meaning> {
        if let ExprForm::Name(name) = &expr.kind { self.meaning_at(name, expr.span) } else { None }
    }

    pub(super) fn local(&self, id: LocalId, span: Span) -> Expr {
        build::local(id, self.script.locals[id.index()].ty.clone(), span)
    }

    pub(super) fn value_of(&self, name: &str, span: Span) -> Checked<Expr> {
        let (kind, ty) = match self.meaning_at(name, span) {
            Some(Meaning::Local { id, .. }) => return Ok(self.local(id, span)),
            Some(Meaning::Constant(id)) => (ExprKind::Constant(id), self.script.constants[id.index()].ty.clone()),
            Some(Meaning::Variable(id)) => (ExprKind::Variable(id), self.script.variables[id.index()].ty.clone()),
            Some(Meaning::Direction(id)) => (ExprKind::Direction(id), Type::Direction),
            Some(Meaning::Empty) => (ExprKind::Colour(ColourId::EMPTY), Type::Colour(LayerId::MAIN)),
            Some(Meaning::Tile(id)) => match self.script.tiles[id.index()].colours[..] {
                [colour] => (ExprKind::Colour(colour), Type::Colour(self.script.tiles[id.index()].layer)),
                _ => (ExprKind::Tile(id), Type::Set),
            },
            Some(Meaning::Broken) => return Err(Mistake::follow_on()),
            None => return built_in(name, span).ok_or_else(|| self.unknown_name(name, span)),
        };
        Ok(Expr { kind, ty, span })
    }

    pub(super) fn unknown_name(&self, name: &str, span: Span) -> Box<Mistake> {
        let mistake = self.unknown("name", name, span);
        if self.functions.contains_key(name) || super::calls::names().any(|other| other == name) {
            return mistake.help(format!("`{name}` is a function: write `{name}(...)`"));
        }
        if self.layers.contains_key(name) {
            return mistake.help(format!("`{name}` is a layer, which is not a value; name one of its tiles"));
        }
        let own = self.scopes.order.iter().chain(self.globals.keys()).copied();
        let values = own.chain(built_in_values());
        mistake.suggest(name, values).suggest(name, self.functions.keys().copied().chain(super::calls::names()))
    }

    /// Says so if the name is only used too early.
    pub(super) fn unknown(&self, what: &str, name: &str, span: Span) -> Box<Mistake> {
        let mistake = Mistake::new(span, format!("unknown {what} `{name}`"));
        let declares = |kind: &DeclarationKind| match (what, kind) {
            ("function" | "procedure", DeclarationKind::Function(WrittenFunction { name: other, .. }))
            | ("move", DeclarationKind::Move(crate::syntax::tree::WrittenRule { name: other, .. })) => {
                other.text == name
            }
            ("name", _) => kind.value_name().is_some_and(|other| other.text == name),
            _ => false,
        };
        match self.declarations.iter().find(|declaration| declares(&declaration.kind)) {
            Some(later) if later.span.start > span.start => {
                let line = self.script.sources[0].line(later.span);
                mistake.help(format!("it is declared on line {line}; move that above its first use"))
            }
            Some(_) => mistake.help("nothing can be used in its own declaration; a loop does the work of recursion"),
            None => mistake,
        }
    }

    pub(super) fn tile_named(&self, name: &str, span: Span) -> Checked<TileId> {
        let mistake = match self.meaning_at(name, span) {
            Some(Meaning::Tile(id)) => return Ok(id),
            Some(Meaning::Broken) => return Err(Mistake::follow_on()),
            Some(_) => Mistake::new(span, format!("expected the name of a tile, but `{name}` is not one")),
            None => Mistake::new(span, format!("unknown tile `{name}`")),
        };
        Err(mistake.suggest(name, self.script.tiles.iter().map(|tile| tile.name.as_str()).filter(|&tile| tile != name)))
    }

    pub(super) fn tile_argument(&self, expr: &WrittenExpr) -> Checked<TileId> {
        match &expr.kind {
            ExprForm::Name(name) => self.tile_named(name, expr.span),
            _ => Err(Mistake::new(expr.span, "expected the name of a tile")
                .help("`tile both = a + b` gives several tiles one name")),
        }
    }

    pub(super) fn layer_named(&self, name: &str, span: Span) -> Checked<LayerId> {
        self.note_use(NameKind::Layer, name, span);
        self.layers.get(name).copied().ok_or_else(|| {
            Mistake::new(span, format!("unknown layer `{name}`"))
                .suggest(name, self.layers.keys().copied())
                .help(format!("declare it with `layer {name}`"))
        })
    }

    pub(super) fn layer_or_main(&self, name: Option<&Word>) -> Checked<LayerId> {
        name.map_or(Ok(LayerId::MAIN), |name| self.layer_named(&name.text, name.span))
    }
}

fn built_in(name: &str, span: Span) -> Option<Expr> {
    Some(match name {
        "board" => build::builtin(Builtin::Board, [], Type::Set, span),
        "nothing" => build::builtin(Builtin::Nothing, [], Type::Set, span),
        "nowhere" => build::builtin(Builtin::Nowhere, [], Type::Cell, span),
        "rows" => build::builtin(Builtin::Rows, [], Type::Int, span),
        "columns" => build::builtin(Builtin::Columns, [], Type::Int, span),
        "far" => build::int(FAR, span),
        "true" | "false" => build::truth(name == "true", span),
        "orthogonal" => build::directions(&ORTHOGONAL, span),
        "diagonal" => build::directions(&DIAGONAL, span),
        "around" => build::directions(&[ORTHOGONAL, DIAGONAL].concat(), span),
        _ => build::direction(built_in_direction(name)?, span),
    })
}
