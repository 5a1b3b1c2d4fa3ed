//! The background solver of a study: it values the moves in sight first, then grows the graph, then tries harder.

use std::time::{Duration, Instant};

use super::graph::NodeId;
use super::rules::Ending;
use super::study::{Desk, Study};
use super::{limited, lock};
use crate::model::{Halt, Interrupt, UNBOUNDED, UNREACHABLE};
use crate::reference::State;
use crate::solve::Session;

/// The states and the time of a node's first, second and last search. `--time-limit` replaces the last time.
const EFFORTS: [(u64, Duration); 3] =
    [(30_000, Duration::from_millis(200)), (2_000_000, Duration::from_secs(1)), (u64::MAX, Duration::from_secs(20))];
/// Work goes on for this long before values are spread and requests get their turn.
const SLICE: Duration = Duration::from_millis(60);
/// The most moves of a solution that are added to the graph.
const LONGEST_LINE: usize = 2000;

impl Study {
    /// Does a slice of the most urgent work, and says whether there was any.
    pub fn step(&self) -> bool {
        let worked = self.work();
        let mut desk = lock(&self.desk);
        let worked = worked.and_then(|worked| Ok(desk.graph.spread(&self.session).map(|()| worked)?));
        match worked {
            Ok(worked) => desk.is_busy = worked || desk.next_search(EFFORTS.len()).is_some(),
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

    fn work(&self) -> Result<bool, Halt> {
        let (began, mut worked) = (Instant::now(), false);
        while began.elapsed() < SLICE {
            let mut desk = lock(&self.desk);
            let efforts = if desk.growth.is_some() || worked { 1 } else { EFFORTS.len() };
            if let Some((id, effort)) = desk.next_search(efforts) {
                desk.running = Interrupt::new();
                let interrupt = if effort == 0 { &self.closed } else { &desk.running }.clone();
                let state = desk.graph.state(&self.session, id);
                drop(desk);
                self.search(id, &state, effort, &interrupt)?;
            } else if desk.growth.is_some() {
                desk.grow(&self.brief(), began + 2 * SLICE)?;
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
        let cost = |value: Option<i64>| value.map(|value| crate::solve::cost_of(&session.game, value));
        let most = cost(solution.value).unwrap_or(UNREACHABLE);
        desk.graph.narrow(id, if is_proved { most } else { cost(solution.bound).unwrap_or(UNBOUNDED) }, most);
        // A line that was quick to find is found again if the user goes there.
        let is_wanted = desk.wanted.contains(&id);
        if is_wanted || effort > 0 {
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
    /// The node to search next and the effort that it is due, if that is among the first `efforts`.
    fn next_search(&self, efforts: usize) -> Option<(NodeId, usize)> {
        let tries = |id: NodeId| self.tries.get(&id).copied().unwrap_or(0);
        let lacks_line = |&id: &NodeId| {
            let node = self.graph.node(id);
            node.ending == Ending::Open && node.least < UNREACHABLE && !self.lined.contains(&id)
        };
        let searches = self.wanted.iter().enumerate().flat_map(|(place, &id)| {
            let children = self.graph.children(id).filter(|&child| !self.graph.node(child).is_exact());
            // Only the position on the board is worth the longest searches.
            let efforts = if place == 0 { efforts } else { efforts.min(EFFORTS.len() - 1) };
            let due = Some(id).filter(lacks_line).into_iter().chain(children).map(move |id| (id, tries(id)));
            due.filter(move |&(_, effort)| effort < efforts).map(move |search| (search, place))
        });
        // The position on the board gets its second effort before the others get theirs, and its last before that too.
        searches.min_by_key(|&((_, effort), place)| (effort > 0, place > 0, effort)).map(|(search, _)| search)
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
