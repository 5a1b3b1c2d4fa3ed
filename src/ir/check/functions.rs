//! The script's own functions and procedures, and what a caller must know of them.

use super::calls::wrong_count;
use super::names::duplicate;
use super::{Body, BodyKind, Checker, build};
use crate::diagnostic::Span;
use crate::ir::{
    Builtin, Expr, ExprKind, Function, FunctionId, LayerId, LocalId, NameKind, Part, Statement, StatementKind, Type,
};
use crate::syntax::tree::{self, Word, WrittenExpr, WrittenFunction};
use crate::syntax::{Checked, Mistake};

/// What some code amounts to, with its calls written out.
#[derive(Clone, Copy, Default)]
pub(super) struct CodeSummary {
    pub size: usize,
    pub depth: usize,
    /// A keyword in it that makes sense only in a move.
    pub needs_move: Option<&'static str>,
    pub can_win: bool,
    reads_state: bool,
    /// A place where it asks for the value of an abstraction.
    pub asks: Option<Span>,
}

impl Body {
    /// Only a hint can do without an abstraction's answer.
    pub fn forbid_asking(&mut self) -> Checked<()> {
        self.summary.asks.take().map_or(Ok(()), |span| {
            Err(Mistake::new(span, "only a hint can ask for the value of an abstraction")
                .help("a table is built only when a search needs it, so no rule may depend on one"))
        })
    }
}

fn always_returns(block: &[Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) => true,
        StatementKind::If(_, yes, no) => always_returns(yes) && always_returns(no),
        StatementKind::While(Expr { kind: ExprKind::Bool(true), .. }, body) => !breaks(body),
        _ => false,
    })
}

/// Whether a loop with this body has a `break` of its own.
fn breaks(body: &[Statement]) -> bool {
    body.iter().any(|statement| match &statement.kind {
        StatementKind::Break => true,
        StatementKind::If(_, yes, no) => breaks(yes) || breaks(no),
        _ => false,
    })
}

