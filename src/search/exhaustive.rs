//! The exact value of every state of a game without cycles, each computed once, depth first.

use super::expander::Expander;
use super::path::Retracer;
use super::run::{GaveUp, LIMITLESS, SearchRun, normalised};
use crate::model::{Cost, Outcome, Purpose, UNREACHABLE};
use crate::table::{Rows, StateSet, hash};

/// The data beside a state: its least cost so far, and its stage over the index of its best child.
const VALUE: usize = 0;
const LINK: usize = 1;
const ON_PATH: u64 = 1 << 32;
const DONE: u64 = 2 << 32;
/// In place of a best child: the game ends here, or with the next move.
const ENDS: u32 = u32::MAX;

struct Valuation<'a> {
    run: &'a SearchRun<'a>,
    expander: Expander<'a>,
    states: StateSet,
    /// Moves yet to be followed: a state and a cost.
    moves: Rows,
    /// Each state on the path, the number of moves below its own, and the total on arrival.
    path: Rows,
}

pub(super) fn search<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    let mut walk = Valuation {
        run,
        expander: Expander::new(run, Purpose::Proof),
        states: StateSet::with_data(run.traits.state_words, 2, &run.budget),
        moves: Rows::new(2, &run.budget),
        path: Rows::new(3, &run.budget),
    };
    walk.expander.begin_pass(UNREACHABLE);
    walk.expander.start()?;
    walk.expander.canonicalise(0);
    walk.states.insert(walk.expander.child(0).state())?;
    walk.enter(0, 0)?;
    while let Some(depth) = walk.path.len().checked_sub(1) {
        walk.step(depth)?;
    }
    run.prove(UNREACHABLE);
    Ok(())
}

impl Valuation<'_> {
    fn enter(&mut self, state: u32, spent: Cost) -> Result<(), GaveUp> {
        let expansion = self.expander.expand(self.states.get(state), self.path.len(), LIMITLESS)?;
        self.path.push()?.copy_from_slice(&[state.into(), self.moves.len() as u64, spent as u64]);
        self.expander.canonicalise_all();
        let mut value = expansion.finish.unwrap_or(UNREACHABLE);
        for child in self.expander.children() {
            if child.outcome() == Outcome::Goal {
                value = value.min(child.cost());
            } else {
                let (index, _) = self.run.insert(&mut self.states, child.state(), hash(child.state()))?;
                self.moves.push()?.copy_from_slice(&[index.into(), child.cost() as u64]);
            }
        }
        self.states.data_mut(state).copy_from_slice(&[value as u64, ON_PATH | u64::from(ENDS)]);
        self.offer(state, spent + value)
    }

    /// Follows the next move of the last state on the path, or leaves that state.
    fn step(&mut self, depth: usize) -> Result<(), GaveUp> {
        let frame = self.path.get(depth);
        let (state, moves_below, spent) = (frame[0] as u32, frame[1] as usize, frame[2] as Cost);
        if self.moves.len() == moves_below {
            self.states.data_mut(state)[LINK] ^= ON_PATH ^ DONE;
            self.path.truncate(depth);
            return Ok(());
        }
        let next = self.moves.get(self.moves.len() - 1);
        let (child, cost) = (next[0] as u32, next[1] as Cost);
        let data = self.states.data(child);
        if data[LINK] & ON_PATH != 0 {
            return self.show_cycle(child);
        }
        if data[LINK] & DONE == 0 {
            return self.enter(child, spent + cost);
        }
        self.moves.truncate(self.moves.len() - 1);
        let value = normalised(cost + data[VALUE] as Cost);
        if value < self.states.data(state)[VALUE] as Cost {
            self.states.data_mut(state).copy_from_slice(&[value as u64, ON_PATH | u64::from(child)]);
            self.offer(state, spent + value)?;
        }
        Ok(())
    }

    fn path_states(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.path.len()).map(|depth| self.path.get(depth)[0] as u32)
    }

    /// Offers the path to `last` and the best line from there, if their `total` is an improvement.
    fn offer(&self, last: u32, total: Cost) -> Result<(), GaveUp> {
        if total > self.run.ceiling() {
            return Ok(());
        }
        let best_child = |&state: &u32| Some(self.states.data(state)[LINK] as u32).filter(|&child| child != ENDS);
        let line = self.path_states().skip(1).chain(std::iter::successors(best_child(&last), best_child));
        let mut replay = Retracer::new(self.run)?;
        replay.follow(line.map(|state| self.states.get(state)))?;
        replay.finish()
    }

    fn show_cycle(&self, repeated: u32) -> Result<(), GaveUp> {
        let mut replay = Retracer::new(self.run)?;
        replay.follow(self.path_states().skip(1).map(|state| self.states.get(state)))?;
        // One lap may end in a mirror image of where it began; enough laps end in the state itself.
        loop {
            let lap = self.path_states().skip_while(|&state| state != repeated);
            replay.follow(lap.map(|state| self.states.get(state)))?;
            replay.refuse_cycle()?;
            self.run.stop.check()?;
        }
    }
}
