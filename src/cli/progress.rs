//! A line on a terminal's standard error that says how a long run is going.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use web_time::Instant;

use crate::ir::Objective;
use crate::level::Level;
use crate::model::threads::lock;
use crate::solve::{Options, Progress, Puzzle, amount, grouped};

/// A run shorter than this shows nothing.
const QUIET: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// By position: when each level began, and its latest report.
type AtWork = Arc<Mutex<BTreeMap<usize, (Instant, Option<Progress>)>>>;

/// Does nothing unless standard error is a terminal. Dropping it clears the line.
pub(crate) struct StatusLine(Option<Shown>);

struct Shown {
    bar: ProgressBar,
    at_work: AtWork,
    /// The output goes to the terminal too.
    shares_screen: bool,
    /// Dropping it ends the ticker.
    alive: Sender<()>,
    ticker: JoinHandle<()>,
}

impl StatusLine {
    /// Shows the searches that run with these options.
    pub fn start(puzzle: &Puzzle, options: &mut Options, shares_screen: bool) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is well formed");
        let (bar, at_work, (alive, ended)) = (ProgressBar::hidden().with_style(style), AtWork::default(), channel());
        let told = at_work.clone();
        options.on_progress(move |progress| {
            lock(&told).entry(progress.level).and_modify(|(_, latest)| *latest = Some(*progress));
        });
        let ticker = std::thread::spawn({
            let (bar, at_work, objective) = (bar.clone(), at_work.clone(), puzzle.script.objective);
            move || {
                let mut pause = QUIET;
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut pause, TICK) == QUIET {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    let first = lock(&at_work).first_key_value().map(|(&position, &entry)| (position, entry));
                    if let Some((position, (began, latest))) = first {
                        bar.set_message(describe(objective, position, began, latest));
                    }
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        Self(Some(Shown { bar, at_work, shares_screen, alive, ticker }))
    }

    /// Names the level while `work` runs.
    pub fn during<T>(&self, level: &Level, work: impl FnOnce() -> T) -> T {
        let Some(Shown { at_work, .. }) = &self.0 else { return work() };
        lock(at_work).insert(level.position, (Instant::now(), None));
        let result = work();
        lock(at_work).remove(&level.position);
        result
    }

    /// Takes the line off the screen while `print` writes to it.
    pub fn aside<T>(&self, writes_errors: bool, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(shown) if shown.shares_screen || writes_errors => shown.bar.suspend(print),
            _ => print(),
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        if let Some(Shown { alive, ticker, .. }) = self.0.take() {
            drop(alive);
            let _ = ticker.join();
        }
    }
}

fn describe(objective: Objective, position: usize, began: Instant, latest: Option<Progress>) -> String {
    let mut parts = vec![format!("level {position}"), format!("{} s", began.elapsed().as_secs())];
    if let Some(Progress { algorithm, expanded, best, bound, .. }) = latest {
        parts.push(format!("{} states ({algorithm})", grouped(expanded)));
        parts.extend(best.map(|best| format!("best so far: {}", amount(objective, best))));
        parts.extend(bound.map(|bound| format!("bound: {bound}")));
    }
    parts.join(", ")
}
