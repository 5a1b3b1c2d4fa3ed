//! One beam search: depth by depth, keeping only the most promising states.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use web_time::Instant;

use super::Algorithm;
use super::expander::Expander;
use super::path::Retracer;
use super::run::{GaveUp, SearchRun, in_parallel};
use super::shortlist::{Candidate, Shortlist, key_words};
use crate::model::threads::lock;
use crate::model::{Cost, NodeView, Outcome, Purpose, Traits, UNBOUNDED, UNREACHABLE};
use crate::table::{Rows, StateSet, hash};

/// The most parents that a thread takes at a time.
const PORTION: usize = 32;
/// Under a time limit, a layer may take this share of the time left, so that a beam narrows rather than fail to end.
const LAYER_SHARE: f64 = 1.0 / 8.0;
/// A maximising game this long is checked for a cycle, and again at each doubling.
const SUSPECT_DEPTH: usize = 256;

/// A guess at the cost from `node` on.
pub(super) fn guess(traits: &Traits, node: NodeView) -> Cost {
    match node.bound() {
        _ if traits.estimated => node.estimate().into(),
        bound if bound < UNBOUNDED / 2 => 0,
        bound => bound,
    }
}

/// Children with one key are one state to a beam. Images share a key on the terms of [`reached`](super::reached), or
/// if the game is maximising: only states of one depth then meet, and the last layer can lean on no other.
fn push_key(traits: &Traits, expander: &mut Expander, number: usize, key: &mut Vec<u64>) {
    let merges = traits.maximising || traits.advances(expander.child(number).cost());
    if merges {
        expander.push_representative(number, key);
    } else {
        key.extend_from_slice(expander.child(number).state());
    }
    key.extend(traits.symmetric.then_some(u64::from(merges)));
}

/// Searches once, giving up after `allowance` work. A beam that drops nothing settles the run.
/// Returns the bytes that it held.
pub(super) fn search<'a>(run: &'a SearchRun<'a>, width: usize, seed: u64, allowance: u64) -> Result<usize, GaveUp> {
    run.enter(Algorithm::Beam.name());
    let (words, budget) = (run.traits.state_words, &run.budget);
    let available = budget.available();
    let mut beam = Beam {
        run,
        depth: 0,
        layer: Rows::new(words + 1, budget),
        trail: Rows::new(1, budget),
        seen: (!run.traits.maximising).then(|| StateSet::with_data(key_words(run.traits), 1, budget)),
        exact: true,
    };
    let mut expander = Expander::new(run, Purpose::Guided);
    expander.start()?;
    let mut key = Vec::new();
    push_key(run.traits, &mut expander, 0, &mut key);
    beam.admit(&key, expander.child(0).state(), 0, 0)?;
    let mut next = Shortlist::new(run, width, seed);
    let work_before = run.work();
    while beam.layer.len() > 0 && !run.is_settled() {
        if run.work() + expander.meter.work() - work_before > allowance {
            beam.exact = false;
            break;
        }
        let began = Instant::now();
        beam.expand_layer(&mut expander, &mut next)?;
        let affordable = run.stop.remaining().map_or(usize::MAX, |left| {
            (beam.layer.len() as f64 * LAYER_SHARE * left.as_secs_f64() / began.elapsed().as_secs_f64()) as usize
        });
        beam.descend(&mut next, affordable.clamp(1, width))?;
    }
    if beam.exact {
        run.prove(UNREACHABLE);
    }
    Ok(available.saturating_sub(budget.available()))
}

struct Beam<'a> {
    run: &'a SearchRun<'a>,
    depth: usize,
    /// Each state at this depth, best first, and then the cost of reaching it.
    layer: Rows,
    /// For every state ever in a layer, its parent's place in this list over half of its own hash.
    trail: Rows,
    /// Where there may be cycles: the key of every state ever in a layer, with the least cost of reaching it.
    seen: Option<StateSet>,
    /// No state has been dropped.
    exact: bool,
}

/// What the threads that expand a layer share.
struct Harvest<'s, 'a> {
    next: &'s mut Shortlist<'a>,
    /// The best total of a game that ends just after this layer, and the place in the layer of its last open state.
    ending: (Cost, usize),
}

impl<'a> Beam<'a> {
    fn admit(&mut self, key: &[u64], state: &[u64], spent: Cost, parent: u32) -> Result<(), GaveUp> {
        let state_hash = hash(state);
        if self.trail.len() > u32::MAX as usize {
            return Err(crate::table::Full.into());
        }
        self.trail.push()?[0] = u64::from(parent) << 32 | u64::from(state_hash as u32);
        let row = self.layer.push()?;
        row[..state.len()].copy_from_slice(state);
        row[state.len()] = spent as u64;
        if let Some(seen) = &mut self.seen {
            let (index, _) =
                self.run.insert(seen, key, if self.run.traits.symmetric { hash(key) } else { state_hash })?;
            seen.data_mut(index)[0] = spent as u64;
        }
        Ok(())
    }

