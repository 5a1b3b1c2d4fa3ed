//! The exact value of every state of a game without cycles, depth first.
//!
//! Images share a value but need not share a line of play. So a value is only ever looked up, and where it promises a
//! better game the search enters the state again, to play that game from the state that it has really reached.
//!
//! Threads walk from the start each by itself, and share the values. One that finds another at work on a state leaves
//! that move for last.

use super::expander::Expander;
use super::run::{GaveUp, LIMITLESS, SearchRun, in_parallel, normalised};
use super::{Algorithm, path};
use crate::model::{Cost, Outcome, Purpose, UNREACHABLE};
use crate::table::{Rows, Shards, Squeezer, StateSet, hash, same};

/// The data beside a representative: its value, and [`VALUED`] over the number of its images on the threads' paths.
const VALUE: usize = 0;
const MARKS: usize = 1;
const VALUED: u64 = 1 << 63;

/// The shard of a representative, over its index there.
#[derive(Clone, Copy)]
struct ClassId(u64);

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

struct Valuation<'s, 'a> {
    run: &'a SearchRun<'a>,
    expander: Expander<'a>,
    classes: &'s Shards<StateSet>,
    /// Moves being followed or yet to be: the class, the cost, and the state.
    moves: Rows,
    path: Vec<OpenState>,
    squeezer: &'s Squeezer,
    /// Room for a representative, and for its squeezed form.
    keys: [Vec<u64>; 2],
}

pub(super) fn search<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    run.enter(Algorithm::Bfs.name());
    let squeezer = run.word_squeezer();
    let classes = Shards::new(run.shards(), || StateSet::with_data(squeezer.widths.len(), 2, &run.budget));
    let mut first = Valuation::new(run, &classes, &squeezer);
    first.expander.begin_pass(UNREACHABLE);
    first.walk(|work| run.threads() == 1 || work < run.pace.grain)?;
    if run.is_settled() {
        return Ok(());
    }
    in_parallel(0..run.threads(), |_| Valuation::new(run, &classes, &squeezer).walk(|_| !run.is_settled()))
}

impl<'s, 'a> Valuation<'s, 'a> {
    fn new(run: &'a SearchRun<'a>, classes: &'s Shards<StateSet>, squeezer: &'s Squeezer) -> Self {
        let (expander, moves) =
            (Expander::new(run, Purpose::Proof), Rows::new(2 + run.traits.state_words, &run.budget));
        Self { run, expander, classes, moves, path: Vec::new(), squeezer, keys: Default::default() }
    }

    /// Values the start, for as long as `goes_on` says so of the work done.
    fn walk(mut self, goes_on: impl Fn(u64) -> bool) -> Result<(), GaveUp> {
        let mut lease = self.run.budget.empty_lease();
        self.expander.start()?;
        let (class, _) = self.classify(0)?;
        self.add_move(0, class)?;
        self.enter(0)?;
        while !self.path.is_empty() {
            if !goes_on(self.expander.meter.work()) {
                return Ok(());
            }
            lease.cover(self.path.capacity() * size_of::<OpenState>())?;
            self.step()?;
        }
        self.run.prove(UNREACHABLE);
        Ok(())
    }

    /// The class of a child, and its data.
    fn classify(&mut self, number: usize) -> Result<(ClassId, [u64; 2]), GaveUp> {
        self.keys.iter_mut().for_each(Vec::clear);
        let [whole, squeezed] = &mut self.keys;
        let key = self.squeezer.push(self.expander.push_representative(number, whole), squeezed);
        let key_hash = hash(key);
        let shard = self.classes.choose(key_hash);
        let mut classes = self.classes.lock(shard);
        let (index, _) = self.run.insert(&mut classes, key, key_hash)?;
        let data = classes.data(index);
        Ok((ClassId((shard as u64) << 32 | u64::from(index)), [data[VALUE], data[MARKS]]))
    }

    fn with_data<T>(&self, class: ClassId, visit: impl FnOnce(&mut [u64]) -> T) -> T {
        visit(self.classes.lock((class.0 >> 32) as usize).data_mut(class.0 as u32))
    }

