//! Levels, moves and scripts as people have them, from the file to the answer.

use serde_json::json;

use crate::harness::{Folder, piped};

fn values(puzzle: &str, levels: &str) -> serde_json::Value {
    piped(&["solve", puzzle, "-", "--json"], levels).exits(0).column("value")
}

#[test]
fn the_bundled_scripts_take_further_glyphs_and_keep_their_titles() {
    assert_eq!(values("flood", "warm up\n01\n23\n\n0123456789ab\n"), json!([3, 11]));
    assert_eq!(values("atomix", "7\n######\n#2..A#\nmolecule:\n2A\n"), json!([1]));
    assert_eq!(values("rush-hour", "A,A,,\n"), json!([1]));
    assert_eq!(values("sokoban", "#@ $.#\npushes: 1\n"), json!([2]));
}

#[test]
fn warnings_reach_the_user_and_the_library() {
    let pack = "12\n21\nwanted:\n11\n22\n\n".repeat(20);
    let run = piped(&["solve", "former", "-", "--brief"], &pack).exits(0);
    let run = run.complains("warning: <stdin>:3: this puzzle has no grid `wanted`").complains("further warnings");
    assert_eq!(run.err.matches("no grid").count(), 10);

    let puzzle = gridply::Puzzle::bundled("former").unwrap();
    let levels: Vec<_> = puzzle.read_levels("pack", pack.as_bytes()).map(Result::unwrap).collect();
    let lines: Vec<_> = levels.iter().flat_map(|level| level.warnings()).filter_map(|warning| warning.line()).collect();
    assert_eq!(lines, (0..20).map(|pair| 6 * pair + 3).collect::<Vec<_>>());
}

#[test]
fn a_prune_explains_a_level_that_it_rules_out() {
    let usual = "1 2\n0 3\n";
    piped(&["solve", "sliding-tiles", "-"], usual).exits(0).says("unsolvable").says("gap_last=true");
    let row = |more: &[&str]| piped(&[&["solve", "sliding-tiles", "-", "--json"], more].concat(), usual).exits(0).row();
    assert!(row(&[])["reason"].as_str().unwrap().contains("gap_last=true"));
    assert_eq!(row(&["--without", "parity"]).get("reason"), None);
    assert_eq!(row(&["--set", "gap_last=true"])["value"], 1);

    // On this size both goals have one parity, so the setting would not help.
    assert!(
        !piped(&["solve", "sliding-tiles", "-"], "0 2 1\n3 4 5\n6 7 8\n").says("exchange").out.contains("gap_last")
    );
    piped(&["solve", "klotski", "-"], "AA.\n...\n").exits(0).says("cannot be centred");
}

#[test]
fn sliding_tiles_may_bring_their_goal() {
    let pack = "1 2\n0 3\ngoal:\n0 2\n1 3\n\n1 2\n0 3\ngoal = [[2, 1], [0, 3]]\n\n1 0\n2 3\n";
    assert_eq!(values("sliding-tiles", pack), json!([1, null, 1]));
    piped(&["solve", "sliding-tiles", "-"], "1 2\n0 3\ngoal:\n1 1\n0 3\n").exits(2).complains("the same tiles");
}

#[test]
fn moves_may_be_in_one_case_or_have_run_lengths() {
    let replay = |moves| piped(&["replay", "sokoban", "-", "--json", "--moves", moves], "#@  $ .#\n");
    for moves in ["rrrr", "RRRR", "2r2R", "4r", "2(rl)2r 2\nR"] {
        let row = replay(moves).exits(0).row();
        assert_eq!(
            (&row["solved"], row["moves"].as_array().unwrap().last()),
            (&json!(true), Some(&json!("R"))),
            "{moves}"
        );
    }
    // Where both cases are used, a push that is written as a step is a mistake.
    assert_eq!(replay("rrrR").row()["legal"], false);
    assert_eq!(replay("99999999999r").row()["legal"], false);
}

#[test]
fn scripts_may_hold_emoji_and_no_break_spaces() {
    let script = "tile heart = \"❤\u{fe0f}\"\ntile cook = \"🧑\u{200d}🍳\"\nempty = \" \"\n\
        move eat(c in colours(heart)) { remove c }\ngoal none(heart)\nlevel expect moves 1\n  |❤\u{fe0f} 🧑\u{200d}🍳\n";
    let folder = Folder::with(&[("typed.puzzle", script), ("pasted.puzzle", &script.replace(' ', "\u{a0}"))]);
    for name in ["typed.puzzle", "pasted.puzzle"] {
        let row = folder.gridply(&["replay", name, "--json", "--moves", "❤\u{fe0f}"]).exits(0).row();
        assert_eq!((&row["solved"], &row["board"]), (&json!(true), &json!(["  🧑\u{200d}🍳"])));
    }
}
