//! Narrowing each state's interval by those of its neighbours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Link, Phase, StateGraph, StateId};
use crate::model::{Cost, Stop, StopReason, UNBOUNDED, UNREACHABLE};

/// A state's least cost to a solution lies between these. `most` is always that of a real solution, if it is finite.
/// So `least > most` has one meaning: a claim on which `least` rests is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub least: Cost,
    pub most: Cost,
}

impl Interval {
    pub fn exactly(cost: Cost) -> Self {
        Self { least: cost, most: cost }
    }

    pub fn at_least(least: Cost) -> Self {
        Self { least, most: UNREACHABLE }
    }

    pub fn at_most(most: Cost) -> Self {
        Self { least: UNBOUNDED, most }
    }

    pub fn is_exact(self) -> bool {
        self.least == self.most
    }

    /// Whether more work could narrow it.
    pub fn is_open(self) -> bool {
        self.least < self.most
    }
}

/// Why a graph has no values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// A maximising game can go round these states, the last of which is the first again.
    Cycle(Vec<StateId>),
    /// This state has a better solution than was claimed to exist.
    Refuted(StateId),
    Stopped(StopReason),
}

/// Adds a move's cost to a value, leaving the two infinities as they are.
pub(crate) fn extend(value: Cost, cost: Cost) -> Cost {
    if value >= UNREACHABLE || value <= UNBOUNDED { value } else { value + cost }
}

/// A link, seen from its far end: the state that it leaves, and its place among the links of that.
type Arrival = (StateId, u32);
type Pending = Reverse<(Cost, StateId)>;

/// The bytes of an [`Induction`] and of the two lists of values that it works out.
pub(super) fn workspace(states: usize, links: usize) -> usize {
    states * (2 * size_of::<u32>() + size_of::<Pending>() + size_of::<Interval>()) + links * size_of::<Arrival>()
}

impl StateGraph {
    /// Narrows every interval as far as the links allow. An obstacle leaves them all as they were.
    pub fn propagate(&mut self, stop: &Stop) -> Result<(), Obstacle> {
        let induction = Induction::new(self, stop)?;
        let most = induction.run(|id| self.value(id).most, |_| UNBOUNDED)?;
        let start = |id| match self.phase(id) {
            Phase::Expanded if self.links(id).is_empty() => self.value(id).most.max(self.value(id).least),
            Phase::Expanded => UNREACHABLE,
            _ => self.value(id).least,
        };
        let mut least = induction.run(start, |from| self.value(from).least)?;
        // No move can lead to a state that is better by more than the move costs.
        for from in self.ids() {
            for &Link { to, cost } in self.links(from) {
                least[to.index()] = least[to.index()].max(extend(least[from.index()], -cost));
            }
        }
        if let Some(id) = self.ids().find(|id| least[id.index()] > most[id.index()]) {
            return Err(Obstacle::Refuted(id));
        }
        for (record, (least, most)) in self.records.iter_mut().zip(least.into_iter().zip(most)) {
            record.value = Interval { least, most };
        }
        Ok(())
    }

    /// The same for a graph with no frontier, at half the work: there the best solution in it is the best of all.
    pub fn value_exactly(&mut self, stop: &Stop) -> Result<(), Obstacle> {
        debug_assert!(self.ids().all(|id| self.phase(id) != Phase::Frontier));
        let values = Induction::new(self, stop)?.run(|id| self.value(id).most, |_| UNBOUNDED)?;
        self.records.iter_mut().zip(values).for_each(|(record, value)| record.value = Interval::exactly(value));
        Ok(())
    }
}

/// Backward induction. Costs of either sign need one pass, children first; with cycles, Dijkstra's algorithm follows.
struct Induction<'a> {
    graph: &'a StateGraph,
    stop: &'a Stop,
    order: Vec<StateId>,
    /// State `n` owns `arrivals[offsets[n]..offsets[n + 1]]`. Both are empty when maximising.
    offsets: Vec<u32>,
    arrivals: Vec<Arrival>,
}

