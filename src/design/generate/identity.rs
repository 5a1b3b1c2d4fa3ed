//! When two levels are the same but for mirroring, turning or the names of their colours.

use std::collections::HashMap;

use super::genre::tile_of;
use crate::design::sketch::Sketch;
use crate::ir::{ColourId, Script, TileId, Type, tells_colours_apart};
use crate::reference::{Motion, Value};

/// The least of a level's images, as numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::design) struct Identity(Vec<usize>);

impl Identity {
    pub fn of(script: &Script, sketch: &Sketch) -> Self {
        let relabels = !tells_colours_apart(script);
        Motion::all().map(|motion| Self::of_image(script, sketch, motion, relabels)).min().expect("there are motions")
    }

    fn of_image(script: &Script, sketch: &Sketch, motion: Motion, relabels: bool) -> Self {
        let (size, images) = motion.images(sketch.rows, sketch.columns);
        let images: Vec<_> = images.collect();
        let mut met: HashMap<TileId, Vec<ColourId>> = HashMap::new();
        // The colours of each tile take the places of its own, in the order in which they are met.
        let mut label = |colour: ColourId| {
            if colour == ColourId::EMPTY || !relabels {
                return colour.index();
            }
            let tile = tile_of(script, colour);
            let met = met.entry(tile).or_default();
            let place = met.iter().position(|&other| other == colour).unwrap_or(met.len());
            met.extend((place == met.len()).then_some(colour));
            script.tiles[tile.index()].colours[place].index()
        };
        let (mut cells, mut numbers) = (Vec::from_iter(sketch.cells()), size.to_vec());
        cells.sort_by_key(|&cell| images[cell]);
        for cell in cells {
            numbers.push(sketch.board[cell].into());
            numbers.extend(sketch.layers.iter().map(|layer| label(layer[cell])));
        }
        for input in &sketch.inputs {
            let number = |item: &Value| match *item {
                Value::Cell(Some(cell)) => images[cell],
                Value::Colour(colour) => label(colour),
                _ => 0,
            };
            let mut items: Vec<_> = input.items.iter().map(number).collect();
            if input.ty == Type::Set {
                items.sort();
            }
            numbers.extend([items.len()].into_iter().chain(items));
        }
        Self(numbers)
    }
}
