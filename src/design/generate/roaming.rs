//! Moving a level's start to another of its states, whose value is nearer to what is wanted.

use super::climb::Aim;
use super::judge::{Flaw, Judge, optimum};
use crate::design::sketch::Sketch;
use crate::model::{Purpose, UNREACHABLE};
use crate::reference::State;
use crate::solve::{Session, cost_of};
use crate::space::{Grower, StateGraph, StateId};

/// The best states that are tried as starts. Many cannot be drawn, or do not load as themselves.
const SHORTLIST: usize = 48;
const MOST_LOADS: usize = 3;

/// A level with its optimum.
pub(super) struct Valued {
    pub sketch: Sketch,
    pub session: Session,
    pub value: i64,
    /// The size of its graph, if that was small enough to grow in full.
    pub states: Option<usize>,
}

impl Judge<'_> {
    /// The level from the best of all its states, or `None` if it has more than `room`.
    pub fn roam(&mut self, sketch: &Sketch, session: &Session, room: usize, aim: Aim) -> Result<Option<Valued>, Flaw> {
        let mut graph = session.start_graph(session.options.memory)?;
        let is_whole = Grower::new(&*session.engine, Purpose::Plain, &session.stop).grow(&mut graph, room);
        self.work += graph.len() as u64;
        if !is_whole? {
            return Ok(None);
        }
        session.propagate(&mut graph)?;
        let ways = self.studio.order.unique.then(|| optimal_ways(&graph));
        let value = |id| cost_of(&session.game, graph.value(id).most);
        let merit = |id: StateId| aim.merit(value(id)) - ways.as_ref().map_or(0.0, |ways| Aim::doubt(ways[id.index()]));
        let is_level = |&id: &StateId| graph.value(id).most < UNREACHABLE && !graph.links(id).is_empty();
        if !is_level(&StateId::START) {
            return Err(if graph.value(StateId::START).most < UNREACHABLE { Flaw::Solved } else { Flaw::Unsolvable });
        }
        let ranked = graph.ids().filter(is_level).map(|id| (merit(id), id));
        let mut better: Vec<_> = ranked.filter(|&(other, _)| other > merit(StateId::START)).collect();
        better.sort_by(|a, b| b.0.total_cmp(&a.0));
        let starts = better.into_iter().take(SHORTLIST).map(|(_, id)| (session.state(&graph, id), value(id)));
        let stay =
            || Valued { sketch: sketch.clone(), session: session.clone(), value: value(StateId::START), states: None };
        Ok(Some(Valued { states: Some(graph.len()), ..self.first_start(sketch, starts).unwrap_or_else(stay) }))
    }

    /// Searches the level. If the solution is longer than is wanted, goes along it and searches from there.
    pub fn search_towards(&mut self, sketch: Sketch, session: Session, aim: Aim) -> Result<Valued, Flaw> {
        let solution = self.search(&session)?;
        let left = solution.costs.iter().rev().scan(0, |left, cost| {
            *left += cost;
            Some(cost_of(&session.game, *left))
        });
        let mut later: Vec<_> = solution.states.iter().rev().skip(1).cloned().zip(left).collect();
        later.retain(|&(_, value)| solution.value.is_some_and(|whole| aim.merit(value) > aim.merit(whole)));
        later.sort_by(|a, b| aim.merit(b.1).total_cmp(&aim.merit(a.1)));
        match self.first_start(&sketch, later.into_iter().take(SHORTLIST)) {
            Some(moved) => Ok(Valued { value: optimum(&self.search(&moved.session)?)?, ..moved }),
            None => Ok(Valued { value: optimum(&solution)?, sketch, session, states: None }),
        }
    }

    /// The first of these states, each with its value, that a level of the genre can start in.
    fn first_start(&mut self, sketch: &Sketch, starts: impl Iterator<Item = (State, i64)>) -> Option<Valued> {
        let (genre, canvas) = (&self.studio.genre, self.canvas);
        let drawn =
            starts.map(|(state, value)| (Sketch { layers: state.layers.clone(), ..sketch.clone() }, state, value));
        drawn.filter(|(sketch, ..)| genre.admits(sketch, canvas)).take(MOST_LOADS).find_map(
            |(mut sketch, state, value)| {
                genre.tidy(&mut sketch, canvas);
                let session = self.open_sketch(&sketch).ok()?;
                let is_same = session.start.layers == sketch.layers && session.start.variables == state.variables;
                is_same.then_some(Valued { sketch, session, value, states: None })
            },
        )
    }
}

/// By state, how many optimal solutions it has. Free moves make this too low, but it only steers the choice.
fn optimal_ways(graph: &StateGraph) -> Vec<f64> {
    let mut ids: Vec<_> = graph.ids().filter(|&id| graph.value(id).most < UNREACHABLE).collect();
    ids.sort_by_key(|&id| graph.value(id).most.abs());
    let mut ways = vec![0.0; graph.len()];
    for id in ids {
        ways[id.index()] = graph.best_children(id).map(|to| ways[to.index()]).sum::<f64>().max(1.0);
    }
    ways
}