fn collect_results<'a>(block: &'a mut [Statement], results: &mut Vec<&'a mut Expr>) {
    for statement in block {
        match &mut statement.kind {
            StatementKind::Return(value) => results.extend(value),
            StatementKind::If(_, yes, no) => [yes, no].into_iter().for_each(|block| collect_results(block, results)),
            StatementKind::For(_, _, body) | StatementKind::While(_, body) => collect_results(body, results),
            _ => {}
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn function(&mut self, written: &'a WrittenFunction) -> Checked<()> {
        let name = &written.name;
        if self.functions.contains_key(name.text.as_str()) {
            return Err(duplicate(name));
        }
        if !written.is_procedure && matches!(name.text.as_str(), "if" | "not") {
            return Err(Mistake::new(name.span, format!("`{}(...)` is always read as the operator", name.text))
                .help("give the function another name"));
        }
        let id = self.routine(written, if written.is_procedure { BodyKind::Procedure } else { BodyKind::Function })?;
        self.declare_call(name, id)
    }

    pub(super) fn declare_call(&mut self, name: &'a Word, id: FunctionId) -> Checked<()> {
        self.functions.insert(&name.text, Some(id)).map_or(Ok(()), |_| Err(duplicate(name)))
    }

    /// A function or a procedure, which has yet to be given its name.
    pub(super) fn routine(&mut self, written: &'a WrittenFunction, place: BodyKind) -> Checked<FunctionId> {
        let name = &written.name;
        let result = written.result.as_ref().map(|ty| self.value_type(ty)).transpose()?;
        let outer = std::mem::replace(&mut self.body, Body { place, result, ..Body::default() });
        let dropped = self.damage.dropped;
        let (parameters, mut body) = self.scoped(|this| {
            let declare = |(name, ty): &'a (Word, tree::TypeName)| {
                this.attempt_local(name, |this| this.value_type(ty).and_then(|ty| this.declare_local(name, ty, false)))
            };
            (written.parameters.iter().filter_map(declare).collect(), this.block(&written.body))
        });
        let asking = if written.is_procedure { self.body.forbid_asking() } else { Ok(()) };
        let Body { mut summary, .. } = std::mem::replace(&mut self.body, outer);
        asking?;
        if self.damage.dropped > dropped {
            return Err(Mistake::follow_on());
        }
        let result = if written.is_procedure { None } else { Some(self.unify_results(name, &mut body)?) };
        summary.reads_state = body.iter().any(|statement| self.state_read(Part::Statement(statement)).is_some());
        let is_loop = |part| {
            matches!(part, Part::Generator(_) | Part::Statement(Statement { kind: StatementKind::While(..), .. }))
        };
        let is_worth_remembering =
            result.is_some() && !summary.reads_state && Part::Block(&body).any(self.script, is_loop);
        Ok(self.add_function(Function { parameters, result, body, is_worth_remembering }, summary))
    }

    fn add_function(&mut self, function: Function, summary: CodeSummary) -> FunctionId {
        self.script.functions.push(function);
        self.summaries.push(summary);
        FunctionId(self.summaries.len() as u32 - 1)
    }

    fn unify_results(&self, name: &Word, body: &mut [Statement]) -> Checked<Type> {
        let (returns, mut results) = (always_returns(body), Vec::new());
        collect_results(body, &mut results);
        if !returns || results.is_empty() {
            return Err(Mistake::new(name.span, format!("`{}` can end without a result", name.text))
                .help("end it with `return VALUE`"));
        }
        let ty = self.common_type(&results.iter().map(|result| &**result).collect::<Vec<_>>())?;
        for result in results {
            *result = self.coerce(std::mem::replace(result, build::int(0, name.span)), &ty)?;
        }
        Ok(ty)
    }

    fn arguments(&mut self, id: FunctionId, name: &Word, written: &'a [WrittenExpr]) -> Checked<Vec<Expr>> {
        let parameters = self.script.functions[id.index()].parameters.clone();
        if parameters.len() != written.len() {
            let names: Vec<&str> = parameters.iter().map(|id| self.script.locals[id.index()].name.as_str()).collect();
            return Err(wrong_count(name, written.len(), &names.join(", ")));
        }
        let summary = self.summaries[id.index()];
        self.spend(summary.size, summary.depth, name.span)?;
        self.body.summary.asks = self.body.summary.asks.or(summary.asks.map(|_| name.span));
        let check = |(argument, id): (_, LocalId)| {
            let ty = self.script.locals[id.index()].ty.clone();
            self.check(argument, &ty)
        };
        written.iter().zip(parameters).map(check).collect()
    }

    pub(super) fn function_call(
        &mut self,
        id: FunctionId,
        name: &Word,
        arguments: &'a [WrittenExpr],
        span: Span,
    ) -> Checked<Expr> {
        if let Some(abstraction) = self.abstraction_of(id) {
            self.body.summary.asks = Some(span);
            return Ok(Expr {
                kind: ExprKind::Abstract(abstraction, self.arguments(id, name, arguments)?),
                ty: Type::Int,
                span,
            });
        }
        let Some(ty) = self.script.functions[id.index()].result.clone() else {
            return Err(Mistake::new(name.span, format!("`{}` is a procedure, which has no result", name.text))
                .help("call it on a line of its own"));
        };
        Ok(Expr { kind: ExprKind::Call(id, self.arguments(id, name, arguments)?), ty, span })
    }

    pub(super) fn procedure_call(&mut self, name: &Word, arguments: &'a [WrittenExpr]) -> Checked<StatementKind> {
        let text = name.text.as_str();
        let is_procedure =
            |id: &FunctionId| self.script.functions[id.index()].result.is_none() && self.abstraction_of(*id).is_none();
        self.note_use(NameKind::Call, text, name.span);
        let declared = self.functions.get(text).map(|id| id.ok_or_else(Mistake::follow_on)).transpose()?;
        let Some(id) = declared.filter(is_procedure) else {
            if self.functions.contains_key(text) || super::calls::names().any(|other| other == text) {
                return Err(Mistake::new(name.span, format!("`{text}` is a function, so this line does nothing"))
                    .help("keep its result with `let` or `=`"));
            }
            let mistake = self.unknown("procedure", text, name.span);
            if crate::syntax::is_statement(text) {
                return Err(mistake.help(format!("the statement `{text}` is written without brackets")));
            }
            return Err(mistake.suggest(text, self.functions.keys().copied()));
        };
        self.forbid_in_function("call a procedure", name.span)?;
        let summary = self.summaries[id.index()];
        if let Some(keyword) = summary.needs_move {
            self.needs_move(keyword, name.span).map_err(|mistake| mistake.help(format!("`{text}` uses it")))?;
        }
        self.body.summary.can_win |= summary.can_win;
        Ok(StatementKind::Call(id, self.arguments(id, name, arguments)?))
    }

    /// Lets `write` repeat its values, none of which is evaluated twice.
    pub(super) fn sharing<const N: usize>(
        &mut self,
        values: [Expr; N],
        span: Span,
        write: impl FnOnce([Expr; N]) -> Expr,
    ) -> Checked<Expr> {
        if values.iter().all(build::is_plain) {
            self.spend(2 * N, 1, span)?;
            return Ok(write(values));
        }
        self.hidden_call(values, span, write)
    }

    /// A call of a new function of `values`, whose result `write` gives.
    pub(super) fn hidden_call<const N: usize>(
        &mut self,
        values: [Expr; N],
        span: Span,
        write: impl FnOnce([Expr; N]) -> Expr,
    ) -> Checked<Expr> {
        self.spend(2 * N, 1, span)?;
        let parameters = values.each_ref().map(|value| self.hidden_local("value", value.ty.clone()));
        let result = write(parameters.map(|id| self.local(id, span)));
        let ty = result.ty.clone();
        let body = vec![Statement { kind: StatementKind::Return(Some(result)), span }];
        let function =
            Function { parameters: parameters.into(), result: Some(ty.clone()), body, is_worth_remembering: false };
        Ok(Expr { kind: ExprKind::Call(self.add_function(function, CodeSummary::default()), values.into()), ty, span })
    }

    /// A place where code reads something that a move can change.
    pub(super) fn state_read(&self, code: Part) -> Option<Span> {
        let colours = &self.script.colours;
        let changes = |layer: LayerId| colours[1..].iter().any(|colour| colour.layer == layer && !colour.fixed);
        let (mut found, mut here) = (None, Span::default());
        code.walk_written(&mut |node| {
            if let Part::Expr(Expr { span, .. }) | Part::Statement(Statement { span, .. }) = node {
                here = *span;
            }
            let reads = match node {
                _ if found.is_some() => return,
                Part::Expr(Expr {
                    kind: ExprKind::Variable(_) | ExprKind::Abstract(..) | ExprKind::Builtin(Builtin::Places, _),
                    ..
                }) => true,
                Part::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => self.summaries[id.index()].reads_state,
                Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::At(layer), _), .. }) => changes(*layer),
                Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Holding(layer), colour), .. }) => {
                    !self.is_fixed(&colour[0]) && changes(*layer)
                }
                _ => node.tile().is_some_and(|tile| !self.is_fixed_tile(tile)),
            };
            found = reads.then_some(here);
        });
        found
    }
}
