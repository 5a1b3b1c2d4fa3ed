//! The plain evaluator: cell by cell, sharing no kernel with the engine. It defines what a script means.

mod value;

pub(crate) use value::{Cell, CellSet, Ending, Grid, State, Text, TextPart, Value};
