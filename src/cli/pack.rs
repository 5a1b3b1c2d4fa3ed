//! Printing the results of a pack as they come.

use std::ops::ControlFlow;

use super::exit::{Abort, Exit};
use super::job::{Job, Levels};
use super::output::{Output, error_row, json_line};
use super::progress::StatusLine;
use super::summary::{Summary, SummaryRow};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{BadLevel, Level};
use crate::model::StopReason;
use crate::solve::Options;
use crate::solve::pack::{Delivery, LevelResult, side_by_side};

pub(crate) type Writing = dyn FnOnce(&mut Output) -> Result<(), Abort> + Send;

/// What a command has to say about one level.
#[derive(Default)]
pub(crate) struct Report {
    pub text: String,
    /// What follows the text, if it is too large to hold as text; and the bytes that it holds meanwhile.
    pub document: Option<(Box<Writing>, usize)>,
    /// A line for standard error.
    pub remark: Option<String>,
    pub stopped_by: Option<StopReason>,
    /// A check, an audit or a replay failed.
    pub failed: bool,
    pub row: Option<SummaryRow>,
}

/// How a command's reports are put together.
#[derive(Default)]
pub(crate) struct PackLayout {
    /// Printed between two reports.
    pub separator: &'static str,
    /// Printed for a bad level, where readers count on a line for each. JSON gets an object instead.
    pub placeholder: &'static str,
    /// Printed after a pack.
    pub summary: Option<Summary>,
}

impl LevelResult for Report {
    fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    fn bytes(&self) -> usize {
        self.text.len() + self.document.as_ref().map_or(0, |&(_, bytes)| bytes)
    }
}

struct Printer {
    output: Output,
    layout: PackLayout,
    printed: usize,
    has_result: bool,
    exit: Exit,
}

pub(crate) fn run(
    job: &Job,
    mut levels: Levels,
    output: Output,
    layout: PackLayout,
    work: impl Fn(&Level, &Options) -> Result<Report, Error> + Sync,
) -> Result<Exit, Abort> {
    let mut options = job.options.clone();
    let status = StatusLine::start(&job.puzzle, &mut options, output.is_terminal());
    let (mut printer, mut printing) =
        (Printer { output, layout, printed: 0, has_result: false, exit: Exit::Done }, Ok(()));
    let work = |level: &Level, options: &Options| status.during(level, || work(level, options));
    side_by_side(&mut levels, &options, work, |delivery| {
        let writes_errors = !matches!(&delivery, Ok((_, Ok(Report { remark: None, .. }))));
        printing = status.aside(writes_errors, || printer.print(job, delivery));
        if printing.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(status);
    printing?;
    if let Some(summary) = printer.layout.summary.filter(|_| printer.printed > 1) {
        printer.output.write(summary.render(&job.style))?;
    }
    levels.finish()?;
    if printer.has_result {
        printer.output.finish()?;
    }
    Ok(if job.options.interrupt.is_triggered() { Exit::Interrupted } else { printer.exit })
}

impl Printer {
    fn print(&mut self, job: &Job, delivery: Delivery<Report, BadLevel>) -> Result<(), Abort> {
        self.printed += 1;
        let (position, title, outcome) = match delivery {
            Ok((level, outcome)) => (level.position, level.title, outcome),
            Err(bad) => (bad.position, bad.title, Err(bad.error)),
        };
        let row = match outcome {
            Ok(report) => {
                if self.has_result && !self.layout.separator.is_empty() {
                    self.output.write(self.layout.separator)?;
                }
                self.output.write(&report.text)?;
                report.document.map_or(Ok(()), |(write, _)| write(&mut self.output))?;
                report.remark.inspect(|remark| job.errors.complain(remark));
                let failed = if report.failed { Exit::Failed } else { Exit::Done };
                (self.has_result, self.exit) = (true, self.exit.max(failed).max(Exit::after(report.stopped_by)));
                report.row
            }
            // A wrong option is wrong for every level.
            Err(error) if error.kind() == ErrorKind::Usage => return Err(error.into()),
            Err(error) => {
                self.exit = self.exit.max(Exit::after_error(&error));
                let is_placed = matches!(error.kind(), ErrorKind::Input | ErrorKind::Io) || !job.is_pack;
                let error = if is_placed { error } else { error.with_note(format!("in level {position}")) };
                job.errors.complain(&error);
                if job.json {
                    self.output.write(json_line(&error_row(position, title.as_deref(), &error)))?;
                } else if job.is_pack {
                    self.output.write(self.layout.placeholder)?;
                }
                Some(SummaryRow::error())
            }
        };
        if let (Some(summary), Some(row)) = (&mut self.layout.summary, row) {
            summary.add(position, title.as_deref(), row);
        }
        Ok(())
    }
}
