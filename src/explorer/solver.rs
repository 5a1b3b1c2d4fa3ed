//! The solver of an open level: it values the moves in sight first, then grows the graph, then tries harder.

use std::ops::RangeBounds;
use std::time::Duration;

use web_time::Instant;

use super::open_level::{LevelWork, OpenLevel};
use super::{limited, lock};
use crate::diagnostic::Error;
use crate::model::{Halt, Interrupt, UNBOUNDED, UNREACHABLE};
use crate::reference::State;
use crate::solve::{Session, cost_of};
use crate::space::{Interval, Phase, StateId, extend};

/// The states and the time of a node's first, second and last search. `--time-limit` replaces the last time.
pub(super) const EFFORTS: [(u64, Duration); 3] =
    [(30_000, Duration::from_millis(200)), (2_000_000, Duration::from_secs(1)), (u64::MAX, Duration::from_secs(20))];
/// Work goes on for this long before values are propagated and requests get their turn.
const SLICE: Duration = Duration::from_millis(60);
const PATIENCE: Duration = Duration::from_secs(10);
/// The most moves of a solution that are added to the graph.
const LONGEST_LINE: usize = 2000;

/// What comes first. "The board" is the position last visited, and "others" were visited before or lie on the best line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    BoardAndMovesFirst,
    BoardSecond,
    PendingGrowth,
    BoardLast,
    MovesSecond,
    OthersFirst,
    MovesLast,
    OthersSecond,
}

pub(super) struct PlannedSearch {
    pub id: StateId,
    /// An index into [`EFFORTS`].
    pub effort: usize,
    pub urgency: Urgency,
}

/// What a search has shown of one state.
pub(super) struct SearchOutcome {
    pub value: Interval,
    pub is_proved: bool,
    /// Those of the best solution that it found.
    pub states: Vec<State>,
}

impl OpenLevel {
    /// Whether a page has lately asked for news. The solver may rest otherwise.
    pub fn is_watched(&self) -> bool {
        lock(&self.shared).last_asked.elapsed() < PATIENCE
    }

    /// Does a slice of the most urgent work, and says whether there was any. `running` stops a long search.
    pub fn step(&self, running: &Interrupt) -> bool {
        self.conclude(self.work(running))
    }

    /// Draws the consequences of some work, and says whether to go on.
    pub(super) fn conclude(&self, worked: Result<bool, Halt>) -> bool {
        let mut shared = lock(&self.shared);
        let worked = worked.and_then(|worked| Ok(shared.graph.propagate(&self.session).map(|()| worked)?));
        match worked {
            Ok(worked) => shared.is_busy = worked || shared.next_search(..).is_some(),
            Err(halt) => {
                shared.growth = None;
                shared.is_busy = false;
                if let Halt::Failed(error) = halt {
                    shared.fault.get_or_insert(error);
                }
            }
        }
        shared.is_busy
    }

    fn work(&self, running: &Interrupt) -> Result<bool, Halt> {
        let (began, mut worked) = (Instant::now(), false);
        while began.elapsed() < SLICE {
            let mut shared = lock(&self.shared);
            let search = shared
                .next_search(..)
                .filter(|search| shared.growth.is_none() || search.urgency < Urgency::PendingGrowth);
            if let Some(PlannedSearch { id, effort, .. }) = search {
                if effort > 0 && worked || self.closed.is_triggered() {
                    break;
                }
                shared.running = running.clone();
                let state = self.session.state(&shared.graph.states, id);
                drop(shared);
                self.search(id, &state, effort, if effort == 0 { &self.closed } else { running })?;
            } else if shared.growth.is_some() {
                // Propagating values takes longer as the graph grows, so it is done less often.
                let until = began + SLICE + Duration::from_micros(2 * shared.graph.states.len() as u64);
                shared.grow(&self.brief(), until)?;
            } else {
                break;
            }
            worked = true;
        }
        Ok(worked)
    }

    pub(super) fn search(&self, id: StateId, state: &State, effort: usize, interrupt: &Interrupt) -> Result<(), Halt> {
        let outcome = self.find(state, effort, interrupt).inspect_err(|_| self.give_up(id))?;
        self.record(id, effort, &outcome, interrupt.is_triggered())
    }

