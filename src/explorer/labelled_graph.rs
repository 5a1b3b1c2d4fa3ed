//! A level's graph with its moves' names, and what a page lacks of it.

use super::describe;
use super::wire::{Catalogue, Changes, Cursor, MoveInfo, NodeInfo};
use crate::diagnostic::Error;
use crate::ir::HintId;
use crate::model::{Cost, Halt, Problem, Stop, StopReason, UNBOUNDED, UNREACHABLE};
use crate::solve::{Session, pruned_by};
use crate::space::{Interval, LeasedVec, Phase, StateGraph, StateId};
use crate::table::{Budget, Lease};

/// The most for the graph and the page's copy of its texts. PendingGrowth stops at three quarters, to leave room for play.
const MOST_BYTES: usize = 256 << 20;
const LEAST_BYTES: usize = 1 << 20;
/// The size of one reply, roughly.
const PAGE_BYTES: usize = 2 << 20;

struct ShownState {
    pruned_by: Option<HintId>,
    /// By link: the index of its label.
    labels: Box<[u32]>,
    /// The value that pages are sent, and the clock when that last changed.
    value: Interval,
    changed: u64,
}

pub(super) struct LabelledGraph {
    pub states: StateGraph,
    shown: LeasedVec<ShownState>,
    labels: Catalogue<MoveInfo>,
    /// In the order of their expansion.
    expanded: LeasedVec<StateId>,
    clock: u64,
    /// For `text_bytes`.
    texts: Lease,
    text_bytes: usize,
    /// Something has been learnt since values were last propagated.
    is_stale: bool,
}

impl LabelledGraph {
    pub fn new(session: &Session) -> Result<Self, Halt> {
        let budget = Budget::new((session.options.memory / 3).clamp(LEAST_BYTES, MOST_BYTES));
        let mut states = StateGraph::new(session.engine.traits(), budget.clone(), Stop::default());
        states.add(
            None,
            &session.engine.encode(&session.start),
            session.game.standing(&session.start, &session.stop)?,
        )?;
        let (shown, expanded, texts) = (LeasedVec::new(&budget), LeasedVec::new(&budget), budget.empty_lease());
        let labels = Catalogue::default();
        let mut graph = Self { states, shown, labels, expanded, clock: 1, texts, text_bytes: 0, is_stale: false };
        graph.show_new_states(session).map(|()| graph)
    }

    pub fn has_room_to_grow(&self) -> bool {
        self.states.budget.available() > self.states.budget.limit() / 4
    }

    /// The moves of an expanded state: the name of each, where it leads and what it costs.
    pub fn moves(&self, id: StateId) -> impl Iterator<Item = (&str, StateId, Cost)> {
        let labels = self.shown.get(id.index()).into_iter().flat_map(|shown| &shown.labels);
        let name = |label: u32| self.labels.items[label as usize].name.as_str();
        labels.zip(self.states.links(id)).map(move |(&label, link)| (name(label), link.to, link.cost))
    }

    pub fn children(&self, id: StateId) -> impl Iterator<Item = StateId> {
        self.moves(id).map(|(_, child, _)| child)
    }

    /// As [`expand`](Self::expand), for work that may as well end when the memory is full. Says whether it was not.
    pub fn try_expand(&mut self, session: &Session, id: StateId) -> Result<bool, Halt> {
        match self.expand(session, id) {
            Err(Halt::Stopped(StopReason::Memory)) => Ok(false),
            expanded => expanded.map(|()| true),
        }
    }

    /// Adds a state's moves, unless it has them or the game is over there. A pruned state gets them too.
    fn expand(&mut self, session: &Session, id: StateId) -> Result<(), Halt> {
        if self.states.phase(id) != Phase::Frontier {
            return Ok(());
        }
        session.stop.check()?;
        self.states.reopen(id);
        let mut labels = Vec::new();
        for (label, played) in describe::moves(&session.game, &session.state(&self.states, id), &session.stop)? {
            session.add_move(&mut self.states, id, &played)?;
            let (known, bytes) = (self.labels.items.len(), label_bytes(&label));
            let label = self.labels.place(label);
            self.text_bytes += size_of::<u32>() + if label == known { 2 * bytes } else { 0 };
            labels.push(label as u32);
        }
        self.show_new_states(session)?;
        self.expanded.push(id)?;
        self.states.close(id);
        (self.shown[id.index()].labels, self.is_stale) = (labels.into(), true);
        Ok(())
    }

