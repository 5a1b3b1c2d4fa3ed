//! The background solver of a study: it values the moves in sight first, then grows the graph, then tries harder.

use std::time::{Duration, Instant};

use super::graph::NodeId;
use super::rules::Ending;
use super::study::{Desk, Study};
use super::{limited, lock};
use crate::model::{Halt, Interrupt, UNBOUNDED, UNREACHABLE};
use crate::reference::State;
use crate::solve::{Session, cost_of};
use crate::tree::extend;

/// The states and the time of a node's first, second and last search. `--time-limit` replaces the last time.
const EFFORTS: [(u64, Duration); 3] =
    [(30_000, Duration::from_millis(200)), (2_000_000, Duration::from_secs(1)), (u64::MAX, Duration::from_secs(20))];
/// Work goes on for this long before values are spread and requests get their turn.
const SLICE: Duration = Duration::from_millis(60);
/// The most moves of a solution that are added to the graph.
const LONGEST_LINE: usize = 2000;

/// What comes first. "The board" is the position last visited, and "others" were visited before or lie on the best line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    BoardAndMovesFirst,
    BoardSecond,
    Growth,
    BoardLast,
    MovesSecond,
    OthersFirst,
    MovesLast,
    OthersSecond,
}

struct Search {
    id: NodeId,
    /// An index into [`EFFORTS`].
    effort: usize,
    urgency: Urgency,
}

impl Study {
    /// Does a slice of the most urgent work, and says whether there was any. `running` stops a long search.
    pub fn step(&self, running: &Interrupt) -> bool {
        let worked = self.work(running);
        let mut desk = lock(&self.desk);
        let worked = worked.and_then(|worked| Ok(desk.graph.spread(&self.session).map(|()| worked)?));
        match worked {
            Ok(worked) => desk.is_busy = worked || desk.next_search().is_some(),
            Err(halt) => {
                desk.growth = None;
                desk.is_busy = false;
                if let Halt::Failed(error) = halt {
                    desk.fault.get_or_insert(error);
                }
            }
        }
        desk.is_busy
    }

    fn work(&self, running: &Interrupt) -> Result<bool, Halt> {
        let (began, mut worked) = (Instant::now(), false);
        while began.elapsed() < SLICE {
            let mut desk = lock(&self.desk);
            let search = desk.next_search().filter(|search| desk.growth.is_none() || search.urgency < Urgency::Growth);
            if let Some(Search { id, effort, .. }) = search {
                if effort > 0 && worked || self.closed.is_triggered() {
                    break;
                }
                desk.running = running.clone();
                let state = desk.graph.state(&self.session, id);
                drop(desk);
                self.search(id, &state, effort, if effort == 0 { &self.closed } else { running })?;
            } else if desk.growth.is_some() {
                // Spreading values takes longer as the graph grows, so it is done less often.
                let until = began + SLICE + Duration::from_micros(2 * desk.graph.len() as u64);
                desk.grow(&self.brief(), until)?;
            } else {
                break;
            }
            worked = true;
        }
        Ok(worked)
    }

    fn search(&self, id: NodeId, state: &State, effort: usize, interrupt: &Interrupt) -> Result<(), Halt> {
        let (options, (nodes, time)) = (&self.session.options, EFFORTS[effort]);
        let is_last = effort + 1 == EFFORTS.len();
        let time = options.time_limit.map_or(time, |limit| if is_last { limit } else { limit.min(time) });
        let mut session = limited(&self.session.at(state), time, interrupt);
        session.options.node_limit = Some(options.node_limit.map_or(nodes, |limit| limit.min(nodes)));
        if is_last {
            // One core stays free for the page.
            session.options.threads = options.threads.saturating_sub(1).max(1);
        }
        // The whole solution, since only that is replayed on the reference evaluator.
        let solution = session.solve();

        let mut desk = lock(&self.desk);
        let is_proved = solution.as_ref().is_ok_and(|solution| solution.status.is_proved());
        if solution.is_err() || !is_proved && !interrupt.is_triggered() {
            desk.tries.insert(id, if solution.is_err() { EFFORTS.len() } else { effort + 1 });
        }
        let solution = solution?;
        let cost = |value: Option<i64>| value.map(|value| cost_of(&session.game, value));
        let most = cost(solution.value).unwrap_or(UNREACHABLE);
        desk.graph.narrow(id, if is_proved { most } else { cost(solution.bound).unwrap_or(UNBOUNDED) }, most);
        // A line that was quick to find is found again if the user goes there.
        let is_wanted = desk.wanted.contains(&id);
        let improves = |&parent: &NodeId| {
            desk.graph.moves(parent).any(|(_, to, cost)| to == id && extend(most, cost) < desk.graph.node(parent).most)
        };
        if is_wanted || effort > 0 || desk.wanted.iter().any(improves) {
            desk.lined.extend(is_proved.then_some(id));
            let line = desk.add_line(&self.brief(), &solution.states)?;
            desk.lined.extend(line.iter().filter(|_| is_proved && line.len() == solution.states.len()));
            if id == NodeId::START && is_proved {
                line.into_iter().for_each(|id| desk.want_later(id));
            }
        }
        Ok(())
    }
}

impl Desk {
    fn next_search(&self) -> Option<Search> {
        let lacks_line = |&id: &NodeId| {
            let node = self.graph.node(id);
            node.ending == Ending::Open && node.least < UNREACHABLE && !self.lined.contains(&id)
        };
        let searches = self.wanted.iter().enumerate().flat_map(|(place, &wanted)| {
            let children = self.graph.children(wanted).filter(|&child| !self.graph.node(child).is_exact());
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
                Some(Search { id, effort, urgency })
            })
        });
        searches.min_by_key(|search| search.urgency)
    }

    /// Expands each of some states, of which the first is in the graph and each leads to the next.
    pub fn add_line(&mut self, session: &Session, states: &[State]) -> Result<Vec<NodeId>, Halt> {
        let mut line = Vec::new();
        for state in states.iter().take(LONGEST_LINE) {
            let Some(id) = self.graph.find(session, state).filter(|_| self.graph.has_room_to_grow()) else { break };
            self.graph.expand(session, id)?;
            line.push(id);
        }
        Ok(line)
    }

    fn grow(&mut self, session: &Session, until: Instant) -> Result<(), Halt> {
        let Some(mut growth) = self.growth.take() else { return Ok(()) };
        while let Some(id) =
            growth.waiting.pop_front().filter(|_| growth.seen.len() < growth.most && self.graph.has_room_to_grow())
        {
            self.graph.expand(session, id)?;
            growth.waiting.extend(self.graph.children(id).filter(|&child| growth.seen.insert(child)));
            if Instant::now() >= until {
                self.growth = Some(growth);
                break;
            }
        }
        Ok(())
    }
}
