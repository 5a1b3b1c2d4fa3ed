//! Hints about moves: `restrict`, `commute` and `order`. The moves are those of the reference evaluator.

use std::collections::HashMap;

use super::space::Kind;
use super::trial::{Fault, Trial};
use super::verdict::Verdict;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{Expr, LocalId, MovePattern, RuleId};
use crate::model::{Cost, Halt, Problem, UNREACHABLE};
use crate::reference::Value;
use crate::solve::cost_of;
use crate::tree::{Link, extend, with_cycles};

/// A rule with its choices: the same move, in whichever state it is made.
type Label = (RuleId, Vec<Value>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LabelId(u32);

#[derive(Clone, Copy)]
struct Step {
    label: LabelId,
    to: usize,
    cost: Cost,
}

/// The moves of the subjects and of their expanded children.
pub(super) struct Moves<'a> {
    trial: &'a Trial<'a>,
    labels: Vec<Label>,
    steps: Vec<Option<Vec<Step>>>,
}

impl<'a> Moves<'a> {
    pub fn list(trial: &'a Trial<'a>) -> Result<Self, Halt> {
        let (space, session) = (trial.space, trial.session);
        let mut wanted = trial.subjects.to_vec();
        let leaving = space.links.iter().filter(|link| trial.subjects.binary_search(&link.from).is_ok());
        wanted.extend(leaving.map(|link| link.to).filter(|&to| space.kinds[to] == Kind::Expanded));
        wanted.sort_unstable();
        wanted.dedup();
        let list = |index| {
            let moves = session.game.moves(&space.state(index), &session.stop)?.into_iter();
            let unknown = || Error::new(ErrorKind::Internal, "internal error: the engine missed a legal move");
            moves
                .map(|made| Ok((space.find(&made.state).ok_or_else(unknown)?, made.gain, (made.rule, made.choices))))
                .collect()
        };
        let (mut ids, mut moves) = (HashMap::new(), Self { trial, labels: Vec::new(), steps: vec![None; space.len()] });
        for batch in wanted.chunks(1 << 12) {
            for (&index, listed) in batch.iter().zip(trial.each::<Vec<_>>(batch, list)) {
                let Some(listed) = listed.transpose()? else { continue };
                let step = |(to, gain, label): (usize, i64, Label)| {
                    let label = *ids.entry(label).or_insert_with_key(|label| {
                        moves.labels.push(label.clone());
                        LabelId(moves.labels.len() as u32 - 1)
                    });
                    Step { label, to, cost: cost_of(&session.game, gain) }
                };
                moves.steps[index] = Some(listed.into_iter().map(step).collect());
            }
        }
        session.stop.check()?;
        Ok(moves)
    }

    fn from(&self, index: usize) -> &[Step] {
        self.steps[index].as_deref().unwrap_or_default()
    }

    /// Evaluates a hint in a state with each pattern bound to its move; `None` if some move is of another rule.
    fn evaluate(&self, expr: &Expr, index: usize, about: &[(&MovePattern, Step)]) -> Result<Option<Value>, Halt> {
        let mut bindings: Vec<(LocalId, Value)> = Vec::new();
        for (pattern, step) in about {
            let (rule, choices) = &self.labels[step.label.0 as usize];
            if *rule != pattern.rule {
                return Ok(None);
            }
            bindings.extend(pattern.bindings.iter().copied().zip(choices.iter().cloned()));
        }
        let session = self.trial.session;
        session.game.evaluate(expr, &self.trial.space.state(index), &bindings, &session.stop).map(Some)
    }

    fn holds(&self, condition: &Expr, index: usize, about: &[(&MovePattern, Step)]) -> Result<bool, Halt> {
        Ok(self.evaluate(condition, index, about)? == Some(Value::Bool(true)))
    }

    fn notation(&self, from: usize, step: Step) -> String {
        let (game, (rule, choices)) = (&self.trial.session.game, &self.labels[step.label.0 as usize]);
        let moves = game.moves(&self.trial.space.state(from), &Default::default()).unwrap_or_default();
        moves
            .iter()
            .find(|made| made.rule == *rule && made.choices == *choices)
            .map(|made| game.notation(made))
            .unwrap_or_default()
    }

    /// An order claims nothing, but an error in it would end a search.
    pub fn test_order(&self, verdict: &mut Verdict, pattern: &MovePattern, preference: &Expr) {
        let evaluate = |index| {
            self.from(index).iter().try_for_each(|&step| self.evaluate(preference, index, &[(pattern, step)]).map(drop))
        };
        self.trial.test(verdict, evaluate, |verdict, _, ()| verdict.count(false));
    }

