//! Builds a program, sharing equal operations and lifting them out of loops as it goes.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::provenance::SiteGuard;
use super::{Binary, Block, BlockId, Definition, End, Known, Op, Program, Provenance, RunEnd, ValueId, cleanup};
use crate::bits::Kernel;
use crate::diagnostic::Span;
use crate::engine::cliff::{Cliff, CliffSite, Penalty};
use crate::engine::interpreter::region;
use crate::engine::{Optimisation, Tuning};

/// Its methods take `&self`, so that calls nest like the expressions they build.
#[derive(Clone)]
pub(in crate::engine) struct Builder {
    draft: RefCell<Draft>,
    provenance: RefCell<Provenance>,
    sharing: bool,
    hoisting: bool,
}

#[derive(Clone, Default)]
struct Draft {
    values: Vec<Definition>,
    known: Vec<Known>,
    homes: Vec<BlockId>,
    blocks: Vec<Block>,
    places: Vec<Place>,
    /// The blocks that dominate the current one, from the entry to itself.
    path: Vec<BlockId>,
    /// The block before each open loop, outermost first.
    preheaders: Vec<BlockId>,
    numbered: HashMap<(Op, Vec<ValueId>), ValueId>,
    /// Conditions that were branched on, and the blocks below which each is false and true.
    decided: HashMap<ValueId, [BlockId; 2]>,
    tables: HashSet<Arc<Vec<u64>>>,
    regions: Vec<Range<usize>>,
    frame_words: usize,
    declines: usize,
    owned: Vec<Arc<dyn Any + Send + Sync>>,
}

#[derive(Clone, Copy)]
struct Place {
    dominator: BlockId,
    depth: usize,
    reachable: bool,
}

const ENTRY: BlockId = BlockId(0);

impl Draft {
    fn current(&self) -> BlockId {
        self.path[self.path.len() - 1]
    }

    fn dominates(&self, block: BlockId) -> bool {
        self.path.get(self.places[block.index()].depth) == Some(&block)
    }

    fn add_block(&mut self, dominator: BlockId, reachable: bool) -> BlockId {
        self.places.push(Place { dominator, depth: self.places[dominator.index()].depth + 1, reachable });
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    fn enter(&mut self, mut block: BlockId) {
        let mut missing = Vec::new();
        while !self.dominates(block) {
            missing.push(block);
            block = self.places[block.index()].dominator;
        }
        self.path.truncate(self.places[block.index()].depth + 1);
        self.path.extend(missing.into_iter().rev());
    }

    fn define(&mut self, definition: Definition, known: Known, home: BlockId) -> ValueId {
        let value = ValueId(self.values.len() as u32);
        let block = &mut self.blocks[home.index()];
        if definition.op == Op::Parameter { &mut block.parameters } else { &mut block.body }.push(value);
        self.values.push(definition);
        self.known.push(known);
        self.homes.push(home);
        value
    }

    /// The outermost place in which all the operands are defined.
    fn hoisted(&self, operands: &[ValueId]) -> BlockId {
        let depth = |block: BlockId| self.places[block.index()].depth;
        let needed = operands.iter().map(|operand| depth(self.homes[operand.index()])).max().unwrap_or(0);
        let fits = |block: &&BlockId| self.dominates(**block) && depth(**block) >= needed;
        self.preheaders.iter().find(fits).copied().unwrap_or(self.current())
    }
}

impl Builder {
    pub fn new(frame_words: usize, tuning: &Tuning) -> Self {
        let draft = Draft {
            blocks: vec![Block::default()],
            places: vec![Place { dominator: ENTRY, depth: 0, reachable: true }],
            path: vec![ENTRY],
            frame_words,
            ..Draft::default()
        };
        let (sharing, hoisting) = (tuning.allows(Optimisation::Sharing), tuning.allows(Optimisation::Hoisting));
        Self { draft: RefCell::new(draft), provenance: RefCell::default(), sharing, hoisting }
    }

    pub fn finish(self, wide_words: usize) -> Program {
        let Draft { values, blocks, frame_words, regions: mut tables, owned, .. } = self.draft.into_inner();
        tables.sort_by_key(|table| table.start);
        let provenance = self.provenance.into_inner();
        let mut program =
            Program { values, blocks, order: Vec::new(), frame_words, wide_words, tables, provenance, _owned: owned };
        cleanup::run(&mut program);
        program
    }

    /// Attributes what is built from now on to this part of the script, until the guard is dropped.
    pub fn at(&self, span: Span) -> SiteGuard<'_> {
        SiteGuard::new(&self.provenance, span)
    }

    /// Records that the part being lowered takes a slow way.
    pub fn note(&self, cliff: Cliff, penalty: Penalty) {
        self.record(cliff, penalty, self.current());
    }

