//! Built-ins that are spelled out in terms of others, so that no evaluator needs to know them.

use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, ColourId, DirectionId, Expr, ExprKind, Fold, Generator, LayerId, MAX_LIST, TileId, Type};
use crate::syntax::tree::{DeclarationKind, Word, WrittenExpr};
use crate::syntax::{Checked, Mistake};

fn arithmetic(operation: Builtin, a: Expr, b: Expr) -> Expr {
    let span = a.span;
    build::builtin(operation, [a, b], Type::Int, span)
}

fn comparison(operation: Builtin, a: Expr, b: Expr) -> Expr {
    let span = a.span;
    build::builtin(operation, [a, b], Type::Bool, span)
}

fn built_in_directions() -> impl DoubleEndedIterator<Item = DirectionId> {
    (0..DirectionId::BUILT_IN.len() as u16).map(DirectionId)
}

/// The row step and the column step of a built-in direction.
fn steps(id: DirectionId) -> (i64, i64) {
    let (_, down, right) = DirectionId::BUILT_IN[id.index()];
    (down, right)
}

/// A binary search among colours that are sorted by their numbers.
fn with_number(colours: &[(i64, ColourId)], layer: LayerId, number: &Expr) -> Expr {
    let span = number.span;
    let (low, high) = colours.split_at(colours.len() / 2);
    let (middle, colour) = (build::int(high[0].0, span), high[0].1);
    if low.is_empty() {
        let [yes, no] = [colour, ColourId::EMPTY].map(|id| build::colour(id, layer, span));
        return build::choice(comparison(Builtin::Equal, number.clone(), middle), yes, no, span);
    }
    let [yes, no] = [low, high].map(|half| with_number(half, layer, number));
    build::choice(comparison(Builtin::Less, number.clone(), middle), yes, no, span)
}

impl<'a> Checker<'a> {
    /// `colour(TILE, n)`.
    pub(super) fn numbered_colour(&mut self, tile: TileId, number: Expr, span: Span) -> Checked<Expr> {
        let tile = &self.script.tiles[tile.index()];
        let layer = tile.layer;
        let mut colours: Vec<_> = tile.colours.iter().map(|&id| (self.script.colours[id.index()].number, id)).collect();
        colours.sort();
        colours.dedup_by_key(|&mut (number, _)| number);
        self.spend(10 * colours.len(), colours.len().ilog2() as usize + 1, span)?;
        // As a call it stays small, and becomes a table.
        self.hidden_call([number], span, |[number]| Expr { span, ..with_number(&colours, layer, &number) })
    }

    /// `LIST + LIST`, both with items of type `item`.
    pub(super) fn joined_lists(&mut self, a: Expr, b: Expr, item: Type, span: Span) -> Checked<Expr> {
        if let (ExprKind::List(a), ExprKind::List(b)) = (&a.kind, &b.kind)
            && a.len() + b.len() <= MAX_LIST
        {
            return Ok(build::list([&a[..], b].concat(), item, span));
        }
        self.spend(20, 4, span)?;
        let counter = self.hidden_local("place", Type::Int);
        let place = self.local(counter, span);
        self.sharing([a, b], span, |[a, b]| {
            let [a_length, b_length] =
                [&a, &b].map(|list| build::builtin(Builtin::Length, [list.clone()], Type::Int, span));
            let from_a = build::builtin(Builtin::Index, [a, place.clone()], item.clone(), span);
            let past_a = arithmetic(Builtin::Subtract, place.clone(), a_length.clone());
            let from_b = build::builtin(Builtin::Index, [b, past_a], item, span);
            let body = build::choice(comparison(Builtin::LessOrEqual, place, a_length.clone()), from_a, from_b, span);
            let places = Generator::Range(build::int(1, span), arithmetic(Builtin::Add, a_length, b_length));
            build::fold(Fold::List, counter, places, None, body, span)
        })
    }

    /// `clockwise(d)` or `anticlockwise(d)`.
    pub(super) fn quarter_turn(&mut self, name: &Word, direction: &'a WrittenExpr, span: Span) -> Checked<Expr> {
        let sense = if name.text == "clockwise" { 1 } else { -1 };
        self.by_direction(name, direction, span, |_, id| {
            let (down, right) = steps(id);
            let turned = built_in_directions().find(|&other| steps(other) == (sense * right, -sense * down));
            Ok(build::direction(turned.expect("the built-in directions are closed under quarter turns"), span))
        })
    }

