//! Counting states or move sequences, depth by depth.

use serde::Serialize;
use web_time::Instant;

use super::session::explain;
use super::{Options, Puzzle};
use crate::diagnostic::Error;
use crate::engine::Evaluator;
use crate::level::Level;
use crate::model::{Halt, StopReason};
use crate::search::{self, Counts};

/// What to count. Play goes on through goals, and no hint cuts anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Counting {
    /// Distinct states, by their distance in moves from the start.
    States,
    /// The same, where states that the script's `symmetry` hints turn into each other count as one.
    SymmetricStates,
    /// Sequences of moves, by their length. Where the game has cycles, only a depth or a limit ends this.
    Sequences,
}

/// The counts of a level. It serialises to the JSON that `gridply count --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// Whether nothing is missing, up to the depth that was asked for.
    pub complete: bool,
    /// The sum of `by_depth`.
    pub total: u64,
    /// From depth 0. Only finished depths are listed.
    pub by_depth: Vec<u64>,
    /// The limit that ended the counting.
    pub stopped_by: Option<StopReason>,
    /// The symmetries that applied on this level.
    pub hints: Vec<String>,
    /// The fastest that ran.
    pub evaluator: Evaluator,
    /// Time on the clock.
    pub seconds: f64,
}

impl Puzzle {
    /// Counts what can be reached from a level's start, in at most `depth` moves if that is given.
    pub fn count(
        &self,
        level: &Level,
        what: Counting,
        depth: Option<usize>,
        options: &Options,
    ) -> Result<Count, Error> {
        let (began, stop) = (Instant::now(), options.stop());
        let symmetric = what == Counting::SymmetricStates;
        let hints = options.hints(&self.script)?;
        let mut hints = self.script.select(&hints).keeping(|kind| symmetric && kind.merges_states());
        let mut evaluator = Evaluator::Reference;
        let counts = match self.load(level, options, &stop) {
            Ok(game) => {
                let relay = options.relay(level.position, &game);
                let settings = options.search_settings(&relay);
                let engine = self.engine(game.clone(), &hints, options);
                hints = engine.hints().to_vec();
                let counts = match what {
                    Counting::Sequences => {
                        search::count_sequences(&engine, &settings, &stop, depth.unwrap_or(usize::MAX))
                    }
                    _ => search::count(&engine, &settings, &stop, depth, symmetric),
                };
                evaluator = engine.log().read().fastest;
                counts.map_err(|failure| explain(&engine, failure))?
            }
            Err(Halt::Stopped(reason)) => Counts { by_depth: Vec::new(), complete: false, stopped_by: Some(reason) },
            Err(Halt::Failed(error)) => return Err(error),
        };
        Ok(Count {
            level: level.position,
            title: level.title.clone(),
            complete: counts.complete,
            total: counts.by_depth.iter().sum(),
            by_depth: counts.by_depth,
            stopped_by: counts.stopped_by,
            hints: hints.iter().map(|hint| self.script.hints[hint.index()].name.clone()).collect(),
            evaluator,
            seconds: began.elapsed().as_micros() as f64 / 1e6,
        })
    }
}
