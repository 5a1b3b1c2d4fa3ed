//! The model that runs a lowered program, on whichever back end is ready.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::interpreter::{Fence, Interpreter, region};
use super::lower::RESTRICTION_SHIFT;
use super::native::{EntryPoint, MachineCode};
use super::program::{Program, RunEnd, frame};
use super::reference_model::ReferenceModel;
use super::{Engine, Evaluator, Tuning};
use crate::model::threads::lock;
use crate::model::{Cost, Expansion, Halt, Head, Model, Nodes, Purpose, Request, Stop, StopReason, UNREACHABLE};

/// Compiling an instruction takes about as long as interpreting this many.
const COMPILING_COST: u64 = 2000;

/// Far more than an ordinary one takes, on the largest board.
const LONG_EXPANSION: Duration = Duration::from_millis(25);

/// A program with its back ends, shared by every level of one shape.
pub(super) struct Routine {
    program: Program,
    interpreter: Interpreter,
    native: OnceLock<Result<MachineCode, String>>,
    /// Instructions interpreted so far, by all threads on all levels.
    steps: AtomicU64,
    /// The steps after which native code is made.
    threshold: u64,
    /// Those of models that are gone, kept for their memos.
    spare_frames: Mutex<Vec<Vec<u64>>>,
    /// The copy that a profile runs.
    marked: OnceLock<Box<Self>>,
    is_marked: bool,
}

impl Routine {
    pub fn new(program: Program, tuning: &Tuning) -> Self {
        let interpreter = Interpreter::new(&program, tuning.cpu());
        let threshold = match tuning.evaluator {
            Evaluator::Auto => COMPILING_COST * (interpreter.len() as u64 + 100),
            Evaluator::Native => 0,
            Evaluator::Reference | Evaluator::Interpreter => u64::MAX,
        };
        Self {
            program,
            interpreter,
            native: OnceLock::new(),
            steps: AtomicU64::new(0),
            threshold,
            spare_frames: Mutex::default(),
            marked: OnceLock::new(),
            is_marked: false,
        }
    }

    pub fn marked(&self, mark: impl FnOnce(&Program) -> Program, tuning: &Tuning) -> &Self {
        self.marked.get_or_init(|| Box::new(Self { is_marked: true, ..Self::new(mark(&self.program), tuning) }))
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Counts interpreted steps, and gives the native code if it is due.
    fn after(&self, steps: u64, engine: &Engine) -> Option<EntryPoint> {
        let is_due = self.steps.fetch_add(steps, Ordering::Relaxed) + steps >= self.threshold;
        let compile = || MachineCode::compile(&self.program, engine.shape.tuning.cpu(), self.is_marked);
        let native = is_due.then(|| self.native.get_or_init(compile))?;
        native.as_ref().inspect_err(|reason| engine.log.fell_back(reason)).ok().map(MachineCode::entry)
    }
}

pub(super) struct CompiledModel<'a> {
    engine: &'a Engine,
    routine: &'a Routine,
    stop: &'a Stop,
    native: Option<EntryPoint>,
    frame: Vec<u64>,
    registers: Vec<u64>,
    /// Interpreted steps that the routine has not been told of.
    steps: u64,
    /// The number of `restrict` hints in force.
    restricts: u64,
    stride: usize,
    /// The high word of a product with this is the quotient by a record's bytes, which is quicker than dividing.
    reciprocal: u64,
    reference: ReferenceModel<'a>,
    /// Where a marked routine stores its marks.
    marks: Range<usize>,
}

