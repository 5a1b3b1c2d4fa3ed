//! A level as it is written, for painting. Half painted, it may well be one that the script refuses.

use serde::Serialize;

use crate::drawing::tileset::Tileset;
use crate::drawing::{Behaviour, Scene};
use crate::explorer::{REQUEST_TIME, wire};
use crate::ir::{ColourId, Script};
use crate::level::{GlyphId, Level, MAX_SIDE, Picture, SettingValue};
use crate::reference::Grid;
use crate::solve::{Options, Puzzle};

#[derive(Serialize)]
pub(super) struct Easel {
    scene: Scene,
    /// If not, the scene knows nothing of how the tiles move.
    is_playable: bool,
    /// By glyph. The first is an empty cell.
    brushes: Vec<Brush>,
    has_outside: bool,
    longest_side: usize,
    /// The board, and then each grid that the level supplies.
    grids: Vec<PaintedGrid>,
}

#[derive(Serialize)]
struct Brush {
    glyph: String,
    name: String,
    /// A board of one cell.
    board: String,
}

#[derive(Serialize, serde::Deserialize)]
pub(super) struct PaintedGrid {
    /// `None` for the board.
    pub name: Option<String>,
    pub columns: usize,
    /// Glyphs, where `None` is outside the board.
    pub cells: Vec<Option<u16>>,
}

pub(super) fn easel(puzzle: &Puzzle, level: &Level) -> Easel {
    let (script, picture) = (&*puzzle.script, &level.picture);
    let options = Options { time_limit: Some(REQUEST_TIME), ..Options::default() };
    let unplayed = |_| {
        let behaviour = Behaviour::new(picture.columns, &layers(script, &picture.cells));
        Scene::new(&Tileset::of(script), picture.cells.iter().map(Option::is_some).collect(), &behaviour)
    };
    let brush = |(glyph, id): (&String, u16)| {
        let tiles = script.legend[usize::from(id)].iter().filter_map(|colour| script.colours[colour.index()].tile);
        let name = tiles.map(|tile| script.tiles[tile.index()].name.as_str()).collect::<Vec<_>>().join(" + ");
        Brush { glyph: glyph.clone(), name, board: wire::board(&layers(script, &[Some(GlyphId(id))])) }
    };
    let grid = |name: Option<&String>, picture: &Picture| PaintedGrid {
        name: name.cloned(),
        columns: picture.columns,
        cells: picture.cells.iter().map(|cell| cell.map(|glyph| glyph.0)).collect(),
    };
    let supplied = level.settings.iter().filter_map(|setting| match &setting.value {
        SettingValue::Picture(picture) => Some(grid(Some(&setting.name), picture)),
        SettingValue::Text(_) => None,
    });
    let game = puzzle.load(level, &options, &options.stop());
    Easel {
        is_playable: game.is_ok(),
        scene: game.map_or_else(unplayed, |game| Scene::of(&game)),
        brushes: script.format.glyphs.iter().zip(0..).map(brush).collect(),
        has_outside: !script.format.outside.is_empty(),
        longest_side: MAX_SIDE,
        grids: [grid(None, picture)].into_iter().chain(supplied).collect(),
    }
}

fn layers(script: &Script, cells: &[Option<GlyphId>]) -> Vec<Vec<ColourId>> {
    Grid::read(script, &Picture { rows: 1, columns: cells.len(), cells: cells.to_vec() }).layers
}
