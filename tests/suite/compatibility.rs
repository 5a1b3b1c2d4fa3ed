//! What earlier versions read and wrote: see `tests/compatibility/README.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use gridply::{Level, Options, Puzzle, Tree, TreeFormat};
use serde_json::Value;

use crate::harness::{command, finish};

/// A command, and the lines that it once printed.
struct Case {
    folder: PathBuf,
    file: String,
    arguments: Vec<String>,
    saved: Vec<Value>,
}

fn cases(wanted: impl Fn(&str) -> bool) -> Vec<Case> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility")).unwrap() {
        let folder = entry.unwrap().path();
        if !folder.is_dir() {
            continue;
        }
        for line in fs::read_to_string(folder.join("commands.txt")).unwrap().lines() {
            let (file, arguments) = line.split_once(": ").unwrap();
            let text = fs::read_to_string(folder.join(file)).unwrap();
            let saved = text.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
            let arguments = arguments.split(' ').map(str::to_owned).collect();
            cases.push(Case { folder: folder.clone(), file: file.to_owned(), arguments, saved });
        }
    }
    cases.retain(|case| wanted(&case.arguments[0]));
    assert!(!cases.is_empty() && cases.iter().all(|case| !case.saved.is_empty()));
    cases
}

/// The fields whose values no release may change.
fn stable_fields(command: &str) -> &'static [&'static str] {
    match command {
        "solve" | "merge" => &["status", "value", "bound", "count", "count_exact"],
        "count" => &["complete", "total", "by_depth"],
        "replay" => &["legal", "solved", "lost", "value", "moves", "board"],
        "check" => &["passed"],
        "analyse" => &["status", "value", "count", "states", "lost", "idle", "unused", "unused_by_optimal"],
        // The saved orders allow one value.
        "generate" => &["value"],
        "tree" => &["format", "puzzle", "view", "maximize"],
        other => panic!("say what is stable in the output of `{other}`"),
    }
}

/// Every field of a document as its path, and as its path and type where it is not null.
fn fields(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    found.insert(path.to_owned());
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| fields(&format!("{path}[]"), item, found));
            "array"
        }
        Value::Object(entries) => {
            entries.iter().for_each(|(name, entry)| fields(&format!("{path}.{name}"), entry, found));
            "object"
        }
    };
    found.insert(format!("{path}: {kind}"));
}

/// A tree's moves between boards, with their gains and values, free of node ids.
fn moves_of(tree: &Value) -> BTreeSet<String> {
    let node = |id: &Value| {
        let node = &tree["nodes"][id.as_u64().unwrap() as usize];
        format!("{} {} {}", node["board"], node["status"], node["value"])
    };
    let edges = tree["edges"].as_array().unwrap().iter();
    edges
        .map(|edge| format!("{} {} {} {}", node(&edge["from"]), edge["move"], edge["gain"], node(&edge["to"])))
        .collect()
}

#[test]
fn saved_commands_give_the_same_values_in_the_same_fields() {
    for Case { folder, file, mut arguments, saved } in cases(|_| true) {
        // Going on from a checkpoint replaces it.
        let scratch = tempfile::tempdir().unwrap();
        if let Some(flag) = arguments.iter().position(|argument| argument == "--checkpoint") {
            let copy = scratch.path().join("checkpoint");
            fs::copy(folder.join(&arguments[flag + 1]), &copy).unwrap();
            arguments[flag + 1] = copy.to_str().unwrap().to_owned();
        }
        let mut again = command(&[]);
        again.args(&arguments).current_dir(folder);
        let rows = finish(again, "").exits(0).rows();
        assert_eq!(rows.len(), saved.len(), "{file}");
        let (mut had, mut has) = (BTreeSet::new(), BTreeSet::new());
        for (then, now) in saved.iter().zip(&rows) {
            for field in ["level", "title"].iter().chain(stable_fields(&arguments[0])) {
                assert_eq!(now[field], then[field], "`{field}` of level {} in {file}", then["level"]);
            }
            if arguments[0] == "tree" && then["view"] != "search" {
                assert_eq!(moves_of(now), moves_of(then), "{file}");
            }
            fields("", then, &mut had);
            fields("", now, &mut has);
        }
        let lost: Vec<_> = had.difference(&has).collect();
        assert!(lost.is_empty(), "{file} has fields that are no longer written: {lost:?}");
    }
}

#[test]
fn saved_solutions_replay_to_their_values() {
    for Case { folder, file, arguments, saved } in cases(|command| command == "solve") {
        let puzzle = Puzzle::open(folder.join(&arguments[1])).unwrap();
        let levels: Vec<Level> = if arguments[2].starts_with('-') {
            puzzle.levels().cloned().collect()
        } else {
            let input = fs::File::open(folder.join(&arguments[2])).unwrap();
            puzzle.read_levels(&arguments[2], input).map(Result::unwrap).collect()
        };
        for (level, row) in levels.iter().zip(&saved).filter(|(_, row)| row["status"] == "optimal") {
            let moves: Vec<_> = row["moves"].as_array().unwrap().iter().map(|one| one.as_str().unwrap()).collect();
            let replay = puzzle.replay(level, &moves.join(" "), &Options::default()).unwrap();
            assert_eq!((replay.solved, Some(replay.value)), (true, row["value"].as_i64()), "{file}: {moves:?}");
            assert_eq!(replay.moves, moves, "{file}");
        }
    }
}

#[test]
fn saved_trees_load_with_nothing_lost() {
    for Case { folder, file, saved, .. } in cases(|command| command == "tree") {
        let trees: Vec<_> = Tree::read(&file, fs::File::open(folder.join(&file)).unwrap()).collect();
        assert_eq!(trees.len(), saved.len(), "{file}");
        for (tree, then) in trees.into_iter().zip(&saved) {
            let mut json = Vec::new();
            tree.unwrap().write(TreeFormat::Json, &mut json).unwrap();
            let now: Value = serde_json::from_slice(&json).unwrap();
            assert_eq!(moves_of(&now), moves_of(then), "{file}");
            let (mut had, mut has) = (BTreeSet::new(), BTreeSet::new());
            fields("", then, &mut had);
            fields("", &now, &mut has);
            assert!(had.is_subset(&has), "{file}");
        }
    }
}
