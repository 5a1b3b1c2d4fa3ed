//! Bounds on a score: what the tiles that are left could bring at best.

use super::formula::Extreme;
use super::quantities::Quantity;
use super::{Proposer, bracketed};
use crate::ir::{Expr, ExprKind, Generator, HintKind, Part, Statement, StatementKind};
use crate::lab::suggest::candidate::CandidateHint;
use crate::lab::suggest::specimen::ObservedMove;
use crate::model::Stop;

impl Proposer<'_> {
    pub(super) fn score_bounds(&mut self, stop: &Stop) -> Vec<CandidateHint> {
        let mut all = self.whole_colours();
        if self.script.bonus.is_none() {
            let counts = Vec::from_iter(self.quantities().into_iter().filter(|quantity| quantity.is_plain));
            all.extend(counts.iter().filter_map(|quantity| self.by_the_tile(quantity, stop)));
            self.shop.goes_on(stop);
        }
        all
    }

    /// Where a move scores for a group, by the script's own formula.
    fn whole_colours(&mut self) -> Vec<CandidateHint> {
        let (mut all, [c]) = (Vec::new(), self.locals(["c"]));
        let bonus = self.greatest_in_bonus().map(|most| format!(" + {most}")).unwrap_or_default();
        for rule in &self.script.rules {
            let statements = || rule.body.iter().map(|Statement { kind, .. }| kind);
            let group = statements().find_map(|kind| match kind {
                StatementKind::Choose(item, Generator::Groups { tile, .. }) => Some((item, self.tile(*tile))),
                _ => None,
            });
            let score =
                statements().find_map(|kind| if let StatementKind::Gain(score) = kind { Some(score) } else { None });
            let Some(((item, tile), score)) = group.zip(score) else { continue };
            let (worth, item) = (self.fresh(&format!("{}_score", rule.name)), &self.script.locals[item.index()].name);
            let needs = format!("function {worth}({item}: set) = {}\n", self.quote(score));
            let body = format!("sum({c} in colours({}): max({worth}({c}), 0)){bonus}", tile.name);
            let claim = "At best, each colour goes in one piece.".into();
            all.push(self.hint(HintKind::Bound, "whole_colours", &needs, &body, claim));
        }
        all
    }

    /// The greatest number written in the `bonus`, as a guess at the most that it pays.
    fn greatest_in_bonus(&self) -> Option<i64> {
        let mut most = None;
        Part::Expr(self.script.bonus.as_ref()?).walk(self.script, &mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Int(number), .. }) = part {
                most = most.max(Some(*number));
            }
            true
        });
        most
    }

    /// Where every point takes tiles, and none come back.
    fn by_the_tile(&mut self, quantity: &Quantity, stop: &Stop) -> Option<CandidateHint> {
        let (gauge, mut rates) = (self.gauge(quantity)?, Vec::new());
        for specimen in self.specimens {
            let (game, mut most) = (gauge.on(specimen), 0);
            for ObservedMove { before, after, cost } in &specimen.moves {
                stop.check().ok()?;
                let fall = Some(gauge.read(&game, before, stop)? - gauge.read(&game, after, stop)?)
                    .filter(|&fall| fall >= 0)?;
                if *cost < 0 {
                    most = most.max((fall - cost - 1).checked_div(fall)?);
                }
            }
            rates.extend((most > 0).then_some((specimen, most)));
        }
        let rate = self.formula(&rates, Extreme::Most)?;
        let body = if rate == "1" { quantity.text.clone() } else { format!("{rate} * {}", bracketed(&quantity.text)) };
        let claim = format!("A move scores at most {rate} for each step by which it lowers {}.", quantity.meaning);
        Some(self.hint(HintKind::Bound, &quantity.name, "", &body, claim))
    }
}
