//! Testing hints against values that rest on none. The engine works those out; the reference evaluates the claims.

mod duel;
mod effort;
mod kinds;
mod known;
mod level;
mod region;
mod scouting;
mod together;
mod trial;
mod verdict;

use fastrand::Rng;
pub use verdict::{Counterexample, Tightness, Verdict};

use super::Lab;
use super::extension::Extension;
use crate::diagnostic::Error;
use crate::ir::{HintId, HintKind};
use crate::level::Level;
use crate::model::{Halt, StopReason, UNREACHABLE};
use crate::solve::{Options, Session, TABLE};
use crate::space::StateId;
use known::KnownSolutions;
use region::Region;

/// The most states of a level that is exhausted, by default: room for the 181,440 of the eight puzzle.
const USUAL_ROOM: u64 = 250_000;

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
    /// Those of them of which no solution is known.
    pub unsolved: usize,
    pub known: KnownSolutions,
    /// Each hint is tested alone, and no more.
    pub skips_together: bool,
}

/// Whether the level has few states, and no solution.
pub(super) fn is_plainly_hopeless(session: &Session) -> Result<bool, Halt> {
    const FEW_STATES: usize = 2000;
    Ok(Region::explore(session, [&session.start], FEW_STATES)?.graph.value(StateId::START).least == UNREACHABLE)
}

fn kind_of(lab: &Lab, hint: HintId) -> HintKind {
    match lab.extension(hint) {
        Some(Extension::Bound(_)) => HintKind::Bound,
        _ => lab.puzzle.script.hints[hint.index()].kind(),
    }
}

impl<'a> Auditor<'a> {
    /// An audit of every hint that the options do not switch off by name.
    pub fn new(lab: &'a Lab, options: &Options) -> Result<Self, Error> {
        let script = &lab.puzzle.script;
        options.hints(script)?;
        let hints = (0..).map(HintId).zip(&script.hints).filter(|(_, hint)| !options.without.contains(&hint.name));
        let alone = hints.map(|(id, hint)| (id, Verdict::new(&hint.name, kind_of(lab, id).keyword()))).collect();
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
            unsolved: 0,
            known: KnownSolutions::default(),
            skips_together: false,
        })
    }

    /// An error is the level's or the rules', never a hint's. The audit can go on after one.
    pub fn add(&mut self, level: &Level) -> Result<(), Error> {
        let audited = Session::open(&self.lab.puzzle, level, &self.options).and_then(|session| {
            let applies = |&hint: &HintId| {
                !kind_of(self.lab, hint).merges_states() || !kinds::symmetry::maps(&session.engine, hint).is_empty()
            };
            let hints: Vec<HintId> = self.alone.iter().map(|(hint, _)| *hint).filter(applies).collect();
            let known = self.known.of(&session, level)?;
            self.level_and_shortcuts(&session, &hints, known)
        });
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

    /// Those of some hints that have not been refuted.
    fn passing(&self, hints: &[HintId]) -> Vec<HintId> {
        let passing = self.alone.iter().filter(|(hint, verdict)| verdict.sound && hints.contains(hint));
        passing.map(|(hint, _)| *hint).collect()
    }

    fn verdict_on(&mut self, hint: HintId) -> &mut Verdict {
        &mut self.alone.iter_mut().find(|(id, _)| *id == hint).expect("only audited hints are tested").1
    }

    fn verdict_on_all(&mut self, hints: &[HintId]) -> &mut Verdict {
        let place = self.together.iter().position(|(known, _)| known == hints).unwrap_or_else(|| {
            self.together.push((hints.to_vec(), Verdict::new(together::NAME, "together")));
            self.together.len() - 1
        });
        &mut self.together[place].1
    }

    /// One for each hint, and then one for the passing hints together, if any were searched with.
    pub fn verdicts(self) -> Vec<Verdict> {
        let is_sound = |hint: &HintId| self.alone.iter().any(|(id, verdict)| id == hint && verdict.sound);
        let is_whole = self.alone.iter().all(|(_, verdict)| verdict.exhaustive && verdict.sound);
        // A search that went wrong with a false hint says nothing against the others.
        let telling = self.together.into_iter().filter(|(hints, verdict)| verdict.sound || hints.iter().all(is_sound));
        let together = telling.map(|(_, verdict)| verdict).reduce(Verdict::joined);
        let mut together = together.filter(|_| self.alone.iter().any(|(_, verdict)| verdict.sound));
        together.iter_mut().for_each(|verdict| verdict.exhaustive &= is_whole);
        let verdicts = self.alone.into_iter().map(|(_, verdict)| verdict).chain(together);
        verdicts.map(|verdict| verdict.finished(self.stopped_by)).collect()
    }
}
