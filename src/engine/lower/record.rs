//! Reading a state from a node's record, and writing a child's.

use super::Lowerer;
use super::control::{Env, Slot};
use super::layers::{Packing, TileCount, Tiles};
use super::sets::Set;
use super::symbol::{List, Symbol};
use crate::bits::low_bits;
use crate::engine::layout::{Field, Storage};
use crate::engine::program::{Known, RunEnd, ValueId, frame};
use crate::ir::{LayerId, Type, VariableId};
use crate::model::Head;

/// Where in its marks a child keeps the rank of the first `restrict` hint that picks it, in 16 bits.
pub(in crate::engine) const RESTRICTION_SHIFT: usize = 8;

/// A record in the making. Whole wide sets are written apart from the words that fields share.
struct Writer {
    address: ValueId,
    words: Vec<Option<ValueId>>,
}

impl Lowerer<'_> {
    /// A field, of which `known` holds.
    pub(super) fn read_field(&self, record: ValueId, field: Field, known: Known) -> ValueId {
        let (code, used) = (self.code, self.layout.used[field.word]);
        if field.bits == used {
            return code.read(record, Head::WORDS + field.word, known);
        }
        let word = code.read(record, Head::WORDS + field.word, Known::bits(low_bits(used)));
        code.assume(code.and(code.shift_right(word, field.shift), known.ones), known.least, known.most)
    }

    pub(super) fn read_number(&self, record: ValueId, field: Field, least: i64, most: i64) -> ValueId {
        self.code.add(self.read_field(record, field, Known::range(0, (most - least).max(0))), least)
    }

    fn read_set(&self, record: ValueId, fields: &[Field], mask: &[u64]) -> Set {
        if self.layout.geometry.is_wide() {
            return self.sets.load(record, Head::WORDS + fields[0].word);
        }
        fields.iter().zip(mask).map(|(&field, &ones)| self.read_field(record, field, Known::bits(ones))).collect()
    }

    fn read_value(&self, record: ValueId, storage: &Storage, ty: &Type) -> Symbol {
        match (storage, ty) {
            (Storage::Set(fields), _) => Symbol::Set(self.read_set(record, fields, &self.layout.board)),
            (Storage::List { length, items }, Type::List(item)) => Symbol::List(List {
                length: self.read_number(record, *length, 0, items.len() as i64),
                items: items.iter().map(|storage| self.read_value(record, storage, item)).collect(),
                item: (**item).clone(),
            }),
            (&Storage::Word { field, least, most }, _) => Symbol::Word(self.read_number(record, field, least, most)),
            (Storage::Steady(value), _) => self.known_symbol(value, ty),
            _ => unreachable!("a variable's storage fits its type"),
        }
    }

    /// The layers and the variables.
    pub(super) fn read_state(&self, record: ValueId) -> Env {
        let mut env = Env::new();
        for (index, layout) in self.layout.layers.iter().enumerate() {
            let layer = LayerId(index as u16);
            let form = match layout.stack {
                Some(field) => Packing::Stacked(self.read_field(record, field, Known::bits(low_bits(field.bits)))),
                None if !layout.pieces.is_empty() => Packing::Pieces(
                    layout.pieces.iter().map(|piece| self.read_field(record, piece.cell, self.known_piece())).collect(),
                ),
                None => Packing::Planes(
                    layout.planes.iter().map(|fields| self.read_set(record, fields, &layout.open)).collect(),
                ),
            };
            let kept = self.layout.sums.iter().enumerate().filter(|(_, (cell_sum, _))| cell_sum.layer == layer);
            let sums = kept.map(|(index, (cell_sum, field))| {
                (index, self.read_number(record, *field, cell_sum.least, cell_sum.most))
            });
            env.insert(
                Slot::Layer(layer),
                Symbol::Layer(Tiles { layer, form, sums: sums.collect(), tile_count: TileCount::AtMost }),
            );
        }
        for (index, (storage, variable)) in self.layout.variables.iter().zip(&self.script.variables).enumerate() {
            env.insert(Slot::Variable(VariableId(index as u32)), self.read_value(record, storage, &variable.ty));
        }
        env
    }

    fn write_field(&self, writer: &mut Writer, field: Field, bits: ValueId) {
        let word = &mut writer.words[field.word];
        *word = Some(self.code.or(word.unwrap_or(self.code.value(0)), self.code.shift_left(bits, field.shift)));
    }

    fn write_set(&self, writer: &mut Writer, fields: &[Field], set: Set) {
        if self.layout.geometry.is_wide() {
            self.sets.store(writer.address, Head::WORDS + fields[0].word, set);
            return fields.iter().for_each(|field| writer.words[field.word] = None);
        }
        fields.iter().zip(set.limbs()).for_each(|(&field, &limb)| self.write_field(writer, field, limb));
    }

    /// Takes these fields over from another record, a word at a time.
    fn copy_fields(&self, writer: &mut Writer, record: ValueId, fields: &[Field]) {
        let (code, mut masks) = (self.code, vec![0; writer.words.len()]);
        fields.iter().for_each(|field| field.set(&mut masks, low_bits(field.bits)));
        for (word, mask) in masks.into_iter().enumerate().filter(|&(_, mask)| mask != 0) {
            let bits = code.and(code.read(record, Head::WORDS + word, Known::ANY), mask);
            self.write_field(writer, Field { word, shift: 0, bits: 64 }, bits);
        }
    }

    /// Writes zeros unless `is_there`.
    fn write_value(&self, writer: &mut Writer, storage: &Storage, symbol: &Symbol, is_there: ValueId) {
        let (code, sets) = (self.code, self.sets);
        match storage {
            Storage::Set(fields) => self.write_set(writer, fields, sets.and(symbol.set(), sets.all_if(is_there))),
            Storage::Word { field, least, .. } => {
                self.write_field(writer, *field, code.select(is_there, code.subtract(symbol.word(), *least), 0))
            }
            Storage::Steady(_) => {}
            Storage::List { length, items } => {
                let list = symbol.list();
                self.write_field(writer, *length, list.length);
                for (index, (storage, item)) in items.iter().zip(list.items.iter()).enumerate() {
                    self.write_value(writer, storage, item, code.less(index, list.length));
                }
            }
        }
    }

    /// The address at the cursor, once it is sure that a record fits there.
    pub(super) fn next_record(&self) -> ValueId {
        let code = self.code;
        let address = code.load(code.frame(), frame::CURSOR, Known::ANY);
        code.exit_if(code.less(code.load(code.frame(), frame::LIMIT, Known::ANY), address), RunEnd::Full);
        address
    }

    /// Writes the current state and `head` at the cursor, and returns the address.
    pub(super) fn write_record(&mut self, head: [ValueId; Head::WORDS], moves_left: ValueId) -> ValueId {
        let (code, layout) = (self.code, self.layout);
        let sums = layout.sums.iter().enumerate().map(|(index, (cell_sum, field))| {
            let tiles = self.tiles(cell_sum.layer);
            (*field, code.subtract(tiles.sum(index).unwrap_or_else(|| self.add_up(cell_sum, &tiles)), cell_sum.least))
        });
        let mut numbers: Vec<_> = sums.collect();
        numbers.extend(layout.moves_left.map(|field| (field, moves_left)));
        numbers.extend(layout.ended.map(|field| (field, self.env[&Slot::Ended].word())));

        let address = self.next_record();
        self.write_position(address, head, &numbers);
        address
    }

    /// Writes a record of the layers and the variables, and of these other fields.
    pub(super) fn write_position(&self, address: ValueId, head: [ValueId; Head::WORDS], numbers: &[(Field, ValueId)]) {
        let (code, layout) = (self.code, self.layout);
        let mut writer = Writer { address, words: vec![Some(code.value(0)); layout.state_words()] };
        for (index, layer) in layout.layers.iter().enumerate() {
            let tiles = self.tiles(LayerId(index as u16));
            match (&tiles.form, layer.stack) {
                (Packing::Stacked(word), Some(field)) => self.write_field(&mut writer, field, *word),
                (Packing::Pieces(cells), _) => (layer.pieces.iter().zip(cells))
                    .for_each(|(piece, &cell)| self.write_field(&mut writer, piece.cell, cell)),
                _ => layer
                    .planes
                    .iter()
                    .zip(self.planes(&tiles))
                    .for_each(|(fields, plane)| self.write_set(&mut writer, fields, plane)),
            }
        }
        for (index, storage) in layout.variables.iter().enumerate() {
            let slot = Slot::Variable(VariableId(index as u32));
            match (&self.expanded, storage) {
                (Some((record, state)), Storage::List { .. }) if state[&slot] == self.env[&slot] => {
                    self.copy_fields(&mut writer, *record, &storage.fields())
                }
                _ => self.write_value(&mut writer, storage, &self.env[&slot], code.value(true)),
            }
        }
        numbers.iter().for_each(|&(field, number)| self.write_field(&mut writer, field, number));
        for (offset, word) in head.map(Some).into_iter().chain(writer.words).enumerate() {
            word.into_iter().for_each(|word| code.store(address, offset, word));
        }
    }

    /// Moves the cursor past the record at `address`.
    pub(super) fn keep_record(&self, address: ValueId) {
        let traits = &self.shape.traits;
        let next = self.code.add(address, (Head::WORDS + traits.state_words + traits.context_words) * 8);
        self.code.store(self.code.frame(), frame::CURSOR, next);
    }
}
