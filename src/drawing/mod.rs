//! How a level looks, worked out from any script and a few of its moves. The explorer and SVG strips both draw this.

mod behaviour;
pub(crate) mod exhibits;
mod frame;
mod look;
mod paint;
mod svg;
#[cfg(test)]
mod tests;
pub(crate) mod tileset;

pub(crate) use behaviour::Behaviour;
pub(crate) use frame::BoardFrame;

use std::time::Duration;

use crate::ir::ColourId;
use crate::model::{Interrupt, Stop};
use crate::reference::{Game, State};
use crate::solve::{GameState, Replay};
use exhibits::ExhibitForm;
use look::Look;
use tileset::Tileset;

/// For all the zones of a strip. Only an endless `draw` meets it.
const ZONE_TIME: Duration = Duration::from_secs(5);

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
        strip(game, &game.script.title, [(state, String::new())].into_iter())
    }
}

impl Replay {
    /// The start and the board after each legal move, as one SVG picture.
    pub fn to_svg(&self) -> String {
        let (puzzle, level) = (&self.game.script.title, self.title.clone());
        let level = level.unwrap_or_else(|| format!("level {}", self.level));
        let heading = if puzzle.is_empty() { level } else { format!("{puzzle}: {level}") };
        strip(&self.game, &heading, self.states().zip(self.captions()))
    }
}

fn strip<'a>(game: &Game, heading: &str, captioned: impl Iterator<Item = (&'a State, String)>) -> String {
    let stop = Stop::new(Some(ZONE_TIME), Interrupt::new());
    let panel = |(state, caption): (&'a State, String)| {
        let forms = exhibits::of_state(game, state, &stop).into_iter().map(|exhibit| exhibit.form);
        let zones = forms.filter_map(|form| if let ExhibitForm::Zone(cells) = form { Some(cells) } else { None });
        svg::Panel { layers: &state.layers, zones: zones.collect(), caption }
    };
    svg::strip(&Scene::of(game), heading, &captioned.map(panel).collect::<Vec<_>>())
}
