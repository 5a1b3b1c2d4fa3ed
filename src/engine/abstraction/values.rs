//! The exact value of every state that some states can reach: forward through the moves, then back from the goals.
//!
//! Going back needs no inverse of the rules, since the moves are kept and turned round.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::ir::MAX_INT;
use crate::model::threads::fan_out;
use crate::model::{Halt, Head, Nodes, Outcome, Problem, Purpose, Request, Stop, StopReason};
use crate::table::{Budget, Full, Lease, StateSet, hash};

pub(super) const NO_SOLUTION: u32 = u32::MAX;
const NEW: u32 = u32::MAX;
/// The states that a thread expands at a time: some milliseconds' work, whose children still fit the cache.
const BATCH: usize = 4096;
/// Children whose places are on their way from memory.
const AHEAD: usize = 12;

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
    pub progress: &'a dyn Fn(u64),
}

/// The moves of consecutive states, each state's up to its end.
#[derive(Default)]
struct MoveLists {
    ends: Vec<u32>,
    others: Vec<u32>,
    /// Empty if all are 1.
    costs: Vec<u32>,
}

/// What a thread has made of some states.
#[derive(Default)]
struct Batch {
    moves: MoveLists,
    children: Vec<u64>,
    hashes: Vec<u64>,
    outcomes: Vec<Outcome>,
    /// The states whose want of a move ends the game.
    stuck: Vec<u32>,
}

impl MoveLists {
    fn of(&self, state: usize) -> impl Iterator<Item = (u32, u32)> {
        let moves = state.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[state] as usize;
        moves.map(|index| (self.others[index], self.costs.get(index).copied().unwrap_or(1)))
    }

    fn bytes(&self) -> usize {
        4 * (self.ends.capacity() + self.others.capacity() + self.costs.capacity())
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
    let (mut lists, mut room) = (Vec::new(), budget.empty_lease());
    let (mut done, mut moves, mut list_bytes) = (0, 0, 0);
    while done < states.len() {
        let batch = BATCH.min(1 + (limits.work / 16) as usize).min(1 + budget.limit() / (width << 14));
        let end = states.len().min(done + batch * limits.threads);
        let shares = (done..end).step_by(batch).map(|first| first..end.min(first + batch));
        for batch in fan_out(shares, |share| expand(problem, &states, &outcomes, share, budget, stop)) {
            let Batch { moves: mut list, children, hashes, outcomes: reached, stuck } = batch?;
            for (index, target) in list.others.iter_mut().enumerate().filter(|(_, target)| **target == NEW) {
                let inserted =
                    states.insert_hashed(&children[index * width..][..width], hashes[index], &|| stop.check().is_err());
                let (number, is_new) = inserted.map_err(|Full| stop.check().err().unwrap_or(StopReason::Memory))?;
                *target = number;
                outcomes.extend(is_new.then_some(reached[index]));
            }
            stuck.into_iter().for_each(|state| outcomes[state as usize] = Outcome::Goal);
            (moves, list_bytes) = (moves + list.others.len(), list_bytes + list.bytes());
            lists.push(list);
        }
        done = end;
        room.cover(list_bytes + outcomes.capacity()).map_err(no_room)?;
        if (done + moves) as u64 > limits.work {
            return Err(StopReason::Nodes.into());
        }
        (limits.progress)(states.len() as u64);
    }
    u32::try_from(moves).map_err(|_| StopReason::Memory)?;
    let has_costs = lists.iter().any(|list| !list.costs.is_empty());
    room.resize(list_bytes + done * 9 + (moves * 4 << usize::from(has_costs))).map_err(no_room)?;
    let values = back_from_goals(&turned_round(lists, done, has_costs, stop)?, &outcomes, stop)?;
    room.resize(done * 4).map_err(no_room)?;
    Ok(ValuedStates { states, values, work: (done + moves) as u64, _room: room })
}

fn expand(
    problem: &dyn Problem,
    states: &StateSet,
    outcomes: &[Outcome],
    share: Range<usize>,
    budget: &Budget,
    stop: &Stop,
) -> Result<Batch, Halt> {
    let (mut model, mut nodes) = (problem.model(Purpose::Plain, stop), Nodes::new(problem.traits()));
    let (mut batch, mut room, width) = (Batch::default(), budget.empty_lease(), problem.traits().state_words);
    for state in share {
        if state.is_multiple_of(64) {
            stop.check()?;
        }
        nodes.truncate(0);
        nodes.push(Head::new(0, 0, Outcome::Open), states.get(state as u32));
        if outcomes[state] != Outcome::Dead && model.expand(&mut nodes, Request::all(0))?.finish.is_some() {
            batch.stuck.push(state as u32);
        }
        for child in (1..nodes.len()).map(|index| nodes.get(index)) {
            batch.children.extend_from_slice(child.state());
            batch.hashes.push(hash(child.state()));
            batch.outcomes.push(child.outcome());
            batch.moves.costs.push(child.cost() as u32);
        }
        batch.moves.ends.push(batch.hashes.len() as u32);
        room.cover(batch.hashes.capacity() * (width * 8 + 17)).map_err(no_room)?;
    }
    let number = |(index, child): (usize, &[u64])| {
        batch.hashes.get(index + 2 * AHEAD).into_iter().for_each(|&hash| states.prefetch_slot(hash));
        batch.hashes.get(index + AHEAD).into_iter().for_each(|&hash| states.prefetch_match(hash));
        states.find(child).unwrap_or(NEW)
    };
    batch.moves.others = batch.children.chunks_exact(width).enumerate().map(number).collect();
    if batch.moves.costs.iter().all(|&cost| cost == 1) {
        batch.moves.costs.clear();
    }
    batch.moves.costs.shrink_to_fit();
    Ok(batch)
}

/// For each state, the moves that lead to it.
fn turned_round(lists: Vec<MoveLists>, states: usize, has_costs: bool, stop: &Stop) -> Result<MoveLists, StopReason> {
    let mut ends = vec![0; states];
    for list in &lists {
        stop.check()?;
        list.others.iter().for_each(|&target| ends[target as usize] += 1);
    }
    // Each count becomes the start of its state's moves, and then steps up to their end.
    let moves = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start)) as usize;
    let mut arrivals = MoveLists { ends, others: vec![0; moves], costs: vec![0; if has_costs { moves } else { 0 }] };
    let mut sources = 0..;
    for list in lists {
        stop.check()?;
        for (state, source) in (0..list.ends.len()).zip(&mut sources) {
            for (target, cost) in list.of(state) {
                let place = arrivals.ends[target as usize] as usize;
                arrivals.ends[target as usize] += 1;
                arrivals.others[place] = source;
                arrivals.costs.get_mut(place).into_iter().for_each(|slot| *slot = cost);
            }
        }
    }
    Ok(arrivals)
}

/// Dijkstra's algorithm, with a bucket for each value.
fn back_from_goals(arrivals: &MoveLists, outcomes: &[Outcome], stop: &Stop) -> Result<Vec<u32>, StopReason> {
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
