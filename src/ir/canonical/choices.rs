//! A move chooses only among the cells that its conditions could let through.

use super::Rewriter;
use crate::ir::{Effects, Expr, Generator, Part, Statement, StatementKind, Type, build};

impl Rewriter {
    /// Takes into each choice of a cell those of the conditions right after it that a set can say.
    pub(super) fn narrow_choices(&mut self, rule: &mut Vec<Statement>) {
        for place in (0..rule.len()).rev() {
            let place = place + usize::from(self.put_direction_first(&mut rule[place..]));
            let ([.., choice], rest) = rule.split_at_mut(place + 1) else { unreachable!("the place is in the rule") };
            let StatementKind::Choose(item, Generator::Cells(cells)) = &mut choice.kind else { continue };
            let mut conditions = leading_conditions(rest);
            let count = conditions.len();
            if self.narrow_in_advance(*item, cells, &mut conditions) {
                let require = |rest: Expr| Statement { span: rest.span, kind: StatementKind::Require(rest, None) };
                rule.splice(place + 1..=place + count, conditions.into_iter().map(require));
                self.is_unsettled = true;
            }
        }
    }

    /// Exchanges the opening choices of a cell and of a direction, if the cell's can then be narrowed.
    fn put_direction_first(&self, block: &mut [Statement]) -> bool {
        let [first, second, rest @ ..] = &*block else { return false };
        let (StatementKind::Choose(item, Generator::Cells(cells)), StatementKind::Choose(_, Generator::Items(ways))) =
            (&first.kind, &second.kind)
        else {
            return false;
        };
        let is_plain = |expr| matches!(self.effects(Part::Expr(expr)), Effects { fails: false, loops: false, .. });
        let pays = ways.ty == build::list_of(Type::Direction)
            && is_plain(cells)
            && is_plain(ways)
            && !self.reads(ways, *item)
            && self.narrow(*item, &mut cells.clone(), &mut leading_conditions(rest));
        block.swap(0, usize::from(pays));
        pays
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
