//! The declarations that take effect in the order in which they stand.

use std::collections::HashSet;

use super::grids::empty_grid;
use super::names::{Meaning, duplicate};
use super::{BodyKind, Checker, next_id};
use crate::diagnostic::Span;
use crate::ir::{
    Answer, Constant, ConstantId, Direction, DirectionId, Drawn, Expr, HintId, Objective, Part, Rule, RuleId, Setup,
    StatementKind, Type, Variable, VariableId,
};
use crate::level::{Dialect, SettingName};
use crate::syntax::tree::{
    self, Declaration, DeclarationKind, ExprForm, Measure, Operator, Word, WrittenExpr, WrittenRule,
};
use crate::syntax::{Checked, Mistake, one_of};

/// The setting through which a level gives the moves left under `within`.
const MOVES_LEFT: &str = "moves_left";

impl<'a> Checker<'a> {
    pub(super) fn forbid_repeats(&mut self) {
        let mut seen = HashSet::new();
        for Declaration { kind, keyword, .. } in self.declarations {
            let (what, help) = match kind {
                DeclarationKind::Objective { .. } => ("objective", "keep one of them"),
                DeclarationKind::Goal(_) | DeclarationKind::Loss(_) => (&*keyword.text, "join them with `and` or `or`"),
                DeclarationKind::Bonus(_) => ("bonus", "join them with `+`"),
                DeclarationKind::Empty { .. } | DeclarationKind::Outside(_) => {
                    (&*keyword.text, "list all its glyphs in one declaration")
                }
                DeclarationKind::Title(_) | DeclarationKind::Header(_) | DeclarationKind::Answer(_) => {
                    (&*keyword.text, "keep one of them")
                }
                _ => continue,
            };
            if !seen.insert(what) {
                self.damage.objective |= what == "objective";
                let what = if what == "objective" { what.to_owned() } else { format!("`{what}`") };
                self.report(*Mistake::new(keyword.span, format!("a script has only one {what}")).help(help));
            }
        }
    }

    pub(super) fn declare_rules(&mut self) {
        let declarations = self.declarations;
        for declaration in declarations {
            if let DeclarationKind::Objective { measure, .. } = declaration.kind {
                self.script.objective = match measure {
                    Measure::Moves => Objective::FewestMoves,
                    Measure::Cost => Objective::LeastCost,
                    Measure::Score => Objective::BestScore,
                };
            }
        }
        for declaration in declarations {
            self.attempt_declaration(declaration, |this| this.declaration(declaration));
        }
        if let (true, Some(last)) =
            (self.moves.values().all(|rule| matches!(rule, Some((_, Some(_))))), declarations.last())
        {
            let mistake = Mistake::new(last.keyword.span, "the script ends without a move");
            self.report(*mistake.help("declare one, as in `move take(c in cells(board)) { remove c }`"));
        }
        self.script.ends_when_stuck = self.script.goal.is_none() && !self.body.summary.can_win;
        self.attempt(Self::finish_format);
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration) -> Checked<()> {
        self.body.summary.asks = None;
        match &declaration.kind {
            DeclarationKind::Title(title) => self.script.title = title.text.clone(),
            DeclarationKind::Format(names) => names.iter().try_for_each(|name| self.dialect(name))?,
            DeclarationKind::Parameter { name, value } => {
                let value = self.infer(value)?;
                if !matches!(value.ty, Type::Int | Type::Bool) {
                    return Err(self
                        .unexpected("an integer, `true` or `false`", &value)
                        .help("an `input` has any type"));
                }
                self.constant(name, value.ty.clone(), true, Some(value))?;
            }
            DeclarationKind::Input { name, ty, default } => {
                if ty.is_list && ty.item.text == "grid" {
                    return Err(Mistake::new(ty.span, "a level cannot give a list of grids")
                        .help("give one grid, and cut it up with `shape(GRID, colour)`"));
                }
                let ty = self.value_type(ty)?;
                let default = match default.as_ref().filter(|_| ty == Type::Grid).and_then(empty_grid) {
                    None => self.check_optional(default.as_ref(), &ty)?,
                    empty => empty,
                };
                self.constant(name, ty, true, default)?;
            }
            DeclarationKind::Grid { name, rows } => self.drawn_grid(name, rows)?,
            DeclarationKind::Binder(binder) if binder.mutable => self.variable(binder)?,
            DeclarationKind::Binder(binder) => {
                let ty = binder.ty.as_ref().map(|ty| self.value_type(ty)).transpose()?;
                let value = self.check_or_infer(&binder.value, ty.as_ref())?;
                self.constant(&binder.name, value.ty.clone(), false, Some(value))?;
            }
            DeclarationKind::Direction { name, from, to } => self.direction(name, from, to)?,
            DeclarationKind::Require { condition, message } => {
                let condition = self.check(condition, &Type::Bool)?;
                let message = self.check_optional(message.as_ref(), &Type::Text)?;
                self.script.setup.push(Setup::Require { condition, message });
            }
            DeclarationKind::Start(body) => {
                self.body.place = BodyKind::Start;
                let body = self.block(body);
                self.body.place = BodyKind::Move;
                self.script.setup.push(Setup::Run(body));
            }
            DeclarationKind::Function(function) => self.function(function)?,
            DeclarationKind::Move(written) => {
                self.declare_move(&written.name, (RuleId(self.script.rules.len() as u32), None))?;
                let rule = self.rule(written);
                self.script.rules.push(rule);
            }
            DeclarationKind::Abstraction(written) => self.abstraction(written)?,
            DeclarationKind::Goal(goal) => self.script.goal = Some(self.check(goal, &Type::Bool)?),
            DeclarationKind::Loss(loss) => self.script.loss = Some(self.check(loss, &Type::Bool)?),
            DeclarationKind::Bonus(_) if self.script.objective != Objective::BestScore => {
                let mistake = Mistake::new(declaration.keyword.span, "the objective does not count a `bonus`");
                return Err(self.against_objective(mistake.help("declare `maximize score`")));
            }
            DeclarationKind::Bonus(bonus) => self.script.bonus = Some(self.check(bonus, &Type::Int)?),
            DeclarationKind::Objective { within, .. } => {
                self.script.within = self.check_optional(within.as_ref(), &Type::Int)?;
            }
            DeclarationKind::Answer(text) => {
                self.script.answer = Some(self.scoped(|this| {
                    let (solved, value) = (
                        this.bind("solved", Span::default(), Type::Bool, false),
                        this.bind("value", Span::default(), Type::Int, false),
                    );
                    this.check(text, &Type::Text).map(|text| Answer { solved, value, text })
                })?);
            }
            DeclarationKind::GenerateKeep(cells) => {
                let cells = self.check(cells, &Type::Set)?;
                self.script.generation.kept.push(cells);
            }
            DeclarationKind::GenerateRequire(condition) => {
                let condition = self.check(condition, &Type::Bool)?;
                self.script.generation.conditions.push(condition);
            }
            DeclarationKind::Draw { name, cell, value } => self.drawn(name, cell.as_ref(), value)?,
            DeclarationKind::Hint { name, optional, claim } => self.hint(name, *optional, claim)?,
            DeclarationKind::Tile { .. }
            | DeclarationKind::TileUnion { .. }
            | DeclarationKind::Layer(_)
            | DeclarationKind::Empty { .. }
            | DeclarationKind::Outside(_)
            | DeclarationKind::Glyph { .. }
            | DeclarationKind::Paint { .. }
            | DeclarationKind::Header(_)
            | DeclarationKind::Level { .. } => {}
        }
        self.body.forbid_asking()
    }

