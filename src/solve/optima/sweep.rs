//! Finding the states on optimal solutions: forward through all that the bounds allow, then back from the ends.
//!
//! A state on an optimal solution is reached there at its least cost, so it is enough to remember, for each state,
//! that cost and the moves that achieve it.

use std::collections::BTreeMap;

use super::{Graph, Optima};
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::HintKind;
use crate::model::{Cost, Halt, Head, Nodes, Outcome, Problem, Purpose, Request, Stop, StopReason};
use crate::solve::{Session, cost_of};
use crate::table::{Budget, Full, Lease, StateSet, hash};

pub(super) const NONE: u32 = u32::MAX;

/// What a state takes besides its words: 17 bytes here, and room for its part in the graph and the counts, were about
/// half of all states to lie on a solution.
const BYTES_PER_STATE: usize = 64;
/// An [`Arrival`], and its entry in the graph.
const BYTES_PER_ARRIVAL: usize = 12;

/// A cheapest move into a state, and the next in that state's list.
#[derive(Clone, Copy)]
struct Arrival {
    from: u32,
    next: u32,
}

struct Sweep {
    states: StateSet,
    spent: Vec<Cost>,
    first_arrival: Vec<u32>,
    arrivals: Vec<Arrival>,
    /// The state is to be expanded, since `spent` has improved.
    pending: Vec<bool>,
    ends: Vec<u32>,
    lease: Lease,
}

impl Session {
    /// The graph of the solutions whose value is `optimum`, which must have been proved.
    pub fn optima(&self, optimum: i64) -> Result<Optima, Halt> {
        let engine = self.engine_with(HintKind::cuts_no_optimum);
        let optimum = cost_of(&self.game, optimum);
        let budget = Budget::new(self.options.memory);
        let mut sweep = Sweep {
            states: StateSet::new(engine.traits().state_words, &budget),
            spent: Vec::new(),
            first_arrival: Vec::new(),
            arrivals: Vec::new(),
            pending: Vec::new(),
            ends: Vec::new(),
            lease: budget.empty_lease(),
        };
        sweep.forward(&*engine, optimum, self)?;
        let (node_of, remaining, graph) = sweep.backward(optimum, &self.stop)?;
        Ok(Optima { engine, states: sweep.states, node_of, remaining, graph })
    }
}

impl Sweep {
    fn forward(&mut self, problem: &dyn Problem, optimum: Cost, session: &Session) -> Result<(), Halt> {
        let (stop, options) = (&session.stop, &session.options);
        let (mut model, mut nodes) = (problem.model(Purpose::Proof, stop), Nodes::new(problem.traits()));
        model.start(&mut nodes)?;
        let start = nodes.get(0);
        self.arrive(start.state(), 0, NONE, stop)?;
        if start.outcome() == Outcome::Goal {
            self.ends.push(0);
            return Ok(());
        }
        // Cheapest first expands each state once. Where costs are negative there is no such order, and rounds of
        // breadth first expand each at most once a round.
        let mut queue = BTreeMap::from([(0, vec![0_u32])]);
        let mut expanded = 0_u64;
        while let Some((rank, batch)) = queue.pop_first() {
            if problem.traits().maximising && rank > self.spent.len() as Cost {
                return Err(disproved(session).into());
            }
            for index in batch {
                if !std::mem::take(&mut self.pending[index as usize]) {
                    continue;
                }
                expanded += 1;
                if expanded.is_multiple_of(64) {
                    stop.check()?;
                    self.check_room()?;
                }
                if options.node_limit.is_some_and(|limit| expanded > limit) {
                    return Err(StopReason::Nodes.into());
                }
                let spent = self.spent[index as usize];
                nodes.truncate(0);
                nodes.push(Head::new(0, 0, Outcome::Open), self.states.get(index));
                let expansion = model.expand(&mut nodes, Request { budget: optimum - spent, ..Request::all(0) })?;
                match expansion.finish.map(|cost| spent + cost) {
                    Some(total) if total < optimum => return Err(disproved(session).into()),
                    Some(total) if total == optimum => self.ends.push(index),
                    _ => {}
                }
                for child in (1..nodes.len()).map(|child| nodes.get(child)) {
                    let total = spent + child.cost();
                    let Some(improved) = self.arrive(child.state(), total, index, stop)? else { continue };
                    if child.outcome() != Outcome::Goal {
                        let rank = if problem.traits().maximising { rank + 1 } else { total };
                        queue.entry(rank).or_default().push(improved);
                    } else if total == optimum {
                        self.ends.push(improved);
                    } else if total < optimum {
                        return Err(disproved(session).into());
                    }
                }
            }
        }
        if self.ends.is_empty() { Err(disproved(session).into()) } else { Ok(()) }
    }