    /// A list of all cells, from the side that a direction points to. It reads no state, so it is worked out once.
    pub(super) fn front_first(&mut self, name: &Word, direction: &'a WrittenExpr) -> Checked<Expr> {
        use Builtin::{Add, Divide, Multiply, Remainder, Subtract};
        let span = direction.span;
        let int = |number| build::int(number, span);
        let rows = || build::builtin(Builtin::Rows, [], Type::Int, span);
        let columns = || build::builtin(Builtin::Columns, [], Type::Int, span);
        // The row or column that lies `depth` behind the front.
        let behind = |step: i64, depth: Expr, count: Expr| match step {
            1 => arithmetic(Subtract, count, depth),
            _ => arithmetic(Add, depth, int(1)),
        };
        self.by_direction(name, direction, span, |this, id| {
            this.spend(50, 8, span)?;
            let (down, right) = steps(id);
            // The counter runs along each line across the direction; a slanting line has places off the board.
            let counter = this.hidden_local("place", Type::Int);
            let (lines, length) = match (down, right) {
                (_, 0) => (rows(), columns()),
                (0, _) => (columns(), rows()),
                _ => (arithmetic(Add, rows(), columns()), rows()),
            };
            let [line, along] =
                [Divide, Remainder].map(|part| arithmetic(part, this.local(counter, span), length.clone()));
            let across = arithmetic(Add, along.clone(), int(1));
            let (row, column) = match (down, right) {
                (_, 0) => (behind(down, line, rows()), across),
                (0, _) => (across, behind(right, line, columns())),
                _ => {
                    let rows_behind = if down < 0 { along } else { arithmetic(Subtract, rows(), across.clone()) };
                    (across, behind(right, arithmetic(Subtract, line, rows_behind), columns()))
                }
            };
            let cell = build::builtin(Builtin::Cell, [row, column], Type::Cell, span);
            let board = build::builtin(Builtin::Board, [], Type::Set, span);
            let on_board = (down * right != 0).then(|| comparison(Builtin::Contains, board, cell.clone()));
            let places = Generator::Range(int(0), arithmetic(Subtract, arithmetic(Multiply, lines, length), int(1)));
            Ok(build::fold(Fold::List, counter, places, on_board, cell, span))
        })
    }

    /// Chooses among one value for each built-in direction. Any other direction is an error.
    fn by_direction(
        &mut self,
        name: &Word,
        direction: &'a WrittenExpr,
        span: Span,
        value: impl Fn(&mut Self, DirectionId) -> Checked<Expr>,
    ) -> Checked<Expr> {
        let mut direction = self.check(direction, &Type::Direction)?;
        if let ExprKind::Direction(id) = direction.kind {
            if id.index() >= DirectionId::BUILT_IN.len() {
                return Err(Mistake::new(direction.span, format!("`{}` takes only a built-in direction", name.text)));
            }
            return value(self, id);
        }
        self.spend(60, DirectionId::BUILT_IN.len(), span)?;
        if self.declarations.iter().any(|declaration| matches!(declaration.kind, DeclarationKind::Direction { .. })) {
            direction = self.only_built_in(direction)?;
        }
        let cases = built_in_directions().map(|id| Ok((id, value(self, id)?))).collect::<Checked<Vec<_>>>()?;
        self.sharing([direction], span, |[direction]| {
            let mut cases = cases.into_iter().rev();
            let (_, last) = cases.next().expect("there are built-in directions");
            cases.fold(last, |other, (id, value)| {
                let is_this = comparison(Builtin::Equal, direction.clone(), build::direction(id, span));
                build::choice(is_this, value, other, span)
            })
        })
    }

    /// `[d][count(x in around where x == d)]`, which is `d`, or an error for a declared direction.
    fn only_built_in(&mut self, direction: Expr) -> Checked<Expr> {
        let span = direction.span;
        let item = self.hidden_local("direction", Type::Direction);
        let other = self.local(item, span);
        self.sharing([direction], span, |[direction]| {
            let all = Generator::Items(build::directions(&built_in_directions().collect::<Vec<_>>(), span));
            let is_same = comparison(Builtin::Equal, other, direction.clone());
            let count = build::fold(Fold::Sum, item, all, Some(is_same), build::int(1, span), span);
            let alone = build::list(vec![direction], Type::Direction, span);
            build::builtin(Builtin::Index, [alone, count], Type::Direction, span)
        })
    }
}
