//! What all the stages share: the puzzle, the limits of the whole run, and the display.

use std::cell::Cell;

use super::specimen::Specimen;
use crate::diagnostic::Error;
use crate::lab::Lab;
use crate::level::Level;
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
}
