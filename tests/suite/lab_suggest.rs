//! `suggest`: each kind of hint is found, and hints that hold only for the given levels are not.

use gridply::{Lab, Options, Puzzle, StopReason, Suggestions};

use crate::harness::{Folder, gridply};

const COINS: &str = "tile coin = \"o\"\nmove take(c in coin) { remove c }\ngoal none(coin)\n";

const GEMS: &str = r#"
tile gem = "1".."3"
move take(g in groups(gem, orthogonal)) {
    remove g
    fall gem down
}
goal none(gem)
"#;

/// With no time limit, so that it repeats.
fn suggest(script: &str, levels: &str) -> Suggestions {
    let (puzzle, mut options) = (Puzzle::compile("rules", script).unwrap(), Options::default());
    options.node_limit = Some(3000);
    options.evaluator = gridply::Evaluator::Interpreter;
    let levels: Vec<_> = puzzle.read_levels("levels", levels.as_bytes()).map(Result::unwrap).collect();
    let found = Lab::new(&puzzle).suggest(&levels, &options).unwrap();
    assert_eq!(found.stopped_by, None);
    assert!(
        found.passed.is_sorted_by(|a, b| a.saving >= b.saving) && found.passed.iter().all(|hint| hint.saving > 1.0)
    );
    assert!(found.refuted.iter().all(|(_, verdict)| verdict.counterexample.is_some()));
    keeps_values(script, &found, levels_text(&puzzle, &levels));
    found
}

fn levels_text(puzzle: &Puzzle, levels: &[gridply::Level]) -> String {
    Vec::from_iter(levels.iter().map(|level| puzzle.level_text(level).unwrap())).join("\n")
}

fn texts(found: &Suggestions) -> String {
    Vec::from_iter(found.passed.iter().map(|hint| hint.text.as_str())).join("\n")
}

#[track_caller]
fn keeps_values(script: &str, found: &Suggestions, levels: impl AsRef<str>) {
    let values = |script: &str| {
        let puzzle = Puzzle::compile("rules", script).unwrap();
        let levels = puzzle.read_levels("levels", levels.as_ref().as_bytes());
        Vec::from_iter(levels.map(|level| puzzle.solve(&level.unwrap(), &Options::default()).unwrap().value))
    };
    assert_eq!(values(&format!("{script}\n{}", texts(found))), values(script), "{}", texts(found));
}

#[track_caller]
fn offers(found: &Suggestions, part: &str) {
    assert!(texts(found).contains(part), "no `{part}` in:\n{}", texts(found));
}

#[track_caller]
fn refutes(found: &Suggestions, part: &str) -> gridply::Counterexample {
    assert!(!texts(found).contains(part), "`{part}` was suggested");
    let refuted = found.refuted.iter().find(|(text, _)| text.contains(part));
    refuted.unwrap_or_else(|| panic!("`{part}` is not among {:#?}", found.refuted)).1.counterexample.clone().unwrap()
}

#[test]
fn tubes_and_their_colours_are_interchangeable() {
    let script = r#"
        tile ball = "A".."D"
        function top(x: int) = first(column_cells(x) & ball)
        move lift(a in 1..columns, b in 1..columns where a != b) {
            require any(top(a)) and (none(top(b)) or at(top(a)) == at(top(b)))
            exchange top(a), last(column_cells(b) & empty)
        }
        goal all(c in colours(ball): c == columns_of(first(c)))"#;
    offers(&suggest(script, "ABC..\nBCA..\nCAB..\n"), "= interchange columns");
}

#[test]
fn a_rate_that_holds_only_for_the_given_level_is_refuted() {
    let found = suggest(GEMS, "12312\n23123\n31231\n");
    assert_eq!(refutes(&found, "size(gem)").level, 0);
    keeps_values(GEMS, &found, "11111\n11111\n\n1..\n...\n1.1\n");
}

#[test]
fn a_rate_that_is_a_parameter_is_written_as_one() {
    let script = r#"
        param width = 2
        tile coin = "o"
        move take(c in board) { remove union(n in 0..width - 1: translate(c, 0, n)) }
        goal none(coin)"#;
    let found = suggest(script, "oooo\noooo\noooo\n");
    offers(&found, "(size(coin) + width - 1) / width");
    keeps_values(script, &found, "width = 4\noooo\noooo\n");
}

