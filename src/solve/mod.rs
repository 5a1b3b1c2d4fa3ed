//! The library's face: compile a puzzle, load a level, search it, and replay the answer.

mod bundled;
mod check;
mod count;
mod machine;
mod optima;
mod options;
mod play;
mod puzzle;
mod replay;
mod session;
mod solution;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod trace;
mod words;

#[cfg(feature = "cli")]
pub(crate) use check::Survey;
#[cfg(feature = "explorer")]
pub(crate) use check::solution_without;
pub use check::{Check, Test};
pub use count::{Count, Counting};
pub use optima::AllSolutions;
pub(crate) use optima::Optima;
pub use options::Options;
pub(crate) use options::TABLE;
#[cfg(feature = "cli")]
pub(crate) use options::Watcher;
pub(crate) use play::{cost_of, end_cost, endless, pruned_by};
pub use puzzle::Puzzle;
#[cfg(feature = "cli")]
pub(crate) use puzzle::unreadable;
pub use replay::Replay;
#[cfg(feature = "cli")]
pub(crate) use replay::Turn;
pub(crate) use session::Session;
pub use solution::{Pass, Solution, Stats, Status};
#[cfg(feature = "cli")]
pub(crate) use trace::Frame;
pub(crate) use words::{amount, grouped, limit_name, plural, printable};
