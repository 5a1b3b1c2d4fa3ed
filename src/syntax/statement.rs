//! Builds blocks and statements.

use super::parts::{Pair, Parts};
use super::tree::{Binder, Binding, Expr, Operator, Pattern, Rewrite, Statement, StatementKind, TypeName};
use super::{Builder, Outcome, Problem, Rule};

impl Builder {
    pub(super) fn block(&self, parts: &mut Parts) -> Outcome<Vec<Statement>> {
        self.statements(parts.get(Rule::block))
    }

    pub(super) fn statements(&self, block: Pair) -> Outcome<Vec<Statement>> {
        let statements = Parts::of(block).all(Rule::statement).map(|pair| Parts::of(pair).first());
        statements.map(|pair| Ok(Statement { span: self.span(&pair), kind: self.statement(pair)? })).collect()
    }

    fn statement(&self, pair: Pair) -> Outcome<StatementKind> {
        if let Some(call) = self.shadowed(&pair)? {
            return Ok(call);
        }
        let rule = pair.as_rule();
        let parts = &mut Parts::of(pair);
        Ok(match rule {
            Rule::conditional => self.conditional(parts)?,
            Rule::while_loop => StatementKind::While(self.next_expression(parts)?, self.block(parts)?),
            Rule::for_loop => StatementKind::For(self.binding(parts.get(Rule::binding))?, self.block(parts)?),
            Rule::settle => StatementKind::Settle(self.block(parts)?),
            _ => self.without_block(rule, parts)?,
        })
    }

    /// `KEYWORD(x)` is a call if a procedure has that name.
    fn shadowed(&self, pair: &Pair) -> Outcome<Option<StatementKind>> {
        let mut parts = pair.clone().into_inner();
        let (Some(keyword), Some(operand), None) = (parts.next(), parts.next(), parts.next()) else { return Ok(None) };
        if operand.as_rule() != Rule::expression || !self.procedures.contains(keyword.as_str()) {
            return Ok(None);
        }
        if !operand.clone().into_inner().all(|token| token.as_rule() == Rule::group) {
            return Ok(None);
        }
        Ok(Some(StatementKind::Call(self.word(keyword), vec![self.expression(operand)?])))
    }

