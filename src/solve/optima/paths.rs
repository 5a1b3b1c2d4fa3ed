//! Counting the ways from the start along best links that repeat no state.
//!
//! Between strongly connected components that is a sum. Inside one, which only free moves can make, the problem is
//! #P-hard, and the paths are walked one by one. The lists here take the room that the graph holds for propagation.

use std::collections::{HashSet, VecDeque};

use num_bigint::BigUint;

use crate::model::{Stop, StopReason};
use crate::space::{StateGraph, StateId};

/// The steps inside components after which counting gives up, unless there is a node limit: about a second's work.
const USUAL_STEPS: u64 = 100_000_000;
const UNSET: u32 = u32::MAX;

pub(super) struct PathCount<'a> {
    /// A lower bound if the counting was stopped.
    pub count: BigUint,
    pub stopped_by: Option<StopReason>,
    graph: &'a StateGraph,
    /// By state.
    components: Vec<u32>,
}

impl<'a> PathCount<'a> {
    pub fn new(graph: &'a StateGraph, node_limit: Option<u64>, stop: &Stop) -> Self {
        let (components, order) = components(graph);
        let of = |id: StateId| components[id.index()];
        let exits = |id: StateId| graph.best_children(id).filter(move |&to| of(to) != of(id));
        let mut is_entry = vec![false; graph.len()];
        order.iter().flat_map(|&id| exits(id)).chain([StateId::START]).for_each(|to| is_entry[to.index()] = true);
        let (mut ways, mut stopped_by) = (vec![BigUint::ZERO; graph.len()], None);
        let mut steps_left = node_limit.unwrap_or(USUAL_STEPS);
        for members in order.chunk_by(|&a, &b| of(a) == of(b)) {
            let leaving = |&id: &StateId| {
                exits(id).map(|to| &ways[to.index()]).sum::<BigUint>() + u8::from(graph.links(id).is_empty())
            };
            let leaving: Vec<BigUint> = members.iter().map(leaving).collect();
            // Each member can be reached from any other in at least one way.
            let at_least: BigUint = leaving.iter().sum();
            let inside =
                |&id: &StateId| graph.best_children(id).filter_map(|to| members.binary_search(&to).ok()).collect();
            let inside: Vec<Vec<usize>> = members.iter().filter(|_| members.len() > 1).map(inside).collect();
            for (entry, id) in members.iter().enumerate().filter(|(_, id)| is_entry[id.index()]) {
                ways[id.index()] = if members.len() == 1 || stopped_by.is_some() {
                    at_least.clone()
                } else {
                    let mut paths = vec![0; members.len()];
                    stopped_by = count_paths(&inside, entry, &mut paths, &mut steps_left, stop).err();
                    paths.into_iter().zip(&leaving).map(|(paths, leaving)| leaving * paths.max(1)).sum()
                };
            }
        }
        Self { count: std::mem::take(&mut ways[StateId::START.index()]), stopped_by, graph, components }
    }

    /// The fewest free moves, from that to `next` on, after which a path that is at `from` leaves its component.
    /// `None` if it cannot without touching itself.
    pub fn detour(&self, from: StateId, next: StateId, on_path: &[bool]) -> Option<usize> {
        let (mut seen, mut waiting) = (HashSet::new(), VecDeque::from([(next, 0)]));
        while let Some((id, moves)) = waiting.pop_front() {
            if self.components[id.index()] != self.components[from.index()] {
                return Some(moves);
            }
            if !on_path[id.index()] && seen.insert(id) {
                waiting.extend(self.graph.best_children(id).map(|to| (to, moves + 1)));
            }
        }
        None
    }
}

