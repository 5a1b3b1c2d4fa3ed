//! Best-first search under any weighing of the cost so far against the rest. Unless it is greedy, a state is reopened
//! whenever a cheaper way to it turns up, so bounds may be inconsistent, costs negative, and threads out of step.

mod frontier;
mod queue;
mod store;
mod worker;

use std::sync::Mutex;

use super::exhaustive;
use super::expander::Expander;
use super::ida::PassProfile;
use super::run::{GaveUp, SearchRun, in_parallel};
use crate::model::threads::lock;
use crate::model::{Cost, NodeView, Purpose, UNREACHABLE};
use frontier::Frontier;
use store::{Store, Way};
use worker::Worker;

/// The weights, in a state's priority, of the cost so far and of the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Priority {
    spent: Cost,
    rest: Cost,
}

impl Priority {
    pub const UNIFORM: Self = Self { spent: 1, rest: 0 };
    pub const A_STAR: Self = Self { spent: 1, rest: 1 };
    /// Ranks by the estimate, or else the bound. It keeps no costs, so it serves only until there is a solution.
    pub const GREEDY: Self = Self { spent: 0, rest: 1 };

    fn is_greedy(self) -> bool {
        self.spent == 0
    }

    fn of(self, spent: Cost, rest: Cost) -> Cost {
        // Even an uninformed search knows that a move is left to make.
        spent * self.spent + rest * self.rest.max(1)
    }
}

pub(super) struct BestFirst<'a> {
    run: &'a SearchRun<'a>,
    ranking: Priority,
    store: Store<'a>,
    frontier: Mutex<Frontier>,
}

impl<'a> BestFirst<'a> {
    pub fn new(run: &'a SearchRun<'a>, ranking: Priority) -> Result<Self, GaveUp> {
        let search = Self::empty(run, ranking);
        let (mut expander, mut satchel) = (Expander::new(run, Purpose::Proof), search.store.satchel());
        if !ranking.is_greedy() {
            expander.begin_pass(UNREACHABLE);
        }
        let priority = ranking.of(0, search.still_to_pay(expander.start()?));
        satchel.add(run, &mut expander, 0, Way::default(), priority);
        search.store.receive(&mut satchel)?;
        satchel.drain().try_for_each(|start| lock(&search.frontier).open.push(start))?;
        Ok(search)
    }

    fn empty(run: &'a SearchRun<'a>, ranking: Priority) -> Self {
        let step = if ranking.is_greedy() { Some(0) } else { run.traits.unit_costs.then_some(1) };
        Self { run, ranking, store: Store::new(run, step), frontier: Mutex::new(Frontier::new(&run.budget)) }
    }

    fn still_to_pay(&self, node: NodeView) -> Cost {
        let traits = self.run.traits;
        let one_move = Cost::from(traits.unit_costs && !traits.ends_when_stuck);
        match (self.ranking.rest > 0, traits.maximising) {
            (true, true) => node.bound(),
            (true, false) => node.bound().max(one_move),
            (false, _) => one_move,
        }
    }

    fn is_over(&self) -> bool {
        self.run.is_settled() || self.ranking.is_greedy() && self.run.best_cost().is_some()
    }

    /// The search so far, as if each priority had been a pass of iterative deepening.
    pub fn shape(&self) -> PassProfile {
        lock(&self.frontier).shape(self.store.len())
    }

    /// Searches until the run is settled or `quota` work is done. After an error it cannot go on.
    pub fn advance(&mut self, quota: u64) -> Result<(), GaveUp> {
        let (run, grain) = (self.run, self.run.pace.grain);
        let until = lock(&self.frontier).work.saturating_add(quota);
        let most_threads = if self.ranking.is_greedy() { 1 } else { run.threads() };
        while !self.is_over() {
            let mut frontier = lock(&self.frontier);
            if frontier.work >= until {
                break;
            }
            let is_large = frontier.work >= grain;
            let threads =
                if is_large { most_threads.min(1 + frontier.open.len() / run.pace.batch as usize) } else { 1 };
            // With threads left idle, it soon looks again.
            let end = if threads < most_threads { until.min(frontier.work + grain) } else { until };
            frontier.begin_turn(threads, end);
            drop(frontier);
            in_parallel(0..threads, |number| {
                Worker::new(self, number).work().inspect_err(|_| lock(&self.frontier).end_turn())
            })?;
            if lock(&self.frontier).runs_in_circles {
                // Only a cycle that gains score does that. A depth-first walk can show it.
                *self = Self::empty(run, self.ranking);
                return exhaustive::search(run);
            }
        }
        Ok(())
    }
}
