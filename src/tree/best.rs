//! The view `best`: every optimal solution, and nothing else.

use super::builder::GrowingTree;
use super::{NodeStatus, Tree, TreeOptions, View};
use crate::diagnostic::Error;
use crate::model::{Halt, StopReason};
use crate::solve::{Optima, Session, Solution, Status, cost_of};
use crate::space::{Standing, StateId};

pub(super) fn grow(session: &Session, shape: &TreeOptions, solution: &Solution) -> Result<Tree, Error> {
    let mut builder = GrowingTree::new(session, shape, View::Best, Standing::Open)?;
    match (solution.status, solution.value) {
        (Status::Optimal, Some(optimum)) => match session.optima(optimum) {
            Ok(optima) => every_solution(&mut builder, session, &optima)?,
            Err(Halt::Stopped(reason)) => one_solution(&mut builder, session, shape, solution, reason),
            Err(Halt::Failed(error)) => return Err(error),
        },
        (Status::Unsolvable, _) => {
            builder.end(0, NodeStatus::DeadEnd, Some("unsolvable"));
            builder.tree.nodes[0].exact = true;
        }
        _ => one_solution(&mut builder, session, shape, solution, solution.stopped_by.unwrap_or(StopReason::Nodes)),
    }
    Ok(builder.finish())
}

fn every_solution(builder: &mut GrowingTree, session: &Session, optima: &Optima) -> Result<(), Error> {
    // The state in `optima` of each node in the tree.
    let mut twins = vec![StateId::START];
    builder.grow(|builder, id, full| {
        let (node, twin) = (&mut builder.tree.nodes[id], twins[id]);
        (node.value, node.exact) = (session.value(optima.remaining(twin)), true);
        if optima.is_end(twin) {
            node.status = NodeStatus::Goal;
            return Ok(None);
        } else if let Some(cut) = builder.may_expand(id).err().or(full) {
            return Ok(Some(cut));
        }
        let moves = optima.moves(twin, &builder.state(id))?;
        if let Err(cut) = builder.has_room(moves.iter().map(|best| &best.state)) {
            return Ok(Some(cut));
        }
        for best in moves {
            if builder.edge(id, best.notation, best.cost, &best.state)? == twins.len() {
                twins.push(best.id);
            }
        }
        Ok(None)
    })
}

/// What is left to show when a limit stopped the search for the others.
fn one_solution(
    builder: &mut GrowingTree,
    session: &Session,
    shape: &TreeOptions,
    solution: &Solution,
    reason: StopReason,
) {
    let (mut id, mut value) = (0, solution.value);
    builder.cut(0, reason.into());
    for index in 0..solution.states.len() {
        let is_last = index == solution.moves.len();
        (builder.tree.nodes[id].value, builder.tree.nodes[id].exact) = (value, is_last || solution.status.is_proved());
        if is_last {
            builder.end(id, NodeStatus::Goal, None);
            break;
        }
        builder.cut(id, reason.into());
        if shape.depth.is_some_and(|depth| index >= depth) || builder.tree.nodes.len() >= shape.max_nodes {
            break;
        }
        let (next, cost) = (&solution.states[index + 1], solution.costs[index]);
        let Ok(to) = builder.edge(id, solution.moves[index].clone(), cost, next) else { break };
        (id, value) = (to, value.map(|value| value - cost_of(&session.game, cost)));
    }
}