    fn show_new_states(&mut self, session: &Session) -> Result<(), Halt> {
        let Session { game, engine, stop, .. } = session;
        for id in (self.shown.len()..self.states.len()).map(StateId::new) {
            let (state, is_open) = (session.state(&self.states, id), self.states.phase(id) == Phase::Frontier);
            let pruned_by = if is_open { pruned_by(game, engine.hints(), &state, stop)? } else { None };
            if pruned_by.is_some() {
                self.states.narrow(id, Interval::at_least(UNREACHABLE));
            }
            self.text_bytes += describe::cells_of(game) + 64 * state.variables.len();
            self.texts.cover(self.text_bytes).map_err(StopReason::from)?;
            self.clock += 1;
            let value = self.states.value(id);
            self.shown.push(ShownState { pruned_by, labels: Box::default(), value, changed: self.clock })?;
        }
        Ok(())
    }

    /// The start and the node after each move of a path, all expanded, up to the first move that is not legal.
    pub fn follow(&mut self, session: &Session, path: &[String]) -> Result<Vec<StateId>, Halt> {
        let (mut line, mut next, mut names) = (Vec::new(), Some(StateId::START), path.iter());
        while let Some(id) = next {
            self.expand(session, id)?;
            line.push(id);
            next =
                names.next().and_then(|wanted| self.moves(id).find(|(name, ..)| name == wanted)).map(|(_, to, _)| to);
        }
        Ok(line)
    }

    pub fn narrow(&mut self, id: StateId, proved: Interval) {
        self.is_stale |= self.states.narrow(id, proved);
    }

    /// Narrows every state's value by those of its neighbours, and has pages sent what has changed.
    pub fn propagate(&mut self, session: &Session) -> Result<(), Error> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let propagated = session.propagate(&mut self.states);
        self.clock += 1;
        for (shown, value) in self.shown.iter_mut().zip(self.states.ids().map(|id| self.states.value(id))) {
            if std::mem::replace(&mut shown.value, value) != value {
                shown.changed = self.clock;
            }
        }
        propagated
    }

    /// A page of what the holder of `cursor` lacks. Nodes come before the moves that name them, and values last.
    pub fn changes(&self, session: &Session, mut cursor: Cursor) -> Changes {
        let (mut changes, mut bytes) = (Changes::default(), 0);
        while let (Some(shown), true) = (self.shown.get(cursor.nodes), bytes < PAGE_BYTES) {
            let id = StateId::new(cursor.nodes);
            let picture = describe::picture(&session.game, &session.state(&self.states, id), &session.stop);
            let (status, why) = describe::status(session, self.states.phase(id), shown.pruned_by);
            bytes += picture.bytes();
            changes.nodes.push(NodeInfo { picture, status, why });
            cursor.nodes += 1;
        }
        while let (Some(label), true) = (self.labels.items.get(cursor.labels), bytes < PAGE_BYTES) {
            bytes += label_bytes(label);
            changes.labels.push(label.clone());
            cursor.labels += 1;
        }
        while let (Some(&id), true) = (self.expanded.get(cursor.expansions), bytes < PAGE_BYTES) {
            let labelled = self.shown[id.index()].labels.iter().zip(self.states.links(id));
            let moves: Vec<_> = labelled.map(|(&label, link)| (label as usize, link.to.index(), link.cost)).collect();
            bytes += 16 * (1 + moves.len());
            changes.expansions.push((id.index(), moves));
            cursor.expansions += 1;
        }
        changes.more = bytes >= PAGE_BYTES;
        if !changes.more {
            let finite = |cost: Cost| (UNBOUNDED < cost && cost < UNREACHABLE).then_some(cost);
            let changed = self.shown.iter().enumerate().filter(|(_, shown)| shown.changed > cursor.clock);
            changes.values = changed
                .map(|(id, ShownState { value, .. })| (id, finite(value.least), finite(value.most), value.is_exact()))
                .collect();
            cursor.clock = self.clock;
        }
        Changes { cursor, ..changes }
    }
}

fn label_bytes(label: &MoveInfo) -> usize {
    64 + label.name.len() + 8 * label.cells.len()
}
