//! Shortening the best solution of a minimising search, which a beam or a greedy search may have found by wandering.
//!
//! Two kinds of pass take turns, each from the end back. One leaves out a move and plays as many of the later ones as
//! still apply, which removes the errands of single pieces. The other searches near a state for a way to a later one.

use std::collections::HashMap;

use super::expander::Expander;
use super::path;
use super::run::{GaveUp, LIMITLESS, SearchRun};
use crate::model::{Cost, NodeView, Outcome, Purpose};
use crate::table::{StateSet, hash};

/// The states that a search for a bridge first expands. They double after each pair of passes.
const FIRST_REACH: usize = 8;

/// A state, with the move that led to it.
#[derive(Clone)]
struct PlayedMove {
    state: Vec<u64>,
    cost: Cost,
    tag: u32,
}

impl From<NodeView<'_>> for PlayedMove {
    fn from(node: NodeView) -> Self {
        Self { state: node.state().to_vec(), cost: node.cost(), tag: node.tag() }
    }
}

fn total(moves: &[PlayedMove]) -> Cost {
    moves.iter().map(|played| played.cost).sum()
}

pub(super) struct Shortener<'a> {
    run: &'a SearchRun<'a>,
    /// The solution, from the start on.
    line: Vec<PlayedMove>,
    /// The pass has yet to deal with the moves up to this place.
    place: usize,
    is_bridging: bool,
    reach: usize,
}

impl<'a> Shortener<'a> {
    pub fn new(run: &'a SearchRun<'a>) -> Self {
        Self { run, line: Vec::new(), place: 0, is_bridging: false, reach: FIRST_REACH }
    }

    /// Works on the run's best solution for about `quota` work, and offers what comes of it.
    pub fn advance(&mut self, quota: u64) -> Result<(), GaveUp> {
        self.run.enter("shortening");
        let mut expander = Expander::new(self.run, Purpose::Guided);
        let best = self.run.take_up_best();
        if self.line.is_empty() || total(&self.line) > self.run.ceiling() + 1 {
            *self = Self { line: Self::line_through(best, &mut expander)?, ..Self::new(self.run) };
            self.place = self.line.len().saturating_sub(1);
        }
        let result = self.work(&mut expander, quota);
        if self.line.len() > 1 && total(&self.line) <= self.run.ceiling() {
            let steps = self.line.iter().scan(0, |spent, played| {
                *spent += played.cost;
                Some((played.state.clone(), *spent))
            });
            path::offer(self.run, steps.collect(), total(&self.line), &expander.meter)?;
        }
        result
    }

    fn line_through(states: Vec<Vec<u64>>, expander: &mut Expander) -> Result<Vec<PlayedMove>, GaveUp> {
        let mut line: Vec<PlayedMove> = Vec::new();
        for state in states {
            let Some(last) = line.last() else {
                line.push(PlayedMove { state, cost: 0, tag: 0 });
                continue;
            };
            expander.expand(&last.state, line.len() - 1, LIMITLESS)?;
            let joining = expander.children().filter(|child| child.state() == state);
            line.push(joining.min_by_key(|child| child.cost()).ok_or_else(path::lost)?.into());
        }
        Ok(line)
    }

    fn work(&mut self, expander: &mut Expander, quota: u64) -> Result<(), GaveUp> {
        // Places count from the end, so that those behind the pass stay right.
        let mut later: HashMap<Vec<u64>, usize> = HashMap::new();
        while expander.meter.work() < quota && self.line.len() > 1 && total(&self.line) > self.run.bound() {
            if self.place == 0 {
                self.reach = self.reach.saturating_mul(1 + usize::from(self.is_bridging));
                (self.place, self.is_bridging) = (self.line.len() - 1, !self.is_bridging);
                later.clear();
            }
            let tail = if self.is_bridging {
                let behind = self.line[self.place..].iter().rev().enumerate().skip(later.len());
                later.extend(behind.map(|(place, played)| (played.state.clone(), place)));
                self.bridge(expander, &later)?
            } else {
                self.leave_out(expander)?
            };
            if let Some(tail) = tail {
                self.line.splice(self.place.., tail);
                later.clear();
            }
            self.place -= 1;
        }
        Ok(())
    }

    /// An ending that is no dearer, without the move at `place`.
    fn leave_out(&self, expander: &mut Expander) -> Result<Option<Vec<PlayedMove>>, GaveUp> {
        let (mut tail, mut next) = (Vec::<PlayedMove>::new(), self.place + 1);
        loop {
            let last = tail.last().unwrap_or(&self.line[self.place - 1]);
            if expander.expand(&last.state, self.place - 1 + tail.len(), LIMITLESS)?.finish.is_some() {
                break;
            }
            let goals = expander.children().filter(|child| child.outcome() == Outcome::Goal);
            if let Some(goal) = goals.min_by_key(|goal| goal.cost()) {
                tail.push(goal.into());
                break;
            }
            let same_move = |place: usize| expander.children().find(|child| child.tag() == self.line[place].tag);
            let Some((place, child)) = (next..self.line.len()).find_map(|place| Some((place, same_move(place)?)))
            else {
                return Ok(None);
            };
            tail.push(child.into());
            next = place + 1;
            if child.state() == self.line[place].state {
                tail.extend_from_slice(&self.line[next..]);
                break;
            }
        }
        Ok((total(&tail) <= total(&self.line[self.place..])).then_some(tail))
    }

    /// A cheaper ending from the state before `place`, by a breadth-first search for a goal or a `later` state.
    fn bridge(
        &self,
        expander: &mut Expander,
        later: &HashMap<Vec<u64>, usize>,
    ) -> Result<Option<Vec<PlayedMove>>, GaveUp> {
        // Beside each state: its parent, the cost and the tag of its move, the cost so far, and the depth.
        let mut states = StateSet::with_data(self.run.traits.state_words, 5, &self.run.budget);
        let first = &self.line[self.place - 1].state;
        self.run.insert(&mut states, first, hash(first))?;
        let (mut least, mut best) = (total(&self.line[self.place..]), None);
        for parent in 0..self.reach.min(u32::MAX as usize) as u32 {
            if parent as usize == states.len() {
                break;
            }
            let (spent, depth) = (states.data(parent)[3] as Cost, states.data(parent)[4]);
            expander.expand(states.get(parent), self.place - 1 + depth as usize, least - 1 - spent)?;
            for child in expander.children() {
                let spent = spent + child.cost();
                let rest = if child.outcome() == Outcome::Goal { Some(0) } else { later.get(child.state()).copied() };
                if let Some(rest) = rest.map(|rest| &self.line[self.line.len() - rest..])
                    && spent + total(rest) < least
                {
                    (least, best) = (spent + total(rest), Some((parent, PlayedMove::from(child), rest)));
                }
                if child.outcome() == Outcome::Open
                    && let (index, true) = self.run.insert(&mut states, child.state(), hash(child.state()))?
                {
                    let data = [parent.into(), child.cost() as u64, child.tag().into(), spent as u64, depth + 1];
                    states.data_mut(index).copy_from_slice(&data);
                }
            }
        }
        Ok(best.map(|(mut index, last, rest)| {
            let mut tail = vec![last];
            while index != 0 {
                let data = states.data(index);
                tail.push(PlayedMove { state: states.get(index).to_vec(), cost: data[1] as Cost, tag: data[2] as u32 });
                index = data[0] as u32;
            }
            tail.into_iter().rev().chain(rest.iter().cloned()).collect()
        }))
    }
}
