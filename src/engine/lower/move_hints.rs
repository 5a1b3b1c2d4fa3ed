//! Hints about moves rather than states: `commute`, `restrict` and `order`.

use super::Lowerer;
use super::control::Slot;
use super::rules::Origin;
use super::symbol::Symbol;
use crate::engine::layout::Layout;
use crate::engine::program::{Known, ValueId, frame};
use crate::ir::{Expr, Hints, LocalId, MAX_INT, MovePattern, Part, RuleId, Script, Type};
use crate::model::{Head, Purpose};

/// A move's rank is its rule's number above this many bits from its first choice. Ranks that do not fit are cut
/// down, and moves of equal rank never skip each other.
const CHOICE_BITS: usize = 21;

fn commuting_patterns(hints: Hints<'_>) -> impl Iterator<Item = &MovePattern> {
    hints.commutes().flat_map(|(_, first, second, _)| [first, second])
}

/// A node's context is the number of its move's rule, from 1, and then as many of its choices as a hint names.
pub(in crate::engine) fn context_words(script: &Script, layout: &Layout, hints: Hints) -> usize {
    let patterns = commuting_patterns(hints);
    let words = |local: &LocalId| if script.locals[local.index()].ty == Type::Set { layout.geometry.words } else { 1 };
    patterns.map(|pattern| 1 + pattern.bindings.iter().map(words).sum::<usize>()).max().unwrap_or(0)
}

impl<'a> Lowerer<'a> {
    fn commutes(&self) -> bool {
        self.purpose == Purpose::Proof && self.shape.traits.commutes
    }

    fn context_offset(&self) -> usize {
        Head::WORDS + self.shape.traits.state_words
    }

    /// Evaluates a hint in the state before the move, with the patterns' names bound to these choices.
    fn about_moves(&mut self, origin: &Origin, expr: &'a Expr, moves: &[(&MovePattern, &[Symbol])]) -> ValueId {
        self.before_move(origin, moves, |this| this.word(expr))
    }

    pub(super) fn before_move<T>(
        &mut self,
        origin: &Origin,
        moves: &[(&MovePattern, &[Symbol])],
        evaluate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let after = self.env.clone();
        self.env.extend(origin.state.clone());
        for (pattern, choices) in moves {
            self.env.extend(pattern.bindings.iter().map(|&local| Slot::Local(local)).zip(choices.iter().cloned()));
        }
        self.is_before_move = !moves.is_empty();
        let value = evaluate(self);
        (self.env, self.is_before_move) = (after, false);
        value
    }

    /// The same for the same move in any state. Lower ranks are to be tried first.
    fn rank(&self, rule: RuleId, choices: &[Symbol]) -> ValueId {
        let code = self.code;
        let half = 1i64 << (CHOICE_BITS - 1);
        let choice = match choices.first() {
            Some(Symbol::Set(set)) => self.sets.lowest(*set),
            Some(Symbol::Word(word)) => code.clamp(*word, -half, half - 1),
            _ => code.value(0),
        };
        code.min(code.add(choice, half + ((rule.0 as i64) << CHOICE_BITS)), MAX_INT)
    }

    /// The choices of the move that made the node, as far as the pattern names them.
    fn read_context(&self, origin: &Origin, pattern: &MovePattern) -> Vec<Symbol> {
        let (code, sets, mut offset) = (self.code, self.sets, self.context_offset() + 1);
        let geometry = self.layout.geometry;
        // These reads may be lifted above the test of the rule, so they must make sense of any words.
        let choice = |local: &LocalId| {
            let (ty, start) = (&self.script.locals[local.index()].ty, offset);
            offset += if *ty == Type::Set { geometry.words } else { 1 };
            let word = |offset| code.read(origin.record, offset, Known::ANY);
            match ty {
                Type::Set if geometry.is_wide() => Symbol::Set(sets.load(origin.record, start)),
                Type::Set => Symbol::Set(sets.and((start..offset).map(word).collect(), sets.board())),
                _ => Symbol::Word(code.clamp(word(start), self.layout.range(ty).0, self.layout.range(ty).1)),
            }
        };
        pattern.bindings.iter().map(choice).collect()
    }

    pub(super) fn write_context(&self, record: ValueId, rule: RuleId, choices: &[Symbol]) {
        if !self.commutes() {
            return;
        }
        let patterns = commuting_patterns(self.hints);
        let named =
            patterns.filter(|pattern| pattern.rule == rule).map(|pattern| pattern.bindings.len()).max().unwrap_or(0);
        let mut offset = self.context_offset();
        for symbol in [Symbol::Word(self.code.value(rule.index() + 1))].iter().chain(&choices[..named]) {
            offset += self.store_symbol(record, offset, symbol);
        }
    }

