//! Plain solvers, one a puzzle, each with the bound that the script has.

use std::collections::HashMap;

use crate::field::{Field, SIDES, SIDES_AND_CORNERS};

/// Branch and bound, with a map of the best score with which each board has been met.
pub fn gem_prince(field: &Field) -> i64 {
    fn search(field: Field, score: i64, best: &mut i64, met: &mut HashMap<Field, i64>) {
        *best = score.max(*best);
        let mut counts = [0; 9];
        field.0.iter().flatten().for_each(|&colour| counts[usize::from(colour)] += 1);
        let bound: i64 = counts.iter().filter(|&&count| count >= 3).map(|count| count * count).sum();
        if score + bound > *best && met.get(&field).is_none_or(|&earlier| earlier < score) {
            for group in field.groups(SIDES_AND_CORNERS, 3) {
                search(field.without(&group, true), score + (group.len() as i64).pow(2), best, met);
            }
            met.insert(field, score);
        }
    }
    let mut best = 0;
    search(field.clone(), 0, &mut best, &mut HashMap::new());
    best
}

/// Whether one swap clears a full field.
pub fn ennichi(field: &Field) -> i64 {
    let mut swaps = (1..field.0.len()).flat_map(|x| (0..field.0[x].len()).map(move |y| (x, y)));
    let clears = swaps.any(|(x, y)| {
        let mut swapped = field.clone();
        (swapped.0[x - 1][y], swapped.0[x][y]) = (field.0[x][y], field.0[x - 1][y]);
        while let lines @ [_, ..] = &swapped.lines()[..] {
            swapped = swapped.without(lines, false);
        }
        swapped.is_empty()
    });
    clears.into()
}

/// Iterative deepening, with a map of the clicks that each board is known to need more than.
pub fn former(field: &Field) -> i64 {
    fn clears(field: Field, clicks: i64, failed: &mut HashMap<Field, i64>) -> bool {
        let (mut bound, mut before) = (0, 0u32);
        for colours in field.0.iter().map(|column| column.iter().fold(0, |colours, colour| colours | 1 << colour)) {
            bound += i64::from((colours & !std::mem::replace(&mut before, colours)).count_ones());
        }
        if bound == 0 || bound > clicks || failed.get(&field).is_some_and(|&tried| tried >= clicks) {
            return bound == 0;
        }
        let cleared =
            field.groups(SIDES, 1).iter().any(|group| clears(field.without(group, false), clicks - 1, failed));
        failed.insert(field, clicks);
        cleared
    }
    let mut failed = HashMap::new();
    (0..).find(|&clicks| clears(field.clone(), clicks, &mut failed)).expect("every board can be cleared")
}

/// The sequences of `depth` moves, each of which is made.
pub fn samegame(field: &Field, depth: usize) -> i64 {
    match depth {
        0 => 1,
        _ => field
            .groups(SIDES, 2)
            .iter()
            .map(|group| samegame(&std::hint::black_box(field.without(group, true)), depth - 1))
            .sum(),
    }
}

pub fn beside(gap: usize) -> impl Iterator<Item = usize> {
    [(gap >= 4, -4), (gap < 12, 4), (!gap.is_multiple_of(4), -1), (gap % 4 < 3, 1)]
        .into_iter()
        .filter_map(move |(exists, step)| exists.then_some(gap.wrapping_add_signed(step)))
}

/// Iterative deepening on a Manhattan distance that is updated move by move, with no table.
pub fn fifteen(mut tiles: [usize; 16]) -> i64 {
    fn away(tile: usize, place: usize) -> i64 {
        ((tile / 4).abs_diff(place / 4) + (tile % 4).abs_diff(place % 4)) as i64
    }
    fn solves(tiles: &mut [usize; 16], [came_from, gap]: [usize; 2], distance: i64, moves: i64) -> bool {
        distance == 0
            || beside(gap).filter(|&from| from != came_from).any(|from| {
                let distance = distance + away(tiles[from], gap) - away(tiles[from], from);
                tiles.swap(gap, from);
                let solved = distance < moves && solves(tiles, [gap, from], distance, moves - 1);
                tiles.swap(gap, from);
                solved
            })
    }
    let gap = tiles.iter().position(|&tile| tile == 0).expect("a gap");
    let distance = (0..16).filter(|&place| place != gap).map(|place| away(tiles[place], place)).sum();
    (distance..).step_by(2).find(|&moves| solves(&mut tiles, [gap, gap], distance, moves)).expect("a solvable board")
}
