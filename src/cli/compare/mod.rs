//! `gridply compare`.

mod configuration;
mod experiment;
mod reports;
mod results;

use std::path::PathBuf;

use clap::{Arg, Args, ValueHint};
use configuration::WrittenConfiguration;
pub(super) use reports::{ReportArgs, Reports};
use results::Results;
pub(super) use results::{FileEnd, read_runs};

use super::args::{InputArgs, OutputArgs, WorkArgs};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::output::{Output, json_line};
use super::progress::StatusLine;
use super::random::{LevelSource, RandomArgs};
use super::style::Colouring;
use super::values;
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::compare::{Configuration, DEFAULT};
use crate::lab::recipe::{LevelOrigin, Recipe};
use crate::lab::report::totals::Totals;
use crate::lab::{Comparison, Lab, Run};
use crate::level::Level;
use crate::solve::Options;

const EXAMPLES: &str = "\
Examples:
  gridply compare former --random 20 --size 5x5 --html report.html     each hint and the table off in turn
  gridply compare former --config 'small table-size=4K' --config 'best-first algorithm=astar'
  gridply compare sliding-tiles pack.txt --config 'w2 weight=2' --config 'mine puzzle=mine.puzzle'
  gridply compare study.toml --shard 2/8 --results part-2.jsonl        a share of an experiment file";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(puzzle_or_experiment))]
#[command(mut_arg("threads", |threads| threads.help("The threads of each search; counts repeat only with one [default: 1]")))]
#[command(mut_arg("seed", |seed| seed.help("The seed of the random levels, and of the algorithms that draw random numbers")))]
pub(crate) struct CompareCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Run this in place of each switch in turn: 'NAME KEY=VALUE...', with the keys algorithm, weight, with,
    /// without, add, set, puzzle, table-size, replacement and seed
    #[arg(long, value_name = "CONFIG", value_parser = WrittenConfiguration::parse)]
    config: Vec<WrittenConfiguration>,
    /// Stop each search at a solution that is proved to be within this factor of the optimum
    #[arg(long, value_name = "W", value_parser = values::weight)]
    weight: Option<f64>,
    /// Add each run to this file as it ends, and skip those that it holds already
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    results: Option<PathBuf>,
    /// Only every Nth level, from the Kth on
    #[arg(long, value_name = "K/N", value_parser = values::fraction)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    random: RandomArgs,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

/// Unlike `mut_arg`, this keeps the positional arguments in their order.
fn puzzle_or_experiment(argument: Arg) -> Arg {
    let help = "A .puzzle file, the name of a bundled script, or an experiment's .toml file";
    if argument.get_id() == "puzzle" { argument.help(help) } else { argument }
}

struct Comparer<'a> {
    job: &'a Job,
    lab: Lab,
    configurations: Vec<Configuration>,
    origin: LevelOrigin,
    planned: usize,
    results: Option<Results>,
    progress: StatusLine,
    output: Output,
    exit: Exit,
}

