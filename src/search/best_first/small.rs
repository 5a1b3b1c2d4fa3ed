//! A* for a best score, while the search is small.
//!
//! A* expands a quarter fewer states than branch and bound, but [`BestFirst`](super::BestFirst) can spend more on
//! keeping a state than on expanding it. This has one thread and keeps little: children stay where the model wrote
//! them, and are looked up only when their turn comes. A state that is reached more cheaply is expanded again.

use std::hint::select_unpredictable;

use crate::model::{Cost, Head, Model, Nodes, Outcome, Purpose, Request, UNBOUNDED, UNREACHABLE};
use crate::search::meter::Meter;
use crate::search::path::Retracer;
use crate::search::run::{GaveUp, SearchRun};
use crate::search::{Algorithm, Replacement, Weight};
use crate::table::{hash, same};

/// The totals between the bound and the best solution are shared among at most this many buckets.
const BUCKETS: u64 = 1024;
/// Nodes whose look-ups overlap.
const BATCH: usize = 64;
/// With four slots a state, under one in a hundred is expanded again for having been written over.
const SLOTS_PER_STATE: usize = 4;
/// About a hundredth of a second's worth, which is all that a larger search loses here.
const MOST_BYTES: usize = 8 << 20;
/// It seldom improves the solution before it ends, so it takes only one part in this many of any limit.
const LIMIT_SHARE: u32 = 8;
const START: u32 = 0;
const NO_NODE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Links {
    parent: u32,
    /// In the same bucket.
    next: u32,
}

pub(in crate::search) struct SmallSearch<'a> {
    run: &'a SearchRun<'a>,
    model: Box<dyn Model + 'a>,
    meter: Meter<'a>,
    /// Every node made, with the cost of the whole way to it, and its depth in place of its guides.
    nodes: Nodes,
    links: Vec<Links>,
    /// The newest node of each bucket. Those before `level` are empty.
    buckets: Vec<u32>,
    level: usize,
    /// The least total of the first bucket, and the binary logarithm of a bucket's width.
    base: Cost,
    shift: u32,
    /// By hash, the node last expanded, or else the start.
    slots: Vec<u32>,
}

impl<'a> SmallSearch<'a> {
    /// It cannot show a cycle or be saved, and has no use for some hints and for the table's settings.
    pub fn suits(run: &SearchRun) -> bool {
        let (traits, settings) = (run.traits, run.settings);
        let is_table_usual =
            settings.table && settings.table_bytes.is_none() && settings.replacement == Replacement::default();
        (traits.maximising && traits.acyclic && run.bound() > UNBOUNDED)
            && !(traits.ordered || traits.commutes || traits.symmetric)
            && (is_table_usual && settings.keeper.is_none() && settings.weight == Weight::ONE)
    }

    /// Improves on the run's solution, if it has one, until the run is done or the search is no longer small.
    pub fn search(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
        if run.is_done() || run.best_cost().is_none() {
            return Ok(());
        }
        run.set_at_work(Algorithm::AStar);
        run.enter(Algorithm::AStar.name());
        let mut search = Self::new(run)?;
        let result = match run.traits.state_words {
            1 => search.take_batches::<1>(),
            2 => search.take_batches::<2>(),
            3 => search.take_batches::<3>(),
            4 => search.take_batches::<4>(),
            _ => search.take_batches::<0>(),
        };
        run.record(|stats| search.model.drain_cuts(&mut stats.cuts));
        result
    }

    fn new(run: &'a SearchRun<'a>) -> Result<Self, GaveUp> {
        let (mut model, mut nodes) = (run.model(Purpose::Proof), Nodes::new(run.traits));
        model.begin_pass(UNREACHABLE);
        model.start(&mut nodes)?;
        // What hints make of the start has been counted once already.
        model.drain_cuts(&mut Vec::new());
        nodes.record_mut(START as usize)[Head::GUIDES] = 0;
        let span = run.ceiling().abs_diff(run.bound());
        let shift = u64::BITS - (span / BUCKETS).leading_zeros();
        Ok(Self {
            run,
            model,
            meter: Meter::new(run),
            nodes,
            links: vec![Links { parent: NO_NODE, next: NO_NODE }],
            buckets: vec![NO_NODE; (span >> shift) as usize + 1],
            level: 0,
            base: run.bound(),
            shift,
            slots: vec![START; run.pace.batch.next_power_of_two() as usize * SLOTS_PER_STATE],
        })
    }

    /// `WORDS` is the length of a state, or 0 for any.
    fn take_batches<const WORDS: usize>(&mut self) -> Result<(), GaveUp> {
        let run = self.run;
        let words = if WORDS == 0 { run.traits.state_words } else { WORDS };
        let most_bytes = MOST_BYTES.min(run.budget.limit() / LIMIT_SHARE as usize);
        let most_expanded = run.settings.node_limit.unwrap_or(u64::MAX) / u64::from(LIMIT_SHARE);
        let (stop, mut lease) = (run.stop.share(1.0 / f64::from(LIMIT_SHARE)), run.budget.empty_lease());
        let mut batch = [START; BATCH];
        self.expand(START)?;
        while !run.is_done() {
            let (bytes, expanded) = (self.nodes.len() * self.nodes.stride() * 8, self.meter.expanded());
            let held =
                self.nodes.buffer().len() * 8 + self.links.capacity() * size_of::<Links>() + self.slots.len() * 4;
            if bytes > most_bytes || expanded > most_expanded || lease.cover(held).is_err() || stop.check().is_err() {
                break;
            }
            if expanded as usize * SLOTS_PER_STATE > self.slots.len() {
                self.add_slots(words);
            }
            let taken = self.take(&mut batch);
            let kept = self.drop_repeats(&mut batch[..taken], words);
            batch[..kept].iter().try_for_each(|&node| self.expand(node))?;
        }
        Ok(())
    }

