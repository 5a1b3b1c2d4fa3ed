//! Loading a level: its picture, its settings, and the script's setup.

use std::sync::Arc;

use super::evaluation::{Escape, Evaluation};
use super::geometry::{Map, Steps};
use super::setting::{Given, MOVES_LEFT};
use super::{CellSet, Game, Grid, Limits, State, Value};
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{
    Builtin, ColourId, ConstantId, Expr, LocalId, MAX_LIST, Script, Setup, Statement, Type, VariableId, reads_by_cell,
};
use crate::level::Level;
use crate::model::{Halt, Stop};

/// A game whose setup is under way. Its `start` is the state so far.
struct Loader<'a> {
    game: Game,
    given: &'a [Given<'a>],
    stop: &'a Stop,
}

impl Game {
    /// An override, as a name and a value, wins over the level's own setting.
    pub fn load(
        script: &Arc<Script>,
        level: &Level,
        overrides: &[(String, String)],
        stop: &Stop,
    ) -> Result<Self, Halt> {
        let given = Given::all(script, level, overrides)?;
        let Grid { rows, columns, layers } = Grid::read(script, &level.picture);
        let board: CellSet = level.picture.cells.iter().map(Option::is_some).collect();
        let variables = vec![Value::UNSET; script.variables.len()];
        let game = Self {
            script: script.clone(),
            rows,
            columns,
            steps: Steps::built_in(rows, columns, &board),
            board,
            constants: vec![Value::UNSET; script.constants.len()],
            limits: vec![Limits::default(); script.variables.len()],
            start: State { layers, variables, moves_left: None, ended: None },
            warnings: Vec::new(),
            given: Vec::new(),
            place: (level.file.clone(), level.line),
            remembered: Default::default(),
            answers: None,
        };
        let mut loader = Loader { game, given: &given, stop };
        loader.replace_layers()?;
        for setup in &script.setup {
            match setup {
                Setup::Constant(id) => loader.constant(*id)?,
                Setup::Variable(id) => loader.variable(*id)?,
                Setup::Direction { id, from, to } => {
                    debug_assert_eq!(id.index(), loader.game.steps.len(), "directions are set up in order");
                    loader.direction(*from, to)?;
                }
                Setup::Require { condition, message } => loader.require(condition, message.as_ref())?,
                Setup::Run(statements) => loader.run(statements)?,
            }
        }
        if let Some(within) = &script.within {
            loader.game.start.moves_left = Some(loader.moves_left(within)?);
        }
        Ok(loader.game)
    }
}

