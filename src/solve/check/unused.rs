//! The colours that a script's code names.

use std::collections::HashSet;

use crate::engine::Part;
use crate::ir::{Builtin, ExprKind, Generator, Script, Setup, StatementKind, TileId};

/// By colour. Hints do not count, since they never define the rules.
pub(super) fn mentioned_colours(script: &Script) -> Vec<bool> {
    let mut parts: Vec<Part> = script.rules.iter().map(|rule| Part::Block(&rule.body)).collect();
    parts.extend([&script.goal, &script.loss, &script.bonus, &script.within].into_iter().flatten().map(Part::Expr));
    parts.extend(script.constants.iter().filter_map(|constant| constant.value.as_ref()).map(Part::Expr));
    parts.extend(script.variables.iter().map(|variable| Part::Expr(&variable.initial)));
    parts.extend(script.setup.iter().filter_map(|step| match step {
        Setup::Direction { to: expr, .. } | Setup::Require { condition: expr, .. } => Some(Part::Expr(expr)),
        Setup::Run(statements) => Some(Part::Block(statements)),
        Setup::Constant(_) | Setup::Variable(_) => None,
    }));
    let (mut mentioned, mut blocks) = (vec![false; script.colours.len()], HashSet::new());
    while let Some(part) = parts.pop() {
        match part {
            // A function's body is met again at each call.
            Part::Block(statements) if !blocks.insert(statements.as_ptr_range()) => continue,
            Part::Expr(expr) if let ExprKind::Colour(colour) = expr.kind => mentioned[colour.index()] = true,
            _ => {}
        }
        for colour in named_tile(part).iter().flat_map(|tile| &script.tiles[tile.index()].colours) {
            mentioned[colour.index()] = true;
        }
        parts.extend(part.children(script));
    }
    mentioned
}

fn named_tile(part: Part) -> Option<TileId> {
    match part {
        Part::Generator(Generator::Groups { tile, .. } | Generator::Colours(tile)) => Some(*tile),
        Part::Statement(statement) if let StatementKind::Fall { tile, .. } = statement.kind => Some(tile),
        Part::Expr(expr) => match expr.kind {
            ExprKind::Tile(tile) | ExprKind::Builtin(Builtin::Runs(tile) | Builtin::Clusters(tile), _) => Some(tile),
            _ => None,
        },
        _ => None,
    }
}