    /// Searches from a state. This needs no graph, so another copy of the level can do it.
    pub(super) fn find(&self, state: &State, effort: usize, interrupt: &Interrupt) -> Result<SearchOutcome, Error> {
        let (options, (nodes, time)) = (&self.session.options, EFFORTS[effort]);
        let is_last = effort + 1 == EFFORTS.len();
        let time = options.time_limit.map_or(time, |limit| if is_last { limit } else { limit.min(time) });
        let mut session = limited(&self.session.at(state), self.at_most(time), interrupt);
        session.options.node_limit = Some(options.node_limit.map_or(nodes, |limit| limit.min(nodes)));
        if is_last {
            // One core stays free for the page.
            session.options.threads = options.threads.saturating_sub(1).max(1);
        }
        // The whole solution, since only that is replayed on the reference evaluator.
        let solution = session.solve()?;
        let is_proved = solution.status.is_proved();
        let cost = |value: Option<i64>| value.map(|value| cost_of(&session.game, value));
        let most = cost(solution.value).unwrap_or(UNREACHABLE);
        let least = if is_proved { most } else { cost(solution.bound).unwrap_or(UNBOUNDED) };
        Ok(SearchOutcome { value: Interval { least, most }, is_proved, states: solution.states })
    }

    /// No more searches are to begin at a state.
    pub(super) fn give_up(&self, id: StateId) {
        lock(&self.shared).tries.insert(id, EFFORTS.len());
    }

    pub(super) fn record(
        &self,
        id: StateId,
        effort: usize,
        outcome: &SearchOutcome,
        was_interrupted: bool,
    ) -> Result<(), Halt> {
        let (&SearchOutcome { value, is_proved, ref states }, mut shared) = (outcome, lock(&self.shared));
        if !is_proved && !was_interrupted {
            shared.tries.insert(id, effort + 1);
        }
        shared.graph.narrow(id, value);
        // A line that was quick to find is found again if the user goes there.
        let is_wanted = shared.wanted.contains(&id);
        let improves = |&parent: &StateId| {
            shared
                .graph
                .moves(parent)
                .any(|(_, to, cost)| to == id && extend(value.most, cost) < shared.graph.states.value(parent).most)
        };
        if is_wanted || effort > 0 || shared.wanted.iter().any(improves) {
            shared.lined.extend(is_proved.then_some(id));
            let line = shared.add_line(&self.brief(), states)?;
            shared.lined.extend(line.iter().filter(|_| is_proved && line.len() == states.len()));
            if id == StateId::START && is_proved {
                line.into_iter().for_each(|id| shared.want_later(id));
            }
        }
        Ok(())
    }
}

impl LevelWork {
    /// The most urgent of the searches with one of these efforts.
    pub fn next_search(&self, efforts: impl RangeBounds<usize>) -> Option<PlannedSearch> {
        let states = &self.graph.states;
        let lacks_line = |&id: &StateId| {
            let is_open = matches!(states.phase(id), Phase::Frontier | Phase::Expanded);
            is_open && states.value(id).least < UNREACHABLE && !self.lined.contains(&id)
        };
        let searches = self.wanted.iter().enumerate().flat_map(|(place, &wanted)| {
            let children = self.graph.children(wanted).filter(|&child| states.value(child).is_open());
            Some(wanted).filter(lacks_line).into_iter().chain(children).filter_map(move |id| {
                let effort = self.tries.get(&id).copied().unwrap_or(0);
                let urgency = match (place, id == wanted, effort) {
                    (0, _, 0) => Urgency::BoardAndMovesFirst,
                    (0, true, 1) => Urgency::BoardSecond,
                    (0, true, 2) => Urgency::BoardLast,
                    (0, false, 1) => Urgency::MovesSecond,
                    (0, false, 2) => Urgency::MovesLast,
                    (_, _, 0) => Urgency::OthersFirst,
                    (_, _, 1) => Urgency::OthersSecond,
                    _ => return None,
                };
                Some(PlannedSearch { id, effort, urgency })
            })
        });
        searches.filter(|search| efforts.contains(&search.effort)).min_by_key(|search| search.urgency)
    }

    /// Expands each of some states, of which the first is in the graph and each leads to the next.
    pub fn add_line(&mut self, session: &Session, states: &[State]) -> Result<Vec<StateId>, Halt> {
        let mut line = Vec::new();
        for state in states.iter().take(LONGEST_LINE) {
            let Some(id) = session.find(&self.graph.states, state).filter(|_| self.graph.has_room_to_grow()) else {
                break;
            };
            if !self.graph.try_expand(session, id)? {
                break;
            }
            line.push(id);
        }
        Ok(line)
    }

    pub fn grow(&mut self, session: &Session, until: Instant) -> Result<(), Halt> {
        let Some(mut growth) = self.growth.take() else { return Ok(()) };
        while let Some(id) =
            growth.waiting.pop_front().filter(|_| growth.seen.len() < growth.most && self.graph.has_room_to_grow())
        {
            if !self.graph.try_expand(session, id)? {
                break;
            }
            growth.waiting.extend(self.graph.children(id).filter(|&child| growth.seen.insert(child)));
            if Instant::now() >= until {
                self.growth = Some(growth);
                break;
            }
        }
        Ok(())
    }
}
