//! The default: one strategy proves, in turns with others that improve.
//! Without a time limit, every choice is made from counts.

use std::time::Duration;

use web_time::Instant;

use super::best_first::{BestFirst, Priority, SmallSearch};
use super::ida::{Ida, PassProfile};
use super::improver::Improver;
use super::run::{GaveUp, SearchRun};
use super::shortener::Shortener;
use super::{Algorithm, Resumed, SavedProver, Weight};
use crate::model::StopReason;

/// Work for improving, per unit of work for proving.
const SMALL_SHARE: f64 = 1.0 / 32.0;
const SEEKING_SHARE: f64 = 1.0 / 10.0;
const PRESSED_SEEKING_SHARE: f64 = 3.0 / 10.0;
const ANY_SHARE: f64 = 32.0;
const HOPELESS_SHARE: f64 = 24.0;
/// With no solution, or one of thrice the bound, greedy search or shortening gets this many times the beams' work.
const ASIDE_WEIGHT: f64 = 3.0;
/// The further work charged for each state in a beam. Without it, ranking and storing took a quarter of the time of
/// proofs that have few moves a state.
const BEAM_SURCHARGE: u64 = 16;
/// After this many grains of work with no solution, or with one of twice the bound, seeking gets a larger share.
const SEEKING_FROM: u64 = 10;
/// Under a time limit, a proof is given up if it looks this many times longer than the time left.
const HOPELESS_OVERRUN: f64 = 150.0;
/// With no table to judge by, A* is tried with one part in this many of the work.
const TRIAL_SHARE: u64 = 64;
/// A pass that expands one part in this many of a grain may hand over to A*, which must then show that it suits.
const EARLY_SIGN: u64 = 5000;
/// One of this size is believed.
const SURE_SIGN: u64 = 200;
/// Where A* is chosen at once, deepening first gets one part in this many of a grain, and a little more.
const BRIEF_SHARE: u64 = 256;
const LEAST_BRIEF_WORK: u64 = 16;

pub(super) fn search<'a>(run: &'a SearchRun<'a>, saved: Option<Resumed>) -> Result<(), GaveUp> {
    let mut auto = Auto {
        run,
        saved,
        improver: Improver::new(run),
        greedy: None,
        may_be_greedy: true,
        shortener: Shortener::new(run),
        arrears: 0.0,
        began: Instant::now(),
        proving: 0,
        proving_seconds: 0.0,
        credit: 0.0,
        markup: 1.0,
    };
    if SmallSearch::suits(run) {
        deepen_briefly(run)?;
        SmallSearch::search(run)?;
    }
    if !run.traits.maximising
        && !auto.resumes(|outline| matches!(outline, SavedProver::Deepening(ida) if ida.is_last_resort))
    {
        match auto.deepen_until_best_first_pays() {
            Err(GaveUp::Stopped(StopReason::Memory)) => {}
            result => return result,
        }
    }
    auto.deepen(None)
}

/// One pass, or its beginning. That settles the easiest levels, and finds a score for A* to beat.
fn deepen_briefly<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    Ida::resume(run, None)?.advance(run.pace.grain / BRIEF_SHARE + LEAST_BRIEF_WORK)
}

struct Auto<'a> {
    run: &'a SearchRun<'a>,
    /// For the first prover that runs.
    saved: Option<Resumed>,
    improver: Improver<'a>,
    /// When minimising, these two take turns with the improver: the first until there is a solution.
    greedy: Option<BestFirst<'a>>,
    shortener: Shortener<'a>,
    /// The greedy search has not run out of memory.
    may_be_greedy: bool,
    /// How much more the improver has been charged than they.
    arrears: f64,
    began: Instant,
    /// Work and time spent on the proof.
    proving: u64,
    proving_seconds: f64,
    /// Work that the improver may spend.
    credit: f64,
    /// What its last round was charged, over its work.
    markup: f64,
}

