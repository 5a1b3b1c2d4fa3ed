//! Counting: if a solution must bring a number down, and a move does only so much of that, it takes so many moves.

use super::formula::Extreme;
use super::quantities::{Gauge, Quantity};
use super::{Proposer, bracketed};
use crate::ir::{ColourId, HintKind, Objective, Part, Statement, StatementKind, Tile};
use crate::lab::suggest::candidate::CandidateHint;
use crate::lab::suggest::specimen::{ObservedMove, Specimen};
use crate::model::Stop;
use crate::reference::State;

impl<'a> Proposer<'a> {
    pub(super) fn counting_bounds(&mut self, stop: &Stop) -> Vec<CandidateHint> {
        let (quantities, mut all) = (self.quantities(), Vec::new());
        for (turn, quantity) in quantities.iter().enumerate() {
            let stop = stop.share(4.0 / (quantities.len() - turn) as f64);
            all.extend(self.counting_bound(quantity, &stop));
            self.shop.goes_on(&stop);
        }
        all
    }

    fn counting_bound(&mut self, quantity: &Quantity, stop: &Stop) -> Option<CandidateHint> {
        let gauge = self.gauge(quantity)?;
        // Anything at the end but always nothing, or always one, would be a fact about some level.
        let mut left = None;
        for specimen in self.specimens {
            let game = gauge.on(specimen);
            for end in &specimen.ends {
                let here = gauge.read(&game, end, stop)?.max(0);
                (here <= 1 && *left.get_or_insert(here) == here).then_some(())?;
            }
        }
        let left = left.unwrap_or(0);
        let rates = self.rates(&gauge, quantity.is_plain, stop)?;
        let steady = self.formula(&rates, Extreme::Most).filter(|_| !self.has_cascades());
        // What the given levels alone suggest is tempting, so it is worth a counterexample.
        let naive =
            rates.iter().filter(|(specimen, _)| specimen.is_given() && quantity.is_plain).map(|rate| rate.1).max();
        let rate = steady.clone().or(naive.map(|rate| rate.to_string()))?;

        let text = &quantity.text;
        let body = match rate.parse::<i64>().map(|rate| (rate, rate - 1 - left)) {
            Ok((1, 0)) => text.clone(),
            Ok((1, _)) => format!("{text} - {left}"),
            Ok((_, 0)) => format!("{} / {rate}", bracketed(text)),
            Ok((_, more)) => format!("({text} + {more}) / {rate}"),
            Err(_) => format!("({text} + {rate} - {}) / {rate}", left + 1),
        };
        let step = if self.script.objective == Objective::FewestMoves { "A move" } else { "A cost of 1" };
        let claim = format!("{step} lowers {} by at most {rate}, and a solution leaves {left}.", quantity.meaning);
        let hint = self.hint(HintKind::Bound, &quantity.name, &quantity.needs, &body, claim);
        Some(CandidateHint {
            doubt: steady.is_none().then(|| "how much one move can do depends on the level".into()),
            ..hint
        })
    }

    /// For each level on which the quantity falls, its greatest fall for a cost of 1. `None` if it can fall for free.
    fn rates(&self, gauge: &Gauge, is_plain: bool, stop: &Stop) -> Option<Vec<(&'a Specimen, i64)>> {
        let mut rates = Vec::new();
        for specimen in self.specimens {
            let (game, mut most) = (gauge.on(specimen), 0);
            for ObservedMove { before, after, cost } in &specimen.moves {
                stop.check().ok()?;
                let fall = gauge.read(&game, before, stop)? - gauge.read(&game, after, stop)?;
                if fall > 0 {
                    most = most.max((fall + cost - 1).checked_div(*cost).filter(|&rate| is_plain || rate == 1)?);
                }
            }
            rates.extend((most > 0).then_some((specimen, most)));
        }
        Some(rates)
    }

    /// Whether a move may go on taking tiles until the board is quiet. No sample shows the most that it can do.
    fn has_cascades(&self) -> bool {
        let puts = |part| matches!(part, Part::Statement(Statement { kind: StatementKind::Put { .. }, .. }));
        let is_cascade = |part| match part {
            Part::Statement(Statement {
                kind: StatementKind::Settle(body) | StatementKind::While(_, body), ..
            }) => Part::Block(body).any(self.script, puts),
            _ => false,
        };
        self.moves().any(|root| root.any(self.script, is_cascade))
    }

    /// If tiles go only several of a colour at a time, and all must go, a colour with fewer is there for good.
    pub(super) fn stranded_colours(&mut self) -> Vec<CandidateHint> {
        let mut all = Vec::new();
        for tile in self.moving_tiles() {
            let name = &tile.name;
            let must_go = self.goal_gaps().contains(&format!("size({name})"));
            let least = self.specimens.iter().filter_map(|specimen| Some((specimen, least_taken(tile, specimen)?)));
            let least = must_go.then(|| self.formula(&Vec::from_iter(least), Extreme::Least)).flatten();
            if let Some(least) = least.filter(|least| least != "1") {
                let [c] = self.locals(["c"]);
                let body = format!("any({c} in colours({name}): size({c}) < {least})");
                let claim = format!("Tiles of one colour go at least {least} at a time, so fewer can never go.");
                all.push(self.hint(HintKind::Prune, &format!("{name}_stranded"), "", &body, claim));
            }
        }
        all
    }
}

/// The fewest tiles of one colour that a move was seen to take.
fn least_taken(tile: &Tile, specimen: &Specimen) -> Option<i64> {
    let layer = tile.layer.index();
    let count =
        |state: &State, colour: &ColourId| state.layers[layer].iter().filter(|held| *held == colour).count() as i64;
    let colours = Vec::from_iter(tile.colours.iter().filter(|colour| count(&specimen.game.start, colour) > 0));
    let taken = specimen.moves.iter().flat_map(|observed| {
        colours.iter().map(|colour| count(&observed.before, colour) - count(&observed.after, colour))
    });
    taken.filter(|&taken| taken > 0).min()
}