/// Counts the paths from `entry` to each node.
fn count_paths(
    successors: &[Vec<usize>],
    entry: usize,
    paths: &mut [u64],
    steps_left: &mut u64,
    stop: &Stop,
) -> Result<(), StopReason> {
    let (mut stack, mut on_path) = (vec![(entry, successors[entry].iter())], vec![false; paths.len()]);
    (on_path[entry], paths[entry]) = (true, 1);
    while let Some((node, onward)) = stack.last_mut() {
        let Some(&next) = onward.next() else {
            on_path[*node] = false;
            stack.pop();
            continue;
        };
        *steps_left = steps_left.checked_sub(1).ok_or(StopReason::Nodes)?;
        if steps_left.is_multiple_of(1 << 16) {
            stop.check()?;
        }
        if !std::mem::replace(&mut on_path[next], true) {
            paths[next] += 1;
            stack.push((next, successors[next].iter()));
        }
    }
    Ok(())
}

/// Tarjan's algorithm, with a stack of its own. Gives each state's component, and the states that the start leads to:
/// a sorted component at a time, each after those that it leads to.
fn components(graph: &StateGraph) -> (Vec<u32>, Vec<StateId>) {
    let (mut of, mut met_at) = (vec![UNSET; graph.len()], vec![UNSET; graph.len()]);
    let (mut order, mut unplaced, mut met) = (Vec::new(), vec![StateId::START], 1);
    met_at[StateId::START.index()] = 0;
    let mut stack = vec![(StateId::START, graph.best_children(StateId::START), 0)];
    while let Some((id, children, lowest)) = stack.last_mut() {
        match children.next() {
            Some(next) if met_at[next.index()] == UNSET => {
                met_at[next.index()] = met;
                unplaced.push(next);
                stack.push((next, graph.best_children(next), met));
                met += 1;
            }
            Some(next) if of[next.index()] == UNSET => *lowest = met_at[next.index()].min(*lowest),
            Some(_) => {}
            None => {
                let (id, lowest) = (*id, *lowest);
                stack.pop();
                if lowest == met_at[id.index()] {
                    let first = unplaced.iter().rposition(|&other| other == id).unwrap_or(0);
                    unplaced[first..].iter().for_each(|member| of[member.index()] = lowest);
                    unplaced[first..].sort_unstable();
                    order.extend(unplaced.drain(first..));
                } else if let Some((_, _, above)) = stack.last_mut() {
                    *above = lowest.min(*above);
                }
            }
        }
    }
    (of, order)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::{PathCount, Stop, StopReason};
    use crate::space::tests::graph;

    /// All moves are free. The goal is the state after the last that has moves.
    fn count(successors: &[Vec<usize>], node_limit: Option<u64>) -> (BigUint, Option<StopReason>) {
        let moves: Vec<_> = successors.iter().map(|all| all.iter().map(|&to| (to, 0)).collect()).collect();
        let mut graph = graph(false, &moves, |_| true);
        graph.propagate(&Stop::default()).unwrap();
        let paths = PathCount::new(&graph, node_limit, &Stop::default());
        (paths.count, paths.stopped_by)
    }

    fn enumerated(successors: &[Vec<usize>], path: &[usize]) -> u64 {
        let Some(onward) = successors.get(path[path.len() - 1]) else { return 1 };
        let fresh = onward.iter().filter(|next| !path.contains(next));
        fresh.map(|&next| enumerated(successors, &[path, &[next]].concat())).sum()
    }

    #[test]
    fn counts_past_machine_integers() {
        let chain: Vec<_> = (1..=200).map(|next| vec![next; 2]).collect();
        assert_eq!(count(&chain, None).0, BigUint::from(2_u8).pow(200));
    }

    #[test]
    fn agrees_with_enumeration_on_graphs_with_cycles() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut cut_short = 0;
        for _ in 0..300 {
            let (size, mut successors) = (random.usize(1..9), Vec::new());
            for node in 0..size {
                let extra = (0..random.usize(0..3)).map(|_| random.usize(0..=size)).filter(|&to| to != node);
                successors.push(extra.chain([node + 1]).collect());
            }
            let wanted = BigUint::from(enumerated(&successors, &[0]));
            assert_eq!(count(&successors, None), (wanted.clone(), None), "{successors:?}");
            let (short, stopped_by) = count(&successors, Some(5));
            assert!(short <= wanted && (short == wanted || stopped_by == Some(StopReason::Nodes)));
            cut_short += usize::from(short < wanted);
        }
        assert!(cut_short > 0);
    }
}
