//! `restrict`: some move that it picks is optimal.

use super::moves::{ListedMove, MoveLists};
use crate::ir::{Expr, MovePattern};
use crate::lab::audit::trial::{Fault, Inquiry, Trial};
use crate::model::Cost;
use crate::space::{StateId, extend};

pub(super) fn test(inquiry: &mut Inquiry, lists: &MoveLists, pattern: &MovePattern, condition: &Expr) {
    let trial = inquiry.trial;
    let pick = |id| {
        let (state, mut picked) = (trial.state(id), Vec::new());
        for &made in lists.from(id) {
            picked.extend(lists.holds(trial, condition, &state, &[(pattern, made)])?.then_some(made));
        }
        Ok(picked)
    };
    inquiry.test(pick, |inquiry, id, picked| {
        let value = |made: &ListedMove| (trial.graph().value(made.to), made.cost);
        let at_best = picked.iter().map(value).map(|(value, cost)| extend(value.least, cost)).min();
        let at_worst = picked.iter().map(value).map(|(value, cost)| extend(value.most, cost)).min();
        let skips = !picked.is_empty() && picked.len() < lists.from(id).len();
        if let Some(at_best) = at_best.filter(|&at_best| at_best > trial.most(id)) {
            inquiry.accuse(id, || misses_optimum(trial, lists, id, &picked, at_best));
        } else if trial.is_exact(id) && at_worst.is_none_or(|cost| cost == trial.most(id)) {
            inquiry.verdict.count(!picked.is_empty(), skips && trial.is_solvable(id));
        } else if skips {
            inquiry.suspects.push(id);
        }
    });
}

fn misses_optimum(trial: Trial, lists: &MoveLists, id: StateId, picked: &[ListedMove], at_best: Cost) -> Fault {
    let names: Vec<String> = picked.iter().map(|&made| lists.notation(trial, id, made)).collect();
    let better = lists.from(id).iter().find(|made| extend(trial.most(made.to), made.cost) == trial.most(id));
    let better = better.map(|&made| lists.notation(trial, id, made)).unwrap_or_default();
    let (names, claimed, value) = (names.join("`, `"), trial.worth(at_best), trial.worth(trial.most(id)));
    Fault::new(
        Some(at_best),
        format!("it allows only `{names}`, which gives {claimed} at best, but `{better}` gives {value}"),
    )
}
