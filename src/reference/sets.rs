//! The built-in functions on sets of cells.

use super::geometry::walk;
use super::{Cell, CellSet, Game, Grid, State};
use crate::ir::{ColourId, DirectionId, FAR, TileId};

const WORD: usize = usize::BITS as usize;

/// Cells sorted into connected parts.
pub(super) struct Parts {
    /// For each cell that takes part, the first cell of its part.
    first: Vec<Option<Cell>>,
}

impl Parts {
    /// In the order of their first cells.
    pub fn sets(&self) -> Vec<CellSet> {
        let area = self.first.len();
        let mut place = vec![0; area];
        let mut parts: Vec<Vec<usize>> = Vec::new();
        for (cell, first) in self.first.iter().enumerate() {
            let Some(first) = *first else { continue };
            if first == cell {
                place[cell] = parts.len();
                parts.push(vec![0; area.div_ceil(WORD)]);
            }
            parts[place[first]][cell / WORD] |= 1 << (cell % WORD);
        }
        parts.into_iter().map(|words| from_words(words, area)).collect()
    }
}

/// Filling in words and wrapping them once is several times faster than setting bits through bitvec.
fn from_words(words: Vec<usize>, area: usize) -> CellSet {
    let mut set = CellSet::from_vec(words);
    set.truncate(area);
    set
}

impl Game {
    /// The set of some cells of the board.
    pub(super) fn set_of(&self, cells: impl IntoIterator<Item = Cell>) -> CellSet {
        let mut words = vec![0; self.area().div_ceil(WORD)];
        cells.into_iter().for_each(|cell| words[cell / WORD] |= 1 << (cell % WORD));
        from_words(words, self.area())
    }

    /// The cells of the board that pass a test, which is also tried on cells outside it.
    pub(super) fn select(&self, test: impl Fn(Cell) -> bool) -> CellSet {
        // With no branch, which the colours of a board would have mispredicted.
        let word = |first: Cell| {
            (first..self.area().min(first + WORD)).rev().fold(0, |word, cell| word << 1 | usize::from(test(cell)))
        };
        from_words((0..self.area()).step_by(WORD).map(word).collect(), self.area()) & &self.board
    }

    /// For each cell, its colour if that is one of the tile's.
    pub(super) fn tile_colours(&self, state: &State, tile: TileId) -> Vec<Option<ColourId>> {
        let belongs = self.belongs(tile);
        let layer = &state.layers[self.script.tiles[tile.index()].layer.index()];
        layer.iter().map(|&colour| belongs(colour).then_some(colour)).collect()
    }

    /// Tests whether a colour is one of the tile's.
    pub(super) fn belongs(&self, tile: TileId) -> impl Fn(ColourId) -> bool {
        let colours = &self.script.tiles[tile.index()].colours;
        let range = colours.first().map_or(1, |first| first.0)..=colours.last().map_or(0, |last| last.0);
        let gapless = range.len() == colours.len();
        move |colour| range.contains(&colour.0) && (gapless || colours.binary_search(&colour).is_ok())
    }

    pub(super) fn tile_cells(&self, state: &State, tile: TileId) -> CellSet {
        let belongs = self.belongs(tile);
        let layer = &state.layers[self.script.tiles[tile.index()].layer.index()];
        self.set_of((0..layer.len()).filter(|&cell| belongs(layer[cell])))
    }

    /// Every row or column that a set touches, where `line` numbers them.
    pub(super) fn lines_of(&self, set: &CellSet, line: impl Fn(Cell) -> usize) -> CellSet {
        let mut touched = vec![false; self.rows.max(self.columns)];
        set.iter_ones().for_each(|cell| touched[line(cell)] = true);
        self.select(|cell| touched[line(cell)])
    }

    pub(super) fn neighbours(&self, set: &CellSet, directions: &[DirectionId]) -> CellSet {
        self.set_of(set.iter_ones().flat_map(|cell| directions.iter().filter_map(move |&way| self.step(cell, way))))
    }

    /// The cells of `through` that one or more steps reach.
    pub(super) fn reach(&self, from: &CellSet, through: &CellSet, directions: &[DirectionId]) -> CellSet {
        let mut reached = self.set_of([]);
        let mut pending: Vec<Cell> = from.iter_ones().collect();
        while let Some(cell) = pending.pop() {
            for next in directions.iter().filter_map(|&direction| self.step(cell, direction)) {
                if through[next] && !reached.replace(next, true) {
                    pending.push(next);
                }
            }
        }
        reached
    }

    /// Where a slide ends, if it does.
    pub(super) fn slide(&self, from: Cell, direction: DirectionId, through: &CellSet) -> Option<Cell> {
        let mut cell = from;
        for _ in 0..=self.area() {
            match self.step(cell, direction) {
                Some(next) if through[next] => cell = next,
                _ => return Some(cell),
            }
        }
        None
    }

