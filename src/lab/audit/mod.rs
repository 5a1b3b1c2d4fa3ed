//! Testing hints against exact values. The engine works those out with no hints; the reference evaluates the claims.

mod moves;
mod region;
mod sample;
mod states;
mod symmetry;
mod together;
mod trial;
mod verdict;

use std::collections::HashSet;

use fastrand::Rng;
pub use verdict::{Counterexample, Tightness, Verdict};

use super::Lab;
use super::extension::Extension;
use crate::diagnostic::Error;
use crate::ir::{HintBody, HintId};
use crate::level::Level;
use crate::model::{Halt, StopReason, UNREACHABLE};
use crate::reference::State;
use crate::solve::{Options, Session, TABLE};
use crate::space::{Phase, StateId};
use moves::Moves;
use region::Region;
use trial::Trial;

/// The most states of one space by default: room for the 181,440 of the eight puzzle.
const USUAL_ROOM: u64 = 250_000;
/// A level that is too large gets this many random games, each with a space of at most `room / SAMPLE_SHARE`.
const WALKS: usize = 8;
const SAMPLE_SHARE: usize = 64;
const LEAST_SAMPLE: usize = 100;

/// An audit under way, to which levels are added one at a time.
pub(crate) struct Auditor<'a> {
    lab: &'a Lab,
    options: Options,
    room: usize,
    alone: Vec<(HintId, Verdict)>,
    /// By the hints that had passed so far, since a later level may show one of them to be false by itself.
    together: Vec<(Vec<HintId>, Verdict)>,
    random: Rng,
    pub stopped_by: Option<StopReason>,
    /// The levels that had too many states.
    pub sampled: usize,
}

/// Whether the level has few states, and no solution.
pub(super) fn is_plainly_hopeless(session: &Session) -> Result<bool, Halt> {
    const FEW_STATES: usize = 2000;
    Ok(Region::explore(session, [&session.start], FEW_STATES)?.graph.value(StateId::START).least == UNREACHABLE)
}

fn kind_name(lab: &Lab, hint: HintId) -> &'static str {
    match lab.extension(hint) {
        Some(Extension::Bound(_)) => "bound",
        _ => lab.puzzle.script.hints[hint.index()].kind().keyword(),
    }
}

impl<'a> Auditor<'a> {
    /// An audit of every hint that the options do not switch off by name.
    pub fn new(lab: &'a Lab, options: &Options) -> Result<Self, Error> {
        let script = &lab.puzzle.script;
        options.hints(script)?;
        let hints = (0..).map(HintId).zip(&script.hints).filter(|(_, hint)| !options.without.contains(&hint.name));
        let alone = hints.map(|(id, hint)| (id, Verdict::new(&hint.name, kind_name(lab, id)))).collect();
        let optional_or_not = script.hints.iter().map(|hint| hint.name.clone());
        let without = optional_or_not.chain((!options.uses_table()).then(|| TABLE.to_owned())).collect();
        Ok(Self {
            lab,
            options: Options { with: Vec::new(), without, ..options.clone() },
            room: usize::try_from(options.node_limit.unwrap_or(USUAL_ROOM))
                .unwrap_or(usize::MAX)
                .min(u32::MAX as usize),
            alone,
            together: Vec::new(),
            random: Rng::with_seed(options.seed),
            stopped_by: None,
            sampled: 0,
        })
    }

