//! What is drawn besides the tiles: a script's `draw` declarations, the level's inputs and the state's variables.

use super::BoardFrame;
use crate::diagnostic::Error;
use crate::ir::{ColourId, Drawn, ExprKind, Type};
use crate::model::{Halt, Stop};
use crate::reference::{Game, State, Value};

/// A text is cut to this many characters.
const LONGEST_TEXT: usize = 60;
/// A row of tiles wraps at this length.
const LONGEST_ROW: usize = 12;

pub(crate) struct Exhibit {
    pub name: String,
    pub form: ExhibitForm,
}

pub(crate) enum ExhibitForm {
    /// Cells that are outlined on the board.
    Zone(Vec<usize>),
    /// A small board of its own, with its layers.
    Tiles(BoardFrame, Vec<Vec<ColourId>>),
    Text(String),
}

/// Those that stay the same throughout a level, but for its zones. An error is that of any `draw` at the start.
pub(crate) fn of_level(game: &Game, stop: &Stop) -> Result<Vec<Exhibit>, Halt> {
    let mut exhibits: Vec<_> = inputs(game)
        .filter(|(_, value)| !is_zone(value))
        .filter_map(|(name, value)| exhibit(game, name, value))
        .collect();
    for drawn in &game.script.drawn {
        exhibits.extend(evaluate(game, drawn, &game.start, stop)?.filter(|_| !goes_with_state(drawn)));
    }
    Ok(exhibits)
}

/// The others. One that fails in this state shows its error.
pub(crate) fn of_state(game: &Game, state: &State, stop: &Stop) -> Vec<Exhibit> {
    let zones = inputs(game).filter(|(_, value)| is_zone(value)).filter_map(|(name, value)| exhibit(game, name, value));
    let drawn = game.script.drawn.iter().filter(|drawn| goes_with_state(drawn)).filter_map(|drawn| {
        evaluate(game, drawn, state, stop).unwrap_or_else(|halt| {
            let (source, span) = game.script.locate(drawn.value.span);
            let why = format!("error in line {}: {}", source.line(span), Error::from(halt).message());
            Some(Exhibit { name: drawn.name.clone(), form: ExhibitForm::Text(why) })
        })
    });
    let variables = game.script.variables.iter().zip(&state.variables);
    let variables =
        variables.filter(|(variable, _)| !is_drawn(game, &variable.name)).filter_map(|(variable, value)| {
            // A variable of cells is bookkeeping more often than a place to look at.
            if is_zone(value) { Some(text(game, &variable.name, value)) } else { exhibit(game, &variable.name, value) }
        });
    zones.chain(drawn).chain(variables).collect()
}

/// The inputs and parameters, less those that are at their default and those that a `draw` of their name replaces.
fn inputs(game: &Game) -> impl Iterator<Item = (&str, &Value)> {
    game.script.constants.iter().zip(&game.constants).filter_map(|(constant, value)| {
        let is_default = match (value, constant.value.as_ref().map(|default| &default.kind)) {
            (Value::Int(number), Some(ExprKind::Int(default))) => number == default,
            (Value::Bool(truth), Some(ExprKind::Bool(default))) => truth == default,
            _ => false,
        };
        (constant.settable && !is_default && !is_drawn(game, &constant.name)).then_some((&*constant.name, value))
    })
}

fn is_drawn(game: &Game, name: &str) -> bool {
    game.script.drawn.iter().any(|drawn| drawn.name == name)
}

fn is_zone(value: &Value) -> bool {
    matches!(value, Value::Cell(_) | Value::Set(_))
}

fn goes_with_state(drawn: &Drawn) -> bool {
    drawn.reads_state || matches!(drawn.value.ty, Type::Cell | Type::Set)
}

fn evaluate(game: &Game, drawn: &Drawn, state: &State, stop: &Stop) -> Result<Option<Exhibit>, Halt> {
    let Some(local) = drawn.cell else {
        return Ok(exhibit(game, &drawn.name, &game.evaluate(&drawn.value, state, &[], stop)?));
    };
    let mut colours = vec![Value::Colour(ColourId::EMPTY); game.board.len()];
    for cell in game.board.iter_ones() {
        stop.check()?;
        colours[cell] = game.evaluate(&drawn.value, state, &[(local, Value::Cell(Some(cell)))], stop)?;
    }
    let frame = BoardFrame::spaced(game.columns, game.board.iter().by_vals().collect(), false);
    Ok(Some(Exhibit { name: drawn.name.clone(), form: tiles(game, frame, &colours) }))
}

/// `None` where there is nothing to see.
fn exhibit(game: &Game, name: &str, value: &Value) -> Option<Exhibit> {
    let row = |colours: &[Value]| {
        let columns = colours.len().min(LONGEST_ROW);
        let ground = (0..colours.len().next_multiple_of(columns)).map(|place| place < colours.len()).collect();
        tiles(game, BoardFrame::spaced(columns, ground, false), colours)
    };
    let form = match value {
        Value::Cell(cell) => ExhibitForm::Zone(vec![(*cell)?]),
        Value::Set(set) => set.any().then(|| ExhibitForm::Zone(set.iter_ones().collect()))?,
        Value::Grid(grid) if grid.rows * grid.columns == 0 => return None,
        Value::Grid(grid) => {
            let frame = BoardFrame::spaced(grid.columns, vec![true; grid.rows * grid.columns], false);
            ExhibitForm::Tiles(frame, grid.layers.clone())
        }
        Value::Colour(_) => row(std::slice::from_ref(value)),
        Value::List(items) if matches!(items.first()?, Value::Colour(_)) => row(items),
        _ => return Some(text(game, name, value)),
    };
    Some(Exhibit { name: name.into(), form })
}

fn tiles(game: &Game, frame: BoardFrame, colours: &[Value]) -> ExhibitForm {
    let mut layers = vec![vec![ColourId::EMPTY; frame.ground.len()]; game.script.layers.len()];
    for (cell, value) in colours.iter().enumerate() {
        if let Value::Colour(colour) = value {
            layers[game.script.colours[colour.index()].layer.index()][cell] = *colour;
        }
    }
    ExhibitForm::Tiles(frame, layers)
}

fn text(game: &Game, name: &str, value: &Value) -> Exhibit {
    let text = match value {
        Value::Set(set) => set.iter_ones().map(|cell| game.cell_name(cell)).collect::<Vec<_>>().join(" "),
        _ => game.value_text(value),
    };
    let end = text.floor_char_boundary(LONGEST_TEXT);
    let text = format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" });
    Exhibit { name: name.into(), form: ExhibitForm::Text(text) }
}
