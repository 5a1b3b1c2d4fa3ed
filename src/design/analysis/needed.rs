//! The moves that every solution holds, optimal or not.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::optimal::distinct;
use super::{Census, SoFar};
use crate::diagnostic::Error;
use crate::model::Halt;
use crate::reference::{Move, TextPart, Value};
use crate::solve::Session;
use crate::solve::check::expect::solution_without;
use crate::space::StateId;

/// Those of one solution's moves that all the others hold. A census that is complete makes this far quicker.
pub(crate) fn needed_moves(
    session: &Session,
    census: Option<&Census>,
    moves: Vec<String>,
) -> Result<SoFar<String>, Error> {
    let names = distinct(moves);
    let census = census.filter(|census| census.stopped_by.is_none());
    let mut named = census.map(|census| NamedGraph { session, census, names: &names, moves: HashMap::new() });
    let (mut found, mut candidates) = (Vec::new(), names.clone());
    while !candidates.is_empty() {
        let name = candidates.remove(0);
        let is_avoidable = named.as_mut().map_or(Ok(None), |named| named.can_avoid(&name)).and_then(|quick| {
            let Some(is_avoidable) = quick else {
                let other = solution_without(session, &name)?;
                return Ok(other.inspect(|other| candidates.retain(|name| other.contains(name))).is_some());
            };
            Ok(is_avoidable)
        });
        match is_avoidable {
            Ok(is_avoidable) => found.extend((!is_avoidable).then_some(name)),
            Err(Halt::Stopped(reason)) => return Ok(SoFar { found, stopped_by: Some(reason) }),
            Err(Halt::Failed(error)) => return Err(error),
        }
    }
    Ok(SoFar { found, stopped_by: None })
}

/// The solvable states of a census. Only the slow reference evaluator can name moves, so each state is named once, when
/// it is first needed.
struct NamedGraph<'a> {
    session: &'a Session,
    census: &'a Census,
    names: &'a [String],
    /// Each with its name, if that is among `names`, and where it leads.
    moves: HashMap<StateId, Vec<(Option<&'a String>, StateId)>>,
}

impl NamedGraph<'_> {
    /// Goes first where a solution is nearest. `None` if it meets a move that has several names.
    fn can_avoid(&mut self, name: &str) -> Result<Option<bool>, Halt> {
        let (Session { game, stop, .. }, census) = (self.session, self.census);
        let (mut seen, mut waiting) =
            (HashSet::from([StateId::START]), BinaryHeap::from([Reverse((0, StateId::START))]));
        while let Some(Reverse((_, id))) = waiting.pop() {
            stop.check()?;
            if census.graph.links(id).is_empty() {
                return Ok(Some(true));
            }
            let moves = match self.moves.entry(id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let moves = game.moves(&census.state(id), stop)?;
                    if moves.iter().any(is_named_by_a_set) {
                        return Ok(None);
                    }
                    let named = |played: &Move| {
                        let (to, notation) = (census.find_solvable(&played.state)?, game.notation(played));
                        Some((self.names.iter().find(|name| **name == notation), to))
                    };
                    place.insert(moves.iter().filter_map(named).collect())
                }
            };
            let onward =
                moves.iter().filter(|&&(other, to)| other.is_none_or(|other| other != name) && seen.insert(to));
            waiting.extend(onward.map(|&(_, to)| Reverse((census.graph.value(to).most, to))));
        }
        Ok(Some(false))
    }
}

/// Any cell of the set can then stand for it.
fn is_named_by_a_set(played: &Move) -> bool {
    match &played.text {
        Some(text) => text.0.iter().any(|part| matches!(part, TextPart::AnyOf(_))),
        None => played.choices.iter().any(|choice| matches!(choice, Value::Set(_) | Value::List(_))),
    }
}
