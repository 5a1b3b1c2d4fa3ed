//! Walking over code, as it is written or as it runs.

use super::{Builtin, Expr, ExprKind, Generator, Script, Statement, StatementKind, TileId, Type};

/// A piece of code.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Expr(&'a Expr),
    Statement(&'a Statement),
    Generator(&'a Generator),
    Block(&'a [Statement]),
}

impl<'a> Part<'a> {
    /// Visits this part and all that is written within it.
    pub fn walk_written(self, visit: &mut impl FnMut(Part<'a>)) {
        visit(self);
        self.written_children().into_iter().for_each(|child| child.walk_written(visit));
    }

    /// Calls `visit` on this part and, wherever it returns true, on its [`children`](Self::children).
    pub fn walk(self, script: &'a Script, visit: &mut dyn FnMut(Part<'a>) -> bool) {
        if !self.is_text() && visit(self) {
            self.children(script).into_iter().for_each(|child| child.walk(script, visit));
        }
    }

    pub fn any(self, script: &'a Script, mut test: impl FnMut(Part<'a>) -> bool) -> bool {
        let mut found = false;
        self.walk(script, &mut |part| {
            found = found || test(part);
            !found
        });
        found
    }

    /// What the rules run of this part: a call holds its function's body, and texts, on which no rule can depend, are
    /// left out.
    pub fn children(self, script: &'a Script) -> Vec<Part<'a>> {
        let mut children = self.written_children();
        match self {
            Self::Statement(Statement { kind: StatementKind::Notation(_), .. }) => children.clear(),
            Self::Statement(Statement { kind: StatementKind::Require(..), .. }) => children.truncate(1),
            Self::Statement(Statement { kind: StatementKind::Call(function, _), .. })
            | Self::Expr(Expr { kind: ExprKind::Call(function, _), .. }) => {
                children.push(Self::Block(&script.functions[function.index()].body));
            }
            _ => {}
        }
        children
    }

    /// Whether it asks for the value of an abstraction.
    pub fn asks(self, script: &'a Script) -> bool {
        self.any(script, |part| matches!(part, Self::Expr(Expr { kind: ExprKind::Abstract(..), .. })))
    }

    fn is_text(self) -> bool {
        matches!(self, Self::Expr(expr) if expr.ty == Type::Text)
    }

    /// The parts directly within it, in the order in which they stand.
    pub(super) fn written_children(self) -> Vec<Part<'a>> {
        match self {
            Self::Block(statements) => statements.iter().map(Self::Statement).collect(),
            Self::Generator(generator) => match generator {
                Generator::Cells(one) | Generator::Items(one) | Generator::Groups { directions: one, .. } => {
                    vec![Self::Expr(one)]
                }
                Generator::Regions { cells: a, directions: b } | Generator::Range(a, b) => {
                    vec![Self::Expr(a), Self::Expr(b)]
                }
                Generator::Colours(_) => Vec::new(),
            },
            Self::Expr(expr) => match &expr.kind {
                ExprKind::Join(parts)
                | ExprKind::List(parts)
                | ExprKind::Call(_, parts)
                | ExprKind::Abstract(_, parts)
                | ExprKind::Builtin(_, parts) => parts.iter().map(Self::Expr).collect(),
                ExprKind::If(parts) => parts.iter().map(Self::Expr).collect(),
                ExprKind::Aggregate(fold) => {
                    let parts = fold.filter.iter().chain([&fold.body]).chain(&fold.otherwise).map(Self::Expr);
                    [Self::Generator(&fold.generator)].into_iter().chain(parts).collect()
                }
                ExprKind::Matching(matching) => {
                    let sides = matching.sides.iter().flat_map(|side| {
                        [Self::Generator(&side.generator)].into_iter().chain(side.filter.iter().map(Self::Expr))
                    });
                    sides.chain([Self::Expr(&matching.cost)]).collect()
                }
                ExprKind::Int(_)
                | ExprKind::Bool(_)
                | ExprKind::Colour(_)
                | ExprKind::Direction(_)
                | ExprKind::Text(_)
                | ExprKind::Constant(_)
                | ExprKind::Variable(_)
                | ExprKind::Local(_)
                | ExprKind::Tile(_) => Vec::new(),
            },
            Self::Statement(statement) => match &statement.kind {
                StatementKind::Let(_, one)
                | StatementKind::Assign(_, one)
                | StatementKind::Store(_, one)
                | StatementKind::Require(one, None)
                | StatementKind::Return(Some(one))
                | StatementKind::Fall { direction: one, .. }
                | StatementKind::Recolour { colour: one, .. }
                | StatementKind::Gain(one)
                | StatementKind::Notation(one) => vec![Self::Expr(one)],
                StatementKind::Put { colour: a, cells: b, .. }
                | StatementKind::Require(a, Some(b))
                | StatementKind::Exchange { a, b, .. }
                | StatementKind::Shift { cells: a, direction: b, .. } => vec![Self::Expr(a), Self::Expr(b)],
                StatementKind::Choose(_, generator) => vec![Self::Generator(generator)],
                StatementKind::If(condition, yes, no) => vec![Self::Expr(condition), Self::Block(yes), Self::Block(no)],
                StatementKind::For(_, generator, body) => vec![Self::Generator(generator), Self::Block(body)],
                StatementKind::While(condition, body) => vec![Self::Expr(condition), Self::Block(body)],
                StatementKind::Settle(body) => vec![Self::Block(body)],
                StatementKind::Call(_, arguments) => arguments.iter().map(Self::Expr).collect(),
                StatementKind::Return(None)
                | StatementKind::Break
                | StatementKind::Pack(_)
                | StatementKind::Transform(_)
                | StatementKind::Win
                | StatementKind::Lose => Vec::new(),
            },
        }
    }

    /// The tile whose cells this part itself looks at.
    pub fn tile(self) -> Option<TileId> {
        match self {
            Self::Statement(Statement {
                kind: StatementKind::Fall { tile, .. } | StatementKind::Recolour { tile, .. },
                ..
            })
            | Self::Generator(Generator::Groups { tile, .. } | Generator::Colours(tile))
            | Self::Expr(Expr {
                kind: ExprKind::Tile(tile) | ExprKind::Builtin(Builtin::Runs(tile) | Builtin::Clusters(tile), _),
                ..
            }) => Some(*tile),
            _ => None,
        }
    }
}