    /// Declines the state where the condition holds, for a reason that is no error.
    pub fn decline_for(&self, cliff: Cliff, condition: ValueId) {
        if let Some(block) = self.fork(condition) {
            self.end(block, End::Return(RunEnd::Declined));
            self.record(cliff, if self.is_reachable() { Penalty::MayDecline } else { Penalty::Declines }, block);
        }
    }

    fn record(&self, cliff: Cliff, penalty: Penalty, block: BlockId) {
        let mut provenance = self.provenance.borrow_mut();
        let span = provenance.span();
        provenance.cliffs.push((CliffSite { cliff, penalty, span }, block));
    }

    pub fn busiest_span(&self) -> Span {
        self.provenance.borrow().most_repeated()
    }

    pub fn size(&self) -> usize {
        self.draft.borrow().values.len()
    }

    pub fn known(&self, value: ValueId) -> Known {
        self.draft.borrow().known[value.index()]
    }

    pub fn definition(&self, value: ValueId) -> Definition {
        self.draft.borrow().values[value.index()].clone()
    }

    /// An operation with no effect. `known` must hold wherever its operands are defined.
    pub fn pure(&self, op: Op, operands: &[ValueId], known: Known, wide: bool) -> ValueId {
        if let (Some(constant), false) = (known.constant(), matches!(op, Op::Constant(_))) {
            return self.value(constant);
        }
        let mut draft = self.draft.borrow_mut();
        let key = (op, operands.to_vec());
        let earlier = draft.numbered.get(&key).copied().filter(|value| draft.dominates(draft.homes[value.index()]));
        if let Some(value) = earlier.filter(|_| self.sharing || operands.is_empty()) {
            drop(draft);
            return self.decided(value);
        }
        let home = match key.0 {
            _ if operands.is_empty() => ENTRY,
            Op::Assume(..) | Op::Binary(Binary::Quotient) => draft.current(),
            _ if self.hoisting => draft.hoisted(operands),
            _ => draft.current(),
        };
        let site = self.provenance.borrow().current;
        let value = draft.define(Definition { op: key.0.clone(), operands: key.1.clone(), wide, site }, known, home);
        draft.numbered.insert(key, value);
        value
    }

    /// The value, or the constant that a branch above has shown it to be.
    pub(super) fn decided(&self, value: ValueId) -> ValueId {
        let truth = {
            let draft = self.draft.borrow();
            draft.decided.get(&value).and_then(|sides| sides.iter().position(|&side| draft.dominates(side)))
        };
        truth.map_or(value, |truth| self.value(truth))
    }

    /// An operation that keeps its place among the others of its kind.
    pub fn ordered(&self, op: Op, operands: &[ValueId], known: Known, wide: bool) -> ValueId {
        let mut draft = self.draft.borrow_mut();
        let (home, site) = (draft.current(), self.provenance.borrow().current);
        draft.define(Definition { op, operands: operands.to_vec(), wide, site }, known, home)
    }

    /// A store to words that nothing else writes, which can therefore be lifted out of loops.
    pub fn store_ahead(&self, op: Op, operands: &[ValueId]) {
        let mut draft = self.draft.borrow_mut();
        let home = if self.hoisting { draft.hoisted(operands) } else { draft.current() };
        let site = self.provenance.borrow().current;
        draft.define(Definition { op, operands: operands.to_vec(), wide: false, site }, Known::ANY, home);
    }

    pub fn frame(&self) -> ValueId {
        self.pure(Op::Frame, &[], Known::ANY, false)
    }

    pub fn read(&self, address: ValueId, offset: usize, known: Known) -> ValueId {
        self.pure(Op::Read(offset), &[address], known, false)
    }

    pub fn load(&self, address: ValueId, offset: usize, known: Known) -> ValueId {
        self.ordered(Op::Load(offset), &[address], known, false)
    }

    pub fn store(&self, address: ValueId, offset: usize, value: ValueId) {
        self.ordered(Op::Store(offset), &[address, value], Known::ANY, false);
    }

    /// Replaces a word of the frame by a function of itself.
    pub fn update(&self, slot: usize, change: impl FnOnce(ValueId) -> ValueId) {
        self.store(self.frame(), slot, change(self.load(self.frame(), slot, Known::ANY)));
    }

    pub fn frame_words(&self) -> usize {
        self.draft.borrow().frame_words
    }

    /// Sets aside words of the frame, which start as zeros, and returns their offset.
    pub fn scratch(&self, words: usize) -> usize {
        let mut draft = self.draft.borrow_mut();
        draft.frame_words += words;
        draft.frame_words - words
    }

