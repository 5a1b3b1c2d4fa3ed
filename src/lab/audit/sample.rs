//! Where a level has too many states: lines of play, whose ends have spaces small enough to value exactly.

use fastrand::Rng;

use super::region::Region;
use crate::ir::{HintId, HintKind};
use crate::model::{Halt, Head, Nodes, Outcome, Problem, Purpose, Request};
use crate::reference::State;
use crate::search::Algorithm;
use crate::solve::Session;

const LONGEST_WALK: usize = 400;

/// The states of some solution. Hints help to find it, and false ones can only make it a poor one.
pub(super) fn solution(session: &Session, hints: &[HintId], node_limit: u64) -> Option<Vec<State>> {
    let guides = session.game.script.select(hints).keeping(HintKind::ranks_states);
    [(hints, Algorithm::Auto), (&guides, Algorithm::Beam), (&[], Algorithm::Auto)].into_iter().find_map(
        |(hints, algorithm)| {
            let mut session = session.with_hints(hints);
            (session.options.node_limit, session.options.threads, session.options.algorithm) =
                (Some(node_limit), 1, algorithm);
            let best = session.search(&*session.engine).ok()?.best?;
            Some(best.states.iter().map(|words| session.engine.decode(words)).collect())
        },
    )
}

/// The states of a game played at random, up to the last in which it goes on.
pub(super) fn walk(session: &Session, random: &mut Rng) -> Result<Vec<State>, Halt> {
    let (mut model, mut nodes) =
        (session.engine.model(Purpose::Plain, &session.stop), Nodes::new(session.engine.traits()));
    let mut line = vec![session.engine.encode(&session.start)];
    while line.len() < LONGEST_WALK {
        session.stop.check()?;
        nodes.truncate(0);
        nodes.push(Head::new(0, 0, Outcome::Open), &line[line.len() - 1]);
        model.expand(&mut nodes, Request::all(0))?;
        let open: Vec<usize> = (1..nodes.len()).filter(|&child| nodes.get(child).outcome() == Outcome::Open).collect();
        let Some(child) = random.choice(open) else { break };
        line.push(nodes.get(child).state().to_vec());
    }
    Ok(line.iter().map(|words| session.engine.decode(words)).collect())
}

/// The earliest state of a line whose whole space has `room`, as its place and that space.
pub(super) fn closed_end(session: &Session, line: &[State], room: usize) -> Result<Option<(usize, Region)>, Halt> {
    // Each state reaches all that the next one does, so the spaces only shrink along the line.
    let (mut open, mut closed, mut found) = (0, line.len(), None);
    while open + 1 < closed {
        let middle = if found.is_none() { closed - 1 } else { open.midpoint(closed) };
        let space = Region::explore(session, [&line[middle]], room)?;
        if space.is_closed {
            (closed, found) = (middle, Some((middle, space)));
        } else {
            open = middle;
        }
    }
    Ok(found)
}
