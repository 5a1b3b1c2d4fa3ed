//! A loop that only adds up or looks for an item is a fold.

use super::Rewriter;
use super::expressions::{conjuncts, is_literal};
use super::folds::conjunction;
use crate::diagnostic::Span;
use crate::ir::{Builtin, Expr, Fold, Generator, LocalId, Part, Statement, StatementKind, Type, build};

impl Rewriter {
    pub(super) fn simpler_loop(
        &self,
        item: LocalId,
        generator: &Generator,
        body: &[Statement],
        span: Span,
    ) -> Option<StatementKind> {
        let (filter, filtered) = Statement::split_filter(body);
        self.as_fold(item, generator, body, span)
            .or_else(|| self.as_fold(item, generator, &[self.without_names(body)?], span))
            .or_else(|| self.narrowed_loop(item, generator, filter?, filtered))
    }

    fn as_fold(&self, item: LocalId, generator: &Generator, body: &[Statement], span: Span) -> Option<StatementKind> {
        let (filter, body) = Statement::split_filter(body);
        let fold = |fold, filter: Option<&Expr>, term: &Expr| {
            self.settled(build::fold(fold, item, generator.clone(), filter.cloned(), term.clone(), span))
        };
        match body {
            [Statement { kind: StatementKind::Require(condition, _), .. }] => {
                Some(StatementKind::Require(fold(Fold::All, filter, condition), None))
            }
            [Statement { kind: StatementKind::Return(result), .. }] if result.iter().all(is_literal) => {
                filter.map(|filter| StatementKind::If(fold(Fold::Any, None, filter), body.to_vec(), Vec::new()))
            }
            [Statement { kind: StatementKind::Assign(total, value), .. }] => {
                self.added_to(*total, value, filter).map(|(join, old, term)| {
                    let terms = fold(if join == Builtin::Add { Fold::Sum } else { Fold::Union }, filter, term);
                    StatementKind::Assign(*total, self.apply(join, [old, &terms], value.ty.clone()))
                })
            }
            _ => None,
        }
    }

    /// The operator, the total and the term, if `value` adds to `total` what does not depend on it.
    fn added_to<'a>(
        &self,
        total: LocalId,
        value: &'a Expr,
        filter: Option<&Expr>,
    ) -> Option<(Builtin, &'a Expr, &'a Expr)> {
        let (join @ (Builtin::Add | Builtin::Union), [a, b]) = value.applied()? else { return None };
        let (old, term) = if a.is_local(total) { (a, b) } else { (b, a) };
        // A `sum` checks only its total, which shows every overflow on the way as long as it never goes down.
        let only_grows = value.ty == Type::Set || self.footprints.ranges.range(term).0 >= 0;
        let is_apart = !filter.into_iter().chain([term]).any(|part| self.reads(part, total));
        (old.is_local(total) && only_grows && is_apart).then_some((join, old, term))
    }

    fn narrowed_loop(
        &self,
        item: LocalId,
        generator: &Generator,
        filter: &Expr,
        body: &[Statement],
    ) -> Option<StatementKind> {
        let Generator::Cells(cells) = generator else { return None };
        let (mut cells, mut conditions) = (cells.clone(), conjuncts(filter));
        let is_steady = !self.effects(Part::Block(body)).disturbs(&self.effects(Part::Expr(filter)));
        (is_steady && self.narrow_in_advance(item, &mut cells, &mut conditions)).then(|| {
            let guarded =
                |rest| Statement { kind: StatementKind::If(rest, body.to_vec(), Vec::new()), span: filter.span };
            let body = conjunction(conditions).map_or_else(|| body.to_vec(), |rest| vec![guarded(rest)]);
            StatementKind::For(item, Generator::Cells(cells), body)
        })
    }
}
