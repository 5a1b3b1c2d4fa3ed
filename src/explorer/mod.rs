//! The explorer: a page that plays a level and shows its tree, and what answers it. The page is in `web/`.
//!
//! An [`OpenLevel`] holds the graph of one level, and improves it a step at a time. The page copies that graph, as it
//! grows or all at once from an export. Nothing here listens, starts a thread or reads a file: a [`Host`] does.

mod describe;
mod export;
mod figures;
mod glyphs;
mod handlers;
mod labelled_graph;
mod open_level;
mod page;
mod passes;
mod playground;
mod project;
mod saved;
mod solver;
#[cfg(test)]
mod tests;
mod ways_back;
mod wire;

pub(crate) use export::export;
pub(crate) use handlers::{PageRequest, Reply, Site, handle};
pub(crate) use open_level::OpenLevel;
pub(crate) use page::POLICY;
pub use playground::Playground;
pub(crate) use project::{Host, MOST_LEVELS, Pack, Project};
pub(crate) use saved::saved;
pub(crate) use wire::Bundle;

use std::time::Duration;

use crate::model::Interrupt;
use crate::model::threads::lock;
use crate::solve::{Options, Session};

/// The most time for the work of one request.
const REQUEST_TIME: Duration = Duration::from_secs(5);

/// A session for one piece of work on one thread. Several may run at once, so each gets a share of the memory.
fn limited(session: &Session, time: Duration, interrupt: &Interrupt) -> Session {
    let mut session = session.clone();
    (session.options.threads, session.options.memory) = (1, session.options.memory / 4);
    session.stop = Options { time_limit: Some(time), interrupt: interrupt.clone(), ..session.options.clone() }.stop();
    session
}
