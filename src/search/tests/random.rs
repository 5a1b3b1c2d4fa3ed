//! Every algorithm, in every configuration, against exact values on random graphs.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;

use super::graph::{ToyEdge, ToyGraph};
use super::{persistent_algorithms, solve_finely};
use crate::model::{Cost, Outcome, Stop, StopReason, UNREACHABLE};
use crate::search::{Algorithm, Replacement, SearchFailure, Settings, Weight, count, count_sequences};

/// A product of small graphs, whose moves commute, less some edges and plus some others.
fn skeleton(random: &mut Rng, acyclic: bool, cost: &dyn Fn(&mut Rng) -> Cost) -> Vec<Vec<ToyEdge>> {
    let factors = random.usize(1..=3);
    let sizes: Vec<usize> = (0..factors).map(|_| random.usize(2..=[40, 8, 4][factors - 1])).collect();
    let mut edges = vec![Vec::new(); sizes.iter().product()];
    let (mut stride, two_way) = (1, !acyclic && random.bool());
    for (factor, &size) in sizes.iter().enumerate() {
        for number in 0..size * random.usize(2..=4) / 2 {
            let from = number % size;
            let to = if random.bool() { from + random.usize(1..=2) } else { random.usize(..size) };
            if to >= size || to == from || acyclic && to < from {
                continue;
            }
            for (way, (from, to)) in [(from, to), (to, from)].into_iter().enumerate().take(1 + usize::from(two_way)) {
                let (cost, label) = (cost(random), (random.usize(..8) << 16 | factor << 12 | number << 1 | way) as i32);
                for vertex in (0..edges.len()).filter(|vertex| vertex / stride % size == from && random.u8(..16) > 0) {
                    edges[vertex].push(ToyEdge { to: vertex + to * stride - from * stride, cost, label, chosen: true });
                }
            }
        }
        stride *= size;
    }
    for number in 0..random.i32(0..4) {
        let (from, to) = (random.usize(..edges.len()), random.usize(..edges.len()));
        if from < to || !acyclic && from != to {
            edges[from].push(ToyEdge { to, cost: cost(random), label: -1 - number, chosen: true });
        }
    }
    edges
}

pub(super) fn random_graph(random: &mut Rng, maximising: bool, acyclic: bool) -> ToyGraph {
    let costs = if maximising { [-9..=0, -30..=10, -1..=0, -900..=0] } else { [1..=1, 0..=1, 0..=9, 1..=900] };
    let costs = costs[random.usize(..4)].clone();
    let edges = skeleton(random, acyclic, &|random| random.i64(costs.clone()));
    let mut graph = ToyGraph::new(&[(0, edges.len() - 1, if maximising { -1 } else { 1 })], &[]);
    let traits = &mut graph.traits;
    (traits.unit_costs, traits.state_words) = (costs == (1..=1), random.usize(1..=6));
    traits.ends_when_stuck = maximising && random.u8(..3) > 0;
    traits.acyclic = maximising && acyclic && random.bool();
    (traits.ordered, traits.commutes, traits.estimated) = (random.bool(), random.bool(), random.bool());
    // Every word but the last is 7.
    traits.used_bits = if edges.len().is_multiple_of(2) { vec![0xfff0_0fff; traits.state_words] } else { Vec::new() };
    let count = edges.len();
    for (number, (vertex, edges)) in graph.vertices.iter_mut().zip(edges).enumerate() {
        (vertex.edges, vertex.finish) = (edges, random.i64(-20..=20));
        if random.usize(..count * count) < 3 * number || random.u16(..400) == 0 {
            (vertex.outcome, vertex.bound) = (Outcome::Goal, 0);
        } else if random.u8(..40) == 0 {
            vertex.outcome = Outcome::Dead;
        }
    }
    if random.u8(..3) == 0 {
        mirror(&mut graph, random);
    }
    if acyclic || !maximising {
        add_hints(&mut graph, random);
    }
    graph
}

fn mirror(graph: &mut ToyGraph, random: &mut Rng) {
    graph.traits.symmetric = true;
    graph.representatives = (0..2 * graph.vertices.len()).map(|vertex| vertex & !1).collect();
    let crossing = random.u64(..);
    for vertex in std::mem::take(&mut graph.vertices) {
        for side in 0..2 {
            let mut image = vertex.clone();
            image
                .edges
                .iter_mut()
                .for_each(|edge| edge.to = 2 * edge.to + (side ^ (crossing >> (edge.label & 63) & 1) as usize));
            random.shuffle(&mut image.edges);
            graph.vertices.push(image);
        }
    }
}

