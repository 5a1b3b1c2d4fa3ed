//! Solutions that come before a proof: the first, its shortening, and the record of them.

use super::graph::ToyGraph;
use super::tiles::ToyTiles;
use crate::model::{Cost, Stop};
use crate::search::run::SearchRun;
use crate::search::shortener::Shortener;
use crate::search::{FoundPath, SearchReport, Settings, solve};

fn vast(settings: Settings) -> SearchReport {
    let board = ToyTiles::new(4, &[15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0], true);
    solve(&board, &settings, &Stop::default()).unwrap()
}

/// The path that comes of shortening `path`, whose moves cost one each.
fn shortened(graph: &ToyGraph, path: impl Iterator<Item = u64>, quota: u64) -> Vec<u64> {
    let (settings, stop) = (Settings::default(), Stop::default());
    let (run, states) = (SearchRun::new(graph, &settings, &stop), path.map(|vertex| vec![vertex]).collect::<Vec<_>>());
    run.offer(FoundPath { cost: states.len() as Cost - 1, states });
    Shortener::new(&run).advance(quota).unwrap();
    let best = run.report(None).best.unwrap();
    graph.assert_solves(&best);
    best.states.concat()
}

#[test]
fn any_solution_comes_long_before_a_proof_and_is_shortened() {
    let report = vast(Settings { any: true, ..Settings::default() });
    let (best, solutions) = (report.best.unwrap(), report.stats.solutions);
    assert!(report.stopped_by.is_none() && report.bound < best.cost && report.stats.expanded < 200_000);
    assert!(solutions.is_sorted_by(|earlier, later| earlier.0 > later.0 && earlier.1 <= later.1), "{solutions:?}");
    let (first, last) = (solutions[0], solutions[solutions.len() - 1]);
    assert!(first.0 > best.cost && first.1 > 0 && last.0 == best.cost && last.1 <= report.stats.expanded);
}

#[test]
fn an_errand_that_nothing_needs_is_left_out() {
    // One counter must reach 3, and the other is of no account. No later state of the game lies on the short way.
    let vertices = (0..100).flat_map(|idle| (0..3).map(move |needed| 4 * idle + needed));
    let edges: Vec<_> = vertices.flat_map(|from| [(from, from + 1, 1), (from, from + 4, 1)]).collect();
    let graph = ToyGraph::new(&edges, &(0..100).map(|idle| 4 * idle + 3).collect::<Vec<_>>());
    assert_eq!(shortened(&graph, (0..=50).map(|idle| 4 * idle).chain(201..=203), 1500), [0, 1, 2, 3]);
}

#[test]
fn a_detour_is_bridged() {
    let edges = (0..9).map(|from| (from, from + 1, 1)).chain([(1, 10, 1), (10, 7, 1)]);
    assert_eq!(shortened(&ToyGraph::new(&edges.collect::<Vec<_>>(), &[9]), 0..=9, 1000), [0, 1, 10, 7, 8, 9]);
}
