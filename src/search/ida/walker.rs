//! One thread's depth-first walk through a pass: the hot loop.
//!
//! Every value here is a true lower bound, whatever was skipped:
//! - A state on the path, reached at cost `g`, is worth at least the start's proved bound less `g`.
//! - A move skipped because it commutes leads where an earlier sibling's search has been.
//!
//! Under a weight, each is at most the weight times the truth.
//!
//! Such bounds can be too weak to cut a state off when the pass meets it again. The table then records the visit
//! instead, which is good only for that pass and for arrivals that cost no less.
//!
//! A true bound holds for every image. The visit of an image cuts on the terms of [`reached`](crate::search::reached),
//! so a state that a free move reaches is its own key. A maximising search needs no such care: with no cycles, a
//! finished visit has left nothing to the path.

use std::hint::select_unpredictable;

use super::dive::{DEEPEST, Dive, Dived};
use super::lookahead::{Leeway, Lookahead};
use super::probing::Probing;
use super::stack::{PathFrame, Stack};
use super::tasks::Tasks;
use crate::model::{Cost, Head, Model, Outcome, Request, UNREACHABLE};
use crate::search::TableStats;
use crate::search::meter::Meter;
use crate::search::path;
use crate::search::run::{GaveUp, SearchRun};
use crate::table::{Fact, Stored, TranspositionTable, hash, same};

/// What stays the same throughout a pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub threshold: Cost,
    /// The bound on the start when the pass began.
    pub proved: Cost,
    pub number: u8,
    /// Look for each state on the path.
    pub tracked: bool,
    /// How far past the threshold to [look ahead](super::lookahead), or 0.
    pub step: Cost,
}

/// The terms of one stretch of walking.
#[derive(Clone, Copy)]
pub(super) struct Shift<'a> {
    pub run: &'a SearchRun<'a>,
    pub plan: Plan,
    pub table: Option<&'a TranspositionTable>,
    /// Present when other threads are walking too.
    pub tasks: Option<&'a Tasks>,
    /// Pause after this much work, or once this many new states were stored.
    pub quota: u64,
    pub table_room: u64,
    /// Split a task that has taken this much work.
    pub grain: u64,
}

impl Shift<'_> {
    fn dives(&self) -> bool {
        let traits = self.run.traits;
        traits.unit_costs && !(traits.ordered || traits.commutes || traits.ends_when_stuck || self.plan.tracked)
    }
}

/// Counts for the driver to collect.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TableTraffic {
    pub table: TableStats,
    /// Stores of states that the table did not hold.
    pub novel: u64,
}

/// Aligned so that two threads' walkers share no cache line.
#[repr(align(128))]
pub(super) struct PassWalker {
    pub stack: Stack,
    /// The least total at which this pass cut anything off.
    pub frontier: Cost,
    pub tally: TableTraffic,
    probing: Probing,
    dive: Dive,
    lookahead: Lookahead,
    leeway: Leeway,
    /// The meter's reading at the last checkpoint.
    checked: u64,
    threshold: Cost,
    /// Done in earlier shifts.
    work: u64,
}

