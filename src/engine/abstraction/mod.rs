//! The tables of abstractions: which a level's hints need, and where each comes from.

mod cache;
mod ranking;
mod shelf;
mod table;
mod values;

pub use cache::{Cache, CachedTable};
pub(super) use ranking::{Digits, Ranking};
pub(super) use shelf::Shelf;
pub(super) use table::ValueTable;

use std::sync::{Arc, Mutex};

use super::layout::Layout;
use super::{Compiler, Engine};
use crate::ir::{AbstractionId, HintId, Part, Script};
use crate::model::threads::lock;
use crate::model::{Halt, Stop, StopReason};
use crate::reference::{Answers, State, Value};

/// The most tables that one hint may ask for.
const MOST_TABLES: usize = 1024;

/// What may be spent on tables.
#[derive(Clone, Copy)]
pub(crate) struct TableLimits<'a> {
    /// The states and moves of all the tables of one hint. A table counts what it took, wherever it now comes from.
    pub work: u64,
    pub threads: usize,
    pub memory: usize,
    pub stop: &'a Stop,
    pub cache: Option<&'a Cache>,
    /// Told the number of states so far, while a table is built.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// A table that a hint asks for, and the states from which it must hold all that can be reached.
#[derive(Debug)]
struct Need {
    abstraction: AbstractionId,
    arguments: Vec<Value>,
    seeds: Vec<State>,
}

/// Takes note of what is asked, and answers 0.
#[derive(Debug, Default)]
struct NeedRecorder(Mutex<Vec<Need>>);

impl Answers for NeedRecorder {
    fn value(&self, abstraction: AbstractionId, arguments: &[Value], simplified: &State) -> Option<i64> {
        let (needs, seed) = (&mut *lock(&self.0), State { moves_left: None, ..simplified.clone() });
        match needs.iter_mut().find(|need| need.abstraction == abstraction && need.arguments == arguments) {
            Some(need) if need.seeds.contains(&seed) => {}
            Some(need) => need.seeds.push(seed),
            None => needs.push(Need { abstraction, arguments: arguments.to_vec(), seeds: vec![seed] }),
        }
        (needs.len() <= MOST_TABLES).then_some(0)
    }
}

/// The tables that an engine has.
#[derive(Debug, Default)]
pub(super) struct TableSet {
    /// The hints that have all theirs.
    pub hints: Vec<HintId>,
    tables: Vec<(AbstractionId, Vec<Value>, Arc<ValueTable>)>,
}

impl TableSet {
    /// An abstraction's tables, each with the arguments that choose it.
    pub fn of(&self, abstraction: AbstractionId) -> impl Iterator<Item = (&[Value], &Arc<ValueTable>)> {
        self.tables.iter().filter(move |table| table.0 == abstraction).map(|table| (&table.1[..], &table.2))
    }

    /// Tells sets apart, as long as they live.
    pub fn identity(&self) -> Vec<usize> {
        let addresses = self.tables.iter().map(|table| Arc::as_ptr(&table.2).addr());
        addresses.chain(self.hints.iter().map(|hint| hint.index())).collect()
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(|table| table.2.bytes()).sum()
    }
}

/// Tables as the reference evaluator sees them.
#[derive(Debug)]
struct EncodedAnswers {
    tables: Arc<TableSet>,
    script: Arc<Script>,
    layout: Arc<Layout>,
}

impl Answers for EncodedAnswers {
    fn value(&self, abstraction: AbstractionId, arguments: &[Value], simplified: &State) -> Option<i64> {
        let (_, table) = self.tables.of(abstraction).find(|(choosing, _)| *choosing == arguments)?;
        table.value(&self.layout, &mut self.layout.encode(&self.script, simplified))
    }
}

impl Engine {
    /// The hints that were asked for, and that wait for tables.
    pub fn waiting_hints(&self) -> &[HintId] {
        &self.shape.waiting
    }

    pub fn table_bytes(&self) -> usize {
        self.shape.tables.bytes()
    }

    /// The same engine with those of its waiting hints whose tables the limits allow, and the limit that holds back
    /// each of the others.
    pub fn with_tables(
        &self,
        compiler: &Compiler,
        limits: &TableLimits,
    ) -> Result<(Self, Vec<(HintId, StopReason)>), Halt> {
        let mut set = TableSet { hints: self.shape.tables.hints.clone(), tables: self.shape.tables.tables.clone() };
        let mut held_back = Vec::new();
        for &hint in self.waiting_hints() {
            let (before, mut work) = (set.tables.clone(), limits.work);
            let fetched = self.needs(hint, limits.stop)?.into_iter().try_for_each(|need| {
                let limits = TableLimits { work, memory: limits.memory.saturating_sub(set.bytes()), ..*limits };
                let table = compiler.shelf.fetch(self, &need, &limits)?;
                work -= table.header.work;
                set.tables.retain(|other| (other.0, &other.1) != (need.abstraction, &need.arguments));
                set.tables.push((need.abstraction, need.arguments, table));
                Ok(())
            });
            match fetched {
                Ok(()) => set.hints.push(hint),
                Err(Halt::Stopped(reason)) => {
                    set.tables = before;
                    held_back.push((hint, reason));
                }
                Err(failure) => return Err(failure),
            }
        }
        if held_back.len() == self.waiting_hints().len() {
            return Ok((self.clone(), held_back));
        }
        compiler.forget_tables_beyond(limits.memory / 2);
        let tables = Arc::new(set);
        let answers = EncodedAnswers {
            tables: tables.clone(),
            script: self.game.script.clone(),
            layout: self.shape.layout.clone(),
        };
        let game = Arc::new(self.game.with_answers(Arc::new(answers)));
        Ok((
            compiler.load_with_tables(game, self.asked_hints(), &self.shape.tuning, tables).starting_at(&self.start),
            held_back,
        ))
    }

    /// What a hint asks at the start, whichever way its conditions go where that can be told.
    fn needs(&self, id: HintId, stop: &Stop) -> Result<Vec<Need>, Halt> {
        let (needs, analysis) = (Arc::new(NeedRecorder::default()), self.shape.analysis());
        let (game, hint) = (self.game.with_answers(needs.clone()), &self.game.script.hints[id.index()]);
        let calls = hint.expr().into_iter().flat_map(|claim| Part::Expr(claim).questions(&game.script));
        for expr in
            hint.expr().into_iter().chain(calls).filter(|expr| analysis.free_locals(Part::Expr(expr)).is_empty())
        {
            // A call may make sense only under its condition. Any fault that matters, the search will meet.
            if let Err(stopped @ Halt::Stopped(_)) = game.evaluate(expr, &self.start, &[], stop) {
                return Err(stopped);
            }
        }
        if let Some((pattern, expr)) = hint.pattern().zip(hint.expr()) {
            for made in game.moves(&self.start, stop)?.iter().filter(|made| pattern.matches(made.rule, &made.choices)) {
                game.evaluate(expr, &self.start, &made.bound_to(pattern), stop)?;
            }
        }
        Ok(std::mem::take(&mut lock(&needs.0)))
    }
}