    fn expand_layer(&mut self, expander: &mut Expander, next: &mut Shortlist<'a>) -> Result<(), GaveUp> {
        let run = self.run;
        let harvest = Mutex::new(Harvest { next, ending: (UNREACHABLE, 0) });
        let taken = AtomicUsize::new(0);
        // Expanding a state for a beam takes some hundreds of units of work.
        let threads = run.threads().min(1 + self.layer.len() * 400 / run.pace.grain as usize);
        if threads == 1 {
            self.reap(expander, &taken, &harvest)?;
        } else {
            in_parallel(0..threads, |_| {
                let result = self.reap(&mut Expander::new(run, Purpose::Guided), &taken, &harvest);
                result.inspect_err(|_| taken.store(self.layer.len(), Relaxed))
            })?;
        }
        let (total, last) = lock(&harvest).ending;
        if total <= run.ceiling() {
            if let Some(replay) = self.retrace(last)? {
                replay.finish(&expander.meter)?;
            }
            self.exact &= run.ceiling() < total;
        }
        if run.traits.maximising && self.depth >= SUSPECT_DEPTH && self.depth.is_power_of_two() {
            self.retrace(0)?.map_or(Ok(()), |replay| replay.refuse_cycle())?;
        }
        Ok(())
    }

    /// Expands portions of the layer until none is left.
    fn reap(&self, expander: &mut Expander, taken: &AtomicUsize, harvest: &Mutex<Harvest>) -> Result<(), GaveUp> {
        let (traits, words) = (self.run.traits, self.run.traits.state_words);
        let (ceiling, first_place) = (self.run.ceiling(), self.trail.len() - self.layer.len());
        let portion = (self.layer.len() / 16).clamp(1, PORTION);
        let (mut candidates, mut states, mut key) = (Vec::new(), Vec::new(), Vec::new());
        let mut lease = self.run.budget.empty_lease();
        let mut cutoff = lock(harvest).next.cutoff();
        let mut ending = (UNREACHABLE, 0);
        loop {
            let first = taken.fetch_add(portion, Relaxed);
            if first >= self.layer.len() {
                return Ok(());
            }
            for place in first..self.layer.len().min(first + portion) {
                let row = self.layer.get(place);
                let spent = row[words] as Cost;
                if let Some(finish) = expander.expand(&row[..words], self.depth, ceiling - spent)?.finish {
                    ending = ending.min((spent + finish, place));
                }
                for number in 0..expander.child_count() {
                    let child = expander.child(number);
                    let spent = spent + child.cost();
                    let promise = spent + guess(traits, child);
                    if child.outcome() == Outcome::Goal {
                        ending = ending.min((spent, place));
                    } else if promise <= cutoff.promise {
                        let key = if traits.symmetric {
                            key.clear();
                            push_key(traits, expander, number, &mut key);
                            &key
                        } else {
                            child.state()
                        };
                        let candidate =
                            Candidate { promise, spent, hash: hash(key), parent: (first_place + place) as u32 };
                        if cutoff.admits(&candidate) && !self.was_seen(key, spent) {
                            candidates.push(candidate);
                            states.extend_from_slice(key);
                            if traits.symmetric {
                                states.extend_from_slice(expander.child(number).state());
                            }
                        }
                    }
                }
            }
            lease.cover(candidates.capacity() * size_of::<Candidate>() + states.capacity() * 8)?;
            let mut harvest = lock(harvest);
            harvest.ending = harvest.ending.min(ending);
            harvest.next.add(&candidates, &states)?;
            cutoff = harvest.next.cutoff();
            candidates.clear();
            states.clear();
        }
    }

    fn was_seen(&self, key: &[u64], spent: Cost) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.find(key).is_some_and(|index| seen.data(index)[0] as Cost <= spent))
    }

    /// Makes the best `width` of `next` the layer.
    fn descend(&mut self, next: &mut Shortlist, width: usize) -> Result<(), GaveUp> {
        self.depth += 1;
        self.layer.truncate(0);
        self.exact &= next.drain(width, |key, state, spent, parent| self.admit(key, state, spent, parent))?;
        Ok(())
    }

    /// The game that leads to a state of the layer. It is lost in the rare case that two siblings share half a hash.
    fn retrace(&self, place: usize) -> Result<Option<Retracer<'a>>, GaveUp> {
        let mut marks = Vec::new();
        let mut step = self.trail.len() - self.layer.len() + place;
        while step != 0 {
            let word = self.trail.get(step)[0];
            marks.push(word as u32);
            step = (word >> 32) as usize;
        }
        let last = &self.layer.get(place)[..self.run.traits.state_words];
        let mut replay = Retracer::new(self.run, Purpose::Guided)?;
        while let Some(mark) = marks.pop() {
            if !replay.step(|state| if marks.is_empty() { state == last } else { hash(state) as u32 == mark })? {
                return Ok(None);
            }
        }
        Ok(Some(replay))
    }
}
