//! Some states of one region, as the test of one hint sees them.

use super::effort::each;
use super::region::Region;
use super::verdict::{Counterexample, Smallness, Verdict};
use crate::diagnostic::Error;
use crate::ir::ColourId;
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::reference::State;
use crate::solve::{Session, amount};
use crate::space::{StateGraph, StateId};

/// Fewer items than this are not worth a thread.
const LEAST_SHARE: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    /// With no hints.
    pub session: &'a Session,
    pub region: &'a Region,
    /// The states to test, in order. The game goes on in them, as far as a search can see.
    pub subjects: &'a [StateId],
    /// The most states that any further region may take.
    pub room: usize,
}

/// What is wrong in a state.
pub(super) struct Fault {
    pub claimed: Option<Cost>,
    pub reason: String,
    pub image: Option<Box<State>>,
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

impl<'a> Trial<'a> {
    pub fn graph(self) -> &'a StateGraph {
        &self.region.graph
    }

    pub fn state(self, id: StateId) -> State {
        self.session.state(self.graph(), id)
    }

    /// The cost of the best solution that is known from a state.
    pub fn most(self, id: StateId) -> Cost {
        self.graph().value(id).most
    }

    pub fn is_solvable(self, id: StateId) -> bool {
        self.most(id) < UNREACHABLE
    }

    pub fn is_exact(self, id: StateId) -> bool {
        self.graph().value(id).is_exact()
    }

    /// Works on the items side by side. A stop leaves `None` for those that were not done.
    pub fn each<T: Send>(
        self,
        items: &[StateId],
        work: impl Fn(StateId) -> Result<T, Halt> + Sync,
    ) -> Vec<Option<Result<T, Error>>> {
        let one = |&item: &StateId| match self.session.stop.check().map_err(Halt::from).and_then(|()| work(item)) {
            Ok(result) => Some(Ok(result)),
            Err(Halt::Failed(error)) => Some(Err(error)),
            Err(Halt::Stopped(_)) => None,
        };
        let shares: Vec<_> = items.chunks(LEAST_SHARE).collect();
        each(self.session, &shares, |share| share.iter().map(one).collect::<Vec<_>>()).into_iter().flatten().collect()
    }

    /// The moves that lead through some states. No limit stops this, since they have all been made before.
    fn moves(self, states: &[State]) -> Vec<String> {
        let game = &self.session.real.as_deref().unwrap_or(self.session).game;
        let notation = |pair: &[State]| {
            let found = game.find_move(&pair[0], &pair[1], &Default::default()).ok().flatten();
            found.map_or_else(|| "?".into(), |found| game.notation(&found))
        };
        self.session.real_states(states).windows(2).map(notation).collect()
    }

    /// `3 moves`, `score 7` or `no solution`.
    pub fn worth(self, cost: Cost) -> String {
        let value = self.session.value(cost);
        value.map_or_else(|| "no solution".into(), |value| amount(self.session.puzzle.script.objective, value))
    }

    /// What is known of a state's value, as a clause.
    pub fn truth(self, id: StateId) -> String {
        let opening = if self.is_exact(id) { "the true value is" } else { "there is a solution with" };
        format!("{opening} {}", self.worth(self.most(id)))
    }
}

/// The test of one hint in one trial.
pub(super) struct Inquiry<'a> {
    pub trial: Trial<'a>,
    pub verdict: &'a mut Verdict,
    /// The states in which the hint makes a claim that only a search could refute.
    pub suspects: Vec<StateId>,
    smallest: Option<(Smallness, StateId, Fault)>,
}

impl<'a> Inquiry<'a> {
    pub fn new(trial: Trial<'a>, verdict: &'a mut Verdict) -> Self {
        Self { trial, verdict, suspects: Vec::new(), smallest: None }
    }

    /// Judges each subject that `work` gives a result for. An error in it counts against the hint.
    pub fn test<T: Send>(
        &mut self,
        work: impl Fn(StateId) -> Result<T, Halt> + Sync,
        mut judge: impl FnMut(&mut Self, StateId, T),
    ) {
        // In batches, since an error is large and every state may raise one.
        for batch in self.trial.subjects.chunks(1 << 14) {
            for (&id, result) in batch.iter().zip(self.trial.each(batch, &work)) {
                match result {
                    Some(Ok(result)) => judge(self, id, result),
                    Some(Err(error)) => self.accuse(id, || Fault::raised(&error)),
                    None => self.verdict.exhaustive = false,
                }
            }
        }
    }

    /// Counts a state in which the hint is wrong, and keeps it if it is the smallest so far.
    pub fn accuse(&mut self, id: StateId, fault: impl FnOnce() -> Fault) {
        self.verdict.count(true, true);
        self.refute(id, fault);
    }

    /// The same for a state that has been counted as tested.
    pub fn refute(&mut self, id: StateId, fault: impl FnOnce() -> Fault) {
        let (trial, game) = (self.trial, &self.trial.session.game);
        (self.verdict.sound, self.verdict.violations) = (false, self.verdict.violations + 1);
        let is_tile = |colour: &&ColourId| **colour != ColourId::EMPTY && !game.script.colours[colour.index()].fixed;
        let size = Smallness {
            tiles: trial.state(id).layers.iter().flatten().filter(is_tile).count(),
            area: game.rows * game.columns,
            value: trial.most(id).unsigned_abs(),
            moves: trial.graph().ancestry(id).count() - 1,
        };
        let earlier = self.verdict.counterexample.as_ref().map(|found| found.size);
        if self.smallest.as_ref().map(|(size, ..)| *size).or(earlier).is_none_or(|smallest| size < smallest) {
            self.smallest = Some((size, id, fault()));
        }
    }

    /// Words the smallest counterexample, and gives the suspects.
    pub fn finish(self) -> Vec<StateId> {
        let Some((size, id, Fault { claimed, reason, image })) = self.smallest else { return self.suspects };
        let (trial, session, game) = (self.trial, self.trial.session, &self.trial.session.game);
        let (state, solution) = (trial.state(id), trial.region.solution_from(id));
        let mut way = session.way_to(trial.graph(), id);
        if way[0] != game.start && session.real.is_some() {
            way.insert(0, game.start.clone());
        }
        self.verdict.counterexample = Some(Counterexample {
            level: session.position,
            title: session.title.clone(),
            start: game.board_rows(&game.start),
            moves: trial.moves(&way),
            board: game.board_rows(&state),
            state: game.state_text(&state),
            claimed: claimed.and_then(|cost| session.value(cost)),
            value: session.value(trial.most(id)),
            exact: trial.is_exact(id),
            solution: solution.map(|ids| trial.moves(&Vec::from_iter(ids.into_iter().map(|id| trial.state(id))))),
            reason,
            image: image.map(|image| game.board_rows(&image)),
            size,
        });
        self.suspects
    }
}
