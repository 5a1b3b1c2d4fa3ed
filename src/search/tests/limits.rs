//! Limits, threads and the choices of `auto`, at their real scale.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::graph::ToyGraph;
use super::tiles::ToyTiles;
use crate::model::{Interrupt, Stop, StopReason, UNREACHABLE};
use crate::search::best_first::{BestFirst, Priority};
use crate::search::run::SearchRun;
use crate::search::{Algorithm, SearchProgress, SearchReport, Settings, count, solve};

/// One of the two hardest boards of 3x3, at 31 moves.
fn hardest() -> ToyTiles {
    ToyTiles::new(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1], true)
}

fn vast() -> ToyTiles {
    ToyTiles::new(4, &[15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0], true)
}

fn run(problem: &ToyTiles, settings: Settings) -> SearchReport {
    solve(problem, &settings, &Stop::default()).unwrap()
}

#[test]
fn the_value_depends_on_neither_memory_nor_threads() {
    for algorithm in [Algorithm::Auto, Algorithm::Ida] {
        for (memory, threads, table) in
            [(64 << 10, 1, true), (1 << 30, 1, true), (1 << 30, 3, true), (1 << 20, 2, false)]
        {
            let settings = Settings { algorithm, memory, threads, table, ..Settings::default() };
            for report in [run(&hardest(), settings), super::solve_finely(&hardest(), &settings).unwrap()] {
                assert_eq!((report.best.unwrap().states.len(), report.bound), (32, 31));
                assert!(report.stats.peak_bytes <= memory);
            }
        }
    }
}

#[test]
fn threads_share_a_whole_space() {
    let (board, stop) = (ToyTiles::new(3, &[0, 2, 1, 3, 4, 5, 6, 7, 8], false), Stop::default());
    let settings = |threads| Settings { algorithm: Algorithm::Bfs, threads, ..Settings::default() };
    let [alone, shared] = [1, 3].map(|threads| count(&board, &settings(threads), &stop, None, false).unwrap());
    assert_eq!((alone.by_depth.iter().sum::<u64>(), alone.by_depth.len()), (181_440, 32));
    assert_eq!(alone, shared);
    let report = run(&board, settings(3));
    assert!(report.bound == UNREACHABLE && (181_440..200_000).contains(&report.stats.expanded), "{:?}", report.stats);
}

#[test]
fn one_thread_repeats_its_moves_and_counts() {
    for &algorithm in Algorithm::ALL {
        let settings = Settings { algorithm, node_limit: Some(20_000), ..Settings::default() };
        let (first, second) = (run(&hardest(), settings), run(&hardest(), settings));
        assert_eq!((first.best, first.stats), (second.best, second.stats), "{algorithm}");
    }
}

#[test]
fn auto_deepens_where_passes_grow_and_turns_to_a_star_where_they_do_not() {
    let report = run(&vast(), Settings { node_limit: Some(200_000), ..Settings::default() });
    assert!(report.stats.passes.iter().map(|pass| pass.expanded).sum::<u64>() > 180_000);
    assert!(report.stats.table.probes < 100_000, "probes near the leaves do not pay here");

    let report = run(&ToyTiles::new(4, &[3, 2, 1, 0, 7, 6, 5, 4], false), Settings::default());
    assert_eq!((report.algorithm, report.stopped_by), (Algorithm::AStar, None));
    assert!(report.stats.expanded < 30_000, "{} expansions for 20,160 states", report.stats.expanded);
}

#[test]
fn auto_leaves_slow_bounds_to_a_star_unless_moves_commute() {
    for (commutes, prover) in [(false, "astar"), (true, "ida")] {
        let mut board = vast();
        (board.traits.slow_bounds, board.traits.commutes) = (true, commutes);
        let report = run(&board, Settings { node_limit: Some(100_000), ..Settings::default() });
        let busiest = report.stats.phases.iter().max_by_key(|phase| phase.expanded).unwrap();
        assert!(busiest.name == prover && busiest.expanded > 90_000, "{:?}", report.stats.phases);
    }
}

#[test]
fn a_star_can_tell_how_far_off_its_proof_is() {
    let (board, settings, stop) = (vast(), Settings::default(), Stop::default());
    let run = SearchRun::new(&board, &settings, &stop);
    let mut search = BestFirst::new(&run, Priority::a_star(&run)).unwrap();
    assert_eq!(search.forecast(), None);
    search.advance(100_000).unwrap();
    // The bound has about 17 moves to rise, and every two take several times the work.
    let still_to_grow = search.forecast().unwrap() - (run.work() as f64).ln();
    assert!((8.0..24.0).contains(&still_to_grow), "{still_to_grow}");
}

#[test]
fn auto_comes_back_to_deepening_when_memory_runs_short() {
    let board = ToyTiles::new(4, &[3, 2, 1, 0, 7, 6, 4, 5], false);
    let roomy = run(&board, Settings::default());
    let tight = run(&board, Settings { memory: 256 << 10, ..Settings::default() });
    assert_eq!((roomy.algorithm, tight.algorithm), (Algorithm::AStar, Algorithm::Ida));
    assert_eq!((tight.bound, tight.stopped_by), (roomy.bound, None));
}

#[test]
fn deepening_alone_proves_a_cyclic_level_unsolvable() {
    let swapped = ToyTiles::new(4, &[0, 2, 1, 3, 4, 5, 6, 7], true);
    assert_eq!(run(&swapped, Settings { algorithm: Algorithm::Ida, ..Settings::default() }).bound, UNREACHABLE);
}

#[test]
fn running_out_of_memory_keeps_the_bound_and_the_finished_depths() {
    let settings = Settings { memory: 64 << 10, ..Settings::default() };
    for algorithm in [Algorithm::AStar, Algorithm::Bfs, Algorithm::Beam] {
        let report = run(&vast(), Settings { algorithm, ..settings });
        assert_eq!(report.stopped_by, Some(StopReason::Memory));
        assert!((58..80).contains(&report.bound));
    }
    let counts = count(&vast(), &settings, &Stop::default(), None, false).unwrap();
    assert_eq!((counts.complete, counts.stopped_by), (false, Some(StopReason::Memory)));
    assert_eq!(counts.by_depth[..8], [1, 2, 4, 10, 24, 54, 107, 212]);
}

#[test]
fn an_interrupt_stops_every_algorithm_within_a_few_nodes() {
    for algorithm in super::persistent_algorithms() {
        let (interrupt, triggered_at) = (Interrupt::new(), AtomicU64::new(u64::MAX));
        let progress = |progress: SearchProgress| {
            interrupt.trigger();
            triggered_at.fetch_min(progress.expanded, Relaxed);
        };
        let settings = Settings { algorithm, progress: Some(&progress), ..Settings::default() };
        let report = solve(&vast(), &settings, &Stop::new(None, interrupt.clone())).unwrap();
        assert_eq!(report.stopped_by, Some(StopReason::Interrupt));
        assert!(report.stats.expanded <= triggered_at.load(Relaxed) + 256);
    }
}

#[test]
fn a_maximising_search_has_a_game_to_show_under_any_node_limit() {
    let graph = ToyGraph::new(&[(0, 1, -1), (1, 2, -1), (2, 3, -1), (0, 3, -2)], &[3]);
    for algorithm in super::persistent_algorithms() {
        let settings = Settings { algorithm, node_limit: Some(0), ..Settings::default() };
        let report = solve(&graph, &settings, &Stop::default()).unwrap();
        assert_eq!((report.best.unwrap().cost, report.stopped_by), (-2, Some(StopReason::Nodes)));
    }
}
