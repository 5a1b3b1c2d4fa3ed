//! Statements and loops.

use super::evaluation::{Escape, Evaluation, fault};
use super::{ForcedEnd, State, Text, Value};
use crate::diagnostic::Span;
use crate::ir::{Expr, Generator, LocalId, MAX_ROUNDS, Objective, Statement, StatementKind, VariableId};

/// Where to go on after a statement.
pub(super) enum Flow {
    Next,
    Break,
    Return(Option<Value>),
}

impl Flow {
    /// What follows a loop whose round ended so; `None` for another round.
    fn after_loop(self) -> Option<Self> {
        match self {
            Self::Next => None,
            Self::Break => Some(Self::Next),
            Self::Return(_) => Some(self),
        }
    }
}

/// Finds an endless loop by Brent's method: each round is compared with the last whose number was a power of two.
struct LoopWatch {
    keyword: &'static str,
    span: Span,
    rounds: i64,
    saved: Option<(State, Vec<Value>)>,
}

impl LoopWatch {
    /// Nearly all loops end before this round, and so copy nothing.
    const FIRST_SAVED: i64 = 64;

    fn new(keyword: &'static str, span: Span) -> Self {
        Self { keyword, span, rounds: 0, saved: None }
    }

    fn begin_round(&mut self, state: &State, locals: &[Value]) -> Result<(), Escape> {
        let keyword = self.keyword;
        self.rounds += 1;
        if self.saved.as_ref().is_some_and(|saved| saved.1 == locals && saved.0.same_position(state)) {
            return fault(self.span, format!("this `{keyword}` never ends: it comes back to an earlier state"));
        }
        if self.rounds > MAX_ROUNDS {
            return fault(self.span, format!("this `{keyword}` runs for more than {MAX_ROUNDS} rounds"));
        }
        if self.rounds >= Self::FIRST_SAVED && self.rounds.count_ones() == 1 {
            self.saved = Some((state.clone(), locals.to_vec()));
        }
        Ok(())
    }
}

impl Evaluation<'_> {
    pub fn run(&mut self, statements: &[Statement]) -> Result<Flow, Escape> {
        self.spend(16)?;
        for statement in statements {
            match self.execute(statement)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn execute(&mut self, statement: &Statement) -> Result<Flow, Escape> {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Let(local, value) | StatementKind::Assign(local, value) => {
                self.locals[local.index()] = self.value(value)?;
            }
            StatementKind::Choose(..) => unreachable!("a choice stands directly in a move"),
            StatementKind::Require(condition, message) => {
                if !self.value(condition)?.truth() {
                    if let Some(message) = message.as_ref().filter(|_| self.explains) {
                        self.explain(message)?;
                    }
                    return Err(Escape::Refused(span, "the condition does not hold"));
                }
            }
            StatementKind::If(condition, then, otherwise) => {
                let branch = if self.value(condition)?.truth() { then } else { otherwise };
                return self.run(branch);
            }
            StatementKind::For(item, generator, body) => {
                return self.looping(span, |this| this.run_for(*item, generator, body));
            }
            StatementKind::While(condition, body) => {
                return self.looping(span, |this| this.run_while(condition, body, span));
            }
            StatementKind::Settle(body) => return self.looping(span, |this| this.settle(body, span)),
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::Return(result) => {
                return Ok(Flow::Return(result.as_ref().map(|result| self.value(result)).transpose()?));
            }
            StatementKind::Call(procedure, arguments) => drop(self.call(*procedure, arguments)?),
            StatementKind::Store(variable, value) => self.store(*variable, value, span)?,
            StatementKind::Put { layer, colour, cells } => self.put(*layer, colour, cells, span)?,
            StatementKind::Exchange { layer, a, b } => self.exchange(*layer, a, b, span)?,
            StatementKind::Shift { layer, cells, direction } => self.shift(*layer, cells, direction, span)?,
            StatementKind::Fall { tile, direction } => self.fall(*tile, direction, span)?,
            StatementKind::Pack(side) => self.pack(*side, span)?,
            StatementKind::Recolour { tile, item, colour } => self.recolour(*tile, *item, colour, span)?,
            StatementKind::Transform(transform) => self.transform(*transform, span)?,
            StatementKind::Gain(amount) => self.add_gain(amount, span)?,
            StatementKind::Win => return self.end(ForcedEnd::Won),
            StatementKind::Lose => return self.end(ForcedEnd::Lost),
            StatementKind::Notation(_) if self.stop.skips_notation => {}
            StatementKind::Notation(text) => {
                let value = self.value(text)?;
                self.game.append_text(self.notation.insert(Text::default()), &value);
            }
        }
        Ok(Flow::Next)
    }

    /// A message that fails is no fault of the rules, and must not keep other moves from being read.
    #[inline(never)]
    fn explain(&mut self, message: &Expr) -> Result<(), Escape> {
        self.message = Some(match self.value(message) {
            Ok(text) => self.game.value_text(&text),
            Err(Escape::Fault(_, fault)) => format!("its message has an error: {fault}"),
            Err(exit) => return Err(exit),
        });
        Ok(())
    }

    fn store(&mut self, variable: VariableId, value: &Expr, span: Span) -> Result<(), Escape> {
        let (value, index) = (self.value(value)?, variable.index());
        let name = &self.game.script.variables[index].name;
        self.game.limits[index].check(name, &value).or_else(|message| fault(span, message))?;
        if self.state.variables[index] != value {
            self.state.to_mut().variables[index] = value;
            self.record(span);
        }
        Ok(())
    }

    fn add_gain(&mut self, amount: &Expr, span: Span) -> Result<(), Escape> {
        let amount = self.value(amount)?.int();
        if amount < 0 && self.game.script.objective != Objective::BestScore {
            return fault(span, format!("a cost cannot be negative, but this one is {amount}"));
        }
        self.gain = self.gain.saturating_add(amount);
        Ok(())
    }

    fn end(&mut self, ending: ForcedEnd) -> Result<Flow, Escape> {
        self.state.to_mut().ended = Some(ending);
        Err(Escape::Ended)
    }

    #[inline(never)]
    fn run_for(&mut self, local: LocalId, generator: &Generator, body: &[Statement]) -> Result<Flow, Escape> {
        for item in self.items(generator)? {
            self.locals[local.index()] = item;
            if let Some(flow) = self.run(body)?.after_loop() {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn run_while(&mut self, condition: &Expr, body: &[Statement], span: Span) -> Result<Flow, Escape> {
        let mut watch = LoopWatch::new("while", span);
        while self.value(condition)?.truth() {
            watch.begin_round(&self.state, &self.locals)?;
            if let Some(flow) = self.run(body)?.after_loop() {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn settle(&mut self, body: &[Statement], span: Span) -> Result<Flow, Escape> {
        let mut watch = LoopWatch::new("settle", span);
        loop {
            watch.begin_round(&self.state, &[])?;
            self.spend(self.game.area())?;
            let before = self.state.clone();
            if let Some(flow) = self.run(body)?.after_loop() {
                return Ok(flow);
            }
            if self.state.same_position(&before) {
                return Ok(Flow::Next);
            }
        }
    }
}
