//! The exact value of every state of a game without cycles, depth first.
//!
//! Images share a value but need not share a line of play. So a value is only ever looked up, and where it promises a
//! better game the search enters the state again, to play that game from the state that it has really reached.
//!
//! Threads walk from the start each by itself, and share the values. One that finds another at work on a state leaves
//! that move for last. They go by turns, between which the store grows.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::expander::Expander;
use super::run::{GaveUp, LIMITLESS, SearchRun, in_parallel, normalised};
use super::{Algorithm, path};
use crate::model::{Cost, Outcome, Purpose, UNREACHABLE};
use crate::table::{Lease, Plot, Rows, SharedSet, Squeezer, StateSet, hash, same};

/// The data beside a representative: its value, and [`VALUED`] over the number of its images on the threads' paths.
const VALUE: usize = 0;
const MARKS: usize = 1;
const VALUED: u64 = 1 << 63;

/// A move is a row of its cost, the hash of its key, the state that it leads to, and that state's key in the store.
const COST: usize = 0;
const KEY_HASH: usize = 1;
const STATE: usize = 2;

/// The index of a representative in the store.
#[derive(Clone, Copy)]
struct ClassId(u32);

/// A state on the path.
#[derive(Clone, Copy)]
struct OpenState {
    class: ClassId,
    /// The place in `moves` of the move that led here. Its own moves lie above that.
    arrival: usize,
    /// So many of the lowest of them have been left for last.
    put_off: usize,
    spent: Cost,
    /// The least cost from here by way of the moves that are done with.
    least: Cost,
}

/// Where one thread has got to. Aligned so that two share no cache line.
#[repr(align(128))]
struct Trail {
    /// Those being followed, or yet to be.
    moves: Rows,
    path: Vec<OpenState>,
    plot: Plot,
    lease: Lease,
}

/// One thread's turn.
struct Valuation<'s, 'a> {
    run: &'a SearchRun<'a>,
    expander: Expander<'a>,
    classes: &'s SharedSet<'s>,
    squeezer: &'s Squeezer,
    trail: &'s mut Trail,
    /// The keys of the open children of the state in hand, and for each its number and its hash.
    keys: Vec<u64>,
    children: Vec<(usize, u64)>,
    /// Room for a representative.
    whole: Vec<u64>,
}

pub(super) fn search<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    run.enter(Algorithm::Bfs.name());
    Expander::new(run, Purpose::Proof).begin_pass(UNREACHABLE);
    let squeezer = run.word_squeezer();
    let (mut store, mut trails) = (StateSet::with_data(squeezer.widths.len(), 2, &run.budget), Vec::new());
    let mut is_over = AtomicBool::new(false);
    while !*is_over.get_mut() {
        let threads = if run.work() < run.pace.grain { 1 } else { run.threads() };
        let quota = if threads < run.threads() { run.pace.grain - run.work() } else { u64::MAX };
        trails.resize_with(threads, || Trail {
            moves: Rows::new(STATE + run.traits.state_words + squeezer.widths.len(), &run.budget),
            path: Vec::new(),
            plot: Plot::new(run.pace.batch as usize),
            lease: run.budget.empty_lease(),
        });
        let turn = |classes: &SharedSet| {
            in_parallel(&mut trails, |trail| Valuation::new(run, classes, &squeezer, trail).walk(quota, &is_over))
        };
        store.share(&|| run.must_stop(), turn).map_err(|full| run.reason_for(full))??;
    }
    Ok(())
}

impl<'s, 'a> Valuation<'s, 'a> {
    fn new(run: &'a SearchRun<'a>, classes: &'s SharedSet<'s>, squeezer: &'s Squeezer, trail: &'s mut Trail) -> Self {
        let expander = Expander::new(run, Purpose::Proof);
        Self { run, expander, classes, squeezer, trail, keys: Vec::new(), children: Vec::new(), whole: Vec::new() }
    }

    /// Goes on until some thread has valued the start, `quota` work is done, or the store must grow.
    fn walk(mut self, quota: u64, is_over: &AtomicBool) -> Result<(), GaveUp> {
        if self.trail.moves.len() == 0 {
            self.expander.start()?;
            self.classify(0);
            self.add_move(0)?;
        }
        while !is_over.load(Relaxed) && self.expander.meter.work() < quota && self.step()? {
            if self.trail.path.is_empty() {
                is_over.store(true, Relaxed);
                self.run.prove(UNREACHABLE);
            }
        }
        Ok(())
    }

    /// Lists a child, with its key.
    #[inline]
    fn classify(&mut self, number: usize) {
        self.whole.clear();
        let representative = self.expander.push_representative(number, &mut self.whole);
        let key_hash = hash(self.squeezer.push(representative, &mut self.keys));
        self.classes.prefetch_slot(key_hash);
        self.children.push((number, key_hash));
    }

    #[inline]
    fn key(&self, place: usize) -> &[u64] {
        let length = self.squeezer.widths.len();
        &self.keys[place * length..][..length]
    }

    /// The marks of a class, and its value if they say that it has one.
    #[inline]
    fn read(&self, class: ClassId) -> (u64, Cost) {
        let data = self.classes.data(class.0);
        (data[MARKS].load(Acquire), data[VALUE].load(Relaxed) as Cost)
    }

    /// Keeps the child at this place in the list, to be followed.
    #[inline]
    fn add_move(&mut self, place: usize) -> Result<(), GaveUp> {
        let (number, key_hash) = self.children[place];
        let (child, row) = (self.expander.child(number), self.trail.moves.push()?);
        (row[COST], row[KEY_HASH]) = (child.cost() as u64, key_hash);
        let (state, key) = row[STATE..].split_at_mut(child.state().len());
        state.copy_from_slice(child.state());
        key.copy_from_slice(&self.keys[place * key.len()..][..key.len()]);
        Ok(())
    }

