//! Turning a chain of stored states into a game with its costs.

use std::collections::HashMap;
use std::time::Duration;

use super::expander::Expander;
use super::meter::Meter;
use super::run::{GaveUp, SearchRun};
use super::{FoundPath, SearchFailure};
use crate::diagnostic::{Error, ErrorKind};
use crate::model::{Cost, Head, Interrupt, Nodes, Outcome, Problem, Purpose, Request, Stop, UNREACHABLE};

const LONGEST_GREEDY_GAME: usize = 4096;
const REPRICING_TIME: Duration = Duration::from_millis(200);

/// A game in progress.
pub(super) struct Retracer<'a> {
    run: &'a SearchRun<'a>,
    expander: Expander<'a>,
    /// Each state, with the total on arrival.
    steps: Vec<(Vec<u64>, Cost)>,
    /// The state that the last step left has no legal move, and that ends the game.
    stuck: bool,
}

impl<'a> Retracer<'a> {
    /// `purpose` is that of the model that found the path, since another may not have its moves.
    pub fn new(run: &'a SearchRun<'a>, purpose: Purpose) -> Result<Self, GaveUp> {
        let mut expander = Expander::unobserved(run, purpose);
        let steps = vec![(expander.start()?.state().to_vec(), 0)];
        Ok(Self { run, expander, steps, stuck: false })
    }

    /// Plays the cheapest move to an open state that `wanted` accepts, if there is one.
    pub fn step(&mut self, wanted: impl Fn(&[u64]) -> bool) -> Result<bool, GaveUp> {
        let (state, total) = &self.steps[self.steps.len() - 1];
        self.stuck = self.expander.expand_uncounted(state, UNREACHABLE)?.finish.is_some();
        let children = self.expander.children().filter(|child| child.outcome() == Outcome::Open);
        let best = children.filter(|child| wanted(child.state())).min_by_key(|child| child.cost());
        self.steps.extend(best.map(|child| (child.state().to_vec(), total + child.cost())));
        Ok(best.is_some())
    }

    /// Plays through these states, which follow the current one.
    pub fn follow<'s>(&mut self, states: impl IntoIterator<Item = &'s [u64]>) -> Result<(), GaveUp> {
        for next in states {
            if !self.step(|state| state == next)? {
                return Err(lost());
            }
        }
        Ok(())
    }

    /// Ends the game as cheaply as one move, or the want of one, can, and offers it to the run.
    pub fn finish(mut self, finder: &Meter) -> Result<(), GaveUp> {
        let (state, total) = &self.steps[self.steps.len() - 1];
        let total = *total;
        let finish = self.expander.expand_uncounted(state, UNREACHABLE)?.finish;
        let goals = self.expander.children().filter(|child| child.outcome() == Outcome::Goal);
        let cost = match goals.min_by_key(|goal| goal.cost()) {
            Some(goal) => {
                self.steps.push((goal.state().to_vec(), total + goal.cost()));
                goal.cost()
            }
            None => finish.ok_or_else(lost)?,
        };
        offer(self.run, self.steps, total + cost, finder)
    }

    /// Plays through the states of a solution after the start, and offers it to the run.
    pub fn play_out(mut self, states: &[&[u64]], finder: &Meter) -> Result<(), GaveUp> {
        if let Some((last, before)) = states.split_last() {
            self.follow(before.iter().copied())?;
            // It is open only if the game ends there for want of moves.
            self.step(|state| state == *last)?;
        }
        self.finish(finder)
    }

    /// Whether the game could have ended in place of the last step.
    fn can_end(&self) -> bool {
        self.stuck || self.expander.children().any(|child| child.outcome() == Outcome::Goal)
    }

    /// Fails if the game so far has been in some state twice.
    pub fn refuse_cycle(&self) -> Result<(), GaveUp> {
        refuse_cycle(&self.steps)
    }
}

/// Offers one game of the cheapest moves, if that comes to an end. It is outside the node limit.
pub(super) fn play_greedily<'a>(run: &'a SearchRun<'a>) -> Result<(), GaveUp> {
    let mut replay = Retracer::new(run, Purpose::Plain)?;
    while replay.steps.len() < LONGEST_GREEDY_GAME {
        run.stop.check()?;
        let moved = replay.step(|_| true)?;
        if !moved || replay.can_end() {
            replay.steps.truncate(replay.steps.len() - usize::from(moved));
            return if replay.can_end() { replay.finish(&Meter::new(run)) } else { Ok(()) };
        }
    }
    replay.refuse_cycle()
}

fn first_repeat(steps: &[(Vec<u64>, Cost)]) -> Option<usize> {
    let mut order: Vec<usize> = (0..steps.len()).collect();
    order.sort_by_key(|&step| &steps[step].0);
    order.windows(2).filter(|pair| steps[pair[0]].0 == steps[pair[1]].0).map(|pair| pair[1]).min()
}

pub(super) fn refuse_cycle(steps: &[(Vec<u64>, Cost)]) -> Result<(), GaveUp> {
    let Some(last) = first_repeat(steps) else { return Ok(()) };
    Err(GaveUp::Failure(SearchFailure::Cycle(steps[..=last].iter().map(|(state, _)| state.clone()).collect())))
}

/// Offers a finished game, given as states with the total on arrival at each, less any loops in it.
pub(super) fn offer(
    run: &SearchRun,
    steps: Vec<(Vec<u64>, Cost)>,
    mut cost: Cost,
    meter: &Meter,
) -> Result<(), GaveUp> {
    meter.publish();
    if run.traits.maximising {
        refuse_cycle(&steps)?;
        run.offer(FoundPath { cost, states: steps.into_iter().map(|(state, _)| state).collect() });
        return Ok(());
    }
    let last_visits: HashMap<&[u64], usize> = steps.iter().map(|(state, _)| &state[..]).zip(0..).collect();
    let mut states = Vec::new();
    let mut step = 0;
    while let Some((state, total)) = steps.get(step) {
        let last = last_visits[&state[..]];
        cost -= steps[last].1 - total;
        states.push(state.clone());
        step = last + 1;
    }
    run.offer(FoundPath { cost, states });
    Ok(())
}

/// The cost of `solution` by the cheapest move at each step. Where two moves join the same states, a solution short of
/// the optimum may have taken the dearer. `None` if that cannot be worked out at once.
pub(super) fn least_cost(problem: &dyn Problem, solution: &FoundPath) -> Option<Cost> {
    let stop = Stop::new(Some(REPRICING_TIME), Interrupt::new());
    // This purpose has the moves of a proof, and those that a restriction leaves out.
    let (mut model, mut nodes) = (problem.unobserved_model(Purpose::Guided, &stop), Nodes::new(problem.traits()));
    let (mut total, mut outcome) = (0, Outcome::Open);
    for (step, state) in solution.states.iter().enumerate() {
        if outcome == Outcome::Goal {
            break;
        }
        stop.check().ok()?;
        nodes.truncate(0);
        nodes.push(Head::new(0, 0, Outcome::Open), state);
        let finish = model.expand(&mut nodes, Request::all(0)).ok()?.finish;
        let Some(next) = solution.states.get(step + 1) else { return Some(total + finish?) };
        let children = (1..nodes.len()).map(|index| nodes.get(index));
        let child = children.filter(|child| child.state() == next).min_by_key(|child| child.cost())?;
        (total, outcome) = (total + child.cost(), child.outcome());
    }
    Some(total)
}

pub(super) fn lost() -> GaveUp {
    let error =
        Error::new(ErrorKind::Internal, "internal error: the search could not retrace a path that it had found");
    GaveUp::Failure(SearchFailure::Failed(error))
}