    /// Fills `batch` from the first bucket that has nodes, and gives their number.
    #[inline(always)]
    fn take(&mut self, batch: &mut [u32; BATCH]) -> usize {
        let Some(empty) = self.buckets[self.level..].iter().position(|&node| node != NO_NODE) else {
            self.run.prove(UNREACHABLE);
            return 0;
        };
        if empty > 0 {
            self.level += empty;
            self.run.prove(self.base + ((self.level as Cost) << self.shift));
        }
        let (newest, mut taken) = (&mut self.buckets[self.level], 0);
        while *newest != NO_NODE && taken < BATCH {
            self.nodes.prefetch(*newest as usize);
            batch[taken] = std::mem::replace(newest, self.links[*newest as usize].next);
            taken += 1;
        }
        if self.run.is_done() { 0 } else { taken }
    }

    /// Keeps at the front of `batch` those whose states are not known to be expanded as cheaply, and gives their number.
    /// It has no branch that depends on a state.
    #[inline(always)]
    fn drop_repeats(&mut self, batch: &mut [u32], words: usize) -> usize {
        let (nodes, mut places, mut kept) = (&self.nodes, [0; BATCH], 0);
        for (place, &node) in places.iter_mut().zip(&*batch) {
            *place = hash(state(nodes, node, words)) as usize & (self.slots.len() - 1);
            nodes.prefetch(self.slots[*place] as usize);
        }
        for (number, &place) in places[..batch.len()].iter().enumerate() {
            let (node, rival) = (batch[number], self.slots[place]);
            let is_repeat = same(state(nodes, node, words), state(nodes, rival, words))
                & (nodes.get(rival as usize).cost() <= nodes.get(node as usize).cost());
            self.slots[place] = select_unpredictable(is_repeat, rival, node);
            batch[kept] = node;
            kept += usize::from(!is_repeat);
        }
        kept
    }

    #[inline(always)]
    fn add_slots(&mut self, words: usize) {
        let count = 4 * self.slots.len();
        let (mut old, mut used) = (std::mem::replace(&mut self.slots, vec![START; count]), 0);
        for place in 0..old.len() {
            old[used] = old[place];
            used += usize::from(old[place] != START);
        }
        for &node in &old[..used] {
            self.slots[hash(state(&self.nodes, node, words)) as usize & (count - 1)] = node;
        }
    }

    #[inline(always)]
    fn expand(&mut self, node: u32) -> Result<(), GaveUp> {
        let view = self.nodes.get(node as usize);
        let (spent, depth, first) = (view.cost(), view.record[Head::GUIDES], self.nodes.len());
        self.meter.charge(depth as usize)?;
        let budget = self.run.ceiling() - spent;
        let expansion = self.model.expand(&mut self.nodes, Request { budget, ..Request::all(node as usize) })?;
        self.meter.generated += expansion.generated;
        let mut ending = expansion.finish.unwrap_or(UNREACHABLE);
        for child in first..self.nodes.len() {
            let (view, mut next) = (self.nodes.get(child), NO_NODE);
            let cost = view.cost();
            if view.outcome() == Outcome::Goal {
                ending = ending.min(cost);
            } else {
                // A bound may be weaker than its parent's.
                let bucket = ((spent + cost + view.bound() - self.base) >> self.shift).max(self.level as Cost);
                next = std::mem::replace(&mut self.buckets[bucket as usize], child as u32);
            }
            self.links.push(Links { parent: node, next });
            let record = self.nodes.record_mut(child);
            (record[Head::COST], record[Head::GUIDES]) = ((spent + cost) as u64, depth + 1);
        }
        if ending <= budget { self.offer(node) } else { Ok(()) }
    }

    /// Offers the game that ends just after `last`.
    #[cold]
    fn offer(&self, last: u32) -> Result<(), GaveUp> {
        let parent = |&node: &u32| (node != START).then(|| self.links[node as usize].parent);
        let way: Vec<_> = std::iter::successors(Some(last), parent).collect();
        let mut replay = Retracer::new(self.run, Purpose::Proof)?;
        replay.follow(way.iter().rev().skip(1).map(|&node| self.nodes.get(node as usize).state()))?;
        replay.finish(&self.meter)
    }
}

/// Where `words` is a constant, hashing and comparing this need no loop.
#[inline(always)]
fn state(nodes: &Nodes, node: u32, words: usize) -> &[u64] {
    &nodes.get(node as usize).record[Head::WORDS..][..words]
}
