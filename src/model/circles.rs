//! Keeping `restrict` hints from leading round in a circle.
//!
//! A restriction promises that some move it picks is optimal. A free move can be optimal and yet get no nearer to the
//! end, so that the only way on is a move that was not picked. A restriction therefore stands only where all its picks
//! cost something. Then each state keeps a move that lowers the value, or else keeps all its moves.

use super::{Cost, Expansion, Halt, Model, Nodes, Outcome, Purpose, Request, add_counts};

/// A model for proofs that makes every move wherever a restriction picks a free one.
pub(crate) struct CircleGuard<'a, F> {
    restricted: Box<dyn Model + 'a>,
    /// Made when first needed, since most restrictions never pick a free move.
    unrestricted: Option<Box<dyn Model + 'a>>,
    make: F,
    /// What was cut before the last expansion.
    cuts: Vec<u64>,
}

impl<'a, F: Fn(Purpose) -> Box<dyn Model + 'a>> CircleGuard<'a, F> {
    pub fn new(purpose: Purpose, make: F) -> Self {
        Self { restricted: make(purpose), unrestricted: None, make, cuts: Vec::new() }
    }
}

impl<'a, F: Fn(Purpose) -> Box<dyn Model + 'a>> Model for CircleGuard<'a, F> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        self.restricted.start(nodes)
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        self.restricted.drain_cuts(&mut self.cuts);
        let first = nodes.len();
        let expansion = self.restricted.expand(nodes, request)?;
        // A pick that is dead or over the budget needs no care: were it optimal, this state would be no better.
        let is_free = |child| nodes.get(child).cost() == 0 && nodes.get(child).outcome() == Outcome::Open;
        if !expansion.restricted || expansion.undo != 0 && !(first..nodes.len()).any(is_free) {
            return Ok(expansion);
        }
        nodes.truncate(first);
        self.restricted.drain_cuts(&mut Vec::new());
        self.unrestricted.get_or_insert_with(|| (self.make)(Purpose::Guided)).expand(nodes, request)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.restricted.canonical(state);
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.restricted.drain_cuts(&mut self.cuts);
        self.unrestricted.iter_mut().for_each(|model| model.drain_cuts(&mut self.cuts));
        add_counts(cuts, &self.cuts);
        self.cuts.fill(0);
    }

    fn begin_pass(&mut self, threshold: Cost) {
        self.restricted.begin_pass(threshold);
    }
}
