//! Layers whose few pieces are kept as cells: reading them, moving them, and sliding among them.

use super::Lowerer;
use super::control::{Label, Slot};
use super::layers::Packing;
use super::sets::Set;
use crate::engine::program::{Known, ValueId};
use crate::ir::{DirectionId, LayerId};

impl Lowerer<'_> {
    pub(super) fn known_piece(&self) -> Known {
        Known::up_to(self.layout.geometry.span() - 1)
    }

    fn piece_codes(&self, layer: LayerId) -> impl Iterator<Item = usize> {
        self.layout.layers[layer.index()].pieces.iter().map(|piece| piece.code)
    }

    /// The cells of the pieces whose codes are wanted.
    pub(super) fn piece_cells(&self, layer: LayerId, cells: &[ValueId], wanted: impl Fn(usize) -> bool) -> Set {
        let pieces = self.piece_codes(layer).zip(cells).filter(|&(code, _)| wanted(code));
        self.sets.union(pieces.map(|(_, &cell)| self.sets.single(cell)))
    }

    /// The code of the piece in a cell, or 0.
    pub(super) fn piece_at(&self, layer: LayerId, cells: &[ValueId], cell: ValueId) -> ValueId {
        let (code, pieces) = (self.code, self.piece_codes(layer).zip(cells));
        pieces.fold(code.value(0), |other, (colour, &own)| code.select(code.equal(own, cell), colour, other))
    }

    /// The pieces once each has gone to the cell that `to` gives, which must be somewhere.
    pub(super) fn moved_pieces(
        &mut self,
        layer: LayerId,
        cells: &[ValueId],
        mut to: impl FnMut(&mut Self, ValueId) -> ValueId,
    ) -> Packing {
        let (code, codes) = (self.code, self.piece_codes(layer).collect::<Vec<_>>());
        let last = self.known_piece().most;
        let mut cells: Vec<_> = cells.iter().map(|&cell| code.assume(to(self, cell), 0, last)).collect();
        // An insertion sort of like pieces, with no branch.
        for next in 1..cells.len() {
            for place in (0..next).rev().take_while(|&place| codes[place] == codes[next]) {
                let (a, b) = (cells[place], cells[place + 1]);
                (cells[place], cells[place + 1]) = (code.min(a, b), code.max(a, b));
            }
        }
        Packing::Pieces(cells)
    }

    /// Runs `body` for each of some cells that is somewhere, once and from the lowest.
    pub(super) fn each_member(
        &mut self,
        cells: &[ValueId],
        slots: &[Slot],
        body: impl FnOnce(&mut Self, ValueId, Label),
    ) {
        let (code, sets, last) = (self.code, self.sets, self.known_piece().most);
        let previous = self.counter(code.value(-1), -1, last);
        self.repeat(&[slots, &[previous]].concat(), |this, done| {
            let cell = sets.lowest_above(cells, this.env[&previous].word());
            this.jump_unless(sets.is_somewhere(cell), done);
            let cell = code.assume(cell, 0, last);
            body(this, cell, done);
            this.set_word(previous, cell);
        });
        self.take(previous);
    }

    /// Where a slide ends, with no loop, if nothing but a few pieces can cut it short. The cells are numbered along
    /// each line in turn, so it ends at the least of some numbers.
    pub(super) fn slide_among_pieces(&mut self, from: ValueId, direction: ValueId, through: Set) -> Option<ValueId> {
        let (code, game, geometry) = (self.code, self.game, self.layout.geometry);
        let direction = DirectionId(code.constant(direction)? as u16);
        let (open, gaps) = self.sets.constant_with_gaps(through)?;
        let (steps, open) = (self.steps(direction), self.layout.cell_set(&open));
        (!steps.merges && !steps.rings).then_some(())?;

        let mut starts = game.board.clone();
        game.board.iter_ones().filter_map(|cell| game.step(cell, direction)).for_each(|to| starts.set(to, false));
        let line = |start| std::iter::successors(Some(start), |&cell| game.step(cell, direction));
        let numbered: Vec<_> = starts.iter_ones().flat_map(line).collect();
        let (mut numbers, mut ends) = (vec![0; geometry.cells()], vec![0; geometry.cells()]);
        for (number, &cell) in numbered.iter().enumerate().rev() {
            numbers[cell] = number as i64;
            ends[cell] = game.step(cell, direction).filter(|&to| open[to]).map_or(number as i64, |to| ends[to]);
        }
        let [numbers, ends] = [numbers, ends].map(|table| self.by_cell(numbered.len() as i64, |cell| table[cell]));

        let start = self.look_up(&numbers, from);
        let end = gaps.into_iter().fold(self.look_up(&ends, from), |end, gap| {
            let number = self.look_up(&numbers, gap);
            let stops = code.and(code.less(start, number), code.not(self.sets.has(through, gap)));
            code.select(stops, code.min(end, code.subtract(number, 1)), end)
        });
        let bits = numbered.iter().map(|&cell| geometry.bit(cell)).chain([geometry.nowhere()]);
        Some(self.look_up(&bits.map(|bit| bit as i64).collect::<Vec<_>>(), end))
    }
}
