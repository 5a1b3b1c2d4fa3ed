//! The graph of many states, with what is proved of their values. Like a search, it knows only the model's trait.
//!
//! A [`StateGraph`] grows from given states, by a model's moves or by moves that the caller made. Each state has an
//! [`Interval`] that holds its least cost to a solution, and [`StateGraph::propagate`] narrows those along the moves.

mod graph;
mod growth;
mod leased;
mod propagation;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use graph::{Link, Phase, StateGraph, StateId};
pub(crate) use growth::Grower;
pub(crate) use leased::LeasedVec;
pub(crate) use propagation::{Interval, Obstacle, extend};

use crate::model::Cost;

/// Whether the game goes on in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Open,
    /// With the cost of the end bonus.
    Solved(Cost),
    Dead(DeadEnd),
}

/// Why a game is over and not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeadEnd {
    Lost,
    OutOfMoves,
    NoMoves,
}
