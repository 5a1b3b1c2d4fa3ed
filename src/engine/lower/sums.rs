//! Sums over cells: read from the state, brought up to date by the cells that a move changed, or added up.

use super::Lowerer;
use super::control::{Env, Slot};
use super::generators::Items;
use super::layers::Tiles;
use super::sets::Set;
use super::symbol::Symbol;
use crate::engine::Optimisation;
use crate::engine::cell_sum::CellSum;
use crate::engine::program::Value;
use crate::ir::{Aggregate, MAX_INT};

impl<'a> Lowerer<'a> {
    /// The sum, if the state keeps it or its terms can come from a table.
    pub(super) fn cell_sum(&mut self, sum: &'a Aggregate) -> Option<Value> {
        let layer = CellSum::layer_of(self.analysis, sum)?;
        let (layout, tiles) = (self.layout, self.tiles(layer));
        if let Some(index) = layout.sums.iter().position(|(cell_sum, _)| cell_sum.is_written_as(sum)) {
            return Some(tiles.sum(index).unwrap_or_else(|| self.add_up(&layout.sums[index].0, &tiles)));
        }
        self.tuning.allows(Optimisation::Tables).then_some(())?;
        let cell_sum =
            CellSum::new(self.game, &layout.geometry, layout.palette(layer), layer, sum, &mut self.allowance)?;
        Some(self.add_up(&cell_sum, &tiles))
    }

    pub(super) fn add_up(&mut self, cell_sum: &CellSum, tiles: &Tiles) -> Value {
        let (code, planes) = (self.code, self.layout.palette(tiles.layer).planes);
        let needs_tile = cell_sum.terms.iter().step_by(1 << planes).all(|&term| term == 0);
        let cells = if needs_tile { self.occupied(tiles) } else { self.sets.board() };
        self.sum_over(cell_sum, cells, code.value(0), |this, cell| this.term_in(cell_sum, tiles, cell))
    }

    /// Mends the sums that the statements since `before` have not kept up themselves.
    pub(super) fn update_sums(&mut self, before: &Env) {
        let (code, sets) = (self.code, self.sets);
        for (index, (cell_sum, _)) in self.layout.sums.iter().enumerate() {
            let (mut new, Symbol::Layer(old)) = (self.tiles(cell_sum.layer), &before[&Slot::Layer(cell_sum.layer)])
            else {
                unreachable!("a layer's slot holds tiles")
            };
            if let (None, Some(start)) = (new.sum(index), old.sum(index)) {
                let changed =
                    sets.union(self.planes(old).into_iter().zip(self.planes(&new)).map(|(a, b)| sets.xor(a, b)));
                let sum = self.sum_over(cell_sum, changed, start, |this, cell| {
                    code.subtract(this.term_in(cell_sum, &new, cell), this.term_in(cell_sum, old, cell))
                });
                new.sums.push((index, sum));
                self.set_tiles(new);
            }
        }
    }

    fn term_in(&self, cell_sum: &CellSum, tiles: &Tiles, cell: Value) -> Value {
        self.term(cell_sum, cell, self.plane_code(tiles, cell))
    }

    /// `start` and the terms of these cells, which together make the sum.
    fn sum_over(
        &mut self,
        cell_sum: &CellSum,
        cells: Set,
        start: Value,
        term: impl Fn(&Self, Value) -> Value,
    ) -> Value {
        let (code, total) = (self.code, self.counter(start, -MAX_INT * MAX_INT, MAX_INT * MAX_INT));
        self.each(&Items::Cells { cells, ordered: false }, cell_sum.item, &[total], &mut |this, _| {
            let term = term(this, this.env[&Slot::Local(cell_sum.item)].word());
            this.set_word(total, code.add(this.env[&total].word(), term));
        });
        code.assume(self.take(total).word(), cell_sum.least, cell_sum.most)
    }
}

impl Tiles {
    /// The sum with this index in the layout, if it is up to date.
    pub(super) fn sum(&self, index: usize) -> Option<Value> {
        self.sums.iter().find(|kept| kept.0 == index).map(|kept| kept.1)
    }
}
