mod analysis;
mod generate;

use crate::{Level, Options, Puzzle};

/// A slider that stops on a flag, and may jump between two pads.
const RINK: &str = r##"
param jumps = true
layer floor
fixed tile wall = "#"
fixed tile flag = "F" on floor
fixed tile pad = "1".."3" on floor
tile skater = "@"
require size(skater) == 1 and size(flag) == 1 and all(p in colours(pad): size(p) == 2)
move skate(d in orthogonal) {
    notation initial(d)
    let to = slide(first(skater), d, empty)
    require to != first(skater)
    exchange first(skater), to
    if jumps and to in pad { exchange to, first(at(to, floor) - to) }
}
goal any(skater & flag)
level
    |@..#.1
    |.#....
    |....#.
    |1.F...
    |...#..
"##;

fn rink() -> Puzzle {
    Puzzle::compile("rink", RINK).unwrap()
}

fn level(puzzle: &Puzzle, text: &str) -> Level {
    puzzle.read_levels("test", text.as_bytes()).next().unwrap().unwrap()
}

fn one_thread() -> Options {
    Options { threads: 1, cache: None, ..Options::default() }
}
