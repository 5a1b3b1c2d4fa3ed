//! Gives a flat run of operands and operators its shape.

use std::iter::Peekable;

use super::children::{Children, Pair};
use super::tree::{Binding, ExprForm, Operator, Word, WrittenExpr, WrittenFold};
use super::{Checked, MAX_NESTING, Mistake, Rule, TreeBuilder};
use crate::diagnostic::Span;

/// From the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binds {
    Anything,
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
    Power,
}

fn infix(text: &str) -> Option<(Operator, Binds)> {
    Some(match text {
        "or" => (Operator::Or, Binds::Or),
        "and" => (Operator::And, Binds::And),
        "==" => (Operator::Equal, Binds::Comparison),
        "!=" => (Operator::NotEqual, Binds::Comparison),
        "<" => (Operator::Less, Binds::Comparison),
        "<=" => (Operator::LessOrEqual, Binds::Comparison),
        ">" => (Operator::Greater, Binds::Comparison),
        ">=" => (Operator::GreaterOrEqual, Binds::Comparison),
        "in" => (Operator::In, Binds::Comparison),
        ".." => (Operator::Range, Binds::Range),
        "+" => (Operator::Plus, Binds::Sum),
        "-" => (Operator::Minus, Binds::Sum),
        "*" => (Operator::Times, Binds::Product),
        "/" => (Operator::Divide, Binds::Product),
        "%" => (Operator::Remainder, Binds::Product),
        "&" => (Operator::Intersect, Binds::Product),
        "^" => (Operator::Power, Binds::Power),
        _ => return None,
    })
}

/// Refuses a tree that is too tall to walk, or even to drop.
fn node(kind: ExprForm, span: Span) -> Checked<WrittenExpr> {
    fn above<'a>(children: impl IntoIterator<Item = &'a WrittenExpr>) -> usize {
        children.into_iter().map(|child| child.height + 1).max().unwrap_or(0)
    }
    let height = match &kind {
        ExprForm::Int(_) | ExprForm::Text(_) | ExprForm::Name(_) => 0,
        ExprForm::Template(items) | ExprForm::List(items) | ExprForm::Call(_, items) => above(items),
        ExprForm::Not(operand) | ExprForm::Negate(operand) => operand.height + 1,
        ExprForm::Binary(_, operands) => above(operands.iter()),
        ExprForm::If(parts) => above(parts.iter()),
        ExprForm::Fold(fold) => {
            let bound = fold.bindings.iter().flat_map(|binding| binding.filter.iter().chain([&binding.items]));
            above(bound.chain(&fold.body).chain(&fold.otherwise))
        }
    };
    if height > MAX_NESTING { Err(Mistake::too_deep(span)) } else { Ok(WrittenExpr { kind, span, height }) }
}

fn binary(operator: Operator, left: WrittenExpr, right: WrittenExpr, span: Span) -> Checked<WrittenExpr> {
    node(ExprForm::Binary(operator, Box::new([left, right])), span)
}

impl TreeBuilder {
    pub(super) fn expression(&self, pair: Pair) -> Checked<WrittenExpr> {
        self.whole(pair, 0)
    }

    pub(super) fn next_expression(&self, parts: &mut Children) -> Checked<WrittenExpr> {
        self.expression(parts.get(Rule::expression))
    }

    /// The next expression, if any is left.
    pub(super) fn last_expression(&self, parts: &mut Children) -> Checked<Option<WrittenExpr>> {
        parts.seek(Rule::expression).map(|pair| self.expression(pair)).transpose()
    }

    /// An expression, and another after an `else` that belongs to no `if`.
    pub(super) fn with_fallback(&self, pair: Pair, depth: usize) -> Checked<(WrittenExpr, Option<WrittenExpr>)> {
        let mut run = Climber { builder: self, tokens: Children::of(pair).peekable() };
        let first = run.tighter_than(Binds::Anything, depth)?;
        let fallback = if run.accept("else") { Some(run.tighter_than(Binds::Anything, depth)?) } else { None };
        run.finish()?;
        Ok((first, fallback))
    }

    fn whole(&self, pair: Pair, depth: usize) -> Checked<WrittenExpr> {
        let mut run = Climber { builder: self, tokens: Children::of(pair).peekable() };
        let expr = run.tighter_than(Binds::Anything, depth)?;
        run.finish()?;
        Ok(expr)
    }

    fn each(&self, parts: Children, depth: usize) -> Checked<Vec<WrittenExpr>> {
        parts.all(Rule::expression).map(|pair| self.whole(pair, depth)).collect()
    }

    /// An operand without its prefixes and indices, or an item of a pattern.
    pub(super) fn primary(&self, pair: Pair, depth: usize) -> Checked<WrittenExpr> {
        let span = self.span(&pair);
        match pair.as_rule() {
            Rule::number => node(ExprForm::Int(self.integer(&pair)?), span),
            Rule::name => node(ExprForm::Name(pair.as_str().to_owned()), span),
            Rule::text => self.template(pair, depth),
            Rule::list => node(ExprForm::List(self.each(Children::of(pair), depth + 1)?), span),
            Rule::group => Ok(WrittenExpr { span, ..self.whole(Children::of(pair).get(Rule::expression), depth + 1)? }),
            _ => {
                let mut parts = Children::of(pair);
                let name = self.name(&mut parts);
                match parts.next() {
                    Some(arguments) => node(self.application(name, arguments, depth + 1)?, span),
                    None => node(ExprForm::Name(name.text), span),
                }
            }
        }
    }

