//! A line on a terminal's standard error that says how a long run is going.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use web_time::Instant;

use crate::ir::Objective;
use crate::level::Level;
use crate::model::threads::lock;
use crate::solve::{Options, Progress, Puzzle, amount, grouped};

/// A run shorter than this shows nothing.
const QUIET: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const SPINNER: [char; 8] = ['⠁', '⠂', '⠄', '⡀', '⢀', '⠠', '⠐', '⠈'];

/// By position: when each level began, and its latest report.
type AtWork = Arc<Mutex<BTreeMap<usize, (Instant, Option<Progress>)>>>;

/// Does nothing unless standard error is a terminal. Dropping it clears the line.
pub(crate) struct StatusLine {
    bar: Option<ProgressBar>,
    at_work: AtWork,
    /// Is shown when no level is at work.
    said: Arc<Mutex<Option<String>>>,
    /// The output goes to the terminal too.
    shares_screen: bool,
}

impl StatusLine {
    /// Shows the searches that run with these options.
    pub fn start(puzzle: &Puzzle, options: &mut Options, shares_screen: bool) -> Self {
        let (at_work, objective) = (AtWork::default(), puzzle.script.objective);
        let (told, shown) = (at_work.clone(), at_work.clone());
        let said = Arc::<Mutex<Option<String>>>::default();
        let heard = said.clone();
        let bar = io::stderr().is_terminal().then(|| {
            options.on_progress(move |progress| {
                lock(&told).entry(progress.level).and_modify(|(_, latest)| *latest = Some(*progress));
            });
            let status = move |bar: &ProgressState, out: &mut dyn Write| {
                let level = lock(&shown)
                    .first_key_value()
                    .map(|(&level, &(began, latest))| describe(objective, level, began, latest));
                let other = || lock(&heard).as_ref().map(|text| format!("{} s, {text}", bar.elapsed().as_secs()));
                if let Some(text) = level.or_else(other).filter(|_| bar.elapsed() > QUIET) {
                    let spinner = SPINNER[bar.elapsed().div_duration_f32(TICK) as usize % SPINNER.len()];
                    let _ = write!(out, "{spinner} {text}");
                }
            };
            let style = ProgressStyle::with_template("{status}").expect("the template is well formed");
            ProgressBar::no_length().with_style(style.with_key("status", status)).with_finish(ProgressFinish::AndClear)
        });
        bar.iter().for_each(|bar| bar.enable_steady_tick(TICK));
        Self { bar, at_work, said, shares_screen }
    }

    pub fn say(&self, text: String) {
        *lock(&self.said) = Some(text);
    }

    /// Names the level while `work` runs.
    pub fn during<T>(&self, level: &Level, work: impl FnOnce() -> T) -> T {
        lock(&self.at_work).insert(level.position, (Instant::now(), None));
        let result = work();
        lock(&self.at_work).remove(&level.position);
        result
    }

    /// Takes the line off the screen while `print` writes to it.
    pub fn aside<T>(&self, writes_errors: bool, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) if self.shares_screen || writes_errors => bar.suspend(print),
            _ => print(),
        }
    }
}

fn describe(objective: Objective, position: usize, began: Instant, latest: Option<Progress>) -> String {
    let mut parts = vec![format!("level {position}"), format!("{} s", began.elapsed().as_secs())];
    if let Some(states) = latest.and_then(|latest| latest.table_states) {
        parts.push(format!("building the table of an abstraction: {} states", grouped(states)));
    } else if let Some(Progress { algorithm, expanded, best, bound, .. }) = latest {
        parts.push(format!("{} states ({algorithm})", grouped(expanded)));
        parts.extend(best.map(|best| format!("best so far: {}", amount(objective, best))));
        parts.extend(bound.map(|bound| format!("bound: {bound}")));
    }
    parts.join(", ")
}
