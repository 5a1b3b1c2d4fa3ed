//! Describe a grid puzzle in a short script, and solve it with a proof.

mod diagnostic;
mod model;
mod search;
mod table;

mod level;
mod syntax;

mod ir;

mod reference;

pub use diagnostic::{Error, ErrorKind};
