//! `sum`, `min`, `max`, `any`, `all`, `union` and `list`.

use super::Lowerer;
use super::control::Slot;
use super::generators::{Items, Needs};
use super::layers::Tiles;
use super::small_groups::GroupUse;
use super::symbol::{List, Symbol};
use crate::engine::program::{Known, ValueId};
use crate::ir::{Aggregate, Builtin, Fold, Generator, MAX_INT, Part, Type};

/// What `min` starts from; no integer is as large.
const BEYOND: i64 = MAX_INT + 1;
/// After this many values, a written-out `any` or `all` asks whether it can stop.
const WORTH_A_BRANCH: usize = 40;
const MOST_MAPPING_PARTS: usize = 48;

impl<'a> Lowerer<'a> {
    pub(super) fn fold(&mut self, fold: &'a Aggregate, ty: &Type) -> Symbol {
        if let Some(sum) = self.cell_sum(fold) {
            return Symbol::Word(sum);
        }
        self.across_lanes(fold, |this| this.item_by_item(fold, ty))
    }

    fn item_by_item(&mut self, fold: &'a Aggregate, ty: &Type) -> Symbol {
        let parts = || fold.filter.iter().chain([&fold.body]);
        let small_body = parts().all(|part| self.may_speculate(part));
        // Stopping early can hide an error, so then the order matters.
        let stops_early = matches!(fold.fold, Fold::Any | Fold::All);
        let ordered =
            fold.fold == Fold::List || stops_early && parts().any(|part| self.analysis.effects(Part::Expr(part)).fails);
        let least_size = self.least_size(fold.item, &fold.generator, GroupUse::Fold(fold));
        let body = self.analysis.effects(Part::Expr(&fold.body));
        let is_mapping = fold.fold == Fold::List && fold.filter.is_none();
        // Written out, each round knows which table it asks, or which item it makes.
        let is_worth_writing = body.refuses || is_mapping && !body.loops && body.size <= MOST_MAPPING_PARTS;
        let needs = Needs { ordered, small_body: small_body || is_worth_writing, least_size };
        let items = self.items(&fold.generator, needs);
        let result = match self.narrowed(items, fold.item, fold.filter.as_ref()) {
            Items::Written(items) if is_mapping && !matches!(fold.generator, Generator::Colours(_)) => {
                Symbol::List(self.mapped(fold, items))
            }
            Items::Written(items) if small_body && fold.fold != Fold::List => self.fold_straight(fold, ty, items),
            items if fold.fold == Fold::List && !matches!(items, Items::Written(_)) => {
                Symbol::List(self.listed_in_frame(fold, &items))
            }
            items => self.fold_loop(fold, ty, &items),
        };
        match fold.fold {
            Fold::Sum => Symbol::Word(self.checked(result.word())),
            Fold::Min | Fold::Max => self.or_otherwise(fold, result.word()),
            _ => result,
        }
    }

    /// One item for each of a list's, which come before those that are none.
    fn mapped(&mut self, fold: &'a Aggregate, items: Vec<(Symbol, ValueId)>) -> List {
        let (code, ty, is_straight) = (self.code, &fold.body.ty, self.may_speculate(&fold.body));
        let length = items.iter().fold(code.value(0), |length, item| code.add(length, item.1));
        let image = |(item, is_item)| {
            let image = self.temporary(self.blank(ty), ty);
            self.env.insert(Slot::Local(fold.item), item);
            self.when(code.or(is_item, is_straight), |this| {
                let value = this.expr(&fold.body);
                this.env.insert(image, value);
            });
            self.take(image)
        };
        let items = items.into_iter().map(image).collect();
        self.env.remove(&Slot::Local(fold.item));
        List { length, items, item: ty.clone() }
    }

    pub(super) fn adds_nothing(&self, fold: &Aggregate, term: &Symbol) -> bool {
        fold.fold != Fold::List && *term == self.identity(fold.fold, &fold.body.ty)
    }

    fn identity(&self, fold: Fold, ty: &Type) -> Symbol {
        match fold {
            Fold::Min => Symbol::Word(self.code.value(BEYOND)),
            Fold::Max => Symbol::Word(self.code.value(-BEYOND)),
            Fold::All => Symbol::Word(self.code.value(true)),
            Fold::Sum | Fold::Any | Fold::Union | Fold::List => self.blank(ty),
        }
    }

    fn combine(&self, fold: Fold, so_far: &Symbol, term: Symbol) -> Symbol {
        let code = self.code;
        Symbol::Word(match fold {
            Fold::Sum => code.add(so_far.word(), term.word()),
            Fold::Min => code.min(so_far.word(), term.word()),
            Fold::Max => code.max(so_far.word(), term.word()),
            Fold::Any => code.or(so_far.word(), term.word()),
            Fold::All => code.and(so_far.word(), term.word()),
            Fold::Union => return Symbol::Set(self.sets.or(so_far.set(), term.set())),
            Fold::List => return Symbol::List(self.append(so_far.list(), term)),
        })
    }

