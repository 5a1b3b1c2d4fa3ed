//! Playing one random game under a policy.

use std::collections::HashSet;

use fastrand::Rng;

use super::policy::{Choice, Policy, Rollout};
use crate::model::{Cost, Head, Model, NodeView, Nodes, Outcome, Purpose};
use crate::search::beam::guess;
use crate::search::expander::Expander;
use crate::search::path;
use crate::search::run::{GaveUp, LIMITLESS, SearchRun};
use crate::table::hash;

/// With no `order` hint, the logarithm of the odds of the most promising move against the least.
const BIAS: f32 = 3.0;
/// A move whose order is higher by this much is twice as likely.
const DOUBLING_ORDER: i32 = 10;
/// Orders count up to this far from zero.
const EXTREME_ORDER: i32 = 300;
/// A minimising game is abandoned at this length, if no solution has shown a better one.
const LONGEST_GAME: usize = 1 << 16;
/// A maximising game this long is checked for a cycle, and again at each doubling.
const SUSPECT_LENGTH: usize = 256;

/// What a turn came to.
enum TurnResult {
    /// The game's last step is the new state.
    Moved(Outcome),
    /// The game ends for want of moves, at this further cost.
    Finished(Cost),
    Failed,
}

pub(super) struct Player<'a> {
    run: &'a SearchRun<'a>,
    pub expander: Expander<'a>,
    /// Where `order` hints guide a game that needs no goal test ahead, only the move that is drawn is made.
    offers: Option<(Box<dyn Model + 'a>, Nodes)>,
    /// The start, as a game's first step.
    start: Vec<u64>,
    /// By order, from the least.
    biases: Vec<f32>,
    random: Rng,
    /// The hashes of the states of the minimising game being played.
    visited: HashSet<u64, std::hash::BuildHasherDefault<ahash::AHasher>>,
    /// The running sum of the odds of a turn's choices.
    sums: Vec<f32>,
    /// For each choice, its number among the children.
    children: Vec<usize>,
}

impl<'a> Player<'a> {
    pub fn new(run: &'a SearchRun<'a>, seed: u64) -> Result<Self, GaveUp> {
        let mut expander = Expander::new(run, Purpose::Guided);
        Ok(Self {
            run,
            start: [expander.start()?.state(), &[0]].concat(),
            expander,
            offers: run.traits.prefers_rollouts().then(|| (run.model(Purpose::Rollout), Nodes::new(run.traits))),
            biases: (-EXTREME_ORDER..=EXTREME_ORDER)
                .map(|order| (order as f32 / DOUBLING_ORDER as f32).exp2())
                .collect(),
            random: Rng::with_seed(seed),
            visited: HashSet::default(),
            sums: Vec::new(),
            children: Vec::new(),
        })
    }

    /// The start must be open.
    pub fn play(&mut self, policy: &Policy, game: &mut Rollout) -> Result<(), GaveUp> {
        let (run, words) = (self.run, self.run.traits.state_words);
        game.result = Rollout::WORST;
        game.choices.clear();
        game.turns.clear();
        game.steps.clone_from(&self.start);
        self.visited.clear();
        let total = loop {
            let (length, total) = (game.turns.len(), last_total(game));
            if !run.traits.maximising {
                self.visited.insert(hash(last_state(game, words)));
                if length == LONGEST_GAME || total / 2 > run.ceiling() {
                    return Ok(());
                }
            } else if length >= SUSPECT_LENGTH && length.is_power_of_two() {
                path::refuse_cycle(&game.steps(words))?;
            }
            let turn = match self.take_offer(policy, game)? {
                Some(turn) => turn,
                None => self.take_child(policy, game)?,
            };
            game.lease.cover(game.bytes())?;
            match turn {
                TurnResult::Moved(Outcome::Goal) => break last_total(game),
                TurnResult::Moved(_) if run.traits.maximising => {
                    game.result = game.result.min((true, last_total(game)))
                }
                TurnResult::Moved(_) => {}
                TurnResult::Finished(cost) => break total + cost,
                TurnResult::Failed => return Ok(()),
            }
        };
        game.result = (false, total);
        if total <= run.ceiling() { path::offer(run, game.steps(words), total, &self.expander.meter) } else { Ok(()) }
    }

