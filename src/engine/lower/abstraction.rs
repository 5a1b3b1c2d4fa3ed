//! Asking an abstraction: simplifying the state, and looking it up.

use std::sync::Arc;

use super::control::Slot;
use super::layers::{Packing, Tiles};
use super::symbol::{List, Symbol};
use super::{Exits, Lowerer};
use crate::engine::Optimisation;
use crate::engine::abstraction::{Digits, Ranking, ValueTable};
use crate::engine::cliff::Cliff;
use crate::engine::layout::{Layout, Storage};
use crate::engine::program::{Known, ValueId};
use crate::ir::{AbstractionId, Expr, FAR, LayerId, LocalId, MAX_INT, Part, TileId, Transform, Type, VariableId};
use crate::model::Head;

/// The area is a node's record, whose first word says which table to ask. Gives -1 for no answer.
unsafe extern "C" fn ask((layout, tables): &(Arc<Layout>, Vec<Arc<ValueTable>>), area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let record = unsafe { std::slice::from_raw_parts_mut(area, Head::WORDS + layout.state_words()) };
    tables[record[0] as usize].value(layout, &mut record[Head::WORDS..]).unwrap_or(-1) as u64
}

impl<'a> Lowerer<'a> {
    /// The value of a hint, or 0 where it makes no claim.
    pub(super) fn claim(&mut self, claim: &'a Expr) -> ValueId {
        if !Part::Expr(claim).asks(self.script) {
            return self.word(claim);
        }
        let (result, unanswered, done) = (self.temporary(self.blank(&claim.ty), &claim.ty), self.label(), self.label());
        let (before, outer) = (self.env.clone(), self.exits.unanswered.replace(unanswered));
        let value = self.word(claim);
        self.set_word(result, value);
        self.jump(done);
        self.exits.unanswered = outer;
        self.bind_with(unanswered, &before);
        self.bind(done);
        self.take(result).word()
    }

    pub(super) fn abstract_value(&mut self, id: AbstractionId, arguments: &'a [Expr]) -> ValueId {
        let (code, abstraction) = (self.code, &self.script.abstractions[id.index()]);
        let simplify = &self.script.functions[abstraction.simplify.index()];
        let inputs: Vec<_> =
            simplify.parameters.iter().zip(arguments).map(|(&local, value)| (local, self.expr(value))).collect();
        let choosing =
            || inputs.iter().zip(arguments).zip(&abstraction.constants).filter(|(_, constant)| constant.is_some());
        let tables: Vec<_> = self.shape.tables.of(id).collect();
        let number = tables.iter().enumerate().fold(code.value(-1), |other, (number, (wanted, _))| {
            let same = choosing().zip(*wanted).map(|((((_, given), argument), _), wanted)| {
                self.equal(given, &self.known_symbol(wanted, &argument.ty))
            });
            code.select(same.fold(code.value(true), |all, same| code.and(all, same)), number, other)
        });

        // Outside a claim there is no neutral answer, so the reference evaluator judges the state as a whole.
        let (real, outer, declined) = (self.env.clone(), self.exits, self.label());
        let unanswered = outer.unanswered.unwrap_or(declined);
        self.exits = Exits { refused: Some(unanswered), ..outer };
        self.require(code.not(code.less(number, 0)));
        let was_before_move = std::mem::take(&mut self.is_before_move);
        let was_simplifying = std::mem::replace(&mut self.is_simplifying, true);
        let only = code.constant(number).and_then(|number| tables.get(number as usize)).map(|(_, table)| *table);
        let value = match only.and_then(|table| Some((table, table.ranking()?))) {
            Some((table, ranking)) => {
                self.env.extend(inputs.iter().map(|(local, symbol)| (Slot::Local(*local), symbol.clone())));
                let in_place =
                    self.tuning.allows(Optimisation::Tables).then(|| self.rank_in_place(&simplify.body, ranking));
                let rank = in_place.flatten().unwrap_or_else(|| {
                    self.run(simplify, &inputs);
                    self.rank_of_state(ranking)
                });
                self.entry(table, code.min(rank, ranking.size))
            }
            None => {
                self.run(simplify, &inputs);
                let area = code.scratch(Head::WORDS + self.layout.state_words());
                self.write_position(self.frame_address(code.value(area)), [number; Head::WORDS], &[]);
                let job = (self.shape.layout.clone(), tables.iter().map(|&(_, table)| table.clone()).collect());
                let value = code.call(ask, job, area, Known::range(-1, MAX_INT));
                self.require(code.not(code.less(value, 0)));
                code.assume(value, 0, MAX_INT)
            }
        };
        let answered = self.label();
        self.env = real.clone();
        self.jump(answered);
        self.bind(declined);
        code.decline_for(Cliff::UnansweredAbstraction, code.value(true));
        self.bind(answered);
        (self.env, self.exits) = (real, outer);
        (self.is_before_move, self.is_simplifying) = (was_before_move, was_simplifying);
        value
    }

