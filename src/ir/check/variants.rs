//! Abstractions and shortcuts.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::hints::transform;
use super::names::{Meaning, duplicate};
use super::{BodyKind, Checker, build};
use crate::diagnostic::Span;
use crate::ir::{
    Abstraction, AbstractionId, Builtin, ColourId, Constant, ConstantId, Expr, ExprKind, Fold, FunctionId, Generator,
    HintBody, HintId, LayerId, Objective, Part, Rule, RuleId, Setup, Shortcut, Statement, StatementKind, TileId, Type,
    VariableId, Variant,
};
use crate::syntax::tree::{
    DeclarationKind, Simplification, Word, WrittenAbstraction, WrittenExpr, WrittenFunction, WrittenRule,
};
use crate::syntax::{Checked, Mistake};

impl<'a> Checker<'a> {
    fn blank_variant(&self) -> Variant {
        let (goal, loss, charge, shortcut, script) = (None, None, None, None, OnceLock::new());
        let objective = self.script.objective;
        Variant { rules: Vec::new(), goal, loss, charge, ends_when_stuck: true, objective, shortcut, script }
    }

    fn must_minimise(&self, what: &str, name: &Word) -> Checked<()> {
        match self.script.objective {
            Objective::BestScore => Err(Mistake::new(name.span, format!("{what} needs a script that minimises"))),
            _ => Ok(()),
        }
    }

    /// Moves that are no part of the script's own game.
    fn variant_rules(&mut self, written: &'a [WrittenRule], variant: &mut Variant) -> Checked<()> {
        let (could_win, mut names) = (std::mem::take(&mut self.body.summary.can_win), HashSet::new());
        variant.rules = written.iter().map(|rule| self.rule(rule)).collect();
        variant.ends_when_stuck = !std::mem::replace(&mut self.body.summary.can_win, could_win);
        written.iter().find(|rule| !names.insert(&rule.name.text)).map_or(Ok(()), |rule| Err(duplicate(&rule.name)))
    }

    pub(super) fn abstraction(&mut self, written: &'a WrittenAbstraction) -> Checked<()> {
        let WrittenFunction { name, parameters, .. } = &written.simplify;
        self.must_minimise("an abstraction", name)?;
        let simplify = self.routine(&written.simplify, BodyKind::Simplification)?;
        let (mut variant, first_constant) = (self.blank_variant(), self.script.constants.len());
        self.scoped(|this| {
            for ((name, _), local) in parameters.iter().zip(this.script.functions[simplify.index()].parameters.clone())
            {
                let id = this.hint_constant(this.script.locals[local.index()].ty.clone(), None);
                this.give_meaning(&name.text, name.span, Meaning::Constant(id));
            }
            this.variant_rules(&written.rules, &mut variant)?;
            variant.goal = this.check_optional(written.goal.as_ref(), &Type::Bool)?;
            variant.loss = this.check_optional(written.loss.as_ref(), &Type::Bool)?;
            variant.charge = written.charge.as_ref().map(|tiles| this.watched(tiles)).transpose()?;
            Checked::Ok(())
        })?;
        // Cells and truth values mostly say where to look. The other types say what to keep, which needs another table.
        let chooses = |&id: &ConstantId| {
            let is_it = |part| matches!(part, Part::Expr(Expr { kind: ExprKind::Constant(other), .. }) if *other == id);
            !matches!(self.script.constants[id.index()].ty, Type::Cell | Type::Set | Type::Bool)
                || variant.parts().any(|part| part.any(self.script, is_it))
        };
        let constants = (first_constant as u32..).take(parameters.len()).map(ConstantId);
        let abstraction = Abstraction {
            name: name.text.clone(),
            simplify,
            constants: constants.map(|id| Some(id).filter(chooses)).collect(),
            ignored: written.ignored.iter().map(|name| self.ignored(name)).collect::<Checked<_>>()?,
            variant,
            source: self.script.source_of(name.span),
        };
        self.script.abstractions.push(abstraction);
        self.declare_call(name, simplify)
    }

    /// The abstraction that a procedure simplifies states for.
    pub(super) fn abstraction_of(&self, function: FunctionId) -> Option<AbstractionId> {
        let place = self.script.abstractions.iter().position(|abstraction| abstraction.simplify == function);
        place.map(|place| AbstractionId(place as u32))
    }

