//! Simpler puzzles under the script's own moves: with a few of the pieces, or with most colours alike.

use super::Proposer;
use crate::ir::{ColourId, HintKind, Tile};
use crate::lab::suggest::candidate::CandidateHint;

/// The placings of one part's pieces. A search earns a table of this size within a fraction of a second.
const MOST_PLACINGS: f64 = 70_000.0;
const MOST_PARTS: usize = 6;

impl Proposer<'_> {
    pub(super) fn abstractions(&mut self) -> Vec<CandidateHint> {
        let tiles = Vec::from_iter(self.moving_tiles().into_iter().filter(|tile| self.is_declared(tile)));
        let mut all = Vec::from_iter(self.essentials(&tiles));
        for &tile in &tiles {
            let (colours, is_conserved) = (self.colours_in_use(tile), self.is_conserved(tile));
            // Cells that never move singly are one large piece.
            if is_conserved && colours.len() == 1 && self.most_cells(tile) > 1 && self.ways(tile).is_some() {
                all.extend(self.few_alike(tile));
            }
            if is_conserved && colours.len() > 2 {
                all.extend(self.by_colour(tile, &colours, false));
            }
            if colours.len() > 2 {
                all.extend(self.by_colour(tile, &colours, true));
            }
        }
        all.into_iter().map(|hint| CandidateHint { has_tables: true, ..hint }).collect()
    }

    /// The declaration, under a name that is returned first.
    fn declare(&mut self, wish: &str, parameters: &str, lines: impl IntoIterator<Item = String>) -> (String, String) {
        let (name, body) =
            (self.fresh(wish), lines.into_iter().map(|line| format!("    {line}\n")).collect::<String>());
        let text = format!("abstraction {name}{parameters} {{\n{body}}}\n");
        (name, text)
    }

    fn removal(&self, tile: &Tile, spared: &str) -> String {
        match tile.layer.index() {
            0 => format!("remove {}{spared}", tile.name),
            layer => format!("remove {}{spared} from {}", tile.name, self.script.layers[layer].name),
        }
    }

    /// Without the crowds of which the goal does not speak. A single tile may well be the player.
    fn essentials(&mut self, tiles: &[&Tile]) -> Option<CandidateHint> {
        let is_bystander = |tile: &&&Tile| !self.goal_names(tile) && self.most_cells(tile) > 1;
        let gone = Vec::from_iter(tiles.iter().filter(is_bystander));
        let first = gone.first().filter(|_| gone.len() < tiles.len())?;
        let lines = Vec::from_iter(gone.iter().map(|tile| self.removal(tile, "")));
        let (name, needs) = self.declare(&format!("without_{}", first.name), "", lines);
        let names = Vec::from_iter(gone.iter().map(|tile| format!("`{}`", tile.name))).join(" and ");
        let claim = format!("The puzzle is no harder without {names}.");
        Some(self.hint(HintKind::Bound, &format!("no_{}", first.name), &needs, &format!("{name}()"), claim))
    }

    /// Of pieces that are all alike: each alone, and each pair.
    fn few_alike(&mut self, tile: &Tile) -> Vec<CandidateHint> {
        let ([kept, a, b], name) = (self.locals(["kept", "a", "b"]), &tile.name);
        let goal = self.goal_for_some(tile, None).map(|goal| format!("goal {goal}"));
        let (parameters, removal) = (format!("({kept}: set)"), self.removal(tile, &format!(" - {kept}")));
        let lines = |charge: Option<String>| [removal.clone()].into_iter().chain(charge).chain(goal.clone());

        let (alone, needs) = self.declare(&format!("{name}_alone"), &parameters, lines(Some(format!("charge {name}"))));
        let claim = format!("Each `{name}` takes at least the moves of its own that it would take alone.");
        let body = format!("sum({a} in {name}: {alone}({a}))");
        let mut all = vec![self.hint(HintKind::Bound, &format!("{name}_singles"), &needs, &body, claim)];

        let (alone, needs) = self.declare(&format!("lone_{name}"), &parameters, lines(None));
        let claim = format!("A `{name}` that could not reach the goal alone cannot among the others.");
        let body = format!("any({a} in {name}: {alone}({a}) == far)");
        all.push(self.hint(HintKind::Prune, &format!("{name}_lost"), &needs, &body, claim));

        if self.most_cells(tile) > 2 {
            let (pair, needs) = self.declare(&format!("{name}_pair"), &parameters, lines(None));
            let claim = format!("The puzzle is no harder with only two of `{name}`.");
            let body = format!("max({a} in {name}, {b} in {name} where {a} != {b}: {pair}({a} + {b}) else 0)");
            all.push(self.hint(HintKind::Bound, &format!("{name}_pairs"), &needs, &body, claim));
        }
        all
    }

    /// The colours in parts, with the others gone or made alike: the sum where each pays for its own moves, and the most.
    fn by_colour(&mut self, tile: &Tile, colours: &[ColourId], merges: bool) -> Vec<CandidateHint> {
        let ([kept, c], name) = (self.locals(["kept", "c"]), &tile.name);
        let area = self.given().map(|specimen| specimen.area()).min().unwrap_or(0).max(2) as f64;
        let size = (MOST_PLACINGS.log(area) as usize).min(colours.len() / 2).max(1);
        let glyph = |colour: &ColourId| {
            let letters = self.script.colours[colour.index()].glyph.chars();
            let escape = |letter| "\"\\{}".contains(letter).then_some('\\').into_iter().chain([letter]);
            format!("\"{}\"", letters.flat_map(escape).collect::<String>())
        };
        let list = |part: &[ColourId]| format!("[{}]", Vec::from_iter(part.iter().map(glyph)).join(", "));
        let parts = Vec::from_iter(colours.chunks(size).take(MOST_PARTS).map(list));
        let layer = &self.script.layers[tile.layer.index()].name;
        let parameters = format!(
            "({kept}: list of colour{})",
            if tile.layer.index() == 0 { String::new() } else { format!(" on {layer}") }
        );
        let is_alone =
            self.moving_tiles().iter().all(|other| other.layer != tile.layer || other.colours == tile.colours);
        let (word, others, statement) = match merges {
            true => ("merged", "all alike", format!("forget {name} except {kept}")),
            false if is_alone => ("part", "gone", format!("keep {kept}")),
            false => ("part", "gone", self.removal(tile, &format!(" - union({c} in {kept}: {c})"))),
        };
        let goal = self.goal_for_some(tile, merges.then_some(&kept)).map(|goal| format!("goal {goal}"));
        let mut all = Vec::new();
        for adds_up in [true, false] {
            let lines =
                [statement.clone()].into_iter().chain(adds_up.then(|| format!("charge {kept}"))).chain(goal.clone());
            let (call, needs) =
                self.declare(&format!("{name}_{word}{}", if adds_up { "_moves" } else { "" }), &parameters, lines);
            let calls = parts.iter().map(|part| format!("{call}({part})"));
            let body = calls.reduce(|a, b| if adds_up { format!("{a} + {b}") } else { format!("max({a}, {b})") });
            let (total, claim) = match adds_up {
                true => (
                    "sum",
                    format!("Each part of `{name}` takes at least its own moves with the other colours {others}."),
                ),
                false => {
                    ("max", format!("The puzzle is no harder with a few colours of `{name}`, and the others {others}."))
                }
            };
            let hint =
                self.hint(HintKind::Bound, &format!("{name}_{word}_{total}"), &needs, &body.unwrap_or_default(), claim);
            all.push(CandidateHint { is_long_shot: adds_up, ..hint });
        }
        all
    }
}
