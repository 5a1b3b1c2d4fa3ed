//! Pieces that must reach places: how many moves that takes a lone piece, and from which cells it never comes back.

use std::collections::BTreeSet;

use super::Proposer;
use super::quantities::Quantity;
use crate::ir::{DirectionId, HintKind, Tile};
use crate::lab::suggest::candidate::CandidateHint;
use crate::reference::State;

/// One guess at how a tile gets to the places of which the goal speaks.
struct Journey<'a> {
    tile: &'a Tile,
    places: &'a str,
    /// `push`, `step` or `slide`.
    stride: &'static str,
    directions: String,
}

impl<'a> Proposer<'a> {
    pub(super) fn distances(&mut self) -> Vec<Quantity> {
        let [from, to, reached, n, more, c, p] = self.locals(["from", "to", "reached", "n", "more", "c", "p"]);
        let mut all = Vec::new();
        for journey in self.journeys() {
            let (Journey { tile: Tile { name, .. }, places, stride, .. }, (open, earlier)) =
                (&journey, self.step_back(&journey, &reached));
            for is_matched in [false, true].into_iter().take(self.most_cells(journey.tile).clamp(1, 2)) {
                let function =
                    self.fresh(&format!("{name}_{stride}_{}", if is_matched { "count_to" } else { "count" }));
                let (parameter, end) =
                    if is_matched { (format!(", {to}: cell"), &*to) } else { (String::new(), *places) };
                let needs = format!(
                    "function {function}({from}: cell{parameter}) {{\n    {open}\n    var {reached}: set = {end}\n    \
                     for {n} in 0..size(board) {{\n        if {from} in {reached} {{ return {n} }}\n        \
                     let {more} = {earlier} - {reached}\n        if none({more}) {{ break }}\n        \
                     {reached} += {more}\n    }}\n    return far\n}}\n"
                );
                let (word, text, which) = match is_matched {
                    true => (
                        "matching",
                        format!("matching({c} in {name}, {p} in {places}: {function}({c}, {p}))"),
                        "its own",
                    ),
                    false => ("distance", format!("sum({c} in {name}: {function}({c}))"), "the nearest"),
                };
                let meaning = format!("the {stride} count from each `{name}` to {which} `{places}`");
                all.push(Quantity { name: format!("{name}_{stride}_{word}"), needs, text, meaning, is_plain: false });
            }
        }
        all
    }

    pub(super) fn dead_cells(&mut self) -> Vec<CandidateHint> {
        let ([live, more], mut all) = (self.locals(["live", "more"]), Vec::new());
        for journey in self.journeys().into_iter().filter(|journey| journey.stride != "slide") {
            let (Journey { tile: Tile { name, .. }, places, stride, .. }, (open, earlier)) =
                (&journey, self.step_back(&journey, &live));
            let function = self.fresh(&format!("{name}_live_cells"));
            let needs = format!(
                "function {function}() {{\n    {open}\n    var {live}: set = {places}\n    while true {{\n        \
                 let {more} = {earlier} - {live}\n        if none({more}) {{ return {live} }}\n        \
                 {live} += {more}\n    }}\n}}\n"
            );
            let claim = format!("From some cells, no {stride} after {stride} brings a `{name}` back to a `{places}`.");
            let body = format!("any({name} - {function}())");
            all.push(self.hint(HintKind::Prune, &format!("{name}_dead_cells"), &needs, &body, claim));
        }
        all
    }

    fn journeys(&self) -> Vec<Journey<'a>> {
        let mut all = Vec::new();
        for tile in self.moving_tiles().into_iter().filter(|tile| self.goal_names(tile)) {
            let Some((directions, goes_far)) = self.ways(tile) else { continue };
            for places in self.goal_places() {
                let strides = ["push", "step", "slide"].into_iter().take(2 + usize::from(goes_far));
                all.extend(strides.map(|stride| Journey { tile, places, stride, directions: directions.clone() }));
            }
        }
        all
    }

    /// A statement that names the cells in which a piece can be, and the cells from which one stride leads into `set`.
    fn step_back(&self, journey: &Journey, set: &str) -> (String, String) {
        let [open, d] = self.locals(["open", "d"]);
        let is_wall = |tile: &&Tile| tile.layer == journey.tile.layer && self.is_fixed(tile) && self.is_declared(tile);
        let walls: String = self.script.tiles.iter().filter(is_wall).map(|wall| format!(" - {}", wall.name)).collect();
        let cells = match journey.stride {
            // Whatever pushes has to stand behind.
            "push" => format!("back({set}, {d}) & {open} & next({open}, {d})"),
            "step" => format!("back({set}, {d}) & {open}"),
            _ => format!("ray({set}, opposite({d}), {open})"),
        };
        (format!("let {open} = board{walls}"), format!("union({d} in {}: {cells})", journey.directions))
    }

    /// The list of the directions in which a lone piece was seen to go, and whether it ever went more than a step.
    pub(super) fn ways(&self, tile: &Tile) -> Option<(String, bool)> {
        let (built_in, all) = (DirectionId::BUILT_IN.len(), self.script.directions.len());
        let (mut seen, mut goes_far) = (BTreeSet::new(), false);
        let holds = |state: &State, cell: usize| tile.colours.contains(&state.layers[tile.layer.index()][cell]);
        for specimen in self.specimens {
            let (game, area) = (&specimen.game, specimen.area());
            let only = |here: &State, there: &State| {
                let mut cells = (0..area).filter(|&cell| holds(here, cell) && !holds(there, cell));
                cells.next().filter(|_| cells.next().is_none())
            };
            for observed in &specimen.moves {
                let ends = only(&observed.before, &observed.after).zip(only(&observed.after, &observed.before));
                let Some((from, to)) = ends else { continue };
                // A script that declares directions moves by those.
                let way = (built_in..all).chain(0..built_in).find_map(|id| {
                    let line = std::iter::successors(Some(from), |&cell| game.step(cell, DirectionId(id as u16)));
                    line.take(game.rows.max(game.columns)).position(|cell| cell == to).map(|steps| (id, steps))
                });
                seen.extend(way.map(|(id, _)| id));
                goes_far |= way.is_some_and(|(_, steps)| steps > 1);
            }
        }
        let names = Vec::from_iter(seen.iter().map(|&id| self.script.directions[id].name.as_str()));
        let list = match names[..] {
            [] => return None,
            ["up", "down", "left", "right"] => "orthogonal".into(),
            _ if seen.iter().copied().eq(0..built_in) => "around".into(),
            _ => format!("[{}]", names.join(", ")),
        };
        Some((list, goes_far))
    }
}
