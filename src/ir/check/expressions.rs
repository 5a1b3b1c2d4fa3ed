//! Expressions and their operators.

use super::names::Meaning;
use super::types::{check_item, is_set_like};
use super::{Checker, build};
use crate::diagnostic::Span;
use crate::ir::{Builtin, Expr, ExprKind, Fold, Generator, MAX_LIST, Type};
use crate::syntax::tree::{ExprForm, Operator, WrittenExpr};
use crate::syntax::{Checked, Mistake};

fn is_empty_list(expr: &WrittenExpr) -> bool {
    matches!(&expr.kind, ExprForm::List(items) if items.is_empty())
}

fn is_at(expr: &Expr) -> bool {
    matches!(expr.applied(), Some((Builtin::At(_) | Builtin::GridAt(_) | Builtin::GridItem(_), _)))
}

impl<'a> Checker<'a> {
    /// An expression of whatever type it has.
    pub(super) fn infer(&mut self, expr: &'a WrittenExpr) -> Checked<Expr> {
        self.expression(expr, None)
    }

    /// An expression of a given type.
    pub(super) fn check(&mut self, expr: &'a WrittenExpr, wanted: &Type) -> Checked<Expr> {
        let value = self.expression(expr, Some(wanted))?;
        self.coerce(value, wanted)
    }

    pub(super) fn check_optional(&mut self, expr: Option<&'a WrittenExpr>, wanted: &Type) -> Checked<Option<Expr>> {
        expr.map(|expr| self.check(expr, wanted)).transpose()
    }

    pub(super) fn check_or_infer(&mut self, expr: &'a WrittenExpr, wanted: Option<&Type>) -> Checked<Expr> {
        match wanted {
            Some(wanted) => self.check(expr, wanted),
            None => self.infer(expr),
        }
    }

    /// A colour of any layer.
    pub(super) fn colour(&mut self, expr: &'a WrittenExpr) -> Checked<Expr> {
        let value = self.infer(expr)?;
        self.to_colour(value)
    }

    /// `wanted` guides branches and lists; the result may still have another type.
    pub(super) fn expression(&mut self, expr: &'a WrittenExpr, wanted: Option<&Type>) -> Checked<Expr> {
        let span = expr.span;
        let wanted_item = if let Some(Type::List(item)) = wanted { Some(&**item) } else { None };
        self.nested(span, |this| match &expr.kind {
            ExprForm::Int(number) => Ok(build::int(*number, span)),
            ExprForm::Text(text) => Ok(Expr { kind: ExprKind::Text(text.clone()), ty: Type::Text, span }),
            ExprForm::Template(pieces) => this.template(pieces, span),
            ExprForm::Name(name) => this.value_of(name, span),
            ExprForm::List(items) => this.list(items, wanted_item, span),
            ExprForm::Not(operand) => Ok(build::not(this.check(operand, &Type::Bool)?, span)),
            ExprForm::Negate(operand) => this.negation(operand, span),
            ExprForm::Binary(operator, operands) => this.binary(*operator, operands, span),
            ExprForm::If(parts) => this.conditional(parts, wanted, span),
            ExprForm::Call(name, arguments) => this.call(name, arguments, wanted_item, span),
            ExprForm::Fold(fold) => this.fold(fold, wanted_item, span),
        })
        .inspect(|value| self.note_result(expr, &value.ty))
    }

    fn template(&mut self, pieces: &'a [WrittenExpr], span: Span) -> Checked<Expr> {
        let mut parts = Vec::new();
        for piece in pieces {
            match self.check(piece, &Type::Text)? {
                Expr { kind: ExprKind::Join(inner), .. } => parts.extend(inner),
                part => parts.push(part),
            }
        }
        Ok(Expr { kind: ExprKind::Join(parts), ty: Type::Text, span })
    }

    fn list(&mut self, items: &'a [WrittenExpr], wanted: Option<&Type>, span: Span) -> Checked<Expr> {
        if items.len() > MAX_LIST {
            return Err(Mistake::new(span, format!("this list has more than {MAX_LIST} items, which is the limit")));
        }
        let items = items.iter().map(|item| self.item(item, wanted)).collect::<Checked<Vec<_>>>()?;
        let ty = match wanted {
            Some(ty) => ty.clone(),
            None if items.is_empty() => {
                return Err(Mistake::new(span, "the type of this empty list is unknown")
                    .help("declare it, as in `let path: list of cell = []`"));
            }
            None => self.common_type(&items.iter().collect::<Vec<_>>())?,
        };
        let items = items.into_iter().map(|item| self.coerce(item, &ty)).collect::<Checked<_>>()?;
        Ok(build::list(items, ty, span))
    }

