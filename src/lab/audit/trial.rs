//! One space of one level, as the tests of all hints see it.

use super::space::Space;
use super::verdict::{Counterexample, Smallness, Verdict};
use crate::diagnostic::Error;
use crate::ir::ColourId;
use crate::lab::Lab;
use crate::model::threads::fan_out;
use crate::model::{Cost, Halt};
use crate::reference::State;
use crate::solve::{Session, amount};

/// Fewer items than this are not worth a thread.
const LEAST_SHARE: usize = 512;

pub(super) struct Trial<'a> {
    pub lab: &'a Lab,
    /// With no hints.
    pub session: &'a Session,
    pub space: &'a Space,
    /// The states from the level's start up to the space's root, which is left out.
    pub lead: &'a [State],
    /// The states to test: the game goes on in them, their values are exact, and no earlier space has held them.
    pub subjects: &'a [usize],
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
    /// Works on the items side by side. A stop leaves `None` for those that were not done.
    pub fn each<T: Send>(
        &self,
        items: &[usize],
        work: impl Fn(usize) -> Result<T, Halt> + Sync,
    ) -> Vec<Option<Result<T, Error>>> {
        let one = |&item: &usize| match self.session.stop.check().map_err(Halt::from).and_then(|()| work(item)) {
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
        work: impl Fn(usize) -> Result<T, Halt> + Sync,
        mut judge: impl FnMut(&mut Verdict, usize, T),
    ) {
        // In batches, since an error is large and every state may raise one.
        for batch in self.subjects.chunks(1 << 14) {
            for (&index, result) in batch.iter().zip(self.each(batch, &work)) {
                match result {
                    Some(Ok(result)) => judge(verdict, index, result),
                    Some(Err(error)) => {
                        verdict.count(true);
                        self.accuse(verdict, index, || Fault::raised(&error));
                    }
                    None => verdict.exhaustive = false,
                }
            }
        }
    }

    /// Records a violation, and keeps it if it is the smallest so far.
    pub fn accuse(&self, verdict: &mut Verdict, index: usize, fault: impl FnOnce() -> Fault) {
        let (Session { game, .. }, space) = (self.session, self.space);
        (verdict.sound, verdict.violations) = (false, verdict.violations + 1);
        let state = space.state(index);
        let is_tile = |colour: &&ColourId| **colour != ColourId::EMPTY && !game.script.colours[colour.index()].fixed;
        let size = Smallness {
            tiles: state.layers.iter().flatten().filter(is_tile).count(),
            area: game.rows * game.columns,
            value: space.most[index].unsigned_abs(),
            moves: self.lead.len() + space.ancestry(index).count() - 1,
        };
        if verdict.counterexample.as_ref().is_some_and(|smallest| smallest.size <= size) {
            return;
        }
        let Fault { claimed, reason, image } = fault();
        verdict.counterexample = Some(Counterexample {
            level: self.session.position,
            title: self.session.title.clone(),
            start: game.board_rows(&game.start),
            moves: self.moves_to(index),
            board: game.board_rows(&state),
            state: game.state_text(&state),
            claimed: claimed.and_then(|cost| self.session.value(cost)),
            value: self.session.value(space.most[index]),
            reason,
            image: image.map(|image| game.board_rows(&image)),
            size,
        });
    }

    fn moves_to(&self, index: usize) -> Vec<String> {
        let mut path: Vec<State> = self.space.ancestry(index).map(|index| self.space.state(index)).collect();
        path.extend(self.lead.iter().rev().cloned());
        path.windows(2).rev().map(|pair| self.notation(&pair[1], &pair[0])).collect()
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
