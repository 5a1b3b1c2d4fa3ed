//! Choosing thresholds, so that each pass is a few times larger than the last however many distinct totals there are.

use serde::{Deserialize, Serialize};

use crate::model::{Cost, Traits};
use crate::search::run::SearchRun;

/// The growth from pass to pass to aim for. Overshooting by whole moves is dear, so unit costs aim lower.
const UNIT_GROWTH: f64 = 2.0;
const GROWTH: f64 = 4.0;

/// Part of the checkpoint format.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::search) struct Schedule {
    /// The threshold and the work of the last two finished passes, the later one last.
    passes: [Option<(Cost, u64)>; 2],
}

impl Schedule {
    pub fn record(&mut self, threshold: Cost, work: u64) {
        self.passes = [self.passes[1], Some((threshold, work.max(1)))];
    }

    /// The last step between thresholds, and the natural logarithm of the growth that it brought.
    pub fn last_step(&self) -> Option<(Cost, f64)> {
        let [Some((low, small)), Some((high, large))] = self.passes else { return None };
        Some((high - low, (large as f64 / small as f64).ln().max(0.0)))
    }

    /// The next threshold, from `proved` to `ceiling`.
    pub fn next(&self, traits: &Traits, proved: Cost, ceiling: Cost) -> Cost {
        let (Some((last, _)), Some((step, growth))) = (self.passes[1], self.last_step()) else { return proved };
        let aim = if traits.unit_costs { UNIT_GROWTH } else { GROWTH };
        let step = (step as f64 * (aim.ln() / growth).min(2.0)) as Cost;
        // A pass that stops just short of the best solution would have to be followed by one much like it.
        let near = !traits.unit_costs && last + step + step / 2 >= ceiling;
        if near { ceiling } else { (last + step).clamp(proved, ceiling) }
    }

    /// The natural logarithm of the work that the last pass of the proof can be expected to take.
    pub fn forecast(&self, run: &SearchRun) -> Option<f64> {
        let ((last, work), (step, growth)) = (self.passes[1]?, self.last_step()?);
        // The best solution so far may be poor, so the optimum is taken to lie halfway to it. A solution that wanders
        // says nothing at all, so when minimising the optimum is also taken to be near the bound.
        let (bound, halfway) = (run.bound(), run.bound().midpoint(run.ceiling()));
        let optimum = if run.traits.maximising { halfway } else { halfway.min(bound + bound / 4 + 1) };
        Some((work as f64).ln() + growth * (optimum - last) as f64 / step as f64)
    }

    pub fn last_work(&self) -> u64 {
        self.passes[1].map_or(0, |(_, work)| work)
    }
}
