//! Counting the paths of a graph that repeat no node.
//!
//! Between strongly connected components that is a sum. Inside one, which only free moves can make, the problem is
//! #P-hard, and the paths are walked one by one.

use std::collections::HashSet;

use num_bigint::BigUint;

use super::Graph;
use crate::model::{Stop, StopReason};

/// The steps inside components after which counting gives up, unless there is a node limit: about a second's work.
const USUAL_STEPS: u64 = 100_000_000;

pub(super) struct Tally {
    /// A lower bound if the counting was stopped.
    pub count: BigUint,
    pub stopped_by: Option<StopReason>,
    components: Components,
}

struct Components {
    of: Vec<u32>,
    /// The nodes, a component at a time, each component after those that it leads to.
    order: Vec<u32>,
    has_cycles: bool,
}

struct Walker<'a> {
    graph: &'a Graph,
    components: &'a Components,
    on_path: Vec<bool>,
    /// The paths from the entry to each node.
    paths: Vec<u64>,
    steps_left: u64,
    stop: &'a Stop,
}

impl Tally {
    pub fn new(graph: &Graph, node_limit: Option<u64>, stop: &Stop) -> Self {
        let components = Components::find(graph);
        let of = |node: u32| components.of[node as usize];
        let mut is_entry = vec![false; graph.len()];
        is_entry[graph.start] = true;
        for node in 0..graph.len() as u32 {
            graph.successors(node as usize).iter().for_each(|&to| is_entry[to as usize] |= of(to) != of(node));
        }
        let room = if components.has_cycles { graph.len() } else { 0 };
        let (on_path, paths, steps_left) = (vec![false; room], vec![0; room], node_limit.unwrap_or(USUAL_STEPS));
        let mut walker = Walker { graph, components: &components, on_path, paths, steps_left, stop };
        let (mut ways, mut stopped_by) = (vec![BigUint::ZERO; graph.len()], None);
        for members in components.order.chunk_by(|&a, &b| of(a) == of(b)) {
            let leaving = |&node: &u32| {
                let outside = graph.successors(node as usize).iter().filter(|&&to| of(to) != of(node));
                outside.map(|&to| &ways[to as usize]).sum::<BigUint>() + u8::from((node as usize) < graph.ends)
            };
            let leaving: Vec<BigUint> = members.iter().map(leaving).collect();
            // Each member can be reached from any other in at least one way.
            let at_least: BigUint = leaving.iter().sum();
            for &entry in members.iter().filter(|&&node| is_entry[node as usize]) {
                ways[entry as usize] = if members.len() == 1 || stopped_by.is_some() {
                    at_least.clone()
                } else {
                    stopped_by = walker.walk(entry as usize).err();
                    let paths = members.iter().map(|&node| std::mem::take(&mut walker.paths[node as usize]).max(1));
                    paths.zip(&leaving).map(|(paths, leaving)| leaving * paths).sum()
                };
            }
        }
        Self { count: std::mem::take(&mut ways[graph.start]), stopped_by, components }
    }

    pub fn has_cycles(&self) -> bool {
        self.components.has_cycles
    }

    /// Whether a path that goes on to `node` can still reach an end without touching itself.
    pub fn leads_on(&self, graph: &Graph, node: usize, on_path: &[bool]) -> bool {
        if !self.has_cycles() {
            return true;
        }
        let (mut seen, mut stack) = (HashSet::new(), vec![node]);
        while let Some(next) = stack.pop() {
            if on_path[next] || !seen.insert(next) {
                continue;
            }
            if next < graph.ends || self.components.of[next] != self.components.of[node] {
                return true;
            }
            stack.extend(graph.successors(next).iter().map(|&to| to as usize));
        }
        false
    }
}

impl Walker<'_> {
    fn walk(&mut self, entry: usize) -> Result<(), StopReason> {
        let mut stack = vec![(entry, self.graph.successors(entry).iter())];
        (self.on_path[entry], self.paths[entry]) = (true, 1);
        while let Some((node, successors)) = stack.last_mut() {
            let Some(next) = successors.next().map(|&next| next as usize) else {
                self.on_path[*node] = false;
                stack.pop();
                continue;
            };
            self.steps_left = self.steps_left.checked_sub(1).ok_or(StopReason::Nodes)?;
            if self.steps_left.is_multiple_of(1 << 16) {
                self.stop.check()?;
            }
            if !self.on_path[next] && self.components.of[next] == self.components.of[entry] {
                self.on_path[next] = true;
                self.paths[next] += 1;
                stack.push((next, self.graph.successors(next).iter()));
            }
        }
        Ok(())
    }
}

