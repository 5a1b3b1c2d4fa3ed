//! Counting distinct states by their distance from the start.

use super::expander::Expander;
use super::run::{GaveUp, SearchRun, ending};
use super::{Counts, SearchFailure, Settings};
use crate::model::{Outcome, Problem, Purpose, Stop, UNREACHABLE};
use crate::table::{Rows, StateSet, hash};

/// Children are gathered until they fill this many words, so that their cache misses overlap.
const BATCH_WORDS: usize = 256;

/// Counts with no hints, through goals, to `depth` if given. Dead states are counted but not expanded.
pub(crate) fn count(
    problem: &dyn Problem,
    settings: &Settings,
    stop: &Stop,
    depth: Option<usize>,
    symmetry: bool,
) -> Result<Counts, SearchFailure> {
    let run = SearchRun::new(problem, settings, stop);
    let mut by_depth = Vec::new();
    let stopped_by = ending(count_layers(&run, depth.unwrap_or(usize::MAX), symmetry, &mut by_depth))?;
    Ok(Counts { by_depth, complete: stopped_by.is_none(), stopped_by })
}

fn count_layers<'a>(
    run: &'a SearchRun<'a>,
    deepest: usize,
    symmetry: bool,
    by_depth: &mut Vec<u64>,
) -> Result<(), GaveUp> {
    let mut expander = Expander::new(run, Purpose::Plain);
    let mut census = StateCounter {
        run,
        states: StateSet::new(run.traits.state_words, &run.budget),
        dead: Rows::new(1, &run.budget),
        batch: Vec::new(),
        batch_states: Vec::new(),
    };
    expander.start()?;
    census.gather(&mut expander, symmetry);
    let mut expanded = 0;
    loop {
        census.flush()?;
        let layer = expanded..census.states.len();
        if layer.is_empty() {
            return Ok(());
        }
        let depth = by_depth.len();
        by_depth.push(layer.len() as u64);
        if depth == deepest {
            return Ok(());
        }
        expanded = layer.end;
        for index in layer {
            if census.dead.get(index / 64)[0] >> (index % 64) & 1 == 0 {
                expander.expand(census.states.get(index as u32), depth, UNREACHABLE)?;
                census.gather(&mut expander, symmetry);
                if census.batch_states.len() >= BATCH_WORDS {
                    census.flush()?;
                }
            }
        }
    }
}

struct StateCounter<'a> {
    run: &'a SearchRun<'a>,
    states: StateSet,
    /// A bit for each state.
    dead: Rows,
    /// The hash of each waiting child, and whether it is dead.
    batch: Vec<(u64, bool)>,
    batch_states: Vec<u64>,
}

impl StateCounter<'_> {
    fn gather(&mut self, expander: &mut Expander, symmetry: bool) {
        if symmetry {
            expander.canonicalise_all();
        }
        for child in expander.children() {
            let hash = hash(child.state());
            self.states.prefetch_slot(hash);
            self.batch.push((hash, child.outcome() == Outcome::Dead));
            self.batch_states.extend(child.state().iter().copied());
        }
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
