//! The test of each kind of hint. A new kind needs an arm in [`test`]; [`duel`](super::duel) then tries it as it is.

mod commute;
mod moves;
mod restrict;
mod shortcut;
mod states;
pub(super) mod symmetry;

pub(super) use moves::MoveLists;

use super::trial::Inquiry;
use crate::ir::{HintBody, HintId};
use crate::lab::Lab;
use crate::model::Halt;

/// `lists` are those of the inquiry's trial.
pub(super) fn test(lab: &Lab, hint: HintId, inquiry: &mut Inquiry, lists: &mut Option<MoveLists>) -> Result<(), Halt> {
    let trial = inquiry.trial;
    if let Some(extension) = lab.extension(hint) {
        states::test_claims(inquiry, |state| Ok(extension.claim(&trial.session.game, state)));
        return Ok(());
    }
    match &lab.puzzle.script.hints[hint.index()].body {
        HintBody::Shortcut(shortcut) => shortcut::test(inquiry, shortcut),
        HintBody::Bound(claim) | HintBody::Prune(claim) => {
            states::test_claims(inquiry, |state| states::claim(trial, claim, state))
        }
        HintBody::Estimate(guess) => states::test_estimate(inquiry, guess),
        HintBody::Order(pattern, preference) => {
            moves::test_order(inquiry, MoveLists::of(trial, lists)?, pattern, preference)
        }
        HintBody::Restrict(pattern, condition) => {
            restrict::test(inquiry, MoveLists::of(trial, lists)?, pattern, condition)
        }
        HintBody::Commute(first, second, condition) => {
            commute::test(inquiry, MoveLists::of(trial, lists)?, [first, second], condition)
        }
        HintBody::Geometric(_) | HintBody::Interchange(_) | HintBody::Lines(_) => symmetry::test(inquiry, hint)?,
    }
    Ok(())
}
