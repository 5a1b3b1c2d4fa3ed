//! The result of a search, in the puzzle's own terms.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Options;
use super::long::PartRecord;
use crate::diagnostic::Error;
use crate::engine::Evaluator;
use crate::level::Level;
use crate::model::{Cost, Stop, StopReason, add_counts};
use crate::reference::{Game, State};
use crate::search::{Algorithm, SearchPhase, TableStats};

/// What a search found out about a level. It serialises to the JSON that `gridply solve --json` prints, and
/// can be read back from that, though then without the script that [`answer`](Self::answer) needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// What was found, and whether it is proved.
    pub status: Status,
    /// Why there is no solution, in the script's words, if a `prune` with a `because` rules out the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The number of moves, the cost or the score of `moves`; `None` if no solution was found.
    pub value: Option<i64>,
    /// No solution has a better value than this. `None` if there is no solution, or if no bound is known.
    pub bound: Option<i64>,
    /// The best solution found, in the script's notation. It has been replayed on the reference evaluator.
    pub moves: Vec<String>,
    /// The algorithm that finished the proof, or else the one that found `moves`.
    #[serde(serialize_with = "by_name", deserialize_with = "from_name")]
    pub algorithm: Algorithm,
    /// The fastest that ran. Under [`Evaluator::Auto`] that depends on how much levels of this shape have run before.
    #[serde(default, deserialize_with = "from_name")]
    pub evaluator: Evaluator,
    /// The limit that ended the search before a proof. A proof has one only if the script's `notation` was too slow
    /// for it; the moves are then written by their choices.
    pub stopped_by: Option<StopReason>,
    /// The hints that were at work, and `table` if the transposition table was allowed.
    pub hints: Vec<String>,
    /// The hints that it had to do without, each with the limit within which its tables could not be built.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub left_out: BTreeMap<String, StopReason>,
    /// Why the result may not be what the script's author expects, as when a limit ended the search inside one loop.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Error>,
    /// Set if only a part of the level was searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) part: Option<PartRecord>,
    /// How much work it took.
    pub stats: Stats,
    /// The start and the state after each move; none without a solution.
    #[serde(skip)]
    pub(crate) states: Vec<State>,
    /// Of each move. The last includes the end bonus.
    #[serde(skip)]
    pub(crate) costs: Vec<Cost>,
    /// `None` if the level was stopped while it loaded.
    #[serde(skip)]
    pub(crate) game: Option<Arc<Game>>,
    #[serde(skip)]
    pub(crate) stop: Stop,
}

/// What a search found, and whether it is proved. A proof rests on the hints that the result lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// A solution, and a proof that none is better.
    Optimal,
    /// A solution, but there may be a better one.
    Found,
    /// A proof that there is no solution.
    Unsolvable,
    /// Neither a solution nor a proof.
    Unknown,
}

/// The work of a search. The counts may change from one release to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stats {
    /// States whose moves were generated.
    pub expanded: u64,
    /// Moves tried.
    pub generated: u64,
    /// Time on the clock, from loading the level to the end of the search.
    pub seconds: f64,
    /// Processor time in that period, over all the threads of this level; 0 where the system does not tell.
    pub cpu_seconds: f64,
    /// Those of the expanded states that the engine left to the far slower reference evaluator.
    /// [`Puzzle::profile`](super::Puzzle::profile) says why.
    pub declined: u64,
    /// The passes of iterative deepening, an unfinished one included.
    pub passes: Vec<Pass>,
    /// All of `expanded` and `generated`, by the kind of work, in the order of its first use.
    pub phases: Vec<SearchPhase>,
    /// `expanded`, by the number of moves from the start.
    pub by_depth: Vec<u64>,
    /// The branches that each hint cut.
    pub cuts: BTreeMap<String, u64>,
    /// The work of the transposition table.
    pub table: TableStats,
    /// The most bytes that the search held at once.
    pub peak_bytes: usize,
    /// Each solution that was the best so far.
    pub solutions: Vec<Improvement>,
}

/// A solution that was better than all before it, and the work done until then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Improvement {
    /// Its number of moves, cost or score.
    pub value: i64,
    /// States whose moves were generated.
    pub expanded: u64,
    /// Moves tried.
    pub generated: u64,
}

/// One pass of iterative deepening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pass {
    /// The worst value looked for; `None` if any solution would do.
    pub threshold: Option<i64>,
    /// States whose moves were generated.
    pub expanded: u64,
    /// Moves tried.
    pub generated: u64,
}

impl Stats {
    /// Adds the work of a later run, or of another part. Passes with one threshold count as one.
    pub(super) fn add(&mut self, other: Self, maximising: bool) {
        for Improvement { value, expanded, generated } in other.solutions {
            if self.solutions.last().is_none_or(|best| if maximising { value > best.value } else { value < best.value })
            {
                let (expanded, generated) = (self.expanded + expanded, self.generated + generated);
                self.solutions.push(Improvement { value, expanded, generated });
            }
        }
        for pass in other.passes {
            match self.passes.iter_mut().rfind(|own| own.threshold == pass.threshold) {
                Some(own) => {
                    (own.expanded, own.generated) = (own.expanded + pass.expanded, own.generated + pass.generated)
                }
                None => self.passes.push(pass),
            }
        }
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.seconds += other.seconds;
        self.cpu_seconds += other.cpu_seconds;
        self.declined += other.declined;
        other.phases.into_iter().for_each(|phase| phase.add_to(&mut self.phases));
        add_counts(&mut self.by_depth, &other.by_depth);
        other.cuts.into_iter().for_each(|(hint, count)| *self.cuts.entry(hint).or_default() += count);
        self.table.add(other.table);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
    }
}

impl Status {
    /// The name used in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Found => "found",
            Self::Unsolvable => "unsolvable",
            Self::Unknown => "unknown",
        }
    }

    /// Whether the result is a proof, so that no further search can change it.
    pub fn is_proved(self) -> bool {
        matches!(self, Self::Optimal | Self::Unsolvable)
    }
}

impl Solution {
    /// The line that `gridply solve --brief` prints: the script's `answer`, or else the value or `unsolvable`. Where
    /// there may or may not be a solution, it is `unknown`.
    ///
    /// The script has what is left of the search's limits, and at least a second.
    pub fn answer(&self) -> Result<String, Error> {
        let (Some(game), false) = (&self.game, self.status == Status::Unknown) else { return Ok("unknown".into()) };
        let usual = || self.value.map_or("unsolvable".into(), |value| value.to_string());
        Ok(game.answer(self.value, &self.stop.with_grace())?.unwrap_or_else(usual))
    }

    /// For a level that was stopped while it loaded.
    pub(crate) fn unstarted(level: &Level, options: &Options, reason: StopReason) -> Self {
        Self {
            level: level.position,
            title: level.title.clone(),
            status: Status::Unknown,
            reason: None,
            value: None,
            bound: None,
            moves: Vec::new(),
            algorithm: options.algorithm,
            evaluator: Evaluator::Reference,
            stopped_by: Some(reason),
            hints: Vec::new(),
            left_out: BTreeMap::new(),
            warnings: Vec::new(),
            part: None,
            stats: Stats::default(),
            states: Vec::new(),
            costs: Vec::new(),
            game: None,
            stop: options.stop(),
        }
    }
}

fn by_name<S: Serializer>(algorithm: &Algorithm, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(algorithm.name())
}

fn from_name<'de, D: Deserializer<'de>, T: FromStr<Err = Error>>(deserializer: D) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(|error: Error| serde::de::Error::custom(error.message()))
}