    /// Draws among moves that have not been made. `None` if that gives no move.
    fn take_offer(&mut self, policy: &Policy, game: &mut Rollout) -> Result<Option<TurnResult>, GaveUp> {
        let Some((model, nodes)) = &mut self.offers else { return Ok(None) };
        nodes.truncate(0);
        nodes.push(Head::new(0, 0, Outcome::Open), last_state(game, self.run.traits.state_words));
        if !model.offer(nodes, 0)? || nodes.len() == 1 {
            return Ok(None);
        }
        let first = game.choices.len();
        game.choices.extend(
            (1..nodes.len())
                .map(|index| nodes.get(index))
                .map(|offer| Choice { slot: policy.slot(offer.tag()), bias: order_bias(&self.biases, offer) }),
        );
        self.expander.meter.charge(game.turns.len())?;
        nodes.truncate(1);
        while let Some(drawn) = draw(&mut self.random, &mut self.sums, policy, &game.choices[first..]) {
            self.expander.meter.generated += 1;
            if !model.take(nodes, 0, drawn)? {
                break;
            }
            if nodes.len() > 1 {
                return Ok(Some(record(game, first + drawn, nodes.get(1))));
            }
            game.choices[first + drawn].bias = 0.0;
        }
        game.choices.truncate(first);
        Ok(None)
    }

    /// Makes every move, and draws among the children.
    fn take_child(&mut self, policy: &Policy, game: &mut Rollout) -> Result<TurnResult, GaveUp> {
        let traits = self.run.traits;
        if let Some(cost) =
            self.expander.expand(last_state(game, traits.state_words), game.turns.len(), LIMITLESS)?.finish
        {
            return Ok(TurnResult::Finished(cost));
        }
        let child = |number| self.expander.child(number);
        let must_win = traits.unit_costs && self.expander.children().any(|child| child.outcome() == Outcome::Goal);
        let is_fresh = |child: NodeView| traits.maximising || !self.visited.contains(&hash(child.state()));
        let is_worthwhile =
            |&number: &usize| child(number).outcome() == Outcome::Goal || !must_win && is_fresh(child(number));
        self.children.clear();
        self.children.extend((0..self.expander.child_count()).filter(is_worthwhile));
        let promise = |number| (child(number).cost() + guess(traits, child(number))) as f32;
        let promises = self.children.iter().map(|&number| promise(number));
        let (low, high) =
            promises.fold((f32::MAX, f32::MIN), |(low, high), promise| (low.min(promise), high.max(promise)));
        let scale = if high > low && !traits.prefers_rollouts() { BIAS / (high - low) } else { 0.0 };
        let first = game.choices.len();
        game.choices.extend(self.children.iter().map(|&number| Choice {
            slot: policy.slot(child(number).tag()),
            bias: ((low - promise(number)) * scale).exp() * order_bias(&self.biases, child(number)),
        }));
        let Some(drawn) = draw(&mut self.random, &mut self.sums, policy, &game.choices[first..]) else {
            game.choices.truncate(first);
            return Ok(TurnResult::Failed);
        };
        let made = child(self.children[drawn]);
        if !traits.maximising {
            game.result = game.result.min((true, guess(traits, made)));
        }
        Ok(record(game, first + drawn, made))
    }
}

fn last_state(game: &Rollout, words: usize) -> &[u64] {
    &game.steps[game.steps.len() - 1 - words..][..words]
}

fn last_total(game: &Rollout) -> Cost {
    game.steps[game.steps.len() - 1] as Cost
}

#[inline]
fn order_bias(biases: &[f32], node: NodeView) -> f32 {
    biases[(node.order().clamp(-EXTREME_ORDER, EXTREME_ORDER) + EXTREME_ORDER) as usize]
}

fn record(game: &mut Rollout, choice: usize, child: NodeView) -> TurnResult {
    let total = last_total(game) + child.cost();
    game.turns.push((game.choices.len(), choice));
    game.steps.extend_from_slice(child.state());
    game.steps.push(total as u64);
    TurnResult::Moved(child.outcome())
}

/// The place of a choice drawn by its odds, unless none has any.
#[inline]
fn draw(random: &mut Rng, sums: &mut Vec<f32>, policy: &Policy, choices: &[Choice]) -> Option<usize> {
    let mut sum = 0.0;
    sums.clear();
    sums.extend(choices.iter().map(|choice| {
        sum += policy.odds(choice);
        sum
    }));
    // Above zero and at most the sum, so it falls on a choice that has odds.
    let lot = sum * (1.0 - random.f32());
    (lot > 0.0).then(|| sums.iter().filter(|&&sum| sum < lot).count())
}
