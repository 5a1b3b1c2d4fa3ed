//! Blocks: each `require` has one condition, and an `if` that only refuses is a `require`.

use std::mem::take;

use super::expressions::{conjuncts, truth};
use super::order::falls_within_lines;
use super::{MOST_STATEMENTS, Rewriter};
use crate::diagnostic::Span;
use crate::ir::{Builtin, Expr, ExprKind, Generator, Part, PartMut, Statement, StatementKind, build};

/// What ends with a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Rule,
    Procedure,
    /// Nothing, or a function, which always ends in `return`.
    Inner,
}

fn refuses(block: &[Statement]) -> bool {
    matches!(block, [Statement { kind: StatementKind::Require(condition, _), .. }, ..] if truth(condition) == Some(false))
}

fn ends_in_return(block: &[Statement]) -> bool {
    matches!(block, [.., Statement { kind: StatementKind::Return(None), .. }])
}

/// The result, if the block only returns one.
pub(super) fn result(block: &[Statement]) -> Option<&Expr> {
    match block {
        [Statement { kind: StatementKind::Return(Some(result)), .. }] => Some(result),
        _ => None,
    }
}

/// Rids a block that ends a procedure of each `return` outside its loops, as far as no statement need be repeated.
fn drop_returns(block: &mut Vec<Statement>) {
    let is_guard = |statement: &Statement| match &statement.kind {
        StatementKind::If(_, yes, no) => ends_in_return(yes) || ends_in_return(no),
        _ => false,
    };
    if let Some(guard) = block.iter().position(is_guard) {
        let rest = block.split_off(guard + 1);
        if let StatementKind::If(_, yes, no) = &mut block[guard].kind
            && let Some(goes_on) = [yes, no].into_iter().find(|branch| !ends_in_return(branch))
        {
            goes_on.extend(rest);
        }
    }
    if ends_in_return(block) {
        block.pop();
    }
    if let Some(Statement { kind: StatementKind::If(_, yes, no), .. }) = block.last_mut() {
        drop_returns(yes);
        drop_returns(no);
    }
}

impl Rewriter {
    pub(super) fn block(&mut self, written: Vec<Statement>, context: Context) -> Vec<Statement> {
        let mut block = Vec::new();
        for mut statement in written {
            for child in PartMut::Statement(&mut statement).written_children() {
                match child {
                    PartMut::Block(inner) => *inner = self.block(take(inner), Context::Inner),
                    other => other.rewrite_exprs(|expr| self.settle(expr)),
                }
            }
            self.push(statement, &mut block);
        }
        if block.len() > MOST_STATEMENTS {
            return block;
        }
        match context {
            Context::Rule => self.refuse_idle_moves(&mut block),
            Context::Procedure => drop_returns(&mut block),
            Context::Inner => self.join_results(&mut block),
        }
        self.drop_names(&mut block);
        let mut block = self.sorted(block);
        self.narrow_choices(&mut block);
        block
    }

    /// Adds a statement whose own parts are canonical.
    fn push(&mut self, Statement { kind, span }: Statement, block: &mut Vec<Statement>) {
        let kind = match kind {
            StatementKind::Notation(_) => return,
            StatementKind::Require(condition, _) => return self.require(&condition, span, block),
            StatementKind::If(condition, yes, no) if let Some(holds) = truth(&condition) => {
                self.is_unsettled = true;
                return block.extend(if holds { yes } else { no });
            }
            StatementKind::If(condition, yes, no) if refuses(&yes) || refuses(&no) => {
                let (condition, rest) = if refuses(&no) { (condition, yes) } else { (self.not(&condition), no) };
                self.require(&condition, span, block);
                return block.extend(rest);
            }
            StatementKind::If(condition, yes, no)
                if !no.is_empty() && (yes.is_empty() || condition.applies(Builtin::Not)) =>
            {
                StatementKind::If(self.not(&condition), no, yes)
            }
            StatementKind::For(item, Generator::Cells(cells), body)
                if let Some(whole) = self.painted(item, &cells, &body) =>
            {
                self.is_unsettled = true;
                return block.extend(whole);
            }
            StatementKind::For(item, generator, body)
                if let Some(kind) = self.simpler_loop(item, &generator, &body, span) =>
            {
                self.is_unsettled = true;
                kind
            }
            StatementKind::Settle(body) if is_settled_at_once(&body) => return block.extend(body),
            StatementKind::Call(procedure, arguments) if self.may_write_out(procedure) => {
                self.is_unsettled = true;
                return block.extend(self.written_out(procedure, arguments, span));
            }
            other => other,
        };
        block.push(Statement { kind, span });
    }

    fn require(&self, condition: &Expr, span: Span, block: &mut Vec<Statement>) {
        let conditions = conjuncts(condition).into_iter();
        block.extend(conditions.map(|condition| Statement { kind: StatementKind::Require(condition, None), span }));
    }

    /// A move that changes nothing is no move, so an `if` whose one way does that is a `require`.
    fn refuse_idle_moves(&mut self, rule: &mut Vec<Statement>) {
        if ends_in_return(rule) {
            rule.pop();
        }
        for place in 0..rule.len() {
            let is_last = place + 1 == rule.len();
            let is_idle =
                |branch: &[Statement]| branch.len() == 1 && ends_in_return(branch) || is_last && branch.is_empty();
            if let StatementKind::If(condition, yes, no) = &rule[place].kind
                && (is_idle(yes) || is_idle(no))
            {
                let (condition, rest) = if is_idle(no) { (condition.clone(), yes) } else { (self.not(condition), no) };
                let require = Statement { kind: StatementKind::Require(condition, None), span: rule[place].span };
                rule.splice(place..=place, [&[require][..], rest].concat());
                self.is_unsettled = true;
                return self.refuse_idle_moves(rule);
            }
            if self.effects(Part::Statement(&rule[place])).changes_state() {
                return;
            }
        }
    }

    /// An `if` that only picks among results is an expression.
    fn join_results(&mut self, block: &mut Vec<Statement>) {
        loop {
            let (count, condition, yes, no) = match &block[..] {
                [.., Statement { kind: StatementKind::If(condition, yes, no), .. }] => (1, condition, yes, &no[..]),
                [.., Statement { kind: StatementKind::If(condition, yes, no), .. }, last] if no.is_empty() => {
                    (2, condition, yes, std::slice::from_ref(last))
                }
                _ => return,
            };
            let Some((yes, no)) = result(yes).zip(result(no)) else { return };
            let span = condition.span;
            let joined = self.settled(build::choice(condition.clone(), yes.clone(), no.clone(), span));
            block.truncate(block.len() - count);
            block.push(Statement { kind: StatementKind::Return(Some(joined)), span });
            self.is_unsettled = true;
        }
    }
}

/// Whether a second round of these statements would change nothing.
fn is_settled_at_once(body: &[Statement]) -> bool {
    match body {
        [Statement { kind: StatementKind::Fall { direction, .. }, .. }] => {
            matches!(direction.kind, ExprKind::Direction(_) | ExprKind::Local(_) | ExprKind::Constant(_))
        }
        [Statement { kind: StatementKind::Pack(_), .. }] => true,
        [fall, pack] => falls_within_lines(fall, pack),
        _ => false,
    }
}
