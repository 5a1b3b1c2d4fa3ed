//! Builds blocks and statements.

use super::children::{Children, Pair};
use super::tree::{
    Binder, Binding, Operator, Pattern, Rewrite, StatementForm, TypeName, WrittenExpr, WrittenStatement,
};
use super::{Checked, Mistake, Rule, TreeBuilder};

impl TreeBuilder {
    pub(super) fn block(&self, parts: &mut Children) -> Checked<Vec<WrittenStatement>> {
        self.statements(parts.get(Rule::block))
    }

    pub(super) fn statements(&self, block: Pair) -> Checked<Vec<WrittenStatement>> {
        Children::of(block).all(Rule::statement).map(|pair| self.spanned_statement(pair)).collect()
    }

    pub(super) fn spanned_statement(&self, pair: Pair) -> Checked<WrittenStatement> {
        let pair = Children::of(pair).first();
        Ok(WrittenStatement { span: self.span(&pair), kind: self.statement(pair)? })
    }

    fn statement(&self, pair: Pair) -> Checked<StatementForm> {
        if let Some(call) = self.shadowed(&pair)? {
            return Ok(call);
        }
        let rule = pair.as_rule();
        let parts = &mut Children::of(pair);
        Ok(match rule {
            Rule::conditional => self.conditional(parts)?,
            Rule::while_loop => StatementForm::While(self.next_expression(parts)?, self.block(parts)?),
            Rule::for_loop => StatementForm::For(self.binding(parts.get(Rule::binding))?, self.block(parts)?),
            Rule::settle => StatementForm::Settle(self.block(parts)?),
            _ => self.without_block(rule, parts)?,
        })
    }

    /// `KEYWORD(x)` is a call if a procedure has that name.
    fn shadowed(&self, pair: &Pair) -> Checked<Option<StatementForm>> {
        let mut parts = pair.clone().into_inner();
        let (Some(keyword), Some(operand), None) = (parts.next(), parts.next(), parts.next()) else { return Ok(None) };
        if operand.as_rule() != Rule::expression || !self.procedures.contains(keyword.as_str()) {
            return Ok(None);
        }
        if !operand.clone().into_inner().all(|token| token.as_rule() == Rule::group) {
            return Ok(None);
        }
        Ok(Some(StatementForm::Call(self.word(keyword), vec![self.expression(operand)?])))
    }

    fn conditional(&self, parts: &mut Children) -> Checked<StatementForm> {
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::expression => branches.push((self.expression(part)?, self.block(parts)?)),
                Rule::block => otherwise = self.statements(part)?,
                _ => {}
            }
        }
        Ok(StatementForm::If { branches, otherwise })
    }

    fn without_block(&self, rule: Rule, parts: &mut Children) -> Checked<StatementForm> {
        let first = parts.first();
        Ok(match first.as_rule() {
            Rule::name if rule == Rule::call => self.call(first, parts.first())?,
            Rule::name => {
                let index = parts.accept(Rule::index).map(|pair| self.next_expression(&mut Children::of(pair)));
                let index = index.transpose()?;
                let operator = match parts.first().as_str().trim_end() {
                    "+=" => Some(Operator::Plus),
                    "-=" => Some(Operator::Minus),
                    _ => None,
                };
                StatementForm::Assign { name: self.word(first), index, operator, value: self.next_expression(parts)? }
            }
            Rule::word_let | Rule::word_var => StatementForm::Binder(self.binder(&first, parts)?),
            Rule::word_require => {
                let (condition, message) = self.with_fallback(parts.first(), 0)?;
                StatementForm::Require(condition, message)
            }
            Rule::word_score => StatementForm::Score(self.next_expression(parts)?),
            Rule::word_cost => StatementForm::Cost(self.next_expression(parts)?),
            Rule::word_notation => StatementForm::Notation(self.next_expression(parts)?),
            Rule::word_choose => StatementForm::Choose(self.binding(parts.first())?),
            Rule::word_break => StatementForm::Break,
            Rule::word_win => StatementForm::Win,
            Rule::word_lose => StatementForm::Lose,
            Rule::word_return => StatementForm::Return(self.last_expression(parts)?),
            Rule::word_put => {
                StatementForm::Put { colour: self.next_expression(parts)?, cells: self.next_expression(parts)? }
            }
            Rule::word_remove => {
                StatementForm::Remove { cells: self.next_expression(parts)?, layers: self.names(parts) }
            }
            Rule::word_exchange => StatementForm::Exchange {
                a: self.next_expression(parts)?,
                b: self.next_expression(parts)?,
                layers: self.names(parts),
            },
            Rule::word_shift => StatementForm::Shift {
                cells: self.next_expression(parts)?,
                direction: self.next_expression(parts)?,
                layers: self.names(parts),
            },
            Rule::word_fall => StatementForm::Fall { tile: self.name(parts), direction: self.next_expression(parts)? },
            Rule::word_pack => StatementForm::Pack(self.word(parts.last().expect("the grammar demands a side"))),
            Rule::word_along | Rule::word_rewrite => StatementForm::Rewrite(self.rewrite(rule == Rule::along, parts)?),
            keyword => StatementForm::Simplify(self.simplification(keyword, parts)?),
        })
    }

    fn call(&self, name: Pair, arguments: Pair) -> Checked<StatementForm> {
        let mut values = Vec::new();
        for part in Children::of(arguments) {
            match part.as_rule() {
                Rule::expression => values.push(self.expression(part)?),
                Rule::word_where | Rule::fold_body => {
                    return Err(Mistake::new(self.span(&name), "a fold gives a value, and is no statement"));
                }
                _ => {}
            }
        }
        Ok(StatementForm::Call(self.word(name), values))
    }

    fn rewrite(&self, is_choice: bool, parts: &mut Children) -> Checked<Rewrite> {
        let mut directions = vec![self.next_expression(parts)?];
        if parts.accept(Rule::comma).is_some() {
            directions.push(self.next_expression(parts)?);
        }
        let from = self.name_after(Rule::word_from, parts);
        let (before, after) = (self.pattern(parts.get(Rule::pattern))?, self.pattern(parts.get(Rule::pattern))?);
        Ok(Rewrite { is_choice, directions, from, before, after })
    }

    fn pattern(&self, pair: Pair) -> Checked<Pattern> {
        let row = |row| Children::of(row).map(|item| self.primary(item, 0)).collect::<Checked<Vec<WrittenExpr>>>();
        let span = self.span(&pair);
        Ok(Pattern { rows: Children::of(pair).all(Rule::pattern_row).map(row).collect::<Checked<_>>()?, span })
    }

    pub(super) fn binding(&self, pair: Pair) -> Checked<Binding> {
        let parts = &mut Children::of(pair);
        Ok(Binding {
            name: self.name(parts),
            items: self.next_expression(parts)?,
            filter: self.last_expression(parts)?,
        })
    }

    pub(super) fn binder(&self, keyword: &Pair, parts: &mut Children) -> Checked<Binder> {
        Ok(Binder {
            mutable: keyword.as_rule() == Rule::word_var,
            name: self.name(parts),
            ty: self.annotation(parts)?,
            value: self.next_expression(parts)?,
        })
    }

    /// `: TYPE`, if it comes next.
    pub(super) fn annotation(&self, parts: &mut Children) -> Checked<Option<TypeName>> {
        parts.accept(Rule::colon).map(|_| self.type_name(parts.first())).transpose()
    }

    pub(super) fn type_name(&self, pair: Pair) -> Checked<TypeName> {
        let span = self.span(&pair);
        let parts = &mut Children::of(pair);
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