impl Components {
    /// Tarjan's algorithm, with a stack of its own. Every node can be reached from the start.
    fn find(graph: &Graph) -> Self {
        const UNSET: u32 = u32::MAX;
        let (mut of, mut met_at) = (vec![UNSET; graph.len()], vec![UNSET; graph.len()]);
        let (mut order, mut unplaced) = (Vec::with_capacity(graph.len()), vec![graph.start as u32]);
        let (mut met, mut found) = (1, 0);
        met_at[graph.start] = 0;
        let mut stack = vec![(graph.start, graph.successors(graph.start).iter(), 0)];
        while let Some((node, successors, lowest)) = stack.last_mut() {
            match successors.next().map(|&next| next as usize) {
                Some(next) if met_at[next] == UNSET => {
                    met_at[next] = met;
                    unplaced.push(next as u32);
                    stack.push((next, graph.successors(next).iter(), met));
                    met += 1;
                }
                Some(next) if of[next] == UNSET => *lowest = met_at[next].min(*lowest),
                Some(_) => {}
                None => {
                    let (node, lowest) = (*node, *lowest);
                    stack.pop();
                    if lowest == met_at[node] {
                        let first = unplaced.iter().rposition(|&other| other as usize == node).unwrap_or(0);
                        unplaced[first..].iter().for_each(|&member| of[member as usize] = found);
                        order.extend(unplaced.drain(first..));
                        found += 1;
                    } else if let Some((_, _, above)) = stack.last_mut() {
                        *above = lowest.min(*above);
                    }
                }
            }
        }
        Self { of, order, has_cycles: (found as usize) < graph.len() }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::{Graph, Stop, StopReason, Tally};

    /// Node 0 is the only end, and the last node is the start.
    fn graph(successors: &[Vec<u32>]) -> Graph {
        let offsets = (0..=successors.len()).map(|node| successors[..node].iter().map(Vec::len).sum::<usize>() as u32);
        Graph { start: successors.len() - 1, ends: 1, offsets: offsets.collect(), targets: successors.concat() }
    }

    fn by_hand(graph: &Graph, path: &mut Vec<u32>) -> u64 {
        let node = path[path.len() - 1] as usize;
        let mut count = u64::from(node == 0);
        for &next in graph.successors(node) {
            if !path.contains(&next) {
                path.push(next);
                count += by_hand(graph, path);
                path.pop();
            }
        }
        count
    }

    #[test]
    fn counts_past_machine_integers() {
        let chain: Vec<_> = (0..=200).map(|node| if node == 0 { vec![] } else { vec![node - 1; 2] }).collect();
        assert_eq!(Tally::new(&graph(&chain), None, &Stop::default()).count, BigUint::from(2_u8).pow(200));
    }

    #[test]
    fn agrees_with_enumeration_on_graphs_with_cycles() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut cut_short = 0;
        for _ in 0..300 {
            let size = random.u32(2..10);
            let mut successors = vec![vec![]];
            for node in 1..size {
                let extra = (0..random.usize(0..3)).map(|_| random.u32(0..size)).filter(|&to| to != node);
                successors.push(extra.chain([node - 1]).collect());
            }
            let graph = graph(&successors);
            let wanted = BigUint::from(by_hand(&graph, &mut vec![size - 1]));
            let tally = Tally::new(&graph, None, &Stop::default());
            assert_eq!((&tally.count, tally.stopped_by), (&wanted, None), "{successors:?}");
            let short = Tally::new(&graph, Some(5), &Stop::default());
            assert!(short.count <= wanted && (short.count == wanted || short.stopped_by == Some(StopReason::Nodes)));
            cut_short += usize::from(short.count < wanted);
        }
        assert!(cut_short > 0);
    }
}