    pub(super) fn distance(&self, from: &CellSet, to: &CellSet, through: &CellSet, directions: &[DirectionId]) -> i64 {
        let mut reached = from.clone();
        let mut queue: std::collections::VecDeque<_> = from.iter_ones().map(|cell| (cell, 0)).collect();
        while let Some((cell, steps)) = queue.pop_front() {
            if to[cell] {
                return steps;
            }
            for next in directions.iter().filter_map(|&direction| self.step(cell, direction)) {
                if through[next] && !reached.replace(next, true) {
                    queue.push_back((next, steps + 1));
                }
            }
        }
        FAR
    }

    /// The cells in chains of `length` cells of one colour that keep to one direction.
    pub(super) fn runs(&self, colours: &[Option<ColourId>], length: i64, direction: DirectionId) -> CellSet {
        // A chain with more cells than the board has is in a ring, and has passed all that it ever will.
        let length = length.clamp(1, self.area() as i64 + 1) as usize;
        let chain = |first| walk(&self.steps[direction.index()].forward, first).take(length);
        let is_run = |&first: &Cell| {
            colours[first].is_some()
                && chain(first).take_while(|&cell| colours[cell] == colours[first]).count() == length
        };
        self.set_of((0..self.area()).filter(is_run).flat_map(chain))
    }

    /// Joins two cells of one kind if either steps to the other. Cells of no kind take no part.
    pub(super) fn parts<Kind: Eq>(&self, kinds: &[Option<Kind>], directions: &[DirectionId]) -> Parts {
        // Union-find, in which a cell always points to an earlier one or to itself.
        let mut earlier: Vec<Cell> = (0..kinds.len()).collect();
        let root = |earlier: &mut [Cell], mut cell: Cell| {
            while earlier[cell] != cell {
                earlier[cell] = earlier[earlier[cell]];
                cell = earlier[cell];
            }
            cell
        };
        // A built-in direction joins the same cells as its opposite.
        let is_repeat = |direction: DirectionId| {
            direction.index() < DirectionId::BUILT_IN.len()
                && self
                    .opposite(direction)
                    .is_some_and(|opposite| opposite < direction && directions.contains(&opposite))
        };
        for &direction in directions.iter().filter(|&&direction| !is_repeat(direction)) {
            for (cell, kind) in kinds.iter().enumerate().filter(|(_, kind)| kind.is_some()) {
                if let Some(next) = self.step(cell, direction).filter(|&next| kinds[next] == *kind) {
                    let (a, b) = (root(&mut earlier, cell), root(&mut earlier, next));
                    earlier[a.max(b)] = a.min(b);
                }
            }
        }
        Parts { first: (0..kinds.len()).map(|cell| kinds[cell].as_ref().map(|_| root(&mut earlier, cell))).collect() }
    }

    pub(super) fn clusters(&self, colours: &[Option<ColourId>], least: i64, directions: &[DirectionId]) -> CellSet {
        let parts = self.parts(colours, directions);
        let mut sizes = vec![0; self.area()];
        parts.first.iter().flatten().for_each(|&first| sizes[first] += 1);
        self.select(|cell| parts.first[cell].is_some_and(|first| sizes[first] >= least))
    }

    pub(super) fn fits(&self, piece: &CellSet, room: &CellSet) -> CellSet {
        let shape: Vec<_> = piece.iter_ones().map(|cell| (self.coordinates(cell), ())).collect();
        self.placements(&shape, |cell, ()| room[cell])
    }

    pub(super) fn places(&self, grid: &Grid, state: &State) -> CellSet {
        let shape: Vec<_> = grid.tiles().map(|(place, layer, colour)| (place, (layer.index(), colour))).collect();
        self.placements(&shape, |cell, &(layer, colour)| state.layers[layer][cell] == colour)
    }

    pub(super) fn grid_fits(&self, grid: &Grid, room: &CellSet) -> CellSet {
        let shape: Vec<_> = grid.filled().into_iter().map(|place| (place, ())).collect();
        self.placements(&shape, |cell, ()| room[cell])
    }

    pub(super) fn footprint(&self, grid: &Grid, anchor: Option<Cell>) -> CellSet {
        let places = grid.filled();
        let cell = |&(row, column): &(i64, i64)| self.offset(anchor?, row - places[0].0, column - places[0].1);
        self.set_of(places.iter().map(cell).collect::<Option<Vec<_>>>().unwrap_or_default())
    }

    /// Where the first point of a shape can go so that every point lands on a cell that suits it.
    fn placements<Mark>(&self, shape: &[((i64, i64), Mark)], suits: impl Fn(Cell, &Mark) -> bool) -> CellSet {
        let Some(&((top, left), _)) = shape.first() else { return self.set_of([]) };
        self.select(|anchor| {
            shape.iter().all(|((row, column), mark)| {
                self.offset(anchor, row - top, column - left).is_some_and(|cell| suits(cell, mark))
            })
        })
    }
}
