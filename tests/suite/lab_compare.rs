//! `compare` and `merge`.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Folder, GEMS, Run, gridply, piped, random_board};

const EXPERIMENT: &str = r#"
puzzle = "former"
random = 5
size = "4x4"
seed = 3

[[config]]
name = "bare"
without = ["apart", "table"]

[[config]]
name = "small"
table-size = "4K"
replacement = "random"
algorithm = "ida"
"#;

/// Everything but the times, and the evaluator, which depends on what has run before.
fn counts(run: &Run) -> Vec<Value> {
    let mut rows = run.rows();
    for row in &mut rows {
        for field in ["/evaluator", "/stats/seconds", "/stats/cpu_seconds"] {
            row.pointer_mut(field).unwrap().take();
        }
    }
    rows
}

#[test]
fn each_switch_is_thrown_in_turn_and_the_default_is_solve() {
    let board = random_board(2, 4, 5, 3);
    let runs = piped(&["compare", "former", "-", "--json"], &board).exits(0);
    let (rows, solved) = (counts(&runs), counts(&piped(&["solve", "former", "-", "--threads", "1", "--json"], &board)));
    solved[0].as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&rows[0][field], value, "{field}"));
    let hints = rows[0]["hints"].as_array().unwrap();
    assert_eq!(
        (&rows[0]["config"], &rows[1]["config"], rows.len()),
        (&json!("default"), &json!("settled"), 2 + hints.len())
    );
    for (row, name) in rows[2..].iter().zip(hints) {
        assert_eq!(row["config"], format!("without-{}", name.as_str().unwrap()));
        assert_eq!((&row["value"], &row["repeat"]["algorithm"]), (&rows[0]["value"], &rows[1]["repeat"]["algorithm"]));
        assert!(!row["hints"].as_array().unwrap().contains(name));
    }
    assert_ne!(rows[1]["repeat"]["algorithm"], "auto");
    assert!(rows[2]["stats"]["generated"].as_u64() > rows[1]["stats"]["generated"].as_u64());
    gridply(&["compare", "lights-out", "--level", "1"])
        .exits(0)
        .says("with-any_order")
        .says("No two configurations disagree");
}

#[test]
fn configurations_come_from_flags_or_from_a_file_alike() {
    let folder = Folder::with(&[("study.toml", EXPERIMENT)]);
    let levels = ["compare", "former", "--random", "5", "--size", "4x4", "--seed", "3", "--json"];
    let configs =
        ["--config", "bare without=apart,table", "--config", "small table-size=4K replacement=random algorithm=ida"];
    let from_file = counts(&folder.gridply(&["compare", "study.toml", "--json"]).exits(0));
    assert_eq!(from_file, counts(&gridply(&[&levels[..], &configs].concat()).exits(0)));
    assert_eq!((from_file.len(), &from_file[3]["repeat"]["table_size"]), (20, &json!(4096)));
    assert_eq!(folder.gridply(&["compare", "study.toml", "--random", "1", "--json"]).exits(0).rows().len(), 4);
}

#[test]
fn a_wrong_experiment_is_refused_with_its_line() {
    for (right, wrong, complaint) in [
        ("seed = 3", "sead = 3", "study.toml:5"),
        ("\"4x4\"", "\"4\"", "study.toml:4"),
        ("\"4K\"", "\"lots\"", "study.toml:13"),
        ("name = \"bare\"", "", "has no `name`"),
        ("\"bare\"", "\"small\"", "called `small` already"),
        ("\"apart\"", "\"apar\"", "did you mean `apart`"),
        ("\"ida\"", "\"dfs\"", "study.toml:15"),
    ] {
        let folder = Folder::with(&[("study.toml", &EXPERIMENT.replace(right, wrong))]);
        folder.gridply(&["compare", "study.toml"]).exits(2).complains(complaint);
    }
    gridply(&["compare", "former", "--config", "without=apart"]).exits(2).complains("begins with its name");
    gridply(&["compare", "former", "--shard", "0/2"]).exits(2).complains("K from 1 to N");
}

#[test]
fn a_disagreement_is_shouted_and_fails() {
    let folder = Folder::with(&[("gems.txt", GEMS)]);
    let run = folder.gridply(&[
        "compare",
        "gem-prince",
        "gems.txt",
        "--add",
        "prune planted = true",
        "--html",
        "report.html",
    ]);
    run.exits(1).says("DISAGREE on 2 levels").complains("level 2: `without-planted` has a solution of value 125");
    assert!(folder.read("report.html").contains("The configurations disagree"));
    // A run that a limit stopped contradicts nothing.
    gridply(&["compare", "former", "--node-limit", "30"]).exits(3).says("No two configurations disagree");
}

