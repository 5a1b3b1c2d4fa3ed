//! Sums over cells: read from the state, brought up to date by the cells that a move changed, or added up.

use super::Lowerer;
use super::control::{Env, Slot};
use super::layers::Tiles;
use super::sets::Set;
use super::symbol::Symbol;
use crate::engine::Optimisation;
use crate::engine::cell_sum::{CellSum, split_exception};
use crate::engine::cliff::{Cliff, Penalty};
use crate::engine::palette::are_once_each;
use crate::engine::program::{Known, ValueId};
use crate::ir::{Aggregate, Fold, Generator, LayerId};

impl<'a> Lowerer<'a> {
    /// The fold's value, if the state keeps it or its terms can come from a table.
    pub(super) fn cell_sum(&mut self, fold: &'a Aggregate) -> Option<ValueId> {
        let (code, tiles) = (self.code, self.tiles(CellSum::layer_of(self.analysis, fold)?));
        let is_by_tile = !matches!(fold.generator, Generator::Cells(_));
        // A simplified state may lack some tiles.
        let total = if is_by_tile && self.is_simplifying { None } else { self.total(fold, &tiles) };
        if total.is_none() && is_by_tile && self.starts_with_one_of_each(tiles.layer) {
            code.note(Cliff::TileByTile, Penalty::Slower);
        }
        let mut total = total?;
        if let Generator::Cells(set) = &fold.generator
            && let (_, Some(exception)) = split_exception(set)
        {
            let (own, cell) = (self.terms_of(fold)?, self.word(exception));
            total = self.checked(code.subtract(total, self.term_in(&own, &tiles, cell)));
        }
        Some(match fold.fold {
            Fold::Any => code.is_nonzero(total),
            Fold::All => code.equal(total, 0),
            _ => total,
        })
    }

    /// That of all its terms.
    fn total(&mut self, fold: &'a Aggregate, tiles: &Tiles) -> Option<ValueId> {
        let (code, mut kept) = (self.code, self.layout.sums.iter().enumerate());
        let Some((index, sum, part)) = kept.find_map(|(index, (sum, _))| Some((index, sum, sum.part(fold)?))) else {
            (fold.fold == Fold::Sum && self.tuning.allows(Optimisation::Tables)).then_some(())?;
            let sum = self.terms_of(fold)?;
            return Some(self.add_up(&sum, tiles));
        };
        let whole = tiles.sum(index).unwrap_or_else(|| self.add_up(sum, tiles));
        let (spread, above) =
            (part.most - part.least, code.shift_right(code.subtract(whole, sum.least), part.shift as usize));
        Some(code.add(code.assume(code.and(above, Known::range(0, spread).ones), 0, spread), part.least))
    }

    fn terms_of(&mut self, fold: &'a Aggregate) -> Option<CellSum> {
        CellSum::new(self.game, self.layout, self.analysis, fold, &mut self.allowance)
    }

    fn starts_with_one_of_each(&self, layer: LayerId) -> bool {
        let (palette, cells) = (self.layout.palette(layer), &self.game.start.layers[layer.index()]);
        palette.moving > 1 && are_once_each(&palette.colours[1..=palette.moving], cells)
    }

    pub(super) fn add_up(&mut self, cell_sum: &CellSum, tiles: &Tiles) -> ValueId {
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

    /// The term of a sum for a cell that holds this code. The terms of one cell share most of their address.
    pub(super) fn term(&self, cell_sum: &CellSum, cell: ValueId, colour: ValueId) -> ValueId {
        let (code, planes) = (self.code, self.layout.palette(cell_sum.layer).planes);
        let (cell, colour) =
            (code.clamp(cell, 0, self.layout.geometry.nowhere() as i64), code.clamp(colour, 0, (1 << planes) - 1));
        let table = code.table(cell_sum.terms.iter().map(|&term| term as u64).collect());
        let row = code.add(table, code.shift_left(cell, planes + 3));
        let known = Known::spanning(cell_sum.terms.iter().map(|&term| term.into()));
        code.read(code.add(row, code.shift_left(colour, 3)), 0, known)
    }

    fn term_in(&self, cell_sum: &CellSum, tiles: &Tiles, cell: ValueId) -> ValueId {
        self.term(cell_sum, cell, self.plane_code(tiles, cell))
    }

    /// `start` and the terms of these cells, which together make the sum.
    fn sum_over(
        &mut self,
        cell_sum: &CellSum,
        cells: Set,
        start: ValueId,
        term: impl Fn(&Self, ValueId) -> ValueId,
    ) -> ValueId {
        let (code, total) = (self.code, self.counter(start, i64::MIN, i64::MAX));
        self.each_cell(cells, &[total], |this, cell, _| {
            let term = term(this, cell);
            this.set_word(total, code.add(this.env[&total].word(), term));
        });
        code.assume(self.take(total).word(), cell_sum.least, cell_sum.most)
    }
}

impl Tiles {
    /// The sum with this index in the layout, if it is up to date.
    pub(super) fn sum(&self, index: usize) -> Option<ValueId> {
        self.sums.iter().find(|kept| kept.0 == index).map(|kept| kept.1)
    }
}
