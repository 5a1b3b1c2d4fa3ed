//! What a script says of a level that was made for it.

use super::evaluation::{Escape, Evaluation};
use super::{CellSet, Game, Grid, State, Text, Value};
use crate::ir::{ColourId, DirectionId, Type, settling_statements};
use crate::model::{Halt, Stop};

impl Game {
    /// The cells that any `generate keep` names on this level's start.
    pub fn kept_cells(&self, stop: &Stop) -> Result<CellSet, Halt> {
        let mut kept = self.script.generation.kept.iter();
        kept.try_fold(self.set_of([]), |all, cells| Ok(all | self.evaluate(cells, &self.start, &[], stop)?.set()))
    }

    /// The first `generate require` that this level's start does not meet, as its condition is written.
    pub fn unmet_condition(&self, stop: &Stop) -> Result<Option<&str>, Halt> {
        for condition in &self.script.generation.conditions {
            if !self.evaluate(condition, &self.start, &[], stop)?.truth() {
                return Ok(Some(self.script_text(condition.span)));
            }
        }
        Ok(None)
    }

    /// The start, once the moves' falls, packs and `settle`s have run with no move. `None` if they refuse or end the game.
    pub fn start_at_rest(&self, stop: &Stop) -> Result<Option<State>, Halt> {
        let mut evaluation = Evaluation::new(self, &self.start, stop);
        // They may read what the rest of their move has worked out.
        evaluation.locals = self.script.locals.iter().map(|local| self.blank(&local.ty)).collect();
        for statement in settling_statements(&self.script) {
            match evaluation.run(std::slice::from_ref(statement)) {
                Ok(_) => {}
                Err(Escape::Stopped(reason)) => return Err(reason.into()),
                Err(_) => return Ok(None),
            }
        }
        Ok(Some(evaluation.state.into_owned()))
    }

    fn blank(&self, ty: &Type) -> Value {
        match ty {
            Type::Int => Value::Int(0),
            Type::Bool => Value::Bool(false),
            Type::Cell => Value::Cell(None),
            Type::Set => Value::Set(self.set_of([])),
            Type::Direction => Value::Direction(DirectionId::UP),
            Type::Colour(_) => Value::Colour(ColourId::EMPTY),
            Type::List(_) => Value::List(Vec::new()),
            Type::Text => Value::Text(Text::default()),
            Type::Grid => Grid { rows: 0, columns: 0, layers: vec![Vec::new(); self.script.layers.len()] }.into(),
        }
    }
}