    /// Refuses a move that should have come before the one that made the node.
    pub(super) fn skip_if_commuted(&mut self, origin: &Origin, rule: RuleId, choices: &[Symbol]) {
        if !self.commutes() {
            return;
        }
        let code = self.code;
        let read = |record, offset| code.read(record, offset, Known::ANY);
        let earlier_rank = code.and(code.subtract(0, code.shift_right(read(origin.record, Head::GUIDES), 32)), MAX_INT);
        let earlier_rank = code.select(code.is_nonzero(read(code.frame(), frame::COMMUTE)), earlier_rank, 0);
        let comes_first = code.less(self.rank(rule, choices), earlier_rank);
        for (id, first, second, condition) in self.hints.commutes() {
            let _site = code.at(condition.span);
            let either_way =
                [(first, second), (second, first)].into_iter().take(if first.rule == second.rule { 1 } else { 2 });
            for (earlier, later) in either_way.filter(|(_, later)| later.rule == rule) {
                let follows = code.equal(read(origin.record, self.context_offset()), earlier.rule.index() + 1);
                // One branch is predicted better than two. The condition may then see a context that means nothing.
                let at_once = self.may_speculate(condition) && !self.analysis.effects(Part::Expr(condition)).fails;
                self.when(code.and(follows, code.or(comes_first, at_once)), |this| {
                    let moves = [(earlier, &this.read_context(origin, earlier)[..]), (later, choices)];
                    let commutes = this.about_moves(origin, condition, &moves);
                    this.when(code.and(commutes, comes_first), |this| {
                        this.count_cut(id);
                        code.store(code.frame(), frame::COMMUTED, code.value(true));
                        this.jump(this.refused());
                    });
                });
            }
        }
    }

    /// The rank of the first `restrict` hint that picks the move. Refuses it if an earlier hint has picked another.
    pub(super) fn restriction(&mut self, origin: &Origin, rule: RuleId, choices: &[Symbol]) -> ValueId {
        let (code, restricts) = (self.code, &self.shape.restricts);
        if !self.purpose.restricts() || restricts.is_empty() {
            return code.value(0);
        }
        let (rank, ranked) = (self.counter(code.value(0), 0, restricts.len() as i64), self.label());
        for (index, (_, pattern, condition)) in self.hints.restricts().enumerate() {
            if pattern.rule == rule {
                let picks = self.about_moves(origin, condition, &[(pattern, choices)]);
                self.set_word(rank, code.value(index));
                self.jump_if(picks, ranked);
            }
        }
        self.set_word(rank, code.value(restricts.len()));
        self.bind(ranked);
        let (rank, picked) = (self.take(rank).word(), code.load(code.frame(), frame::PICKED, Known::ANY));
        self.when(code.less(picked, rank), |this| {
            for (index, &hint) in restricts.iter().enumerate() {
                this.when(code.equal(picked, index), |this| this.count_cut(hint));
            }
            this.jump(this.refused());
        });
        code.store(code.frame(), frame::PICKED, rank);
        rank
    }

    /// Commuting moves must be tried by rank, which overrules `order` hints.
    pub(super) fn order(&mut self, origin: &Origin, rule: RuleId, choices: &[Symbol]) -> ValueId {
        let code = self.code;
        if self.commutes() {
            return code.subtract(0, self.rank(rule, choices));
        }
        let mut total = code.value(0);
        for (_, pattern, preference) in self.hints.orders().filter(|(_, pattern, _)| pattern.rule == rule) {
            total = code.add(total, self.before_move(origin, &[(pattern, choices)], |this| this.claim(preference)));
        }
        code.clamp(total, -MAX_INT, MAX_INT)
    }

    /// A hash of the move in the high half of a word.
    pub(super) fn tag(&self, rule: RuleId, choices: &[Symbol]) -> ValueId {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let (code, sets) = (self.code, self.sets);
        let words = choices.iter().flat_map(|choice| match choice {
            Symbol::Set(set) if self.layout.geometry.is_wide() => vec![sets.lowest(*set), sets.size(*set)],
            _ => choice.words().to_vec(),
        });
        // Each word has a multiplier of its own, so that no product waits for another.
        let multipliers = std::iter::successors(Some(MIXER), |multiplier| Some(multiplier.wrapping_mul(MIXER)));
        let products = words
            .zip(multipliers)
            .map(|(word, multiplier)| code.multiply(code.xor(word, code.shift_right(word, 32)), multiplier));
        let hash = products.fold(code.value(u64::from(rule.0) << 48), |sum, product| code.add(sum, product));
        code.and(hash, u64::MAX << 32)
    }
}
