//! Any bytes read as levels that load, or as short errors that name the file.
//!
//! The first line is the name of the bundled script whose formats are read, and the rest is the file.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use gridply::{ErrorKind, Options, Puzzle};
use libfuzzer_sys::Corpus;

static PUZZLES: LazyLock<Vec<Puzzle>> =
    LazyLock::new(|| Puzzle::bundled_names().map(|name| Puzzle::bundled(name).unwrap()).collect());

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> Corpus {
    let file_for = |puzzle: &Puzzle| data.strip_prefix(puzzle.name().as_bytes())?.strip_prefix(b"\n");
    let Some((puzzle, file)) = PUZZLES.iter().find_map(|puzzle| Some((puzzle, file_for(puzzle)?))) else {
        return Corpus::Reject;
    };
    let mut options = Options::default();
    options.time_limit = Some(Duration::from_millis(5));
    let levels: Vec<_> = puzzle.read_levels("fuzz.txt", file).collect();
    assert!(!levels.is_empty(), "a file gives a level or an error");
    for (index, level) in levels.iter().enumerate() {
        match level {
            Ok(level) => {
                assert_eq!(level.position(), index + 1);
                for warning in level.warnings() {
                    let message = warning.to_string();
                    assert!(message.starts_with("warning: fuzz.txt") && message.len() < 4000, "{message}");
                }
                if index < 2
                    && let Err(error) = puzzle.replay(level, "", &options)
                {
                    assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
                }
            }
            Err(error) => {
                let message = error.to_string();
                assert!(message.contains("fuzz.txt") && message.len() < 4000, "{message}");
            }
        }
    }
    Corpus::Keep
});
