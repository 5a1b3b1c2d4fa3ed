//! One thread of a best-first search: it takes a batch of states, expands them, and queues the children that are new.

use std::cmp::Reverse;

use super::BestFirst;
use super::queue::Queued;
use super::store::{Satchel, StoredId, Way};
use crate::model::threads::{lock, lock_briefly};
use crate::model::{Cost, Outcome, Purpose, UNREACHABLE};
use crate::search::expander::Expander;
use crate::search::path::Retracer;
use crate::search::run::GaveUp;

pub(super) struct Worker<'s, 'a> {
    search: &'s BestFirst<'a>,
    number: usize,
    expander: Expander<'a>,
    /// For a greedy search's estimates, which a proof's model leaves out.
    guide: Option<Expander<'a>>,
    /// Present if `expander` leaves out the bounds, which are then found only for the children that the store accepts.
    bounder: Option<Expander<'a>>,
    satchel: Satchel,
    /// For each open child of the state in hand: its number, and what is taken to be left to pay.
    children: Vec<(usize, Cost)>,
}

impl<'s, 'a> Worker<'s, 'a> {
    pub fn new(search: &'s BestFirst<'a>, number: usize, defers_bounds: bool) -> Self {
        let run = search.run;
        let is_guided = search.ranking.is_greedy() && run.traits.estimated;
        let guide = is_guided.then(|| Expander::unobserved(run, Purpose::Guided));
        let bounder = (defers_bounds && !is_guided).then(|| Expander::new(run, Purpose::Bounding));
        let expander = Expander::new(run, if bounder.is_some() { Purpose::Unbounded } else { Purpose::Proof });
        Self { search, number, expander, guide, bounder, satchel: search.store.satchel(), children: Vec::new() }
    }

    /// Goes on until the turn is over.
    pub fn work(mut self) -> Result<(), GaveUp> {
        let mut batch = Vec::new();
        self.take_batches(&mut batch).inspect_err(|why| {
            let mut frontier = lock(&self.search.frontier);
            frontier.end_turn();
            // What it was doing must be done again by a search that goes on from a snapshot.
            let is_kept = why.is_pause() && self.search.run.settings.keeper.is_some();
            frontier.is_whole &=
                is_kept && self.satchel.drain().chain(batch).all(|entry| frontier.open.push(entry).is_ok());
        })
    }

    fn take_batches(&mut self, batch: &mut Vec<Queued>) -> Result<(), GaveUp> {
        let BestFirst { run, store, .. } = self.search;
        let (words, mut lease) = (run.traits.state_words, run.budget.empty_lease());
        let mut told = (0, 0);
        loop {
            self.exchange(&mut told, batch)?;
            if batch.is_empty() {
                return Ok(());
            }
            store.fetch(batch, &mut self.satchel)?;
            let fetched = std::mem::take(&mut self.satchel.fetched);
            for (place, (&entry, state)) in batch.iter().zip(fetched.chunks_exact(words)).enumerate() {
                if let Some(depth) = self.satchel.depths[place]
                    && !run.is_settled()
                    && !self.expand(entry, state, depth)?
                {
                    let mut frontier = lock(&self.search.frontier);
                    frontier.runs_in_circles = true;
                    frontier.end_turn();
                    return Ok(());
                }
            }
            self.satchel.fetched = fetched;
            lease.cover(self.satchel.bytes())?;
            store.receive(&mut self.satchel)?;
            self.bound_accepted()?;
        }
    }

    /// Should this be stopped, the arrivals that are left keep a priority that is too low, and so still true.
    fn bound_accepted(&mut self) -> Result<(), GaveUp> {
        let (search, Some(bounder)) = (self.search, &mut self.bounder) else { return Ok(()) };
        self.satchel.rank_accepted(&search.store, |state, way| {
            bounder.expand_uncounted(state, search.run.ceiling() - way.spent)?;
            Ok(bounder.children().next().map(|node| search.ranking.of(way, search.still_to_pay(node))))
        })
    }

