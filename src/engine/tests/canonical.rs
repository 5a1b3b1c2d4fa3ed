//! The canonical form against the script as it is written, both on the reference evaluator.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::{Compared, assert_agree, compile, main_tunings, random_board, random_script, read};
use crate::engine::shape::premises;
use crate::engine::{Compiler, Tuning};
use crate::ir::StatementKind;
use crate::model::Stop;
use crate::reference::{Game, Move};

#[test]
fn random_scripts_keep_their_moves_and_their_errors_in_canonical_form() {
    let scripts = std::env::var("GRIDPLY_SCRIPTS").map_or(300, |count| count.parse().unwrap());
    let (stop, mut moves_compared, mut errors) = (Stop::default(), 0, 0);
    for seed in 0..scripts {
        let mut rng = Rng::with_seed(1 << 32 | seed);
        let text = random_script::generate(&mut rng);
        let script = compile(&text);
        let written = read(&script, &format!("{}plan:\n1.\n2b\n", random_board(&mut rng, 3, 4, "1123b..#+")));
        let (canonical, mut state) =
            (written.with_script(Arc::new(script.canonical(premises(&written)))), written.start.clone());
        for _ in 0..2 {
            let moves = |game: &Game| {
                let moves = game.moves(&state, &stop).ok()?.into_iter();
                let choices =
                    |made: &Move| BTreeSet::from_iter(made.choices.iter().map(|choice| game.value_text(choice)));
                let mut moves: Vec<_> = moves.map(|made| (choices(&made), made.gain, made.state)).collect();
                moves.sort_by(|a, b| a.0.cmp(&b.0));
                Some(moves)
            };
            let (wanted, got) = (moves(&written), moves(&canonical));
            assert!(got == wanted, "seed {seed}\n{text}");
            let status = |game: &Game| game.status(&state, &stop).ok();
            assert_eq!(status(&canonical), status(&written), "seed {seed}\n{text}");
            errors += u64::from(wanted.is_none());
            moves_compared += wanted.as_ref().map_or(0, Vec::len) as u64;
            let Some((_, _, next)) = rng.choice(wanted.unwrap_or_default()) else { break };
            state = next;
        }
    }
    assert!(moves_compared > 2 * scripts && errors > scripts / 50, "{moves_compared} moves, {errors} errors");
}

#[test]
fn loops_that_only_look_like_work_on_sets_keep_their_meaning() {
    let bodies = [
        "for x in board { if next(x, left) in gem { remove x } }",
        "for x in board { if x in next(gem, right) { put gem at x } }",
        "remove union(g in groups(gem, [right]) where cell(1, 2) in g: g)",
        "remove first(gem); score count(y in 1..rows, x in 1..columns where at(cell(y, x)) == empty)",
    ];
    for body in bodies {
        let script = compile(&format!("tile gem = \"o\"\noutside = \"_\"\nmove play {{ {body} }}\nmaximize score"));
        let mut compared = Compared::default();
        let game = read(&script, "rows:\nooo..\no_...\n");
        assert_agree(&game, &main_tunings()[1..2], &mut Rng::with_seed(1), 1, &mut compared);
        assert!(compared.children > 0 && compared.declined == 0, "{body}");
    }
}

#[test]
fn a_name_in_a_loop_keeps_its_error() {
    let script = compile(
        "tile gem = \"o\"
        move play { var n = 0; for c in gem { let u = 6 / (column(c) - 1); if column(c) > 1 { n += abs(u) } }; score n }
        maximize score",
    );
    let written = read(&script, "rows:\nooo\n");
    let canonical = written.with_script(Arc::new(script.canonical(premises(&written))));
    assert!(canonical.moves(&written.start, &Stop::default()).is_err());
}

#[test]
fn a_board_with_holes_does_not_share_the_form_of_a_rectangle() {
    let script = compile(
        "tile gem = \"o\"\noutside = \"_\"
        move play { for y in 1..rows { for x in 1..columns { remove cell(y, x) } } }",
    );
    let compiler = Compiler::default();
    let loops = ["oo\noo", "oo\no_", "ooo"].map(|rows| {
        let engine = compiler.load(read(&script, &format!("rows:\n{rows}\n")), &[], &Tuning::default());
        matches!(engine.shape.game.script.rules[0].body[0].kind, StatementKind::For(..))
    });
    assert_eq!(loops, [false, true, false]);
}
