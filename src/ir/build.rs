//! Shorthands for writing IR.

use crate::diagnostic::Span;
use crate::ir::{Aggregate, Builtin, ColourId, DirectionId, Expr, ExprKind, Fold, Generator, LayerId, LocalId, Type};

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

pub(super) fn local(id: LocalId, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Local(id), ty, span }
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

/// Both conditions, of which either may be missing.
pub(super) fn both(first: Option<Expr>, second: Option<Expr>) -> Option<Expr> {
    match (first, second) {
        (Some(first), Some(second)) => {
            let span = second.span;
            Some(choice(first, second, truth(false, span), span))
        }
        (first, second) => first.or(second),
    }
}

pub(super) fn fold(
    fold: Fold,
    item: LocalId,
    generator: Generator,
    filter: Option<Expr>,
    body: Expr,
    span: Span,
) -> Expr {
    let ty = if fold == Fold::List { list_of(body.ty.clone()) } else { body.ty.clone() };
    let aggregate = Aggregate { fold, item, generator, filter, body, otherwise: None };
    Expr { kind: ExprKind::Aggregate(Box::new(aggregate)), ty, span }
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
