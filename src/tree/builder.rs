//! A tree while it grows, within its limits.

use super::TreeOptions;
use super::document::{Edge, FORMAT, Node, NodeStatus, Tree, VERSION, View};
use crate::diagnostic::Error;
use crate::ir::Objective;
use crate::model::{Cost, Halt, StopReason};
use crate::reference::State;
use crate::solve::{Session, cost_of};
use crate::space::{Link, Standing, StateGraph, StateId};
use crate::table::Lease;

/// What the allocator adds to each block.
const BLOCK_OVERHEAD: usize = 24;

pub(super) struct GrowingTree<'a> {
    session: &'a Session,
    shape: TreeOptions,
    pub tree: Tree,
    /// The id of a state is that of its node.
    pub graph: StateGraph,
    /// For `bytes`, which the tree takes.
    lease: Lease,
    bytes: usize,
}

/// Why a node's moves are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cut {
    Depth,
    MaxNodes,
    Stopped(StopReason),
}

impl<'a> GrowingTree<'a> {
    /// A tree of the start alone.
    pub fn new(session: &'a Session, shape: &TreeOptions, view: View, standing: Standing) -> Result<Self, Halt> {
        // The other half is for the searches that value the nodes.
        let mut graph = session.empty_graph(session.options.memory / 2);
        graph.add(None, &session.engine.encode(&session.start), standing)?;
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
        let mut builder = Self { session, shape: *shape, tree, lease: graph.budget.empty_lease(), graph, bytes: 0 };
        builder.add_node(&session.start, 0);
        Ok(builder)
    }

    pub fn state(&self, id: usize) -> State {
        self.session.state(&self.graph, StateId::new(id))
    }

    pub fn find(&self, state: &State) -> Option<usize> {
        self.session.find(&self.graph, state).map(StateId::index)
    }

    /// Has `expand` give each node its moves or its ending, breadth first. A cut that it returns holds for all later
    /// nodes too, so it is given the last.
    pub fn grow(
        &mut self,
        mut expand: impl FnMut(&mut Self, usize, Option<Cut>) -> Result<Option<Cut>, Halt>,
    ) -> Result<(), Error> {
        let (mut id, mut full) = (0, None);
        while id < self.tree.nodes.len() {
            let cut = match expand(self, id, full) {
                Err(Halt::Stopped(reason)) => Some(reason.into()),
                cut => cut?,
            };
            cut.inspect(|&cut| self.cut(id, cut));
            (id, full) = (id + 1, cut.or(full));
        }
        Ok(())
    }

    /// Whether the limits let a node be expanded at all.
    pub fn may_expand(&self, id: usize) -> Result<(), Cut> {
        if self.shape.depth.is_some_and(|depth| self.tree.nodes[id].depth >= depth) {
            return Err(Cut::Depth);
        }
        self.session.stop.check().map_err(Cut::Stopped)
    }

    /// Takes the memory for some more moves, were each to lead to a new node like the start.
    pub fn reserve(&mut self, moves: usize) -> Result<(), StopReason> {
        Ok(self.lease.cover(self.bytes + moves * (node_bytes(&self.tree.nodes[0]) + 2 * size_of::<Edge>()))?)
    }

    /// Whether all of these children would fit, since a node gets all of its moves or none.
    pub fn has_room<'s>(&mut self, children: impl ExactSizeIterator<Item = &'s State>) -> Result<(), Cut> {
        self.reserve(children.len())?;
        let room = self.shape.max_nodes.saturating_sub(self.tree.nodes.len());
        if children.len() <= room {
            return Ok(());
        }
        let new: std::collections::HashSet<&State> = children.filter(|child| self.find(child).is_none()).collect();
        if new.len() <= room { Ok(()) } else { Err(Cut::MaxNodes) }
    }

    /// Adds a move whose cost includes any bonus, and its state if that is new. Returns the id of the state.
    pub fn edge(&mut self, from: usize, notation: String, cost: Cost, state: &State) -> Result<usize, StopReason> {
        let words = self.session.engine.encode(state);
        let link = self.graph.add_move(StateId::new(from), cost, &words, Standing::Open)?;
        Ok(self.show(from, notation, link, state))
    }

    /// The same for a move that is in the graph already.
    pub fn show(&mut self, from: usize, notation: String, link: Link, state: &State) -> usize {
        let (to, gain) = (link.to.index(), cost_of(&self.session.game, link.cost));
        if to == self.tree.nodes.len() {
            self.add_node(state, self.tree.nodes[from].depth + 1);
        }
        self.bytes += listed_bytes::<Edge>([&notation]);
        self.tree.edges.push(Edge { from, to, notation, gain, best: false });
        to
    }

    fn add_node(&mut self, state: &State, depth: usize) {
        let (board, state) = (self.session.game.board_rows(state), self.session.game.state_text(state));
        let (id, status) = (self.tree.nodes.len(), NodeStatus::Expanded);
        self.tree.nodes.push(Node {
            id,
            depth,
            board,
            state,
            value: None,
            exact: false,
            status,
            reason: None,
            hint: None,
        });
        self.bytes += node_bytes(&self.tree.nodes[id]);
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

/// What a node or an edge takes in its list, which may have as much room again to spare, and in its texts.
fn listed_bytes<'t, Item>(texts: impl IntoIterator<Item = &'t String>) -> usize {
    let bytes = |text: &String| size_of::<String>() + BLOCK_OVERHEAD + text.capacity();
    2 * size_of::<Item>() + texts.into_iter().map(bytes).sum::<usize>()
}

fn node_bytes(node: &Node) -> usize {
    listed_bytes::<Node>(node.board.iter().chain(&node.state))
}

impl Tree {
    /// What its nodes and edges take.
    pub(crate) fn bytes(&self) -> usize {
        self.nodes
            .iter()
            .map(node_bytes)
            .chain(self.edges.iter().map(|edge| listed_bytes::<Edge>([&edge.notation])))
            .sum()
    }
}

impl From<StopReason> for Cut {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}
