//! The states and moves of a level found so far, and what is proved of each. Nothing is ever taken out.

use super::rules::{self, Ending};
use super::wire::{self, Catalogue, Changes, Cursor, Label, Position};
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Objective;
use crate::model::{Cost, Halt, Problem, UNBOUNDED, UNREACHABLE};
use crate::reference::State;
use crate::solve::{Session, cost_of, endless};
use crate::table::{Budget, Full, StateSet};
use crate::tree::{Link, extend, with_cycles, without_cycles};

/// What the graph may come to take in the page, roughly. Growth stops at three quarters, to leave room for play.
const MOST_BYTES: usize = 256 << 20;
const NODE_BYTES: usize = 300;
const EDGE_BYTES: usize = 64;
/// The size of one reply, roughly.
const PAGE_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeId(pub usize);

impl NodeId {
    pub const START: Self = Self(0);
}

pub(super) struct Node {
    pub ending: Ending,
    /// `None` until it is expanded.
    moves: Option<Vec<wire::Move>>,
    /// The best cost from here lies between these.
    pub least: Cost,
    pub most: Cost,
    /// The clock when they last changed.
    changed: u64,
}

pub(super) struct Graph {
    /// The index of a state is the id of its node.
    states: StateSet,
    nodes: Vec<Node>,
    labels: Catalogue<Label>,
    /// In the order of their expansion.
    expanded: Vec<NodeId>,
    clock: u64,
    bytes: usize,
    /// Something has been learnt since values were last spread.
    is_stale: bool,
}

impl Node {
    pub fn is_exact(&self) -> bool {
        self.least >= self.most
    }
}

impl Graph {
    pub fn new(session: &Session) -> Result<Self, Halt> {
        let states = StateSet::new(session.engine.traits().state_words, &Budget::new(MOST_BYTES));
        let (nodes, labels, expanded) = Default::default();
        let mut graph = Self { states, nodes, labels, expanded, clock: 1, bytes: 0, is_stale: false };
        graph.add(session, &session.start)?;
        // No move leads to the start, so its bonus has nowhere else to go.
        if let Ending::Solved(bonus) = graph.nodes[0].ending {
            (graph.nodes[0].least, graph.nodes[0].most) = (bonus, bonus);
        }
        Ok(graph)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn has_room_to_grow(&self) -> bool {
        self.bytes < MOST_BYTES / 4 * 3
    }

    pub fn state(&self, session: &Session, id: NodeId) -> State {
        session.engine.decode(self.states.get(id.0 as u32))
    }

    pub fn find(&self, session: &Session, state: &State) -> Option<NodeId> {
        self.states.find(&session.engine.encode(state)).map(|index| NodeId(index as usize))
    }

    /// The moves of an expanded node: the name of each, where it leads and what it costs.
    pub fn moves(&self, id: NodeId) -> impl Iterator<Item = (&str, NodeId, Cost)> {
        let moves = self.nodes[id.0].moves.iter().flatten();
        moves.map(|&(label, to, cost)| (self.labels.items[label].name.as_str(), NodeId(to), cost))
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.moves(id).map(|(_, child, _)| child)
    }

    fn add(&mut self, session: &Session, state: &State) -> Result<NodeId, Halt> {
        if let Some(id) = self.find(session, state) {
            return Ok(id);
        }
        let ending = Ending::of(session, state)?;
        let full = || {
            Error::new(ErrorKind::Usage, "the explorer holds all the states that it can")
                .with_help("save the script, or start again")
        };
        if self.bytes > MOST_BYTES {
            return Err(full().into());
        }
        let words = session.engine.encode(state);
        self.states.insert(&words).map_err(|Full| full())?;
        let (least, most) = match ending {
            Ending::Solved(_) => (0, 0),
            Ending::Dead(_) | Ending::Pruned(_) => (UNREACHABLE, UNREACHABLE),
            Ending::Open if session.game.script.objective == Objective::BestScore => (UNBOUNDED, UNREACHABLE),
            Ending::Open => (0, UNREACHABLE),
        };
        self.clock += 1;
        self.bytes += NODE_BYTES + rules::cells_of(&session.game) + 8 * words.len() + 64 * state.variables.len();
        self.nodes.push(Node { ending, moves: None, least, most, changed: self.clock });
        Ok(NodeId(self.nodes.len() - 1))
    }

    /// Adds a node's moves, unless it has them or the game is over there.
    pub fn expand(&mut self, session: &Session, id: NodeId) -> Result<(), Halt> {
        let node = &self.nodes[id.0];
        if node.moves.is_some() || matches!(node.ending, Ending::Solved(_) | Ending::Dead(_)) {
            return Ok(());
        }
        session.stop.check()?;
        let mut moves = Vec::new();
        for (label, played) in rules::moves(&session.game, &self.state(session, id), &session.stop)? {
            session.stop.check()?;
            let child = self.add(session, &played.state)?;
            let bonus = if let Ending::Solved(bonus) = self.nodes[child.0].ending { bonus } else { 0 };
            let (known, size) = (self.labels.items.len(), label_bytes(&label));
            let label = self.labels.place(label);
            self.bytes += EDGE_BYTES + if label == known { 2 * size } else { 0 };
            moves.push((label, child.0, cost_of(&session.game, played.gain) + bonus));
        }
        self.nodes[id.0].moves = Some(moves);
        self.expanded.push(id);
        self.is_stale = true;
        Ok(())
    }

    /// The start and the node after each move of a path, all expanded, up to the first move that is not legal.
    pub fn follow(&mut self, session: &Session, path: &[String]) -> Result<Vec<NodeId>, Halt> {
        let (mut line, mut next, mut names) = (Vec::new(), Some(NodeId::START), path.iter());
        while let Some(id) = next {
            self.expand(session, id)?;
            line.push(id);
            next =
                names.next().and_then(|wanted| self.moves(id).find(|(name, ..)| name == wanted)).map(|(_, to, _)| to);
        }
        Ok(line)
    }

    pub fn narrow(&mut self, id: NodeId, least: Cost, most: Cost) {
        let node = &mut self.nodes[id.0];
        if least > node.least || most < node.most {
            self.clock += 1;
            (node.least, node.most, node.changed) = (least.max(node.least), most.min(node.most), self.clock);
            self.is_stale = true;
        }
    }

    /// Narrows every node's range by those of its neighbours.
    pub fn spread(&mut self, session: &Session) -> Result<(), Error> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let links_of =
            |&from: &NodeId| self.moves(from).map(move |(_, to, cost)| Link { from: from.0, to: to.0, cost });
        let links: Vec<Link> = self.expanded.iter().flat_map(links_of).collect();
        let mut most: Vec<Cost> = self.nodes.iter().map(|node| node.most).collect();
        let mut least: Vec<Cost> =
            self.nodes.iter().map(|node| if node.moves.is_some() { UNREACHABLE } else { node.least }).collect();
        // What is proved of an expanded node may be more than its leaves show, and then it serves its parents as a leaf.
        let is_settled = |id: usize| self.nodes[id].is_exact();
        (0..least.len()).filter(|&id| is_settled(id)).for_each(|id| least[id] = self.nodes[id].least);
        let unsettled: Vec<Link> = links.iter().copied().filter(|link| !is_settled(link.from)).collect();
        for (values, links) in [(&mut least, &unsettled), (&mut most, &links)] {
            if session.game.script.objective != Objective::BestScore {
                with_cycles(values, links);
            } else if let Err(cycle) = without_cycles(values, links) {
                let states: Vec<State> = cycle.iter().map(|&id| self.state(session, NodeId(id))).collect();
                return Err(endless(&session.game, &states));
            }
        }
        least.iter_mut().zip(&self.nodes).for_each(|(least, node)| *least = node.least.max(*least));
        for link in &links {
            least[link.to] = least[link.to].max(extend(least[link.from], -link.cost));
        }
        if let Some(id) = (0..least.len()).find(|&id| least[id] > most[id]) {
            return Err(self.unsound(session, NodeId(id)));
        }
        (0..least.len()).for_each(|id| self.narrow(NodeId(id), least[id], most[id]));
        self.is_stale = false;
        Ok(())
    }

