//! Walks over code, and what a walk can tell about a whole script.

use super::{
    Builtin, ConstantId, Expr, ExprKind, Generator, HintKind, Script, Setup, Statement, StatementKind, TileId,
};

/// A piece of code.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Statement(&'a Statement),
    Generator(&'a Generator),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    /// Visits this node and all within it, but not the functions that it calls.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    fn children(self, each: &mut dyn FnMut(Node<'a>)) {
        let mut give = |generator: Option<&'a Generator>, exprs: &[&'a Expr], blocks: &[&'a [Statement]]| {
            generator
                .map(Node::Generator)
                .into_iter()
                .chain(exprs.iter().copied().map(Node::Expr))
                .for_each(&mut *each);
            blocks.iter().copied().flatten().map(Node::Statement).for_each(&mut *each);
        };
        match self {
            Node::Statement(statement) => match &statement.kind {
                StatementKind::Let(_, value)
                | StatementKind::Assign(_, value)
                | StatementKind::Store(_, value)
                | StatementKind::Require(value, None)
                | StatementKind::Return(Some(value))
                | StatementKind::Fall { direction: value, .. }
                | StatementKind::Gain(value)
                | StatementKind::Notation(value) => give(None, &[value], &[]),
                StatementKind::Put { colour: a, cells: b, .. }
                | StatementKind::Require(a, Some(b))
                | StatementKind::Exchange { a, b, .. }
                | StatementKind::Shift { cells: a, direction: b, .. } => give(None, &[a, b], &[]),
                StatementKind::Choose(_, items) => give(Some(items), &[], &[]),
                StatementKind::If(condition, yes, no) => give(None, &[condition], &[yes, no]),
                StatementKind::For(_, items, body) => give(Some(items), &[], &[body]),
                StatementKind::While(condition, body) => give(None, &[condition], &[body]),
                StatementKind::Settle(body) => give(None, &[], &[body]),
                StatementKind::Call(_, arguments) => arguments.iter().map(Node::Expr).for_each(each),
                StatementKind::Break
                | StatementKind::Return(None)
                | StatementKind::Pack(_)
                | StatementKind::Win
                | StatementKind::Lose => {}
            },
            Node::Generator(generator) => match generator {
                Generator::Cells(value) | Generator::Items(value) | Generator::Groups { directions: value, .. } => {
                    give(None, &[value], &[]);
                }
                Generator::Regions { cells: a, directions: b } | Generator::Range(a, b) => give(None, &[a, b], &[]),
                Generator::Colours(_) => {}
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Join(parts)
                | ExprKind::List(parts)
                | ExprKind::Call(_, parts)
                | ExprKind::Builtin(_, parts) => {
                    parts.iter().map(Node::Expr).for_each(each);
                }
                ExprKind::If(parts) => parts.iter().map(Node::Expr).for_each(each),
                ExprKind::Aggregate(fold) => {
                    give(Some(&fold.generator), &[&fold.body], &[]);
                    fold.filter.iter().chain(&fold.otherwise).map(Node::Expr).for_each(each);
                }
                ExprKind::Int(_)
                | ExprKind::Bool(_)
                | ExprKind::Colour(_)
                | ExprKind::Direction(_)
                | ExprKind::Text(_)
                | ExprKind::Constant(_)
                | ExprKind::Variable(_)
                | ExprKind::Local(_)
                | ExprKind::Tile(_) => {}
            },
        }
    }

    /// The tile whose cells this node itself looks at.
    pub fn tile(self) -> Option<TileId> {
        match self {
            Node::Statement(Statement { kind: StatementKind::Fall { tile, .. }, .. })
            | Node::Generator(Generator::Groups { tile, .. } | Generator::Colours(tile))
            | Node::Expr(Expr {
                kind: ExprKind::Tile(tile) | ExprKind::Builtin(Builtin::Runs(tile) | Builtin::Clusters(tile), _),
                ..
            }) => Some(*tile),
            _ => None,
        }
    }
}

/// All of a script's code.
fn roots(script: &Script) -> Vec<Node<'_>> {
    let mut blocks: Vec<&[Statement]> = script.rules.iter().map(|rule| &rule.body[..]).collect();
    blocks.extend(script.functions.iter().map(|function| &function.body[..]));
    let mut exprs: Vec<&Expr> =
        [&script.goal, &script.loss, &script.bonus, &script.within].into_iter().flatten().collect();
    exprs.extend(script.answer.iter().map(|answer| &answer.text));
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
    exprs.extend(script.hints.iter().filter_map(|hint| match &hint.kind {
        HintKind::Bound(expr)
        | HintKind::Prune(expr)
        | HintKind::Estimate(expr)
        | HintKind::Order(_, expr)
        | HintKind::Restrict(_, expr)
        | HintKind::Commute(_, _, expr) => Some(expr),
        HintKind::Geometric(_) | HintKind::Interchange(_) => None,
    }));
    blocks.into_iter().flatten().map(Node::Statement).chain(exprs.into_iter().map(Node::Expr)).collect()
}

/// The tiles among which some code looks for neighbours of one colour.
#[cfg(feature = "cli")]
pub(crate) fn matched_tiles(script: &Script) -> Vec<TileId> {
    let mut tiles = Vec::new();
    for root in roots(script) {
        root.walk(&mut |node| {
            if let Node::Generator(Generator::Groups { .. }) | Node::Expr(Expr { kind: ExprKind::Builtin(..), .. }) =
                node
            {
                tiles.extend(node.tile());
            }
        });
    }
    tiles
}

/// Whether some code applies `find` to this grid.
pub(crate) fn applies_find(script: &Script, grid: ConstantId) -> bool {
    let mut found = false;
    for root in roots(script) {
        root.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::GridHolding(_), arguments), .. }) = node {
                found |= matches!(arguments[0].kind, ExprKind::Constant(id) if id == grid);
            }
        });
    }
    found
}

/// The tiles of which no code or hint mentions any colour. Such a tile may still matter, by standing in the way.
pub(crate) fn unused_tiles(script: &Script) -> Vec<TileId> {
    let mut tiles = vec![false; script.tiles.len()];
    let mut colours = vec![false; script.colours.len()];
    for root in roots(script) {
        root.walk(&mut |node| match (node, node.tile()) {
            (Node::Expr(Expr { kind: ExprKind::Colour(colour), .. }), _) => colours[colour.index()] = true,
            (_, Some(tile)) => tiles[tile.index()] = true,
            _ => {}
        });
    }
    for hint in &script.hints {
        if let HintKind::Interchange(tile) = hint.kind {
            tiles[tile.index()] = true;
        }
    }
    for (tile, _) in script.tiles.iter().zip(tiles).filter(|&(_, mentioned)| mentioned) {
        tile.colours.iter().for_each(|colour| colours[colour.index()] = true);
    }
    let is_unused = |id: &TileId| !script.tiles[id.index()].colours.iter().any(|colour| colours[colour.index()]);
    (0..script.tiles.len() as u16).map(TileId).filter(is_unused).collect()
}
