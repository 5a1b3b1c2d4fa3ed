//! Jumps, labels and loops. Whatever differs between the ways into a block becomes a parameter of it.

use std::collections::BTreeMap;

use super::Lowerer;
use super::layers::Packing;
use super::lists::CARRIED_ITEMS;
use super::symbol::Symbol;
use crate::engine::cliff::Cliff;
use crate::engine::program::{BlockId, End, Known, RunEnd, ValueId, frame};
use crate::ir::{LayerId, LocalId, Part, Resource, Statement, StatementKind, Type, VariableId};
use crate::model::Stop;

/// Something whose symbol changes as the code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Layer(LayerId),
    Variable(VariableId),
    Local(LocalId),
    Gain,
    Ended,
    Temporary(usize),
}

pub(super) type Env = BTreeMap<Slot, Symbol>;

/// A place further on. It must be bound once, after every jump to it.
#[derive(Clone, Copy)]
pub(super) struct Label(usize);

pub(super) struct Loop {
    header: BlockId,
    /// The slots that go round, each with its capacity if it is a list.
    carried: Vec<(Slot, usize)>,
    unwatched_before: i64,
}

/// Rounds of outer loops between looks at the clock, which costs as much as a few of them.
const FUEL: usize = 256;
/// The most rounds of nested loops that use no fuel.
const MOST_UNWATCHED: i64 = 256;

/// The area is the word that holds the address of the `Stop`.
unsafe extern "C" fn is_stopped((): &(), area: *mut u64) -> u64 {
    // SAFETY: a model keeps its `Stop` alive and its address in the frame.
    unsafe { &*std::ptr::with_exposed_provenance::<Stop>(*area as usize) }.check().is_err().into()
}

impl<'a> Lowerer<'a> {
    pub(super) fn label(&mut self) -> Label {
        self.labels.push(Vec::new());
        Label(self.labels.len() - 1)
    }

    pub(super) fn is_unused(&self, label: Label) -> bool {
        self.labels[label.0].is_empty()
    }

    pub(super) fn jump_if(&mut self, condition: ValueId, label: Label) {
        if let Some(block) = self.code.fork(condition) {
            self.carried += self.env.len();
            self.labels[label.0].push((block, self.env.clone()));
        }
    }

    pub(super) fn jump_unless(&mut self, condition: ValueId, label: Label) {
        self.jump_if(self.code.not(condition), label);
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.jump_if(self.code.value(true), label);
    }

    /// Hands the state to the reference evaluator, which reports the error.
    pub(super) fn decline_if(&self, condition: ValueId) {
        self.code.exit_if(condition, RunEnd::Declined);
    }

    pub(super) fn decline(&self, ty: &Type) -> Symbol {
        self.decline_if(self.code.value(true));
        self.blank(ty)
    }

    /// Runs `then` only where the condition holds.
    pub(super) fn when(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) {
        let skip = self.label();
        self.jump_unless(condition, skip);
        if self.code.is_reachable() {
            then(self);
        }
        self.bind(skip);
    }

