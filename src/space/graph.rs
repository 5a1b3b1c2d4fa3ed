//! The store of states and moves. Nothing is ever taken out.

use super::{DeadEnd, Interval, LeasedVec, Standing, extend, propagation};
use crate::model::{Cost, Stop, StopReason, Traits, UNBOUNDED, UNREACHABLE};
use crate::table::{Budget, Full, Lease, StateSet, hash};

/// States are numbered in the order of their arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StateId(u32);

impl StateId {
    /// The first root.
    pub const START: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A move. If it leads to a state that is [`Phase::Solved`], its cost includes the end bonus, unless that state is a
/// root, which has the bonus as its value.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct Link {
    pub cost: Cost,
    pub to: StateId,
}

/// How much the graph knows of what follows a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// It may have moves that are no links.
    Frontier,
    /// Each of its moves is a link. With no move at all, its value is what the game ends at.
    Expanded,
    Solved,
    Dead(DeadEnd),
}

#[derive(Debug)]
pub(super) struct StateRecord {
    pub value: Interval,
    pub phase: Phase,
    /// The state from which it was first reached; a root's is itself.
    parent: StateId,
    first_link: u32,
    end_link: u32,
}

/// A state takes 32 bytes beside its place in a [`StateSet`], and a move 12.
#[derive(Debug)]
pub(crate) struct StateGraph {
    states: StateSet,
    pub(super) records: LeasedVec<StateRecord>,
    pub(super) links: LeasedVec<Link>,
    /// Held for the propagation, so that a graph which has filled its budget can still be valued.
    workspace: Lease,
    pub(super) maximising: bool,
    /// What a view keeps beside the graph is to draw on this too.
    pub budget: Budget,
    stop: Stop,
}

const _: () = assert!(size_of::<StateRecord>() == 32 && size_of::<Link>() == 12);

impl StateGraph {
    pub fn new(traits: &Traits, budget: Budget, stop: Stop) -> Self {
        Self {
            states: StateSet::new(traits.state_words, &budget),
            records: LeasedVec::new(&budget),
            links: LeasedVec::new(&budget),
            workspace: budget.empty_lease(),
            maximising: traits.maximising,
            budget,
            stop,
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (0..self.len()).map(StateId::new)
    }

    pub fn words(&self, id: StateId) -> &[u64] {
        self.states.get(id.0)
    }

    pub fn find(&self, words: &[u64]) -> Option<StateId> {
        self.states.find(words).map(StateId)
    }

    pub fn phase(&self, id: StateId) -> Phase {
        self.records[id.index()].phase
    }

    pub fn value(&self, id: StateId) -> Interval {
        self.records[id.index()].value
    }

    /// In the order in which they were added. Two moves to one state are two links.
    pub fn links(&self, id: StateId) -> &[Link] {
        let record = &self.records[id.index()];
        &self.links[record.first_link as usize..record.end_link as usize]
    }

    /// Whether a move begins one of the best solutions known.
    pub fn is_best(&self, from: StateId, link: Link) -> bool {
        let most = self.value(from).most;
        most < UNREACHABLE && extend(self.value(link.to).most, link.cost) == most
    }

    /// Where each such move leads.
    pub fn best_children(&self, from: StateId) -> impl Iterator<Item = StateId> {
        self.links(from).iter().filter(move |&&link| self.is_best(from, link)).map(|link| link.to)
    }

    /// The state, and those through which it was first reached, back to a root.
    pub fn ancestry(&self, id: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(id), |&id| Some(self.records[id.index()].parent).filter(|&parent| parent != id))
    }

    /// Adds a state, unless it is there already. With no parent it is a root.
    pub fn add(&mut self, parent: Option<StateId>, words: &[u64], standing: Standing) -> Result<StateId, StopReason> {
        self.records.make_room()?;
        self.workspace.cover(propagation::workspace(self.len() + 1, self.links.len() + 1))?;
        let inserted = self.states.insert_hashed(words, hash(words), &|| self.stop.check().is_err());
        let (index, is_new) = inserted.map_err(|Full| self.stop.check().err().unwrap_or(StopReason::Memory))?;
        if is_new {
            let (phase, value) = match standing {
                Standing::Open => (Phase::Frontier, Interval::at_least(if self.maximising { UNBOUNDED } else { 0 })),
                Standing::Solved(bonus) => (Phase::Solved, Interval::exactly(if parent.is_some() { 0 } else { bonus })),
                Standing::Dead(why) => (Phase::Dead(why), Interval::exactly(UNREACHABLE)),
            };
            let parent = parent.unwrap_or(StateId(index));
            self.records.push(StateRecord { value, phase, parent, first_link: 0, end_link: 0 })?;
        }
        Ok(StateId(index))
    }

    /// Drops a state's links. Those that take their place must all be added before any other state's.
    pub fn reopen(&mut self, id: StateId) {
        let (record, end) = (&mut self.records[id.index()], self.links.len() as u32);
        (record.phase, record.first_link, record.end_link) = (Phase::Frontier, end, end);
    }

    /// Adds a move, and its state if that is new. `cost` lacks any bonus that `standing` holds.
    pub fn add_move(
        &mut self,
        from: StateId,
        cost: Cost,
        words: &[u64],
        standing: Standing,
    ) -> Result<Link, StopReason> {
        let link = self.prepare_move(from, cost, words, standing)?;
        self.keep_move(from, link).map(|()| link)
    }

    pub(super) fn prepare_move(
        &mut self,
        from: StateId,
        cost: Cost,
        words: &[u64],
        standing: Standing,
    ) -> Result<Link, StopReason> {
        // First, so that no state arrives without its move.
        self.links.make_room()?;
        let to = self.add(Some(from), words, standing)?;
        let unpaid = if let Standing::Solved(bonus) = standing { bonus - self.value(to).most } else { 0 };
        Ok(Link { to, cost: cost + unpaid })
    }

    pub(super) fn keep_move(&mut self, from: StateId, link: Link) -> Result<(), StopReason> {
        if self.records[from.index()].end_link as usize != self.links.len() {
            debug_assert!(self.links(from).is_empty());
            self.reopen(from);
        }
        let end_link = u32::try_from(self.links.len() + 1).map_err(|_| Full)?;
        self.links.push(link)?;
        self.records[from.index()].end_link = end_link;
        Ok(())
    }

    /// Says that each of a state's moves has been added.
    pub fn close(&mut self, id: StateId) {
        self.records[id.index()].phase = Phase::Expanded;
    }

    /// Takes in what has been proved of a state elsewhere, and says whether that was news.
    pub fn narrow(&mut self, id: StateId, proved: Interval) -> bool {
        let value = &mut self.records[id.index()].value;
        let narrowed = Interval { least: value.least.max(proved.least), most: value.most.min(proved.most) };
        std::mem::replace(value, narrowed) != narrowed
    }

    /// Gives what is left of a solution's cost to each state on it, as far as the links go.
    pub fn follow(&mut self, states: &[Vec<u64>], mut cost: Cost) {
        let ids: Vec<StateId> = states.iter().map_while(|words| self.find(words)).collect();
        for pair in ids.windows(2) {
            let joining = self.links(pair[0]).iter().filter(|link| link.to == pair[1]);
            let step = joining.map(|link| link.cost).min().filter(|_| self.phase(pair[0]) == Phase::Expanded);
            let Some(step) = step else { return };
            cost -= step;
            self.narrow(pair[1], Interval::at_most(cost));
        }
    }
}
