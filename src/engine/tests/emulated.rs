//! A sample of the comparisons, small enough to run unoptimised on an emulator of another processor.

use std::sync::Arc;

use fastrand::Rng;

use super::{Compared, HAS_NATIVE_CODE, assert_agree, bundled, compile, load, random_board, read, tuning};
use crate::engine::Evaluator;
use crate::reference::Game;

fn assert_back_ends_agree(game: &Arc<Game>, rng: &mut Rng, moves: usize) {
    let (mut compared, both) = (Compared::default(), [Evaluator::Native, Evaluator::Interpreter]);
    assert_agree(game, &both.map(|evaluator| tuning(evaluator, &[])), rng, moves, &mut compared);
    assert!(compared.children > 0 && compared.declined == 0, "{}: {compared:?}", game.script.title);
    assert_eq!(2 * compared.native, if HAS_NATIVE_CODE { compared.expansions } else { 0 });
}

#[test]
fn some_bundled_scripts_agree() {
    let mut rng = Rng::with_seed(1);
    for script in ["gem-prince", "sliding-tiles", "sokoban", "lights-out"].map(bundled) {
        assert_back_ends_agree(&load(&script, &script.levels[0].level), &mut rng, 3);
    }
}

#[test]
fn arithmetic_and_kernels_agree_in_one_word_in_several_and_on_a_wide_board() {
    let script = compile(
        "tile ball = \"1\"..\"3\"
        move take(c in [first(ball), last(ball)]) {
            let g = flood(c, at(c), orthogonal)
            score (row(c) - 9) * size(ball) / size(g) + max(column(c) % 3, min(size(next(g, up)), 2))
            remove g + clusters(ball, 4, around) + (if cell(2, size(g)) in ball then runs(ball, 3) else nothing)
            fall ball down
            pack columns left
        }
        maximize score",
    );
    let mut rng = Rng::with_seed(2);
    for (rows, columns) in [(7, 9), (8, 16), (15, 15), (33, 9)] {
        assert_back_ends_agree(&read(&script, &random_board(&mut rng, rows, columns, "1123..")), &mut rng, 2);
    }
}
