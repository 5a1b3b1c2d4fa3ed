//! Statements that move tiles: shifting, falling and packing.

use super::Lowerer;
use super::control::Slot;
use super::layers::{Packing, Tiles};
use super::sets::Set;
use super::symbol::Symbol;
use crate::bits::Gravity;
use crate::engine::Optimisation;
use crate::engine::analysis::orthogonal;
use crate::engine::cliff::{Cliff, Penalty};
use crate::engine::program::{Known, ValueId};
use crate::ir::{DirectionId, LayerId, Statement, StatementKind, TileId, Type};

impl<'a> Lowerer<'a> {
    /// Moves the tiles in `movers` one step, into cells that are free by then.
    fn carry(&mut self, tiles: &Tiles, movers: Set, direction: ValueId) {
        let (code, sets) = (self.code, self.sets);
        if let Packing::Pieces(cells) = &tiles.form {
            let to = |this: &mut Self, cell| code.select(sets.has(movers, cell), this.step(cell, direction), cell);
            let form = self.moved_pieces(tiles.layer, cells, to);
            return self.set_tiles(Tiles { form, sums: Vec::new(), ..*tiles });
        }
        let planes = self.planes(tiles);
        let carry = |plane| sets.or(sets.minus(plane, movers), self.next(sets.and(plane, movers), direction));
        let planes = planes.into_iter().map(carry).collect();
        self.rearrange(tiles, planes);
    }

    pub(super) fn shift(&mut self, layer: LayerId, cells: Set, direction: ValueId) {
        self.by_direction(direction, &Type::Text, |this, id| {
            let (sets, tiles, direction) = (this.sets, this.tiles(layer), this.code.value(id.index()));
            let merges = this.steps(id).merges;
            this.decline_if(this.code.value(merges));
            let movers = sets.and(cells, this.occupied(&tiles));
            let room = sets.or(this.vacant(&tiles), movers);
            let fixed = sets.minus(cells, this.open_cells(layer));
            if let Some(movers) = sets.possible_cells(movers) {
                this.require(sets.none(fixed));
                for (cell, moves) in movers {
                    let has_room = sets.has(room, this.step(cell, direction));
                    this.require(this.code.or(this.code.not(moves), has_room));
                }
            } else {
                let stuck = sets.minus(movers, this.back(room, direction));
                this.require(sets.none(sets.or(stuck, fixed)));
            }
            this.carry(&tiles, movers, direction);
            Symbol::Unused
        });
    }

    fn is_clear(&self, layer: LayerId) -> bool {
        self.game.board.all() && !self.layout.palette(layer).has_still_tiles()
    }

    /// Whether the board is turned for falls that way, and nothing is in the way.
    fn is_downhill(&self, layer: LayerId, direction: DirectionId) -> bool {
        self.layout.downhill.is_some_and(|downhill| downhill.fall == direction) && self.is_clear(layer)
    }

    /// Whether the kernel can drop this tile, which must be all that moves on its layer.
    fn has_gravity(&self, tile: TileId, direction: DirectionId) -> bool {
        let tile = &self.script.tiles[tile.index()];
        let palette = self.layout.palette(tile.layer);
        self.is_downhill(tile.layer, direction)
            && palette.colours[1..=palette.moving].iter().all(|colour| tile.colours.contains(colour))
    }

    /// Whether these two statements are a fall and a pack that the kernel does at once.
    pub(super) fn falls_and_packs(&self, first: &Statement, second: &Statement) -> bool {
        let (StatementKind::Fall { tile, direction }, StatementKind::Pack(side)) = (&first.kind, &second.kind) else {
            return false;
        };
        self.script.tiles[tile.index()].layer == LayerId::MAIN
            && orthogonal(direction).is_some_and(|direction| self.has_gravity(*tile, direction))
            && self.layout.downhill.is_some_and(|downhill| downhill.pack == *side)
    }