    fn conditional(&self, parts: &mut Parts) -> Outcome<StatementKind> {
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::expression => branches.push((self.expression(part)?, self.block(parts)?)),
                Rule::block => otherwise = self.statements(part)?,
                _ => {}
            }
        }
        Ok(StatementKind::If { branches, otherwise })
    }

    fn without_block(&self, rule: Rule, parts: &mut Parts) -> Outcome<StatementKind> {
        let first = parts.first();
        Ok(match first.as_rule() {
            Rule::name if rule == Rule::call => self.call(first, parts.first())?,
            Rule::name => {
                let operator = match parts.first().as_str().trim_end() {
                    "+=" => Some(Operator::Plus),
                    "-=" => Some(Operator::Minus),
                    _ => None,
                };
                StatementKind::Assign { name: self.word(first), operator, value: self.next_expression(parts)? }
            }
            Rule::word_let | Rule::word_var => StatementKind::Binder(self.binder(&first, parts)?),
            Rule::word_require => {
                let (condition, message) = self.with_fallback(parts.first(), 0)?;
                StatementKind::Require(condition, message)
            }
            Rule::word_score => StatementKind::Score(self.next_expression(parts)?),
            Rule::word_cost => StatementKind::Cost(self.next_expression(parts)?),
            Rule::word_notation => StatementKind::Notation(self.next_expression(parts)?),
            Rule::word_choose => StatementKind::Choose(self.binding(parts.first())?),
            Rule::word_break => StatementKind::Break,
            Rule::word_win => StatementKind::Win,
            Rule::word_lose => StatementKind::Lose,
            Rule::word_return => StatementKind::Return(self.last_expression(parts)?),
            Rule::word_put => {
                StatementKind::Put { colour: self.next_expression(parts)?, cells: self.next_expression(parts)? }
            }
            Rule::word_remove => StatementKind::Remove {
                cells: self.next_expression(parts)?,
                layer: self.name_after(Rule::word_from, parts),
            },
            Rule::word_exchange => StatementKind::Exchange {
                a: self.next_expression(parts)?,
                b: self.next_expression(parts)?,
                layer: self.name_after(Rule::word_on, parts),
            },
            Rule::word_shift => StatementKind::Shift {
                cells: self.next_expression(parts)?,
                direction: self.next_expression(parts)?,
                layer: self.name_after(Rule::word_on, parts),
            },
            Rule::word_fall => StatementKind::Fall { tile: self.name(parts), direction: self.next_expression(parts)? },
            Rule::word_pack => StatementKind::Pack(self.word(parts.last().expect("the grammar demands a side"))),
            Rule::word_along | Rule::word_rewrite => StatementKind::Rewrite(self.rewrite(rule == Rule::along, parts)?),
            other => unreachable!("no statement starts with {other:?}"),
        })
    }

    fn call(&self, name: Pair, arguments: Pair) -> Outcome<StatementKind> {
        let mut values = Vec::new();
        for part in Parts::of(arguments) {
            match part.as_rule() {
                Rule::expression => values.push(self.expression(part)?),
                Rule::word_where | Rule::fold_body => {
                    return Err(Problem::new(self.span(&name), "a fold gives a value, and is no statement"));
                }
                _ => {}
            }
        }
        Ok(StatementKind::Call(self.word(name), values))
    }

    fn rewrite(&self, is_choice: bool, parts: &mut Parts) -> Outcome<Rewrite> {
        let mut directions = vec![self.next_expression(parts)?];
        if parts.accept(Rule::comma).is_some() {
            directions.push(self.next_expression(parts)?);
        }
        let from = self.name_after(Rule::word_from, parts);
        let (before, after) = (self.pattern(parts.get(Rule::pattern))?, self.pattern(parts.get(Rule::pattern))?);
        Ok(Rewrite { is_choice, directions, from, before, after })
    }

    fn pattern(&self, pair: Pair) -> Outcome<Pattern> {
        let row = |row| Parts::of(row).map(|item| self.primary(item, 0)).collect::<Outcome<Vec<Expr>>>();
        let span = self.span(&pair);
        Ok(Pattern { rows: Parts::of(pair).all(Rule::pattern_row).map(row).collect::<Outcome<_>>()?, span })
    }

    pub(super) fn binding(&self, pair: Pair) -> Outcome<Binding> {
        let parts = &mut Parts::of(pair);
        Ok(Binding {
            name: self.name(parts),
            items: self.next_expression(parts)?,
            filter: self.last_expression(parts)?,
        })
    }

    pub(super) fn binder(&self, keyword: &Pair, parts: &mut Parts) -> Outcome<Binder> {
        Ok(Binder {
            mutable: keyword.as_rule() == Rule::word_var,
            name: self.name(parts),
            ty: self.annotation(parts)?,
            value: self.next_expression(parts)?,
        })
    }

    /// `: TYPE`, if it comes next.
    pub(super) fn annotation(&self, parts: &mut Parts) -> Outcome<Option<TypeName>> {
        parts.accept(Rule::colon).map(|_| self.type_name(parts.first())).transpose()
    }

    pub(super) fn type_name(&self, pair: Pair) -> Outcome<TypeName> {
        let span = self.span(&pair);
        let parts = &mut Parts::of(pair);
        Ok(TypeName {
            is_list: parts.accept(Rule::word_list).is_some(),
            item: self.name(parts),
            layer: self.name_after(Rule::word_on, parts),
            range: parts.accept(Rule::expression).map(|pair| self.expression(pair)).transpose()?.map(Box::new),
            capacity: self.last_expression(parts)?.map(Box::new),
            span,
        })
    }
}
