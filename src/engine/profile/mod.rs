//! Profiling by samples: one thread searches and stores a mark at each line that it comes to, and another reads it.

mod idioms;
mod loops;
mod marks;
mod tally;

pub(crate) use marks::Mark;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Engine;
use super::analysis::Analysis;
use super::cliff::{CliffSite, Penalty};
use super::compiled::{CompiledModel, Routine};
use super::program::Program;
use super::reference_model::ReferenceModel;
use crate::model::threads::lock;
use crate::model::{Cost, Expansion, Halt, Model, Nodes, Purpose, Request, Stop};
use marks::LineStarts;

/// The program, with the cliffs too that the lowering does not note since they take some time to find.
fn with_every_cliff(program: &Program, analysis: Analysis<'_>) -> Program {
    let idioms = idioms::slow_idioms(analysis.script).into_iter().map(|(cliff, span)| (cliff, span, program.order[0]));
    let found = loops::cell_by_cell(program, analysis).into_iter().chain(idioms);
    let mut copy = program.clone();
    let sites = found.map(|(cliff, span, block)| (CliffSite { cliff, penalty: Penalty::Slower, span }, block));
    copy.provenance.cliffs.extend(sites);
    copy
}

#[derive(Default)]
pub(crate) struct Sampler {
    mark: AtomicU64,
    /// Those of the programs that have run.
    cliffs: Mutex<Vec<CliffSite>>,
}

impl Sampler {
    pub fn set(&self, mark: Mark) {
        self.mark.store(mark.0, Ordering::Relaxed);
    }

    pub fn sample(&self) -> Mark {
        Mark(self.mark.load(Ordering::Relaxed))
    }

    pub fn cliffs(&self) -> Vec<CliffSite> {
        lock(&self.cliffs).clone()
    }

    pub(super) fn model<'a>(
        &'a self,
        engine: &'a Engine,
        routine: Result<&'a Routine, &CliffSite>,
        purpose: Purpose,
        stop: &'a Stop,
    ) -> Box<dyn Model + 'a> {
        let (script, shape) = (&*engine.game.script, &engine.shape);
        let lines = LineStarts::of(script);
        let (model, expanding, cliffs): (Box<dyn Model>, _, _) = match routine {
            Ok(routine) => {
                let mark = |program: &_| marks::marked(&with_every_cliff(program, shape.analysis()), script);
                let marked = routine.marked(mark, &shape.tuning);
                let model = CompiledModel::new(engine, marked, purpose, stop).marking(&self.mark);
                (Box::new(model), Mark::EXPANDING, marked.program().cliffs().into_iter().map(|it| it.0).collect())
            }
            Err(site) => {
                let mark = Mark::new(lines.start(site.span), None).declining(site.cliff);
                (Box::new(ReferenceModel::new(engine, purpose, stop)), mark, vec![*site])
            }
        };
        let mut known = lock(&self.cliffs);
        for cliff in cliffs {
            if !known.contains(&cliff) {
                known.push(cliff);
            }
        }
        // Symmetries work together, so the first stands for them all.
        let symmetry = script.select(&shape.hints).symmetries().next();
        let reducing = symmetry.map_or(Mark::SEARCHING, |(id, hint)| Mark::new(lines.start(hint.span), Some(id)));
        self.set(Mark::SEARCHING);
        Box::new(SampledModel { model, sampler: self, expanding, reducing })
    }
}

/// Marks the way into a model and the way back to the search.
struct SampledModel<'a> {
    model: Box<dyn Model + 'a>,
    sampler: &'a Sampler,
    expanding: Mark,
    reducing: Mark,
}

impl SampledModel<'_> {
    fn during<T>(&mut self, mark: Mark, work: impl FnOnce(&mut dyn Model) -> T) -> T {
        self.sampler.set(mark);
        let result = work(&mut *self.model);
        self.sampler.set(Mark::SEARCHING);
        result
    }
}

impl Model for SampledModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        self.during(Mark::PREPARING, |model| model.start(nodes))
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        self.during(self.expanding, |model| model.expand(nodes, request))
    }

    fn offer(&mut self, nodes: &mut Nodes, node: usize) -> Result<bool, Halt> {
        self.during(self.expanding, |model| model.offer(nodes, node))
    }

    fn take(&mut self, nodes: &mut Nodes, node: usize, number: usize) -> Result<bool, Halt> {
        self.during(self.expanding, |model| model.take(nodes, node, number))
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.during(self.reducing, |model| model.canonical(state));
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.model.drain_cuts(cuts);
    }

    fn begin_pass(&mut self, threshold: Cost) {
        self.model.begin_pass(threshold);
    }
}