    /// Splits off the fall that opens the body of a `settle`, if the rest only removes tiles. A round in which the rest
    /// changes nothing is then the last that could change anything.
    pub(super) fn split_opening_fall<'s>(&self, body: &'s [Statement]) -> (&'s [Statement], &'s [Statement]) {
        let removes = |it: &Statement| it.kind.removes() || matches!(it.kind, StatementKind::Let(..));
        let opens = body.split_first().is_some_and(|(first, rest)| {
            matches!(&first.kind, StatementKind::Fall { direction, .. } if orthogonal(direction).is_some())
                && rest.iter().all(removes)
        });
        body.split_at(usize::from(opens && self.tuning.allows(Optimisation::Gravity)))
    }

    /// The first fall of a cascade, before anything is removed. Looking for a tile in the air is cheaper than the kernel.
    pub(super) fn unlikely_fall(&mut self, fall: &'a Statement) {
        let is_needed = match &fall.kind {
            StatementKind::Fall { tile, direction }
                if let Some(direction) = orthogonal(direction)
                    && self.has_gravity(*tile, direction) =>
            {
                let _site = self.code.at(fall.span);
                let tiles = self.tiles(self.script.tiles[tile.index()].layer);
                let over_holes = self.back(self.vacant(&tiles), self.code.value(direction.index()));
                self.sets.any(self.sets.and(self.occupied(&tiles), over_holes))
            }
            _ => self.code.value(true),
        };
        self.when(is_needed, |this| this.statements([fall]));
    }

    pub(super) fn gravity(&mut self, layer: LayerId, pack: bool) {
        let (code, sets, tiles) = (self.code, self.sets, self.tiles(layer));
        let planes = self.raw_planes(&tiles);
        let job = Gravity::new(&self.layout.geometry, planes.len(), pack);
        let (area, output, pitch) = (code.scratch(job.area_words()), job.output(), job.pitch);
        for (index, set) in [self.occupied(&tiles)].iter().chain(&planes).enumerate() {
            sets.store_input(area + index * pitch, *set);
        }
        code.call(job.kernel(self.tuning.cpu()), job, area, Known::ANY);
        let fallen = (1..=planes.len()).map(|index| sets.load(code.frame(), area + output + index * pitch));
        self.rearrange(&tiles, fallen.collect());
    }

    /// Shifts the tiles that `movers` picks until it picks none.
    fn drift(&mut self, layer: LayerId, direction: ValueId, movers: impl FnOnce(&mut Self, &Tiles) -> Set) {
        let before = self.tiles(layer);
        self.repeat(&[Slot::Layer(layer)], |this, done| {
            let tiles = this.tiles(layer);
            let movers = movers(this, &tiles);
            this.jump_if(this.sets.none(movers), done);
            this.carry(&tiles, movers, direction);
        });
        self.set_tiles(Tiles { tile_count: before.tile_count, ..self.tiles(layer) });
    }

    pub(super) fn fall(&mut self, tile: TileId, direction: ValueId) {
        let layer = self.script.tiles[tile.index()].layer;
        self.by_direction(direction, &Type::Text, |this, id| {
            let (steps, direction) = (this.steps(id), this.code.value(id.index()));
            this.decline_if(this.code.value(steps.merges || steps.rings));
            if this.has_gravity(tile, id) {
                this.gravity(layer, false);
            } else {
                this.code.note(Cliff::StepwiseFall, Penalty::inherent_unless(this.is_downhill(layer, id)));
                this.drift(layer, direction, |this, tiles| {
                    this.sets.and(this.moving_cells(tile), this.back(this.vacant(tiles), direction))
                });
            }
            Symbol::Unused
        });
    }

    pub(super) fn pack(&mut self, side: DirectionId) {
        self.decline_if(self.code.value(!self.is_clear(LayerId::MAIN)));
        let direction = self.code.value(side.index());
        let suits_kernel = self.layout.downhill.is_some_and(|downhill| downhill.pack == side);
        self.code.note(Cliff::StepwisePack, Penalty::inherent_unless(suits_kernel));
        self.drift(LayerId::MAIN, direction, |this, tiles| {
            let (sets, occupied) = (this.sets, this.occupied(tiles));
            let full = if matches!(side, DirectionId::LEFT | DirectionId::RIGHT) {
                this.columns_of(occupied)
            } else {
                this.rows_of(occupied)
            };
            sets.and(occupied, this.back(sets.minus(sets.board(), full), direction))
        });
    }
}
