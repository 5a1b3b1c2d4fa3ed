//! Reaching into code to change it.

use crate::ir::{Expr, ExprKind, Generator, Statement, StatementKind};

impl Generator {
    fn operands_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Cells(one) | Self::Items(one) | Self::Groups { directions: one, .. } => vec![one],
            Self::Regions { cells: a, directions: b } | Self::Range(a, b) => vec![a, b],
            Self::Colours(_) => Vec::new(),
        }
    }
}

impl Expr {
    pub(super) fn operands_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ExprKind::Join(parts)
            | ExprKind::List(parts)
            | ExprKind::Call(_, parts)
            | ExprKind::Abstract(_, parts)
            | ExprKind::Builtin(_, parts) => parts.iter_mut().collect(),
            ExprKind::If(parts) => parts.iter_mut().collect(),
            ExprKind::Aggregate(fold) => {
                let parts = fold.filter.iter_mut().chain([&mut fold.body]).chain(&mut fold.otherwise);
                fold.generator.operands_mut().into_iter().chain(parts).collect()
            }
            ExprKind::Matching(matching) => {
                let sides = matching.sides.iter_mut();
                let sides = sides.flat_map(|side| side.generator.operands_mut().into_iter().chain(&mut side.filter));
                sides.chain([&mut matching.cost]).collect()
            }
            ExprKind::Int(_)
            | ExprKind::Bool(_)
            | ExprKind::Colour(_)
            | ExprKind::Direction(_)
            | ExprKind::Text(_)
            | ExprKind::Constant(_)
            | ExprKind::Variable(_)
            | ExprKind::Local(_)
            | ExprKind::Tile(_) => Vec::new(),
        }
    }

    /// Visits all that is within it, and then itself.
    pub(super) fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.operands_mut().into_iter().for_each(|operand| operand.walk_mut(visit));
        visit(self);
    }
}

impl Statement {
    /// Its own expressions, and its blocks.
    pub(super) fn operands_mut(&mut self) -> (Vec<&mut Expr>, Vec<&mut Vec<Self>>) {
        let exprs = match &mut self.kind {
            StatementKind::If(condition, yes, no) => return (vec![condition], vec![yes, no]),
            StatementKind::For(_, generator, body) => return (generator.operands_mut(), vec![body]),
            StatementKind::While(condition, body) => return (vec![condition], vec![body]),
            StatementKind::Settle(body) => return (Vec::new(), vec![body]),
            StatementKind::Let(_, one)
            | StatementKind::Assign(_, one)
            | StatementKind::Store(_, one)
            | StatementKind::Require(one, None)
            | StatementKind::Return(Some(one))
            | StatementKind::Fall { direction: one, .. }
            | StatementKind::Recolour { colour: one, .. }
            | StatementKind::Gain(one)
            | StatementKind::Notation(one) => vec![one],
            StatementKind::Put { colour: a, cells: b, .. }
            | StatementKind::Require(a, Some(b))
            | StatementKind::Exchange { a, b, .. }
            | StatementKind::Shift { cells: a, direction: b, .. } => vec![a, b],
            StatementKind::Choose(_, generator) => generator.operands_mut(),
            StatementKind::Call(_, arguments) => arguments.iter_mut().collect(),
            StatementKind::Return(None)
            | StatementKind::Break
            | StatementKind::Pack(_)
            | StatementKind::Transform(_)
            | StatementKind::Win
            | StatementKind::Lose => Vec::new(),
        };
        (exprs, Vec::new())
    }

    /// Visits the statements within it, and then itself.
    pub(super) fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.operands_mut().1.into_iter().flatten().for_each(|inner| inner.walk_mut(visit));
        visit(self);
    }

    pub(super) fn walk_exprs_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.walk_mut(&mut |statement| statement.operands_mut().0.into_iter().for_each(|expr| expr.walk_mut(visit)));
    }
}
