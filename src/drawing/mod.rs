//! How a level looks, worked out from any script and a few of its moves. The explorer and SVG strips both draw this.

mod behaviour;
mod frame;
mod look;
mod paint;
mod svg;
#[cfg(test)]
mod tests;
pub(crate) mod tileset;

pub(crate) use behaviour::Behaviour;
pub(crate) use frame::BoardFrame;

use crate::ir::ColourId;
use crate::reference::Game;
use crate::solve::{GameState, Replay};
use look::Look;
use tileset::Tileset;

/// The colour of each cell of each layer.
pub(crate) type Layers = [Vec<ColourId>];

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Scene {
    pub frame: BoardFrame,
    /// By colour.
    pub looks: Vec<Look>,
}

impl Scene {
    /// `board` says which cells are part of it.
    pub fn new(tileset: &Tileset, board: Vec<bool>, behaviour: &Behaviour) -> Self {
        Self { frame: BoardFrame::new(tileset, board, behaviour), looks: look::choose(tileset, behaviour) }
    }

    pub fn of(game: &Game) -> Self {
        Self::new(&Tileset::of(&game.script), game.board.iter().by_vals().collect(), &Behaviour::of(game))
    }
}

impl GameState {
    /// The board as an SVG picture, under the puzzle's title.
    pub fn to_svg(&self) -> String {
        let (game, state) = self.parts();
        svg::strip(&Scene::of(game), &game.script.title, &[(&state.layers, String::new())])
    }
}

impl Replay {
    /// The start and the board after each legal move, as one SVG picture.
    pub fn to_svg(&self) -> String {
        let (puzzle, level) = (&self.game.script.title, self.title.clone());
        let level = level.unwrap_or_else(|| format!("level {}", self.level));
        let heading = if puzzle.is_empty() { level } else { format!("{puzzle}: {level}") };
        let boards: Vec<_> = self.states().map(|state| &state.layers[..]).zip(self.captions()).collect();
        svg::strip(&Scene::of(&self.game), &heading, &boards)
    }
}
