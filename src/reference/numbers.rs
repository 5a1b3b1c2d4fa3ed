//! A state as a list of numbers that depend on the script alone. Part of the checkpoint format, and of the order in
//! which states are dealt out to the parts of a search.

use super::{CellSet, ForcedEnd, Game, State, Value};
use crate::ir::{ColourId, DirectionId, Type};

const ABSENT: i64 = -1;
const ENDINGS: [Option<ForcedEnd>; 3] = [None, Some(ForcedEnd::Won), Some(ForcedEnd::Lost)];

impl State {
    /// The colour of each cell, layer by layer; each variable; the moves left; and the ending. A set or a list has its
    /// length before its items.
    pub fn numbers(&self) -> Vec<i64> {
        let mut numbers: Vec<i64> = self.layers.iter().flatten().map(|colour| colour.0.into()).collect();
        self.variables.iter().for_each(|value| write(value, &mut numbers));
        numbers.push(self.moves_left.map_or(ABSENT, i64::from));
        numbers.extend((0..).zip(ENDINGS).find(|(_, ending)| *ending == self.ended).map(|(number, _)| number));
        numbers
    }
}

fn write(value: &Value, numbers: &mut Vec<i64>) {
    match value {
        Value::Int(number) => numbers.push(*number),
        Value::Bool(truth) => numbers.push((*truth).into()),
        Value::Cell(cell) => numbers.push(cell.map_or(ABSENT, |cell| cell as i64)),
        Value::Set(set) => numbers.extend([set.count_ones()].into_iter().chain(set.iter_ones()).map(|n| n as i64)),
        Value::Direction(direction) => numbers.push(direction.0.into()),
        Value::Colour(colour) => numbers.push(colour.0.into()),
        Value::List(items) => {
            numbers.push(items.len() as i64);
            items.iter().for_each(|item| write(item, numbers));
        }
        Value::Text(_) | Value::Grid(_) => unreachable!("no variable of the state holds {value:?}"),
    }
}

impl Game {
    /// `None` unless these are the [numbers](State::numbers) of a state of this size and script.
    pub fn state_of(&self, numbers: &[i64]) -> Option<State> {
        let mut reader = NumberReader { game: self, numbers: numbers.iter() };
        let layers = self.start.layers.iter().map(|layer| layer.iter().map(|_| reader.colour()).collect());
        let layers = layers.collect::<Option<_>>()?;
        let variables =
            self.script.variables.iter().map(|variable| reader.value(&variable.ty)).collect::<Option<_>>()?;
        let moves_left = u32::try_from(*reader.numbers.next()?).ok();
        let ended = ENDINGS[reader.below(ENDINGS.len())?];
        reader.numbers.next().is_none().then_some(State { layers, variables, moves_left, ended })
    }
}

struct NumberReader<'a> {
    game: &'a Game,
    numbers: std::slice::Iter<'a, i64>,
}

impl NumberReader<'_> {
    fn below(&mut self, end: usize) -> Option<usize> {
        usize::try_from(*self.numbers.next()?).ok().filter(|&number| number < end)
    }

    fn colour(&mut self) -> Option<ColourId> {
        Some(ColourId(self.below(self.game.script.colours.len())? as u16))
    }

    fn value(&mut self, ty: &Type) -> Option<Value> {
        let cells = self.game.board.len();
        Some(match ty {
            Type::Int => Value::Int(*self.numbers.next()?),
            Type::Bool => Value::Bool(self.below(2)? == 1),
            Type::Cell => Value::Cell(self.below(cells)),
            Type::Set => {
                let mut set = CellSet::repeat(false, cells);
                for _ in 0..self.below(cells + 1)? {
                    set.set(self.below(cells)?, true);
                }
                Value::Set(set)
            }
            Type::Direction => Value::Direction(DirectionId(self.below(self.game.script.directions.len())? as u16)),
            Type::Colour(_) => Value::Colour(self.colour()?),
            Type::List(item) => {
                Value::List((0..self.below(self.numbers.len())?).map(|_| self.value(item)).collect::<Option<_>>()?)
            }
            Type::Text | Type::Grid => return None,
        })
    }
}
