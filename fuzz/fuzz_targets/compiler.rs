//! The levels of any script that compiles have the same counts in the engine as on the reference evaluator, and what a
//! short search finds in them replays.

#![no_main]

use std::time::Duration;

use gridply::{Counting, Error, ErrorKind, Evaluator, Options, Puzzle};
use libfuzzer_sys::Corpus;

fn options(evaluator: Evaluator) -> Options {
    let mut options = Options::default();
    options.evaluator = evaluator;
    options.threads = 1;
    options.memory = 16 << 20;
    options.node_limit = Some(30);
    options.time_limit = Some(Duration::from_millis(50));
    options
}

/// A script may fail while it runs, but gridply may not contradict itself.
fn consistent<T>(result: Result<T, Error>) -> Option<T> {
    result.inspect_err(|error| assert_ne!(error.kind(), ErrorKind::Internal, "{error}")).ok()
}

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let Ok(puzzle) = Puzzle::compile("fuzz.puzzle", text) else { return Corpus::Reject };
    for level in puzzle.levels().take(2) {
        let count = |evaluator| {
            let count = consistent(puzzle.count(level, Counting::States, Some(2), &options(evaluator)));
            count.filter(|count| count.complete).map(|count| count.by_depth)
        };
        if let (Some(fast), Some(plain)) = (count(Evaluator::Interpreter), count(Evaluator::Reference)) {
            assert_eq!(fast, plain);
        }
        // A search replays its own solution, and gives an internal error if that fails.
        consistent(puzzle.solve(level, &options(Evaluator::Interpreter)));
    }
    Corpus::Keep
});
