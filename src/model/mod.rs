//! All that a search sees of a puzzle.
//!
//! Every problem is a minimisation: a score is a negative cost.

mod circles;
mod nodes;
mod stop;
pub(crate) mod threads;

pub(crate) use circles::CircleGuard;
pub(crate) use nodes::{Head, NodeView, Nodes, Outcome};
pub(crate) use stop::{GRACE, Stop};
pub use stop::{Interrupt, StopReason};

use crate::diagnostic::Error;

pub(crate) type Cost = i64;

/// The cost of a state from which no solution exists. Small enough that a few such costs add without overflow.
pub(crate) const UNREACHABLE: Cost = 1 << 60;

/// The bound of a node in a maximising problem when no hint bounds it.
pub(crate) const UNBOUNDED: Cost = -UNREACHABLE;

/// What a model is used for, which decides the hints it evaluates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Every legal move, dead children included. No hints; the budget and the parent are ignored.
    Plain,
    /// Applies `bound`, `prune`, `restrict` and `commute`, fills in [`NodeView::order`], and drops dead children.
    Proof,
    /// Applies `bound` and `prune`, drops dead children, and fills in order, estimate and tag.
    Guided,
    /// Applies `prune`, and serves only [`Model::offer`] and [`Model::take`].
    Rollout,
    /// As for a proof, with no `bound` or `commute`. Like the next, only for a problem that [defers
    /// bounds](Problem::defers_bounds).
    Unbounded,
    /// Expanding an open node makes no move. It applies `bound` to the node itself, and unless that is over the budget,
    /// pushes a record in which only the bound means anything.
    Bounding,
}

impl Purpose {
    pub const COUNT: usize = Self::Bounding as usize + 1;

    pub fn restricts(self) -> bool {
        matches!(self, Self::Proof | Self::Unbounded)
    }
}

/// What is known of a problem before it is searched.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traits {
    /// The words of a state. Two nodes are the same state exactly when these are equal.
    pub state_words: usize,
    /// The bits of each word that can be set. A word that is not listed uses all.
    pub used_bits: Vec<u64>,
    /// Words that a model keeps after the state, about the move that made the node.
    pub context_words: usize,
    /// Costs may be negative, and a cycle is an error.
    pub maximising: bool,
    /// It is known that no state can recur.
    pub acyclic: bool,
    /// Every move costs exactly 1.
    pub unit_costs: bool,
    /// A state with no legal move is a solution: see [`Expansion::finish`].
    pub ends_when_stuck: bool,
    /// Some `bound` hint is on.
    pub bounded: bool,
    /// One of them takes far longer than storing a state does.
    pub slow_bounds: bool,
    /// [`NodeView::order`] varies.
    pub ordered: bool,
    /// Some `commute` hint is on: see [`Request::commute`].
    pub commutes: bool,
    /// [`Model::canonical`] may change a state.
    pub symmetric: bool,
    /// Some `estimate` hint is on.
    pub estimated: bool,
}

impl Traits {
    /// Whether the script guides moves rather than states, in a game that rollouts always finish.
    pub fn prefers_rollouts(&self) -> bool {
        self.maximising && self.ordered && !self.estimated
    }

    /// Whether a move of this cost, if optimal, is sure to leave a lower value. Being acyclic is not enough: a move
    /// may lead to an image of the state before it.
    pub fn advances(&self, cost: Cost) -> bool {
        self.unit_costs || cost > 0 && !self.maximising
    }

    /// Whether free moves may lead back to a state, so that restrictions need a [`CircleGuard`].
    pub fn may_circle_freely(&self) -> bool {
        !self.unit_costs && !self.maximising && !self.acyclic
    }
}

/// One level, shared by the threads that search it.
pub(crate) trait Problem: Sync {
    fn traits(&self) -> &Traits;

    /// A model for one thread. Long work inside a move heeds `stop`.
    fn model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a>;

    /// Whether bounds cost so much that a search which keeps its states should ask only about the new ones.
    fn defers_bounds(&self) -> bool {
        false
    }

    /// A model with at least the same moves, whose work no observer is told of.
    fn unobserved_model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        self.model(purpose, stop)
    }
}

/// Adds `counts` to `totals` place by place, growing it as needed.
pub(crate) fn add_counts(totals: &mut Vec<u64>, counts: &[u64]) {
    totals.resize(totals.len().max(counts.len()), 0);
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}

/// Generates moves, a whole state per call.
pub(crate) trait Model {
    /// Pushes the start, even if it is dead. Its cost is the end bonus if it is a goal, and otherwise 0.
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt>;

    /// Pushes the children of `request.node`, in an order that depends on its state alone.
    /// Without [`Request::commute`] it reads only the node's state words.
    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt>;

    /// Pushes, for each move that `node` may have, a record in which only the tag and the order mean anything.
    /// That is far cheaper than making the moves. Returns false, and pushes nothing, if the model cannot do it.
    fn offer(&mut self, _nodes: &mut Nodes, _node: usize) -> Result<bool, Halt> {
        Ok(false)
    }

    /// Makes one of the moves last offered, by its number from 0, and pushes the child unless the move proves illegal
    /// or dead. Returns false if the model cannot do it.
    fn take(&mut self, _nodes: &mut Nodes, _node: usize, _number: usize) -> Result<bool, Halt> {
        Ok(false)
    }

    /// Replaces `state` by the representative of its symmetry class. That is only a key: the level may not reach it,
    /// and neither its moves nor the other hints need be those of `state`.
    fn canonical(&mut self, _state: &mut [u64]) {}

    /// Adds to `cuts`, indexed by hint and grown as needed, what each hint has cut since the last call.
    fn drain_cuts(&mut self, _cuts: &mut Vec<u64>) {}

    /// Tells an observer that the search is back at the start, looking for a total of at most `threshold`.
    fn begin_pass(&mut self, _threshold: Cost) {}
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// The index of the node to expand.
    pub node: usize,
    /// The index of a node whose state is not wanted as a child.
    pub parent: Option<usize>,
    /// A child is pushed only if its cost plus its bound is at most this.
    pub budget: Cost,
    /// Allows skipping a move `b` that commutes with the move `a` that made this node.
    ///
    /// The model skips `b` only if, at the parent, `b` has a strictly higher [`NodeView::order`] than `a`. So the caller
    /// may set this only if the parent was not restricted and all its children of higher order are done with: then
    /// whatever was proved of those children covers the skipped moves.
    pub commute: bool,
}

impl Request {
    /// Asks for every child of `node`.
    pub fn all(node: usize) -> Self {
        Self { node, parent: None, budget: UNREACHABLE, commute: false }
    }
}

/// What became of the moves that were not pushed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expansion {
    /// Moves tried, pushed or not.
    pub generated: u64,
    /// The least cost plus bound among children over the budget, or [`UNREACHABLE`].
    pub rejected: Cost,
    /// The least cost of a move within the budget that leads back to the parent, or [`UNREACHABLE`].
    pub undo: Cost,
    /// A `commute` hint skipped some move.
    pub commuted: bool,
    /// A `restrict` hint chose among the moves.
    pub restricted: bool,
    /// The game ends here for want of moves, at this further cost.
    pub finish: Option<Cost>,
}

impl Expansion {
    pub const NONE: Self = Self {
        generated: 0,
        rejected: UNREACHABLE,
        undo: UNREACHABLE,
        commuted: false,
        restricted: false,
        finish: None,
    };
}

/// Why work ended early.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Stopped(StopReason),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}
