//! `gridply compare`.

mod experiment;
mod reports;
mod results;

use std::path::PathBuf;

use clap::{Arg, Args, ValueHint};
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
use crate::diagnostic::ErrorKind;
use crate::lab::compare::{Configuration, DEFAULT};
use crate::lab::{Comparison, Lab, Run};
use crate::level::Level;
use crate::solve::Options;

const EXAMPLES: &str = "\
Examples:
  gridply compare former --random 20 --size 5x5 --html report.html     each hint and the table off in turn
  gridply compare former --config 'small table-size=4K' --config 'best-first algorithm=astar'
  gridply compare study.toml --shard 2/8 --results part-2.jsonl        a share of an experiment file";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(puzzle_or_experiment))]
#[command(mut_arg("threads", |threads| threads.help("The threads of each search; counts repeat only with one [default: 1]")))]
#[command(mut_arg("seed", |seed| seed.help("The seed of the random levels, and of the algorithms that draw random numbers")))]
pub(crate) struct CompareCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Run this in place of each switch in turn: 'NAME algorithm=A with=H,H without=H,H table-size=S replacement=P seed=N'
    #[arg(long, value_name = "CONFIG", value_parser = experiment::configuration)]
    config: Vec<Configuration>,
    /// Add each run to this file as it ends, and skip those that it holds already
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    results: Option<PathBuf>,
    /// Only every Nth level, from the Kth on
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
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

#[derive(Clone, Copy)]
struct Shard {
    number: usize,
    of: usize,
}

fn shard(text: &str) -> Result<Shard, String> {
    let shard = text
        .split_once('/')
        .and_then(|(number, of)| Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? }));
    shard
        .filter(|shard| (1..=shard.of).contains(&shard.number))
        .ok_or_else(|| "write K/N with K from 1 to N, such as 2/8".into())
}

struct Runner<'a> {
    job: &'a Job,
    lab: Lab,
    configurations: Vec<Configuration>,
    planned: usize,
    results: Option<Results>,
    comparison: Comparison,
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
        experiment::check_names(&self.config)?;
        self.work.limits.threads.get_or_insert(1);
        let (mut job, levels, output) = Job::open(&self.input, &self.work, &self.output, colouring)?;
        let lab = Lab::new(&job.puzzle);
        let configurations = lab.configurations(&job.options, self.config)?;
        let inputs =
            [Some(&*self.input.puzzle), self.input.levels.as_deref(), experiment.as_deref(), self.results.as_deref()];
        let outputs = [self.output.output.as_deref(), self.random.save_levels.as_deref()];
        let reports = Reports::open(&self.reports, &inputs.into_iter().flatten().collect::<Vec<_>>(), &outputs)?;

        let (mut source, mut levels, mut exit) =
            (LevelSource::open(&job, &self.input, levels, &self.random)?, Vec::new(), Exit::Done);
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        let mut count = 0;
        for level in source.by_ref() {
            match level {
                Ok(level) => {
                    levels.extend((count % of == number - 1).then_some(level));
                    count += 1;
                }
                Err(error) => {
                    exit = exit.max(Exit::after_error(&error));
                    job.errors.complain(&error);
                }
            }
        }
        source.finish()?;

        let progress = StatusLine::start(&job.puzzle, &mut job.options, output.is_terminal());
        let mut runner = Runner {
            job: &job,
            lab,
            planned: count * configurations.len(),
            configurations,
            results: self.results.as_deref().map(Results::open).transpose()?,
            comparison: Comparison::default(),
            progress,
            output,
            exit,
        };
        levels
            .iter()
            .take_while(|_| !job.options.interrupt.is_triggered())
            .try_for_each(|level| runner.level(level))?;
        let Runner { comparison, progress, output, exit, .. } = runner;
        drop(progress);
        let exit = exit.max(reports.finish(&comparison, output, job.json, colouring)?);
        Ok(if job.options.interrupt.is_triggered() { Exit::Interrupted } else { exit })
    }
}

impl Runner<'_> {
    fn level(&mut self, level: &Level) -> Result<(), Abort> {
        let base = &self.job.options;
        for place in 0..self.configurations.len() {
            let configuration = &self.configurations[place];
            let (name, options) =
                (configuration.name.clone(), configuration.options(base, self.comparison.get(level.position, DEFAULT)));
            let recalled = self
                .results
                .as_ref()
                .map(|results| results.recall(level.position, &name, &self.lab.recipe(level, &options)));
            let run = match recalled.transpose()?.flatten() {
                Some(run) => Some(Run { planned: Some(self.planned), ..run }),
                None => self.search(&name, level, options)?,
            };
            match run {
                Some(run) => self.take_in(run)?,
                // The others need its algorithm, and would most likely meet the same error.
                None if name == DEFAULT => break,
                None => {}
            }
            if base.interrupt.is_triggered() {
                break;
            }
        }
        Ok(())
    }

    /// `None` after an error in the level or its rules, which has been reported.
    fn search(&mut self, name: &str, level: &Level, options: Options) -> Result<Option<Run>, Abort> {
        match self.progress.during(level, || self.lab.run(name, level, &options)) {
            Ok(run) => {
                let run = Run { planned: Some(self.planned), ..run };
                // An interrupted run is shown, but left for the next attempt to do in full.
                if let Some(results) =
                    self.results.as_mut().filter(|_| Exit::after(run.stopped_by) != Exit::Interrupted)
                {
                    results.append(&run)?;
                }
                Ok(Some(run))
            }
            Err(error) if error.kind() == ErrorKind::Usage => Err(error.into()),
            Err(error) => {
                self.exit = self.exit.max(Exit::after_error(&error));
                let error = error.with_note(format!("in level {}, with the configuration `{name}`", level.position));
                self.progress.aside(true, || self.job.errors.complain(&error));
                Ok(None)
            }
        }
    }

    fn take_in(&mut self, run: Run) -> Result<(), Abort> {
        self.exit = self.exit.max(Exit::after(run.stopped_by));
        if self.job.json {
            self.progress.aside(false, || self.output.write(json_line(&run)))?;
        }
        Ok(self.comparison.add(run)?)
    }
}
