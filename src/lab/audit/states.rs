//! Hints about one state: `bound`, `prune` and `estimate`.

use super::space::Kind;
use super::trial::{Fault, Trial};
use super::verdict::Verdict;
use crate::ir::{Expr, Objective};
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::reference::{State, Value};
use crate::solve::cost_of;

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
    let (space, game) = (trial.space, &trial.session.game);
    let mut bounds = vec![None; space.len()];
    trial.test(
        verdict,
        |index| claim(&space.state(index)),
        |verdict, index, claimed| {
            verdict.count(claimed.is_some());
            let (Some(claimed), value) = (claimed, space.most[index]) else { return };
            bounds[index] = Some(claimed).filter(|&claimed| claimed < UNREACHABLE);
            if claimed > value {
                trial.accuse(verdict, index, || too_bold(trial, claimed, value));
            } else if value < UNREACHABLE {
                verdict.tightness.get_or_insert_default().add(cost_of(game, claimed), cost_of(game, value));
            }
        },
    );
    for link in &space.links {
        let after = if space.kinds[link.to] == Kind::Won { Some(space.ends[link.to]) } else { bounds[link.to] };
        if let Some((before, after)) = bounds[link.from].zip(after) {
            *verdict.consistent.get_or_insert(true) &= before <= link.cost + after;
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
    trial.test(verdict, |index| claim(trial, guess, &trial.space.state(index)), |verdict, _, _| verdict.count(false));
}
