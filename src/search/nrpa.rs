//! Nested rollout policy adaptation (Rosin, 2011): random games, drawn ever closer to the best one so far.

use std::collections::HashSet;

use fastrand::Rng;

use super::beam::guess;
use super::expander::Expander;
use super::path;
use super::run::{Abort, LIMITLESS, Run, in_parallel};
use crate::model::{Cost, Outcome, Purpose, UNREACHABLE};
use crate::table::{Lease, hash};

const MOST_WEIGHTS: usize = 1 << 14;
/// A level runs the one below it at most this often; more games than that call for another level.
const MOST_ITERATIONS: f64 = 100.0;
/// How far, in units of weight, the hints put the least promising move behind the most promising.
const BIAS: f32 = 3.0;
/// A minimising game is abandoned at this length, if no solution has shown a better one.
const LONGEST_GAME: usize = 1 << 16;

/// Runs one nested search of about `allowance` work on each thread.
pub(super) fn search<'a>(run: &'a Run<'a>, seed: u64, allowance: u64) -> Result<(), Abort> {
    let threads = run.threads().min(1 + (allowance / run.pace.grain) as usize).min(1 + (run.budget.limit() >> 20));
    in_parallel(0..threads as u64, |thread| {
        let weights = 1 << (run.budget.limit() / 256 / threads).clamp(1, MOST_WEIGHTS).ilog2();
        let mut player = Player {
            run,
            expander: Expander::new(run, Purpose::Guided),
            random: Rng::with_seed(seed ^ thread << 48),
            allowance: allowance / threads as u64,
            visited: HashSet::default(),
            odds: Vec::new(),
        };
        let policy = vec![0.0; weights];
        let mut game = Game::new(run);
        player.play(&policy, &mut game)?;
        let games = (player.allowance / player.expander.meter.work().max(1)).max(2) as f64;
        let levels = (games.ln() / MOST_ITERATIONS.ln()).ceil().max(1.0);
        let _policies = run.budget.lease((levels as usize + 1) * weights * size_of::<f32>())?;
        player.nest(levels as u32, games.powf(1.0 / levels).ceil() as u32, &policy, &mut game)
    })
}

/// A move that could have been made.
#[derive(Clone, Copy)]
struct Choice {
    weight: u32,
    bias: f32,
    /// Its number among the children.
    child: u32,
}

struct Game {
    /// Lower is better: a total or, for a game that failed, the best guess at the rest along the way.
    result: (bool, Cost),
    choices: Vec<Choice>,
    /// For each turn, the end of its choices and the one that was made.
    turns: Vec<(usize, usize)>,
    /// The words of each state, and then the total on arrival.
    steps: Vec<u64>,
    lease: Lease,
}

impl Game {
    const WORST: (bool, Cost) = (true, UNREACHABLE);

    fn new(run: &Run) -> Self {
        Self {
            result: Self::WORST,
            choices: Vec::new(),
            turns: Vec::new(),
            steps: Vec::new(),
            lease: run.budget.empty_lease(),
        }
    }

    fn steps(&self, words: usize) -> Vec<(Vec<u64>, Cost)> {
        self.steps.chunks(words + 1).map(|step| (step[..words].to_vec(), step[words] as Cost)).collect()
    }

    /// An upper estimate, with the set of visited states.
    fn bytes(&self) -> usize {
        self.choices.capacity() * (size_of::<Choice>() + 4) + self.turns.capacity() * 40 + self.steps.capacity() * 8
    }
}

struct Player<'a> {
    run: &'a Run<'a>,
    expander: Expander<'a>,
    random: Rng,
    allowance: u64,
    /// The hashes of the states of the game being played.
    visited: HashSet<u64, std::hash::BuildHasherDefault<ahash::AHasher>>,
    odds: Vec<f32>,
}

