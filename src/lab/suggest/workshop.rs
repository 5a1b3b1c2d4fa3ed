//! What all the stages share: the puzzle, the limits of the whole run, and the display.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::specimen::Specimen;
use crate::diagnostic::Error;
use crate::lab::Lab;
use crate::level::Level;
use crate::model::threads::{fan_out, lock};
use crate::model::{Stop, StopReason};
use crate::solve::Options;

/// Runs some work, and says meanwhile that it is about this level.
pub(crate) type Showing<'a> = &'a dyn Fn(&Level, &mut dyn FnMut());

pub(super) struct Workshop<'a> {
    pub lab: &'a Lab,
    pub options: Options,
    pub stop: Stop,
    /// Work on a level that was not given is shown under this one.
    first: &'a Level,
    showing: Showing<'a>,
    stopped_by: Cell<Option<StopReason>>,
}

/// A part of the time that is left.
pub(super) fn share(stop: &Stop, part: f64) -> Stop {
    stop.within(stop.remaining().map(|time| time.mul_f64(part.min(1.0))))
}

impl<'a> Workshop<'a> {
    pub fn new(lab: &'a Lab, options: &Options, first: &'a Level, showing: Showing<'a>) -> Self {
        // Tables of hints that nobody may ever use must not push others out of the cache.
        let options = Options { cache: None, any: false, ..options.clone() };
        Self { lab, stop: options.stop(), options, first, showing, stopped_by: Cell::default() }
    }

    /// The lab as it would be with these texts pasted into its script.
    pub fn lab_with<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Result<Lab, Error> {
        let puzzle = self.lab.puzzle.with_appended(&Vec::from_iter(texts).join("\n"))?;
        Ok(Lab { puzzle, extensions: self.lab.extensions.clone(), observers: Vec::new() })
    }

    /// For work on one level, with at most so many states.
    pub fn options_for(&self, specimen: &Specimen, nodes: u64, stop: &Stop) -> Options {
        let (set, node_limit) = (specimen.set.clone(), Some(self.at_most(nodes)));
        Options { set, node_limit, time_limit: stop.remaining(), ..self.options.clone() }
    }

    pub fn at_most(&self, nodes: u64) -> u64 {
        self.options.node_limit.map_or(nodes, |limit| limit.min(nodes))
    }

    pub fn during<T>(&self, level: Option<&Level>, work: impl FnOnce() -> T) -> T {
        let (mut work, mut result) = (Some(work), None);
        let level = level.filter(|level| level.position > 0).unwrap_or(self.first);
        (self.showing)(level, &mut || result = work.take().map(|work| work()));
        result.expect("the work is run once")
    }

    /// Whether more work may begin. If not, the run counts as cut short.
    pub fn goes_on(&self, stop: &Stop) -> bool {
        stop.check().map_err(|reason| self.note(Some(reason))).is_ok()
    }

    /// Limits on nodes are the run's own, and cut nothing short.
    pub fn note(&self, reason: Option<StopReason>) {
        let reason = reason.filter(|&reason| reason != StopReason::Nodes);
        self.stopped_by.set(self.stopped_by.get().or(reason));
    }

    pub fn stopped_by(&self) -> Option<StopReason> {
        self.options.interrupt.is_triggered().then_some(StopReason::Interrupt).or(self.stopped_by.get())
    }

    /// Runs work that heeds an interrupt but no clock, and interrupts it when the time is up.
    pub fn interrupting<T: Send>(&self, stop: &Stop, work: impl Fn(&Options) -> T + Sync) -> T {
        let options = Options { interrupt: self.options.interrupt.child(), ..self.options.clone() };
        let Some(time) = stop.remaining() else { return work(&options) };
        let (working, done) = mpsc::channel::<()>();
        let done = Mutex::new(done);
        let mut results = fan_out([Some(working), None], |working| {
            // With no second thread the work is over by now, and `try_recv` spares the clock that a browser lacks.
            let is_late = || {
                let done = lock(&done);
                done.try_recv() == Err(mpsc::TryRecvError::Empty)
                    && done.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
            };
            if working.is_none() && is_late() {
                options.interrupt.trigger();
            }
            working.map(|_working| work(&options))
        });
        results.swap_remove(0).expect("the first does the work")
    }
}
