//! The library's face: compile a puzzle, load a level, search it, and replay the answer.

mod batch;
mod bundled;
pub(crate) mod check;
mod count;
mod graph;
pub(crate) mod long;
mod optima;
mod options;
pub(crate) mod pack;
mod play;
mod profile;
mod progress;
pub(crate) mod puzzle;
mod replay;
mod resources;
mod session;
mod shortcuts;
mod solution;
mod stages;
mod state;
pub(crate) mod subject;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod wording;

pub(crate) use crate::reference::{cost_of, end_cost};
pub use batch::{Labels, MoveTable, StateBatch};
pub(crate) use check::Coverage;
pub use check::Test;
pub use count::{Count, Counting};
pub use long::LongProof;
pub use optima::AllSolutions;
pub(crate) use optima::{BestMove, Optima};
pub use options::Options;
pub(crate) use options::TABLE;
pub(crate) use play::{PlayedGame, endless, pruned_by};
pub use profile::{Profile, ProfiledLine};
pub use progress::Progress;
pub use puzzle::Puzzle;
pub use replay::Replay;
pub(crate) use session::Session;
pub use solution::{Improvement, Pass, Solution, Stats, Status};
pub use state::{GameState, LegalMove};
pub use trace::{TracedMove, TracedStatement};
pub(crate) use wording::{amount, escaped, grouped, limit_name, plural, printable};
