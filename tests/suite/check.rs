use serde_json::json;

use crate::harness::{Folder, Run, WALK};

/// Two ways round a wall: `rrdd` and `ddrr`.
const RING: &str = "    |@..\n    |.#.\n    |..F\n";

fn check(addition: &str, extra: &[&str]) -> (Folder, Run) {
    let folder = Folder::with(&[("walk.puzzle", &format!("{WALK}{addition}"))]);
    let run = folder.gridply(&[&["check", "walk.puzzle"], extra].concat());
    (folder, run)
}

#[test]
fn true_clauses_pass() {
    let levels = format!(
        "level expect solvable, cost 4, uses \"d\"\n{RING}    expect after \"r r\"\n    |..@\n    |.#.\n    |..F\n\
         level expect unique\n    |@.F\nlevel expect unsolvable\n    |@#F\n"
    );
    let (_, run) = check(&levels, &[]);
    assert_eq!(run.exits(0).says("6 tests passed").err, "");
}

#[test]
fn false_clauses_fail_with_a_counterexample_that_replays() {
    let cases = [
        (format!("level expect unsolvable\n{RING}"), "has a solution", true),
        (format!("level expect cost 5\n{RING}"), "the optimum is cost 4", true),
        (format!("level expect unique\n{RING}"), "2 optimal solutions", true),
        ("level expect uses \"l\"\n    |@.F\n".into(), "a solution without `l`", true),
        (format!("level\n{RING}    expect after \"r\"\n{RING}"), "differs at r1c1", false),
        (format!("level\n{RING}    expect after \"rd\"\n{RING}"), "move 2", false),
    ];
    for (level, message, solved) in cases {
        let (folder, run) = check(&level, &["--json"]);
        let test = run.exits(1).row()["tests"][0].clone();
        let failure = test["failure"].as_str().unwrap();
        assert!(failure.contains(message) && failure.contains("walk.puzzle:"), "{failure}");
        let moves = test["counterexample"].as_str().unwrap();
        assert_eq!(
            folder.gridply(&["replay", "walk.puzzle", "--moves", moves, "--json"]).exits(0).row()["solved"],
            solved
        );
    }
    check("level expect solvable\n    |@#F\n", &[]).1.exits(1).says("FAILED").says("has no solution").says("expanded");
}

#[test]
fn uses_speaks_of_every_solution_not_only_the_best() {
    let (_, run) = check("move warp { cost 99; win }\nlevel expect uses \"r\"\n    |@.F\n", &[]);
    run.exits(1).says("gridply replay walk.puzzle --level 1 --moves warp");
}

#[test]
fn uses_takes_the_name_of_a_move() {
    let moves = "move leap(n in 2..3) { cost 1; win }";
    let level = |name: &str, row: &str| check(&format!("{moves}\nlevel expect uses \"{name}\"\n    |{row}\n"), &[]).1;
    level("leap", "@.#F").exits(0);
    level("leap", "@.F").exits(1).says("a solution without `leap`");
    level("laep", "@.#F").exits(1).says("no move is called `laep`, but one is called `leap`");
}

#[test]
fn a_clause_may_have_settings_of_its_own() {
    let script = "param wings = true\nparam fee = 1\nmove fly { require wings; cost fee; win }\n\
                  level expect cost 1, unsolvable with wings = false, cost 7 with fee = 7 with wings = true # why\n|@#F\n";
    check(script, &[]).1.exits(0).says("unsolvable with wings = false").says("3 tests passed");
    let (_, run) = check(script, &["--set", "wings=false", "--json"]);
    let passed: Vec<_> =
        run.exits(1).row()["tests"].as_array().unwrap().iter().map(|test| test["passed"].clone()).collect();
    assert_eq!(passed, [false, true, true]);
    check(&script.replace("cost 7", "cost 6"), &[]).1.exits(1).says("--set fee=7 --set wings=true");
    check(&script.replace("= false", "= never"), &[]).1.exits(2).complains("`never` is not `true` or `false`");
}

#[test]
fn reading_a_grid_by_cells_warns_of_its_tiles_off_the_board() {
    let script = "input plan: grid\nlet seen = at(cell(2, 1), plan)\nlevel expect solvable\n|@F\nwith plan\n|..\n|#.\n";
    let (folder, run) = check(script, &[]);
    run.exits(0).complains("has a tile at r2c1, which is off the board").complains("at(plan, ROW, COLUMN)");
    let run = folder.gridply(&["solve", "walk.puzzle", "--json"]).exits(0).complains("off the board");
    assert_eq!(run.row()["warnings"][0]["severity"], "warning");
    assert_eq!(folder.gridply(&["solve", "walk.puzzle", "--set", "plan=#./.."]).exits(0).err, "");
}

