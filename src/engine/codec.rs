//! Translating between the reference evaluator's states and the engine's words.

use super::layout::{Field, Layout, Storage};
use crate::bits::Mask;
use crate::ir::{DirectionId, Script, Type};
use crate::reference::{CellSet, ForcedEnd, State, Value};

impl Layout {
    /// The word for a value that is not a set, a list, a text or a grid.
    pub fn word(&self, value: &Value, ty: &Type) -> i64 {
        match (value, ty) {
            (Value::Int(number), _) => *number,
            (Value::Bool(truth), _) => (*truth).into(),
            (Value::Cell(cell), _) => cell.map_or(self.geometry.nowhere(), |cell| self.geometry.bit(cell)) as i64,
            (Value::Direction(direction), _) => direction.0.into(),
            (Value::Colour(colour), Type::Colour(layer)) => self.palette(*layer).code(*colour) as i64,
            _ => unreachable!("{value:?} does not fit a word"),
        }
    }

    pub fn value(&self, word: i64, ty: &Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(word != 0),
            Type::Cell => Value::Cell(self.geometry.cell(word as usize)),
            Type::Direction => Value::Direction(DirectionId(word as u16)),
            Type::Colour(layer) => Value::Colour(self.palette(*layer).colours[word as usize]),
            _ => Value::Int(word),
        }
    }

    pub fn cell_set(&self, mask: &[u64]) -> CellSet {
        let mut set = CellSet::repeat(false, self.geometry.cells());
        self.geometry.cells_of(mask).for_each(|cell| set.set(cell, true));
        set
    }

    pub fn encode(&self, script: &Script, state: &State) -> Vec<u64> {
        let mut words = vec![0; self.state_words()];
        let codes = |layer: usize| {
            let palette = &self.layers[layer].palette;
            let coded = state.layers[layer]
                .iter()
                .map(move |&colour| if palette.is_moving(colour) { palette.code(colour) } else { 0 });
            coded.enumerate().map(|(cell, code)| (self.geometry.bit(cell), code))
        };
        for (index, layer) in self.layers.iter().enumerate() {
            if !layer.pieces.is_empty() {
                let mut pieces: Vec<_> = codes(index).filter(|&(_, code)| code != 0).collect();
                pieces.sort_by_key(|&(_, code)| code);
                debug_assert!(pieces.iter().map(|piece| piece.1).eq(layer.pieces.iter().map(|piece| piece.code)));
                layer.pieces.iter().zip(pieces).for_each(|(piece, (bit, _))| piece.cell.set(&mut words, bit as u64));
            }
            for (bit, code) in codes(index).filter(|&(_, code)| code != 0) {
                for (plane, fields) in layer.planes.iter().enumerate() {
                    let field = fields[bit / 64];
                    words[field.word] |= (code as u64 >> plane & 1) << (field.shift + bit % 64);
                }
            }
        }
        for ((storage, value), variable) in self.variables.iter().zip(&state.variables).zip(&script.variables) {
            self.write(&mut words, storage, value, &variable.ty);
        }
        if let Some((field, left)) = self.moves_left.zip(state.moves_left) {
            field.set(&mut words, left.into());
        }
        if let Some((field, ending)) = self.ended.zip(state.ended) {
            field.set(&mut words, if ending == ForcedEnd::Won { 1 } else { 2 });
        }
        for (cell_sum, field) in &self.sums {
            let planes = self.palette(cell_sum.layer).planes;
            let sum: i64 = codes(cell_sum.layer.index()).map(|(bit, code)| cell_sum.terms[bit << planes | code]).sum();
            field.set(&mut words, (sum - cell_sum.least) as u64);
        }
        words
    }

    pub fn decode(&self, script: &Script, words: &[u64]) -> State {
        let layers = self.layers.iter().map(|layer| {
            let colour = |cell: usize| {
                let bit = self.geometry.bit(cell);
                let fields = layer.planes.iter().rev().map(|fields| fields[bit / 64]);
                let code = fields.fold(0, |code, field| code << 1 | words[field.word] >> (field.shift + bit % 64) & 1);
                let piece = layer.pieces.iter().find(|piece| piece.cell.get(words) == bit as u64);
                layer.palette.colour_at(cell, piece.map_or(code as usize, |piece| piece.code))
            };
            (0..self.geometry.cells()).map(colour).collect()
        });
        let variables = self.variables.iter().zip(&script.variables);
        State {
            layers: layers.collect(),
            variables: variables.map(|(storage, variable)| self.read(words, storage, &variable.ty)).collect(),
            moves_left: self.moves_left.map(|field| field.get(words) as u32),
            ended: self
                .ended
                .and_then(|field| [None, Some(ForcedEnd::Won), Some(ForcedEnd::Lost)][field.get(words) as usize]),
        }
    }

    fn write(&self, words: &mut [u64], storage: &Storage, value: &Value, ty: &Type) {
        match (storage, value, ty) {
            (Storage::Set(fields), Value::Set(cells), _) => {
                write_mask(words, fields, &self.geometry.mask(cells.iter_ones()))
            }
            (Storage::List { length, items }, Value::List(values), Type::List(item)) => {
                length.set(words, values.len() as u64);
                items.iter().zip(values).for_each(|(storage, value)| self.write(words, storage, value, item));
            }
            (Storage::Word { field, least, .. }, _, _) => field.set(words, (self.word(value, ty) - least) as u64),
            (Storage::Steady(_), ..) => {}
            _ => unreachable!("a variable keeps its type"),
        }
    }

    fn read(&self, words: &[u64], storage: &Storage, ty: &Type) -> Value {
        match (storage, ty) {
            (Storage::Set(fields), _) => Value::Set(self.cell_set(&read_mask(words, fields))),
            (Storage::List { length, items }, Type::List(item)) => Value::List(
                items[..length.get(words) as usize].iter().map(|storage| self.read(words, storage, item)).collect(),
            ),
            (Storage::Word { field, least, .. }, _) => self.value(field.get(words) as i64 + least, ty),
            (Storage::Steady(value), _) => value.clone(),
            _ => unreachable!("a variable keeps its type"),
        }
    }
}

fn read_mask(words: &[u64], fields: &[Field]) -> Mask {
    fields.iter().map(|field| field.get(words)).collect()
}

fn write_mask(words: &mut [u64], fields: &[Field], mask: &[u64]) {
    fields.iter().zip(mask).for_each(|(field, &word)| field.set(words, word));
}
