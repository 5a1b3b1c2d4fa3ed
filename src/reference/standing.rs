//! Whether a game has ended, and at what cost. A score is a negative cost.

use super::{Game, GameStatus, State};
use crate::ir::Objective;
use crate::model::{Cost, Halt, Stop};
use crate::space::{DeadEnd, Standing};

/// Turns a gain or a value into a cost, and a cost back into a value.
pub(crate) fn cost_of(game: &Game, amount: i64) -> Cost {
    if game.script.objective == Objective::BestScore { -amount } else { amount }
}

impl Game {
    pub fn standing(&self, state: &State, stop: &Stop) -> Result<Standing, Halt> {
        match self.standing_at_sight(state, stop)? {
            Standing::Open if !self.first_moves(state, 1, stop)?.is_empty() => Ok(Standing::Open),
            Standing::Open if self.script.ends_when_stuck => self.solved(state, stop),
            Standing::Open => Ok(Standing::Dead(DeadEnd::NoMoves)),
            ended => Ok(ended),
        }
    }

    /// What can be told without trying a move, which is how a search sees a state: one with no move is still open.
    pub fn standing_at_sight(&self, state: &State, stop: &Stop) -> Result<Standing, Halt> {
        let is_spent = state.moves_left == Some(0) && !self.script.ends_when_stuck;
        match self.status(state, stop)? {
            GameStatus::Won => self.solved(state, stop),
            GameStatus::Lost => Ok(Standing::Dead(DeadEnd::Lost)),
            GameStatus::Open if is_spent => Ok(Standing::Dead(DeadEnd::OutOfMoves)),
            GameStatus::Open => Ok(Standing::Open),
        }
    }

    fn solved(&self, state: &State, stop: &Stop) -> Result<Standing, Halt> {
        Ok(Standing::Solved(cost_of(self, self.bonus(state, stop)?)))
    }
}

/// The cost of the end bonus, if a game that reaches `state` is solved. Moves are tried only if that depends on them.
pub(crate) fn end_cost(game: &Game, state: &State, stop: &Stop) -> Result<Option<Cost>, Halt> {
    let judge = if game.script.ends_when_stuck { Game::standing } else { Game::standing_at_sight };
    Ok(if let Standing::Solved(bonus) = judge(game, state, stop)? { Some(bonus) } else { None })
}
