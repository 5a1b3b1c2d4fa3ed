//! Expressions, conditions and calls.

use super::control::{Label, Slot};
use super::symbol::Symbol;
use super::{Exits, Lowerer};
use crate::engine::Optimisation;
use crate::engine::program::ValueId;
use crate::ir::{Builtin, Expr, ExprKind, Function, FunctionId, LocalId, Part, StatementKind, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn word(&mut self, expr: &'a Expr) -> ValueId {
        self.expr(expr).word()
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) -> Symbol {
        let (code, _site) = (self.code, self.code.at(expr.span));
        match &expr.kind {
            _ if expr.ty == Type::Text => Symbol::Unused,
            ExprKind::Text(_) | ExprKind::Join(_) => Symbol::Unused,
            ExprKind::Grid(_) => unreachable!("a grid is drawn only where a level is loaded"),
            ExprKind::Constant(id) => self.known_symbol(&self.game.constants[id.index()], &expr.ty),
            ExprKind::Local(id) => self.env[&Slot::Local(*id)].clone(),
            _ if !code.is_reachable() || self.is_huge() => self.decline(&expr.ty),
            ExprKind::Int(number) => Symbol::Word(code.value(*number)),
            ExprKind::Bool(truth) => Symbol::Word(code.value(*truth)),
            ExprKind::Colour(colour) => self.known_symbol(&crate::reference::Value::Colour(*colour), &expr.ty),
            ExprKind::Direction(direction) => Symbol::Word(code.value(direction.index())),
            ExprKind::Variable(id) => self.env[&Slot::Variable(*id)].clone(),
            ExprKind::Tile(tile) => Symbol::Set(self.tile_cells(*tile)),
            ExprKind::List(items) => {
                let Type::List(item) = &expr.ty else { unreachable!("a list has a list's type") };
                let items = items.iter().map(|item| self.expr(item)).collect();
                Symbol::List(self.list_of(items, item))
            }
            ExprKind::If(parts) => self.conditional(parts, &expr.ty),
            ExprKind::Call(function, arguments) => self.call(*function, arguments, Some(expr)),
            ExprKind::Aggregate(fold) => self.in_advance(expr).unwrap_or_else(|| self.fold(fold, &expr.ty)),
            ExprKind::Abstract(abstraction, arguments) => Symbol::Word(self.abstract_value(*abstraction, arguments)),
            ExprKind::Matching(matching) => {
                self.in_advance(expr).unwrap_or_else(|| Symbol::Word(self.matching(matching)))
            }
            ExprKind::Builtin(Builtin::Distance, arguments) => {
                self.in_advance(expr).unwrap_or_else(|| self.remembered_distance(expr, arguments))
            }
            ExprKind::Builtin(builtin, arguments) => {
                builtin.loops().then(|| self.in_advance(expr)).flatten().unwrap_or_else(|| {
                    let arguments: Vec<_> = arguments.iter().map(|argument| self.expr(argument)).collect();
                    if code.is_reachable() { self.builtin(*builtin, &arguments, expr) } else { self.blank(&expr.ty) }
                })
            }
        }
    }

    fn in_advance(&mut self, expr: &'a Expr) -> Option<Symbol> {
        if self.analysis.reads_state(Part::Expr(expr)) {
            return None;
        }
        let locals = self.analysis.free_locals(Part::Expr(expr)).into_iter();
        let inputs: Vec<_> = locals.map(|local| (local, self.env[&Slot::Local(local)].clone())).collect();
        self.tabulate(std::ptr::from_ref(expr).addr(), expr, &inputs)
    }

    /// Whether to compute this without asking if it is needed.
    pub(super) fn may_speculate(&self, expr: &'a Expr) -> bool {
        self.tuning.allows(Optimisation::Speculation)
            && !matches!(expr.ty, Type::List(_))
            && self.analysis.is_straight(Part::Expr(expr))
    }

    fn conditional(&mut self, [condition, yes, no]: &'a [Expr; 3], ty: &Type) -> Symbol {
        let condition = self.word(condition);
        if let Some(truth) = self.code.constant(condition) {
            return self.expr(if truth != 0 { yes } else { no });
        }
        if self.may_speculate(yes) && self.may_speculate(no) {
            let (yes, no) = (self.expr(yes), self.expr(no));
            return self.select(condition, &yes, &no);
        }
        let (result, otherwise, done) = (self.temporary(self.blank(ty), ty), self.label(), self.label());
        self.jump_unless(condition, otherwise);
        let yes = self.expr(yes);
        self.env.insert(result, yes);
        self.jump(done);
        self.bind(otherwise);
        let no = self.expr(no);
        self.env.insert(result, no);
        self.bind(done);
        self.take(result)
    }

    /// Goes on only where the condition holds.
    pub(super) fn test(&mut self, condition: &'a Expr, otherwise: Label) {
        let _site = self.code.at(condition.span);
        if let ExprKind::If(parts) = &condition.kind
            && let [first, second, Expr { kind: ExprKind::Bool(false), .. }] = &**parts
        {
            self.test(first, otherwise);
            return self.test(second, otherwise);
        }
        let truth = self.word(condition);
        self.jump_unless(truth, otherwise);
    }

    /// Writes a function, whose call is `expr`, or a procedure out in place.
    pub(super) fn call(&mut self, id: FunctionId, arguments: &'a [Expr], expr: Option<&'a Expr>) -> Symbol {
        let function = &self.script.functions[id.index()];
        let inputs: Vec<_> =
            function.parameters.iter().zip(arguments).map(|(&local, argument)| (local, self.expr(argument))).collect();
        if let Some(expr) =
            expr.filter(|_| self.code.is_reachable() && !self.analysis.reads_state(Part::Block(&function.body)))
        {
            let parameter = |(&local, argument): (_, &Expr)| Expr {
                kind: ExprKind::Local(local),
                ty: argument.ty.clone(),
                span: argument.span,
            };
            let parameters = function.parameters.iter().zip(arguments).map(parameter).collect();
            let call = Expr { kind: ExprKind::Call(id, parameters), ty: expr.ty.clone(), span: expr.span };
            if let Some(result) = self.tabulate(std::ptr::from_ref(function).addr(), &call, &inputs) {
                return result;
            }
        }
        let (identity, run) = (std::ptr::from_ref(function).addr(), |this: &mut Self| this.run(function, &inputs));
        match expr {
            Some(expr) if function.is_worth_remembering => {
                self.remembered(identity, &self.typed(&inputs), &expr.ty, run)
            }
            Some(expr) if self.is_before_move && self.calls_loop(expr) && inputs.is_empty() => {
                self.once_an_expansion(identity, &expr.ty, run)
            }
            _ => run(self),
        }
    }

    /// Whether it calls a function of no arguments that is worth running only once.
    pub(super) fn calls_loop(&self, expr: &'a Expr) -> bool {
        Part::Expr(expr).any(self.script, |part| {
            matches!(part, Part::Expr(Expr { kind: ExprKind::Call(_, arguments), .. }) if arguments.is_empty())
                && !self.analysis.is_straight(part)
        })
    }

    pub(super) fn run(&mut self, function: &'a Function, inputs: &[(LocalId, Symbol)]) -> Symbol {
        self.env.extend(inputs.iter().map(|(local, symbol)| (Slot::Local(*local), symbol.clone())));
        let ty = function.result.as_ref().unwrap_or(&Type::Text);
        let (result, done, outer) = (self.temporary(self.blank(ty), ty), self.label(), self.exits);
        self.exits = Exits { returned: Some((done, Some(result))), broken: None, ..outer };
        self.statements(&function.body);
        self.exits = outer;
        self.bind(done);
        let declared = function
            .body
            .iter()
            .filter_map(|statement| if let StatementKind::Let(local, _) = statement.kind { Some(local) } else { None });
        for local in declared.chain(function.parameters.iter().copied()) {
            self.env.remove(&Slot::Local(local));
        }
        self.take(result)
    }
}
