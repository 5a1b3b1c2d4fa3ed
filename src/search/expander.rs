//! Expanding one stored state at a time, for the strategies that keep no stack of nodes.

use super::run::{GaveUp, Meter, SearchRun};
use crate::model::{Cost, Expansion, Head, Model, NodeView, Nodes, Outcome, Purpose, Request};
use crate::table::Lease;

pub(super) struct Expander<'a> {
    run: &'a SearchRun<'a>,
    model: Box<dyn Model + 'a>,
    /// The state last expanded, and then its children.
    nodes: Nodes,
    free_words: usize,
    lease: Lease,
    pub meter: Meter<'a>,
}

impl<'a> Expander<'a> {
    pub fn new(run: &'a SearchRun<'a>, purpose: Purpose) -> Self {
        let mut nodes = Nodes::new(run.traits);
        let free_words = nodes.buffer().len();
        Self {
            run,
            model: run.model(purpose),
            nodes,
            free_words,
            lease: run.budget.empty_lease(),
            meter: Meter::new(run),
        }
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

    /// Replaces a child's state by the representative of its symmetry class.
    #[inline]
    pub fn canonicalise(&mut self, number: usize) {
        if self.run.traits.symmetric {
            self.model.canonical(&mut self.nodes.record_mut(number + 1)[Head::WORDS..][..self.run.traits.state_words]);
        }
    }

    pub fn canonicalise_all(&mut self) {
        (0..self.child_count()).for_each(|number| self.canonicalise(number));
    }
}

impl Drop for Expander<'_> {
    fn drop(&mut self) {
        self.run.record(|stats| self.model.drain_cuts(&mut stats.cuts));
    }
}
