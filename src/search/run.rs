//! What the strategies and threads of one search share: limits, counters, the best solution and the proved bound.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};

use super::{
    Algorithm, FoundPath, SearchFailure, SearchPhase, SearchProgress, SearchReport, SearchStats, Settings, Weight, path,
};
use crate::model::threads::{fan_out, lock};
use crate::model::{Cost, Halt, Model, Problem, Purpose, Stop, StopReason, Traits, UNBOUNDED, UNREACHABLE, add_counts};
use crate::table::{Budget, Full, Squeezer, StateSet};

/// A threshold that admits every solution, yet stays well below a sum that includes [`UNREACHABLE`].
pub(super) const LIMITLESS: Cost = UNREACHABLE / 4;

/// Undoes the drift of adding costs to an infinite value.
pub(super) fn normalised(cost: Cost) -> Cost {
    match cost {
        _ if cost > UNREACHABLE / 2 => UNREACHABLE,
        _ if cost < UNBOUNDED / 2 => UNBOUNDED,
        _ => cost,
    }
}

/// Why a strategy gave up.
#[derive(Clone, Debug)]
pub(super) enum GaveUp {
    Stopped(StopReason),
    /// The moves of one state do not fit the memory. Its expansion is lost, so no strategy may make room and go on.
    Flooded,
    Failure(SearchFailure),
}

impl From<Halt> for GaveUp {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stopped(StopReason::Memory) => Self::Flooded,
            Halt::Stopped(reason) => Self::Stopped(reason),
            Halt::Failed(error) => Self::Failure(SearchFailure::Failed(error)),
        }
    }
}

impl From<StopReason> for GaveUp {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl From<Full> for GaveUp {
    fn from(_: Full) -> Self {
        Self::Stopped(StopReason::Memory)
    }
}

/// The limit that ended some work, if one did.
pub(super) fn ending(result: Result<(), GaveUp>) -> Result<Option<StopReason>, SearchFailure> {
    match result {
        Ok(()) => Ok(None),
        Err(GaveUp::Stopped(reason)) => Ok(Some(reason)),
        Err(GaveUp::Flooded) => Ok(Some(StopReason::Memory)),
        Err(GaveUp::Failure(failure)) => Err(failure),
    }
}

/// Calls `work` once for each item, side by side. A failure counts for more than a limit.
pub(super) fn in_parallel<T: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<(), GaveUp> + Sync,
) -> Result<(), GaveUp> {
    let aborts = fan_out(items, work).into_iter().filter_map(Result::err);
    aborts.min_by_key(|abort| matches!(abort, GaveUp::Stopped(_))).map_or(Ok(()), Err)
}

/// How finely work is cut up. Tests shrink it, so that small graphs go through every change of course.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// Expansions between looks at the limits.
    pub batch: u64,
    /// The least work that is worth a thread, or a turn of its own: about a millisecond.
    pub grain: u64,
}

impl Pace {
    pub fn new(traits: &Traits) -> Self {
        // Wide states are slow to expand, so they read the clock sooner.
        Self { batch: (2048 / traits.state_words.max(1).pow(2)).clamp(1, 256) as u64, grain: 100_000 }
    }
}

struct Findings {
    best: Option<(FoundPath, Algorithm)>,
    at_work: Algorithm,
    phase: &'static str,
    stats: SearchStats,
}

pub(super) struct SearchRun<'a> {
    pub problem: &'a dyn Problem,
    pub traits: &'a Traits,
    pub settings: &'a Settings<'a>,
    pub stop: &'a Stop,
    pub budget: Budget,
    pub pace: Pace,
    best_cost: AtomicI64,
    bound: AtomicI64,
    /// Expansions made, or promised to a meter.
    pub claimed: AtomicU64,
    /// What the meters have published: states expanded, and moves tried.
    pub published: [AtomicU64; 2],
    /// Being [content](Self::is_content) ends the search.
    may_be_content: AtomicBool,
    findings: Mutex<Findings>,
}

