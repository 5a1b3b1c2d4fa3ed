//! Searches that are stopped and resumed, or split into parts, against exact values on random graphs.

use std::sync::Mutex;

use fastrand::Rng;

use super::graph::ToyGraph;
use super::random::{random_graph, random_settings, seeds};
use super::tiles::ToyTiles;
use super::{fine_run, solve_finely};
use crate::diagnostic::Error;
use crate::model::threads::lock;
use crate::model::{Cost, Problem, Stop, UNBOUNDED, UNREACHABLE};
use crate::search::split::split_at;
use crate::search::{
    Algorithm, BulkWriter, Keeper, Replacement, Resumed, SavedProver, SearchReport, Settings, Share, Snapshot, Split,
    solve,
};

const PROVERS: [Algorithm; 4] = [Algorithm::Auto, Algorithm::Ida, Algorithm::AStar, Algorithm::Bfs];

#[derive(Clone)]
struct ToyCheckpoint {
    bound: Cost,
    best: Cost,
    work: Option<(Snapshot, Vec<u64>)>,
}

struct ToyKeeper {
    saved: Mutex<ToyCheckpoint>,
    /// It saves after every turn, and forgets the last save of a run, as a process that is killed does.
    pending: Option<Mutex<Option<ToyCheckpoint>>>,
    reads_bulk: bool,
}

impl Keeper for ToyKeeper {
    fn take_saved(&self) -> Option<Resumed> {
        let (snapshot, words) = lock(&self.saved).work.clone()?;
        let mut words = words.into_iter();
        let read = move |into: &mut [u64]| {
            into.fill_with(|| words.next().unwrap());
            Ok(())
        };
        Some(Resumed { snapshot, bulk: if self.reads_bulk { Some(Box::new(read)) } else { None } })
    }

    fn is_due(&self) -> bool {
        self.pending.is_some()
    }

    fn save(&self, so_far: SearchReport, snapshot: Snapshot, bulk: &dyn Fn(BulkWriter)) -> Result<(), Error> {
        let (mut words, mut saved) = (Vec::new(), lock(&self.saved));
        bulk(&mut |more| words.extend(more));
        let best = so_far.best.map_or(saved.best, |best| best.cost);
        let new = Some(ToyCheckpoint { bound: so_far.bound, best, work: Some((snapshot, words)) });
        if let Some(new) =
            self.pending.as_ref().map_or(new.clone(), |pending| std::mem::replace(&mut lock(pending), new))
        {
            *saved = new;
        }
        Ok(())
    }
}

/// Runs until there is a proof, with the node limit that `limit` gives each time. Returns the optimum, the states
/// expanded, and how many runs went on from deepening and from a best-first search.
fn prove_in_runs(
    search: impl Fn(&Settings) -> SearchReport,
    settings: Settings,
    (is_killed, reads_bulk): (bool, bool),
    mut limit: impl FnMut() -> u64,
) -> (Cost, u64, [u32; 2]) {
    let (mut saved, mut expanded, mut resumed) =
        (ToyCheckpoint { bound: UNBOUNDED, best: UNREACHABLE, work: None }, 0, [0; 2]);
    loop {
        if let Some((snapshot, _)) = &saved.work {
            resumed[usize::from(matches!(snapshot.outline, SavedProver::BestFirst { .. }))] += 1;
        }
        let (to_beat, proved, node_limit) = (saved.best, saved.bound, Some(limit()));
        let keeper = ToyKeeper { saved: Mutex::new(saved), pending: is_killed.then(Mutex::default), reads_bulk };
        let report = search(&Settings { to_beat, proved, node_limit, keeper: Some(&keeper), ..settings });
        expanded += report.stats.expanded;
        if report.stopped_by.is_none() {
            assert_eq!(report.bound, report.best.map_or(to_beat, |best| best.cost));
            return (report.bound, expanded, resumed);
        }
        saved = lock(&keeper.saved).clone();
    }
}

#[test]
fn a_proof_that_is_stopped_again_and_again_has_the_exact_value() {
    let mut resumed = [0; 2];
    for seed in seeds(2500) {
        let mut random = Rng::with_seed(seed);
        let graph = random_graph(&mut random, seed % 4 == 0, seed % 4 < 2);
        for algorithm in PROVERS {
            let settings = Settings { table: true, table_bytes: None, ..random_settings(&mut random, algorithm) };
            let (how, mut most) = ((random.u8(..3) == 0, random.u8(..3) > 0), 4);
            let limit = || {
                most += most / 4;
                random.u64(..most)
            };
            let (value, _, runs) =
                prove_in_runs(|settings| solve_finely(&graph, settings).unwrap(), settings, how, limit);
            assert_eq!(value, graph.values()[0], "seed {seed}, {algorithm}");
            resumed = [resumed[0] + runs[0], resumed[1] + runs[1]];
        }
    }
    assert!(resumed.iter().all(|&runs| runs > 2000), "{resumed:?}");
}