    /// What an item adds, computed with no branch.
    fn straight_term(&mut self, fold: &'a Aggregate, ty: &Type, item: Symbol, is_item: ValueId) -> Symbol {
        self.env.insert(Slot::Local(fold.item), item);
        let passes = fold.filter.as_ref().map_or(self.code.value(true), |filter| self.word(filter));
        let term = self.expr(&fold.body);
        self.env.remove(&Slot::Local(fold.item));
        self.select(self.code.and(is_item, passes), &term, &self.identity(fold.fold, ty))
    }

    fn fold_straight(&mut self, fold: &'a Aggregate, ty: &Type, items: Vec<(Symbol, ValueId)>) -> Symbol {
        let (code, identity, decided) = (self.code, self.identity(fold.fold, ty), self.label());
        let (result, mut since_branch) = (self.temporary(identity.clone(), ty), code.size());
        for (item, is_item) in items {
            if matches!(fold.fold, Fold::Any | Fold::All) && code.size() > since_branch + WORTH_A_BRANCH {
                let so_far = self.env[&result].word();
                self.jump_if(if fold.fold == Fold::Any { so_far } else { code.not(so_far) }, decided);
                self.env.insert(result, identity.clone());
                since_branch = code.size();
            }
            let is_item = if self.adds_nothing_when_absent(fold, ty, &item) { code.value(true) } else { is_item };
            let term = self.straight_term(fold, ty, item, is_item);
            self.env.insert(result, self.combine(fold.fold, &self.env[&result], term));
        }
        self.bind(decided);
        self.take(result)
    }

    /// Whether a colour that is not on the board would add nothing, so that there is no need to ask if it is.
    fn adds_nothing_when_absent(&mut self, fold: &'a Aggregate, ty: &Type, colour: &Symbol) -> bool {
        let Generator::Colours(tile) = fold.generator else { return false };
        let layer = self.script.tiles[tile.index()].layer;
        let mut parts = fold.filter.iter().chain([&fold.body]).map(Part::Expr);
        if !parts.all(|part| self.analysis.reads_only(part, Builtin::Holding(layer), fold.item)) {
            return false;
        }
        let tiles = self.tiles(layer);
        self.set_tiles(Tiles::unknown(layer, vec![self.sets.nothing(); self.layout.palette(layer).planes]));
        let term = self.straight_term(fold, ty, colour.clone(), self.code.value(true));
        self.set_tiles(tiles);
        self.adds_nothing(fold, &term)
    }

    fn fold_loop(&mut self, fold: &'a Aggregate, ty: &Type, items: &Items) -> Symbol {
        let (code, start) = (self.code, self.identity(fold.fold, ty));
        if !matches!(items, Items::Written(_)) {
            fold.filter.iter().chain([&fold.body]).for_each(|part| self.ready_indexed(Part::Expr(part)));
        }
        let most = self.most_items(items);
        let result = match fold.fold {
            Fold::Sum => self.counter(start.word(), -most * MAX_INT, most * MAX_INT),
            Fold::Min | Fold::Max => self.counter(start.word(), -BEYOND, BEYOND),
            _ => self.temporary(start.clone(), ty),
        };
        let stops_early = matches!(fold.fold, Fold::Any | Fold::All);
        let mut terms = Known::range(0, 0);
        self.each(
            items,
            fold.item,
            if stops_early { &[] } else { std::slice::from_ref(&result) },
            &mut |this, done| {
                let skip = this.label();
                fold.filter.iter().for_each(|filter| this.test(filter, skip));
                let term = this.expr(&fold.body);
                if stops_early {
                    this.jump_if(if fold.fold == Fold::All { term.word() } else { code.not(term.word()) }, skip);
                    this.set_word(result, code.value(fold.fold == Fold::Any));
                    this.jump(done);
                    this.env.insert(result, start.clone());
                } else {
                    terms = term.words().iter().fold(terms, |terms, &word| terms.either(code.known(word)));
                    this.env.insert(result, this.combine(fold.fold, &this.env[&result], term));
                }
                this.bind(skip);
            },
        );
        match self.take(result) {
            Symbol::Word(sum) if fold.fold == Fold::Sum => {
                Symbol::Word(code.assume(sum, terms.least * most, terms.most * most))
            }
            other => other,
        }
    }

    fn or_otherwise(&mut self, fold: &'a Aggregate, extreme: ValueId) -> Symbol {
        let (code, result) = (self.code, self.temporary(Symbol::Word(extreme), &Type::Int));
        self.when(code.is_outside(extreme, -MAX_INT, MAX_INT), |this| {
            let otherwise = fold.otherwise.as_ref().map(|otherwise| this.expr(otherwise));
            this.env.insert(result, otherwise.unwrap_or_else(|| this.decline(&Type::Int)));
        });
        Symbol::Word(code.assume(self.take(result).word(), -MAX_INT, MAX_INT))
    }
}
