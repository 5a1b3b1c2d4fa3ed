//! A move, statement by statement.

use serde::Serialize;

use super::replay::ReplayedMove;
use super::{Options, Puzzle, Replay};
use crate::diagnostic::Error;
use crate::level::Level;
use crate::model::{Halt, Stop};
use crate::reference::{Game, State};

/// One move of a [`Replay`], statement by statement.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TracedMove {
    /// How it is written.
    #[serde(rename = "move")]
    pub notation: String,
    /// Whether it could be played.
    pub legal: bool,
    /// Each statement that changed the state, up to the move's end or its refusal.
    pub steps: Vec<TracedStatement>,
}

/// The board after one statement of a move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TracedStatement {
    /// Its line in the script.
    pub line: usize,
    /// The first line of its text.
    pub statement: String,
    /// The rows of the board.
    pub board: Vec<String>,
    /// The variables that it changed, as `name = value`.
    pub variables: Vec<String>,
    #[serde(skip)]
    pub(crate) state: State,
}

impl Puzzle {
    /// As [`replay`](Self::replay), and fills in [`Replay::trace`].
    ///
    /// ```
    /// let script = "tile gem = \"o\"\nmove take(c in gem) {\n    remove c\n    fall gem left\n}\nlevel\n|ooo\n";
    /// let puzzle = gridply::Puzzle::compile("gems.puzzle", script)?;
    /// let replay = puzzle.trace(puzzle.levels().next().unwrap(), "r1c1", &Default::default())?;
    /// assert!(replay.to_svg().contains("1. r1c1"));
    /// let steps = &replay.trace.unwrap()[0].steps;
    /// assert_eq!((steps[0].line, &*steps[0].board[0]), (3, ".oo"));
    /// assert_eq!((&*steps[1].statement, &*steps[1].board[0]), ("fall gem left", "oo."));
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn trace(&self, level: &Level, moves: &str, options: &Options) -> Result<Replay, Error> {
        let stop = options.stop();
        let mut replay = Replay::play(&self.load(level, options, &stop)?, level, moves, &stop)?;
        let traced = |(turn, before): (&ReplayedMove, &State)| {
            let steps = turn.statements(&replay.game, before, &stop)?;
            Ok(TracedMove { notation: turn.notation.clone(), legal: turn.result.is_some(), steps })
        };
        replay.trace = Some(replay.turns.iter().zip(replay.states()).map(traced).collect::<Result<_, Halt>>()?);
        Ok(replay)
    }
}

impl ReplayedMove {
    fn statements(&self, game: &Game, before: &State, stop: &Stop) -> Result<Vec<TracedStatement>, Halt> {
        let Some((rule, choices)) = &self.attempt else { return Ok(Vec::new()) };
        let mut statements: Vec<TracedStatement> = Vec::new();
        for step in game.trace(before, *rule, choices, stop)? {
            let earlier = statements.last().map_or(before, |earlier| &earlier.state);
            let (source, span) = game.script.locate(step.span);
            let statement = source.text.get(span.start as usize..span.end as usize).unwrap_or_default();
            let values = game.script.variables.iter().zip(step.state.variables.iter().zip(&earlier.variables));
            let changed = values.filter(|(_, (now, then))| now != then);
            let variables = changed.map(|(named, (now, _))| format!("{} = {}", named.name, game.value_text(now)));
            statements.push(TracedStatement {
                line: source.line(span),
                statement: statement.lines().next().unwrap_or_default().trim().to_owned(),
                board: game.board_rows(&step.state),
                variables: variables.collect(),
                state: step.state,
            });
        }
        Ok(statements)
    }
}
