//! A tight solver for each puzzle, with the bound that the script has: bitboards, a flat table, and no allocation.
//!
//! On x86-64 they are compiled for AVX2, BMI2 and POPCNT, as one would for one's own machine.

use std::array::from_fn;

use crate::bitboard::{CEILING, Cells, FLOOR, Planes, Square16, Square32};
use crate::field::Field;

/// What is known of boards of up to 8x8. It holds for any level, so it is never cleared.
struct Table(Vec<(Planes<u64>, i64)>);

impl Table {
    fn new(bits: u32) -> Self {
        Self(vec![(Planes::EMPTY, 0); 1 << bits])
    }

    #[inline(always)]
    fn entry(&mut self, board: Planes<u64>) -> &mut (Planes<u64>, i64) {
        let mix = |hash: u64, plane: u64| (hash.rotate_left(29) ^ plane).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = board.0.into_iter().fold(0, mix) >> (64 - self.0.len().trailing_zeros());
        &mut self.0[place as usize]
    }
}

/// Declares functions that use the processor's extensions.
macro_rules! tuned {
    ($($function:item)*) => {
        $(#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))] $function)*
    };
}

pub enum Job {
    GemAndPrince(Vec<Field>),
    Ennichi(Vec<Field>),
    Former(Vec<Field>),
    /// Count the sequences of so many moves.
    SameGame(Vec<Field>, usize),
    Fifteen(Vec<[usize; 16]>),
}

impl Job {
    pub fn answers(&self) -> Vec<i64> {
        #[cfg(target_arch = "x86_64")]
        assert!(
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"),
            "the baselines need AVX2 and BMI2"
        );
        // SAFETY: every processor with those two has BMI1 and POPCNT too.
        #[allow(unused_unsafe)]
        unsafe {
            answers(self)
        }
    }
}

tuned! {
    fn answers(job: &Job) -> Vec<i64> {
        match job {
            Job::GemAndPrince(fields) => {
                let mut table = Table::new(15);
                let solve = |board: Planes<u64>| {
                    let (sizes, mut best) = (from_fn(|colour| board.colour(colour + 1).count_ones().into()), 0);
                    gem_prince(board, sizes, 0, &mut best, &mut table);
                    best
                };
                fields.iter().map(Planes::of).map(solve).collect()
            }
            Job::Ennichi(fields) => fields.iter().map(|field| ennichi(field).into()).collect(),
            Job::Former(fields) => {
                let mut table = Table::new(20);
                let solve = |board| (1..).find(|&clicks| former(board, clicks, &mut table)).expect("any board clears");
                fields.iter().map(Planes::of).map(solve).collect()
            }
            Job::SameGame(fields, depth) => fields.iter().map(|field| samegame(&Planes::of(field), *depth)).collect(),
            Job::Fifteen(boards) => boards.iter().map(|&tiles| fifteen(tiles)).collect(),
        }
    }

    /// Branch and bound. Returns a bound on what is still to be scored, which is what the table keeps.
    fn gem_prince(board: Planes<u64>, sizes: [i64; 6], score: i64, best: &mut i64, table: &mut Table) -> i64 {
        *best = score.max(*best);
        if let &mut (held, most) = table.entry(board) && held == board && score + most <= *best {
            return most;
        }
        let worth = |size: i64| if size >= 3 { size * size } else { 0 };
        let (bound, mut most) = (sizes.into_iter().map(worth).sum::<i64>(), 0);
        for colour in (0..6).filter(|&colour| sizes[colour] >= 3) {
            let mut rest = board.colour(colour + 1);
            rest &= rest.around();
            while rest != 0 {
                let group = rest.first_group(u64::around);
                rest ^= group;
                let size = i64::from(group.count_ones());
                if size >= 3 {
                    let mut after = bound - worth(sizes[colour]) + worth(sizes[colour] - size);
                    if score + worth(size) + after > *best {
                        let mut sizes = sizes;
                        sizes[colour] -= size;
                        after = gem_prince(board.without(group).packed(), sizes, score + worth(size), best, table);
                    }
                    most = most.max(worth(size) + after);
                }
            }
        }
        *table.entry(board) = (board, most);
        most
    }

    /// Whether one swap clears a full field of four colours. Only a swap that makes a line is played out.
    fn ennichi(field: &Field) -> bool {
        let (start, mut colours) = (Planes::<Square32>::of(field), [[u8::MAX; 36]; 36]);
        field.places().for_each(|(x, y)| colours[x + 2][y + 2] = field.0[x][y]);
        let clears = |(x, y): (usize, usize)| {
            let (left, right) = (colours[x + 1][y + 2], colours[x + 2][y + 2]);
            let lines_up = |colour, column: usize, outward: [usize; 2]| {
                let like = |row: usize| colours[column][row] == colour;
                like(y + 1) & (like(y) | like(y + 3)) | like(y + 3) & like(y + 4)
                    | outward.iter().all(|&beyond| colours[beyond][y + 2] == colour)
            };
            if left == right || !lines_up(right, x + 1, [x, x - 1]) && !lines_up(left, x + 2, [x + 3, x + 4]) {
                return false;
            }
            let (mut board, west, east) = (start, Square32::single(x - 1, y), Square32::single(x, y));
            for plane in &mut board.0 {
                *plane = *plane & !(west | east) | (*plane & west).right() | (*plane & east).left();
            }
            loop {
                let (mut upright, mut level) = (Square32::NONE, Square32::NONE);
                for colour in 1..=4 {
                    let same = board.colour(colour);
                    upright = upright | same & same.up() & same.down();
                    level = level | same & same.left() & same.right();
                }
                if upright | level == Square32::NONE {
                    return board == Planes::EMPTY;
                }
                board = board.without(upright | upright.up() | upright.down() | level | level.left() | level.right());
            }
        };
        field.places().filter(|&(x, _)| x > 0).any(clears)
    }

    /// Whether so many clicks clear a board of four colours. The table keeps how many are known to be too few.
    fn former(board: Planes<u64>, clicks: i64, table: &mut Table) -> bool {
        if let &mut (held, too_few) = table.entry(board) && held == board && too_few >= clicks {
            return false;
        }
        let runs_of_columns = |same: u64| {
            let columns = (same | ((same | CEILING) - FLOOR)) & CEILING;
            i64::from((columns & !columns.right()).count_ones())
        };
        let colours: [u64; 4] = from_fn(|colour| board.colour(colour + 1));
        let bound: i64 = colours.into_iter().map(runs_of_columns).sum();
        for same in colours {
            let (mut rest, others) = (same, bound - runs_of_columns(same));
            while rest != 0 {
                let group = rest.first_group(u64::beside);
                rest ^= group;
                let after = others + runs_of_columns(same ^ group);
                if after == 0 || after < clicks && former(board.without(group), clicks - 1, table) {
                    return true;
                }
            }
        }
        *table.entry(board) = (board, clicks);
        false
    }

    /// The sequences of `depth` moves in five colours. Each is made.
    fn samegame(board: &Planes<Square16>, depth: usize) -> i64 {
        let mut sequences = 0;
        for colour in 1..=5 {
            let same = board.colour(colour);
            let mut rest = same & same.beside();
            while rest != Square16::NONE {
                let group = rest.first_group(Square16::beside);
                rest = rest & !group;
                let child = board.without(group).packed();
                std::hint::black_box(&child);
                sequences += if depth > 1 { samegame(&child, depth - 1) } else { 1 };
            }
        }
        sequences
    }
}

pub fn beside(gap: usize) -> impl Iterator<Item = usize> {
    [(gap >= 4, -4), (gap < 12, 4), (!gap.is_multiple_of(4), -1), (gap % 4 < 3, 1)]
        .into_iter()
        .filter_map(move |(exists, step)| exists.then_some(gap.wrapping_add_signed(step)))
}

/// Iterative deepening on a Manhattan distance that is updated move by move, with no table of states.
fn fifteen(tiles: [usize; 16]) -> i64 {
    struct Walk {
        /// By the gap and the cell that it came from, the cells to which it may go.
        onward: [[Vec<usize>; 16]; 16],
        /// By tile and cell.
        away: [[i64; 16]; 16],
    }
    fn solves(walk: &Walk, tiles: &mut [usize; 16], [came_from, gap]: [usize; 2], distance: i64, moves: i64) -> bool {
        for &from in &walk.onward[gap % 16][came_from % 16] {
            let tile = tiles[from % 16] % 16;
            let distance = distance + walk.away[tile][gap % 16] - walk.away[tile][from % 16];
            if distance < moves {
                tiles[gap % 16] = tile;
                if distance == 0 || solves(walk, tiles, [gap, from], distance, moves - 1) {
                    return true;
                }
                tiles[from % 16] = tile;
            }
        }
        false
    }
    let walk = Walk {
        onward: from_fn(|gap| from_fn(|came_from| beside(gap).filter(|&to| to != came_from).collect())),
        away: from_fn(|tile| from_fn(|at| ((tile / 4).abs_diff(at / 4) + (tile % 4).abs_diff(at % 4)) as i64)),
    };
    let gap = tiles.iter().position(|&tile| tile == 0).expect("a gap");
    let distance = (0..16).filter(|&at| at != gap).map(|at| walk.away[tiles[at]][at]).sum();
    let solved = |&moves: &i64| distance == 0 || solves(&walk, &mut { tiles }, [gap, gap], distance, moves);
    (distance..).step_by(2).find(solved).expect("a solvable board")
}