impl Player<'_> {
    /// Leaves the best game found in `best`.
    fn nest(&mut self, level: u32, iterations: u32, policy: &[f32], best: &mut Game) -> Result<(), Abort> {
        if level == 0 {
            return self.play(policy, best);
        }
        let mut policy = policy.to_vec();
        let mut game = Game::new(self.run);
        best.result = Game::WORST;
        for _ in 0..iterations {
            self.nest(level - 1, iterations, &policy, &mut game)?;
            if game.result <= best.result {
                std::mem::swap(best, &mut game);
            }
            if self.run.is_settled() || self.expander.meter.work() / 2 > self.allowance {
                break;
            }
            self.adapt(&mut policy, best);
        }
        Ok(())
    }

    /// Appends the odds of each choice, and returns their sum.
    fn weigh(odds: &mut Vec<f32>, policy: &[f32], choices: &[Choice]) -> f32 {
        let merit = |choice: &Choice| policy[choice.weight as usize] + choice.bias;
        let top = choices.iter().map(merit).fold(f32::MIN, f32::max);
        odds.extend(choices.iter().map(|choice| (merit(choice) - top).exp()));
        odds[odds.len() - choices.len()..].iter().sum()
    }

    /// One step of gradient ascent on the likelihood of `game`.
    fn adapt(&mut self, policy: &mut [f32], game: &Game) {
        self.odds.clear();
        for &(end, made) in &game.turns {
            let first = self.odds.len();
            let sum = Self::weigh(&mut self.odds, policy, &game.choices[first..end]);
            self.odds[first..].iter_mut().for_each(|odds| *odds /= sum);
            self.odds[made] -= 1.0;
        }
        game.choices.iter().zip(&self.odds).for_each(|(choice, excess)| policy[choice.weight as usize] -= excess);
    }

    fn play(&mut self, policy: &[f32], game: &mut Game) -> Result<(), Abort> {
        let (run, words) = (self.run, self.run.traits.state_words);
        game.result = Game::WORST;
        game.choices.clear();
        game.turns.clear();
        game.steps.clear();
        self.visited.clear();
        self.expander.start()?;
        let (mut made, mut total) = (0, 0);
        loop {
            let node = self.expander.child(made);
            total += node.cost();
            game.steps.extend(node.state().iter().copied().chain([total as u64]));
            game.lease.cover(game.bytes())?;
            if node.outcome() == Outcome::Goal {
                break;
            }
            if !self.visited.insert(hash(node.state())) {
                return path::refuse_cycle(&game.steps(words));
            }
            game.result = game.result.min((true, if run.traits.maximising { total } else { guess(run.traits, node) }));
            if !run.traits.maximising && (game.turns.len() == LONGEST_GAME || total / 2 > run.ceiling()) {
                return Ok(());
            }
            let state = &game.steps[game.steps.len() - 1 - words..][..words];
            if let Some(finish) = self.expander.expand(state, game.turns.len(), LIMITLESS)?.finish {
                total += finish;
                break;
            }
            let Some(child) = self.choose(policy, game) else { return Ok(()) };
            made = child;
        }
        game.result = (false, total);
        if total <= run.ceiling() { path::offer(run, game.steps(words), total) } else { Ok(()) }
    }

    /// Draws one of the children just generated, and records the turn.
    fn choose(&mut self, policy: &[f32], game: &mut Game) -> Option<usize> {
        let traits = self.run.traits;
        let first = game.choices.len();
        let must_win = traits.unit_costs && self.expander.children().any(|child| child.outcome() == Outcome::Goal);
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for (number, child) in self.expander.children().enumerate() {
            if child.outcome() == Outcome::Goal
                || !must_win && (traits.maximising || !self.visited.contains(&hash(child.state())))
            {
                let promise = (child.cost() + guess(traits, child)) as f32;
                (low, high) = (low.min(promise), high.max(promise));
                let weight = (child.tag().wrapping_mul(0x9e37_79b1) >> 16) % policy.len() as u32;
                game.choices.push(Choice { weight, bias: promise, child: number as u32 });
            }
        }
        let choices = &mut game.choices[first..];
        let scale = if high > low { BIAS / (high - low) } else { 0.0 };
        choices.iter_mut().for_each(|choice| choice.bias = (low - choice.bias) * scale);
        self.odds.clear();
        let mut lot = Self::weigh(&mut self.odds, policy, choices) * self.random.f32();
        let drawn = self.odds.iter().position(|odds| {
            lot -= odds;
            lot < 0.0
        });
        let drawn = drawn.or(choices.len().checked_sub(1))?;
        game.turns.push((first + choices.len(), first + drawn));
        Some(choices[drawn].child as usize)
    }
}
