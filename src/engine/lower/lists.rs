//! Lists, whose items are kept apart like any other values and chosen between by comparisons.

use super::Lowerer;
use super::symbol::{List, Symbol};
use crate::engine::cliff::Cliff;
use crate::engine::program::Value;
use crate::ir::Type;

/// A list that changes during a move and grows past this is left to the reference evaluator.
pub(super) const LONGEST_LIST: usize = 64;

impl Lowerer<'_> {
    pub(super) fn list_of(&self, items: Vec<Symbol>, item: &Type) -> List {
        List { length: self.code.value(items.len()), items: items.into(), item: item.clone() }
    }

    /// The item at an index from 0, or any item if there is none.
    pub(super) fn item(&self, list: &List, index: Value) -> Symbol {
        let (code, Some(last)) = (self.code, list.items.len().checked_sub(1)) else { return self.blank(&list.item) };
        let index = code.clamp(index, 0, last as i64);
        let known = code.known(index);
        if known.constant().is_none() {
            if list.item == Type::Set {
                if let Some(table) =
                    list.items.iter().map(|item| self.sets.as_constant(item.set())).collect::<Option<Vec<_>>>()
                {
                    return Symbol::Set(self.sets.look_up(&table, index));
                }
            } else if let Some(table) =
                list.items.iter().map(|item| code.constant(item.word())).collect::<Option<Vec<_>>>()
            {
                return Symbol::Word(self.look_up(&table, index));
            }
        }
        let (first, last) = (known.least as usize, known.most as usize);
        (first..last).fold(list.items[last].clone(), |other, place| {
            self.select(code.equal(index, place), &list.items[place], &other)
        })
    }

    /// The list one longer, with these items.
    fn longer(&self, list: &List, items: impl Iterator<Item = Symbol>) -> List {
        let length = self.code.add(list.length, 1);
        self.code.decline_for(Cliff::LongList, self.code.less(LONGEST_LIST, length));
        self.shortened(&List { length, items: items.collect(), item: list.item.clone() }, LONGEST_LIST)
    }

    /// The list with room for no more than `capacity` items, which the code above has made sure is enough.
    pub(super) fn shortened(&self, list: &List, capacity: usize) -> List {
        let items = &list.items[..capacity.min(list.items.len())];
        List {
            length: self.code.assume(list.length, 0, items.len() as i64),
            items: items.into(),
            item: list.item.clone(),
        }
    }

    pub(super) fn prepend(&self, list: &List, item: Symbol) -> List {
        self.longer(list, [item].into_iter().chain(list.items.iter().cloned()))
    }

    pub(super) fn append(&self, list: &List, item: Symbol) -> List {
        let place = |(index, old): (usize, &Symbol)| self.select(self.code.less(index, list.length), old, &item);
        self.longer(list, list.items.iter().enumerate().map(place).chain([item.clone()]))
    }

    pub(super) fn drop_first(&self, list: &List) -> List {
        self.shorter(list, list.items.get(1..).unwrap_or_default())
    }

    pub(super) fn drop_last(&self, list: &List) -> List {
        self.shorter(list, &list.items[..list.items.len().saturating_sub(1)])
    }

    fn shorter(&self, list: &List, items: &[Symbol]) -> List {
        List {
            length: self.code.max(self.code.subtract(list.length, 1), 0),
            items: items.into(),
            item: list.item.clone(),
        }
    }

    /// Each word that the list could hold, and whether it does.
    pub(super) fn listed(&self, list: &List) -> Vec<(Value, Value)> {
        list.items.iter().enumerate().map(|(index, item)| (item.word(), self.code.less(index, list.length))).collect()
    }
}
