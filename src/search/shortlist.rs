//! Collecting the best distinct states for a beam's next layer, under a cut-off that tightens as they arrive.

use super::run::{GaveUp, SearchRun};
use crate::model::{Cost, Traits};
use crate::table::{Lease, StateSet};

/// The data beside a key: the cost of reaching its state, its promise, its tie-breaker over its parent, and the state
/// if that is not the key.
const SPENT: usize = 0;
const PROMISE: usize = 1;
const LINK: usize = 2;
const STATE: usize = 3;
/// States handled between looks at the clock.
const PORTION: usize = 1 << 14;
const PREFETCH_DISTANCE: usize = 8;

/// Under a symmetry, a key has one word more, which says whether it stands for a whole class or for one state.
pub(super) fn key_words(traits: &Traits) -> usize {
    traits.state_words + usize::from(traits.symmetric)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// The cost so far plus a guess at the rest.
    pub promise: Cost,
    pub spent: Cost,
    pub hash: u64,
    pub parent: u32,
}

/// The worst rank that can still make the list. Equal promises are ranked by a seeded hash.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cutoff {
    pub promise: Cost,
    tie: u32,
    multiplier: u64,
}

impl Cutoff {
    fn tie_of(self, candidate: &Candidate) -> u32 {
        (candidate.hash.wrapping_mul(self.multiplier) >> 32) as u32
    }

    #[inline]
    pub fn admits(self, candidate: &Candidate) -> bool {
        (candidate.promise, self.tie_of(candidate)) <= (self.promise, self.tie)
    }
}

pub(super) struct Shortlist<'a> {
    run: &'a SearchRun<'a>,
    width: usize,
    /// The words of a key, and of the state that follows it where they differ.
    words: (usize, usize),
    states: StateSet,
    /// The promise, tie-breaker and index of distinct states, each as it first came, so possibly too pessimistic.
    ranks: Vec<(Cost, u32, u32)>,
    cutoff: Cutoff,
    lease: Lease,
}

impl<'a> Shortlist<'a> {
    pub fn new(run: &'a SearchRun<'a>, width: usize, seed: u64) -> Self {
        let cutoff =
            Cutoff { promise: Cost::MAX, tie: u32::MAX, multiplier: fastrand::Rng::with_seed(seed).u64(..) | 1 };
        let words = (key_words(run.traits), if run.traits.symmetric { run.traits.state_words } else { 0 });
        let states = StateSet::with_data(words.0, STATE + words.1, &run.budget);
        Self { run, width, words, states, ranks: Vec::new(), cutoff, lease: run.budget.empty_lease() }
    }

    pub fn cutoff(&self) -> Cutoff {
        self.cutoff
    }

    /// `states` holds the key of each candidate in turn, and under a symmetry its state after that.
    pub fn add(&mut self, candidates: &[Candidate], states: &[u64]) -> Result<(), GaveUp> {
        let words = self.words.0 + self.words.1;
        candidates.iter().for_each(|candidate| self.states.prefetch_slot(candidate.hash));
        candidates.iter().for_each(|candidate| self.states.prefetch_match(candidate.hash));
        for (number, candidate) in candidates.iter().enumerate() {
            let (key, state) = states[number * words..][..words].split_at(self.words.0);
            let (index, is_new) = self.run.insert(&mut self.states, key, candidate.hash)?;
            let tie = self.cutoff.tie_of(candidate);
            let data = self.states.data_mut(index);
            if is_new || candidate.spent < data[SPENT] as Cost {
                data[SPENT] = candidate.spent as u64;
                data[PROMISE] = candidate.promise as u64;
                data[LINK] = u64::from(tie) << 32 | u64::from(candidate.parent);
                data[STATE..].iter_mut().zip(state).for_each(|(word, &new)| *word = new);
            }
            if is_new {
                self.rank((candidate.promise, tie, index), self.width)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn rank(&mut self, rank: (Cost, u32, u32), width: usize) -> Result<(), GaveUp> {
        let most = width + width / 4 + 1;
        if self.ranks.len() == self.ranks.capacity() {
            let capacity = (2 * self.ranks.len()).max(16).min(most);
            self.lease.cover(capacity * size_of_val(&rank))?;
            self.ranks.reserve_exact(capacity - self.ranks.len());
        }
        self.ranks.push(rank);
        if self.ranks.len() == most {
            self.trim(width);
        }
        Ok(())
    }

    fn trim(&mut self, width: usize) {
        let (_, &mut (promise, tie, _), _) = self.ranks.select_nth_unstable(width - 1);
        (self.cutoff.promise, self.cutoff.tie) = (promise, tie);
        self.ranks.truncate(width);
    }

    /// Hands over the best `width` states, roughly best first, each after its key and with its cost and parent, and starts
    /// afresh. Returns whether those were all that came.
    pub fn drain(
        &mut self,
        width: usize,
        mut take: impl FnMut(&[u64], &[u64], Cost, u32) -> Result<(), GaveUp>,
    ) -> Result<bool, GaveUp> {
        self.ranks.clear();
        for index in 0..self.states.len() as u32 {
            self.heed_stop(index as usize)?;
            let data = self.states.data(index);
            let (promise, tie) = (data[PROMISE] as Cost, (data[LINK] >> 32) as u32);
            if (promise, tie) <= (self.cutoff.promise, self.cutoff.tie) {
                self.rank((promise, tie, index), width)?;
            }
        }
        if self.ranks.len() > width {
            self.trim(width);
        }
        // Good parents first tighten the next cut-off early. A rough order does that, and takes little time.
        let mut unsorted = self.ranks.len();
        while unsorted > 1 {
            self.run.stop.check()?;
            self.ranks[..unsorted].select_nth_unstable(unsorted / 2);
            unsorted /= 2;
        }
        for (number, &(_, _, index)) in self.ranks.iter().enumerate() {
            self.heed_stop(number)?;
            if let Some(&(_, _, later)) = self.ranks.get(number + PREFETCH_DISTANCE) {
                self.states.prefetch_state(later);
            }
            let data = self.states.data(index);
            let key = self.states.get(index);
            take(key, if self.words.1 == 0 { key } else { &data[STATE..] }, data[SPENT] as Cost, data[LINK] as u32)?;
        }
        let whole = self.cutoff.promise == Cost::MAX;
        self.states.clear();
        self.ranks.clear();
        (self.cutoff.promise, self.cutoff.tie) = (Cost::MAX, u32::MAX);
        Ok(whole)
    }

    #[inline]
    fn heed_stop(&self, count: usize) -> Result<(), GaveUp> {
        if count % PORTION == PORTION - 1 { Ok(self.run.stop.check()?) } else { Ok(()) }
    }
}
