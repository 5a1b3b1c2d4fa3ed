//! Move trees: growing them, valuing their nodes, writing them and reading them back.

mod all;
mod best;
mod builder;
mod document;
mod outline;
mod read;
mod search;
mod write;

pub use document::{Edge, Node, NodeStatus, Tree, View};
pub use search::{Fate, SearchPass, Visit};
pub use write::TreeFormat;

use crate::diagnostic::Error;
use crate::level::Level;
use crate::solve::{Options, Puzzle, Session};

/// Which part of a level's moves a [`Tree`] is to hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TreeOptions {
    /// By default [`View::Best`] if the level has a solution, and otherwise [`View::All`].
    pub view: Option<View>,
    /// The most moves from the start.
    pub depth: Option<usize>,
    /// The most nodes; 100,000 by default.
    pub max_nodes: usize,
}

impl Default for TreeOptions {
    fn default() -> Self {
        Self { view: None, depth: None, max_nodes: 100_000 }
    }
}

impl Puzzle {
    /// Grows a level's move tree.
    pub fn tree(&self, level: &Level, shape: &TreeOptions, options: &Options) -> Result<Tree, Error> {
        Session::open(self, level, options)?.tree(shape)
    }
}

impl Session {
    pub fn tree(&self, shape: &TreeOptions) -> Result<Tree, Error> {
        match shape.view {
            Some(View::All) => return all::grow(self, shape, None),
            Some(View::Search) => return search::grow(self, shape),
            Some(View::Best) | None => {}
        }
        let solution = self.solve()?;
        if shape.view.is_none() && solution.value.is_none() {
            return all::grow(self, shape, Some(&solution));
        }
        best::grow(self, shape, &solution)
    }
}
