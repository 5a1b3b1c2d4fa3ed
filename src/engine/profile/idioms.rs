//! Moves that spell out, step by step, what a built-in does at once.

use crate::engine::cliff::{Cliff, CliffSite, Penalty};
use crate::ir::{Builtin, Expr, Generator, Part, Rule, Script, Statement, StatementKind};

pub(super) fn slow_idioms(script: &Script) -> Vec<CliffSite> {
    let mut sites = Vec::new();
    for rule in &script.rules {
        Part::Block(&rule.body).walk(script, &mut |part| {
            let found = match part {
                Part::Expr(expr) if floods_own_colour(rule, expr) => Some((Cliff::GroupByFlood, expr.span)),
                Part::Statement(statement) if only_shifts(statement) => Some((Cliff::FallByShifts, statement.span)),
                _ => None,
            };
            sites.extend(found.map(|(cliff, span)| CliffSite { cliff, penalty: Penalty::Slower, span }));
            true
        });
    }
    sites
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