/// True hints, as inconsistent and lopsided as they may be.
fn add_hints(graph: &mut ToyGraph, random: &mut Rng) {
    let values = graph.values();
    graph.traits.bounded = random.u8(..4) > 0;
    let (restricts, looseness) = (random.u8(..3) == 0, [2, 10, 1000][random.usize(..3)]);
    if !graph.traits.symmetric && random.bool() {
        // Any states of equal value may be images, whatever their moves.
        let (classes, mut firsts) = (random.u8(1..4), HashMap::new());
        let first = |(vertex, value)| *firsts.entry((value, random.u8(..classes))).or_insert(vertex);
        (graph.representatives, graph.traits.symmetric) = (values.iter().enumerate().map(first).collect(), true);
    }
    // As in the table of the kinds that give way.
    graph.traits.commutes &= !(graph.traits.may_circle_freely() && (restricts || graph.traits.symmetric));
    for (vertex, &value) in graph.vertices.iter_mut().zip(&values).filter(|(vertex, _)| vertex.outcome == Outcome::Open)
    {
        if graph.traits.bounded {
            let bound = if value == UNREACHABLE { random.i64(0..12) } else { value - random.i64(0..looseness) };
            vertex.bound = if graph.traits.maximising { bound } else { bound.max(0) };
        }
        if restricts && random.u8(..3) == 0 {
            let optimal = |edge: &ToyEdge| edge.cost + values[edge.to] == value;
            let kept = vertex.edges.iter().position(optimal);
            vertex
                .edges
                .iter_mut()
                .enumerate()
                .for_each(|(number, edge)| edge.chosen = Some(number) == kept || random.bool());
        }
    }
}

pub(super) fn random_settings(random: &mut Rng, algorithm: Algorithm) -> Settings<'static> {
    let shares_a_store = matches!(algorithm, Algorithm::Ida | Algorithm::AStar | Algorithm::Bfs);
    Settings {
        algorithm,
        threads: if random.u8(..if shares_a_store { 3 } else { 12 }) == 0 { random.usize(2..=3) } else { 1 },
        table: random.u8(..5) > 0,
        table_bytes: [None, None, Some(256)][random.usize(..3)],
        replacement: Replacement::ALL[random.usize(..Replacement::ALL.len())],
        seed: random.u64(..),
        ..Settings::default()
    }
}

/// `GRIDPLY_SOAK=100` makes the random tests a hundred times longer.
pub(super) fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("GRIDPLY_SOAK").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn every_algorithm_agrees_with_exact_values() {
    let (mut commuted, mut hits, mut evictions, mut unsolvable, mut deferred) = (0, 0, 0, 0, 0);
    for seed in seeds(3000) {
        let mut random = Rng::with_seed(seed);
        let (maximising, acyclic) = [(true, true), (false, true), (false, false), (false, false)][seed as usize % 4];
        let graph = random_graph(&mut random, maximising, acyclic);
        let value = graph.values()[0];
        unsolvable += u32::from(value == UNREACHABLE);
        for algorithm in persistent_algorithms().chain([Algorithm::Ida; 2]) {
            let mut settings = random_settings(&mut random, algorithm);
            // Without a table, a graph with cycles has too many paths to be sure of an end.
            let may_stop = algorithm == Algorithm::Nrpa
                || algorithm == Algorithm::Ida && (!settings.table || settings.table_bytes.is_some());
            settings.node_limit = Some(if algorithm == Algorithm::Nrpa {
                200
            } else if may_stop {
                5000
            } else {
                1 << 22
            });
            let report = solve_finely(&graph, &settings).unwrap();
            let cost = report.best.as_ref().map_or(UNREACHABLE, |best| best.cost);
            report.best.iter().for_each(|best| graph.assert_solves(best));
            assert!(report.bound <= value && value <= cost, "seed {seed}, {algorithm}: {report:?} against {value}");
            assert_eq!(report.stopped_by.is_none(), report.bound == cost, "seed {seed}, {algorithm}: {report:?}");
            assert!(may_stop || report.stopped_by.is_none(), "seed {seed}, {algorithm}: {report:?}");
            assert_eq!(report.stats.by_depth.iter().sum::<u64>(), report.stats.expanded);
            let phases =
                report.stats.phases.iter().fold((0, 0), |sum, phase| (sum.0 + phase.expanded, sum.1 + phase.generated));
            assert_eq!(phases, (report.stats.expanded, report.stats.generated));
            let deepening =
                report.stats.phases.iter().find(|phase| phase.name == "ida").map_or(0, |phase| phase.expanded);
            assert_eq!(
                report.stats.passes.iter().map(|pass| pass.expanded).sum::<u64>(),
                deepening,
                "seed {seed}, {algorithm}"
            );
            commuted += report.stats.cuts[0];
            hits += report.stats.table.hits;
            evictions += report.stats.table.evictions;
        }
        deferred += graph.bounds_deferred.load(Relaxed);
    }
    assert!(deferred > 1000, "only {deferred} bounds were deferred");
    assert!(commuted > 1000 && hits > 1000 && evictions > 1000 && unsolvable > 100, "the graphs are too easy");
}

