//! The level at a glance, worked out once beside the solver.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::census::census;
use super::study::Study;
use super::wire::{Needed, Solutions};
use super::{limited, lock};
use crate::model::Halt;
use crate::solve::{Session, Status, solution_without};

/// The time for each figure.
const TIME: Duration = Duration::from_secs(4);
/// The most states on optimal lines that are looked at, and that are added to the graph.
const MOST_OPTIMAL: usize = 50_000;
const MOST_SHOWN: usize = 2000;

/// By state, from the start: the notation of each optimal move and where it leads. A solution ends where there is none.
type Lines = Vec<Vec<(String, usize)>>;

impl Study {
    pub fn survey(&self) {
        let session = || {
            limited(&self.session, self.session.options.time_limit.map_or(TIME, |limit| limit.min(TIME)), &self.closed)
        };
        let counted = census(&session())
            .map(|census| lock(&self.desk).glance.census = Some(census).filter(|census| !census.states.is_empty()));
        let surveyed = counted.and_then(|()| self.survey_solutions(session));
        let mut desk = lock(&self.desk);
        desk.glance.finished = true;
        if let Err(Halt::Failed(error)) = surveyed {
            desk.fault.get_or_insert(error);
        }
    }

    fn survey_solutions(&self, session: impl Fn() -> Session) -> Result<(), Halt> {
        let all = session().solve_all(0)?;
        if all.solution.status.is_proved() {
            lock(&self.desk).glance.solutions = Some(Solutions { count: all.count, exact: all.count_exact });
        }
        let Some(value) = all.solution.value else { return Ok(()) };
        let mut candidates = all.solution.moves;
        let mut seen = HashSet::new();
        candidates.retain(|name| seen.insert(name.clone()));

        if all.solution.status == Status::Optimal {
            match self.optimal_lines(&session(), value) {
                Ok(Some(lines)) => {
                    candidates.retain(|name| !can_avoid(&lines, name));
                    lock(&self.desk).glance.needed_by_optimal = Some(candidates.clone());
                }
                Ok(None) | Err(Halt::Stopped(_)) => {}
                Err(failed) => return Err(failed),
            }
        }
        let needed = needed(&session(), candidates)?;
        lock(&self.desk).glance.needed = Some(needed);
        Ok(())
    }

    /// Also adds them to the graph, so that the page can go from one to the next. `None` if there are too many.
    fn optimal_lines(&self, session: &Session, value: i64) -> Result<Option<Lines>, Halt> {
        let optima = session.optima(value)?;
        let mut places = HashMap::from([(optima.start(), 0)]);
        let (mut lines, mut waiting, mut walked) = (vec![Vec::new()], vec![(optima.start(), session.start.clone())], 0);
        // Depth first, so that what is shown of a great many lines is whole lines.
        while let Some((node, state)) = waiting.pop() {
            session.stop.check()?;
            walked += 1;
            if lines.len() > MOST_OPTIMAL {
                return Ok(None);
            }
            if walked <= MOST_SHOWN {
                let mut desk = lock(&self.desk);
                for id in desk.add_line(session, std::slice::from_ref(&state))? {
                    if !optima.is_end(node) {
                        desk.graph.narrow(id, optima.remaining(node), optima.remaining(node));
                    }
                }
            }
            for best in optima.moves(session, node, &state)?.into_iter().rev() {
                let place = *places.entry(best.node).or_insert(lines.len());
                if place == lines.len() {
                    lines.push(Vec::new());
                    waiting.push((best.node, best.state));
                }
                lines[places[&node]].push((best.notation, place));
            }
        }
        Ok(Some(lines))
    }
}

fn can_avoid(lines: &Lines, name: &str) -> bool {
    let (mut is_seen, mut waiting) = (vec![false; lines.len()], vec![0]);
    while let Some(place) = waiting.pop() {
        if lines[place].is_empty() {
            return true;
        }
        let onward = lines[place].iter().filter(|(other, _)| other != name).map(|&(_, to)| to);
        waiting.extend(onward.filter(|&to| !std::mem::replace(&mut is_seen[to], true)));
    }
    false
}

/// Those of `candidates` that every solution holds, optimal or not.
fn needed(session: &Session, mut candidates: Vec<String>) -> Result<Needed, Halt> {
    let mut moves = Vec::new();
    while !candidates.is_empty() {
        let name = candidates.remove(0);
        match solution_without(session, &name) {
            Ok(None) => moves.push(name),
            Ok(Some(solution)) => candidates.retain(|other| solution.contains(other)),
            Err(Halt::Stopped(_)) => return Ok(Needed { moves, complete: false }),
            Err(failed) => return Err(failed),
        }
    }
    Ok(Needed { moves, complete: true })
}