    fn add_move(&mut self, number: usize, class: ClassId) -> Result<(), GaveUp> {
        let (child, row) = (self.expander.child(number), self.moves.push()?);
        row[..2].copy_from_slice(&[class.0, child.cost() as u64]);
        row[2..].copy_from_slice(child.state());
        Ok(())
    }

    /// Follows the last move, which brings the total to `spent`.
    fn enter(&mut self, spent: Cost) -> Result<(), GaveUp> {
        let arrival = self.moves.len() - 1;
        let class = ClassId(self.moves.get(arrival)[0]);
        self.with_data(class, |data| data[MARKS] += 1);
        let finish = self.expander.expand(&self.moves.get(arrival)[2..], self.path.len(), LIMITLESS)?.finish;
        let mut least = UNREACHABLE;
        for number in 0..self.expander.child_count() {
            if self.expander.child(number).outcome() == Outcome::Goal {
                continue;
            }
            let (class, data) = self.classify(number)?;
            let rest = self.expander.child(number).cost() + data[VALUE] as Cost;
            if data[MARKS] == VALUED && spent + rest > self.run.ceiling() {
                least = least.min(normalised(rest));
            } else {
                self.add_move(number, class)?;
            }
        }
        let goals = self.expander.children().filter(|child| child.outcome() == Outcome::Goal);
        let goal = goals.min_by_key(|goal| goal.cost());
        let ending = goal.map(|goal| goal.cost()).or(finish).unwrap_or(UNREACHABLE);
        self.path.push(OpenState { class, arrival, put_off: 0, spent, least: least.min(ending) });
        let total = spent + ending;
        if total > self.run.ceiling() {
            return Ok(());
        }
        path::offer(self.run, self.steps(goal.map(|goal| (goal.state(), total))), total, &self.expander.meter)
    }

    /// Deals with the next move of the last state on the path, or leaves that state.
    fn step(&mut self) -> Result<(), GaveUp> {
        let (depth, last) = (self.path.len() - 1, self.moves.len() - 1);
        let OpenState { class, arrival, put_off, spent, least } = self.path[depth];
        if last == arrival {
            self.with_data(class, |data| (data[VALUE], data[MARKS]) = (least as u64, (data[MARKS] - 1) | VALUED));
            self.path.pop();
            self.settle(least);
            return Ok(());
        }
        let next = self.moves.get(last);
        let (cost, state) = (next[1] as Cost, &next[2..]);
        let (value, marks) = self.with_data(ClassId(next[0]), |data| (data[VALUE] as Cost, data[MARKS]));
        let is_this = |visit: &OpenState| same(&self.moves.get(visit.arrival)[2..], state);
        if marks & !VALUED != 0 && self.path.iter().any(is_this) {
            path::refuse_cycle(&self.steps(Some((state, spent + cost))))?;
        }
        if (1..VALUED).contains(&marks) && arrival + 1 + put_off < last {
            self.moves.swap(arrival + 1 + put_off, last);
            self.path[depth].put_off += 1;
            return Ok(());
        }
        // A state whose value is known is played on only along a best line, not through every better one.
        let is_best = |own: &mut [u64]| own[MARKS] & VALUED == 0 || cost + value <= own[VALUE] as Cost;
        if marks & VALUED == 0 || spent + cost + value <= self.run.ceiling() && self.with_data(class, is_best) {
            return self.enter(spent + cost);
        }
        self.settle(value);
        Ok(())
    }

    /// Is done with the last move, which leads to a state of this value.
    fn settle(&mut self, value: Cost) {
        let cost = self.moves.get(self.moves.len() - 1)[1] as Cost;
        self.moves.truncate(self.moves.len() - 1);
        if let Some(visit) = self.path.last_mut() {
            visit.least = visit.least.min(normalised(cost + value));
        }
    }

    /// The states on the path and then `last`, each with the total on arrival.
    fn steps(&self, last: Option<(&[u64], Cost)>) -> Vec<(Vec<u64>, Cost)> {
        let path = self.path.iter().map(|visit| (&self.moves.get(visit.arrival)[2..], visit.spent));
        path.chain(last).map(|(state, total)| (state.to_vec(), total)).collect()
    }
}