    /// Something to go in a list, where a text can only be a glyph.
    pub(super) fn item(&mut self, expr: &'a WrittenExpr, wanted: Option<&Type>) -> Checked<Expr> {
        let mut item = self.check_or_infer(expr, wanted)?;
        if item.ty == Type::Text && matches!(item.kind, ExprKind::Text(_) | ExprKind::If(_)) {
            item = self.to_colour(item).map_err(|mistake| mistake.help("a list holds colours, but no texts"))?;
        }
        check_item(&item.ty, item.span)?;
        Ok(item)
    }

    fn negation(&mut self, operand: &'a WrittenExpr, span: Span) -> Checked<Expr> {
        Ok(match self.check(operand, &Type::Int)? {
            Expr { kind: ExprKind::Int(number), .. } => build::int(-number, span),
            operand => build::builtin(Builtin::Subtract, [build::int(0, span), operand], Type::Int, span),
        })
    }

    fn conditional(&mut self, parts: &'a [WrittenExpr; 3], wanted: Option<&Type>, span: Span) -> Checked<Expr> {
        let condition = self.check(&parts[0], &Type::Bool)?;
        let (yes, no) = match wanted {
            Some(ty) => (self.check(&parts[1], ty)?, self.check(&parts[2], ty)?),
            None => {
                let (yes, no) = self.pair(&parts[1], &parts[2])?;
                let ty = self.common_type(&[&yes, &no])?;
                (self.coerce(yes, &ty)?, self.coerce(no, &ty)?)
            }
        };
        Ok(build::choice(condition, yes, no, span))
    }

    /// Two values that should be alike, so that a list takes its type from the other.
    fn pair(&mut self, a: &'a WrittenExpr, b: &'a WrittenExpr) -> Checked<(Expr, Expr)> {
        if is_empty_list(a) {
            let b = self.infer(b)?;
            return Ok((self.check(a, &b.ty)?, b));
        }
        let a = self.infer(a)?;
        let b = if is_empty_list(b) { self.check(b, &a.ty)? } else { self.infer(b)? };
        Ok((a, b))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &'a [WrittenExpr; 2], span: Span) -> Checked<Expr> {
        let (builtin, operand, result) = match operator {
            Operator::And | Operator::Or => return self.logic(operator, left, right, span),
            Operator::Equal => return self.equality(left, right, span),
            Operator::NotEqual => return Ok(build::not(self.equality(left, right, span)?, span)),
            Operator::In => return self.membership(left, right, span),
            Operator::Index => return self.any_list(left, None).and_then(|(list, _)| self.item_of(list, right, span)),
            Operator::Plus | Operator::Minus => {
                let left = self.infer(left)?;
                return self.add_or_subtract(operator, left, right, span);
            }
            Operator::Range => {
                return Err(Mistake::new(span, "a range is not a value").help("it follows `in`, as in `i in 1..3`"));
            }
            Operator::Less | Operator::Greater => (Builtin::Less, Type::Int, Type::Bool),
            Operator::LessOrEqual | Operator::GreaterOrEqual => (Builtin::LessOrEqual, Type::Int, Type::Bool),
            Operator::Times => (Builtin::Multiply, Type::Int, Type::Int),
            Operator::Divide => (Builtin::Divide, Type::Int, Type::Int),
            Operator::Remainder => (Builtin::Remainder, Type::Int, Type::Int),
            Operator::Power => (Builtin::Power, Type::Int, Type::Int),
            Operator::Intersect => (Builtin::Intersection, Type::Set, Type::Set),
        };
        let mut operands = [self.check(left, &operand)?, self.check(right, &operand)?];
        if matches!(operator, Operator::Greater | Operator::GreaterOrEqual) {
            operands.reverse();
        }
        Ok(build::builtin(builtin, operands, result, span))
    }

    fn logic(
        &mut self,
        operator: Operator,
        left: &'a WrittenExpr,
        right: &'a WrittenExpr,
        span: Span,
    ) -> Checked<Expr> {
        let (left, right) = (self.check(left, &Type::Bool)?, self.check(right, &Type::Bool)?);
        Ok(match operator {
            Operator::And => build::choice(left, right, build::truth(false, span), span),
            _ => build::choice(left, build::truth(true, span), right, span),
        })
    }

    pub(super) fn item_of(&mut self, list: Expr, index: &'a WrittenExpr, span: Span) -> Checked<Expr> {
        let Type::List(item) = list.ty.clone() else { return Err(self.unexpected("a list", &list)) };
        Ok(build::builtin(Builtin::Index, [list, self.check(index, &Type::Int)?], *item, span))
    }

    /// A list and the type of its items.
    pub(super) fn any_list(&mut self, expr: &'a WrittenExpr, wanted: Option<&Type>) -> Checked<(Expr, Type)> {
        let list = self.expression(expr, wanted.cloned().map(build::list_of).as_ref())?;
        match list.ty.clone() {
            Type::List(item) => Ok((list, *item)),
            Type::Direction => Ok((self.coerce(list, &build::list_of(Type::Direction))?, Type::Direction)),
            _ => Err(self.unexpected("a list", &list)),
        }
    }

