//! Graphs small enough to check by hand, most of them faults that other solvers have shipped.

use super::graph::ToyGraph;
use crate::model::{Cost, Outcome, Stop, UNREACHABLE};
use crate::search::{Algorithm, SearchFailure, SearchReport, Settings, solve};

const PROVERS: [Algorithm; 5] = [Algorithm::Auto, Algorithm::Ida, Algorithm::AStar, Algorithm::Bfs, Algorithm::Beam];

fn solved(graph: &ToyGraph, algorithm: Algorithm) -> SearchReport {
    solve(graph, &Settings { algorithm, ..Settings::default() }, &Stop::default()).unwrap()
}

#[track_caller]
fn assert_proves(graph: &ToyGraph, value: Cost, path: &[u64]) {
    for algorithm in PROVERS {
        for (table, table_bytes) in [(false, None), (true, Some(32)), (true, None)] {
            let settings = Settings { algorithm, table, table_bytes, ..Settings::default() };
            let report = solve(graph, &settings, &Stop::default()).unwrap();
            let (cost, states) =
                report.best.map_or((UNREACHABLE, Vec::new()), |best| (best.cost, best.states.concat()));
            assert_eq!((cost, report.bound, report.stopped_by, &states[..]), (value, value, None, path), "{algorithm}");
        }
    }
}

#[test]
fn a_dear_win_in_one_loses_to_a_cheap_win_in_two() {
    assert_proves(&ToyGraph::new(&[(0, 2, 10), (0, 1, 1), (1, 2, 1)], &[2]), 2, &[0, 1, 2]);
}

#[test]
fn a_state_first_met_deep_is_searched_again_when_met_shallow() {
    let edges = [(0, 1), (1, 2), (2, 3), (0, 3), (3, 4), (4, 5), (5, 6)].map(|(from, to)| (from, to, 1));
    assert_proves(&ToyGraph::new(&edges, &[6]), 4, &[0, 3, 4, 5, 6]);
}

#[test]
fn a_level_may_be_won_or_lost_at_the_start() {
    let mut graph = ToyGraph::new(&[(0, 1, 1)], &[0, 1]);
    assert_proves(&graph, 0, &[0]);
    graph.vertices[0].outcome = Outcome::Dead;
    assert_proves(&graph, UNREACHABLE, &[]);
}

/// Searched first by way of 1, state 2 can only go back to 1. That must not count against it when it is reached sooner.
#[test]
fn a_failure_caused_by_the_path_is_not_remembered() {
    let mut graph = ToyGraph::new(&[(0, 2, 1), (0, 1, 3), (1, 2, 1), (2, 1, 1), (1, 3, 4)], &[3]);
    graph.traits.ordered = true;
    assert_proves(&graph, 6, &[0, 2, 1, 3]);
}

#[test]
fn an_inconsistent_bound_reopens_a_state() {
    let mut graph = ToyGraph::new(&[(0, 1, 1), (0, 2, 3), (1, 2, 1), (2, 3, 1), (3, 4, 5)], &[4]);
    (graph.traits.bounded, graph.vertices[1].bound) = (true, 7);
    assert_proves(&graph, 8, &[0, 1, 2, 3, 4]);
}

#[test]
fn cycles_end_whether_free_cheap_or_without_a_way_out() {
    for cost in [0, 1] {
        let ring = [(0, 1, cost), (1, 2, cost), (2, 0, cost)];
        assert_proves(&ToyGraph::new(&ring, &[]), UNREACHABLE, &[]);
        assert_proves(
            &ToyGraph::new(&[&ring[..], &[(2, 3, 1 << 40)]].concat(), &[3]),
            2 * cost + (1 << 40),
            &[0, 1, 2, 3],
        );
    }
}

#[test]
fn only_a_finished_game_scores() {
    let mut graph = ToyGraph::new(&[(0, 1, -9), (1, 2, 8), (0, 3, -2)], &[]);
    (graph.traits.ends_when_stuck, graph.vertices[3].finish) = (true, -1);
    assert_proves(&graph, -3, &[0, 3]);
}

#[test]
fn scoring_for_ever_is_an_error_that_shows_the_cycle() {
    let graph = ToyGraph::new(&[(0, 1, -1), (1, 2, -1), (2, 1, -1)], &[]);
    for &algorithm in Algorithm::ALL {
        let result = solve(&graph, &Settings { algorithm, ..Settings::default() }, &Stop::default());
        assert!(
            matches!(&result, Err(SearchFailure::Cycle(states)) if states.concat() == [0, 1, 2, 1]),
            "{algorithm}: {result:?}"
        );
    }
}

#[test]
fn a_very_long_solution_needs_neither_a_deep_call_stack_nor_many_passes() {
    let length = 20_000;
    for cost in [1, -1] {
        let graph = ToyGraph::new(&(0..length).map(|from| (from, from + 1, cost)).collect::<Vec<_>>(), &[length]);
        for algorithm in PROVERS {
            let report = solved(&graph, algorithm);
            assert_eq!((report.best.unwrap().states.len(), report.bound), (length + 1, cost * length as Cost));
            assert!(report.stats.passes.len() < 40);
        }
    }
}

#[test]
fn rollouts_with_no_limit_end_and_claim_no_proof() {
    let report = solved(&ToyGraph::new(&[(0, 2, 10), (0, 1, 1), (1, 2, 1)], &[2]), Algorithm::Nrpa);
    assert_eq!((report.best.unwrap().cost, report.bound, report.stopped_by), (2, 0, None));
}

#[test]
fn names_read_back() {
    assert!(Algorithm::ALL.iter().all(|algorithm| algorithm.name().parse::<Algorithm>().unwrap() == *algorithm));
    let message = "dfs".parse::<Algorithm>().unwrap_err().to_string();
    assert!(message.contains("`dfs`") && message.contains("auto, ida, astar, bfs, beam, nrpa"), "{message}");
}
