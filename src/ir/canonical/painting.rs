//! A loop whose rounds each look at their own cell alone, and paint it, paints whole sets.

use super::Rewriter;
use super::expressions::under;
use crate::ir::Builtin::{Difference, Holding, Intersection, Single, Union};
use crate::ir::{Expr, ExprKind, LocalId, Part, Resource, Statement, StatementKind, Type, build};

impl Rewriter {
    /// Statements that do to all of `cells` what `body` does to the one that is `item`.
    pub(super) fn painted(&mut self, item: LocalId, cells: &Expr, body: &[Statement]) -> Option<Vec<Statement>> {
        let mut whole = Vec::new();
        let cells = self.named(cells.clone(), &mut whole);
        for Statement { kind, span } in body {
            let (condition, yes, no) = match kind {
                StatementKind::If(condition, yes, no) => (condition, yes.clone(), no.clone()),
                &StatementKind::Put { layer, ref colour, cells: ref own } if under(Single, own)?.is_local(item) => {
                    let put = |colour: &Expr, cells: &Expr| Statement {
                        kind: StatementKind::Put { layer, colour: colour.clone(), cells: cells.clone() },
                        span: *span,
                    };
                    let ExprKind::If(parts) = &colour.kind else {
                        whole.push(build::is_plain(colour).then(|| put(colour, &cells))?);
                        continue;
                    };
                    (&parts[0], vec![put(&parts[1], own)], vec![put(&parts[2], own)])
                }
                _ => return None,
            };
            let meeting = self.cells_where(item, condition).filter(|set| self.is_by_cell(set))?;
            let chosen = self.named(self.apply(Intersection, [&cells, &meeting], Type::Set), &mut whole);
            whole.extend(self.painted(item, &chosen, &yes)?);
            whole.extend(self.painted(item, &self.apply(Difference, [&cells, &chosen], Type::Set), &no)?);
        }
        Some(whole)
    }

    /// The set as it is now, whatever is painted later.
    fn named(&mut self, set: Expr, block: &mut Vec<Statement>) -> Expr {
        let (name, span) = (self.new_local(Type::Set), set.span);
        block.push(Statement { kind: StatementKind::Let(name, set), span });
        build::local(name, Type::Set, span)
    }

    /// Whether painting some cells leaves the others in the set or out of it, as they were.
    fn is_by_cell(&self, set: &Expr) -> bool {
        match &set.kind {
            ExprKind::Tile(_) => true,
            ExprKind::Builtin(Holding(_), colour) => build::is_plain(&colour[0]),
            ExprKind::Builtin(Union | Intersection | Difference, sides) => {
                sides.iter().all(|side| self.is_by_cell(side))
            }
            _ => !self.effects(Part::Expr(set)).reads.iter().any(|read| matches!(read, Resource::Layer(_))),
        }
    }
}
