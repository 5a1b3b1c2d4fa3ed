//! `matching`: its costs are written out for a kernel to pair up.

use super::Lowerer;
use super::generators::Items;
use crate::bits::Assignment;
use crate::engine::cliff::Cliff;
use crate::engine::program::{Known, ValueId};
use crate::ir::{MAX_INT, Matching, Traversal};

impl<'a> Lowerer<'a> {
    pub(super) fn matching(&mut self, Matching { sides: [rows, columns], cost }: &'a Matching) -> ValueId {
        let code = self.code;
        let (row_items, column_items) = (self.looped_items(&rows.generator), self.looped_items(&columns.generator));
        let job = Assignment { pitch: Assignment::MOST.min(self.most_items(&column_items) as usize) };
        let (area, pitch) = (code.scratch(job.area_words()), job.pitch);
        let row_count = self.each_numbered(rows, &row_items, Assignment::MOST, &mut |this, row| {
            let costs = this.frame_address(code.add(code.multiply(row, pitch), area + Assignment::COSTS));
            let column_count = this.each_numbered(columns, &column_items, pitch, &mut |this, column| {
                code.store(code.add(costs, code.shift_left(column, 3)), 0, this.word(cost));
            });
            code.store(code.frame(), area + 1, column_count);
        });
        code.store(code.frame(), area, row_count);
        let most = MAX_INT * Assignment::MOST as i64;
        self.checked(code.call(Assignment::KERNEL, job, area, Known::range(-most, most)))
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
