//! What a caller chooses: parameters, limits, the algorithm and the hints.

use std::time::Duration;

use super::progress::Watcher;
use super::resources;
use crate::diagnostic::{Error, ErrorKind, nearest};
use crate::engine::{Cache, Evaluator, Optimisation, Tuning};
use crate::ir::{HintId, Script};
use crate::model::{Interrupt, Stop};
use crate::search::{Algorithm, Replacement, SearchProgress, Settings, Weight};

/// The name by which the transposition table is switched and listed, as if it were a hint.
pub(crate) const TABLE: &str = "table";

/// How to work on a level. Start from [`Options::default`] and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Values for the script's parameters, by name. They win over those of the level.
    pub set: Vec<(String, String)>,
    /// The most time to spend on one level.
    pub time_limit: Option<Duration>,
    /// The most states to expand in one search.
    pub node_limit: Option<u64>,
    /// The most bytes to hold. By default 2 GiB, or half of the memory of the machine or the container if that is less.
    pub memory: usize,
    /// The threads of one search. By default one for each core.
    pub threads: usize,
    /// The way to search.
    pub algorithm: Algorithm,
    /// Stop at the first solution, with no attempt to prove it best.
    pub any: bool,
    /// Stop at a solution that is proved to be within this factor of the optimum: from 1, the default, to 1000.
    /// [`Algorithm::AStar`] and [`Algorithm::Ida`] multiply their bounds by it, when they minimise.
    pub weight: f64,
    /// Optional hints to switch on.
    pub with: Vec<String>,
    /// Hints to switch off. `table` names the transposition table.
    pub without: Vec<String>,
    /// The seed of the algorithms that draw random numbers.
    pub seed: u64,
    /// What runs the rules. It changes no answer.
    pub evaluator: Evaluator,
    /// Optimisations of the engine to switch off. They change no answer.
    pub disabled: Vec<Optimisation>,
    /// Stops the work from another thread.
    pub interrupt: Interrupt,
    /// Where large tables of abstractions are kept between runs. By default [`Cache::usual`].
    pub cache: Option<Cache>,
    /// It has a share of a pack's limits, and is run again with all of them if one stops it.
    pub(crate) is_share: bool,
    pub(crate) table_bytes: Option<usize>,
    pub(crate) replacement: Replacement,
    pub(crate) watcher: Option<Watcher>,
    /// Is told why native code does not run, if that was asked for.
    pub(crate) on_fallback: Option<fn(&str)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            set: Vec::new(),
            time_limit: None,
            node_limit: None,
            memory: *resources::MEMORY,
            threads: *resources::CORES,
            algorithm: Algorithm::default(),
            any: false,
            weight: 1.0,
            with: Vec::new(),
            without: Vec::new(),
            seed: 0,
            evaluator: Evaluator::default(),
            disabled: Vec::new(),
            interrupt: Interrupt::new(),
            cache: resources::CACHE.clone(),
            is_share: false,
            table_bytes: None,
            replacement: Replacement::default(),
            watcher: None,
            on_fallback: None,
        }
    }
}

impl Options {
    /// The time limit counts from this call.
    pub(crate) fn stop(&self) -> Stop {
        // However little memory is allowed, that is enough for the usual moves of the largest board.
        const LEAST_ROOM: usize = 20 << 20;
        let mut stop = Stop::new(self.time_limit, self.interrupt.clone());
        stop.room = Some(LEAST_ROOM.max(self.memory / 4));
        stop
    }

    pub(crate) fn tuning(&self) -> Tuning {
        Tuning { evaluator: self.evaluator, disabled: self.disabled.clone() }
    }

    pub(crate) fn fallback_warning(&self) -> Option<fn(&str)> {
        self.on_fallback.filter(|_| self.evaluator == Evaluator::Native)
    }

    pub(crate) fn uses_table(&self) -> bool {
        !self.without.iter().any(|name| name == TABLE)
    }

    pub(crate) fn search_settings<'a>(&self, progress: &'a (dyn Fn(SearchProgress) + Sync)) -> Settings<'a> {
        Settings {
            algorithm: self.algorithm,
            threads: self.threads.max(1),
            memory: self.memory,
            node_limit: self.node_limit,
            any: self.any,
            weight: Weight::new(self.weight).unwrap_or(Weight::ONE),
            table: self.uses_table(),
            table_bytes: self.table_bytes,
            replacement: self.replacement,
            seed: self.seed,
            progress: self.watcher.is_some().then_some(progress),
            ..Settings::default()
        }
    }

    /// The hints that are switched on.
    pub(crate) fn hints(&self, script: &Script) -> Result<Vec<HintId>, Error> {
        let names = || script.hints.iter().map(|hint| hint.name.as_str()).chain([TABLE]);
        if let Some(name) = self.with.iter().chain(&self.without).find(|name| names().all(|known| known != *name)) {
            let help = match nearest(name, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
            };
            return Err(Error::new(ErrorKind::Usage, format!("there is no hint called `{name}`")).with_help(help));
        }
        if let Some(name) = self.with.iter().find(|name| self.without.contains(name)) {
            return Err(Error::new(ErrorKind::Usage, format!("the hint `{name}` is switched both on and off")));
        }
        let on = script.hints.iter().zip(0..).filter(|(hint, _)| {
            if hint.optional { self.with.contains(&hint.name) } else { !self.without.contains(&hint.name) }
        });
        Ok(on.map(|(_, index)| HintId(index)).collect())
    }
}
