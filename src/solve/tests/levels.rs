//! Small random levels, untidy ones included: holes, single rows, tiles in the air.

use std::fmt;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::pick;

pub(super) struct Sample {
    pub rows: String,
    pub settings: Vec<(String, String)>,
}

impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}{:?}", self.rows, self.settings)
    }
}

type GlyphRows = Vec<Vec<char>>;
type Sizes = RangeInclusive<usize>;

/// Cells drawn from one of the `mixes`, and then each glyph of `once` in a cell of its own.
fn grid(random: &mut Rng, rows: Sizes, columns: Sizes, mixes: &[&str], once: &str) -> GlyphRows {
    let (rows, columns, mix) = (random.usize(rows), random.usize(columns), pick(random, mixes).as_bytes());
    let filling = std::iter::repeat_with(|| char::from(pick(random, mix)));
    let mut cells: Vec<char> = once.chars().chain(filling).take(rows * columns).collect();
    random.shuffle(&mut cells);
    cells.chunks(columns).map(<[char]>::to_vec).collect()
}

/// Quoted, so that a space is a cell.
fn written(grid: &GlyphRows) -> String {
    let row = |row: &Vec<char>| row.iter().map(|glyph| format!("\"{glyph}\"")).collect::<Vec<_>>().join(",") + "\n";
    grid.iter().map(row).collect()
}

/// Lays each piece on one of the shapes, given as steps down and right, where it finds room.
fn lay(random: &mut Rng, grid: &mut GlyphRows, pieces: &str, shapes: &[&[(usize, usize)]]) {
    for piece in pieces.chars() {
        let (row, column, shape) = (random.usize(..grid.len()), random.usize(..grid[0].len()), pick(random, shapes));
        let cells = || shape.iter().map(|(down, right)| (row + down, column + right));
        if cells().all(|(row, column)| grid.get(row).and_then(|row| row.get(column)) == Some(&'.')) {
            cells().for_each(|(row, column)| grid[row][column] = piece);
        }
    }
}

/// Rooms, some of which hold `things`, with a cell between each two that may be a wall.
fn maze(random: &mut Rng, things: &str) -> GlyphRows {
    let rooms = grid(random, 2..=4, 3..=4, &["."], things);
    let mut board = grid(random, 7..=7, 7..=7, &["..#"], "");
    board.truncate(2 * rooms.len() - 1);
    board.iter_mut().for_each(|row| row.truncate(2 * rooms[0].len() - 1));
    for (row, rooms) in board.iter_mut().step_by(2).zip(rooms) {
        row.iter_mut().step_by(2).zip(rooms).for_each(|(cell, room)| *cell = room);
    }
    board
}

