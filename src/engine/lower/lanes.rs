//! A `min` or `max` over constant items, worked out for all of them at once with a byte for each.
//!
//! Its body must add up terms, by `+`, `sum` and `matching`, that depend on the item and on a few small values but on
//! no state. Each term is then a vector, which a memo holds. Wherever a byte will not do, the plain loop runs instead.

use super::Lowerer;
use super::control::{Label, Slot};
use super::generators::{Items, Needs};
use super::symbol::{List, Symbol};
use crate::bits::{LaneTask, Lanes};
use crate::diagnostic::Span;
use crate::engine::Optimisation;
use crate::engine::program::{Known, ValueId};
use crate::ir::{Aggregate, Builtin, Expr, ExprKind, Fold, LocalId, Matching, Part, StatementKind, Traversal, Type};

const MOST_TERMS: usize = 256;
/// The work of a matching doubles with each.
const MOST_COLUMNS: usize = 10;
const BLOCK_WORDS: usize = Lanes::BLOCK / 8;
/// The word before a memo's vectors is 0 until they are filled, and then one of these.
const FITS: i64 = 1;
const HAS_NEGATIVE: i64 = 2;

/// How a body adds up its terms.
enum Terms<'a> {
    One(&'a Expr),
    Both(Box<[Terms<'a>; 2]>),
    Sum(&'a Aggregate, Box<Terms<'a>>),
    Matching(&'a Matching),
    /// The body of a function, with the arguments that are the same in every lane.
    Call(Vec<(LocalId, &'a Expr)>, Box<Terms<'a>>),
}

/// The fold that is being lowered.
struct LaneFold {
    items: List,
    /// The item, and the parameters that it is passed as.
    names: Vec<LocalId>,
    blocks: usize,
    list: usize,
    length: Slot,
    one_by_one: Label,
}

impl<'a> Lowerer<'a> {
    /// The value of the fold. `plainly` lowers it item by item.
    pub(super) fn across_lanes(&mut self, fold: &'a Aggregate, plainly: impl FnOnce(&mut Self) -> Symbol) -> Symbol {
        let (code, mut names) = (self.code, vec![fold.item]);
        let task = match fold.fold {
            Fold::Min => LaneTask::Least,
            Fold::Max => LaneTask::Greatest,
            _ => return plainly(self),
        };
        let applies = fold.filter.is_none()
            && self.tuning.allows(Optimisation::Lanes)
            && !self.analysis.reads_state(Part::Generator(&fold.generator));
        let Some(terms) = applies.then(|| self.terms(&fold.body, &mut names)).flatten() else { return plainly(self) };
        let items = self.constant_items(&fold.generator).filter(|list| list.items.len() > 1);
        let Some(items) = items else { return plainly(self) };

        let (result, done) = (self.temporary(self.blank(&Type::Int), &Type::Int), self.label());
        let (length, one_by_one) = (self.counter(code.value(0), 0, MOST_TERMS as i64), self.label());
        let (blocks, list) = (items.items.len().div_ceil(Lanes::BLOCK), code.scratch(1 + MOST_TERMS));
        let lanes = LaneFold { items, names, blocks, list, length, one_by_one };
        // These loops are not the fold's own, which would be a cliff.
        let site = code.at(Span::default());
        self.list_terms(&terms, &lanes);
        drop(site);
        code.store(code.frame(), list, self.env[&length].word());
        let extreme = self.call_lanes(&lanes, list, task);
        self.jump_if(code.equal(extreme, i64::from(Lanes::FULL)), one_by_one);
        self.set_word(result, extreme);
        self.jump(done);
        self.bind(one_by_one);
        let plain = plainly(self);
        self.env.insert(result, plain);
        self.bind(done);
        self.take(length);
        self.take(result)
    }

    fn varies(&self, part: Part<'a>, names: &[LocalId]) -> bool {
        self.analysis.free_locals(part).iter().any(|local| names.contains(local))
    }

    /// `None` unless `expr` has the right form.
    fn terms(&self, expr: &'a Expr, names: &mut Vec<LocalId>) -> Option<Terms<'a>> {
        let reads_state = |expr| self.analysis.reads_state(Part::Expr(expr));
        let is_shared = |generator, filter: &'a Option<Expr>| {
            !filter.iter().map(Part::Expr).chain([Part::Generator(generator)]).any(|part| self.varies(part, names))
        };
        Some(match &expr.kind {
            _ if !reads_state(expr) => Terms::One(expr),
            ExprKind::Builtin(Builtin::Add, sides) => {
                Terms::Both(Box::new([self.terms(&sides[0], names)?, self.terms(&sides[1], names)?]))
            }
            ExprKind::Aggregate(sum) if sum.fold == Fold::Sum && is_shared(&sum.generator, &sum.filter) => {
                Terms::Sum(sum, Box::new(self.terms(&sum.body, names)?))
            }
            ExprKind::Matching(matching)
                if matching.sides.iter().all(|side| is_shared(&side.generator, &side.filter))
                    && matching.sides[1].filter.is_none()
                    && !reads_state(&matching.cost) =>
            {
                Terms::Matching(matching)
            }
            ExprKind::Call(function, arguments) => {
                let function = &self.script.functions[function.index()];
                let [only] = &function.body[..] else { return None };
                let StatementKind::Return(Some(body)) = &only.kind else { return None };
                let mut shared = Vec::new();
                for (&parameter, argument) in function.parameters.iter().zip(arguments) {
                    match argument.kind {
                        ExprKind::Local(local) if names.contains(&local) => names.push(parameter),
                        // Another call may have made this parameter the item.
                        _ if self.varies(Part::Expr(argument), names) || names.contains(&parameter) => return None,
                        _ => shared.push((parameter, argument)),
                    }
                }
                Terms::Call(shared, Box::new(self.terms(body, names)?))
            }
            _ => return None,
        })
    }

    /// Puts the vector of each term on the fold's list.
    fn list_terms(&mut self, terms: &Terms<'a>, lanes: &LaneFold) {
        let code = self.code;
        let vector = match terms {
            Terms::One(term) => self.vectors(term, None, lanes),
            Terms::Matching(matching) => self.matching_vector(matching, lanes),
            Terms::Both(both) => return both.iter().for_each(|terms| self.list_terms(terms, lanes)),
            Terms::Sum(sum, inner) => {
                let items = self.items(&sum.generator, Needs { ordered: false, small_body: true, least_size: 1 });
                return self.each(&items, sum.item, &[lanes.length], &mut |this, _| {
                    let skip = this.label();
                    sum.filter.iter().for_each(|filter| this.test(filter, skip));
                    this.list_terms(inner, lanes);
                    this.bind(skip);
                });
            }
            Terms::Call(shared, inner) => {
                if shared.iter().any(|(parameter, _)| lanes.names.contains(parameter)) {
                    return self.jump(lanes.one_by_one);
                }
                let inputs: Vec<_> =
                    shared.iter().map(|&(local, value)| (Slot::Local(local), self.expr(value))).collect();
                self.env.extend(inputs);
                self.list_terms(inner, lanes);
                return shared.iter().for_each(|&(local, _)| drop(self.env.remove(&Slot::Local(local))));
            }
        };
        let Some(vector) = vector else { return self.jump(lanes.one_by_one) };
        let length = self.env[&lanes.length].word();
        self.jump_if(code.equal(length, MOST_TERMS), lanes.one_by_one);
        code.store(self.frame_address(length), lanes.list + 1, vector);
        self.set_word(lanes.length, code.add(length, 1));
    }

    /// The locals that `term` reads, besides those that run over lanes or columns.
    fn term_inputs(&self, term: &'a Expr, running: &[LocalId]) -> Vec<(LocalId, Symbol)> {
        let locals = self.analysis.free_locals(Part::Expr(term)).into_iter().filter(|local| !running.contains(local));
        locals.map(|local| (local, self.env[&Slot::Local(local)].clone())).collect()
    }

    /// The offset of the term's vector, or of one for each of `columns`.
    fn vectors(&mut self, term: &'a Expr, columns: Option<(&Traversal, &List)>, lanes: &LaneFold) -> Option<ValueId> {
        let (code, vector_words) = (self.code, lanes.blocks * BLOCK_WORDS);
        let (column_name, column_count) = columns.map_or((None, 1), |(side, list)| (Some(side.item), list.items.len()));
        let mut inputs = self.term_inputs(term, &[&lanes.names[..], column_name.as_slice()].concat());
        // The same term may be run over other items elsewhere.
        let lists = columns.map(|(_, list)| list).into_iter().zip(column_name).chain([(&lanes.items, lanes.names[0])]);
        for (list, name) in lists {
            inputs.extend(list.items.iter().map(|item| (name, item.clone())));
        }
        let entry =
            self.memo_entry(std::ptr::from_ref(term).addr(), &self.typed(&inputs), 1 + column_count * vector_words)?;
        let address = self.frame_address(entry);
        self.when(code.equal(code.load(address, 0, Known::ANY), 0), |this| {
            let least = this.counter(code.value(0), i64::MIN, 0);
            this.count(code.value(0), code.value(column_count * vector_words * 8 - 1), &[least], |this, byte, _| {
                let column = code.quotient(byte, vector_words * 8);
                // Spare lanes repeat the last item.
                let item = this.item(&lanes.items, code.subtract(byte, code.multiply(column, vector_words * 8)));
                let bound = lanes.names.iter().map(|&name| (name, item.clone()));
                let bound: Vec<_> =
                    bound.chain(columns.map(|(side, list)| (side.item, this.item(list, column)))).collect();
                this.env.extend(bound.iter().map(|(name, symbol)| (Slot::Local(*name), symbol.clone())));
                let value = this.word(term);
                bound.iter().for_each(|(name, _)| drop(this.env.remove(&Slot::Local(*name))));
                this.set_word(least, code.min(this.env[&least].word(), value));
                let word = code.add(address, code.and(byte, !7u64));
                let shifted = code.shift_left(code.clamp(value, 0, Lanes::FULL.into()), code.shift_left(byte, 3));
                code.store(word, 1, code.or(code.load(word, 1, Known::ANY), shifted));
            });
            code.store(address, 0, code.select(code.less(this.take(least).word(), 0), HAS_NEGATIVE, FITS));
        });
        self.jump_unless(code.equal(code.load(address, 0, Known::ANY), FITS), lanes.one_by_one);
        Some(code.add(entry, 1))
    }

    fn matching_vector(&mut self, matching: &'a Matching, lanes: &LaneFold) -> Option<ValueId> {
        let (code, sets, Matching { sides: [rows, side], cost }) = (self.code, self.sets, matching);
        let list = self.constant_items(&side.generator).filter(|list| list.items.len() <= MOST_COLUMNS)?;
        let (columns, items, done) = (list.items.len(), self.looped_items(&rows.generator), self.label());
        if columns == 0 {
            return Some(code.value(code.scratch(lanes.blocks * BLOCK_WORDS)));
        }
        // A loop may come here for several terms, so each place on the list has its own result, and its own cells.
        let (place, vector_words) = (self.env[&lanes.length].word(), lanes.blocks * BLOCK_WORDS);
        let (pitch, places) = (vector_words + self.layout.geometry.words, code.known(place).most as usize + 1);
        let result = code.add(code.multiply(place, pitch), code.scratch(places * pitch));
        let last_cells = self.frame_address(code.add(result, vector_words));
        // A move leaves most rows as they were, so the last result may still stand. At first it is that of no cells.
        let others = self.term_inputs(cost, &[&lanes.names[..], &[rows.item, side.item]].concat());
        let is_constant = |(local, symbol): &(LocalId, Symbol)| {
            self.known_value(symbol, &self.script.locals[local.index()].ty).is_some()
        };
        let kept = match items {
            Items::Cells(cells) if rows.filter.is_none() && others.iter().all(is_constant) => Some(cells),
            _ => None,
        };
        if let Some(cells) = kept {
            self.jump_if(sets.none(sets.xor(cells, sets.load(last_cells, 0))), done);
        }
        let (row_list, work) = (code.scratch(2 + columns) + 1, code.scratch(BLOCK_WORDS << columns));
        let count = self.each_numbered(rows, &items, MOST_TERMS, &mut |this, row| {
            this.jump_unless(code.less(row, columns), lanes.one_by_one);
            match this.vectors(cost, Some((side, &list)), lanes) {
                Some(vectors) => code.store(this.frame_address(row), row_list + 1, vectors),
                None => this.jump(lanes.one_by_one),
            }
        });
        code.store(code.frame(), row_list, count);
        code.store(code.frame(), row_list - 1, result);
        self.call_lanes(lanes, row_list, LaneTask::Assign { columns, work });
        kept.into_iter().for_each(|cells| sets.store(last_cells, 0, cells));
        self.bind(done);
        Some(result)
    }

    fn call_lanes(&self, lanes: &LaneFold, list: usize, task: LaneTask) -> ValueId {
        let job = Lanes { blocks: lanes.blocks, list, task, frame_words: self.code.frame_words() };
        self.code.call(Lanes::kernel(self.tuning.cpu()), job, 0, Known::up_to(Lanes::FULL.into()))
    }
}
