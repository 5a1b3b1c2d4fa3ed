//! What follows `in`, and the folds over it.

use super::calls::arity;
use super::types::is_set_like;
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{
    Builtin, Expr, ExprKind, Fold, Generator, LocalId, Matching, Part, Statement, StatementKind, Traversal, Type,
};
use crate::syntax::tree::{self, ExprForm, Operator, Word, WrittenExpr, WrittenFold};
use crate::syntax::{Checked, Mistake, one_of};

pub(super) const GENERATORS: [&str; 5] = ["cells", "groups", "regions", "colours", "colors"];
pub(super) const FOLDS: [&str; 9] = ["sum", "count", "min", "max", "any", "all", "union", "list", "matching"];

/// One fold inside another for each variable, the first outermost.
fn nest(fold: Fold, bounds: &[Traversal], body: Expr, span: Span) -> Expr {
    bounds.iter().enumerate().rev().fold(body, |body, (place, bound)| {
        let (Traversal { item, generator, filter }, inner) = (bound.clone(), &bounds[place + 1..]);
        // An inner `min` or `max` of no items has no value.
        let needs_items = matches!(fold, Fold::Min | Fold::Max) && !inner.is_empty();
        let has_items = needs_items.then(|| nest(Fold::Any, inner, build::truth(true, span), span));
        build::fold(fold, item, generator, build::both(filter, has_items), body, span)
    })
}

impl<'a> Checker<'a> {
    /// Declares the binding's name in the current scope. A statement gives the `block` that it is about to join.
    pub(super) fn binding(
        &mut self,
        binding: &'a tree::Binding,
        block: Option<&mut Vec<Statement>>,
    ) -> Checked<Traversal> {
        let mut bound = self.bound(&binding.items, block, |this, ty| this.declare_local(&binding.name, ty, false))?;
        bound.filter = build::both(bound.filter, self.check_optional(binding.filter.as_ref(), &Type::Bool)?);
        Ok(bound)
    }

    fn bound(
        &mut self,
        items: &'a WrittenExpr,
        block: Option<&mut Vec<Statement>>,
        declare: impl FnOnce(&mut Self, Type) -> Checked<LocalId>,
    ) -> Checked<Traversal> {
        let span = items.span;
        if let ExprForm::Call(name, arguments) = &items.kind
            && let ("cells", [cells, direction]) = (name.text.as_str(), &arguments[..])
            && !self.functions.contains_key("cells")
        {
            let mut cells = self.check(cells, &Type::Set)?;
            let generator = Generator::Items(self.front_first(name, direction)?);
            // Statements may change the set as they go; a fold cannot.
            if let Some(block) = block {
                let kept = self.hidden_local("cells", Type::Set);
                let value = std::mem::replace(&mut cells, self.local(kept, span));
                block.push(Statement { kind: StatementKind::Let(kept, value), span });
            }
            let item = declare(self, Type::Cell)?;
            let filter = build::builtin(Builtin::Contains, [cells, self.local(item, span)], Type::Bool, span);
            return Ok(Traversal { item, generator, filter: Some(filter) });
        }
        let (generator, ty) = self.generator(items)?;
        Ok(Traversal { item: declare(self, ty)?, generator, filter: None })
    }

