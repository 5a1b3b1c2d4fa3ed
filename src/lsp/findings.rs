//! What takes a search to find out: each level's optimum, its tests, false hints and warnings.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use crate::diagnostic::{Error, ErrorKind};
use crate::lab::Verdict;
use crate::lab::check::Inspection;
use crate::level::Level;
use crate::model::Interrupt;
use crate::model::threads::lock;
use crate::solve::{Options, Puzzle, Solution, Status, Test, amount, plural};

/// Work begins once typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(200);
/// For each search.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const MEMORY: usize = 256 << 20;

/// However many scripts are open, the editor gives up one core.
static TURN: Mutex<()> = Mutex::new(());

#[derive(Clone, Default)]
pub(super) struct Findings {
    pub diagnostics: Vec<Error>,
    /// The line of each level so far, from 1, and what to show beside it.
    pub levels: Vec<(usize, String)>,
}

/// Reports all that it has after each level, and at the end.
pub(super) fn gather(puzzle: &Puzzle, interrupt: Interrupt, report: &dyn Fn(&Findings)) {
    std::thread::sleep(PAUSE);
    let _turn = lock(&TURN);
    let usual = Options::default();
    let options = Options {
        time_limit: Some(TIME_LIMIT),
        memory: MEMORY.min(usual.memory),
        threads: 1,
        cache: None,
        interrupt,
        ..usual
    };
    let (mut inspection, mut findings, mut is_whole) = (Inspection::new(puzzle, &options), Findings::default(), true);
    for level in puzzle.levels().take_while(|_| !options.interrupt.is_triggered()) {
        let label = examine(puzzle, level, &options, &mut inspection, &mut findings).unwrap_or_else(|error| {
            is_whole = false;
            let label = error.message().to_owned();
            findings.add((error.kind() != ErrorKind::Stopped).then_some(error));
            label
        });
        findings.levels.push((level.line, label));
        report(&findings);
    }
    // What the levels that failed would have used is not known.
    if is_whole && !options.interrupt.is_triggered() {
        findings.add(inspection.warnings());
        report(&findings);
    }
}

impl Findings {
    /// A place gets one diagnostic, however many levels show its fault.
    fn add(&mut self, errors: impl IntoIterator<Item = Error>) {
        let place = |error: &Error| (error.line(), error.span().map(|span| span.start));
        let mut taken = BTreeSet::from_iter(self.diagnostics.iter().map(place));
        self.diagnostics.extend(errors.into_iter().filter(|error| taken.insert(place(error))));
    }
}

fn examine(
    puzzle: &Puzzle,
    level: &Level,
    options: &Options,
    inspection: &mut Inspection,
    findings: &mut Findings,
) -> Result<String, Error> {
    let solution = puzzle.solve(level, options)?;
    findings.add(solution.warnings.clone());
    let tests = inspection.test(level)?;
    findings.add(tests.iter().filter_map(|test| test.unmet.clone()));
    let false_hints = Vec::from_iter(inspection.audit(level)?.iter().filter_map(|verdict| refutation(puzzle, verdict)));
    let outcome = if false_hints.is_empty() { outcome(puzzle, &solution) } else { "a hint is false here".into() };
    findings.add(false_hints);
    Ok(outcome + &tally(&tests))
}

fn refutation(puzzle: &Puzzle, verdict: &Verdict) -> Option<Error> {
    let (found, hints) = (verdict.counterexample.as_ref()?, &puzzle.script.hints);
    let hint = hints.iter().find(|hint| hint.name == verdict.hint).or(hints.first())?;
    let message = format!("the hint `{}` is false in level {}: {}", verdict.hint, found.level, found.reason);
    let board = format!("on the board\n    {}", found.board.join("\n    "));
    Some(puzzle.script.error(ErrorKind::Rule, hint.span, message).with_note(board))
}

fn outcome(puzzle: &Puzzle, solution: &Solution) -> String {
    match (solution.status, solution.value.map(|value| amount(puzzle.script.objective, value))) {
        (Status::Optimal, Some(value)) => format!("optimal: {value}"),
        (Status::Unsolvable, _) => "unsolvable".into(),
        (_, Some(value)) => format!("found: {value}, not proved in {TIME_LIMIT:?}"),
        (_, None) => format!("no solution found in {TIME_LIMIT:?}"),
    }
}

fn tally(tests: &[Test]) -> String {
    let (all, passed) = (plural(tests.len(), "test"), tests.iter().filter(|test| test.passed).count());
    match tests.iter().filter(|test| test.failure.is_some()).count() {
        0 if tests.is_empty() => String::new(),
        0 if passed == tests.len() => format!(" · ✓ {all} passed"),
        0 => format!(" · {} of {all} left open", tests.len() - passed),
        failed => format!(" · ✗ {failed} of {all} failed"),
    }
}