    pub(super) fn add_or_subtract(
        &mut self,
        operator: Operator,
        left: Expr,
        right: &'a WrittenExpr,
        span: Span,
    ) -> Checked<Expr> {
        let is_glyph = matches!(&left.kind, ExprKind::Text(text) if self.glyphs.contains_key(text));
        let (builtin, ty) = match (operator, &left.ty) {
            (Operator::Plus, Type::Int) => (Builtin::Add, Type::Int),
            (_, Type::Int) => (Builtin::Subtract, Type::Int),
            (Operator::Plus, ty) if is_glyph || is_set_like(ty) => (Builtin::Union, Type::Set),
            (_, ty) if is_glyph || is_set_like(ty) => (Builtin::Difference, Type::Set),
            (Operator::Plus, Type::List(item)) => {
                let (item, right) = ((**item).clone(), self.check(right, &left.ty)?);
                return self.joined_lists(left, right, item, span);
            }
            (_, ty) => {
                let mistake = self.unexpected("an integer or a set", &left);
                return Err(match ty {
                    Type::Text => mistake.help("join texts with holes, as in `\"{a}{b}\"`"),
                    Type::List(_) => mistake.help("`list(x in ... where ...: x)` leaves items out of a list"),
                    _ => mistake,
                });
            }
        };
        Ok(build::builtin(builtin, [self.coerce(left, &ty)?, self.check(right, &ty)?], ty, span))
    }

    fn equality(&mut self, left: &'a WrittenExpr, right: &'a WrittenExpr, span: Span) -> Checked<Expr> {
        let both_tiles = [left, right].iter().all(|side| matches!(self.bare(side), Some(Meaning::Tile(_))));
        let (mut left, mut right) = self.pair(left, right)?;
        match (&left.ty, &right.ty) {
            (Type::Text, other) if is_set_like(other) => left = self.to_colour(left)?,
            (other, Type::Text) if is_set_like(other) => right = self.to_colour(right)?,
            (Type::Text, _) | (_, Type::Text) => return Err(Mistake::new(span, "texts cannot be compared")),
            _ => {}
        }
        let ty = if both_tiles { Type::Set } else { self.common_type(&[&left, &right])? };
        // These would compare the colour's cells, which is never what was meant.
        for (one, other) in [(&left, &right), (&right, &left)] {
            match (&one.kind, &one.ty, &other.kind, &other.ty) {
                (_, _, ExprKind::Tile(tile), _) if is_at(one) => {
                    let name = &self.script.tiles[tile.index()].name;
                    return Err(Mistake::new(other.span, format!("`{name}` has several colours, so it is not one"))
                        .help(format!("write `CELL in {name}`, or `COLOUR in palette({name})`")));
                }
                (_, Type::Colour(_), _, Type::Colour(_)) if ty == Type::Set && !both_tiles => {
                    return Err(Mistake::new(span, "these colours are on different layers, so they are never equal")
                        .help("`at(c, LAYER)` reads another layer"));
                }
                _ => {}
            }
        }
        Ok(build::builtin(Builtin::Equal, [self.coerce(left, &ty)?, self.coerce(right, &ty)?], Type::Bool, span))
    }

    fn membership(&mut self, left: &'a WrittenExpr, right: &'a WrittenExpr, span: Span) -> Checked<Expr> {
        if let ExprForm::Binary(Operator::Range, ends) = &right.kind {
            let number = self.check(left, &Type::Int)?;
            let [least, most] = [self.check(&ends[0], &Type::Int)?, self.check(&ends[1], &Type::Int)?];
            return self.sharing([number, least, most], span, |[number, least, most]| {
                let ordered = |a, b| build::builtin(Builtin::LessOrEqual, [a, b], Type::Bool, span);
                build::choice(ordered(least, number.clone()), ordered(number, most), build::truth(false, span), span)
            });
        }
        let (left, right) = (self.infer(left)?, self.infer(right)?);
        if let Type::List(ty) = &right.ty {
            let item = self.hidden_local("item", (**ty).clone());
            let body =
                build::builtin(Builtin::Equal, [self.local(item, span), self.coerce(left, ty)?], Type::Bool, span);
            return Ok(build::fold(Fold::Any, item, Generator::Items(right), None, body, span));
        }
        let set = self.coerce(right, &Type::Set)?;
        // As sets, this would hold whenever no cell has the colour, as at the edge of a full board.
        if is_at(&left) {
            return Err(Mistake::new(left.span, "`at` gives a colour, but this set holds cells")
                .help("write `CELL in SET`, or `COLOUR in palette(TILE)`"));
        }
        if left.ty == Type::Cell {
            return Ok(build::builtin(Builtin::Contains, [set, left], Type::Bool, span));
        }
        let beyond = build::builtin(Builtin::Difference, [self.coerce(left, &Type::Set)?, set], Type::Set, span);
        Ok(build::not(build::builtin(Builtin::Any, [beyond], Type::Bool, span), span))
    }
}
