//! A move chooses only among the cells that its conditions could let through.

use super::Rewriter;
use crate::ir::{Builtin, Expr, Fold, Generator, LocalId, Statement, StatementKind, Type, build};

impl Rewriter {
    /// Takes into each choice of a cell those of the conditions right after it that a set can say.
    pub(super) fn narrow_choices(&self, rule: &mut Vec<Statement>) {
        for place in (0..rule.len()).rev() {
            let ([.., choice], rest) = rule.split_at_mut(place + 1) else { unreachable!("the place is in the rule") };
            let StatementKind::Choose(item, Generator::Cells(cells)) = &mut choice.kind else { continue };
            let mut conditions = leading_conditions(rest);
            let count = conditions.len();
            if self.narrow(*item, cells, &mut conditions) {
                let require = |rest: Expr| Statement { span: rest.span, kind: StatementKind::Require(rest, None) };
                rule.splice(place + 1..=place + count, conditions.into_iter().map(require));
            }
            if let ([.., Statement { kind: StatementKind::Choose(item, Generator::Cells(cells)), .. }], rest) =
                rule.split_at_mut(place + 1)
                && let Some(able) = self.able_cells(*item, cells, rest)
            {
                *cells = self.apply(Builtin::Intersection, [cells, &able], Type::Set);
            }
        }
    }

    /// Where `rest` begins by choosing a direction, the cells for which some direction may pass the next conditions.
    fn able_cells(&self, item: LocalId, cells: &Expr, rest: &[Statement]) -> Option<Expr> {
        let [Statement { kind: StatementKind::Choose(way, ways @ Generator::Items(list)), .. }, rest @ ..] = rest
        else {
            return None;
        };
        let is_apart = !self.reads(list, item) && !self.may_fail(list) && !self.reads(cells, *way);
        let mut able = build::builtin(Builtin::Board, [], Type::Set, cells.span);
        (list.ty == build::list_of(Type::Direction)
            && is_apart
            && self.narrow(item, &mut able, &mut leading_conditions(rest)))
        .then(|| build::fold(Fold::Union, *way, ways.clone(), None, able, cells.span))
    }
}

/// Those of the `require`s that open a block.
fn leading_conditions(block: &[Statement]) -> Vec<Expr> {
    let conditions = block.iter().map_while(|statement| match &statement.kind {
        StatementKind::Require(condition, _) => Some(condition.clone()),
        _ => None,
    });
    conditions.collect()
}
