//! A line on a terminal's standard error that says how a long run is going.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use web_time::Instant;

use crate::ir::Objective;
use crate::model::UNREACHABLE;
use crate::search;
use crate::solve::{Watcher, amount, grouped};

/// A run shorter than this shows nothing.
const QUIET: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// The levels at work, by position.
type Board = Arc<Mutex<BTreeMap<usize, Entry>>>;

struct Entry {
    began: Instant,
    objective: Objective,
    latest: Option<search::SearchProgress>,
}

/// Does nothing unless standard error is a terminal. Dropping it clears the line.
pub(crate) struct Progress(Option<Shown>);

struct Shown {
    bar: ProgressBar,
    board: Board,
    /// The output goes to the terminal too.
    shares_screen: bool,
    /// Dropping it ends the ticker.
    alive: Sender<()>,
    ticker: JoinHandle<()>,
}

/// A level's place on the line, until this is dropped.
pub(crate) struct Watch {
    board: Board,
    position: usize,
}

fn lock(board: &Board) -> MutexGuard<'_, BTreeMap<usize, Entry>> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Progress {
    pub fn start(shares_screen: bool) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is well formed");
        let (bar, board, (alive, ended)) = (ProgressBar::hidden().with_style(style), Board::default(), channel());
        let ticker = std::thread::spawn({
            let (bar, board) = (bar.clone(), board.clone());
            move || {
                let mut pause = QUIET;
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut pause, TICK) == QUIET {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    let line = lock(&board).first_key_value().map(|(&position, entry)| entry.describe(position));
                    line.into_iter().for_each(|line| bar.set_message(line));
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        Self(Some(Shown { bar, board, shares_screen, alive, ticker }))
    }

    pub fn watch(&self, position: usize, objective: Objective) -> Option<Watch> {
        let board = self.0.as_ref()?.board.clone();
        lock(&board).insert(position, Entry { began: Instant::now(), objective, latest: None });
        Some(Watch { board, position })
    }

    /// Takes the line off the screen while `print` writes to it.
    pub fn aside<T>(&self, writes_errors: bool, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(shown) if shown.shares_screen || writes_errors => shown.bar.suspend(print),
            _ => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Shown { alive, ticker, .. }) = self.0.take() {
            drop(alive);
            let _ = ticker.join();
        }
    }
}

impl Watch {
    pub fn watcher(&self) -> Watcher {
        let (board, position) = (self.board.clone(), self.position);
        Watcher(Arc::new(move |progress| {
            lock(&board).entry(position).and_modify(|entry| entry.latest = Some(progress));
        }))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        lock(&self.board).remove(&self.position);
    }
}

impl Entry {
    fn describe(&self, position: usize) -> String {
        let mut parts = vec![format!("level {position}"), format!("{} s", self.began.elapsed().as_secs())];
        if let Some(search::SearchProgress { algorithm, expanded, best, bound }) = self.latest {
            let sign = if self.objective == Objective::BestScore { -1 } else { 1 };
            parts.push(format!("{} states ({algorithm})", grouped(expanded)));
            parts.extend(best.map(|best| format!("best so far: {}", amount(self.objective, sign * best))));
            parts.extend((bound.abs() < UNREACHABLE / 2).then(|| format!("bound: {}", sign * bound)));
        }
        parts.join(", ")
    }
}
