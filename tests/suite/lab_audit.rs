//! `audit`: bundled hints pass, and a false hint of each kind is caught.

use gridply::{Lab, Options, Puzzle};
use serde_json::{Value, json};

use crate::harness::{Folder, Run, WALK, gridply, piped, random_board};

/// The one unsound verdict, which must be that of the hint `planted`.
#[track_caller]
fn caught(run: Run) -> Value {
    let unsound: Vec<Value> = run.exits(1).rows().into_iter().filter(|row| row["sound"] == false).collect();
    let [verdict] = &unsound[..] else { panic!("not one unsound hint: {unsound:?}") };
    assert_eq!(verdict["hint"], "planted");
    verdict["counterexample"].clone()
}

fn plant(puzzle: &str, hint: &str, level: &str) -> Run {
    piped(&["audit", puzzle, "-", "--add", hint, "--json"], level)
}

fn moves(counterexample: &Value) -> String {
    counterexample["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_bundled_hint_passes() {
    for name in Puzzle::bundled_names() {
        for verdict in gridply(&["audit", name, "--node-limit", "3000", "--json"]).exits(0).rows() {
            assert!(verdict["sound"] == true && verdict["states"] != 0, "{name}: {verdict}");
        }
    }
}

#[test]
fn every_bundled_script_gets_random_levels_that_load_again() {
    for name in Puzzle::bundled_names() {
        let folder = Folder::with(&[]);
        let random = ["--random", "3", "--size", "5x5", "--seed", "1", "--save-levels", "levels.txt"];
        folder.gridply(&[&["audit", name, "--node-limit", "200"], &random[..]].concat()).exits(0).says("in 3 levels");
        let boards = folder.gridply(&["replay", name, "levels.txt", "--moves", "", "--json"]).exits(0).column("board");
        assert!(boards[0] != boards[1] && boards[2].as_array().unwrap().len() == 5, "{name}: {boards}");
    }
}

#[test]
fn random_levels_follow_the_seed_and_an_impossible_size_is_refused() {
    let audit =
        |seed| gridply(&["audit", "former", "--random", "3", "--size", "3x3", "--seed", seed, "--json"]).exits(0).out;
    assert_eq!(audit("1"), audit("1"));
    assert_ne!(audit("1"), audit("2"));
    gridply(&["audit", "klotski", "--random", "1", "--size", "1x1"])
        .exits(2)
        .complains("cannot make a random level of 1x1");
    gridply(&["audit", "former", "--random", "1", "--size", "65x2"]).exits(2).complains("from 1 to 64");
}

#[test]
fn a_false_bound_gets_its_smallest_counterexample_and_the_way_there() {
    let level = "1213\n2312\n";
    let found = caught(plant("former", "bound planted = 2", level));
    assert_eq!((&found["claimed"], &found["value"]), (&json!(2), &json!(1)));
    assert_eq!(found["board"].to_string().matches(char::is_numeric).count(), 1);
    let replayed = piped(&["replay", "former", "-", "--moves", &moves(&found), "--json"], level).exits(0).row();
    assert_eq!(replayed["board"], found["board"]);
}

#[test]
fn a_bound_must_cover_the_end_bonus() {
    let found = caught(plant("samegame", "bound planted = 999", "1122\n"));
    assert_eq!((&found["claimed"], &found["value"]), (&json!(999), &json!(1000)));
    plant("samegame", "bound planted = 1000", "1122\n").exits(0);
}

#[test]
fn a_false_prune_is_caught_but_the_moves_left_count() {
    let found = caught(plant("sokoban", "prune planted = any(box & row_cells(2))", "######\n#@$ .#\n######\n"));
    assert_eq!((&found["claimed"], &found["value"]), (&Value::Null, &json!(1)));
    let level = "R.RR\n";
    caught(plant("ennichi", "prune planted = true", level));
    plant("ennichi", "prune planted = true", "R..RR\n").exits(0);
}

#[test]
fn false_symmetries_are_caught() {
    let found = caught(plant("former", "symmetry planted = transpose", "121\n212\n313\n"));
    assert!(found["claimed"] != found["value"] && found["image"] != found["board"], "{found}");
    plant("former", "symmetry planted = mirror", "121\n212\n313\n").exits(0);
    caught(plant("rush-hour", "symmetry planted = interchange car", "AA.B\n...B\n....\n"));
    plant("rush-hour", "symmetry planted = interchange other", "AACB\n..CB\n....\n").exits(0);
}

#[test]
fn a_false_commute_is_caught() {
    let found = caught(plant("former", "commute planted = click(a), click(b): none(columns_of(a) & b)", "2.\n12\n"));
    assert!(found["reason"].as_str().unwrap().contains("commute, but"), "{found}");
    let level = "1 2\n3 4\ntarget:\n4 3\n2 1\n";
    let found = caught(plant("sixteen", "commute planted = shift_row(a), shift_column(b): true", level));
    assert!(found["reason"].as_str().unwrap().contains("another state"), "{found}");
}

#[test]
fn the_forced_move_of_a_whole_colour_is_caught_in_former() {
    let found = caught(plant("former", "restrict planted = click(g): g == at(first(g))", "..1.\n..44\n4.31\n"));
    assert_eq!((&found["claimed"], &found["value"]), (&json!(5), &json!(4)));
}

#[test]
fn restrictions_that_lead_round_in_a_circle_are_true_together() {
    // Each is a free step toward the other's column, from where the way down is open.
    let hints = "restrict there = step(d): d == right and column(first(walker)) == 1\n\
                 restrict back = step(d): d == left and column(first(walker)) == 2\n";
    let folder = Folder::with(&[("walk.puzzle", &format!("{WALK}{hints}"))]);
    let run = folder.piped(&["audit", "walk.puzzle", "-", "--set", "stride=0", "--json"], "@.\nFF\n").exits(0);
    assert_eq!(run.column("hint"), json!(["there", "back", "(together)"]));
    assert_eq!(run.column("sound"), json!([true, true, true]));
}

#[test]
fn an_error_in_a_hint_is_a_finding() {
    let quotient = "1 / (size(shape) - 1)";
    for hint in ["bound planted = 0 *", "estimate planted =", "order planted = click(g):"] {
        let found = caught(plant("former", &format!("{hint} ({quotient})"), "121\n"));
        assert!(found["reason"].as_str().unwrap().contains("raises an error"), "{found}");
    }
}

#[test]
fn tightness_and_consistency_are_reported_and_fail_nothing() {
    // The one tile is 2 or 1 steps from the flag, or 3 after a step back.
    let folder = Folder::with(&[("walk.puzzle", WALK)]);
    let hint = "bound far_only = if column(first(walker)) == 1 then 3 else 0";
    let verdict = &folder.piped(&["audit", "walk.puzzle", "-", "--add", hint, "--json"], ".@.F\n").exits(0).rows()[0];
    assert_eq!(
        (&verdict["exhaustive"], &verdict["states"], &verdict["consistent"]),
        (&json!(true), &json!(3), &json!(false))
    );
    assert_eq!(
        verdict["tightness"],
        json!({"covers": "all", "least_value": 1, "greatest_value": 3, "states": 3, "exact": 1,
               "mean_bound": 1.0, "mean_value": 2.0, "worst_gap": 2})
    );
}

#[test]
fn a_large_level_is_sampled_and_said_to_be() {
    let board = random_board(1, 7, 7, 4);
    let run = piped(&["audit", "former", "-", "--node-limit", "2000"], &board).exits(0).says("in a sample of");
    assert!(!run.says("too large to exhaust").out.contains("in all"));
    let found = caught(piped(
        &["audit", "former", "-", "--node-limit", "2000", "--add", "bound planted = 2", "--json"],
        &board,
    ));
    let replayed = piped(&["replay", "former", "-", "--moves", &moves(&found), "--json"], &board).exits(0).row();
    assert_eq!(replayed["board"], found["board"]);

    // Moves can be undone here, so no part of the space is closed.
    let tiles = "1 2 3 7\n4 5 6 11\n8 9 10 15\n12 13 14 0\n";
    let audit = [
        "audit",
        "sliding-tiles",
        "-",
        "--node-limit",
        "1000",
        "--without",
        "patterns,transposed_patterns",
        "--json",
        "--add",
    ];
    let run = piped(&[&audit[..], &["bound planted = away() + 1"]].concat(), tiles);
    assert!(run.rows().iter().all(|verdict| verdict["exhaustive"] == false && verdict["states"] != 0));
    caught(run);
}

#[test]
fn a_bad_level_is_reported_and_spoils_the_claim_to_be_exhaustive() {
    let run = piped(&["audit", "former", "-", "--json"], "12\n21\n\n12\n2?\n").exits(2).complains("<stdin>:5");
    assert!(run.rows().iter().all(|verdict| verdict["exhaustive"] == false && verdict["states"] != 0));
}

#[test]
fn check_finds_a_bound_that_an_edited_rule_has_falsified() {
    let script = gridply(&["show", "former"]).out;
    let rules = &script[..script.find("\nlevel").unwrap()];
    let level = "\nlevel\n    |12\n    |21\n";
    let edited = rules.replace("remove g", "remove g + next(g, right)");
    let folder =
        Folder::with(&[("same.puzzle", &format!("{rules}{level}")), ("edited.puzzle", &format!("{edited}{level}"))]);
    folder.gridply(&["check", "same.puzzle"]).exits(0).says("a quick audit found no fault");
    folder.gridply(&["check", "edited.puzzle"]).exits(1).says("FAILED the hint column_runs");
    assert_eq!(folder.gridply(&["check", "edited.puzzle", "--json"]).exits(1).row()["passed"], false);
}

/// Thirty-eight moves from the goal, or fewer: a walk of the gap that was played backwards.
fn scrambled_tiles() -> (String, String) {
    let (mut tiles, mut gap, mut moves) = ((0..16).collect::<Vec<usize>>(), 0, Vec::new());
    for step in "rrrdllldrrrdlllurrrullldrdrurdlluuldrr".bytes() {
        let to = match step {
            b'r' => gap + 1,
            b'l' => gap - 1,
            b'd' => gap + 4,
            _ => gap - 4,
        };
        moves.insert(0, tiles[to].to_string());
        tiles.swap(gap, to);
        gap = to;
    }
    let row = |row: &[usize]| row.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n";
    (tiles.chunks(4).map(row).collect(), moves.join(" "))
}

fn plant_in_sample(puzzle: &str, hint: &str, level: &str) -> Run {
    piped(&["audit", puzzle, "-", "--node-limit", "5000", "--add", hint, "--json"], level)
}

#[test]
fn a_claim_that_is_false_only_in_the_middle_is_refuted_by_a_solution_that_replays() {
    let pegs = "ooooo\noo.oo\nooooo\nooooo\n";
    for (puzzle, hint, level) in [
        ("sliding-tiles", "bound planted = if away() > 18 then away() * 2 else 0", &*scrambled_tiles().0),
        ("peg-solitaire", "prune planted = size(peg) == 11", pegs),
        ("former", "bound planted = if size(shape) in 25..35 then 14 else 0", &random_board(1, 7, 7, 4)),
        ("samegame", "bound planted = if size(ball) in 40..70 then 30 else 100000", &random_board(2, 10, 10, 3)),
    ] {
        let found = caught(plant_in_sample(puzzle, hint, level));
        let rest = moves(&json!({"moves": found["solution"]}));
        let replay = |moves: &str| piped(&["replay", puzzle, "-", "--moves", moves, "--json"], level).exits(0).row();
        let (there, end) = (replay(&moves(&found)), replay(&format!("{} {rest}", moves(&found))));
        assert_eq!((&there["board"], &end["solved"]), (&found["board"], &json!(true)), "{puzzle}");
        assert_eq!(end["value"].as_i64().unwrap() - there["value"].as_i64().unwrap(), found["value"], "{puzzle}");
    }
}

#[test]
fn hints_about_moves_that_are_false_only_in_the_middle_are_caught() {
    let board = random_board(1, 6, 7, 4);
    let found = caught(plant_in_sample(
        "former",
        "restrict planted = click(g): size(shape) in 22..32 and size(g) == 1",
        &board,
    ));
    assert!(found["claimed"].as_i64() > found["value"].as_i64(), "{found}");
    caught(plant_in_sample("former", "commute planted = click(a), click(b): size(a) > 2 and size(b) > 2", &board));
}

#[test]
fn what_could_not_have_failed_is_untested() {
    let verdict = |level: &str, hint: &str, code| {
        let only = ["--without", "parity", "--without", "manhattan", "--node-limit", "1000", "--strict", "--json"];
        let run = piped(&[&["audit", "sliding-tiles", "-", "--add", hint], &only[..]].concat(), level).exits(code);
        run.rows().into_iter().find(|row| row["hint"] == "planted").unwrap()["verdict"].clone()
    };
    let (solvable, lost) = ("1 2 0\n3 4 5\n", "0 2 1\n3 4 5\n");
    assert_eq!(verdict(solvable, "bound planted = away()", 0), "passed");
    assert_eq!(verdict(solvable, "prune planted = away() > 99", 1), "untested");
    assert_eq!(verdict(solvable, "prune planted = true", 1), "unsound");
    assert_eq!(verdict(lost, "bound planted = 99", 1), "untested");
    assert_eq!(verdict(lost, "prune planted = true", 1), "untested");
    assert_eq!(verdict("0 2 1 3\n4 5 6 7\n8 9 10 11\n12 13 14 15\n", "prune planted = true", 1), "untested");
    piped(&["audit", "sliding-tiles", "-"], lost).exits(0).says("could not have failed");
}

#[test]
fn a_known_solution_refutes_what_no_search_can() {
    let (level, solution) = scrambled_tiles();
    let row = json!({"level": 1, "value": 38, "moves": solution.split(' ').collect::<Vec<_>>()}).to_string();
    let (wrapped, short) = (solution.replacen(' ', "\r\n", 3), format!("{solution}\n\n{}", &solution[..20]));
    let files = [
        ("a.txt", &*level),
        ("a.moves", &wrapped),
        ("a.json", &row),
        ("short.moves", &short),
        ("cut.json", &row[..30]),
    ];
    let folder = Folder::with(&files);
    let audit = |more: &[&str]| {
        let hint = ["--add", "prune planted = away() == 20", "--without", "manhattan", "--node-limit", "100", "--json"];
        folder.gridply(&[&["audit", "sliding-tiles", "a.txt"], &hint[..], more].concat())
    };
    assert!(audit(&[]).exits(0).rows().iter().all(|row| row["verdict"] == "untested"));
    caught(audit(&["--solutions", "a.moves"]));
    caught(audit(&["--solutions", "a.json"]));
    audit(&["--solutions", "short.moves"]).exits(2).complains("short.moves:3");
    audit(&["--solutions", "cut.json"]).exits(2).complains("is not what `solve --json` writes");

    let puzzle = Puzzle::bundled("sliding-tiles").unwrap();
    let (lab, level) = (Lab::new(&puzzle), puzzle.read_levels("a.txt", level.as_bytes()).next().unwrap().unwrap());
    let mut options = Options::default();
    options.node_limit = Some(100);
    let verdicts = lab.audit_with_solutions([&level], &[&solution], &options).unwrap();
    let bound = verdicts.iter().find(|verdict| verdict.hint == "manhattan").unwrap();
    assert_eq!((bound.verdict, bound.tightness.unwrap().covers), ("passed", "sample"));
    assert!(bound.along_solutions.unwrap().greatest_value > bound.tightness.unwrap().greatest_value);
    assert!(lab.audit_with_solutions([&level], &["1 2"], &options).is_err());
}

const CRATES: &str = "#######\n#@    #\n# $$  #\n#  .. #\n#######\n";

#[test]
fn a_false_abstraction_is_caught() {
    // Alone, an atom has nothing to stop against.
    let hint = "abstraction alone { keep colour(\"A\"); goal cell(1, 2) in atom }\nbound planted = alone()";
    let found = caught(plant("atomix", hint, "A..\nB.#\nmolecule:\nBA\n"));
    assert_eq!((&found["claimed"], &found["value"]), (&json!(4), &json!(1)));
}

#[test]
fn a_false_matching_is_caught() {
    let found =
        caught(plant("sokoban", "bound planted = matching(b in box, t in target: 9 * manhattan(b, t))", CRATES));
    assert!(found["claimed"].as_i64() > found["value"].as_i64(), "{found}");
}

#[test]
fn false_shortcuts_are_caught() {
    let push = "remove player; shift b, d; put player at b";
    for (body, reason) in [
        (format!("move jump(d in orthogonal, b in box) {{ cost 1; {push} }}"), "cannot be played"),
        (format!("move near(d in orthogonal, b in box & next(player, d)) {{ cost 1; {push} }}"), "its moves give"),
        ("move idle {}; normalise { exchange first(player), first(empty) }".into(), "`normalise`"),
    ] {
        let arguments = ["audit", "sokoban", "-", "--without", "by_pushes,corral", "--json", "--add"];
        let found = caught(piped(&[&arguments[..], &[&format!("shortcut planted {{ {body} }}")]].concat(), CRATES));
        assert!(found["reason"].as_str().unwrap().contains(reason), "{found}");
    }
}

#[test]
fn a_false_hint_about_a_shortcuts_moves_is_caught_in_real_moves() {
    let found = caught(plant("sokoban", "restrict planted = push(d): d == up", CRATES));
    let replay = piped(&["replay", "sokoban", "-", "--moves", &moves(&found), "--json"], CRATES).exits(0).row();
    assert_eq!(replay["board"], found["board"]);
}

#[test]
fn a_search_says_so_when_its_shortcut_cannot_be_played() {
    let hint = "shortcut planted { move all { cost 1; remove box; put box at target } }";
    let run = piped(&["solve", "sokoban", "-", "--without", "by_pushes", "--add", hint], CRATES);
    run.exits(2).complains("the shortcut `planted` cannot be played");
}

const TUBES: &str = r#"
tile water = "A".."C"
var last: cell = nowhere
function top(tube: int) = first(column_cells(tube) & water)
move pour(a in 1..columns, b in 1..columns where a != b) {
    require none(top(b)) or at(top(b)) == at(top(a))
    last = last(column_cells(b) & empty)
    exchange top(a), last
}
goal all(c in colours(water): c == columns_of(first(c)))
level
    |AB..
    |BA..
    |AB..
"#;

#[test]
fn interchangeable_columns_save_work_and_false_ones_are_caught() {
    let folder = Folder::with(&[("tubes.puzzle", TUBES)]);
    let run = |command, hint| folder.gridply(&[command, "tubes.puzzle", "--json", "--add", hint]);
    let solve =
        |hint| folder.gridply(&["solve", "tubes.puzzle", "--algorithm", "bfs", "--json", "--add", hint]).exits(0).row();
    let plain = solve("prune never = false");
    for (hint, saving) in [("symmetry s = interchange columns", 2), ("symmetry s = interchange columns 3..columns", 1)]
    {
        let solved = solve(hint);
        assert_eq!(solved["value"], plain["value"]);
        assert!(solved["stats"]["expanded"].as_u64().map(|count| count * saving) < plain["stats"]["expanded"].as_u64());
        assert_eq!(run("audit", hint).exits(0).rows()[0]["verdict"], "passed");
    }
    assert!(caught(run("audit", "symmetry planted = interchange rows"))["image"].is_array());
}
