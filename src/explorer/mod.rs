//! The explorer: a page that plays a level and shows its tree, and the server behind it. The page is in `web/`.
//!
//! A [`study::Study`] holds the graph of one level and improves it in the background. The page copies that graph,
//! from the server as it grows or all at once from an export.

mod census;
mod export;
mod glance;
mod glyphs;
mod graph;
mod handlers;
mod page;
mod passes;
mod project;
mod rules;
mod saved;
mod server;
mod study;
#[cfg(test)]
mod tests;
mod wire;
mod worker;

pub(crate) use export::export;
pub(crate) use page::standalone;
pub(crate) use project::{MOST_LEVELS, Pack, Project};
pub(crate) use saved::saved;
pub(crate) use server::{Server, Site};

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::model::{Interrupt, Stop};
use crate::solve::Session;

/// The most time for the work of one request.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// The evaluators recurse as deep as a script nests.
const STACK_BYTES: usize = 16 << 20;

/// A panic ends one request or one worker; what it leaves behind is still worth showing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A session for one piece of work on one thread. Several may run at once, so each gets a share of the memory.
fn limited(session: &Session, time: Duration, interrupt: &Interrupt) -> Session {
    let mut session = session.clone();
    session.stop = Stop::new(Some(time), interrupt.clone());
    (session.options.threads, session.options.memory) = (1, session.options.memory / 4);
    session
}
