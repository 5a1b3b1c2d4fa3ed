//! Best-first search under any weighing of the cost so far against the rest. Unless it is greedy, a state is reopened
//! whenever a cheaper way to it turns up, so bounds may be inconsistent, costs negative, and threads out of step.

mod frontier;
mod queue;
mod saving;
mod small;
mod store;
mod worker;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::expander::Expander;
use super::ida::PassProfile;
use super::run::{GaveUp, SearchRun, in_parallel};
use super::{Algorithm, Weight, exhaustive};
use crate::model::threads::lock;
use crate::model::{Cost, NodeView, Purpose, UNREACHABLE};
use crate::table::Squeezer;
use frontier::Frontier;
pub(super) use small::SmallSearch;
use store::{Store, Way};
use worker::Worker;

/// A greedy search ranks a state one worse for this many moves, so that on a plateau it does not dive for ever.
const GREEDY_STRIDE: u32 = 256;

/// What states are ranked by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    /// The cost so far.
    Uniform,
    /// That plus the weighted bound.
    AStar(Weight),
    /// The estimate, or else the bound. It keeps no costs, so it serves only until there is a solution.
    Greedy,
}

impl Priority {
    pub fn a_star(run: &SearchRun) -> Self {
        Self::AStar(run.weight())
    }

    fn is_greedy(self) -> bool {
        self == Self::Greedy
    }

    fn weight(self) -> Weight {
        if let Self::AStar(weight) = self { weight } else { Weight::ONE }
    }

    fn algorithm(self) -> Algorithm {
        match self {
            Self::Uniform => Algorithm::Bfs,
            Self::AStar(_) => Algorithm::AStar,
            Self::Greedy => Algorithm::Greedy,
        }
    }

    fn of(self, way: Way, rest: Cost) -> Cost {
        let past = if self.is_greedy() { (way.depth.saturating_sub(1) / GREEDY_STRIDE).into() } else { way.spent };
        past + self.weight().times(rest)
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
        let search = Self::empty(run, ranking, run.shards(), run.word_squeezer());
        let (mut expander, mut satchel) = (Expander::new(run, Purpose::Proof), search.store.satchel());
        if !ranking.is_greedy() {
            expander.begin_pass(UNREACHABLE);
        }
        let priority = ranking.of(Way::default(), search.still_to_pay(expander.start()?));
        satchel.add(&search.store, &mut expander, 0, Way::default(), priority);
        search.store.receive(&mut satchel)?;
        satchel.drain().try_for_each(|start| lock(&search.frontier).open.push(start))?;
        Ok(search)
    }

    fn empty(run: &'a SearchRun<'a>, ranking: Priority, shards: usize, squeezer: Squeezer) -> Self {
        let step = if ranking.is_greedy() { Some(0) } else { run.traits.unit_costs.then_some(1) };
        Self {
            run,
            ranking,
            store: Store::new(run, step, shards, squeezer),
            frontier: Mutex::new(Frontier::new(&run.budget)),
        }
    }

    fn still_to_pay(&self, node: NodeView) -> Cost {
        let traits = self.run.traits;
        // Even an uninformed search knows that a move is left to make.
        let one_move = Cost::from(traits.unit_costs && !traits.ends_when_stuck);
        match (self.ranking != Priority::Uniform, traits.maximising) {
            (true, true) => node.bound(),
            (true, false) => node.bound().max(one_move),
            (false, _) => one_move,
        }
    }

    fn is_over(&self) -> bool {
        self.run.is_done() || self.ranking.is_greedy() && self.run.best_cost().is_some()
    }

    /// The search so far, as if each priority had been a pass of iterative deepening.
    pub fn shape(&self) -> PassProfile {
        lock(&self.frontier).shape(self.store.len())
    }

    /// A guess at the natural logarithm of the work needed to prove the best solution so far. There is none under a
    /// weight, where priorities are not bounds.
    pub fn forecast(&self) -> Option<f64> {
        lock(&self.frontier).passes.forecast(self.run).filter(|_| self.ranking.weight() == Weight::ONE)
    }

    pub fn search(mut self) -> Result<(), GaveUp> {
        let run = self.run;
        run.in_turns(&mut self, |search| search.advance(run.longest_turn()).map(|()| true))
    }

    /// Searches until the run is done or `quota` work is done. After an error it cannot go on.
    pub fn advance(&mut self, quota: u64) -> Result<(), GaveUp> {
        let (run, grain) = (self.run, self.run.pace.grain);
        run.enter(self.ranking.algorithm().name());
        let until = lock(&self.frontier).work.saturating_add(quota);
        let most_threads = if self.ranking.is_greedy() { 1 } else { run.threads() };
        let may_defer = !run.traits.maximising && run.problem.defers_bounds();
        while !self.is_over() {
            let mut frontier = lock(&self.frontier);
            if frontier.work >= until {
                break;
            }
            let is_large = frontier.work >= grain;
            let threads =
                if is_large { most_threads.min(1 + frontier.open.len() / run.pace.batch as usize) } else { 1 };
            // Deferring stores the children that a bound would drop, which pays only if many others are repeats.
            let defers = is_large && may_defer && 3 * self.store.repeats.load(Relaxed) as u64 > frontier.work;
            // With threads left idle, it soon looks again.
            let length = if threads < most_threads {
                grain
            } else if may_defer {
                frontier.work.max(grain)
            } else {
                u64::MAX
            };
            let end = until.min(frontier.work.saturating_add(length));
            frontier.begin_turn(threads, end);
            drop(frontier);
            in_parallel(0..threads, |number| Worker::new(self, number, defers).work())?;
            if lock(&self.frontier).runs_in_circles {
                // Only a cycle that gains score does that. A depth-first walk can show it.
                *self = Self::empty(run, self.ranking, 1, run.word_squeezer());
                lock(&self.frontier).is_whole = false;
                return exhaustive::search(run);
            }
        }
        Ok(())
    }
}
