//! Conditions and sets.
//!
//! A comparison is `<` or `==`, perhaps under one `not`. A number that is written out stands left of `<` and right of
//! `==`. Whether a set has cells is asked by `any`, and whether it has one cell by `in`.

use super::Rewriter;
use crate::ir::Builtin::{
    Add, Any, Board, Contains, Difference, Equal, First, Holding, Intersection, Less, LessOrEqual, Next, Not, Nothing,
    Nowhere, Single, Size, Step,
};
use crate::ir::{Builtin, ColourId, Expr, ExprKind, LayerId, MAX_INT, PartMut, TileId, Type, build};

pub(super) fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Colour(_) | ExprKind::Direction(_))
        || matches!(expr.applied(), Some((Board | Nothing | Nowhere, _)))
}

pub(super) fn truth(expr: &Expr) -> Option<bool> {
    if let ExprKind::Bool(truth) = expr.kind { Some(truth) } else { None }
}

pub(super) fn number(expr: &Expr) -> Option<i64> {
    if let ExprKind::Int(number) = expr.kind { Some(number) } else { None }
}

/// The argument, if `expr` applies this built-in to one.
pub(super) fn under(builtin: Builtin, expr: &Expr) -> Option<&Expr> {
    expr.applied().filter(|&(applied, _)| applied == builtin).map(|(_, arguments)| &arguments[0])
}

/// The conditions that `and` joins, from the left.
pub(super) fn conjuncts(condition: &Expr) -> Vec<Expr> {
    match &condition.kind {
        ExprKind::If(parts) if truth(&parts[2]) == Some(false) => [conjuncts(&parts[0]), conjuncts(&parts[1])].concat(),
        ExprKind::Bool(true) => Vec::new(),
        _ => vec![condition.clone()],
    }
}

/// The cells that `set` leaves out, if it is written so.
fn complement(set: &Expr) -> Option<&Expr> {
    if let Some((Difference, [all, rest])) = set.applied() { all.applies(Board).then_some(rest) } else { None }
}

impl Rewriter {
    pub(super) fn expr(&self, expr: &mut Expr) {
        PartMut::Expr(expr).rewrite_exprs(|expr| self.settle(expr));
    }

    /// Its operands are canonical already.
    pub(super) fn settle(&self, expr: &mut Expr) {
        while let Some(simpler) = self.simpler(expr) {
            *expr = simpler;
        }
    }

    pub(super) fn settled(&self, mut expr: Expr) -> Expr {
        self.settle(&mut expr);
        expr
    }

    pub(super) fn apply<const N: usize>(&self, builtin: Builtin, arguments: [&Expr; N], ty: Type) -> Expr {
        self.settled(build::builtin(builtin, arguments.map(Expr::clone), ty, arguments[0].span))
    }

    pub(super) fn not(&self, condition: &Expr) -> Expr {
        self.apply(Not, [condition], Type::Bool)
    }

    pub(super) fn any(&self, set: &Expr) -> Expr {
        self.apply(Any, [set], Type::Bool)
    }

    pub(super) fn all_but(&self, set: &Expr) -> Expr {
        Expr {
            span: set.span,
            ..self.apply(Difference, [&build::builtin(Board, [], Type::Set, set.span), set], Type::Set)
        }
    }

    fn simpler(&self, expr: &Expr) -> Option<Expr> {
        match &expr.kind {
            ExprKind::Constant(id) if let Some(&holds) = self.premises.truths.get(id) => {
                Some(build::truth(holds, expr.span))
            }
            ExprKind::Constant(id) if let Some(&way) = self.premises.directions.get(id) => {
                Some(build::direction(way, expr.span))
            }
            ExprKind::Constant(id) => {
                let constant = &self.script.constants[id.index()];
                let value = constant.value.as_ref().filter(|value| !constant.settable && is_literal(value))?;
                Some(Expr { span: expr.span, ..value.clone() })
            }
            ExprKind::If(parts) => self.simpler_choice(parts),
            ExprKind::Call(function, arguments) => self.fold_in_place(*function, arguments),
            ExprKind::Aggregate(aggregate) if let Some(kind) = self.over_present_colours(aggregate) => {
                Some(Expr { kind, ty: expr.ty.clone(), span: expr.span })
            }
            ExprKind::Aggregate(aggregate) => self.simpler_fold(aggregate, expr.span),
            ExprKind::Builtin(builtin, arguments) if expr.ty == Type::Bool => {
                self.simpler_condition(*builtin, arguments)
            }
            ExprKind::Builtin(builtin, arguments) => self.simpler_value(*builtin, arguments),
            _ => None,
        }
    }

    /// `a and b` is `if a then b else false`, and `a or b` is `if a then true else b`.
    fn simpler_choice(&self, [condition, yes, no]: &[Expr; 3]) -> Option<Expr> {
        let swapped = || build::choice(self.not(condition), no.clone(), yes.clone(), condition.span);
        Some(match (truth(condition), truth(yes), truth(no)) {
            (Some(holds), ..) => if holds { yes } else { no }.clone(),
            (_, Some(true), Some(false)) => condition.clone(),
            (_, Some(false), Some(true) | None) | (_, None, Some(true)) => swapped(),
            (_, None, None) if condition.applies(Not) => swapped(),
            _ => return None,
        })
    }