    fn dialect(&mut self, name: &Word) -> Checked<()> {
        let names = Dialect::NAMED.map(|(name, _)| name);
        let Some(&(_, dialect)) = Dialect::NAMED.iter().find(|(other, _)| *other == name.text) else {
            return Err(Mistake::new(name.span, format!("unknown format `{}`", name.text))
                .suggest(&name.text, names)
                .help(format!("a format is {}", one_of(names))));
        };
        if !self.script.format.dialects.contains(&dialect) {
            self.script.format.dialects.push(dialect);
        }
        Ok(())
    }

    fn setting(&mut self, name: &Word, is_grid: bool) -> Checked<()> {
        if self.layers.contains_key(name.text.as_str()) {
            return Err(Mistake::new(name.span, format!("`{}` is already the name of a layer", name.text))
                .help("a level could not tell the two apart"));
        }
        self.script.format.settings.push(SettingName { name: name.text.clone(), is_grid });
        Ok(())
    }

    pub(super) fn constant(&mut self, name: &'a Word, ty: Type, settable: bool, value: Option<Expr>) -> Checked<()> {
        let id = ConstantId(self.script.constants.len() as u32);
        self.declare_global(name, Meaning::Constant(id))?;
        if settable {
            self.setting(name, ty == Type::Grid)?;
            self.script.format.truths.extend((ty == Type::Bool).then(|| name.text.clone()));
        }
        self.script.constants.push(Constant { name: name.text.clone(), ty, settable, value });
        self.script.setup.push(Setup::Constant(id));
        Ok(())
    }