    /// A call or a fold.
    fn application(&self, name: Word, arguments: Pair, depth: usize) -> Checked<ExprForm> {
        if !arguments.clone().into_inner().any(|part| matches!(part.as_rule(), Rule::word_where | Rule::fold_body)) {
            return Ok(ExprForm::Call(name, self.each(Children::of(arguments), depth)?));
        }
        let mut parts = Children::of(arguments);
        let mut bindings = vec![self.fold_binding(&mut parts, depth)?];
        while parts.accept(Rule::comma).is_some() {
            bindings.push(self.fold_binding(&mut parts, depth)?);
        }
        let tail = parts.accept(Rule::fold_body).map(|body| Children::of(body).get(Rule::expression));
        let (body, otherwise) = tail.map(|pair| self.with_fallback(pair, depth)).transpose()?.unzip();
        Ok(ExprForm::Fold(Box::new(WrittenFold { name, bindings, body, otherwise: otherwise.flatten() })))
    }

    fn fold_binding(&self, parts: &mut Children, depth: usize) -> Checked<Binding> {
        let head = self.whole(parts.get(Rule::expression), depth)?;
        let misshapen = || Mistake::new(head.span, "expected `NAME in ITEMS` before `:` or `where`");
        let ExprForm::Binary(Operator::In, operands) = head.kind else { return Err(misshapen()) };
        let [WrittenExpr { kind: ExprForm::Name(text), span, .. }, items] = *operands else { return Err(misshapen()) };
        let filter = parts.accept(Rule::word_where).map(|_| self.whole(parts.first(), depth)).transpose()?;
        Ok(Binding { name: Word { text, span }, items, filter })
    }

    pub(super) fn text(&self, pair: Pair) -> Checked<WrittenExpr> {
        self.template(pair, 0)
    }

    fn template(&self, pair: Pair, depth: usize) -> Checked<WrittenExpr> {
        let span = self.span(&pair);
        let (mut pieces, mut text) = (Vec::new(), String::new());
        for part in Children::of(pair) {
            match part.as_rule() {
                Rule::characters => text += part.as_str(),
                Rule::escape => text += &part.as_str()[1..],
                _ => {
                    if !text.is_empty() {
                        pieces.push(node(ExprForm::Text(std::mem::take(&mut text)), span)?);
                    }
                    pieces.push(self.whole(Children::of(part).first(), depth + 1)?);
                }
            }
        }
        if pieces.is_empty() {
            return node(ExprForm::Text(text), span);
        }
        if !text.is_empty() {
            pieces.push(node(ExprForm::Text(text), span)?);
        }
        node(ExprForm::Template(pieces), span)
    }
}

/// The tokens of one expression, read by precedence climbing.
struct Climber<'a, 'b> {
    builder: &'b TreeBuilder,
    tokens: Peekable<Children<'a>>,
}

impl Climber<'_, '_> {
    fn accept(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| token.as_str().trim() == word).is_some()
    }

    fn finish(mut self) -> Checked<()> {
        let Some(token) = self.tokens.next() else { return Ok(()) };
        Err(Mistake::new(self.builder.span(&token), format!("this `{}` belongs to no `if`", token.as_str().trim()))
            .help("a value is chosen with `if A then B else C`; a statement is written `if A { ... }`"))
    }

    fn tighter_than(&mut self, floor: Binds, depth: usize) -> Checked<WrittenExpr> {
        let mut left = self.operand(depth)?;
        let mut compared = false;
        while let Some((operator, binds)) = self.tokens.peek().and_then(|token| infix(token.as_str().trim())) {
            if binds <= floor {
                break;
            }
            let token = self.tokens.next().expect("it was just seen");
            if compared && binds == Binds::Comparison {
                return Err(Mistake::new(self.builder.span(&token), "comparisons cannot be chained")
                    .help("join them with `and`"));
            }
            compared = binds == Binds::Comparison;
            // `^` groups from the right.
            let right = self.tighter_than(binds.min(Binds::Product), depth + 1)?;
            let span = left.span.to(right.span);
            left = binary(operator, left, right, span)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Checked<WrittenExpr> {
        let token = self.tokens.next().expect("the grammar demands an operand");
        let start = self.builder.span(&token);
        if depth > MAX_NESTING {
            return Err(Mistake::too_deep(start));
        }
        if token.as_rule() == Rule::prefix {
            return self.prefixed(token.as_str(), start, depth + 1);
        }
        let mut expr = self.builder.primary(token, depth)?;
        while let Some(index) = self.tokens.next_if(|token| token.as_rule() == Rule::index) {
            let span = start.to(self.builder.span(&index));
            let index = self.builder.whole(Children::of(index).get(Rule::expression), depth + 1)?;
            expr = binary(Operator::Index, expr, index, span)?;
        }
        Ok(expr)
    }

    fn prefixed(&mut self, prefix: &str, start: Span, depth: usize) -> Checked<WrittenExpr> {
        if prefix == "if" {
            let condition = self.tighter_than(Binds::Anything, depth)?;
            let yes = self.branch("then", start, depth)?;
            let no = self.branch("else", start, depth)?;
            let span = start.to(no.span);
            return node(ExprForm::If(Box::new([condition, yes, no])), span);
        }
        let operand = Box::new(self.tighter_than(if prefix == "not" { Binds::And } else { Binds::Product }, depth)?);
        let span = start.to(operand.span);
        node(if prefix == "not" { ExprForm::Not(operand) } else { ExprForm::Negate(operand) }, span)
    }

    fn branch(&mut self, word: &str, start: Span, depth: usize) -> Checked<WrittenExpr> {
        if !self.accept(word) {
            return Err(Mistake::new(start, format!("this `if` has no `{word}`"))
                .help("a value is chosen with `if A then B else C`"));
        }
        self.tighter_than(Binds::Anything, depth)
    }
}
