use fastrand::Rng;

use super::{Interval, Obstacle, Standing, StateGraph, StateId};
use crate::model::{Cost, Stop, StopReason, Traits, UNREACHABLE};
use crate::table::Budget;

fn empty(maximising: bool, memory: usize) -> StateGraph {
    StateGraph::new(&Traits { state_words: 1, maximising, ..Traits::default() }, Budget::new(memory), Stop::default())
}

/// State `n` is the word `n`, and the last is the only goal. Those that `is_expanded` leaves out get no moves.
pub fn graph(maximising: bool, moves: &[Vec<(usize, Cost)>], is_expanded: impl Fn(usize) -> bool) -> StateGraph {
    let mut graph = empty(maximising, 1 << 20);
    let standing = |state| if state == moves.len() { Standing::Solved(0) } else { Standing::Open };
    for state in 0..=moves.len() {
        graph.add(None, &[state as u64], standing(state)).unwrap();
    }
    for (from, moves) in moves.iter().enumerate().filter(|&(from, _)| is_expanded(from)) {
        for &(to, cost) in moves {
            graph.add_move(StateId::new(from), cost, &[to as u64], standing(to)).unwrap();
        }
        graph.close(StateId::new(from));
    }
    graph
}

fn bellman_ford(moves: &[Vec<(usize, Cost)>]) -> Vec<Cost> {
    let mut values = [vec![UNREACHABLE; moves.len()], vec![0]].concat();
    for from in (0..moves.len()).cycle().take(moves.len().pow(2)) {
        let offers = moves[from].iter().filter(|&&(to, _)| values[to] < UNREACHABLE);
        values[from] = offers.map(|&(to, cost)| cost + values[to]).min().unwrap_or(UNREACHABLE);
    }
    values
}

#[test]
fn intervals_hold_the_true_values_and_meet_once_nothing_is_missing() {
    let mut random = Rng::with_seed(1);
    for round in 0..600 {
        let (maximising, size) = (round % 2 == 0, random.usize(1..12));
        let mut moves = vec![Vec::new(); size];
        for _ in 0..2 * size {
            let from = random.usize(..size);
            let (first, cheapest) = if maximising { (from + 1, -3) } else { (0, 0) };
            moves[from].push((random.usize(first..=size), random.i64(cheapest..3)));
        }
        let (truth, skipped, is_told) = (bellman_ford(&moves), random.u16(..) & random.u16(..), round % 3 == 0);
        let mut graph = graph(maximising, &moves, |state| skipped >> state & 1 == 0);
        for id in graph.ids().filter(|id| is_told && skipped >> id.index() & 1 == 1) {
            graph.narrow(id, Interval::exactly(truth[id.index()]));
        }
        graph.propagate(&Stop::default()).unwrap();
        for (value, cost) in graph.ids().map(|id| graph.value(id)).zip(truth) {
            assert!((value.least..=value.most).contains(&cost) && (value.is_exact() || !is_told), "{moves:?}");
        }
    }
}

#[test]
fn a_cycle_is_shown_without_the_way_to_it() {
    let mut graph = graph(true, &[vec![(1, 0)], vec![(2, 0)], vec![(1, 0), (3, 0)]], |_| true);
    assert_eq!(graph.propagate(&Stop::default()), Err(Obstacle::Cycle([1, 2, 1].map(StateId::new).into())));
}

#[test]
fn a_claim_that_a_solution_beats_is_refuted() {
    for (claim, wanted) in [(5, Ok(())), (6, Err(Obstacle::Refuted(StateId::START)))] {
        let mut graph = graph(false, &[vec![(1, 2)], vec![(2, 3)]], |_| true);
        graph.narrow(StateId::START, Interval::at_least(claim));
        assert_eq!(graph.propagate(&Stop::default()), wanted);
    }
}

#[test]
fn a_full_graph_has_no_state_without_its_move() {
    let mut graph = empty(false, 1 << 16);
    let mut last = graph.add(None, &[0], Standing::Open).unwrap();
    let reason = loop {
        match graph.add_move(last, 1, &[graph.len() as u64], Standing::Open) {
            Ok(link) => last = link.to,
            Err(reason) => break reason,
        }
    };
    assert_eq!((reason, graph.ancestry(last).count()), (StopReason::Memory, graph.len()));
    assert!(graph.len() > 300 && graph.budget.peak() <= 1 << 16, "{}", graph.len());
}
