//! Rounds of ever larger beam searches or rollouts, which find good solutions without proving them.

use std::time::Duration;

use web_time::Instant;

use super::run::{GaveUp, SearchRun};
use super::{Algorithm, beam, nrpa};
use crate::model::StopReason;

/// From round to round.
const GROWTH: f64 = 3.0;
/// A beam narrower than this many times the last is not worth running.
const LEAST_GROWTH: f64 = 1.2;
/// The part of the memory or time left that the last beam is sized for.
const FILL: f64 = 0.85;
/// With time for no more than this many repeats of the last beam, one more beam takes all of it.
const LAST_LEAP: f64 = 12.0;
/// The same for rollouts, which lose nothing by being cut short, and learn nothing from earlier rounds.
const LAST_ROLLOUT_LEAP: f64 = 100.0;
/// With no limit, rollouts end after this many rounds in a row without a gain.
const PATIENCE: u32 = 3;

pub(super) struct Improver<'a> {
    run: &'a SearchRun<'a>,
    /// That of the next beam, or `None` once no wider beam fits in memory, or if the hints favour rollouts.
    width: Option<usize>,
    /// A guess at the widest beam that fits in memory.
    widest: usize,
    /// The width and duration of the last beam.
    last: Option<(usize, Duration)>,
    /// The work and duration of the last rollouts.
    last_rollouts: Option<(u64, Duration)>,
    /// The work that the next round is expected to take.
    pub price: u64,
    seeds: fastrand::Rng,
}

impl<'a> Improver<'a> {
    pub fn new(run: &'a SearchRun<'a>) -> Self {
        Self {
            run,
            width: Some(1).filter(|_| !run.traits.prefers_rollouts()),
            last_rollouts: None,
            widest: 1,
            last: None,
            price: run.pace.grain / 64 + 1,
            seeds: fastrand::Rng::with_seed(run.settings.seed),
        }
    }

    pub fn beams_alone(mut self) -> Result<(), GaveUp> {
        self.width = Some(1);
        while !self.run.is_settled() {
            let width = self.width.ok_or(StopReason::Memory)?;
            self.beam(width, u64::MAX, true)?;
        }
        Ok(())
    }

    pub fn rollouts_alone(mut self) -> Result<(), GaveUp> {
        let run = self.run;
        let limited = run.stop.remaining().is_some() || run.settings.node_limit.is_some();
        let mut fruitless = 0;
        while !run.is_settled() && (limited || fruitless < PATIENCE) {
            let before = run.best_cost();
            self.rollouts(true)?;
            fruitless = if run.best_cost() == before && self.price > run.pace.grain { fruitless + 1 } else { 0 };
        }
        Ok(())
    }

    /// Runs a beam or else rollouts. `sole` says that little else needs the time.
    pub fn round(&mut self, sole: bool) -> Result<(), GaveUp> {
        self.run.set_at_work(if self.width.is_some() { Algorithm::Beam } else { Algorithm::Nrpa });
        let result = match self.width {
            // A beam can wander for very long where there are cycles.
            Some(width) => self.beam(width, if sole { u64::MAX } else { self.price.saturating_mul(3) }, sole),
            None => self.rollouts(sole),
        };
        match result {
            Err(GaveUp::Stopped(StopReason::Memory)) => Ok(()),
            result => result,
        }
    }

    fn rollouts(&mut self, sole: bool) -> Result<(), GaveUp> {
        let (run, mut allowance) = (self.run, self.price);
        if let (Some((work, took)), Some(left), true) = (self.last_rollouts, run.stop.remaining(), sole) {
            let repeats = left.as_secs_f64() / took.as_secs_f64();
            if repeats < LAST_ROLLOUT_LEAP {
                allowance = (work as f64 * repeats) as u64;
            }
        }
        self.price = (self.price as f64 * GROWTH) as u64;
        let (began, work_before) = (Instant::now(), run.work());
        nrpa::search(run, self.seeds.u64(..), allowance)?;
        self.last_rollouts = Some((run.work() - work_before, began.elapsed()));
        Ok(())
    }

    fn beam(&mut self, mut width: usize, allowance: u64, sole: bool) -> Result<(), GaveUp> {
        let run = self.run;
        self.width = None;
        if let (Some((last, took)), Some(left), true) = (self.last, run.stop.remaining(), sole) {
            let repeats = left.as_secs_f64() / took.as_secs_f64();
            if repeats < LAST_LEAP {
                width = ((last as f64 * repeats * FILL) as usize).min(self.widest).max(1);
            }
        }
        let (began, work_before) = (Instant::now(), run.work());
        let bytes = beam::search(run, width, self.seeds.u64(..), allowance)?;
        self.last = Some((width, began.elapsed()));
        self.widest = (width as f64 * FILL * run.budget.available() as f64 / bytes.max(1) as f64) as usize;
        let next = ((width as f64 * GROWTH) as usize).min(self.widest);
        // Chunks make a narrow beam look larger than it is, so it tries the next width anyway.
        let next = if width < 64 { width * GROWTH as usize } else { next };
        self.width = (next as f64 >= width as f64 * LEAST_GROWTH).then_some(next);
        self.price = ((run.work() - work_before) as f64 * (next as f64 / width as f64).max(1.0)) as u64 + 1;
        Ok(())
    }
}
