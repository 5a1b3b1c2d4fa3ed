//! How a level looks, worked out from any script and a few of its moves. The explorer and SVG strips both draw this.

mod frame;
mod habits;
mod kit;
mod look;
mod paint;
mod svg;
#[cfg(test)]
mod tests;

pub(crate) use frame::Frame;
pub(crate) use habits::Habits;
pub(crate) use kit::Kit;
#[cfg(feature = "explorer")]
pub(crate) use kit::Tile;
pub(crate) use svg::strip;

use crate::ir::ColourId;
use crate::reference::Game;
use look::Look;

/// The colour of each cell of each layer.
pub(crate) type Layers = [Vec<ColourId>];

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Scene {
    pub frame: Frame,
    /// By colour.
    pub looks: Vec<Look>,
}

impl Scene {
    /// `board` says which cells are part of it.
    pub fn new(kit: &Kit, board: Vec<bool>, habits: &Habits) -> Self {
        Self { frame: Frame::new(kit, board, habits), looks: look::choose(kit, habits) }
    }

    pub fn of(game: &Game) -> Self {
        Self::new(&Kit::of(&game.script), game.board.iter().by_vals().collect(), &Habits::of(game))
    }
}
