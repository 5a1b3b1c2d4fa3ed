//! One space of one level, as the tests of all hints see it.

use super::verdict::{Counterexample, Smallness, Verdict};
use crate::diagnostic::Error;
use crate::ir::ColourId;
use crate::lab::Lab;
use crate::model::threads::fan_out;
use crate::model::{Cost, Halt};
use crate::reference::State;
use crate::solve::{Session, amount};
use crate::space::{StateGraph, StateId};

/// Fewer items than this are not worth a thread.
const LEAST_SHARE: usize = 512;

pub(super) struct Trial<'a> {
    pub lab: &'a Lab,
    /// With no hints.
    pub session: &'a Session,
    pub graph: &'a StateGraph,
    /// There is no frontier, so every value is exact.
    pub is_closed: bool,
    /// The states from the level's start up to the space's root, which is left out.
    pub lead: &'a [State],
    /// The states to test: the game goes on in them, their values are exact, and no earlier space has held them.
    pub subjects: &'a [StateId],
    /// The most states that any further space or search may take.
    pub room: usize,
}

/// What is wrong in a state.
pub(super) struct Fault {
    pub claimed: Option<Cost>,
    pub reason: String,
    pub image: Option<State>,
}

impl Fault {
    pub fn new(claimed: Option<Cost>, reason: String) -> Self {
        Self { claimed, reason, image: None }
    }

    pub fn raised(error: &Error) -> Self {
        let place = error.file().zip(error.line()).map(|(file, line)| format!(" at {file}:{line}")).unwrap_or_default();
        Self::new(None, format!("it raises an error{place}: {}", error.message()))
    }
}

impl Trial<'_> {
    pub fn state(&self, id: StateId) -> State {
        self.session.state(self.graph, id)
    }

    /// The cost of the best solution that is known from a state.
    pub fn most(&self, id: StateId) -> Cost {
        self.graph.value(id).most
    }

    /// Works on the items side by side. A stop leaves `None` for those that were not done.
    pub fn each<T: Send>(
        &self,
        items: &[StateId],
        work: impl Fn(StateId) -> Result<T, Halt> + Sync,
    ) -> Vec<Option<Result<T, Error>>> {
        let one = |&item: &StateId| match self.session.stop.check().map_err(Halt::from).and_then(|()| work(item)) {
            Ok(result) => Some(Ok(result)),
            Err(Halt::Failed(error)) => Some(Err(error)),
            Err(Halt::Stopped(_)) => None,
        };
        let shares = items.chunks(items.len().div_ceil(self.session.options.threads.max(1)).max(LEAST_SHARE));
        fan_out(shares, |share| share.iter().map(one).collect::<Vec<_>>()).into_iter().flatten().collect()
    }

    /// Tests each subject that `work` gives a result for. An error in it counts against the hint.
    pub fn test<T: Send>(
        &self,
        verdict: &mut Verdict,
        work: impl Fn(StateId) -> Result<T, Halt> + Sync,
        mut judge: impl FnMut(&mut Verdict, StateId, T),
    ) {
        // In batches, since an error is large and every state may raise one.
        for batch in self.subjects.chunks(1 << 14) {
            for (&id, result) in batch.iter().zip(self.each(batch, &work)) {
                match result {
                    Some(Ok(result)) => judge(verdict, id, result),
                    Some(Err(error)) => {
                        verdict.count(true);
                        self.accuse(verdict, id, || Fault::raised(&error));
                    }
                    None => verdict.exhaustive = false,
                }
            }
        }
    }

    /// Records a violation, and keeps it if it is the smallest so far.
    pub fn accuse(&self, verdict: &mut Verdict, id: StateId, fault: impl FnOnce() -> Fault) {
        let game = &self.session.game;
        (verdict.sound, verdict.violations) = (false, verdict.violations + 1);
        let state = self.state(id);
        let is_tile = |colour: &&ColourId| **colour != ColourId::EMPTY && !game.script.colours[colour.index()].fixed;
        let size = Smallness {
            tiles: state.layers.iter().flatten().filter(is_tile).count(),
            area: game.rows * game.columns,
            value: self.most(id).unsigned_abs(),
            moves: self.lead.len() + self.graph.ancestry(id).count() - 1,
        };
        if verdict.counterexample.as_ref().is_some_and(|smallest| smallest.size <= size) {
            return;
        }
        let Fault { claimed, reason, image } = fault();
        verdict.counterexample = Some(Counterexample {
            level: self.session.position,
            title: self.session.title.clone(),
            start: game.board_rows(&game.start),
            moves: self.moves_to(id),
            board: game.board_rows(&state),
            state: game.state_text(&state),
            claimed: claimed.and_then(|cost| self.session.value(cost)),
            value: self.session.value(self.most(id)),
            reason,
            image: image.map(|image| game.board_rows(&image)),
            size,
        });
    }

    fn moves_to(&self, id: StateId) -> Vec<String> {
        let path = [self.lead, &self.session.way_to(self.graph, id)].concat();
        path.windows(2).map(|pair| self.notation(&pair[0], &pair[1])).collect()
    }

    /// No limit stops this, since the engine has finished the very same move.
    fn notation(&self, from: &State, to: &State) -> String {
        let found = self.session.game.find_move(from, to, &Default::default()).ok().flatten();
        found.map_or_else(|| "?".into(), |found| self.session.game.notation(&found))
    }

    /// `3 moves`, `score 7` or `no solution`.
    pub fn worth(&self, cost: Cost) -> String {
        self.session
            .value(cost)
            .map_or_else(|| "no solution".into(), |value| amount(self.session.game.script.objective, value))
    }
}
