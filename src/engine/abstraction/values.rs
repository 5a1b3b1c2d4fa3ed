//! The exact value of every state that some states can reach: forward through the moves, then back from the goals.
//!
//! Going back needs no inverse of the rules, since the moves are kept, and can be turned round.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::ir::MAX_INT;
use crate::model::threads::fan_out;
use crate::model::{Halt, Head, Nodes, Outcome, Problem, Purpose, Request, Stop, StopReason};
use crate::table::{Budget, Full, Lease, StateSet, hash};

pub(super) const NO_SOLUTION: u32 = u32::MAX;
const NEW: u32 = u32::MAX;
/// The states that a thread expands at a time: some milliseconds' work.
const BATCH: usize = 4096;
/// The states that are looked up together, so that their places come from memory side by side.
pub(super) const FLIGHT: usize = 256;

pub(super) struct ValuedStates {
    pub states: StateSet,
    pub values: Vec<u32>,
    /// States and moves.
    pub work: u64,
    _room: Lease,
}

pub(super) struct BuildLimits<'a> {
    pub work: u64,
    pub threads: usize,
    pub budget: &'a Budget,
    pub stop: &'a Stop,
    /// Told the number of states so far.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// The moves of consecutive states, each state's up to its end.
#[derive(Default)]
struct Adjacency {
    ends: Vec<u32>,
    others: Vec<u32>,
    /// Those past its end are 1.
    costs: Vec<u32>,
}

/// What a thread has made of some states.
#[derive(Default)]
struct Expanded {
    moves: Adjacency,
    /// The children that were not yet known, whose moves lead to [`NEW`].
    fresh: Vec<(u64, Outcome)>,
    fresh_words: Vec<u64>,
    /// The states whose want of a move ends the game.
    stuck: Vec<u32>,
}

impl Adjacency {
    fn of(&self, state: usize) -> impl Iterator<Item = (u32, u32)> {
        let moves = state.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[state] as usize;
        moves.map(|index| (self.others[index], self.costs.get(index).copied().unwrap_or(1)))
    }

    fn push(&mut self, other: u32, cost: u32) {
        if cost != 1 {
            self.costs.resize(self.others.len(), 1);
            self.costs.push(cost);
        }
        self.others.push(other);
    }

    /// Room that a vector has only reserved takes no memory.
    fn bytes(&self) -> usize {
        4 * (self.ends.len() + self.others.len() + self.costs.len())
    }
}

fn no_room(_: Full) -> StopReason {
    StopReason::Memory
}

/// Play goes on through goals, since the real game need not end where the simpler one does.
pub(super) fn value_all(
    problem: &dyn Problem,
    seeds: &[(Vec<u64>, Outcome)],
    limits: &BuildLimits,
) -> Result<ValuedStates, Halt> {
    let (width, BuildLimits { budget, stop, .. }) = (problem.traits().state_words, limits);
    let (mut states, mut outcomes) = (StateSet::new(width, budget), Vec::new());
    for (seed, outcome) in seeds {
        outcomes.extend(states.insert(seed).map_err(no_room)?.1.then_some(*outcome));
    }
    let (mut moves, mut room) = (Adjacency::default(), budget.empty_lease());
    let batch = BATCH.min(1 + (limits.work / 16) as usize).min(1 + budget.limit() / (width << 14));
    while moves.ends.len() < states.len() {
        let done = moves.ends.len();
        let end = states.len().min(done + batch * limits.threads);
        let shares = (done..end).step_by(batch).map(|first| first..end.min(first + batch));
        for batch in fan_out(shares, |share| expand(problem, &states, &outcomes, share, limits)) {
            let batch = batch?;
            room.cover(moves.bytes() + batch.moves.bytes() + outcomes.len()).map_err(no_room)?;
            batch.add_to(&mut moves, &mut states, &mut outcomes, stop)?;
        }
        if (moves.ends.len() + moves.others.len()) as u64 > limits.work {
            return Err(StopReason::Nodes.into());
        }
        (limits.progress)(states.len() as u64);
    }
    room.cover(moves.bytes() + states.len() * 9).map_err(no_room)?;
    // Most moves can be undone, and then they need not be turned round. Where none is free, only the true values solve
    // the equations, so trying costs no exactness.
    let mut guess = (!moves.costs.contains(&0)).then(|| back_from_goals(&moves, &outcomes, stop)).transpose()?;
    if let Some(values) = &mut guess {
        // No move need lead back to a seed.
        (0..seeds.len().min(values.len())).for_each(|seed| values[seed] = best_move(values, &moves, &outcomes, seed));
    }
    let is_true =
        |values: &Vec<u32>| (0..values.len()).all(|state| values[state] == best_move(values, &moves, &outcomes, state));
    let values = match guess.filter(is_true) {
        Some(values) => values,
        None => {
            room.cover(2 * moves.bytes() + states.len() * 9).map_err(no_room)?;
            back_from_goals(&turned_round(&moves, stop)?, &outcomes, stop)?
        }
    };
    room.resize(states.len() * 4).map_err(no_room)?;
    Ok(ValuedStates { states, values, work: (moves.ends.len() + moves.others.len()) as u64, _room: room })
}

