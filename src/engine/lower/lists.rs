//! Lists, whose items are kept apart like any other values. A few are chosen between by comparisons, and many by
//! their address in the frame.

use std::rc::Rc;

use super::Lowerer;
use super::control::Slot;
use super::generators::Items;
use super::symbol::{List, Symbol};
use crate::engine::cliff::Cliff;
use crate::engine::program::{BlockId, Known, ValueId};
use crate::ir::{Aggregate, Builtin, ExprKind, MAX_LIST, Part, Type};

/// The room for a list that a loop of statements changes, and for one that a fold makes, unless a variable has more.
pub(super) const CARRIED_ITEMS: usize = 64;
const FOLDED_ITEMS: usize = 512;
/// Choosing among more takes longer than storing them once and loading one.
const FEW_ITEMS: usize = 4;

/// Items that also lie in a row in the frame, wherever the way leads through `block`.
#[derive(Clone)]
pub(super) struct FrameList {
    items: Rc<[Symbol]>,
    block: BlockId,
    start: usize,
}

impl<'a> Lowerer<'a> {
    /// At least `least`, and enough for any variable's items and one more.
    pub(super) fn list_room(&self, least: usize) -> usize {
        let limits = self.game.limits.iter().zip(&self.script.variables);
        let capacities = limits.filter_map(|(limits, variable)| limits.capacity.filter(|_| variable.is_assigned));
        capacities.fold(least, |room, capacity| room.max(capacity + 1)).min(MAX_LIST)
    }

    fn item_words(&self, item: &Type) -> usize {
        if *item == Type::Set { self.layout.geometry.words } else { 1 }
    }

    fn load_item(&self, address: ValueId, offset: usize, ty: &Type, known: Known) -> Symbol {
        match ty {
            Type::Set => Symbol::Set(self.sets.load(address, offset)),
            _ => Symbol::Word(self.code.load(address, offset, known)),
        }
    }

    fn start_in_frame(&self, list: &List) -> Option<usize> {
        let is_same = |kept: &&FrameList| Rc::ptr_eq(&kept.items, &list.items) && self.code.is_below(kept.block);
        self.arrays.iter().find(is_same).map(|kept| kept.start)
    }

    /// Readies a list for a loop over its items.
    pub(super) fn copy_to_frame(&mut self, list: &List) {
        let is_constant = || list.items.iter().all(|item| self.known_value(item, &list.item).is_some());
        if list.items.len() <= FEW_ITEMS || self.start_in_frame(list).is_some() || is_constant() {
            return;
        }
        let (code, words) = (self.code, self.item_words(&list.item));
        let start = code.scratch(list.items.len() * words);
        for (index, item) in list.items.iter().enumerate() {
            self.store_symbol(code.frame(), start + index * words, item);
        }
        self.arrays.push(FrameList { items: list.items.clone(), block: code.current(), start });
    }

    /// Readies the lists that a loop reads by an index and does not change, so that each look is one load.
    pub(super) fn ready_indexed(&mut self, round: Part<'a>) {
        let written = self.written(round);
        round.walk_written(&mut |part| {
            let slot = match part {
                Part::Expr(expr) if let Some((Builtin::Index, [list, index])) = expr.applied() => match list.kind {
                    _ if matches!(index.kind, ExprKind::Int(_)) => None,
                    ExprKind::Local(id) => Some(Slot::Local(id)),
                    ExprKind::Variable(id) => Some(Slot::Variable(id)),
                    _ => None,
                },
                _ => None,
            };
            if let Some(Symbol::List(list)) = slot.filter(|it| !written.contains(it)).and_then(|it| self.env.get(&it)) {
                self.copy_to_frame(&list.clone());
            }
        });
    }

    /// The list that a fold makes in a loop.
    pub(super) fn listed_in_frame(&mut self, fold: &'a Aggregate, items: &Items) -> List {
        let (code, ty, most) = (self.code, &fold.body.ty, self.most_items(items) as usize);
        let (room, words) = (most.min(self.list_room(FOLDED_ITEMS)), self.item_words(ty));
        let (start, length) = (code.scratch(room * words), self.counter(code.value(0), 0, room as i64));
        // The places past the end hold zeros, or the items of an earlier run.
        let mut known = Known::range(0, 0);
        self.each(items, fold.item, &[length], &mut |this, _| {
            let skip = this.label();
            fold.filter.iter().for_each(|filter| this.test(filter, skip));
            let (item, place) = (this.expr(&fold.body), this.env[&length].word());
            code.decline_for(Cliff::LongList, code.and(code.equal(place, room), room < most));
            known = item.words().iter().fold(known, |known, &word| known.either(code.known(word)));
            this.store_symbol(this.frame_address(code.multiply(place, words)), start, &item);
            this.set_word(length, code.add(place, 1));
            this.bind(skip);
        });
        let items: Rc<[_]> =
            (0..room).map(|place| self.load_item(code.frame(), start + place * words, ty, known)).collect();
        self.arrays.push(FrameList { items: items.clone(), block: code.current(), start });
        List { length: self.take(length).word(), items, item: ty.clone() }
    }

    pub(super) fn list_of(&self, items: Vec<Symbol>, item: &Type) -> List {
        List { length: self.code.value(items.len()), items: items.into(), item: item.clone() }
    }

    /// The item at an index from 0, or any item if there is none.
    pub(super) fn item(&self, list: &List, index: ValueId) -> Symbol {
        let (code, Some(last)) = (self.code, list.items.len().checked_sub(1)) else { return self.blank(&list.item) };
        let index = code.clamp(index, 0, last as i64);
        let known = code.known(index);
        if known.constant().is_none() {
            if let Some(start) = self.start_in_frame(list) {
                let address = self.frame_address(code.multiply(index, self.item_words(&list.item)));
                let items = list.items.iter().flat_map(Symbol::words).map(|&word| code.known(word));
                return self.load_item(address, start, &list.item, items.reduce(Known::either).unwrap_or(Known::ANY));
            }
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
        self.decline_if(self.code.less(MAX_LIST, length));
        self.shortened(&List { length, items: items.collect(), item: list.item.clone() }, MAX_LIST)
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

    /// The list with another item at an index from 0.
    pub(super) fn replace(&self, list: &List, index: ValueId, item: &Symbol) -> List {
        let place = |(place, old): (usize, &Symbol)| self.select(self.code.equal(index, place), item, old);
        List { items: list.items.iter().enumerate().map(place).collect(), ..list.clone() }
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
    pub(super) fn listed(&self, list: &List) -> Vec<(ValueId, ValueId)> {
        list.items.iter().enumerate().map(|(index, item)| (item.word(), self.code.less(index, list.length))).collect()
    }
}