    fn unsound(&self, session: &Session, id: NodeId) -> Error {
        let board = session.game.board_rows(&self.state(session, id)).join("\n    ");
        Error::new(ErrorKind::Script, "a hint is unsound, so the values shown may be wrong")
            .with_note(format!("this board has a better solution than the hints allow:\n    {board}"))
            .with_help("`gridply audit` finds the hint, and `--without` switches it off")
    }

    /// A page of what the holder of `cursor` lacks. Nodes come before the moves that name them, and values last.
    pub fn changes(&self, session: &Session, mut cursor: Cursor) -> Changes {
        let (mut changes, mut bytes) = (Changes::default(), 0);
        while let (Some(node), true) = (self.nodes.get(cursor.nodes), bytes < PAGE_BYTES) {
            let picture = rules::picture(&session.game, &self.state(session, NodeId(cursor.nodes)));
            let (status, why) = node.ending.describe(session);
            bytes += picture.board.len() + 64 * (1 + picture.variables.len());
            changes.nodes.push(Position { picture, status, why });
            cursor.nodes += 1;
        }
        while let (Some(label), true) = (self.labels.items.get(cursor.labels), bytes < PAGE_BYTES) {
            bytes += label_bytes(label);
            changes.labels.push(label.clone());
            cursor.labels += 1;
        }
        while let (Some(id), true) = (self.expanded.get(cursor.expansions), bytes < PAGE_BYTES) {
            let moves = self.nodes[id.0].moves.clone().unwrap_or_default();
            bytes += 16 * (1 + moves.len());
            changes.expansions.push((id.0, moves));
            cursor.expansions += 1;
        }
        changes.more = bytes >= PAGE_BYTES;
        if !changes.more {
            let finite = |cost: Cost| (UNBOUNDED < cost && cost < UNREACHABLE).then_some(cost);
            let changed = self.nodes.iter().enumerate().filter(|(_, node)| node.changed > cursor.clock);
            changes.values =
                changed.map(|(id, node)| (id, finite(node.least), finite(node.most), node.is_exact())).collect();
            cursor.clock = self.clock;
        }
        Changes { cursor, ..changes }
    }
}

fn label_bytes(label: &Label) -> usize {
    64 + label.name.len() + 8 * label.cells.len()
}
