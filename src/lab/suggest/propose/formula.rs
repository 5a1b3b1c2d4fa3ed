//! Explaining a number that was observed on each level, so that a hint holds no constant of one level.

use super::Proposer;
use crate::lab::suggest::specimen::Specimen;
use crate::reference::{Game, Value};

/// A formula must be met exactly on so many levels, and on one in so many. A number that the rules fix is met again and
/// again, but one that levels fix is not.
const LEAST_MEETINGS: usize = 3;
const ONE_IN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extreme {
    Most,
    Least,
}

type Explanation = (String, Box<dyn Fn(&Game) -> i64>);

impl Proposer<'_> {
    /// A number, a constant of the script or a measure of the board that no level's figure goes beyond, and that most meet.
    pub(super) fn formula(&self, figures: &[(&Specimen, i64)], extreme: Extreme) -> Option<String> {
        let all = figures.iter().map(|&(_, figure)| figure);
        let number = if extreme == Extreme::Most { all.max() } else { all.min() }?;
        let mut formulas: Vec<Explanation> = vec![(number.to_string(), Box::new(move |_| number))];
        for (place, constant) in self.script.constants.iter().enumerate().filter(|(_, constant)| constant.settable) {
            let value = move |game: &Game| if let Value::Int(value) = game.constants[place] { value } else { 0 };
            formulas.push((constant.name.clone(), Box::new(value)));
        }
        formulas.extend::<[Explanation; 4]>([
            ("rows".into(), Box::new(|game| game.rows as i64)),
            ("columns".into(), Box::new(|game| game.columns as i64)),
            ("max(rows, columns)".into(), Box::new(|game| game.rows.max(game.columns) as i64)),
            ("(rows + columns - 1)".into(), Box::new(|game| (game.rows + game.columns - 1) as i64)),
        ]);
        let meetings = |(_, formula): &Explanation| {
            let holds = |&(specimen, figure): &(&Specimen, i64)| match extreme {
                Extreme::Most => figure <= formula(&specimen.game),
                Extreme::Least => figure >= formula(&specimen.game),
            };
            let met = figures.iter().filter(|(specimen, figure)| *figure == formula(&specimen.game)).count();
            if figures.iter().all(holds) { met } else { 0 }
        };
        // The last of equals wins, and that is to be the plain number.
        let best = formulas.into_iter().rev().max_by_key(meetings)?;
        let is_always_one = number == 1 && extreme == Extreme::Most;
        (is_always_one || meetings(&best) >= LEAST_MEETINGS.max(figures.len() / ONE_IN)).then_some(best.0)
    }
}