    /// An error is the level's or the rules', never a hint's. The audit can go on after one.
    pub fn add(&mut self, level: &Level) -> Result<(), Error> {
        let audited = Session::open(&self.lab.puzzle, level, &self.options).and_then(|session| self.level(&session));
        match audited {
            Ok(()) => return Ok(()),
            Err(Halt::Stopped(reason)) => self.stopped_by = Some(reason),
            Err(Halt::Failed(error)) => {
                self.note_gap(|_| true);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Records that some states go untested by the hints that `concerns` picks.
    pub fn note_gap(&mut self, concerns: impl Fn(HintId) -> bool) {
        self.alone.iter_mut().filter(|(hint, _)| concerns(*hint)).for_each(|(_, verdict)| verdict.exhaustive = false);
    }

    fn level(&mut self, session: &Session) -> Result<(), Halt> {
        let applies =
            |hint: HintId| kind_name(self.lab, hint) != "symmetry" || !symmetry::maps(&session.engine, hint).is_empty();
        let hints: Vec<HintId> = self.alone.iter().map(|(hint, _)| *hint).filter(|&hint| applies(hint)).collect();
        if hints.is_empty() {
            return Ok(());
        }
        let (whole, mut seen) = (Region::explore(session, [&session.start], self.room)?, HashSet::new());
        if whole.is_closed {
            return self.try_space(session, &hints, &whole, &[], None);
        }
        self.sampled += 1;
        self.note_gap(|hint| hints.contains(&hint));
        self.try_space(session, &hints, &whole, &[], Some(&mut seen))?;
        drop(whole);

        let room = (self.room / SAMPLE_SHARE).max(LEAST_SAMPLE);
        if let Some(line) = sample::solution(session, &hints, 2 * self.room as u64).filter(|line| line.len() > 1) {
            // Where moves can be undone no space is closed, but values are exact near the goal all the same.
            let last = line.len() - 2;
            let around = Region::explore(session, [&line[last]], self.room)?;
            self.try_space(session, &hints, &around, &line[..last], Some(&mut seen))?;
            if let Some((place, space)) = sample::closed_end(session, &line, 4 * room)? {
                self.try_space(session, &hints, &space, &line[..place], Some(&mut seen))?;
            }
        }
        for _ in 0..WALKS {
            let line = sample::walk(session, &mut self.random)?;
            if let Some((place, space)) = sample::closed_end(session, &line, room)? {
                self.try_space(session, &hints, &space, &line[..place], Some(&mut seen))?;
            }
        }
        Ok(())
    }

    /// `seen` holds the states tested so far, if the level is sampled.
    fn try_space(
        &mut self,
        session: &Session,
        hints: &[HintId],
        space: &Region,
        lead: &[State],
        mut seen: Option<&mut HashSet<Vec<u64>>>,
    ) -> Result<(), Halt> {
        let graph = &space.graph;
        let valued = graph.ids().filter(|&id| graph.phase(id) == Phase::Expanded && graph.value(id).is_exact());
        let is_new = |&id: &StateId| seen.as_mut().is_none_or(|seen| seen.insert(graph.words(id).to_vec()));
        let subjects: Vec<StateId> = valued.filter(is_new).collect();
        if subjects.is_empty() {
            return Ok(());
        }
        let trial = &Trial {
            lab: self.lab,
            session,
            graph,
            is_closed: space.is_closed,
            lead,
            subjects: &subjects,
            room: self.room.max(LEAST_SAMPLE),
        };
        let mut listed = None;
        for (hint, verdict) in self.alone.iter_mut().filter(|(hint, _)| hints.contains(hint)) {
            test_alone(trial, &mut listed, *hint, verdict)?;
            session.stop.check()?;
        }
        drop(listed);

        let passing = self.alone.iter().filter(|(hint, verdict)| verdict.sound && hints.contains(hint));
        let passing: Vec<HintId> = passing.map(|(hint, _)| *hint).collect();
        if passing.is_empty() {
            return Ok(());
        }
        let place = self.together.iter().position(|(hints, _)| *hints == passing).unwrap_or_else(|| {
            self.together.push((passing.clone(), Verdict::new(together::NAME, "together")));
            self.together.len() - 1
        });
        together::test(trial, &mut self.together[place].1, &passing, &mut self.random)
    }

    /// One for each hint, and then one for the passing hints together, if any were searched with.
    pub fn verdicts(self) -> Vec<Verdict> {
        let is_sound = |hint: &HintId| self.alone.iter().any(|(id, verdict)| id == hint && verdict.sound);
        let is_whole = self.alone.iter().all(|(_, verdict)| verdict.exhaustive && verdict.sound);
        // A search that went wrong with a false hint says nothing against the others.
        let telling = self.together.into_iter().filter(|(hints, verdict)| verdict.sound || hints.iter().all(is_sound));
        let together = telling.map(|(_, verdict)| verdict).reduce(|all, more| Verdict {
            sound: all.sound && more.sound,
            exhaustive: all.exhaustive && more.exhaustive,
            states: all.states + more.states,
            applied: all.applied + more.applied,
            violations: all.violations + more.violations,
            counterexample: all.counterexample.into_iter().chain(more.counterexample).min_by_key(|found| found.size),
            ..all
        });
        let together = together.filter(|_| self.alone.iter().any(|(_, verdict)| verdict.sound));
        let together = together.map(|verdict| Verdict { exhaustive: verdict.exhaustive && is_whole, ..verdict });
        let verdicts = self.alone.into_iter().map(|(_, verdict)| verdict).chain(together);
        verdicts.map(|verdict| verdict.finished(self.stopped_by)).collect()
    }
}

fn test_alone<'t>(
    trial: &'t Trial,
    listed: &mut Option<Moves<'t>>,
    hint: HintId,
    verdict: &mut Verdict,
) -> Result<(), Halt> {
    let game = &trial.session.game;
    if let Some(extension) = trial.lab.extension(hint) {
        states::test_claims(trial, verdict, |state| Ok(extension.claim(game, state)));
        return Ok(());
    }
    let kind = &game.script.hints[hint.index()].body;
    if listed.is_none() && matches!(kind, HintBody::Order(..) | HintBody::Restrict(..) | HintBody::Commute(..)) {
        *listed = Some(Moves::list(trial)?);
    }
    match (kind, &*listed) {
        (HintBody::Bound(expr) | HintBody::Prune(expr), _) => {
            states::test_claims(trial, verdict, |state| states::claim(trial, expr, state))
        }
        (HintBody::Estimate(guess), _) => states::test_estimate(trial, verdict, guess),
        (HintBody::Geometric(_) | HintBody::Interchange(_), _) => symmetry::test(trial, verdict, hint)?,
        (HintBody::Order(pattern, preference), Some(moves)) => moves.test_order(verdict, pattern, preference),
        (HintBody::Restrict(pattern, condition), Some(moves)) => moves.test_restrict(verdict, pattern, condition),
        (HintBody::Commute(first, second, condition), Some(moves)) => {
            moves.test_commute(verdict, [first, second], condition)
        }
        (HintBody::Shortcut(_), _) => {}
        (_, None) => unreachable!("the moves have just been listed"),
    }
    Ok(())
}