impl<'a> Induction<'a> {
    fn new(graph: &'a StateGraph, stop: &'a Stop) -> Result<Self, Obstacle> {
        if graph.maximising {
            return Ok(Self { graph, stop, order: children_first(graph)?, offsets: Vec::new(), arrivals: Vec::new() });
        }
        let links = || graph.ids().flat_map(|from| graph.links(from).iter().zip(0..).map(move |link| (from, link)));
        // Each count becomes the end of its state's range, and then steps down to the range's start.
        let mut offsets = vec![0_u32; graph.len() + 1];
        links().for_each(|(_, (link, _))| offsets[link.to.index()] += 1);
        (1..offsets.len()).for_each(|index| offsets[index] += offsets[index - 1]);
        let mut arrivals = vec![(StateId::START, 0); offsets[graph.len()] as usize];
        for (from, (link, place)) in links() {
            offsets[link.to.index()] -= 1;
            arrivals[offsets[link.to.index()] as usize] = (from, place);
        }
        Ok(Self { graph, stop, order: graph.ids().rev().collect(), offsets, arrivals })
    }

    /// Lowers each state's value from its `start` to the best that a link offers. None falls below its `floor`.
    fn run(&self, start: impl Fn(StateId) -> Cost, floor: impl Fn(StateId) -> Cost) -> Result<Vec<Cost>, Obstacle> {
        let mut values: Vec<Cost> = self.graph.ids().map(start).collect();
        let offer = |values: &[Cost], from, link: Link| extend(values[link.to.index()], link.cost).max(floor(from));
        let mut queue: BinaryHeap<Pending> = BinaryHeap::new();
        let mut steps = 0_usize;
        let mut pace = || {
            steps += 1;
            if steps.is_multiple_of(1 << 14) { self.stop.check().map_err(Obstacle::Stopped) } else { Ok(()) }
        };
        for &from in &self.order {
            pace()?;
            let best = self.graph.links(from).iter().map(|&link| offer(&values, from, link)).min();
            if let Some(best) = best.filter(|&best| best < values[from.index()]) {
                values[from.index()] = best;
                queue.extend((!self.graph.maximising).then_some(Reverse((best, from))));
            }
        }
        while let Some(Reverse((value, id))) = queue.pop() {
            pace()?;
            if value > values[id.index()] {
                continue;
            }
            let arrivals = &self.arrivals[self.offsets[id.index()] as usize..self.offsets[id.index() + 1] as usize];
            for &(from, place) in arrivals {
                let offered = offer(&values, from, self.graph.links(from)[place as usize]);
                if offered < values[from.index()] {
                    values[from.index()] = offered;
                    queue.push(Reverse((offered, from)));
                }
            }
        }
        Ok(values)
    }
}

/// Every state, each after all that it leads to.
fn children_first(graph: &StateGraph) -> Result<Vec<StateId>, Obstacle> {
    let (mut is_met, mut is_placed) = (vec![false; graph.len()], vec![false; graph.len()]);
    let (mut order, mut path) = (Vec::with_capacity(graph.len()), Vec::new());
    for root in graph.ids() {
        let mut next = Some(root);
        loop {
            match next {
                Some(id) if is_placed[id.index()] => {}
                Some(id) if std::mem::replace(&mut is_met[id.index()], true) => {
                    let cycle = path.iter().map(|&(on_path, _)| on_path).skip_while(|&on_path| on_path != id);
                    return Err(Obstacle::Cycle(cycle.chain([id]).collect()));
                }
                Some(id) => path.push((id, graph.links(id).iter())),
                None => order.extend(path.pop().map(|(id, _)| id).inspect(|id| is_placed[id.index()] = true)),
            }
            let Some((_, links)) = path.last_mut() else { break };
            next = links.next().map(|link| link.to);
        }
    }
    Ok(order)
}
