//! Colour, width and small pieces of layout for people.

use std::fmt::Display;
use std::io::{self, IsTerminal};

use clap::ValueEnum;
use console::measure_text_width;

use super::output::{Output, tell};
use crate::solve::printable;

/// The width of output that does not go to a terminal.
const USUAL_WIDTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Colouring {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Doubtful,
    Bad,
    Strong,
    Faint,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub coloured: bool,
    pub width: usize,
}

impl Colouring {
    fn applies(self, is_terminal: bool) -> bool {
        let refused = || {
            let variable = |name| std::env::var_os(name).unwrap_or_default();
            !variable("NO_COLOR").is_empty() || variable("TERM") == "dumb"
        };
        self == Self::Always || self == Self::Auto && is_terminal && !refused()
    }
}

impl Style {
    pub fn for_output(colouring: Colouring, output: &Output) -> Self {
        let size = output.is_terminal().then(|| console::Term::stdout().size_checked()).flatten();
        let width = size.map_or(USUAL_WIDTH, |(_, columns)| columns.into());
        Self { coloured: colouring.applies(output.is_terminal()), width }
    }

    pub fn for_errors(colouring: Colouring) -> Self {
        Self { coloured: colouring.applies(io::stderr().is_terminal()), width: USUAL_WIDTH }
    }

    pub fn tone(&self, tone: Tone, text: impl Display) -> String {
        let code = match tone {
            Tone::Good => "1;32",
            Tone::Doubtful => "1;33",
            Tone::Bad => "1;31",
            Tone::Strong => "1",
            Tone::Faint => "2",
        };
        if self.coloured { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_string() }
    }

    /// An error or a warning, with its labels in colour.
    pub fn message(&self, message: impl Display) -> String {
        let labels =
            [("error", Tone::Bad), ("warning", Tone::Doubtful), ("note", Tone::Strong), ("help", Tone::Strong)];
        let line = |line: &str| {
            let line = printable(line);
            let labelled = line.split_once(':').and_then(|(label, rest)| {
                let (_, tone) = labels.iter().find(|(known, _)| *known == label)?;
                Some(format!("{}:{rest}", self.tone(*tone, label)))
            });
            labelled.unwrap_or_else(|| line.into_owned())
        };
        message.to_string().lines().map(line).collect::<Vec<_>>().join("\n")
    }

    /// Writes an error or a warning to standard error.
    pub fn complain(&self, message: impl Display) {
        tell(self.message(message));
    }

    /// The line that names a level.
    pub fn heading(&self, position: usize, title: Option<&str>) -> String {
        let title = title.map(|title| format!(": {}", printable(title))).unwrap_or_default();
        self.tone(Tone::Strong, format!("Level {position}{title}")) + "\n"
    }

    /// Columns two spaces apart, aligned on the right from the column `numbers` on. Cells may be coloured.
    pub fn table(&self, headings: &[&str], rows: &[Vec<String>], numbers: usize) -> String {
        let headings: Vec<String> = headings.iter().map(|heading| self.tone(Tone::Faint, heading)).collect();
        let lines = || std::iter::once(&headings).filter(|headings| !headings.is_empty()).chain(rows);
        let width =
            |column| lines().filter_map(|line| line.get(column)).map(|cell: &String| measure_text_width(cell)).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        let mut text = String::new();
        for line in lines() {
            let cells = line.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - measure_text_width(cell));
                if column < numbers { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            });
            text += cells.collect::<Vec<_>>().join("  ").trim_end();
            text.push('\n');
        }
        text
    }
}

/// `0.4 ms`, `31 ms`, `2.5 s`.
pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..0.009_95 => format!("{:.1} ms", seconds * 1e3),
        ..0.999_5 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}