fn expand(
    problem: &dyn Problem,
    states: &StateSet,
    outcomes: &[Outcome],
    share: Range<usize>,
    BuildLimits { budget, stop, .. }: &BuildLimits,
) -> Result<Expanded, Halt> {
    let (mut model, mut nodes) = (problem.model(Purpose::Plain, stop), Nodes::new(problem.traits()));
    let (mut batch, mut room, mut hashes) = (Expanded::default(), budget.empty_lease(), Vec::new());
    let mut waiting = Vec::new();
    for state in share.clone() {
        let node = nodes.len();
        nodes.push(Head::new(0, 0, Outcome::Open), states.get(state as u32));
        if outcomes[state] != Outcome::Dead && model.expand(&mut nodes, Request::all(node))?.finish.is_some() {
            batch.stuck.push(state as u32);
        }
        for child in node + 1..nodes.len() {
            hashes.push(hash(nodes.get(child).state()));
            states.prefetch_slot(hashes[waiting.len()]);
            waiting.push(child);
        }
        batch.moves.ends.push((batch.moves.others.len() + waiting.len()) as u32);
        if nodes.len() < FLIGHT && state + 1 < share.end {
            continue;
        }
        hashes.iter().for_each(|&hash| states.prefetch_match(hash));
        for (child, hash) in waiting.drain(..).map(|child| nodes.get(child)).zip(hashes.drain(..)) {
            let known = states.find_hashed(child.state(), hash);
            batch.moves.push(known.unwrap_or(NEW), child.cost() as u32);
            if known.is_none() {
                batch.fresh.push((hash, child.outcome()));
                batch.fresh_words.extend(child.state().iter().copied());
            }
        }
        nodes.truncate(0);
        stop.check()?;
        room.cover(batch.moves.bytes() + batch.fresh.len() * 16 + batch.fresh_words.len() * 8).map_err(no_room)?;
    }
    Ok(batch)
}

impl Expanded {
    fn add_to(
        mut self,
        moves: &mut Adjacency,
        states: &mut StateSet,
        outcomes: &mut Vec<Outcome>,
        stop: &Stop,
    ) -> Result<(), StopReason> {
        let width = self.fresh_words.len() / self.fresh.len().max(1);
        for (index, target) in self.moves.others.iter_mut().filter(|target| **target == NEW).enumerate() {
            self.fresh.get(index + FLIGHT / 16).into_iter().for_each(|ahead| states.prefetch_slot(ahead.0));
            let ((hash, outcome), words) = (self.fresh[index], &self.fresh_words[index * width..][..width]);
            let inserted = states.insert_hashed(words, hash, &|| stop.check().is_err());
            let (number, is_new) = inserted.map_err(|Full| stop.check().err().unwrap_or(StopReason::Memory))?;
            *target = number;
            outcomes.extend(is_new.then_some(outcome));
        }
        self.stuck.into_iter().for_each(|state| outcomes[state as usize] = Outcome::Goal);
        let before = moves.others.len();
        u32::try_from(before + self.moves.others.len()).map_err(|_| StopReason::Memory)?;
        if !self.moves.costs.is_empty() {
            moves.costs.resize(before, 1);
        }
        moves.costs.extend(self.moves.costs);
        moves.ends.extend(self.moves.ends.iter().map(|end| end + before as u32));
        moves.others.extend(self.moves.others);
        Ok(())
    }
}

/// A state's value, given those of its children.
fn best_move(values: &[u32], moves: &Adjacency, outcomes: &[Outcome], state: usize) -> u32 {
    let through = |(target, cost): (u32, u32)| values[target as usize].saturating_add(cost);
    if outcomes[state] == Outcome::Goal { 0 } else { moves.of(state).map(through).min().unwrap_or(NO_SOLUTION) }
}

/// For each state, the moves that lead to it.
fn turned_round(moves: &Adjacency, stop: &Stop) -> Result<Adjacency, StopReason> {
    let mut ends = vec![0; moves.ends.len()];
    moves.others.iter().for_each(|&target| ends[target as usize] += 1);
    // Each count becomes the start of its state's moves, and then steps up to their end.
    let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start)) as usize;
    let costs = vec![0; if moves.costs.is_empty() { 0 } else { total }];
    let mut arrivals = Adjacency { ends, others: vec![0; total], costs };
    for source in 0..moves.ends.len() {
        if source.is_multiple_of(1 << 14) {
            stop.check()?;
        }
        for (target, cost) in moves.of(source) {
            let place = arrivals.ends[target as usize] as usize;
            arrivals.ends[target as usize] += 1;
            arrivals.others[place] = source as u32;
            arrivals.costs.get_mut(place).into_iter().for_each(|slot| *slot = cost);
        }
    }
    Ok(arrivals)
}

/// Dijkstra's algorithm, with a bucket for each value.
fn back_from_goals(arrivals: &Adjacency, outcomes: &[Outcome], stop: &Stop) -> Result<Vec<u32>, StopReason> {
    let mut values: Vec<_> =
        outcomes.iter().map(|&outcome| if outcome == Outcome::Goal { 0 } else { NO_SOLUTION }).collect();
    let goals = (0..values.len() as u32).filter(|&state| values[state as usize] == 0);
    let mut buckets = BTreeMap::from([(0, goals.collect::<Vec<_>>())]);
    while let Some((value, mut bucket)) = buckets.pop_first() {
        // In order, the moves are read from memory nearly in a row.
        bucket.sort_unstable();
        for part in bucket.chunks(1 << 14) {
            stop.check()?;
            for &state in part {
                let is_current = values[state as usize] == value;
                for (source, cost) in arrivals.of(state as usize).filter(|_| is_current) {
                    let total = (value + cost).min(MAX_INT as u32);
                    if total < values[source as usize] {
                        values[source as usize] = total;
                        buckets.entry(total).or_default().push(source);
                    }
                }
            }
        }
    }
    Ok(values)
}
