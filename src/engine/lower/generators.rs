//! Loops over cells, groups, colours, numbers and lists.

use super::control::{Label, Slot};
use super::layers::Tiles;
use super::sets::Set;
use super::spatial::Found;
use super::symbol::{List, Symbol};
use super::{LARGE_PROGRAM, Lowerer};
use crate::bits::set_bits;
use crate::engine::Optimisation;
use crate::engine::program::ValueId;
use crate::ir::{Builtin, Expr, ExprKind, Generator, LayerId, LocalId, MAX_LIST, MAX_ROUNDS, TileId, Type};

/// A generator whose arguments have been evaluated.
pub(super) enum Items {
    /// Each with the truth value that says whether it is one.
    Written(Vec<(Symbol, ValueId)>),
    /// From the lowest bit.
    Cells(Set),
    /// Cells, and the order in which their bits come.
    Ranked(Set, Vec<usize>),
    /// With the tiles that they are groups of, if all those can be removed.
    Groups(Found, Option<Tiles>),
    Colours(List, Tiles),
    Range(ValueId, ValueId),
    List(List),
}

/// What a loop needs of its items.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// They must come in the language's order.
    pub ordered: bool,
    /// The body is small enough to write out many times.
    pub small_body: bool,
    /// Smaller groups are of no use.
    pub least_size: i64,
}

impl<'a> Lowerer<'a> {
    pub(super) fn items(&mut self, generator: &'a Generator, needs: Needs) -> Items {
        let code = self.code;
        let room = self.tuning.allows(Optimisation::Unrolling) && code.size() < LARGE_PROGRAM;
        let writes_out = |count: usize| count <= 1 || room && count <= if needs.small_body { 64 } else { 2 };
        match generator {
            Generator::Cells(cells) if needs.ordered && !self.layout.geometry.is_in_reading_order() => {
                let bits = self.game.board.iter_ones().map(|cell| self.layout.geometry.bit(cell)).collect();
                Items::Ranked(self.expr(cells).set(), bits)
            }
            Generator::Cells(cells) => Items::Cells(self.expr(cells).set()),
            Generator::Groups { tile, directions } => {
                let (directions, cells) = (self.expr(directions), self.tile_cells(*tile));
                let found = self.find_groups(
                    cells,
                    &self.telling_planes(*tile),
                    directions.list(),
                    needs.least_size,
                    needs.ordered,
                );
                Items::Groups(
                    found,
                    (cells == self.moving_cells(*tile)).then(|| self.tiles(self.script.tiles[tile.index()].layer)),
                )
            }
            Generator::Regions { cells: set, directions } => {
                let (cells, directions) = (self.expr(set).set(), self.expr(directions));
                let found = self.find_groups(cells, &[], directions.list(), needs.least_size, needs.ordered);
                Items::Groups(found, self.removable_layer(set).map(|layer| self.tiles(layer)))
            }
            Generator::Colours(tile) => {
                let (colours, tiles) = self.possible_colours(*tile);
                let with_presence =
                    |colour: &Symbol| (colour.clone(), self.sets.any(self.holding(&tiles, colour.word())));
                if writes_out(colours.items.len()) {
                    Items::Written(colours.items.iter().map(with_presence).collect())
                } else {
                    Items::Colours(colours, tiles)
                }
            }
            Generator::Range(first, last) => {
                let (first, last) = (self.word(first), self.word(last));
                self.decline_if(code.less(MAX_ROUNDS - 1, code.subtract(last, first)));
                match code.constant(first).zip(code.constant(last)) {
                    Some((first, last)) if writes_out((last + 1 - first).max(0) as usize) => Items::Written(
                        (first..=last).map(|number| (Symbol::Word(code.value(number)), code.value(true))).collect(),
                    ),
                    _ => Items::Range(first, last),
                }
            }
            Generator::Items(list) => {
                let list = self.expr(list).list().clone();
                // A direction that is known makes each step one shift.
                if writes_out(list.items.len()) || room && list.item == Type::Direction && list.items.len() <= 8 {
                    Items::Written(
                        list.items
                            .iter()
                            .enumerate()
                            .map(|(index, item)| (item.clone(), code.less(index, list.length)))
                            .collect(),
                    )
                } else {
                    Items::List(list)
                }
            }
        }
    }

    /// The layer, if the set is that of a tile or of a named colour, and all its cells can be emptied.
    fn removable_layer(&self, set: &Expr) -> Option<LayerId> {
        match &set.kind {
            ExprKind::Tile(tile) => {
                (self.tile_cells(*tile) == self.moving_cells(*tile)).then(|| self.script.tiles[tile.index()].layer)
            }
            ExprKind::Builtin(Builtin::Holding(layer), colour) => {
                let palette = self.layout.palette(*layer);
                let (least, most) = match colour[0].kind {
                    ExprKind::Colour(id) => (palette.code(id) as i64, palette.code(id) as i64),
                    ExprKind::Local(id) => {
                        let known = self.code.known(self.env[&Slot::Local(id)].word());
                        (known.least, known.most)
                    }
                    _ => return None,
                };
                (least > 0 && most <= palette.moving as i64).then_some(*layer)
            }
            _ => None,
        }
    }

    /// The items, if they are few enough and the same in every state.
    pub(super) fn constant_items(&mut self, generator: &'a Generator) -> Option<List> {
        let items = self.items(generator, Needs { ordered: false, small_body: true, least_size: 1 });
        self.as_constants(&items, generator)
    }

    /// Items for a loop that is not written out. Going through a list is quicker than picking cells out of a set.
    pub(super) fn looped_items(&mut self, generator: &'a Generator) -> Items {
        let items = self.items(generator, Needs { ordered: false, small_body: false, least_size: 1 });
        self.as_constants(&items, generator).map_or(items, Items::List)
    }

