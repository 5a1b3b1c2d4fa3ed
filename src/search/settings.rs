//! What a caller chooses about a search.

use std::fmt;
use std::str::FromStr;

use super::{Keeper, SearchProgress, Weight};
use crate::diagnostic::{Error, ErrorKind};
use crate::model::{Cost, UNBOUNDED, UNREACHABLE};

/// A way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Starts with iterative deepening, and turns to the others where node counts say that they pay.
    #[default]
    Auto,
    /// Iterative deepening with a transposition table. It works in little memory and on every thread.
    Ida,
    /// A*. It keeps every state that it meets.
    AStar,
    /// Breadth-first search: uniform-cost where costs vary, and a visit to every state when maximising.
    Bfs,
    /// Beam searches of growing width. They prove a result only once a beam holds every state.
    Beam,
    /// Nested rollout policy adaptation. It proves a result only by meeting the bound of the start.
    Nrpa,
    /// Greedy best-first search, by the estimate or else the bound. It ends at its first solution.
    Greedy,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &'static [Self] =
        &[Self::Auto, Self::Ida, Self::AStar, Self::Bfs, Self::Beam, Self::Nrpa, Self::Greedy];

    /// The name used in options and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Ida => "ida",
            Self::AStar => "astar",
            Self::Bfs => "bfs",
            Self::Beam => "beam",
            Self::Nrpa => "nrpa",
            Self::Greedy => "greedy",
        }
    }
}

/// Which entry the transposition table gives up when both places for a new one are taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Replacement {
    /// The one that took less work to compute.
    #[default]
    Cheapest,
    /// Either, as the new state's hash falls.
    Random,
}

impl Replacement {
    /// Every policy.
    pub const ALL: &'static [Self] = &[Self::Cheapest, Self::Random];

    /// The name used in options and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cheapest => "cheapest",
            Self::Random => "random",
        }
    }
}

fn parse<T: Copy>(text: &str, what: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, Error> {
    all.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|&choice| name(choice)).collect();
        Error::new(ErrorKind::Usage, format!("there is no {what} `{text}`"))
            .with_help(format!("choose one of {}", names.join(", ")))
    })
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text, "algorithm", Self::ALL, Self::name)
    }
}

impl FromStr for Replacement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text, "replacement policy", Self::ALL, Self::name)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Display for Replacement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub algorithm: Algorithm,
    pub threads: usize,
    /// Bytes, for all that the search holds.
    pub memory: usize,
    /// The most nodes to expand.
    pub node_limit: Option<u64>,
    /// The first solution will do.
    pub any: bool,
    /// So will one that is within this factor of the optimum.
    pub weight: Weight,
    /// Whether iterative deepening uses a transposition table.
    pub table: bool,
    /// The most that the table may grow to, within `memory`.
    pub table_bytes: Option<usize>,
    pub replacement: Replacement,
    pub seed: u64,
    /// The cost of a solution that the caller has. Only better ones are sought.
    pub to_beat: Cost,
    /// A bound that is known already.
    pub proved: Cost,
    pub keeper: Option<&'a dyn Keeper>,
    /// Called every few milliseconds, from any thread.
    pub progress: Option<&'a (dyn Fn(SearchProgress) + Sync)>,
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Auto,
            threads: 1,
            memory: 1 << 30,
            node_limit: None,
            any: false,
            weight: Weight::ONE,
            table: true,
            table_bytes: None,
            replacement: Replacement::default(),
            seed: 0,
            to_beat: UNREACHABLE,
            proved: UNBOUNDED,
            keeper: None,
            progress: None,
        }
    }
}
