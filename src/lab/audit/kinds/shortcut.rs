//! `shortcut`: real moves can do what each of its moves does, and the best of its moves keeps the value.

use crate::ir::Shortcut;
use crate::lab::audit::trial::{Fault, Inquiry, Trial};
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::reference::{Game, GameStatus, State};
use crate::space::{StateId, extend};

/// Each move takes a search, so one state is tested for so many that the audit has room for.
const SHARE: usize = 64;
const FEWEST_STATES: usize = 128;

pub(super) fn test(inquiry: &mut Inquiry, shortcut: &Shortcut) {
    let trial = inquiry.trial;
    let game = trial.session.game.with_variant(&shortcut.variant);
    let stride = trial.subjects.len().div_ceil(FEWEST_STATES.max(trial.room / SHARE));
    inquiry.verdict.exhaustive &= stride <= 1;
    let work =
        |id: StateId| id.index().is_multiple_of(stride).then(|| best_offer(trial, &game, shortcut, id)).transpose();
    inquiry.test(work, |inquiry, id, offer| match offer {
        None => {}
        Some(Err(reason)) => inquiry.accuse(id, || Fault::new(None, reason)),
        Some(Ok(least)) if least > trial.most(id) => inquiry.accuse(id, || {
            Fault::new(Some(least), format!("its moves give {} at best, but {}", trial.worth(least), trial.truth(id)))
        }),
        Some(Ok(_)) if trial.is_exact(id) => inquiry.verdict.count(true, trial.is_solvable(id)),
        Some(Ok(_)) => inquiry.suspects.push(id),
    });
}

/// The least that a solution can cost if it begins with a move of the shortcut, or else what cannot be played.
fn best_offer(trial: Trial, game: &Game, shortcut: &Shortcut, id: StateId) -> Result<Result<Cost, String>, Halt> {
    let (session, state, stop) = (trial.session, trial.state(id), &trial.session.stop);
    let leg = |from: &State, to: Option<&State>, cost| session.leg(None, from, to, cost, stop);
    let chosen = session.normalised(shortcut.normalise, &state, stop)?;
    let is_won = game.status(&chosen, stop)? == GameStatus::Won;
    if leg(&state, Some(&chosen), 0)?.is_none() || !is_won && leg(&chosen, Some(&state), 0)?.is_none() {
        return Ok(
            Err("free moves do not lead both ways between this state and the one that `normalise` makes".into()),
        );
    }
    let moves = game.moves(&chosen, stop)?;
    if is_won || moves.is_empty() && game.script.ends_when_stuck {
        return Ok(leg(&state, None, 0)?.map(|_| 0).ok_or_else(|| "it has no move here, but the game goes on".into()));
    }
    let mut best = UNREACHABLE;
    for made in moves {
        let Some(leg) = leg(&chosen, Some(&made.state), made.gain)? else {
            let (name, cost) = (&game.script.rules[made.rule.index()].name, trial.worth(made.gain));
            let choices: Vec<_> = made.choices.iter().map(|choice| game.value_text(choice)).collect();
            return Ok(Err(format!("its move `{name}({})` cannot be played for {cost}", choices.join(", "))));
        };
        let reached = session.find(trial.graph(), &made.state).filter(|_| !leg.solves);
        best = best.min(extend(reached.map_or(0, |to| trial.graph().value(to).least), made.gain));
    }
    Ok(Ok(best))
}
