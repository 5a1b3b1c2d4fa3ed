//! Symmetries of the board, and interchangeable colours, columns and rows.

use super::Proposer;
use crate::ir::{Builtin, Expr, ExprKind, HintKind, Part, Tile, Type};
use crate::lab::suggest::candidate::CandidateHint;

/// Each transform, its hint's name, and what it does to the board. Each is audited alone, since a level that allows only
/// some of a list would pass the whole list.
const TRANSFORMS: [(&str, &str, &str); 5] = [
    ("mirror", "mirrored", "Swapping left and right"),
    ("flip", "flipped", "Swapping top and bottom"),
    ("transpose", "transposed", "Swapping rows for columns"),
    ("rotate", "rotated", "A quarter turn of the board"),
    ("half_turn", "half_turned", "A half turn of the board"),
];

impl Proposer<'_> {
    pub(super) fn symmetries(&mut self) -> Vec<CandidateHint> {
        let mut all = Vec::new();
        for tile in self.moving_tiles().into_iter().filter(|tile| tile.colours.len() > 1) {
            let name = &tile.name;
            let claim = format!("Exchanging the colours of `{name}` changes no value.");
            let hint =
                self.hint(HintKind::Symmetry, &format!("{name}_alike"), "", &format!("interchange {name}"), claim);
            let doubt = self.tells_apart(tile).then(|| "the rules single some of these colours out".into());
            all.push(CandidateHint { doubt, ..hint });
        }
        for (place, (transform, name, action)) in TRANSFORMS.into_iter().enumerate() {
            let hint = self.hint(HintKind::Symmetry, name, "", transform, format!("{action} changes no value."));
            all.push(CandidateHint { is_long_shot: place > 1, ..hint });
        }
        for (lines, line) in [("columns", "column"), ("rows", "row")] {
            // The first or the last is often special, as a source or a goal.
            let ranges = [
                (0, String::new(), String::new()),
                (1, format!(" 2..{lines}"), format!(", the first {line} apart,")),
                (1, format!(" 1..{lines} - 1"), format!(", the last {line} apart,")),
            ];
            for (spared, range, but) in ranges {
                let (name, body) = (if spared == 0 { "" } else { "other_" }, format!("interchange {lines}{range}"));
                let claim = format!("Exchanging whole {lines}{but} changes no value.");
                let hint = self.hint(HintKind::Symmetry, &format!("{name}{lines}_alike"), "", &body, claim);
                // Exchanging two lines is only a reflection.
                let least_size = if lines == "columns" { (3 + spared, 0) } else { (0, 3 + spared) };
                all.push(CandidateHint { least_size, is_long_shot: true, ..hint });
            }
        }
        all
    }

    /// Whether the rules name or number the colours. An audit exchanges only those that its levels have.
    fn tells_apart(&self, tile: &Tile) -> bool {
        let script = self.script;
        let splits = |other: &Tile| {
            let shared = tile.colours.iter().filter(|colour| other.colours.contains(colour)).count();
            shared > 0 && shared < tile.colours.len()
        };
        let ends = [&script.goal, &script.loss, &script.bonus].into_iter().flatten().map(Part::Expr);
        let mut found = false;
        for root in self.moves().chain(ends) {
            root.walk(script, &mut |part| {
                found |= part.tile().is_some_and(|other| splits(self.tile(other)));
                match part {
                    Part::Expr(Expr { kind: ExprKind::Colour(colour), .. }) => found |= tile.colours.contains(colour),
                    Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Number, colour), .. }) => {
                        found |= colour[0].ty == Type::Colour(tile.layer);
                    }
                    // A palette names all the colours alike.
                    Part::Expr(Expr { kind: ExprKind::List(items), .. }) => {
                        let is_own = |item: &&Expr| matches!(item.kind, ExprKind::Colour(colour) if tile.colours.contains(&colour));
                        return items.iter().filter(is_own).count() < tile.colours.len();
                    }
                    _ => {}
                }
                !found
            });
        }
        found
    }

    /// Takes out the transforms that have passed alone, if there are several, and gives one hint for them all.
    pub fn join_reflections(&mut self, candidates: &mut Vec<CandidateHint>) -> Option<CandidateHint> {
        let is_for = |hint: &CandidateHint, transform: &str| {
            hint.kind == HintKind::Symmetry && hint.has_passed() && hint.text.ends_with(&format!("= {transform}"))
        };
        let passed = TRANSFORMS.map(|(transform, ..)| transform);
        let passed = Vec::from_iter(
            passed.into_iter().filter(|transform| candidates.iter().any(|hint| is_for(hint, transform))),
        );
        if passed.len() < 2 {
            return None;
        }
        candidates.retain(|hint| !passed.iter().any(|transform| is_for(hint, transform)));
        let has = |transform| passed.contains(&transform);
        let is_implied = |transform: &str| match transform {
            "rotate" => has("transpose") && (has("mirror") || has("flip")),
            "half_turn" => has("rotate") || has("mirror") && has("flip"),
            _ => false,
        };
        let body = Vec::from_iter(passed.iter().copied().filter(|transform| !is_implied(transform))).join(", ");
        let claim = "Reflecting or turning the board in these ways changes no value.".into();
        Some(self.hint(HintKind::Symmetry, "turned", "", &body, claim)).filter(|hint| !self.is_in_script(hint))
    }
}
