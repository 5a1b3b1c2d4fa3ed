//! Node counts, pinned so that a refactoring proves that it changed nothing. With no table, no hash affects them.

use gridply::{Algorithm, Evaluator, Options, Puzzle};

fn counts(puzzle: &Puzzle, evaluator: Evaluator) -> (u64, u64, u64) {
    let mut options = Options::default();
    (options.algorithm, options.evaluator, options.threads) = (Algorithm::Ida, evaluator, 1);
    (options.without, options.node_limit) = (vec!["table".into()], Some(5000));
    puzzle.levels().map(|level| puzzle.solve(level, &options).unwrap().stats).fold((0, 0, 0), |totals, stats| {
        (totals.0 + stats.expanded, totals.1 + stats.generated, totals.2 + stats.cuts.values().sum::<u64>())
    })
}

#[test]
fn both_back_ends_visit_the_pinned_number_of_nodes() {
    let line = |name: &str| {
        let puzzle = Puzzle::bundled(name).unwrap();
        let interpreted @ (expanded, generated, cuts) = counts(&puzzle, Evaluator::Interpreter);
        assert_eq!(counts(&puzzle, Evaluator::Native), interpreted, "{name}");
        format!("{name}: {expanded} expanded, {generated} generated, {cuts} cut\n")
    };
    insta::assert_snapshot!(Puzzle::bundled_names().map(line).collect::<String>());
}
