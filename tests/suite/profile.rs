//! What an author is told about speed: the evaluator, the profile, and the warnings of `check`.

use serde_json::{Value, json};

use crate::harness::{Folder, GEMS, gridply, piped, random_board};

const HAS_NATIVE_CODE: bool = cfg!(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")));

const TAKE: &str = "tile gem = \"1\"..\"4\"
move take(g in groups(gem, orthogonal)) {
    remove g
    score size(g) ^ 2
}
maximize score
";

/// A move may end before the choice on its fourth line, which a hint names.
const EARLY_END: &str = "tile gem = \"1\"..\"4\"
move take(c in cells(gem)) {
    if size(gem) <= 5 { win }
    choose d in orthogonal
    remove c; remove next(c, d)
}
order low = take(c, d): row(next(c, d))
level
    |1213
    |2341
";

fn profile(script: &str, board: &str, options: &[&str]) -> Value {
    let arguments = [&["profile", "own.puzzle", "-", "--json"], options].concat();
    let run = Folder::with(&[("own.puzzle", script)]).piped(&arguments, board);
    assert!(matches!(run.code, 0 | 3), "{}", run.err);
    run.row()
}

#[test]
fn every_result_names_its_evaluator() {
    for evaluator in ["reference", "interpreter", "native"].into_iter().take(2 + usize::from(HAS_NATIVE_CODE)) {
        let run =
            |command| piped(&[command, "gem-prince", "-", "--level", "2", "--evaluator", evaluator, "--json"], GEMS);
        let (solved, counted) = (run("solve").exits(0), run("count").exits(0));
        assert_eq!([&solved.row()["evaluator"], &counted.row()["evaluator"]], [evaluator; 2]);
        assert_eq!(run("compare").exits(0).rows()[0]["evaluator"], evaluator);
        let stats = &solved.row()["stats"];
        assert!(stats["declined"] == 0 && stats["cpu_seconds"].is_number() && solved.err.is_empty(), "{stats}");
    }
    piped(&["solve", "gem-prince", "-", "--level", "1"], GEMS).says(", interpreter)");
}

#[test]
fn native_code_that_cannot_be_made_is_warned_of_once() {
    let calls = (1..=14)
        .map(|n| format!("function f{n}(s: set) = f{0}(next(s, up) + gem) + f{0}(next(s, left) - gem)\n", n - 1));
    let script = format!("{TAKE}function f0(s: set) = next(s, down)\n{}", calls.collect::<String>());
    // Too large to compile, and never evaluated.
    let script = script + "bound b = if size(gem) == 1 and size(empty) == 1 then size(f14(gem)) else 999\n";
    let folder = Folder::with(&[("own.puzzle", &script)]);
    let run = folder
        .piped(&["solve", "own.puzzle", "-", "--evaluator", "native", "--json"], "112\n223\n\n111\n223\n")
        .exits(0);
    assert_eq!(run.column("value"), json!([10, 14]));
    assert!(
        run.rows().iter().all(|row| row["evaluator"] == "reference" && row["stats"]["declined"] != 0),
        "{}",
        run.out
    );
    assert_eq!(run.err.matches("warning: going on without native code: ").count(), 1, "{}", run.err);
}

#[test]
fn the_profile_finds_a_slow_function_and_the_hint_that_calls_it() {
    let slow = "function pairs() = count(a in cells(board), b in cells(board) where distance(a, b, gem, around) > 2)\n";
    let script = format!("{TAKE}{slow}bound slow = 1000000 + pairs()\n");
    for evaluator in ["interpreter", "auto"] {
        let row = profile(&script, &random_board(1, 6, 6, 4), &["--node-limit", "10", "--evaluator", evaluator]);
        let (lines, share) = (row["lines"].as_array().unwrap(), |value: &Value| value.as_f64().unwrap());
        assert_eq!((&lines[0]["line"], &lines[0]["text"]), (&json!(7), &json!(slow.trim())), "{row}");
        assert!(share(&row["hints"]["slow"]) >= share(&lines[0]["share"]), "{row}");
        assert_eq!(lines[0]["diagnostics"][0]["message"], "this goes through its cells one at a time");
        let total = lines.iter().map(|line| share(&line["share"])).sum::<f64>() + share(&row["search"]);
        assert!((total - 1.0).abs() < 1e-9 && row["stopped_by"] == "nodes", "{row}");
    }
}

#[test]
fn a_group_or_a_fall_that_is_spelled_out_is_told_its_built_in() {
    let cases = [
        ("c in cells(gem)", "remove flood(c, at(c), around)", "groups(TILE, DIRECTIONS)"),
        ("c in cells(gem)", "remove c; settle { shift gem & back(empty, down), down }", "fall TILE DIRECTION"),
    ];
    for (choice, body, advice) in cases {
        let script = format!("tile gem = \"1\"..\"4\"\nmove take({choice}) {{ {body} }}\nmaximize score\n");
        let row = profile(&script, &random_board(1, 8, 8, 4), &["--node-limit", "2000"]);
        assert!(row["lines"][0]["diagnostics"][0]["help"].to_string().contains(advice), "{row}");
    }
}

#[test]
fn check_warns_of_a_slow_line_only_if_it_takes_most_of_the_work() {
    let slow = "count(a in cells(gem), b in cells(gem) where distance(a, b, gem, around) > 2)";
    let by_number = "sum(n in 1..9: manhattan(first(colour(gem, n)), cell(1, n)))";
    let jump = "move jump(c in gem, to in empty & neighbours(c, orthogonal)) { put at(c) at to; remove c }";
    let board = random_board(1, 6, 6, 4);
    let cases = [
        (format!("{TAKE}bound b = 9999 + {slow}"), &*board, Some("this goes through its cells one at a time")),
        (format!("{TAKE}bound b = 9999 + (if size(gem) == 1 then {slow} else 0)"), &board, None),
        (
            TAKE.replace(
                "g in groups(gem, orthogonal)) {",
                "c in gem) { let g = flood(c, at(c), around); require c == first(g)",
            ),
            &board,
            Some("anew"),
        ),
        (
            format!("tile gem = \"1\"..\"9\"\n{jump}\ngoal {by_number} == 0"),
            "987654321\n.........\n",
            Some("each tile in turn"),
        ),
    ];
    let in_turn = "tile low = \"1\"..\"2\"\ntile high = \"3\"..\"4\"\ntile gem = low + high
        move take(g in groups(gem, orthogonal)) { remove g; settle { fall low down; fall high down }; pack columns left }";
    for (script, board, warning) in
        cases.into_iter().chain([(in_turn.into(), &*random_board(1, 12, 12, 4), Some("fall one step"))])
    {
        let run = Folder::with(&[("own.puzzle", &script)]).piped(&["check", "own.puzzle", "-"], board).exits(0);
        assert_eq!(run.err.contains("over half of a search's work"), warning.is_some(), "{script}\n{}", run.err);
        assert!(run.err.contains(warning.unwrap_or_default()), "{script}\n{}", run.err);
    }
}

#[test]
fn loops_by_index_and_moves_by_coordinates_are_told_what_to_write() {
    let take = "move take(g in groups(gem, orthogonal)) {\nremove g";
    let cases = [
        (
            format!("{take}\nfor x in 1..columns {{\nfor y in 2..rows where cell(y, x) in empty {{\nexchange cell(y, x), cell(y - 1, x)\n}} }} }}"),
            (4, "fall TILE DIRECTION"),
        ),
        (
            format!("{take}\nfor y in 1..rows {{ for x in 1..columns - 2 where at(cell(y, x)) == at(cell(y, x + 2)) {{ remove cell(y, x) }} }} }}"),
            (4, "`runs`"),
        ),
        (
            "move hop(y in 1..rows, x in 1..columns, k in 1..4) {\nrequire at(cell(y + k, x + k)) == at(cell(y, x)) and at(cell(y, x + k)) == at(cell(y, x))\nrequire cell(y, x) in gem; remove cell(y, x) }".into(),
            (3, "step from it with `next`"),
        ),
    ];
    for (rule, (line, advice)) in cases {
        let (script, board) =
            (format!("tile gem = \"1\"..\"4\"\n{rule}\nmaximize score\n"), random_board(1, 10, 10, 4));
        let run = Folder::with(&[("own.puzzle", &script)]).piped(&["check", "own.puzzle", "-"], &board).exits(0);
        run.complains(&format!("own.puzzle:{line}:")).complains(advice);
        let row = profile(&script, &board, &["--node-limit", "2000"]);
        assert!(row["lines"].to_string().contains(advice), "{row}");
    }
}

#[test]
fn check_does_not_wait_for_an_endless_hint() {
    let endless = "sum(a in gem, b in gem, c in gem, d in gem, e in gem: distance(a, b + c + d + e, gem, around) % 2)";
    let folder =
        Folder::with(&[("own.puzzle", &format!("{TAKE}bound b = if size(gem) == 900 then 0 else {endless}\n"))]);
    let run = folder.piped(&["check", "own.puzzle", "-"], &random_board(1, 30, 30, 1).replacen('1', "2", 1));
    run.exits(0).says("1 warning").complains("own.puzzle:7:");
}

#[test]
fn check_is_silent_about_what_only_other_rules_would_avoid() {
    let script = "fixed tile wall = \"#\"\ntile ball = \"o\"\nmove tilt(d in orthogonal) { fall ball d }\ngoal false\n";
    let board = format!("o.o#........o....#..\n{}", "....o.........#.....\n".repeat(19));
    assert_eq!(Folder::with(&[("own.puzzle", script)]).piped(&["check", "own.puzzle", "-"], &board).exits(0).err, "");
    assert!(profile(script, &board, &["--node-limit", "2000"]).to_string().contains("fall one step at a time"));
}

#[test]
fn profiling_changes_no_count() {
    for name in ["gem-prince", "sokoban", "peg-solitaire"] {
        let stats = |command| {
            gridply(&[command, name, "--level", "1", "--threads", "1", "--json"]).exits(0).row()["stats"].take()
        };
        let (solved, profiled) = (stats("solve"), stats("profile"));
        assert!(["expanded", "generated", "cuts"].iter().all(|field| solved[field] == profiled[field]), "{name}");
    }
}

#[test]
fn a_line_that_is_left_to_the_reference_evaluator_is_explained() {
    let folder = Folder::with(&[("own.puzzle", EARLY_END)]);
    let run = |command, options: &[&str]| folder.gridply(&[&[command, "own.puzzle"], options].concat());
    let stats = &run("solve", &["--json"]).exits(0).row()["stats"];
    assert!(stats["declined"].as_u64() > Some(0), "{stats}");
    run("solve", &[]).says("`gridply profile` says why");
    run("profile", &[]).exits(0).says("own.puzzle:4:").says("help: make every choice first");
    run("check", &[]).exits(0).complains("own.puzzle:4:").complains("help: make every choice first");
}

#[test]
fn a_matching_is_blamed_only_if_it_does_grow_large() {
    let script = format!("{TAKE}bound b = 99999 + matching(c in cells(gem), n in 1..2: row(c) * n)\n");
    let blamed = |side| {
        let row = profile(&script, &random_board(2, side, side, 4), &["--node-limit", "3"]);
        (row["stats"]["declined"] != 0, row.to_string().contains("more than 64 items"))
    };
    assert_eq!([blamed(5), blamed(10)], [(false, false), (true, true)]);
    let folder = Folder::with(&[("own.puzzle", &script)]);
    let check = |side| folder.piped(&["check", "own.puzzle", "-"], &random_board(2, side, side, 4)).exits(0).err;
    assert_eq!([5, 10].map(|side| check(side).contains("more than 64 items")), [false, true]);
}

#[test]
fn a_profile_heeds_the_limits_and_refuses_the_reference_evaluator() {
    let row =
        piped(&["profile", "gem-prince", "-", "--level", "1", "--time-limit", "0s", "--json"], GEMS).exits(3).row();
    assert_eq!((&row["stopped_by"], &row["lines"]), (&json!("time"), &json!([])));
    gridply(&["profile", "gem-prince", "--evaluator", "reference"]).exits(2).complains("cannot be profiled");
}
