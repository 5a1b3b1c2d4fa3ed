//! Counting a level's states by depth, and those of them that are lost. No hint takes part.

use super::wire::Census;
use crate::model::{Halt, Head, Nodes, Outcome, Problem, Purpose, Request, StopReason};
use crate::solve::Session;
use crate::table::{Budget, Full, StateSet};

/// What a move takes: it is kept as two indices.
const LINK_BYTES: usize = 16;
const MOST_STATES: usize = 2_000_000;

#[derive(Default)]
struct Space {
    /// By state.
    outcomes: Vec<Outcome>,
    /// Where each move leads, and from where.
    links: Vec<(u32, u32)>,
    /// The first state of each depth that has been found in full, and of the next.
    firsts: Vec<usize>,
    /// The states before this have their links.
    expanded: usize,
}

/// As far as the session's limits allow. Play ends at a goal.
pub(super) fn census(session: &Session) -> Result<Census, Halt> {
    let mut space = Space::default();
    let complete = match space.explore(session) {
        Err(Halt::Failed(error)) => return Err(error.into()),
        explored => explored.is_ok(),
    };
    // A state that was not expanded may yet be solvable.
    let hopeful = |(index, &outcome): (usize, &Outcome)| {
        outcome == Outcome::Goal || outcome == Outcome::Open && index >= space.expanded
    };
    let mut is_alive: Vec<bool> = space.outcomes.iter().enumerate().map(hopeful).collect();
    let mut waiting: Vec<u32> =
        (0..).zip(&is_alive).filter(|(_, is_alive)| **is_alive).map(|(index, _)| index).collect();
    space.links.sort_unstable();
    while let Some(state) = waiting.pop() {
        let arriving =
            space.links[space.links.partition_point(|link| link.0 < state)..].iter().take_while(|link| link.0 == state);
        waiting
            .extend(arriving.map(|link| link.1).filter(|&from| !std::mem::replace(&mut is_alive[from as usize], true)));
    }
    let depths = space.firsts.windows(2).map(|pair| &is_alive[pair[0]..pair[1]]).filter(|depth| !depth.is_empty());
    let (states, lost) =
        depths.map(|depth| (depth.len() as u64, depth.iter().filter(|alive| !**alive).count() as u64)).unzip();
    Ok(Census { states, lost, complete })
}

impl Space {
    fn explore(&mut self, session: &Session) -> Result<(), Halt> {
        let engine = session.engine_with(|_| false);
        let (mut model, mut nodes) = (engine.model(Purpose::Plain, &session.stop), Nodes::new(engine.traits()));
        let budget = Budget::new(session.options.memory);
        let (mut states, mut lease) = (StateSet::new(engine.traits().state_words, &budget), budget.empty_lease());
        let full = |Full| StopReason::Memory;
        model.start(&mut nodes)?;
        states.insert(nodes.get(0).state()).map_err(full)?;
        (self.outcomes, self.firsts) = (vec![nodes.get(0).outcome()], vec![0]);

        while let Some(&outcome) = self.outcomes.get(self.expanded) {
            if self.firsts.last() == Some(&self.expanded) {
                self.firsts.push(states.len());
            }
            session.stop.check()?;
            lease.cover(self.links.len() * LINK_BYTES).map_err(full)?;
            if states.len() > MOST_STATES {
                return Err(StopReason::Nodes.into());
            }
            if outcome == Outcome::Open {
                nodes.truncate(0);
                nodes.push(Head::new(0, 0, Outcome::Open), states.get(self.expanded as u32));
                if model.expand(&mut nodes, Request::all(0))?.finish.is_some() {
                    self.outcomes[self.expanded] = Outcome::Goal;
                }
                for child in (1..nodes.len()).map(|index| nodes.get(index)) {
                    let (index, is_new) = states.insert(child.state()).map_err(full)?;
                    self.outcomes.extend(is_new.then(|| child.outcome()));
                    self.links.push((index, self.expanded as u32));
                }
            }
            self.expanded += 1;
        }
        Ok(())
    }
}
