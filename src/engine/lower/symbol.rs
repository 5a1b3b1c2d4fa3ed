//! What an expression lowers to: the program's values, arranged by the script's type.

use std::rc::Rc;

use super::Lowerer;
use super::layers::{Packing, Tiles};
use super::sets::Set;
use crate::engine::program::ValueId;
use crate::ir::Type;
use crate::reference;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    /// An integer, a truth value, a cell's bit, a direction's id, a colour's code or a grid's number.
    Word(ValueId),
    Set(Set),
    List(List),
    Layer(Tiles),
    /// A text, which no rule can depend on, or no result at all.
    Unused,
}

/// The items are values like any others, so there are as many as the list could hold.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct List {
    pub length: ValueId,
    pub items: Rc<[Symbol]>,
    pub item: Type,
}

impl Symbol {
    pub fn word(&self) -> ValueId {
        match self {
            Self::Word(word) => *word,
            _ => unreachable!("the checker gave {self:?} a word's type"),
        }
    }

    pub fn set(&self) -> Set {
        match self {
            Self::Set(set) => *set,
            _ => unreachable!("the checker gave {self:?} a set's type"),
        }
    }

    pub fn list(&self) -> &List {
        match self {
            Self::List(list) => list,
            _ => unreachable!("the checker gave {self:?} a list's type"),
        }
    }

    /// The values of a word or a set.
    pub fn words(&self) -> &[ValueId] {
        match self {
            Self::Word(word) => std::slice::from_ref(word),
            Self::Set(set) => set.limbs(),
            _ => &[],
        }
    }
}

impl Lowerer<'_> {
    /// A value of the type, for where it does not matter which.
    pub(super) fn blank(&self, ty: &Type) -> Symbol {
        match ty {
            Type::Set => Symbol::Set(self.sets.nothing()),
            Type::List(item) => Symbol::List(self.list_of(Vec::new(), item)),
            Type::Text => Symbol::Unused,
            _ => Symbol::Word(self.code.value(0)),
        }
    }

    pub(super) fn known_symbol(&self, value: &reference::Value, ty: &Type) -> Symbol {
        match (value, ty) {
            (reference::Value::Set(cells), _) => {
                Symbol::Set(self.sets.constant(&self.layout.geometry.mask(cells.iter_ones())))
            }
            (reference::Value::List(values), Type::List(item)) => {
                Symbol::List(self.list_of(values.iter().map(|value| self.known_symbol(value, item)).collect(), item))
            }
            (reference::Value::Grid(grid), _) => Symbol::Word(self.code.value(self.grids.number(grid))),
            (reference::Value::Text(_), _) => Symbol::Unused,
            _ => Symbol::Word(self.code.value(self.layout.word(value, ty))),
        }
    }

    /// The symbol's value, if that is the same in every state.
    pub(super) fn known_value(&self, symbol: &Symbol, ty: &Type) -> Option<reference::Value> {
        Some(match symbol {
            Symbol::Word(word) => self.value_of_word(self.code.constant(*word)?, ty)?,
            Symbol::Set(set) => reference::Value::Set(self.layout.cell_set(&self.sets.as_constant(*set)?)),
            Symbol::List(list) => {
                let items = list.items.get(..self.code.constant(list.length)? as usize)?;
                reference::Value::List(
                    items.iter().map(|item| self.known_value(item, &list.item)).collect::<Option<_>>()?,
                )
            }
            Symbol::Layer(_) | Symbol::Unused => return None,
        })
    }

    pub(super) fn value_of_word(&self, word: i64, ty: &Type) -> Option<reference::Value> {
        if *ty == Type::Grid {
            self.grids.get(word).map(reference::Value::Grid)
        } else {
            Some(self.layout.value(word, ty))
        }
    }

    /// For words and sets.
    pub(super) fn select(&self, condition: ValueId, yes: &Symbol, no: &Symbol) -> Symbol {
        match (yes, no) {
            (Symbol::Set(yes), Symbol::Set(no)) => Symbol::Set(self.sets.select(condition, *yes, *no)),
            _ => Symbol::Word(self.code.select(condition, yes.word(), no.word())),
        }
    }

    pub(super) fn equal(&self, a: &Symbol, b: &Symbol) -> ValueId {
        let (code, sets) = (self.code, self.sets);
        match (a, b) {
            _ if a == b => code.value(true),
            (Symbol::Set(a), Symbol::Set(b)) => sets.none(sets.xor(*a, *b)),
            (Symbol::Layer(a), Symbol::Layer(b)) => self.same_tiles(a, b),
            (Symbol::List(a), Symbol::List(b)) => {
                let pairs = a.items.iter().zip(b.items.iter()).enumerate();
                pairs.fold(code.equal(a.length, b.length), |same, (index, (x, y))| {
                    code.and(same, code.or(code.not(code.less(index, a.length)), self.equal(x, y)))
                })
            }
            _ => code.equal(a.word(), b.word()),
        }
    }

    /// The values of a symbol, in a form that any other of its type can take too. A list gets `capacity` items.
    pub(super) fn flatten(&self, symbol: &Symbol, capacity: usize) -> Vec<ValueId> {
        match symbol {
            Symbol::List(list) => {
                let blank = self.blank(&list.item);
                let items = list.items.iter().chain(std::iter::repeat(&blank)).take(capacity);
                [list.length].into_iter().chain(items.flat_map(Symbol::words).copied()).collect()
            }
            Symbol::Layer(Tiles { form: Packing::Pieces(cells), .. }) => cells.clone(),
            Symbol::Layer(tiles) => self.planes(tiles).iter().flat_map(Set::limbs).copied().collect(),
            _ => symbol.words().to_vec(),
        }
    }

    /// The reverse of [`flatten`](Self::flatten), for a symbol like `model`.
    pub(super) fn unflatten(&self, model: &Symbol, values: &[ValueId]) -> Symbol {
        let limbs = self.sets.nothing().limbs().len();
        let set = |limbs: &[ValueId]| limbs.iter().copied().collect::<Set>();
        match model {
            Symbol::Word(_) => Symbol::Word(values[0]),
            Symbol::Set(_) => Symbol::Set(set(values)),
            Symbol::List(list) => {
                let blank = self.blank(&list.item);
                let items = values[1..].chunks(blank.words().len()).map(|item| self.unflatten(&blank, item));
                Symbol::List(List { length: values[0], items: items.collect(), item: list.item.clone() })
            }
            Symbol::Layer(Tiles { form: Packing::Pieces(_), layer, .. }) => {
                Symbol::Layer(Tiles { form: Packing::Pieces(values.to_vec()), ..Tiles::unknown(*layer, Vec::new()) })
            }
            Symbol::Layer(tiles) => Symbol::Layer(Tiles::unknown(tiles.layer, values.chunks(limbs).map(set).collect())),
            Symbol::Unused => model.clone(),
        }
    }
}
