//! Describe a deterministic grid puzzle in a short script, and solve it with a proof.
//!
//! A [`Puzzle`] is a compiled script. It reads [`Level`]s, and [solves](Puzzle::solve), [counts](Puzzle::count),
//! [replays](Puzzle::replay) and [draws the move trees](Puzzle::tree) of them under some [`Options`]. It also
//! [solves whole packs](Puzzle::solve_many), and [starts](Puzzle::start) a [`GameState`] to play from move by move, or
//! in a [`StateBatch`]. It [makes](Puzzle::generate) and [measures](Puzzle::analyse) levels, and a [`Lab`] audits and
//! compares its hints.
//!
//! ```
//! use gridply::{Options, Puzzle, Status};
//!
//! let script = r#"
//! tile peg = "o"
//! empty hole = "."
//! move jump(d in orthogonal) { along d: peg peg hole -> hole hole peg }
//! goal size(peg) == 1
//! "#;
//! let puzzle = Puzzle::compile("pegs.puzzle", script)?;
//! for level in puzzle.read_levels("row.txt", "oo.o\n".as_bytes()) {
//!     let (level, options) = (level?, Options::default());
//!     let solution = puzzle.solve(&level, &options)?;
//!     assert_eq!((solution.status, solution.value), (Status::Optimal, Some(2)));
//!     assert!(puzzle.replay(&level, &solution.moves.join(" "), &options)?.solved);
//! }
//! # Ok::<(), gridply::Error>(())
//! ```
//!
//! # Features
//!
//! All are on by default, and the library needs none of them.
//!
//! - `native` compiles long searches to machine code.
//! - `cli` builds the `gridply` command, with its language server.
//! - `explorer` adds its browser explorer.

#![warn(missing_docs)]
// Some of the core serves only a front end. The default build is the one that looks for dead code.
#![cfg_attr(not(feature = "explorer"), allow(dead_code, unused_imports))]

mod bits;
mod diagnostic;
mod model;
mod search;
mod space;
mod table;

mod level;
mod syntax;

mod ir;

mod engine;
mod reference;

mod design;
mod drawing;
mod lab;
mod solve;
mod tree;

#[cfg(feature = "cli")]
mod cli;
// The handlers must go on compiling for a browser.
#[cfg(any(feature = "explorer", target_family = "wasm"))]
mod explorer;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "explorer")]
mod server;

#[cfg(feature = "cli")]
pub use cli::{run_command, run_command_line};
pub use design::{AtLeast, LevelAnalysis, MadeLevel, MadePack, Order};
pub use diagnostic::{Error, ErrorKind, Severity};
pub use engine::{Cache, CachedTable, Evaluator, Optimisation};
#[cfg(any(feature = "explorer", target_family = "wasm"))]
pub use explorer::Playground;
pub use lab::suggest::{Suggestion, Suggestions};
pub use lab::{Bound, Check, Comparison, Counterexample, Lab, Observer, Position, Pruner, Run, Tightness, Verdict};
pub use level::Level;
pub use model::{Interrupt, StopReason};
pub use search::{Algorithm, SearchPhase, TableStats};
pub use solve::{
    AllSolutions, Count, Counting, GameState, Improvement, Labels, LegalMove, LongProof, MoveTable, Options, Pass,
    Profile, ProfiledLine, Progress, Puzzle, Replay, Solution, StateBatch, Stats, Status, Test, TracedMove,
    TracedStatement,
};
pub use tree::{Edge, Fate, Node, NodeStatus, SearchPass, Tree, TreeFormat, TreeOptions, View, Visit};
