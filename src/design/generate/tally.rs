//! What the climbs have made so far, and why their candidates were refused.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::identity::Identity;
use super::judge::Flaw;
use super::{MadeLevel, MadePack, Order};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Dialect;
use crate::model::StopReason;
use crate::solve::{Puzzle, amount};

/// How far an order has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Headway {
    pub made: usize,
    pub tried: u64,
    /// The greatest optimum of any candidate.
    pub highest: Option<i64>,
}

pub(super) struct Tally<'a> {
    order: &'a Order,
    headway: Headway,
    /// Those of the given levels, and of `levels`.
    taken: HashSet<Identity>,
    /// From the climbs before number `next`, in their order, so that it does not matter which thread ends first.
    levels: Vec<MadeLevel>,
    next: usize,
    later: BTreeMap<usize, Option<(Identity, MadeLevel)>>,
    /// By whether it is no condition of the order, and by its wording.
    refusals: BTreeMap<(bool, String), u64>,
    /// Of the script's last refusal.
    example: Option<String>,
    failure: Option<Error>,
}

impl<'a> Tally<'a> {
    pub fn new(order: &'a Order, taken: HashSet<Identity>) -> Self {
        let (levels, later, refusals) = Default::default();
        Self {
            order,
            headway: Headway::default(),
            taken,
            levels,
            next: 0,
            later,
            refusals,
            example: None,
            failure: None,
        }
    }

    pub fn note(&mut self, value: Option<i64>, flaw: Option<&Flaw>) -> Headway {
        self.headway.tried += 1;
        self.headway.highest = self.headway.highest.max(value);
        flaw.into_iter().for_each(|flaw| self.refuse(flaw));
        self.headway
    }

    fn refuse(&mut self, flaw: &Flaw) {
        let reason = match flaw {
            Flaw::Script(error) => {
                self.example = Some(error.message().to_owned());
                self.failure = self.failure.take().or((error.kind() == ErrorKind::Internal).then(|| error.clone()));
                SCRIPT_REFUSES.into()
            }
            Flaw::Condition(condition) => format!("`generate require {condition}` does not hold"),
            Flaw::Unlike => "it is unlike the given levels".into(),
            Flaw::TooHard => "it is too hard for its share of the time".into(),
            Flaw::Unsolvable => "it has no solution".into(),
            Flaw::Solved => "it is over before it begins".into(),
            Flaw::Below(least) => format!("its optimum is below {least}"),
            Flaw::Above(most) => format!("its optimum is above {most}"),
            Flaw::Ambiguous(_) => "it has several optimal solutions".into(),
            Flaw::Needless(setting, _) => format!("it has a solution with {setting}"),
            Flaw::Avoidable(name) => format!("it has a solution without `{name}`"),
            Flaw::Idle => "it has an idle piece that it cannot do without".into(),
            Flaw::Repeat => "it is the same as another level".into(),
        };
        let is_basic = matches!(
            flaw,
            Flaw::Script(_) | Flaw::Condition(_) | Flaw::Unlike | Flaw::Unsolvable | Flaw::Solved | Flaw::TooHard
        );
        *self.refusals.entry((is_basic, reason)).or_default() += 1;
    }

    pub fn end_climb(&mut self, number: usize, found: Result<Option<(Identity, MadeLevel)>, Error>) {
        let found = found.unwrap_or_else(|error| {
            self.failure.get_or_insert(error);
            None
        });
        self.later.insert(number, found);
        while let Some(found) = self.later.remove(&self.next) {
            self.next += 1;
            let Some((identity, made)) = found.filter(|_| !self.is_done()) else { continue };
            if self.taken.insert(identity) { self.levels.push(made) } else { self.refuse(&Flaw::Repeat) }
        }
        self.headway.made = self.order.count.min(self.levels.len() + self.later.values().flatten().count());
    }

    pub fn is_done(&self) -> bool {
        let cannot_be_beaten = |made: &&MadeLevel| !self.order.hardest || Some(made.value) == self.order.most;
        self.failure.is_some() || self.levels.iter().filter(cannot_be_beaten).count() >= self.order.count
    }

    pub fn pack(&mut self, puzzle: &Puzzle, is_interrupted: bool) -> Result<MadePack, Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut levels = std::mem::take(&mut self.levels);
        levels.sort_by_key(|made| made.value);
        levels.drain(..levels.len().saturating_sub(self.order.count));
        levels.iter_mut().zip(1..).for_each(|(made, place)| (made.level, made.loaded.position) = (place, place));
        let comment = if puzzle.script.format.dialects.contains(&Dialect::Xsb) { ";" } else { "//" };
        let titled =
            |made: &MadeLevel| format!("{comment} {}\n{}", amount(puzzle.script.objective, made.value), made.text);

        let word = |reason: &String| match &self.example {
            Some(example) if reason == SCRIPT_REFUSES => format!("{reason}, as in: {example}"),
            _ => reason.clone(),
        };
        let obstacle =
            self.refusals.iter().min_by_key(|&(key, count)| (key.0, Reverse(count))).map(|(key, _)| word(&key.1));
        let mut refusals: Vec<_> = self.refusals.iter().map(|(key, &count)| (word(&key.1), count)).collect();
        refusals.sort_by_key(|&(_, count)| Reverse(count));
        let is_short = levels.len() < self.order.count;
        Ok(MadePack {
            text: levels.iter().map(titled).collect::<Vec<_>>().join("\n"),
            levels,
            tried: self.headway.tried,
            refusals,
            obstacle,
            stopped_by: if is_interrupted { Some(StopReason::Interrupt) } else { is_short.then_some(StopReason::Time) },
        })
    }
}

const SCRIPT_REFUSES: &str = "the script refuses it";