impl Auto<'_> {
    fn resumes(&self, test: fn(&SavedProver) -> bool) -> bool {
        self.saved.as_ref().is_some_and(|saved| test(&saved.snapshot.outline))
    }

    fn deepen_until_best_first_pays(&mut self) -> Result<(), GaveUp> {
        let run = self.run;
        let (early, sure) = (run.pace.grain / EARLY_SIGN, run.pace.grain / SURE_SIGN);
        // Beside a slow bound, keeping every state costs next to nothing, and A* expands the fewest.
        let is_slow = run.traits.slow_bounds && !run.traits.commutes && self.saved.is_none();
        // Under a weight, deepening would go over the same states again and again.
        let is_chosen = is_slow
            || run.weight() != Weight::ONE
            || self.resumes(|outline| matches!(outline, SavedProver::BestFirst { .. }));
        // Only deepening skips commuting moves, so it is not left on an early sign.
        let mut is_sure = run.traits.commutes || is_chosen;
        if !is_chosen {
            self.deepen(Some(if is_sure { sure } else { early }))?;
        } else if is_slow && run.settings.keeper.is_none() {
            deepen_briefly(run)?;
        }
        if run.is_done() {
            return Ok(());
        }
        run.in_turns(&mut BestFirst::resume(run, Priority::a_star(run), self.saved.take())?, |search| {
            let most = if is_sure { u64::MAX } else { run.pace.grain / 16 + 1 };
            let work = self.prove(Algorithm::AStar, |quota| search.advance(quota.min(most)))?;
            // A solution saves A* next to nothing, and the improver's first round compiles a program of its own.
            let reserve = if run.settings.any || self.is_pressed() { 0 } else { run.pace.grain };
            self.improve(work, reserve, search.forecast().is_some_and(|forecast| self.is_hopeless(forecast)))?;
            let shape = search.shape();
            if !is_sure && shape.expanded >= sure && !self.favours_best_first(shape) {
                // Should deepening be stopped, that is what must stay saved.
                search.set_aside(|| self.deepen(Some(sure)))?;
                is_sure = true;
            }
            is_sure |= shape.expanded >= 16 * sure;
            Ok(true)
        })
    }

    /// Deepens until the run is done, or A* looks better after a pass that expands at least `yields_from` states.
    fn deepen(&mut self, yields_from: Option<u64>) -> Result<(), GaveUp> {
        let run = self.run;
        if run.is_done() {
            return Ok(());
        }
        let mut ida = Ida::resume(run, self.saved.take())?;
        let mut next_trial = yields_from.map(|_| run.pace.grain / TRIAL_SHARE);
        (ida.is_last_resort, ida.looks_ahead) = (yields_from.is_none(), true);
        if yields_from.is_some() {
            ida.postpone_sweeps(run.pace.grain / TRIAL_SHARE);
        }
        ida.limit_table(run.budget.limit() / 2);
        run.in_turns(&mut ida, |ida| {
            let work = self.prove(Algorithm::Ida, |quota| ida.advance(quota))?;
            if yields_from.is_some_and(|least| ida.shape.expanded >= least) && self.favours_best_first(ida.shape) {
                return Ok(false);
            }
            let quota = self.proving / TRIAL_SHARE;
            let blind = !run.settings.table || run.settings.table_bytes.is_some() && ida.lacks_table();
            if blind && next_trial.is_some_and(|least| quota >= least) {
                next_trial = Some(4 * quota);
                match self.prove(Algorithm::AStar, |_| BestFirst::new(run, Priority::a_star(run))?.advance(quota)) {
                    Err(GaveUp::Stopped(StopReason::Memory)) => next_trial = None,
                    result => drop(result?),
                }
            }
            let hopeless = self.is_hopeless(ida.forecast());
            ida.limit_table(run.budget.limit() / if hopeless { 16 } else { 2 });
            self.improve(work, 0, hopeless).map(|()| true)
        })
    }

    /// Gives the prover a turn, and returns the work that it did.
    fn prove(&mut self, prover: Algorithm, turn: impl FnOnce(u64) -> Result<(), GaveUp>) -> Result<u64, GaveUp> {
        let (before, began) = (self.run.work(), Instant::now());
        if !self.run.is_done() {
            self.run.set_at_work(prover);
            let least = self.run.pace.grain / if self.run.settings.any { 64 } else { 1 };
            turn(least.max(self.proving / 8).clamp(1, self.run.longest_turn()))?;
        }
        self.proving_seconds += began.elapsed().as_secs_f64();
        let work = self.run.work() - before;
        self.proving += work;
        Ok(work)
    }

    /// Lets the improver spend its share of `work` done on the proof, as far as that leaves it `reserve`.
    fn improve(&mut self, work: u64, reserve: u64, hopeless: bool) -> Result<(), GaveUp> {
        let run = self.run;
        let is_seeking = self.exceeds_bound(2.0) && self.proving > SEEKING_FROM * run.pace.grain;
        let share = match () {
            () if run.settings.any => ANY_SHARE,
            () if hopeless => HOPELESS_SHARE,
            () if is_seeking && self.is_pressed() => PRESSED_SEEKING_SHARE,
            () if is_seeking => SEEKING_SHARE,
            () => SMALL_SHARE,
        };
        self.credit += work as f64 * share;
        while !run.is_done() {
            let is_aside = !run.traits.maximising && self.arrears > 0.0 && self.exceeds_bound(1.5);
            let is_aside = is_aside && (self.may_be_greedy || run.best_cost().is_some());
            let price =
                if is_aside { (run.pace.grain / 64 + 1) as f64 } else { self.improver.price as f64 * self.markup };
            if self.credit < if hopeless { 0.0 } else { price + reserve as f64 } {
                break;
            }
            let expanded = || run.record(|stats| stats.expanded);
            let before = (run.work(), expanded());
            if is_aside {
                self.seek_or_shorten(self.credit.max(price) as u64 / 4 + 1)?;
            } else {
                self.improver.round(hopeless)?;
            }
            let work = run.work() - before.0 + 1;
            let charge = (work + BEAM_SURCHARGE * (expanded() - before.1)) as f64;
            // The other threads wait while one seeks or shortens.
            self.credit -= charge * if is_aside { run.threads() as f64 } else { 1.0 };
            if is_aside {
                self.arrears -= charge.max(price) / if self.exceeds_bound(3.0) { ASIDE_WEIGHT } else { 1.0 };
            } else {
                (self.arrears, self.markup) = (self.arrears + charge, charge / work as f64);
            }
            self.greedy.take_if(|_| run.best_cost().is_some());
            if hopeless {
                // A better solution may have brought the proof within reach, so no credit is kept.
                self.credit = self.credit.min(0.0);
                break;
            }
        }
        Ok(())
    }

    /// Whether there is no solution, or a minimising one that costs over `factor` times the bound.
    fn exceeds_bound(&self, factor: f64) -> bool {
        let run = self.run;
        run.best_cost().is_none_or(|cost| !run.traits.maximising && cost as f64 > factor * run.bound() as f64)
    }

    fn seek_or_shorten(&mut self, quota: u64) -> Result<(), GaveUp> {
        let run = self.run;
        let result = if run.best_cost().is_some() {
            self.shortener.advance(quota)
        } else {
            run.set_at_work(Algorithm::AStar);
            let greedy = self.greedy.take().map_or_else(|| BestFirst::new(run, Priority::Greedy), Ok);
            let greedy = greedy.and_then(|mut greedy| greedy.advance(quota).map(|()| greedy));
            // The proof must not be the one to run out of memory.
            let result = greedy
                .map(|greedy| self.greedy = Some(greedy).filter(|_| run.budget.available() > run.budget.limit() / 8));
            self.may_be_greedy = self.greedy.is_some();
            result
        };
        match result {
            Err(GaveUp::Stopped(StopReason::Memory)) => Ok(()),
            result => result,
        }
    }

    /// Iterative deepening wastes its time where passes mostly repeat each other, or where many paths meet.
    fn favours_best_first(&self, shape: PassProfile) -> bool {
        let Some(growth) = shape.growth else { return false };
        let do_paths_meet = shape.hit_rate > 0.4 && !self.run.traits.commutes;
        let least_growth = match () {
            () if shape.repeat_rate > 0.5 => 4.0,
            // A* would save only the repeated passes, and takes thrice as long over each state.
            () if shape.hit_rate > 0.0 && shape.hit_rate < 0.15 => 1.7,
            () => 2.5,
        };
        do_paths_meet || growth < least_growth
    }

    /// The time left, once a fifth of it has gone. Until then the clock has no say.
    fn time_left(&self) -> Option<Duration> {
        self.run.stop.remaining().filter(|&left| self.began.elapsed() > left / 4)
    }

    /// Whether a fifth of a limit has gone, so that the search may well end with no proof.
    fn is_pressed(&self) -> bool {
        let expanded = self.run.record(|stats| stats.expanded);
        self.time_left().is_some() || self.run.settings.node_limit.is_some_and(|limit| expanded > limit / 5)
    }

    /// `forecast` is the natural logarithm of the proof's work. Early ones rest on poor solutions, so must be worse.
    fn is_hopeless(&self, forecast: f64) -> bool {
        let grains = self.proving as f64 / self.run.pace.grain as f64;
        let left = self.time_left();
        let affordable = left.map_or(f64::MAX, |left| self.proving as f64 * left.as_secs_f64() / self.proving_seconds);
        let most = (52.0 - 4.0 * grains.ln()).max(30.0).min(affordable.ln() + HOPELESS_OVERRUN.ln());
        self.run.best_cost().is_some() && grains >= 10.0 && forecast > most
    }
}
