//! Deepening that looks past its threshold, against deepening that does not.

use fastrand::Rng;

use super::fine_run;
use super::random::seeds;
use super::tiles::ToyTiles;
use crate::model::Stop;
use crate::search::ida::Ida;
use crate::search::{SearchReport, Settings};

fn deepen(board: &ToyTiles, settings: &Settings, looks_ahead: bool) -> SearchReport {
    let stop = Stop::default();
    let run = fine_run(board, settings, &stop);
    run.prove(0);
    let mut ida = Ida::resume(&run, None).unwrap();
    ida.looks_ahead = looks_ahead;
    ida.search().unwrap();
    run.report(None)
}

#[test]
fn looking_ahead_proves_the_same_optimum_and_often_spares_the_last_pass() {
    let mut spared = 0;
    for seed in seeds(150) {
        let (mut random, mut tiles) = (Rng::with_seed(seed), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
        // An even number of exchanges leaves it solvable.
        for _ in 0..40 {
            let place = random.usize(2..9);
            tiles.swap(random.usize(1..place), place);
        }
        let board = ToyTiles::new(3, &tiles, true);
        let settings = Settings { threads: random.usize(1..=2), table: random.bool(), ..Settings::default() };
        let [plain, ahead] = [false, true].map(|looks_ahead| deepen(&board, &settings, looks_ahead));
        assert_eq!((ahead.bound, ahead.best.unwrap().cost), (plain.bound, plain.bound), "seed {seed}");
        spared += u32::from(ahead.stats.passes.len() < plain.stats.passes.len());
    }
    assert!(spared > 15, "only {spared} last passes were spared");
}
