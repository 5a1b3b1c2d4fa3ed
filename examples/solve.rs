//! Solves a level with a bundled script: `cargo run --example solve`.

use std::time::Duration;

use gridply::{Error, Options, Puzzle};

const LEVEL: &str = "\
#######
#     #
# $$@ #
# . . #
#######
";

fn main() -> Result<(), Error> {
    let puzzle = Puzzle::bundled("sokoban")?;
    let mut options = Options::default();
    options.time_limit = Some(Duration::from_secs(10));

    for level in puzzle.read_levels("example.xsb", LEVEL.as_bytes()) {
        let level = level?;
        let solution = puzzle.solve(&level, &options)?;
        println!("{}: {}", solution.status.name(), solution.moves.concat());
        println!("{} states expanded", solution.stats.expanded);
        for row in puzzle.replay(&level, &solution.moves.concat(), &options)?.board {
            println!("{row}");
        }
    }
    Ok(())
}
