//! Reading and writing the bit planes of a layer.

use std::collections::BTreeSet;

use super::Lowerer;
use super::control::Slot;
use super::sets::Set;
use super::symbol::Symbol;
use crate::bits::low_bits;
use crate::engine::program::ValueId;
use crate::ir::{ColourId, LayerId, TileId};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tiles {
    pub layer: LayerId,
    pub form: Packing,
    /// The sums that the state keeps, by their index in the layout, where they are up to date.
    pub sums: Vec<(usize, ValueId)>,
    pub tile_count: TileCount,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Packing {
    Planes(Vec<Set>),
    /// Planes of which only the cells in the set remain. Removing lazily lets all moves share the colours' sets,
    /// and costs a fall nothing.
    Masked(Vec<Set>, Set),
    /// The planes end to end in one word.
    Stacked(ValueId),
    /// The cell of each of the layout's pieces. Such a layer has this form throughout.
    Pieces(Vec<ValueId>),
}

/// The number of tiles, against that before the move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TileCount {
    AtMost,
    Fewer,
    Unknown,
}

impl Tiles {
    pub fn unknown(layer: LayerId, planes: Vec<Set>) -> Self {
        Self { layer, form: Packing::Planes(planes), sums: Vec::new(), tile_count: TileCount::Unknown }
    }
}

