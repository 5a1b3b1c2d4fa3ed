//! The cells that solutions leave alone.

use super::Census;
use crate::design::anatomy::{beyond_walls, is_wall};
use crate::design::sketch::Sketch;
use crate::diagnostic::Error;
use crate::ir::ColourId;
use crate::level::Level;
use crate::model::Halt;
use crate::reference::{Cell, Game, State};
use crate::solve::Session;

/// The cells that no tile has been seen to stand on or to pass. Walls, and what lies beyond them, never count.
pub(super) struct Footprint {
    unused: Vec<Cell>,
}

impl Footprint {
    pub fn new(session: &Session, level: &Level) -> Result<Self, Error> {
        let (game, script) = (&*session.game, &*session.game.script);
        let sketch = Sketch::of(game, level, &session.options.set)?;
        let beyond = beyond_walls(script, &sketch);
        let counts =
            |&cell: &Cell| !is_wall(script, &sketch, cell) && beyond.as_ref().is_none_or(|beyond| !beyond[cell]);
        let mut footprint = Self { unused: game.board.iter_ones().filter(counts).collect() };
        footprint.add_state(game, &session.start);
        Ok(footprint)
    }

    pub fn unused(&self, game: &Game) -> Vec<String> {
        self.unused.iter().map(|&cell| game.cell_name(cell)).collect()
    }

    fn add_state(&mut self, game: &Game, state: &State) {
        let can_move = |colour: ColourId| colour != ColourId::EMPTY && !game.script.colours[colour.index()].fixed;
        self.unused.retain(|&cell| !state.layers.iter().any(|layer| can_move(layer[cell])));
    }

    /// Follows, statement by statement, the moves of a state that lead to one which `is_wanted`.
    pub fn add_moves(
        &mut self,
        session: &Session,
        state: &State,
        is_wanted: impl Fn(&State) -> bool,
    ) -> Result<(), Halt> {
        let Session { game, stop, .. } = session;
        let moves = if self.unused.is_empty() { Vec::new() } else { game.moves(state, stop)? };
        for played in moves.iter().filter(|played| is_wanted(&played.state)) {
            let (steps, mut before) = (game.trace(state, played.rule, &played.choices, stop)?, state);
            for step in &steps {
                self.add_state(game, &step.state);
                self.add_passage(game, before, &step.state);
                before = &step.state;
            }
        }
        Ok(())
    }

    /// A tile that leaves one cell for another of the same row or column is taken to pass those between.
    fn add_passage(&mut self, game: &Game, before: &State, after: &State) {
        for (was, is) in before.layers.iter().zip(&after.layers) {
            let changed: Vec<Cell> = (0..was.len()).filter(|&cell| was[cell] != is[cell]).collect();
            for &from in changed.iter().filter(|&&from| was[from] != ColourId::EMPTY) {
                for &to in changed.iter().filter(|&&to| is[to] == was[from]) {
                    let (first, last, columns) = (from.min(to), from.max(to), game.columns);
                    let is_in_line = |cell: Cell| {
                        first / columns == last / columns
                            || [first, last].iter().all(|end| end % columns == cell % columns)
                    };
                    self.unused.retain(|&cell| !((first..last).contains(&cell) && is_in_line(cell)));
                }
            }
        }
    }

    /// Adds every solution, or as many as it takes to use all the cells.
    pub fn add_solutions(&mut self, session: &Session, census: &Census) -> Result<(), Halt> {
        let solvable = || census.graph.ids().filter(|&id| census.is_solvable(id));
        // States alone are far quicker, and often enough.
        for follows_moves in [false, true] {
            for id in solvable() {
                if self.unused.is_empty() {
                    return Ok(());
                }
                session.stop.check()?;
                if !follows_moves {
                    self.add_state(&session.game, &census.state(id));
                } else if !census.graph.links(id).is_empty() {
                    self.add_moves(session, &census.state(id), |next| census.find_solvable(next).is_some())?;
                }
            }
            if let Some(reason) = census.stopped_by.filter(|_| !self.unused.is_empty()) {
                return Err(reason.into());
            }
        }
        Ok(())
    }
}
