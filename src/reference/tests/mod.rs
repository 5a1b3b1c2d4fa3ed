//! Small scripts run on small pictures, whose rows are joined by `/`.

mod builtins;
mod corpus;
mod errors;
mod grids;
mod levels;
mod moves;
mod shorthands;
mod statements;
mod symmetry;

use std::sync::Arc;

use super::{Game, Reading, State};
use crate::diagnostic::Error;
use crate::ir::{self, Script};
use crate::level::{self, Level, Reader};
use crate::model::{Halt, Stop};

/// What most tests declare first, on one line so that a test's own text starts on line 2.
const TILES: &str = r##"layer floor; fixed tile wall = "#"; tile gem = "a".."c"; tile rock = "o"; tile mat = "_" on floor; outside = "?"; glyph "A" = "a" + mat"##;

/// For scripts that test no move.
const IDLE: &str = "move idle { remove board }";

fn compile(text: &str) -> Arc<Script> {
    ir::compile("test.puzzle", text, &[]).unwrap_or_else(|error| panic!("{error}")).into()
}

fn failure(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::Stopped(reason) => panic!("stopped by {reason:?}"),
    }
}

fn try_load(script: &str, board: &str, overrides: &[(&str, &str)]) -> Result<Game, Error> {
    let script = compile(script);
    let rows: Vec<_> = board.split('/').map(|row| (7, row)).collect();
    let picture = level::picture(&script.format, "levels.txt", &rows)?;
    let level = Level {
        position: 1,
        title: None,
        file: "levels.txt".into(),
        line: 7,
        picture,
        settings: Vec::new(),
        warnings: Vec::new(),
    };
    let overrides: Vec<_> = overrides.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Game::load(&script, &level, &overrides, &Stop::default()).map_err(failure)
}

/// Loads a board with a script that follows [`TILES`].
fn load(script: &str, board: &str) -> Game {
    try_load(&format!("{TILES}\n{script}"), board, &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// Loads the text of a level file with the script of another game.
fn reload(game: &Game, text: &str, overrides: &[(String, String)]) -> Result<Game, Error> {
    let mut reader = Reader::new(Arc::new(game.script.format.clone()), "saved.txt", text.as_bytes());
    let level = reader.next().unwrap().unwrap_or_else(|bad| panic!("{}\n{text}", bad.error));
    assert!(reader.next().is_none(), "{text}");
    Game::load(&game.script, &level, overrides, &Stop::default()).map_err(failure)
}

/// The state after some moves, or why one is refused.
fn play(game: &Game, mut moves: &str) -> Result<State, String> {
    let mut state = game.start.clone();
    loop {
        match game.read_move(&state, moves, &Stop::default()).unwrap() {
            Reading::Legal(found, rest) => (state, moves) = (found.state, rest),
            Reading::Illegal(refusal) => return Err(refusal.reason),
            Reading::End => return Ok(state),
        }
    }
}

fn drawn(game: &Game, state: &State) -> String {
    game.board_rows(state).join("/")
}

/// The legal moves from the start, as they are written.
fn listed(game: &Game) -> String {
    let moves = game.moves(&game.start, &Stop::default()).unwrap();
    moves.iter().map(|found| game.notation(found)).collect::<Vec<_>>().join(" ")
}
