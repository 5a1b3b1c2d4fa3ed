//! On a plain rectangle, a loop over the rows and one over the columns, which name each cell, are one over the cells.

use super::Rewriter;
use super::expressions::number;
use crate::ir::Builtin::{Board, Cell, Column, Columns, Row, Rows};
use crate::ir::{Expr, ExprKind, Fold, Generator, LocalId, Part, PartMut, Statement, StatementKind, Type, build};

/// The items of the two loops.
#[derive(Clone, Copy)]
struct Coordinates {
    row: LocalId,
    column: LocalId,
    is_in_reading_order: bool,
}

impl Coordinates {
    fn of(outer: (LocalId, &Generator), inner: (LocalId, &Generator), whole: Part<'_>) -> Option<Self> {
        let counts = |generator: &Generator, lines| match generator {
            Generator::Range(first, last) => number(first) == Some(1) && last.applies(lines),
            _ => false,
        };
        let mut orders = [(outer, inner, true), (inner, outer, false)].into_iter();
        let ((row, _), (column, _), is_in_reading_order) =
            orders.find(|(down, across, _)| counts(down.1, Rows) && counts(across.1, Columns))?;
        let mut names_cell = false;
        whole.walk_written(&mut |part| {
            names_cell |= matches!(part, Part::Expr(expr)
                if matches!(expr.applied(), Some((Cell, [y, x])) if y.is_local(row) && x.is_local(column)));
        });
        names_cell.then_some(Self { row, column, is_in_reading_order })
    }

    /// Puts the row and the column of `cell` in their place.
    fn replace(self, cell: LocalId, part: PartMut<'_>) {
        part.rewrite_exprs(|expr| {
            if let Some((_, line)) = [(self.row, Row), (self.column, Column)].iter().find(|it| expr.is_local(it.0)) {
                *expr = build::builtin(*line, [build::local(cell, Type::Cell, expr.span)], Type::Int, expr.span);
            }
        });
    }
}

impl Rewriter {
    pub(super) fn join_coordinates(&mut self, code: PartMut<'_>) {
        if self.premises.is_rectangle {
            code.rewrite(&mut |part| match part {
                PartMut::Expr(expr) if let Some(joined) = self.fold_over_cells(expr) => *expr = joined,
                PartMut::Statement(statement) if let Some(joined) = self.loop_over_cells(statement) => {
                    statement.kind = joined;
                }
                _ => {}
            });
        }
    }

    fn fold_over_cells(&mut self, expr: &Expr) -> Option<Expr> {
        let ExprKind::Aggregate(outer) = &expr.kind else { return None };
        let ExprKind::Aggregate(inner) = &outer.body.kind else { return None };
        let place = Coordinates::of((outer.item, &outer.generator), (inner.item, &inner.generator), Part::Expr(expr))?;
        let keeps_errors = match outer.fold {
            // A line's total is checked too, which the whole shows as long as no term is negative.
            Fold::Sum => self.footprints.ranges.range(&inner.body).0 >= 0 || !self.may_fail(&outer.body),
            Fold::Any | Fold::All => place.is_in_reading_order || !self.may_fail(expr),
            Fold::Union => true,
            Fold::Min | Fold::Max | Fold::List => false,
        };
        (keeps_errors && outer.fold == inner.fold).then(|| {
            let (cell, filter) = (self.new_local(Type::Cell), build::both(outer.filter.clone(), inner.filter.clone()));
            let cells = Generator::Cells(build::builtin(Board, [], Type::Set, expr.span));
            let mut joined = build::fold(outer.fold, cell, cells, filter, inner.body.clone(), expr.span);
            place.replace(cell, PartMut::Expr(&mut joined));
            joined
        })
    }

    fn loop_over_cells(&mut self, statement: &Statement) -> Option<StatementKind> {
        let StatementKind::For(outer, lines, line) = &statement.kind else { return None };
        let [Statement { kind: StatementKind::For(inner, places, body), .. }] = &line[..] else { return None };
        let place = Coordinates::of((*outer, lines), (*inner, places), Part::Block(body))?;
        (place.is_in_reading_order && !self.effects(Part::Block(body)).breaks).then(|| {
            let (cell, mut body) = (self.new_local(Type::Cell), body.clone());
            place.replace(cell, PartMut::Block(&mut body));
            StatementKind::For(cell, Generator::Cells(build::builtin(Board, [], Type::Set, statement.span)), body)
        })
    }
}