    fn as_constants(&self, items: &Items, generator: &Generator) -> Option<List> {
        let (code, word) = (self.code, |number: i64| Symbol::Word(self.code.value(number)));
        let ty = match generator {
            Generator::Cells(_) => &Type::Cell,
            Generator::Range(..) => &Type::Int,
            Generator::Items(Expr { ty: Type::List(item), .. }) => item,
            _ => return None,
        };
        let symbols = match items {
            Items::Cells(cells) => set_bits(&self.sets.as_constant(*cells)?).map(|bit| word(bit as i64)).collect(),
            &Items::Range(first, last) if self.most_items(items) <= MAX_LIST as i64 => {
                (code.constant(first)?..=code.constant(last)?).map(word).collect()
            }
            Items::List(list) => list.items.get(..code.constant(list.length)? as usize)?.to_vec(),
            Items::Written(items) if items.iter().all(|item| code.constant(item.1) == Some(1)) => {
                items.iter().map(|item| item.0.clone()).collect()
            }
            _ => return None,
        };
        let list = self.list_of(symbols, ty);
        list.items.iter().all(|item| self.known_value(item, ty).is_some()).then_some(list)
    }

    /// The colours of a tile that can be on this level's board.
    fn possible_colours(&self, tile: TileId) -> (List, Tiles) {
        let tile = &self.script.tiles[tile.index()];
        let palette = self.layout.palette(tile.layer);
        let colours =
            tile.colours.iter().filter(|&&colour| palette.is_moving(colour) || palette.still.contains(&colour));
        let codes = colours.map(|&colour| Symbol::Word(self.code.value(palette.code(colour))));
        (self.list_of(codes.collect(), &Type::Colour(tile.layer)), self.tiles(tile.layer))
    }

    /// The most items that there can be.
    pub(super) fn most_items(&self, items: &Items) -> i64 {
        match items {
            Items::Written(items) => items.len() as i64,
            Items::Cells(_) | Items::Ranked(..) | Items::Groups(..) => self.layout.geometry.cells() as i64,
            Items::Colours(list, _) | Items::List(list) => list.items.len() as i64,
            Items::Range(first, last) => {
                (self.code.known(*last).most + 1 - self.code.known(*first).least).clamp(0, MAX_ROUNDS)
            }
        }
    }

    /// Runs `body` with `item` bound to each in turn. It may change `slots`, and leave by the label it is given.
    pub(super) fn each(
        &mut self,
        items: &Items,
        item: LocalId,
        slots: &[Slot],
        body: &mut dyn FnMut(&mut Self, Label),
    ) {
        let (code, sets) = (self.code, self.sets);
        let mut visit = |this: &mut Self, symbol: Symbol, done: Label| {
            this.env.insert(Slot::Local(item), symbol);
            body(this, done);
            this.env.remove(&Slot::Local(item));
        };
        match items {
            Items::Written(items) => {
                let done = self.label();
                for (symbol, is_item) in items {
                    self.when(*is_item, |this| visit(this, symbol.clone(), done));
                }
                self.bind(done);
            }
            &Items::Cells(cells) => {
                self.each_cell(cells, slots, |this, cell, done| visit(this, Symbol::Word(cell), done))
            }
            Items::Ranked(cells, order) => {
                self.each_ranked(*cells, order, slots, |this, cell, done| visit(this, Symbol::Word(cell), done))
            }
            Items::Groups(found, tiles) => self.each_found(found, slots, &mut |this, group, done| {
                this.groups.extend(tiles.clone().map(|tiles| (group, tiles)));
                visit(this, Symbol::Set(group), done);
            }),
            Items::Colours(list, tiles) => {
                self.count(code.value(0), code.subtract(list.length, 1), slots, |this, index, done| {
                    let colour = this.item(list, index);
                    this.when(sets.any(this.holding(tiles, colour.word())), |this| visit(this, colour, done));
                })
            }
            &Items::Range(first, last) => {
                self.count(first, last, slots, |this, number, done| visit(this, Symbol::Word(number), done))
            }
            Items::List(list) => {
                self.copy_to_frame(list);
                self.count(code.value(0), code.subtract(list.length, 1), slots, |this, index, done| {
                    visit(this, this.item(list, index), done);
                })
            }
        }
    }

    pub(super) fn count(
        &mut self,
        first: ValueId,
        last: ValueId,
        slots: &[Slot],
        body: impl FnOnce(&mut Self, ValueId, Label),
    ) {
        let code = self.code;
        let (least, most) = (code.known(first).least, code.known(last).most);
        let counter = self.counter(first, least, (most + 1).max(code.known(first).most));
        let (ring, done) = (self.open_loop(&[slots, &[counter]].concat()), self.label());
        let number = self.env[&counter].word();
        self.jump_if(code.less(last, number), done);
        if code.is_reachable() {
            body(self, code.assume(number, least, most), done);
        }
        self.set_word(counter, code.add(number, 1));
        self.close_loop(ring, most + 1 - least);
        self.bind(done);
        self.take(counter);
    }

    pub(super) fn each_found(&mut self, found: &Found, slots: &[Slot], body: &mut dyn FnMut(&mut Self, Set, Label)) {
        let code = self.code;
        let cursor = self.counter(found.start, i64::MIN, i64::MAX);
        self.repeat(&[slots, &[cursor]].concat(), |this, done| {
            let address = this.env[&cursor].word();
            this.jump_if(code.equal(address, found.end), done);
            body(this, this.sets.load(address, 0), done);
            this.set_word(cursor, code.add(address, found.pitch * 8));
        });
        self.take(cursor);
    }
}
