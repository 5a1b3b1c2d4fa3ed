//! One part of a [split](super::split) search, as a problem of its own, which any algorithm can take.
//!
//! Only the start differs: each of its moves leaps to one of the part's states. In a part that holds an optimal
//! solution, the start is worth no more than before, so every hint is as true as it was and the optimum is found.
//! Any other part finds real solutions too, but its bound says something only beside those of all the rest.

use super::meter::Meter;
use super::path::{Retracer, lost};
use super::run::{SearchRun, ending, normalised};
use super::{FoundPath, SearchFailure, SearchReport, Settings};
use crate::model::{Cost, Expansion, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, Traits};
use crate::table::same;

pub(crate) struct Share<'a> {
    problem: &'a dyn Problem,
    start: Vec<u64>,
    /// Each with the real states that it passes through, from the start on.
    leaps: Vec<(Head, Vec<Vec<u64>>)>,
    /// The moves that a leap spares.
    skipped: usize,
    /// What each leap is let off, so that where moves cost one each, leaps do too.
    pub discount: Cost,
}

impl<'a> Share<'a> {
    pub fn new(problem: &'a dyn Problem, lines: Vec<FoundPath>, stop: &Stop) -> Result<Self, Halt> {
        let (mut model, mut nodes) = (problem.unobserved_model(Purpose::Guided, stop), Nodes::new(problem.traits()));
        model.start(&mut nodes)?;
        let (start, mut leaps) = (nodes.get(0).state().to_vec(), Vec::new());
        let skipped = lines.first().map_or(0, |line| line.states.len() - 2);
        let discount = if problem.traits().unit_costs { skipped as Cost } else { 0 };
        for (FoundPath { cost, states }, tag) in lines.into_iter().zip(0..) {
            stop.check()?;
            nodes.truncate(0);
            nodes.push(Head::new(0, 0, Outcome::Open), &states[skipped]);
            model.expand(&mut nodes, Request::all(0))?;
            // It is missing if a table that the split did not have rules it out.
            let mut children = (1..nodes.len()).map(|index| nodes.get(index));
            if let Some(child) = children.find(|child| child.state() == states[skipped + 1]) {
                let head = Head::new(cost - discount, child.bound(), Outcome::Open);
                leaps.push((Head { tag, estimate: child.estimate(), ..head }, states));
            }
        }
        Ok(Self { problem, start, leaps, skipped, discount })
    }

    /// A report on this problem, in the terms of the whole.
    pub fn in_full(&self, mut report: SearchReport) -> Result<SearchReport, SearchFailure> {
        let stats = &mut report.stats;
        let totals = stats.passes.iter_mut().map(|pass| &mut pass.threshold);
        let totals =
            totals.chain(stats.solutions.iter_mut().map(|solution| &mut solution.0)).chain([&mut report.bound]);
        totals.for_each(|total| *total = normalised(*total + self.discount));
        if stats.by_depth.len() > 1 {
            stats.by_depth.splice(1..1, vec![0; self.skipped]);
        }
        let Some(best) = report.best.take() else { return Ok(report) };
        let (settings, stop) = (Settings::default(), Stop::default());
        let run = SearchRun::new(self.problem, &settings, &stop);
        let leap = self.leaps.iter().find(|(_, states)| states.last() == best.states.get(1));
        ending(leap.ok_or_else(lost).and_then(|(_, leap)| {
            let states: Vec<_> = leap[1..].iter().chain(&best.states[2..]).map(Vec::as_slice).collect();
            Retracer::new(&run, Purpose::Guided)?.play_out(&states, &Meter::new(&run))
        }))?;
        // The way may have crossed its own leap, and is then shorter without the loop.
        let best = run.report(None).best;
        Ok(SearchReport { bound: best.iter().fold(report.bound, |bound, best| bound.min(best.cost)), best, ..report })
    }
}

impl Problem for Share<'_> {
    fn traits(&self) -> &Traits {
        self.problem.traits()
    }

    fn model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        Box::new(ShareModel { share: self, model: self.problem.model(purpose, stop) })
    }
}

struct ShareModel<'a> {
    share: &'a Share<'a>,
    model: Box<dyn Model + 'a>,
}

impl ShareModel<'_> {
    #[inline]
    fn is_start(&self, nodes: &Nodes, node: usize) -> bool {
        same(nodes.get(node).state(), &self.share.start)
    }

    #[cold]
    fn leap(&self, nodes: &mut Nodes, request: Request) -> Expansion {
        // The leaps are not all the moves, so none of their children may lean on a commuting twin.
        let mut expansion = Expansion { generated: self.share.leaps.len() as u64, restricted: true, ..Expansion::NONE };
        for (head, states) in &self.share.leaps {
            if head.cost + head.bound <= request.budget {
                nodes.push(*head, &states[states.len() - 1]);
            } else {
                expansion.rejected = expansion.rejected.min(head.cost + head.bound);
            }
        }
        expansion
    }
}

impl Model for ShareModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        let least = self.share.leaps.iter().map(|(head, _)| normalised(head.cost + head.bound)).min();
        let outcome = if least.is_some() { Outcome::Open } else { Outcome::Dead };
        nodes.push(Head::new(0, least.unwrap_or(0), outcome), &self.share.start);
        Ok(())
    }

    #[inline]
    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        if self.is_start(nodes, request.node) {
            Ok(self.leap(nodes, request))
        } else {
            self.model.expand(nodes, request)
        }
    }

    fn offer(&mut self, nodes: &mut Nodes, node: usize) -> Result<bool, Halt> {
        Ok(!self.is_start(nodes, node) && self.model.offer(nodes, node)?)
    }

    fn take(&mut self, nodes: &mut Nodes, node: usize, number: usize) -> Result<bool, Halt> {
        self.model.take(nodes, node, number)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.model.canonical(state);
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.model.drain_cuts(cuts);
    }
}