#[test]
fn stops_cost_little_work() {
    let board = ToyTiles::new(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1], true);
    let search = |settings: &Settings| solve(&board, settings, &Stop::default()).unwrap();
    for (algorithm, reads_bulk) in
        [(Algorithm::Ida, false), (Algorithm::Ida, true), (Algorithm::AStar, true), (Algorithm::Auto, true)]
    {
        let settings = Settings { algorithm, replacement: Replacement::Cheapest, ..Settings::default() };
        let whole = search(&settings);
        let (value, expanded, runs) = prove_in_runs(search, settings, (false, reads_bulk), || whole.stats.expanded / 5);
        assert!(value == whole.bound && runs[0] + runs[1] >= 3, "{algorithm}: {runs:?}");
        assert!(expanded < whole.stats.expanded * 6 / 5, "{algorithm}: {expanded} against {}", whole.stats.expanded);
    }
}

fn split(graph: &ToyGraph, wanted: usize, part: (usize, usize)) -> Split {
    let name = |state: &[u64]| u128::from(state[state.len() - 1].wrapping_mul(0x9e37_79b9_7f4a_7c15));
    split_at(fine_run(graph, &Settings::default(), &Stop::default()), wanted, part, &name).unwrap()
}

#[test]
fn the_parts_together_have_the_exact_value_and_a_true_bound() {
    let mut needed = 0;
    for seed in seeds(4000) {
        let mut random = Rng::with_seed(seed);
        let graph = random_graph(&mut random, seed % 4 == 0, seed % 4 < 2);
        let (value, count, wanted) = (graph.values()[0], random.usize(1..5), random.usize(1..12));
        let (mut best, mut bound, mut is_finished, mut digests) = (UNREACHABLE, UNREACHABLE, true, Vec::new());
        let rival = if value < UNREACHABLE && random.bool() { value + random.i64(0..4) } else { UNREACHABLE };
        for index in 0..count {
            // Another machine may have the moves in another order.
            let mut graph = graph.clone();
            graph.vertices.iter_mut().for_each(|vertex| random.shuffle(&mut vertex.edges));
            let Split { lines, digest, report } = split(&graph, wanted, (index, count));
            digests.push(digest.unwrap());
            report.best.iter().for_each(|best| graph.assert_solves(best));
            let known = report.best.map_or(rival, |best| best.cost.min(rival));
            let share = Share::new(&graph as &dyn Problem, lines, &Stop::default()).unwrap();
            let to_beat = if known == UNREACHABLE { known } else { known - share.discount };
            let algorithm = PROVERS[random.usize(..PROVERS.len())];
            let node_limit = Some(if seed % 3 == 0 { random.u64(..30) } else { 50_000 });
            let settings = Settings { to_beat, node_limit, ..random_settings(&mut random, algorithm) };
            let report = share.in_full(solve_finely(&share, &settings).unwrap()).unwrap();
            report.best.iter().for_each(|best| graph.assert_solves(best));
            needed += u32::from(report.best.as_ref().is_some_and(|best| best.cost == value));
            best = report.best.map_or(known, |best| best.cost).min(best);
            (bound, is_finished) = (bound.min(report.bound), is_finished && report.stopped_by.is_none());
        }
        assert!(digests.iter().all(|digest| *digest == digests[0]), "seed {seed}");
        assert!(
            bound <= value && value <= best && (best == value || !is_finished),
            "seed {seed}: {bound}..{best} against {value}"
        );
    }
    assert!(needed > 500, "only {needed} optima lay beyond the split");
}

#[test]
fn the_same_states_dealt_otherwise_have_another_digest() {
    let mut compared = 0;
    for seed in seeds(200) {
        let graph = random_graph(&mut Rng::with_seed(seed), false, true);
        let [whole, half] = [1, 2].map(|count| split(&graph, 4, (0, count)));
        assert_eq!(whole.digest == half.digest, whole.lines.len() == half.lines.len(), "seed {seed}");
        compared += u32::from(whole.digest != half.digest);
    }
    assert!(compared > 10, "only {compared} splits were dealt otherwise");
}
