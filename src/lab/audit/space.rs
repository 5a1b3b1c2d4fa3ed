//! The states that some roots can reach, with their values, worked out with no hint.

use std::borrow::Borrow;
use std::sync::Arc;

use crate::engine::Engine;
use crate::model::{Cost, Halt, Head, Nodes, Outcome, Problem, Purpose, Request, UNBOUNDED, UNREACHABLE};
use crate::reference::{State, Status};
use crate::solve::{Session, cost_of, endless};
use crate::table::{Budget, Full, Lease, StateSet};
use crate::tree::{Link, with_cycles, without_cycles};

/// What a state or a move takes beyond its words, the working out of values and the testing of hints included.
const ITEM_BYTES: usize = 160;
const NO_PARENT: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The game goes on, but there was no room to follow it.
    Frontier,
    Expanded,
    Won,
    Dead,
}

/// Each state's least cost to a solution lies between `least` and `most`. That of a won state is its bonus.
pub(super) struct Space {
    engine: Arc<Engine>,
    /// In breadth-first order, each with its parent.
    states: StateSet,
    pub kinds: Vec<Kind>,
    pub links: Vec<Link>,
    pub least: Vec<Cost>,
    pub most: Vec<Cost>,
    /// The cost at which the game ends in each state, or [`UNREACHABLE`].
    pub ends: Vec<Cost>,
    /// There is no frontier, so every value is exact.
    pub is_closed: bool,
    lease: Lease,
}

impl Space {
    /// Follows the moves until there are more than `room` states, or half of the session's memory is taken.
    pub fn explore(
        session: &Session,
        roots: impl IntoIterator<Item = impl Borrow<State>>,
        room: usize,
    ) -> Result<Self, Halt> {
        let budget = Budget::new((session.options.memory / 2).max(1 << 18));
        let mut space = Self {
            engine: session.engine.clone(),
            states: StateSet::with_data(session.engine.traits().state_words, 1, &budget),
            kinds: Vec::new(),
            links: Vec::new(),
            least: Vec::new(),
            most: Vec::new(),
            ends: Vec::new(),
            is_closed: false,
            lease: budget.empty_lease(),
        };
        let mut has_roots = true;
        for root in roots {
            session.stop.check()?;
            let kind = match session.game.status(root.borrow(), &session.stop)? {
                Status::Won => Kind::Won,
                Status::Open if root.borrow().moves_left != Some(0) || session.game.script.ends_when_stuck => {
                    Kind::Frontier
                }
                Status::Open | Status::Lost => Kind::Dead,
            };
            has_roots &= space.add(session, &session.engine.encode(root.borrow()), kind, NO_PARENT)?.is_some();
        }
        space.is_closed = space.grow(session, room)? && has_roots;
        space.induce(session)?;
        Ok(space)
    }

    /// The state's index, unless the memory is full.
    fn add(&mut self, session: &Session, words: &[u64], kind: Kind, parent: u64) -> Result<Option<usize>, Halt> {
        let room = self.lease.cover((self.kinds.len() + self.links.len()) * ITEM_BYTES);
        let (index, is_new) = match room.and_then(|()| self.states.insert(words)) {
            Ok(inserted) => inserted,
            Err(Full) => return Ok(None),
        };
        if is_new {
            let bonus = || session.game.bonus(&self.engine.decode(words), &session.stop);
            self.ends.push(if kind == Kind::Won { cost_of(&session.game, bonus()?) } else { UNREACHABLE });
            self.kinds.push(kind);
            self.states.data_mut(index)[0] = parent;
        }
        Ok(Some(index as usize))
    }

    /// Returns whether it got to the end.
    fn grow(&mut self, session: &Session, room: usize) -> Result<bool, Halt> {
        let mut model = session.engine.model(Purpose::Plain, &session.stop);
        let mut nodes = Nodes::new(session.engine.traits());
        let mut from = 0;
        while let Some(ahead) = self.kinds[from..].iter().position(|&kind| kind == Kind::Frontier) {
            from += ahead;
            session.stop.check()?;
            if self.kinds.len() > room {
                return Ok(false);
            }
            nodes.truncate(0);
            nodes.push(Head::new(0, 0, Outcome::Open), self.words(from));
            let finish = model.expand(&mut nodes, Request::all(0))?.finish;
            for child in (1..nodes.len()).map(|index| nodes.get(index)) {
                let kind = match child.outcome() {
                    Outcome::Open => Kind::Frontier,
                    Outcome::Goal => Kind::Won,
                    Outcome::Dead => Kind::Dead,
                };
                let Some(to) = self.add(session, child.state(), kind, from as u64)? else { return Ok(false) };
                let bonus = if kind == Kind::Won { self.ends[to] } else { 0 };
                self.links.push(Link { from, to, cost: child.cost() - bonus });
            }
            (self.kinds[from], self.ends[from]) = (Kind::Expanded, finish.unwrap_or(UNREACHABLE));
        }
        Ok(true)
    }

    fn induce(&mut self, session: &Session) -> Result<(), Halt> {
        let maximising = self.engine.traits().maximising;
        let spread = |mut values: Vec<Cost>| {
            if !maximising {
                with_cycles(&mut values, &self.links);
            } else if let Err(cycle) = without_cycles(&mut values, &self.links) {
                return Err(endless(&session.game, &cycle.iter().map(|&index| self.state(index)).collect::<Vec<_>>()));
            }
            Ok(values)
        };
        let at_best = if maximising { UNBOUNDED } else { 0 };
        let hopes =
            self.kinds.iter().zip(&self.ends).map(|(&kind, &end)| if kind == Kind::Frontier { at_best } else { end });
        let most = spread(self.ends.clone())?;
        let least = if self.is_closed { most.clone() } else { spread(hopes.collect())? };
        (self.least, self.most) = (least, most);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn words(&self, index: usize) -> &[u64] {
        self.states.get(index as u32)
    }

    pub fn state(&self, index: usize) -> State {
        self.engine.decode(self.words(index))
    }

    pub fn find(&self, state: &State) -> Option<usize> {
        self.states.find(&self.engine.encode(state)).map(|index| index as usize)
    }

    pub fn exact(&self, index: usize) -> Option<Cost> {
        (self.least[index] == self.most[index]).then_some(self.most[index])
    }

    /// The state, and those before it back to a root.
    pub fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |&index: &usize| Some(self.states.data(index as u32)[0]).filter(|&parent| parent != NO_PARENT);
        std::iter::successors(Some(index), move |index| parent(index).map(|parent| parent as usize))
    }
}
