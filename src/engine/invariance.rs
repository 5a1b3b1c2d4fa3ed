//! Finds expressions whose value falling and packing cannot change, so that they can be tested first.

use std::collections::HashMap;

use super::analysis::Analysis;
use crate::ir::{Builtin, Expr, ExprKind, Generator, LayerId, LocalId, Part, StatementKind};

/// `lines` is `ColumnsOf` if tiles move only up or down, and `RowsOf` if they move only sideways.
pub(super) fn is_invariant(analysis: Analysis<'_>, expr: &Expr, lines: Option<Builtin>) -> bool {
    InvarianceCheck { analysis, lines, rearranged: HashMap::new() }.is_invariant(Part::Expr(expr))
}

struct InvarianceCheck<'a> {
    analysis: Analysis<'a>,
    lines: Option<Builtin>,
    /// Locals that have been given the cells of some colours of a layer.
    rearranged: HashMap<LocalId, LayerId>,
}

impl<'a> InvarianceCheck<'a> {
    fn is_invariant(&mut self, part: Part<'a>) -> bool {
        match part {
            Part::Generator(Generator::Colours(_)) => return true,
            Part::Statement(statement) => match &statement.kind {
                StatementKind::Call(..) => return false,
                StatementKind::Assign(local, _) if self.rearranged.contains_key(local) => return false,
                StatementKind::Let(local, value) => return self.bind(&[*local], std::slice::from_ref(value)),
                _ => {}
            },
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Variable(_) => return true,
                ExprKind::Local(local) => return !self.rearranged.contains_key(local),
                ExprKind::Builtin(builtin, arguments)
                    if self.ignores_places(*builtin) && self.rearranged_layer(&arguments[0]).is_some() =>
                {
                    return true;
                }
                ExprKind::Call(function, arguments) => {
                    let function = &self.analysis.script.functions[function.index()];
                    return self.bind(&function.parameters, arguments)
                        && self.is_invariant(Part::Block(&function.body));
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

    /// Says whether each value is invariant or else rearranged.
    fn bind(&mut self, locals: &[LocalId], values: &'a [Expr]) -> bool {
        let mut layers = Vec::new();
        for value in values {
            layers.push(self.rearranged_layer(value));
            if layers.last() == Some(&None) && !self.is_invariant(Part::Expr(value)) {
                return false;
            }
        }
        self.rearranged.retain(|local, _| !locals.contains(local));
        self.rearranged.extend(locals.iter().zip(layers).filter_map(|(&local, layer)| Some((local, layer?))));
        true
    }

    /// The layer, if `set` is the cells that hold certain of its colours, which move but are neither made nor lost.
    fn rearranged_layer(&mut self, set: &'a Expr) -> Option<LayerId> {
        match &set.kind {
            ExprKind::Tile(tile) => Some(self.analysis.script.tiles[tile.index()].layer),
            ExprKind::Builtin(Builtin::Holding(layer), colour) => {
                self.is_invariant(Part::Expr(&colour[0])).then_some(*layer)
            }
            ExprKind::Builtin(Builtin::Union | Builtin::Intersection | Builtin::Difference, sides) => {
                let layer = self.rearranged_layer(&sides[1])?;
                (sides[0].applies(Builtin::Board) || self.rearranged_layer(&sides[0])? == layer).then_some(layer)
            }
            ExprKind::Local(local) => self.rearranged.get(local).copied(),
            _ => None,
        }
    }
}
