//! A move, statement by statement.

use serde::Serialize;

use super::Turn;
use crate::model::{Halt, Stop};
use crate::reference::{Game, State};

/// The board after one statement of a move.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Frame {
    pub line: usize,
    pub statement: String,
    pub board: Vec<String>,
    /// The variables that the statement changed, as `name = value`.
    pub variables: Vec<String>,
    #[serde(skip)]
    pub state: State,
}

impl Turn {
    /// Each statement that changes the state, up to the move's end or its refusal.
    pub fn frames(&self, game: &Game, before: &State, stop: &Stop) -> Result<Vec<Frame>, Halt> {
        let Some((rule, choices)) = &self.attempt else { return Ok(Vec::new()) };
        let steps = game.trace(before, *rule, choices, stop)?;
        let earlier = std::iter::once(before).chain(steps.iter().map(|step| &step.state));
        let frames = steps.iter().zip(earlier).map(|(step, earlier)| {
            let (source, span) = game.script.locate(step.span);
            let statement = source.text.get(span.start as usize..span.end as usize).unwrap_or_default();
            let values = game.script.variables.iter().zip(step.state.variables.iter().zip(&earlier.variables));
            let changed = values.filter(|(_, (now, then))| now != then);
            Frame {
                line: source.line(span),
                statement: statement.lines().next().unwrap_or_default().trim().to_owned(),
                board: game.board_rows(&step.state),
                state: step.state.clone(),
                variables: changed
                    .map(|(named, (now, _))| format!("{} = {}", named.name, game.value_text(now)))
                    .collect(),
            }
        });
        Ok(frames.collect())
    }
}