    /// As [`Ranking::rank`].
    fn rank_of_state(&mut self, ranking: &Ranking) -> ValueId {
        let (code, sets) = (self.code, self.sets);
        for &(layer, background, count) in &ranking.backgrounds {
            let tiles = self.tiles(layer);
            let others = match background {
                0 => self.occupied(&tiles),
                _ => sets.minus(self.open_cells(layer), self.holding(&tiles, code.value(background))),
            };
            self.require(code.equal(sets.size(others), count));
        }
        let mut index = code.value(0);
        for (digits, weights) in &ranking.digits {
            let mut add = |digit, weights: &[u64]| {
                let weights: Vec<_> = weights.iter().map(|&weight| weight as i64).collect();
                index = code.add(index, self.look_up(&weights, digit));
            };
            match *digits {
                Digits::Pieces { layer, colour } => {
                    let mut rest = self.holding(&self.tiles(layer), code.value(colour));
                    for weights in weights {
                        let cell = sets.lowest(rest);
                        add(cell, weights);
                        rest = sets.without_lowest(rest, cell);
                    }
                }
                Digits::Variable(id) => {
                    let Storage::Word { least, .. } = self.layout.variables[id.index()] else {
                        unreachable!("a digit is a word")
                    };
                    add(code.subtract(self.env[&Slot::Variable(id)].word(), least), &weights[0]);
                }
            }
        }
        index
    }

    /// As [`ValueTable::value`].
    fn entry(&mut self, table: &ValueTable, rank: ValueId) -> ValueId {
        let (code, none) = (self.code, table.no_solution());
        let byte = code.shift_left(rank, (table.entry_bits() / 8).ilog2() as usize);
        let word = code.read(code.add(code.shared_table(table.entries()), code.and(byte, !7u64)), 0, Known::ANY);
        let entry = code.and(code.shift_right(word, code.shift_left(byte, 3)), none + 1);
        self.require(code.not(code.less(none, entry)));
        let is_dead = code.and(code.equal(entry, none), table.header.has_dead_ends);
        code.assume(code.select(is_dead, FAR, entry), 0, MAX_INT)
    }

    pub(super) fn recolour(&mut self, tile: TileId, item: LocalId, colour: &'a Expr) {
        let (code, sets, tile) = (self.code, self.sets, &self.script.tiles[tile.index()]);
        let (tiles, palette) = (self.tiles(tile.layer), self.layout.palette(tile.layer));
        let mut planes = vec![sets.nothing(); palette.planes];
        for old in 1..=palette.moving {
            self.set_word(Slot::Local(item), code.value(old));
            let new = if tile.colours.contains(&palette.colours[old]) { self.word(colour) } else { code.value(old) };
            let new = code.select(code.less(palette.moving, new), 0, new);
            let cells = self.holding(&tiles, code.value(old));
            for (index, plane) in planes.iter_mut().enumerate() {
                *plane = sets.or(*plane, sets.and(cells, sets.all_if(code.and(code.shift_right(new, index), 1))));
            }
        }
        self.env.remove(&Slot::Local(item));
        self.set_tiles(Tiles::unknown(tile.layer, planes));
    }

    pub(super) fn transform(&mut self, transform: Transform) {
        let (code, geometry) = (self.code, self.layout.geometry);
        let Some(images) = self.game.images(transform) else { return self.decline_if(code.value(true)) };
        let shifts = self.shifts(self.game.board.iter_ones().map(|cell| (cell, images[cell])));
        for layer in (0..self.layout.layers.len() as u16).map(LayerId) {
            let tiles = self.tiles(layer);
            let form = match tiles.form {
                Packing::Stacked(word) => {
                    let feet = self.stack_feet(layer);
                    let all_planes = shifts.iter().map(|(&by, mask)| (by, vec![mask[0] * feet])).collect();
                    Packing::Stacked(self.apply_shifts([word].into_iter().collect(), &all_planes).limbs()[0])
                }
                _ => Packing::Planes(
                    self.planes(&tiles).into_iter().map(|plane| self.apply_shifts(plane, &shifts)).collect(),
                ),
            };
            self.set_tiles(Tiles { form, ..Tiles::unknown(layer, Vec::new()) });
        }
        let cells = self.by_cell(geometry.nowhere() as i64, |cell| geometry.bit(images[cell]) as i64);
        for (variable, id) in self.script.variables.iter().zip((0..).map(VariableId)) {
            let image = |symbol: &Symbol, ty: &Type| match ty {
                Type::Cell => Symbol::Word(self.look_up(&cells, symbol.word())),
                Type::Set => Symbol::Set(self.apply_shifts(symbol.set(), &shifts)),
                _ => symbol.clone(),
            };
            let image = match &self.env[&Slot::Variable(id)] {
                Symbol::List(list) => Symbol::List(List {
                    items: list.items.iter().map(|item| image(item, &list.item)).collect(),
                    ..list.clone()
                }),
                symbol => image(symbol, &variable.ty),
            };
            self.env.insert(Slot::Variable(id), image);
        }
    }
}
