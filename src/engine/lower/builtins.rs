//! Operators and built-in functions.

use super::Lowerer;
use super::symbol::Symbol::{self, List, Set, Word};
use crate::engine::program::ValueId;
use crate::ir::{Builtin, DirectionId, Expr, ExprKind, FAR, MAX_INT, Type};
use crate::reference::Cell;

impl Lowerer<'_> {
    /// `call` is the expression itself, for its types.
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Symbol], call: &Expr) -> Symbol {
        let (code, sets, geometry) = (self.code, self.sets, self.layout.geometry);
        match (builtin, arguments) {
            (Builtin::Add, &[Word(a), Word(b)]) => Word(self.checked(code.add(a, b))),
            (Builtin::Subtract, &[Word(a), Word(b)]) => Word(self.checked(code.subtract(a, b))),
            (Builtin::Multiply, &[Word(a), Word(b)]) => Word(self.checked(code.multiply(a, b))),
            (Builtin::Divide, &[Word(a), Word(b)]) => Word(self.divide(a, b).0),
            (Builtin::Remainder, &[Word(a), Word(b)]) => Word(self.divide(a, b).1),
            (Builtin::Power, &[Word(a), Word(b)]) => Word(self.power(a, b)),
            (Builtin::Min, &[Word(a), Word(b)]) => Word(code.min(a, b)),
            (Builtin::Max, &[Word(a), Word(b)]) => Word(code.max(a, b)),
            (Builtin::Abs, &[Word(a)]) => Word(self.abs(a)),
            (Builtin::Less, &[Word(a), Word(b)]) => Word(code.less(a, b)),
            (Builtin::LessOrEqual, &[Word(a), Word(b)]) => Word(code.not(code.less(b, a))),
            (Builtin::Equal, &[Word(cell), _])
                if call.applied().is_some_and(|(_, sides)| sides[1].applies(Builtin::Nowhere)) =>
            {
                Word(code.not(sets.is_somewhere(cell)))
            }
            (Builtin::Equal, [a, b]) => Word(self.equal(a, b)),
            (Builtin::Not, &[Word(truth)]) => Word(code.not(truth)),

            (Builtin::Board, _) => Set(sets.board()),
            (Builtin::Nothing, _) => Set(sets.nothing()),
            (Builtin::Nowhere, _) => Word(code.value(geometry.nowhere())),
            (Builtin::Rows, _) => Word(code.value(geometry.rows)),
            (Builtin::Columns, _) => Word(code.value(geometry.columns)),

            (Builtin::Union, &[Set(a), Set(b)]) => Set(sets.or(a, b)),
            (Builtin::Intersection, &[Set(a), Set(b)]) => Set(sets.and(a, b)),
            (Builtin::Difference, &[Set(a), Set(b)]) => Set(sets.minus(a, b)),
            (Builtin::Size, &[Set(set)]) => {
                let known = self.sizes.iter().find(|known| known.0 == set);
                Word(known.map_or(sets.size(set), |&(_, least, most)| code.assume(sets.size(set), least, most)))
            }
            (Builtin::Any, &[Set(set)]) => Word(sets.any(set)),
            (Builtin::Contains, &[Set(set), Word(cell)]) => Word(sets.has(set, cell)),
            (Builtin::First | Builtin::Last, &[Set(set)]) if let Some(mask) = sets.as_constant(set) => {
                let cells = geometry.cells_of(&mask);
                let end = if builtin == Builtin::First { cells.min() } else { cells.max() };
                Word(code.value(end.map_or(geometry.nowhere(), |cell| geometry.bit(cell))))
            }
            (Builtin::First, &[Set(set)]) => Word(self.first(set)),
            (Builtin::Last, &[Set(set)]) => Word(self.last(set)),
            (Builtin::Single, &[Word(cell)]) => Set(sets.single(cell)),
            (Builtin::Holding(layer), &[Word(colour)]) => Set(self.holding(&self.tiles(layer), colour)),
            (Builtin::At(layer), &[Word(cell)]) => Word(self.colour_at(layer, cell)),
            (Builtin::Number, &[Word(colour)]) => {
                let ExprKind::Builtin(_, arguments) = &call.kind else { unreachable!("this is a call of a built-in") };
                let Type::Colour(layer) = arguments[0].ty else { unreachable!("`number` takes a colour") };
                let numbers =
                    self.layout.palette(layer).colours.iter().map(|colour| self.script.colours[colour.index()].number);
                Word(self.look_up(&numbers.collect::<Vec<_>>(), colour))
            }

            (Builtin::Row, &[Word(cell)]) => Word(self.row(cell)),
            (Builtin::Column, &[Word(cell)]) => Word(self.column(cell)),
            (Builtin::Cell, &[Word(row), Word(column)]) => Word(self.cell(row, column)),
            (Builtin::RowsOf, &[Set(set)]) => Set(self.rows_of(set)),
            (Builtin::ColumnsOf, &[Set(set)]) => Set(self.columns_of(set)),
            (Builtin::RowCells, &[Word(row)]) => self.line(row, geometry.rows, |cell| cell / geometry.columns),
            (Builtin::ColumnCells, &[Word(column)]) => {
                self.line(column, geometry.columns, |cell| cell % geometry.columns)
            }
            (Builtin::Manhattan, &[Word(a), Word(b)]) => {
                let rows = self.abs(code.subtract(self.row(a), self.row(b)));
                let columns = self.abs(code.subtract(self.column(a), self.column(b)));
                Word(code.select(code.and(sets.is_somewhere(a), sets.is_somewhere(b)), code.add(rows, columns), FAR))
            }

            (Builtin::Step, &[Word(cell), Word(direction)]) => Word(self.step(cell, direction)),
            (Builtin::Wrap, &[Word(cell), Word(direction)]) => Word(self.wrap(cell, direction)),
            (Builtin::Next, &[Set(set), Word(direction)]) => Set(self.next(set, direction)),
            (Builtin::Back, &[Set(set), Word(direction)]) => Set(self.back(set, direction)),
            (Builtin::Opposite, &[Word(direction)]) => {
                let opposite = |id| self.game.opposite(DirectionId(id as u16)).map_or(-1, |opposite| opposite.0.into());
                let opposite =
                    self.look_up(&(0..self.script.directions.len()).map(opposite).collect::<Vec<_>>(), direction);
                self.decline_if(code.less(opposite, 0));
                Word(code.max(opposite, 0))
            }
            (Builtin::Neighbours, [Set(set), List(directions)]) => Set(self.neighbours(*set, &self.listed(directions))),
            (Builtin::Flood, [Set(from), Set(through), List(directions)]) => {
                Set(self.flood(*from, *through, directions))
            }
            (Builtin::Ray, &[Set(from), Word(direction), Set(through)]) => Set(self.ray(from, direction, through)),
            (Builtin::Slide, &[Word(from), Word(direction), Set(through)]) => {
                Word(self.slide(from, direction, through))
            }
            (Builtin::Distance, [Set(from), Set(to), Set(through), List(directions)]) => {
                Word(self.distance(std::ptr::from_ref(call).addr(), [*from, *to, *through], directions))
            }
            (Builtin::Runs(tile), [Word(length), List(directions)]) => Set(self.runs(tile, *length, directions)),
            (Builtin::Clusters(tile), [Word(least), List(directions)]) => Set(self.clusters(tile, *least, directions)),
            (Builtin::Translate, &[Set(set), Word(down), Word(right)]) => Set(self.translate(set, down, right)),
            (Builtin::Fits, &[Set(piece), Set(room)]) => Set(self.fits(piece, room)),

            (Builtin::Length, [List(list)]) => Word(list.length),
            (Builtin::Index, [List(list), Word(index)]) => {
                self.decline_if(code.is_outside(*index, 1, list.length));
                self.item(list, code.subtract(*index, 1))
            }
            (Builtin::Replace, [List(list), Word(index), item]) => {
                self.decline_if(code.is_outside(*index, 1, list.length));
                List(self.replace(list, code.subtract(*index, 1), item))
            }
            (Builtin::Prepend, [List(list), item]) => List(self.prepend(list, item.clone())),
            (Builtin::Append, [List(list), item]) => List(self.append(list, item.clone())),
            (Builtin::DropFirst, [List(list)]) => List(self.drop_first(list)),
            (Builtin::DropLast, [List(list)]) => List(self.drop_last(list)),
            (_, [Word(grid), others @ ..]) => self.of_grid(builtin, *grid, others, &call.ty),
            _ => unreachable!("the checker allowed {builtin:?} on {arguments:?}"),
        }
    }

    /// The number, which is an error outside the range of integers.
    pub(super) fn checked(&self, number: ValueId) -> ValueId {
        self.within(number, -MAX_INT, MAX_INT)
    }

    pub(super) fn within(&self, number: ValueId, least: i64, most: i64) -> ValueId {
        self.decline_if(self.code.is_outside(number, least, most));
        self.code.assume(number, least, most)
    }

    fn abs(&self, number: ValueId) -> ValueId {
        self.code.assume(self.code.max(number, self.code.subtract(0, number)), 0, MAX_INT)
    }

    /// The quotient, rounded down, and the remainder.
    fn divide(&self, dividend: ValueId, divisor: ValueId) -> (ValueId, ValueId) {
        let code = self.code;
        self.decline_if(code.equal(divisor, 0));
        let truncated = code.quotient(dividend, divisor);
        let rest = code.subtract(dividend, code.multiply(truncated, divisor));
        let rounds_up = code.and(code.less(code.xor(dividend, divisor), 0), code.is_nonzero(rest));
        let remainder = code.add(rest, code.select(rounds_up, divisor, 0));
        let known = code.known(divisor);
        let quotient = code.assume(code.subtract(truncated, rounds_up), -MAX_INT, MAX_INT);
        (quotient, code.assume(remainder, (known.least + 1).min(0), (known.most - 1).max(0)))
    }

    fn power(&mut self, base: ValueId, exponent: ValueId) -> ValueId {
        let code = self.code;
        if let Some(times @ 0..=8) = code.constant(exponent) {
            return (0..times).fold(code.value(1), |power, _| self.checked(code.multiply(power, base)));
        }
        let power = self.temporary(Word(code.value(1)), &Type::Int);
        let left = self.counter(self.within(exponent, 0, 4096), 0, 4096);
        self.repeat(&[power, left], |this, done| {
            let (so_far, times) = (this.env[&power].word(), this.env[&left].word());
            this.jump_if(code.equal(times, 0), done);
            this.set_word(power, this.checked(code.multiply(so_far, base)));
            this.set_word(left, code.subtract(times, 1));
        });
        self.take(left);
        self.take(power).word()
    }

    pub(super) fn row(&self, cell: ValueId) -> ValueId {
        self.look_up(&self.by_cell(0, |cell| (cell / self.game.columns) as i64 + 1), cell)
    }

    pub(super) fn column(&self, cell: ValueId) -> ValueId {
        self.look_up(&self.by_cell(0, |cell| (cell % self.game.columns) as i64 + 1), cell)
    }

    fn cell(&self, row: ValueId, column: ValueId) -> ValueId {
        let (code, geometry) = (self.code, self.layout.geometry);
        // A rim of `nowhere` round the table catches whatever is off the board.
        let width = geometry.columns + 2;
        let entry = |index: usize| {
            geometry
                .offset(0, (index / width) as i64 - 1, (index % width) as i64 - 1)
                .filter(|&cell| self.game.board[cell])
        };
        let table = (0..(geometry.rows + 2) * width)
            .map(|index| entry(index).map_or(geometry.nowhere(), |cell| geometry.bit(cell)) as i64);
        let (row, column) = (code.clamp(row, 0, geometry.rows as i64 + 1), code.clamp(column, 0, width as i64 - 1));
        self.look_up(&table.collect::<Vec<_>>(), code.add(code.multiply(row, width), column))
    }

    /// The row or column with this number.
    fn line(&self, number: ValueId, count: usize, line_of: impl Fn(Cell) -> usize) -> Symbol {
        let cells =
            |number| self.layout.geometry.mask(self.game.board.iter_ones().filter(|&cell| line_of(cell) + 1 == number));
        Set(self
            .sets
            .look_up(&(0..count + 2).map(cells).collect::<Vec<_>>(), self.code.clamp(number, 0, count as i64 + 1)))
    }
}
