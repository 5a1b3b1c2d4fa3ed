//! Directions. Any map from cell to cell is a union of masked shifts; a plain direction is just one.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Lowerer;
use super::sets::Set;
use super::symbol::Symbol;
use crate::bits::Mask;
use crate::engine::program::ValueId;
use crate::ir::{DirectionId, Type};
use crate::reference::Cell;

/// Pairs of cells by the distance between their bits, each with the mask of the cells at the end.
pub(super) type Shifts = BTreeMap<isize, Mask>;

pub(super) struct DirectionShifts {
    pub forward: Shifts,
    pub backward: Shifts,
    /// Two cells lead to one.
    pub merges: bool,
    /// Some cell leads back to itself, given that none merge.
    pub rings: bool,
}

impl Lowerer<'_> {
    pub(super) fn shifts(&self, pairs: impl Iterator<Item = (Cell, Cell)>) -> Shifts {
        let geometry = &self.layout.geometry;
        let mut shifts = Shifts::new();
        for (from, to) in pairs.map(|(from, to)| (geometry.bit(from), geometry.bit(to))) {
            shifts.entry(to as isize - from as isize).or_insert_with(|| vec![0; geometry.words])[to / 64] |=
                1 << (to % 64);
        }
        shifts
    }

    pub(super) fn steps(&mut self, direction: DirectionId) -> Rc<DirectionShifts> {
        if let Some(steps) = self.steps.get(&direction) {
            return steps.clone();
        }
        let game = self.game;
        let pairs = || game.board.iter_ones().filter_map(|from| Some((from, game.step(from, direction)?)));
        let mut arrivals = vec![0; self.layout.geometry.cells()];
        pairs().for_each(|(_, to)| arrivals[to] += 1);
        let merges = arrivals.iter().any(|&count| count > 1);
        // Without merges, a cell is on a ring unless a path from some cell that nothing leads to passes it.
        let path = |start| std::iter::successors(Some(start), |&cell| game.step(cell, direction)).count();
        let rings = !merges
            && game.board.iter_ones().filter(|&cell| arrivals[cell] == 0).map(path).sum::<usize>()
                < game.board.count_ones();
        let (forward, backward) = (self.shifts(pairs()), self.shifts(pairs().map(|(from, to)| (to, from))));
        self.steps.entry(direction).or_insert(Rc::new(DirectionShifts { forward, backward, merges, rings })).clone()
    }

    pub(super) fn apply_shifts(&self, set: Set, shifts: &Shifts) -> Set {
        self.sets.union(shifts.iter().map(|(&by, mask)| self.sets.shifted(set, by, mask)))
    }

    /// The set moved by rows and columns, whatever lies between.
    pub(super) fn translated(&self, set: Set, down: i64, right: i64) -> Set {
        let (board, geometry) = (&self.game.board, &self.layout.geometry);
        let pairs = (0..geometry.cells())
            .filter_map(|from| Some((from, geometry.offset(from, down, right).filter(|&to| board[to])?)));
        self.apply_shifts(set, &self.shifts(pairs))
    }

    /// Lowers `case` for each direction that the value can be.
    pub(super) fn by_direction(
        &mut self,
        direction: ValueId,
        ty: &Type,
        mut case: impl FnMut(&mut Self, DirectionId) -> Symbol,
    ) -> Symbol {
        let known = self.code.known(direction);
        if let Some(only) = known.constant() {
            return case(self, DirectionId(only as u16));
        }
        let (result, done) = (self.temporary(self.blank(ty), ty), self.label());
        for id in known.least..=known.most {
            let other = self.label();
            if id < known.most {
                self.jump_unless(self.code.equal(direction, id), other);
            }
            let symbol = case(self, DirectionId(id as u16));
            self.env.insert(result, symbol);
            self.jump(done);
            self.bind(other);
        }
        self.bind(done);
        self.take(result)
    }

    fn stepped(&mut self, set: Set, direction: ValueId, shifts: fn(&DirectionShifts) -> &Shifts) -> Set {
        let moved = self.by_direction(direction, &Type::Set, |this, direction| {
            let steps = this.steps(direction);
            Symbol::Set(this.apply_shifts(set, shifts(&steps)))
        });
        moved.set()
    }

    pub(super) fn next(&mut self, set: Set, direction: ValueId) -> Set {
        match self.sets.members(set).as_deref() {
            Some(&[cell]) => self.sets.single(self.step(cell, direction)),
            _ => self.stepped(set, direction, |steps| &steps.forward),
        }
    }

    pub(super) fn back(&mut self, set: Set, direction: ValueId) -> Set {
        self.stepped(set, direction, |steps| &steps.backward)
    }

    pub(super) fn neighbours(&mut self, set: Set, directions: &[(ValueId, ValueId)]) -> Set {
        let sets = self.sets;
        sets.union(
            directions
                .iter()
                .map(|&(direction, is_listed)| sets.and(self.next(set, direction), sets.all_if(is_listed))),
        )
    }

    /// The cell that `to` gives for a cell and a direction.
    pub(super) fn step_by_table(
        &mut self,
        cell: ValueId,
        direction: ValueId,
        to: impl Fn(Cell, DirectionId) -> Option<Cell>,
    ) -> ValueId {
        let (code, geometry, known) = (self.code, self.layout.geometry, self.code.known(direction));
        let mut table = Vec::new();
        for id in known.least..=known.most {
            table.extend(self.by_cell(geometry.nowhere() as i64, |cell| {
                to(cell, DirectionId(id as u16)).map_or(geometry.nowhere(), |to| geometry.bit(to)) as i64
            }));
        }
        self.look_up(
            &table,
            code.add(code.multiply(code.subtract(direction, known.least), geometry.nowhere() + 1), cell),
        )
    }

    pub(super) fn step(&mut self, cell: ValueId, direction: ValueId) -> ValueId {
        let game = self.game;
        self.step_by_table(cell, direction, |cell, direction| game.step(cell, direction))
    }

    pub(super) fn wrap(&mut self, cell: ValueId, direction: ValueId) -> ValueId {
        let (game, rows, columns) = (self.game, self.game.rows as i64, self.game.columns as i64);
        self.step_by_table(cell, direction, |cell, direction| match DirectionId::BUILT_IN.get(direction.index()) {
            Some((_, down, right)) => {
                let (row, column) = (cell as i64 / columns + down, cell as i64 % columns + right);
                Some((row.rem_euclid(rows) * columns + column.rem_euclid(columns)) as usize)
                    .filter(|&to| game.board[to])
            }
            None => game.step(cell, direction),
        })
    }
}