#[test]
fn warns_of_slips_without_failing() {
    let slips = "tile gem = \"G\"\nmove fly { require rows > 9; win }\n\
                 move hop(d in orthogonal) { notation \"hop\"; shift walker, d }\n";
    let (_, run) = check(&format!("{slips}level\n{RING}"), &[]);
    let run = run.exits(0).says("3 warnings").complains("tile `gem` is unused").complains("move `fly` never applies");
    run.complains("`hop` has two meanings");
}

#[test]
fn a_test_that_a_limit_leaves_open_has_not_passed() {
    let (_, run) = check(&format!("level expect cost 4\n{RING}"), &["--node-limit", "1", "--json"]);
    assert_eq!(run.exits(3).column("passed"), json!([false]));
}

#[test]
fn a_move_that_a_limit_left_untried_gets_no_warning() {
    let endless =
        "move think { for i in 1..1000000 { for j in 1..1000000 { exchange first(walker), first(walker) } } }";
    let (_, run) = check(
        &format!("{endless}\nlevel expect cost 4\n{RING}"),
        &["--time-limit", "200ms", "--evaluator", "reference"],
    );
    let run = run.exits(3);
    assert!(!run.err.contains("never applies"), "{}", run.err);
}

#[test]
fn errors_name_their_place() {
    check("bound b = sizee\n", &[]).1.exits(2).complains(&format!("walk.puzzle:{}", WALK.lines().count() + 1));
    let folder = Folder::with(&[("walk.puzzle", WALK), ("pack.txt", "@.F\n\n@.F\n.?.\n")]);
    folder.gridply(&["check", "walk.puzzle", "pack.txt"]).exits(2).complains("pack.txt:4").says("1 level loaded");
}

#[test]
fn a_level_with_an_error_has_failed_its_tests() {
    let broken = "move bad { cost 1 / 0; win }\nlevel \"one\" expect solvable, unique\n    |@.F\n";
    check(broken, &[]).1.exits(2).says("0 of 2 tests passed");
    let row = check(broken, &["--json"]).1.exits(2).row();
    assert_eq!(json!([row["level"], row["title"], row["error"]["message"]]), json!([1, "one", "division by zero"]));
}

#[test]
fn an_open_test_names_its_evaluator() {
    let level = format!("level expect cost 4\n{RING}");
    check(&level, &["--node-limit", "1"]).1.exits(3).says("on the engine");
    check(&level, &["--node-limit", "1", "--evaluator", "reference"]).1.exits(3).says("on the reference evaluator");
}

#[test]
fn warns_of_a_direction_that_leads_nowhere() {
    let leap = "direction leap(c) = cell(row(c) + 2, 1)\nlevel\n    |@.F\n";
    check(leap, &[]).1.exits(0).complains("the direction `leap` leads nowhere");
    assert_eq!(check(&format!("{leap}level\n{RING}"), &[]).1.exits(0).err, "");
}

#[test]
fn find_refuses_a_grid_with_a_tile_off_the_board() {
    let run = |reader: &str, row: &str| {
        let script =
            format!("outside = \"?\"\ninput plan: grid\nlet seen = {reader}\nlevel\n|@F?\nwith plan\n|{row}\n");
        check(&script, &[]).1
    };
    run("find(plan, wall)", "#..#").exits(2).complains("r1c4 is off the board").complains("walk.puzzle:");
    run("find(plan, wall)", "#.#").exits(2).complains("r1c3 is off the board");
    run("find(plan, wall)", "##...").exits(0);
    run("places(plan)", "#..#").exits(0);
}

#[test]
fn errors_and_warnings_are_data() {
    let check = |script: &str| Folder::with(&[("a.puzzle", script)]).gridply(&["check", "a.puzzle", "--json"]);
    let script = "tile gem = \"1\"\ntile spare = \"2\"\nmove take(c in gem) { remove c }\n";

    let run = check(&format!("{script}bound a = sizee(gem)\ngoal none(gme)\n")).exits(2);
    let found = &run.complains("a.puzzle:4").complains("a.puzzle:5").row()["diagnostics"];
    assert_eq!((&found[0]["severity"], &found[0]["line"]), (&"error".into(), &4.into()));
    assert_eq!(found[0]["span"]["start"], script.len() + "bound a = ".len());
    assert_eq!((&found[1]["help"], found.get(2)), (&"did you mean `gem`?".into(), None));

    let rows = check(&format!("{script}level\n|1\nlevel\n|11\n")).exits(0).rows();
    assert_eq!((rows.len(), rows[0]["diagnostics"].get(0)), (2, None));
    assert_eq!((&rows[1]["level"], &rows[1]["diagnostics"][0]["severity"]), (&2.into(), &"warning".into()));
    assert_eq!(check(script).exits(0).row()["diagnostics"][0]["line"], 2);
}
