//! Best-first search under any weighing of the cost so far against the rest. Unless it is greedy, a state is reopened
//! whenever a cheaper way to it turns up, so bounds may be inconsistent and costs negative.

use std::cmp::Reverse;

use super::exhaustive;
use super::expander::Expander;
use super::meter::Meter;
use super::path::Retracer;
use super::queue::{Queue, Queued};
use super::reached::Reached;
use super::run::{GaveUp, SearchRun};
use crate::model::{Cost, NodeView, Outcome, Purpose, UNREACHABLE};
use crate::table::hash;

/// The data beside a state: the least cost of reaching it, and its depth over its parent's index.
const SPENT: usize = 0;
const LINK: usize = 1;

/// A greedy search ranks a state one worse for this many moves, so that on a plateau it does not dive for ever.
const GREEDY_STRIDE: usize = 256;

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
}

pub(super) struct BestFirst<'a> {
    run: &'a SearchRun<'a>,
    ranking: Priority,
    reached: Reached<'a>,
    open: Queue,
    /// For each child being dealt with: its number, its hash, and what is taken to be left to pay.
    children: Vec<(usize, u64, Cost)>,
}

impl<'a> BestFirst<'a> {
    pub fn new(run: &'a SearchRun<'a>, ranking: Priority) -> Result<Self, GaveUp> {
        let (reached, open) = (Reached::new(run, 2), Queue::new(&run.budget));
        let mut search = Self { run, ranking, reached, open, children: Vec::new() };
        let mut expander = Expander::new(run, Purpose::Proof);
        if !search.is_greedy() {
            expander.begin_pass(UNREACHABLE);
        }
        expander.start()?;
        search.reached.sift(&mut expander, Some(0))?;
        let start = expander.child(0);
        search.reached.insert(start.state(), hash(start.state()))?;
        search.open.push(Queued { priority: search.priority(0, search.still_to_pay(start)), spent: 0, state: 0 })?;
        Ok(search)
    }

    fn is_greedy(&self) -> bool {
        self.ranking.spent == 0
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

    fn priority(&self, spent: Cost, rest: Cost) -> Cost {
        // Even an uninformed search knows that a move is left to make.
        spent * self.ranking.spent + rest * self.ranking.rest.max(1)
    }

    /// Searches until the run is settled or `quota` work is done. After an error it cannot go on.
    pub fn advance(&mut self, quota: u64) -> Result<(), GaveUp> {
        let run = self.run;
        let mut expander = Expander::new(run, Purpose::Proof);
        // A proof's model leaves estimates out.
        let mut guide = (self.is_greedy() && run.traits.estimated).then(|| Expander::unobserved(run, Purpose::Guided));
        // An optimal solution passes through a queued state, whose priority is at most this many times the optimum.
        let (mut proved, inflation) = (run.bound(), self.ranking.spent.max(self.ranking.rest));
        while expander.meter.work() < quota && !(self.is_greedy() && run.best_cost().is_some()) {
            let Some(entry) = self.open.peek() else {
                run.prove(UNREACHABLE);
                break;
            };
            if entry.priority > proved && !self.is_greedy() {
                proved = entry.priority;
                run.prove(proved / inflation);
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
            if depth >= self.reached.states.len() || !self.expand(&mut expander, guide.as_mut(), entry, depth)? {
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
        guide: Option<&mut Expander>,
        entry: Queued,
        depth: usize,
    ) -> Result<bool, GaveUp> {
        let (run, is_greedy) = (self.run, self.is_greedy());
        let (budget, parent) = (run.ceiling() - entry.spent, self.reached.states.get(entry.state));
        let mut ending = expander.expand(parent, depth, budget)?.finish.unwrap_or(UNREACHABLE);
        self.reached.sift(expander, (!is_greedy).then_some(entry.spent))?;
        self.children.clear();
        for (number, child) in expander.children().enumerate() {
            if child.outcome() == Outcome::Goal {
                ending = ending.min(child.cost());
            } else {
                let hash = hash(child.state());
                self.reached.states.prefetch_slot(hash);
                self.children.push((number, hash, self.still_to_pay(child)));
            }
        }
        if ending <= budget && !self.offer(entry.state, &expander.meter)? {
            return Ok(false);
        }
        if is_greedy {
            self.rank_greedily(expander, guide, entry.state, depth)?;
        }
        self.children.iter().for_each(|&(_, hash, _)| self.reached.states.prefetch_match(hash));
        for &(number, hash, rest) in &self.children {
            let child = expander.child(number);
            let spent = if is_greedy { 0 } else { entry.spent + child.cost() };
            if spent + rest > run.ceiling() {
                continue;
            }
            let priority = self.priority(spent, rest);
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

    /// Puts estimates in the place of bounds, and the most favoured move last, where the queue will take it first.
    fn rank_greedily(
        &mut self,
        expander: &Expander,
        guide: Option<&mut Expander>,
        parent: u32,
        depth: usize,
    ) -> Result<(), GaveUp> {
        if let Some(guide) = guide {
            guide.expand_uncounted(self.reached.states.get(parent), UNREACHABLE)?;
            let mut guessed = guide.children();
            for (number, _, rest) in &mut self.children {
                let twin = guessed.find(|twin| twin.state() == expander.child(*number).state());
                *rest = twin.map_or(*rest, |twin| twin.estimate().into());
            }
        }
        self.children.iter_mut().for_each(|(_, _, rest)| *rest += (depth / GREEDY_STRIDE) as Cost);
        self.children.sort_unstable_by_key(|&(number, ..)| (expander.child(number).order(), Reverse(number)));
        Ok(())
    }

    /// Offers the game that ends just after `last`. Returns false if the links to parents run in a circle.
    fn offer(&self, last: u32, meter: &Meter) -> Result<bool, GaveUp> {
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
        replay.finish(meter)?;
        Ok(true)
    }
}