impl CompareCommand {
    pub fn run(mut self, colouring: Colouring) -> Result<Exit, Abort> {
        let experiment = Some(self.input.puzzle.clone())
            .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
        if let Some(path) = &experiment {
            experiment::apply(path, &mut self)?;
        }
        configuration::check_names(&self.config)?;
        self.work.limits.threads.get_or_insert(1);
        let (mut job, levels, output) = Job::open(&self.input, &self.work, &self.output, colouring)?;
        let lab = Lab::new(&job.puzzle);
        job.options.weight = self.weight.unwrap_or(1.0);
        let chosen = self.config.iter().map(|written| written.open(&job.puzzle)).collect::<Result<_, _>>()?;
        let configurations = lab.configurations(&job.options, chosen)?;
        let inputs =
            [Some(&*self.input.puzzle), self.input.levels.as_deref(), experiment.as_deref(), self.results.as_deref()];
        let outputs = [self.output.output.as_deref(), self.random.save_levels.as_deref()];
        let inputs = inputs.into_iter().chain(self.config.iter().map(|written| written.script.as_deref()));
        let reports = Reports::open(&self.reports, &inputs.flatten().collect::<Vec<_>>(), &outputs)?;

        let (count, levels) = match (self.random.random, self.input.levels.as_deref()) {
            (Some(count), _) => (count, levels),
            (None, path) => levels.counted(&job.puzzle, path)?,
        };
        let mut levels = LevelSource::open(&job, &self.input, levels, &self.random)?;
        let progress = StatusLine::start(&job.puzzle, &mut job.options, output.is_terminal());
        let mut comparer = Comparer {
            job: &job,
            lab,
            planned: count * configurations.len(),
            configurations,
            origin: LevelOrigin {
                levels: self.input.levels.as_ref().map(|path| path.display().to_string()),
                random: self.random.random,
                size: self.random.size.map(|(columns, rows)| format!("{columns}x{rows}")),
            },
            results: self.results.as_deref().map(Results::open).transpose()?,
            progress,
            output,
            exit: Exit::Done,
        };
        let (number, of) = self.shard.unwrap_or((1, 1));
        let mut is_ours = (1..=of).cycle().map(|shard| shard == number);
        let (mut comparison, mut totals) = (Comparison::default(), Totals::default());
        for level in levels.by_ref().take_while(|_| !job.options.interrupt.is_triggered()) {
            match level {
                Ok(level) if is_ours.next() == Some(true) => {
                    let runs = comparer.level(&level)?;
                    totals.add(&runs.iter().collect::<Vec<_>>());
                    // No report shows the moves.
                    let mut kept = runs.into_iter().filter(|_| reports.are_wanted());
                    kept.try_for_each(|run| comparison.add(Run { moves: Vec::new(), ..run }))?;
                }
                Ok(_) => {}
                Err(error) => comparer.complain(&error),
            }
        }
        let Comparer { progress, output, exit, .. } = comparer;
        drop(progress);
        levels.finish()?;
        let exit = exit.max(reports.finish(&comparison, &totals, output, job.json, colouring)?);
        Ok(if job.options.interrupt.is_triggered() { Exit::Interrupted } else { exit })
    }
}

impl Comparer<'_> {
    fn level(&mut self, level: &Level) -> Result<Vec<Run>, Abort> {
        let (base, mut runs) = (&self.job.options, Vec::new());
        for configuration in self.configurations.clone() {
            match self.run(&configuration, level, &configuration.options(base, runs.first()))? {
                Ok(run) => {
                    self.exit = self.exit.max(Exit::after(run.stopped_by));
                    if self.job.json {
                        self.progress.aside(false, || self.output.write(json_line(&run)))?;
                    }
                    runs.push(run);
                }
                Err(error) => {
                    let note = format!("in level {}, with the configuration `{}`", level.position, configuration.name);
                    self.complain(&error.with_note(note));
                    // The others need its algorithm, and would most likely meet the same error.
                    if configuration.name == DEFAULT {
                        break;
                    }
                }
            }
            if base.interrupt.is_triggered() {
                break;
            }
        }
        Ok(runs)
    }

    /// From the results file, or else by a search. The inner error is one in the level or its rules.
    fn run(
        &mut self,
        configuration: &Configuration,
        level: &Level,
        options: &Options,
    ) -> Result<Result<Run, Error>, Error> {
        let (name, planned) = (&configuration.name, Some(self.planned));
        let (lab, level) = match configuration.apply(&self.lab, level) {
            Ok(applied) => applied,
            Err(error) => return Ok(Err(error)),
        };
        let repeat = Recipe { origin: self.origin.clone(), ..lab.recipe(&level, options) };
        let follows = configuration.algorithm.is_none() && name != DEFAULT;
        let recall = |results: &Results| results.recall(level.position, name, &repeat, follows);
        if let Some(run) = self.results.as_ref().map(recall).transpose()?.flatten() {
            return Ok(Ok(Run { planned, ..run }));
        }
        let run = match self.progress.during(&level, || lab.run(name, &level, options)) {
            Ok(run) => Run { planned, repeat, ..run },
            Err(error) if error.kind() == ErrorKind::Usage => return Err(error),
            Err(error) => return Ok(Err(error)),
        };
        // An interrupted run is shown, but left for the next attempt to do in full.
        if let Some(results) = self.results.as_mut().filter(|_| Exit::after(run.stopped_by) != Exit::Interrupted) {
            results.append(&run)?;
        }
        Ok(Ok(run))
    }

    fn complain(&mut self, error: &Error) {
        self.exit = self.exit.max(Exit::after_error(error));
        self.progress.aside(true, || self.job.errors.complain(error));
    }
}
