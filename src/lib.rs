//! Describe a grid puzzle in a short script, and solve it with a proof.

mod bits;
mod diagnostic;
mod model;
mod search;
mod table;

mod level;
mod syntax;

mod ir;

mod engine;
mod reference;

pub use diagnostic::{Error, ErrorKind};
pub use engine::{Evaluator, Optimisation};
