//! Built-ins that follow the board's geometry: lines, groups and placements.

use std::collections::BTreeMap;

use super::Lowerer;
use super::sets::Set;
use super::symbol::{List, Symbol};
use crate::bits::{self, Geometry, Groups, Kernel};
use crate::engine::Optimisation;
use crate::engine::program::{Known, ValueId};
use crate::ir::{DirectionId, TileId, Type};

/// Groups that a kernel has left in the frame.
pub(super) struct Found {
    pub start: ValueId,
    pub end: ValueId,
    pub pitch: usize,
}

impl Lowerer<'_> {
    pub(super) fn ray(&mut self, from: Set, direction: ValueId, through: Set) -> Set {
        let first = self.sets.and(self.next(from, direction), through);
        self.spread_by_doubling(first, direction, through)
            .unwrap_or_else(|| self.spread(first, through, &[(direction, self.code.value(true))]))
    }

    /// Straight on through fixed cells, leaps of 1, 2, 4 and so on are one masked shift each, so no loop is needed.
    fn spread_by_doubling(&mut self, mut reached: Set, direction: ValueId, through: Set) -> Option<Set> {
        let (game, geometry) = (self.game, self.layout.geometry);
        let (direction, through) =
            (DirectionId(self.code.constant(direction)? as u16), self.sets.as_constant(through)?);
        let steps = self.steps(direction);
        if steps.forward.len() > 1 || steps.rings || geometry.is_wide() || !self.tuning.allows(Optimisation::Unrolling)
        {
            return None;
        }
        let is_open = |&cell: &usize| through[geometry.bit(cell) / 64] >> (geometry.bit(cell) % 64) & 1 == 1;
        let open = game.board.iter_ones().filter(is_open);
        let mut leaps: BTreeMap<_, _> =
            open.filter_map(|from| Some((from, game.step(from, direction).filter(is_open)?))).collect();
        while !leaps.is_empty() {
            let shifts = self.shifts(leaps.iter().map(|(&from, &to)| (from, to)));
            reached = self.sets.or(reached, self.apply_shifts(reached, &shifts));
            leaps = leaps.iter().filter_map(|(&from, middle)| Some((from, *leaps.get(middle)?))).collect();
        }
        Some(reached)
    }

    pub(super) fn slide(&mut self, from: ValueId, direction: ValueId, through: Set) -> ValueId {
        if let Some(end) = self.slide_among_pieces(from, direction, through) {
            return end;
        }
        let slot = self.temporary(Symbol::Word(from), &Type::Cell);
        self.repeat_warily(&[slot], self.layout.geometry.cells() as i64, |this, done| {
            let ahead = this.step(this.env[&slot].word(), direction);
            this.jump_unless(this.sets.has(through, ahead), done);
            this.set_word(slot, ahead);
        });
        self.take(slot).word()
    }

    /// Spreads a set along rows or columns, by doubling.
    fn smear(&self, set: Set, (down, right): (i64, i64), length: usize) -> Set {
        let (sets, geometry) = (self.sets, self.layout.geometry);
        // Holes in the board must not stop it, so it goes over the whole rectangle.
        let moved = |set: Set, by: i64| {
            let pairs =
                || (0..geometry.cells()).filter_map(|from| Some((from, geometry.offset(from, down * by, right * by)?)));
            let distance =
                pairs().next().map_or(0, |(from, to)| geometry.bit(to) as isize - geometry.bit(from) as isize);
            sets.shifted(set, distance, &geometry.mask(pairs().map(|(_, to)| to)))
        };
        let strides = (0..).map(|power| 1 << power).take_while(|&by| by < length as i64);
        sets.and(strides.fold(set, |set, by| sets.union([set, moved(set, by), moved(set, -by)])), sets.board())
    }

    /// The whole columns that a set touches, or else the whole rows.
    fn lines_of(&self, set: Set, are_columns: bool) -> Set {
        let geometry = self.layout.geometry;
        if geometry.upright && !geometry.is_wide() && geometry.orientation.by_columns == are_columns {
            self.sets.whole_lanes(set)
        } else if are_columns {
            self.smear(set, (1, 0), geometry.rows)
        } else {
            self.smear(set, (0, 1), geometry.columns)
        }
    }

    pub(super) fn columns_of(&self, set: Set) -> Set {
        self.lines_of(set, true)
    }

    pub(super) fn rows_of(&self, set: Set) -> Set {
        self.lines_of(set, false)
    }

    /// Those of `cells` whose partner, which `partner` brings onto them, is among them and alike in every plane.
    fn alike(&self, cells: Set, planes: &[Set], partner: impl Fn(Set) -> Set) -> Set {
        let sets = self.sets;
        sets.minus(
            sets.and(cells, partner(cells)),
            sets.union(planes.iter().map(|&plane| sets.xor(plane, partner(plane)))),
        )
    }

    /// Each direction that the list may hold, and whether it does.
    fn possible_directions(&self, directions: &List) -> BTreeMap<DirectionId, ValueId> {
        let (code, mut possible) = (self.code, BTreeMap::new());
        for (direction, is_listed) in self.listed(directions) {
            for id in code.known(direction).least..=code.known(direction).most {
                let is_held = possible.entry(DirectionId(id as u16)).or_insert(code.value(false));
                *is_held = code.or(*is_held, code.and(is_listed, code.equal(direction, id)));
            }
        }
        possible.retain(|_, is_held| code.constant(*is_held) != Some(0));
        possible
    }

    /// The set after `step` has been applied so many times. It must only grow or only shrink.
    fn iterated(&mut self, set: Set, times: ValueId, step: impl Fn(&Self, Set) -> Set) -> Set {
        const MOST_WRITTEN_OUT: i64 = 16;
        let code = self.code;
        if let Some(times @ ..=MOST_WRITTEN_OUT) = code.constant(times) {
            return (0..times).fold(set, |set, _| step(self, set));
        }
        let (slot, last) =
            (self.temporary(Symbol::Set(set), &Type::Set), code.min(times, self.layout.geometry.cells()));
        self.count(code.value(1), last, &[slot], |this, _, _| {
            let stepped = step(this, this.env[&slot].set());
            this.env.insert(slot, Symbol::Set(stepped));
        });
        self.take(slot).set()
    }

    pub(super) fn runs(&mut self, tile: TileId, length: ValueId, directions: &List) -> Set {
        let (code, sets, cells, planes) = (self.code, self.sets, self.tile_cells(tile), self.telling_planes(tile));
        let mut lines = sets.nothing();
        for (direction, is_held) in self.possible_directions(directions) {
            let steps = self.steps(direction);
            let linked = self.alike(cells, &planes, |set| self.apply_shifts(set, &steps.backward));
            let starts = self.iterated(linked, code.subtract(length, 2), |this, starts| {
                sets.and(linked, this.apply_shifts(starts, &steps.backward))
            });
            let line = self.iterated(starts, code.subtract(length, 1), |this, line| {
                sets.or(line, this.apply_shifts(line, &steps.forward))
            });
            lines = sets.or(lines, sets.select(is_held, line, sets.nothing()));
        }
        sets.select(code.less(length, 2), cells, lines)
    }

    /// For each distance between bits, the cells that are joined to the one so much higher.
    fn links(&mut self, cells: Set, planes: &[Set], directions: &List) -> Vec<(usize, Set)> {
        let (sets, mut lower_ends) = (self.sets, BTreeMap::new());
        for (direction, is_held) in self.possible_directions(directions) {
            let steps = self.steps(direction);
            for (&by, mask) in steps.forward.iter().chain(&steps.backward).filter(|(by, _)| **by < 0) {
                let (possible, held) = lower_ends.entry(by).or_insert((mask.clone(), sets.nothing()));
                possible.iter_mut().zip(mask).for_each(|(ends, word)| *ends |= word);
                *held = sets.or(*held, sets.select(is_held, sets.constant(mask), sets.nothing()));
            }
        }
        let link = |(by, (possible, held)): (isize, (Vec<u64>, Set))| {
            let alike = self.alike(cells, planes, |set| sets.shifted(set, by, &possible));
            (by.unsigned_abs(), if held == sets.constant(&possible) { alike } else { sets.and(alike, held) })
        };
        lower_ends.into_iter().map(link).collect()
    }

    /// Splits `cells` wherever the planes differ. The groups come in reading order only if `ordered`.
    pub(super) fn find_groups(
        &mut self,
        cells: Set,
        planes: &[Set],
        directions: &List,
        least: i64,
        ordered: bool,
    ) -> Found {
        let (code, geometry, links) = (self.code, self.layout.geometry, self.links(cells, planes, directions));
        let job = || {
            Groups::new(&geometry, links.iter().map(|link| link.0).collect(), least.clamp(1, u32::MAX.into()) as u32)
        };
        let (area, pitch) = (code.scratch(job().area_words()), job().pitch);
        for (index, set) in [cells].into_iter().chain(links.iter().map(|link| link.1)).enumerate() {
            self.sets.store(code.frame(), area + index * pitch, set);
        }
        let count = code.call(job().kernel(self.tuning.cpu()), job(), area, Known::up_to(geometry.cells()));
        if ordered {
            code.store(code.frame(), area, count);
            code.call(bits::SORT, (geometry, job()), area, Known::ANY);
        }
        let start = code.add(code.frame(), (area + job().output()) * 8);
        Found { start, end: code.add(start, code.multiply(count, pitch * 8)), pitch }
    }

    pub(super) fn clusters(&mut self, tile: TileId, least: ValueId, directions: &List) -> Set {
        let (code, sets, cells, planes) = (self.code, self.sets, self.tile_cells(tile), self.telling_planes(tile));
        if code.constant(least) == Some(2) {
            let (geometry, links) = (self.layout.geometry, self.links(cells, &planes, directions));
            let both_ends = |(by, link): (usize, Set)| {
                let landing = geometry.mask(self.game.board.iter_ones().filter(|&cell| geometry.bit(cell) >= by));
                sets.or(link, sets.shifted(link, by as isize, &landing))
            };
            return sets.union(links.into_iter().map(both_ends));
        }
        let found = self.find_groups(cells, &planes, directions, code.known(least).least, false);
        let union = self.temporary(Symbol::Set(sets.nothing()), &Type::Set);
        self.each_found(&found, &[union], &mut |this, group, _| {
            let kept = sets.select(code.less(sets.size(group), least), sets.nothing(), group);
            this.env.insert(union, Symbol::Set(sets.or(this.env[&union].set(), kept)));
        });
        self.take(union).set()
    }

    /// Calls a kernel of [`bits`] whose area is room for a set if it `makes_set`, then these symbols.
    fn call_geometric(&self, kernel: Kernel<Geometry>, makes_set: bool, inputs: &[Symbol]) -> Symbol {
        let (code, geometry) = (self.code, self.layout.geometry);
        let area = code.scratch((1 + inputs.len()) * geometry.words);
        let mut offset = area + usize::from(makes_set) * geometry.words;
        for input in inputs {
            offset += self.store_symbol(code.frame(), offset, input);
        }
        let cell = code.call(kernel, geometry, area, self.sets.known_cell());
        if makes_set { Symbol::Set(self.sets.load(code.frame(), area)) } else { Symbol::Word(cell) }
    }

    /// Stores a word or a set, and returns how many words it took.
    pub(super) fn store_symbol(&self, address: ValueId, offset: usize, symbol: &Symbol) -> usize {
        if let Symbol::Set(set) = symbol {
            self.sets.store(address, offset, *set);
            return self.layout.geometry.words;
        }
        self.code.store(address, offset, symbol.word());
        1
    }

    pub(super) fn first(&self, set: Set) -> ValueId {
        let geometry = self.layout.geometry;
        match geometry.is_wide() && !geometry.is_in_reading_order() {
            true => self.call_geometric(bits::FIRST, false, &[Symbol::Set(set)]).word(),
            false => self.sets.end_in_reading_order(set, false),
        }
    }

    pub(super) fn last(&self, set: Set) -> ValueId {
        match self.layout.geometry.is_wide() {
            true => self.call_geometric(bits::LAST, false, &[Symbol::Set(set)]).word(),
            false => self.sets.end_in_reading_order(set, true),
        }
    }

    pub(super) fn translate(&self, set: Set, down: ValueId, right: ValueId) -> Set {
        if let Some((down, right)) = self.code.constant(down).zip(self.code.constant(right)) {
            return self.translated(set, down, right);
        }
        if self.layout.geometry.words == 1 {
            return self.sets.and(self.translated_word(set, down, right), self.sets.board());
        }
        let inputs = [Symbol::Set(set), Symbol::Set(self.sets.board()), Symbol::Word(down), Symbol::Word(right)];
        self.call_geometric(bits::TRANSLATE, true, &inputs).set()
    }

    /// On a board of one word, dropping the cells that would leave the rectangle makes the move a rotation.
    fn translated_word(&self, set: Set, down: ValueId, right: ValueId) -> Set {
        let (code, sets, geometry) = (self.code, self.sets, self.layout.geometry);
        let (mut staying, mut distance) = (set, code.value(0));
        for (by, length, (rows, columns)) in
            [(down, geometry.rows as i64, (1, 0)), (right, geometry.columns as i64, (0, 1))]
        {
            let stays = |by: i64| {
                geometry.mask(
                    (0..geometry.cells()).filter(|&cell| geometry.offset(cell, by * rows, by * columns).is_some()),
                )
            };
            let (by, (across, along)) = (code.clamp(by, -length, length), geometry.turned(rows, columns));
            staying = sets
                .and(staying, sets.look_up(&(-length..=length).map(stays).collect::<Vec<_>>(), code.add(by, length)));
            distance = code.add(distance, code.multiply(by, across * geometry.stride as i64 + along));
        }
        let (word, up, back) = (staying.limbs()[0], code.and(distance, 63), code.and(code.subtract(0, distance), 63));
        Set::from_iter([code.or(code.shift_left(word, up), code.shift_right(word, back))])
    }

    pub(super) fn fits(&mut self, piece: Set, room: Set) -> Set {
        let (code, sets) = (self.code, self.sets);
        if self.layout.geometry.words > 1 {
            return self.call_geometric(bits::FITS, true, &[Symbol::Set(piece), Symbol::Set(room)]).set();
        }
        let anchor = self.first(piece);
        let sites = self.temporary(Symbol::Set(sets.and(room, sets.all_if(sets.any(piece)))), &Type::Set);
        self.each_cell(sets.minus(piece, sets.single(anchor)), &[sites], |this, cell, _| {
            let down = code.subtract(this.row(anchor), this.row(cell));
            let free = this.translated_word(room, down, code.subtract(this.column(anchor), this.column(cell)));
            this.env.insert(sites, Symbol::Set(sets.and(this.env[&sites].set(), free)));
        });
        self.take(sites).set()
    }
}
