//! Grids. A level has only so many, so each has a number, and what is asked of one is looked up by that.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::Lowerer;
use super::sets::Set;
use super::symbol::{List, Symbol};
use crate::engine::cliff::Cliff;
use crate::engine::program::ValueId;
use crate::ir::{Builtin, LayerId, Type};
use crate::reference::{Grid, Value};

/// The grids that a lowering has met, with all their orientations, so that turning one never makes another.
#[derive(Default)]
pub(super) struct Grids(RefCell<GridNumbering>);

#[derive(Default)]
struct GridNumbering {
    by_number: Vec<Arc<Grid>>,
    numbers: HashMap<Arc<Grid>, usize>,
    cells: usize,
}

impl Grids {
    pub fn number(&self, grid: &Grid) -> usize {
        let GridNumbering { by_number, numbers, cells } = &mut *self.0.borrow_mut();
        if !numbers.contains_key(grid) {
            for image in grid.orientations(true).into_iter().map(Arc::new) {
                *cells += image.rows * image.columns;
                numbers.insert(image.clone(), by_number.len());
                by_number.push(image);
            }
        }
        numbers[grid]
    }

    pub fn get(&self, number: i64) -> Option<Arc<Grid>> {
        self.0.borrow().by_number.get(usize::try_from(number).ok()?).cloned()
    }

    /// Of all of them together.
    pub fn cells(&self) -> usize {
        self.0.borrow().cells
    }
}

