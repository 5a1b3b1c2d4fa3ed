//! The states that a best-first search has reached, each with the best way to it. Threads use it a batch at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::queue::Queued;
use crate::model::Cost;
use crate::search::expander::Expander;
use crate::search::reached::Reached;
use crate::search::run::{GaveUp, SearchRun};
use crate::table::{Errands, Full, Shards, Squeezer, hash};

/// The data beside a state: its depth over its parent's id, and the least cost of reaching it where that is kept.
const LINK: usize = 0;
const SPENT: usize = 1;

/// A state's index in its shard, above the number of the shard.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StoredId(pub u32);

/// How a state was reached. The start has depth 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    pub spent: Cost,
    pub depth: u32,
    pub parent: StoredId,
}

struct PendingWay {
    way: Way,
    /// That of the last move.
    cost: Cost,
    priority: Cost,
    key_hash: u64,
    /// Set if this is the best way to the state so far.
    accepted: Option<StoredId>,
}

/// What one thread brings to the store, and takes from it.
pub(super) struct Satchel {
    arrivals: Vec<PendingWay>,
    /// The state of each arrival and then, under a symmetry, its key, both squeezed.
    words: Vec<u64>,
    /// Room for a state that is not.
    whole: Vec<u64>,
    errands: Errands,
    /// For each entry fetched, its state, and its depth unless a better way to it has been found since it was queued.
    pub fetched: Vec<u64>,
    pub depths: Vec<Option<u32>>,
}

pub(super) struct Store<'a> {
    run: &'a SearchRun<'a>,
    pub shards: Shards<Reached<'a>>,
    pub squeezer: Squeezer,
    shard_bits: u32,
    /// What every move adds to the cost so far, where that spares keeping it.
    step: Option<Cost>,
    pub len: AtomicUsize,
    /// Arrivals that were no better than an earlier one.
    pub repeats: AtomicUsize,
}

impl Satchel {
    #[inline]
    pub fn add(&mut self, store: &Store, expander: &mut Expander, number: usize, way: Way, priority: Cost) {
        let cost = expander.child(number).cost();
        let mut key = store.squeezer.push(expander.child(number).state(), &mut self.words);
        if store.run.traits.symmetric {
            self.whole.clear();
            key = store.squeezer.push(expander.push_representative(number, &mut self.whole), &mut self.words);
        }
        let key_hash = hash(key);
        self.errands.add_hashed(key_hash, self.arrivals.len());
        self.arrivals.push(PendingWay { way, cost, priority, key_hash, accepted: None });
    }

    pub fn bytes(&self) -> usize {
        (self.words.capacity() + self.fetched.capacity()) * 8 + self.arrivals.capacity() * (size_of::<PendingWay>() + 8)
    }

    /// Gives each accepted arrival, by its state and its way, a new priority, or else drops it.
    pub fn rank_accepted(
        &mut self,
        store: &Store,
        mut priority: impl FnMut(&[u64], Way) -> Result<Option<Cost>, GaveUp>,
    ) -> Result<(), GaveUp> {
        let (traits, length) = (store.run.traits, store.squeezer.widths.len());
        let records = self.words.chunks_exact(length << u32::from(traits.symmetric));
        self.whole.resize(traits.state_words, 0);
        for (arrival, record) in self.arrivals.iter_mut().zip(records).filter(|(arrival, _)| arrival.accepted.is_some())
        {
            store.squeezer.restore(&record[..length], &mut self.whole);
            match priority(&self.whole, arrival.way)? {
                Some(priority) => arrival.priority = priority,
                None => arrival.accepted = None,
            }
        }
        Ok(())
    }

    /// Empties it, and gives the arrivals that the store accepted, in the order in which they were added.
    pub fn drain(&mut self) -> impl Iterator<Item = Queued> {
        self.words.clear();
        self.arrivals.drain(..).filter_map(|PendingWay { way, priority, accepted, .. }| {
            accepted.map(|state| Queued { priority, spent: way.spent, state })
        })
    }
}

impl<'a> Store<'a> {
    pub fn new(run: &'a SearchRun<'a>, step: Option<Cost>, shards: usize, squeezer: Squeezer) -> Self {
        let shards = Shards::new(shards, || Reached::new(run, squeezer.widths.len(), 1 + usize::from(step.is_none())));
        Self {
            run,
            shard_bits: shards.count().ilog2(),
            shards,
            squeezer,
            step,
            len: AtomicUsize::new(0),
            repeats: AtomicUsize::new(0),
        }
    }

