//! `gridply list` and `gridply show`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use serde::Serialize;

use super::args::{OutputArgs, PuzzleName};
use super::exit::{Abort, Exit};
use super::output::{Output, json_line};
use super::style::{Colouring, Style, Tone};
use crate::diagnostic::Error;
use crate::solve::Puzzle;

#[derive(Args)]
pub(crate) struct ListCommand {
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  gridply show sokoban > mine.puzzle")]
pub(crate) struct ShowCommand {
    /// The name of a bundled script
    #[arg(value_parser = PuzzleName, hide_possible_values = true)]
    puzzle: PathBuf,
    /// Write to a file, which is replaced whole or not at all
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Listing {
    name: &'static str,
    title: String,
    /// The first sentence of the script's opening comment.
    about: String,
    levels: usize,
    hints: Vec<String>,
}

impl ListCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let entries = Puzzle::bundled_names().map(Listing::new).collect::<Result<Vec<_>, _>>()?;
        let mut output = Output::open(self.output.output.as_deref())?;
        if self.output.json {
            output.write(entries.iter().map(json_line).collect::<String>())?;
        } else {
            let style = Style::for_output(colouring, &output);
            let rows: Vec<_> =
                entries.into_iter().map(|entry| vec![style.tone(Tone::Strong, entry.name), entry.about]).collect();
            output.write(style.table(&[], &rows, usize::MAX))?;
        }
        output.finish().map(|()| Exit::Done)
    }
}

impl Listing {
    fn new(name: &'static str) -> Result<Self, Error> {
        let puzzle = Puzzle::bundled(name)?;
        let comment = Puzzle::bundled_text(name)?.lines().map_while(|line| line.strip_prefix("# "));
        let comment = comment.collect::<Vec<_>>().join(" ");
        Ok(Self {
            name,
            title: puzzle.title().into(),
            about: comment.split_inclusive(". ").next().unwrap_or_default().trim_end().into(),
            levels: puzzle.levels().count(),
            hints: puzzle.script.hints.iter().map(|hint| hint.name.clone()).collect(),
        })
    }
}

impl ShowCommand {
    pub fn run(self) -> Result<Exit, Abort> {
        let text = Puzzle::bundled_text(&self.puzzle.to_string_lossy())?;
        let mut output = Output::open(self.output.as_deref())?;
        output.write(text)?;
        output.finish().map(|()| Exit::Done)
    }
}
