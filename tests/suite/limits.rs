use serde_json::json;

use crate::harness::{Folder, Run, gridply, piped, random_board};

/// Solves a level of two moves under a short time limit, where `SLOW` in the script would take days.
fn solve_slowly(rules: &str, how: &str) -> Run {
    let script = format!("tile a = \"1\"\ngoal none(a)\n{rules}\nlevel\n|11\n");
    let script = script.replace("SLOW", "sum(i in 1..1000000, j in 1..1000000: 0)");
    Folder::with(&[("a.puzzle", &script)]).gridply(&["solve", "a.puzzle", "--time-limit", "500ms", how]).exits(3)
}

#[test]
fn a_slow_answer_is_given_up_but_not_the_value() {
    let run = solve_slowly("move take(c in a) { remove c }\nanswer SLOW", "--brief");
    assert_eq!(run.complains("is `optimal`, with the value 2").out, "unknown\n");
}

#[test]
fn a_slow_notation_is_given_up_but_not_the_proof() {
    let row = solve_slowly("move take(c in a) { notation SLOW; remove c }", "--json").complains("`notation`").row();
    assert_eq!((&row["status"], &row["value"], &row["stopped_by"]), (&json!("optimal"), &json!(2), &json!("time")));
    assert_eq!(row["moves"], json!(["r1c1", "r1c2"]));
}

#[test]
fn an_ordinary_answer_is_still_given_after_an_interrupt() {
    let script = "tile a = \"1\"\nmove take(c in a) { remove c }\nanswer \"{sum(i in 1..100000: 1)}\"\nlevel\n|11\n";
    let (puzzle, options) = (gridply::Puzzle::compile("a.puzzle", script).unwrap(), gridply::Options::default());
    let solution = puzzle.solve(puzzle.levels().next().unwrap(), &options).unwrap();
    options.interrupt.trigger();
    assert_eq!(solution.answer().unwrap(), "100000");
}

#[test]
fn a_stopped_search_reports_its_best_so_far() {
    let board = random_board(1, 10, 10, 4);
    let row = piped(&["solve", "samegame", "-", "--json", "--node-limit", "2000"], &board).exits(3).row();
    assert_eq!((&row["status"], &row["stopped_by"]), (&json!("found"), &json!("nodes")));
    assert!(row["bound"].as_i64().unwrap() > row["value"].as_i64().unwrap());
    let moves: Vec<_> = row["moves"].as_array().unwrap().iter().map(|played| played.as_str().unwrap()).collect();
    let replayed = piped(&["replay", "samegame", "-", "--json", "--moves", &moves.join(" ")], &board).exits(0).row();
    assert_eq!((&replayed["solved"], &replayed["value"]), (&json!(true), &row["value"]));
}

#[test]
fn a_large_board_has_a_game_to_report_however_little_memory_there_is() {
    let limits = ["solve", "samegame", "-", "--json", "--memory", "64K"];
    let row = piped(&limits, &random_board(1, 33, 33, 3)).exits(3).row();
    assert_eq!((&row["status"], &row["stopped_by"]), (&json!("found"), &json!("memory")));
}

#[test]
fn each_level_of_a_pack_gets_its_own_time() {
    let pack = format!("{}\n11\n\n{}", random_board(1, 12, 12, 4), random_board(2, 12, 12, 4));
    let run = piped(&["solve", "samegame", "-", "--json", "--time-limit", "300ms", "--threads", "2"], &pack).exits(3);
    assert_eq!(run.column("stopped_by"), json!(["time", null, "time"]));
}

#[test]
fn a_stopped_count_keeps_its_finished_depths() {
    let row = piped(&["count", "lights-out", "-", "--json", "--memory", "1M"], &"0000000\n".repeat(7)).exits(3).row();
    assert_eq!((&row["complete"], &row["stopped_by"]), (&json!(false), &json!("memory")));
    assert_eq!(row["by_depth"].as_array().unwrap()[..3], [1, 49, 1176]);
}

#[cfg(unix)]
mod signals {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::{Child, Command};

