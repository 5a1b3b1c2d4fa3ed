//! The plain evaluator: cell by cell, sharing no kernel with the engine. It defines what a script means.

mod builtin;
mod expression;
mod geometry;
mod load;
mod machine;
mod moves;
mod picture;
mod reading;
mod sets;
mod setting;
mod statement;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
mod value;

use std::sync::Arc;

pub(crate) use moves::{Move, TraceStep};
pub(crate) use reading::Reading;
pub(crate) use text::is_separator;
pub(crate) use value::{Cell, CellSet, Ending, Grid, State, Text, TextPart, Value};

use crate::ir::{ConstantId, Expr, LocalId, Script};
use crate::model::{Halt, Stop};
use geometry::Steps;
use machine::Machine;

/// A script with one level loaded.
#[derive(Debug)]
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
    /// By direction.
    steps: Vec<Steps>,
    /// The constants that the level or an override set.
    given: Vec<ConstantId>,
    /// The level's file and line.
    place: (Arc<str>, usize),
}

/// What a variable of the state may hold on this level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    /// The least and the greatest value of an integer, or of a list's integers.
    pub range: Option<(i64, i64)>,
    /// The most items of a list.
    pub capacity: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// Neither won nor lost, though there may be no move left.
    Open,
    Won,
    Lost,
}

impl Game {
    pub fn evaluate(
        &self,
        expr: &Expr,
        state: &State,
        bindings: &[(LocalId, Value)],
        stop: &Stop,
    ) -> Result<Value, Halt> {
        let mut machine = Machine::new(self, state, stop);
        for (local, value) in bindings {
            machine.locals[local.index()] = value.clone();
        }
        machine.value(expr).map_err(|exit| machine.halt(exit))
    }

    pub fn status(&self, state: &State, stop: &Stop) -> Result<Status, Halt> {
        let holds = |condition: &Option<Expr>| match condition {
            Some(condition) => self.evaluate(condition, state, &[], stop).map(|value| value.truth()),
            None => Ok(false),
        };
        Ok(match state.ended {
            Some(Ending::Won) => Status::Won,
            Some(Ending::Lost) => Status::Lost,
            None if holds(&self.script.loss)? => Status::Lost,
            None if holds(&self.script.goal)? => Status::Won,
            None => Status::Open,
        })
    }

    /// What a game that ends as a solution in this state adds to the score.
    pub fn bonus(&self, state: &State, stop: &Stop) -> Result<i64, Halt> {
        self.script.bonus.as_ref().map_or(Ok(0), |bonus| Ok(self.evaluate(bonus, state, &[], stop)?.int()))
    }

    /// The script's `answer` line, if it has one, for a level with this value or with no solution.
    #[cfg(any(feature = "cli", test))]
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