#[test]
fn titles_stay_text() {
    let script = gridply(&["show", "former"]).out + "\nlevel \"=1+1,<script>&\\\"\"\n    |12\n";
    let folder = Folder::with(&[("mine.puzzle", &script)]);
    folder
        .gridply(&["compare", "mine.puzzle", "--csv", "runs.csv", "--html", "report.html", "--svg", "plot.svg"])
        .exits(0);
    assert!(folder.read("runs.csv").contains(r#","'=1+1,<script>&""",optimal,2,"#));
    assert!(folder.read("runs.csv").contains(",Shelf,"));
    for page in ["report.html", "plot.svg"].map(|name| folder.read(name)) {
        assert!(page.contains("&lt;script&gt;&amp;&quot;") && page.contains("<polyline"));
        assert!(!["<script", "src=", "href=", "NaN"].iter().any(|word| page.contains(word)));
    }
}

#[test]
fn an_experiment_resumes_from_a_torn_results_file() {
    let folder = Folder::with(&[("study.toml", EXPERIMENT)]);
    let compare = ["compare", "study.toml", "--results", "runs.jsonl", "--json"];
    let whole = folder.gridply(&compare).exits(0);
    assert_eq!(folder.read("runs.jsonl"), whole.out);
    let kept: String = whole.out.split_inclusive('\n').take(6).collect();
    std::fs::write(folder.0.path().join("runs.jsonl"), &whole.out[..kept.len() + 40]).unwrap();
    folder.gridply(&["merge", "runs.jsonl"]).exits(3).complains("is unfinished").complains("lacks 14 runs");

    let resumed = folder.gridply(&compare).exits(0);
    // The very same times show that these runs were not done again.
    assert!(resumed.out.starts_with(&kept));
    assert_eq!((counts(&resumed), folder.read("runs.jsonl")), (counts(&whole), resumed.out.clone()));

    for change in [["--node-limit", "9"], ["--size=3x3", "--random=5"], ["--add", "bound more = 0"]] {
        folder.gridply(&[&compare[..], &change].concat()).exits(2).complains("holds another experiment");
    }
    assert_eq!(folder.read("runs.jsonl"), resumed.out);
}

#[test]
fn no_file_is_lost_to_a_slip() {
    let folder = Folder::with(&[("notes.txt", "my notes"), ("study.toml", EXPERIMENT)]);
    folder.gridply(&["compare", "former", "--results", "notes.txt"]).exits(2).complains("notes.txt:1");
    folder.gridply(&["compare", "study.toml", "--html", "study.toml"]).exits(2).complains("two purposes");
    folder.gridply(&["compare", "former", "--results", "new", "--csv", "./new"]).exits(2).complains("two purposes");
    folder.gridply(&["merge", "notes.txt", "-o", "notes.txt"]).exits(2).complains("two purposes");
    assert_eq!((folder.read("notes.txt"), folder.read("study.toml")), ("my notes".into(), EXPERIMENT.into()));
}

#[test]
fn runs_of_different_experiments_do_not_merge() {
    let run = |options: &[&str]| gridply(&[&["compare", "former", "--json"], options].concat()).exits(0).out;
    let first = run(&["--level", "1"]);
    assert_eq!(piped(&["merge", "-", "--json"], &first.repeat(2)).exits(0).out, first);
    piped(&["merge", "-"], &(first.clone() + &run(&["--level", "2", "--memory", "9M"])))
        .exits(2)
        .complains("`memory` is");
    piped(&["merge", "-"], &(first + &run(&["--random", "1"]))).exits(2).complains("level 1 is different");
    piped(&["merge", "-"], "").exits(2).complains("no runs");
}

#[cfg(unix)]
#[test]
fn the_shipped_recipe_gives_the_runs_of_one_process() {
    let folder = Folder::with(&[("study.toml", EXPERIMENT)]);
    let recipe = |name| format!("{}/examples/slurm/{name}.sh", env!("CARGO_MANIFEST_DIR"));
    let status = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder.0.path()).env("GRIDPLY", env!("CARGO_BIN_EXE_gridply"));
        command.output().unwrap().status.code()
    };
    let (shard, merge) = (recipe("shard"), recipe("merge"));
    let version = Command::new("parallel").arg("--version").output();
    if version.is_ok_and(|version| version.stdout.starts_with(b"GNU parallel")) {
        assert_eq!(status("parallel", &["--quote", "sh", &shard, "study.toml", "out", "3", ":::", "1", "3"]), Some(0));
    } else {
        for number in ["1", "3"] {
            assert_eq!(status("sh", &[&shard, "study.toml", "out", "3", number]), Some(0));
        }
    }
    assert_eq!(status("sh", &[&merge, "out"]), Some(3), "a shard is missing");
    assert_eq!(status("sh", &[&shard, "study.toml", "out", "3", "2"]), Some(0));
    assert_eq!(status("sh", &[&merge, "out"]), Some(0));
    assert_eq!(folder.read("out/runs.csv").lines().count(), 21);

    let merged =
        folder.gridply(&["merge", "out/part-3.jsonl", "out/part-1.jsonl", "out/part-2.jsonl", "--json"]).exits(0);
    assert_eq!(counts(&merged), counts(&folder.gridply(&["compare", "study.toml", "--json"])));
}
