//! `matching`: its costs are written out for a kernel to pair up.

use super::Lowerer;
use super::control::Slot;
use super::generators::Items;
use super::symbol::Symbol;
use crate::bits::Assignment;
use crate::engine::Optimisation;
use crate::engine::cliff::Cliff;
use crate::engine::program::{Known, ValueId};
use crate::ir::{MAX_INT, Matching, Part, Traversal, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn matching(&mut self, matching: &'a Matching) -> ValueId {
        let (code, Matching { sides: [rows, columns], cost }) = (self.code, matching);
        let (row_items, column_items) = (self.looped_items(&rows.generator), self.looped_items(&columns.generator));
        let job = Assignment { pitch: Assignment::MOST.min(self.most_items(&column_items) as usize) };
        let (area, pitch) = (code.scratch(job.area_words()), job.pitch);
        let row_count = self.each_numbered(rows, &row_items, Assignment::MOST, &mut |this, row| {
            let costs = this.frame_address(code.add(code.multiply(row, pitch), area + Assignment::COSTS));
            let write_row = |this: &mut Self, costs| {
                this.each_numbered(columns, &column_items, pitch, &mut |this, column| {
                    code.store(code.add(costs, code.shift_left(column, 3)), 0, this.word(cost));
                })
            };
            let column_count = match this.kept_row(matching, &column_items) {
                Some(kept) => {
                    this.when(code.equal(code.load(kept, pitch, Known::ANY), 0), |this| {
                        code.store(kept, pitch, write_row(this, kept));
                    });
                    (0..pitch).for_each(|column| code.store(costs, column, code.load(kept, column, Known::ANY)));
                    code.value(pitch)
                }
                None => write_row(this, costs),
            };
            code.store(code.frame(), area + 1, column_count);
        });
        code.store(code.frame(), area, row_count);
        let most = MAX_INT * Assignment::MOST as i64;
        self.checked(code.call(Assignment::KERNEL, job, area, Known::range(-most, most)))
    }

    /// Where a row's costs depend on its item alone, the address at which they are kept, before their number.
    fn kept_row(&mut self, matching: &'a Matching, column_items: &Items) -> Option<ValueId> {
        let (Matching { sides: [rows, columns], cost }, Items::List(list)) = (matching, column_items) else {
            return None;
        };
        let is_by_item = columns.filter.is_none()
            && !self.analysis.reads_state(Part::Expr(cost))
            && self
                .analysis
                .free_locals(Part::Expr(cost))
                .iter()
                .all(|local| [rows.item, columns.item].contains(local));
        if !is_by_item || list.items.len() > Assignment::MOST || !self.tuning.allows(Optimisation::Memos) {
            return None;
        }
        let (all_columns, ty) = (Symbol::List(list.clone()), Type::List(list.item.clone().into()));
        let item = self.env[&Slot::Local(rows.item)].clone();
        let inputs = [(&self.script.locals[rows.item.index()].ty, &item), (&ty, &all_columns)];
        let words = self.code.constant(list.length).filter(|&length| length as usize == list.items.len())? as usize + 1;
        let entry = self.memo_entry(std::ptr::from_ref(matching).addr(), &inputs, words)?;
        Some(self.frame_address(entry))
    }

    /// Runs `body` for each item that passes the filter, with its number from 0. Gives their count, and declines if
    /// that would pass `most`.
    pub(super) fn each_numbered(
        &mut self,
        binding: &'a Traversal,
        items: &Items,
        most: usize,
        body: &mut dyn FnMut(&mut Self, ValueId),
    ) -> ValueId {
        let code = self.code;
        let count = self.counter(code.value(0), 0, most as i64);
        self.each(items, binding.item, &[count], &mut |this, _| {
            let skip = this.label();
            binding.filter.iter().for_each(|filter| this.test(filter, skip));
            code.decline_for(Cliff::LargeMatching, code.is_outside(this.env[&count].word(), 0, most as i64 - 1));
            let number = code.assume(this.env[&count].word(), 0, most as i64 - 1);
            body(this, number);
            this.set_word(count, code.add(number, 1));
            this.bind(skip);
        });
        self.take(count).word()
    }
}