#[test]
fn the_small_search_for_a_score_agrees_with_exact_values_or_hands_back() {
    let (mut proved, mut improved, mut handed_back) = (0, 0, 0);
    for seed in seeds(12_000) {
        let mut random = Rng::with_seed(seed);
        let mut graph = random_graph(&mut random, true, true);
        let (value, traits) = (graph.values()[0], &mut graph.traits);
        (traits.acyclic, traits.ordered, traits.commutes, traits.symmetric) = (true, false, false, false);
        let node_limit = random.bool().then(|| random.u64(..200));
        let report = solve_finely(&graph, &Settings { node_limit, threads: 1, ..Settings::default() }).unwrap();
        let cost = report.best.as_ref().map_or(UNREACHABLE, |best| best.cost);
        report.best.iter().for_each(|best| graph.assert_solves(best));
        assert!(report.bound <= value && value <= cost, "seed {seed}: {report:?} against {value}");
        assert!(node_limit.is_some() || report.bound == cost, "seed {seed}: {report:?}");
        if report.stats.phases.iter().any(|phase| phase.name == "astar") {
            let is_its_proof = report.algorithm == Algorithm::AStar && report.bound == cost;
            proved += u32::from(is_its_proof);
            improved +=
                u32::from(is_its_proof && report.stats.solutions.last().unwrap().1 > report.stats.passes[0].expanded);
            handed_back += u32::from(report.stats.passes.len() > 1);
        }
    }
    assert!(proved > 500 && improved > 200 && handed_back > 100, "{proved}, {improved}, {handed_back}");
}

#[test]
fn a_search_stopped_at_any_point_is_honest() {
    for seed in seeds(1500) {
        let mut random = Rng::with_seed(!seed);
        let graph = random_graph(&mut random, seed % 2 == 0, seed % 2 == 0);
        let value = graph.values()[0];
        for algorithm in persistent_algorithms() {
            let (limit, memory) = (random.u64(..60), [1 << 30, random.usize(..6000)][random.usize(..2)]);
            let settings = Settings { node_limit: Some(limit), memory, ..random_settings(&mut random, algorithm) };
            let report = solve_finely(&graph, &settings).unwrap();
            let cost = report.best.as_ref().map_or(UNREACHABLE, |best| best.cost);
            report.best.iter().for_each(|best| graph.assert_solves(best));
            assert!(report.bound <= value && value <= cost, "seed {seed}, {algorithm}: {report:?} against {value}");
            assert_eq!(report.stopped_by.is_none(), report.bound == cost, "seed {seed}, {algorithm}: {report:?}");
            assert!(report.stats.expanded <= limit && report.stats.peak_bytes <= memory);
        }
    }
}

#[test]
fn any_solution_is_a_real_one_and_none_is_missed() {
    let mut unproved = 0;
    for seed in seeds(1500) {
        let mut random = Rng::with_seed(seed);
        let graph = random_graph(&mut random, seed % 4 == 0, seed % 4 < 2);
        let value = graph.values()[0];
        for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::Beam, Algorithm::Greedy] {
            let any = algorithm != Algorithm::Greedy;
            let report = solve_finely(&graph, &Settings { any, ..random_settings(&mut random, algorithm) }).unwrap();
            let cost = report.best.as_ref().map_or(UNREACHABLE, |best| best.cost);
            report.best.iter().for_each(|best| graph.assert_solves(best));
            assert!(report.bound <= value && value <= cost, "seed {seed}, {algorithm}: {report:?} against {value}");
            assert_eq!((report.stopped_by, cost == UNREACHABLE), (None, value == UNREACHABLE), "seed {seed}");
            unproved += u32::from(report.bound < cost);
        }
    }
    assert!(unproved > 100);
}

