//! Hints about one state: `bound`, `prune` and `estimate`. Any solution that beats a claim refutes it.

use std::collections::HashSet;

use crate::ir::{Expr, Objective};
use crate::lab::audit::trial::{Fault, Inquiry, Trial};
use crate::lab::audit::verdict::Tightness;
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::reference::{State, Value};
use crate::solve::cost_of;
use crate::space::{Link, Phase, StateId};

/// The least cost that a bound or a prune claims: [`UNREACHABLE`] where it prunes, and `None` where it does not.
pub(super) fn claim(trial: Trial, expr: &Expr, state: &State) -> Result<Option<Cost>, Halt> {
    let game = &trial.session.game;
    Ok(match game.evaluate(expr, state, &[], &trial.session.stop)? {
        Value::Int(amount) => Some(cost_of(game, amount)),
        truth => (truth == Value::Bool(true)).then_some(UNREACHABLE),
    })
}

pub(super) fn test_claims(inquiry: &mut Inquiry, claim: impl Fn(&State) -> Result<Option<Cost>, Halt> + Sync) {
    let trial = inquiry.trial;
    let (graph, game) = (trial.graph(), &trial.session.game);
    let on_best: HashSet<&StateId> = trial.region.solutions.iter().take(1).flatten().collect();
    let mut bounds = vec![None; graph.len()];
    let judge = |inquiry: &mut Inquiry, id: StateId, claimed: Option<Cost>| {
        if trial.is_solvable(id) || trial.is_exact(id) {
            inquiry.verdict.count(claimed.is_some(), trial.is_solvable(id));
        } else if claimed == Some(UNREACHABLE) {
            inquiry.suspects.push(id);
        }
        let (Some(claimed), most) = (claimed, trial.most(id)) else { return };
        bounds[id.index()] = Some(claimed).filter(|&claimed| claimed < UNREACHABLE);
        if claimed > most {
            return inquiry.refute(id, || too_bold(trial, id, claimed));
        }
        let add = |tightness: &mut Option<Tightness>| {
            tightness.get_or_insert_default().add(cost_of(game, claimed), cost_of(game, most));
        };
        if trial.is_solvable(id) && trial.is_exact(id) {
            add(&mut inquiry.verdict.tightness);
        }
        if on_best.contains(&id) {
            add(&mut inquiry.verdict.along_solutions);
        }
    };
    inquiry.test(|id| claim(&trial.state(id)), judge);

    for (from, before) in graph.ids().filter_map(|from| Some((from, bounds[from.index()]?))) {
        let after =
            |to: StateId| if graph.phase(to) == Phase::Solved { Some(trial.most(to)) } else { bounds[to.index()] };
        let offers = graph.links(from).iter().filter_map(|&Link { to, cost }| Some(cost + after(to)?));
        let Some(is_consistent) = offers.min().map(|offer| before <= offer) else { continue };
        *inquiry.verdict.consistent.get_or_insert(true) &= is_consistent;
        // A bound that is false anywhere must fall too fast somewhere on the way to the goal.
        inquiry.suspects.extend((!is_consistent && !trial.is_exact(from)).then_some(from));
    }
}

fn too_bold(trial: Trial, id: StateId, claimed: Cost) -> Fault {
    let claim = match trial.session.game.script.objective {
        _ if claimed == UNREACHABLE => "that there is no solution".into(),
        Objective::BestScore => format!("at most {}", trial.worth(claimed)),
        Objective::FewestMoves | Objective::LeastCost => format!("at least {}", trial.worth(claimed)),
    };
    Fault::new(Some(claimed), format!("it claims {claim}, but {}", trial.truth(id)))
}

/// An estimate claims nothing, but an error in it would end a search.
pub(super) fn test_estimate(inquiry: &mut Inquiry, guess: &Expr) {
    let trial = inquiry.trial;
    inquiry.test(|id| claim(trial, guess, &trial.state(id)), |inquiry, _, _| inquiry.verdict.count_harmless());
}