    fn simpler_condition(&self, builtin: Builtin, arguments: &[Expr]) -> Option<Expr> {
        let compare = |builtin, a: &Expr, b: &Expr| self.apply(builtin, [a, b], Type::Bool);
        let is_somewhere =
            |cell: &Expr| self.not(&compare(Equal, cell, &build::builtin(Nowhere, [], Type::Cell, cell.span)));
        Some(match (builtin, arguments) {
            (Not, [inner]) => match &inner.kind {
                ExprKind::Bool(truth) => build::truth(!truth, inner.span),
                ExprKind::If(parts) if parts[1..].iter().any(|branch| truth(branch).is_some()) => {
                    build::choice(parts[0].clone(), self.not(&parts[1]), self.not(&parts[2]), inner.span)
                }
                _ => under(Not, inner)?.clone(),
            },
            (LessOrEqual, [a, b]) => self.not(&compare(Less, b, a)),
            (Less, [a, b]) => match (number(a), number(b)) {
                (None, Some(limit)) if limit > -MAX_INT => self.not(&compare(Less, &build::int(limit - 1, b.span), a)),
                (Some(0), _) => self.counts_any(b)?,
                _ => return None,
            },
            (Equal, [a, b]) if is_literal(a) && !is_literal(b) => compare(Equal, b, a),
            (Equal, [a, b]) => match b.kind {
                ExprKind::Int(0) => self.not(&self.counts_any(a)?),
                ExprKind::Bool(true) => a.clone(),
                ExprKind::Bool(false) => self.not(a),
                ExprKind::Builtin(Nothing, _) => self.not(&self.any(a)),
                ExprKind::Builtin(Board, _) => self.not(&self.any(&self.all_but(a))),
                ExprKind::Builtin(Nowhere, _) => self.not(&self.any(under(First, a)?)),
                _ => return None,
            },
            (Any, [set]) if let Some(count) = self.counted(set) => compare(Less, &build::int(0, set.span), &count),
            (Any, [set]) => match set.applied()? {
                (Single, [cell]) => is_somewhere(cell),
                (Intersection, [a, b]) => {
                    let (cell, others) = under(Single, a).zip(Some(b)).or(under(Single, b).zip(Some(a)))?;
                    compare(Contains, others, cell)
                }
                _ => return None,
            },
            (Contains, [set, cell]) if set.applies(Board) => is_somewhere(cell),
            _ => return None,
        })
    }

    /// The condition that a count is above zero, if `count` is one.
    fn counts_any(&self, count: &Expr) -> Option<Expr> {
        under(Size, count).map(|set| self.any(set)).or_else(|| self.finds_any(count))
    }

    fn simpler_value(&self, builtin: Builtin, arguments: &[Expr]) -> Option<Expr> {
        Some(match (builtin, arguments) {
            (Add, [zero, other] | [other, zero]) if number(zero) == Some(0) => other.clone(),
            (Builtin::Union, [none, other] | [other, none]) if none.applies(Nothing) => other.clone(),
            (Intersection, [all, other] | [other, all]) if all.applies(Board) => other.clone(),
            (Intersection, [a, b] | [b, a]) if let Some(rest) = complement(b) => {
                self.apply(Difference, [a, rest], Type::Set)
            }
            (Difference, [a, b]) if let Some(rest) = complement(b) => self.apply(Intersection, [a, rest], Type::Set),
            (Difference, [all, rest]) if all.applies(Board) => self.other_cells(rest)?,
            (Builtin::RowsOf, [set]) => self.line_of(under(Single, set)?, Builtin::Row, Builtin::RowCells),
            (Builtin::ColumnsOf, [set]) => self.line_of(under(Single, set)?, Builtin::Column, Builtin::ColumnCells),
            (Size, [set]) => self.counted(set)?,
            (First, [set]) => under(Single, set)?.clone(),
            (Builtin::Cell, [row, column]) => self.beside_a_cell(row, column)?,
            (Next, [set, direction]) => build::single(self.apply(Step, [under(Single, set)?, direction], Type::Cell)),
            _ => return None,
        })
    }

    fn line_of(&self, cell: &Expr, number: Builtin, cells: Builtin) -> Expr {
        self.apply(cells, [&self.apply(number, [cell], Type::Int)], Type::Set)
    }

    /// A tile for the empty cells of its layer, or those for the tile, if it has all the layer's colours.
    fn other_cells(&self, set: &Expr) -> Option<Expr> {
        let fills = |tile: TileId, layer: LayerId| {
            let (tile, colours) = (&self.script.tiles[tile.index()], &self.script.colours[1..]);
            tile.layer == layer && tile.colours.len() == colours.iter().filter(|colour| colour.layer == layer).count()
        };
        match &set.kind {
            ExprKind::Builtin(Holding(layer), colour)
                if matches!(colour[0].kind, ExprKind::Colour(ColourId::EMPTY)) =>
            {
                let tile = (0..self.script.tiles.len() as u16).map(TileId).find(|&tile| fills(tile, *layer))?;
                Some(Expr { kind: ExprKind::Tile(tile), ty: Type::Set, span: set.span })
            }
            ExprKind::Tile(tile) => {
                let layer = self.script.tiles[tile.index()].layer;
                let empty = build::colour(ColourId::EMPTY, layer, set.span);
                fills(*tile, layer).then(|| self.apply(Holding(layer), [&empty], Type::Set))
            }
            _ => None,
        }
    }
}