    /// Queues what the last batch led to, and takes the next. `told` is what the frontier knows of this thread's meter.
    fn exchange(&mut self, told: &mut (u64, u64), batch: &mut Vec<Queued>) -> Result<(), GaveUp> {
        let (search, meter) = (self.search, &self.expander.meter);
        let (run, ranking, mut frontier) = (search.run, search.ranking, lock_briefly(&search.frontier));
        self.satchel.drain().try_for_each(|entry| frontier.open.push(entry))?;
        let before = std::mem::replace(told, (meter.work(), meter.expanded()));
        frontier.work += told.0 - before.0;
        frontier.expanded += told.1 - before.1;
        // An optimal solution passes through a state that is left.
        match frontier.hand_back(self.number) {
            // A greedy search that has found a solution has not tried the cheaper ways to the states on it.
            Some(UNREACHABLE) if !search.is_over() => run.prove(UNREACHABLE),
            Some(least) if !ranking.is_greedy() => run.prove(ranking.weight().bound_from(least)),
            _ => {}
        }
        if search.is_over() {
            frontier.end_turn();
        }
        let highest = if ranking.is_greedy() { UNREACHABLE } else { run.ceiling() };
        frontier.take(self.number, highest, (!ranking.is_greedy()).then_some(run.pace), batch);
        Ok(())
    }

    /// Returns false if the links to parents run in a circle.
    fn expand(&mut self, entry: Queued, state: &[u64], depth: u32) -> Result<bool, GaveUp> {
        let (search, run, ranking) = (self.search, self.search.run, self.search.ranking);
        let budget = run.ceiling() - entry.spent;
        let mut ending = self.expander.expand(state, depth as usize, budget)?.finish.unwrap_or(UNREACHABLE);
        self.children.clear();
        for (number, child) in self.expander.children().enumerate() {
            if child.outcome() == Outcome::Goal {
                ending = ending.min(child.cost());
            } else {
                self.children.push((number, search.still_to_pay(child)));
            }
        }
        if self.is_too_long(depth as usize) || ending <= budget && !self.offer(entry.state)? {
            return Ok(false);
        }
        if ranking.is_greedy() {
            self.rank_greedily(state)?;
        }
        for &(number, rest) in &self.children {
            let spent = if ranking.is_greedy() { 0 } else { entry.spent + self.expander.child(number).cost() };
            if spent + rest <= run.ceiling() {
                let way = Way { spent, depth: depth + 1, parent: entry.state };
                self.satchel.add(&search.store, &mut self.expander, number, way, ranking.of(way, rest));
            }
        }
        Ok(true)
    }

    /// Whether a best way of so many moves must go round a cycle that gains score.
    fn is_too_long(&self, moves: usize) -> bool {
        self.search.run.traits.maximising && moves >= self.search.store.len()
    }

    /// Puts estimates in the place of bounds, and the most favoured move last, where the queue will take it first.
    fn rank_greedily(&mut self, parent: &[u64]) -> Result<(), GaveUp> {
        let expander = &self.expander;
        if let Some(guide) = &mut self.guide {
            guide.expand_uncounted(parent, UNREACHABLE)?;
            let mut guessed = guide.children();
            for (number, rest) in &mut self.children {
                let twin = guessed.find(|twin| twin.state() == expander.child(*number).state());
                *rest = twin.map_or(*rest, |twin| twin.estimate().into());
            }
        }
        self.children.sort_unstable_by_key(|&(number, _)| (expander.child(number).order(), Reverse(number)));
        Ok(())
    }

    /// Offers the game that ends just after `last`. Returns false if the links to parents run in a circle.
    /// Other threads may change the links meanwhile, but only to cheaper ones.
    fn offer(&self, mut last: StoredId) -> Result<bool, GaveUp> {
        let mut chain = Vec::new();
        while let (state, Way { depth: 1.., parent, .. }) = self.search.store.get(last) {
            if self.is_too_long(chain.len()) {
                return Ok(false);
            }
            chain.push(state);
            last = parent;
        }
        let mut replay = Retracer::new(self.search.run, Purpose::Proof)?;
        replay.follow(chain.iter().rev().map(Vec::as_slice))?;
        replay.finish(&self.expander.meter)?;
        Ok(true)
    }
}
