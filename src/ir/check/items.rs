//! What follows `in`, and the folds over it.

use super::calls::arity;
use super::types::is_set_like;
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Aggregate, Expr, ExprKind, Fold, Generator, LocalId, Type};
use crate::syntax::tree::{self, Operator, Word};
use crate::syntax::{Outcome, Problem, one_of};

pub(super) const GENERATORS: [&str; 5] = ["cells", "groups", "regions", "colours", "colors"];
pub(super) const FOLDS: [&str; 8] = ["sum", "count", "min", "max", "any", "all", "union", "list"];

impl<'a> Checker<'a> {
    /// Declares the binding's name in the current scope, and gives its items and filter.
    pub(super) fn binding(&mut self, binding: &'a tree::Binding) -> Outcome<(LocalId, Generator, Option<Expr>)> {
        let (generator, ty) = self.generator(&binding.items)?;
        let item = self.declare_local(&binding.name, ty, false)?;
        Ok((item, generator, self.check_optional(binding.filter.as_ref(), &Type::Bool)?))
    }

    /// Items and their type.
    fn generator(&mut self, items: &'a tree::Expr) -> Outcome<(Generator, Type)> {
        match &items.kind {
            tree::ExprKind::Binary(Operator::Range, ends) => {
                Ok((Generator::Range(self.check(&ends[0], &Type::Int)?, self.check(&ends[1], &Type::Int)?), Type::Int))
            }
            tree::ExprKind::Call(name, arguments)
                if GENERATORS.contains(&name.text.as_str()) && !self.functions.contains_key(name.text.as_str()) =>
            {
                self.named_generator(name, arguments)
            }
            _ => {
                let value = self.infer(items)?;
                match value.ty.clone() {
                    Type::List(item) => Ok((Generator::Items(value), *item)),
                    Type::Direction => {
                        Ok((Generator::Items(build::list(vec![value], Type::Direction, items.span)), Type::Direction))
                    }
                    ty if is_set_like(&ty) || ty == Type::Text => {
                        Ok((Generator::Cells(self.coerce(value, &Type::Set)?), Type::Cell))
                    }
                    _ => Err(self.unexpected("a set, a list or a range such as `1..n`", &value)),
                }
            }
        }
    }

    fn named_generator(&mut self, name: &Word, arguments: &'a [tree::Expr]) -> Outcome<(Generator, Type)> {
        let directions = build::list_of(Type::Direction);
        Ok(match name.text.as_str() {
            "cells" => {
                let [cells] = arity(name, arguments, "set")?;
                (Generator::Cells(self.check(cells, &Type::Set)?), Type::Cell)
            }
            "groups" => {
                let [tile, steps] = arity(name, arguments, "tile, directions")?;
                let tile = self.tile_argument(tile)?;
                (Generator::Groups { tile, directions: self.check(steps, &directions)? }, Type::Set)
            }
            "regions" => {
                let [cells, steps] = arity(name, arguments, "set, directions")?;
                let cells = self.check(cells, &Type::Set)?;
                (Generator::Regions { cells, directions: self.check(steps, &directions)? }, Type::Set)
            }
            _ => {
                let [tile] = arity(name, arguments, "tile")?;
                let tile = self.tile_argument(tile)?;
                (Generator::Colours(tile), Type::Colour(self.script.tiles[tile.index()].layer))
            }
        })
    }

    /// `count(x in ITEMS)`, which was parsed as a call.
    pub(super) fn plain_count(&mut self, arguments: &'a [tree::Expr], span: Span) -> Outcome<Expr> {
        if let [tree::Expr { kind: tree::ExprKind::Binary(Operator::In, operands), .. }] = arguments
            && let tree::ExprKind::Name(name) = &operands[0].kind
        {
            let (generator, ty) = self.generator(&operands[1])?;
            let (item, body) = (self.hidden_local(name, ty), build::int(1, span));
            let count = Aggregate { fold: Fold::Sum, item, generator, filter: None, body, otherwise: None };
            return Ok(Expr { kind: ExprKind::Aggregate(Box::new(count)), ty: Type::Int, span });
        }
        Err(Problem::new(span, "`count` is written `count(x in ITEMS where CONDITION)`")
            .help("`size(...)` counts a set's cells"))
    }

    pub(super) fn fold(&mut self, written: &'a tree::Fold, wanted_item: Option<&Type>, span: Span) -> Outcome<Expr> {
        let name = written.name.text.as_str();
        let (fold, ty) = match name {
            "sum" | "count" => (Fold::Sum, Some(Type::Int)),
            "min" => (Fold::Min, Some(Type::Int)),
            "max" => (Fold::Max, Some(Type::Int)),
            "any" => (Fold::Any, Some(Type::Bool)),
            "all" => (Fold::All, Some(Type::Bool)),
            "union" => (Fold::Union, Some(Type::Set)),
            "list" => (Fold::List, None),
            _ => {
                return Err(Problem::new(written.name.span, format!("`{name}` does not fold over items"))
                    .suggest(name, FOLDS)
                    .help(format!("a fold is {}", one_of(FOLDS))));
            }
        };
        if let (Some(otherwise), false) = (&written.otherwise, matches!(fold, Fold::Min | Fold::Max)) {
            return Err(Problem::new(otherwise.span, "only `min` and `max` take an `else`"));
        }
        let mut aggregate = self.scoped(|this| {
            let (item, generator, mut filter) = this.binding(&written.binding)?;
            let body = match (&written.body, &ty) {
                (condition, _) if name == "count" => {
                    filter = match (filter, this.check_optional(condition.as_ref(), &Type::Bool)?) {
                        (Some(a), Some(b)) => Some(build::choice(a, b, build::truth(false, span), span)),
                        (a, b) => a.or(b),
                    };
                    build::int(1, span)
                }
                (Some(body), Some(ty)) => this.check(body, ty)?,
                (Some(body), None) => this.item(body, wanted_item)?,
                (None, _) => return Err(needs_body(&written.name)),
            };
            Ok(Box::new(Aggregate { fold, item, generator, filter, body, otherwise: None }))
        })?;
        aggregate.otherwise = self.check_optional(written.otherwise.as_ref(), &Type::Int)?;
        let ty = ty.unwrap_or_else(|| build::list_of(aggregate.body.ty.clone()));
        Ok(Expr { kind: ExprKind::Aggregate(aggregate), ty, span })
    }
}

pub(super) fn needs_body(name: &Word) -> Box<Problem> {
    Problem::new(name.span, format!("`{}` needs a value for each item", name.text))
        .help(format!("write `{}(x in ITEMS: VALUE)`", name.text))
}