impl Lowerer<'_> {
    /// A built-in whose first argument is a grid, and whose result has type `ty`.
    pub(super) fn of_grid(&mut self, builtin: Builtin, number: ValueId, others: &[Symbol], ty: &Type) -> Symbol {
        let (code, sets, game) = (self.code, self.sets, self.game);
        let grid_symbol = |grid: &Grid| Symbol::Word(code.value(self.grids.number(grid)));
        let code_at = |grid: &Grid, layer, place| self.layout.palette(layer).code(grid.at(layer, place)) as i64;
        match (builtin, others) {
            (Builtin::GridAt(layer), &[Symbol::Word(cell)]) => self.by_grid(number, ty, |grid| {
                Symbol::Word(self.look_up(&self.by_cell(0, |cell| code_at(grid, layer, game.coordinates(cell))), cell))
            }),
            (Builtin::GridHolding(layer), &[Symbol::Word(colour)]) => self.by_grid(number, ty, |grid| {
                let holding = |&colour| {
                    let cells = game.board.iter_ones().filter(|&cell| grid.at(layer, game.coordinates(cell)) == colour);
                    self.layout.geometry.mask(cells)
                };
                let table: Vec<_> = self.layout.palette(layer).colours.iter().map(holding).collect();
                Symbol::Set(sets.look_up(&table, colour))
            }),
            (Builtin::GridItem(layer), &[Symbol::Word(row), Symbol::Word(column)]) => {
                self.by_grid(number, ty, |grid| {
                    // An empty rim round the table catches whatever is beyond the grid.
                    let (height, width) = (grid.rows as i64 + 2, grid.columns as i64 + 2);
                    let entry = |index| code_at(grid, layer, (index / width - 1, index % width - 1));
                    let index = code
                        .add(code.multiply(code.clamp(row, 0, height - 1), width), code.clamp(column, 0, width - 1));
                    Symbol::Word(self.look_up(&(0..height * width).map(entry).collect::<Vec<_>>(), index))
                })
            }
            (Builtin::Places, []) => self.by_grid(number, ty, |grid| Symbol::Set(self.places(grid))),
            (Builtin::Footprint, &[Symbol::Word(cell)]) => Symbol::Set(self.footprint(number, cell)),
            (Builtin::GridFits, &[Symbol::Set(room)]) => Symbol::Set(self.fits(self.in_corner(number), room)),
            (Builtin::GridSize, []) => Symbol::Word(self.measure(number, |grid| grid.filled().len())),
            (Builtin::Height, []) => Symbol::Word(self.measure(number, |grid| grid.rows)),
            (Builtin::Width, []) => Symbol::Word(self.measure(number, |grid| grid.columns)),
            (Builtin::Shape, []) => self.by_grid(number, ty, |grid| grid_symbol(&grid.shape(None))),
            (Builtin::ShapeOf(layer), &[Symbol::Word(colour)]) => self.by_grid(number, ty, |grid| {
                let shape = |&colour| self.grids.number(&grid.shape(Some(colour))) as i64;
                Symbol::Word(
                    self.look_up(&self.layout.palette(layer).colours.iter().map(shape).collect::<Vec<_>>(), colour),
                )
            }),
            (Builtin::Turned(transform), []) => self.by_grid(number, ty, |grid| grid_symbol(&grid.turned(transform))),
            (Builtin::Rotations | Builtin::Orientations, []) => {
                Symbol::List(self.orientations(number, builtin == Builtin::Orientations))
            }
            _ => unreachable!("the checker allowed {builtin:?} on a word and {others:?}"),
        }
    }

    /// Chooses among the answers for each grid that the number may stand for. Constant answers make a table.
    fn by_grid(&self, number: ValueId, ty: &Type, answer: impl Fn(&Grid) -> Symbol) -> Symbol {
        let (code, known) = (self.code, self.code.known(number));
        let first = known.least.max(0);
        let grids: Vec<_> = (first..=known.most).map_while(|number| self.grids.get(number)).collect();
        let answers = grids.iter().take_while(|_| !self.is_huge()).map(|grid| answer(grid)).collect();
        // A loop may carry round a grid that only later code makes.
        code.decline_for(Cliff::UnknownGrid, code.not(code.less(number, first + grids.len() as i64)));
        self.item(&self.list_of(answers, ty), code.subtract(number, first))
    }

    fn measure(&self, number: ValueId, measure: impl Fn(&Grid) -> usize) -> ValueId {
        self.by_grid(number, &Type::Int, |grid| Symbol::Word(self.code.value(measure(grid)))).word()
    }

    fn orientations(&self, number: ValueId, mirrored: bool) -> List {
        let length = self.measure(number, |grid| grid.orientations(mirrored).len());
        let item = |place: usize| {
            self.by_grid(number, &Type::Grid, |grid| {
                let all = grid.orientations(mirrored);
                self.known_symbol(&Value::from(all[place % all.len()].clone()), &Type::Grid)
            })
        };
        List { length, items: (0..self.code.known(length).most as usize).map(item).collect(), item: Type::Grid }
    }

    /// The grid's tiles, pushed into the top left corner of the board's rectangle; none if they are too far apart.
    fn in_corner(&self, number: ValueId) -> Set {
        let geometry = self.layout.geometry;
        let cells = |grid: &Grid| {
            let cells = grid.shape(None).filled().into_iter().map(|(row, column)| geometry.offset(0, row, column));
            Symbol::Set(self.sets.constant(&geometry.mask(cells.collect::<Option<Vec<_>>>().unwrap_or_default())))
        };
        self.by_grid(number, &Type::Set, cells).set()
    }

    fn footprint(&self, number: ValueId, cell: ValueId) -> Set {
        let (code, sets) = (self.code, self.sets);
        let indent = self.measure(number, |grid| grid.shape(None).filled().first().map_or(0, |place| place.1 as usize));
        let right = code.subtract(code.subtract(self.column(cell), 1), indent);
        // `nowhere` is in row 0, so it too moves the first tile off the board.
        let cells = self.translate(self.in_corner(number), code.subtract(self.row(cell), 1), right);
        let is_whole = code.equal(sets.size(cells), self.measure(number, |grid| grid.filled().len()));
        sets.and(cells, sets.all_if(is_whole))
    }

    fn places(&self, grid: &Grid) -> Set {
        let sets = self.sets;
        let Some((anchor, ..)) = grid.tiles().next() else { return sets.nothing() };
        grid.tiles().fold(sets.board(), |sites, (place, layer, colour): (_, LayerId, _)| {
            let holding = self.holding(&self.tiles(layer), self.code.value(self.layout.palette(layer).code(colour)));
            sets.and(sites, self.translated(holding, anchor.0 - place.0, anchor.1 - place.1))
        })
    }
}