impl<'a> CompiledModel<'a> {
    pub fn new(engine: &'a Engine, routine: &'a Routine, purpose: Purpose, stop: &'a Stop) -> Self {
        let mut frame = lock(&routine.spare_frames).pop().unwrap_or_else(|| vec![0; routine.program.frame_words]);
        frame[..frame::CUTS + engine.game.script.hints.len()].fill(0);
        frame[frame::FINISH] = UNREACHABLE as u64;
        frame[frame::STOP] = std::ptr::from_ref(stop).expose_provenance() as u64;
        let (shape, native) = (&engine.shape, routine.after(0, engine));
        let stride = Head::WORDS + shape.traits.state_words + shape.traits.context_words;
        Self {
            engine,
            routine,
            stop,
            native,
            frame,
            registers: if native.is_some() { Vec::new() } else { routine.interpreter.registers() },
            steps: 0,
            restricts: if purpose.restricts() { shape.restricts.len() as u64 } else { 0 },
            stride,
            reciprocal: u64::MAX / (stride as u64 * 8) + 1,
            reference: ReferenceModel::new(engine, purpose, stop),
            marks: 0..0,
        }
    }

    /// A model of a marked routine must be given this before it runs.
    pub fn marking(mut self, marks: &'a AtomicU64) -> Self {
        assert!(self.routine.is_marked);
        let address = marks.as_ptr().expose_provenance();
        self.frame[self.routine.program.frame_words - 1] = address as u64;
        self.marks = address..address + size_of_val(marks);
        self
    }

    pub fn frame_from(&mut self, first: usize) -> &mut [u64] {
        &mut self.frame[first..]
    }

    /// Runs the program, and returns how it ended and the number of children that it wrote.
    #[inline(always)]
    fn run(&mut self, nodes: &mut Nodes, request: Request) -> (RunEnd, usize) {
        let (count, bytes) = (nodes.len(), nodes.stride() * 8);
        let parent = request.parent.unwrap_or(request.node);
        assert!(request.node < count && parent < count && nodes.stride() == self.stride);
        let buffer = nodes.buffer();
        let base = buffer.as_mut_ptr().expose_provenance();
        let first = (base + count * bytes) as u64;
        let header = &mut self.frame[..frame::CUTS];
        header[frame::NODE] = (base + request.node * bytes) as u64;
        header[frame::PARENT] = (base + parent * bytes) as u64;
        header[frame::BUDGET] = request.budget as u64;
        header[frame::COMMUTE] = request.commute.into();
        header[frame::CURSOR] = first;
        header[frame::LIMIT] = (base + buffer.len() * 8 - bytes) as u64;
        let exit = match self.native {
            // SAFETY: the frame is this routine's and holds a valid request; the routine owns the code.
            Some(entry) => unsafe { entry(self.frame.as_mut_ptr()) },
            None => self.interpret(region(buffer)),
        };
        let written = u128::from(self.frame[frame::CURSOR] - first);
        (exit, ((written * u128::from(self.reciprocal)) >> 64) as usize)
    }

    #[inline(never)]
    fn interpret(&mut self, nodes: Range<usize>) -> RunEnd {
        let fence =
            Fence { writable: [region(&self.frame), nodes, self.marks.clone()], tables: &self.routine.program.tables };
        // SAFETY: the frame and the registers are this routine's, and `run` has put a valid request in the frame.
        let (exit, steps) =
            unsafe { self.routine.interpreter.run(&mut self.registers, self.frame.as_mut_ptr(), &fence) };
        self.steps += steps;
        // In batches, so that threads seldom touch the shared count.
        if self.steps > 1 << 14 {
            self.native = self.routine.after(std::mem::take(&mut self.steps), self.engine);
        }
        exit
    }

    #[cold]
    fn recover(&mut self, nodes: &mut Nodes, request: Request, exit: RunEnd) -> Result<Expansion, Halt> {
        if exit == RunEnd::Stopped {
            self.locate_stall(nodes, request);
            return Err(self.stop.check().err().unwrap_or(StopReason::Interrupt).into());
        }
        // The unfinished run has counted some cuts. Running it again shows how many, so that none counts twice.
        let counters = frame::CUTS..frame::CUTS + self.engine.game.script.hints.len();
        let once = self.frame[counters.clone()].to_vec();
        let (_, children) = self.run(nodes, request);
        self.frame[counters].iter_mut().zip(once).for_each(|(twice, once)| *twice = once - (*twice - once));
        if exit == RunEnd::Full {
            self.stop.check_room(2 * children * self.stride * size_of::<u64>())?;
            nodes.grow();
            return self.expand(nodes, request);
        }
        #[cfg(test)]
        super::tests::DECLINED.set(super::tests::DECLINED.get() + 1);
        self.reference.expand(nodes, request)
    }

