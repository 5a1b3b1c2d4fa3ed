//! The levels of `audit` and `compare`: those that were given, or random ones made after them.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::args::InputArgs;
use super::exit::Abort;
use super::job::{Job, Levels, open_output};
use crate::diagnostic::Error;
use crate::level::{Level, MAX_SIDE};

const MOST_LEVELS: usize = 100_000;

#[derive(Args)]
#[command(next_help_heading = "Random levels")]
pub(crate) struct RandomArgs {
    /// Make N levels of the same tiles, as densely, as the given ones
    #[arg(long, value_name = "N", value_parser = how_many)]
    pub random: Option<usize>,
    /// Their width and height: 5x4 [default: those of the given levels]
    #[arg(long, value_name = "WxH", value_parser = size, requires = "random")]
    pub size: Option<(usize, usize)>,
    /// Write them to a file
    #[arg(long, value_name = "FILE", requires = "random", value_hint = ValueHint::FilePath)]
    pub save_levels: Option<PathBuf>,
}

pub(super) fn how_many(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_LEVELS).contains(count));
    count.ok_or_else(|| format!("write a number from 1 to {MOST_LEVELS}"))
}

pub(super) fn size(text: &str) -> Result<(usize, usize), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(columns, rows)| side(columns).zip(side(rows)));
    size.ok_or_else(|| format!("write a width and a height from 1 to {MAX_SIDE}, such as 5x4"))
}

impl RandomArgs {
    /// What `replay` would take as its levels, where the inner `None` is the script's own, unless they are gone.
    pub fn levels_for_replay<'a>(&'a self, input: &'a InputArgs) -> Option<Option<&'a Path>> {
        let file = if self.random.is_some() { Some(self.save_levels.as_deref()?) } else { input.levels.as_deref() };
        (file != Some(Path::new("-"))).then_some(file)
    }
}

/// Call [`finish`](Self::finish) after the last level.
pub(crate) enum LevelSource {
    Given(Box<Levels>),
    Random(Box<dyn Iterator<Item = Result<Level, Error>>>),
}

impl LevelSource {
    pub fn open(job: &Job, input: &InputArgs, given: Levels, arguments: &RandomArgs) -> Result<Self, Abort> {
        let Some(count) = arguments.random else { return Ok(Self::Given(Box::new(given))) };
        let models = given.into_models()?;
        let levels = || job.puzzle.random_levels(&models, arguments.size, &job.options).take(count);
        if let Some(path) = &arguments.save_levels {
            let mut file = open_output(Some(path), [Some(&*input.puzzle), input.levels.as_deref()])?;
            for (place, level) in levels().enumerate() {
                file.write(format!("{}{}", if place > 0 { "\n" } else { "" }, job.puzzle.level_text(&level?)?))?;
            }
            file.finish()?;
        }
        // A script that accepts no random level fails here, before any work begins.
        let mut levels = levels();
        let first = levels.next().transpose()?;
        Ok(Self::Random(Box::new(first.map(Ok).into_iter().chain(levels))))
    }

    pub fn finish(self) -> Result<(), Error> {
        if let Self::Given(levels) = self { levels.finish() } else { Ok(()) }
    }
}

impl Iterator for LevelSource {
    type Item = Result<Level, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Given(levels) => Some(levels.next()?.map_err(|bad| bad.error)),
            Self::Random(levels) => levels.next(),
        }
    }
}
