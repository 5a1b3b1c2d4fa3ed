//! The pieces without which the optimum is the same.

use super::SoFar;
use crate::design::anatomy::{Anatomy, Footage};
use crate::design::sketch::Sketch;
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::{Halt, StopReason};
use crate::reference::Cell;
use crate::solve::{Options, Session, Status, cost_of};

/// The cells of each idle piece of the level that `session` has open. Each piece costs a solve, and they share its time.
pub(crate) fn idle_pieces(session: &Session, level: &Level, optimum: i64) -> Result<SoFar<Vec<Cell>>, Error> {
    let (game, script) = (&*session.game, &*session.game.script);
    let sketch = Sketch::of(game, level, &session.options.set)?;
    let anatomy = Anatomy::learn(session, &[Footage::of(session)]);
    // Footage that was cut short may not show what a piece is.
    let mut idle = SoFar { found: Vec::new(), stopped_by: session.stop.check().err() };
    let pieces = anatomy.pieces(script, &sketch, &anatomy.frame(script, &sketch));
    for (turn, piece) in pieces.iter().enumerate() {
        if let Err(reason) = session.stop.check() {
            idle.stopped_by = Some(reason);
            break;
        }
        // Most take far less than their share.
        let time_limit = session.stop.share(3.0 / (pieces.len() - turn) as f64).remaining();
        let options = Options { set: Vec::new(), time_limit, ..session.options.clone() };
        let stop = session.stop.within(time_limit);
        for (cells, rest) in sketch.without(script, piece) {
            let solved = Session::open_until(&session.puzzle, &rest.to_level(script), &options, stop.clone())
                .and_then(|without| Ok(without.solve()?));
            match solved {
                Ok(other) if other.status == Status::Optimal && other.value == Some(optimum) => {
                    idle.found.extend((!idle.found.contains(&cells)).then_some(cells));
                }
                Ok(other) => {
                    let compared =
                        |value: Option<i64>| value.map(|value| cost_of(game, value) - cost_of(game, optimum));
                    let differs = other.status.is_proved()
                        || compared(other.value).is_some_and(|more| more < 0)
                        || compared(other.bound).is_some_and(|more| more > 0);
                    if !differs {
                        idle.stopped_by = other.stopped_by.or(Some(StopReason::Nodes));
                    }
                }
                Err(Halt::Stopped(reason)) => idle.stopped_by = Some(reason),
                Err(Halt::Failed(error)) if error.kind() == ErrorKind::Internal => return Err(error),
                // The script cannot do without it.
                Err(Halt::Failed(_)) => continue,
            }
            break;
        }
    }
    Ok(idle)
}
