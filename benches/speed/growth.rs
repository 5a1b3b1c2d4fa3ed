//! How time and memory grow when a job is about ten times as large.

use std::time::Instant;

use fastrand::Rng;
use gridply::{Algorithm, Error, Options, Puzzle};

use crate::field::Field;

/// Prints the time, the time for each move tried, and the most memory that a search held.
fn measure(title: &str, puzzle: &str, levels: &str, algorithm: Algorithm, nodes: Option<u64>) -> Result<(), Error> {
    let mut options = Options::default();
    (options.threads, options.algorithm, options.node_limit) = (1, algorithm, nodes);
    let (began, puzzle, mut moves, mut bytes) = (Instant::now(), Puzzle::bundled(puzzle)?, 0, 0);
    for level in puzzle.read_levels(title, levels.as_bytes()) {
        let stats = puzzle.solve(&level?, &options)?.stats;
        (moves, bytes) = (moves + stats.generated, stats.peak_bytes.max(bytes));
    }
    let seconds = began.elapsed().as_secs_f64();
    let (each, mebibytes) = (seconds * 1e9 / moves as f64, bytes as f64 / f64::from(1 << 20));
    println!("{title:44} {seconds:7.2} s {each:7.0} ns a move {mebibytes:7.1} MiB");
    Ok(())
}

pub fn run() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(2);
    for count in [1000, 10_000] {
        let levels: String = (0..count).map(|_| Field::random(rng, 8, 8, 6).text(b'1')).collect();
        measure(&format!("Gem and Prince, {count} levels"), "gem-prince", &levels, Algorithm::Auto, None)?;
    }
    for side in [20, 64] {
        let levels: String = (0..100).map(|_| Field::at_rest(rng, side, 4).text(b'A')).collect();
        measure(&format!("Ennichi, 100 of {side}x{side}"), "ennichi", &levels, Algorithm::Auto, None)?;
    }
    let level = Field::random(rng, 9, 7, 5).text(b'1');
    for (algorithm, nodes) in [(Algorithm::Ida, 3_000_000), (Algorithm::AStar, 200_000)] {
        for nodes in [nodes, 10 * nodes] {
            let title = format!("Former 9x7, {}, {nodes} states", algorithm.name());
            measure(&title, "former", &level, algorithm, Some(nodes))?;
        }
    }
    Ok(())
}
