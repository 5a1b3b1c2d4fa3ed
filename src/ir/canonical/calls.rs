//! Calls that hide from the engine what it could work with are written out.

use std::collections::HashMap;

use super::Rewriter;
use super::expressions::is_literal;
use super::statements::result;
use crate::diagnostic::Span;
use crate::ir::{Builtin, Expr, ExprKind, FunctionId, LocalId, Part, PartMut, Statement, StatementKind};

/// The most parts of a body that is written out where it is called.
const MOST_WRITTEN_OUT: usize = 256;

/// Whether it is the cells of a tile, or of a colour that is written out.
fn is_named_set(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Tile(_))
        || matches!(expr.applied(), Some((Builtin::Holding(_), [colour])) if is_literal(colour))
}

impl Rewriter {
    pub(super) fn may_write_out(&self, procedure: FunctionId) -> bool {
        let effects = self.effects(Part::Block(&self.script.functions[procedure.index()].body));
        !effects.returns && effects.size <= MOST_WRITTEN_OUT
    }

    /// The procedure's statements, with locals of their own.
    pub(super) fn written_out(&mut self, procedure: FunctionId, arguments: Vec<Expr>, span: Span) -> Vec<Statement> {
        let procedure = &self.script.functions[procedure.index()];
        let bind = |(&parameter, argument)| Statement { kind: StatementKind::Let(parameter, argument), span };
        let mut body: Vec<_> =
            procedure.parameters.iter().zip(arguments).map(bind).chain(procedure.body.iter().cloned()).collect();
        let (locals, mut renamed) = (&mut self.script.locals, HashMap::new());
        for statement in &mut body {
            PartMut::Statement(statement).rewrite(&mut |part| {
                if let PartMut::Statement(statement) = part
                    && let StatementKind::Let(local, _) | StatementKind::Assign(local, _) = &mut statement.kind
                {
                    *local = *renamed.entry(*local).or_insert_with(|| {
                        locals.push(locals[local.index()].clone());
                        LocalId(locals.len() as u32 - 1)
                    });
                }
            });
            PartMut::Statement(statement).rewrite_exprs(|expr| {
                if let ExprKind::Local(local) = &mut expr.kind {
                    *local = renamed.get(local).copied().unwrap_or(*local);
                }
            });
        }
        body
    }

    /// A function that is one fold, given tiles by name. In place, the state may be able to keep its value.
    pub(super) fn fold_in_place(&self, function: FunctionId, arguments: &[Expr]) -> Option<Expr> {
        let function = &self.script.functions[function.index()];
        let fold = result(&function.body).filter(|fold| matches!(fold.kind, ExprKind::Aggregate(_)))?;
        let pays = arguments.iter().any(is_named_set)
            && arguments.iter().all(|argument| is_named_set(argument) || is_literal(argument))
            && self.effects(Part::Expr(fold)).size <= MOST_WRITTEN_OUT;
        let mut fold = pays.then(|| fold.clone())?;
        PartMut::Expr(&mut fold).rewrite_exprs(|expr| {
            if let Some(place) = function.parameters.iter().position(|&parameter| expr.is_local(parameter)) {
                *expr = Expr { span: expr.span, ..arguments[place].clone() };
            }
        });
        self.expr(&mut fold);
        Some(fold)
    }
}