impl PassWalker {
    pub fn new(run: &SearchRun) -> Self {
        let stack = Stack::new(run.traits, &run.budget);
        Self {
            stack,
            frontier: UNREACHABLE,
            tally: TableTraffic::default(),
            probing: Probing::default(),
            dive: Dive::new(),
            lookahead: Lookahead::default(),
            leeway: Leeway::default(),
            checked: 0,
            threshold: 0,
            work: 0,
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.stack.frames.is_empty()
    }

    /// Walks until the pass is over or it is time to pause. It can go on after running out of memory.
    pub fn work(&mut self, shift: &Shift, model: &mut dyn Model) -> Result<(), GaveUp> {
        let mut meter = Meter::new(shift.run);
        self.checked = u64::MAX;
        let result = self.take_tasks(shift, model, &mut meter);
        self.work += meter.work();
        shift.run.record(|stats| model.drain_cuts(&mut stats.cuts));
        result
    }

    fn take_tasks(&mut self, shift: &Shift, model: &mut dyn Model, meter: &mut Meter) -> Result<(), GaveUp> {
        self.threshold = shift.plan.threshold.min(shift.run.ceiling());
        while self.is_busy() || shift.tasks.is_some_and(|tasks| tasks.take(&mut self.stack, shift.plan.tracked)) {
            match shift.run.traits.state_words {
                1 => self.walk::<1>(shift, model, meter),
                2 => self.walk::<2>(shift, model, meter),
                3 => self.walk::<3>(shift, model, meter),
                4 => self.walk::<4>(shift, model, meter),
                _ => self.walk::<0>(shift, model, meter),
            }?;
            if self.is_busy() {
                break;
            }
            shift.tasks.inspect(|tasks| tasks.finish_one());
        }
        Ok(())
    }

    /// Returns when the task is done or paused. `WORDS` is the length of a state, or 0 for any.
    #[inline(never)]
    fn walk<const WORDS: usize>(
        &mut self,
        shift: &Shift,
        model: &mut dyn Model,
        meter: &mut Meter,
    ) -> Result<(), GaveUp> {
        let traits = shift.run.traits;
        let words = if WORDS == 0 { traits.state_words } else { WORDS };
        let Plan { proved, tracked, .. } = shift.plan;
        let ordered = traits.ordered || traits.commutes;
        let sorted = ordered || !traits.unit_costs;
        let dives = shift.dives();
        loop {
            let depth = self.stack.frames.len() - 1;
            let top = &mut self.stack.frames[depth];
            if top.next == top.end {
                let frame = *top;
                if depth < self.stack.route.len() {
                    self.stack.frames.clear();
                    return Ok(());
                }
                self.stack.frames.truncate(depth);
                let node = self.stack.nodes.get(frame.node);
                let cost = node.cost();
                if tracked {
                    self.stack.unlink(hash(&node.record[Head::WORDS..][..words]), frame.chain);
                }
                self.leave(shift, &frame, cost, depth - 1, words, meter);
                continue;
            }
            let (index, end) = (top.next, top.end);
            if (meter.claimed != self.checked || end > self.stack.watermark) && !self.checkpoint(shift, meter)? {
                return Ok(());
            }
            let top = &mut self.stack.frames[depth];
            top.next += 1;
            let node = self.stack.nodes.get(index);
            let (cost, bound) = (node.cost(), node.bound());
            let spent = top.spent + cost;
            let budget = self.threshold - spent;
            if bound > budget {
                top.least = top.least.min(cost + bound);
                self.frontier = self.frontier.min(spent + bound);
                continue;
            }
            if node.outcome() == Outcome::Goal {
                top.least = top.least.min(cost);
                if !self.solved(shift, meter, [index], spent)? {
                    return Ok(());
                }
                continue;
            }
            let mut known = bound.max(proved - spent);
            let state = &node.record[Head::WORDS..][..words];
            let state_hash = if tracked { hash(state) } else { 0 };
            if tracked && let Some(earlier) = self.stack.find(state, state_hash) {
                if traits.maximising {
                    path::refuse_cycle(&self.stack.steps([index]))?;
                }
                self.settle(depth, cost + earlier.known.max(known));
                continue;
            }
            let slack = budget - bound;
            let (probed, mut key_hash) = ((slack >= self.probing.least_slack).then_some(slack.min(255) as u8), 0);
            if probed.is_none() && dives && depth > 0 && budget + self.leeway.margin < DEEPEST as Cost {
                self.stack.nodes.truncate(end);
                if !self.dive(shift, model, meter, index)? {
                    return Ok(());
                }
                continue;
            }
            if probed.is_some() {
                self.probing.class(slack).probes += 1;
            }
            if let (Some(_), Some(table)) = (probed, shift.table) {
                let merges = traits.symmetric && (traits.maximising || traits.advances(cost));
                let key =
                    if traits.symmetric { hold(&mut self.stack.keys, depth, state, merges, model) } else { state };
                // Its length is then a constant, so hashing and comparing need no loop.
                let key = &key[..words];
                key_hash = if tracked && !traits.symmetric { state_hash } else { hash(key) };
                let mut seen = false;
                match table.probe(key, key_hash) {
                    None => {}
                    Some(Fact::Hopeless) => known = UNREACHABLE,
                    Some(Fact::AtLeast(least)) => known = known.max(least),
                    Some(Fact::Visited { pass, spent: earlier, by_image }) => {
                        known = known.max(proved - earlier);
                        seen = pass == shift.plan.number && earlier + Cost::from(by_image && !merges) <= spent;
                    }
                }
                self.tally.table.probes += 1;
                if seen || known > budget {
                    self.probing.class(slack).hits += 1;
                    self.tally.table.hits += 1;
                    if !seen {
                        self.frontier = self.frontier.min(spent + known);
                    }
                    self.settle(depth, cost + known);
                    continue;
                }
            }

            let work_before = self.work + meter.work();
            meter.charge(depth)?;
            self.stack.nodes.truncate(end);
            let top = &self.stack.frames[depth];
            let parent = (depth > 0 && !traits.maximising).then_some(top.node);
            let expansion =
                model.expand(&mut self.stack.nodes, Request { node: index, parent, budget, commute: top.commutes })?;
            meter.generated += expansion.generated;
            self.frontier = self.frontier.min(spent + expansion.rejected);
            let mut least = expansion.rejected.min(expansion.undo + top.known.max(0));
            if expansion.commuted {
                least = least.min(top.least - cost);
            }
            let mut go_on = true;
            if let Some(finish) = expansion.finish {
                least = least.min(finish);
                self.frontier = self.frontier.min(spent + finish);
                go_on = finish > budget || self.solved(shift, meter, [index], spent + finish)?;
            }
            let looks_up = probed.is_some() && !traits.symmetric;
            let sifts = looks_up && self.probing.sifts && !tracked;
            if sifts {
                let dropped = self.sift(shift, end, budget, words);
                least = least.min(dropped);
                self.frontier = self.frontier.min(spent + dropped);
            }
            let commutes = traits.commutes && !expansion.restricted;
            let (next, end) = (end, self.stack.nodes.len());
            let mut frame = PathFrame {
                node: index,
                next,
                end,
                spent,
                known,
                least,
                work_before,
                key_hash,
                chain: 0,
                probed,
                commutes,
            };
            if next == end {
                self.leave(shift, &frame, cost, depth, words, meter);
            } else {
                if looks_up && !sifts {
                    self.prefetch(shift, next, budget, words);
                }
                if sorted && end - next > 1 {
                    self.stack.sort(next, ordered);
                }
                if tracked {
                    frame.chain = self.stack.link(state_hash);
                }
                self.stack.frames.push(frame);
            }
            if !go_on {
                return Ok(());
            }
        }
    }

    /// Searches below a child of the top frame with no frames. Returns whether to go on.
    #[inline(always)]
    fn dive(&mut self, shift: &Shift, model: &mut dyn Model, meter: &mut Meter, node: usize) -> Result<bool, GaveUp> {
        let depth = self.stack.frames.len() - 1;
        loop {
            let budget = self.threshold - depth as Cost;
            let top = Request { node, parent: Some(self.stack.frames[depth].node), budget, commute: false };
            match self.dive.search(&mut self.stack.nodes, model, meter, top, depth, self.leeway)? {
                Dived::Failed(least) => {
                    self.frontier = self.frontier.min(depth as Cost + least);
                    // Undoing a move wastes two, on top of a total that is proved to be the threshold or more.
                    self.settle(depth, 1 + least.min(budget + 2));
                    return Ok(true);
                }
                Dived::Solved(below) => {
                    let last: Vec<_> = [node].into_iter().chain(below.iter().map(|&node| node as usize)).collect();
                    let total = depth + below.len();
                    if !self.solved(shift, meter, last, total as Cost)? {
                        return Ok(false);
                    }
                    // It lay past the threshold, so the rest of the subtree has yet to be ruled out.
                    self.leeway.margin = 0;
                    self.stack.nodes.truncate(self.stack.frames[depth].end);
                }
            }
        }
    }

    /// Records that a move from the frame at `level` is done with, and that it costs at least `value` in all.
    #[inline(always)]
    fn settle(&mut self, level: usize, value: Cost) {
        let least = &mut self.stack.frames[level].least;
        *least = value.min(*least);
    }

    /// Passes what was learnt of a finished node to its parent and to the table.
    #[inline(always)]
    fn leave(&mut self, shift: &Shift, frame: &PathFrame, cost: Cost, depth: usize, words: usize, meter: &Meter) {
        let value = frame.least.max(frame.known);
        self.settle(depth, cost + value);
        let Some(slack) = frame.probed else { return };
        let effort = self.work + meter.work() - frame.work_before;
        self.probing.class(slack.into()).work += effort;
        let Some(table) = shift.table else { return };
        let (symmetric, state) =
            (shift.run.traits.symmetric, &self.stack.nodes.get(frame.node).record[Head::WORDS..][..words]);
        let key = if symmetric { &self.stack.keys[depth * words..][..words] } else { state };
        let fact = if value > UNREACHABLE / 2 {
            Fact::Hopeless
        } else if value > self.threshold - frame.spent {
            Fact::AtLeast(value)
        } else {
            Fact::Visited { pass: shift.plan.number, spent: frame.spent, by_image: symmetric && !same(key, state) }
        };
        let stored = table.store(key, frame.key_hash, fact, effort, shift.tasks.is_some());
        self.tally.table.stores += u64::from(stored != Stored::Not);
        self.tally.table.evictions += u64::from(stored == Stored::OverAnother);
        self.tally.novel += u64::from(matches!(stored, Stored::InEmptyPlace | Stored::OverAnother));
    }

    /// Drops the children from `first` on that the table puts over budget, and gives their least cost plus bound.
    /// It has no branch that depends on the table, so the look-ups overlap.
    #[inline(always)]
    fn sift(&mut self, shift: &Shift, first: usize, budget: Cost, words: usize) -> Cost {
        let Some(table) = shift.table else { return UNREACHABLE };
        let (mut least, before) = (UNREACHABLE, self.stack.nodes.len());
        self.stack.nodes.retain_from(
            first,
            #[inline(always)]
            |record| {
                let (cost, state) = (record[Head::COST] as Cost, &record[Head::WORDS..][..words]);
                let known = table.bound(state, hash(state));
                let total = select_unpredictable(known == i32::MAX, UNREACHABLE, cost + Cost::from(known));
                let is_hit = (known > i32::MIN) & (total > budget);
                least = least.min(select_unpredictable(is_hit, total, UNREACHABLE));
                let class = self.probing.class(budget - cost - record[Head::BOUND] as Cost);
                class.probes += u64::from(is_hit);
                class.hits += u64::from(is_hit);
                !is_hit
            },
        );
        let hits = (before - self.stack.nodes.len()) as u64;
        self.tally.table.probes += hits;
        self.tally.table.hits += hits;
        least
    }

    #[inline(always)]
    fn prefetch(&self, shift: &Shift, first: usize, budget: Cost, words: usize) {
        let Some(table) = shift.table else { return };
        for index in first..self.stack.nodes.len() {
            let child = self.stack.nodes.get(index);
            if budget - child.cost() - child.bound() >= self.probing.least_slack {
                table.prefetch(hash(&child.record[Head::WORDS..][..words]), words);
            }
        }
    }

    /// Offers the game that ends with the nodes `last`. Returns whether to go on.
    #[cold]
    fn solved(
        &mut self,
        shift: &Shift,
        meter: &Meter,
        last: impl IntoIterator<Item = usize>,
        total: Cost,
    ) -> Result<bool, GaveUp> {
        path::offer(shift.run, self.stack.steps(last), total, meter)?;
        self.threshold = self.threshold.min(shift.run.ceiling());
        Ok(!shift.run.is_done())
    }

    /// Does all that is too slow to do at every node. Returns whether to go on.
    #[cold]
    fn checkpoint(&mut self, shift: &Shift, meter: &mut Meter) -> Result<bool, GaveUp> {
        let run = shift.run;
        self.checked = meter.claimed;
        if meter.work() >= shift.quota
            || self.tally.novel >= shift.table_room
            || run.is_settled()
            || shift.tasks.is_some_and(Tasks::is_paused)
        {
            return Ok(false);
        }
        self.stack.make_room(run.pace.batch as usize)?;
        self.threshold = self.threshold.min(run.ceiling());
        let work = self.work + meter.work();
        self.probing.review(work, shift.table.map_or(0, TranspositionTable::bytes), shift.dives(), run.pace.grain);
        self.lookahead.spent += std::mem::take(&mut self.dive.work_beyond);
        self.leeway = self.lookahead.review(work, shift.plan.step.min(run.ceiling() - self.threshold), run.pace.grain);
        while let Some(tasks) = shift.tasks
            && let Some(frame) = self.stack.splittable()
            && (tasks.is_wanted() || work - frame.work_before > shift.grain)
            && let Ok(batch) = self.stack.split(&run.budget)
        {
            batch.into_iter().for_each(|batch| tasks.add(batch));
        }
        Ok(true)
    }
}

/// The key of `state`, its representative if it `merges` with its images. It stays in `keys` until another node at this
/// depth is probed.
fn hold<'k>(keys: &'k mut Vec<u64>, depth: usize, state: &[u64], merges: bool, model: &mut dyn Model) -> &'k [u64] {
    keys.resize(keys.len().max((depth + 1) * state.len()), 0);
    let key = &mut keys[depth * state.len()..][..state.len()];
    key.copy_from_slice(state);
    if merges {
        model.canonical(key);
    }
    key
}