    /// Binds a label at which everything is back as in `env`.
    pub(super) fn bind_with(&mut self, label: Label, env: &Env) {
        self.jump(label);
        self.labels[label.0].iter_mut().for_each(|(_, arriving)| arriving.clear());
        self.bind(label);
        self.env = env.clone();
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.jump(label);
        let code = self.code;
        let (sources, envs): (Vec<BlockId>, Vec<Env>) = std::mem::take(&mut self.labels[label.0]).into_iter().unzip();
        let Some(first) = envs.first() else { return };
        self.env = first.clone();
        if let [only] = sources[..] {
            return code.enter(only);
        }
        self.env.retain(|slot, _| envs.iter().all(|env| env.contains_key(slot)));
        let mut differing = Vec::new();
        for (slot, symbol) in self.env.iter().filter(|(slot, symbol)| envs.iter().any(|env| env[slot] != **symbol)) {
            let capacity = envs.iter().map(|env| capacity_of(&env[slot])).max().unwrap_or(0);
            let flatten = |(&source, env): (&BlockId, &Env)| {
                code.enter(source);
                self.flatten(&env[slot], capacity)
            };
            differing.push((*slot, symbol.clone(), sources.iter().zip(&envs).map(flatten).collect::<Vec<_>>()));
        }
        let block = code.join(&sources);
        let mut passed = vec![Vec::new(); sources.len()];
        for (slot, model, arriving) in differing {
            let merge = |index: usize| {
                let value = arriving[0][index];
                if arriving.iter().all(|values| values[index] == value) {
                    return value;
                }
                passed.iter_mut().zip(&arriving).for_each(|(passed, values)| passed.push(values[index]));
                let known =
                    arriving.iter().map(|values| code.known(values[index])).fold(code.known(value), Known::either);
                code.parameter(known, code.definition(value).wide)
            };
            let merged: Vec<ValueId> = (0..arriving[0].len()).map(merge).collect();
            self.env.insert(slot, self.unflatten(&model, &merged));
        }
        sources.into_iter().zip(passed).for_each(|(source, passed)| code.end(source, End::Jump(block, passed)));
    }

    pub(super) fn temporary(&mut self, symbol: Symbol, ty: &Type) -> Slot {
        let item = if let Type::List(item) = ty { item } else { ty };
        self.temporaries.push(self.layout.range(item));
        self.env.insert(Slot::Temporary(self.temporaries.len() - 1), symbol);
        Slot::Temporary(self.temporaries.len() - 1)
    }

    /// A temporary word, which the caller must keep within this range.
    pub(super) fn counter(&mut self, start: ValueId, least: i64, most: i64) -> Slot {
        let slot = self.temporary(Symbol::Word(start), &Type::Int);
        *self.temporaries.last_mut().expect("just added") = (least, most);
        slot
    }

    pub(super) fn take(&mut self, slot: Slot) -> Symbol {
        self.env.remove(&slot).expect("a slot is set before it is read")
    }

    pub(super) fn set_word(&mut self, slot: Slot, word: ValueId) {
        self.env.insert(slot, Symbol::Word(word));
    }

    /// The slots that `part` may change, besides its own locals.
    pub(super) fn written(&self, part: Part<'a>) -> Vec<Slot> {
        let slot = |written| match written {
            Resource::Layer(layer) => Slot::Layer(layer),
            Resource::Variable(variable) => Slot::Variable(variable),
            Resource::Local(local) => Slot::Local(local),
            Resource::Gain => Slot::Gain,
        };
        let mut written = self.analysis.effects(part).writes;
        part.walk_written(&mut |part| {
            if let Part::Statement(Statement {
                kind: StatementKind::Let(own, _) | StatementKind::For(own, ..), ..
            }) = part
            {
                written.remove(&Resource::Local(*own));
            }
        });
        written.into_iter().map(slot).collect()
    }

    /// The range of a slot's word, or of its list's items.
    fn range(&self, slot: Slot) -> (i64, i64) {
        let of_type = |ty: &Type| self.layout.range(if let Type::List(item) = ty { item } else { ty });
        match slot {
            // The blank items of a list are zeros.
            Slot::Variable(id) => match self.game.limits[id.index()].range {
                Some((least, most)) => (least.min(0), most.max(0)),
                None => of_type(&self.script.variables[id.index()].ty),
            },
            Slot::Local(id) => of_type(&self.script.locals[id.index()].ty),
            Slot::Temporary(index) => self.temporaries[index],
            _ => of_type(&Type::Int),
        }
    }

