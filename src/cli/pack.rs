//! Working through a pack: levels side by side, results in the file's order, in constant memory.
//!
//! Each level first gets a share of the threads and of the memory. If that proves too little, it runs again alone when
//! its turn comes to be printed, so that no answer is the worse for its neighbours.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError, RwLock};
use std::time::Duration;

use web_time::Instant;

use super::exit::{Abort, Exit};
use super::job::{Job, Levels};
use super::output::{Output, error_line};
use super::progress::Progress;
use super::summary::{Row, Summary};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{BadLevel, Level};
use crate::model::StopReason;
use crate::model::threads::{fan_out, lock};
use crate::solve::Options;

/// Under a time limit, a level has a tenth of it, and at most this, to show that it is quick.
const LONGEST_TRIAL: Duration = Duration::from_millis(250);
/// Work pauses while results of about this many bytes wait for an earlier level.
const WAITING_BYTES: usize = 4 << 20;

/// What a command has to say about one level.
#[derive(Default)]
pub(crate) struct Report {
    pub text: String,
    /// A line for standard error.
    pub remark: Option<String>,
    pub stopped_by: Option<StopReason>,
    /// A check, an audit or a replay failed.
    pub failed: bool,
    pub row: Option<Row>,
}

/// How a command's reports are put together.
#[derive(Default)]
pub(crate) struct Layout {
    /// Printed between two reports.
    pub separator: &'static str,
    /// Printed for a bad level, where readers count on a line for each. JSON gets an object instead.
    pub placeholder: &'static str,
    /// Printed after a pack.
    pub summary: Option<Summary>,
}

struct Finished {
    level: Result<Level, BadLevel>,
    outcome: Result<Report, Error>,
    took: Duration,
}

struct Printer {
    output: Output,
    layout: Layout,
    /// By the order of reading.
    waiting: BTreeMap<usize, Finished>,
    waiting_bytes: usize,
    printed: usize,
    has_result: bool,
    exit: Exit,
    abort: Option<Abort>,
}

struct Runner<'a, Work> {
    job: &'a Job,
    work: Work,
    /// The options of a level among others; `None` if there is one worker.
    share: Option<Options>,
    levels: Mutex<(Levels, usize)>,
    printer: Mutex<Printer>,
    printed: Condvar,
    /// Shared by levels that run side by side, and held alone by one that takes the whole machine.
    machine: RwLock<()>,
    progress: Progress,
}

pub(crate) fn run<Work>(
    job: &Job,
    mut levels: Levels,
    output: Output,
    layout: Layout,
    work: Work,
) -> Result<Exit, Abort>
where
    Work: Fn(&Level, &Options) -> Result<Report, Error> + Sync,
{
    let Options { threads, memory, time_limit, .. } = job.options;
    let workers = levels.look_ahead(threads).max(1);
    let share = (workers > 1).then(|| Options {
        threads: threads / workers,
        memory: memory / workers,
        time_limit: time_limit.map(|limit| (limit / 10).min(LONGEST_TRIAL)),
        ..job.options.clone()
    });
    let progress = Progress::start(output.is_terminal());
    let (waiting, exit) = (BTreeMap::new(), Exit::Done);
    let printer =
        Printer { output, layout, waiting, waiting_bytes: 0, printed: 0, has_result: false, exit, abort: None };
    let (levels, printer) = (Mutex::new((levels, 0)), Mutex::new(printer));
    let runner =
        Runner { job, work, share, levels, printer, printed: Condvar::new(), machine: RwLock::new(()), progress };
    fan_out(0..workers, |_| runner.serve());

    let Runner { levels, printer, progress, .. } = runner;
    drop(progress);
    let mut printer = printer.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(abort) = printer.abort {
        return Err(abort);
    }
    if let Some(summary) = printer.layout.summary.filter(|_| printer.printed > 1) {
        printer.output.write(summary.render(&job.style))?;
    }
    levels.into_inner().unwrap_or_else(PoisonError::into_inner).0.finish()?;
    if printer.has_result {
        printer.output.finish()?;
    }
    Ok(if job.options.interrupt.is_triggered() { Exit::Interrupted } else { printer.exit })
}

