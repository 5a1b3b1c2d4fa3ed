//! Coordinates and directions.

use super::{Cell, CellSet, Game};
use crate::ir::DirectionId;

/// For each cell of the rectangle, another or none.
pub(super) type Map = Vec<Option<u16>>;

/// A direction, tabulated.
#[derive(Clone, Debug)]
pub(super) struct Steps {
    pub forward: Map,
    /// The inverse, unless two cells lead to one.
    pub backward: Option<Map>,
    /// Some cell leads back to itself. Known only if there is an inverse.
    pub has_ring: bool,
}

impl Steps {
    pub fn declared(forward: Map) -> Self {
        let mut backward = vec![None; forward.len()];
        for (from, to) in forward.iter().enumerate() {
            if to.is_some_and(|to| backward[usize::from(to)].replace(from as u16).is_some()) {
                return Self { forward, backward: None, has_ring: false };
            }
        }
        // Without a ring, walking back from the ends of the lines passes every cell.
        let ends = (0..forward.len()).filter(|&cell| forward[cell].is_none());
        let passed: usize = ends.map(|end| walk(&backward, end).count()).sum();
        Self { has_ring: passed < forward.len(), forward, backward: Some(backward) }
    }

    pub fn built_in(rows: usize, columns: usize, board: &CellSet) -> Vec<Self> {
        let on_board: Vec<bool> = board.iter().by_vals().collect();
        let map = |down: i64, right: i64| {
            let mut map = vec![None; rows * columns];
            for row in (-down).max(0)..rows as i64 - down.max(0) {
                for column in (-right).max(0)..columns as i64 - right.max(0) {
                    let from = row * columns as i64 + column;
                    let to = from + down * columns as i64 + right;
                    if on_board[from as usize] && on_board[to as usize] {
                        map[from as usize] = Some(to as u16);
                    }
                }
            }
            map
        };
        let maps = DirectionId::BUILT_IN.map(|(_, down, right)| map(down, right));
        (0..maps.len())
            .map(|id| Self { forward: maps[id].clone(), backward: Some(maps[id ^ 1].clone()), has_ring: false })
            .collect()
    }
}

/// `from`, then each cell that the map leads on to. Endless in a ring.
pub(super) fn walk(map: &Map, from: Cell) -> impl Iterator<Item = Cell> {
    std::iter::successors(Some(from), |&cell| map[cell].map(Cell::from))
}

impl Game {
    pub fn step(&self, cell: Cell, direction: DirectionId) -> Option<Cell> {
        self.steps[direction.index()].forward[cell].map(Cell::from)
    }

    /// A built-in direction's pair. For any other, the first declared, or else built-in, one that undoes it exactly.
    pub fn opposite(&self, direction: DirectionId) -> Option<DirectionId> {
        let built_in = DirectionId::BUILT_IN.len();
        if direction.index() < built_in {
            return Some(DirectionId(direction.0 ^ 1));
        }
        let inverse = self.steps[direction.index()].backward.as_ref()?;
        let mut candidates = (built_in..self.steps.len()).chain(0..built_in);
        candidates.find(|&id| self.steps[id].forward == *inverse).map(|id| DirectionId(id as u16))
    }

    pub(super) fn wrap(&self, cell: Cell, direction: DirectionId) -> Option<Cell> {
        let Some((_, down, right)) = DirectionId::BUILT_IN.get(direction.index()) else {
            return self.step(cell, direction);
        };
        let (row, column) = self.coordinates(cell);
        self.cell_at((row + down).rem_euclid(self.rows as i64), (column + right).rem_euclid(self.columns as i64))
    }

    /// The number of cells in the rectangle.
    pub(super) fn area(&self) -> usize {
        self.rows * self.columns
    }

    /// The row and the column, from 0.
    pub fn coordinates(&self, cell: Cell) -> (i64, i64) {
        ((cell / self.columns) as i64, (cell % self.columns) as i64)
    }

    /// The cell at a row and a column from 0, if it is on the board.
    pub(super) fn cell_at(&self, row: i64, column: i64) -> Option<Cell> {
        let inside = (0..self.rows as i64).contains(&row) && (0..self.columns as i64).contains(&column);
        inside.then(|| row as usize * self.columns + column as usize).filter(|&cell| self.board[cell])
    }

    pub(super) fn offset(&self, cell: Cell, down: i64, right: i64) -> Option<Cell> {
        let (row, column) = self.coordinates(cell);
        self.cell_at(row + down, column + right)
    }
}
