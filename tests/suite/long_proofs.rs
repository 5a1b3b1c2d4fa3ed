//! `solve --checkpoint`, `--part` and `--beat`, and `merge` of parts.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Folder, command, random_board};

/// It is searched by a shortcut, under a symmetry, and best first.
const ROOM: &str = "##########\n#        #\n# $ $  $ #\n#   ..   #\n#   ..   #\n# $    @ #\n#        #\n##########\n";
/// It earns tables, so it is searched in stages.
const TILES: &str = "7 11 2 9\n10 0 5 1\n3 8 4 6\n";

/// Each with a level that takes some tens of thousands of states.
fn puzzles() -> [(&'static str, String); 4] {
    [
        ("former", random_board(3, 6, 6, 4)),
        ("samegame", random_board(1, 6, 6, 3)),
        ("sokoban", ROOM.into()),
        ("sliding-tiles", TILES.into()),
    ]
}

fn verdict(row: &Value) -> [&Value; 3] {
    [&row["status"], &row["value"], &row["bound"]]
}

fn expanded(row: &Value) -> u64 {
    row["stats"]["expanded"].as_u64().unwrap()
}

fn write(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    fs::write(folder.0.path().join(name), bytes).unwrap();
}

#[test]
fn a_proof_goes_on_from_its_checkpoint_for_little_more_work() {
    for (puzzle, level) in puzzles() {
        let folder = Folder::with(&[("level.txt", &level)]);
        let solve = ["solve", puzzle, "level.txt", "--json", "--threads", "1"];
        let whole = folder.gridply(&solve).exits(0).row();
        let (limit, saved) = ((expanded(&whole) / 4).to_string(), [&solve[..], &["--checkpoint", "saved"]].concat());
        for stop in 1..=2 {
            let stopped = folder
                .gridply(&[&saved[..], &["--node-limit", &limit]].concat())
                .exits(3)
                .complains("goes on from saved");
            assert_eq!(expanded(&stopped.row()), stop * (expanded(&whole) / 4), "{puzzle}");
        }
        let last = folder.gridply(&saved).exits(0).row();
        assert_eq!(verdict(&last), verdict(&whole), "{puzzle}");
        assert!(
            expanded(&last) < expanded(&whole) * 13 / 10,
            "{puzzle}: {} against {}",
            expanded(&last),
            expanded(&whole)
        );
        let again = folder.gridply(&saved).exits(0).row();
        assert_eq!((verdict(&again), expanded(&again)), (verdict(&whole), expanded(&last)), "{puzzle}");
        assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
    }
}

#[test]
fn a_checkpoint_serves_another_layout_of_states() {
    let folder = Folder::with(&[("level.txt", "223411\n432244\n422241\n121313\n444442\n311242\n343443\n")]);
    let solve = ["solve", "former", "level.txt", "--json", "--threads", "1", "--algorithm", "ida"];
    let whole = folder.gridply(&solve).exits(0).row();
    let (limit, saved) = ((expanded(&whole) / 2).to_string(), [&solve[..], &["--checkpoint", "saved"]].concat());
    folder.gridply(&[&saved[..], &["--node-limit", &limit, "--disable", "gravity"]].concat()).exits(3);
    let last = folder.gridply(&saved).exits(0).row();
    assert_eq!(verdict(&last), verdict(&whole));
    assert!(expanded(&last) < expanded(&whole) * 13 / 10, "{} against {}", expanded(&last), expanded(&whole));
}

#[test]
fn a_process_that_is_killed_leaves_a_checkpoint_with_work_in_it() {
    let folder = Folder::with(&[("level.txt", &random_board(1, 12, 12, 4))]);
    let solve = ["solve", "former", "level.txt", "--json", "--threads", "1", "--checkpoint", "saved"];
    let mut child = command(&solve).current_dir(folder.0.path()).spawn().unwrap();
    let has_work = || {
        fs::read(folder.0.path().join("saved")).is_ok_and(|bytes| bytes.windows(9).any(|word| word == b"\"outline\""))
    };
    while !has_work() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    write(&folder, ".saved.gridply-draft-left", "half of a save");
    let resumed = folder.gridply(&[&solve[..], &["--node-limit", "1"]].concat()).exits(3).row();
    assert!(expanded(&resumed) > 1000);
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}

#[test]
fn a_checkpoint_keeps_the_solution_that_it_was_to_beat() {
    let folder = Folder::with(&[("level.txt", ROOM)]);
    let solve = ["solve", "sokoban", "level.txt", "--json", "--algorithm", "astar"];
    let whole = folder.gridply(&solve).exits(0);
    write(&folder, "best.json", &whole.out);
    folder
        .gridply(&[&solve[..], &["--checkpoint", "saved", "--beat", "best.json", "--node-limit", "300"]].concat())
        .exits(3);
    assert_eq!(
        verdict(&folder.gridply(&[&solve[..], &["--checkpoint", "saved"]].concat()).exits(0).row()),
        verdict(&whole.row())
    );
}

#[test]
fn best_first_search_keeps_its_states_where_they_hold_a_sum_and_a_variable_is_a_set() {
    let script = include_str!("../compatibility/v1/scripts/sliding-tiles.puzzle");
    let script = script.replacen("var gap", "var corner: set = first(board)\nvar gap", 1);
    let folder = Folder::with(&[("own.puzzle", &script), ("level.txt", TILES)]);
    let solve = ["solve", "own.puzzle", "level.txt", "--json", "--threads", "1", "--algorithm", "astar"];
    let whole = expanded(&folder.gridply(&solve).exits(0).row());
    let (limit, saved) = ((whole / 2).to_string(), [&solve[..], &["--checkpoint", "saved"]].concat());
    folder.gridply(&[&saved[..], &["--node-limit", &limit]].concat()).exits(3);
    let resumed = expanded(&folder.gridply(&saved).exits(0).row());
    assert!(resumed < whole * 11 / 10, "{resumed} against {whole}");
}

#[test]
fn a_checkpoint_goes_on_where_the_bundled_script_has_changed_since() {
    let earlier = include_str!("../compatibility/v2/scripts/sokoban.puzzle");
    let edited = format!("{earlier}\n# Mine.\n");
    let folder = Folder::with(&[("level.txt", ROOM), ("earlier.puzzle", earlier), ("edited.puzzle", &edited)]);
    let solve = |script, saved, limit| {
        folder.gridply(&["solve", script, "level.txt", "--json", "--checkpoint", saved, "--node-limit", limit])
    };
    let begun = solve("earlier.puzzle", "saved", "2000").exits(3).row();
    let later = solve("sokoban", "saved", "1000").exits(3).row();
    assert_eq!((expanded(&later), &later["hints"]), (3000, &begun["hints"]));
    solve("edited.puzzle", "saved", "1000").exits(2).complains("of another script");
    solve("edited.puzzle", "other", "1000").exits(3);
    solve("sokoban", "other", "1000").exits(2).complains("of another script");
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::with(&[("level.txt", &puzzles()[0].1), ("other.txt", "12\n"), ("notes.txt", "my notes\n")]);
    let solve = |more: &[&str]| folder.gridply(&[&["solve"], more, &["--checkpoint", "saved"]].concat());
    solve(&["former", "level.txt", "--node-limit", "500"]).exits(3);
    let read = || fs::read(folder.0.path().join("saved")).unwrap();
    let good = read();
    for (arguments, complaint) in [
        (&["former", "other.txt"][..], "of another level"),
        (&["samegame", "level.txt"], "of another script"),
        (&["former", "level.txt", "--without", "apart"], "of other hints"),
        (&["former", "level.txt", "--add", "bound one = 1"], "of other added hints"),
        (&["former", "level.txt", "--part", "1/2"], "of the whole level"),
        (&["former", "level.txt", "--algorithm", "astar"], "of the algorithm `auto`"),
        (&["former", "level.txt", "--algorithm", "beam"], "for proofs"),
        (&["former", "level.txt", "--without", "table"], "made from the table"),
        (&["former", "level.txt", "-o", "./saved"], "two purposes"),
        (&["former"], "one level at a time"),
    ] {
        solve(arguments).exits(2).complains(complaint);
        assert_eq!(read(), good);
    }
    let flipped = |place: usize| [&good[..place], &[good[place] ^ 4], &good[place + 1..]].concat();
    let later = [b"gridply checkpoint 2", &good[20..]].concat();
    for (bad, complaint) in [
        (flipped(100), "damaged"),
        (flipped(good.len() - 30), "damaged"),
        (good[..good.len() - 1].to_vec(), "damaged"),
        (good[..21].to_vec(), "damaged"),
        (later, "version 2"),
        (b"my notes".to_vec(), "not a checkpoint"),
    ] {
        write(&folder, "saved", &bad);
        solve(&["former", "level.txt"]).exits(2).complains(complaint);
        assert_eq!(read(), bad);
    }
    folder
        .gridply(&["solve", "former", "other.txt", "--checkpoint", "nowhere/saved"])
        .exits(2)
        .complains("cannot save");
}

/// The results of all the parts, one a line.
fn parts(folder: &Folder, puzzle: &str, options: &[&[&str]]) -> Vec<String> {
    let part = |(options, number): (&&[&str], usize)| {
        let part = format!("{number}/3");
        folder.gridply(&[&["solve", puzzle, "level.txt", "--json", "--part", &part], *options].concat()).out
    };
    options.iter().zip(1..).map(part).collect()
}

#[test]
fn parts_on_unlike_machines_merge_into_the_proof() {
    for (puzzle, level) in puzzles() {
        let folder = Folder::with(&[("level.txt", &level)]);
        let whole = folder.gridply(&["solve", puzzle, "level.txt", "--json"]).exits(0).row();
        let machines: [&[&str]; 3] = [
            &["--threads", "1", "--memory", "64M"],
            &["--disable", "gravity,stacking,simd,early-hints"],
            &["--threads", "3"],
        ];
        let parts = parts(&folder, puzzle, &machines);
        for part in parts.iter().map(|part| serde_json::from_str::<Value>(part).unwrap()) {
            assert!(["found", "unknown"].contains(&part["status"].as_str().unwrap()) && part["bound"].is_null());
            assert!(
                part["part"]["finished"] == true && part["stats"]["phases"].as_array().unwrap().len() > 1,
                "{puzzle}: {part}"
            );
        }
        let merged = folder.piped(&["merge", "-", "--json"], &parts.concat()).exits(0).row();
        assert_eq!(verdict(&merged), verdict(&whole), "{puzzle}");
        let moves: Vec<_> = merged["moves"].as_array().unwrap().iter().map(|played| played.as_str().unwrap()).collect();
        let replay = folder.gridply(&["replay", puzzle, "level.txt", "--json", "--moves", &moves.join(" ")]).row();
        assert_eq!((&replay["solved"], &replay["value"]), (&json!(true), &whole["value"]));
    }
}

#[test]
fn only_all_the_parts_finished_and_alike_are_a_proof() {
    let folder = Folder::with(&[("level.txt", &puzzles()[0].1)]);
    let merge =
        |parts: &[&String]| folder.piped(&["merge", "-"], &String::from_iter(parts.iter().map(|part| part.as_str())));
    let done = parts(&folder, "former", &[&[], &[], &[]]);
    let others = parts(&folder, "former", &[&["--node-limit", "1"], &["--without", "apart"]]);
    merge(&[&done[2], &done[0], &others[0], &done[1]]).exits(0).says("optimal");
    merge(&[&done[0], &done[0]]).exits(3).says("found").complains("missing: 2-3");
    merge(&[&others[0], &done[1], &done[2]]).exits(3).says("the optimum is at least").complains("unfinished: 1");
    merge(&[&done[0], &others[1], &done[2]]).exits(2).complains("<stdin>:2").complains("other hints");
    let solve = |more: &[&str]| folder.piped(&[&["solve", "former", "--json"], more].concat(), "12\n").exits(0).out;
    merge(&[&done[0], &solve(&["-", "--part", "2/3"])]).exits(2).complains("another level");
    merge(&[&done[0], &solve(&["level.txt", "--part", "2/2"])]).exits(2).complains("into 2 parts");
    merge(&[&solve(&["level.txt"])]).exits(2).complains("not of a part");
    merge(&[&done[0], &done[1][..90].to_owned()]).exits(2).complains("<stdin>:2");
    let stuck = folder.piped(&["solve", "sliding-tiles", "-", "--json", "--part", "1/1"], "0 2 1\n3 4 5\n").exits(0);
    assert_eq!(stuck.row()["status"], "unknown");
    merge(&[&stuck.out]).exits(0).says("unsolvable");
}

#[test]
fn the_result_to_beat_is_replayed_and_not_believed() {
    let folder = Folder::with(&[("level.txt", &puzzles()[0].1)]);
    let solve =
        |more: &[&str]| folder.gridply(&[&["solve", "former", "level.txt", "--json", "--threads", "1"], more].concat());
    let (whole, mut first) = (solve(&[]).exits(0).row(), solve(&["--algorithm", "greedy"]).exits(0).row());
    assert!(first["value"].as_i64() > whole["value"].as_i64());
    first["value"] = json!(1);
    write(&folder, "best.json", format!("\u{feff}{first:#}\r\n"));
    assert_eq!(verdict(&solve(&["--beat", "best.json"]).exits(0).row()), verdict(&whole));
    write(&folder, "best.json", whole.to_string());
    let helped = solve(&["--beat", "best.json"]).exits(0).row();
    assert_eq!((&helped["moves"], &helped["stats"]["solutions"]), (&whole["moves"], &json!([])));
    first["moves"].as_array_mut().unwrap().pop();
    write(&folder, "best.json", first.to_string());
    solve(&["--beat", "best.json"]).exits(2).complains("best.json:1").complains("no solution of level 1");
    solve(&["--beat", "level.txt"]).exits(2).complains("level.txt:1");
}

#[cfg(unix)]
#[test]
fn the_shipped_recipe_proves_a_level_although_a_part_is_cut_off() {
    let folder = Folder::with(&[("my level.txt", &puzzles()[0].1)]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm/proof-step.sh");
    let run = |words: &[&str], more: &[&str]| {
        let mut command = std::process::Command::new(words[0]);
        command.args(&words[1..]).args(["out", "3", "former", "my level.txt"]).args(more).current_dir(folder.0.path());
        command.env("GRIDPLY", env!("CARGO_BIN_EXE_gridply")).output().unwrap().status.code()
    };
    assert_eq!(run(&["sh", script, "first"], &["--node-limit", "200"]), Some(0));
    assert_eq!(run(&["sh", script, "2"], &["--node-limit", "20"]), Some(3));
    assert_eq!(run(&["sh", script, "merge"], &[]), Some(3));
    let version = std::process::Command::new("parallel").arg("--version").output();
    if version.is_ok_and(|version| version.stdout.starts_with(b"GNU parallel")) {
        assert_eq!(run(&["parallel", "--quote", "sh", script, "{}"], &[":::", "1", "2", "3"]), Some(0));
    } else {
        ["1", "2", "3"].into_iter().for_each(|part| assert_eq!(run(&["sh", script, part], &[]), Some(0)));
    }
    assert_eq!(run(&["sh", script, "merge"], &[]), Some(0));
    let (merged, whole) = (
        serde_json::from_str(&folder.read("out/proof.json")).unwrap(),
        folder.gridply(&["solve", "former", "my level.txt", "--json"]),
    );
    assert_eq!(verdict(&merged), verdict(&whole.row()));
}