#[test]
fn a_tile_that_no_given_level_has_is_tried() {
    let script = r#"
        layer floor
        tile coin = "o"
        fixed tile magnet = "M" on floor
        move take(c in coin) { remove c }
        move attract(m in magnet) { remove coin }
        goal none(coin)"#;
    let found = suggest(script, "ooo.\noooo\n");
    assert!(refutes(&found, "size(coin)").board.concat().contains('M'));
    keeps_values(script, &found, "oooM\noooo\n");
}

#[test]
fn pieces_that_serve_as_stops_are_not_dropped() {
    let script = r#"
        tile hero = "R"
        tile helper = "o"
        input target: cell
        move go(c in hero + helper, d in orthogonal) { exchange c, slide(c, d, empty) }
        goal target in hero"#;
    let found = suggest(script, "target = r2c2\nR...\n....\no..o\n");
    assert!(refutes(&found, "remove helper").solution.is_some());
}

#[test]
fn a_transform_that_no_given_level_allows_is_not_passed_with_the_others() {
    let script = r##"
        fixed tile wall = "#"
        tile stone = "o"
        move tip(c in stone, d in [left, right]) {
            shift c, d
            fall stone down
        }
        goal none(stone - row_cells(rows))"##;
    let found = suggest(script, "..ooo..\n.#####.\n.......\n");
    offers(&found, "= mirror");
    refutes(&found, "flip");
}

#[test]
fn a_piece_that_never_comes_back_is_cut() {
    let script = r#"
        layer floor
        fixed tile hole = "x" on floor
        tile ball = "o"
        glyph "*" = ball + hole
        move roll(c in ball, d in [down, right]) {
            shift c, d
            cost 0
        }
        goal ball in hole
        minimize cost"#;
    let folder = Folder::with(&[("roll.puzzle", script), ("level.txt", "oo...\n.x...\n...x.\n.....\n")]);
    let run = folder.gridply(&["suggest", "roll.puzzle", "level.txt", "--node-limit", "2000", "--time-limit", "1000s"]);
    run.exits(0).says("prune ball_dead_cells").says("d in [down, right]");
}

#[test]
fn the_command_prints_lines_that_can_be_pasted_and_are_not_offered_again() {
    // The script has the names that would be chosen first.
    let script = format!("{COINS}estimate coin_left = 0\nfunction turned() = 0\n");
    let arguments = ["level.txt", "--node-limit", "2000", "--time-limit", "1000s"];
    let run = |script: &str, more: &[&str]| {
        let folder = Folder::with(&[("coins.puzzle", script), ("level.txt", "ooo\nooo\noo.\n")]);
        folder.gridply(&[&["suggest", "coins.puzzle"], &arguments[..], more].concat()).exits(0)
    };
    let rows = run(&script, &["--json"]).rows();
    let texts = Vec::from_iter(rows.iter().map(|row| row["text"].as_str().unwrap()));
    assert!(texts.contains(&"bound coin_left_2 = size(coin)"), "{texts:?}");
    assert!(rows.iter().all(|row| row["saving"].as_f64() > Some(1.0) && row["audit"]["together"] == true));
    run(&format!("{script}{}\n", texts.join("\n")), &[]).says("No hint to suggest");
}

#[test]
fn limits_end_the_run_with_nothing_untested() {
    let (puzzle, options) = (Puzzle::bundled("klotski").unwrap(), Options::default());
    options.interrupt.trigger();
    let found = Lab::new(&puzzle).suggest(puzzle.levels(), &options).unwrap();
    assert_eq!((found.passed.len(), found.stopped_by), (0, Some(StopReason::Interrupt)));
    gridply(&["suggest", "klotski", "--time-limit", "1ms"]).exits(3).says("cut short by the time limit");
}

#[test]
fn bad_input_is_refused() {
    let puzzle = Puzzle::compile("coins", COINS).unwrap();
    assert_eq!(
        Lab::new(&puzzle).suggest([], &Options::default()).unwrap_err().message(),
        "there is no level to learn from"
    );
    let folder =
        Folder::with(&[("coins.puzzle", COINS), ("crash.puzzle", &COINS.replace("remove c", "remove cell(1 / 0, 1)"))]);
    folder.gridply(&["suggest", "coins.puzzle"]).exits(2).complains("no levels of its own");
    folder.piped(&["suggest", "crash.puzzle", "-"], "oo\n").exits(2).complains("in level 1");
}
