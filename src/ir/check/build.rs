//! Shorthands for writing IR.

use crate::diagnostic::Span;
use crate::ir::{Builtin, ColourId, DirectionId, Expr, ExprKind, LayerId, Type};

pub(super) fn builtin(builtin: Builtin, arguments: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Builtin(builtin, arguments.into()), ty, span }
}

pub(super) fn int(number: i64, span: Span) -> Expr {
    Expr { kind: ExprKind::Int(number), ty: Type::Int, span }
}

pub(super) fn truth(value: bool, span: Span) -> Expr {
    Expr { kind: ExprKind::Bool(value), ty: Type::Bool, span }
}

pub(super) fn colour(id: ColourId, layer: LayerId, span: Span) -> Expr {
    Expr { kind: ExprKind::Colour(id), ty: Type::Colour(layer), span }
}

pub(super) fn direction(id: DirectionId, span: Span) -> Expr {
    Expr { kind: ExprKind::Direction(id), ty: Type::Direction, span }
}

pub(super) fn list(items: Vec<Expr>, item: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::List(items), ty: list_of(item), span }
}

pub(super) fn list_of(item: Type) -> Type {
    Type::List(Box::new(item))
}

pub(super) fn directions(ids: &[DirectionId], span: Span) -> Expr {
    list(ids.iter().map(|&id| direction(id, span)).collect(), Type::Direction, span)
}

pub(super) fn not(condition: Expr, span: Span) -> Expr {
    builtin(Builtin::Not, [condition], Type::Bool, span)
}

pub(super) fn choice(condition: Expr, yes: Expr, no: Expr, span: Span) -> Expr {
    Expr { ty: yes.ty.clone(), kind: ExprKind::If(Box::new([condition, yes, no])), span }
}

pub(super) fn single(cell: Expr) -> Expr {
    let span = cell.span;
    builtin(Builtin::Single, [cell], Type::Set, span)
}

/// Whether an expression costs nothing to repeat, and keeps its value when the board changes.
pub(super) fn is_plain(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Int(_)
            | ExprKind::Colour(_)
            | ExprKind::Direction(_)
            | ExprKind::Constant(_)
            | ExprKind::Variable(_)
            | ExprKind::Local(_)
    )
}

/// The layer of a colour, and the main one for anything else.
pub(super) fn layer_of(expr: &Expr) -> LayerId {
    if let Type::Colour(layer) = expr.ty { layer } else { LayerId::MAIN }
}
