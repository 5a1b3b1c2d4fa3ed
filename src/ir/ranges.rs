//! The values that an integer can have, whatever the level.

use super::{
    Builtin, Expr, ExprKind, FAR, Fold, Generator, MAX_INT, MAX_LIST, MAX_ROUNDS, Part, Statement, StatementKind,
};
use crate::level::MAX_SIDE;

const MOST_CELLS: i64 = (MAX_SIDE * MAX_SIDE) as i64;
const ANY_INT: (i64, i64) = (-MAX_INT, MAX_INT);

/// Those of the results of a script's functions, from which those of any integer follow.
#[derive(Debug, Default)]
pub(super) struct Ranges {
    results: Vec<(i64, i64)>,
}

impl Ranges {
    /// Notes the next function, which can call only earlier ones.
    pub(super) fn add(&mut self, body: &[Statement]) {
        let (mut least, mut most) = (MAX_INT, -MAX_INT);
        Part::Block(body).walk_written(&mut |part| {
            if let Part::Statement(Statement { kind: StatementKind::Return(Some(result)), .. }) = part {
                let (low, high) = self.range(result);
                (least, most) = (least.min(low), most.max(high));
            }
        });
        self.results.push((least, most));
    }

    pub(super) fn most_items(&self, generator: &Generator) -> i64 {
        match generator {
            Generator::Range(first, last) => (self.range(last).1 - self.range(first).0 + 1).max(0),
            _ => MOST_CELLS.max(MAX_LIST as i64),
        }
    }

    pub(super) fn may_overflow(&self, expr: &Expr) -> bool {
        let (least, most) = self.range_before_check(expr);
        least < -MAX_INT || most > MAX_INT
    }

    /// The least and the greatest value of an integer.
    pub(super) fn range(&self, expr: &Expr) -> (i64, i64) {
        let (least, most) = self.range_before_check(expr);
        (least.clamp(-MAX_INT, MAX_INT), most.clamp(-MAX_INT, MAX_INT))
    }

    fn range_before_check(&self, expr: &Expr) -> (i64, i64) {
        use Builtin::{
            Abs, Add, Column, Columns, Distance, Length, Manhattan, Max, Min, Multiply, Power, Row, Rows, Size,
        };
        let corners = |a: &Expr, b: &Expr, apply: fn(i64, i64) -> i64| {
            let ((a, b), (c, d)) = (self.range(a), self.range(b));
            let corners = [apply(a, c), apply(a, d), apply(b, c), apply(b, d)];
            corners.iter().fold((i64::MAX, i64::MIN), |(least, most), &corner| (least.min(corner), most.max(corner)))
        };
        let magnitude = |(least, most): (i64, i64)| most.max(-least);
        match &expr.kind {
            ExprKind::Int(number) => (*number, *number),
            ExprKind::Call(function, _) => self.results[function.index()],
            ExprKind::If(parts) => {
                let (yes, no) = (self.range(&parts[1]), self.range(&parts[2]));
                (yes.0.min(no.0), yes.1.max(no.1))
            }
            ExprKind::Aggregate(sum) if sum.fold == Fold::Sum => {
                let ((least, most), items) = (self.range(&sum.body), self.most_items(&sum.generator).min(MAX_ROUNDS));
                (least.min(0) * items, most.max(0) * items)
            }
            ExprKind::Builtin(builtin, arguments) => match (builtin, &arguments[..]) {
                (Size, _) => (0, MOST_CELLS),
                (Length, _) => (0, MAX_LIST as i64),
                (Row | Column, _) => (0, MAX_SIDE as i64),
                (Rows | Columns, _) => (1, MAX_SIDE as i64),
                (Manhattan | Distance, _) => (0, FAR),
                (Abs, [number]) => (0, magnitude(self.range(number))),
                (Add, [a, b]) => corners(a, b, |a, b| a + b),
                (Builtin::Subtract, [a, b]) => corners(a, b, |a, b| a - b),
                (Multiply, [a, b]) => corners(a, b, |a, b| a * b),
                (Min, [a, b]) => corners(a, b, i64::min),
                (Max, [a, b]) => corners(a, b, i64::max),
                (Power, [base, Expr { kind: ExprKind::Int(2), .. }]) => (0, magnitude(self.range(base)).pow(2)),
                (Power, _) => (i64::MIN, i64::MAX),
                _ => ANY_INT,
            },
            _ => ANY_INT,
        }
    }
}
