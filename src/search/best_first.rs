//! A* and uniform-cost search. A state is reopened whenever a cheaper way to it turns up, so bounds may be
//! inconsistent and costs negative.

use super::exhaustive;
use super::expander::Expander;
use super::path::Retracer;
use super::queue::{Queue, Queued};
use super::reached::Reached;
use super::run::{GaveUp, SearchRun};
use crate::model::{Cost, NodeView, Outcome, Purpose, UNREACHABLE};
use crate::table::hash;

/// The data beside a state: the least cost of reaching it, and its depth over its parent's index.
const SPENT: usize = 0;
const LINK: usize = 1;

pub(super) struct BestFirst<'a> {
    run: &'a SearchRun<'a>,
    /// Whether bounds count in the priority.
    informed: bool,
    reached: Reached<'a>,
    open: Queue,
}

impl<'a> BestFirst<'a> {
    pub fn new(run: &'a SearchRun<'a>, informed: bool) -> Result<Self, GaveUp> {
        let mut search = Self { run, informed, reached: Reached::new(run, 2), open: Queue::new(&run.budget) };
        let mut expander = Expander::new(run, Purpose::Proof);
        expander.begin_pass(UNREACHABLE);
        expander.start()?;
        search.reached.sift(&mut expander, Some(0))?;
        let start = expander.child(0);
        search.reached.insert(start.state(), hash(start.state()))?;
        search.open.push(Queued { priority: search.still_to_pay(start), spent: 0, state: 0 })?;
        Ok(search)
    }

    fn still_to_pay(&self, node: NodeView) -> Cost {
        let traits = self.run.traits;
        let one_move = Cost::from(traits.unit_costs && !traits.ends_when_stuck);
        match (self.informed, traits.maximising) {
            (true, true) => node.bound(),
            (true, false) => node.bound().max(one_move),
            (false, _) => one_move,
        }
    }

    /// Searches until the run is settled or `quota` work is done. After an error it cannot go on.
    pub fn advance(&mut self, quota: u64) -> Result<(), GaveUp> {
        let run = self.run;
        let mut expander = Expander::new(run, Purpose::Proof);
        let mut hashes = Vec::new();
        let mut proved = run.bound();
        while expander.meter.work() < quota {
            let Some(entry) = self.open.peek() else {
                run.prove(UNREACHABLE);
                break;
            };
            if entry.priority > proved {
                proved = entry.priority;
                run.prove(proved);
            }
            if run.is_settled() {
                break;
            }
            self.open.pop();
            if let Some(next) = self.open.peek() {
                self.reached.states.prefetch_state(next.state);
            }
            let data = self.reached.states.data(entry.state);
            if data[SPENT] as Cost != entry.spent {
                continue;
            }
            let depth = (data[LINK] >> 32) as usize;
            if depth >= self.reached.states.len() || !self.expand(&mut expander, entry, depth, &mut hashes)? {
                // Only a cycle that gains score makes a best path this long. A depth-first walk can show it.
                self.reached = Reached::new(run, 0);
                self.open = Queue::new(&run.budget);
                return exhaustive::search(run);
            }
        }
        Ok(())
    }

    /// Returns false if the links to parents run in a circle.
    fn expand(
        &mut self,
        expander: &mut Expander,
        entry: Queued,
        depth: usize,
        hashes: &mut Vec<u64>,
    ) -> Result<bool, GaveUp> {
        let run = self.run;
        let budget = run.ceiling() - entry.spent;
        let mut ending =
            expander.expand(self.reached.states.get(entry.state), depth, budget)?.finish.unwrap_or(UNREACHABLE);
        self.reached.sift(expander, Some(entry.spent))?;
        hashes.clear();
        for child in expander.children() {
            let hash = hash(child.state());
            self.reached.states.prefetch_slot(hash);
            hashes.push(hash);
            if child.outcome() == Outcome::Goal {
                ending = ending.min(child.cost());
            }
        }
        if ending <= budget && !self.offer(entry.state)? {
            return Ok(false);
        }
        hashes.iter().for_each(|&hash| self.reached.states.prefetch_match(hash));
        for (child, &hash) in expander.children().zip(&*hashes) {
            let spent = entry.spent + child.cost();
            let priority = spent + self.still_to_pay(child);
            if child.outcome() != Outcome::Open || priority > run.ceiling() {
                continue;
            }
            let (state, is_new) = self.reached.insert(child.state(), hash)?;
            let data = self.reached.states.data_mut(state);
            if is_new || spent < data[SPENT] as Cost {
                data[SPENT] = spent as u64;
                data[LINK] = (depth as u64 + 1) << 32 | u64::from(entry.state);
                self.open.push(Queued { priority, spent, state })?;
            }
        }
        Ok(true)
    }

    /// Offers the game that ends just after `last`. Returns false if the links to parents run in a circle.
    fn offer(&self, last: u32) -> Result<bool, GaveUp> {
        let mut chain = Vec::new();
        let mut state = last;
        while self.reached.states.data(state)[LINK] != 0 {
            if chain.len() == self.reached.states.len() {
                return Ok(false);
            }
            chain.push(state);
            state = self.reached.states.data(state)[LINK] as u32;
        }
        let mut replay = Retracer::new(self.run, Purpose::Proof)?;
        replay.follow(chain.iter().rev().map(|&state| self.reached.states.get(state)))?;
        replay.finish()?;
        Ok(true)
    }
}
