use serde_json::json;

use crate::harness::{piped, random_board};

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
mod ctrl_c {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::Command;

    use crate::harness::{command, random_board};

    /// Interrupts once the first level is answered. Standard input stays open.
    fn interrupted(pack: &str) -> (Option<i32>, String) {
        let mut child = command(&["solve", "samegame", "-", "--brief", "--threads", "1"]).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(pack.as_bytes()).unwrap();
        let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut text).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        output.read_to_string(&mut text).unwrap();
        (child.wait().unwrap().code(), text)
    }

    #[test]
    fn during_a_search_it_prints_the_level_at_hand_and_no_more() {
        let (code, text) = interrupted(&format!("11\n\n{}\n{}", random_board(1, 15, 15, 5), "11\n\n".repeat(9000)));
        assert_eq!((code, text.lines().count()), (Some(130), 2), "{text}");
    }

    #[test]
    fn it_does_not_wait_for_more_input() {
        assert_eq!(interrupted(&"111\n\n".repeat(2000)).0, Some(130));
    }
}
