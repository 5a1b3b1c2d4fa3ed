//! What a script's code mentions anywhere.

use super::{
    Builtin, ConstantId, Expr, ExprKind, Generator, Hint, Part, Script, Setup, Statement, StatementKind, TileId, Type,
    Variant,
};
use crate::diagnostic::Span;

/// Visits all of a script's code.
fn walk_script(script: &Script, mut visit: impl FnMut(Part)) {
    let mut blocks: Vec<&[Statement]> = script.rules.iter().map(|rule| &rule.body[..]).collect();
    blocks.extend(script.functions.iter().map(|function| &function.body[..]));
    let mut exprs: Vec<&Expr> =
        [&script.goal, &script.loss, &script.bonus, &script.within].into_iter().flatten().collect();
    exprs.extend(script.answer.iter().map(|answer| &answer.text));
    exprs.extend(script.drawn.iter().map(|drawn| &drawn.value));
    exprs.extend(script.constants.iter().flat_map(|constant| &constant.value));
    for variable in &script.variables {
        exprs.extend(variable.range.iter().flat_map(|(least, most)| [least, most]));
        exprs.extend(variable.capacity.iter().chain([&variable.initial]));
    }
    for step in &script.setup {
        match step {
            Setup::Direction { to, .. } => exprs.push(to),
            Setup::Require { condition, message } => exprs.extend(message.iter().chain([condition])),
            Setup::Run(block) => blocks.push(block),
            Setup::Constant(_) | Setup::Variable(_) => {}
        }
    }
    exprs.extend(script.hints.iter().filter_map(Hint::expr));
    exprs.extend(script.generation.kept.iter().chain(&script.generation.conditions));
    let roots = blocks.into_iter().map(Part::Block).chain(exprs.into_iter().map(Part::Expr));
    let hints = script.hint_ids();
    let shortcuts = script.select(&hints).shortcuts().map(|(_, shortcut)| &shortcut.variant);
    let variants = script.abstractions.iter().map(|abstraction| &abstraction.variant).chain(shortcuts);
    roots.chain(variants.flat_map(Variant::parts)).for_each(|root| root.walk_written(&mut visit));
}

/// The tiles among which some code looks for neighbours of one colour.
pub(crate) fn matched_tiles(script: &Script) -> Vec<TileId> {
    let mut tiles = Vec::new();
    walk_script(script, |part| {
        if let Part::Generator(Generator::Groups { .. }) | Part::Expr(Expr { kind: ExprKind::Builtin(..), .. }) = part {
            tiles.extend(part.tile());
        }
    });
    tiles
}

/// The places where code lays this grid over the board: each `find`, and each `at` of a cell.
pub(crate) fn reads_by_cell(script: &Script, grid: ConstantId) -> Vec<(Builtin, Span)> {
    let mut found = Vec::new();
    walk_script(script, |part| {
        if let Part::Expr(expr) = part
            && let Some((builtin @ (Builtin::GridHolding(_) | Builtin::GridAt(_)), arguments)) = expr.applied()
            && matches!(arguments[0].kind, ExprKind::Constant(id) if id == grid)
        {
            found.push((builtin, expr.span));
        }
    });
    found
}

/// Whether the colours of one tile may differ in more than their names: some code reads their numbers, or a grid.
pub(crate) fn tells_colours_apart(script: &Script) -> bool {
    let mut found = false;
    walk_script(script, |part| {
        found |= matches!(part, Part::Expr(expr) if expr.applies(Builtin::Number) || expr.ty == Type::Grid);
    });
    found
}

/// The statements with which moves bring the board to rest: each `settle`, `pack`, and `fall` in one direction.
pub(crate) fn settling_statements(script: &Script) -> Vec<&Statement> {
    let mut found = Vec::new();
    for rule in &script.rules {
        Part::Block(&rule.body).walk(script, &mut |part| {
            let Part::Statement(statement) = part else { return true };
            let settles = match &statement.kind {
                StatementKind::Fall { direction, .. } => matches!(direction.kind, ExprKind::Direction(_)),
                other => matches!(other, StatementKind::Settle(_) | StatementKind::Pack(_)),
            };
            found.extend(settles.then_some(statement));
            !settles
        });
    }
    found
}

/// The tiles of which no code or hint mentions any colour. Such a tile may still matter, by standing in the way.
pub(crate) fn unused_tiles(script: &Script) -> Vec<TileId> {
    let mut tiles = vec![false; script.tiles.len()];
    let mut colours = vec![false; script.colours.len()];
    walk_script(script, |part| match (part, part.tile()) {
        (Part::Expr(Expr { kind: ExprKind::Colour(colour), .. }), _) => colours[colour.index()] = true,
        (Part::Expr(Expr { kind: ExprKind::Grid(picture), .. }), _) => {
            let shown = picture.cells.iter().flatten().flat_map(|glyph| &script.legend[usize::from(glyph.0)]);
            shown.for_each(|colour| colours[colour.index()] = true);
        }
        (_, Some(tile)) => tiles[tile.index()] = true,
        _ => {}
    });
    script.select(&script.hint_ids()).interchanges().for_each(|(_, tile)| tiles[tile.index()] = true);
    for (tile, _) in script.tiles.iter().zip(tiles).filter(|&(_, mentioned)| mentioned) {
        tile.colours.iter().for_each(|colour| colours[colour.index()] = true);
    }
    let is_unused = |id: &TileId| !script.tiles[id.index()].colours.iter().any(|colour| colours[colour.index()]);
    (0..script.tiles.len() as u16).map(TileId).filter(is_unused).collect()
}
