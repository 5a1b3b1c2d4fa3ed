//! A search in stages, each with the tables of abstractions that the work so far has paid for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Improvement, Pass, Session, Stats, cost_of};
use crate::diagnostic::Error;
use crate::engine::{Engine, TableLimits};
use crate::ir::HintId;
use crate::model::threads::cpu_time;
use crate::model::{Cost, Halt, StopReason};
use crate::reference::State;
use crate::search::{PassStats, SearchReport};

/// The states that the first stage expands: under a millisecond's work. Each stage has eight times the last's.
const FIRST_STAGE: u64 = 1 << 10;
/// A search that outlasts a stage this long, about a hundredth of a second, is taken to be a hard one.
const HARD_STAGE: u64 = 1 << 16;

/// The states and moves that a hint's tables may take, once a stage of this many states has not been enough.
///
/// At first that is about the work of the stage. For hard searches it is far more: each level of a pack has to earn its
/// tables anew, or its counts would depend on the cache, and that must not take as long as building them.
fn earned(stage: u64) -> u64 {
    stage.saturating_mul(if stage < HARD_STAGE { 8 } else { 8192 })
}

/// Where a search stands among its stages. Part of the checkpoint format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StageMark {
    length: u64,
    /// The states of it that have been expanded.
    pub done: u64,
}

impl StageMark {
    pub const FIRST: Self = Self { length: FIRST_STAGE, done: 0 };
}

/// What all the stages found.
pub(super) struct Staged {
    /// Its solution is in `best`, since each stage has its own words for states.
    pub report: SearchReport,
    pub best: Option<(Cost, Vec<State>)>,
    /// That of the last stage.
    pub session: Session,
    pub left_out: BTreeMap<String, StopReason>,
}

impl Session {
    /// The same start, under the rules and the hints of another engine.
    pub fn on(&self, engine: Engine) -> Self {
        let (game, start) = (engine.game().clone(), engine.start().clone());
        Self { game, start, engine: Arc::new(engine.reporting_to(self.engine.log().clone())), ..self.clone() }
    }

    /// With the tables that take at most `work`, and the limit that holds back each hint that still has none.
    pub fn with_tables(&self, work: u64) -> Result<(Self, Vec<(HintId, StopReason)>), Halt> {
        let options = &self.options;
        let progress = &|states| options.tell_of_table(self.position, states);
        let (threads, cache) = (options.threads.max(1), options.cache.as_ref());
        let limits = TableLimits { work, threads, memory: options.memory, stop: &self.stop, cache, progress };
        let (engine, held_back) = self.engine.with_tables(&self.puzzle.compiler, &limits)?;
        Ok((self.on(engine), held_back))
    }

    /// `search` runs one stage.
    pub(super) fn in_stages(&self, search: &dyn Fn(&Self) -> Result<SearchReport, Error>) -> Result<Staged, Error> {
        let mut session = self.clone();
        let (mut so_far, mut held_back) = (None::<Staged>, Vec::<(HintId, StopReason)>::new());
        loop {
            let StageMark { length, done } = session.stage;
            if length > FIRST_STAGE {
                (session, held_back) = match session.with_tables(earned(length / 8)) {
                    Err(Halt::Failed(error)) => return Err(error),
                    Err(Halt::Stopped(_)) => (session, held_back),
                    Ok(equipped) => equipped,
                };
            }
            // Beside other levels this one has only a share of the memory, and the pack will give it all.
            if let Some(staged) = so_far.as_mut().filter(|_| self.options.is_share)
                && held_back.iter().any(|held| held.1 == StopReason::Memory)
            {
                staged.report.stopped_by = Some(StopReason::Memory);
                break;
            }
            let expanded = so_far.as_ref().map_or(0, |staged| staged.report.stats.expanded);
            let (nodes_left, rest) =
                (self.options.node_limit.map(|limit| limit.saturating_sub(expanded)), length.saturating_sub(done));
            let may_earn = |hint: &HintId| held_back.iter().all(|held| held.0 != *hint || held.1 == StopReason::Nodes);
            let is_last =
                !session.engine.waiting_hints().iter().any(may_earn) || nodes_left.is_some_and(|left| left <= rest);
            let mut stage = session.clone();
            stage.options.node_limit = if is_last { nodes_left } else { Some(rest) };
            stage.options.memory = stage.options.memory.saturating_sub(stage.engine.table_bytes());
            let staged = Staged::after(so_far.take(), search(&stage)?, stage);
            let stopped_by = so_far.insert(staged).report.stopped_by;
            if is_last || !matches!(stopped_by, Some(StopReason::Nodes | StopReason::Memory)) {
                break;
            }
            session.stage = StageMark { length: length.saturating_mul(8), done: 0 };
        }
        let mut staged = so_far.expect("a stage has run");
        let left_out = held_back.into_iter().filter(|held| matches!(held.1, StopReason::Memory | StopReason::Time));
        staged.left_out = left_out.map(|(hint, reason)| (self.hint_name(hint).to_owned(), reason)).collect();
        Ok(staged)
    }
}

impl Staged {
    pub fn after(earlier: Option<Self>, mut report: SearchReport, session: Session) -> Self {
        let decoded = |states: Vec<Vec<u64>>| states.iter().map(|words| session.engine.decode(words)).collect();
        let mut best = report.best.take().map(|best| (best.cost, decoded(best.states)));
        report.stats.peak_bytes += session.engine.table_bytes();
        if let Some(earlier) = earlier {
            best = best.into_iter().chain(earlier.best).min_by_key(|best| best.0);
            report.bound = report.bound.max(earlier.report.bound);
            report.stats = earlier.report.stats.then(report.stats);
        }
        if best.as_ref().is_some_and(|best| best.0 <= report.bound) {
            report.stopped_by = None;
        }
        Self { report, best, session, left_out: BTreeMap::new() }
    }

    /// All the work since the session was opened.
    pub fn stats(&self) -> Stats {
        let (session, stats) = (&self.session, &self.report.stats);
        let cuts =
            |&hint: &HintId| (session.hint_name(hint).to_owned(), stats.cuts.get(hint.index()).map_or(0, |&n| n));
        let pass = |pass: &PassStats| Pass {
            threshold: session.value(pass.threshold),
            expanded: pass.expanded,
            generated: pass.generated,
        };
        let improvement =
            |&(cost, expanded, generated)| Improvement { value: cost_of(&session.game, cost), expanded, generated };
        Stats {
            expanded: stats.expanded,
            generated: stats.generated,
            seconds: session.began.elapsed().as_micros() as f64 / 1e6,
            cpu_seconds: cpu_time().saturating_sub(session.began_cpu).as_micros() as f64 / 1e6,
            declined: session.engine.log().read().declined,
            passes: stats.passes.iter().map(pass).collect(),
            phases: stats.phases.clone(),
            cuts: session.engine.hints().iter().map(cuts).collect(),
            by_depth: stats.by_depth.clone(),
            table: stats.table,
            peak_bytes: stats.peak_bytes,
            solutions: stats.solutions.iter().map(improvement).collect(),
        }
    }
}
