//! Ending work early, on time or on request.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::diagnostic::Error;

/// Far more than one move or one `answer` of an ordinary script takes, on the largest board.
pub(crate) const GRACE: Duration = Duration::from_secs(1);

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

/// A switch that is triggered by setting the flag, as a signal handler can.
impl From<Arc<AtomicBool>> for Interrupt {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, parent: None }
    }
}

/// The deadline and the interrupt of one piece of work. The default never stops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    deadline: Option<Instant>,
    interrupt: Interrupt,
    /// Nothing stops the work before then.
    reprieve: Option<Instant>,
    /// Moves are wanted without their `notation`, which has proved too slow.
    pub skips_notation: bool,
    /// The most bytes for the moves of one state, which are all made before any budget hears of them.
    pub room: Option<usize>,
    /// Shared by all that stem from one stop.
    stall: Arc<OnceLock<Error>>,
}

impl Stop {
    /// The time limit counts from now.
    pub fn new(time_limit: Option<Duration>, interrupt: Interrupt) -> Self {
        Self { deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)), interrupt, ..Self::default() }
    }

    /// The same limits for a step that puts a result into words, which has [`GRACE`] even if they have been reached.
    pub fn with_grace(&self) -> Self {
        self.with_at_least(GRACE)
    }

    pub fn with_at_least(&self, time: Duration) -> Self {
        Self { reprieve: Instant::now().checked_add(time), ..self.clone() }
    }

    /// The same, but over after `time` at the latest.
    pub fn within(&self, time: Option<Duration>) -> Self {
        let sooner = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline: self.deadline.into_iter().chain(sooner).min(), ..self.clone() }
    }

    /// The same, but over after this part of the time that is left.
    pub fn share(&self, part: f64) -> Self {
        self.within(self.remaining().map(|time| time.mul_f64(part.min(1.0))))
    }

    /// The time left, if there is a time limit.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Keeps the first warning of a loop inside which the work was stopped.
    pub fn note_stall(&self, warning: Error) {
        self.stall.get_or_init(|| warning);
    }

    /// The same, for work on the side, whose stalls are not to be told.
    pub fn blaming_no_loop(self) -> Self {
        Self { stall: Arc::default(), ..self }
    }

    pub fn stall(&self) -> Option<&Error> {
        self.stall.get()
    }

    pub fn check_room(&self, bytes: usize) -> Result<(), StopReason> {
        if self.room.is_some_and(|room| bytes > room) { Err(StopReason::Memory) } else { Ok(()) }
    }

    /// Reads the clock, so call it only every so often.
    pub fn check(&self) -> Result<(), StopReason> {
        if self.reprieve.is_some_and(|end| Instant::now() < end) {
            Ok(())
        } else if self.interrupt.is_triggered() {
            Err(StopReason::Interrupt)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(StopReason::Time)
        } else {
            Ok(())
        }
    }
}
