//! The default: one strategy proves, in turns with others that improve. Every choice is made from counts.

use super::Algorithm;
use super::best_first::BestFirst;
use super::ida::{Ida, PassProfile};
use super::improver::Improver;
use super::run::{GaveUp, SearchRun};
use crate::model::StopReason;

/// Work for improving, per unit of work for proving.
const SMALL_SHARE: f64 = 1.0 / 32.0;
const SEEKING_SHARE: f64 = 1.0 / 8.0;
const HOPELESS_SHARE: f64 = 24.0;
/// The further work charged for each state in a beam. Without it, ranking and storing took a quarter of the time of
/// proofs that have few moves a state.
const BEAM_SURCHARGE: u64 = 16;
/// After this many grains of work with no solution at all, finding one gets a larger share.
const SEEKING_FROM: u64 = 500;
/// With no table to judge by, A* is tried with one part in this many of the work.
const TRIAL_SHARE: u64 = 64;

pub(super) fn search<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    let mut auto = Auto { run, improver: Improver::new(run), proving: 0, credit: 0.0, markup: 1.0 };
    if !run.traits.maximising {
        auto.deepen(true)?;
        match auto.best_first() {
            Err(GaveUp::Stopped(StopReason::Memory)) => {}
            result => return result,
        }
    }
    auto.deepen(false)
}

struct Auto<'a> {
    run: &'a SearchRun<'a>,
    improver: Improver<'a>,
    /// Work spent on the proof.
    proving: u64,
    /// Work that the improver may spend.
    credit: f64,
    /// What its last round was charged, over its work.
    markup: f64,
}

impl Auto<'_> {
    /// Deepens until the run is settled or, if it `may_yield`, A* looks better.
    fn deepen(&mut self, may_yield: bool) -> Result<(), GaveUp> {
        let run = self.run;
        let mut ida = Ida::new(run)?;
        let mut next_trial = Some(run.pace.grain / TRIAL_SHARE).filter(|_| may_yield);
        ida.limit_table(run.budget.limit() / 2);
        while !run.is_settled() {
            let work = self.prove(Algorithm::Ida, |quota| ida.advance(quota))?;
            if may_yield && self.favours_best_first(ida.shape) {
                break;
            }
            let quota = self.proving / TRIAL_SHARE;
            let blind = !run.settings.table || run.settings.table_bytes.is_some() && ida.lacks_table();
            if blind && next_trial.is_some_and(|least| quota >= least) {
                next_trial = Some(4 * quota);
                match self.prove(Algorithm::AStar, |_| BestFirst::new(run, true)?.advance(quota)) {
                    Err(GaveUp::Stopped(StopReason::Memory)) => next_trial = None,
                    result => drop(result?),
                }
            }
            let hopeless = self.is_hopeless(ida.forecast());
            ida.limit_table(run.budget.limit() / if hopeless { 16 } else { 2 });
            self.improve(work, hopeless)?;
        }
        Ok(())
    }

    fn best_first(&mut self) -> Result<(), GaveUp> {
        if self.run.is_settled() {
            return Ok(());
        }
        let mut search = BestFirst::new(self.run, true)?;
        while !self.run.is_settled() {
            let work = self.prove(Algorithm::AStar, |quota| search.advance(quota))?;
            self.improve(work, false)?;
        }
        Ok(())
    }

    /// Gives the prover a turn, and returns the work that it did.
    fn prove(&mut self, prover: Algorithm, turn: impl FnOnce(u64) -> Result<(), GaveUp>) -> Result<u64, GaveUp> {
        let before = self.run.work();
        if !self.run.is_settled() {
            self.run.set_at_work(prover);
            turn(self.run.pace.grain.max(self.proving / 8))?;
        }
        let work = self.run.work() - before;
        self.proving += work;
        Ok(work)
    }

    /// Lets the improver spend its share of `work` done on the proof.
    fn improve(&mut self, work: u64, hopeless: bool) -> Result<(), GaveUp> {
        let run = self.run;
        let seeking = run.best_cost().is_none() && self.proving > SEEKING_FROM * run.pace.grain;
        self.credit += work as f64
            * if hopeless {
                HOPELESS_SHARE
            } else if seeking {
                SEEKING_SHARE
            } else {
                SMALL_SHARE
            };
        while !run.is_settled() && self.credit >= if hopeless { 0.0 } else { self.improver.price as f64 * self.markup }
        {
            let expanded = || run.record(|stats| stats.expanded);
            let before = (run.work(), expanded());
            self.improver.round(hopeless)?;
            let work = run.work() - before.0 + 1;
            let charge = (work + BEAM_SURCHARGE * (expanded() - before.1)) as f64;
            self.credit -= charge;
            self.markup = charge / work as f64;
            if hopeless {
                // A better solution may have brought the proof within reach, so no credit is kept.
                self.credit = self.credit.min(0.0);
                break;
            }
        }
        Ok(())
    }

    /// Iterative deepening wastes its time where passes mostly repeat each other, or where many paths meet.
    fn favours_best_first(&self, shape: PassProfile) -> bool {
        let Some(growth) = shape.growth else { return false };
        let meeting = shape.repeat_rate > 0.5 || shape.hit_rate > 0.5 && !self.run.traits.commutes;
        shape.expanded >= self.run.pace.grain / 200 && growth < if meeting { 4.0 } else { 2.5 }
    }

    /// `forecast` is the natural logarithm of the proof's work. Early ones rest on poor solutions, so must be worse.
    fn is_hopeless(&self, forecast: f64) -> bool {
        let grains = self.proving as f64 / self.run.pace.grain as f64;
        self.run.best_cost().is_some() && grains >= 10.0 && forecast > (52.0 - 4.0 * grains.ln()).max(30.0)
    }
}
