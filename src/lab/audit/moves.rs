//! Hints about moves: `restrict`, `commute` and `order`. The moves are those of the reference evaluator.

use std::collections::HashMap;

use super::trial::{Fault, Trial};
use super::verdict::Verdict;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{Expr, LocalId, MovePattern, RuleId};
use crate::model::{Cost, Halt, Problem, UNREACHABLE};
use crate::reference::{Move, Value};
use crate::solve::{Session, cost_of, end_cost};
use crate::space::{Link, Phase, StateId, extend};

/// A rule with its choices: the same move, in whichever state it is made.
type MoveLabel = (RuleId, Vec<Value>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LabelId(u32);

#[derive(Clone, Copy)]
struct ListedMove {
    label: LabelId,
    to: StateId,
    cost: Cost,
}

/// The moves of the subjects and of their expanded children.
pub(super) struct Moves<'a> {
    trial: &'a Trial<'a>,
    labels: Vec<MoveLabel>,
    steps: Vec<Option<Vec<ListedMove>>>,
}

impl<'a> Moves<'a> {
    pub fn list(trial: &'a Trial<'a>) -> Result<Self, Halt> {
        let (graph, Session { game, stop, .. }) = (trial.graph, trial.session);
        let mut wanted = trial.subjects.to_vec();
        let children = trial.subjects.iter().flat_map(|&from| graph.links(from)).map(|link| link.to);
        wanted.extend(children.filter(|&to| graph.phase(to) == Phase::Expanded));
        wanted.sort_unstable();
        wanted.dedup();
        let locate = |made: Move| {
            let unknown = || Error::new(ErrorKind::Internal, "internal error: the engine missed a legal move");
            let to = trial.session.find(graph, &made.state).ok_or_else(unknown)?;
            let bonus = if graph.phase(to) == Phase::Solved { end_cost(game, &made.state, stop)? } else { None };
            let cost = cost_of(game, made.gain) + bonus.map_or(0, |bonus| bonus - trial.most(to));
            Ok((to, cost, (made.rule, made.choices)))
        };
        let list = |id| game.moves(&trial.state(id), stop)?.into_iter().map(locate).collect();
        let (mut ids, mut moves) = (HashMap::new(), Self { trial, labels: Vec::new(), steps: vec![None; graph.len()] });
        for batch in wanted.chunks(1 << 12) {
            for (&id, listed) in batch.iter().zip(trial.each::<Vec<_>>(batch, list)) {
                let Some(listed) = listed.transpose()? else { continue };
                let step = |(to, cost, label): (StateId, Cost, MoveLabel)| {
                    let label = *ids.entry(label).or_insert_with_key(|label| {
                        moves.labels.push(label.clone());
                        LabelId(moves.labels.len() as u32 - 1)
                    });
                    ListedMove { label, to, cost }
                };
                moves.steps[id.index()] = Some(listed.into_iter().map(step).collect());
            }
        }
        stop.check()?;
        Ok(moves)
    }

    fn from(&self, id: StateId) -> &[ListedMove] {
        self.steps[id.index()].as_deref().unwrap_or_default()
    }

    /// Evaluates a hint in a state with each pattern bound to its move; `None` if some move is of another rule.
    fn evaluate(&self, expr: &Expr, id: StateId, about: &[(&MovePattern, ListedMove)]) -> Result<Option<Value>, Halt> {
        let mut bindings: Vec<(LocalId, Value)> = Vec::new();
        for (pattern, step) in about {
            let (rule, choices) = &self.labels[step.label.0 as usize];
            if *rule != pattern.rule {
                return Ok(None);
            }
            bindings.extend(pattern.bindings.iter().copied().zip(choices.iter().cloned()));
        }
        let session = self.trial.session;
        session.game.evaluate(expr, &self.trial.state(id), &bindings, &session.stop).map(Some)
    }

    fn holds(&self, condition: &Expr, id: StateId, about: &[(&MovePattern, ListedMove)]) -> Result<bool, Halt> {
        Ok(self.evaluate(condition, id, about)? == Some(Value::Bool(true)))
    }

    fn notation(&self, from: StateId, step: ListedMove) -> String {
        let (game, (rule, choices)) = (&self.trial.session.game, &self.labels[step.label.0 as usize]);
        let moves = game.moves(&self.trial.state(from), &Default::default()).unwrap_or_default();
        moves
            .iter()
            .find(|made| made.rule == *rule && made.choices == *choices)
            .map(|made| game.notation(made))
            .unwrap_or_default()
    }

    /// An order claims nothing, but an error in it would end a search.
    pub fn test_order(&self, verdict: &mut Verdict, pattern: &MovePattern, preference: &Expr) {
        let evaluate =
            |id| self.from(id).iter().try_for_each(|&step| self.evaluate(preference, id, &[(pattern, step)]).map(drop));
        self.trial.test(verdict, evaluate, |verdict, _, ()| verdict.count(false));
    }