    /// A constant with no name. Without a value, it is given one for each table.
    fn hint_constant(&mut self, ty: Type, value: Option<Expr>) -> ConstantId {
        let id = ConstantId(self.script.constants.len() as u32);
        self.script.setup.extend(value.is_some().then_some(Setup::Constant(id)));
        self.script.constants.push(Constant { name: String::new(), ty, settable: false, value });
        id
    }

    fn ignored(&self, name: &Word) -> Checked<VariableId> {
        match self.value_of(&name.text, name.span)?.kind {
            ExprKind::Variable(id) => Ok(id),
            _ => Err(Mistake::new(name.span, format!("`{}` is not a variable of the state", name.text))
                .help("`keep`, `remove` and `forget` leave tiles out")),
        }
    }

    /// A fold over the cells of each colour in a list.
    fn each_colour(&mut self, fold: Fold, colours: Expr, layer: LayerId) -> Expr {
        let (item, span) = (self.hidden_local("colour", Type::Colour(layer)), colours.span);
        let cells = build::builtin(Builtin::Holding(layer), [self.local(item, span)], Type::Set, span);
        build::fold(fold, item, Generator::Items(colours), None, cells, span)
    }

    /// What `charge` compares before and after a move.
    fn watched(&mut self, tiles: &'a WrittenExpr) -> Checked<Expr> {
        let value = self.set_or_colour(tiles)?;
        match colours_layer(&value) {
            Some(layer) => Ok(self.each_colour(Fold::List, value, layer)),
            None => self.coerce(value, &Type::Set),
        }
    }

    pub(super) fn simplification(&mut self, written: &'a Simplification, span: Span) -> Checked<StatementKind> {
        if self.body.place != BodyKind::Simplification {
            return Err(Mistake::new(span, "this statement can only stand in an `abstraction`, outside its moves"));
        }
        Ok(match written {
            Simplification::Keep { tiles, layer } => {
                let value = self.set_or_colour(tiles)?;
                let (own, kept) = match colours_layer(&value) {
                    Some(own) => (own, self.each_colour(Fold::Union, value, own)),
                    None => (self.own_layer(&value), self.coerce(value, &Type::Set)?),
                };
                let layer = if layer.is_some() { self.layer_or_main(layer.as_ref())? } else { own };
                let board = build::builtin(Builtin::Board, [], Type::Set, span);
                let cells = build::builtin(Builtin::Difference, [board, kept], Type::Set, span);
                StatementKind::Put { layer, colour: build::colour(ColourId::EMPTY, layer, span), cells }
            }
            Simplification::Forget { tile, except } => {
                let tile = self.tile_named(&tile.text, tile.span)?;
                self.forget(tile, except.as_ref(), span)?
            }
            Simplification::Recolour { item, tile, colour } => {
                let tile = self.tile_named(&tile.text, tile.span)?;
                let ty = Type::Colour(self.script.tiles[tile.index()].layer);
                self.scoped(|this| {
                    let item = this.declare_local(item, ty.clone(), false)?;
                    Checked::Ok(StatementKind::Recolour { tile, item, colour: this.check(colour, &ty)? })
                })?
            }
            Simplification::Transform(name) => StatementKind::Transform(transform(name)?),
        })
    }