    /// The state that the move at this place leads to.
    #[inline]
    fn state(&self, place: usize) -> &[u64] {
        &self.trail.moves.get(place)[STATE..][..self.run.traits.state_words]
    }

    /// Follows the last move, which brings the total to `spent`.
    fn enter(&mut self, class: ClassId, spent: Cost) -> Result<(), GaveUp> {
        let Trail { moves, path, lease, .. } = &mut *self.trail;
        let arrival = moves.len() - 1;
        lease.cover(path.capacity() * size_of::<OpenState>())?;
        self.classes.data(class.0)[MARKS].fetch_add(1, Relaxed);
        let state = &moves.get(arrival)[STATE..][..self.run.traits.state_words];
        let finish = self.expander.expand(state, path.len(), LIMITLESS)?.finish;
        let least = self.sort_out_children(spent)?;
        let goals = self.expander.children().filter(|child| child.outcome() == Outcome::Goal);
        let goal = goals.min_by_key(|goal| goal.cost());
        let ending = goal.map(|goal| goal.cost()).or(finish).unwrap_or(UNREACHABLE);
        self.trail.path.push(OpenState { class, arrival, put_off: 0, spent, least: least.min(ending) });
        let total = spent + ending;
        if total > self.run.ceiling() {
            return Ok(());
        }
        path::offer(self.run, self.steps(goal.map(|goal| (goal.state(), total))), total, &self.expander.meter)
    }

    /// Keeps the moves that must be followed, and gives the least cost by way of the others that reach no goal.
    fn sort_out_children(&mut self, spent: Cost) -> Result<Cost, GaveUp> {
        self.keys.clear();
        self.children.clear();
        for number in 0..self.expander.child_count() {
            if self.expander.child(number).outcome() != Outcome::Goal {
                self.classify(number);
            }
        }
        self.children.iter().for_each(|&(_, key_hash)| self.classes.prefetch_match(key_hash));
        let mut least = UNREACHABLE;
        for place in 0..self.children.len() {
            let (number, key_hash) = self.children[place];
            let known = self.classes.find(self.key(place), key_hash).map(|index| self.read(ClassId(index)));
            let cost = self.expander.child(number).cost();
            match known {
                Some((VALUED, value)) if spent + cost + value > self.run.ceiling() => {
                    least = least.min(normalised(cost + value));
                }
                _ => self.add_move(place)?,
            }
        }
        Ok(least)
    }

    /// Deals with the last move, or leaves the state that it led to. Returns false if the store must grow first.
    fn step(&mut self) -> Result<bool, GaveUp> {
        let Trail { moves, path, plot, .. } = &mut *self.trail;
        let last = moves.len() - 1;
        if let Some(OpenState { class, least, .. }) = path.pop_if(|visit| visit.arrival == last) {
            let data = self.classes.data(class.0);
            data[VALUE].store(least as u64, Relaxed);
            data[MARKS].update(Release, Relaxed, |marks| (marks - 1) | VALUED);
            self.settle(least);
            return Ok(true);
        }
        let next = moves.get(last);
        let (cost, key) = (next[COST] as Cost, &next[STATE + self.run.traits.state_words..]);
        let Some(class) = self.classes.insert(key, next[KEY_HASH], plot).map(ClassId) else { return Ok(false) };
        match path.last().copied() {
            Some(from) => self.consider(from, class, cost)?,
            None => self.enter(class, 0)?,
        }
        Ok(true)
    }

    /// Follows the last move, puts it off, or takes its value as known.
    fn consider(&mut self, from: OpenState, class: ClassId, cost: Cost) -> Result<(), GaveUp> {
        let (last, spent, (marks, value)) = (self.trail.moves.len() - 1, from.spent + cost, self.read(class));
        let is_this = |visit: &OpenState| same(self.state(visit.arrival), self.state(last));
        if marks & !VALUED != 0 && self.trail.path.iter().any(is_this) {
            path::refuse_cycle(&self.steps(Some((self.state(last), spent))))?;
        }
        let lowest = from.arrival + 1 + from.put_off;
        if (1..VALUED).contains(&marks) && lowest < last {
            self.trail.moves.swap(lowest, last);
            self.trail.path.last_mut().into_iter().for_each(|from| from.put_off += 1);
            return Ok(());
        }
        // A state whose value is known is played on only along a best line, not through every better one.
        let is_best = |(marks, own): (u64, Cost)| marks & VALUED == 0 || cost + value <= own;
        if marks & VALUED == 0 || spent + value <= self.run.ceiling() && is_best(self.read(from.class)) {
            return self.enter(class, spent);
        }
        self.settle(value);
        Ok(())
    }

    /// Is done with the last move, which leads to a state of this value.
    fn settle(&mut self, value: Cost) {
        let Trail { moves, path, .. } = &mut *self.trail;
        let cost = moves.get(moves.len() - 1)[COST] as Cost;
        moves.truncate(moves.len() - 1);
        if let Some(visit) = path.last_mut() {
            visit.least = visit.least.min(normalised(cost + value));
        }
    }

    /// The states on the path and then `last`, each with the total on arrival.
    fn steps(&self, last: Option<(&[u64], Cost)>) -> Vec<(Vec<u64>, Cost)> {
        let path = self.trail.path.iter().map(|visit| (self.state(visit.arrival), visit.spent));
        path.chain(last).map(|(state, total)| (state.to_vec(), total)).collect()
    }
}
