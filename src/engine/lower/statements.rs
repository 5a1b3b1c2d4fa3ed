//! Statements.

use super::Lowerer;
use super::control::{Label, Slot};
use super::generators::{Items, Needs};
use super::small_groups::GroupUse;
use super::symbol::{List, Symbol};
use crate::engine::program::ValueId;
use crate::ir::{
    Builtin, Generator, LayerId, LocalId, MAX_INT, MAX_ROUNDS, Objective, Part, Resource, Statement, StatementKind,
    VariableId,
};

impl<'a> Lowerer<'a> {
    pub(super) fn statements(&mut self, statements: impl IntoIterator<Item = &'a Statement>) {
        let mut statements = statements.into_iter().peekable();
        while let Some(statement) = statements.next().filter(|_| self.code.is_reachable()) {
            if statements.next_if(|next| self.falls_and_packs(statement, next)).is_some() {
                let _site = self.code.at(statement.span);
                self.gravity(LayerId::MAIN, true);
            } else {
                self.statement(statement);
            }
        }
    }

    /// Statements whose locals end with them.
    fn block(&mut self, statements: &'a [Statement]) {
        self.statements(statements);
        for statement in statements {
            if let StatementKind::Let(local, _) = statement.kind {
                self.env.remove(&Slot::Local(local));
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        let (code, _site) = (self.code, self.code.at(statement.span));
        match &statement.kind {
            StatementKind::Let(local, value) | StatementKind::Assign(local, value) => {
                let symbol = self.expr(value);
                self.env.insert(Slot::Local(*local), symbol);
            }
            StatementKind::Store(variable, value) => {
                let symbol = self.expr(value);
                self.store_variable(*variable, symbol);
            }
            StatementKind::Choose(..) => unreachable!("choices are lowered with their rule"),
            StatementKind::Require(condition, _) => self.test(condition, self.refused()),
            StatementKind::If(condition, yes, no) => {
                let (otherwise, done) = (self.label(), self.label());
                self.test(condition, otherwise);
                self.block(yes);
                self.jump(done);
                self.bind(otherwise);
                self.block(no);
                self.bind(done);
            }
            StatementKind::For(item, generator, body) => self.for_loop(*item, generator, body),
            StatementKind::While(condition, body) => {
                self.ready_indexed(Part::Statement(statement));
                self.repeat_warily(&self.written(Part::Block(body)), MAX_ROUNDS, |this, done| {
                    this.test(condition, done);
                    this.loop_body(body, done);
                })
            }
            StatementKind::Settle(body) => {
                let (fall, rest) = self.split_opening_fall(body);
                fall.iter().for_each(|fall| self.unlikely_fall(fall));
                self.repeat_warily(&self.written(Part::Block(body)), MAX_ROUNDS, |this, done| {
                    let before = this.env.clone();
                    this.loop_body(rest, done);
                    this.jump_if(this.same_state(&before), done);
                    this.statements(fall);
                })
            }
            StatementKind::Break => self.jump(self.exits.broken.expect("the checker keeps `break` within loops")),
            StatementKind::Return(value) => {
                let (label, result) = self.exits.returned.expect("statements are within a move or a function");
                if let Some((value, result)) = value.as_ref().zip(result) {
                    let symbol = self.expr(value);
                    self.env.insert(result, symbol);
                }
                self.jump(label);
            }
            StatementKind::Call(procedure, arguments) => drop(self.call(*procedure, arguments, None)),
            StatementKind::Put { layer, colour, cells }
                if let Some((Builtin::Single, [cell])) = cells.applied()
                    && self.works_by_cell(*layer) =>
            {
                let (colour, cell) = (self.word(colour), self.word(cell));
                self.put_one(*layer, colour, cell);
            }
            StatementKind::Put { layer, colour, cells } => {
                let (colour, cells) = (self.word(colour), self.expr(cells).set());
                self.put(*layer, colour, cells);
            }
            StatementKind::Exchange { layer, a, b } => {
                let (a, b) = (self.word(a), self.word(b));
                self.exchange(*layer, a, b);
            }
            StatementKind::Shift { layer, cells, direction }
                if let Some((Builtin::Single, [cell])) = cells.applied()
                    && self.works_by_cell(*layer) =>
            {
                let (cell, direction) = (self.word(cell), self.word(direction));
                self.shift_one(*layer, cell, direction);
            }
            StatementKind::Shift { layer, cells, direction } => {
                let (cells, direction) = (self.expr(cells).set(), self.word(direction));
                self.shift(*layer, cells, direction);
            }
            StatementKind::Fall { tile, direction } => {
                let direction = self.word(direction);
                self.fall(*tile, direction);
            }
            StatementKind::Pack(side) => self.pack(*side),
            StatementKind::Recolour { tile, item, colour } => self.recolour(*tile, *item, colour),
            StatementKind::Transform(transform) => self.transform(*transform),
            StatementKind::Gain(amount) => {
                let least = if self.script.objective == Objective::BestScore { -MAX_INT } else { 0 };
                let amount = self.word(amount);
                let amount = self.within(amount, least, MAX_INT);
                self.set_word(Slot::Gain, self.checked(code.add(self.env[&Slot::Gain].word(), amount)));
            }
            StatementKind::Win | StatementKind::Lose => {
                self.set_word(
                    Slot::Ended,
                    code.value(if matches!(statement.kind, StatementKind::Win) { 1 } else { 2 }),
                );
                self.jump(self.exits.ended.expect("the checker keeps `win` and `lose` within moves"));
            }
            StatementKind::Notation(_) => {}
        }
    }

    fn loop_body(&mut self, body: &'a [Statement], done: Label) {
        let outer = self.exits.broken.replace(done);
        self.block(body);
        self.exits.broken = outer;
    }

    fn for_loop(&mut self, item: LocalId, generator: &'a Generator, body: &'a [Statement]) {
        let effects = self.analysis.effects(Part::Block(body));
        let (filter, _) = Statement::split_filter(body);
        let filter = filter.filter(|filter| !effects.disturbs(&self.analysis.effects(Part::Expr(filter))));
        let least_size = filter.map_or(1, |filter| self.least_size(item, generator, GroupUse::Where(filter)));
        let needs = Needs { ordered: effects.reads.contains(&Resource::Local(item)), small_body: false, least_size };
        let items = self.items(generator, needs);
        let items = self.narrowed(items, item, filter);
        if !matches!(items, Items::Written(_)) {
            self.ready_indexed(Part::Block(body));
        }
        self.each(&items, item, &self.written(Part::Block(body)), &mut |this, done| this.loop_body(body, done));
    }

    fn store_variable(&mut self, variable: VariableId, symbol: Symbol) {
        let (code, limits) = (self.code, &self.game.limits[variable.index()]);
        let symbol = match (symbol, limits.range) {
            (Symbol::Word(number), Some((least, most))) => Symbol::Word(self.within(number, least, most)),
            (Symbol::List(list), range) => {
                let capacity = limits.capacity.unwrap_or(0);
                self.decline_if(code.less(capacity, list.length));
                let mut list = self.shortened(&list, capacity);
                if let Some((least, most)) = range {
                    let checked =
                        |(item, is_item)| Symbol::Word(self.within(code.select(is_item, item, least), least, most));
                    list = List { items: self.listed(&list).into_iter().map(checked).collect(), ..list };
                }
                Symbol::List(list)
            }
            (symbol, _) => symbol,
        };
        self.env.insert(Slot::Variable(variable), symbol);
    }

    /// Whether the layers and the variables are as in `other`.
    pub(super) fn same_state(&self, other: &super::control::Env) -> ValueId {
        let state = other.iter().filter(|(slot, _)| matches!(slot, Slot::Layer(_) | Slot::Variable(_)));
        state.fold(self.code.value(true), |same, (slot, symbol)| {
            self.code.and(same, self.equal(&self.env[slot], symbol))
        })
    }
}
