//! Nested rollout policy adaptation (Rosin, 2011): random games, drawn ever closer to the best one so far.

mod player;
mod policy;

use super::Algorithm;
use super::run::{GaveUp, SearchRun, in_parallel};
use player::Player;
use policy::{Policy, Rollout};

const MOST_SLOTS: usize = 1 << 16;
/// A level is planned to run the one below it at most this often; more games than that call for another level.
const MOST_ITERATIONS: f64 = 100.0;
/// A level has converged once it has found its best result this many times more. One that has not may run for twice
/// the iterations planned. On twenty boards of 15x15, that scored 2.6% more than a fixed number.
const REPEATS: u32 = 4;

/// Runs nested searches on each thread, for about `allowance` work in all.
pub(super) fn search<'a>(run: &'a SearchRun<'a>, seed: u64, allowance: u64) -> Result<(), GaveUp> {
    run.enter(Algorithm::Nrpa.name());
    let threads = run.threads().min(1 + (allowance / run.pace.grain) as usize).min(1 + (run.budget.limit() >> 20));
    in_parallel(0..threads as u64, |thread| {
        let (mut player, mut game) = (Player::new(run, seed ^ thread << 48)?, Rollout::new(run));
        player.play(&Policy::new(1), &mut game)?;
        let allowance = allowance / threads as u64;
        let games = (allowance / player.expander.meter.work().max(1)).max(2) as f64;
        let levels = (games.ln() / MOST_ITERATIONS.ln()).ceil().max(1.0);
        // A short search meets few moves, and should not pay for copying a large policy.
        let moves = (games as usize).saturating_mul(game.choices.len());
        let slots = (run.budget.limit() / 256 / threads).min(moves).clamp(1, MOST_SLOTS);
        let _policies = run.budget.lease((levels as usize + 1) * slots * size_of::<f32>())?;
        let blank = Policy::new(slots);
        let mut policies = vec![blank.clone(); levels as usize];
        let iterations = (2.0 * games.powf(1.0 / levels)).ceil() as u32;
        let mut nest = Nest { run, player, allowance, iterations, factors: Vec::new() };
        while !nest.is_over() {
            nest.search(&blank, &mut policies, &mut game)?;
        }
        Ok(())
    })
}

struct Nest<'a> {
    run: &'a SearchRun<'a>,
    player: Player<'a>,
    allowance: u64,
    iterations: u32,
    factors: Vec<f32>,
}

impl Nest<'_> {
    fn is_over(&self) -> bool {
        self.run.is_settled() || self.player.expander.meter.work() > self.allowance
    }

    /// Searches with a level for each of `policies`, and leaves the best game found in `best`.
    fn search(&mut self, given: &Policy, policies: &mut [Policy], best: &mut Rollout) -> Result<(), GaveUp> {
        let Some((policy, lower)) = policies.split_first_mut() else { return self.player.play(given, best) };
        policy.copy(given);
        let (mut game, mut repeats) = (Rollout::new(self.run), 0);
        best.result = Rollout::WORST;
        for _ in 0..self.iterations {
            self.search(policy, lower, &mut game)?;
            if game.result <= best.result {
                repeats = if game.result == best.result { repeats + 1 } else { 0 };
                std::mem::swap(best, &mut game);
            }
            if repeats == REPEATS || self.is_over() {
                break;
            }
            policy.adapt(best, &mut self.factors);
        }
        Ok(())
    }
}
