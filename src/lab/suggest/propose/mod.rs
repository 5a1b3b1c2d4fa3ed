//! Writing candidates, from a script's declarations and from observed moves. Only the audit decides what is true.

mod abstractions;
mod commutes;
mod counting;
mod formula;
mod goal;
mod quantities;
mod scoring;
mod symmetries;
mod travel;

use std::collections::HashSet;

use super::candidate::CandidateHint;
use super::specimen::Specimen;
use super::workshop::Workshop;
use crate::ir::{ColourId, Expr, Hint, HintKind, Objective, Part, Script, Tile, TileId};
use crate::model::Stop;
use crate::reference::State;

/// The most tiles that hints are proposed for.
const MOST_TILES: usize = 8;

pub(super) struct Proposer<'a> {
    shop: &'a Workshop<'a>,
    script: &'a Script,
    specimens: &'a [Specimen],
    /// Of hints and of calls.
    taken: HashSet<String>,
}

impl<'a> Proposer<'a> {
    pub fn new(shop: &'a Workshop<'a>, specimens: &'a [Specimen]) -> Self {
        let script = &*shop.lab.puzzle.script;
        let mut taken: HashSet<String> = script.hints.iter().map(|hint| hint.name.clone()).collect();
        for source in &script.sources {
            let words = source.text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let calls = words.windows(2).filter(|pair| matches!(pair[0], "function" | "procedure" | "abstraction"));
            taken.extend(calls.map(|pair| pair[1].to_owned()));
        }
        Self { shop, script, specimens, taken }
    }

    /// The simplest come first, and win ties. One that does not compile, as where the script gives a built-in name
    /// another meaning, is left out.
    pub fn candidates(&mut self, stop: &Stop) -> Vec<CandidateHint> {
        let mut all = self.symmetries();
        all.extend(self.stranded_colours());
        all.extend(self.dead_cells());
        if self.script.objective == Objective::BestScore {
            all.extend(self.score_bounds(stop));
        } else {
            all.extend(self.counting_bounds(stop));
        }

        all.extend(self.commutes());
        if self.script.objective != Objective::BestScore {
            all.extend(self.abstractions());
        }
        let shop = self.shop;
        all.retain(|hint| !self.is_in_script(hint) && shop.goes_on(&shop.stop) && shop.lab_with([&*hint.text]).is_ok());
        all
    }

    /// Measuring would not show this of a hint that is switched off.
    fn is_in_script(&self, candidate: &CandidateHint) -> bool {
        let claim = |line: &str| Some(line.split_once('=')?.1.split('#').next()?.replace(char::is_whitespace, ""));
        let is_same = |hint: &Hint| {
            let (source, span) = self.script.locate(hint.span);
            let line = source.text.get(span.end as usize..).and_then(|rest| rest.lines().next());
            hint.kind() == candidate.kind && line.and_then(claim) == claim(candidate.line())
        };
        self.script.hints.iter().any(is_same)
    }

    fn hint(&mut self, kind: HintKind, name: &str, needs: &str, body: &str, claim: String) -> CandidateHint {
        CandidateHint::new(kind, self.fresh(name), needs, body, claim)
    }

    /// A name for a hint, a call or a constant that nothing else has.
    fn fresh(&mut self, wish: &str) -> String {
        let name = numbered(wish, |name| !self.taken.contains(name) && !self.is_value(name));
        self.taken.insert(name.clone());
        name
    }

    /// Names for locals, which hide none of the script's values.
    fn locals<const N: usize>(&self, wishes: [&str; N]) -> [String; N] {
        wishes.map(|wish| numbered(wish, |name| !self.is_value(name)))
    }

    fn is_value(&self, name: &str) -> bool {
        let script = self.script;
        script.tiles.iter().any(|tile| tile.name == name)
            || script.constants.iter().any(|constant| constant.name == name)
            || script.variables.iter().any(|variable| variable.name == name)
            || script.directions.iter().any(|direction| direction.name == name)
    }

    /// An expression as the author wrote it.
    fn quote(&self, expr: &Expr) -> &'a str {
        let (source, span) = self.script.locate(expr.span);
        source.text.get(span.start as usize..span.end as usize).unwrap_or_default().trim()
    }

    fn is_fixed(&self, tile: &Tile) -> bool {
        tile.colours.iter().any(|colour| self.script.colours[colour.index()].fixed)
    }

    /// Whether it is no mere name for other tiles.
    fn is_declared(&self, tile: &Tile) -> bool {
        let owner = tile.colours.first().and_then(|colour| self.script.colours[colour.index()].tile);
        owner.is_some_and(|owner| self.script.tiles[owner.index()].name == tile.name)
    }

    /// The tiles that moves can change, and that some level has.
    fn moving_tiles(&self) -> Vec<&'a Tile> {
        let has = |tile: &Tile, specimen: &Specimen| {
            let later = specimen.moves.iter().take(1).map(|observed| &observed.after);
            later.chain([&specimen.game.start]).any(|state| count(tile, state) > 0)
        };
        let is_there = |tile: &&Tile| !self.is_fixed(tile) && self.specimens.iter().any(|specimen| has(tile, specimen));
        self.script.tiles.iter().filter(is_there).take(MOST_TILES).collect()
    }

    fn tile(&self, id: TileId) -> &'a Tile {
        &self.script.tiles[id.index()]
    }

    /// Whether no move has been seen to add or take one.
    fn is_conserved(&self, tile: &Tile) -> bool {
        let mut moves = self.specimens.iter().flat_map(|specimen| &specimen.moves);
        moves.all(|observed| count(tile, &observed.before) == count(tile, &observed.after))
    }

    /// The most that any given level starts with.
    fn most_cells(&self, tile: &Tile) -> usize {
        self.given().map(|specimen| count(tile, &specimen.game.start)).max().unwrap_or(0)
    }

    /// Those of a tile that some given level starts with.
    fn colours_in_use(&self, tile: &Tile) -> Vec<ColourId> {
        let is_used = |colour: &&ColourId| {
            self.given().any(|specimen| specimen.game.start.layers[tile.layer.index()].contains(colour))
        };
        tile.colours.iter().filter(is_used).copied().collect()
    }

    fn given(&self) -> impl Iterator<Item = &'a Specimen> + use<'a> {
        self.specimens.iter().filter(|specimen| specimen.is_given())
    }

    fn moves(&self) -> impl Iterator<Item = Part<'a>> + use<'a> {
        self.script.rules.iter().map(|rule| Part::Block(&rule.body))
    }
}

/// The first of `wish`, `wish_2` and so on that is free.
fn numbered(wish: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut names = [wish.to_owned()].into_iter().chain((2..).map(|number| format!("{wish}_{number}")));
    names.find(|name| is_free(name)).expect("there is no last number")
}

fn count(tile: &Tile, state: &State) -> usize {
    state.layers[tile.layer.index()].iter().filter(|colour| tile.colours.binary_search(colour).is_ok()).count()
}

/// An expression that can stand beside any operator.
fn bracketed(text: &str) -> String {
    let mut depth = 0;
    let is_bare = text.chars().all(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth > 0 || letter.is_ascii_alphanumeric() || matches!(letter, '_' | ')')
    });
    if is_bare { text.into() } else { format!("({text})") }
}
