//! Finds whether code reads the state at only one cell of one layer.

use super::analysis::Analysis;
use crate::ir::{Builtin, Expr, ExprKind, LayerId, LocalId, Part, Statement, StatementKind};

pub(super) struct Locality<'a> {
    analysis: Analysis<'a>,
    pub layer: Option<LayerId>,
    /// It asks what the cell holds.
    pub reads_cell: bool,
}

impl<'a> Locality<'a> {
    pub fn new(analysis: Analysis<'a>) -> Self {
        Self { analysis, layer: None, reads_cell: false }
    }

    /// Notes a layer, and says whether it is the only one.
    fn reads_layer(&mut self, layer: LayerId) -> bool {
        *self.layer.get_or_insert(layer) == layer
    }

    /// Whether it depends only on what a cell holds, and on where it is, that the cell is in the set.
    pub fn is_by_cell(&mut self, set: &'a Expr) -> bool {
        let Analysis { script, .. } = self.analysis;
        match &set.kind {
            _ if !self.analysis.reads_state(Part::Expr(set)) => true,
            ExprKind::Tile(tile) => self.reads_layer(script.tiles[tile.index()].layer),
            ExprKind::Builtin(Builtin::Holding(layer), colour) => {
                !self.analysis.reads_state(Part::Expr(&colour[0])) && self.reads_layer(*layer)
            }
            ExprKind::Builtin(Builtin::Union | Builtin::Intersection | Builtin::Difference, sides) => {
                sides.iter().all(|side| self.is_by_cell(side))
            }
            ExprKind::Call(function, arguments) if arguments.is_empty() => {
                matches!(&script.functions[function.index()].body[..],
                    [Statement { kind: StatementKind::Return(Some(set)), .. }] if self.is_by_cell(set))
            }
            _ => false,
        }
    }

    /// `names` are the locals that stand for the sum's cell.
    pub fn is_local(&mut self, part: Part<'a>, names: &[LocalId]) -> bool {
        let script = self.analysis.script;
        let is_item = |expr: &Expr| names.iter().any(|&name| expr.is_local(name));
        let Part::Expr(expr) = part else { return self.are_children_local(part, names) };
        let (is_local, reads_cell) = match (&expr.kind, expr.applied()) {
            _ if !self.analysis.reads_state(part) => (true, false),
            (_, Some((Builtin::At(layer), [item]))) if is_item(item) => (self.reads_layer(layer), true),
            (_, Some((Builtin::Contains, [set, cell]))) if is_item(cell) => (self.is_by_cell(set), true),
            (ExprKind::Call(function, arguments), _) => {
                let function = &script.functions[function.index()];
                let passed = function.parameters.iter().zip(arguments).filter(|(_, argument)| is_item(argument));
                let passed: Vec<_> = passed.map(|(&parameter, _)| parameter).collect();
                let are_local = arguments.iter().all(|argument| self.is_local(Part::Expr(argument), names));
                (are_local && self.is_local(Part::Block(&function.body), &passed), false)
            }
            _ => (self.are_children_local(part, names), false),
        };
        self.reads_cell |= reads_cell;
        is_local
    }

    fn are_children_local(&mut self, part: Part<'a>, names: &[LocalId]) -> bool {
        !self.analysis.is_state(part)
            && part.children(self.analysis.script).into_iter().all(|child| self.is_local(child, names))
    }
}
