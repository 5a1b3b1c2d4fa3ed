//! What the result of a part says of itself, and joining such results.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{Objective, Script};
use crate::level::Level;
use crate::solve::subject::Subject;
use crate::solve::{Options, Solution, Status};

const VERSION: u32 = 1;

/// The field `part` of a result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PartRecord {
    version: u32,
    /// From 1.
    pub number: usize,
    pub of: usize,
    /// It holds no solution better than the result's.
    pub finished: bool,
    /// If it holds an optimal solution, that is no better than this.
    bound: Option<i64>,
    objective: Objective,
    /// A digest of which part has which states, unless it was stopped before it had them.
    pub(super) split: Option<String>,
    #[serde(flatten)]
    subject: Subject,
}

impl PartRecord {
    pub(super) fn new(
        (number, of): (usize, usize),
        script: &Script,
        level: &Level,
        options: &Options,
    ) -> Result<Self, Error> {
        let (subject, objective) = (Subject::new(script, level, options)?, script.objective);
        Ok(Self { version: VERSION, number, of, finished: false, bound: None, objective, split: None, subject })
    }

    pub(super) fn place(&self) -> (usize, usize) {
        (self.number - 1, self.of)
    }

    /// Takes from a result all that would be a claim about the whole level.
    pub(super) fn mark(self, solution: &mut Solution) {
        let (finished, bound) = (solution.status.is_proved(), solution.bound.take());
        solution.status = if solution.value.is_some() { Status::Found } else { Status::Unknown };
        solution.part = Some(Self { finished, bound, ..self });
    }

    /// Lower is better.
    fn rank(&self, value: i64) -> i128 {
        if self.objective == Objective::BestScore { -i128::from(value) } else { value.into() }
    }

    fn difference(&self, other: &Self) -> Option<String> {
        let is_split_otherwise = self.split.as_ref().zip(other.split.as_ref()).is_some_and(|(own, other)| own != other);
        self.subject
            .difference(&other.subject)
            .or_else(|| (self.of != other.of).then(|| format!("a split into {} parts, not {}", self.of, other.of)))
            .or_else(|| is_split_otherwise.then(|| "a search that was split in another way".into()))
    }
}

/// The results of the parts of one search.
#[derive(Default)]
pub(crate) struct Merger {
    /// By number, the one that got furthest.
    parts: BTreeMap<usize, (PartRecord, Solution)>,
    /// The one with the best solution, and a record that has the split if any has.
    best: Option<(PartRecord, Solution)>,
}

impl Merger {
    pub fn add(&mut self, mut result: Solution) -> Result<(), Error> {
        let refuse = |message: String| Error::new(ErrorKind::Input, message);
        let part =
            result.part.take().ok_or_else(|| refuse("this is the result of a whole search, not of a part".into()))?;
        if part.version != VERSION {
            return Err(refuse(format!("this part has version {}, and needs a later gridply", part.version)));
        }
        if !(1..=part.of).contains(&part.number) || part.of > super::MOST_PARTS {
            return Err(refuse(format!("there is no part {} of {}", part.number, part.of)));
        }
        let (first, best) = self.best.get_or_insert_with(|| (part.clone(), result.clone()));
        if let Some(what) = part.difference(first) {
            return Err(refuse(format!("this part does not belong with those before it: it is of {what}")));
        }
        first.split = first.split.take().or_else(|| part.split.clone());
        if result.value.is_some_and(|value| best.value.is_none_or(|best| part.rank(value) < part.rank(best))) {
            *best = result.clone();
        }
        let progress = |part: &PartRecord| (part.finished, part.bound.map(|bound| part.rank(bound)));
        if self.parts.get(&part.number).is_none_or(|(kept, _)| progress(kept) < progress(&part)) {
            self.parts.insert(part.number, (part, result));
        }
        Ok(())
    }

    /// The numbers of the parts that are missing, and of those that are unfinished.
    pub fn lacking(&self) -> [Vec<usize>; 2] {
        let count = self.best.as_ref().map_or(0, |(first, _)| first.of);
        let missing = (1..=count).filter(|number| !self.parts.contains_key(number));
        [
            missing.collect(),
            self.parts.values().filter(|(part, _)| !part.finished).map(|(part, _)| part.number).collect(),
        ]
    }

    pub fn objective(&self) -> Option<Objective> {
        self.best.as_ref().map(|(first, _)| first.objective)
    }

    pub fn finish(self) -> Result<Solution, Error> {
        let [missing, unfinished] = self.lacking();
        let (first, mut whole) =
            self.best.ok_or_else(|| Error::new(ErrorKind::Input, "there are no parts to merge"))?;
        whole.status = match (missing.is_empty() && unfinished.is_empty(), whole.value) {
            (true, Some(_)) => Status::Optimal,
            (true, None) => Status::Unsolvable,
            (false, Some(_)) => Status::Found,
            (false, None) => Status::Unknown,
        };
        let bounds: Option<Vec<i64>> = unfinished.iter().map(|number| self.parts[number].0.bound).collect();
        let bounds = bounds.filter(|_| missing.is_empty());
        whole.bound =
            bounds.and_then(|bounds| bounds.into_iter().chain(whole.value).min_by_key(|&bound| first.rank(bound)));
        whole.stopped_by = unfinished.iter().find_map(|number| self.parts[number].1.stopped_by);
        whole.stats = Default::default();
        for (_, part) in self.parts.into_values() {
            let new: Vec<_> = part.hints.into_iter().filter(|hint| !whole.hints.contains(hint)).collect();
            whole.hints.extend(new);
            whole.left_out.extend(part.left_out);
            whole.stats.add(part.stats, first.objective == Objective::BestScore);
        }
        Ok(whole)
    }
}

impl Solution {
    /// Joins the results of the [parts](super::LongProof::part) of a search. That is a proof only if every part is there
    /// and has finished. A part of another script, level, hints or split is an error.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let mut merger = Merger::default();
        parts.into_iter().try_for_each(|part| merger.add(part))?;
        merger.finish()
    }
}
