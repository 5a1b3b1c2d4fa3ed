//! Finds expressions whose value falling and packing cannot change, so that they can be tested first.

use std::collections::HashSet;

use super::analysis::Analysis;
use crate::ir::{Builtin, Expr, ExprKind, Generator, LocalId, Part, StatementKind};

/// `lines` is `ColumnsOf` if tiles move only up or down, and `RowsOf` if they move only sideways.
pub(super) fn is_invariant(analysis: Analysis<'_>, expr: &Expr, lines: Option<Builtin>) -> bool {
    InvarianceCheck { analysis, lines, rearranged: HashSet::new() }.is_invariant(Part::Expr(expr))
}

struct InvarianceCheck<'a> {
    analysis: Analysis<'a>,
    lines: Option<Builtin>,
    /// Parameters that have been given the cells of some colours.
    rearranged: HashSet<LocalId>,
}

impl<'a> InvarianceCheck<'a> {
    fn is_invariant(&mut self, part: Part<'a>) -> bool {
        match part {
            Part::Generator(Generator::Colours(_)) => return true,
            Part::Statement(statement) if matches!(statement.kind, StatementKind::Call(..)) => return false,
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Variable(_) => return true,
                ExprKind::Local(local) => return !self.rearranged.contains(local),
                ExprKind::Builtin(builtin, arguments)
                    if self.ignores_places(*builtin) && self.is_rearranged(&arguments[0]) =>
                {
                    return true;
                }
                ExprKind::Call(function, arguments) => {
                    let function = &self.analysis.script.functions[function.index()];
                    for (&parameter, argument) in function.parameters.iter().zip(arguments) {
                        if self.is_rearranged(argument) {
                            self.rearranged.insert(parameter);
                        } else if !self.is_invariant(Part::Expr(argument)) {
                            return false;
                        }
                    }
                    return self.is_invariant(Part::Block(&function.body));
                }
                _ => {}
            },
            _ => {}
        }
        !self.analysis.is_state(part)
            && part.children(self.analysis.script).into_iter().all(|child| self.is_invariant(child))
    }

    fn ignores_places(&self, builtin: Builtin) -> bool {
        matches!(builtin, Builtin::Size | Builtin::Any) || Some(builtin) == self.lines
    }

    /// Whether `set` is the cells that hold certain colours, which move but are neither made nor lost.
    fn is_rearranged(&mut self, set: &'a Expr) -> bool {
        match &set.kind {
            ExprKind::Tile(_) => true,
            ExprKind::Builtin(Builtin::Holding(_), arguments) => self.is_invariant(Part::Expr(&arguments[0])),
            ExprKind::Local(local) => self.rearranged.contains(local),
            _ => false,
        }
    }
}
