//! Counting distinct states by their distance from the start, a layer at a time on every thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::expander::Expander;
use super::run::{GaveUp, SearchRun, ending, in_parallel};
use super::{Counts, SearchFailure, Settings};
use crate::model::threads::lock;
use crate::model::{Outcome, Problem, Purpose, Stop, StopReason, UNREACHABLE};
use crate::table::{Errands, Lease, PackedSet, Rows, Shards, Squeezer, hash};

/// Children are gathered until they fill this many words, so that their cache misses overlap and locks are seldom taken.
const BATCH_WORDS: usize = 2048;
/// A shard grows by itself, so only this part of the states is ever held twice.
const LEAST_SHARDS: usize = 16;

/// Under a symmetry, this many states are first expanded one by one.
const TRIAL_STATES: u64 = 1 << 14;

/// What a count does with the images of a state.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Images {
    Distinct,
    /// They count as one, but each is stored and expanded.
    CountedOnce,
    /// A representative stands for them all, which is right only if images have mirrored moves.
    Merged,
}

/// Counts with no hints, through goals, to `depth` if given. Dead states are counted but not expanded.
pub(crate) fn count(
    problem: &dyn Problem,
    settings: &Settings,
    stop: &Stop,
    depth: Option<usize>,
    symmetry: bool,
) -> Result<Counts, SearchFailure> {
    let count = |images, depth: Option<usize>, settings: &Settings| {
        let (run, mut by_depth) = (SearchRun::new(problem, settings, stop), Vec::new());
        let stopped_by = ending(count_layers(&run, depth.unwrap_or(usize::MAX), images, &mut by_depth))?;
        Ok(Counts { by_depth, complete: stopped_by.is_none(), stopped_by })
    };
    if !symmetry || !problem.traits().symmetric {
        return count(Images::Distinct, depth, settings);
    }
    // A symmetry does not claim that moves are mirrored, so merging must first give the right counts where they are known.
    let node_limit = Some(settings.node_limit.unwrap_or(u64::MAX).min(TRIAL_STATES));
    let trial = count(Images::CountedOnce, depth, &Settings { node_limit, threads: 1, ..*settings })?;
    let may_go_on = settings.node_limit.is_none_or(|limit| limit > TRIAL_STATES);
    if !may_go_on || !matches!(trial.stopped_by, Some(StopReason::Nodes | StopReason::Memory)) {
        return Ok(trial);
    }
    let merged = count(Images::Merged, Some(trial.by_depth.len().saturating_sub(1)), settings);
    let is_mirrored = merged.is_ok_and(|merged| merged.by_depth == trial.by_depth);
    count(if is_mirrored { Images::Merged } else { Images::CountedOnce }, depth, settings)
}

fn count_layers<'a>(
    run: &'a SearchRun<'a>,
    deepest: usize,
    images: Images,
    by_depth: &mut Vec<u64>,
) -> Result<(), GaveUp> {
    let squeezer = run.squeezer();
    let set = || Shards::new(run.shards().max(LEAST_SHARDS), || PackedSet::new(&squeezer.widths, &run.budget));
    let met = Met { images, squeezer: &squeezer, states: set(), classes: set(), next: Mutex::default() };
    let mut counter = LayerCounter::new(run, &met);
    counter.expander.start()?;
    counter.gather();
    counter.hand_in()?;
    for depth in 0.. {
        let FoundLayer { counted, parts } = std::mem::take(&mut *lock(&met.next));
        if counted > 0 {
            by_depth.resize(depth, 0);
            by_depth.push(counted);
        }
        let size: usize = parts.iter().map(Rows::len).sum();
        if size == 0 || depth == deepest {
            break;
        }
        // A state takes some tens of units of work.
        let (threads, taken) = (run.threads().min(1 + size * 20 / run.pace.grain as usize), AtomicUsize::new(0));
        if threads == 1 {
            counter.expand(&parts, depth, &taken)?;
        } else {
            in_parallel(0..threads, |_| {
                LayerCounter::new(run, &met).expand(&parts, depth, &taken).inspect_err(|_| taken.store(size, Relaxed))
            })?;
        }
    }
    Ok(())
}

/// What the threads share.
struct Met<'a> {
    images: Images,
    squeezer: &'a Squeezer,
    states: Shards<PackedSet<'a>>,
    /// The representatives, where they are counted and the states are stored.
    classes: Shards<PackedSet<'a>>,
    next: Mutex<FoundLayer>,
}

#[derive(Default)]
struct FoundLayer {
    counted: u64,
    /// The states to expand, as each thread found them.
    parts: Vec<Rows>,
}

/// States on their way to a set.
struct Newcomers<'a> {
    squeezer: &'a Squeezer,
    words: Vec<u64>,
    /// The same states, squeezed.
    keys: Vec<u64>,
    /// The hash of each, and whether it is to be expanded.
    marks: Vec<(u64, bool)>,
    errands: Errands,
}

