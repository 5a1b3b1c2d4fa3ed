//! The small subtrees at the fringe of a pass, which hold most of its nodes, searched with next to no bookkeeping.
//!
//! This serves only where moves cost one each and need no ordering, and the threshold is the proved bound.

use std::hint::select_unpredictable;

use super::lookahead::Leeway;
use crate::model::{Cost, Model, Nodes, Outcome, Request, UNREACHABLE};
use crate::search::meter::Meter;
use crate::search::run::GaveUp;

/// A dive's budget, with its leeway, must be below this.
pub(super) const DEEPEST: usize = 256;
/// This many children are noted whether or not they exist, which spares a branch that is hard to predict.
const USUAL_CHILDREN: usize = 4;

pub(super) enum Dived<'a> {
    /// The least cost plus bound, from the top of the dive, among the nodes that were cut off.
    Failed(Cost),
    /// The nodes below the top that lead to a goal, which may be over budget by the leeway.
    Solved(&'a [u32]),
}

pub(super) struct Dive {
    /// The top's parent, the top, and the nodes below it on the current path.
    path: [u32; DEEPEST + 2],
    /// Nodes to visit, last first, each under its distance from the top.
    waiting: Vec<u64>,
    /// The work at nodes that were over budget, since this was last taken.
    pub work_beyond: u64,
}

impl Dive {
    pub fn new() -> Self {
        Self { path: [0; DEEPEST + 2], waiting: vec![0; 16 * USUAL_CHILDREN], work_beyond: 0 }
    }

    /// Searches below `top.node`, which lies `depth` moves from the start.
    #[inline(never)]
    pub fn search(
        &mut self,
        nodes: &mut Nodes,
        model: &mut dyn Model,
        meter: &mut Meter,
        top: Request,
        depth: usize,
        leeway: Leeway,
    ) -> Result<Dived<'_>, GaveUp> {
        self.path[0] = top.parent.unwrap_or(top.node) as u32;
        let (mut node, mut below, mut waiting, mut least) = (top.node, 0, 0usize, UNREACHABLE);
        loop {
            self.path[below + 1] = node as u32;
            if nodes.get(node).outcome() == Outcome::Goal {
                return Ok(Dived::Solved(&self.path[2..below + 2]));
            }
            meter.charge(depth + below)?;
            let first = nodes.len();
            let (parent, budget) = (Some(self.path[below] as usize), top.budget - below as Cost);
            let bound = nodes.get(node).bound();
            let is_beyond = bound > budget;
            let budget = budget + if is_beyond || bound <= leeway.horizon { leeway.margin } else { 0 };
            let expansion = model.expand(nodes, Request { node, parent, budget, commute: false })?;
            self.work_beyond += u64::from(is_beyond) * (1 + expansion.generated);
            meter.generated += expansion.generated;
            least = least.min(below as Cost + expansion.rejected);

            let (children, entry) = (nodes.len() - first, (below as u64 + 1) << 32 | first as u64);
            let newest_waiting = self.waiting[waiting.max(1) - 1];
            if children <= USUAL_CHILDREN
                && let Some(places) = self.waiting.get_mut(waiting..waiting + USUAL_CHILDREN)
            {
                places.iter_mut().zip(entry..).for_each(|(place, entry)| *place = entry);
            } else {
                self.waiting.truncate(waiting);
                self.waiting.extend(entry..entry + (children + 16 * USUAL_CHILDREN) as u64);
            }
            let Some(last) = (waiting + children).checked_sub(1) else { return Ok(Dived::Failed(least)) };
            waiting = last;
            // That is `self.waiting[last]`, without the wait for the stores above.
            let next = select_unpredictable(children > 0, entry + children as u64 - 1, newest_waiting);
            (node, below) = (next as u32 as usize, (next >> 32) as usize);
            nodes.truncate(node + 1);
        }
    }
}
