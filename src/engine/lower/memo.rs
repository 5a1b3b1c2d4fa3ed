//! Remembering, in the frame, what depends on a few small values and on no state, or only on the one being expanded.
//! Unlike a table, a memo is filled by the program itself, and only where the search asks.

use super::Lowerer;
use super::symbol::Symbol;
use crate::engine::Optimisation;
use crate::engine::cliff::{Cliff, Penalty};
use crate::engine::program::{Known, ValueId};
use crate::ir::{Builtin, Expr, FAR, LocalId, Type};
use crate::reference;

/// Some code, by its address; the words of an entry; and the value or the range of each of its inputs.
pub(super) type MemoKey = (usize, usize, Vec<Result<reference::Value, (i64, i64)>>);

/// Only the pages that are used take memory. This is enough for every pair of cells on a board of 512, a few times.
const MOST_WORDS: usize = 1 << 20;
/// Added to a result, so that none is zero.
const FILLED: i64 = 1 << 40;

impl<'a> Lowerer<'a> {
    pub(super) fn typed<'s>(&self, inputs: &'s [(LocalId, Symbol)]) -> Vec<(&'a Type, &'s Symbol)> {
        inputs.iter().map(|(local, symbol)| (&self.script.locals[local.index()].ty, symbol)).collect()
    }

    /// A `distance` whose ends are cells or constants, and whose way is a constant, is remembered like a function.
    pub(super) fn remembered_distance(&mut self, call: &'a Expr, arguments: &'a [Expr]) -> Symbol {
        let input = |argument: &'a Expr| match argument.applied() {
            Some((Builtin::Single, [cell])) => (&cell.ty, self.expr(cell)),
            _ => (&argument.ty, self.expr(argument)),
        };
        let inputs: Vec<_> = arguments.iter().map(input).collect();
        let inputs: Vec<_> = inputs.iter().map(|(ty, symbol)| (*ty, symbol)).collect();
        let work = |this: &mut Self| {
            let argument = |&(_, symbol): &(_, &Symbol)| match symbol {
                Symbol::Word(cell) => Symbol::Set(this.sets.single(*cell)),
                other => other.clone(),
            };
            let arguments: Vec<_> = inputs.iter().map(argument).collect();
            this.builtin(Builtin::Distance, &arguments, call)
        };
        let is_small = |&(ty, symbol): &(&Type, &Symbol)| *ty == Type::Cell || self.known_value(symbol, ty).is_some();
        if !inputs.iter().all(is_small) {
            return work(self);
        }
        let steps = self.remembered(std::ptr::from_ref(call).addr(), &inputs, &Type::Int, work);
        Symbol::Word(self.code.assume(steps.word(), 0, FAR))
    }

    /// The offset in the frame of `words` words, zero at first, that belong to these values of the code's inputs.
    pub(super) fn memo_entry(&mut self, identity: usize, inputs: &[(&Type, &Symbol)], words: usize) -> Option<ValueId> {
        let code = self.code;
        let (mut key, mut offset, mut size) = (Vec::new(), code.value(0), words);
        for &(ty, symbol) in inputs {
            key.push(match (self.known_value(symbol, ty), symbol) {
                (Some(value), _) => Ok(value),
                (None, &Symbol::Word(word)) => {
                    let Known { least, most, .. } = code.known(word);
                    offset = code.add(offset, code.multiply(code.subtract(word, least), size));
                    size = size.checked_mul(usize::try_from(most.checked_sub(least)?).ok()?.checked_add(1)?)?;
                    Err((least, most))
                }
                (None, _) => return None,
            });
        }
        let key = (identity, words, key);
        let has_room = size <= MOST_WORDS - self.memo_words;
        if has_room && !self.memos.contains_key(&key) {
            self.memo_words += size;
            self.memos.insert(key.clone(), code.scratch(size));
        }
        Some(code.add(offset, *self.memos.get(&key)?))
    }

    pub(super) fn frame_address(&self, offset: ValueId) -> ValueId {
        self.code.add(self.code.frame(), self.code.shift_left(offset, 3))
    }

    /// What `work` gives, which depends on `inputs` alone. It runs once for each of their values, if there are few.
    pub(super) fn remembered(
        &mut self,
        identity: usize,
        inputs: &[(&Type, &Symbol)],
        ty: &Type,
        work: impl FnOnce(&mut Self) -> Symbol,
    ) -> Symbol {
        let is_word = matches!(self.blank(ty), Symbol::Word(_)) && self.tuning.allows(Optimisation::Memos);
        if !is_word {
            return work(self);
        }
        let Some(entry) = self.memo_entry(identity, inputs, 1) else {
            // A function of a whole set or list could not be put in another way.
            let is_whole = |&(ty, symbol): &(&Type, &Symbol)| {
                !matches!(symbol, Symbol::Word(_)) && self.known_value(symbol, ty).is_none()
            };
            if !inputs.iter().any(is_whole) {
                self.code.note(Cliff::NoMemo, Penalty::Slower);
            }
            return work(self);
        };
        let (code, address, (least, most)) = (self.code, self.frame_address(entry), self.layout.range(ty));
        self.when(code.equal(code.load(address, 0, Known::ANY), 0), |this| {
            code.store(address, 0, code.add(work(this).word(), FILLED));
        });
        Symbol::Word(code.subtract(code.load(address, 0, Known::range(least + FILLED, most + FILLED)), FILLED))
    }

    /// What `work` gives, which depends only on the state that is being expanded. It runs once for all the moves.
    pub(super) fn once_an_expansion(
        &mut self,
        identity: usize,
        ty: &Type,
        work: impl FnOnce(&mut Self) -> Symbol,
    ) -> Symbol {
        let fits =
            matches!(self.blank(ty), Symbol::Word(_) | Symbol::Set(_)) && self.tuning.allows(Optimisation::Memos);
        let entry = fits.then(|| self.memo_entry(identity, &[], 1 + self.layout.geometry.words)).flatten();
        let Some(entry) = entry else { return work(self) };
        let (code, address, (least, most)) = (self.code, self.frame_address(entry), self.layout.range(ty));
        let expansion = code.load(code.frame(), self.expansions, Known::ANY);
        self.when(code.not(code.equal(code.load(address, 0, Known::ANY), expansion)), |this| {
            let result = work(this);
            this.store_symbol(address, 1, &result);
            code.store(address, 0, expansion);
        });
        match ty {
            Type::Set => Symbol::Set(self.sets.load(address, 1)),
            _ => Symbol::Word(code.load(address, 1, Known::range(least, most))),
        }
    }
}
