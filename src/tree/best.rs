//! The view `best`: every optimal solution, and nothing else.

use super::growth::{Cut, Growth};
use super::{NodeStatus, Tree, TreeOptions, View};
use crate::diagnostic::Error;
use crate::model::{Halt, StopReason};
use crate::solve::{Optima, Session, Solution, Status, cost_of};

pub(super) fn grow(session: &Session, shape: &TreeOptions, solution: &Solution) -> Result<Tree, Error> {
    let mut growth = Growth::new(session, shape, View::Best).map_err(Halt::from)?;
    match (solution.status, solution.value) {
        (Status::Optimal, Some(optimum)) => match session.optima(optimum) {
            Ok(optima) => every_solution(&mut growth, session, &optima)?,
            Err(Halt::Stopped(reason)) => one_solution(&mut growth, session, shape, solution, reason),
            Err(Halt::Failed(error)) => return Err(error),
        },
        (Status::Unsolvable, _) => {
            growth.end(0, NodeStatus::DeadEnd, Some("unsolvable"));
            growth.tree.nodes[0].exact = true;
        }
        _ => one_solution(&mut growth, session, shape, solution, solution.stopped_by.unwrap_or(StopReason::Nodes)),
    }
    Ok(growth.finish())
}

fn every_solution(growth: &mut Growth, session: &Session, optima: &Optima) -> Result<(), Error> {
    // The node in `optima` of each node in the tree.
    let mut twins = vec![optima.start()];
    let (mut id, mut full) = (0, None);
    while let Some(&twin) = twins.get(id) {
        (growth.tree.nodes[id].value, growth.tree.nodes[id].exact) = (session.value(optima.remaining(twin)), true);
        if optima.is_end(twin) {
            growth.end(id, NodeStatus::Goal, None);
        } else if let Some(cut) = growth.may_expand(id).err().or(full) {
            growth.cut(id, cut);
        } else if let Some(cut) = expand(growth, session, optima, id, &mut twins)? {
            growth.cut(id, cut);
            full = Some(cut);
        }
        id += 1;
    }
    Ok(())
}

fn expand(
    growth: &mut Growth,
    session: &Session,
    optima: &Optima,
    id: usize,
    twins: &mut Vec<usize>,
) -> Result<Option<Cut>, Error> {
    let moves = match optima.moves(session, twins[id], &growth.state(id)) {
        Ok(moves) => moves,
        Err(Halt::Stopped(reason)) => return Ok(Some(reason.into())),
        Err(Halt::Failed(error)) => return Err(error),
    };
    let added = growth.has_room(moves.iter().map(|best| &best.state)).and_then(|()| {
        moves.into_iter().try_for_each(|best| {
            if growth.edge(id, best.notation, best.cost, &best.state)? == twins.len() {
                twins.push(best.node);
            }
            Ok(())
        })
    });
    Ok(added.err())
}

/// What is left to show when a limit stopped the search for the others.
fn one_solution(growth: &mut Growth, session: &Session, shape: &TreeOptions, solution: &Solution, reason: StopReason) {
    let (mut id, mut value) = (0, solution.value);
    growth.cut(0, reason.into());
    for index in 0..solution.states.len() {
        let is_last = index == solution.moves.len();
        (growth.tree.nodes[id].value, growth.tree.nodes[id].exact) = (value, is_last || solution.status.is_proved());
        if is_last {
            growth.end(id, NodeStatus::Goal, None);
            break;
        }
        growth.cut(id, reason.into());
        if shape.depth.is_some_and(|depth| index >= depth) || growth.tree.nodes.len() >= shape.max_nodes {
            break;
        }
        let (next, cost) = (&solution.states[index + 1], solution.costs[index]);
        let Ok(to) = growth.edge(id, solution.moves[index].clone(), cost, next) else { break };
        (id, value) = (to, value.map(|value| value - cost_of(&session.game, cost)));
    }
}