    /// Items and their type.
    fn generator(&mut self, items: &'a WrittenExpr) -> Checked<(Generator, Type)> {
        match &items.kind {
            ExprForm::Binary(Operator::Range, ends) => {
                Ok((Generator::Range(self.check(&ends[0], &Type::Int)?, self.check(&ends[1], &Type::Int)?), Type::Int))
            }
            ExprForm::Call(name, arguments)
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

    fn named_generator(&mut self, name: &Word, arguments: &'a [WrittenExpr]) -> Checked<(Generator, Type)> {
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

    /// `count(x in ITEMS, ...)`, which was parsed as a call.
    pub(super) fn plain_count(&mut self, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let misshapen = || {
            Mistake::new(span, "`count` is written `count(x in ITEMS where CONDITION)`")
                .help("`size(...)` counts a set's cells")
        };
        if arguments.is_empty() {
            return Err(misshapen());
        }
        self.scoped(|this| {
            let mut bounds = Vec::new();
            for argument in arguments {
                let ExprForm::Binary(Operator::In, sides) = &argument.kind else { return Err(misshapen()) };
                let ExprForm::Name(name) = &sides[0].kind else { return Err(misshapen()) };
                this.body.depth += usize::from(!bounds.is_empty());
                bounds.push(this.bound(&sides[1], None, |this, ty| Ok(this.bind(name, sides[0].span, ty, false)))?);
            }
            Ok(nest(Fold::Sum, &bounds, build::int(1, span), span))
        })
    }

    fn matching(&mut self, written: &'a WrittenFold, span: Span) -> Checked<Expr> {
        let ([rows, columns], Some(cost), None) = (&written.bindings[..], &written.body, &written.otherwise) else {
            return Err(Mistake::new(span, "`matching` is written `matching(a in ITEMS, b in ITEMS: COST)`"));
        };
        let (first, second) = (self.binding(rows, None)?, self.binding(columns, None)?);
        let is_row =
            |part: Part| matches!(part, Part::Expr(Expr { kind: ExprKind::Local(id), .. }) if *id == first.item);
        if second
            .filter
            .iter()
            .map(Part::Expr)
            .chain([Part::Generator(&second.generator)])
            .any(|part| part.any(self.script, is_row))
        {
            return Err(Mistake::new(columns.name.span, format!("these items cannot depend on `{}`", rows.name.text))
                .help("give a pair that is not allowed the cost `far`"));
        }
        let matching = Matching { sides: [first, second], cost: self.check(cost, &Type::Int)? };
        Ok(Expr { kind: ExprKind::Matching(Box::new(matching)), ty: Type::Int, span })
    }

    pub(super) fn fold(&mut self, written: &'a WrittenFold, wanted_item: Option<&Type>, span: Span) -> Checked<Expr> {
        let name = written.name.text.as_str();
        let (fold, ty) = match name {
            "sum" | "count" => (Fold::Sum, Some(Type::Int)),
            "min" => (Fold::Min, Some(Type::Int)),
            "max" => (Fold::Max, Some(Type::Int)),
            "any" => (Fold::Any, Some(Type::Bool)),
            "all" => (Fold::All, Some(Type::Bool)),
            "union" => (Fold::Union, Some(Type::Set)),
            "list" => (Fold::List, None),
            "matching" => return self.scoped(|this| this.matching(written, span)),
            _ => {
                return Err(Mistake::new(written.name.span, format!("`{name}` does not fold over items"))
                    .suggest(name, FOLDS)
                    .help(format!("a fold is {}", one_of(FOLDS))));
            }
        };
        if let (Some(otherwise), false) = (&written.otherwise, matches!(fold, Fold::Min | Fold::Max)) {
            return Err(Mistake::new(otherwise.span, "only `min` and `max` take an `else`"));
        }
        if let (Fold::List, [_, second, ..]) = (fold, &written.bindings[..]) {
            return Err(Mistake::new(second.name.span, "`list` takes only one variable")
                .help("nest `for` loops in a function, and `append` each item"));
        }
        let mut result = self.scoped(|this| {
            let mut bounds = Vec::new();
            for binding in &written.bindings {
                let size = this.body.summary.size;
                this.body.depth += usize::from(!bounds.is_empty());
                let bound = this.binding(binding, None)?;
                if matches!(fold, Fold::Min | Fold::Max) && !bounds.is_empty() {
                    // `nest` repeats it for each variable before it.
                    this.spend((this.body.summary.size - size) * bounds.len(), 0, span)?;
                }
                bounds.push(bound);
            }
            let body = match (&written.body, &ty) {
                (condition, _) if name == "count" => {
                    let last = bounds.last_mut().expect("a fold has a variable");
                    last.filter =
                        build::both(last.filter.take(), this.check_optional(condition.as_ref(), &Type::Bool)?);
                    build::int(1, span)
                }
                (Some(body), Some(ty)) => this.check(body, ty)?,
                (Some(body), None) => this.item(body, wanted_item)?,
                (None, _) => return Err(needs_body(&written.name)),
            };
            Ok(nest(fold, &bounds, body, span))
        })?;
        if let ExprKind::Aggregate(outermost) = &mut result.kind {
            outermost.otherwise = self.check_optional(written.otherwise.as_ref(), &Type::Int)?;
        }
        Ok(result)
    }
}

pub(super) fn needs_body(name: &Word) -> Box<Mistake> {
    Mistake::new(name.span, format!("`{}` needs a value for each item", name.text))
        .help(format!("write `{}(x in ITEMS: VALUE)`", name.text))
}