    use crate::harness::{Folder, command, random_board};

    fn send(signal: &str, child: &Child) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
    }

    /// Interrupts once the first level is answered. Standard input stays open.
    fn interrupted(signal: &str, pack: &str) -> (Option<i32>, String) {
        let mut child = command(&["solve", "samegame", "-", "--brief", "--threads", "1"]).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(pack.as_bytes()).unwrap();
        let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut text).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        send(signal, &child);
        output.read_to_string(&mut text).unwrap();
        (child.wait().unwrap().code(), text)
    }

    #[test]
    fn during_a_search_it_prints_the_level_at_hand_and_no_more() {
        let pack = format!("11\n\n{}\n{}", random_board(1, 15, 15, 5), "11\n\n".repeat(9000));
        for (signal, status) in [("INT", 130), ("TERM", 143)] {
            let (code, text) = interrupted(signal, &pack);
            assert_eq!((code, text.lines().count()), (Some(status), 2), "{text}");
        }
    }

    #[test]
    fn it_does_not_wait_for_more_input() {
        assert_eq!(interrupted("INT", &"111\n\n".repeat(2000)).0, Some(130));
    }

    #[test]
    fn a_file_gets_the_results_so_far_and_no_other_is_left() {
        let pack = format!("11\n11\n\n11\n1?\n\n{}", random_board(1, 15, 15, 5));
        for (verb, signal, status, files) in
            [("solve", "TERM", Some(143), 2), ("compare", "TERM", Some(143), 2), ("solve", "KILL", None, 1)]
        {
            let folder = Folder::with(&[("pack.txt", &pack)]);
            let mut run = command(&[verb, "samegame", "pack.txt", "--json", "--threads", "1", "-o", "out.json"]);
            let mut child = run.current_dir(folder.0.path()).spawn().unwrap();
            // The bad level shows that the first is done.
            let mut errors = BufReader::new(child.stderr.take().unwrap());
            errors.read_line(&mut String::new()).unwrap();
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), status);
            assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), files);
            assert!(status.is_none() || folder.read("out.json").contains("\"optimal\""));
        }
    }
}

#[test]
fn moves_that_do_not_fit_the_memory_prove_nothing() {
    let script =
        "tile a = \"1\"\nmove take(i in 1..900, j in 1..900) { remove first(a) }\ngoal size(a) == 1\nlevel\n    |11\n";
    let folder = Folder::with(&[("flood.puzzle", script)]);
    for algorithm in ["auto", "ida", "astar", "bfs", "beam", "nrpa"] {
        let row =
            folder.gridply(&["solve", "flood.puzzle", "--memory", "1M", "--algorithm", algorithm, "--json"]).row();
        assert!(row["value"] == 1 || row["status"] == "unknown" && row["stopped_by"] == "memory", "{row}");
    }
}

#[test]
fn a_limit_that_ends_the_search_inside_one_move_names_the_loop() {
    let endless = "for i in 1..1000000 {\n var n = 0\n while n < 9 + size(gem) { n += 1 }\n for j in 1..1000000 { k = (k * n + j) % 1009 }\n}";
    for (owner, evaluator) in [("move m", "auto"), ("move m", "reference"), ("move m { remove gem }; start", "auto")] {
        let script = format!("tile gem = \"o\"; var k: int 0..1009 = 1\n{owner} {{ {endless} }}\nlevel\n|o\n");
        let folder = Folder::with(&[("slow.puzzle", &script)]);
        let run = folder.gridply(&["solve", "slow.puzzle", "--time-limit", "0.5s", "--evaluator", evaluator, "--json"]);
        let row = run.exits(3).complains("stopped inside this loop").row();
        assert!([2, 5].map(Some).contains(&row["warnings"][0]["line"].as_i64()), "{row}");
    }
    let hard = gridply(&["solve", "sliding-tiles", "--time-limit", "0.001s", "--without", "manhattan", "--json"]);
    assert!(hard.rows().iter().all(|row| row.get("warnings").is_none()));
}