    pub fn test_restrict(&self, verdict: &mut Verdict, pattern: &MovePattern, condition: &Expr) {
        let (trial, space) = (self.trial, self.trial.space);
        let pick = |index| {
            let mut picked = Vec::new();
            for &step in self.from(index) {
                picked.extend(self.holds(condition, index, &[(pattern, step)])?.then_some(step));
            }
            Ok(picked)
        };
        let (mut kept, mut is_restricted) = (Vec::new(), vec![false; space.len()]);
        trial.test(verdict, pick, |verdict, index, picked| {
            verdict.count(!picked.is_empty());
            let Some(at_best) = picked.iter().map(|step| extend(space.least[step.to], step.cost)).min() else { return };
            if at_best > space.most[index] {
                trial.accuse(verdict, index, || self.misses_optimum(index, &picked, at_best));
            } else {
                is_restricted[index] = true;
                kept.extend(picked.iter().map(|step| Link { from: index, to: step.to, cost: step.cost }));
            }
        });
        if space.is_closed && !trial.session.engine.traits().maximising && kept.iter().any(|link| link.cost == 0) {
            self.test_progress(verdict, kept, &is_restricted);
        }
    }

    fn misses_optimum(&self, index: usize, picked: &[Step], at_best: Cost) -> Fault {
        let (trial, space) = (self.trial, self.trial.space);
        let names: Vec<String> = picked.iter().map(|&step| self.notation(index, step)).collect();
        let optimal = self.from(index).iter().find(|step| extend(space.most[step.to], step.cost) == space.most[index]);
        let optimal = optimal.map(|&step| self.notation(index, step)).unwrap_or_default();
        let (claimed, value) = (trial.worth(at_best), trial.worth(space.most[index]));
        let reason = format!(
            "it allows only `{}`, which gives {claimed} at best, but `{optimal}` gives {value}",
            names.join("`, `")
        );
        Fault::new(Some(at_best), reason)
    }

    /// Free moves can each keep the value and yet lead round in a circle, so the values must survive the restriction.
    fn test_progress(&self, verdict: &mut Verdict, mut kept: Vec<Link>, is_restricted: &[bool]) {
        let (trial, space) = (self.trial, self.trial.space);
        kept.extend(space.links.iter().filter(|link| !is_restricted[link.from]));
        let mut values = space.ends.clone();
        with_cycles(&mut values, &kept);
        let is_free_step =
            |link: &&Link| is_restricted[link.from] && link.cost == 0 && space.most[link.to] == space.most[link.from];
        let mut circling: Vec<usize> = kept.iter().filter(is_free_step).map(|link| link.from).collect();
        circling.dedup();
        for index in circling.into_iter().filter(|&index| values[index] > space.most[index]) {
            trial.accuse(verdict, index, || {
                let (claimed, value) = (trial.worth(values[index]), trial.worth(space.most[index]));
                let reason = format!("the free moves that it allows go round in a circle, which leaves {claimed}, but the true value is {value}");
                Fault::new(Some(values[index]), reason)
            });
        }
    }

    pub fn test_commute(&self, verdict: &mut Verdict, patterns: [&MovePattern; 2], condition: &Expr) {
        // The condition reads no state, so each pair of moves is evaluated once.
        let mut known: HashMap<(LabelId, LabelId), Result<bool, Halt>> = HashMap::new();
        let holds = |first, second| self.holds(condition, 0, &[(patterns[0], first), (patterns[1], second)]);
        for &index in self.trial.subjects {
            if self.trial.session.stop.check().is_err() {
                return;
            }
            let (mut applied, mut fault) = (false, None);
            for (first, second) in self
                .from(index)
                .iter()
                .flat_map(|&first| self.from(first.to).iter().map(move |&second| (first, second)))
            {
                match known
                    .entry((first.label, second.label))
                    .or_insert_with(|| Ok(holds(first, second)? || holds(second, first)?))
                {
                    Ok(false) => continue,
                    Ok(true) => fault = self.other_order(index, first, second).map(|flaw| Ok((first, second, flaw))),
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
            self.trial.accuse(verdict, index, || match fault {
                Ok((first, second, flaw)) => {
                    let (earlier, later) = (self.notation(index, first), self.notation(first.to, second));
                    Fault::new(None, format!("it claims that `{earlier}` and then `{later}` commute, but {flaw}"))
                }
                Err(error) => Fault::raised(&error),
            });
        }
    }

    /// What is wrong with making two moves the other way round, if anything.
    fn other_order(&self, index: usize, first: Step, second: Step) -> Option<&'static str> {
        let (space, total) = (self.trial.space, first.cost + second.cost);
        let same = |from, step: Step| self.from(from).iter().find(|other| other.label == step.label);
        let Some(early) = same(index, second) else { return Some("the second is not a legal move before the first") };
        if matches!(space.kinds[early.to], Kind::Won | Kind::Dead) {
            // ForcedEnd the game a move sooner loses nothing if that is no worse.
            let (ending, going_on) = (extend(space.ends[early.to], early.cost), extend(space.most[second.to], total));
            return (going_on < ending.min(UNREACHABLE)).then_some("the second alone ends the game, and for the worse");
        }
        match same(early.to, first) {
            _ if space.kinds[early.to] == Kind::Frontier => None,
            None => Some("the first is not a legal move after the second"),
            Some(late) if late.to != second.to => Some("the other order leads to another state"),
            Some(late) => (early.cost + late.cost != total).then_some("the other order has another total"),
        }
    }
}
