//! A level's states and moves, in the page's terms.

use super::wire::{self, BoardInfo, Inset, MoveInfo, StepInfo, Zone};
use crate::diagnostic::{Error, ErrorKind};
use crate::drawing::Scene;
use crate::drawing::exhibits::{self, Exhibit, ExhibitForm};
use crate::ir::{ColourId, DirectionId, Expr, HintId, Objective, Part, Script, Statement, StatementKind};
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
/// In bytes.
const LONGEST_DESCRIPTION: usize = 1000;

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
    let carries: Vec<bool> = game.script.rules.iter().map(|rule| carries_tiles(&game.script, &rule.body)).collect();
    for (label, played) in moves.iter_mut().filter(|(_, played)| carries[played.rule.index()]) {
        if label.cells.len() == 1 || label.cells.is_empty() && label.arrow.is_none() {
            label.swap = first_swap(game, state, played, stop)?;
        }
    }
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

fn carries_tiles(script: &Script, body: &[Statement]) -> bool {
    use StatementKind::{Exchange, Shift};
    Part::Block(body)
        .any(script, |part| matches!(part, Part::Statement(Statement { kind: Exchange { .. } | Shift { .. }, .. })))
}

/// The two cells that change places when a move first changes the board. A cascade may hide that from its result.
fn first_swap(game: &Game, state: &State, played: &Move, stop: &Stop) -> Result<Option<[usize; 2]>, Halt> {
    let (before, trace) = (&state.layers[0], game.trace(state, played.rule, &played.choices, stop)?);
    let Some(after) = trace.iter().map(|step| &step.state.layers[0]).find(|after| *after != before) else {
        return Ok(None);
    };
    let changed: Vec<usize> = (0..before.len()).filter(|&cell| before[cell] != after[cell]).collect();
    Ok(<[usize; 2]>::try_from(changed).ok().filter(|&[a, b]| (before[a], before[b]) == (after[b], after[a])))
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

/// Sorts exhibits by their form.
fn shelve(exhibits: Vec<Exhibit>) -> (Vec<Zone>, Vec<Inset>, Vec<String>) {
    let (mut zones, mut insets, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    for Exhibit { name, form } in exhibits {
        match form {
            ExhibitForm::Zone(cells) => zones.push(Zone { name, cells }),
            ExhibitForm::Tiles(frame, layers) => insets.push(Inset { name, frame, board: wire::board(&layers) }),
            ExhibitForm::Text(text) => texts.push(format!("{name} = {text}")),
        }
    }
    (zones, insets, texts)
}

pub(super) fn picture(game: &Game, state: &State, stop: &Stop) -> BoardInfo {
    let (zones, insets, mut variables) = shelve(exhibits::of_state(game, state, stop));
    variables.extend(state.moves_left.map(|left| format!("moves left = {left}")));
    let cell = |item: &Value| if let Value::Cell(cell) = item { *cell } else { None };
    let mut chains = state.variables.iter().map(|value| match value {
        Value::List(items) => items.iter().filter_map(cell).collect(),
        _ => Vec::new(),
    });
    let trail = chains.find(|cells| !cells.is_empty()).unwrap_or_default();
    BoardInfo { board: wire::board(&state.layers), trail, variables, zones, insets }
}

/// The state after each statement of a move that changes it. A vast cascade is cut short.
pub(super) fn steps(game: &Game, state: &State, name: &str, stop: &Stop) -> Result<Vec<StepInfo>, Halt> {
    let Some((_, played)) = moves(game, state, stop)?.into_iter().find(|(label, _)| label.name == name) else {
        return Ok(Vec::new());
    };
    let trace = game.trace(state, played.rule, &played.choices, stop)?;
    let steps = trace.iter().take(MOST_STEP_CELLS / cells_of(game)).map(|step| {
        let (source, span) = game.script.locate(step.span);
        StepInfo { picture: picture(game, &step.state, stop), line: source.line(span) }
    });
    Ok(steps.collect())
}

pub(super) fn level(game: &Game, study: u64, stop: &Stop) -> Result<wire::LevelInfo, Halt> {
    let (_, insets, inputs) = shelve(exhibits::of_level(game, stop)?);
    let (objective, scene) = (objective_name(game.script.objective), Scene::of(game));
    Ok(wire::LevelInfo { study, objective, scene, insets, inputs, only_best: false })
}

/// The comment with which a script begins, or the one beside its title. Failing those, its goal as it is written.
pub(super) fn description(script: &Script) -> String {
    let comment = |line: &'_ str| line.strip_prefix('#').map(|text| text.trim_start_matches('#').trim().to_owned());
    let mut lines = Vec::new();
    for line in script.sources[0].text.lines().map(str::trim) {
        match line.strip_prefix("puzzle ") {
            Some(title) => lines.extend(title.split_once("\" ").and_then(|(_, rest)| comment(rest.trim()))),
            None if line.is_empty() && lines.is_empty() => {}
            None if line.starts_with('#') => lines.extend(comment(line)),
            None => break,
        }
    }
    let written = |goal: &Expr| {
        let line = script.sources[0].line(goal.span);
        Some(format!("`{}`", script.sources[0].text.lines().nth(line - 1)?.trim()))
    };
    let text = lines.join("\n").trim().to_owned();
    let text = if text.is_empty() { script.goal.as_ref().and_then(written).unwrap_or_default() } else { text };
    text[..text.floor_char_boundary(LONGEST_DESCRIPTION)].to_owned()
}

pub(super) fn objective_name(objective: Objective) -> &'static str {
    match objective {
        Objective::FewestMoves => "moves",
        Objective::LeastCost => "cost",
        Objective::BestScore => "score",
    }
}
