//! Faults that other solvers have shipped, each from the script to the printed answer.

use serde_json::{Value, json};

use crate::harness::{Folder, Run, WALK, piped, random_board};

fn solve(script: &str, levels: &str, options: &[&str]) -> Run {
    let folder = Folder::with(&[("own.puzzle", script)]);
    folder.piped(&[&["solve", "own.puzzle", "-", "--json"], options].concat(), levels).exits(0)
}

/// Every way to a proof gives these values, where `null` stands for `unsolvable`.
#[track_caller]
fn assert_proves(script: &str, levels: &str, values: &Value) {
    let algorithms = ["auto", "ida", "astar", "bfs"].map(|name| ["--algorithm", name]);
    let others = [["--without", "table"], ["--evaluator", "reference"], ["--evaluator", "native"]];
    for options in algorithms.iter().chain(&others) {
        assert_eq!(solve(script, levels, options).column("value"), *values, "{options:?}");
    }
}

#[test]
fn a_dear_win_in_one_step_loses_to_a_cheap_win_in_two() {
    assert_proves(WALK, "F..\n@.F\nclimb = 3\n", &json!([2]));
}

#[test]
fn the_solutions_do_not_depend_on_the_memory() {
    // Five steps each way, in any order.
    let level = format!("@.....\n{}.....F\n", "......\n".repeat(4));
    for options in [["--memory", "2M"], ["--memory", "1G"], ["--table-size", "4K"], ["--without", "table"]] {
        let row = solve(WALK, &level, &[&["--all", "--max-solutions", "999"][..], &options].concat()).row();
        assert_eq!((&row["count"], row["solutions"].as_array().unwrap().len()), (&json!("252"), 252), "{options:?}");
    }
}

#[test]
fn a_state_first_met_deep_is_searched_again_when_met_shallow() {
    // Steps go up first, so the cell to the right of the start is first reached in three moves.
    assert_proves(WALK, "..####\n@....F\n", &json!([5]));
}

#[test]
fn a_level_won_at_the_start_takes_no_move() {
    let script = "tile peg = \"o\"\nmove take(c in peg) { remove c }\ngoal size(peg) <= 1\n";
    assert_proves(script, "o.\n\n..\n\noo\n", &json!([0, 0, 1]));
}

#[test]
fn a_result_does_not_depend_on_the_place_in_the_pack() {
    // These share a shape and a start, so a table or a bound that outlived its level would be believed.
    let mut levels = [
        ("@..\n...\n..F\n", json!(4)),
        ("@#F\n.#.\n...\n", json!(6)),
        ("@..\n###\n..F\n", json!(null)),
        ("@F.\n...\n...\n", json!(1)),
        ("@..\n...\n..F\nclimb = 5\n", json!(12)),
    ];
    for _ in 0..levels.len() {
        levels.rotate_left(1);
        let (pack, values): (Vec<_>, Vec<_>) = levels.iter().cloned().unzip();
        assert_eq!(solve(WALK, &pack.join("\n"), &["--threads", "1"]).column("value"), json!(values));
    }
    let boards: Vec<_> = (0..6).map(|seed| random_board(seed, 5, 5, 3)).collect();
    let moves = |pack: &str| piped(&["solve", "samegame", "-", "--json", "--threads", "1"], pack).column("moves");
    assert_eq!(moves(&boards.join("\n"))[5], moves(&boards[5])[0]);
}

#[test]
fn a_shift_does_not_wrap_round_an_edge() {
    let mut levels = Vec::new();
    for width in [3, 7, 8, 9, 16, 32, 63, 64] {
        let walls = "#".repeat(width - 1);
        levels.extend([format!("{walls}@\nF{walls}\n"), format!("{walls}F\n@{walls}\n")]);
        levels.extend([format!("@{}F\n", &walls[1..]), format!("@\n{}F\n", "#\n".repeat(width - 2))]);
    }
    assert_proves(WALK, &levels.join("\n"), &json!(vec![Value::Null; levels.len()]));
}

#[test]
fn a_cascade_of_a_thousand_rounds_is_played_to_its_end() {
    let script = "tile sand = \"o\"\nmove pour { settle { remove first(sand) } }\ngoal none(sand)\n";
    assert_proves(script, &format!("{}\n", "o".repeat(40)).repeat(25), &json!([1]));
}

#[test]
fn a_row_may_start_like_a_comment_or_a_setting() {
    let script = "tile mark = \"#\" \";\" \"=\"\nmove take(c in mark) { remove c }\ngoal none(mark)\n";
    assert_proves(script, "#..\n;..\n=..\n\n;.\n\n==\n.#\n", &json!([3, 1, 3]));
}

#[test]
fn an_unsolvable_fifteen_puzzle_is_settled_by_its_parity() {
    let level = "0 1 2 3\n4 5 6 7\n8 9 10 11\n12 13 15 14\n";
    let solve = ["solve", "sliding-tiles", "-", "--json", "--node-limit", "1000"];
    assert_eq!(piped(&solve, level).exits(0).row()["status"], "unsolvable");
    assert_eq!(piped(&[&solve[..], &["--without", "parity"]].concat(), level).exits(3).row()["status"], "unknown");
}
