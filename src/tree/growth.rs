//! A tree while it grows, within its limits.

use super::TreeOptions;
use super::document::{Edge, FORMAT, Node, NodeStatus, Tree, VERSION, View};
use super::values::Link;
use crate::ir::Objective;
use crate::model::{Cost, Problem, StopReason};
use crate::reference::State;
use crate::solve::{Session, cost_of};
use crate::table::{Budget, Full, Lease, StateSet};

/// What a text takes beyond its bytes: its handle, and the allocator's share.
const TEXT_OVERHEAD: usize = 48;
/// What a node or an edge takes beyond its texts, the working out of values included.
const ITEM_BYTES: usize = 256;

pub(crate) struct Growth<'a> {
    session: &'a Session,
    shape: TreeOptions,
    pub tree: Tree,
    /// The index of a state is the id of its node.
    states: StateSet,
    lease: Lease,
    bytes: usize,
}

/// Why a node's moves are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    Depth,
    MaxNodes,
    Stopped(StopReason),
}

impl<'a> Growth<'a> {
    /// A tree of the start alone.
    pub fn new(session: &'a Session, shape: &TreeOptions, view: View) -> Result<Self, StopReason> {
        // The other half is for the searches that value the nodes.
        let budget = Budget::new((session.options.memory / 2).max(1 << 18));
        let tree = Tree {
            format: FORMAT.into(),
            version: VERSION,
            puzzle: session.puzzle.name().into(),
            level: session.position,
            title: session.title.clone(),
            view,
            maximize: session.game.script.objective == Objective::BestScore,
            complete: true,
            stopped_by: None,
            hints: session.hint_names(),
            nodes: Vec::new(),
            edges: Vec::new(),
            passes: Vec::new(),
        };
        let states = StateSet::new(session.engine.traits().state_words, &budget);
        let mut growth = Self { session, shape: *shape, tree, states, lease: budget.empty_lease(), bytes: 0 };
        growth.node(&session.start, 0)?;
        Ok(growth)
    }

    pub fn state(&self, id: usize) -> State {
        self.session.engine.decode(self.states.get(id as u32))
    }

    pub fn find(&self, state: &State) -> Option<usize> {
        self.states.find(&self.session.engine.encode(state)).map(|id| id as usize)
    }

    /// Whether the limits let a node be expanded at all.
    pub fn may_expand(&mut self, id: usize) -> Result<(), Cut> {
        if self.shape.depth.is_some_and(|depth| self.tree.nodes[id].depth >= depth) {
            return Err(Cut::Depth);
        }
        self.session.stop.check().map_err(Cut::Stopped)?;
        self.lease.cover(self.bytes).map_err(|Full| Cut::Stopped(StopReason::Memory))
    }

    /// Whether all of these children would fit, since a node gets all of its moves or none.
    pub fn has_room<'s>(&self, children: impl ExactSizeIterator<Item = &'s State>) -> Result<(), Cut> {
        let room = self.shape.max_nodes.saturating_sub(self.tree.nodes.len());
        if children.len() <= room {
            return Ok(());
        }
        let new: std::collections::HashSet<&State> = children.filter(|child| self.find(child).is_none()).collect();
        if new.len() <= room { Ok(()) } else { Err(Cut::MaxNodes) }
    }

    /// Adds a move, and its state if that is new. Returns the id of the state.
    pub fn edge(&mut self, from: usize, notation: String, cost: Cost, state: &State) -> Result<usize, StopReason> {
        let to = self.node(state, self.tree.nodes[from].depth + 1)?;
        self.bytes += ITEM_BYTES + 2 * notation.len();
        self.tree.edges.push(Edge { from, to, notation, gain: cost_of(&self.session.game, cost), best: false });
        Ok(to)
    }

    fn node(&mut self, state: &State, depth: usize) -> Result<usize, StopReason> {
        let (id, is_new) = self.states.insert(&self.session.engine.encode(state)).map_err(|Full| StopReason::Memory)?;
        let id = id as usize;
        if is_new {
            let (board, state) = (self.session.game.board_rows(state), self.session.game.state_text(state));
            // Twice over, for the copy that is printed.
            self.bytes +=
                ITEM_BYTES + board.iter().chain(&state).map(|text| TEXT_OVERHEAD + 2 * text.len()).sum::<usize>();
            let (value, exact, status) = (None, false, NodeStatus::Expanded);
            self.tree.nodes.push(Node { id, depth, board, state, value, exact, status, reason: None, hint: None });
        }
        Ok(id)
    }

    pub fn end(&mut self, id: usize, status: NodeStatus, reason: Option<&str>) {
        (self.tree.nodes[id].status, self.tree.nodes[id].reason) = (status, reason.map(str::to_owned));
    }

    pub fn cut(&mut self, id: usize, cut: Cut) {
        let reason = match cut {
            Cut::Depth => "depth",
            Cut::MaxNodes => "max_nodes",
            Cut::Stopped(StopReason::Time) => "time_limit",
            Cut::Stopped(StopReason::Nodes) => "node_limit",
            Cut::Stopped(StopReason::Memory) => "memory_limit",
            Cut::Stopped(StopReason::Interrupt) => "interrupt",
        };
        self.end(id, NodeStatus::Cut, Some(reason));
        self.tree.complete = false;
        if let Cut::Stopped(reason) = cut {
            self.tree.stopped_by = Some(reason);
        }
    }

    pub fn links(&self) -> Vec<Link> {
        let link = |edge: &Edge| Link { from: edge.from, to: edge.to, cost: cost_of(&self.session.game, edge.gain) };
        self.tree.edges.iter().map(link).collect()
    }

    /// Marks the optimal moves, now that the nodes have their values.
    pub fn finish(mut self) -> Tree {
        let Tree { nodes, edges, .. } = &mut self.tree;
        for edge in edges {
            let (from, to) = (&nodes[edge.from], &nodes[edge.to]);
            edge.best = from.exact && to.value.is_some() && from.value == to.value.map(|value| value + edge.gain);
        }
        self.tree
    }
}

impl From<StopReason> for Cut {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}