#[test]
fn a_weighted_search_keeps_within_its_factor_and_has_a_true_bound() {
    let mut worse = [0; 3];
    for seed in seeds(2000) {
        let mut random = Rng::with_seed(seed);
        let graph = random_graph(&mut random, seed % 5 == 0, seed % 5 < 2);
        let (value, factor) = (graph.values()[0], [1.001, 1.25, 2.0, 7.5][random.usize(..4)]);
        for (algorithm, worse) in [Algorithm::Auto, Algorithm::AStar, Algorithm::Ida].into_iter().zip(&mut worse) {
            let settings = Settings { table: true, table_bytes: None, ..random_settings(&mut random, algorithm) };
            let report = solve_finely(&graph, &Settings { weight: Weight::new(factor).unwrap(), ..settings }).unwrap();
            let (bound, cost) = (report.bound, report.best.as_ref().map_or(UNREACHABLE, |best| best.cost));
            report.best.iter().for_each(|best| graph.assert_solves(best));
            let worst = if bound < 0 { bound as f64 / factor } else { bound as f64 * factor };
            assert!(
                bound <= value && (bound == cost || cost as f64 <= worst),
                "seed {seed}, {algorithm}: {report:?} against {value}"
            );
            assert_eq!(report.stopped_by, None);
            *worse += u32::from(cost > value && !graph.traits.maximising);
        }
    }
    assert!(worse.iter().all(|&count| count > 10), "{worse:?}");
}

#[test]
fn a_maximising_search_shows_only_real_cycles() {
    let mut cycles = 0;
    for seed in seeds(300) {
        let mut random = Rng::with_seed(seed);
        let graph = random_graph(&mut random, true, false);
        for &algorithm in Algorithm::ALL {
            let settings = Settings { node_limit: Some(3000), ..random_settings(&mut random, algorithm) };
            match solve_finely(&graph, &settings) {
                Ok(report) => report.best.iter().for_each(|best| graph.assert_solves(best)),
                Err(SearchFailure::Cycle(states)) => {
                    graph.walk(&states);
                    assert!(states[..states.len() - 1].contains(&states[states.len() - 1]), "seed {seed}, {algorithm}");
                    cycles += 1;
                }
                Err(SearchFailure::Failed(error)) => panic!("seed {seed}, {algorithm}: {error}"),
            }
        }
    }
    assert!(cycles > 300);
}

#[test]
fn counts_agree_with_plain_loops() {
    for seed in seeds(400) {
        let mut random = Rng::with_seed(seed);
        let graph = random_graph(&mut random, false, seed % 3 == 0);
        let children = |layer: &[usize]| -> Vec<usize> {
            let live =
                layer.iter().map(|&vertex| &graph.vertices[vertex]).filter(|vertex| vertex.outcome != Outcome::Dead);
            live.flat_map(|vertex| vertex.edges.iter().map(|edge| edge.to)).collect()
        };
        let (symmetry, depth) = (random.bool(), random.usize(..6));
        let settings = random_settings(&mut random, Algorithm::Auto);

        let class =
            |vertex: usize| if symmetry && graph.traits.symmetric { graph.representatives[vertex] } else { vertex };
        let (mut layer, mut seen, mut by_depth) = (vec![0], HashSet::from([0]), Vec::new());
        let mut classes = HashSet::new();
        while !layer.is_empty() {
            by_depth.push(layer.iter().filter(|&&vertex| classes.insert(class(vertex))).count() as u64);
            layer = children(&layer).into_iter().filter(|&vertex| seen.insert(vertex)).collect();
        }
        let trim = |by_depth: &mut Vec<u64>| while by_depth.pop_if(|count| *count == 0).is_some() {};
        trim(&mut by_depth);
        assert_eq!(
            count(&graph, &settings, &Stop::default(), None, symmetry).unwrap().by_depth,
            by_depth,
            "seed {seed}"
        );
        let limited = Settings { node_limit: Some(4), ..settings };
        let stopped = count(&graph, &limited, &Stop::default(), None, symmetry).unwrap();
        assert!(
            by_depth.starts_with(&stopped.by_depth)
                && (stopped.complete || stopped.stopped_by == Some(StopReason::Nodes))
        );
        by_depth.truncate(depth + 1);
        trim(&mut by_depth);
        assert_eq!(
            count(&graph, &settings, &Stop::default(), Some(depth), symmetry).unwrap().by_depth,
            by_depth,
            "seed {seed}"
        );

        let layers =
            std::iter::successors(Some(vec![0]), |layer| Some(children(layer)).filter(|layer| !layer.is_empty()));
        let sequences: Vec<u64> = layers.take(depth + 1).map(|layer| layer.len() as u64).collect();
        assert_eq!(
            count_sequences(&graph, &settings, &Stop::default(), depth).unwrap().by_depth,
            sequences,
            "seed {seed}"
        );
        assert!(sequences.starts_with(&count_sequences(&graph, &limited, &Stop::default(), depth).unwrap().by_depth));
    }
}
