//! Hints about one state: `bound`, `prune` and `estimate`.

use super::trial::{Fault, Trial};
use super::verdict::Verdict;
use crate::ir::{Expr, Objective};
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::reference::{State, Value};
use crate::solve::cost_of;
use crate::space::{Link, Phase};

/// The least cost that a bound or a prune claims: [`UNREACHABLE`] where it prunes, and `None` where it does not.
pub(super) fn claim(trial: &Trial, expr: &Expr, state: &State) -> Result<Option<Cost>, Halt> {
    let game = &trial.session.game;
    Ok(match game.evaluate(expr, state, &[], &trial.session.stop)? {
        Value::Int(amount) => Some(cost_of(game, amount)),
        truth => (truth == Value::Bool(true)).then_some(UNREACHABLE),
    })
}

pub(super) fn test_claims(
    trial: &Trial,
    verdict: &mut Verdict,
    claim: impl Fn(&State) -> Result<Option<Cost>, Halt> + Sync,
) {
    let (graph, game) = (trial.graph, &trial.session.game);
    let mut bounds = vec![None; graph.len()];
    trial.test(
        verdict,
        |id| claim(&trial.state(id)),
        |verdict, id, claimed| {
            verdict.count(claimed.is_some());
            let (Some(claimed), value) = (claimed, trial.most(id)) else { return };
            bounds[id.index()] = Some(claimed).filter(|&claimed| claimed < UNREACHABLE);
            if claimed > value {
                trial.accuse(verdict, id, || too_bold(trial, claimed, value));
            } else if value < UNREACHABLE {
                verdict.tightness.get_or_insert_default().add(cost_of(game, claimed), cost_of(game, value));
            }
        },
    );
    for (from, before) in graph.ids().filter_map(|from| Some((from, bounds[from.index()]?))) {
        for &Link { to, cost } in graph.links(from) {
            if let Some(after) =
                if graph.phase(to) == Phase::Solved { Some(trial.most(to)) } else { bounds[to.index()] }
            {
                *verdict.consistent.get_or_insert(true) &= before <= cost + after;
            }
        }
    }
}

fn too_bold(trial: &Trial, claimed: Cost, value: Cost) -> Fault {
    let claim = match trial.session.game.script.objective {
        _ if claimed == UNREACHABLE => "that there is no solution".into(),
        Objective::BestScore => format!("at most {}", trial.worth(claimed)),
        Objective::FewestMoves | Objective::LeastCost => format!("at least {}", trial.worth(claimed)),
    };
    Fault::new(Some(claimed), format!("it claims {claim}, but the true value is {}", trial.worth(value)))
}

/// An estimate claims nothing, but an error in it would end a search.
pub(super) fn test_estimate(trial: &Trial, verdict: &mut Verdict, guess: &Expr) {
    trial.test(verdict, |id| claim(trial, guess, &trial.state(id)), |verdict, _, _| verdict.count(false));
}
