//! Expressions, folds and the items that they run over.

use super::evaluation::{Escape, Evaluation, fault, in_range};
use super::statement::Flow;
use super::{Grid, Text, Value};
use crate::diagnostic::Span;
use crate::ir::{Aggregate, Builtin, Expr, ExprKind, Fold, FunctionId, Generator, MAX_LIST, MAX_ROUNDS};
use crate::level::Picture;
use crate::model::threads::lock;

/// About 8 MiB, and every pair of cells of a board of 256.
const MOST_REMEMBERED: usize = 1 << 16;
/// The most arguments of a built-in function.
pub(super) const MAX_ARGUMENTS: usize = 4;

impl Evaluation<'_> {
    pub fn value(&mut self, expr: &Expr) -> Result<Value, Escape> {
        Ok(match &expr.kind {
            ExprKind::Int(number) => Value::Int(*number),
            ExprKind::Bool(truth) => Value::Bool(*truth),
            ExprKind::Colour(colour) => Value::Colour(*colour),
            ExprKind::Direction(direction) => Value::Direction(*direction),
            ExprKind::Text(text) => Value::Text(Text::from(text.clone())),
            ExprKind::Grid(picture) => self.drawn(picture),
            ExprKind::Join(parts) => self.join(parts, expr.span)?,
            ExprKind::List(items) => list(self.values(items)?, expr.span)?,
            ExprKind::Constant(id) => self.game.constants[id.index()].clone(),
            ExprKind::Variable(id) => self.state.variables[id.index()].clone(),
            ExprKind::Local(id) => self.locals[id.index()].clone(),
            ExprKind::Tile(tile) => {
                self.spend(self.game.area())?;
                Value::Set(self.game.tile_cells(&self.state, *tile))
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let branch = if self.value(condition)?.truth() { then } else { otherwise };
                self.value(branch)?
            }
            ExprKind::Call(function, arguments) => {
                self.call(*function, arguments)?.expect("every path through a function returns a value")
            }
            ExprKind::Builtin(builtin, arguments) => self.apply(*builtin, arguments, expr.span)?,
            ExprKind::Aggregate(aggregate) => self.looping(expr.span, |this| this.fold(aggregate, expr.span))?,
            ExprKind::Abstract(abstraction, arguments) => self.abstract_value(*abstraction, arguments)?,
            ExprKind::Matching(matching) => self.matching(matching, expr.span)?,
        })
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Value>, Escape> {
        self.spend(exprs.len())?;
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    // The arms of `value` that hold much on the stack stay out of its frame, which deep scripts pile up.
    #[inline(never)]
    fn apply(&mut self, builtin: Builtin, arguments: &[Expr], span: Span) -> Result<Value, Escape> {
        let mut values = [Value::UNSET; MAX_ARGUMENTS];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.value(argument)?;
        }
        self.builtin(builtin, &values, span)
    }

    #[inline(never)]
    fn drawn(&self, picture: &Picture) -> Value {
        Grid::read(&self.game.script, picture).into()
    }

    #[inline(never)]
    fn join(&mut self, parts: &[Expr], span: Span) -> Result<Value, Escape> {
        let mut text = Text::default();
        for part in parts {
            let value = self.value(part)?;
            self.game.append_text(&mut text, &value);
            self.spend(text.check_length(span)?)?;
        }
        Ok(Value::Text(text))
    }

    pub fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Result<Option<Value>, Escape> {
        // An argument may call the same function, so none is bound until all are known.
        let arguments = self.values(arguments)?;
        self.call_with(id, arguments)
    }

    pub fn call_with(&mut self, id: FunctionId, arguments: Vec<Value>) -> Result<Option<Value>, Escape> {
        let function = &self.game.script.functions[id.index()];
        let key = function.is_worth_remembering.then(|| (id, arguments.clone()));
        if let Some((result, work)) = key.as_ref().and_then(|key| lock(&self.game.remembered).get(key).cloned()) {
            // Counted again, so that what fits an allowance does not depend on what ran before.
            return self.spend(work).map(|()| Some(result));
        }
        function.parameters.iter().zip(arguments).for_each(|(parameter, value)| self.locals[parameter.index()] = value);
        let before = self.work;
        let Flow::Return(Some(result)) = self.run(&function.body)? else { return Ok(None) };
        if let Some(key) = key {
            let mut remembered = lock(&self.game.remembered);
            if remembered.len() < MOST_REMEMBERED {
                remembered.insert(key, (result.clone(), (self.work - before) as usize));
            }
        }
        Ok(Some(result))
    }

    #[inline(never)]
    fn fold(&mut self, aggregate: &Aggregate, span: Span) -> Result<Value, Escape> {
        let mut number: Option<i64> = None;
        let mut cells = None;
        let mut items = Vec::new();
        for item in self.items(&aggregate.generator)? {
            self.spend(16)?;
            self.locals[aggregate.item.index()] = item;
            if let Some(filter) = &aggregate.filter
                && !self.value(filter)?.truth()
            {
                continue;
            }
            let value = self.value(&aggregate.body)?;
            match aggregate.fold {
                Fold::Sum => number = Some(number.unwrap_or(0) + value.int()),
                Fold::Min => number = Some(number.unwrap_or(i64::MAX).min(value.int())),
                Fold::Max => number = Some(number.unwrap_or(i64::MIN).max(value.int())),
                Fold::Any if value.truth() => return Ok(value),
                Fold::All if !value.truth() => return Ok(value),
                Fold::Any | Fold::All => {}
                Fold::Union => *cells.get_or_insert_with(|| self.game.set_of([])) |= value.set(),
                Fold::List if items.len() == MAX_LIST => return long_list(span),
                Fold::List => items.push(value),
            }
        }
        match aggregate.fold {
            Fold::Sum => in_range(number.or(Some(0)), span).map(Value::Int),
            Fold::Min | Fold::Max => match (number, &aggregate.otherwise) {
                (Some(number), _) => Ok(Value::Int(number)),
                (None, Some(otherwise)) => self.value(otherwise),
                (None, None) => {
                    let name = if aggregate.fold == Fold::Min { "min" } else { "max" };
                    fault(span, format!("`{name}` has no items here, and no `else` to give its value"))
                }
            },
            Fold::Any => Ok(Value::Bool(false)),
            Fold::All => Ok(Value::Bool(true)),
            Fold::Union => Ok(Value::Set(cells.unwrap_or_else(|| self.game.set_of([])))),
            Fold::List => Ok(Value::List(items)),
        }
    }

    /// A snapshot of a generator's items.
    #[inline(never)]
    pub fn items(&mut self, generator: &Generator) -> Result<Box<dyn Iterator<Item = Value>>, Escape> {
        let game = self.game;
        self.spend(game.area())?;
        Ok(match generator {
            Generator::Cells(cells) => {
                let cells: Vec<_> = self.value(cells)?.set().iter_ones().collect();
                Box::new(cells.into_iter().map(|cell| Value::Cell(Some(cell))))
            }
            Generator::Groups { tile, directions } => {
                let directions = self.value(directions)?.directions();
                let parts = game.parts(&game.tile_colours(&self.state, *tile), &directions);
                Box::new(parts.sets().into_iter().map(Value::Set))
            }
            Generator::Regions { cells, directions } => {
                let kinds: Vec<_> = self.value(cells)?.set().iter().map(|member| member.then_some(())).collect();
                let parts = game.parts(&kinds, &self.value(directions)?.directions());
                Box::new(parts.sets().into_iter().map(Value::Set))
            }
            Generator::Colours(tile) => {
                let mut colours: Vec<_> = game.tile_colours(&self.state, *tile).into_iter().flatten().collect();
                colours.sort_unstable();
                colours.dedup();
                Box::new(colours.into_iter().map(Value::Colour))
            }
            Generator::Range(from, to) => {
                let (first, last) = (self.value(from)?.int(), self.value(to)?.int());
                if last - first >= MAX_ROUNDS {
                    return fault(to.span, format!("the range {first}..{last} has more than {MAX_ROUNDS} numbers"));
                }
                Box::new((first..=last).map(Value::Int))
            }
            Generator::Items(items) => Box::new(Vec::from(self.value(items)?.list()).into_iter()),
        })
    }
}

pub(super) fn list(items: Vec<Value>, span: Span) -> Result<Value, Escape> {
    if items.len() > MAX_LIST { long_list(span) } else { Ok(Value::List(items)) }
}

fn long_list(span: Span) -> Result<Value, Escape> {
    fault(span, format!("a list holds at most {MAX_LIST} items"))
}
