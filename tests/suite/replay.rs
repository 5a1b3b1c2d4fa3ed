use serde_json::json;

use crate::harness::{Folder, GEMS, WALK, piped};

#[test]
fn reports_legality_value_and_board() {
    let folder = Folder::with(&[("walk.puzzle", WALK), ("level.txt", "@..\n.#F\n")]);
    let replay = |moves, code| {
        let row = folder.gridply(&["replay", "walk.puzzle", "level.txt", "--json", "--moves", moves]).exits(code).row();
        json!([row["legal"], row["solved"], row["value"], row["board"]])
    };
    assert_eq!(replay("rrd", 0), json!([true, true, 3, ["...", ".#@"]]));
    assert_eq!(replay("r, r", 0), json!([true, false, 2, ["..@", ".#F"]]));
    assert_eq!(replay("", 0), json!([true, false, 0, ["@..", ".#F"]]));
    assert_eq!(replay("rd", 1), json!([false, false, 1, [".@.", ".#F"]]));
    assert_eq!(replay("rrdu", 1), json!([false, false, 3, ["...", ".#@"]]));
}

#[test]
fn the_end_bonus_counts() {
    piped(&["replay", "samegame", "-", "--moves", "r1c2"], "111\n")
        .exits(0)
        .says("score 1001 in 1 move, with an end bonus of 1000");
}

#[test]
fn trace_shows_each_statement_and_the_require_that_refused() {
    let replay = |moves| piped(&["replay", "gem-prince", "-", "--level", "1", "--trace", "--moves", moves], GEMS);
    replay("r1c1").exits(0).says("remove g").says("fall gem down").says("line ");
    replay("r1c3").exits(1).says("`require size(g) >= least` at gem-prince.puzzle:");
    let traced =
        piped(&["replay", "gem-prince", "-", "--level", "1", "--trace", "--json", "--moves", "r1c1"], GEMS).row();
    let step = &traced["trace"][0]["steps"][0];
    assert_eq!((&step["statement"], &step["board"]), (&json!("remove g"), &json!(["..2", ".3.", ".11"])));
}

#[test]
fn a_refusal_gives_the_message_of_its_require() {
    let moves = "move jump { require rows > 1 else \"only {rows} row\"; win }\nmove fly { require false else 1 / 0 }\n";
    let folder = Folder::with(&[("walk.puzzle", &format!("{WALK}{moves}level\n    |@.F\n"))]);
    let replay = |moves| folder.gridply(&["replay", "walk.puzzle", "--moves", moves]);
    replay("jump").exits(1).says("`jump` is refused at walk.puzzle:").says(": only 1 row");
    replay("fly").exits(1).says("its message has an error: division by zero");
    replay("rr").exits(0);
}

#[test]
fn of_letters_run_together_only_one_is_quoted() {
    let folder = Folder::with(&[("walk.puzzle", WALK)]);
    let run = folder.piped(&["replay", "walk.puzzle", "-", "--moves", "XX"], "@.F\n");
    run.exits(1).says("`X` is not a legal move; here you can play r");
}
