//! Ending work early, on time or on request.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

/// The limit that ended some work before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit.
    Time,
    /// The node limit.
    Nodes,
    /// The memory limit.
    Memory,
    /// An [`Interrupt`], such as Ctrl-C.
    Interrupt,
}

/// A switch that stops work from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    flag: Arc<AtomicBool>,
    /// Triggering that one triggers this one too.
    parent: Option<Arc<Self>>,
}

impl Interrupt {
    /// A switch that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that holds this switch to stop with its best result so far.
    pub fn trigger(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`trigger`](Self::trigger) has been called.
    pub fn is_triggered(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parent.as_deref().is_some_and(Self::is_triggered)
    }

    /// A switch for a part of the work, which can be triggered without stopping the rest.
    pub(crate) fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }
}

/// The deadline and the interrupt of one piece of work. The default never stops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    deadline: Option<Instant>,
    interrupt: Interrupt,
}

impl Stop {
    /// The time limit counts from now.
    pub fn new(time_limit: Option<Duration>, interrupt: Interrupt) -> Self {
        Self { deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)), interrupt }
    }

    /// The time left, if there is a time limit.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Reads the clock, so call it only every so often.
    pub fn check(&self) -> Result<(), StopReason> {
        if self.interrupt.is_triggered() {
            Err(StopReason::Interrupt)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(StopReason::Time)
        } else {
            Ok(())
        }
    }
}
