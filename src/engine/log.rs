//! Which evaluators did a search's work, as its models report when they end.

use std::sync::Mutex;

use serde::{Serialize, Serializer};

use super::Evaluator;
use super::profile::Sampler;
use crate::model::threads::lock;

#[derive(Clone, Debug)]
pub(crate) struct EvaluatorUse {
    pub fastest: Evaluator,
    /// States that the engine left to the reference evaluator.
    pub declined: u64,
    /// Why native code did not run where it was due.
    pub fallback: Option<String>,
}

/// Shared by the engines of one piece of work.
#[derive(Default)]
pub(crate) struct EvaluatorLog {
    so_far: Mutex<EvaluatorUse>,
    /// Is told why native code does not run.
    warn: Option<fn(&str)>,
    /// With one, models run marked programs.
    pub sampler: Option<Sampler>,
}

impl Default for EvaluatorUse {
    /// The reference evaluator loads every level.
    fn default() -> Self {
        Self { fastest: Evaluator::Reference, declined: 0, fallback: None }
    }
}

impl EvaluatorLog {
    pub fn new(warn: Option<fn(&str)>, sampler: Option<Sampler>) -> Self {
        Self { so_far: Mutex::default(), warn, sampler }
    }

    pub fn read(&self) -> EvaluatorUse {
        lock(&self.so_far).clone()
    }

    pub(super) fn ran(&self, evaluator: Evaluator) {
        let mut so_far = lock(&self.so_far);
        if so_far.fastest != Evaluator::Native {
            so_far.fastest = evaluator;
        }
    }

    pub(super) fn declined(&self, states: u64) {
        lock(&self.so_far).declined += states;
    }

    pub(super) fn fell_back(&self, reason: &str) {
        if lock(&self.so_far).fallback.replace(reason.to_owned()).as_deref() != Some(reason) {
            self.warn.inspect(|warn| warn(reason));
        }
    }
}

/// As its [name](Evaluator::name).
impl Serialize for Evaluator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
