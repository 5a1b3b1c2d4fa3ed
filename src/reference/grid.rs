//! Grids: pictures of tiles that have a size of their own.

use super::motion::Motion;
use crate::ir::{ColourId, LayerId, Script, Transform};
use crate::level::Picture;

/// A row and a column, from 0.
type Place = (i64, i64);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// By layer, then in reading order.
    pub layers: Vec<Vec<ColourId>>,
}

impl Grid {
    pub fn read(script: &Script, picture: &Picture) -> Self {
        let mut layers = vec![vec![ColourId::EMPTY; picture.cells.len()]; script.layers.len()];
        for (cell, glyph) in picture.cells.iter().enumerate() {
            for &colour in glyph.iter().flat_map(|glyph| &script.legend[usize::from(glyph.0)]) {
                layers[script.colours[colour.index()].layer.index()][cell] = colour;
            }
        }
        Self { rows: picture.rows, columns: picture.columns, layers }
    }

    /// Empty beyond the grid.
    pub fn at(&self, layer: LayerId, (row, column): Place) -> ColourId {
        let is_inside = (0..self.rows as i64).contains(&row) && (0..self.columns as i64).contains(&column);
        if is_inside {
            self.layers[layer.index()][row as usize * self.columns + column as usize]
        } else {
            ColourId::EMPTY
        }
    }

    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let columns = self.columns as i64;
        (0..self.rows as i64 * columns).map(move |cell| (cell / columns, cell % columns))
    }

    /// In reading order, and by layer within a place.
    pub fn tiles(&self) -> impl Iterator<Item = (Place, LayerId, ColourId)> {
        let stack = |place| (0..self.layers.len() as u16).map(move |layer| (place, LayerId(layer)));
        let all = self.places().flat_map(stack).map(|(place, layer)| (place, layer, self.at(layer, place)));
        all.filter(|&(.., colour)| colour != ColourId::EMPTY)
    }

    /// The places that hold a tile, in reading order.
    pub fn filled(&self) -> Vec<Place> {
        let mut places: Vec<_> = self.tiles().map(|(place, ..)| place).collect();
        places.dedup();
        places
    }

    /// Its tiles, or only those of one colour, with no empty row or column at the edges.
    pub fn shape(&self, only: Option<ColourId>) -> Self {
        let tiles: Vec<_> = self.tiles().filter(|&(.., colour)| only.is_none_or(|only| only == colour)).collect();
        let extent = |along: fn(Place) -> i64| {
            let lines = tiles.iter().map(|&(place, ..)| along(place));
            lines.clone().min().zip(lines.max()).map_or((0, 0), |(first, last)| (first, (last + 1 - first) as usize))
        };
        let ((top, rows), (left, columns)) = (extent(|place| place.0), extent(|place| place.1));
        let mut layers = vec![vec![ColourId::EMPTY; rows * columns]; self.layers.len()];
        for &((row, column), layer, colour) in &tiles {
            layers[layer.index()][(row - top) as usize * columns + (column - left) as usize] = colour;
        }
        Self { rows, columns, layers }
    }

    pub fn turned(&self, transform: Transform) -> Self {
        let ([rows, columns], images) = Motion::of(transform).images(self.rows, self.columns);
        let images: Vec<_> = images.collect();
        Self { rows, columns, layers: self.layers.iter().map(|layer| permuted(layer, &images)).collect() }
    }

    /// It and its quarter turns, and then if asked those of its mirror image, each once.
    pub fn orientations(&self, mirrored: bool) -> Vec<Self> {
        let mut all = Vec::new();
        for mut grid in [self.clone()].into_iter().chain(mirrored.then(|| self.turned(Transform::Mirror))) {
            while !all.contains(&grid) {
                let next = grid.turned(Transform::Rotate);
                all.push(std::mem::replace(&mut grid, next));
            }
        }
        all
    }
}

pub(super) fn permuted(layer: &[ColourId], images: &[usize]) -> Vec<ColourId> {
    let mut moved = layer.to_vec();
    layer.iter().zip(images).for_each(|(&colour, &image)| moved[image] = colour);
    moved
}
