//! `gridply check`.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use serde_json::{Value, json};

use super::args::{InputArgs, OutputArgs, WorkArgs};
use super::audit::{self, replay_command};
use super::exit::{Abort, Exit};
use super::job::{Levels, open_output, open_puzzle};
use super::output::{Output, error_row, json_line};
use super::progress::StatusLine;
use super::style::{Colouring, Style, Tone};
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::check::Inspection;
use crate::lab::{Counterexample, Verdict};
use crate::level::Level;
use crate::solve::{Options, Puzzle, Test, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply check mine.puzzle                 compile it, and test the `expect` clauses of its levels
  gridply check mine.puzzle --level 2       only those of its second level
  gridply check mine.puzzle pack.txt        also see that every level of a file loads";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("levels", |levels| levels.help("A file of further levels to load and play through, or -")))]
pub(crate) struct CheckCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

struct CheckPrinter<'a> {
    arguments: &'a CheckCommand,
    puzzle: &'a Puzzle,
    inspection: Inspection<'a>,
    output: Output,
    /// The latest line of JSON waits, since the last one gets the warnings.
    held: Option<Value>,
    style: Style,
    errors: Style,
    progress: StatusLine,
    tests: Vec<Test>,
    /// The clauses of levels that had errors.
    untested: usize,
    /// Whether each hint that was tested has passed so far.
    hints: BTreeMap<String, bool>,
    exit: Exit,
}

impl CheckCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let InputArgs { puzzle: script, levels: file, set, .. } = &self.input;
        let puzzle = open_puzzle(script, &self.work.hints.add);
        if let (Err(error), true, None) = (&puzzle, self.output.json, &self.output.output) {
            Output::standard().write(json_line(&json!({"diagnostics": error.all()})))?;
        }
        let puzzle = &puzzle?;
        let mut options = Options { set: set.clone(), ..self.work.options() };
        options.hints(&puzzle.script)?;
        let output = open_output(self.output.output.as_deref(), [Some(script.as_path()), file.as_deref()])?;
        let progress = StatusLine::start(puzzle, &mut options, output.is_terminal());
        let mut checker = CheckPrinter {
            arguments: &self,
            puzzle,
            inspection: Inspection::new(puzzle, &options),
            held: None,
            style: Style::for_output(colouring, &output),
            errors: Style::for_errors(colouring),
            progress,
            output,
            tests: Vec::new(),
            untested: 0,
            hints: BTreeMap::new(),
            exit: Exit::Done,
        };
        let loaded = checker.go_through_levels().or_else(|abort| checker.release().and(Err(abort)))?;
        if options.interrupt.is_triggered() {
            checker.exit = Exit::Interrupted;
        }
        checker.conclude(loaded)
    }
}

