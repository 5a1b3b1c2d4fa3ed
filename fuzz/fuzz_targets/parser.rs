//! Any text compiles, or gives an error that can be printed and names a line of the text.

#![no_main]

use gridply::{ErrorKind, Puzzle};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = Puzzle::compile("fuzz.puzzle", text) {
        assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
        assert!(error.to_string().contains("fuzz.puzzle"), "{error}");
        assert!(error.line().is_none_or(|line| (1..=text.split(['\n', '\r']).count()).contains(&line)), "{error}");
    }
});