    /// Records a move into a state, and returns the state's index if it was never reached so cheaply.
    fn arrive(&mut self, state: &[u64], spent: Cost, from: u32, stop: &Stop) -> Result<Option<u32>, StopReason> {
        let inserted = self.states.insert_hashed(state, hash(state), &|| stop.check().is_err());
        let (index, is_new) = inserted.map_err(|Full| stop.check().err().unwrap_or(StopReason::Memory))?;
        let index = index as usize;
        if is_new {
            self.spent.push(Cost::MAX);
            self.first_arrival.push(NONE);
            self.pending.push(false);
        }
        let improved = spent < self.spent[index];
        if improved {
            (self.spent[index], self.first_arrival[index], self.pending[index]) = (spent, NONE, true);
        }
        if spent == self.spent[index] && from != NONE {
            self.arrivals.push(Arrival { from, next: self.first_arrival[index] });
            self.first_arrival[index] = self.arrivals.len() as u32 - 1;
        }
        Ok(improved.then_some(index as u32))
    }

    fn check_room(&mut self) -> Result<(), StopReason> {
        let bytes = self.spent.len() * BYTES_PER_STATE + self.arrivals.len() * BYTES_PER_ARRIVAL;
        let fits = self.arrivals.len() < NONE as usize / 2 && self.lease.cover(bytes).is_ok();
        if fits { Ok(()) } else { Err(StopReason::Memory) }
    }

    fn parents(&self, index: u32) -> impl Iterator<Item = u32> {
        let arrival = |at: u32| self.arrivals.get(at as usize);
        std::iter::successors(arrival(self.first_arrival[index as usize]), move |last| arrival(last.next))
            .map(|arrival| arrival.from)
    }

    /// Each state's node, each node's remaining cost, and the graph.
    fn backward(&self, optimum: Cost, stop: &Stop) -> Result<(Vec<u32>, Vec<Cost>, Graph), StopReason> {
        let (mut node_of, mut order) = (vec![NONE; self.spent.len()], self.ends.clone());
        order.iter().zip(0..).for_each(|(&index, node)| node_of[index as usize] = node);
        let mut offsets = vec![0_u32; order.len()];
        let mut done = 0_usize;
        while let Some(&index) = order.get(done) {
            for parent in self.parents(index) {
                if node_of[parent as usize] == NONE {
                    node_of[parent as usize] = order.len() as u32;
                    order.push(parent);
                    offsets.push(0);
                }
                offsets[node_of[parent as usize] as usize] += 1;
            }
            done += 1;
            if done.is_multiple_of(1 << 14) {
                stop.check()?;
            }
        }
        // Each count becomes the end of its node's range, and then steps down to the range's start.
        offsets.push(0);
        (1..offsets.len()).for_each(|node| offsets[node] += offsets[node - 1]);
        let mut targets = vec![0; offsets[order.len()] as usize];
        for (&index, node) in order.iter().zip(0..) {
            for parent in self.parents(index) {
                let offset = &mut offsets[node_of[parent as usize] as usize];
                *offset -= 1;
                targets[*offset as usize] = node;
            }
        }
        let ends = self.ends.len();
        let remaining = |(node, &index): (usize, &u32)| match node < ends && index != 0 {
            true => 0,
            false => optimum - self.spent[index as usize],
        };
        let remaining = order.iter().enumerate().map(remaining).collect();
        let graph = Graph { start: node_of[0] as usize, ends, offsets, targets };
        Ok((node_of, remaining, graph))
    }
}

fn disproved(session: &Session) -> Error {
    Error::new(ErrorKind::Rule, "listing the solutions contradicts the optimum that the search found")
        .in_file(&session.game.script.sources[0].name, None)
        .with_help("a hint is probably unsound; `gridply audit` tests them")
}
