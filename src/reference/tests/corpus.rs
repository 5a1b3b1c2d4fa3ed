//! Random games of the bundled scripts' own levels.

use super::{compile, reload};
use crate::model::Stop;
use crate::reference::{Game, GameStatus, Move, Reading, State};

/// Calls `check` with each open state of a random game of each level, and with its moves.
fn along_random_games(check: impl Fn(&Game, &State, &[Move])) {
    let stop = Stop::default();
    let mut games = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let script = compile(&std::fs::read_to_string(entry.unwrap().path()).unwrap());
        let mut random = fastrand::Rng::with_seed(1);
        for own in &script.levels {
            let game = Game::load(&script, &own.level, &[], &stop).unwrap();
            let mut state = game.start.clone();
            for _ in 0..10 {
                let moves = game.moves(&state, &stop).unwrap();
                if moves.is_empty() || game.status(&state, &stop).unwrap() != GameStatus::Open {
                    break;
                }
                check(&game, &state, &moves);
                state = random.choice(moves).unwrap().state;
            }
            games += 1;
        }
    }
    assert!(games >= 34, "two levels or more of each script");
}

#[test]
fn every_move_reads_back_from_its_notation() {
    along_random_games(|game, state, moves| {
        for wanted in moves {
            let written = game.notation(wanted);
            match game.read_move(state, &written, &Stop::default()).unwrap() {
                Reading::Legal(found, "") => assert_eq!(found, *wanted, "{}", game.script.title),
                other => panic!("`{written}` in {} reads as {other:?}", game.script.title),
            }
        }
    });
}

#[test]
fn every_state_loads_back_from_its_text_or_its_board() {
    along_random_games(|game, state, _| {
        let text = game.state_text(state).unwrap_or_else(|| game.board_rows(state).join("\n"));
        let loaded = reload(game, &text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(loaded.start, *state, "{}:\n{text}", game.script.title);
    });
}

#[test]
fn every_move_is_found_from_its_result() {
    along_random_games(|game, state, moves| {
        for next in moves.iter().map(|found| &found.state) {
            let found = game.find_move(state, next, &Stop::default()).unwrap().unwrap();
            let guessed = game.guess_move(state, next, &Stop::default()).unwrap();
            for found in guessed.into_iter().chain([found]) {
                assert!(found.state == *next && moves.contains(&found), "{}", game.script.title);
            }
        }
    });
}
