//! Statements that do not depend on each other stand in one order: quick conditions first, then the work, then falls,
//! then packs. So a move is refused as early as it can be, and the engine finds what it fuses side by side.

use super::Rewriter;
use crate::ir::{DirectionId, Effects, Expr, ExprKind, Part, Statement, StatementKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Condition,
    Work,
    Fall,
    Pack,
}

fn stage(statement: &Statement, effects: &Effects) -> Precedence {
    match statement.kind {
        StatementKind::Require(..) if !effects.loops => Precedence::Condition,
        StatementKind::Fall { .. } => Precedence::Fall,
        StatementKind::Pack(_) => Precedence::Pack,
        _ => Precedence::Work,
    }
}

/// Whether the tiles fall within the very lines that are packed, so that neither changes what the other does.
pub(super) fn falls_within_lines(fall: &Statement, pack: &Statement) -> bool {
    let is_upright = |direction| matches!(direction, DirectionId::UP | DirectionId::DOWN);
    let is_level = |direction| matches!(direction, DirectionId::LEFT | DirectionId::RIGHT);
    match (&fall.kind, &pack.kind) {
        (
            &StatementKind::Fall { direction: Expr { kind: ExprKind::Direction(way), .. }, .. },
            &StatementKind::Pack(side),
        ) => is_upright(way) && is_level(side) || is_level(way) && is_upright(side),
        _ => false,
    }
}

impl Rewriter {
    pub(super) fn sorted(&self, block: Vec<Statement>) -> Vec<Statement> {
        let mut sorted: Vec<(Statement, Effects)> = Vec::new();
        for statement in block {
            let effects = self.effects(Part::Statement(&statement));
            let is_overtaken = |(earlier, its): &&(Statement, Effects)| {
                stage(&statement, &effects) < stage(earlier, its)
                    && !matches!(statement.kind, StatementKind::Choose(..))
                    && (effects.commutes_with(its) || falls_within_lines(&statement, earlier))
            };
            let place = sorted.len() - sorted.iter().rev().take_while(is_overtaken).count();
            sorted.insert(place, (statement, effects));
        }
        sorted.into_iter().map(|(statement, _)| statement).collect()
    }
}
