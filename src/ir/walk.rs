//! Walking over code, as it is written or as it runs.

use super::{
    Aggregate, Builtin, Expr, ExprKind, Generator, Matching, Script, Statement, StatementKind, TileId, Traversal, Type,
};

/// A piece of code.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Expr(&'a Expr),
    Statement(&'a Statement),
    Generator(&'a Generator),
    Block(&'a [Statement]),
}

/// A piece of code to change.
pub(super) enum PartMut<'a> {
    Expr(&'a mut Expr),
    Statement(&'a mut Statement),
    Generator(&'a mut Generator),
    Block(&'a mut Vec<Statement>),
}

/// The one list of what stands within what. Rust cannot be generic over `mut`, so it serves both kinds of part this way.
macro_rules! written_children {
    ($($mut:tt)?) => {
        /// The parts directly within it, in the order in which they stand.
        pub(super) fn written_children(self) -> Vec<Self> {
            match self {
                Self::Block(statements) => statements.into_iter().map(Self::Statement).collect(),
                Self::Generator(generator) => match generator {
                    Generator::Cells(one) | Generator::Items(one) | Generator::Groups { directions: one, .. } => {
                        vec![Self::Expr(one)]
                    }
                    Generator::Regions { cells: a, directions: b } | Generator::Range(a, b) => {
                        vec![Self::Expr(a), Self::Expr(b)]
                    }
                    Generator::Colours(_) => Vec::new(),
                },
                Self::Expr(expr) => match &$($mut)? expr.kind {
                    ExprKind::Join(parts)
                    | ExprKind::List(parts)
                    | ExprKind::Call(_, parts)
                    | ExprKind::Abstract(_, parts)
                    | ExprKind::Builtin(_, parts) => parts.into_iter().map(Self::Expr).collect(),
                    ExprKind::If(parts) => (&$($mut)? **parts).into_iter().map(Self::Expr).collect(),
                    ExprKind::Aggregate(fold) => {
                        let Aggregate { generator, filter, body, otherwise, .. } = &$($mut)? **fold;
                        let parts = filter.into_iter().chain([body]).chain(otherwise).map(Self::Expr);
                        [Self::Generator(generator)].into_iter().chain(parts).collect()
                    }
                    ExprKind::Matching(matching) => {
                        let Matching { sides, cost, .. } = &$($mut)? **matching;
                        let sides = sides.into_iter().flat_map(|Traversal { generator, filter, .. }| {
                            [Self::Generator(generator)].into_iter().chain(filter.into_iter().map(Self::Expr))
                        });
                        sides.chain([Self::Expr(cost)]).collect()
                    }
                    ExprKind::Int(_)
                    | ExprKind::Bool(_)
                    | ExprKind::Colour(_)
                    | ExprKind::Direction(_)
                    | ExprKind::Text(_)
                    | ExprKind::Grid(_)
                    | ExprKind::Constant(_)
                    | ExprKind::Variable(_)
                    | ExprKind::Local(_)
                    | ExprKind::Tile(_) => Vec::new(),
                },
                Self::Statement(statement) => match &$($mut)? statement.kind {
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
                    StatementKind::Call(_, arguments) => arguments.into_iter().map(Self::Expr).collect(),
                    StatementKind::Return(None)
                    | StatementKind::Break
                    | StatementKind::Pack(_)
                    | StatementKind::Transform(_)
                    | StatementKind::Win
                    | StatementKind::Lose => Vec::new(),
                },
            }
        }
    };
}

impl<'a> Part<'a> {
    written_children!();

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

    /// The calls of abstractions in it.
    pub fn questions(self, script: &'a Script) -> Vec<&'a Expr> {
        let mut calls = Vec::new();
        self.walk(script, &mut |part| {
            if let Self::Expr(call @ Expr { kind: ExprKind::Abstract(..), .. }) = part {
                calls.push(call);
            }
            true
        });
        calls
    }

    pub fn asks(self, script: &'a Script) -> bool {
        !self.questions(script).is_empty()
    }

    fn is_text(self) -> bool {
        matches!(self, Self::Expr(expr) if expr.ty == Type::Text)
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

impl PartMut<'_> {
    written_children!(mut);

    /// Visits all that is written within this part, and then the part itself.
    pub fn rewrite(mut self, visit: &mut impl FnMut(PartMut)) {
        let borrowed = match &mut self {
            Self::Expr(expr) => PartMut::Expr(expr),
            Self::Statement(statement) => PartMut::Statement(statement),
            Self::Generator(generator) => PartMut::Generator(generator),
            Self::Block(block) => PartMut::Block(block),
        };
        borrowed.written_children().into_iter().for_each(|child| child.rewrite(visit));
        visit(self);
    }

    pub fn rewrite_exprs(self, mut visit: impl FnMut(&mut Expr)) {
        self.rewrite(&mut |part| {
            if let PartMut::Expr(expr) = part {
                visit(expr);
            }
        });
    }
}