    /// The address of a table that lives as long as the program.
    pub fn table(&self, words: Vec<u64>) -> ValueId {
        let earlier = self.draft.borrow().tables.get(&words).cloned();
        earlier.map(|table| self.value(table.as_ptr().expose_provenance())).unwrap_or_else(|| {
            let table = Arc::new(words);
            self.draft.borrow_mut().tables.insert(table.clone());
            self.shared_table(&table)
        })
    }

    /// The same for a table that is too large to copy or to compare.
    pub fn shared_table(&self, words: &Arc<impl Deref<Target = [u64]> + Any + Send + Sync>) -> ValueId {
        let mut draft = self.draft.borrow_mut();
        draft.regions.push(region(words));
        draft.owned.push(words.clone());
        drop(draft);
        self.value(words.as_ptr().expose_provenance())
    }

    /// Calls a kernel on the work area at this offset in the frame.
    pub fn call<Job: Any + Send + Sync>(&self, kernel: Kernel<Job>, job: Job, area: usize, known: Known) -> ValueId {
        let job = Arc::new(job);
        let operands = [self.value(Arc::as_ptr(&job).expose_provenance()), self.add(self.frame(), area * 8)];
        self.draft.borrow_mut().owned.push(job);
        self.ordered(Op::Call(kernel as usize), &operands, known, false)
    }

    pub fn current(&self) -> BlockId {
        self.draft.borrow().current()
    }

    pub fn is_reachable(&self) -> bool {
        let draft = self.draft.borrow();
        draft.places[draft.current().index()].reachable
    }

    /// Whether every way here leads through `block`.
    pub fn is_below(&self, block: BlockId) -> bool {
        self.draft.borrow().dominates(block)
    }

    /// Whether there is an open loop that changes none of these.
    pub fn are_invariant(&self, values: &[ValueId]) -> bool {
        let draft = self.draft.borrow();
        draft.hoisted(values) != draft.current()
    }

    pub fn enter(&self, block: BlockId) {
        self.draft.borrow_mut().enter(block);
    }

    /// Leaves the current block open, to be ended later, and goes on where nothing leads.
    pub fn leave(&self) -> BlockId {
        let mut draft = self.draft.borrow_mut();
        let block = draft.current();
        let void = draft.add_block(block, false);
        draft.enter(void);
        block
    }

    pub fn exit(&self, exit: RunEnd) {
        self.end(self.leave(), End::Return(exit));
    }

    pub fn end(&self, block: BlockId, end: End) {
        let mut draft = self.draft.borrow_mut();
        draft.declines += usize::from(matches!(end, End::Return(RunEnd::Declined)));
        draft.blocks[block.index()].end = end;
    }

    /// The number of places so far at which the program may decline.
    pub fn declines(&self) -> usize {
        self.draft.borrow().declines
    }

    /// Goes on where the truth value is false, and returns the open block in which it is true, if it can be.
    pub fn fork(&self, condition: ValueId) -> Option<BlockId> {
        if !self.is_reachable() {
            return None;
        }
        let (tested, negated) = self.without_negation(condition);
        if let Some(constant) = self.constant(tested) {
            return ((constant != 0) != negated).then(|| self.leave());
        }
        let mut draft = self.draft.borrow_mut();
        let block = draft.current();
        let sides = [draft.add_block(block, true), draft.add_block(block, true)];
        draft.blocks[block.index()].end = End::Branch(tested, sides[1], sides[0]);
        draft.decided.insert(tested, sides);
        draft.enter(sides[usize::from(negated)]);
        Some(sides[usize::from(!negated)])
    }

    pub fn exit_if(&self, condition: ValueId, exit: RunEnd) {
        if let Some(block) = self.fork(condition) {
            self.end(block, End::Return(exit));
        }
    }

    /// Enters a new block to which these, and no others but later ones below it, will jump.
    pub fn join(&self, sources: &[BlockId]) -> BlockId {
        let mut draft = self.draft.borrow_mut();
        let mut common = sources[0];
        for &source in &sources[1..] {
            draft.enter(source);
            while !draft.dominates(common) {
                common = draft.places[common.index()].dominator;
            }
        }
        let reachable = draft.places[sources[0].index()].reachable;
        let block = draft.add_block(common, reachable);
        draft.enter(block);
        block
    }

    /// Adds a parameter to the current block.
    pub fn parameter(&self, known: Known, wide: bool) -> ValueId {
        self.ordered(Op::Parameter, &[], known, wide)
    }

    pub fn open_loop(&self, preheader: BlockId) {
        self.draft.borrow_mut().preheaders.push(preheader);
    }

    pub fn close_loop(&self) {
        self.draft.borrow_mut().preheaders.pop();
    }
}