impl CheckPrinter<'_> {
    /// Returns how many further levels loaded.
    fn go_through_levels(&mut self) -> Result<Option<usize>, Abort> {
        let InputArgs { levels: file, level: selection, .. } = &self.arguments.input;
        let own_selection = selection.clone().filter(|_| file.is_none());
        if self.puzzle.levels().next().is_some() || own_selection.is_some() {
            let mut levels = Levels::open(self.puzzle, None, own_selection)?;
            levels.by_ref().flatten().try_for_each(|level| self.test(&level))?;
            levels.finish()?;
        }
        file.as_deref().map(|file| self.load_all(file)).transpose()
    }

    fn test(&mut self, level: &Level) -> Result<(), Abort> {
        let tests = match self.progress.during(level, || self.inspection.test(level)) {
            Ok(tests) => tests,
            Err(error) => {
                self.untested += self.puzzle.script.levels[level.position - 1].clauses.len();
                return self.refuse(level.position, level.title(), error);
            }
        };
        for test in &tests {
            self.exit = self.exit.max(if test.failure.is_some() { Exit::Failed } else { Exit::after(test.stopped_by) });
        }
        let audited = self.progress.during(level, || self.inspection.audit(level));
        let audit = audited.as_deref().unwrap_or_default();
        let faults: String = audit.iter().map(|verdict| self.take_in(verdict)).collect();
        if !self.arguments.output.json {
            let text: String = tests.iter().map(|test| self.describe(level, test)).chain([faults]).collect();
            self.progress.aside(false, || self.output.write(text))?;
        } else if audited.is_ok() {
            let passed = tests.iter().all(|test| test.passed) && audit.iter().all(|verdict| verdict.sound);
            let (level, title) = (level.position, level.title());
            self.hold(json!({"level": level, "title": title, "passed": passed, "tests": tests, "audit": audit}), &[])?;
        }
        self.tests.extend(tests);
        audited.map(drop).or_else(|error| self.refuse(level.position, level.title(), error))
    }

    fn hold(&mut self, mut line: Value, diagnostics: &[Error]) -> Result<(), Abort> {
        line["diagnostics"] = json!(diagnostics);
        self.release().map(|()| self.held = Some(line))
    }

    fn release(&mut self) -> Result<(), Abort> {
        self.held.take().iter().try_for_each(|line| self.progress.aside(false, || self.output.write(json_line(line))))
    }

    /// Describes a hint's fault, the first time that it is found.
    fn take_in(&mut self, verdict: &Verdict) -> String {
        self.exit = self.exit.max(if verdict.sound { Exit::after(verdict.stopped_by) } else { Exit::Failed });
        if verdict.states == 0 || verdict.sound && verdict.kind == "together" {
            return String::new();
        }
        let passed = self.hints.entry(verdict.hint.clone()).or_insert(true);
        if verdict.sound || !std::mem::take(passed) {
            return String::new();
        }
        let replay = |found: &Counterexample| {
            Some(replay_command(&self.arguments.input, None, found.level, &found.moves.join(" ")))
        };
        format!(
            "{} the hint {}",
            self.style.tone(Tone::Bad, "FAILED"),
            audit::counterexample(&self.style, verdict, replay)
        )
    }

    /// Returns how many levels loaded.
    fn load_all(&mut self, file: &Path) -> Result<usize, Abort> {
        let mut levels = Levels::open(self.puzzle, Some(file), self.arguments.input.level.clone())?;
        let mut loaded = 0;
        for level in levels.by_ref() {
            let position = level.as_ref().map_or_else(|bad| bad.position, Level::position);
            let title = level.as_ref().ok().and_then(Level::title).map(str::to_owned);
            let covered = level
                .map_err(|bad| bad.error)
                .and_then(|level| self.progress.during(&level, || self.inspection.play_through(&level)));
            loaded += usize::from(covered.is_ok());
            covered.or_else(|error| self.refuse(position, title.as_deref(), error))?;
        }
        levels.finish()?;
        Ok(loaded)
    }

    /// Reports an error in one level, and goes on unless it would come again in each.
    fn refuse(&mut self, position: usize, title: Option<&str>, error: Error) -> Result<(), Abort> {
        if error.kind() == ErrorKind::Usage {
            return Err(error.into());
        }
        self.exit = self.exit.max(Exit::after_error(&error));
        self.progress.aside(true, || self.errors.complain(&error));
        if self.arguments.output.json {
            self.hold(error_row(position, title, &error), error.all())?;
        }
        Ok(())
    }

    fn describe(&self, level: &Level, test: &Test) -> String {
        let title = level.title().map(|title| format!(" \"{title}\"")).unwrap_or_default();
        let what = printable(&format!("level {}{title}: {}", level.position, test.expect)).into_owned();
        match (&test.failure, test.stopped_by) {
            (Some(failure), _) => {
                let replay = test.counterexample.iter().map(|moves| {
                    let mut input = self.arguments.input.clone();
                    input.set.extend(test.set.iter().cloned());
                    format!("\nhelp: {}", replay_command(&input, None, level.position, moves))
                });
                let failure = self.style.message(format!("{failure}{}", replay.collect::<String>()));
                format!("{} {what}\n{failure}\n\n", self.style.tone(Tone::Bad, "FAILED"))
            }
            (None, Some(reason)) => {
                let evaluator = if test.on_reference { "reference evaluator" } else { "engine" };
                let open = self.style.tone(Tone::Doubtful, "open  ");
                format!("{open} {what}: stopped by {} on the {evaluator}\n", limit_name(reason))
            }
            (None, None) => format!("{} {what}\n", self.style.tone(Tone::Good, "ok    ")),
        }
    }

    fn conclude(self, loaded: Option<usize>) -> Result<Exit, Abort> {
        let Self { arguments, puzzle, mut output, style, errors, tests, untested, hints, exit, .. } = self;
        drop(self.progress);
        // What some levels leave unused, the others may well use.
        let is_whole = arguments.input.level.is_none() && exit < Exit::Refused;
        let warnings = if is_whole { self.inspection.warnings() } else { Vec::new() };
        warnings.iter().for_each(|warning| errors.complain(format!("{warning}\n")));
        if arguments.output.json {
            if let Some(mut last) = self.held.or_else(|| (!warnings.is_empty()).then(|| json!({"diagnostics": []}))) {
                if let Value::Array(diagnostics) = &mut last["diagnostics"] {
                    diagnostics.extend(warnings.iter().map(|warning| json!(warning)));
                }
                output.write(json_line(&last))?;
            }
        } else {
            let passed = tests.iter().filter(|test| test.passed).count();
            let mut parts = vec![match tests.len() + untested {
                0 => "it compiles, and has no tests".to_owned(),
                all if all == passed => format!("{} passed", plural(all, "test")),
                all => format!("{passed} of {} passed", plural(all, "test")),
            }];
            parts.extend(match (hints.len(), hints.values().filter(|&&passed| !passed).count()) {
                (0, _) => None,
                (all, 0) => Some(format!("a quick audit found no fault in {}", plural(all, "hint"))),
                (_, unsound) => Some(plural(unsound, "unsound hint")),
            });
            parts.extend(loaded.map(|loaded| format!("{} loaded", plural(loaded, "level"))));
            parts.extend((!warnings.is_empty()).then(|| plural(warnings.len(), "warning")));
            parts.extend((exit == Exit::Refused).then(|| "some levels had errors".into()));
            let tone = if exit == Exit::Done { Tone::Good } else { Tone::Bad };
            output.write(format!("{}: {}\n", style.tone(tone, printable(puzzle.file())), parts.join("; ")))?;
        }
        output.finish().map(|()| exit)
    }
}
