//! A level's states and moves, in the page's terms.

use super::wire::{self, BoardInfo, Inset, MoveInfo, StepInfo};
use crate::diagnostic::{Error, ErrorKind};
use crate::drawing::{BoardFrame, Scene};
use crate::ir::{ColourId, DirectionId, ExprKind, HintId, Objective};
use crate::model::{Halt, Stop};
use crate::reference::{Game, Move, State, Value};
use crate::solve::{Session, grouped};
use crate::space::{DeadEnd, Phase};
use crate::tree::NodeStatus;

/// The most cells, over all their states, of the moves of one position.
const MOST_CELLS: usize = 32 << 20;
const MOST_MOVES: usize = 50_000;
/// The same for the steps of one move.
const MOST_STEP_CELLS: usize = 2 << 20;
/// A value is cut to this many characters.
const LONGEST_VALUE: usize = 60;

/// Whether the game goes on in a state, and if not, why.
pub(super) fn status(session: &Session, phase: Phase, pruned_by: Option<HintId>) -> (NodeStatus, Option<String>) {
    let dead = |why: &str| (NodeStatus::DeadEnd, Some(why.into()));
    match (phase, pruned_by) {
        (Phase::Solved, _) => (NodeStatus::Goal, None),
        (Phase::Dead(DeadEnd::Lost), _) => dead("the game is lost"),
        (Phase::Dead(DeadEnd::OutOfMoves), _) => dead("out of moves"),
        (Phase::Dead(DeadEnd::NoMoves), _) => dead("no legal move"),
        (_, Some(hint)) => (NodeStatus::Pruned, Some(format!("pruned by {}", session.hint_name(hint)))),
        (_, None) => (NodeStatus::Expanded, None),
    }
}

pub(super) fn cells_of(game: &Game) -> usize {
    game.rows * game.columns * game.script.layers.len()
}

/// The legal moves, each under a name of its own.
pub(super) fn moves(game: &Game, state: &State, stop: &Stop) -> Result<Vec<(MoveInfo, Move)>, Halt> {
    let most = (MOST_CELLS / cells_of(game)).min(MOST_MOVES);
    let moves = game.first_moves(state, most + 1, stop)?;
    if moves.len() > most {
        let message = format!("a position has over {} moves, more than the explorer can show", grouped(most));
        return Err(Error::new(ErrorKind::Usage, message).into());
    }
    let mut moves: Vec<_> = moves.into_iter().map(|played| (label(game, state, &played), played)).collect();
    wire::tell_apart(moves.iter_mut().map(|(label, _)| label));
    Ok(moves)
}

fn label(game: &Game, state: &State, played: &Move) -> MoveInfo {
    let mut label = MoveInfo { name: game.notation(played), ..MoveInfo::default() };
    for choice in &played.choices {
        match choice {
            Value::Direction(direction) => label.arrow = label.arrow.or(arrow(game, *direction)),
            Value::Cell(cell) if !label.cells.is_empty() => label.target = label.target.or(*cell),
            _ if !label.cells.is_empty() => {}
            Value::Cell(cell) => label.cells.extend(*cell),
            Value::Set(set) => label.cells.extend(set.iter_ones()),
            Value::Colour(colour) if *colour != ColourId::EMPTY => {
                let layer = &state.layers[game.script.colours[colour.index()].layer.index()];
                label.cells.extend((0..layer.len()).filter(|&cell| layer[cell] == *colour));
            }
            _ => {}
        }
    }
    label
}

/// The way that most steps in a direction go on the screen, if that is straight.
fn arrow(game: &Game, direction: DirectionId) -> Option<&'static str> {
    let straight = &DirectionId::BUILT_IN[..4];
    if direction.index() < DirectionId::BUILT_IN.len() {
        return straight.get(direction.index()).map(|(name, ..)| *name);
    }
    let place = |cell: usize| ((cell / game.columns) as i64, (cell % game.columns) as i64);
    let steps = game.board.iter_ones().filter_map(|cell| Some((place(cell), place(game.step(cell, direction)?))));
    let ways: Vec<_> = steps.map(|(from, to)| ((to.0 - from.0).signum(), (to.1 - from.1).signum())).collect();
    let is_usual = |way| !ways.is_empty() && 2 * ways.iter().filter(|&&other| other == way).count() >= ways.len();
    straight.iter().find(|&&(_, down, right)| is_usual((down, right))).map(|(name, ..)| *name)
}

fn named(game: &Game, name: &str, value: &Value) -> String {
    let text = match value {
        Value::Set(set) => set.iter_ones().map(|cell| game.cell_name(cell)).collect::<Vec<_>>().join(" "),
        _ => game.value_text(value),
    };
    let end = text.floor_char_boundary(LONGEST_VALUE);
    format!("{name} = {}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

pub(super) fn picture(game: &Game, state: &State) -> BoardInfo {
    let mut picture = BoardInfo { board: wire::board(&state.layers), ..BoardInfo::default() };
    for (variable, value) in game.script.variables.iter().zip(&state.variables) {
        if let (Value::List(items), true) = (value, picture.trail.is_empty()) {
            picture
                .trail
                .extend(items.iter().filter_map(|item| if let Value::Cell(cell) = item { *cell } else { None }));
        }
        picture.variables.push(named(game, &variable.name, value));
    }
    picture.variables.extend(state.moves_left.map(|left| format!("moves left = {left}")));
    picture
}

/// The state after each statement of a move that changes it. A vast cascade is cut short.
pub(super) fn steps(game: &Game, state: &State, name: &str, stop: &Stop) -> Result<Vec<StepInfo>, Halt> {
    let Some((_, played)) = moves(game, state, stop)?.into_iter().find(|(label, _)| label.name == name) else {
        return Ok(Vec::new());
    };
    let trace = game.trace(state, played.rule, &played.choices, stop)?;
    let steps = trace.iter().take(MOST_STEP_CELLS / cells_of(game)).map(|step| {
        let (source, span) = game.script.locate(step.span);
        StepInfo { picture: picture(game, &step.state), line: source.line(span) }
    });
    Ok(steps.collect())
}

pub(super) fn level(game: &Game, study: u64) -> wire::LevelInfo {
    let (mut insets, mut inputs) = (Vec::new(), Vec::new());
    for (constant, value) in game.script.constants.iter().zip(&game.constants).filter(|(constant, _)| constant.settable)
    {
        match (value, constant.value.as_ref().map(|default| &default.kind)) {
            (Value::Grid(grid), _) if grid.rows == 0 => {}
            (Value::Grid(grid), _) => insets.push(Inset {
                name: constant.name.clone(),
                frame: BoardFrame::spaced(grid.columns.max(1), vec![true; grid.rows * grid.columns], false),
                board: wire::board(&grid.layers),
            }),
            (Value::Int(number), Some(ExprKind::Int(default))) if number == default => {}
            (Value::Bool(truth), Some(ExprKind::Bool(default))) if truth == default => {}
            _ => inputs.push(named(game, &constant.name, value)),
        }
    }
    wire::LevelInfo { study, objective: objective_name(game.script.objective), scene: Scene::of(game), insets, inputs }
}

pub(super) fn objective_name(objective: Objective) -> &'static str {
    match objective {
        Objective::FewestMoves => "moves",
        Objective::LeastCost => "cost",
        Objective::BestScore => "score",
    }
}