impl Lowerer<'_> {
    pub(super) fn tiles(&self, layer: LayerId) -> Tiles {
        match &self.env[&Slot::Layer(layer)] {
            Symbol::Layer(tiles) => tiles.clone(),
            _ => unreachable!("a layer's slot holds tiles"),
        }
    }

    pub(super) fn set_tiles(&mut self, tiles: Tiles) {
        self.env.insert(Slot::Layer(tiles.layer), Symbol::Layer(tiles));
    }

    /// Replaces a layer by the same tiles in other places.
    pub(super) fn rearrange(&mut self, tiles: &Tiles, planes: Vec<Set>) {
        self.set_tiles(Tiles { tile_count: tiles.tile_count, ..Tiles::unknown(tiles.layer, planes) });
    }

    pub(super) fn open_cells(&self, layer: LayerId) -> Set {
        self.sets.constant(&self.layout.layers[layer.index()].open)
    }

    /// The planes, which may still show removed tiles.
    pub(super) fn raw_planes(&self, tiles: &Tiles) -> Vec<Set> {
        match &tiles.form {
            Packing::Planes(planes) | Packing::Masked(planes, _) => planes.clone(),
            Packing::Pieces(cells) => (0..self.layout.palette(tiles.layer).planes)
                .map(|plane| self.piece_cells(tiles.layer, cells, |code| code >> plane & 1 == 1))
                .collect(),
            Packing::Stacked(word) => {
                let (code, layer) = (self.code, &self.layout.layers[tiles.layer.index()]);
                let plane =
                    |index| code.and(code.shift_right(*word, index * self.layout.geometry.span()), layer.open[0]);
                (0..layer.palette.planes).map(|index| Set::from_iter([plane(index)])).collect()
            }
        }
    }

    /// Those of the cells that have not been emptied since the raw planes were right.
    fn remaining(&self, tiles: &Tiles, cells: Set) -> Set {
        if let Packing::Masked(_, stay) = tiles.form { self.sets.and(cells, stay) } else { cells }
    }

    pub(super) fn planes(&self, tiles: &Tiles) -> Vec<Set> {
        self.raw_planes(tiles).into_iter().map(|plane| self.remaining(tiles, plane)).collect()
    }

    /// The cells with moving tiles.
    pub(super) fn occupied(&self, tiles: &Tiles) -> Set {
        match &tiles.form {
            Packing::Masked(_, stay) => *stay,
            Packing::Pieces(cells) => self.piece_cells(tiles.layer, cells, |_| true),
            _ => self.sets.union(self.raw_planes(tiles)),
        }
    }

    pub(super) fn vacant(&self, tiles: &Tiles) -> Set {
        self.sets.minus(self.open_cells(tiles.layer), self.occupied(tiles))
    }

    pub(super) fn same_tiles(&self, a: &Tiles, b: &Tiles) -> ValueId {
        let (code, sets) = (self.code, self.sets);
        match (&a.form, &b.form) {
            (Packing::Stacked(a), Packing::Stacked(b)) => code.equal(*a, *b),
            (Packing::Masked(planes, stay), Packing::Planes(before)) if planes == before => {
                sets.none(sets.xor(*stay, self.occupied(b)))
            }
            (Packing::Pieces(a), Packing::Pieces(b)) => {
                code.equal(a.iter().zip(b).fold(code.value(0), |differ, (&a, &b)| code.or(differ, code.xor(a, b))), 0)
            }
            _ => sets.none(sets.union(self.planes(a).into_iter().zip(self.planes(b)).map(|(a, b)| sets.xor(a, b)))),
        }
    }

    fn still_cells(&self, layer: LayerId, wanted: impl Fn(ColourId) -> bool) -> Vec<u64> {
        let still = self.layout.palette(layer).still.iter().enumerate();
        self.layout
            .geometry
            .mask(still.filter(|&(_, &colour)| colour != ColourId::EMPTY && wanted(colour)).map(|(cell, _)| cell))
    }

    /// The cells that hold the colour with this code.
    pub(super) fn holding(&self, tiles: &Tiles, colour: ValueId) -> Set {
        let (code, sets, palette) = (self.code, self.sets, self.layout.palette(tiles.layer));
        let (planes, known) = (self.raw_planes(tiles), code.known(colour));
        let moving = match known.constant() {
            Some(0) => self.vacant(tiles),
            Some(only) if let Packing::Pieces(cells) = &tiles.form => {
                self.piece_cells(tiles.layer, cells, |code| code == only as usize)
            }
            Some(only) if only as usize <= palette.moving => {
                let (ones, zeros): (Vec<_>, Vec<_>) = (0..planes.len()).partition(|plane| only >> plane & 1 == 1);
                let all = ones.iter().fold(planes[ones[0]], |all, &plane| sets.and(all, planes[plane]));
                // A plane need not be tested where no colour has that bit on top of these.
                let zeros = zeros.into_iter().filter(|plane| (only | 1 << plane) as usize <= palette.moving);
                self.remaining(tiles, zeros.fold(all, |cells, plane| sets.minus(cells, planes[plane])))
            }
            _ => {
                let planes = if known.least > 0 { planes } else { self.planes(tiles) };
                let differ = |(index, &plane): (usize, &Set)| {
                    sets.xor(plane, sets.all_if(code.and(code.shift_right(colour, index), 1)))
                };
                let among = if known.least > 0 { self.occupied(tiles) } else { self.open_cells(tiles.layer) };
                let same = sets.minus(among, sets.union(planes.iter().enumerate().map(differ)));
                sets.and(same, sets.all_if(code.less(colour, 1usize << palette.planes)))
            }
        };
        if known.most < 1 << palette.planes || !palette.has_still_tiles() {
            return moving;
        }
        let table: Vec<_> =
            palette.colours.iter().map(|&colour| self.still_cells(tiles.layer, |still| still == colour)).collect();
        sets.or(moving, sets.look_up(&table, colour))
    }

    /// The cells with moving colours of a tile.
    pub(super) fn moving_cells(&self, tile: TileId) -> Set {
        let tile = &self.script.tiles[tile.index()];
        let (tiles, palette) = (self.tiles(tile.layer), self.layout.palette(tile.layer));
        let (inside, outside): (Vec<_>, Vec<_>) =
            (1..=palette.moving).partition(|&code| tile.colours.contains(&palette.colours[code]));
        let cells =
            |codes: &[usize]| self.sets.union(codes.iter().map(|&code| self.holding(&tiles, self.code.value(code))));
        if inside.len() <= outside.len() {
            cells(&inside)
        } else {
            self.sets.minus(self.occupied(&tiles), cells(&outside))
        }
    }

    pub(super) fn tile_cells(&self, id: TileId) -> Set {
        let tile = &self.script.tiles[id.index()];
        self.sets.or(
            self.moving_cells(id),
            self.sets.constant(&self.still_cells(tile.layer, |colour| tile.colours.contains(&colour))),
        )
    }

    /// Sets that between them tell a tile's colours apart.
    pub(super) fn telling_planes(&self, tile: TileId) -> Vec<Set> {
        let tile = &self.script.tiles[tile.index()];
        if tile.colours.len() == 1 {
            return Vec::new();
        }
        let palette = self.layout.palette(tile.layer);
        let still = tile.colours.iter().filter(|&colour| palette.still.contains(colour));
        let still = still.map(|&colour| self.sets.constant(&self.still_cells(tile.layer, |other| other == colour)));
        let moving = tile.colours.iter().filter(|&&colour| palette.is_moving(colour));
        let codes: Vec<_> = moving.map(|&colour| palette.code(colour)).collect();
        // Four colours take three planes, for the sake of the empty cells, but two tell them apart.
        let tells = |&planes: &usize| {
            codes.iter().map(|code| code % (1 << planes)).collect::<BTreeSet<_>>().len() == codes.len()
        };
        let needed = (0..palette.planes).find(tells).unwrap_or(palette.planes);
        self.raw_planes(&self.tiles(tile.layer)).into_iter().take(needed).chain(still).collect()
    }

    /// A one in each plane of a stack, for the cell of bit 0.
    pub(super) fn stack_feet(&self, layer: LayerId) -> u64 {
        (0..self.layout.palette(layer).planes).fold(0, |feet, plane| feet | 1 << (plane * self.layout.geometry.span()))
    }

    /// The code that the planes hold for a cell.
    pub(super) fn plane_code(&self, tiles: &Tiles, cell: ValueId) -> ValueId {
        let (code, span, planes) = (self.code, self.layout.geometry.span(), self.layout.palette(tiles.layer).planes);
        if let Packing::Pieces(cells) = &tiles.form {
            return self.piece_at(tiles.layer, cells, cell);
        }
        let Packing::Stacked(word) = tiles.form else {
            let bits = self
                .planes(tiles)
                .into_iter()
                .enumerate()
                .map(|(index, plane)| code.shift_left(self.sets.has(plane, cell), index));
            return bits.fold(code.value(0), |sum, bit| code.or(sum, bit));
        };
        // One multiplication lines the cell's bits up at the top of the word.
        let gather = (0..planes).fold(0u64, |gather, plane| gather | 1 << (64 - planes + plane - plane * span));
        let bits = code.and(code.shift_right(word, cell), self.stack_feet(tiles.layer));
        let gathered = code.and(code.shift_right(code.multiply(bits, gather), 64 - planes), low_bits(planes));
        code.select(self.sets.is_somewhere(cell), gathered, 0)
    }

    pub(super) fn colour_at(&self, layer: LayerId, cell: ValueId) -> ValueId {
        let palette = self.layout.palette(layer);
        let still = self.look_up(&self.by_cell(0, |cell| palette.code(palette.still[cell]) as i64), cell);
        let moving = self.plane_code(&self.tiles(layer), cell);
        self.code.min(self.code.max(moving, still), palette.colours.len() - 1)
    }

    pub(super) fn put(&mut self, layer: LayerId, colour: ValueId, cells: Set) {
        let (code, sets, tiles) = (self.code, self.sets, self.tiles(layer));
        if code.constant(colour) == Some(0) {
            let takes_tiles = tiles.tile_count != TileCount::Unknown && self.groups.contains(&(cells, tiles.clone()));
            let form = Packing::Masked(self.raw_planes(&tiles), sets.minus(self.occupied(&tiles), cells));
            let tile_count = if takes_tiles { TileCount::Fewer } else { tiles.tile_count };
            return self.set_tiles(Tiles { layer, form, sums: Vec::new(), tile_count });
        }
        // Any other colour that can be put is fixed, and putting that does nothing.
        let is_moving = code.less(colour, 1usize << self.layout.palette(layer).planes);
        let cells = sets.and(sets.and(cells, self.open_cells(layer)), sets.all_if(is_moving));
        let paint = |(index, plane): (usize, Set)| {
            let bit = code.and(code.shift_right(colour, index), 1);
            match code.constant(bit) {
                Some(1) => sets.or(plane, cells),
                _ => sets.or(sets.minus(plane, cells), sets.and(cells, sets.all_if(bit))),
            }
        };
        self.set_tiles(Tiles::unknown(layer, self.planes(&tiles).into_iter().enumerate().map(paint).collect()));
    }

    pub(super) fn exchange(&mut self, layer: LayerId, a: ValueId, b: ValueId) {
        let (code, sets, tiles) = (self.code, self.sets, self.tiles(layer));
        for cell in [a, b] {
            self.require(sets.is_somewhere(cell));
            if self.layout.palette(layer).has_still_tiles() {
                self.require(sets.has(self.open_cells(layer), cell));
            }
        }
        let (at_a, at_b) = (self.plane_code(&tiles, a), self.plane_code(&tiles, b));
        let sums = tiles.sums.iter().map(|&(index, sum)| {
            let cell_sum = &self.layout.sums[index].0;
            let before = code.add(self.term(cell_sum, a, at_a), self.term(cell_sum, b, at_b));
            let after = code.add(self.term(cell_sum, a, at_b), self.term(cell_sum, b, at_a));
            (index, code.assume(code.add(sum, code.subtract(after, before)), cell_sum.least, cell_sum.most))
        });
        let sums = sums.collect();
        let form = if let Packing::Stacked(word) = tiles.form {
            let differ =
                code.and(code.xor(code.shift_right(word, a), code.shift_right(word, b)), self.stack_feet(layer));
            Packing::Stacked(code.xor(word, code.or(code.shift_left(differ, a), code.shift_left(differ, b))))
        } else if let Packing::Pieces(cells) = &tiles.form {
            let swap = |cell| code.select(code.equal(cell, a), b, code.select(code.equal(cell, b), a, cell));
            self.moved_pieces(layer, cells, |_, cell| swap(cell))
        } else {
            let both = sets.and(sets.or(sets.single(a), sets.single(b)), self.open_cells(layer));
            let swap =
                |plane| sets.xor(plane, sets.and(both, sets.all_if(code.xor(sets.has(plane, a), sets.has(plane, b)))));
            Packing::Planes(self.planes(&tiles).into_iter().map(swap).collect())
        };
        self.set_tiles(Tiles { form, sums, ..tiles });
    }
}
