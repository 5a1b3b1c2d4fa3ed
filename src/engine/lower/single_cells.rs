//! A `put` or a `shift` of one cell, which leaves a stack whole and keeps the sums up, as an `exchange` does.

use super::Lowerer;
use super::layers::{Packing, TileCount, Tiles};
use crate::bits::set_bits;
use crate::engine::program::ValueId;
use crate::ir::{DirectionId, LayerId};

impl Lowerer<'_> {
    /// Whether working on whole planes would lose something.
    pub(super) fn works_by_cell(&self, layer: LayerId) -> bool {
        let tiles = self.tiles(layer);
        self.spare_cell(layer).is_some() && (matches!(tiles.form, Packing::Stacked(_)) || !tiles.sums.is_empty())
    }

    fn spare_cell(&self, layer: LayerId) -> Option<usize> {
        set_bits(&self.layout.layers[layer.index()].open).next()
    }

    pub(super) fn put_one(&mut self, layer: LayerId, colour: ValueId, cell: ValueId) {
        let (code, sets, tiles, palette) = (self.code, self.sets, self.tiles(layer), self.layout.palette(layer));
        let is_open = match palette.has_still_tiles() {
            true => sets.has(self.open_cells(layer), cell),
            false => sets.is_somewhere(cell),
        };
        let (old, codes) = (self.plane_code(&tiles, cell), 1usize << palette.planes);
        let new = code.select(code.and(is_open, code.less(colour, codes)), code.min(colour, codes - 1), old);
        let sums = tiles.sums.iter().map(|&(index, sum)| {
            let cell_sum = &self.layout.sums[index].0;
            let change = code.subtract(self.term(cell_sum, cell, new), self.term(cell_sum, cell, old));
            (index, code.assume(code.add(sum, change), cell_sum.least, cell_sum.most))
        });
        let sums = sums.collect();
        let Packing::Stacked(word) = tiles.form else {
            self.put(layer, colour, sets.single(cell));
            return self.set_tiles(Tiles { sums, ..self.tiles(layer) });
        };
        let span = self.layout.geometry.span();
        let spread = |bits: usize| set_bits(&[bits as u64]).fold(0i64, |spread, plane| spread | 1 << (plane * span));
        let flipped = self.look_up(&(0..codes).map(spread).collect::<Vec<_>>(), code.xor(old, new));
        let form = Packing::Stacked(code.xor(word, code.shift_left(flipped, cell)));
        let tile_count = if code.constant(colour) == Some(0) { tiles.tile_count } else { TileCount::Unknown };
        self.set_tiles(Tiles { layer, form, sums, tile_count });
    }

    /// An exchange with the cell ahead, which must be empty. With no tile to move, a cell is exchanged with itself.
    pub(super) fn shift_one(&mut self, layer: LayerId, cell: ValueId, direction: ValueId) {
        let (code, sets, tiles) = (self.code, self.sets, self.tiles(layer));
        let known = code.known(direction);
        let merges: Vec<_> = (0..=known.most).map(|id| self.steps(DirectionId(id as u16)).merges.into()).collect();
        self.decline_if(self.look_up(&merges, direction));
        let spare = self.spare_cell(layer).unwrap_or(0);
        let from = code.select(sets.is_somewhere(cell), cell, spare);
        let has_tile = code.is_nonzero(self.plane_code(&tiles, cell));
        let to = code.select(has_tile, self.step(cell, direction), from);
        self.require(sets.is_somewhere(to));
        self.require(code.or(code.equal(self.plane_code(&tiles, to), 0), code.equal(to, from)));
        self.exchange(layer, from, to);
    }
}
