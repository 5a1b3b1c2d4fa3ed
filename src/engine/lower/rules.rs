//! The expansion of a state: every choice of every rule, and what becomes of each move.

use super::control::{Env, Slot};
use super::generators::Needs;
use super::layers::TileCount;
use super::record::RESTRICTION_SHIFT;
use super::small_groups::GroupUse;
use super::symbol::Symbol;
use super::{Exits, Lowerer};
use crate::engine::Optimisation;
use crate::engine::analysis::{is_vertical, orthogonal};
use crate::engine::cliff::Cliff;
use crate::engine::invariance::is_invariant;
use crate::engine::program::{Known, RunEnd, ValueId, frame};
use crate::ir::{Builtin, Expr, ExprKind, Generator, Objective, Part, RuleId, Statement, StatementKind};
use crate::model::{Purpose, UNREACHABLE};

/// The node that is being expanded.
pub(super) struct Origin {
    pub record: ValueId,
    pub state: Env,
    pub budget: ValueId,
    /// For its children.
    pub moves_left: Option<ValueId>,
    parent: ValueId,
}

/// The falls and packs that end a rule, which may wait until the move has been judged.
pub(super) struct Tail<'a> {
    statements: &'a [Statement],
    /// `ColumnsOf` or `RowsOf`, if every tile stays in its own.
    lines: Option<Builtin>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn expand(&mut self) {
        let (code, layout) = (self.code, self.layout);
        let request = |slot| code.load(code.frame(), slot, Known::ANY);
        self.clear_report();
        if self
            .hints
            .iter()
            .any(|(_, hint)| hint.pattern().is_some() && hint.expr().is_some_and(|expr| self.calls_loop(expr)))
        {
            code.update(self.expansions, |count| code.add(count, 1));
        }
        let record = request(frame::NODE);
        let state = self.read_state(record);
        (self.env, self.expanded) = (state.clone(), Some((record, state.clone())));
        if let Some(field) = layout.ended {
            code.exit_if(code.is_nonzero(self.read_number(record, field, 0, 2)), RunEnd::Done);
        }
        let done = self.label();
        let moves_left = layout.moves_left.map(|field| {
            let left = self.read_number(record, field, 0, (1 << field.bits) - 1);
            self.jump_if(code.equal(left, 0), done);
            code.subtract(left, 1)
        });
        let origin =
            Origin { record, state, budget: request(frame::BUDGET), moves_left, parent: request(frame::PARENT) };
        if self.purpose == Purpose::Bounding {
            self.report_bound(&origin, done);
            self.bind(done);
            return code.exit(RunEnd::Done);
        }
        for (index, rule) in self.script.rules.iter().enumerate() {
            let (refused, _site) = (self.label(), code.at(rule.span));
            self.exits = Exits { refused: Some(refused), ..Exits::default() };
            self.set_word(Slot::Gain, code.value(0));
            self.set_word(Slot::Ended, code.value(0));
            self.choices(&origin, RuleId(index as u32), &rule.body);
            self.bind_with(refused, &origin.state);
        }
        self.bind(done);
        if self.script.ends_when_stuck && self.purpose != Purpose::Rollout {
            self.when(code.equal(code.or(request(frame::GENERATED), request(frame::COMMUTED)), 0), |this| {
                let cost = this.bonus_cost();
                code.store(code.frame(), frame::FINISH, cost);
            });
        }
        code.exit(RunEnd::Done);
    }

    /// Resets those words of the report that this program can change.
    fn clear_report(&self) {
        let (code, shape, hinted) = (self.code, self.shape, self.purpose.restricts());
        let words = [
            (frame::GENERATED, 0, true),
            (frame::REJECTED, UNREACHABLE, true),
            (frame::UNDO, UNREACHABLE, true),
            (frame::OFFERED, 0, self.purpose == Purpose::Rollout),
            (frame::FINISH, UNREACHABLE, shape.traits.ends_when_stuck),
            (frame::COMMUTED, 0, hinted && shape.traits.commutes),
            (frame::PICKED, shape.restricts.len() as i64, hinted && !shape.restricts.is_empty()),
        ];
        for (slot, start, _) in words.into_iter().filter(|word| word.2) {
            code.store(code.frame(), slot, code.value(start));
        }
    }

    /// Lowers what is left of a rule, once for each way to make its remaining choices.
    pub(super) fn choices(&mut self, origin: &Origin, rule: RuleId, rest: &'a [Statement]) {
        let Some(place) = rest.iter().position(|statement| matches!(statement.kind, StatementKind::Choose(..))) else {
            return self.candidate(origin, rule, rest);
        };
        let unfinished = self.label();
        self.exits = Exits { ended: Some(unfinished), returned: Some((unfinished, None)), ..self.exits };
        self.statements(&rest[..place]);
        let StatementKind::Choose(item, generator) = &rest[place].kind else { unreachable!("found above") };
        let (_site, rest) = (self.code.at(rest[place].span), &rest[place + 1..]);
        if self.code.is_reachable() {
            let least_size = self.least_size(*item, generator, GroupUse::Move(origin, rule, rest));
            let needs = Needs { ordered: false, small_body: false, least_size };
            let is_first = self.script.rules[rule.index()].choices[0] == *item;
            // A copy of a matching for each direction would take long to compile, and forget its last result.
            let items = match generator {
                Generator::Items(_) if self.judges_by_matching() => self.looped_items(generator),
                _ => self.choice_items(generator, needs, is_first),
            };
            let outer = self.exits;
            self.each(&items, *item, &[], &mut |this, _| {
                let (before, refused) = (this.env.clone(), this.label());
                this.exits.refused = Some(refused);
                if least_size > 1 {
                    this.sizes.push((before[&Slot::Local(*item)].set(), least_size, i64::MAX));
                }
                this.choices(origin, rule, rest);
                this.bind_with(refused, &before);
            });
            self.exits = outer;
        }
        self.jump(self.refused());
        self.bind(unfinished);
        self.unfinished_candidate(origin, rule);
    }

    /// A move that has ended before its last choice.
    fn unfinished_candidate(&mut self, origin: &Origin, rule: RuleId) {
        let made = self.choices_made(rule).len();
        let firsts = self.hints.iter().filter_map(|(_, hint)| hint.pattern());
        let mut patterns = firsts.chain(self.hints.commutes().map(|(_, _, second, _)| second));
        let is_named = patterns.any(|pattern| pattern.rule == rule && pattern.bindings.len() > made);
        self.code.decline_for(Cliff::EndBeforeChoice, self.code.value(is_named));
        if self.code.is_reachable() {
            self.candidate(origin, rule, &[]);
        }
    }

    fn choices_made(&self, rule: RuleId) -> Vec<Symbol> {
        let choices = self.script.rules[rule.index()].choices.iter();
        choices.map_while(|&local| self.env.get(&Slot::Local(local)).cloned()).collect()
    }

    fn judges_by_matching(&self) -> bool {
        let is_matching = |part| matches!(part, Part::Expr(Expr { kind: ExprKind::Matching(_), .. }));
        self.hints
            .iter()
            .filter_map(|(_, hint)| hint.expr())
            .any(|claim| Part::Expr(claim).any(self.script, is_matching))
    }

    /// Splits off the falls and packs at the end.
    fn split_tail(&self, body: &'a [Statement]) -> (&'a [Statement], Tail<'a>) {
        let settles = |statement: &&Statement| match &statement.kind {
            StatementKind::Fall { direction, .. } => matches!(direction.kind, ExprKind::Direction(_)),
            other => matches!(other, StatementKind::Pack(_)),
        };
        let (head, statements) = body.split_at(body.len() - body.iter().rev().take_while(settles).count());
        let all_fall = |vertically| {
            statements.iter().all(|statement| {
                matches!(&statement.kind, StatementKind::Fall { direction, .. }
                    if orthogonal(direction).map(is_vertical) == Some(vertically))
            })
        };
        let lines = all_fall(true).then_some(Builtin::ColumnsOf).or(all_fall(false).then_some(Builtin::RowsOf));
        (head, Tail { statements, lines })
    }

    /// Whether the value of `expr` can be had before the tail has run.
    pub(super) fn precedes(&self, expr: &Expr, tail: &Tail<'a>) -> bool {
        tail.statements.is_empty() || is_invariant(self.analysis, expr, tail.lines)
    }

    fn skip_if_undoing(&mut self, origin: &Origin, goes_on: ValueId, cost: ValueId) {
        let code = self.code;
        self.when(code.and(goes_on, self.same_state(&self.read_state(origin.parent))), |this| {
            code.update(frame::UNDO, |least| code.min(least, cost));
            this.jump(this.refused());
        });
    }

    /// Lowers a rule's statements after its last choice, and emits the child.
    fn candidate(&mut self, origin: &Origin, rule: RuleId, body: &'a [Statement]) {
        let (code, script) = (self.code, self.script);
        let _site = code.at(script.rules[rule.index()].span);
        let choices = self.choices_made(rule);
        // Where being stuck ends the game, only a move known to be legal may be skipped.
        if !script.ends_when_stuck {
            self.skip_if_commuted(origin, rule, &choices);
        }
        let body = self.offer_or_take(origin, rule, &choices, body);
        let end = self.label();
        self.exits = Exits { ended: Some(end), returned: Some((end, None)), ..self.exits };
        let (head, mut tail) = self.split_tail(body);
        self.statements(head);
        let is_smaller = |this: &Self| {
            this.env
                .values()
                .any(|symbol| matches!(symbol, Symbol::Layer(tiles) if tiles.tile_count == TileCount::Fewer))
        };
        let ending =
            script.loss.iter().chain(&script.goal).chain(script.bonus.iter().filter(|_| !script.ends_when_stuck));
        let waits = self.tuning.allows(Optimisation::EarlyHints)
            && script.charge.is_none()
            && is_smaller(self)
            && self.is_unused(end)
            && ending.into_iter().all(|expr| self.precedes(expr, &tail));
        if !waits {
            self.statements(std::mem::take(&mut tail.statements));
        }
        self.bind(end);
        if !code.is_reachable() {
            return;
        }
        let (is_smaller, goes_on) = (is_smaller(self), code.equal(self.env[&Slot::Ended].word(), 0));
        if !is_smaller {
            self.jump_if(code.and(goes_on, self.same_state(&origin.state)), self.refused());
        }
        if self.is_trial {
            return self.decline_if(code.value(true));
        }
        if script.ends_when_stuck {
            self.skip_if_commuted(origin, rule, &choices);
        }
        code.update(frame::GENERATED, |count| code.add(count, 1));
        let restriction = self.restriction(origin, rule, &choices);
        let gain = self.env[&Slot::Gain].word();
        let mut cost = match script.objective {
            Objective::FewestMoves => code.value(1),
            Objective::LeastCost => gain,
            Objective::BestScore => code.subtract(0, gain),
        };
        if let Some(charge) = &script.charge {
            let (before, after) = (self.before_move(origin, &[], |this| this.expr(charge)), self.expr(charge));
            cost = code.select(self.equal(&before, &after), 0, cost);
        }
        let may_undo = self.purpose != Purpose::Plain && !is_smaller && origin.moves_left.is_none();
        // Tables are slower to ask than the parent is to compare with.
        let undo_first = may_undo && self.hints.iter().any(|(id, _)| self.shape.tables.hints.contains(&id));
        if undo_first {
            self.skip_if_undoing(origin, goes_on, cost);
        }
        if tail.statements.is_empty() {
            self.update_sums(&origin.state);
        }
        let judged = self.judge_early(origin, cost, &tail);
        self.statements(tail.statements);
        self.update_sums(&origin.state);
        let (cost, bound, outcome) = self.judge_late(origin, judged, &tail);
        if may_undo && !undo_first {
            self.skip_if_undoing(origin, goes_on, cost);
        }
        let (tag, order) = match self.purpose {
            Purpose::Guided => (self.tag(rule, &choices), self.order(origin, rule, &choices)),
            Purpose::Proof | Purpose::Unbounded => (code.value(0), self.order(origin, rule, &choices)),
            Purpose::Plain | Purpose::Rollout | Purpose::Bounding => (code.value(0), code.value(0)),
        };
        let marks = code.or(code.or(outcome, code.shift_left(restriction, RESTRICTION_SHIFT)), tag);
        let guides = code.or(code.shift_left(order, 32), self.estimate(outcome));
        let address = self.write_record([cost, bound, marks, guides], origin.moves_left.unwrap_or(code.value(0)));
        self.write_context(address, rule, &choices);
        self.keep_record(address);
        code.exit_if(code.value(self.purpose == Purpose::Rollout), RunEnd::Done);
    }
}
