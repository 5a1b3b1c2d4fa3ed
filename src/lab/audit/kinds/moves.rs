//! The moves of the reference evaluator, which the hints about moves name; and `order`.

use std::collections::HashMap;

use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{Expr, MovePattern, RuleId};
use crate::lab::audit::trial::{Inquiry, Trial};
use crate::model::{Cost, Halt, StopReason};
use crate::reference::{Move, State, Value};
use crate::solve::{Session, cost_of, end_cost};
use crate::space::{Phase, StateId};

/// A rule with its choices: the same move, in whichever state it is made.
type MoveLabel = (RuleId, Vec<Value>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LabelId(u32);

#[derive(Clone, Copy)]
pub(super) struct ListedMove {
    pub label: LabelId,
    pub to: StateId,
    /// As a link has it.
    pub cost: Cost,
}

/// The moves of a trial's expanded subjects, and of their expanded children.
#[derive(Default)]
pub(in crate::lab::audit) struct MoveLists {
    labels: Vec<MoveLabel>,
    by_state: Vec<Box<[ListedMove]>>,
}

impl MoveLists {
    /// Lists them, unless `lists` has them already.
    pub(super) fn of<'l>(trial: Trial, lists: &'l mut Option<Self>) -> Result<&'l Self, Halt> {
        let listed = lists.take().map_or_else(|| Self::new(trial), Ok)?;
        Ok(lists.insert(listed))
    }

    fn new(trial: Trial) -> Result<Self, Halt> {
        let (graph, Session { game, stop, .. }) = (trial.graph(), trial.session);
        let children = trial.subjects.iter().flat_map(|&from| graph.links(from)).map(|link| link.to);
        let wanted = trial.subjects.iter().copied().chain(children).filter(|&id| graph.phase(id) == Phase::Expanded);
        let mut wanted: Vec<StateId> = wanted.collect();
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
        let (mut ids, mut lists) =
            (HashMap::new(), Self { by_state: vec![Box::default(); graph.len()], ..Self::default() });
        for batch in wanted.chunks(1 << 12) {
            for (&id, listed) in batch.iter().zip(trial.each::<Vec<_>>(batch, list)) {
                // Only the memory can have been too little, if the time is not up.
                let listed = listed.ok_or_else(|| stop.check().err().unwrap_or(StopReason::Memory))??;
                let name = |(to, cost, label): (StateId, Cost, MoveLabel)| {
                    let label = *ids.entry(label).or_insert_with_key(|label| {
                        lists.labels.push(label.clone());
                        LabelId(lists.labels.len() as u32 - 1)
                    });
                    ListedMove { label, to, cost }
                };
                lists.by_state[id.index()] = listed.into_iter().map(name).collect();
            }
        }
        Ok(lists)
    }

    pub(super) fn from(&self, id: StateId) -> &[ListedMove] {
        &self.by_state[id.index()]
    }

    /// Evaluates a hint in a state with each pattern bound to its move; `None` if some move does not match.
    fn evaluate(
        &self,
        trial: Trial,
        expr: &Expr,
        state: &State,
        about: &[(&MovePattern, ListedMove)],
    ) -> Result<Option<Value>, Halt> {
        let mut bindings = Vec::new();
        for (pattern, made) in about {
            let (rule, choices) = &self.labels[made.label.0 as usize];
            if !pattern.matches(*rule, choices) {
                return Ok(None);
            }
            bindings.extend(pattern.bindings.iter().copied().zip(choices.iter().cloned()));
        }
        trial.session.game.evaluate(expr, state, &bindings, &trial.session.stop).map(Some)
    }

    pub(super) fn holds(
        &self,
        trial: Trial,
        condition: &Expr,
        state: &State,
        about: &[(&MovePattern, ListedMove)],
    ) -> Result<bool, Halt> {
        Ok(self.evaluate(trial, condition, state, about)? == Some(Value::Bool(true)))
    }

    pub(super) fn notation(&self, trial: Trial, from: StateId, listed: ListedMove) -> String {
        let (game, (rule, choices)) = (&trial.session.game, &self.labels[listed.label.0 as usize]);
        let moves = game.moves(&trial.state(from), &Default::default()).unwrap_or_default();
        let made = moves.iter().find(|made| made.rule == *rule && made.choices == *choices);
        made.map(|made| game.notation(made)).unwrap_or_default()
    }
}

/// An order claims nothing, but an error in it would end a search.
pub(super) fn test_order(inquiry: &mut Inquiry, lists: &MoveLists, pattern: &MovePattern, preference: &Expr) {
    let trial = inquiry.trial;
    let evaluate = |id| {
        let state = trial.state(id);
        lists
            .from(id)
            .iter()
            .try_for_each(|&made| lists.evaluate(trial, preference, &state, &[(pattern, made)]).map(drop))
    };
    inquiry.test(evaluate, |inquiry, _, ()| inquiry.verdict.count_harmless());
}
