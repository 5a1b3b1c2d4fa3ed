//! Rows and columns give way to cells: loops that come to the cells line by line are one over the cells.

use super::Rewriter;
use super::expressions::{number, under};
use crate::ir::Builtin::{Board, Cell, Column, ColumnCells, Columns, Intersection, Row, RowCells, Rows, Step};
use crate::ir::{
    Aggregate, Builtin, DirectionId, Expr, ExprKind, Fold, Generator, LocalId, Part, PartMut, Statement, StatementKind,
    Type, build,
};

/// The items of the two loops.
#[derive(Clone, Copy)]
struct Coordinates {
    row: LocalId,
    column: LocalId,
    is_in_reading_order: bool,
}

impl Coordinates {
    fn of(outer: (LocalId, &Generator), inner: (LocalId, &Generator), whole: Part<'_>) -> Option<Self> {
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
        replace_lines(&[(self.row, Row), (self.column, Column)], cell, part);
    }
}

/// The cell whose row or column this is, but for a number that is added.
fn offset(line: Builtin, coordinate: &Expr) -> Option<(&Expr, i64)> {
    match coordinate.applied()? {
        (Builtin::Add, [own, added]) => under(line, own).zip(number(added)),
        (Builtin::Subtract, [own, taken]) => under(line, own).zip(number(taken).map(|taken| -taken)),
        _ => under(line, coordinate).zip(Some(0)),
    }
}

/// Whether it goes from 1 to `rows`, or to `columns`.
fn counts(generator: &Generator, lines: Builtin) -> bool {
    matches!(generator, Generator::Range(first, last) if number(first) == Some(1) && last.applies(lines))
}

/// Puts the row or the column of `cell` in the place of each of these locals.
fn replace_lines(lines: &[(LocalId, Builtin)], cell: LocalId, part: PartMut<'_>) {
    part.rewrite_exprs(|expr| {
        if let Some((_, line)) = lines.iter().find(|it| expr.is_local(it.0)) {
            *expr = build::builtin(*line, [build::local(cell, Type::Cell, expr.span)], Type::Int, expr.span);
        }
    });
}

impl Rewriter {
    pub(super) fn join_coordinates(&mut self, code: PartMut<'_>) {
        code.rewrite(&mut |part| match part {
            PartMut::Expr(expr) if let Some(joined) = self.sum_over_lines(expr) => *expr = joined,
            _ if !self.premises.is_rectangle => {}
            PartMut::Expr(expr) if let Some(joined) = self.fold_over_cells(expr) => *expr = joined,
            PartMut::Statement(statement) if let Some(joined) = self.loop_over_cells(statement) => {
                statement.kind = joined;
            }
            _ => {}
        });
    }

    /// The cell at these coordinates, if they are those of a named cell, or of one step along its row or column.
    pub(super) fn beside_a_cell(&self, row: &Expr, column: &Expr) -> Option<Expr> {
        let ((cell, down), (same, right)) = (offset(Row, row)?, offset(Column, column)?);
        matches!(same.kind, ExprKind::Local(same) if cell.is_local(same)).then_some(())?;
        if (down, right) == (0, 0) {
            return Some(cell.clone());
        }
        // `nowhere` has row and column 0, so a slanting step from it would land on the board.
        let way = DirectionId::BUILT_IN.iter().position(|it| (it.1, it.2) == (down, right) && down * right == 0)?;
        Some(self.apply(Step, [cell, &build::direction(DirectionId(way as u16), row.span)], Type::Cell))
    }

    /// A sum for each row or column over some of its cells.
    fn sum_over_lines(&self, expr: &Expr) -> Option<Expr> {
        let ExprKind::Aggregate(outer) = &expr.kind else { return None };
        let ExprKind::Aggregate(inner) = &outer.body.kind else { return None };
        let Generator::Cells(cells) = &inner.generator else { return None };
        let (Intersection, [a, b]) = cells.applied()? else { return None };
        let mut kinds = [(Rows, RowCells, Row), (Columns, ColumnCells, Column)].into_iter();
        let (_, line_cells, line) = kinds.find(|kind| counts(&outer.generator, kind.0))?;
        let is_line = |set| under(line_cells, set).is_some_and(|number| number.is_local(outer.item));
        let (_, rest) =
            [(a, b), (b, a)].into_iter().find(|(line, rest)| is_line(line) && !self.reads(rest, outer.item))?;
        // A term with a loop may be quicker where its line is a constant.
        let loops = inner.filter.iter().chain([&inner.body]).any(|part| self.effects(Part::Expr(part)).loops);
        let are_sums = (outer.fold, inner.fold) == (Fold::Sum, Fold::Sum) && self.keeps_overflow(outer, inner);
        (are_sums && outer.filter.is_none() && !loops).then(|| {
            let (cells, body) = (Generator::Cells(rest.clone()), inner.body.clone());
            let mut joined = build::fold(Fold::Sum, inner.item, cells, inner.filter.clone(), body, expr.span);
            replace_lines(&[(outer.item, line)], inner.item, PartMut::Expr(&mut joined));
            joined
        })
    }

    /// A line's total is checked too, which the whole shows as long as no term is negative.
    fn keeps_overflow(&self, outer: &Aggregate, inner: &Aggregate) -> bool {
        self.footprints.ranges.range(&inner.body).0 >= 0 || !self.may_fail(&outer.body)
    }

    fn fold_over_cells(&mut self, expr: &Expr) -> Option<Expr> {
        let ExprKind::Aggregate(outer) = &expr.kind else { return None };
        let ExprKind::Aggregate(inner) = &outer.body.kind else { return None };
        let place = Coordinates::of((outer.item, &outer.generator), (inner.item, &inner.generator), Part::Expr(expr))?;
        let keeps_errors = match outer.fold {
            Fold::Sum => self.keeps_overflow(outer, inner),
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
