//! The exact value of every state of a game without cycles, depth first.
//!
//! Images share a value but need not share a line of play. So a value is only ever looked up, and where it promises a
//! better game the search enters the state again, to play that game from the state that it has really reached.

use super::expander::Expander;
use super::run::{GaveUp, LIMITLESS, SearchRun, normalised};
use super::{Algorithm, path};
use crate::model::{Cost, Outcome, Purpose, UNREACHABLE};
use crate::table::{Rows, StateSet, hash, same};

/// The data beside a representative: its value, and [`VALUED`] over the number of its images on the path.
const VALUE: usize = 0;
const MARKS: usize = 1;
const VALUED: u64 = 1 << 63;

/// A state on the path.
struct OpenState {
    class: u32,
    /// The place in `moves` of the move that led here. Its own moves lie above that.
    arrival: usize,
    spent: Cost,
    /// The least cost from here by way of the moves that are done with.
    least: Cost,
}

struct Valuation<'a> {
    run: &'a SearchRun<'a>,
    expander: Expander<'a>,
    classes: StateSet,
    /// Moves being followed or yet to be: the index of a representative, the cost, and the state.
    moves: Rows,
    path: Vec<OpenState>,
    key: Vec<u64>,
}

pub(super) fn search<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    run.enter(Algorithm::Bfs.name());
    let mut walk = Valuation {
        run,
        expander: Expander::new(run, Purpose::Proof),
        classes: StateSet::with_data(run.traits.state_words, 2, &run.budget),
        moves: Rows::new(2 + run.traits.state_words, &run.budget),
        path: Vec::new(),
        key: Vec::new(),
    };
    let mut lease = run.budget.empty_lease();
    walk.expander.begin_pass(UNREACHABLE);
    walk.expander.start()?;
    walk.add_move(0)?;
    walk.enter(0)?;
    while !walk.path.is_empty() {
        lease.cover(walk.path.capacity() * size_of::<OpenState>())?;
        walk.step()?;
    }
    run.prove(UNREACHABLE);
    Ok(())
}

impl Valuation<'_> {
    fn add_move(&mut self, number: usize) -> Result<(), GaveUp> {
        self.key.clear();
        let key = self.expander.push_representative(number, &mut self.key);
        let (class, _) = self.run.insert(&mut self.classes, key, hash(key))?;
        let (child, row) = (self.expander.child(number), self.moves.push()?);
        row[..2].copy_from_slice(&[class.into(), child.cost() as u64]);
        row[2..].copy_from_slice(child.state());
        Ok(())
    }

    /// Follows the last move, which brings the total to `spent`.
    fn enter(&mut self, spent: Cost) -> Result<(), GaveUp> {
        let arrival = self.moves.len() - 1;
        let (class, state) = (self.moves.get(arrival)[0] as u32, &self.moves.get(arrival)[2..]);
        let finish = self.expander.expand(state, self.path.len(), LIMITLESS)?.finish;
        for number in 0..self.expander.child_count() {
            if self.expander.child(number).outcome() != Outcome::Goal {
                self.add_move(number)?;
            }
        }
        let goals = self.expander.children().filter(|child| child.outcome() == Outcome::Goal);
        let goal = goals.min_by_key(|goal| goal.cost());
        let least = goal.map(|goal| goal.cost()).or(finish).unwrap_or(UNREACHABLE);
        self.classes.data_mut(class)[MARKS] += 1;
        self.path.push(OpenState { class, arrival, spent, least });
        if spent + least > self.run.ceiling() {
            return Ok(());
        }
        path::offer(
            self.run,
            self.steps(goal.map(|goal| (goal.state(), spent + least))),
            spent + least,
            &self.expander.meter,
        )
    }

    /// Deals with the next move of the last state on the path, or leaves that state.
    fn step(&mut self) -> Result<(), GaveUp> {
        let OpenState { class, arrival, spent, least } = self.path[self.path.len() - 1];
        if self.moves.len() == arrival + 1 {
            let data = self.classes.data_mut(class);
            (data[VALUE], data[MARKS]) = (least as u64, (data[MARKS] - 1) | VALUED);
            self.path.pop();
            self.settle(least);
            return Ok(());
        }
        let next = self.moves.get(self.moves.len() - 1);
        let (child, cost, state) = (self.classes.data(next[0] as u32), next[1] as Cost, &next[2..]);
        let is_this = |visit: &OpenState| same(&self.moves.get(visit.arrival)[2..], state);
        if child[MARKS] & !VALUED != 0 && self.path.iter().any(is_this) {
            path::refuse_cycle(&self.steps(Some((state, spent + cost))))?;
        }
        // A state whose value is known is played on only along a best line, not through every better one.
        let (own, value) = (self.classes.data(class), child[VALUE] as Cost);
        let is_best = own[MARKS] & VALUED == 0 || cost + value <= own[VALUE] as Cost;
        if child[MARKS] & VALUED == 0 || is_best && spent + cost + value <= self.run.ceiling() {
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