impl<'a> SearchRun<'a> {
    pub fn new(problem: &'a dyn Problem, settings: &'a Settings<'a>, stop: &'a Stop) -> Self {
        let at_work = if settings.algorithm == Algorithm::Auto { Algorithm::Ida } else { settings.algorithm };
        Self {
            problem,
            traits: problem.traits(),
            settings,
            stop,
            budget: Budget::new(settings.memory),
            pace: Pace::new(problem.traits()),
            best_cost: AtomicI64::new(settings.to_beat),
            bound: AtomicI64::new(settings.proved.min(settings.to_beat)),
            claimed: AtomicU64::new(0),
            published: Default::default(),
            may_be_content: AtomicBool::new(true),
            findings: Mutex::new(Findings {
                best: None,
                at_work,
                phase: at_work.name(),
                stats: SearchStats::default(),
            }),
        }
    }

    pub fn model(&self, purpose: Purpose) -> Box<dyn Model + 'a> {
        self.problem.model(purpose, self.stop)
    }

    pub fn threads(&self) -> usize {
        self.settings.threads.max(1)
    }

    /// A power of two. Each shard wastes some memory, so a small budget has few.
    pub fn shards(&self) -> usize {
        let wanted = if self.threads() == 1 { 1 } else { 4 * self.threads() };
        wanted.min(32).min(2 + (self.budget.limit() >> 22)).next_power_of_two()
    }

    pub fn squeezer(&self) -> Squeezer {
        Squeezer::new((0..self.traits.state_words).map(|word| *self.traits.used_bits.get(word).unwrap_or(&u64::MAX)))
    }

    /// For a store of whole words, where squeezing is worth its time only if it saves one.
    pub fn word_squeezer(&self) -> Squeezer {
        let (squeezer, words) = (self.squeezer(), self.traits.state_words);
        if squeezer.widths.len() < words { squeezer } else { Squeezer::idle(words) }
    }

    pub fn must_stop(&self) -> bool {
        self.stop.check().is_err()
    }

    /// Inserts a state whose hash is known, heeding the limits should the set have to grow.
    #[inline]
    pub fn insert(&self, set: &mut StateSet, state: &[u64], hash: u64) -> Result<(u32, bool), StopReason> {
        set.insert_hashed(state, hash, &|| self.must_stop()).map_err(|full| self.reason_for(full))
    }

    /// Why a set that heeds [`must_stop`](Self::must_stop) could not grow.
    pub fn reason_for(&self, _: Full) -> StopReason {
        self.stop.check().err().unwrap_or(StopReason::Memory)
    }

    pub fn best_cost(&self) -> Option<Cost> {
        Some(self.best_cost.load(Relaxed)).filter(|&cost| cost != UNREACHABLE)
    }

    /// The highest total that would be an improvement.
    #[inline]
    pub fn ceiling(&self) -> Cost {
        (self.best_cost.load(Relaxed) - 1).min(LIMITLESS)
    }

    pub fn bound(&self) -> Cost {
        self.bound.load(Relaxed)
    }

    /// Records a proof that no solution better than the best so far costs less than `bound`.
    pub fn prove(&self, bound: Cost) {
        self.bound.fetch_max(normalised(bound).min(self.best_cost.load(Relaxed)), Relaxed);
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.bound.load(Relaxed) >= self.best_cost.load(Relaxed)
    }

    /// Keeps `solution` if it is the best so far.
    pub fn offer(&self, solution: FoundPath) {
        let mut findings = lock(&self.findings);
        if solution.cost < self.best_cost.load(Relaxed) {
            self.best_cost.store(solution.cost, Relaxed);
            let [expanded, generated] = self.published.each_ref().map(|count| count.load(Relaxed));
            findings.stats.solutions.push((solution.cost, expanded, generated));
            findings.best = Some((solution, findings.at_work));
        }
    }

    /// The states of the best solution, to be improved in the name of the algorithm that found it.
    pub fn take_up_best(&self) -> Vec<Vec<u64>> {
        let Findings { best: Some((best, finder)), at_work, .. } = &mut *lock(&self.findings) else {
            return Vec::new();
        };
        *at_work = *finder;
        best.states.clone()
    }

    /// What bounds are multiplied by. For a score, the weight says only when to stop.
    pub fn weight(&self) -> Weight {
        if self.traits.maximising { Weight::ONE } else { self.settings.weight }
    }

    /// Whether the best solution is good enough, although it may not be optimal.
    pub fn is_content(&self) -> bool {
        let Settings { any, algorithm, weight, .. } = *self.settings;
        let is_near = |cost| weight != Weight::ONE && weight.accepts(cost, self.bound());
        self.best_cost().is_some_and(|cost| any || algorithm == Algorithm::Greedy || is_near(cost))
    }

    /// Whether nothing is left to search for.
    pub fn is_done(&self) -> bool {
        self.is_settled() || self.is_content()
    }

    /// Lets work go on although the run [is content](Self::is_content).
    pub fn go_on(&self) {
        self.may_be_content.store(false, Relaxed);
    }

    pub fn set_at_work(&self, algorithm: Algorithm) {
        lock(&self.findings).at_work = algorithm;
    }

    /// Names the [`SearchPhase`] of the work from now on.
    pub fn enter(&self, phase: &'static str) {
        lock(&self.findings).phase = phase;
    }

    /// Adds the work of a meter.
    pub fn account(&self, expanded: u64, generated: u64, by_depth: &[u64]) {
        let Findings { stats, phase, .. } = &mut *lock(&self.findings);
        stats.expanded += expanded;
        stats.generated += generated;
        add_counts(&mut stats.by_depth, by_depth);
        if expanded + generated > 0 {
            SearchPhase { name: (*phase).into(), expanded, generated }.add_to(&mut stats.phases);
        }
    }

    pub fn record<T>(&self, change: impl FnOnce(&mut SearchStats) -> T) -> T {
        change(&mut lock(&self.findings).stats)
    }

    /// A measure of the effort so far that follows time more closely than either count does alone.
    pub fn work(&self) -> u64 {
        self.record(|stats| stats.expanded + stats.generated)
    }

    pub fn so_far(&self) -> SearchReport {
        let Findings { best, at_work, stats, .. } = &mut *lock(&self.findings);
        if !self.is_settled()
            && !self.traits.unit_costs
            && let Some((best, _)) = best
        {
            best.cost = path::least_cost(self.problem, best).unwrap_or(best.cost);
            self.best_cost.store(best.cost, Relaxed);
            stats.solutions.last_mut().into_iter().for_each(|last| last.0 = best.cost);
        }
        SearchReport {
            best: best.as_ref().map(|(best, _)| best.clone()),
            // A false hint can put the bound above a solution.
            bound: self.bound().min(self.best_cost.load(Relaxed)),
            stopped_by: None,
            algorithm: best.as_ref().filter(|_| !self.is_settled()).map_or(*at_work, |(_, finder)| *finder),
            stats: SearchStats { peak_bytes: self.budget.peak(), ..stats.clone() },
        }
    }

    pub fn report(self, stopped_by: Option<StopReason>) -> SearchReport {
        let so_far = self.so_far();
        let matters = |&reason: &_| !self.is_settled() && (reason == StopReason::Interrupt || !self.is_content());
        SearchReport { stopped_by: stopped_by.filter(matters), ..so_far }
    }

    /// Checks the limits, and promises some more expansions.
    pub fn claim(&self) -> Result<u64, StopReason> {
        self.stop.check()?;
        let batch = self.pace.batch;
        let limit = self.settings.node_limit.unwrap_or(u64::MAX);
        if self.may_be_content.load(Relaxed) && self.is_content() {
            return Err(StopReason::Nodes);
        }
        let more = |claimed: u64| (claimed < limit).then(|| limit.min(claimed + batch));
        let before = self.claimed.fetch_update(Relaxed, Relaxed, more).map_err(|_| StopReason::Nodes)?;
        if let Some(progress) = self.settings.progress
            && before / batch % 128 == 127
        {
            let algorithm = lock(&self.findings).at_work;
            progress(SearchProgress { algorithm, expanded: before, best: self.best_cost(), bound: self.bound() });
        }
        Ok(batch.min(limit - before))
    }
}
