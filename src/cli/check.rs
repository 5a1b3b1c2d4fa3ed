//! `gridply check`.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use serde::Serialize;

use super::args::{InputArgs, OutputArgs, WorkArgs};
use super::audit::{self, replay_command};
use super::exit::{Abort, Exit};
use super::job::{Levels, open_output, open_puzzle};
use super::output::{Output, error_line, json_line};
use super::progress::StatusLine;
use super::style::{Colouring, Style, Tone};
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::{Counterexample, Lab, Verdict};
use crate::level::Level;
use crate::solve::{Coverage, Options, Puzzle, Session, Test, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply check mine.puzzle                 compile it, and test the `expect` clauses of its levels
  gridply check mine.puzzle --level 2       only those of its second level
  gridply check mine.puzzle pack.txt        also see that every level of a file loads";

/// The audit samples a level that has more states than this.
const QUICK_AUDIT: u64 = 2000;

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

#[derive(Serialize)]
struct Tested<'a> {
    level: usize,
    title: Option<&'a str>,
    passed: bool,
    tests: &'a [Test],
    audit: &'a [Verdict],
}

struct Checker<'a> {
    arguments: &'a CheckCommand,
    puzzle: &'a Puzzle,
    options: Options,
    coverage: Coverage<'a>,
    output: Output,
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
        let InputArgs { puzzle: script, levels: file, level: selection, set } = &self.input;
        let puzzle = open_puzzle(script, &self.work.hints.add);
        if let (Err(error), true, None) = (&puzzle, self.output.json, &self.output.output) {
            Output::standard().write(json_line(&serde_json::json!({"diagnostics": error.all()})))?;
        }
        let puzzle = &puzzle?;
        let mut options = Options { set: set.clone(), ..self.work.options() };
        options.hints(&puzzle.script)?;
        let output = open_output(self.output.output.as_deref(), [Some(script.as_path()), file.as_deref()])?;
        let progress = StatusLine::start(puzzle, &mut options, output.is_terminal());
        let mut checker = Checker {
            arguments: &self,
            puzzle,
            options,
            coverage: Coverage::new(puzzle),
            style: Style::for_output(colouring, &output),
            errors: Style::for_errors(colouring),
            progress,
            output,
            tests: Vec::new(),
            untested: 0,
            hints: BTreeMap::new(),
            exit: Exit::Done,
        };
        let own_selection = selection.clone().filter(|_| file.is_none());
        if puzzle.levels().next().is_some() || own_selection.is_some() {
            let mut levels = Levels::open(puzzle, None, own_selection)?;
            levels.by_ref().flatten().try_for_each(|level| checker.test(&level))?;
            levels.finish()?;
        }
        let loaded = file.as_deref().map(|file| checker.load_all(file)).transpose()?;
        checker.conclude(loaded)
    }
}

impl Checker<'_> {
    fn test(&mut self, level: &Level) -> Result<(), Abort> {
        let script = &self.puzzle.script;
        let own = &script.levels[level.position - 1];
        let tests = match self.progress.during(level, || self.puzzle.test(own, &self.options, &mut self.coverage)) {
            Ok(tests) => tests,
            Err(error) => {
                self.untested += own.expectations.len();
                return self.refuse(level.position, level.title(), error);
            }
        };
        for test in &tests {
            self.exit = self.exit.max(if test.failure.is_some() { Exit::Failed } else { Exit::after(test.stopped_by) });
        }
        let quick = Options { node_limit: Some(QUICK_AUDIT), ..self.options.clone() };
        let audited = Lab::new(self.puzzle).audit([level], &quick);
        let audit = audited.as_deref().unwrap_or_default();
        let faults: String = audit.iter().map(|verdict| self.take_in(verdict)).collect();
        let text = if self.arguments.output.json && audited.is_err() {
            String::new()
        } else if self.arguments.output.json {
            let passed = tests.iter().all(|test| test.passed) && audit.iter().all(|verdict| verdict.sound);
            json_line(&Tested { level: level.position, title: level.title(), passed, tests: &tests, audit })
        } else {
            tests.iter().map(|test| self.describe(level, test)).chain([faults]).collect()
        };
        self.tests.extend(tests);
        self.progress.aside(false, || self.output.write(text))?;
        audited.map(drop).or_else(|error| self.refuse(level.position, level.title(), error))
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
                .and_then(|level| self.coverage.add(&Session::open(self.puzzle, &level, &self.options)?, &[]));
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
            self.progress.aside(false, || self.output.write(error_line(position, title, &error)))?;
        }
        Ok(())
    }

    fn describe(&self, level: &Level, test: &Test) -> String {
        let title = level.title().map(|title| format!(" \"{title}\"")).unwrap_or_default();
        let what = printable(&format!("level {}{title}: {}", level.position, test.expect)).into_owned();
        match (&test.failure, test.stopped_by) {
            (Some(failure), _) => {
                let replay = test.counterexample.iter().map(|moves| {
                    format!("\nhelp: {}", replay_command(&self.arguments.input, None, level.position, moves))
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
        let Self {
            arguments,
            puzzle,
            options,
            coverage,
            mut output,
            style,
            errors,
            progress,
            tests,
            untested,
            hints,
            mut exit,
        } = self;
        drop(progress);
        if options.interrupt.is_triggered() {
            exit = Exit::Interrupted;
        }
        // What some levels leave unused, the others may well use.
        let is_whole = arguments.input.level.is_none() && exit < Exit::Refused;
        let warnings = if is_whole { coverage.warnings() } else { Vec::new() };
        warnings.iter().for_each(|warning| errors.complain(format!("{warning}\n")));
        if !arguments.output.json {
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
