//! Iterative deepening on the total cost. A pass that overshoots the optimum goes on as branch and bound.

mod dive;
mod growing;
mod lookahead;
mod probing;
mod saving;
mod schedule;
mod stack;
mod sweep;
mod tasks;
mod walker;

use super::run::{GaveUp, LIMITLESS, SearchRun, in_parallel, normalised};
use super::{Algorithm, PassStats, Weight};
use crate::model::{Cost, Model, Nodes, Purpose, StopReason, UNBOUNDED, UNREACHABLE};
use crate::table::PASS_NUMBERS;
use growing::GrowingTable;
pub(crate) use saving::SavedDeepening;
pub(super) use schedule::Schedule;
use sweep::{SweepResult, sweep};
use tasks::Tasks;
use walker::{PassWalker, Plan, Shift, TableTraffic};

/// A pass is shared out in tasks of about this fraction of its work so far.
const TASKS_PER_THREAD: u64 = 32;
/// With no table to show that states repeat, sweeps get one part in this many of the work.
const BLIND_SWEEP_SHARE: u64 = 64;
/// A maximising search opens with plain branch and bound, which on small boards took 30% fewer nodes than passes
/// that grow fourfold. Only a longer search turns to thresholds, which tighten the bound as they go.
const OPENING_GRAINS: u64 = 30;
const LEAST_SWEEP: u64 = 64;

/// What a finished pass says about the shape of the problem.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PassProfile {
    pub expanded: u64,
    /// Its work over that of the pass before, had the threshold taken its least step.
    pub growth: Option<f64>,
    /// The share of its probes that hit.
    pub hit_rate: f64,
    /// The share of its stores that were of states searched before.
    pub repeat_rate: f64,
}

struct Current {
    plan: Plan,
    /// Past this much work, the pass is dropped as soon as there is a solution.
    allowance: u64,
    work: u64,
    expanded: u64,
    tally: TableTraffic,
}

pub(super) struct Ida<'a> {
    run: &'a SearchRun<'a>,
    model: Box<dyn Model + 'a>,
    start: Nodes,
    /// The least threshold that may find a solution. Under a weight it lies above the run's bound.
    ruled_out_below: Cost,
    table: GrowingTable<'a>,
    schedule: Schedule,
    /// One until a pass is large enough for threads.
    walkers: Vec<PassWalker>,
    tasks: Tasks,
    current: Option<Current>,
    pass_number: u8,
    work: u64,
    /// The least work worth giving to another sweep, or `None` if no sweep can help.
    next_sweep: Option<u64>,
    pub shape: PassProfile,
    /// No other prover may take over.
    pub is_last_resort: bool,
    /// See [`lookahead`].
    pub looks_ahead: bool,
}

impl<'a> Ida<'a> {
    fn new(run: &'a SearchRun<'a>) -> Result<Self, GaveUp> {
        let (mut model, mut start) = (model(run), Nodes::new(run.traits));
        model.start(&mut start)?;
        // What hints make of the start has been counted once already.
        model.drain_cuts(&mut Vec::new());
        Ok(Self {
            run,
            model,
            ruled_out_below: start.get(0).bound(),
            start,
            table: GrowingTable::new(run),
            schedule: Schedule::default(),
            walkers: vec![PassWalker::new(run)],
            tasks: Tasks::default(),
            current: None,
            pass_number: 0,
            work: 0,
            next_sweep: Some(LEAST_SWEEP),
            shape: PassProfile::default(),
            is_last_resort: true,
            looks_ahead: false,
        })
    }

    pub fn search(mut self) -> Result<(), GaveUp> {
        let run = self.run;
        run.in_turns(&mut self, |ida| ida.advance(run.longest_turn()).map(|()| true))
    }

