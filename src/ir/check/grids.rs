//! Grids that a script draws, and the calls on grids whose types vary.

use super::calls::{arity, wrong_count};
use super::names::Meaning;
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, Expr, ExprKind, Type};
use crate::level::{self, Picture};
use crate::syntax::tree::{ExprForm, Word, WrittenExpr};
use crate::syntax::{Checked, Mistake};

fn literal(picture: Picture, span: Span) -> Expr {
    Expr { kind: ExprKind::Grid(Box::new(picture)), ty: Type::Grid, span }
}

/// What `nothing` means as an input's default.
pub(super) fn empty_grid(default: &WrittenExpr) -> Option<Expr> {
    let is_nothing = matches!(&default.kind, ExprForm::Name(name) if name == "nothing");
    is_nothing.then(|| literal(Picture { rows: 0, columns: 0, cells: Vec::new() }, default.span))
}

impl<'a> Checker<'a> {
    /// `grid NAME` and its rows.
    pub(super) fn drawn_grid(&mut self, name: &'a Word, rows: &[Word]) -> Checked<()> {
        if rows.is_empty() {
            return Err(
                Mistake::new(name.span, "this grid has no rows").help("write them below, each starting with `|`")
            );
        }
        if self.damage.glyphs {
            return Err(Mistake::follow_on());
        }
        let rows: Vec<_> = rows.iter().map(|row| (self.line(row.span), row.text.as_str())).collect();
        match level::picture(&self.script.format, &self.script.sources[0].name, &rows) {
            Ok(picture) => self.constant(name, Type::Grid, false, Some(literal(picture, name.span))),
            Err(error) => {
                self.damage.errors.push(error);
                Err(Mistake::follow_on())
            }
        }
    }

    /// A grid, or else a value of the other type. It says whether it is a grid.
    pub(super) fn grid_or(&mut self, expr: &'a WrittenExpr, other: &Type) -> Checked<(Expr, bool)> {
        let value = self.expression(expr, Some(other))?;
        if value.ty == Type::Grid { Ok((value, true)) } else { Ok((self.coerce(value, other)?, false)) }
    }

    pub(super) fn may_name_grid(&self, expr: &WrittenExpr) -> bool {
        match self.bare(expr) {
            Some(Meaning::Constant(id)) => self.script.constants[id.index()].ty == Type::Grid,
            Some(Meaning::Local { id, .. }) => self.script.locals[id.index()].ty == Type::Grid,
            meaning => matches!(meaning, Some(Meaning::Broken)),
        }
    }

    /// A grid to lay over the board. It must be a constant of the level, so that loading can see whether it fits.
    pub(super) fn overlay(&self, expr: &WrittenExpr) -> Checked<Expr> {
        match self.bare(expr).filter(|_| self.may_name_grid(expr)) {
            Some(Meaning::Constant(id)) if !self.script.constants[id.index()].name.is_empty() => {
                Ok(Expr { kind: ExprKind::Constant(id), ty: Type::Grid, span: expr.span })
            }
            Some(Meaning::Broken) => Err(Mistake::follow_on()),
            _ => Err(Mistake::new(expr.span, "expected the name of a grid that is declared outside any block")
                .help("`at(grid, row, column)` and `footprint(grid, cell)` read any grid")),
        }
    }

    pub(super) fn find(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let [grid, colour] = arity(name, arguments, "grid, colour")?;
        let (grid, colour) = (self.overlay(grid)?, self.colour(colour)?);
        Ok(build::builtin(Builtin::GridHolding(build::layer_of(&colour)), [grid, colour], Type::Set, span))
    }

    pub(super) fn shape(&mut self, name: &Word, arguments: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        match arguments {
            [grid] => Ok(build::builtin(Builtin::Shape, [self.check(grid, &Type::Grid)?], Type::Grid, span)),
            [grid, colour] => {
                let (grid, colour) = (self.check(grid, &Type::Grid)?, self.colour(colour)?);
                Ok(build::builtin(Builtin::ShapeOf(build::layer_of(&colour)), [grid, colour], Type::Grid, span))
            }
            _ => Err(wrong_count(name, arguments.len(), "grid, colour")),
        }
    }
}
