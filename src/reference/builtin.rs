//! Operators and built-in functions, applied to their arguments' values.

use super::evaluation::{Escape, Evaluation, fault, in_range};
use super::expression::{MAX_ARGUMENTS, list};
use super::text::letters;
use super::{Cell, Text, Value};
use crate::diagnostic::Span;
use crate::ir::{Builtin, ColourId, FAR};

impl Evaluation<'_> {
    #[inline(never)]
    pub fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Value; MAX_ARGUMENTS],
        span: Span,
    ) -> Result<Value, Escape> {
        let game = self.game;
        let [a, b, c, d] = arguments;
        let int = |result: Option<i64>| in_range(result, span).map(Value::Int);
        let text = |text: String| Value::Text(Text::from(text));
        let row = |cell: Cell| cell / game.columns;
        let column = |cell: Cell| cell % game.columns;
        let result = match builtin {
            Builtin::Add => int(a.int().checked_add(b.int()))?,
            Builtin::Subtract => int(a.int().checked_sub(b.int()))?,
            Builtin::Multiply => int(a.int().checked_mul(b.int()))?,
            Builtin::Divide | Builtin::Remainder if b.int() == 0 => return fault(span, "division by zero"),
            Builtin::Divide => Value::Int(divide_down(a.int(), b.int())),
            Builtin::Remainder => Value::Int(a.int() - divide_down(a.int(), b.int()) * b.int()),
            Builtin::Power => match u32::try_from(b.int()) {
                Ok(exponent) => int(a.int().checked_pow(exponent))?,
                Err(_) => return fault(span, format!("the exponent {} is negative", b.int())),
            },
            Builtin::Min => Value::Int(a.int().min(b.int())),
            Builtin::Max => Value::Int(a.int().max(b.int())),
            Builtin::Abs => Value::Int(a.int().abs()),
            Builtin::Less => Value::Bool(a.int() < b.int()),
            Builtin::LessOrEqual => Value::Bool(a.int() <= b.int()),
            Builtin::Equal => Value::Bool(a == b),
            Builtin::Not => Value::Bool(!a.truth()),

            Builtin::Board => Value::Set(game.board.clone()),
            Builtin::Nothing => Value::Set(game.set_of([])),
            Builtin::Nowhere => Value::Cell(None),
            Builtin::Rows => Value::Int(game.rows as i64),
            Builtin::Columns => Value::Int(game.columns as i64),

            Builtin::Union => Value::Set(a.set().clone() | b.set()),
            Builtin::Intersection => Value::Set(a.set().clone() & b.set()),
            Builtin::Difference => Value::Set((a.set().clone() & b.set()) ^ a.set()),
            Builtin::Size => Value::Int(a.set().count_ones() as i64),
            Builtin::Any => Value::Bool(a.set().any()),
            Builtin::Contains => Value::Bool(b.cell().is_some_and(|cell| a.set()[cell])),
            Builtin::First => Value::Cell(a.set().first_one()),
            Builtin::Last => Value::Cell(a.set().last_one()),
            Builtin::Single => Value::Set(game.set_of(a.cell())),
            Builtin::Holding(layer) => {
                let (layer, colour) = (&self.state.layers[layer.index()], a.colour());
                Value::Set(game.select(|cell| layer[cell] == colour))
            }
            Builtin::At(layer) => {
                Value::Colour(a.cell().map_or(ColourId::EMPTY, |cell| self.state.layers[layer.index()][cell]))
            }
            Builtin::Number => Value::Int(game.script.colours[a.colour().index()].number),

            Builtin::Row => Value::Int(a.cell().map_or(0, |cell| row(cell) as i64 + 1)),
            Builtin::Column => Value::Int(a.cell().map_or(0, |cell| column(cell) as i64 + 1)),
            Builtin::Cell => Value::Cell(game.cell_at(a.int() - 1, b.int() - 1)),
            Builtin::RowsOf => Value::Set(game.lines_of(a.set(), row)),
            Builtin::ColumnsOf => Value::Set(game.lines_of(a.set(), column)),
            Builtin::RowCells => Value::Set(game.select(|cell| row(cell) as i64 + 1 == a.int())),
            Builtin::ColumnCells => Value::Set(game.select(|cell| column(cell) as i64 + 1 == a.int())),
            Builtin::Manhattan => Value::Int(
                a.cell()
                    .zip(b.cell())
                    .map_or(FAR, |(from, to)| (row(from).abs_diff(row(to)) + column(from).abs_diff(column(to))) as i64),
            ),

            Builtin::Step => Value::Cell(a.cell().and_then(|cell| game.step(cell, b.direction()))),
            Builtin::Wrap => Value::Cell(a.cell().and_then(|cell| game.wrap(cell, b.direction()))),
            Builtin::Next => Value::Set(game.neighbours(a.set(), &[b.direction()])),
            Builtin::Back => {
                let (set, direction) = (a.set(), b.direction());
                Value::Set(game.select(|cell| game.step(cell, direction).is_some_and(|next| set[next])))
            }
            Builtin::Opposite => match game.opposite(a.direction()) {
                Some(opposite) => Value::Direction(opposite),
                None => return fault(span, format!("no direction undoes `{}` on this level", game.value_text(a))),
            },
            Builtin::Neighbours => Value::Set(game.neighbours(a.set(), &b.directions())),
            Builtin::Flood => Value::Set(game.reach(a.set(), b.set(), &c.directions()) | a.set()),
            Builtin::Ray => Value::Set(game.reach(a.set(), c.set(), &[b.direction()])),
            Builtin::Slide => match a.cell().map(|from| game.slide(from, b.direction(), c.set())) {
                Some(None) => {
                    let (from, direction) = (game.value_text(a), game.value_text(b));
                    return fault(span, format!("the slide from {from} never ends, as `{direction}` runs in a ring"));
                }
                end => Value::Cell(end.flatten()),
            },
            Builtin::Distance => Value::Int(game.distance(a.set(), b.set(), c.set(), &d.directions())),
            Builtin::Runs(tile) => {
                let colours = game.tile_colours(&self.state, tile);
                let mut cells = game.set_of([]);
                for direction in b.directions() {
                    self.spend(game.area())?;
                    cells |= game.runs(&colours, a.int(), direction);
                }
                Value::Set(cells)
            }
            Builtin::Clusters(tile) => {
                Value::Set(game.clusters(&game.tile_colours(&self.state, tile), a.int(), &b.directions()))
            }
            Builtin::Translate => {
                Value::Set(game.set_of(a.set().iter_ones().filter_map(|cell| game.offset(cell, b.int(), c.int()))))
            }
            Builtin::Fits => Value::Set(game.fits(a.set(), b.set())),

            Builtin::GridAt(layer) => {
                Value::Colour(b.cell().map_or(ColourId::EMPTY, |cell| a.grid().at(layer, game.coordinates(cell))))
            }
            Builtin::GridHolding(layer) => {
                Value::Set(game.select(|cell| a.grid().at(layer, game.coordinates(cell)) == b.colour()))
            }
            Builtin::Places => Value::Set(game.places(a.grid(), &self.state)),
            Builtin::Footprint => Value::Set(game.footprint(a.grid(), b.cell())),
            Builtin::GridFits => Value::Set(game.grid_fits(a.grid(), b.set())),
            Builtin::GridItem(layer) => Value::Colour(a.grid().at(layer, (b.int() - 1, c.int() - 1))),
            Builtin::GridSize => Value::Int(a.grid().filled().len() as i64),
            Builtin::Height => Value::Int(a.grid().rows as i64),
            Builtin::Width => Value::Int(a.grid().columns as i64),
            Builtin::Shape => a.grid().shape(None).into(),
            Builtin::ShapeOf(_) => a.grid().shape(Some(b.colour())).into(),
            Builtin::Turned(transform) => a.grid().turned(transform).into(),
            Builtin::Rotations | Builtin::Orientations => Value::List(
                a.grid().orientations(builtin == Builtin::Orientations).into_iter().map(Value::from).collect(),
            ),

            Builtin::Length => Value::Int(a.list().len() as i64),
            Builtin::Index | Builtin::Replace if !(1..=a.list().len() as i64).contains(&b.int()) => {
                return fault(span, format!("there is no item {} in a list of {}", b.int(), a.list().len()));
            }
            Builtin::Index => a.list()[b.int() as usize - 1].clone(),
            Builtin::Replace => {
                let mut items = a.list().to_vec();
                items[b.int() as usize - 1] = c.clone();
                Value::List(items)
            }
            Builtin::Prepend => list([std::slice::from_ref(b), a.list()].concat(), span)?,
            Builtin::Append => list([a.list(), std::slice::from_ref(b)].concat(), span)?,
            Builtin::DropFirst => Value::List(a.list().split_first().map_or(Vec::new(), |(_, rest)| rest.to_vec())),
            Builtin::DropLast => Value::List(a.list().split_last().map_or(Vec::new(), |(_, rest)| rest.to_vec())),

            Builtin::Upper => text(game.value_text(a).to_uppercase()),
            Builtin::Lower => text(game.value_text(a).to_lowercase()),
            Builtin::Initial => text(crate::level::letters(&game.value_text(a)).take(1).collect()),
            Builtin::Letter if a.int() < 1 => {
                return fault(span, format!("there is no letter {}: they count from 1", a.int()));
            }
            Builtin::Letter => text(letters(a.int())),
        };
        let size = |value: &Value| match value {
            Value::Set(_) => game.area(),
            Value::List(items) => items.len(),
            Value::Grid(grid) if !matches!(builtin, Builtin::GridAt(_) | Builtin::GridItem(_)) => {
                grid.rows * grid.columns
            }
            _ => 1,
        };
        self.spend(size(a) + size(&result))?;
        Ok(result)
    }
}

fn divide_down(dividend: i64, divisor: i64) -> i64 {
    (dividend * divisor.signum()).div_euclid(divisor.abs())
}
