//! Working out in advance, on the reference evaluator, what depends on no state and on at most one small value.

use std::rc::Rc;

use super::Lowerer;
use super::symbol::Symbol;
use crate::engine::Optimisation;
use crate::engine::program::{Known, ValueId};
use crate::ir::{Expr, LocalId, Type};
use crate::reference::{self, Cell};

/// An expression or a function, by its address, and what is given of its inputs.
pub(super) type TableKey = (usize, Vec<Option<reference::Value>>, (i64, i64));
pub(super) type Table = Rc<[reference::Value]>;

/// Enough for every cell of a 32x32 board, and for `nowhere`.
const MOST_ENTRIES: i64 = 1025;

impl Lowerer<'_> {
    /// A table by a cell's bit. `otherwise` stands for `nowhere`.
    pub(super) fn by_cell(&self, otherwise: i64, entry: impl Fn(Cell) -> i64) -> Vec<i64> {
        let geometry = self.layout.geometry;
        (0..=geometry.nowhere())
            .map(|bit| geometry.cell(bit).filter(|&cell| self.game.board[cell]).map_or(otherwise, &entry))
            .collect()
    }

    /// The entry of a table. The index is clamped wherever it is not known to lie within it.
    pub(super) fn look_up(&self, table: &[i64], index: ValueId) -> ValueId {
        let index = self.code.clamp(index, 0, table.len() as i64 - 1);
        let (code, known) = (self.code, self.code.known(index));
        let entries =
            Known::spanning(table[known.least as usize..=known.most as usize].iter().map(|&entry| entry.into()));
        if let Some(only) = entries.constant() {
            return code.value(only);
        }
        let address = code.table(table.iter().map(|&entry| entry as u64).collect());
        code.read(code.add(address, code.shift_left(index, 3)), 0, entries)
    }

    /// The value of `expr`, which reads no state and no local but `inputs`, if it can be worked out in advance.
    pub(super) fn tabulate(&mut self, identity: usize, expr: &Expr, inputs: &[(LocalId, Symbol)]) -> Option<Symbol> {
        let type_of = |local: LocalId| &self.script.locals[local.index()].ty;
        let given: Vec<_> = inputs.iter().map(|(local, symbol)| self.known_value(symbol, type_of(*local))).collect();
        let mut unknown = inputs.iter().zip(&given).filter(|(_, value)| value.is_none()).map(|(input, _)| input);
        let (index, index_type) = match (unknown.next(), unknown.next()) {
            (None, _) => (self.code.value(0), &Type::Int),
            (Some((local, Symbol::Word(index))), None) if !matches!(expr.ty, Type::List(_)) => {
                (*index, type_of(*local))
            }
            _ => return None,
        };
        let Known { least, most, .. } = self.code.known(index);
        if most - least >= MOST_ENTRIES || !self.tuning.allows(Optimisation::Tables) {
            return None;
        }
        let key = (identity, given.clone(), (least, most));
        let known = self.tabulated.get(&key).cloned();
        let entry = |word: i64| {
            let argument = match self.value_of_word(word, index_type)? {
                reference::Value::Cell(Some(cell)) if !self.game.board[cell] => reference::Value::Cell(None),
                value => value,
            };
            let bindings = inputs
                .iter()
                .zip(&given)
                .map(|((local, _), value)| (*local, value.clone().unwrap_or(argument.clone())));
            self.game.evaluate_ahead(expr, &self.game.start, &bindings.collect::<Vec<_>>(), &mut self.allowance)
        };
        let table = known.unwrap_or_else(|| (least..=most).map(entry).collect());
        self.tabulated.insert(key, table.clone());
        let entries = table?.iter().map(|value| self.known_symbol(value, &expr.ty)).collect();
        Some(self.item(&self.list_of(entries, &expr.ty), self.code.subtract(index, least)))
    }
}
