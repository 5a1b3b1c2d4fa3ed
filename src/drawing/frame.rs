//! Where the cells lie.

use super::habits::regions;
use super::{Habits, Kit};

/// The side of a cell.
pub(super) const CELL: usize = 100;
/// The width of a row or column that only holds the walls between cells.
const THIN: usize = 22;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Frame {
    /// The edges of the columns.
    pub xs: Vec<usize>,
    /// The edges of the rows.
    pub ys: Vec<usize>,
    /// By cell: whether it has a floor.
    pub ground: Vec<bool>,
}

impl Frame {
    #[cfg(feature = "explorer")]
    pub fn plain(columns: usize, ground: Vec<bool>) -> Self {
        Self { xs: edges(columns, CELL), ys: edges(ground.len() / columns, CELL), ground }
    }

    pub(super) fn new(kit: &Kit, mut ground: Vec<bool>, habits: &Habits) -> Self {
        let (columns, rows) = (habits.columns, ground.len() / habits.columns);
        let walls: Vec<bool> = habits.start.iter().map(|&colour| kit.is_wall(colour)).collect();
        let mut is_used = vec![false; ground.len()];
        habits.visited.iter().filter(|(_, colour)| !kit.is_wall(*colour)).for_each(|&(cell, _)| is_used[cell] = true);
        let used: Vec<usize> = (0..ground.len()).filter(|&cell| is_used[cell]).collect();

        // The blanks that pad a walled level to a rectangle.
        let is_edge = |&cell: &usize| cell < columns || cell >= (rows - 1) * columns || (cell + 1) % columns <= 1;
        for region in regions(&walls, columns).iter().filter(|region| !walls[region[0]] && !used.is_empty()) {
            if region.iter().any(is_edge) && !region.iter().any(|&cell| is_used[cell]) {
                region.iter().for_each(|&cell| ground[cell] = false);
            }
        }

        // A maze written with a row and a column of walls between each two of cells.
        let has_moved = habits
            .visited
            .iter()
            .any(|&(cell, colour)| !kit.tiles[colour.index()].is_floor && habits.start[cell] != colour);
        let is_room = |cell: &usize| cell / columns % 2 == 1 && cell % columns % 2 == 1;
        let is_maze = rows % 2 == 1 && columns % 2 == 1 && rows > 3 && has_moved && used.iter().all(is_room);
        let between = if is_maze && !(0..walls.len()).any(|cell| walls[cell] && is_room(&cell)) { THIN } else { CELL };
        Self { xs: edges(columns, between), ys: edges(rows, between), ground }
    }
}

/// Every other width, from the first, is `between`.
fn edges(count: usize, between: usize) -> Vec<usize> {
    (0..=count).map(|edge| edge.div_ceil(2) * between + edge / 2 * CELL).collect()
}
