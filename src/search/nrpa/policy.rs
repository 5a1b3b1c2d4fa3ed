//! A rollout's odds for each move, and the record of a game from which they learn.

use crate::model::{Cost, UNREACHABLE};
use crate::search::run::SearchRun;
use crate::table::Lease;

/// Odds stay within this factor of 1, so that their products and sums fit a float.
const EXTREME: f32 = 1e12;

/// A move that could have been made.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// Its place in the policy.
    pub slot: u32,
    /// What the hints multiply its odds by.
    pub bias: f32,
}

pub(super) struct Rollout {
    /// Lower is better: a total or, for a game that failed, the best guess at the rest along the way.
    pub result: (bool, Cost),
    pub choices: Vec<Choice>,
    /// For each turn, the end of its choices and the one that was made.
    pub turns: Vec<(usize, usize)>,
    /// The words of each state, and then the total on arrival.
    pub steps: Vec<u64>,
    pub lease: Lease,
}

impl Rollout {
    pub const WORST: (bool, Cost) = (true, UNREACHABLE);

    pub fn new(run: &SearchRun) -> Self {
        Self {
            result: Self::WORST,
            choices: Vec::new(),
            turns: Vec::new(),
            steps: Vec::new(),
            lease: run.budget.empty_lease(),
        }
    }

    pub fn steps(&self, words: usize) -> Vec<(Vec<u64>, Cost)> {
        self.steps.chunks(words + 1).map(|step| (step[..words].to_vec(), step[words] as Cost)).collect()
    }

    /// An upper estimate, with the set of visited states.
    pub fn bytes(&self) -> usize {
        self.choices.capacity() * (size_of::<Choice>() + 4) + self.turns.capacity() * 40 + self.steps.capacity() * 8
    }
}

/// It keeps odds rather than their logarithms, so that playing needs no exponentials.
#[derive(Clone)]
pub(super) struct Policy {
    /// By the hash of a move.
    odds: Vec<f32>,
}

impl Policy {
    pub fn new(slots: usize) -> Self {
        Self { odds: vec![1.0; slots] }
    }

    pub fn copy(&mut self, other: &Self) {
        self.odds.copy_from_slice(&other.odds);
    }

    #[inline]
    pub fn slot(&self, tag: u32) -> u32 {
        ((u64::from(tag.wrapping_mul(0x9e37_79b1)) * self.odds.len() as u64) >> 32) as u32
    }

    #[inline]
    pub fn odds(&self, choice: &Choice) -> f32 {
        self.odds[choice.slot as usize] * choice.bias
    }

    /// One step of gradient ascent on the likelihood of `game`. `factors` is only room to work in.
    pub fn adapt(&mut self, game: &Rollout, factors: &mut Vec<f32>) {
        factors.clear();
        factors.extend(game.choices.iter().map(|choice| self.odds(choice)));
        let mut first = 0;
        for &(end, made) in &game.turns {
            let scale = 1.0 / factors[first..end].iter().sum::<f32>();
            factors[first..end].iter_mut().for_each(|step| *step *= -scale);
            factors[made] += 1.0;
            first = end;
        }
        // The start of the series for the exponential, which is close enough between -1 and 1.
        factors.iter_mut().for_each(|x| *x = 1.0 + *x * (1.0 + *x * (0.5 + *x * (1.0 / 6.0 + *x * (1.0 / 24.0)))));
        for (choice, factor) in game.choices.iter().zip(factors) {
            let odds = &mut self.odds[choice.slot as usize];
            *odds = (*odds * *factor).clamp(1.0 / EXTREME, EXTREME);
        }
    }
}
