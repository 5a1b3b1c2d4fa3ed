//! Simplifying a state, and asking a table for its value.

use std::fmt::Debug;
use std::sync::Arc;

use super::evaluation::{Escape, Evaluation, fault};
use super::{Game, State, Value};
use crate::diagnostic::Span;
use crate::ir::{AbstractionId, ColourId, Expr, FunctionId, LocalId, TileId, Transform, Variant};
use crate::model::{Halt, Stop};

/// The values of abstractions, however they were worked out.
pub(crate) trait Answers: Debug + Send + Sync {
    /// `arguments` are those that choose a table.
    fn value(&self, abstraction: AbstractionId, arguments: &[Value], simplified: &State) -> Option<i64>;
}

impl Game {
    pub fn with_answers(&self, answers: Arc<dyn Answers>) -> Self {
        Self { answers: Some(answers), ..self.clone() }
    }

    /// The same level under other rules, which set no limit on moves.
    pub fn with_variant(&self, variant: &Variant) -> Self {
        let start = State { moves_left: None, ..self.start.clone() };
        Self { script: self.script.with_variant(variant).clone(), start, ..self.clone() }
    }

    /// The state after a procedure that takes no arguments, or as it was if that refuses.
    pub fn rearranged(&self, procedure: FunctionId, state: &State, stop: &Stop) -> Result<State, Halt> {
        let mut evaluation = Evaluation::new(self, state, stop);
        match evaluation.call(procedure, &[]) {
            Ok(_) => Ok(evaluation.state.into_owned()),
            Err(Escape::Refused(..)) => Ok(state.clone()),
            Err(escape) => Err(evaluation.halt(escape)),
        }
    }
}

impl Evaluation<'_> {
    #[inline(never)]
    pub fn abstract_value(&mut self, id: AbstractionId, arguments: &[Expr]) -> Result<Value, Escape> {
        let (game, arguments) = (self.game, self.values(arguments)?);
        let abstraction = &game.script.abstractions[id.index()];
        let choosing = arguments.iter().zip(&abstraction.constants).filter(|(_, constant)| constant.is_some());
        let choosing: Vec<_> = choosing.map(|(argument, _)| argument.clone()).collect();
        let real = self.state.clone();
        let outcome = self.call_with(abstraction.simplify, arguments);
        let simplified = std::mem::replace(&mut self.state, real);
        let value = match outcome {
            Ok(_) => game.answers.as_ref().and_then(|answers| answers.value(id, &choosing, &simplified)),
            Err(Escape::Refused(..)) => None,
            Err(escape) => return Err(escape),
        };
        value.map(Value::Int).ok_or(Escape::Unanswered)
    }

    #[inline(never)]
    pub fn recolour(&mut self, tile: TileId, item: LocalId, colour: &Expr, span: Span) -> Result<(), Escape> {
        let tile = &self.game.script.tiles[tile.index()];
        let mut contents = self.layer(tile.layer).to_vec();
        for held in contents.iter_mut().filter(|held| tile.colours.contains(held)) {
            if !self.is_fixed(*held) {
                self.locals[item.index()] = Value::Colour(*held);
                let new = self.value(colour)?.colour();
                *held = if self.is_fixed(new) { ColourId::EMPTY } else { new };
            }
        }
        self.replace(tile.layer, contents, span)
    }

    #[inline(never)]
    pub fn transform(&mut self, transform: Transform, span: Span) -> Result<(), Escape> {
        let Some(images) = self.game.images(transform) else {
            return fault(span, "this does not keep the board's outline and its fixed tiles");
        };
        *self.state.to_mut() = self.game.transformed(&self.state, &images);
        self.spend(self.game.area())
    }
}
