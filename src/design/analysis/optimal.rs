//! The optimal solutions of a level, with the names of their moves.

use std::collections::HashMap;

use crate::model::{Cost, Halt, StopReason};
use crate::reference::State;
use crate::solve::{BestMove, Session};
use crate::space::StateId;

const MOST_STATES: usize = 50_000;

/// By state, from the start: the notation of each optimal move and where it leads. A solution ends where there is none.
pub(crate) struct OptimalLines(Vec<Vec<(String, usize)>>);

impl OptimalLines {
    /// Shows `visit` each state, with the cost still to pay unless it ends a solution, and its optimal moves. It goes
    /// depth first, so that the first states of a great many make whole solutions.
    pub fn walk(
        session: &Session,
        optimum: i64,
        mut visit: impl FnMut(&State, Option<Cost>, &[BestMove]) -> Result<(), Halt>,
    ) -> Result<Self, Halt> {
        let optima = session.optima(optimum)?;
        let mut places = HashMap::from([(StateId::START, 0)]);
        let (mut lines, mut waiting) = (vec![Vec::new()], vec![(StateId::START, session.start.clone())]);
        while let Some((node, state)) = waiting.pop() {
            session.stop.check()?;
            if lines.len() > MOST_STATES {
                return Err(StopReason::Nodes.into());
            }
            let moves = optima.moves(node, &state)?;
            visit(&state, (!optima.is_end(node)).then(|| optima.remaining(node)), &moves)?;
            for best in moves.into_iter().rev() {
                let place = *places.entry(best.id).or_insert(lines.len());
                if place == lines.len() {
                    lines.push(Vec::new());
                    waiting.push((best.id, best.state));
                }
                lines[places[&node]].push((best.notation, place));
            }
        }
        Ok(Self(lines))
    }

    /// Those of one solution's moves that every optimal solution holds.
    pub fn needed(&self, moves: Vec<String>) -> Vec<String> {
        distinct(moves).into_iter().filter(|name| !self.can_avoid(name)).collect()
    }

    fn can_avoid(&self, name: &str) -> bool {
        let (mut is_seen, mut waiting) = (vec![false; self.0.len()], vec![0]);
        while let Some(place) = waiting.pop() {
            if self.0[place].is_empty() {
                return true;
            }
            let onward = self.0[place].iter().filter(|(other, _)| other != name).map(|&(_, to)| to);
            waiting.extend(onward.filter(|&to| !std::mem::replace(&mut is_seen[to], true)));
        }
        false
    }
}

pub(super) fn distinct(mut moves: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    moves.retain(|name| seen.insert(name.clone()));
    moves
}
