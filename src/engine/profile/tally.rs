//! Which cliffs matter on a level. Operations are counted and not timed, so the answer is the same in every run.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::with_every_cliff;
use crate::engine::cliff::{CliffSite, Penalty};
use crate::engine::compiled::{CompiledModel, Routine};
use crate::engine::program::{Binary, Block, BlockId, Op, Program, SiteId};
use crate::engine::{Engine, Evaluator, Tuning};
use crate::model::{Halt, Model, Nodes, Outcome, Purpose, Request, Stop};

/// Random games go on for this many states, or until they have taken this much work.
const STATES: usize = 200;
const MOST_WORK: u64 = 4_000_000;
/// For where one state alone is far more work than that.
const MOST_TIME: Duration = Duration::from_secs(1);
/// Roughly, in operations: a call of a kernel, and what a search does with a state.
const KERNEL_WORK: u64 = 100;
const SEARCH_WORK: u64 = 50;

impl Engine {
    /// Those that leave states to the reference evaluator, and the main ones of those that take most of the work.
    pub fn costly_cliffs(&self, stop: &Stop) -> Vec<CliffSite> {
        let program = match self.shape.routine(Purpose::Proof) {
            Ok(routine) => with_every_cliff(routine.program(), self.shape.analysis()),
            Err(site) => return vec![*site],
        };
        let mut tally = Tally { program: &program, runs: vec![0; program.blocks.len()], children: 0 };
        let mut cliffs = program.cliffs();
        cliffs.retain(|(site, _)| site.penalty != Penalty::Inherent);
        if !cliffs.is_empty() {
            // A limit or an error is for the rest of the check to report.
            drop(tally.play(self, &stop.within(Some(MOST_TIME)).blaming_no_loop()));
        }
        // Tidying may have merged a cliff's block into another.
        let is_met = |&(site, block): &(CliffSite, BlockId)| {
            site.penalty == Penalty::Declines || tally.runs[block.index()] > 0 || !program.order.contains(&block)
        };
        let (mut slower, declining): (Vec<_>, Vec<_>) =
            cliffs.into_iter().filter(is_met).map(|it| it.0).partition(|site| site.penalty == Penalty::Slower);
        let (whole, together) = (tally.whole(), tally.within(&slower));
        slower.sort_by_cached_key(|site| Reverse(tally.within(&[*site])));
        // The slowest is named even where the work is spread over many lines.
        let main = slower.iter().take_while(|&site| 8 * tally.within(&[*site]) > whole).count().max(1);
        slower.truncate(if 2 * together > whole { main } else { 0 });
        [declining, slower].concat()
    }
}

struct Tally<'a> {
    program: &'a Program,
    /// By block.
    runs: Vec<u64>,
    children: u64,
}

impl Tally<'_> {
    fn play(&mut self, engine: &Engine, stop: &Stop) -> Result<(), Halt> {
        let (program, mut random) = (self.program, Rng::with_seed(0));
        let engine = engine.reporting_to(Arc::default());
        let tuning = Tuning { evaluator: Evaluator::Interpreter, ..engine.shape.tuning.clone() };
        let routine = Routine::new(counting(program), &tuning);
        let mut model = CompiledModel::new(&engine, &routine, Purpose::Proof, stop);
        let mut nodes = Nodes::new(&engine.shape.traits);
        model.start(&mut nodes)?;
        for _ in 0..STATES {
            let node = nodes.len() - 1;
            if nodes.get(node).outcome() != Outcome::Open || self.whole() > MOST_WORK {
                break;
            }
            // The first time fills the memos, which a long search does only once.
            let expanded = (0..2).try_for_each(|_| {
                nodes.truncate(node + 1);
                model.frame_from(program.frame_words).fill(0);
                model.expand(&mut nodes, Request::all(node)).map(drop)
            });
            self.runs.iter_mut().zip(model.frame_from(program.frame_words)).for_each(|(all, runs)| *all += *runs);
            expanded?;
            self.children += (nodes.len() - node - 1) as u64;
            let open = (node + 1..nodes.len()).filter(|&child| nodes.get(child).outcome() == Outcome::Open);
            let next = random.choice(Vec::from_iter(open)).map(|child| nodes.get(child).record.to_vec());
            nodes.truncate(1);
            next.iter().for_each(|record| nodes.push_record(record));
        }
        Ok(())
    }

    fn whole(&self) -> u64 {
        self.work(|_| true) + SEARCH_WORK * self.children
    }

    /// The work of the code at these cliffs, with all that it calls.
    fn within(&self, cliffs: &[CliffSite]) -> u64 {
        let spans: HashSet<_> = cliffs.iter().map(|cliff| cliff.span).collect();
        self.work(|site| self.program.provenance.spans(site).any(|span| spans.contains(&span)))
    }

    fn work(&self, counts: impl Fn(SiteId) -> bool) -> u64 {
        let Program { blocks, values, .. } = self.program;
        let of_block = |(block, &runs): (&Block, &u64)| {
            let definitions = block.body.iter().map(|value| &values[value.index()]);
            let counted = definitions.filter(|definition| definition.takes_time() && counts(definition.site));
            runs * counted.map(|it| if let Op::Call(_) = it.op { KERNEL_WORK } else { 1 }).sum::<u64>()
        };
        blocks.iter().zip(&self.runs).filter(|(_, runs)| **runs > 0).map(of_block).sum()
    }
}

/// The program with a word for each block at the end of its frame, in which it counts the block's runs.
fn counting(program: &Program) -> Program {
    let mut copy = program.clone();
    for &id in &program.order {
        let (mut body, counter) = (Vec::new(), program.frame_words + id.index());
        let [frame, one] = [Op::Frame, Op::Constant(1)].map(|op| copy.define(&mut body, op, &[]));
        let runs = copy.define(&mut body, Op::Load(counter), &[frame]);
        let more = copy.define(&mut body, Op::Binary(Binary::Add), &[runs, one]);
        copy.define(&mut body, Op::Store(counter), &[frame, more]);
        copy.blocks[id.index()].body.extend(body);
    }
    copy.frame_words += program.blocks.len();
    copy
}
