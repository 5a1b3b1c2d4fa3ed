//! Dividing a search into parts, in the same way on every machine.
//!
//! Every part makes the same breadth-first search, until one depth holds enough states, and those are dealt out. The
//! words of a state and the order of its moves depend on the engine, so states are put in order by a name instead.

use sha2::{Digest, Sha256};

use super::expander::Expander;
use super::path::Retracer;
use super::reached::Reached;
use super::run::{GaveUp, LIMITLESS, SearchRun, ending};
use super::{FoundPath, SearchFailure, SearchReport, Settings};
use crate::model::{Cost, Outcome, Problem, Purpose, Stop, UNREACHABLE};
use crate::table::{Rows, hash};

/// Subtrees differ vastly in size, so a part needs many for its share to be even.
const STATES_PER_PART: usize = 256;
/// Beyond this the split itself takes long, so further parts get fewer each.
const ENOUGH_STATES: usize = 1 << 15;
const LEAST_STATES_PER_PART: usize = 8;
/// A narrow search is dealt out as it is, once it has met this many times the states wanted.
const PATIENCE: usize = 16;

pub(crate) struct Split {
    /// The ways to one part's states, the most promising first. All have as many moves.
    pub lines: Vec<FoundPath>,
    /// Of every state and the part that has it, so that parts dealt in different ways never merge.
    /// `None` if a limit stopped the split.
    pub digest: Option<[u8; 32]>,
    /// With the best solution that ends before the parts begin.
    pub report: SearchReport,
}

/// In the order in which arrivals are considered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SplitArrival {
    spent: Cost,
    name: u128,
    cost: Cost,
    /// Its place among the states kept.
    parent: usize,
    bound: Cost,
    /// Its place among the states met.
    row: usize,
}

/// The part is the `index`th of `count`, from 0. `name` must tell states apart, and depend on nothing else.
pub(crate) fn split(
    problem: &dyn Problem,
    settings: &Settings,
    stop: &Stop,
    (index, count): (usize, usize),
    name: &dyn Fn(&[u64]) -> u128,
) -> Result<Split, SearchFailure> {
    let wanted = (STATES_PER_PART * count).min(ENOUGH_STATES).max(LEAST_STATES_PER_PART * count);
    split_at(SearchRun::new(problem, settings, stop), wanted, (index, count), name)
}

pub(super) fn split_at(
    run: SearchRun,
    wanted: usize,
    (index, count): (usize, usize),
    name: &dyn Fn(&[u64]) -> u128,
) -> Result<Split, SearchFailure> {
    let (mut lines, mut digest) = (Vec::new(), None);
    let result = Splitter::new(&run, name).descend(wanted).map(|(splitter, first)| {
        let dealt = splitter.deal(first, count);
        let bytes = |&(place, owner): &(usize, usize)| {
            [splitter.kept[place].name, splitter.kept[place].spent as u128, owner as u128].map(u128::to_le_bytes)
        };
        digest = Some(dealt.iter().flat_map(bytes).fold(Sha256::new(), Sha256::chain_update).finalize().into());
        let line = |place: usize| FoundPath { cost: splitter.kept[place].spent, states: splitter.way_to(place) };
        lines = dealt.into_iter().filter(|&(_, owner)| owner == index).map(|(place, _)| line(place)).collect();
    });
    let stopped_by = ending(result)?;
    Ok(Split { lines, digest, report: run.report(stopped_by) })
}

struct Splitter<'a> {
    run: &'a SearchRun<'a>,
    name: &'a dyn Fn(&[u64]) -> u128,
    expander: Expander<'a>,
    /// With the least cost of reaching each.
    reached: Reached<'a>,
    /// Each state, and then its representative.
    met: Rows,
    /// The start, and then depth after depth.
    kept: Vec<SplitArrival>,
}

impl<'a> Splitter<'a> {
    fn new(run: &'a SearchRun<'a>, name: &'a dyn Fn(&[u64]) -> u128) -> Self {
        run.enter("split");
        let met = Rows::new(2 * run.traits.state_words, &run.budget);
        Self {
            run,
            name,
            expander: Expander::new(run, Purpose::Proof),
            reached: Reached::new(run, run.traits.state_words, 1),
            met,
            kept: Vec::new(),
        }
    }

