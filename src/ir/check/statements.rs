//! Statements, and where each may stand.

use super::items::Bound;
use super::names::{Meaning, built_in_direction};
use super::{Checker, Place, build};
use crate::diagnostic::Span;
use crate::ir::{ColourId, Expr, ExprKind, LayerId, Objective, Statement, StatementKind, TileId, Type};
use crate::syntax::tree::{self, Operator, Word};
use crate::syntax::{Outcome, Problem};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, written: &'a [tree::Statement]) -> Outcome<Vec<Statement>> {
        let mut block = Vec::new();
        self.body.blocks += 1;
        self.scoped(|this| written.iter().try_for_each(|statement| this.statement(statement, &mut block)))?;
        self.body.blocks -= 1;
        Ok(block)
    }

    fn inner_block(&mut self, written: &'a [tree::Statement], span: Span) -> Outcome<Vec<Statement>> {
        self.nested(span, |this| this.block(written))
    }

    fn loop_body(&mut self, written: &'a [tree::Statement], span: Span) -> Outcome<Vec<Statement>> {
        self.body.loops += 1;
        let body = self.inner_block(written, span)?;
        self.body.loops -= 1;
        Ok(body)
    }

    fn statement(&mut self, written: &'a tree::Statement, block: &mut Vec<Statement>) -> Outcome<()> {
        let span = written.span;
        self.spend(1, 0, span)?;
        let kind = match &written.kind {
            tree::StatementKind::Choose(binding) => {
                self.open_choice("choose", span)?;
                return self.choice(binding, span, block);
            }
            tree::StatementKind::Rewrite(rewrite) => return self.rewrite(rewrite, span, block),
            tree::StatementKind::If { branches, otherwise } => self.branches(branches, otherwise, span)?,
            tree::StatementKind::While(condition, body) => {
                StatementKind::While(self.check(condition, &Type::Bool)?, self.loop_body(body, span)?)
            }
            tree::StatementKind::For(binding, body) => self.for_loop(binding, body, span, block)?,
            tree::StatementKind::Settle(body) => {
                self.forbid_in_function("use `settle`", span)?;
                StatementKind::Settle(self.loop_body(body, span)?)
            }
            other => self.without_block(other, span)?,
        };
        block.push(Statement { kind, span });
        Ok(())
    }

    fn without_block(&mut self, written: &'a tree::StatementKind, span: Span) -> Outcome<StatementKind> {
        Ok(match written {
            tree::StatementKind::Binder(binder) => {
                let ty = binder.ty.as_ref().map(|ty| self.value_type(ty)).transpose()?;
                let value = self.check_or_infer(&binder.value, ty.as_ref())?;
                StatementKind::Let(self.declare_local(&binder.name, value.ty.clone(), binder.mutable)?, value)
            }
            tree::StatementKind::Assign { name, operator, value } => self.assignment(name, *operator, value, span)?,
            tree::StatementKind::Call(name, arguments) => self.procedure_call(name, arguments)?,
            tree::StatementKind::Require(condition, message) => {
                self.forbid_in_function("use `require`", span)?;
                let condition = self.check(condition, &Type::Bool)?;
                StatementKind::Require(condition, self.check_optional(message.as_ref(), &Type::Text)?)
            }
            tree::StatementKind::Break if self.body.loops == 0 => {
                return Err(Problem::new(span, "`break` stands outside any loop").help("`return` ends a move"));
            }
            tree::StatementKind::Break => StatementKind::Break,
            tree::StatementKind::Return(value) => self.return_value(value.as_ref(), span)?,
            tree::StatementKind::Score(amount) => self.gain("score", Objective::BestScore, amount, span)?,
            tree::StatementKind::Cost(amount) => self.gain("cost", Objective::LeastCost, amount, span)?,
            tree::StatementKind::Win => {
                self.needs_move("win", span)?;
                self.body.summary.can_win = true;
                StatementKind::Win
            }
            tree::StatementKind::Lose => {
                self.needs_move("lose", span)?;
                StatementKind::Lose
            }
            tree::StatementKind::Notation(text) => {
                self.needs_move("notation", span)?;
                StatementKind::Notation(self.check(text, &Type::Text)?)
            }
            other => self.board_change(other, span)?,
        })
    }

    fn board_change(&mut self, written: &'a tree::StatementKind, span: Span) -> Outcome<StatementKind> {
        self.forbid_in_function("change the board", span)?;
        Ok(match written {
            tree::StatementKind::Put { colour, cells } => {
                let colour = self.colour(colour)?;
                self.forbid_fixed(&colour, "put anywhere")?;
                StatementKind::Put { layer: build::layer_of(&colour), colour, cells: self.check(cells, &Type::Set)? }
            }
            tree::StatementKind::Remove { cells, layer } => {
                let (layer, cells) = self.cells_on_layer(cells, layer.as_ref(), "removed")?;
                StatementKind::Put { layer, colour: build::colour(ColourId::EMPTY, layer, span), cells }
            }
            tree::StatementKind::Exchange { a, b, layer } => StatementKind::Exchange {
                a: self.check(a, &Type::Cell)?,
                b: self.check(b, &Type::Cell)?,
                layer: self.layer_or_main(layer.as_ref())?,
            },
            tree::StatementKind::Shift { cells, direction, layer } => {
                let (layer, cells) = self.cells_on_layer(cells, layer.as_ref(), "shifted")?;
                StatementKind::Shift { layer, cells, direction: self.check(direction, &Type::Direction)? }
            }
            tree::StatementKind::Fall { tile: name, direction } => {
                let tile = self.tile_named(&name.text, name.span)?;
                self.forbid_fixed(
                    &Expr { kind: ExprKind::Tile(tile), ty: Type::Set, span: name.span },
                    "made to fall",
                )?;
                StatementKind::Fall { tile, direction: self.check(direction, &Type::Direction)? }
            }
            tree::StatementKind::Pack(side) => {
                StatementKind::Pack(built_in_direction(&side.text).expect("the grammar demands a side"))
            }
            _ => unreachable!("the callers deal with every other statement"),
        })
    }

    /// The cells and the layer that a `remove` or a `shift` works on.
    fn cells_on_layer(&mut self, cells: &'a tree::Expr, layer: Option<&Word>, verb: &str) -> Outcome<(LayerId, Expr)> {
        let cells = self.set_or_colour(cells)?;
        let own = self.own_layer(&cells);
        let layer = if layer.is_some() { self.layer_or_main(layer)? } else { own };
        if layer == own {
            self.forbid_fixed(&cells, verb)?;
        }
        Ok((layer, self.coerce(cells, &Type::Set)?))
    }

    /// A value that is about to be a set, but still tells its layer.
    pub(super) fn set_or_colour(&mut self, expr: &'a tree::Expr) -> Outcome<Expr> {
        let value = self.infer(expr)?;
        if value.ty == Type::Text { self.to_colour(value) } else { Ok(value) }
    }

    /// The layer of a bare tile or of a colour, and the main one for anything else.
    pub(super) fn own_layer(&self, value: &Expr) -> LayerId {
        match value.kind {
            ExprKind::Tile(tile) => self.script.tiles[tile.index()].layer,
            _ => build::layer_of(value),
        }
    }

    pub(super) fn is_fixed_tile(&self, tile: TileId) -> bool {
        self.script.tiles[tile.index()].colours.iter().all(|colour| self.script.colours[colour.index()].fixed)
    }

    /// Whether this names a fixed tile or one of its colours.
    pub(super) fn is_fixed(&self, value: &Expr) -> bool {
        match value.kind {
            ExprKind::Tile(tile) => self.is_fixed_tile(tile),
            ExprKind::Colour(colour) => self.script.colours[colour.index()].fixed,
            _ => false,
        }
    }

    pub(super) fn forbid_fixed(&self, value: &Expr, verb: &str) -> Outcome<()> {
        if self.is_fixed(value) {
            return Err(Problem::new(value.span, format!("a fixed tile cannot be {verb}"))
                .help("declare the tile without `fixed`"));
        }
        Ok(())
    }

    pub(super) fn forbid_in_function(&self, deed: &str, span: Span) -> Outcome<()> {
        if self.body.place == Place::Function {
            return Err(Problem::new(span, format!("a function cannot {deed}")).help("a `procedure` can"));
        }
        Ok(())
    }

    pub(super) fn needs_move(&mut self, keyword: &'static str, span: Span) -> Outcome<()> {
        self.forbid_in_function(&format!("use `{keyword}`"), span)?;
        if self.body.place == Place::Start {
            return Err(Problem::new(span, format!("`{keyword}` belongs to a move, not to `start`")));
        }
        self.body.summary.needs_move = Some(keyword);
        Ok(())
    }

    pub(super) fn open_choice(&self, keyword: &str, span: Span) -> Outcome<()> {
        if self.body.place != Place::Move || self.body.blocks > 1 {
            return Err(Problem::new(span, format!("`{keyword}` can only stand directly in a move"))
                .help("choose first and branch afterwards, or write a move for each case"));
        }
        Ok(())
    }

    /// The rest of the move runs inside a choice, so it stays one level deeper.
    pub(super) fn choice(&mut self, binding: &'a tree::Binding, span: Span, block: &mut Vec<Statement>) -> Outcome<()> {
        let Bound { item, generator, filter } = self.binding(binding, Some(block))?;
        self.body.depth += 1;
        block.push(Statement { kind: StatementKind::Choose(item, generator), span });
        block.extend(filter.map(|filter| Statement { span: filter.span, kind: StatementKind::Require(filter, None) }));
        Ok(())
    }

    fn branches(
        &mut self,
        branches: &'a [(tree::Expr, Vec<tree::Statement>)],
        otherwise: &'a [tree::Statement],
        span: Span,
    ) -> Outcome<StatementKind> {
        let ((condition, yes), rest) = branches.split_first().expect("an `if` has a condition");
        let (condition, yes) = (self.check(condition, &Type::Bool)?, self.inner_block(yes, span)?);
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
        body: &'a [tree::Statement],
        span: Span,
        block: &mut Vec<Statement>,
    ) -> Outcome<StatementKind> {
        self.scoped(|this| {
            let Bound { item, generator, filter } = this.binding(binding, Some(block))?;
            let mut body = this.loop_body(body, span)?;
            if let Some(filter) = filter {
                body = vec![Statement { span: filter.span, kind: StatementKind::If(filter, body, Vec::new()) }];
            }
            Ok(StatementKind::For(item, generator, body))
        })
    }

    fn assignment(
        &mut self,
        name: &Word,
        operator: Option<Operator>,
        value: &'a tree::Expr,
        span: Span,
    ) -> Outcome<StatementKind> {
        let old = self.value_of(&name.text, name.span).map_err(|problem| problem.help("`var` declares a variable"))?;
        let (ty, target) = (old.ty.clone(), self.meaning(&name.text));
        let value = match operator {
            Some(operator) => self.add_or_subtract(operator, old, value, span)?,
            None => self.expression(value, Some(&ty))?,
        };
        let is_widened = value.ty == Type::Set && matches!(ty, Type::Cell | Type::Colour(_));
        let value = self.coerce(value, &ty).map_err(|mut problem| {
            if is_widened {
                problem.help = Some(format!("to hold a set, declare it as `var {}: set`", name.text));
            }
            problem
        });
        match target {
            Some(Meaning::Local { id, mutable: true }) => Ok(StatementKind::Assign(id, value?)),
            Some(Meaning::Variable(id)) => {
                self.forbid_in_function("change a variable of the state", span)?;
                Ok(StatementKind::Store(id, value?))
            }
            _ => Err(Problem::new(name.span, format!("`{}` cannot be changed", name.text))
                .help("only a name declared with `var` can")),
        }
    }

    fn return_value(&mut self, value: Option<&'a tree::Expr>, span: Span) -> Outcome<StatementKind> {
        match (value, self.body.place == Place::Function) {
            (Some(value), true) => {
                let wanted = self.body.result.clone();
                Ok(StatementKind::Return(Some(self.check_or_infer(value, wanted.as_ref())?)))
            }
            (None, true) => Err(Problem::new(span, "a function must return a value")),
            (Some(value), false) => Err(Problem::new(value.span, "only a function returns a value")),
            (None, false) => Ok(StatementKind::Return(None)),
        }
    }

    fn gain(
        &mut self,
        keyword: &'static str,
        objective: Objective,
        amount: &'a tree::Expr,
        span: Span,
    ) -> Outcome<StatementKind> {
        self.needs_move(keyword, span)?;
        if self.script.objective != objective {
            let verb = if objective == Objective::BestScore { "maximize" } else { "minimize" };
            return Err(Problem::new(span, format!("the objective does not count `{keyword}`"))
                .help(format!("declare `{verb} {keyword}`")));
        }
        Ok(StatementKind::Gain(self.check(amount, &Type::Int)?))
    }
}
