//! Backward induction: the least cost from every node of a graph to an end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{Cost, UNBOUNDED, UNREACHABLE};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    pub cost: Cost,
}

/// Adds a move's cost to a value, leaving the two infinities as they are.
pub(crate) fn extend(value: Cost, cost: Cost) -> Cost {
    if value >= UNREACHABLE || value <= UNBOUNDED { value } else { value + cost }
}

fn incoming(nodes: usize, links: &[Link]) -> Vec<Vec<Link>> {
    let mut incoming = vec![Vec::new(); nodes];
    links.iter().for_each(|link| incoming[link.to].push(*link));
    incoming
}

/// Lowers each of `values` to the cheapest way along links to another. Costs are not negative; cycles are fine.
pub(crate) fn with_cycles(values: &mut [Cost], links: &[Link]) {
    let incoming = incoming(values.len(), links);
    let ends = values.iter().copied().zip(0..).filter(|&(value, _)| value < UNREACHABLE);
    let mut queue: BinaryHeap<Reverse<(Cost, usize)>> = ends.map(Reverse).collect();
    while let Some(Reverse((value, node))) = queue.pop() {
        if value > values[node] {
            continue;
        }
        for link in &incoming[node] {
            if extend(value, link.cost) < values[link.from] {
                values[link.from] = extend(value, link.cost);
                queue.push(Reverse((values[link.from], link.from)));
            }
        }
    }
}

/// The same for costs of either sign. A cycle is returned as its nodes, the first of them again at the end.
pub(crate) fn without_cycles(values: &mut [Cost], links: &[Link]) -> Result<(), Vec<usize>> {
    let incoming = incoming(values.len(), links);
    let mut waiting = vec![0_usize; values.len()];
    links.iter().for_each(|link| waiting[link.from] += 1);
    let mut ready: Vec<usize> = (0..values.len()).filter(|&node| waiting[node] == 0).collect();
    while let Some(node) = ready.pop() {
        for link in &incoming[node] {
            values[link.from] = values[link.from].min(extend(values[node], link.cost));
            waiting[link.from] -= 1;
            if waiting[link.from] == 0 {
                ready.push(link.from);
            }
        }
    }
    // Each node that still waits has a link to another, so following those must come round.
    let Some(mut node) = waiting.iter().position(|&count| count > 0) else { return Ok(()) };
    let mut next = vec![0; values.len()];
    links.iter().filter(|link| waiting[link.to] > 0).for_each(|link| next[link.from] = link.to);
    while std::mem::take(&mut waiting[node]) > 0 {
        node = next[node];
    }
    let mut cycle = vec![node, next[node]];
    while cycle[cycle.len() - 1] != node {
        cycle.push(next[cycle[cycle.len() - 1]]);
    }
    Err(cycle)
}

#[cfg(test)]
mod tests {
    use super::{Link, UNREACHABLE, with_cycles, without_cycles};

    fn links(triples: &[(usize, usize, i64)]) -> Vec<Link> {
        triples.iter().map(|&(from, to, cost)| Link { from, to, cost }).collect()
    }

    #[test]
    fn free_cycles_and_traps() {
        let mut values = [UNREACHABLE, UNREACHABLE, 0, UNREACHABLE, UNREACHABLE];
        with_cycles(
            &mut values,
            &links(&[(0, 2, 5), (0, 1, 0), (1, 0, 0), (1, 2, 3), (0, 3, 1), (3, 4, 0), (4, 3, 0)]),
        );
        assert_eq!(values, [3, 3, 0, UNREACHABLE, UNREACHABLE]);
    }

    #[test]
    fn negative_costs() {
        let mut values = [UNREACHABLE, UNREACHABLE, 0, UNREACHABLE];
        without_cycles(&mut values, &links(&[(0, 2, -5), (0, 1, 2), (1, 2, -9), (0, 3, -99)])).unwrap();
        assert_eq!(values, [-7, -9, 0, UNREACHABLE]);
    }

    #[test]
    fn a_cycle_is_shown_without_the_way_to_it() {
        let cycle = without_cycles(&mut [0; 4], &links(&[(0, 1, 0), (1, 2, 0), (2, 1, 0), (2, 3, 0)]));
        assert_eq!(cycle, Err(vec![1, 2, 1]));
    }
}
