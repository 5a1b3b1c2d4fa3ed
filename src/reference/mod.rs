//! The plain evaluator: cell by cell, sharing no kernel with the engine. It defines what a script means.

mod abstraction;
mod builtin;
mod evaluation;
mod expression;
mod generation;
mod geometry;
mod grid;
mod load;
mod matching;
mod motion;
mod moves;
mod numbers;
mod picture;
mod reading;
mod sets;
mod setting;
mod standing;
mod statement;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
mod value;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub(crate) use abstraction::Answers;
pub(crate) use grid::Grid;
pub(crate) use motion::Motion;
pub(crate) use moves::{Move, TraceStep};
pub(crate) use reading::Reading;
pub(crate) use standing::{cost_of, end_cost};
pub(crate) use text::is_separator;
pub(crate) use value::{Cell, CellSet, ForcedEnd, State, Text, TextPart, Value};

use crate::diagnostic::Error;
use crate::ir::{ConstantId, Expr, FunctionId, LocalId, Script, Type};
use crate::model::{Halt, Stop};
use evaluation::{Escape, Evaluation};
use geometry::Steps;

/// A script with one level loaded.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub script: Arc<Script>,
    pub rows: usize,
    pub columns: usize,
    pub board: CellSet,
    /// By [`ConstantId`].
    pub constants: Vec<Value>,
    /// By [`VariableId`](crate::ir::VariableId).
    pub limits: Vec<Limits>,
    pub start: State,
    /// Where the script may not read this level as its author means.
    pub warnings: Vec<Error>,
    /// By direction.
    steps: Vec<Steps>,
    /// The constants that the level or an override set.
    given: Vec<ConstantId>,
    /// The level's file and line.
    place: (Arc<str>, usize),
    remembered: Arc<Mutex<Remembered>>,
    answers: Option<Arc<dyn Answers>>,
}

/// The result of a call, and the work that it took.
type Remembered = HashMap<(FunctionId, Vec<Value>), (Value, usize)>;

/// What a variable of the state may hold on this level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    /// The least and the greatest value of an integer, or of a list's integers.
    pub range: Option<(i64, i64)>,
    /// The most items of a list.
    pub capacity: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameStatus {
    /// Neither won nor lost, though there may be no move left.
    Open,
    Won,
    Lost,
}

/// Limits work that is done in advance, so that a time limit or an interrupt is still heeded promptly. It counts cell
/// visits and not time, so that what is ready is the same in every run.
#[derive(Clone)]
pub(crate) struct Allowance(u64);

impl Default for Allowance {
    /// About a tenth of a second.
    fn default() -> Self {
        Self(40_000_000)
    }
}

impl Game {
    /// The same level under another form of its script, in which every id has the same meaning.
    pub fn with_script(&self, script: Arc<Script>) -> Self {
        Self { script, remembered: Arc::default(), ..self.clone() }
    }

    /// A hint that makes no claim gives 0, or false.
    pub fn evaluate(
        &self,
        expr: &Expr,
        state: &State,
        bindings: &[(LocalId, Value)],
        stop: &Stop,
    ) -> Result<Value, Halt> {
        let neutral = if expr.ty == Type::Bool { Value::Bool(false) } else { Value::Int(0) };
        Ok(self.claim(expr, state, bindings, stop)?.unwrap_or(neutral))
    }

    /// `None` if it asks an abstraction for a value that no table holds.
    pub fn claim(
        &self,
        expr: &Expr,
        state: &State,
        bindings: &[(LocalId, Value)],
        stop: &Stop,
    ) -> Result<Option<Value>, Halt> {
        let mut evaluation = Evaluation::new(self, state, stop).with_locals(bindings);
        match evaluation.value(expr) {
            Err(Escape::Unanswered) => Ok(None),
            value => value.map(Some).map_err(|escape| evaluation.halt(escape)),
        }
    }

    /// The value, unless it is an error or takes more than `allowance`, which pays for it.
    pub fn evaluate_ahead(
        &self,
        expr: &Expr,
        state: &State,
        bindings: &[(LocalId, Value)],
        allowance: &mut Allowance,
    ) -> Option<Value> {
        let stop = Stop::default();
        let mut evaluation = Evaluation::new(self, state, &stop).with_locals(bindings);
        evaluation.allowance = allowance.0;
        let value = (allowance.0 > 0).then(|| evaluation.value(expr).ok())?;
        allowance.0 = allowance.0.saturating_sub(evaluation.work + evaluation.locals.len() as u64);
        value
    }

    pub fn status(&self, state: &State, stop: &Stop) -> Result<GameStatus, Halt> {
        let holds = |condition: &Option<Expr>| match condition {
            Some(condition) => self.evaluate(condition, state, &[], stop).map(|value| value.truth()),
            None => Ok(false),
        };
        Ok(match state.ended {
            Some(ForcedEnd::Won) => GameStatus::Won,
            Some(ForcedEnd::Lost) => GameStatus::Lost,
            None if holds(&self.script.loss)? => GameStatus::Lost,
            None if holds(&self.script.goal)? => GameStatus::Won,
            None => GameStatus::Open,
        })
    }

    /// What a game that ends as a solution in this state adds to the score.
    pub fn bonus(&self, state: &State, stop: &Stop) -> Result<i64, Halt> {
        self.script.bonus.as_ref().map_or(Ok(0), |bonus| Ok(self.evaluate(bonus, state, &[], stop)?.int()))
    }

    /// The script's `answer` line, if it has one, for a level with this value or with no solution.
    pub fn answer(&self, value: Option<i64>, stop: &Stop) -> Result<Option<String>, Halt> {
        let Some(answer) = &self.script.answer else { return Ok(None) };
        let bindings = [(answer.solved, Value::Bool(value.is_some())), (answer.value, Value::Int(value.unwrap_or(0)))];
        Ok(Some(self.value_text(&self.evaluate(&answer.text, &self.start, &bindings, stop)?)))
    }
}

impl Limits {
    /// Says why the variable `name` cannot hold `value`.
    fn check(&self, name: &str, value: &Value) -> Result<(), String> {
        match (value, self.range, self.capacity) {
            (Value::Int(number), Some((least, most)), _) if !(least..=most).contains(number) => {
                Err(format!("{number} is outside the range of `{name}`, {least}..{most}"))
            }
            (Value::List(items), _, Some(capacity)) if items.len() > capacity => {
                Err(format!("`{name}` has room for a list of length {capacity}, not {}", items.len()))
            }
            (Value::List(items), ..) => items.iter().try_for_each(|item| self.check(name, item)),
            _ => Ok(()),
        }
    }
}
