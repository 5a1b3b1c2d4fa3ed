//! Moves that spell out, step by step, what a built-in does at once.

use crate::diagnostic::Span;
use crate::engine::cliff::Cliff;
use crate::ir::{Builtin, Expr, ExprKind, Generator, Part, Rule, Script, Statement, StatementKind};

pub(super) fn slow_idioms(script: &Script) -> Vec<(Cliff, Span)> {
    let mut found = Vec::new();
    for rule in &script.rules {
        Part::Block(&rule.body).walk(script, &mut |part| {
            found.extend(match part {
                Part::Expr(expr) if floods_own_colour(rule, expr) => Some((Cliff::GroupByFlood, expr.span)),
                Part::Statement(statement) if only_shifts(statement) => Some((Cliff::MovedOneByOne, statement.span)),
                _ => None,
            });
            true
        });
        // A choice would be charged with all that follows it.
        let plain = rule.body.iter().filter(|statement| !matches!(statement.kind, StatementKind::Choose(..)));
        let by_coordinates = plain.filter(|statement| finds_cell(script, statement));
        found.extend(by_coordinates.map(|statement| (Cliff::Coordinates, statement.span)));
    }
    found
}

/// Whether it has a `cell` of numbers that it has to work out, outside any loop.
fn finds_cell(script: &Script, statement: &Statement) -> bool {
    let is_local = |part| matches!(part, Part::Expr(Expr { kind: ExprKind::Local(_), .. }));
    super::loops::any_outside_loops(script, Part::Statement(statement), |part| {
        matches!(part, Part::Expr(expr) if expr.applies(Builtin::Cell)) && part.any(script, is_local)
    })
}

/// Whether it is `flood(c, at(c), ...)` for a cell that the rule chooses.
fn floods_own_colour(rule: &Rule, expr: &Expr) -> bool {
    let is_chosen = |cell: &Expr| {
        rule.body
            .iter()
            .any(|it| matches!(it.kind, StatementKind::Choose(id, Generator::Cells(_)) if cell.is_local(id)))
    };
    let Some((Builtin::Flood, [_, through, _])) = expr.applied() else { return false };
    let Some((Builtin::Holding(_), [colour])) = through.applied() else { return false };
    matches!(colour.applied(), Some((Builtin::At(_), [cell])) if is_chosen(cell))
}

fn only_shifts(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Settle(body) | StatementKind::While(_, body)
        if matches!(body[..], [Statement { kind: StatementKind::Shift { .. }, .. }]))
}
