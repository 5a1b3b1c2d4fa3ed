//! Where the cells lie.

use super::behaviour::regions;
use super::{Behaviour, Tileset};

/// The side of a cell.
pub(super) const CELL: usize = 100;
/// The width of a row or column that only holds the walls between cells.
const THIN: usize = 22;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct BoardFrame {
    /// The edges of the columns.
    pub xs: Vec<usize>,
    /// The edges of the rows.
    pub ys: Vec<usize>,
    /// By cell: whether it has a floor.
    pub ground: Vec<bool>,
}

impl BoardFrame {
    /// With `has_thin_walls`, every other row and column, from the first, is thin.
    pub fn spaced(columns: usize, ground: Vec<bool>, has_thin_walls: bool) -> Self {
        let between = if has_thin_walls { THIN } else { CELL };
        let edges = |count: usize| (0..=count).map(|edge| edge.div_ceil(2) * between + edge / 2 * CELL).collect();
        Self { xs: edges(columns), ys: edges(ground.len() / columns), ground }
    }

    pub(super) fn new(tileset: &Tileset, mut ground: Vec<bool>, behaviour: &Behaviour) -> Self {
        let (columns, rows) = (behaviour.columns, ground.len() / behaviour.columns);
        let walls: Vec<bool> = behaviour.start.iter().map(|&colour| tileset.is_wall(colour)).collect();
        let mut is_used = vec![false; ground.len()];
        behaviour
            .visited
            .iter()
            .filter(|(_, colour)| !tileset.is_wall(*colour))
            .for_each(|&(cell, _)| is_used[cell] = true);
        let used: Vec<usize> = (0..ground.len()).filter(|&cell| is_used[cell]).collect();

        // The blanks that pad a walled level to a rectangle.
        let is_edge = |&cell: &usize| cell < columns || cell >= (rows - 1) * columns || (cell + 1) % columns <= 1;
        for region in regions(&walls, columns).iter().filter(|region| !walls[region[0]] && !used.is_empty()) {
            if region.iter().any(is_edge) && !region.iter().any(|&cell| is_used[cell]) {
                region.iter().for_each(|&cell| ground[cell] = false);
            }
        }

        // A maze written with a row and a column of walls between each two of cells.
        let has_moved = behaviour
            .visited
            .iter()
            .any(|&(cell, colour)| !tileset.tiles[colour.index()].is_floor && behaviour.start[cell] != colour);
        let is_room = |cell: &usize| cell / columns % 2 == 1 && cell % columns % 2 == 1;
        let is_maze = rows % 2 == 1 && columns % 2 == 1 && rows > 3 && has_moved && used.iter().all(is_room);
        Self::spaced(columns, ground, is_maze && !(0..walls.len()).any(|cell| walls[cell] && is_room(&cell)))
    }
}
