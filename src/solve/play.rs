//! Playing on the reference evaluator, in the search's terms: a score is a negative cost.

use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{HintId, HintKind, Objective};
use crate::model::{Cost, Halt, Stop};
use crate::reference::{Game, State, Status, Value};

/// Turns a gain or a value into a cost, and a cost back into a value.
pub(crate) fn cost_of(game: &Game, amount: i64) -> Cost {
    if game.script.objective == Objective::BestScore { -amount } else { amount }
}

/// The cost of the end bonus, if a game that reaches `state` is solved.
pub(crate) fn end_cost(game: &Game, state: &State, stop: &Stop) -> Result<Option<Cost>, Halt> {
    let solved = match game.status(state, stop)? {
        Status::Won => true,
        Status::Lost => false,
        Status::Open => game.script.ends_when_stuck && game.moves(state, stop)?.is_empty(),
    };
    Ok(if solved { Some(cost_of(game, game.bonus(state, stop)?)) } else { None })
}

/// The first `prune` among `hints` that holds in an open state.
pub(crate) fn pruned_by(game: &Game, hints: &[HintId], state: &State, stop: &Stop) -> Result<Option<HintId>, Halt> {
    for &hint in hints {
        if let HintKind::Prune(hopeless) = &game.script.hints[hint.index()].kind
            && game.evaluate(hopeless, state, &[], stop)? == Value::Bool(true)
        {
            return Ok(Some(hint));
        }
    }
    Ok(None)
}

/// The moves that lead through `states`, and the sum of their costs.
pub(super) fn follow(game: &Game, states: &[State], stop: &Stop) -> Result<(Vec<String>, Cost), Halt> {
    let (mut moves, mut total) = (Vec::with_capacity(states.len()), 0);
    for pair in states.windows(2) {
        if game.status(&pair[0], stop)? != Status::Open {
            return Err(contradiction(game, &pair[0], "the search played on after the end of the game").into());
        }
        let found = game.find_move(&pair[0], &pair[1], stop)?;
        let found = found.ok_or_else(|| contradiction(game, &pair[0], "the search made a move that is not legal"))?;
        moves.push(game.notation(&found));
        total += cost_of(game, found.gain);
    }
    Ok((moves, total))
}

/// The engine and the reference evaluator disagree.
pub(super) fn contradiction(game: &Game, state: &State, what: &str) -> Error {
    Error::new(ErrorKind::Internal, format!("internal error: {what}"))
        .with_note(format!("on this board:\n    {}", game.board_rows(state).join("\n    ")))
        .with_help("this is a bug in gridply; `--evaluator reference` may avoid it")
}

/// The error for a game of best score that can go round `states`, the last of which is the first again.
pub(crate) fn endless(game: &Game, states: &[State]) -> Error {
    let moves =
        follow(game, states, &Stop::default()).map_or_else(|_| "its moves".into(), |(moves, _)| moves.join(" "));
    let board = game.board_rows(states.first().unwrap_or(&game.start)).join("\n    ");
    Error::new(ErrorKind::Rule, "the game can go round in a cycle, so it has no best score")
        .in_file(&game.script.sources[0].name, None)
        .with_note(format!("`{moves}` leads from this board back to it:\n    {board}"))
        .with_help("limit the moves, as in `maximize score within 20`")
}
