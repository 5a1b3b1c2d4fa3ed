//! Visiting the IR, through calls, as if every function were written out in place.

use crate::ir::{Expr, ExprKind, Generator, HintId, HintKind, Script, Statement, StatementKind};

#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Expr(&'a Expr),
    Statement(&'a Statement),
    Generator(&'a Generator),
    Block(&'a [Statement]),
}

impl<'a> Part<'a> {
    /// Calls `visit` on this part and, wherever it returns true, on the parts within. Texts are left out, since the
    /// engine never evaluates one.
    pub fn walk(self, script: &'a Script, visit: &mut dyn FnMut(Part<'a>) -> bool) {
        let is_text = matches!(self, Self::Expr(expr) if expr.ty == crate::ir::Type::Text);
        if !is_text && visit(self) {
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

    pub fn children(self, script: &'a Script) -> Vec<Part<'a>> {
        let call = |function: &crate::ir::FunctionId, arguments: &'a [Expr]| {
            arguments.iter().map(Self::Expr).chain([Self::Block(&script.functions[function.index()].body)]).collect()
        };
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
                ExprKind::Join(parts) | ExprKind::List(parts) | ExprKind::Builtin(_, parts) => {
                    parts.iter().map(Self::Expr).collect()
                }
                ExprKind::If(parts) => parts.iter().map(Self::Expr).collect(),
                ExprKind::Call(function, arguments) => call(function, arguments),
                ExprKind::Aggregate(fold) => {
                    let parts = fold.filter.iter().chain([&fold.body]).chain(&fold.otherwise).map(Self::Expr);
                    [Self::Generator(&fold.generator)].into_iter().chain(parts).collect()
                }
                _ => Vec::new(),
            },
            Self::Statement(statement) => match &statement.kind {
                StatementKind::Let(_, one)
                | StatementKind::Assign(_, one)
                | StatementKind::Store(_, one)
                | StatementKind::Require(one, _)
                | StatementKind::Return(Some(one))
                | StatementKind::Fall { direction: one, .. }
                | StatementKind::Gain(one) => vec![Self::Expr(one)],
                StatementKind::Put { colour: a, cells: b, .. }
                | StatementKind::Exchange { a, b, .. }
                | StatementKind::Shift { cells: a, direction: b, .. } => vec![Self::Expr(a), Self::Expr(b)],
                StatementKind::Choose(_, generator) => vec![Self::Generator(generator)],
                StatementKind::If(condition, yes, no) => vec![Self::Expr(condition), Self::Block(yes), Self::Block(no)],
                StatementKind::For(_, generator, body) => vec![Self::Generator(generator), Self::Block(body)],
                StatementKind::While(condition, body) => vec![Self::Expr(condition), Self::Block(body)],
                StatementKind::Settle(body) => vec![Self::Block(body)],
                StatementKind::Call(function, arguments) => call(function, arguments),
                StatementKind::Return(None)
                | StatementKind::Break
                | StatementKind::Pack(_)
                | StatementKind::Win
                | StatementKind::Lose
                | StatementKind::Notation(_) => Vec::new(),
            },
        }
    }
}

/// Visits all that the moves can run.
pub(super) fn walk_rules<'a>(script: &'a Script, mut visit: impl FnMut(Part<'a>)) {
    for rule in &script.rules {
        Part::Block(&rule.body).walk(script, &mut |part| {
            visit(part);
            true
        });
    }
}

/// What is asked of every new state: the loss, the goal, and these hints' bounds and prunes.
pub(super) fn verdicts<'a>(script: &'a Script, hints: &'a [HintId]) -> impl Iterator<Item = &'a Expr> {
    let claims = hints.iter().filter_map(|hint| match &script.hints[hint.index()].kind {
        HintKind::Bound(expr) | HintKind::Prune(expr) => Some(expr),
        _ => None,
    });
    script.loss.iter().chain(&script.goal).chain(claims)
}
