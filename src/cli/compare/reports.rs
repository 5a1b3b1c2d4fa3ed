//! What `compare` and `merge` make of a comparison.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use crate::cli::exit::{Abort, Exit};
use crate::cli::output::Output;
use crate::cli::style::{Colouring, Style, Tone};
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::Comparison;
use crate::lab::report::totals::{HEADINGS, Totals};
use crate::solve::{plural, printable};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct ReportArgs {
    /// Also write a row for each run to this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    csv: Option<PathBuf>,
    /// Also write a self-contained report with plots to this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// Also write the cactus plot of moves generated to this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,
}

type Render = fn(&Comparison) -> String;

/// Files that are opened before the work, so that a wrong path costs none.
pub(crate) struct Reports(Vec<(Output, Render)>);

/// The same for two paths to one file, even if it does not exist yet. Devices may be named twice.
fn identity(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok().filter(|_| path != Path::new("-"))?;
    let beside = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(beside).filter(|path| path.is_file() || !path.exists())
}

impl Reports {
    /// Refuses to let any of these files, or of the command's other `outputs`, replace another or one that is `kept`.
    pub fn open(arguments: &ReportArgs, kept: &[&Path], outputs: &[Option<&Path>]) -> Result<Self, Abort> {
        let files: [(_, Render); 3] = [
            (arguments.csv.as_deref(), Comparison::to_csv),
            (arguments.html.as_deref(), Comparison::to_html),
            (arguments.svg.as_deref(), Comparison::to_svg),
        ];
        let mut taken: Vec<PathBuf> = kept.iter().copied().filter_map(identity).collect();
        for path in files.iter().map(|(path, _)| path).chain(outputs).flatten() {
            let Some(identity) = identity(path) else { continue };
            if taken.contains(&identity) {
                return Err(
                    Error::new(ErrorKind::Usage, format!("`{}` is named for two purposes", path.display())).into()
                );
            }
            taken.push(identity);
        }
        let opened = files
            .into_iter()
            .filter(|(path, _)| path.is_some())
            .map(|(path, render)| Ok((Output::open(path)?, render)));
        opened.collect::<Result<_, Abort>>().map(Self)
    }

    /// Whether any file is asked for, which needs every run.
    pub fn are_wanted(&self) -> bool {
        !self.0.is_empty()
    }

    /// Writes the files and, unless the output is `json`, the table. Fails if the runs disagree.
    pub fn finish(
        self,
        comparison: &Comparison,
        totals: &Totals,
        mut output: Output,
        json: bool,
        colouring: Colouring,
    ) -> Result<Exit, Abort> {
        let errors = Style::for_errors(colouring);
        if totals.baseline().is_none() {
            errors.complain("warning: there are no runs, so nothing is written");
            return Ok(Exit::Done);
        }
        for (mut file, render) in self.0 {
            file.write(render(comparison))?;
            file.finish()?;
        }
        let disagreements = &totals.disagreements;
        if !json {
            output.write(table(&Style::for_output(colouring, &output), totals))?;
        }
        output.finish()?;
        if disagreements.is_empty() {
            return Ok(Exit::Done);
        }
        disagreements.iter().for_each(|sentence| errors.complain(format!("error: DISAGREEMENT on {sentence}")));
        errors.complain(
            "help: solutions are replayed, so it is the proof that is wrong; `gridply audit` finds the unsound hint",
        );
        Ok(Exit::Failed)
    }
}

fn table(style: &Style, totals: &Totals) -> String {
    let table = |headings: &[&str], rows: Vec<Vec<String>>| {
        let plain = |text: &str| printable(text).into_owned();
        let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
        let headings: Vec<String> = headings.iter().map(|heading| plain(heading)).collect();
        style.table(&headings.iter().map(String::as_str).collect::<Vec<_>>(), &rows, 1) + "\n"
    };
    let mut text = table(&HEADINGS, totals.work_rows());
    if !totals.hints.is_empty() {
        text += &table(&totals.cut_headings("cuts"), totals.cut_rows());
    }
    let baseline = printable(totals.baseline().unwrap_or_default());
    text += &style
        .tone(Tone::Faint, format!("{}; the ratio is of moves generated, to those of `{baseline}`.", totals.extent()));
    let verdict = match totals.disagreements.len() {
        0 => style.tone(Tone::Good, totals.agreement()),
        levels => style.tone(Tone::Bad, format!("THE CONFIGURATIONS DISAGREE on {}.", plural(levels, "level"))),
    };
    format!("{text}\n{verdict}\n")
}
