use serde_json::json;

use crate::harness::{Folder, GEMS, WALK, gridply, piped};

#[test]
fn json_has_the_fields_of_the_contract() {
    let run = piped(&["solve", "gem-prince", "-", "--json"], GEMS).exits(0);
    assert_eq!(run.column("level"), json!([1, 2]));
    assert_eq!(run.column("status"), json!(["optimal", "optimal"]));
    assert_eq!((run.column("value"), run.column("bound")), (json!([25, 125]), json!([25, 125])));
    let row = &run.rows()[0];
    assert_eq!((&row["moves"], &row["stopped_by"], &row["title"]), (&json!(["r1c1"]), &json!(null), &json!(null)));
    assert!(row["hints"].as_array().unwrap().contains(&json!("table")) && row["algorithm"].is_string());
    assert!(["expanded", "generated", "seconds"].iter().all(|field| row["stats"][field].is_number()));
}

#[test]
fn brief_prints_the_judges_output() {
    assert_eq!(piped(&["solve", "gem-prince", "-", "--brief"], GEMS).exits(0).out, "25\n125\n");
    assert_eq!(piped(&["solve", "ennichi", "-", "--brief"], "1 4 3\nAA.A\n1 4 3\nAA.B\n").exits(0).out, "YES\nNO\n");
}

#[test]
fn brief_never_says_no_without_a_proof() {
    let run = piped(&["solve", "ennichi", "-", "--brief", "--time-limit", "0s"], "1 4 3\nAA.A\n");
    assert_eq!(run.exits(3).complains("not proved").out, "unknown\n");
}

#[test]
fn people_get_the_verdict_the_moves_and_the_boards() {
    let folder = Folder::with(&[("walk.puzzle", WALK)]);
    let run = folder.piped(&["solve", "walk.puzzle", "-"], "@.F\n").exits(0);
    let run = run.says("Level 1\noptimal: cost 2 in 2 moves\nrr\n\nstart   1. r    2. r\n@.F     .@F     ..@\n");
    assert!(!run.out.contains('\x1b'));
    folder.piped(&["solve", "walk.puzzle", "-", "--color", "always"], "@.F\n").says("\x1b[48;5;");
    folder.piped(&["solve", "walk.puzzle", "-"], "@#F\n").exits(0).says("unsolvable");
}

#[test]
fn hints_are_switched_and_added() {
    let hints = |extra: &[&str]| {
        let arguments = [&["solve", "gem-prince", "-", "--json", "--level", "2"], extra].concat();
        let row = piped(&arguments, GEMS).exits(0).row();
        assert_eq!(row["value"], 125);
        row["hints"].as_array().unwrap().clone()
    };
    assert!(!hints(&["--without", "table"]).contains(&json!("table")));
    assert!(!hints(&["--without", "whole_colours"]).contains(&json!("whole_colours")));
    assert!(hints(&["--add", "bound mine = size(gem) ^ 2"]).contains(&json!("mine")));
    assert!(!hints(&["--add", "optional bound mine = 999"]).contains(&json!("mine")));
    assert!(hints(&["--add", "optional bound mine = 999", "--with", "mine"]).contains(&json!("mine")));
}

#[test]
fn wrong_options_are_refused_once_with_a_suggestion() {
    piped(&["solve", "gem-prince", "-", "--without", "whole_colors"], GEMS).exits(2).complains("`whole_colours`");
    gridply(&["solve", "sokobam"]).exits(2).complains("`sokoban`");
    gridply(&["solve", "sokoban", "missing.xsb"]).exits(2).complains("missing.xsb");
    gridply(&["solve", "sokoban", "--time-limit", "soon"]).exits(2).complains("30s");
    let run = piped(&["solve", "gem-prince", "-", "--set", "leest=2"], GEMS).exits(2).complains("`least`");
    assert_eq!(run.err.matches("error").count(), 1);
}

#[test]
fn all_counts_past_machine_integers() {
    let folder = Folder::with(&[("walk.puzzle", WALK)]);
    let row = |first: &str, last: &str| format!("{first}{}{last}\n", ".".repeat(39));
    let field = row("@", ".") + &row(".", ".").repeat(39) + &row(".", "F");
    let all =
        folder.piped(&["solve", "walk.puzzle", "-", "--all", "--max-solutions", "3", "--json"], &field).exits(0).row();
    // 80 choose 40.
    assert_eq!((&all["count"], &all["count_exact"]), (&json!("107507208733336176461620"), &json!(true)));
    assert_eq!(all["solutions"].as_array().unwrap().len(), 3);
}

