//! The bitboard engine: a level's states as words, and its moves as a program specialised to the level's shape.

mod abstraction;
mod analysis;
mod cell_sum;
mod cliff;
mod codec;
mod compiled;
mod interpreter;
mod invariance;
mod layout;
mod locality;
mod log;
mod lower;
mod native;
mod palette;
mod profile;
mod program;
mod reference_model;
mod shape;
mod symmetry;
#[cfg(test)]
mod tests;
mod tile_sum;
mod tuning;

pub(crate) use abstraction::TableLimits;
pub use abstraction::{Cache, CachedTable};
pub(crate) use cliff::{CliffSite, Penalty};
pub(crate) use log::EvaluatorLog;
pub(crate) use profile::{Mark, Sampler};
pub(crate) use shape::Compiler;
pub(crate) use tuning::Tuning;
pub use tuning::{Evaluator, Optimisation};

use std::sync::Arc;

use crate::ir::{Expr, ExprKind, HintId, Objective, Part, Script};
use crate::model::{CircleGuard, Cost, Model, Problem, Purpose, Stop, Traits, UNBOUNDED};
use crate::reference::{Cell, Game, State};
use compiled::CompiledModel;
use reference_model::ReferenceModel;
use shape::LevelShape;

/// One level, ready to be searched.
#[derive(Clone)]
pub(crate) struct Engine {
    game: Arc<Game>,
    shape: Arc<LevelShape>,
    start: State,
    log: Arc<EvaluatorLog>,
}

impl Engine {
    fn new(game: Arc<Game>, shape: Arc<LevelShape>) -> Self {
        Self { start: game.start.clone(), game, shape, log: Arc::default() }
    }

    pub fn log(&self) -> &Arc<EvaluatorLog> {
        &self.log
    }

    pub fn reporting_to(&self, log: Arc<EvaluatorLog>) -> Self {
        Self { log, ..self.clone() }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub fn start(&self) -> &State {
        &self.start
    }

    pub fn asked_hints(&self) -> &[HintId] {
        &self.shape.asked
    }

    /// Those of the hints asked for that apply on this level.
    pub fn hints(&self) -> &[HintId] {
        &self.shape.hints
    }

    /// Permutations of the cells that generate those of a symmetry, as far as it applies on this level.
    pub fn permutations(&self, hint: HintId) -> Vec<Vec<Cell>> {
        symmetry::permutations(&self.game, &self.shape.board.contents, &[hint])
    }

    /// `state` must be one that the level can reach, or an image of one under a symmetry.
    pub fn encode(&self, state: &State) -> Vec<u64> {
        self.shape.layout.encode(&self.game.script, state)
    }

    pub fn decode(&self, words: &[u64]) -> State {
        self.shape.layout.decode(&self.game.script, words)
    }

    /// Text that is equal for two engines only if their words mean the same states.
    pub fn layout_text(&self) -> String {
        format!("{:?} {:?}", self.shape.layout, self.encode(&self.start))
    }

    /// The same level, from a state that it can reach.
    pub fn starting_at(&self, state: &State) -> Self {
        Self { game: self.game.clone(), shape: self.shape.clone(), start: state.clone(), log: self.log.clone() }
    }

    fn bare_model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        let routine = (self.shape.tuning.evaluator != Evaluator::Reference).then(|| {
            self.log.sampler.iter().for_each(|sampler| sampler.set(Mark::PREPARING));
            self.shape.routine(purpose).inspect_err(|site| {
                let (source, span) = self.game.script.locate(site.span);
                self.log.fell_back(&format!("{}:{}: {}", source.name, source.line(span), site.cliff.wording().0));
            })
        });
        match (routine, &self.log.sampler) {
            (Some(routine), Some(sampler)) => sampler.model(self, routine, purpose, stop),
            (Some(Ok(routine)), None) => Box::new(CompiledModel::new(self, routine, purpose, stop)),
            _ => Box::new(ReferenceModel::new(self, purpose, stop)),
        }
    }
}

impl Problem for Engine {
    fn traits(&self) -> &Traits {
        &self.shape.traits
    }

    fn defers_bounds(&self) -> bool {
        let script = &*self.game.script;
        let is_dear =
            |part| matches!(part, Part::Expr(Expr { kind: ExprKind::Matching(_) | ExprKind::Abstract(..), .. }));
        // Under `within`, a bound also decides which moves a search has.
        script.within.is_none()
            && script.select(self.hints()).bounds().any(|(_, claim)| Part::Expr(claim).any(script, is_dear))
    }

    fn model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        let make = move |purpose| self.bare_model(purpose, stop);
        if purpose.restricts() && !self.shape.restricts.is_empty() && self.shape.traits.may_circle_freely() {
            return Box::new(CircleGuard::new(purpose, make));
        }
        make(purpose)
    }
}

/// What is known, with no hint, of the cost from a state in which the game goes on.
fn unhinted_bound(script: &Script) -> Cost {
    match script.objective {
        Objective::BestScore => UNBOUNDED,
        Objective::FewestMoves if !script.ends_when_stuck => 1,
        Objective::FewestMoves | Objective::LeastCost => 0,
    }
}