    fn variable(&mut self, binder: &'a tree::Binder) -> Checked<()> {
        let name = &binder.name;
        let Some(written) = &binder.ty else {
            return Err(Mistake::new(name.span, "a variable of the state needs a type")
                .help(format!("write one, as in `var {}: int 0..9 = 0`", name.text)));
        };
        let ty = self.resolve_type(written)?;
        let refuse = |message: &str, help: &str| Err(Mistake::new(written.span, message).help(help));
        let range = match (written.range.as_deref(), written.item.text.as_str()) {
            (_, "text" | "grid") => return refuse("a variable cannot be a text or a grid", "an `input` can"),
            (Some(WrittenExpr { kind: ExprForm::Binary(Operator::Range, ends), .. }), _) => {
                Some((self.check(&ends[0], &Type::Int)?, self.check(&ends[1], &Type::Int)?))
            }
            (_, "int") => return refuse("an integer of the state needs a range", "write one, as in `int 0..9`"),
            _ => None,
        };
        if written.is_list && written.capacity.is_none() {
            return refuse("a list of the state needs a capacity", "write one, as in `list of cell up to 8`");
        }
        let capacity = self.check_optional(written.capacity.as_deref(), &Type::Int)?;
        let initial = self.check(&binder.value, &ty)?;
        let id = VariableId(self.script.variables.len() as u32);
        self.declare_global(name, Meaning::Variable(id))?;
        self.setting(name, false)?;
        let (name, span) = (name.text.clone(), name.span);
        self.script.variables.push(Variable { name, ty, range, capacity, initial, is_assigned: false, span });
        self.script.setup.push(Setup::Variable(id));
        Ok(())
    }

    fn direction(&mut self, name: &'a Word, from: &'a Word, to: &'a WrittenExpr) -> Checked<()> {
        let id = DirectionId(next_id(self.script.directions.len(), "directions", name.span)?);
        let (from, to) = self
            .scoped(|this| Checked::Ok((this.declare_local(from, Type::Cell, false)?, this.check(to, &Type::Cell)?)))?;
        self.declare_global(name, Meaning::Direction(id))?;
        self.script.directions.push(Direction { name: name.text.clone() });
        self.script.setup.push(Setup::Direction { id, from, to });
        Ok(())
    }

    fn drawn(&mut self, name: &Word, cell: Option<&'a Word>, value: &'a WrittenExpr) -> Checked<()> {
        if self.script.drawn.iter().any(|other| other.name == name.text) {
            return Err(duplicate(name));
        }
        next_id(self.script.drawn.len(), "things to draw", name.span)?;
        let (cell, value) = self.scoped(|this| match cell {
            Some(cell) => Checked::Ok((Some(this.declare_local(cell, Type::Cell, false)?), this.colour(value)?)),
            None => Ok((None, this.infer(value)?)),
        })?;
        let reads_state = self.state_read(Part::Expr(&value)).is_some();
        self.script.drawn.push(Drawn { name: name.text.clone(), cell, value, reads_state });
        Ok(())
    }

    /// `rule` is with the shortcut that has it, if one does.
    pub(super) fn declare_move(&mut self, name: &'a Word, rule: (RuleId, Option<HintId>)) -> Checked<()> {
        self.moves.insert(&name.text, Some(rule)).map_or(Ok(()), |_| Err(duplicate(name)))
    }

    pub(super) fn rule(
        &mut self,
        WrittenRule { name, choices: parameters, body: written, span }: &'a WrittenRule,
    ) -> Rule {
        let mut body = Vec::new();
        self.scoped(|this| {
            for binding in parameters {
                let span = binding.name.span.to(binding.items.span);
                this.attempt_local(&binding.name, |this| this.choice(binding, span, &mut body));
            }
            body.extend(this.block(written));
        });
        self.body.depth = 0;
        let choices = body.iter().filter_map(|statement| match statement.kind {
            StatementKind::Choose(local, _) => Some(local),
            _ => None,
        });
        Rule { name: name.text.clone(), choices: choices.collect(), body, span: *span }
    }

    fn finish_format(&mut self) -> Checked<()> {
        let within = self.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Objective { within, .. } => Some(within.as_ref()?.span),
            _ => None,
        });
        let script = &mut *self.script;
        let settings = &mut script.format.settings;
        settings.extend(script.layers.iter().map(|layer| SettingName { name: layer.name.clone(), is_grid: true }));
        if let Some(span) = within {
            if settings.iter().any(|setting| setting.name == MOVES_LEFT) {
                return Err(Mistake::new(span, format!("`within` needs the name `{MOVES_LEFT}` for itself"))
                    .help(format!("rename the script's own `{MOVES_LEFT}`")));
            }
            settings.push(SettingName { name: MOVES_LEFT.into(), is_grid: false });
        }
        let grids: HashSet<&str> = settings.iter().filter(|setting| setting.is_grid).map(|grid| &*grid.name).collect();
        for declaration in self.declarations {
            if let DeclarationKind::Header(names) = &declaration.kind {
                if let Some(grid) = names.iter().find(|name| grids.contains(name.text.as_str())) {
                    return Err(Mistake::new(grid.span, "a header holds numbers, but this is a grid or a layer"));
                }
                script.format.header = names.iter().map(|name| name.text.clone()).collect();
            }
        }
        Ok(())
    }
}