    /// The forgotten colours become the first of them that the level starts with, so that states need no more bits.
    fn forget(&mut self, tile: TileId, except: Option<&'a WrittenExpr>, span: Span) -> Checked<StatementKind> {
        let ty = Type::Colour(self.script.tiles[tile.index()].layer);
        let kept = match except
            .map(|colours| self.expression(colours, Some(&build::list_of(ty.clone()))))
            .transpose()?
        {
            Some(colours) if colours_layer(&colours).is_some() => self.coerce(colours, &build::list_of(ty.clone()))?,
            Some(colour) => build::list(vec![self.coerce(colour, &ty)?], ty.clone(), span),
            None => build::list(Vec::new(), ty.clone(), span),
        };
        let [item, present, spare, other] = ["colour"; 4].map(|name| self.hidden_local(name, ty.clone()));
        let at_start =
            build::fold(Fold::List, present, Generator::Colours(tile), None, self.local(present, span), span);
        let at_start =
            Expr { kind: ExprKind::Constant(self.hint_constant(at_start.ty.clone(), Some(at_start))), ..kept.clone() };
        let is_kept = |colour| {
            let is_same =
                build::builtin(Builtin::Equal, [self.local(other, span), self.local(colour, span)], Type::Bool, span);
            build::fold(Fold::Any, other, Generator::Items(kept.clone()), None, is_same, span)
        };
        let is_spare = Some(build::not(is_kept(spare), span));
        let spares =
            build::fold(Fold::List, spare, Generator::Items(at_start), is_spare, self.local(spare, span), span);
        let spares = build::builtin(Builtin::Append, [spares, self.local(item, span)], kept.ty.clone(), span);
        let first = build::builtin(Builtin::Index, [spares, build::int(1, span)], ty, span);
        Ok(StatementKind::Recolour {
            tile,
            item,
            colour: build::choice(is_kept(item), self.local(item, span), first, span),
        })
    }

    pub(super) fn shortcut(
        &mut self,
        name: &Word,
        rules: &'a [WrittenRule],
        normalise: Option<&'a WrittenFunction>,
    ) -> Checked<HintBody> {
        self.must_minimise("a shortcut", name)?;
        let limits_moves = |kind: &DeclarationKind| matches!(kind, DeclarationKind::Objective { within: Some(_), .. });
        if self.declarations.iter().any(|declaration| limits_moves(&declaration.kind)) {
            return Err(Mistake::new(name.span, "a shortcut cannot count the moves left under `within`"));
        }
        if rules.is_empty() {
            return Err(Mistake::new(name.span, "a shortcut needs a move"));
        }
        let id = HintId(self.script.hints.len() as u32);
        let mut variant = Variant { objective: Objective::LeastCost, shortcut: Some(id), ..self.blank_variant() };
        let normalise = normalise.map(|written| self.routine(written, BodyKind::Rearrangement)).transpose()?;
        let objective = std::mem::replace(&mut self.script.objective, Objective::LeastCost);
        let checked = self.variant_rules(rules, &mut variant);
        self.script.objective = objective;
        checked?;
        for (place, (rule, written)) in variant.rules.iter_mut().zip(rules).enumerate() {
            let span = rule.span;
            let is_cost = |part| matches!(part, Part::Statement(Statement { kind: StatementKind::Gain(_), .. }));
            if objective == Objective::FewestMoves && !Part::Block(&rule.body).any(self.script, is_cost) {
                rule.body.insert(0, Statement { kind: StatementKind::Gain(build::int(1, span)), span });
            }
            rule.body.extend(normalise.map(|id| Statement { kind: StatementKind::Call(id, Vec::new()), span }));
            self.declare_move(&written.name, (RuleId(place as u32), Some(id)))?;
        }
        Ok(HintBody::Shortcut(Box::new(Shortcut { variant, normalise })))
    }

    /// Gives each variant what it does not replace, once the script's own rules are all there.
    pub(super) fn finish_variants(&mut self) {
        let script = &mut *self.script;
        let shortcuts = script.hints.iter_mut().filter_map(|hint| match &mut hint.body {
            HintBody::Shortcut(shortcut) => Some(&mut shortcut.variant),
            _ => None,
        });
        for variant in script.abstractions.iter_mut().map(|abstraction| &mut abstraction.variant).chain(shortcuts) {
            if variant.rules.is_empty() || variant.shortcut.is_some() {
                variant.ends_when_stuck = script.ends_when_stuck;
            }
            if variant.rules.is_empty() {
                variant.rules = Vec::<Rule>::clone(&script.rules);
            }
            variant.goal = variant.goal.take().or_else(|| script.goal.clone());
            variant.loss = variant.loss.take().or_else(|| script.loss.clone());
            variant.ends_when_stuck &= variant.goal.is_none();
        }
    }
}

/// The layer of a list of colours.
fn colours_layer(value: &Expr) -> Option<LayerId> {
    if let Type::List(item) = &value.ty
        && let Type::Colour(layer) = **item
    {
        Some(layer)
    } else {
        None
    }
}