    /// Also gives the place at which the last depth begins.
    fn descend(mut self, wanted: usize) -> Result<(Self, usize), GaveUp> {
        let (mut arrivals, mut lease) = (Vec::new(), self.run.budget.empty_lease());
        let start = self.expander.start()?;
        match start.outcome() {
            Outcome::Goal => {
                self.run.offer(FoundPath { cost: start.cost(), states: vec![start.state().to_vec()] });
                self.run.prove(UNREACHABLE);
            }
            Outcome::Dead => {}
            Outcome::Open => arrivals.push(self.meet(0, 0, 0)?),
        }
        for depth in 0.. {
            let first = self.kept.len();
            arrivals.sort_unstable();
            arrivals.drain(..).try_for_each(|arrival| self.keep_if_best(arrival))?;
            let layer = first..self.kept.len();
            if layer.is_empty() || depth > 0 && (layer.len() >= wanted || layer.end >= PATIENCE * wanted) {
                return Ok((self, first));
            }
            for place in layer {
                self.expand(place, depth, &mut arrivals)?;
                lease.cover(
                    (arrivals.capacity() + 2 * (arrivals.len() + self.kept.len())) * size_of::<SplitArrival>(),
                )?;
            }
        }
        unreachable!("each depth adds a state")
    }

    fn expand(&mut self, place: usize, depth: usize, arrivals: &mut Vec<SplitArrival>) -> Result<(), GaveUp> {
        let (SplitArrival { spent, row, .. }, words) = (self.kept[place], self.run.traits.state_words);
        let mut ending = self.expander.expand(&self.met.get(row)[..words], depth, LIMITLESS)?.finish;
        for number in 0..self.expander.child_count() {
            match self.expander.child(number) {
                goal if goal.outcome() == Outcome::Goal => ending = ending.into_iter().chain([goal.cost()]).min(),
                _ => arrivals.push(self.meet(number, place, spent)?),
            }
        }
        if ending.is_some_and(|ending| spent + ending <= self.run.ceiling()) {
            let mut replay = Retracer::new(self.run, Purpose::Proof)?;
            replay.follow(self.way_to(place)[1..].iter().map(Vec::as_slice))?;
            replay.finish(&self.expander.meter)?;
        }
        Ok(())
    }

    fn meet(&mut self, number: usize, parent: usize, spent: Cost) -> Result<SplitArrival, GaveUp> {
        let mut words = self.expander.child(number).state().to_vec();
        self.expander.push_representative(number, &mut words);
        self.met.push()?.copy_from_slice(&words);
        let child = self.expander.child(number);
        let (cost, bound, row) = (child.cost(), child.bound(), self.met.len() - 1);
        Ok(SplitArrival { spent: spent + cost, name: (self.name)(child.state()), cost, parent, bound, row })
    }

    fn keep_if_best(&mut self, arrival: SplitArrival) -> Result<(), GaveUp> {
        let (state, key) = self.met.get(arrival.row).split_at(self.run.traits.state_words);
        if arrival.spent + arrival.bound <= self.run.ceiling()
            && let Some((index, is_new)) = self.reached.arrive(state, (key, hash(key)), arrival.spent, arrival.cost)?
            && let least = &mut self.reached.states.data_mut(index)[0]
            && (is_new || arrival.spent < *least as Cost)
        {
            *least = arrival.spent as u64;
            self.kept.push(arrival);
        }
        Ok(())
    }

    /// Each place from `first` on, the most promising first, with the part that gets it.
    fn deal(&self, first: usize, count: usize) -> Vec<(usize, usize)> {
        let promise = |place: usize| self.kept[place].spent + self.kept[place].bound;
        let mut places: Vec<_> = (first..self.kept.len()).collect();
        // Relatives lead to many of the same states, so they stay together.
        places.sort_by_cached_key(|&place| (promise(place), self.places_to(place)));
        // Equal promise means about equal work.
        let classes = places.chunk_by(|&one, &other| promise(one) == promise(other));
        let owners = classes.flat_map(|class| (0..class.len()).map(move |rank| rank * count / class.len()));
        places.iter().copied().zip(owners).collect()
    }

    /// From the start.
    fn places_to(&self, place: usize) -> Vec<usize> {
        let parent = |&place: &usize| (place > 0).then(|| self.kept[place].parent);
        let mut places: Vec<_> = std::iter::successors(Some(place), parent).collect();
        places.reverse();
        places
    }

    fn way_to(&self, place: usize) -> Vec<Vec<u64>> {
        let state = |place: usize| self.met.get(self.kept[place].row)[..self.run.traits.state_words].to_vec();
        self.places_to(place).into_iter().map(state).collect()
    }
}
