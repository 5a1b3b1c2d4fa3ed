//! Groups of options that several commands take.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::output::tell;
use super::values::{self, Selection};
use crate::engine::{Evaluator, Optimisation};
use crate::model::threads::lock;
use crate::search::{Algorithm, Replacement};
use crate::solve::{Options, Puzzle, printable};

#[derive(Args, Clone)]
pub(crate) struct InputArgs {
    /// A .puzzle file, or the name of a bundled script
    #[arg(value_parser = PuzzleName, hide_possible_values = true, value_hint = ValueHint::FilePath)]
    pub puzzle: PathBuf,
    /// A file of levels, or - for standard input [default: the script's own levels]
    #[arg(value_hint = ValueHint::FilePath)]
    pub levels: Option<PathBuf>,
    /// Only these levels, by position from 1: 3,7-9,20-
    #[arg(long, value_name = "LIST", value_parser = values::selection)]
    pub level: Option<Selection>,
    /// Give a parameter of the script a value
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting)]
    pub set: Vec<(String, String)>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitArgs {
    /// Stop work on a level after this long: 500ms, 30s, 5m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub time_limit: Option<Duration>,
    /// Stop a search after expanding this many states: 5000, 20M
    #[arg(long, value_name = "N", value_parser = values::count)]
    pub node_limit: Option<u64>,
    /// The memory of all searches together: 256M [default: 2G, or half of a smaller machine's]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    pub memory: Option<usize>,
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub threads: Option<usize>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Hints")]
pub(crate) struct HintArgs {
    /// Switch on an optional hint
    #[arg(long, value_name = "HINT", value_delimiter = ',')]
    pub with: Vec<String>,
    /// Switch off a hint; `table` is the transposition table
    #[arg(long, value_name = "HINT", value_delimiter = ',')]
    pub without: Vec<String>,
    /// Try a hint that is not in the script: 'bound mine = EXPR'
    #[arg(long, value_name = "HINT")]
    pub add: Vec<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchArgs {
    /// The way to search
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = one_of(Algorithm::ALL, Algorithm::name))]
    pub algorithm: Algorithm,
    /// The seed of the algorithms that draw random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The most that the transposition table may take of the memory
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, hide_short_help = true)]
    pub table_size: Option<usize>,
    /// Which entry a full table gives up
    #[arg(long, value_name = "POLICY", value_parser = one_of(Replacement::ALL, Replacement::name), hide_short_help = true)]
    pub replacement: Option<Replacement>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Engine")]
pub(crate) struct EngineArgs {
    /// What runs the rules; the answers are the same
    #[arg(long, value_name = "NAME", value_parser = one_of(Evaluator::ALL, Evaluator::name), hide_short_help = true)]
    pub evaluator: Option<Evaluator>,
    /// Switch off an optimisation of the engine
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_short_help = true)]
    #[arg(value_parser = one_of(Optimisation::ALL, Optimisation::name))]
    pub disable: Vec<Optimisation>,
}

/// Everything that shapes a search.
#[derive(Args, Default)]
pub(crate) struct WorkArgs {
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub hints: HintArgs,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
    /// Write to a file, which is replaced whole or not at all
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
}

impl WorkArgs {
    pub fn options(&self) -> Options {
        let (Self { limits, hints, search, engine }, usual) = (self, Options::default());
        Options {
            time_limit: limits.time_limit,
            node_limit: limits.node_limit,
            memory: limits.memory.unwrap_or(usual.memory),
            threads: limits.threads.unwrap_or(usual.threads),
            algorithm: search.algorithm,
            with: hints.with.clone(),
            without: hints.without.clone(),
            seed: search.seed,
            interrupt: super::interrupt::on_signal(),
            table_bytes: search.table_size,
            replacement: search.replacement.unwrap_or_default(),
            evaluator: engine.evaluator.unwrap_or_default(),
            disabled: engine.disable.clone(),
            on_fallback: Some(warn_of_fallback),
            ..usual
        }
    }
}

/// Gives each reason once, however many levels it holds for.
fn warn_of_fallback(reason: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if lock(&GIVEN).insert(reason.to_owned()) {
        tell(format!("warning: going on without native code: {}", printable(reason)));
    }
}

/// A parser that lists its choices in help, errors and completions.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let choice = move |text: String| all.iter().copied().find(|&choice| name(choice) == text).ok_or("no such choice");
    PossibleValuesParser::new(all.iter().map(|&choice| name(choice))).try_map(choice)
}

/// Accepts any path, and offers the bundled names to a shell's completion.
#[derive(Clone)]
pub(crate) struct PuzzleName;

impl TypedValueParser for PuzzleName {
    type Value = PathBuf;

    fn parse_ref(&self, _: &clap::Command, _: Option<&clap::Arg>, value: &OsStr) -> Result<PathBuf, clap::Error> {
        Ok(value.into())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Puzzle::bundled_names().map(PossibleValue::new)))
    }
}
