//! The audit of one level: all its states if there is room, and otherwise a sample round many solutions.

use std::collections::HashSet;

use super::duel::{Challenge, Duels, Upset};
use super::effort::{Effort, each, hurried};
use super::region::Region;
use super::trial::{Inquiry, Trial};
use super::{Auditor, kind_of, kinds, scouting, together};
use crate::ir::HintId;
use crate::model::{Halt, UNREACHABLE};
use crate::solve::{PlayedGame, Session};
use crate::space::{Phase, StateId};

/// Of the states of unknown value, a sample tests one for so many that it has room for.
const UNVALUED_SHARE: usize = 64;
/// The same for the duels, unless their work runs out first.
const DUEL_SHARE: usize = 256;
/// The duels that are fought side by side, with the same hints. So many are for the best solution, too.
const ROUND: usize = 8;
/// The states and moves of a hint's tables, for each state that the audit has room for. By default, as a hard search gets.
const TABLE_WORK: u64 = 2048;

impl Auditor<'_> {
    /// `hints` are those that apply on the level, and `session` has none.
    pub(super) fn level_and_shortcuts(
        &mut self,
        session: &Session,
        hints: &[HintId],
        known: Vec<PlayedGame>,
    ) -> Result<(), Halt> {
        let (equipped, testable) = self.with_tables(session, hints)?;
        self.level(&equipped, &testable, known)?;
        // Hints about a shortcut's moves are tested in the game that has those moves.
        let (script, counts) = (&session.game.script, (self.sampled, self.unsolved));
        for (id, shortcut) in script.select(&self.passing(hints)).shortcuts() {
            if script.select(hints).iter().any(|(_, hint)| hint.moves_of() == Some(id)) {
                let (equipped, testable) = self.with_tables(&session.by_shortcut(shortcut)?, &self.passing(hints))?;
                self.level(&equipped, &testable, Vec::new())?;
            }
        }
        (self.sampled, self.unsolved) = counts;
        Ok(())
    }

    /// The session with the tables that fit, and the hints that then lack none.
    fn with_tables(&mut self, session: &Session, hints: &[HintId]) -> Result<(Session, Vec<HintId>), Halt> {
        let (equipped, held_back) =
            session.with_hints(hints).with_tables(TABLE_WORK.saturating_mul(self.room as u64))?;
        let is_held = |hint: HintId| held_back.iter().any(|held| held.0 == hint);
        self.note_gap(is_held);
        Ok((equipped.with_hints(&[]), hints.iter().copied().filter(|&hint| !is_held(hint)).collect()))
    }

    fn level(&mut self, session: &Session, hints: &[HintId], known: Vec<PlayedGame>) -> Result<(), Halt> {
        if hints.is_empty() {
            return Ok(());
        }
        let whole = Region::explore(&hurried(session, 3), [&session.start], self.room)?;
        let (effort, room) = (Effort::new(self.lab, session, &whole.graph, self.room), self.room);
        if whole.is_closed {
            let subjects = Vec::from_iter(whole.graph.ids().filter(|&id| whole.graph.phase(id) == Phase::Expanded));
            let trial = Trial { session, region: &whole, subjects: &subjects, room };
            self.try_each(trial, hints)?;
            return self.try_together(trial, hints, effort);
        }
        drop(whole);
        self.sampled += 1;
        self.note_gap(|hint| hints.contains(&hint));

        let scouts = hurried(session, 2);
        let mut solutions = scouting::solutions(&scouts, &self.passing(hints), effort)?;
        self.stopped_by = scouts.stop.check().err().or(self.stopped_by);
        solutions.extend(known);
        solutions.sort_by_key(|solution| solution.total);
        let region = Region::sample(session, &solutions, room, &mut self.random)?;
        drop(solutions);
        self.unsolved += usize::from(region.graph.value(StateId::START).most == UNREACHABLE);

        // The solutions come first, so that under a time limit every hint meets them.
        let (first, others) = subjects(&region, room / UNVALUED_SHARE);
        let trial = |subjects| Trial { session, region: &region, subjects, room };
        let (mut challenges, mut more) = (self.try_each(trial(&first), hints)?, self.try_each(trial(&others), hints)?);
        challenges.extend(others.iter().filter(|id| id.index() < region.on_lines).chain(&first).map(|&id| (id, None)));
        self.random.shuffle(&mut challenges);
        self.random.shuffle(&mut more);
        let best = region.solutions.first().map_or(&[][..], Vec::as_slice);
        let on_best = best.iter().step_by(best.len().div_ceil(ROUND).max(1)).map(|&id| (id, None));
        let turns = (0..challenges.len().max(more.len())).flat_map(|turn| [challenges.get(turn), more.get(turn)]);
        let challenges = on_best.chain(turns.flatten().copied()).filter(|&(id, _)| !region.graph.value(id).is_exact());
        let challenges: Vec<Challenge> = challenges.take((room / DUEL_SHARE).max(ROUND)).collect();
        self.fight(trial(&[]), hints, effort, &challenges)?;

        let exact =
            Vec::from_iter(first.iter().chain(&others).copied().filter(|&id| region.graph.value(id).is_exact()));
        self.try_together(trial(&exact), hints, effort)
    }

    /// Tests each hint alone, and gives the states in which that left a doubt.
    fn try_each(&mut self, trial: Trial, hints: &[HintId]) -> Result<Vec<Challenge>, Halt> {
        let (mut lists, mut challenges) = (None, Vec::new());
        let script = &trial.session.game.script;
        let is_due = |hint: &HintId| hints.contains(hint) && script.hints[hint.index()].moves_of() == script.shortcut;
        for (hint, verdict) in self.alone.iter_mut().filter(|(hint, _)| is_due(hint)) {
            let mut inquiry = Inquiry::new(trial, verdict);
            let tested = kinds::test(self.lab, *hint, &mut inquiry, &mut lists);
            challenges.extend(inquiry.finish().into_iter().map(|id| (id, Some(*hint))));
            tested.and_then(|()| Ok(trial.session.stop.check()?))?;
        }
        let passing = self.passing(hints);
        challenges.retain(|(_, hint)| hint.is_some_and(|hint| passing.contains(&hint)));
        Ok(challenges)
    }

    fn try_together(&mut self, trial: Trial, hints: &[HintId], effort: Effort) -> Result<(), Halt> {
        let (passing, mut random) = (self.passing(hints), self.random.fork());
        if self.skips_together || passing.is_empty() || trial.subjects.is_empty() {
            return Ok(());
        }
        let mut inquiry = Inquiry::new(trial, self.verdict_on_all(&passing));
        let tested = together::test(&mut inquiry, &passing, effort, &mut random);
        inquiry.finish();
        tested
    }

    fn fight(&mut self, trial: Trial, hints: &[HintId], effort: Effort, challenges: &[Challenge]) -> Result<(), Halt> {
        let mut fuel = 2 * effort.nodes;
        for round in challenges.chunks(ROUND) {
            let passing = self.passing(hints);
            if fuel == 0 || passing.is_empty() {
                break;
            }
            let duels = Duels::new(trial, effort, &passing);
            for (&(id, doubted), result) in
                round.iter().zip(each(trial.session, round, |&challenge| duels.fight(challenge)))
            {
                let result = result?;
                fuel = fuel.saturating_sub(result.expanded);
                // Only a state that left a doubt has not been counted yet.
                for &(hint, is_solvable) in result.tried.iter().filter(|_| doubted.is_some()) {
                    let is_counted = trial.is_solvable(id) && kind_of(self.lab, hint).cuts_no_optimum();
                    if !is_counted {
                        self.verdict_on(hint).count(true, is_solvable);
                    }
                }
                // A hint that has since been refuted may be the cause.
                if let Some(upset) = result.upset.filter(|_| self.passing(hints) == passing) {
                    self.blame(trial, id, upset, &passing)?;
                }
            }
        }
        Ok(())
    }

    fn blame(&mut self, trial: Trial, id: StateId, upset: Upset, passing: &[HintId]) -> Result<(), Halt> {
        let (session, lead) = (trial.session, trial.session.way_to(trial.graph(), id));
        let region = Region::along(session, &lead, &upset.solutions)?;
        let Some(id) = region.graph.find(trial.graph().words(id)) else { return Ok(()) };
        let subjects = Vec::from_iter(
            region
                .graph
                .ids()
                .filter(|&id| region.graph.value(id).most < UNREACHABLE && region.graph.phase(id) == Phase::Frontier),
        );
        let trial = Trial { region: &region, subjects: &subjects, ..trial };
        let before = self.alone.clone();
        self.try_each(trial, &session.game.script.select(passing).keeping(|kind| kind.cuts_no_optimum()))?;
        // These states are no part of the sample, so they are left out of the figures of a hint that passes.
        self.alone.iter_mut().zip(before).filter(|((_, now), _)| now.sound).for_each(|(now, before)| *now = before);
        if self.passing(passing) == passing {
            let verdict = match upset.culprit {
                Some(hint) => self.verdict_on(hint),
                None => self.verdict_on_all(passing),
            };
            let mut inquiry = Inquiry::new(trial, verdict);
            inquiry.accuse(id, || upset.fault);
            inquiry.finish();
        }
        Ok(())
    }
}

/// The states of the solutions; and the other expanded states, of which at most `unvalued` are neither settled nor known
/// to have a solution.
fn subjects(region: &Region, mut unvalued: usize) -> (Vec<StateId>, Vec<StateId>) {
    let (graph, on_solutions) = (&region.graph, region.solutions.iter().flatten().collect::<HashSet<_>>());
    let (first, mut others): (Vec<_>, Vec<_>) = graph.ids().partition(|id| on_solutions.contains(id));
    others.retain(|&id| {
        let is_valued = graph.value(id).is_exact() || graph.value(id).most < UNREACHABLE;
        graph.phase(id) == Phase::Expanded
            && (is_valued || unvalued.checked_sub(1).map(|left| unvalued = left).is_some())
    });
    (first, others)
}
