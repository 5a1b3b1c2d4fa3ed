//! Adds a bound written in Rust to a bundled puzzle, audits it and measures it: `cargo run --example rust_hint`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gridply::{Bound, Error, Lab, Level, Observer, Options, Position, Puzzle};

const SMALL: &str = "4 5 0\n1 2 3\n";
const LARGER: &str = "8 0 6\n5 4 7\n2 3 1\n";

/// Manhattan distance with linear conflicts, for the goal 0, 1, 2, ... Tiles that are in their home row but in the
/// wrong order cannot pass each other, so some must step out and back. The same goes for columns.
struct LinearConflict;

impl Bound for LinearConflict {
    fn bound(&self, position: &Position) -> i64 {
        let (mut rows, mut columns) = (vec![Vec::new(); position.rows()], vec![Vec::new(); position.columns()]);
        let mut steps = 0;
        for (row, column, glyph) in position.tiles("piece") {
            let number: usize = glyph.parse().expect("the script's tiles are numbers");
            let (home_row, home_column) = (number / position.columns() + 1, number % position.columns() + 1);
            steps += row.abs_diff(home_row) + column.abs_diff(home_column);
            rows[row - 1].extend((row == home_row).then_some(number));
            columns[column - 1].extend((column == home_column).then_some(number));
        }
        let must_leave: usize = rows.iter().chain(&columns).map(|line| line.len() - most_in_order(line)).sum();
        (steps + 2 * must_leave) as i64
    }
}

/// The length of the longest rising subsequence.
fn most_in_order(numbers: &[usize]) -> usize {
    let mut ends: Vec<usize> = Vec::new();
    for &number in numbers {
        match ends.iter_mut().find(|end| **end > number) {
            Some(end) => *end = number,
            None => ends.push(number),
        }
    }
    ends.len()
}

/// Counts the expansions that the hints left with no move to try.
#[derive(Default)]
struct Leaves(AtomicU64);

impl Observer for Leaves {
    fn expanded(&self, _position: &Position, kept: usize) {
        self.0.fetch_add(u64::from(kept == 0), Ordering::Relaxed);
    }
}

fn main() -> Result<(), Error> {
    let puzzle = Puzzle::bundled("sliding-tiles")?;
    let read = |text: &str| puzzle.read_levels("example.txt", text.as_bytes()).collect::<Result<Vec<Level>, _>>();
    let (lab, options) = (Lab::new(&puzzle).with_bound("linear_conflict", LinearConflict)?, Options::default());

    for verdict in lab.audit(&read(SMALL)?, &options)? {
        match verdict.counterexample {
            Some(found) => println!("{}: {}, on {}", verdict.hint, found.reason, found.board.join(" / ")),
            None => println!("{}: no counterexample in {} states", verdict.hint, verdict.states),
        }
    }
    let larger = read(LARGER)?;
    for run in lab.compare(&larger, &options)? {
        println!("{:24} {} moves, {:7} generated", run.config, run.moves.len(), run.stats.generated);
    }

    let leaves = Arc::new(Leaves::default());
    let solution = lab.with_observer(leaves.clone()).solve(&larger[0], &options)?;
    println!("{} of {} expansions were leaves", leaves.0.load(Ordering::Relaxed), solution.stats.expanded);
    Ok(())
}