#[test]
fn all_counts_free_detours_that_repeat_no_state() {
    let folder = Folder::with(&[("walk.puzzle", WALK)]);
    let free =
        ["solve", "walk.puzzle", "-", "--all", "--set", "stride=0", "--set", "climb=0", "--max-solutions", "500"];
    // The self-avoiding walks between opposite corners of a 4x4 grid.
    let all = folder.piped(&[&free[..], &["--json"]].concat(), "@...\n....\n....\n...F\n").exits(0).row();
    let listed: std::collections::HashSet<_> = all["solutions"].as_array().unwrap().iter().collect();
    assert_eq!((&all["count"], listed.len()), (&json!("184"), 184));
    let stopped = folder.piped(&[&free[..], &["--node-limit", "99"]].concat(), "@...\n....\n....\n...F\n");
    stopped.exits(3).says("at least");
}

#[test]
fn all_lists_both_orders_of_commuting_moves() {
    piped(&["solve", "former", "-", "--all"], "123\n").exits(0).says("6 optimal solutions").says("r1c3 r1c2 r1c1");
}

#[test]
fn a_level_won_at_the_start_has_one_empty_solution() {
    let all = piped(&["solve", "lights-out", "-", "--all", "--json"], "00\n00\n").exits(0).row();
    assert_eq!((&all["value"], &all["count"], &all["solutions"]), (&json!(0), &json!("1"), &json!([[]])));
}

#[test]
fn the_best_move_may_name_a_cell_that_it_leaves_alone() {
    let script = "tile gem = \"a\"\nmove take(c in board) { remove gem; score column(c) }\nmaximize score\n";
    let row = Folder::with(&[("own.puzzle", script)]).piped(&["solve", "own.puzzle", "-", "--json"], "a..\n").row();
    assert_eq!((&row["value"], &row["moves"]), (&json!(3), &json!(["r1c3"])));
}

#[test]
fn a_cycle_under_best_score_is_shown() {
    let script = WALK.replace("cost if", "score if").replace("minimize cost", "maximize score");
    let folder = Folder::with(&[("walk.puzzle", &script)]);
    for command in [&["solve"][..], &["tree", "--view", "all"]] {
        let run = folder.piped(&[command, &["walk.puzzle", "-"]].concat(), "@.F\n");
        run.exits(2).complains("cycle").complains("within");
    }
}

#[test]
fn letters_are_run_together_only_if_they_read_back() {
    let folder = Folder::with(&[("walk.puzzle", &format!("{WALK}move rr {{ lose }}\n"))]);
    folder.piped(&["solve", "walk.puzzle", "-"], "@.F\n").exits(0).says("\nr r\n");
}

const HARD_TILES: &str = "15 14 13 12\n11 10 9 8\n7 6 5 4\n3 2 1 0\n";

#[test]
fn any_solution_counts_as_done() {
    let row = piped(&["solve", "sliding-tiles", "-", "--any", "--json"], HARD_TILES).exits(0).row();
    assert_eq!((&row["status"], &row["stopped_by"]), (&json!("found"), &json!(null)));
    assert_eq!(row["stats"]["solutions"].as_array().unwrap().last().unwrap()["value"], row["value"]);
}

#[test]
fn an_unknown_level_says_what_may_help() {
    let run = piped(&["solve", "sliding-tiles", "-", "--node-limit", "5"], HARD_TILES).exits(3);
    run.says("what may help: an `estimate` hint, to steer it; a higher `--node-limit`; `--any`");
}

#[test]
fn a_hint_passes_over_a_move_that_ends_before_a_choice_that_it_names() {
    let script = "tile gem = \"o\"
        move take(c in gem) { if size(gem) == 1 { win }; choose d in orthogonal; remove c }
        order low = take(c, d): row(next(c, d))
        restrict upward = take(c, d): d == up and not next(c, d) in gem
        level expect moves 3
            |ooo";
    Folder::with(&[("own.puzzle", script)]).gridply(&["check", "own.puzzle"]).exits(0).says("no fault in 2 hints");
}
