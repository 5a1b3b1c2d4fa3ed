//! Reading the boards of a tree, which are rows of glyphs, back into layers.

use std::collections::{BTreeSet, HashMap};

use crate::drawing::tileset::{TileTraits, Tileset};
use crate::ir::{ColourId, Script};
use crate::level::{MAX_SIDE, letters};
use crate::tree::Tree;

/// The most distinct glyphs in a tree with no script.
const MOST_GLYPHS: usize = 4096;

pub(super) struct Legend {
    pub tileset: Tileset,
    /// Each glyph's tiles, with their layers. `None` is the outside.
    meanings: HashMap<String, Option<Vec<(usize, ColourId)>>>,
    layers: usize,
    is_spaced: bool,
}

pub(super) struct ReadBoard {
    pub columns: usize,
    pub inside: Vec<bool>,
    pub layers: Vec<Vec<ColourId>>,
}

fn split(row: &str, is_spaced: bool) -> Vec<&str> {
    if is_spaced { row.split(' ').collect() } else { letters(row).collect() }
}

impl Legend {
    pub fn of(script: &Script) -> Self {
        let format = &script.format;
        let tiles = |colours: &Vec<ColourId>| {
            colours.iter().map(|&colour| (script.colours[colour.index()].layer.index(), colour)).collect()
        };
        let outside = format.outside.iter().cloned().chain([" ".into()]).map(|glyph| (glyph, None));
        let meanings = outside.chain(format.glyphs.iter().cloned().zip(script.legend.iter().map(tiles).map(Some)));
        let is_spaced = !format.is_compact();
        Self { tileset: Tileset::of(script), meanings: meanings.collect(), layers: script.layers.len(), is_spaced }
    }

    /// For a tree whose script is not at hand: `.` and a space are empty, and `#` is a wall.
    pub fn guess(tree: &Tree) -> Result<Self, String> {
        let rows = || tree.nodes.iter().flat_map(|node| &node.board);
        let words = rows().next().map_or(0, |row| row.split(' ').count());
        let is_spaced =
            words > 1 && rows().all(|row| row.split(' ').count() == words && !row.split(' ').any(str::is_empty));
        let mut glyphs = BTreeSet::new();
        for glyph in rows().flat_map(|row| split(row, is_spaced)).filter(|glyph| !matches!(*glyph, "." | " ")) {
            glyphs.insert((!glyph.chars().all(char::is_alphanumeric), glyph.len(), glyph));
            if glyphs.len() > MOST_GLYPHS {
                return Err(format!("its boards have over {MOST_GLYPHS} different glyphs"));
            }
        }
        let mut meanings: HashMap<_, _> = [".", " "].map(|glyph| (glyph.to_owned(), Some(Vec::new()))).into();
        let mut tiles = vec![TileTraits::default()];
        for (is_sign, _, glyph) in glyphs {
            meanings.insert(glyph.to_owned(), Some(vec![(0, ColourId(tiles.len() as u16))]));
            let kind = Some(if is_sign { tiles.len() } else { 0 });
            tiles.push(TileTraits { glyph: glyph.to_owned(), kind, is_fixed: glyph == "#", ..TileTraits::default() });
        }
        Ok(Self { tileset: Tileset { tiles }, meanings, layers: 1, is_spaced })
    }

    /// A picture shows one glyph a cell, so the fixed tiles that others hide are taken from the `start`.
    pub fn read(&self, rows: &[String], start: Option<&[Vec<ColourId>]>) -> Result<ReadBoard, String> {
        let columns = rows.first().map_or(0, |row| split(row, self.is_spaced).len());
        if !(1..=MAX_SIDE).contains(&rows.len()) || !(1..=MAX_SIDE).contains(&columns) {
            return Err(format!("its board is {columns}x{}, and a side must be from 1 to {MAX_SIDE}", rows.len()));
        }
        let (mut layers, mut inside) = (vec![vec![ColourId::EMPTY; rows.len() * columns]; self.layers], Vec::new());
        for glyphs in rows.iter().map(|row| split(row, self.is_spaced)) {
            if glyphs.len() != columns {
                return Err("the rows of its board differ in length".into());
            }
            for glyph in glyphs {
                let meaning = self.meanings.get(glyph).ok_or_else(|| format!("the script has no glyph `{glyph}`"))?;
                meaning.iter().flatten().for_each(|&(layer, colour)| layers[layer][inside.len()] = colour);
                inside.push(meaning.is_some());
            }
        }
        let pairs =
            layers.iter_mut().zip(start.unwrap_or_default()).flat_map(|(layer, start)| layer.iter_mut().zip(start));
        pairs
            .filter(|(_, first)| self.tileset.tiles[first.index()].is_fixed)
            .for_each(|(colour, first)| *colour = *first);
        Ok(ReadBoard { columns, inside, layers })
    }
}