impl<Work: Fn(&Level, &Options) -> Result<Report, Error> + Sync> Runner<'_, Work> {
    fn is_over(&self) -> bool {
        self.job.options.interrupt.is_triggered()
    }

    fn serve(&self) {
        let _on_panic = StopOnPanic(&self.job.options);
        while let Some((turn, level)) = self.take() {
            let side_by_side = self.machine.read();
            let began = Instant::now();
            let outcome = match &level {
                Ok(level) => self.work_on(level, self.share.as_ref().unwrap_or(&self.job.options)),
                Err(bad) => Err(bad.error.clone()),
            };
            drop(side_by_side);
            self.hand_in(turn, Finished { level, outcome, took: began.elapsed() });
        }
    }

    fn take(&self) -> Option<(usize, Result<Level, BadLevel>)> {
        let (levels, taken) = &mut *lock(&self.levels);
        let level = if self.is_over() { None } else { levels.next() }?;
        *taken += 1;
        Some((*taken - 1, level))
    }

    fn work_on(&self, level: &Level, options: &Options) -> Result<Report, Error> {
        match self.progress.watch(level.position, self.job.puzzle.script.objective) {
            Some(watch) => (self.work)(level, &Options { watcher: Some(watch.watcher()), ..options.clone() }),
            None => (self.work)(level, options),
        }
    }

    fn hand_in(&self, turn: usize, finished: Finished) {
        let mut guard = lock(&self.printer);
        let printer = &mut *guard;
        printer.waiting_bytes += finished.bytes();
        printer.waiting.insert(turn, finished);
        let was_full = printer.waiting_bytes > WAITING_BYTES;
        while printer.abort.is_none()
            && let Some(finished) = printer.waiting.remove(&printer.printed)
        {
            printer.waiting_bytes -= finished.bytes();
            let finished = self.again_if_cramped(finished);
            printer.abort = self.progress.aside(finished.writes_errors(), || printer.print(self.job, finished)).err();
            if printer.abort.is_some() {
                self.job.options.interrupt.trigger();
            }
        }
        if was_full {
            self.printed.notify_all();
        }
        while guard.waiting_bytes > WAITING_BYTES && !self.is_over() {
            guard = self.printed.wait_timeout(guard, LONGEST_TRIAL).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn again_if_cramped(&self, first: Finished) -> Finished {
        let is_cramped = match &first.outcome {
            Ok(report) => matches!(report.stopped_by, Some(StopReason::Time | StopReason::Memory)),
            Err(error) => error.kind() == ErrorKind::Stopped,
        };
        let (Ok(level), true) = (&first.level, is_cramped && self.share.is_some()) else { return first };
        let _alone = self.machine.write();
        let (began, options) = (Instant::now(), &self.job.options);
        let time_limit = options.time_limit.map(|limit| limit.saturating_sub(first.took));
        let outcome = (!self.is_over()).then(|| self.work_on(level, &Options { time_limit, ..options.clone() }));
        match outcome {
            Some(outcome) if !self.is_over() || began.elapsed() > first.took => Finished { outcome, ..first },
            // Ctrl-C came so soon that the first result is the better one.
            _ => first,
        }
    }
}

/// Without this, the other workers would wait for ever for the level that panicked.
struct StopOnPanic<'a>(&'a Options);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.interrupt.trigger();
        }
    }
}

impl Finished {
    fn bytes(&self) -> usize {
        let cells = self.level.as_ref().map_or(0, |level| size_of_val(&level.picture.cells[..]));
        1024 + cells + self.outcome.as_ref().map_or(0, |report| report.text.len())
    }

    fn writes_errors(&self) -> bool {
        !self.outcome.as_ref().is_ok_and(|report| report.remark.is_none())
    }
}

impl Printer {
    fn print(&mut self, job: &Job, finished: Finished) -> Result<(), Abort> {
        self.printed += 1;
        let (position, title) = match finished.level {
            Ok(level) => (level.position, level.title),
            Err(bad) => (bad.position, bad.title),
        };
        let row = match finished.outcome {
            Ok(report) => {
                if self.has_result && !self.layout.separator.is_empty() {
                    self.output.write(self.layout.separator)?;
                }
                self.output.write(&report.text)?;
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
                    self.output.write(error_line(position, title.as_deref(), &error))?;
                } else if job.is_pack {
                    self.output.write(self.layout.placeholder)?;
                }
                Some(Row::error())
            }
        };
        if let (Some(summary), Some(row)) = (&mut self.layout.summary, row) {
            summary.add(position, title.as_deref(), row);
        }
        Ok(())
    }
}
