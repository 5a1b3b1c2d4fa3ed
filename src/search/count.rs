//! Counting distinct states by their distance from the start.

use super::expander::Expander;
use super::run::{GaveUp, SearchRun, ending};
use super::{Counts, SearchFailure, Settings};
use crate::model::{Outcome, Problem, Purpose, Stop, StopReason, UNREACHABLE};
use crate::table::{Rows, StateSet, hash};

/// Children are gathered until they fill this many words, so that their cache misses overlap.
const BATCH_WORDS: usize = 256;

/// Under a symmetry, this many states are first expanded one by one.
const TRIAL_STATES: u64 = 1 << 14;

/// What a count does with the images of a state.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Images {
    Distinct,
    /// They count as one, but each is stored and expanded.
    CountedOnce,
    /// A representative stands for them all, which is right only if images have mirrored moves.
    Merged,
}

/// Counts with no hints, through goals, to `depth` if given. Dead states are counted but not expanded.
pub(crate) fn count(
    problem: &dyn Problem,
    settings: &Settings,
    stop: &Stop,
    depth: Option<usize>,
    symmetry: bool,
) -> Result<Counts, SearchFailure> {
    let count = |images, depth: Option<usize>, node_limit| {
        let (settings, mut by_depth) = (Settings { node_limit, ..*settings }, Vec::new());
        let run = SearchRun::new(problem, &settings, stop);
        let stopped_by = ending(count_layers(&run, depth.unwrap_or(usize::MAX), images, &mut by_depth))?;
        Ok(Counts { by_depth, complete: stopped_by.is_none(), stopped_by })
    };
    if !symmetry || !problem.traits().symmetric {
        return count(Images::Distinct, depth, settings.node_limit);
    }
    // A symmetry does not claim that moves are mirrored, so merging must first give the right counts where they are known.
    let trial = count(Images::CountedOnce, depth, Some(settings.node_limit.unwrap_or(u64::MAX).min(TRIAL_STATES)))?;
    let may_go_on = settings.node_limit.is_none_or(|limit| limit > TRIAL_STATES);
    if !may_go_on || !matches!(trial.stopped_by, Some(StopReason::Nodes | StopReason::Memory)) {
        return Ok(trial);
    }
    let merged = count(Images::Merged, Some(trial.by_depth.len().saturating_sub(1)), settings.node_limit);
    let is_mirrored = merged.is_ok_and(|merged| merged.by_depth == trial.by_depth);
    count(if is_mirrored { Images::Merged } else { Images::CountedOnce }, depth, settings.node_limit)
}

fn count_layers<'a>(
    run: &'a SearchRun<'a>,
    deepest: usize,
    images: Images,
    by_depth: &mut Vec<u64>,
) -> Result<(), GaveUp> {
    let mut expander = Expander::new(run, Purpose::Plain);
    let mut census = StateCounter {
        run,
        images,
        states: StateSet::new(run.traits.state_words, &run.budget),
        classes: StateSet::new(run.traits.state_words, &run.budget),
        dead: Rows::new(1, &run.budget),
        batch: Vec::new(),
        batch_states: Vec::new(),
    };
    expander.start()?;
    census.gather(&mut expander)?;
    let (mut expanded, mut counted, mut depth) = (0, 0, 0);
    loop {
        census.flush()?;
        let layer = expanded..census.states.len();
        if layer.is_empty() {
            return Ok(());
        }
        let total = if images == Images::CountedOnce { census.classes.len() } else { layer.end };
        if total > counted {
            by_depth.resize(depth, 0);
            by_depth.push((total - counted) as u64);
        }
        if depth == deepest {
            return Ok(());
        }
        (expanded, counted) = (layer.end, total);
        for index in layer {
            if census.dead.get(index / 64)[0] >> (index % 64) & 1 == 0 {
                expander.expand(census.states.get(index as u32), depth, UNREACHABLE)?;
                census.gather(&mut expander)?;
                if census.batch_states.len() >= BATCH_WORDS {
                    census.flush()?;
                }
            }
        }
        depth += 1;
    }
}

struct StateCounter<'a> {
    run: &'a SearchRun<'a>,
    images: Images,
    states: StateSet,
    /// The representatives, where they are counted and the states are stored.
    classes: StateSet,
    /// A bit for each state.
    dead: Rows,
    /// The hash of each waiting child, and whether it is dead.
    batch: Vec<(u64, bool)>,
    batch_states: Vec<u64>,
}

impl StateCounter<'_> {
    fn gather(&mut self, expander: &mut Expander) -> Result<(), GaveUp> {
        for number in 0..expander.child_count() {
            let first = self.batch_states.len();
            if self.images == Images::CountedOnce {
                let key = expander.push_representative(number, &mut self.batch_states);
                self.run.insert(&mut self.classes, key, hash(key))?;
                self.batch_states.truncate(first);
            }
            if self.images == Images::Merged {
                expander.push_representative(number, &mut self.batch_states);
            } else {
                self.batch_states.extend(expander.child(number).state().iter().copied());
            }
            let hash = hash(&self.batch_states[first..]);
            self.states.prefetch_slot(hash);
            self.batch.push((hash, expander.child(number).outcome() == Outcome::Dead));
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), GaveUp> {
        let words = self.run.traits.state_words;
        self.batch.iter().for_each(|&(hash, _)| self.states.prefetch_match(hash));
        for (number, (hash, dead)) in self.batch.drain(..).enumerate() {
            let (index, is_new) =
                self.run.insert(&mut self.states, &self.batch_states[number * words..][..words], hash)?;
            if is_new {
                if index % 64 == 0 {
                    self.dead.push()?;
                }
                self.dead.get_mut(index as usize / 64)[0] |= u64::from(dead) << (index % 64);
            }
        }
        self.batch_states.clear();
        Ok(())
    }
}
