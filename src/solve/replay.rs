//! Playing given moves on the reference evaluator.

use std::cell::OnceCell;
use std::sync::Arc;

use serde::Serialize;

use super::{Options, Puzzle, TracedMove, cost_of, end_cost};
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{Objective, RuleId};
use crate::level::Level;
use crate::model::{Halt, Stop};
use crate::reference::{Game, GameStatus, Reading, State, Value};

/// What came of playing some moves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// Whether every move could be played.
    pub legal: bool,
    /// Whether every move could be played, and the last one solved the level.
    pub solved: bool,
    /// Whether the game is lost.
    pub lost: bool,
    /// The moves, cost or score so far, with the end bonus of a finished game.
    pub value: i64,
    /// The moves that were played, as gridply writes them.
    pub moves: Vec<String>,
    /// Why the next move could not be played.
    pub refusal: Option<String>,
    /// The board after the last legal move.
    pub board: Vec<String>,
    /// The whole state as a level, where the board does not tell it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// Each move, statement by statement, if it comes from [`Puzzle::trace`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<TracedMove>>,
    #[serde(skip)]
    pub(crate) game: Arc<Game>,
    #[serde(skip)]
    start: State,
    /// The legal moves and then the refused one.
    #[serde(skip)]
    pub(crate) turns: Vec<ReplayedMove>,
}

#[derive(Clone, Debug)]
pub(crate) struct ReplayedMove {
    pub notation: String,
    /// The rule and choices that are written so.
    pub attempt: Option<(RuleId, Vec<Value>)>,
    /// The gain, without any end bonus, and the next state. `None` for a refused move.
    pub result: Option<(i64, State)>,
}

impl Puzzle {
    /// Plays `moves`, written as [`Solution::moves`](super::Solution::moves) are, up to the first that is not legal.
    pub fn replay(&self, level: &Level, moves: &str, options: &Options) -> Result<Replay, Error> {
        let stop = options.stop();
        Ok(Replay::play(&self.load(level, options, &stop)?, level, moves, &stop)?)
    }
}

impl Replay {
    pub(crate) fn play(game: &Arc<Game>, level: &Level, text: &str, stop: &Stop) -> Result<Self, Halt> {
        Self::play_from(game, &game.start, level, text, stop)
    }

    pub(super) fn play_from(
        game: &Arc<Game>,
        start: &State,
        level: &Level,
        text: &str,
        stop: &Stop,
    ) -> Result<Self, Halt> {
        let (mut state, mut turns, mut value) = (start.clone(), Vec::new(), 0);
        let is_one_case = !(text.contains(char::is_lowercase) && text.contains(char::is_uppercase));
        let read = if is_one_case { Game::read_move_in_any_case } else { Game::read_move };
        let expanded = OnceCell::new();
        let mut text = text;
        let refusal = loop {
            stop.check()?;
            let is_over = game.status(&state, stop)? != GameStatus::Open;
            // The rules need not make sense once the game is over, so they are not run then.
            let reading = if is_over { None } else { Some(read(game, &state, text, stop)?) };
            match reading {
                None => {
                    let mut words = text.split(crate::reference::is_separator).filter(|word| !word.is_empty());
                    let Some(word) = words.next() else { break None };
                    let notation: String = word.chars().take(40).collect();
                    let refusal = format!("`{notation}` comes after the end of the game");
                    turns.push(ReplayedMove { notation, attempt: None, result: None });
                    break Some(refusal);
                }
                Some(Reading::End) => break None,
                Some(Reading::Illegal(refusal)) => {
                    if expanded.get().is_none()
                        && let Some(moves) = game.expand_runs(&state, text, stop)?
                    {
                        text = expanded.get_or_init(|| moves);
                        continue;
                    }
                    turns.push(ReplayedMove { notation: refusal.written, attempt: refusal.attempt, result: None });
                    break Some(refusal.reason);
                }
                Some(Reading::Legal(played, rest)) => {
                    (state, text) = (played.state.clone(), rest);
                    value += played.gain;
                    let (notation, attempt) = (game.notation(&played), Some((played.rule, played.choices)));
                    turns.push(ReplayedMove { notation, attempt, result: Some((played.gain, played.state)) });
                }
            }
        };
        let end = end_cost(game, &state, stop)?;
        Ok(Self {
            level: level.position,
            title: level.title.clone(),
            legal: refusal.is_none(),
            solved: refusal.is_none() && end.is_some(),
            lost: game.status(&state, stop)? == GameStatus::Lost,
            value: value + cost_of(game, end.unwrap_or(0)),
            moves: turns.iter().filter(|turn| turn.result.is_some()).map(|turn| turn.notation.clone()).collect(),
            refusal,
            board: game.board_rows(&state),
            state: game.state_text(&state),
            trace: None,
            game: game.clone(),
            start: start.clone(),
            turns,
        })
    }

    /// The error for moves that were given as a solution, and are none.
    pub(crate) fn unsolved(&self) -> Error {
        let why = self.refusal.as_deref().unwrap_or("the last move does not solve it");
        Error::new(ErrorKind::Input, format!("the moves are no solution of level {}: {why}", self.level))
    }

    /// The start, and the state after each legal move.
    pub(crate) fn states(&self) -> impl Iterator<Item = &State> {
        std::iter::once(&self.start).chain(self.turns.iter().filter_map(|turn| Some(&turn.result.as_ref()?.1)))
    }

    /// `start`, and then one such as `3. r2c5 (+16)` for each move, a refused one included.
    pub(crate) fn captions(&self) -> impl Iterator<Item = String> {
        let caption = |(turn, number): (&ReplayedMove, usize)| {
            let gain = match (self.game.script.objective, turn.result.as_ref().map(|(gain, _)| *gain)) {
                (_, None) => " (illegal)".into(),
                (Objective::BestScore, Some(gain)) => format!(" ({gain:+})"),
                (_, Some(1)) => String::new(),
                (_, Some(cost)) => format!(" (costs {cost})"),
            };
            format!("{number}. {}{gain}", turn.notation)
        };
        std::iter::once("start".into()).chain(self.turns.iter().zip(1..).map(caption))
    }
}
