//! Tests of the parser and the checker together, through `compile`.

use super::compile;

#[test]
fn every_bundled_script_compiles() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let paths =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "puzzle"));
    let outcomes: Vec<_> =
        paths.map(|path| compile(&path.to_string_lossy(), &std::fs::read_to_string(&path).unwrap(), &[])).collect();
    let errors: Vec<String> = outcomes.iter().filter_map(|outcome| Some(outcome.as_ref().err()?.to_string())).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    assert!(outcomes.len() >= 17);
}
