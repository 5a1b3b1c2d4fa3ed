//! Hints and observers written in Rust, as a wrapper round the engine.

use std::sync::Arc;

use super::{Lab, Position};
use crate::ir::HintId;
use crate::model::{
    Cost, Expansion, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, Traits, UNREACHABLE,
    add_counts,
};
use crate::reference::{Game, State};
use crate::solve::{Session, cost_of};

/// Far beyond any total, yet safe to add to one.
const LARGEST_CLAIM: i64 = 1 << 50;

/// A `bound` hint written in Rust. A function of a [`Position`] is one.
pub trait Bound: Send + Sync {
    /// At most the least still to pay, or at least the best score still to gain, bonus included.
    fn bound(&self, position: &Position) -> i64;
}

/// A `prune` hint written in Rust. A function of a [`Position`] is one.
pub trait Pruner: Send + Sync {
    /// True only if no solution can be reached from here.
    fn prune(&self, position: &Position) -> bool;
}

/// Watches a search without changing it. It is called from each of the search's threads.
pub trait Observer: Send + Sync {
    /// The search is back at the start. `threshold` is the worst value looked for, unless any solution will do.
    fn pass(&self, _threshold: Option<i64>) {}

    /// The search has generated the moves of a position, and the hints have left `kept` of them.
    fn expanded(&self, _position: &Position, _kept: usize) {}
}

impl<F: Fn(&Position) -> i64 + Send + Sync> Bound for F {
    fn bound(&self, position: &Position) -> i64 {
        self(position)
    }
}

impl<F: Fn(&Position) -> bool + Send + Sync> Pruner for F {
    fn prune(&self, position: &Position) -> bool {
        self(position)
    }
}

#[derive(Clone)]
pub(super) enum Extension {
    Bound(Arc<dyn Bound>),
    Pruner(Arc<dyn Pruner>),
}

impl Extension {
    /// The least cost that it claims for a state: [`UNREACHABLE`] if it prunes, and `None` if it claims nothing.
    pub fn claim(&self, game: &Game, state: &State) -> Option<Cost> {
        let position = Position { game, state };
        match self {
            Self::Bound(bound) => Some(cost_of(game, bound.bound(&position).clamp(-LARGEST_CLAIM, LARGEST_CLAIM))),
            Self::Pruner(pruner) => pruner.prune(&position).then_some(UNREACHABLE),
        }
    }
}

/// A session's engine with those of a lab's extensions that are switched on.
pub(super) struct Extended<'a> {
    session: &'a Session,
    extensions: Vec<&'a (HintId, Extension)>,
    observers: &'a [Arc<dyn Observer>],
    traits: Traits,
}

impl<'a> Extended<'a> {
    pub fn new(lab: &'a Lab, session: &'a Session, observers: &'a [Arc<dyn Observer>]) -> Self {
        let extensions: Vec<_> = lab.extensions.iter().filter(|(id, _)| session.engine.hints().contains(id)).collect();
        let mut traits = session.engine.traits().clone();
        traits.bounded |= extensions.iter().any(|(_, extension)| matches!(extension, Extension::Bound(_)));
        Self { session, extensions, observers, traits }
    }
}

impl Problem for Extended<'_> {
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        let inner = self.session.engine.model(purpose, stop);
        if purpose == Purpose::Plain || self.extensions.is_empty() && self.observers.is_empty() {
            return inner;
        }
        Box::new(ExtendedModel { problem: self, inner, stop, cuts: vec![0; self.session.game.script.hints.len()] })
    }

    fn unobserved_model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        self.session.engine.model(purpose, stop)
    }
}

struct ExtendedModel<'a> {
    problem: &'a Extended<'a>,
    inner: Box<dyn Model + 'a>,
    stop: &'a Stop,
    cuts: Vec<u64>,
}

impl ExtendedModel<'_> {
    /// Raises a node's bound. If that cuts the node, returns its cost plus its bound.
    fn judge(&mut self, record: &mut [u64], budget: Cost) -> Option<Cost> {
        let Extended { session, extensions, traits, .. } = self.problem;
        if record[Head::MARKS] as u8 != Outcome::Open as u8 || extensions.is_empty() {
            return None;
        }
        let state = session.engine.decode(&record[Head::WORDS..][..traits.state_words]);
        let moves_left = state.moves_left.filter(|_| traits.unit_costs).map_or(UNREACHABLE - 1, Cost::from);
        for (id, extension) in extensions {
            let Some(bound) = extension.claim(&session.game, &state) else { continue };
            let total = if bound > moves_left { UNREACHABLE } else { record[Head::COST] as Cost + bound };
            if total > budget || total == UNREACHABLE {
                self.cuts[id.index()] += 1;
                return Some(total);
            }
            record[Head::BOUND] = bound.max(record[Head::BOUND] as Cost) as u64;
        }
        None
    }
}

impl Model for ExtendedModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        self.inner.start(nodes)?;
        let record = nodes.record_mut(nodes.len() - 1);
        if self.judge(record, UNREACHABLE).is_some() {
            record[Head::MARKS] = Outcome::Dead as u64;
        }
        Ok(())
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        // The search reads the clock too seldom for code of unknown speed.
        self.stop.check()?;
        let first = nodes.len();
        let mut expansion = self.inner.expand(nodes, request)?;
        nodes.retain_from(first, |record| {
            let cut = self.judge(record, request.budget);
            expansion.rejected = expansion.rejected.min(cut.unwrap_or(UNREACHABLE));
            cut.is_none()
        });
        let Extended { session, observers, .. } = self.problem;
        if !observers.is_empty() {
            let position =
                Position { game: &session.game, state: &session.engine.decode(nodes.get(request.node).state()) };
            observers.iter().for_each(|observer| observer.expanded(&position, nodes.len() - first));
        }
        Ok(expansion)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.inner.canonical(state);
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.inner.drain_cuts(cuts);
        add_counts(cuts, &self.cuts);
        self.cuts.fill(0);
    }

    fn begin_pass(&mut self, threshold: Cost) {
        self.problem.observers.iter().for_each(|observer| observer.pass(self.problem.session.value(threshold)));
    }
}