    /// Starts a loop in which only these slots change.
    pub(super) fn open_loop(&mut self, slots: &[Slot]) -> Loop {
        let code = self.code;
        let capacity = |slot: Slot| match slot {
            Slot::Variable(id) => self.game.limits[id.index()].capacity.unwrap_or(0),
            _ => capacity_of(&self.env[&slot]).max(self.list_room(CARRIED_ITEMS)),
        };
        let carried: Vec<_> =
            slots.iter().filter(|slot| self.env.contains_key(slot)).map(|&slot| (slot, capacity(slot))).collect();
        let entering: Vec<_> =
            carried.iter().map(|(slot, capacity)| self.flatten(&self.env[slot], *capacity)).collect();
        let preheader = code.current();
        let header = code.join(&[preheader]);
        code.end(preheader, End::Jump(header, entering.concat()));
        code.open_loop(preheader);
        for (&(slot, capacity), values) in carried.iter().zip(entering) {
            let (model, (least, most)) = (&self.env[&slot], self.range(slot));
            let limbs = self.sets.nothing().limbs().len();
            let known = |index: usize| match model {
                Symbol::List(_) if index == 0 => Known::up_to(capacity),
                Symbol::List(list) if list.item == Type::Set => self.sets.known((index - 1) % limbs),
                Symbol::Layer(tiles) if matches!(tiles.form, Packing::Pieces(_)) => self.known_piece(),
                Symbol::Set(_) | Symbol::Layer(_) => self.sets.known(index % limbs),
                _ => Known::range(least, most),
            };
            let parameter = |(index, &value)| code.parameter(known(index), code.definition(value).wide);
            let parameters: Vec<ValueId> = values.iter().enumerate().map(parameter).collect();
            self.env.insert(slot, self.unflatten(model, &parameters));
        }
        Loop { header, carried, unwatched_before: std::mem::take(&mut self.unwatched) }
    }

    /// Goes round again, at most `rounds` times. A loop heeds the clock if that is long, with the loops that it holds.
    pub(super) fn close_loop(&mut self, ring: Loop, rounds: i64) {
        let code = self.code;
        let most = if self.unwatched == 0 { self.layout.geometry.cells() as i64 } else { MOST_UNWATCHED };
        let all_rounds = rounds.max(1).saturating_mul(1 + self.unwatched);
        self.unwatched = ring.unwatched_before + if all_rounds > most { 1 } else { all_rounds };
        if all_rounds > most {
            let fuel = code.subtract(code.load(code.frame(), frame::FUEL, Known::up_to(FUEL)), 1);
            code.store(code.frame(), frame::FUEL, fuel);
            self.when(code.less(fuel, 0), |_| {
                code.store(code.frame(), frame::FUEL, code.value(FUEL));
                code.exit_if(code.call(is_stopped, (), frame::STOP, Known::TRUTH), RunEnd::Stopped);
            });
        }
        let mut passed = Vec::new();
        for (slot, capacity) in ring.carried {
            if let Symbol::List(list) = &self.env[&slot] {
                code.decline_for(Cliff::LongList, code.less(capacity, list.length));
            }
            passed.extend(self.flatten(&self.env[&slot], capacity));
        }
        code.end(code.leave(), End::Jump(ring.header, passed));
        code.close_loop();
    }

    /// A loop that the board's size bounds. `round` is given the label that ends it.
    pub(super) fn repeat(&mut self, slots: &[Slot], round: impl FnOnce(&mut Self, Label)) {
        let (ring, done) = (self.open_loop(slots), self.label());
        round(self, done);
        self.close_loop(ring, self.layout.geometry.cells() as i64);
        self.bind(done);
    }

    /// A loop that is an error unless it ends within `most` rounds.
    pub(super) fn repeat_warily(&mut self, slots: &[Slot], most: i64, round: impl FnOnce(&mut Self, Label)) {
        let code = self.code;
        let rounds = self.counter(code.value(0), 0, most - 1);
        let (ring, done) = (self.open_loop(&[slots, &[rounds]].concat()), self.label());
        round(self, done);
        let so_far = self.env[&rounds].word();
        self.decline_if(code.equal(so_far, most - 1));
        self.set_word(rounds, code.add(so_far, 1));
        self.close_loop(ring, most);
        self.bind(done);
        self.take(rounds);
    }
}

fn capacity_of(symbol: &Symbol) -> usize {
    if let Symbol::List(list) = symbol { list.items.len() } else { 0 }
}
