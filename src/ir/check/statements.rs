//! Statements, and where each may stand.

use super::names::Meaning;
use super::{BodyKind, Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, Expr, Objective, Statement, StatementKind, Traversal, Type};
use crate::syntax::tree::{self, Operator, StatementForm, Word, WrittenExpr, WrittenStatement};
use crate::syntax::{Checked, Mistake};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, written: &'a [WrittenStatement]) -> Vec<Statement> {
        let mut block = Vec::new();
        self.body.blocks += 1;
        self.scoped(|this| {
            for statement in written {
                let check = |this: &mut Self| this.statement(statement, &mut block);
                match &statement.kind {
                    StatementForm::Binder(tree::Binder { name, .. })
                    | StatementForm::Choose(tree::Binding { name, .. }) => this.attempt_local(name, check),
                    _ => this.attempt(check),
                };
            }
        });
        self.body.blocks -= 1;
        block
    }

    fn inner_block(&mut self, written: &'a [WrittenStatement], span: Span) -> Checked<Vec<Statement>> {
        self.nested(span, |this| Ok(this.block(written)))
    }

    fn loop_body(&mut self, written: &'a [WrittenStatement], span: Span) -> Checked<Vec<Statement>> {
        self.body.loops += 1;
        let body = self.inner_block(written, span);
        self.body.loops -= 1;
        body
    }

    /// A mistake in it does not keep the block below it from being checked.
    fn block_condition(&mut self, written: &'a WrittenExpr) -> Expr {
        self.attempt(|this| this.check(written, &Type::Bool)).unwrap_or_else(|| build::truth(true, written.span))
    }

    fn statement(&mut self, written: &'a WrittenStatement, block: &mut Vec<Statement>) -> Checked<()> {
        let span = written.span;
        self.spend(1, 0, span)?;
        let kind = match &written.kind {
            StatementForm::Choose(binding) => {
                self.open_choice("choose", span)?;
                return self.choice(binding, span, block);
            }
            StatementForm::Rewrite(rewrite) => return self.rewrite(rewrite, span, block),
            StatementForm::If { branches, otherwise } => self.branches(branches, otherwise, span)?,
            StatementForm::While(condition, body) => {
                StatementKind::While(self.block_condition(condition), self.loop_body(body, span)?)
            }
            StatementForm::For(binding, body) => self.for_loop(binding, body, span, block)?,
            StatementForm::Settle(body) => {
                self.forbid_in_function("use `settle`", span)?;
                StatementKind::Settle(self.loop_body(body, span)?)
            }
            change @ (StatementForm::Put { .. }
            | StatementForm::Remove { .. }
            | StatementForm::Exchange { .. }
            | StatementForm::Shift { .. }
            | StatementForm::Fall { .. }
            | StatementForm::Pack(_)) => return self.board_change(change, span, block),
            other => self.without_block(other, span)?,
        };
        block.push(Statement { kind, span });
        Ok(())
    }

    fn without_block(&mut self, written: &'a StatementForm, span: Span) -> Checked<StatementKind> {
        Ok(match written {
            StatementForm::Binder(binder) => {
                let ty = binder.ty.as_ref().map(|ty| self.value_type(ty)).transpose()?;
                let value = self.check_or_infer(&binder.value, ty.as_ref())?;
                StatementKind::Let(self.declare_local(&binder.name, value.ty.clone(), binder.mutable)?, value)
            }
            StatementForm::Assign { name, index, operator, value } => {
                self.assignment(name, index.as_ref(), *operator, value, span)?
            }
            StatementForm::Call(name, arguments) => self.procedure_call(name, arguments)?,
            StatementForm::Require(condition, message) => {
                self.forbid_in_function("use `require`", span)?;
                let condition = self.check(condition, &Type::Bool)?;
                StatementKind::Require(condition, self.check_optional(message.as_ref(), &Type::Text)?)
            }
            StatementForm::Break if self.body.loops == 0 => {
                return Err(Mistake::new(span, "`break` stands outside any loop").help("`return` ends a move"));
            }
            StatementForm::Break => StatementKind::Break,
            StatementForm::Return(value) => self.return_value(value.as_ref(), span)?,
            StatementForm::Score(amount) => self.gain("score", Objective::BestScore, amount, span)?,
            StatementForm::Cost(amount) => self.gain("cost", Objective::LeastCost, amount, span)?,
            StatementForm::Win => {
                self.needs_move("win", span)?;
                self.body.summary.can_win = true;
                StatementKind::Win
            }
            StatementForm::Lose => {
                self.needs_move("lose", span)?;
                StatementKind::Lose
            }
            StatementForm::Notation(text) => {
                self.needs_move("notation", span)?;
                StatementKind::Notation(self.check(text, &Type::Text)?)
            }
            StatementForm::Simplify(simplification) => self.simplification(simplification, span)?,
            _ => unreachable!("the caller deals with every other statement"),
        })
    }

    pub(super) fn forbid_in_function(&self, deed: &str, span: Span) -> Checked<()> {
        if self.body.place == BodyKind::Function {
            return Err(Mistake::new(span, format!("a function cannot {deed}")).help("a `procedure` can"));
        }
        Ok(())
    }

    pub(super) fn needs_move(&mut self, keyword: &'static str, span: Span) -> Checked<()> {
        self.forbid_in_function(&format!("use `{keyword}`"), span)?;
        if self.body.place == BodyKind::Start {
            return Err(Mistake::new(span, format!("`{keyword}` belongs to a move, not to `start`")));
        }
        if self.body.place == BodyKind::Rearrangement || self.body.place == BodyKind::Simplification {
            return Err(Mistake::new(span, format!("`{keyword}` belongs to a move")));
        }
        self.body.summary.needs_move = Some(keyword);
        Ok(())
    }

    pub(super) fn open_choice(&self, keyword: &str, span: Span) -> Checked<()> {
        if self.body.place != BodyKind::Move || self.body.blocks > 1 {
            return Err(Mistake::new(span, format!("`{keyword}` can only stand directly in a move"))
                .help("choose first and branch afterwards, or write a move for each case"));
        }
        Ok(())
    }

    /// The rest of the move runs inside a choice, so it stays one level deeper.
    pub(super) fn choice(&mut self, binding: &'a tree::Binding, span: Span, block: &mut Vec<Statement>) -> Checked<()> {
        let Traversal { item, generator, filter } = self.binding(binding, Some(block))?;
        self.body.depth += 1;
        block.push(Statement { kind: StatementKind::Choose(item, generator), span });
        block.extend(filter.map(|filter| Statement { span: filter.span, kind: StatementKind::Require(filter, None) }));
        Ok(())
    }

    fn branches(
        &mut self,
        branches: &'a [(WrittenExpr, Vec<WrittenStatement>)],
        otherwise: &'a [WrittenStatement],
        span: Span,
    ) -> Checked<StatementKind> {
        let ((condition, yes), rest) = branches.split_first().expect("an `if` has a condition");
        let (condition, yes) = (self.block_condition(condition), self.inner_block(yes, span)?);
        let no = match rest.first() {
            None => self.inner_block(otherwise, span)?,
            Some((next, _)) => {
                let span = next.span.to(span);
                vec![Statement { kind: self.nested(span, |this| this.branches(rest, otherwise, span))?, span }]
            }
        };
        Ok(StatementKind::If(condition, yes, no))
    }

    fn for_loop(
        &mut self,
        binding: &'a tree::Binding,
        body: &'a [WrittenStatement],
        span: Span,
        block: &mut Vec<Statement>,
    ) -> Checked<StatementKind> {
        self.scoped(|this| {
            let bound = this.attempt_local(&binding.name, |this| this.binding(binding, Some(block)));
            let mut body = this.loop_body(body, span)?;
            let Traversal { item, generator, filter } = bound.ok_or_else(Mistake::follow_on)?;
            if let Some(filter) = filter {
                body = vec![Statement { span: filter.span, kind: StatementKind::If(filter, body, Vec::new()) }];
            }
            Ok(StatementKind::For(item, generator, body))
        })
    }

    fn assignment(
        &mut self,
        name: &Word,
        index: Option<&'a WrittenExpr>,
        operator: Option<Operator>,
        value: &'a WrittenExpr,
        span: Span,
    ) -> Checked<StatementKind> {
        let old = self.value_of(&name.text, name.span).map_err(|mistake| mistake.help("`var` declares a variable"))?;
        let old = match index {
            Some(index) => self.item_of(old, index, name.span.to(index.span))?,
            None => old,
        };
        let (ty, target) = (old.ty.clone(), self.meaning(&name.text));
        let place = index.and(old.applied()).map(|(_, list_and_index)| list_and_index.to_vec());
        let value = match operator {
            Some(operator) => self.add_or_subtract(operator, old, value, span)?,
            None => self.expression(value, Some(&ty))?,
        };
        let is_widened = value.ty == Type::Set && index.is_none() && matches!(ty, Type::Cell | Type::Colour(_));
        let value = self.coerce(value, &ty).map_err(|mut mistake| {
            if is_widened {
                mistake.help = Some(format!("to hold a set, declare it as `var {}: set`", name.text));
            }
            mistake
        });
        let value = value.map(|value| match place {
            Some(place) => build::builtin(Builtin::Replace, [place, vec![value]].concat(), build::list_of(ty), span),
            None => value,
        });
        match target {
            Some(Meaning::Local { id, mutable: true }) => Ok(StatementKind::Assign(id, value?)),
            Some(Meaning::Variable(id)) => {
                self.forbid_in_function("change a variable of the state", span)?;
                self.script.variables[id.index()].is_assigned |= self.body.place != BodyKind::Start;
                Ok(StatementKind::Store(id, value?))
            }
            _ => Err(Mistake::new(name.span, format!("`{}` cannot be changed", name.text))
                .help("only a name declared with `var` can")),
        }
    }

    fn return_value(&mut self, value: Option<&'a WrittenExpr>, span: Span) -> Checked<StatementKind> {
        match (value, self.body.place == BodyKind::Function) {
            (Some(value), true) => {
                let wanted = self.body.result.clone();
                Ok(StatementKind::Return(Some(self.check_or_infer(value, wanted.as_ref())?)))
            }
            (None, true) => Err(Mistake::new(span, "a function must return a value")),
            (Some(value), false) => Err(Mistake::new(value.span, "only a function returns a value")),
            (None, false) => Ok(StatementKind::Return(None)),
        }
    }

    fn gain(
        &mut self,
        keyword: &'static str,
        objective: Objective,
        amount: &'a WrittenExpr,
        span: Span,
    ) -> Checked<StatementKind> {
        self.needs_move(keyword, span)?;
        if self.script.objective != objective {
            let verb = if objective == Objective::BestScore { "maximize" } else { "minimize" };
            let mistake = Mistake::new(span, format!("the objective does not count `{keyword}`"));
            return Err(self.against_objective(mistake.help(format!("declare `{verb} {keyword}`"))));
        }
        Ok(StatementKind::Gain(self.check(amount, &Type::Int)?))
    }
}