    pub fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    pub fn satchel(&self) -> Satchel {
        let errands = self.shards.errands();
        Satchel {
            arrivals: Vec::new(),
            words: Vec::new(),
            whole: Vec::new(),
            errands,
            fetched: Vec::new(),
            depths: Vec::new(),
        }
    }

    #[inline]
    fn locate(&self, id: StoredId) -> (usize, u32) {
        (id.0 as usize & (self.shards.count() - 1), id.0 >> self.shard_bits)
    }

    #[inline]
    fn way(&self, data: &[u64]) -> Way {
        let (depth, parent) = ((data[LINK] >> 32) as u32, StoredId(data[LINK] as u32));
        Way { spent: self.step.map_or_else(|| data[SPENT] as Cost, |step| step * Cost::from(depth)), depth, parent }
    }

    /// A state, and the best way to it so far.
    pub fn get(&self, id: StoredId) -> (Vec<u64>, Way) {
        let (shard, index) = self.locate(id);
        let (states, mut state) = (&self.shards.lock(shard).states, vec![0; self.run.traits.state_words]);
        self.squeezer.restore(states.get(index), &mut state);
        (state, self.way(states.data(index)))
    }

    pub fn fetch(&self, entries: &[Queued], satchel: &mut Satchel) -> Result<(), GaveUp> {
        let (words, Satchel { errands, fetched, depths, .. }) = (self.run.traits.state_words, satchel);
        fetched.resize(entries.len() * words, 0);
        depths.resize(entries.len(), None);
        entries.iter().enumerate().for_each(|(item, entry)| errands.add(self.locate(entry.state).0, item));
        self.shards.visit(errands, |_, Reached { states, .. }, items| {
            let places = items.iter().map(|&item| (item as usize, self.locate(entries[item as usize].state).1));
            places.clone().for_each(|(_, index)| states.prefetch_state(index));
            for (item, index) in places {
                let way = self.way(states.data(index));
                depths[item] = (way.spent == entries[item].spent).then_some(way.depth);
                self.squeezer.restore(states.get(index), &mut fetched[item * words..][..words]);
            }
            Ok(())
        })
    }

    /// Accepts each arrival that is new or cheaper than before.
    pub fn receive(&self, satchel: &mut Satchel) -> Result<(), GaveUp> {
        let (traits, Satchel { arrivals, words, errands, .. }) = (self.run.traits, satchel);
        let (length, mut new) = (self.squeezer.widths.len(), 0);
        let pitch = length << u32::from(traits.symmetric);
        self.shards.visit(errands, |shard, reached, items| {
            let hashes = items.iter().map(|&item| arrivals[item as usize].key_hash);
            let keys = reached.keys();
            keys.reserve(self.shards.foresee(keys.len()), &|| self.run.must_stop());
            hashes.clone().for_each(|hash| keys.prefetch_slot(hash));
            hashes.for_each(|hash| keys.prefetch_match(hash));
            for &item in items {
                let (arrival, record) = (&mut arrivals[item as usize], &words[item as usize * pitch..][..pitch]);
                let (way, key) = (arrival.way, (&record[pitch - length..], arrival.key_hash));
                let Some((index, is_new)) = reached.arrive(&record[..length], key, way.spent, arrival.cost)? else {
                    continue;
                };
                let data = reached.states.data_mut(index);
                if is_new || way.spent < self.way(data).spent {
                    let id = u32::try_from(u64::from(index) << self.shard_bits).map_err(|_| Full)? | shard as u32;
                    data[LINK] = u64::from(way.depth) << 32 | u64::from(way.parent.0);
                    data[SPENT..].fill(way.spent as u64);
                    arrival.accepted = Some(StoredId(id));
                    new += usize::from(is_new);
                }
            }
            Ok::<_, GaveUp>(())
        })?;
        self.len.fetch_add(new, Relaxed);
        self.repeats.fetch_add(arrivals.iter().filter(|arrival| arrival.accepted.is_none()).count(), Relaxed);
        Ok(())
    }
}
