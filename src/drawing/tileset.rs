//! What drawing needs to know of a puzzle's tiles.

use crate::ir::{ColourId, LayerId, Script, Type, matched_tiles};

#[derive(Clone, Debug)]
pub(crate) struct Tileset {
    /// By colour. The first is no tile.
    pub tiles: Vec<TileTraits>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TileTraits {
    pub glyph: String,
    /// The same for the colours of one declaration.
    pub kind: Option<usize>,
    pub is_floor: bool,
    pub is_fixed: bool,
    /// The rules look for equal neighbours of it, and no move is written with its glyph.
    pub is_matched: bool,
    pub paint: Option<[u8; 3]>,
}

impl Tileset {
    pub fn of(script: &Script) -> Self {
        let mut choices = script.rules.iter().flat_map(|rule| &rule.choices);
        let chooses_colours = choices.any(|choice| matches!(script.locals[choice.index()].ty, Type::Colour(_)));
        let matched = matched_tiles(script);
        let is_matched = |colour| matched.iter().any(|tile| script.tiles[tile.index()].colours.contains(&colour));
        let tiles = script.colours.iter().zip((0..).map(ColourId)).map(|(colour, id)| TileTraits {
            glyph: colour.glyph.clone(),
            kind: colour.tile.map(|tile| tile.index()),
            is_floor: colour.layer != LayerId::MAIN,
            is_fixed: colour.fixed,
            is_matched: !chooses_colours && is_matched(id),
            paint: colour.paint,
        });
        Self { tiles: tiles.collect() }
    }

    pub fn is_wall(&self, colour: ColourId) -> bool {
        let tile = &self.tiles[colour.index()];
        tile.is_fixed && !tile.is_floor
    }
}
