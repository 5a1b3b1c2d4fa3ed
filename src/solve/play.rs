//! Playing on the reference evaluator, in the search's terms: a score is a negative cost.

use crate::diagnostic::{Error, ErrorKind};
use crate::ir::HintId;
use crate::model::{Cost, GRACE, Halt, Interrupt, Stop};
use crate::reference::{Game, GameStatus, Move, State, Value, cost_of, end_cost};

/// The first `prune` among `hints` that holds in an open state.
pub(crate) fn pruned_by(game: &Game, hints: &[HintId], state: &State, stop: &Stop) -> Result<Option<HintId>, Halt> {
    for (hint, hopeless) in game.script.select(hints).prunes() {
        if game.evaluate(hopeless, state, &[], stop)? == Value::Bool(true) {
            return Ok(Some(hint));
        }
    }
    Ok(None)
}

/// A game as the reference evaluator played it.
#[derive(Clone, Default)]
pub(crate) struct PlayedGame {
    /// The start, and the state after each move.
    pub states: Vec<State>,
    pub moves: Vec<String>,
    /// Of each move. The last includes the end bonus.
    pub costs: Vec<Cost>,
    pub total: Cost,
}

impl PlayedGame {
    fn push(&mut self, game: &Game, played: Move) {
        self.moves.push(game.notation(&played));
        self.costs.push(cost_of(game, played.gain));
        self.total += cost_of(game, played.gain);
        self.states.push(played.state);
    }

    /// Adds the end bonus, if the line solves the level.
    fn finish(mut self, game: &Game, stop: &Stop) -> Result<Option<Self>, Halt> {
        let Some(bonus) = end_cost(game, &self.states[self.moves.len()], stop)? else { return Ok(None) };
        self.total += bonus;
        if let Some(last) = self.costs.last_mut() {
            *last += bonus;
        }
        Ok(Some(self))
    }

    /// The moves that lead through `states`, of which there is at least one. With `guess`, they need not be the best.
    /// `stop` gives the limits of each move.
    fn through(game: &Game, states: &[State], guess: bool, stop: &dyn Fn() -> Stop) -> Result<Self, Halt> {
        let mut line = Self { states: vec![states[0].clone()], ..Self::default() };
        for pair in states.windows(2) {
            let stop = &stop();
            if game.status(&pair[0], stop)? != GameStatus::Open {
                return Err(contradiction(game, &pair[0], "the search played on after the end of the game").into());
            }
            let guessed = if guess { game.guess_move(&pair[0], &pair[1], stop)? } else { None };
            let found = if guessed.is_some() { guessed } else { game.find_move(&pair[0], &pair[1], stop)? };
            let illegal = || contradiction(game, &pair[0], "the search made a move that is not legal");
            line.push(game, found.ok_or_else(illegal)?);
        }
        Ok(line)
    }

    /// The best moves through `states`, if they solve the level.
    pub fn best_through(game: &Game, states: &[State], stop: &Stop) -> Result<Option<Self>, Halt> {
        Self::through(game, states, false, &|| stop.clone())?.finish(game, stop)
    }

    /// Replays a solution that a search found.
    pub fn verified(game: &Game, states: &[State], claimed: Cost, stop: &dyn Fn() -> Stop) -> Result<Self, Halt> {
        let last = &states[states.len() - 1];
        let replay = |guess| {
            let line = Self::through(game, states, guess, stop)?.finish(game, &stop())?;
            line.ok_or_else(|| Halt::from(contradiction(game, last, "the solution does not solve the level")))
        };
        let mut line = replay(true)?;
        if line.total != claimed {
            line = replay(false)?;
        }
        if line.total != claimed {
            let (claimed, true_value) = (cost_of(game, claimed), cost_of(game, line.total));
            let what = format!("a solution of value {claimed} replays to {true_value}");
            return Err(contradiction(game, last, &what).into());
        }
        Ok(line)
    }

    /// Plays the first legal move again and again, if that solves the level in no more moves than there are cells.
    pub fn of_first_moves(game: &Game, start: &State, stop: &Stop) -> Result<Option<Self>, Halt> {
        let mut line = Self { states: vec![start.clone()], ..Self::default() };
        while game.status(&line.states[line.moves.len()], stop)? == GameStatus::Open {
            stop.check()?;
            let Some(played) = game.first_moves(&line.states[line.moves.len()], 1, stop)?.pop() else { break };
            if line.moves.len() == game.rows * game.columns {
                return Ok(None);
            }
            line.push(game, played);
        }
        line.finish(game, stop)
    }
}

/// The engine and the reference evaluator disagree.
pub(super) fn contradiction(game: &Game, state: &State, what: &str) -> Error {
    Error::new(ErrorKind::Internal, format!("internal error: {what}"))
        .with_note(format!("on this board:\n    {}", game.board_rows(state).join("\n    ")))
        .with_help("this is a bug in gridply; `--evaluator reference` may avoid it")
}

/// The error for a game of best score that can go round `states`, the last of which is the first again.
pub(crate) fn endless(game: &Game, states: &[State]) -> Error {
    let stop = || Stop::new(Some(GRACE), Interrupt::new());
    let line = if states.is_empty() { None } else { PlayedGame::through(game, states, true, &stop).ok() };
    let moves = line.map_or_else(|| "its moves".into(), |line| line.moves.join(" "));
    let board = game.board_rows(states.first().unwrap_or(&game.start)).join("\n    ");
    Error::new(ErrorKind::Rule, "the game can go round in a cycle, so it has no best score")
        .in_file(&game.script.sources[0].name, None)
        .with_note(format!("`{moves}` leads from this board back to it:\n    {board}"))
        .with_help("limit the moves, as in `maximize score within 20`")
}
