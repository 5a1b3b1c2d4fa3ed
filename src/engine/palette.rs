//! The codes that stand for a layer's colours on one level.

use std::collections::BTreeSet;

use super::analysis::Usage;
use crate::ir::{ColourId, LayerId, Script};
use crate::reference::{Game, Value};

/// What a layer holds on a level, as far as the compiled code depends on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Contents {
    /// The colours that can be in a cell which moves can change, in ascending order.
    pub moving: Vec<ColourId>,
    /// By cell, the tile that no move can change, or the empty colour.
    pub still: Vec<ColourId>,
    /// The colours of the moving tiles in ascending order, if there are few and every state has the same.
    pub pieces: Vec<ColourId>,
    /// Every state has each moving colour in one cell.
    pub is_one_of_each: bool,
}

impl Contents {
    pub fn of(game: &Game, usage: &Usage, layer: LayerId) -> Self {
        let colours = &game.script.colours;
        let used = &usage.layers[layer.index()];
        let is_still = |colour: ColourId| !used.is_written() || colours[colour.index()].fixed;
        let cells = &game.start.layers[layer.index()];
        let mut possible = vec![false; colours.len()];
        let mut allow = |colour: ColourId| possible[colour.index()] = true;
        cells.iter().chain(&used.put).copied().for_each(&mut allow);
        if used.puts_any {
            // A colour cannot be computed from anything but another colour.
            let mut held = usage.named.clone();
            game.constants.iter().chain(&game.start.variables).for_each(|value| collect_colours(value, &mut held));
            held.into_iter().for_each(allow);
        }
        let moving = (1..colours.len() as u16).map(ColourId);
        let moving: Vec<_> =
            moving.filter(|&id| possible[id.index()] && colours[id.index()].layer == layer && !is_still(id)).collect();
        let pieces = cells.iter().copied().filter(|&colour| colour != ColourId::EMPTY && !is_still(colour));
        let keeps_tiles = !used.repainted && states_come_from_moves(game);
        let most = most_pieces(cells.len());
        let mut pieces: Vec<_> = pieces.take(most + 1).collect();
        pieces.sort();
        // An abstraction's states have this layout too, and other numbers of tiles.
        if pieces.len() > most || !keeps_tiles || !game.script.abstractions.is_empty() {
            pieces.clear();
        }
        Self {
            pieces,
            is_one_of_each: keeps_tiles && are_once_each(&moving, cells),
            moving,
            still: cells.iter().map(|&colour| if is_still(colour) { colour } else { ColourId::EMPTY }).collect(),
        }
    }
}

pub(super) fn are_once_each(colours: &[ColourId], cells: &[ColourId]) -> bool {
    colours.iter().all(|colour| cells.iter().filter(|&held| held == colour).count() == 1)
}

/// An exchange costs about as much for two pieces as for one word of the planes.
fn most_pieces(cells: usize) -> usize {
    if cells <= 64 { 0 } else { (2 * cells.div_ceil(64)).min(12) }
}

/// Shortcuts and interchanged colours make states that may have other tiles.
fn states_come_from_moves(game: &Game) -> bool {
    let script = &game.script;
    let hints = script.hint_ids();
    script.select(&hints).shortcuts().next().is_none() && game.interchangeable(&hints).is_empty()
}

fn collect_colours(value: &Value, colours: &mut BTreeSet<ColourId>) {
    match value {
        Value::Colour(colour) => drop(colours.insert(*colour)),
        Value::List(items) => items.iter().for_each(|item| collect_colours(item, colours)),
        Value::Grid(grid) => colours.extend(grid.layers.iter().flatten()),
        _ => {}
    }
}

/// Code 0 is empty, and the moving colours follow; a cell's code is spread over the planes. The layer's other
/// colours have codes too large for the planes.
#[derive(Debug)]
pub(super) struct Palette {
    pub moving: usize,
    pub planes: usize,
    pub is_one_of_each: bool,
    pub still: Vec<ColourId>,
    /// By code. Unused codes stand for empty.
    pub colours: Vec<ColourId>,
    codes: Vec<usize>,
}

impl Palette {
    pub fn new(script: &Script, layer: LayerId, contents: &Contents) -> Self {
        let moving = contents.moving.len();
        let planes = (usize::BITS - moving.leading_zeros()) as usize;
        let mut colours = [&[ColourId::EMPTY], &contents.moving[..]].concat();
        colours.resize(1 << planes, ColourId::EMPTY);
        let others = (1..script.colours.len() as u16).map(ColourId);
        colours.extend(
            others.filter(|id| script.colours[id.index()].layer == layer && contents.moving.binary_search(id).is_err()),
        );
        let mut codes = vec![0; script.colours.len()];
        for (code, colour) in colours.iter().enumerate().rev() {
            codes[colour.index()] = code;
        }
        Self { moving, planes, is_one_of_each: contents.is_one_of_each, still: contents.still.clone(), colours, codes }
    }

    pub fn code(&self, colour: ColourId) -> usize {
        self.codes[colour.index()]
    }

    pub fn is_moving(&self, colour: ColourId) -> bool {
        (1..=self.moving).contains(&self.code(colour))
    }

    pub fn has_still_tiles(&self) -> bool {
        self.still.iter().any(|&colour| colour != ColourId::EMPTY)
    }

    /// The colour in a cell whose planes hold this code.
    pub fn colour_at(&self, cell: usize, code: usize) -> ColourId {
        if code == 0 { self.still[cell] } else { self.colours[code] }
    }
}
