//! The exact value of every state of a small level, from the reference evaluator alone and with no hints.

use std::collections::HashMap;

use crate::model::{Cost, Stop, UNREACHABLE};
use crate::reference::{Game, GameStatus, State};
use crate::solve::cost_of;

const MOST_STATES: usize = 800;

pub(super) struct Oracle {
    /// The start comes first.
    states: Vec<State>,
    values: Vec<Cost>,
}

impl Oracle {
    /// `None` if the level has too many states.
    pub fn new(game: &Game) -> Option<Self> {
        let stop = Stop::default();
        let (mut states, mut values, mut moves) = (vec![game.start.clone()], Vec::new(), Vec::new());
        let mut numbers = HashMap::from([(game.start.clone(), 0)]);
        while let Some(state) = states.get(values.len()) {
            let status = game.status(state, &stop).unwrap();
            let legal = if status == GameStatus::Open { game.moves(state, &stop).unwrap() } else { Vec::new() };
            let ends = status == GameStatus::Won
                || status == GameStatus::Open && legal.is_empty() && game.script.ends_when_stuck;
            values.push(if ends { cost_of(game, game.bonus(state, &stop).unwrap()) } else { UNREACHABLE });
            for made in legal {
                let to = *numbers.entry(made.state).or_insert_with_key(|state| {
                    states.push(state.clone());
                    states.len() - 1
                });
                moves.push((values.len() - 1, to, cost_of(game, made.gain)));
            }
            if states.len() > MOST_STATES {
                return None;
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(from, to, cost) in moves.iter().rev() {
                if values[to] < UNREACHABLE && cost + values[to] < values[from] {
                    (values[from], changed) = (cost + values[to], true);
                }
            }
        }
        Some(Self { states, values })
    }

    /// The level has a solution, and more than a few states.
    pub fn is_rich(&self) -> bool {
        self.values[0] < UNREACHABLE && self.states.len() > 10
    }

    /// A state and its least cost. Any number will do, and 0 gives the start.
    pub fn case(&self, number: usize) -> (&State, Cost) {
        let number = number % self.states.len();
        (&self.states[number], self.values[number])
    }
}