impl Loader<'_> {
    fn value(&self, expr: &Expr) -> Result<Value, Halt> {
        self.game.evaluate(expr, &self.game.start, &[], self.stop)
    }

    fn invalid(&self, message: String) -> Error {
        let (file, line) = &self.game.place;
        Error::new(ErrorKind::Input, message).in_file(file, Some(*line))
    }

    fn replace_layers(&mut self) -> Result<(), Error> {
        let Game { script, rows, columns, board, start, .. } = &mut self.game;
        for (index, layer) in script.layers.iter().enumerate() {
            let Some(given) = Given::find(self.given, &layer.name) else { continue };
            let mut grid = Grid::read(script, &given.picture(script)?);
            if (grid.rows, grid.columns) != (*rows, *columns) {
                return Err(
                    given.refuse(&format!("the picture must have the board's {rows} rows and {columns} columns"))
                );
            }
            let contents = grid.layers.remove(index);
            if grid.layers.iter().flatten().any(|&colour| colour != ColourId::EMPTY) {
                return Err(given.refuse("the picture shows a tile of another layer"));
            }
            if board.iter_zeros().any(|cell| contents[cell] != ColourId::EMPTY) {
                return Err(given.refuse("the picture shows a tile outside the board"));
            }
            start.layers[index] = contents;
        }
        Ok(())
    }

    fn constant(&mut self, id: ConstantId) -> Result<(), Halt> {
        let constant = &self.game.script.constants[id.index()];
        let given = Given::find(self.given, &constant.name).filter(|_| constant.settable);
        let value = match (given, &constant.value) {
            (Some(given), _) => given.value(&self.game, &constant.ty)?,
            (None, Some(default)) => self.value(default)?,
            (None, None) => {
                let name = &constant.name;
                let help = match constant.ty {
                    Type::Grid => format!("after the board, add a line `{name}:` and then its rows"),
                    _ => format!("after the board, add a line `{name} = VALUE`"),
                };
                return Err(self.invalid(format!("the level does not give the input `{name}`")).with_help(help).into());
            }
        };
        if let Value::Grid(grid) = &value {
            self.check_overlay(id, grid, given)?;
        }
        self.game.given.extend(given.map(|_| id));
        self.game.constants[id.index()] = value;
        Ok(())
    }

    /// What reads a grid by the board's cells cannot see a tile of it that is off the board.
    fn check_overlay(&mut self, id: ConstantId, grid: &Grid, given: Option<&Given>) -> Result<(), Error> {
        let is_off = |&((row, column), ..): &(_, _, _)| self.game.cell_at(row, column).is_none();
        let Some(((row, column), ..)) = grid.tiles().find(is_off) else { return Ok(()) };
        let (name, tile) = (&self.game.script.constants[id.index()].name, format!("r{}c{}", row + 1, column + 1));
        let reads = reads_by_cell(&self.game.script, id);
        if reads.iter().any(|(builtin, _)| matches!(builtin, Builtin::GridHolding(_))) {
            let reason = format!("tile at {tile} is off the board, where `find` cannot see it");
            let error = match given {
                Some(given) => given.refuse(&format!("its {reason}")),
                None => self.invalid(format!("in the grid `{name}`, the {reason}")),
            };
            return Err(error.with_help("`find` gives cells of the board, so the grid's tiles must lie on it"));
        }
        if let Some(&(_, span)) = reads.first() {
            let message =
                format!("the grid `{name}` has a tile at {tile}, which is off the board, so this cannot see it");
            let (file, line) = &self.game.place;
            let warning = self.game.script.error(ErrorKind::Script, span, message).into_warning();
            let help = format!("`at({name}, ROW, COLUMN)` reads all of a grid, whatever the board");
            self.game.warnings.push(warning.with_note(format!("in the level at {file}:{line}")).with_help(help));
        }
        Ok(())
    }

    fn variable(&mut self, id: VariableId) -> Result<(), Halt> {
        let (game, variable) = (&self.game, &self.game.script.variables[id.index()]);
        let failure = |message| game.rule_error(variable.span, message, &game.start);
        let mut limits = Limits::default();
        if let Some((least, most)) = &variable.range {
            limits.range = Some((self.value(least)?.int(), self.value(most)?.int()));
        }
        if let Some(capacity) = &variable.capacity {
            let capacity = self.value(capacity)?.int();
            let negative = |_| failure(format!("a list's capacity cannot be negative, but this one is {capacity}"));
            limits.capacity = Some(usize::try_from(capacity).map_err(negative)?.min(MAX_LIST));
        }
        let given = Given::find(self.given, &variable.name);
        let value = match given {
            Some(given) => given.value(game, &variable.ty)?,
            None => self.value(&variable.initial)?,
        };
        limits.check(&variable.name, &value).map_err(|reason| match given {
            Some(given) => given.refuse(&reason),
            None => failure(reason),
        })?;
        self.game.limits[id.index()] = limits;
        self.game.start.variables[id.index()] = value;
        Ok(())
    }

    fn direction(&mut self, from: LocalId, to: &Expr) -> Result<(), Halt> {
        let game = &self.game;
        let mut evaluation = Evaluation::new(game, &game.start, self.stop);
        let mut map: Map = vec![None; game.area()];
        for cell in game.board.iter_ones() {
            evaluation.locals[from.index()] = Value::Cell(Some(cell));
            map[cell] = evaluation.value(to).map_err(|exit| evaluation.halt(exit))?.cell().map(|to| to as u16);
        }
        self.game.steps.push(Steps::declared(map));
        Ok(())
    }

    fn require(&self, condition: &Expr, message: Option<&Expr>) -> Result<(), Halt> {
        if self.value(condition)?.truth() {
            return Ok(());
        }
        let message = match message {
            Some(message) => self.game.value_text(&self.value(message)?),
            None => format!("the level does not meet the condition `{}`", self.game.script_text(condition.span)),
        };
        Err(self.invalid(message).with_note(format!("required at {}", self.game.script_line(condition.span))).into())
    }

    fn run(&mut self, statements: &[Statement]) -> Result<(), Halt> {
        let game = &self.game;
        if game.start.ended.is_some() {
            return Ok(());
        }
        let mut evaluation = Evaluation::new(game, &game.start, self.stop);
        evaluation.explains = true;
        match evaluation.run(statements) {
            Ok(_) | Err(Escape::Ended) => self.game.start = evaluation.state.into_owned(),
            Err(Escape::Refused(span, reason)) => {
                let (statement, line) = (game.script_text(span), game.script_line(span));
                return Err(Halt::Failed(match evaluation.message {
                    Some(message) => self.invalid(message).with_note(format!("required at {line}")),
                    None => self.invalid(format!("the level is refused by `{statement}` at {line}: {reason}")),
                }));
            }
            Err(exit) => return Err(evaluation.halt(exit)),
        }
        Ok(())
    }

    fn moves_left(&self, within: &Expr) -> Result<u32, Halt> {
        let given = Given::find(self.given, MOVES_LEFT);
        let moves = match given {
            Some(given) => given.value(&self.game, &Type::Int)?.int(),
            None => self.value(within)?.int(),
        };
        u32::try_from(moves).map_err(|_| {
            let reason = format!("the limit on moves cannot be negative, but is {moves}");
            Halt::Failed(match given {
                Some(given) => given.refuse(&reason),
                None => self.game.rule_error(within.span, reason, &self.game.start),
            })
        })
    }
}