    /// Searches until the run is done, a pass ends, or about `quota` work is done.
    pub fn advance(&mut self, quota: u64) -> Result<(), GaveUp> {
        if self.current.is_none() && self.run.best_cost().is_none() {
            self.sweep_if_due()?;
        }
        if self.run.is_done() {
            return Ok(());
        }
        let mut current = self.current.take().unwrap_or_else(|| self.begin_pass());
        let until = self.work.saturating_add(quota);
        let mut result = Ok(());
        while result.is_ok() && !self.run.is_done() {
            if current.work >= current.allowance && self.run.best_cost().is_some() {
                return Ok(());
            }
            if self.tasks.is_empty() && !self.walkers.iter().any(PassWalker::is_busy) {
                self.end_pass(&current);
                return Ok(());
            }
            if self.work >= until {
                break;
            }
            let before_dropping = current.allowance.saturating_sub(current.work).max(current.work / 4);
            let quota = before_dropping.min(until - self.work);
            result = match self.table.grow_if_crowded().and_then(|()| self.shift(&mut current, quota)) {
                Err(GaveUp::Stopped(StopReason::Memory)) if self.table.shrink() => Ok(()),
                result => result,
            };
        }
        self.current = Some(current);
        result
    }

    /// Keeps the table from growing past `bytes`.
    pub fn limit_table(&mut self, bytes: usize) {
        self.table.share = bytes;
    }

    /// Does without sweeps that would get less than `work`.
    pub fn postpone_sweeps(&mut self, work: u64) {
        self.next_sweep = Some(work.max(LEAST_SWEEP));
    }

    pub fn lacks_table(&self) -> bool {
        self.table.is_overrun()
    }

    /// A guess at the natural logarithm of the work needed to prove the best solution so far.
    pub fn forecast(&self) -> f64 {
        // Each frame that is still on its first child has about as much work waiting under each of the others.
        let frames = &self.walkers[0].stack.frames;
        let untouched = frames.windows(2).take_while(|pair| pair[1].next <= pair[0].end + 1);
        let waiting: f64 = untouched.map(|pair| ((pair[1].end - pair[0].end) as f64).ln()).sum();
        let this_pass = waiting + (self.current.as_ref().map_or(1, |current| current.work + 1) as f64).ln();
        self.schedule.forecast(self.run).map_or(this_pass, |last_pass| last_pass.max(this_pass))
    }

    fn begin_pass(&mut self) -> Current {
        let (run, traits) = (self.run, self.run.traits);
        let proved = run.bound();
        let opening = traits.maximising && self.work == 0;
        let threshold = if opening || proved == UNBOUNDED {
            run.ceiling()
        } else {
            self.schedule.next(traits, proved.max(self.ruled_out_below).min(run.ceiling()), run.ceiling())
        };
        let allowance = if opening && proved > UNBOUNDED { OPENING_GRAINS * run.pace.grain } else { u64::MAX };
        self.pass_number = (self.pass_number + 1) % PASS_NUMBERS;
        if self.pass_number == 0 {
            self.table.clear();
        }
        self.walk_from_start(threshold, proved, allowance)
    }

    fn walk_from_start(&mut self, threshold: Cost, proved: Cost, allowance: u64) -> Current {
        let (run, traits) = (self.run, self.run.traits);
        // Under a tight threshold of whole moves, a detour round a cycle soon runs out of budget.
        let is_tight = traits.unit_costs && threshold <= proved && run.weight() == Weight::ONE;
        let tracked = if traits.maximising { !traits.acyclic } else { !is_tight };
        let shown = if threshold == LIMITLESS { UNREACHABLE } else { threshold };
        self.model.begin_pass(shown);
        run.record(|stats| stats.passes.push(PassStats { threshold: shown, ..PassStats::default() }));
        self.tasks = Tasks::default();
        self.walkers.truncate(1);
        self.walkers[0].frontier = UNREACHABLE;
        self.walkers[0].stack.load([self.start.get(0).record].into_iter(), &[0], tracked);
        let is_guided = self.looks_ahead && is_tight && traits.bounded;
        let step = self.schedule.last_step().filter(|_| is_guided).map_or(0, |(step, _)| step);
        let plan = Plan { threshold, proved, number: self.pass_number, tracked, step };
        Current { plan, allowance, work: 0, expanded: 0, tally: TableTraffic::default() }
    }

