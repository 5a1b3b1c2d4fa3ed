//! Hints and observers written in Rust.

use std::sync::{Arc, Mutex};

use gridply::{Algorithm, ErrorKind, Lab, Level, Observer, Options, Position, Puzzle, Status};

use crate::harness::random_board;

fn level(puzzle: &Puzzle, text: &str) -> Level {
    puzzle.read_levels("level.txt", text.as_bytes()).next().unwrap().unwrap()
}

fn deepening(without: &[&str]) -> Options {
    let mut options = Options::default();
    (options.threads, options.algorithm) = (1, Algorithm::Ida);
    options.without = without.iter().map(|&name| name.into()).collect();
    options
}

fn whole_colours(position: &Position) -> i64 {
    let size = |colour: i64| position.tiles("gem").filter(|(_, _, glyph)| *glyph == colour.to_string()).count() as i64;
    (1..=9).map(size).filter(|&size| Some(size) >= position.number("least")).map(|size| size * size).sum()
}

#[test]
fn a_rust_bound_does_the_work_of_its_twin_in_the_script() {
    let puzzle = Puzzle::bundled("gem-prince").unwrap();
    let lab = Lab::new(&puzzle).with_bound("twin", whole_colours).unwrap();
    let level = level(&puzzle, &random_board(4, 6, 6, 4));
    let [script, rust] = ["twin", "whole_colours"].map(|off| lab.solve(&level, &deepening(&[off])).unwrap());
    assert_eq!((rust.status, rust.value, rust.stats.expanded), (Status::Optimal, script.value, script.stats.expanded));
    assert!(rust.stats.cuts["twin"] > 0 && !script.hints.contains(&"twin".into()));

    let verdicts = lab.audit(puzzle.levels(), &Options::default()).unwrap();
    assert!(verdicts.iter().all(|verdict| verdict.sound));
    assert_eq!(
        (verdicts[1].kind, verdicts[1].tightness.unwrap().exact),
        ("bound", verdicts[0].tightness.unwrap().exact)
    );
}

#[test]
fn a_false_rust_pruner_is_caught_by_audit_and_by_compare() {
    let puzzle = Puzzle::bundled("former").unwrap();
    let lab = Lab::new(&puzzle).with_pruner("bare_corner", |position: &Position| position.at(1, 1).is_none()).unwrap();
    let level = level(&puzzle, "12\n12\n31\n");
    let verdicts = lab.audit([&level], &Options::default()).unwrap();
    let unsound: Vec<_> =
        verdicts.iter().filter(|verdict| !verdict.sound).map(|verdict| (&*verdict.hint, verdict.kind)).collect();
    assert_eq!(unsound, [("bare_corner", "prune")]);

    let runs = lab.compare([&level], &Options::default()).unwrap();
    let refuting: Vec<_> = runs.iter().filter(|run| run.refutes(&runs[0])).map(|run| &run.config).collect();
    assert_eq!(refuting, ["without-bare_corner"]);
}

#[test]
fn a_name_must_be_a_new_word() {
    let lab = Lab::new(&Puzzle::bundled("former").unwrap());
    for name in ["", "apart", "table", "two words", "a = false\nprune b"] {
        assert_eq!(lab.clone().with_bound(name, |_: &Position| 0).unwrap_err().kind(), ErrorKind::Usage, "{name}");
    }
}

#[derive(Default)]
struct Diary {
    thresholds: Mutex<Vec<Option<i64>>>,
    gaps: Mutex<Vec<Option<String>>>,
}

impl Observer for Diary {
    fn pass(&self, threshold: Option<i64>) {
        self.thresholds.lock().unwrap().push(threshold);
    }

    fn expanded(&self, position: &Position, _kept: usize) {
        self.gaps.lock().unwrap().push(position.text("gap"));
    }
}

#[test]
fn an_observer_sees_every_pass_and_expansion_and_changes_nothing() {
    let (puzzle, diary) = (Puzzle::bundled("sliding-tiles").unwrap(), Arc::new(Diary::default()));
    let level = level(&puzzle, "8 0 6\n5 4 7\n2 3 1\n");
    let stats = Lab::new(&puzzle).with_observer(diary.clone()).solve(&level, &deepening(&[])).unwrap().stats;
    assert_eq!(stats.passes, puzzle.solve(&level, &deepening(&[])).unwrap().stats.passes);
    let (thresholds, gaps) = (diary.thresholds.lock().unwrap(), diary.gaps.lock().unwrap());
    assert_eq!(*thresholds, stats.passes.iter().map(|pass| pass.threshold).collect::<Vec<_>>());
    assert_eq!((gaps.len() as u64, gaps[0].as_deref()), (stats.expanded, Some("r1c2")));
}