impl Newcomers<'_> {
    #[inline]
    fn add(&mut self, expander: &mut Expander, number: usize, as_representative: bool, goes_on: bool) {
        let first = self.words.len();
        if as_representative {
            expander.push_representative(number, &mut self.words);
        } else {
            self.words.extend(expander.child(number).state().iter().copied());
        }
        let hash = hash(self.squeezer.push(&self.words[first..], &mut self.keys));
        self.errands.add_hashed(hash, self.marks.len());
        self.marks.push((hash, goes_on));
    }

    /// Gives the number that were new, and adds to `found` those of them that are to be expanded.
    fn enter(&mut self, run: &SearchRun, shards: &Shards<PackedSet>, found: &mut Rows) -> Result<u64, GaveUp> {
        let (words, key_words, mut new) = (run.traits.state_words, self.squeezer.widths.len(), 0);
        shards.visit(&mut self.errands, |_, set, items| {
            set.reserve(shards.foresee(set.len()), &|| run.must_stop());
            items.iter().for_each(|&item| set.prefetch(self.marks[item as usize].0));
            for &item in items {
                let (item, (hash, goes_on)) = (item as usize, self.marks[item as usize]);
                let key = &self.keys[item * key_words..][..key_words];
                if set.insert(key, hash, &|| run.must_stop()).map_err(|full| run.reason_for(full))? {
                    new += 1;
                    if goes_on {
                        found.push()?.copy_from_slice(&self.words[item * words..][..words]);
                    }
                }
            }
            Ok::<_, GaveUp>(())
        })?;
        self.words.clear();
        self.keys.clear();
        self.marks.clear();
        Ok(new)
    }
}

/// One thread's part in finding the next layer.
struct LayerCounter<'a, 'm> {
    run: &'a SearchRun<'a>,
    met: &'m Met<'m>,
    expander: Expander<'a>,
    states: Newcomers<'m>,
    classes: Newcomers<'m>,
    lease: Lease,
    counted: u64,
    found: Rows,
}

impl<'a, 'm> LayerCounter<'a, 'm> {
    fn new(run: &'a SearchRun<'a>, met: &'m Met<'m>) -> Self {
        let newcomers = || Newcomers {
            squeezer: met.squeezer,
            words: Vec::new(),
            keys: Vec::new(),
            marks: Vec::new(),
            errands: met.states.errands(),
        };
        Self {
            run,
            met,
            expander: Expander::new(run, Purpose::Plain),
            states: newcomers(),
            classes: newcomers(),
            lease: run.budget.empty_lease(),
            counted: 0,
            found: Rows::new(run.traits.state_words, &run.budget),
        }
    }

    /// Expands portions of the layer until none is left.
    fn expand(&mut self, parts: &[Rows], depth: usize, taken: &AtomicUsize) -> Result<(), GaveUp> {
        let (portion, batch_words) = (self.run.pace.batch as usize, BATCH_WORDS.min(self.run.budget.limit() >> 10));
        let (mut part_start, mut first) = (0, taken.fetch_add(portion, Relaxed));
        for part in parts {
            let part_end = part_start + part.len();
            while first < part_end {
                for place in first.max(part_start)..part_end.min(first + portion) {
                    self.expander.expand(part.get(place - part_start), depth, UNREACHABLE)?;
                    self.gather();
                    if self.states.words.len() >= batch_words {
                        self.flush()?;
                    }
                }
                if first + portion > part_end {
                    break;
                }
                first = taken.fetch_add(portion, Relaxed);
            }
            part_start = part_end;
        }
        self.hand_in()
    }

    #[inline]
    fn gather(&mut self) {
        let (expander, images) = (&mut self.expander, self.met.images);
        for number in 0..expander.child_count() {
            let goes_on = expander.child(number).outcome() != Outcome::Dead;
            self.states.add(expander, number, images == Images::Merged, goes_on);
            if images == Images::CountedOnce {
                self.classes.add(expander, number, true, false);
            }
        }
    }

    fn flush(&mut self) -> Result<(), GaveUp> {
        let bytes = |waiting: &Newcomers| {
            (waiting.words.capacity() + waiting.keys.capacity()) * 8 + waiting.marks.capacity() * 24
        };
        self.lease.cover(bytes(&self.states) + bytes(&self.classes))?;
        let states = self.states.enter(self.run, &self.met.states, &mut self.found)?;
        let classes = self.classes.enter(self.run, &self.met.classes, &mut self.found)?;
        self.counted += if self.met.images == Images::CountedOnce { classes } else { states };
        Ok(())
    }

    fn hand_in(&mut self) -> Result<(), GaveUp> {
        self.flush()?;
        let mut next = lock(&self.met.next);
        next.counted += std::mem::take(&mut self.counted);
        next.parts.push(std::mem::replace(&mut self.found, Rows::new(self.run.traits.state_words, &self.run.budget)));
        Ok(())
    }
}