    pub fn test_restrict(&self, verdict: &mut Verdict, pattern: &MovePattern, condition: &Expr) {
        let trial = self.trial;
        let pick = |id| {
            let mut picked = Vec::new();
            for &step in self.from(id) {
                picked.extend(self.holds(condition, id, &[(pattern, step)])?.then_some(step));
            }
            Ok(picked)
        };
        let mut kept = HashMap::new();
        trial.test(verdict, pick, |verdict, id, picked| {
            verdict.count(!picked.is_empty());
            let Some(at_best) = picked.iter().map(|step| extend(trial.graph.value(step.to).least, step.cost)).min()
            else {
                return;
            };
            if at_best > trial.most(id) {
                trial.accuse(verdict, id, || self.misses_optimum(id, &picked, at_best));
            } else {
                kept.insert(id, picked);
            }
        });
        let has_free_moves = kept.values().flatten().any(|step| step.cost == 0);
        if trial.is_closed && !trial.session.engine.traits().maximising && has_free_moves {
            self.test_progress(verdict, &kept);
        }
    }

    fn misses_optimum(&self, id: StateId, picked: &[ListedMove], at_best: Cost) -> Fault {
        let trial = self.trial;
        let names: Vec<String> = picked.iter().map(|&step| self.notation(id, step)).collect();
        let optimal = self.from(id).iter().find(|step| extend(trial.most(step.to), step.cost) == trial.most(id));
        let optimal = optimal.map(|&step| self.notation(id, step)).unwrap_or_default();
        let (claimed, value) = (trial.worth(at_best), trial.worth(trial.most(id)));
        let reason = format!(
            "it allows only `{}`, which gives {claimed} at best, but `{optimal}` gives {value}",
            names.join("`, `")
        );
        Fault::new(Some(at_best), reason)
    }

    /// Free moves can each keep the value and yet lead round in a circle, so the values must survive the restriction.
    fn test_progress(&self, verdict: &mut Verdict, kept: &HashMap<StateId, Vec<ListedMove>>) {
        let trial = self.trial;
        let allows = |from, Link { to, cost }| {
            kept.get(&from).is_none_or(|picked| picked.iter().any(|step| (step.to, step.cost) == (to, cost)))
        };
        let Ok(values) = trial.graph.costs_along(allows, &trial.session.stop) else { return };
        let is_circling = |&from: &StateId| {
            let is_free = |step: &ListedMove| step.cost == 0 && trial.most(step.to) == trial.most(from);
            values[from.index()] > trial.most(from) && kept.get(&from).is_some_and(|picked| picked.iter().any(is_free))
        };
        for id in trial.graph.ids().filter(is_circling) {
            trial.accuse(verdict, id, || {
                let (claimed, value) = (trial.worth(values[id.index()]), trial.worth(trial.most(id)));
                let reason = format!("the free moves that it allows go round in a circle, which leaves {claimed}, but the true value is {value}");
                Fault::new(Some(values[id.index()]), reason)
            });
        }
    }

    pub fn test_commute(&self, verdict: &mut Verdict, patterns: [&MovePattern; 2], condition: &Expr) {
        // The condition reads no state, so each pair of moves is evaluated once.
        let mut known: HashMap<(LabelId, LabelId), Result<bool, Halt>> = HashMap::new();
        let holds =
            |first, second| self.holds(condition, StateId::START, &[(patterns[0], first), (patterns[1], second)]);
        for &id in self.trial.subjects {
            if self.trial.session.stop.check().is_err() {
                return;
            }
            let (mut applied, mut fault) = (false, None);
            for (first, second) in
                self.from(id).iter().flat_map(|&first| self.from(first.to).iter().map(move |&second| (first, second)))
            {
                match known
                    .entry((first.label, second.label))
                    .or_insert_with(|| Ok(holds(first, second)? || holds(second, first)?))
                {
                    Ok(false) => continue,
                    Ok(true) => fault = self.other_order(id, first, second).map(|flaw| Ok((first, second, flaw))),
                    Err(Halt::Failed(error)) => fault = Some(Err(error.clone())),
                    Err(Halt::Stopped(_)) => return,
                }
                applied = true;
                if fault.is_some() {
                    break;
                }
            }
            verdict.count(applied);
            let Some(fault) = fault else { continue };
            self.trial.accuse(verdict, id, || match fault {
                Ok((first, second, flaw)) => {
                    let (earlier, later) = (self.notation(id, first), self.notation(first.to, second));
                    Fault::new(None, format!("it claims that `{earlier}` and then `{later}` commute, but {flaw}"))
                }
                Err(error) => Fault::raised(&error),
            });
        }
    }

    /// What is wrong with making two moves the other way round, if anything.
    fn other_order(&self, id: StateId, first: ListedMove, second: ListedMove) -> Option<&'static str> {
        let (trial, total) = (self.trial, first.cost + second.cost);
        let same = |from, step: ListedMove| self.from(from).iter().find(|other| other.label == step.label);
        let Some(early) = same(id, second) else { return Some("the second is not a legal move before the first") };
        if matches!(trial.graph.phase(early.to), Phase::Solved | Phase::Dead(_)) {
            // Ending the game a move sooner loses nothing if that is no worse.
            let (ending, going_on) = (extend(trial.most(early.to), early.cost), extend(trial.most(second.to), total));
            return (going_on < ending.min(UNREACHABLE)).then_some("the second alone ends the game, and for the worse");
        }
        match same(early.to, first) {
            _ if trial.graph.phase(early.to) == Phase::Frontier => None,
            None => Some("the first is not a legal move after the second"),
            Some(late) if late.to != second.to => Some("the other order leads to another state"),
            Some(late) => (early.cost + late.cost != total).then_some("the other order has another total"),
        }
    }
}
