//! Expanding one stored state at a time, for the strategies that keep no stack of nodes.

use super::meter::Meter;
use super::run::{GaveUp, SearchRun};
use crate::model::{Cost, Expansion, Head, Model, NodeView, Nodes, Outcome, Purpose, Request};
use crate::table::Lease;

pub(super) struct Expander<'a> {
    run: &'a SearchRun<'a>,
    model: Box<dyn Model + 'a>,
    counts_cuts: bool,
    /// The state last expanded, and then its children.
    nodes: Nodes,
    free_words: usize,
    lease: Lease,
    pub meter: Meter<'a>,
}

impl<'a> Expander<'a> {
    pub fn new(run: &'a SearchRun<'a>, purpose: Purpose) -> Self {
        Self::with_model(run, run.model(purpose), true)
    }

    /// For going over old ground, which neither observers nor the counts of cuts should show.
    pub fn unobserved(run: &'a SearchRun<'a>, purpose: Purpose) -> Self {
        Self::with_model(run, run.problem.unobserved_model(purpose, run.stop), false)
    }

    fn with_model(run: &'a SearchRun<'a>, model: Box<dyn Model + 'a>, counts_cuts: bool) -> Self {
        let mut nodes = Nodes::new(run.traits);
        let free_words = nodes.buffer().len();
        Self { run, model, counts_cuts, nodes, free_words, lease: run.budget.empty_lease(), meter: Meter::new(run) }
    }

    /// Makes the start the only child.
    pub fn start(&mut self) -> Result<NodeView<'_>, GaveUp> {
        self.nodes.truncate(0);
        self.nodes.push(Head::new(0, 0, Outcome::Open), &[]);
        self.model.start(&mut self.nodes)?;
        Ok(self.child(0))
    }

    pub fn begin_pass(&mut self, threshold: Cost) {
        self.model.begin_pass(threshold);
    }

    #[inline]
    pub fn expand(&mut self, state: &[u64], depth: usize, budget: Cost) -> Result<Expansion, GaveUp> {
        self.meter.charge(depth)?;
        let expansion = self.expand_uncounted(state, budget)?;
        self.meter.generated += expansion.generated;
        self.lease.cover((self.nodes.buffer().len() - self.free_words + self.meter.by_depth.len()) * 8)?;
        Ok(expansion)
    }

    /// Expands outside the limits, to retrace a path that has been paid for.
    #[inline]
    pub fn expand_uncounted(&mut self, state: &[u64], budget: Cost) -> Result<Expansion, GaveUp> {
        self.nodes.truncate(0);
        self.nodes.push(Head::new(0, 0, Outcome::Open), state);
        Ok(self.model.expand(&mut self.nodes, Request { budget, ..Request::all(0) })?)
    }

    #[inline]
    pub fn child_count(&self) -> usize {
        self.nodes.len() - 1
    }

    #[inline]
    pub fn child(&self, number: usize) -> NodeView<'_> {
        self.nodes.get(number + 1)
    }

    #[inline]
    pub fn children(&self) -> impl Iterator<Item = NodeView<'_>> {
        (0..self.child_count()).map(|number| self.child(number))
    }

    /// Adds to `keys` the representative of a child's symmetry class.
    #[inline]
    pub fn push_representative<'k>(&mut self, number: usize, keys: &'k mut Vec<u64>) -> &'k [u64] {
        let first = keys.len();
        keys.extend(self.child(number).state().iter().copied());
        if self.run.traits.symmetric {
            self.model.canonical(&mut keys[first..]);
        }
        &keys[first..]
    }
}

impl Drop for Expander<'_> {
    fn drop(&mut self) {
        if self.counts_cuts {
            self.run.record(|stats| self.model.drain_cuts(&mut stats.cuts));
        }
    }
}
