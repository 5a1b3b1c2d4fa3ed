//! The level at a glance, worked out once beside the solver.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::open_level::OpenLevel;
use super::wire::{DepthCounts, Needed, Solutions};
use super::{limited, lock};
use crate::model::{Halt, Purpose, UNREACHABLE};
use crate::solve::check::expect::solution_without;
use crate::solve::{Session, Status};
use crate::space::{Grower, Interval, Phase, StateId};

/// The time for each figure.
const TIME: Duration = Duration::from_secs(4);
/// The most states on optimal lines that are looked at, and that are added to the graph.
const MOST_OPTIMAL: usize = 50_000;
const MOST_SHOWN: usize = 2000;
const MOST_COUNTED: usize = 2_000_000;

/// By state, from the start: the notation of each optimal move and where it leads. A solution ends where there is none.
type OptimalLines = Vec<Vec<(String, usize)>>;

impl OpenLevel {
    pub fn work_out_figures(&self) {
        let session = || {
            let time = self.session.options.time_limit.map_or(TIME, |limit| limit.min(TIME));
            // A deadline leaves some time for the figures after this one.
            limited(&self.session, self.at_most(2 * time) / 2, &self.closed)
        };
        let counted = census(&session())
            .map(|census| lock(&self.shared).figures.census = Some(census).filter(|census| !census.states.is_empty()));
        let worked = counted.and_then(|()| self.count_solutions(session));
        let mut shared = lock(&self.shared);
        shared.figures.finished = true;
        if let Err(Halt::Failed(error)) = worked {
            shared.fault.get_or_insert(error);
        }
    }

    fn count_solutions(&self, session: impl Fn() -> Session) -> Result<(), Halt> {
        let all = session().solve_all(0)?;
        if all.solution.status.is_proved() {
            lock(&self.shared).figures.solutions = Some(Solutions { count: all.count, exact: all.count_exact });
        }
        let Some(value) = all.solution.value else { return Ok(()) };
        let mut candidates = all.solution.moves;
        let mut seen = HashSet::new();
        candidates.retain(|name| seen.insert(name.clone()));

        if all.solution.status == Status::Optimal {
            match self.optimal_lines(&session(), value) {
                Ok(Some(lines)) => {
                    candidates.retain(|name| !can_avoid(&lines, name));
                    lock(&self.shared).figures.needed_by_optimal = Some(candidates.clone());
                }
                Ok(None) | Err(Halt::Stopped(_)) => {}
                Err(failed) => return Err(failed),
            }
        }
        let needed = needed(&session(), candidates)?;
        lock(&self.shared).figures.needed = Some(needed);
        Ok(())
    }

    /// Also adds them to the graph, so that the page can go from one to the next. `None` if there are too many.
    fn optimal_lines(&self, session: &Session, value: i64) -> Result<Option<OptimalLines>, Halt> {
        let optima = session.optima(value)?;
        let mut places = HashMap::from([(StateId::START, 0)]);
        let (mut lines, mut waiting, mut walked) = (vec![Vec::new()], vec![(StateId::START, session.start.clone())], 0);
        // Depth first, so that what is shown of a great many lines is whole lines.
        while let Some((node, state)) = waiting.pop() {
            session.stop.check()?;
            walked += 1;
            if lines.len() > MOST_OPTIMAL {
                return Ok(None);
            }
            if walked <= MOST_SHOWN {
                let mut shared = lock(&self.shared);
                for id in shared.add_line(session, std::slice::from_ref(&state))? {
                    if !optima.is_end(node) {
                        shared.graph.narrow(id, Interval::exactly(optima.remaining(node)));
                    }
                }
            }
            for best in optima.moves(node, &state)?.into_iter().rev() {
                let place = *places.entry(best.id).or_insert(lines.len());
                if place == lines.len() {
                    lines.push(Vec::new());
                    waiting.push((best.id, best.state));
                }
                lines[places[&node]].push((best.notation, place));
            }
        }
        Ok(Some(lines))
    }
}

/// Counts the states by depth, and those of them that are lost, as far as the limits allow. No hint takes part.
pub(super) fn census(session: &Session) -> Result<DepthCounts, Halt> {
    let session = session.keeping(|_| false);
    let mut graph = session.start_graph(session.options.memory)?;
    let complete = match Grower::new(&*session.engine, Purpose::Plain, &session.stop).grow(&mut graph, MOST_COUNTED) {
        Err(Halt::Stopped(_)) => false,
        grown => grown?,
    };
    session.propagate(&mut graph)?;
    let (mut counts, mut first) = (DepthCounts { complete, ..DepthCounts::default() }, StateId::START);
    // Breadth first, each depth follows the one before, and is whole if that has been expanded.
    let (mut is_whole, mut is_next_whole) = (true, true);
    for id in graph.ids() {
        if graph.ancestry(id).nth(1).is_none_or(|parent| parent >= first) {
            (first, is_whole) = (id, is_next_whole);
            [&mut counts.states, &mut counts.lost].into_iter().for_each(|counts| counts.extend(is_whole.then_some(0)));
        }
        let (true, [.., states], [.., lost]) = (is_whole, &mut counts.states[..], &mut counts.lost[..]) else { break };
        *states += 1;
        *lost += u64::from(graph.value(id).least == UNREACHABLE);
        is_next_whole &= graph.phase(id) != Phase::Frontier;
    }
    Ok(counts)
}

fn can_avoid(lines: &OptimalLines, name: &str) -> bool {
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
