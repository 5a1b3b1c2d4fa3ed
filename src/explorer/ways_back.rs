//! Choosing the states of an export: those nearest the best line, each with a way on to a goal.

use std::collections::HashSet;

use super::lock;
use super::open_level::OpenLevel;
use crate::diagnostic::Error;
use crate::model::{Halt, Stop, UNREACHABLE};
use crate::space::{Link, Phase, StateGraph, StateId};

impl OpenLevel {
    /// Adds about `nodes` states, in rings round the best line. Searching for ways back ends at `searching`.
    pub(super) fn widen_best_line(&self, nodes: usize, searching: &Stop) -> Result<(), Error> {
        let shared = lock(&self.shared);
        let (line, most) = (best_line(&shared.graph.states), shared.graph.states.len().saturating_add(nodes));
        drop(shared);
        // What lies behind a lost state is of use only if there is room for everything else.
        for enters_lost in [false, true] {
            match self.grow_rings(&line, most, enters_lost, searching) {
                Err(Halt::Failed(error)) => return Err(error),
                Ok(()) | Err(Halt::Stopped(_)) => {}
            }
        }
        Ok(())
    }

    fn grow_rings(&self, line: &[StateId], most: usize, enters_lost: bool, searching: &Stop) -> Result<(), Halt> {
        let (mut ring, mut seen): (_, HashSet<_>) = (line.to_vec(), line.iter().copied().collect());
        while !ring.is_empty() {
            let mut shared = lock(&self.shared);
            let graph = &mut shared.graph;
            ring.retain(|&id| enters_lost || graph.states.value(id).least < UNREACHABLE);
            for &id in &ring {
                if graph.states.len() >= most || !graph.has_room_to_grow() || !graph.try_expand(&self.brief(), id)? {
                    return Ok(());
                }
            }
            drop(shared);
            self.find_ways(&ring, most, searching)?;
            let graph = &lock(&self.shared).graph;
            ring = ring.iter().flat_map(|&id| graph.children(id)).filter(|&child| seen.insert(child)).collect();
        }
        Ok(())
    }

    /// Searches from each state that has no way to a goal in the graph: briefly, and then for longer.
    fn find_ways(&self, ring: &[StateId], most: usize, searching: &Stop) -> Result<(), Halt> {
        let mut has_way = Vec::new();
        for (effort, &id) in [0, 1].into_iter().flat_map(|effort| ring.iter().map(move |id| (effort, id))) {
            let mut shared = lock(&self.shared);
            if searching.check().is_err() || shared.graph.states.len() >= most {
                break;
            }
            if has_way.is_empty() {
                shared.graph.propagate(&self.session)?;
                has_way = ways(&shared.graph.states);
            }
            // Where the start itself is too hard, its neighbours are too.
            if has_way[StateId::START.index()]
                && !has_way[id.index()]
                && shared.graph.states.value(id).least < UNREACHABLE
            {
                let state = self.session.state(&shared.graph.states, id);
                let wanted = std::mem::replace(&mut shared.wanted, [id].into());
                drop(shared);
                let searched = self.search(id, &state, effort, &self.closed);
                lock(&self.shared).wanted = wanted;
                searched?;
                has_way.clear();
            }
        }
        Ok(())
    }
}

/// By state: whether the graph's moves lead from it to a goal.
pub(super) fn ways(graph: &StateGraph) -> Vec<bool> {
    let mut parents = vec![Vec::new(); graph.len()];
    for id in graph.ids() {
        graph.links(id).iter().for_each(|&Link { to, .. }| parents[to.index()].push(id));
    }
    let mut has_way: Vec<bool> = graph.ids().map(|id| graph.phase(id) == Phase::Solved).collect();
    let mut waiting: Vec<StateId> = graph.ids().filter(|id| has_way[id.index()]).collect();
    while let Some(id) = waiting.pop() {
        waiting
            .extend(parents[id.index()].iter().filter(|parent| !std::mem::replace(&mut has_way[parent.index()], true)));
    }
    has_way
}

/// The one that the page plays: the first of the shortest. With no solution known, it is the start alone.
pub(super) fn best_line(graph: &StateGraph) -> Vec<StateId> {
    let (mut met, mut seen, mut next) = (vec![(StateId::START, None)], HashSet::from([StateId::START]), 0);
    while let Some(&(id, _)) = met.get(next).filter(|(id, _)| graph.phase(*id) != Phase::Solved) {
        met.extend(graph.best_children(id).filter(|&child| seen.insert(child)).map(|child| (child, Some(next))));
        next += 1;
    }
    let places = std::iter::successors(Some(if next < met.len() { next } else { 0 }), |&place| met[place].1);
    let mut line: Vec<StateId> = places.map(|place| met[place].0).collect();
    line.reverse();
    line
}