    fn shift(&mut self, current: &mut Current, mut quota: u64) -> Result<(), GaveUp> {
        let run = self.run;
        run.enter(Algorithm::Ida.name());
        // A thread's stack should be a small part of the memory.
        let threads = run.threads().min(1 + run.budget.limit() / (self.start.stride() << 12));
        if current.work >= run.pace.grain {
            self.walkers.resize_with(threads, || PassWalker::new(run));
        } else if threads > 1 {
            quota = quota.min(run.pace.grain);
        }
        let count = self.walkers.len() as u64;
        let shift = Shift {
            run,
            plan: current.plan,
            table: self.table.get(),
            tasks: (count > 1).then_some(&self.tasks),
            // Shifts stay short enough for the grain to keep up with the pass.
            quota: if count > 1 { quota.min(current.work).div_ceil(count) } else { quota },
            table_room: self.table.room().div_ceil(count),
            grain: run.pace.grain.max(current.work / (TASKS_PER_THREAD * count)),
        };
        let before = run.record(|stats| (stats.expanded, stats.generated));
        let result = if let [walker] = &mut self.walkers[..] {
            walker.work(&shift, &mut *self.model)
        } else {
            self.tasks.resume(self.walkers.iter().filter(|walker| walker.is_busy()).count());
            in_parallel(&mut self.walkers, |walker| {
                let _guard = self.tasks.pause_on_exit();
                walker.work(&shift, &mut *model(run))
            })
        };
        run.record(|stats| {
            let (expanded, generated) = (stats.expanded - before.0, stats.generated - before.1);
            if let Some(pass) = stats.passes.last_mut() {
                pass.expanded += expanded;
                pass.generated += generated;
            }
            current.expanded += expanded;
            current.work += expanded + generated;
            self.work += expanded + generated;
            for tally in self.walkers.iter_mut().map(|walker| std::mem::take(&mut walker.tally)) {
                stats.table.add(tally.table);
                current.tally.table.add(tally.table);
                current.tally.novel += tally.novel;
                self.table.novel += tally.novel;
            }
        });
        result
    }

    fn frontier(&self) -> Cost {
        normalised(self.walkers.iter().map(|walker| walker.frontier).fold(UNREACHABLE, i64::min))
    }

    fn end_pass(&mut self, current: &Current) {
        self.ruled_out_below = self.frontier();
        self.run.prove(self.run.weight().bound_from(self.ruled_out_below));
        self.schedule.record(current.plan.threshold, current.work);
        let TableTraffic { table, novel } = current.tally;
        let least_step = (self.ruled_out_below - current.plan.threshold) as f64;
        self.shape = PassProfile {
            expanded: current.expanded,
            growth: self
                .schedule
                .last_step()
                .map(|(step, growth)| (growth * (least_step / step as f64).min(1.0)).exp()),
            hit_rate: table.hits as f64 / table.probes.max(1) as f64,
            repeat_rate: (table.stores - novel) as f64 / table.stores.max(1) as f64,
        };
    }

    fn sweep_if_due(&mut self) -> Result<(), GaveUp> {
        let growth = self.schedule.last_step().map(|(_, growth)| growth.exp());
        let stalled = growth.is_some_and(|growth| growth < 1.2 || growth < 4.0 && self.shape.repeat_rate > 0.6);
        let quota = match () {
            () if stalled => self.work / 2,
            () if self.table.is_overrun() => self.work / BLIND_SWEEP_SHARE,
            () => 0,
        };
        if self.next_sweep.is_none_or(|least| quota < least) {
            return Ok(());
        }
        let mut outcome = sweep(self.run, quota)?;
        if outcome == SweepResult::OutOfMemory {
            self.table.clear();
            outcome = sweep(self.run, quota)?;
        }
        self.next_sweep = (outcome == SweepResult::OutOfWork).then_some(2 * quota);
        Ok(())
    }
}

fn model<'a>(run: &SearchRun<'a>) -> Box<dyn Model + 'a> {
    // A weighted bound that one order of two moves has shown holds for the other only if they cost the same.
    run.weight().applied_to(run.model(Purpose::Proof), run.traits.unit_costs)
}
