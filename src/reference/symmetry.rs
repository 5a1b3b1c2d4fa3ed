//! Which of a script's symmetries hold on a level, and what they do to a state.

use super::grid::permuted;
use super::motion::Motion;
use super::{Allowance, Cell, Game, State, Value};
use crate::ir::{ColourId, Constant, DirectionId, HintId, TileId, Transform, Type};

/// The type of a value, or of a list's items.
fn item_type(ty: &Type) -> &Type {
    if let Type::List(item) = ty { item } else { ty }
}

impl Game {
    /// The cell permutations, each cell's image by its index, that these hints generate and this level allows.
    /// Each comes with the first hint that is needed for it. With the identity, which is left out, they are a group.
    pub fn transforms(&self, hints: &[HintId]) -> Vec<(HintId, Vec<Cell>)> {
        let mut generators = Vec::new();
        let mut group = vec![Motion::IDENTITY];
        let mut found: Vec<(HintId, Vec<Cell>)> = Vec::new();
        for (hint, transforms) in self.script.select(hints).geometric() {
            generators.extend(transforms.iter().copied().map(Motion::of));
            loop {
                let mut products = group.iter().flat_map(|motion| generators.iter().map(|&next| motion.then(next)));
                let Some(motion) = products.find(|product| !group.contains(product)) else { break };
                group.push(motion);
                // On a board of one row or column, different motions move the cells alike.
                if let Some(images) = self.permutation(motion).filter(|images| self.allows(motion, images))
                    && !images.is_sorted()
                    && found.iter().all(|(_, other)| *other != images)
                {
                    found.push((hint, images));
                }
            }
        }
        found
    }

    /// What a motion does to the cells, if it keeps the rectangle.
    fn permutation(&self, motion: Motion) -> Option<Vec<Cell>> {
        let (size, images) = motion.images(self.rows, self.columns);
        (size == [self.rows, self.columns]).then(|| images.collect())
    }

    /// Each cell's image, if the transform keeps the board's outline and its fixed tiles.
    pub fn images(&self, transform: Transform) -> Option<Vec<Cell>> {
        self.permutation(Motion::of(transform)).filter(|images| self.keeps_board(images))
    }

    fn keeps_board(&self, images: &[Cell]) -> bool {
        let fixed = |colour: ColourId| self.script.colours[colour.index()].fixed.then_some(colour);
        (0..self.area()).all(|cell| {
            self.board[cell] == self.board[images[cell]]
                && self.start.layers.iter().all(|layer| fixed(layer[cell]) == fixed(layer[images[cell]]))
        })
    }

    fn allows(&self, motion: Motion, images: &[Cell]) -> bool {
        let script = &*self.script;
        let declared = || (DirectionId::BUILT_IN.len()..self.steps.len()).map(|id| DirectionId(id as u16));
        let keeps_constant = |(constant, value): (&Constant, &Value)| match value {
            // A script's own list of directions is a neighbourhood, whose order is of no account.
            Value::List(items) if !constant.settable && *item_type(&constant.ty) == Type::Direction => {
                let has_image =
                    |from: &Value| items.iter().any(|to| self.turns(motion, images, from.direction(), to.direction()));
                items.iter().all(has_image)
            }
            _ => self.is_invariant(motion, images, value),
        };
        self.keeps_board(images)
            && script.variables.iter().all(|variable| *item_type(&variable.ty) != Type::Direction)
            && declared().all(|from| declared().any(|to| self.turns(motion, images, from, to)))
            && script.constants.iter().zip(&self.constants).all(keeps_constant)
    }

    /// Whether the motion turns one direction into another.
    fn turns(&self, motion: Motion, images: &[Cell], from: DirectionId, to: DirectionId) -> bool {
        let step = |direction: DirectionId| DirectionId::BUILT_IN.get(direction.index()).map(|way| [way.1, way.2]);
        match (step(from), step(to)) {
            (Some(from), Some(to)) => motion.apply(from) == to,
            _ => (0..self.area())
                .all(|cell| self.step(cell, from).map(|next| images[next]) == self.step(images[cell], to)),
        }
    }

