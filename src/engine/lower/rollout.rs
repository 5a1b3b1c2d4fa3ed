//! The program for rollouts, which runs twice a turn: once to offer the moves, and once to make one.

use super::Lowerer;
use super::generators::{Items, Needs};
use super::rules::Origin;
use super::spatial::Found;
use super::symbol::Symbol;
use crate::engine::program::{Known, ValueId, frame};
use crate::ir::{Generator, RuleId, Statement, StatementKind};
use crate::model::{Head, Purpose};

impl<'a> Lowerer<'a> {
    fn wanted(&self) -> ValueId {
        self.code.read(self.code.frame(), frame::WANTED, Known::ANY)
    }

    /// The items of a choice. The groups that open a rule are still in the frame when one of them is to be taken.
    pub(super) fn choice_items(&mut self, generator: &'a Generator, needs: Needs, is_first: bool) -> Items {
        if self.purpose != Purpose::Rollout || !is_first || !matches!(generator, Generator::Groups { .. }) {
            return self.items(generator, needs);
        }
        let (code, kept, mut found) = (self.code, self.code.scratch(2), None);
        self.when(code.less(self.wanted(), 0), |this| {
            if let Items::Groups(groups, tiles) = this.items(generator, needs) {
                code.store(code.frame(), kept, groups.start);
                code.store(code.frame(), kept + 1, groups.end);
                found = Some((groups.pitch, tiles));
            }
        });
        let [start, end] = [kept, kept + 1].map(|slot| code.load(code.frame(), slot, Known::ANY));
        found.map_or(Items::Written(Vec::new()), |(pitch, tiles)| Items::Groups(Found { start, end, pitch }, tiles))
    }

    /// Goes on, with what follows the body's opening conditions, only for the move that is wanted.
    pub(super) fn offer_or_take(
        &mut self,
        origin: &Origin,
        rule: RuleId,
        choices: &[Symbol],
        body: &'a [Statement],
    ) -> &'a [Statement] {
        if self.purpose != Purpose::Rollout {
            return body;
        }
        let prepares =
            |statement: &&Statement| matches!(statement.kind, StatementKind::Require(..) | StatementKind::Let(..));
        let opening = &body[..body.iter().take_while(prepares).count()];
        let last = opening.iter().rposition(|statement| matches!(statement.kind, StatementKind::Require(..)));
        let (conditions, rest) = body.split_at(last.map_or(0, |last| last + 1));
        self.statements(conditions);
        let code = self.code;
        self.when(code.less(self.wanted(), 0), |this| {
            let guides = code.shift_left(this.order(origin, rule, choices), 32);
            let address = this.next_record();
            code.store(address, Head::MARKS, this.tag(rule, choices));
            code.store(address, Head::GUIDES, guides);
            this.keep_record(address);
            this.jump(this.refused());
        });
        let number = code.load(code.frame(), frame::OFFERED, Known::ANY);
        code.store(code.frame(), frame::OFFERED, code.add(number, 1));
        self.require(code.equal(number, self.wanted()));
        rest
    }
}
