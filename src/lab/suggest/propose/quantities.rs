//! Numbers that a solution may have to bring down, and their values in observed states.

use std::sync::Arc;

use super::Proposer;
use crate::ir::{Expr, Script};
use crate::lab::suggest::specimen::Specimen;
use crate::model::Stop;
use crate::reference::{Game, State, Value};

pub(super) struct Quantity {
    /// For its hint.
    pub name: String,
    /// The functions that it calls.
    pub needs: String,
    pub text: String,
    /// In words.
    pub meaning: String,
    /// It counts cells, of which the rules may change any number at once. Other quantities depend on how tiles lie, and
    /// a sample tells little of their worst case, unless that is one step.
    pub is_plain: bool,
}

/// A quantity as the reference evaluator sees it.
pub(super) struct Gauge {
    script: Arc<Script>,
    expr: Expr,
}

impl Gauge {
    pub fn on(&self, specimen: &Specimen) -> Game {
        specimen.game.with_script(self.script.clone())
    }

    pub fn read(&self, game: &Game, state: &State, stop: &Stop) -> Option<i64> {
        if let Value::Int(number) = game.evaluate(&self.expr, state, &[], stop).ok()? { Some(number) } else { None }
    }
}

impl Proposer<'_> {
    pub(super) fn quantities(&mut self) -> Vec<Quantity> {
        let [c, g] = self.locals(["c", "g"]);
        let mut all: Vec<Quantity> = Vec::new();
        let mut add = |name: String, text: String, meaning: String, is_plain| {
            if all.iter().all(|other| other.text != text) {
                all.push(Quantity { name, needs: String::new(), text, meaning, is_plain });
            }
        };
        for tile in self.moving_tiles().into_iter().filter(|tile| self.goal_names(tile)) {
            let name = &tile.name;
            add(format!("{name}_left"), format!("size({name})"), format!("the number of `{name}` tiles"), true);
            // How the tiles lie in the end may be up to each level.
            if tile.colours.len() == 1 || self.goal_has_picture() {
                continue;
            }
            let colours = format!("{c} in colours({name})");
            let meaning = format!("the number of colours of `{name}`");
            add(format!("{name}_colours"), format!("count({colours})"), meaning, false);
            let text = format!("count({g} in groups({name}, orthogonal)) - count({colours})");
            add(format!("{name}_groups"), text, "the number of groups beyond one for each colour".into(), false);
            for (direction, way) in [("down", "upright"), ("right", "level")] {
                let text = format!("sum({colours}: size({c} - next({c}, {direction})) - 1)");
                add(
                    format!("{name}_runs"),
                    text,
                    format!("the number of {way} runs beyond one for each colour"),
                    false,
                );
            }
            for (lines, edge, direction) in [("columns", "row_cells(1)", "right"), ("rows", "column_cells(1)", "down")]
            {
                let band = format!("{lines}_of({c})");
                let text = format!("sum({colours}: size({edge} & {band} - next({band}, {direction})))");
                let meaning = format!("the number of bands of neighbouring {lines} that hold a colour");
                add(format!("{name}_bands"), text, meaning, false);
            }
        }
        for gap in self.goal_gaps() {
            add("to_goal".into(), gap, "this measure of what the goal still lacks".into(), true);
        }
        all.extend(self.distances());
        all
    }

    pub(super) fn gauge(&mut self, quantity: &Quantity) -> Option<Gauge> {
        let probe = format!("{}estimate {} = {}", quantity.needs, self.fresh("gauge"), quantity.text);
        let script = self.shop.lab_with([&*probe]).ok()?.puzzle.script;
        // The levels are loaded already, so there can be no further constant.
        let expr =
            script.hints.last()?.expr().filter(|_| script.constants.len() == self.script.constants.len())?.clone();
        Some(Gauge { script, expr })
    }
}
