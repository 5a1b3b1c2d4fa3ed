//! Searching for a solution within some factor of the optimum.
//!
//! With every bound multiplied by the weight, no state of an optimal solution has a total above the weight times the
//! optimum. So whatever total a search has ruled out, that over the weight is a true bound.

use super::run::LIMITLESS;
use crate::diagnostic::{Error, ErrorKind};
use crate::model::{Cost, Expansion, Halt, Head, Model, Nodes, Request};

/// At least 1, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight(Cost);

const UNIT: Cost = 1000;

impl Weight {
    pub const ONE: Self = Self(UNIT);

    pub fn new(factor: f64) -> Result<Self, Error> {
        if !(1.0..=1000.0).contains(&factor) {
            return Err(Error::new(ErrorKind::Usage, format!("a weight must be from 1 to 1000, not {factor}")));
        }
        // Rounding down keeps the promise; the small term makes up for decimals that binary falls short of.
        Ok(Self((factor * UNIT as f64 + 1e-6) as Cost))
    }

    /// Rounded down. A weight other than 1 is only for minimising, where no bound is negative.
    #[inline]
    pub(super) fn times(self, bound: Cost) -> Cost {
        if self == Self::ONE { bound } else { (bound.saturating_mul(self.0) / UNIT).min(LIMITLESS / 2) }
    }

    /// The bound on the optimum, once every weighted total below `least` is ruled out.
    pub(super) fn bound_from(self, least: Cost) -> Cost {
        if least > LIMITLESS {
            least
        } else {
            -(-i128::from(least) * i128::from(UNIT)).div_euclid(self.0.into()) as Cost
        }
    }

    /// Whether a solution of this cost is within the weight of any optimum that `bound` allows.
    pub(super) fn accepts(self, cost: Cost, bound: Cost) -> bool {
        let [cost, bound, weight, unit] = [cost, bound, self.0, UNIT].map(i128::from);
        if bound >= 0 { cost * unit <= bound * weight } else { cost * weight <= bound * unit }
    }

    /// The model with its bounds multiplied. It may push children that this puts over the budget.
    pub(super) fn applied_to<'a>(self, model: Box<dyn Model + 'a>, may_commute: bool) -> Box<dyn Model + 'a> {
        if self == Self::ONE { model } else { Box::new(WeightedModel { model, weight: self, may_commute }) }
    }
}

struct WeightedModel<'a> {
    model: Box<dyn Model + 'a>,
    weight: Weight,
    may_commute: bool,
}

impl WeightedModel<'_> {
    fn inflate(&self, nodes: &mut Nodes, first: usize) {
        for index in first..nodes.len() {
            nodes.record_mut(index)[Head::BOUND] = self.weight.times(nodes.get(index).bound()) as u64;
        }
    }
}

impl Model for WeightedModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        let first = nodes.len();
        self.model.start(nodes).inspect(|()| self.inflate(nodes, first))
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        let (first, request) = (nodes.len(), Request { commute: request.commute && self.may_commute, ..request });
        self.model.expand(nodes, request).inspect(|_| self.inflate(nodes, first))
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.model.canonical(state);
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.model.drain_cuts(cuts);
    }

    fn begin_pass(&mut self, threshold: Cost) {
        self.model.begin_pass(threshold);
    }
}
