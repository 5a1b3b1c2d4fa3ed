//! The public calls that front ends stand on.

use std::collections::HashSet;
use std::ops::ControlFlow;

use gridply::{Counting, Level, Options, Puzzle};

use crate::harness::random_board;

fn level(puzzle: &Puzzle, text: &str) -> Level {
    puzzle.read_levels("level.txt", text.as_bytes()).next().unwrap().unwrap()
}

#[test]
fn states_are_equal_exactly_where_the_search_counts_them_as_one() {
    let (puzzle, options) = (Puzzle::bundled("former").unwrap(), Options::default());
    let models: Vec<Level> = puzzle.levels().cloned().collect();
    let levels: Vec<Level> = puzzle.random_levels(&models, Some((3, 3)), &options).take(2).flatten().collect();
    let (mut seen, mut waiting) = (HashSet::new(), vec![puzzle.start(&levels[0], &options).unwrap()]);
    while let Some(state) = waiting.pop() {
        if seen.insert(state.clone()) {
            waiting.extend(state.moves().unwrap().into_iter().map(|legal| legal.state));
        }
    }
    assert_eq!(seen.len() as u64, puzzle.count(&levels[0], Counting::States, None, &options).unwrap().total);
    assert!(seen.contains(&puzzle.start(&levels[0], &options).unwrap()));
    assert!(!seen.contains(&puzzle.start(&levels[1], &options).unwrap()));
}

#[test]
fn the_value_of_a_move_and_of_the_rest_add_up_with_the_end_bonus() {
    let (puzzle, options) = (Puzzle::bundled("samegame").unwrap(), Options::default());
    let mut state = puzzle.start(&level(&puzzle, &random_board(3, 3, 4, 2)), &options).unwrap();
    assert!(state.to_svg().contains("<use href=\"#tile"));
    let (solution, mut total) = (state.solve(&options).unwrap(), 0);
    assert!(solution.moves.len() > 1);
    for notation in &solution.moves {
        assert_eq!(state.solve(&options).unwrap().value.map(|rest| total + rest), solution.value);
        let legal = state.moves().unwrap().into_iter().find(|legal| legal.notation == *notation).unwrap();
        assert_eq!(state.play(notation).unwrap(), legal.state);
        (state, total) = (legal.state, total + legal.value);
    }
    assert!(state.is_solved().unwrap() && Some(total) == solution.value);
}

#[test]
fn a_pack_passes_errors_on_and_ends_when_asked_without_touching_the_callers_switch() {
    let (puzzle, mut options) = (Puzzle::bundled("gem-prince").unwrap(), Options::default());
    options.threads = 3;
    let (pack, mut results) = ("111\n\n11\n1?\n\n2222\n", Vec::new());
    let endless = std::iter::repeat_with(|| puzzle.read_levels("pack.txt", pack.as_bytes())).flatten();
    puzzle.solve_many(endless, &options, |result| {
        results.push(result.map(|solution| solution.value).map_err(|error| error.level().map(|(place, _)| place)));
        if results.len() < 4 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(results, [Ok(Some(9)), Err(Some(2)), Ok(Some(16)), Ok(Some(9))]);
    assert!(!options.interrupt.is_triggered());
}
