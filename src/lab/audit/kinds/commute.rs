//! `commute`: two moves that it names can be made in either order. A state and its children show that, with no values.

use std::collections::HashMap;

use super::moves::{LabelId, ListedMove, MoveLists};
use crate::ir::{Expr, MovePattern};
use crate::lab::audit::trial::{Fault, Inquiry, Trial};
use crate::model::{Halt, UNREACHABLE};
use crate::space::{Phase, StateId, extend};

pub(super) fn test(inquiry: &mut Inquiry, lists: &MoveLists, patterns: [&MovePattern; 2], condition: &Expr) {
    let trial = inquiry.trial;
    // The condition reads no state, so each pair of moves is evaluated once.
    let mut known: HashMap<(LabelId, LabelId), Result<bool, Halt>> = HashMap::new();
    let holds = |first, second| {
        lists.holds(trial, condition, &trial.session.start, &[(patterns[0], first), (patterns[1], second)])
    };
    'subjects: for &id in trial.subjects.iter().filter(|&&id| trial.graph().phase(id) == Phase::Expanded) {
        if trial.session.stop.check().is_err() {
            return;
        }
        let mut applied = false;
        let then = |&first: &ListedMove| lists.from(first.to).iter().map(move |&second| (first, second));
        for (first, second) in lists.from(id).iter().flat_map(then) {
            let pair = known.entry((first.label, second.label));
            match pair.or_insert_with(|| Ok(holds(first, second)? || holds(second, first)?)) {
                Ok(false) => continue,
                Ok(true) => applied = true,
                Err(Halt::Stopped(_)) => return,
                Err(Halt::Failed(error)) => {
                    inquiry.accuse(id, || Fault::raised(error));
                    continue 'subjects;
                }
            }
            let Some(flaw) = other_order(trial, lists, id, first, second) else { continue };
            inquiry.accuse(id, || {
                let (earlier, later) = (lists.notation(trial, id, first), lists.notation(trial, first.to, second));
                Fault::new(None, format!("it claims that `{earlier}` and then `{later}` commute, but {flaw}"))
            });
            continue 'subjects;
        }
        inquiry.verdict.count(applied, applied);
    }
}

/// What is wrong with making two moves the other way round, if anything.
fn other_order(
    trial: Trial,
    lists: &MoveLists,
    id: StateId,
    first: ListedMove,
    second: ListedMove,
) -> Option<&'static str> {
    let total = first.cost + second.cost;
    let same = |from, made: ListedMove| lists.from(from).iter().find(|other| other.label == made.label);
    let Some(early) = same(id, second) else { return Some("the second is not a legal move before the first") };
    match (trial.graph().phase(early.to), same(early.to, first)) {
        (Phase::Solved | Phase::Dead(_), _) => {
            // Ending the game a move sooner loses nothing if that is no worse.
            let (ending, going_on) = (extend(trial.most(early.to), early.cost), extend(trial.most(second.to), total));
            (going_on < ending.min(UNREACHABLE)).then_some("the second alone ends the game, and for the worse")
        }
        (Phase::Frontier, _) => None,
        (Phase::Expanded, None) => Some("the first is not a legal move after the second"),
        (Phase::Expanded, Some(late)) if late.to != second.to => Some("the other order leads to another state"),
        (Phase::Expanded, Some(late)) => {
            (early.cost + late.cost != total).then_some("the other order has another total")
        }
    }
}
