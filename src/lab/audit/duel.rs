//! Two searches from one state in the middle of a game: a proof with all the hints, and a rival without one of them.
//! If a solution beats the proof, some hint is false.

use super::effort::{Effort, replayed};
use super::kinds::symmetry;
use super::trial::{Fault, Trial};
use crate::ir::{HintId, HintKind};
use crate::model::{Cost, Halt, Problem, UNREACHABLE};
use crate::search::{Algorithm, FoundPath, SearchReport};
use crate::solve::{PlayedGame, Session};
use crate::space::{Interval, Phase, StateId};

/// One search has at most one part in this many of the work for all duels.
const PARTS: u64 = 64;

/// A state, and the hint that is in doubt there. With none, each is.
pub(super) type Challenge = (StateId, Option<HintId>);

pub(super) struct Duels<'a> {
    trial: Trial<'a>,
    effort: Effort<'a>,
    with_all: Session,
    /// Each hint that makes a claim, and a session with all the others.
    rivals: Vec<(HintId, Session)>,
}

#[derive(Default)]
pub(super) struct DuelResult {
    pub expanded: u64,
    /// The hints whose claims were tried, and whether a solution was at stake.
    pub tried: Vec<(HintId, bool)>,
    pub upset: Option<Upset>,
}

/// A proof that is beaten.
pub(super) struct Upset {
    /// From the state of the duel, the best first. A `bound` or a `prune` that cuts one of them is the cause.
    pub solutions: Vec<PlayedGame>,
    /// Otherwise this one is, or with `None` no single hint.
    pub culprit: Option<HintId>,
    pub fault: Fault,
}

fn cost(report: &SearchReport) -> Cost {
    report.best.as_ref().map_or(UNREACHABLE, |best| best.cost)
}

fn proved(report: &SearchReport) -> Cost {
    report.bound.min(cost(report))
}

impl<'a> Duels<'a> {
    pub fn new(trial: Trial<'a>, effort: Effort<'a>, hints: &[HintId]) -> Self {
        let without = |hint: HintId| {
            (hint, trial.session.with_hints(&Vec::from_iter(hints.iter().copied().filter(|&other| other != hint))))
        };
        let claiming = trial.session.game.script.select(hints).keeping(HintKind::makes_a_claim);
        Self {
            trial,
            effort,
            with_all: trial.session.with_hints(hints),
            rivals: claiming.into_iter().map(without).collect(),
        }
    }

    pub fn fight(&self, (id, doubted): Challenge) -> Result<DuelResult, Halt> {
        let (trial, state, mut result) = (self.trial, self.trial.state(id), DuelResult::default());
        trial.session.stop.check()?;
        // `auto` also runs beams, which heed only some hints, and so might hide what the others get wrong.
        let prover = if trial.session.engine.traits().maximising { Algorithm::Ida } else { Algorithm::AStar };
        let mut expanded = 0;
        // An error is for the tests of the hints to meet.
        let mut search = |session: &Session, state: &_, algorithm| {
            let report = self.effort.search(&session.at(state), algorithm, self.effort.nodes / PARTS).ok();
            report.inspect(|report| expanded += report.stats.expanded)
        };
        let Some(proof) = search(&self.with_all, &state, prover) else { return Ok(result) };
        let (claimed, mut best, mut paths) = (proved(&proof), trial.most(id), Vec::<FoundPath>::new());
        let mut lopsided = None;
        for (hint, session) in self.rivals.iter().filter(|(hint, _)| doubted.is_none_or(|doubted| doubted == *hint)) {
            let Some(rival) = search(session, &state, Algorithm::Auto) else { continue };
            best = best.min(cost(&rival));
            let known = Interval { least: proved(&rival), most: best };
            let mut search_image = |session: &Session, image: &_| {
                search(session, image, Algorithm::Auto)
                    .map(|report| Interval { least: proved(&report), most: cost(&report) })
            };
            let images = symmetry::compare(trial, *hint, session, &state, known, &mut search_image);
            lopsided = lopsided.or(images.map(|fault| (*hint, fault)));
            if proof.stopped_by.is_none()
                && (rival.stopped_by.is_none() || best < UNREACHABLE || claimed == UNREACHABLE)
            {
                result.tried.push((*hint, best < UNREACHABLE));
            }
            paths.extend(rival.best);
        }
        if best < claimed || lopsided.is_some() {
            let mut mending = Vec::new();
            for (hint, session) in &self.rivals {
                let Some(rival) = search(session, &state, prover) else { continue };
                let is_testable = trial.session.game.script.hints[hint.index()].kind().cuts_no_optimum();
                mending.extend((!is_testable && proved(&rival) <= best).then_some(*hint));
                paths.extend(rival.best);
            }
            let (culprit, fault) = lopsided.filter(|_| best >= claimed).map_or_else(
                || (mending.first().copied().filter(|_| mending.len() == 1), self.beaten(claimed, best)),
                |(hint, fault)| (Some(hint), fault),
            );
            result.upset = Some(Upset { solutions: self.replay(id, paths)?, culprit, fault });
        }
        Ok(DuelResult { expanded, ..result })
    }

    fn beaten(&self, claimed: Cost, best: Cost) -> Fault {
        let (hints, trial) = (self.with_all.hint_names().join(", "), self.trial);
        let reason = format!(
            "a search with {hints} allows {} at best, but there is a solution with {}",
            trial.worth(claimed),
            trial.worth(best)
        );
        Fault::new(Some(claimed), reason)
    }

    /// Those that the searches found, and the one that the region has.
    fn replay(&self, id: StateId, mut paths: Vec<FoundPath>) -> Result<Vec<PlayedGame>, Halt> {
        let trial = self.trial;
        let words = |ids: Vec<StateId>| ids.into_iter().map(|id| trial.graph().words(id).to_vec()).collect();
        let is_whole = |ids: &Vec<StateId>| ids.iter().all(|&id| trial.graph().phase(id) != Phase::Frontier);
        let own = trial.region.solution_from(id).filter(is_whole);
        paths.extend(own.map(|ids| FoundPath { cost: trial.most(id), states: words(ids) }));
        paths.sort_by_key(|path| path.cost);
        paths.iter().map(|path| replayed(trial.session, path)).collect()
    }
}