    fn is_invariant(&self, motion: Motion, images: &[Cell], value: &Value) -> bool {
        match value {
            Value::Direction(direction) => self.turns(motion, images, *direction, *direction),
            Value::List(items) => items.iter().all(|item| self.is_invariant(motion, images, item)),
            Value::Grid(grid) if grid.rows == 0 => true,
            Value::Grid(grid) => {
                (grid.rows, grid.columns) == (self.rows, self.columns)
                    && grid.layers.iter().all(|layer| permuted(layer, images) == *layer)
            }
            _ => self.transformed_value(value, images) == *value,
        }
    }

    fn transformed_value(&self, value: &Value, images: &[Cell]) -> Value {
        match value {
            Value::Cell(cell) => Value::Cell(cell.map(|cell| images[cell])),
            Value::Set(set) => Value::Set(self.set_of(set.iter_ones().map(|cell| images[cell]))),
            Value::List(items) => Value::List(items.iter().map(|item| self.transformed_value(item, images)).collect()),
            _ => value.clone(),
        }
    }

    /// The state with whatever is at each cell moved to `images[cell]`.
    pub fn transformed(&self, state: &State, images: &[Cell]) -> State {
        State {
            layers: state.layers.iter().map(|layer| permuted(layer, images)).collect(),
            variables: state.variables.iter().map(|value| self.transformed_value(value, images)).collect(),
            ..*state
        }
    }

    /// The `interchange` hints among these that this level allows.
    pub fn interchangeable(&self, hints: &[HintId]) -> Vec<(HintId, TileId)> {
        let script = &*self.script;
        let applying = script.select(hints).interchanges().filter_map(|(hint, &id)| {
            let tile = &script.tiles[id.index()];
            let applies = tile.colours.iter().all(|colour| !script.colours[colour.index()].fixed)
                && script.variables.iter().all(|variable| *item_type(&variable.ty) != Type::Colour(tile.layer))
                && !self.constants.iter().any(|value| mentions(value, &tile.colours));
            applies.then_some((hint, id))
        });
        applying.collect()
    }

    /// For each such hint that this level allows, the cells of its columns or rows, of which there are at least two.
    pub fn interchangeable_lines(&self, hints: &[HintId]) -> Vec<(HintId, Vec<Vec<Cell>>)> {
        let applying = self.script.select(hints).lines().filter_map(|(hint, range)| {
            let end = |end| Some(self.evaluate_ahead(end, &self.start, &[], &mut Allowance::default())?.int());
            let numbers = end(&range.ends[0])?.max(1)..=end(&range.ends[1])?.min(self.area() as i64);
            let number =
                |&cell: &Cell| 1 + if range.are_columns { cell % self.columns } else { cell / self.columns } as i64;
            let lines =
                numbers.map(|wanted| (0..self.area()).filter(|cell| number(cell) == wanted).collect::<Vec<_>>());
            let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let is_allowed = self.line_swaps(&lines).iter().all(|images| self.allows(Motion::IDENTITY, images));
            (lines.len() > 1 && is_allowed).then_some((hint, lines))
        });
        applying.collect()
    }

    /// The permutations that exchange each line with the next, and so between them make every order.
    pub fn line_swaps(&self, lines: &[Vec<Cell>]) -> Vec<Vec<Cell>> {
        let swap = |pair: &[Vec<Cell>]| {
            let mut images: Vec<_> = (0..self.area()).collect();
            pair[0].iter().zip(&pair[1]).for_each(|(&a, &b)| images.swap(a, b));
            images
        };
        lines.windows(2).map(swap).collect()
    }

    /// The state with the first colour of each pair replaced, all at once, by the second.
    pub fn recoloured(&self, state: &State, pairs: &[(ColourId, ColourId)]) -> State {
        let mut state = state.clone();
        for colour in state.layers.iter_mut().flatten() {
            *colour = pairs.iter().find(|pair| pair.0 == *colour).map_or(*colour, |pair| pair.1);
        }
        state
    }
}

fn mentions(value: &Value, colours: &[ColourId]) -> bool {
    match value {
        Value::Colour(colour) => colours.contains(colour),
        Value::List(items) => items.iter().any(|item| mentions(item, colours)),
        Value::Grid(grid) => grid.layers.iter().flatten().any(|colour| colours.contains(colour)),
        _ => false,
    }
}
