//! The values of one simpler puzzle's states.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ranking::Ranking;
use super::values::{FLIGHT, NO_SOLUTION, ValuedStates};
use crate::bits::low_bits;
use crate::engine::layout::{Field, Layout};
use crate::ir::{FAR, VariableId};
use crate::model::{Stop, StopReason};
use crate::table::{Budget, Full, StateSet, Words};

/// Ranks may leave this many entries unused for each state, since a set of the states would take as many bytes.
const SPARSEST: u64 = 24;

#[derive(Debug)]
pub(in crate::engine) struct ValueTable {
    pub header: TableHeader,
    /// Without a ranking, a state's entry is that of its number in this set.
    keys: StateSet,
    /// An entry of all ones has no value, and one less has no solution. A last entry stands for every other rank.
    entries: Arc<Words>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::engine) struct TableHeader {
    /// The states and the moves that building it took.
    pub work: u64,
    /// Some state has no solution.
    pub has_dead_ends: bool,
    entry_bits: usize,
    /// The bits of a state that tell entries apart.
    mask: Vec<u64>,
    ranking: Option<Ranking>,
}

fn position_mask(layout: &Layout, ignored: &[VariableId]) -> Vec<u64> {
    let variables = layout.variables.iter().zip((0..).map(VariableId)).filter(|(_, id)| !ignored.contains(id));
    let planes = layout.layers.iter().flat_map(|layer| &layer.planes).flatten().copied();
    let mut mask = vec![0];
    for field in planes.chain(variables.flat_map(|(storage, _)| storage.fields())) {
        mask.resize(mask.len().max(field.word + 1), 0);
        field.set(&mut mask, low_bits(field.bits));
    }
    mask
}

impl ValueTable {
    pub(super) fn new(
        layout: &Layout,
        ignored: &[VariableId],
        valued: &ValuedStates,
        budget: &Budget,
        stop: &Stop,
    ) -> Result<Self, StopReason> {
        let goes_on = |&index: &u32| layout.ended.is_none_or(|ended| ended.get(valued.states.get(index)) == 0);
        let is_in_time = |index: &u32| !index.is_multiple_of(1 << 16) || stop.check().is_ok();
        let indices = || (0..valued.values.len() as u32).take_while(is_in_time).filter(goes_on);
        let states = indices().map(|index| valued.states.get(index));
        let ranking = Ranking::of(layout, ignored, states, (SPARSEST * valued.values.len() as u64).max(1 << 12));
        let is_small = valued.values.iter().all(|&value| value < 254 || value == NO_SOLUTION);
        let (mask, entry_bits) = (position_mask(layout, ignored), if is_small { 8 } else { 32 });
        let size = ranking.as_ref().map_or(valued.values.len(), |ranking| ranking.size as usize);
        let words = ((size + 1) * entry_bits).div_ceil(64);
        let mut entries = Words::zeroed(words, budget).map_err(|Full| StopReason::Memory)?;
        entries.fill(u64::MAX);

        let (mut keys, mut key) = (StateSet::new(mask.len(), budget), Vec::new());
        let (mut unplaced, mut placed) = (indices().peekable(), Vec::new());
        while unplaced.peek().is_some() {
            for index in unplaced.by_ref().take(FLIGHT) {
                let state = valued.states.get(index);
                let place = match &ranking {
                    Some(ranking) => ranking.rank(layout, state).unwrap_or(size),
                    None => {
                        key.clear();
                        key.extend(state.iter().zip(&mask).map(|(word, mask)| word & mask));
                        keys.insert(&key).map_err(|Full| StopReason::Memory)?.0 as usize
                    }
                };
                placed.push((place, valued.values[index as usize]));
            }
            for (place, value) in placed.drain(..) {
                let field = Field { word: place * entry_bits / 64, shift: place * entry_bits % 64, bits: entry_bits };
                let least = field.get(&entries).min(value.into()).min(low_bits(entry_bits) - 1);
                field.set(&mut entries, least);
            }
        }
        stop.check()?;
        Ok(Self {
            header: TableHeader {
                work: valued.work,
                has_dead_ends: valued.values.contains(&NO_SOLUTION),
                entry_bits,
                mask,
                ranking,
            },
            keys,
            entries: Arc::new(entries),
        })
    }

    /// The reverse of [`words`](Self::words).
    pub fn from_words(header: TableHeader, key_words: &[u64], entries: Words, budget: &Budget) -> Result<Self, Full> {
        let mut keys = StateSet::new(header.mask.len(), budget);
        key_words.chunks_exact(header.mask.len()).try_for_each(|key| keys.insert(key).map(drop))?;
        Ok(Self { header, keys, entries: Arc::new(entries) })
    }

    /// Those of the keys, and those of the entries.
    pub fn words(&self) -> [Box<dyn Iterator<Item = &u64> + '_>; 2] {
        [Box::new((0..self.keys.len() as u32).flat_map(|index| self.keys.get(index))), Box::new(self.entries.iter())]
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + self.entries.len() * 8
    }

    pub fn ranking(&self) -> Option<&Ranking> {
        self.header.ranking.as_ref()
    }

    pub fn entries(&self) -> &Arc<Words> {
        &self.entries
    }

    pub fn entry_bits(&self) -> usize {
        self.header.entry_bits
    }

    pub fn no_solution(&self) -> u64 {
        low_bits(self.entry_bits()) - 1
    }

    /// It may clear the bits of `state` that make no difference.
    pub fn value(&self, layout: &Layout, state: &mut [u64]) -> Option<i64> {
        let TableHeader { entry_bits: bits, mask, ranking, .. } = &self.header;
        let place = match ranking {
            Some(ranking) => ranking.rank(layout, state)?,
            None => {
                state.iter_mut().zip(mask).for_each(|(word, mask)| *word &= mask);
                self.keys.find(&state[..mask.len()])? as usize
            }
        };
        let entry = Field { word: place * bits / 64, shift: place * bits % 64, bits: *bits }.get(&self.entries);
        (entry <= self.no_solution()).then_some(if entry == self.no_solution() { FAR } else { entry as i64 })
    }
}
