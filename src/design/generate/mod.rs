//! New levels, made to order.
//!
//! Each level is the end of one *climb*: a series of small changes to a given level, of which the better are kept. A
//! climb has a seed and an amount of work of its own, so the levels do not depend on the number of threads.

mod climb;
mod genre;
pub(super) mod identity;
mod judge;
mod mutation;
mod roaming;
mod studio;
mod tally;

use std::time::Duration;

use serde::Serialize;

use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::StopReason;
use crate::solve::{Options, Puzzle};
use studio::Studio;
pub(crate) use tally::Headway;

const USUAL_TIME: Duration = Duration::from_secs(60);

/// What [`Puzzle::generate`] is to make. Start from [`Order::default`] and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Order {
    /// How many levels; ten by default.
    pub count: usize,
    /// Their width and height; by default those of the given levels.
    pub size: Option<(usize, usize)>,
    /// The least optimum.
    pub least: Option<i64>,
    /// The greatest optimum.
    pub most: Option<i64>,
    /// Each has exactly one optimal solution.
    pub unique: bool,
    /// Taking away any one piece changes the optimum, or breaks the rest of the order.
    pub minimal: bool,
    /// Settings, as in [`Options::set`], with each of which there is no solution.
    pub needs: Vec<(String, String)>,
    /// Moves that every solution holds, by their names or as they are written.
    pub uses: Vec<String>,
    /// Spend all the time on raising the optima.
    pub hardest: bool,
}

impl Default for Order {
    fn default() -> Self {
        let (needs, uses) = (Vec::new(), Vec::new());
        Self {
            count: 10,
            size: None,
            least: None,
            most: None,
            unique: false,
            minimal: false,
            needs,
            uses,
            hardest: false,
        }
    }
}

/// A level that meets an [`Order`], as `gridply generate --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MadeLevel {
    /// Its place in the pack, from 1.
    pub level: usize,
    /// The level as a file of its own, with its settings.
    pub text: String,
    /// The rows of its board.
    pub board: Vec<String>,
    /// The optimum.
    pub value: i64,
    /// The number of optimal solutions, in decimal digits, unless counting them was too much work.
    pub count: Option<String>,
    /// An optimal solution.
    pub moves: Vec<String>,
    /// What `text` reads as.
    #[serde(skip)]
    pub loaded: Level,
}

/// What [`Puzzle::generate`] made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MadePack {
    /// In order of rising value.
    pub levels: Vec<MadeLevel>,
    /// All of them as one file, each with its value as its title.
    pub text: String,
    /// How many candidates were tried.
    pub tried: u64,
    /// Why candidates were refused, and how many for each reason, the most first.
    pub refusals: Vec<(String, u64)>,
    /// The first of those that is a condition of the order itself, or else the very first.
    pub obstacle: Option<String>,
    /// The limit that left it with fewer levels than were ordered, or an interrupt.
    pub stopped_by: Option<StopReason>,
}

impl Puzzle {
    /// Makes levels like the `models` that meet an order. [`Options::time_limit`] is for all of them together, and a
    /// minute by default. The same [`Options::seed`] gives the same levels, unless time runs short.
    ///
    /// ```
    /// use gridply::{Level, Options, Order, Puzzle};
    ///
    /// let (puzzle, options) = (Puzzle::bundled("lights-out")?, Options::default());
    /// let models: Vec<Level> = puzzle.levels().cloned().collect();
    /// let mut order = Order::default();
    /// (order.count, order.least, order.most) = (3, Some(3), Some(5));
    /// for made in puzzle.generate(&models, &order, &options)?.levels {
    ///     assert!((3..=5).contains(&made.value));
    ///     assert_eq!(puzzle.solve(&made.loaded, &options)?.value, Some(made.value));
    /// }
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn generate(&self, models: &[Level], order: &Order, options: &Options) -> Result<MadePack, Error> {
        self.generate_showing(models, order, options, &|_| {})
    }

    /// `show` is called from any thread, after each candidate.
    pub(crate) fn generate_showing(
        &self,
        models: &[Level],
        order: &Order,
        options: &Options,
        show: &(dyn Fn(Headway) + Sync),
    ) -> Result<MadePack, Error> {
        let refusal = match (order.least, order.most) {
            _ if models.is_empty() => "there is no level to take as a model".into(),
            (Some(least), Some(most)) if least > most => format!("no optimum is at least {least} and at most {most}"),
            _ => {
                let options = Options { time_limit: options.time_limit.or(Some(USUAL_TIME)), ..options.clone() };
                return Studio::open(self, models, order, &options)?.make(show);
            }
        };
        Err(Error::new(ErrorKind::Usage, refusal))
    }
}