/// The script may find the level invalid.
pub(super) fn random(script: &str, random: &mut Rng) -> Sample {
    const ACROSS: &[(usize, usize)] = &[(0, 0), (0, 1)];
    const UPRIGHT: &[(usize, usize)] = &[(0, 0), (1, 0)];
    let mut settings = Vec::new();
    let mut set = |random: &mut Rng, name: &str, values: &[&str]| {
        settings.push((name.to_owned(), pick(random, values).to_owned()));
    };
    let board = match script {
        "atomix" => {
            set(random, "molecule", &["HO", "H/O", "HOH", "H./OH", "H.O"]);
            let atoms = pick(random, &["HO", "HOH"]);
            grid(random, 2..=4, 3..=4, &["....#"], atoms)
        }
        "ennichi" => {
            set(random, "n", &["1", "2", "2", "3"]);
            set(random, "swaps", &["1", "2", "3"]);
            grid(random, 1..=3, 3..=4, &["AB.", "AABBC."], "")
        }
        "flood" => grid(random, 1..=4, 3..=5, &["012", "0123"], ""),
        "former" => grid(random, 1..=3, 4..=6, &["12", "112..", "123"], ""),
        "gem-prince" => {
            set(random, "least", &["1", "2", "3"]);
            grid(random, 2..=4, 2..=4, &["123", "12.", "1234."], "")
        }
        "klotski" => {
            let mut board = grid(random, 2..=4, 3..=4, &["."], "");
            lay(random, &mut board, "ABCDEFG", &[&[(0, 0)], ACROSS, UPRIGHT, &[(0, 0), (1, 0), (1, 1)]]);
            board
        }
        "lights-out" => grid(random, 1..=3, 2..=3, &["01"], ""),
        "peg-solitaire" => grid(random, 1..=4, 3..=4, &["oo.", "oooo.. "], "."),
        "pentominoes" => {
            set(random, "stock", &["LPUVY", "FLNPTUVY", "ILP"]);
            let (rows, columns, holes) = pick(random, &[(5, 2, ""), (5, 3, ""), (4, 4, "#"), (3, 4, "##")]);
            grid(random, rows..=rows, columns..=columns, &["."], holes)
        }
        "puyo" => {
            set(random, "chain", &["0", "0", "1", "2"]);
            set(random, "queue", &["RRGG", "RGRG", "RRRR", "RGGRRG", "R*RR"]);
            grid(random, 3..=4, 2..=3, &["RG...", "RRGG*......"], "")
        }
        "ricochet-robots" => {
            let mut board = maze(random, "Rox");
            board.iter_mut().for_each(|row| row.insert(0, '#'));
            [vec![vec!['#'; board[0].len()]], board].concat()
        }
        "rush-hour" => {
            let mut board = grid(random, 3..=5, 4..=5, &[".", "...........x"], "");
            lay(random, &mut board, "A", &[ACROSS]);
            lay(random, &mut board, "BCDEFGH", &[ACROSS, UPRIGHT, UPRIGHT]);
            board
        }
        "samegame" => {
            set(random, "subtract", &["0", "1", "2"]);
            set(random, "end_bonus", &["true", "false"]);
            grid(random, 1..=4, 3..=5, &["12", "123", "1122."], "")
        }
        "sixteen" => {
            let target = grid(random, 1..=3, 2..=3, &["12", "1123", "12."], "");
            let (rows, columns, tiles) = (target.len(), target[0].len(), String::from_iter(target.concat()));
            set(random, "target", &[&written(&target).trim().replace('"', "").replace('\n', "/")]);
            grid(random, rows..=rows, columns..=columns, &["."], &tiles)
        }
        "sliding-tiles" => {
            set(random, "gap_last", &["true", "false"]);
            let (rows, columns) = pick(random, &[(2, 3), (3, 2), (2, 3), (2, 2), (1, 4)]);
            grid(random, rows..=rows, columns..=columns, &["."], "012345")
        }
        "snakebird" => {
            let mut board = grid(random, 2..=3, 4..=6, &["........#F", "......#"], "E");
            board[0][..2].copy_from_slice(&['o', '@']);
            board.push((0..board[0].len()).map(|_| pick(random, &['#', '#', '#', '^', '.'])).collect());
            board
        }
        "sokoban" => {
            set(random, "pushes", &["true", "false"]);
            let things = pick(random, &["@$.", "@$.", "+$", "@$.*", "@$$.."]);
            grid(random, 3..=4, 3..=5, &["       #"], things)
        }
        "theseus" => maze(random, "TME"),
        "vexed" => {
            let blocks = pick(random, &["aabb", "aaabb", "aaaa", "aabbcc"]);
            grid(random, 2..=4, 4..=6, &["...#"], blocks)
        }
        "water-sort" => {
            let mut board = grid(random, 3..=3, 3..=3, &["."], "AAABBBCCC");
            let spare = random.usize(1..=2);
            board.iter_mut().for_each(|row| row.extend(vec!['.'; spare]));
            board
        }
        "coins" => {
            set(random, "picks", &["1", "2", "3", "5"]);
            grid(random, 1..=3, 3..=3, &["123.", "1159!"], "")
        }
        "dominoes" => grid(random, 2..=4, 3..=4, &["o", "oooo.", "oooooo#"], ""),
        "drifts" => grid(random, 1..=3, 3..=4, &["...#", "....~", ".~"], "ab*"),
        "heaps" => grid(random, 2..=3, 3..=5, &["12", "123", "1122."], ""),
        "tokens" => grid(random, 1..=3, 3..=3, &["..~", ".~~#", "."], "ab"),
        "tour" => {
            set(random, "steps", &["3", "5", "8"]);
            grid(random, 2..=3, 3..=3, &["..x", "...x^", "..x#"], "@")
        }
        _ => panic!("no random levels for {script}"),
    };
    Sample { rows: written(&board), settings }
}