    /// If the expansion that was stopped is long in itself, the reference evaluator tells the stop which loop is to blame.
    fn locate_stall(&mut self, nodes: &mut Nodes, request: Request) {
        let briefly = self.stop.with_at_least(LONG_EXPANSION);
        let own =
            std::mem::replace(&mut self.frame[frame::STOP], std::ptr::from_ref(&briefly).expose_provenance() as u64);
        let (exit, _) = self.run(nodes, request);
        self.frame[frame::STOP] = own;
        if matches!(exit, RunEnd::Stopped | RunEnd::Declined) && briefly.check().is_err() {
            let (stop, count) = (self.stop.with_at_least(10 * LONG_EXPANSION), nodes.len());
            drop(ReferenceModel::new(self.engine, Purpose::Guided, &stop).expand(nodes, request));
            nodes.truncate(count);
        }
    }

    /// Runs a rollout's program. See [`frame::WANTED`].
    #[inline(always)]
    fn roll(&mut self, nodes: &mut Nodes, node: usize, wanted: u64) -> Result<bool, Halt> {
        self.frame[frame::WANTED] = wanted;
        loop {
            match self.run(nodes, Request::all(node)) {
                (RunEnd::Done, records) => break nodes.commit(records),
                (RunEnd::Full, records) => {
                    self.stop.check_room(2 * records * self.stride * size_of::<u64>())?;
                    nodes.grow();
                }
                (RunEnd::Declined | RunEnd::Stopped, _) => return Ok(self.stop.check().map(|()| false)?),
            }
        }
        Ok(true)
    }

    /// Drops the children that were written before a `restrict` hint picked another.
    #[inline(never)]
    fn restrict(&mut self, nodes: &mut Nodes, first: usize, picked: u64) {
        let written = nodes.len();
        nodes.retain_from(first, |record| record[Head::MARKS] >> RESTRICTION_SHIFT & 0xffff == picked);
        self.frame[frame::CUTS + self.engine.shape.restricts[picked as usize].index()] +=
            (written - nodes.len()) as u64;
    }
}

impl Model for CompiledModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        self.reference.start(nodes)
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        let (exit, children) = self.run(nodes, request);
        if exit != RunEnd::Done {
            return self.recover(nodes, request, exit);
        }
        nodes.commit(children);
        let header = &self.frame[..frame::CUTS];
        let (finish, picked) = (header[frame::FINISH] as Cost, header[frame::PICKED]);
        let expansion = Expansion {
            generated: header[frame::GENERATED],
            rejected: header[frame::REJECTED] as Cost,
            undo: header[frame::UNDO] as Cost,
            commuted: header[frame::COMMUTED] != 0,
            restricted: picked < self.restricts,
            finish: (finish != UNREACHABLE).then_some(finish),
        };
        if expansion.restricted {
            self.restrict(nodes, nodes.len() - children, picked);
        }
        Ok(expansion)
    }

    fn offer(&mut self, nodes: &mut Nodes, node: usize) -> Result<bool, Halt> {
        self.roll(nodes, node, u64::MAX)
    }

    fn take(&mut self, nodes: &mut Nodes, node: usize, number: usize) -> Result<bool, Halt> {
        self.roll(nodes, node, number as u64)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.reference.canonical(state);
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.reference.drain_cuts(cuts);
        let counters = &mut self.frame[frame::CUTS..][..self.engine.game.script.hints.len()];
        cuts.iter_mut().zip(counters).for_each(|(total, counted)| *total += std::mem::take(counted));
    }
}

impl Drop for CompiledModel<'_> {
    fn drop(&mut self) {
        self.engine.log.ran(if self.native.is_some() { Evaluator::Native } else { Evaluator::Interpreter });
        self.routine.steps.fetch_add(self.steps, Ordering::Relaxed);
        lock(&self.routine.spare_frames).push(std::mem::take(&mut self.frame));
    }
}
