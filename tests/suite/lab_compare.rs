//! `compare` and `merge`.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Folder, GEMS, Run, WALK, gridply, piped, random_board};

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
    let board = random_board(2, 5, 5, 4);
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
    gridply(&["compare", "former", "--node-limit", "10"]).exits(3).says("No two configurations disagree");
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
fn a_raised_limit_repeats_only_the_runs_that_it_stopped() {
    let folder = Folder::with(&[("study.toml", EXPERIMENT)]);
    let compare =
        |limit| folder.gridply(&["compare", "study.toml", "--results", "runs.jsonl", "--json", "--node-limit", limit]);
    let (low, high) = (compare("20").exits(3).rows(), compare("1M").exits(0));
    let stopped = low.iter().filter(|run| run["stopped_by"] == "nodes").count();
    assert!((1..15).contains(&stopped), "{stopped}");
    let is_same = |before: &Value, after: &Value| {
        before["repeat"]["algorithm"] == after["repeat"]["algorithm"] && before["stopped_by"].is_null()
    };
    low.iter().zip(high.rows()).for_each(|(before, after)| assert_eq!(*before == after, is_same(before, &after)));
    assert_eq!(folder.gridply(&["merge", "runs.jsonl", "--json"]).exits(0).out, high.out);
    compare("20").exits(2).complains("no lower limits");
    // Until the others have caught up with the first new run, the experiment is not whole.
    let some: String = folder.read("runs.jsonl").split_inclusive('\n').take(21).collect();
    piped(&["merge", "-"], &some.replace("\"planned\":20", "\"planned\":1")).complains("lacks").exits(3);
}

#[test]
fn a_configuration_may_have_its_own_parameters_hints_and_script() {
    let experiment = r#"
puzzle = "walk.puzzle"
levels = "levels.txt"
set = { stride = 2 }
algorithm = "astar"
config = [
    { name = "steep", set = { climb = 5 } },
    { name = "hinted", add = ["bound one = max(1, 0)", "bound two = 0"] },
    { name = "other", puzzle = "other.puzzle" },
]
"#;
    let other = "layer floor\nfixed tile exit = \"F\" on floor\nfixed tile rock = \"#\"\ntile man = \"@\"\nmove go(d in around) { shift man, d }\ngoal any(man & exit)\n";
    let folder = Folder::with(&[
        ("study.toml", experiment),
        ("walk.puzzle", WALK),
        ("other.puzzle", other),
        ("levels.txt", "@..\n..F\n"),
    ]);
    let from_file = folder.gridply(&["compare", "study.toml", "--json"]).exits(0);
    assert_eq!(from_file.column("value"), json!([5, 9, 5, 2]));
    assert_eq!(from_file.rows()[2]["hints"], json!(["one", "two", "table"]));
    let flags = ["compare", "walk.puzzle", "levels.txt", "--set", "stride=2", "--algorithm", "astar", "--json"];
    let hinted = "hinted add='bound one = max(1, 0)' add=bound two = 0";
    let configs = ["--config", "steep set=climb=5", "--config", hinted, "--config", "other puzzle=other.puzzle"];
    assert_eq!(counts(&folder.gridply(&[&flags[..], &configs].concat()).exits(0)), counts(&from_file));
    piped(&["merge", "-"], &from_file.out).exits(0).says("other optima on 1 level");
    let wrong = |config| folder.gridply(&[&flags[..], &["--config", config]].concat());
    wrong("false add=prune wrong = true").exits(1).complains("DISAGREEMENT");
    wrong("typo add=bound wrong = nil").exits(2).complains("in the configuration `typo`");
    wrong("alien puzzle=former").exits(2).complains("the first script writes the level so");
}

#[test]
fn weighted_runs_are_no_disagreement_and_are_plotted_by_quality() {
    let folder = Folder::with(&[]);
    let configs =
        ["--config", "w3 weight=3", "--config", "deep weight=3 algorithm=ida", "--config", "greedy algorithm=greedy"];
    let compare = ["compare", "sliding-tiles", "--random", "6", "--size", "3x3", "--seed", "2", "--algorithm", "astar"];
    let runs = folder
        .gridply(&[&compare[..], &configs, &["--json", "--html", "report.html", "--csv", "runs.csv"]].concat())
        .exits(0);
    let total =
        |place: usize| runs.rows().iter().skip(place).step_by(4).filter_map(|run| run["value"].as_i64()).sum::<i64>();
    assert!((1..4).all(|place| total(place) > total(0)) && total(1) <= 3 * total(0) && total(2) <= 3 * total(0));
    piped(&["merge", "-"], &runs.out)
        .exits(0)
        .says("Sums are over all 6 levels")
        .says("No two configurations disagree");
    let page = folder.read("report.html");
    assert!(
        page.contains("solutions against the best known, by moves generated")
            && page.contains("CPU time for each proof")
    );
    assert!(
        page.contains("gridply compare sliding-tiles --random 6 --size 3x3 --seed 2 --algorithm astar")
            && !page.contains("NaN")
    );
    assert!(folder.read("runs.csv").contains(",astar:"));
}

/// As the manual has it.
#[test]
fn korfs_count_for_his_twelfth_instance_follows_from_the_counters() {
    let order = "order korf = slide(d): if d == up then 3 else if d == left then 2 else if d == right then 1 else 0";
    let off = "table,small_patterns,patterns,transposed_patterns";
    let solve = [
        "solve",
        "sliding-tiles",
        "-",
        "--algorithm",
        "ida",
        "--threads",
        "1",
        "--without",
        off,
        "--add",
        order,
        "--json",
    ];
    let row = piped(&solve, "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15\n").exits(0).row();
    let ida = &row["stats"]["phases"][0];
    let (generated, expanded) = (ida["generated"].as_i64().unwrap(), ida["expanded"].as_i64().unwrap());
    let undoing = expanded - row["stats"]["passes"].as_array().unwrap().len() as i64;
    let (mut board, mut before, mut unreached) = (vec![14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15], 16, 0);
    for tile in row["moves"].as_array().unwrap().iter().map(|tile| tile.as_str().unwrap().parse::<usize>().unwrap()) {
        let [gap, from] = [0, tile].map(|tile| board.iter().position(|&other| other == tile).unwrap());
        let later = (from + 1..16)
            .filter(|&cell| cell != before && (cell / 4).abs_diff(gap / 4) + (cell % 4).abs_diff(gap % 4) == 1);
        (unreached, before) = (unreached + later.count() as i64, gap);
        board.swap(gap, from);
    }
    assert_eq!([generated, undoing, unreached], [816_082, 269_702, 37]);
    assert_eq!(generated - undoing - unreached + 1, 546_344);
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
    piped(&["merge", "-"], &(first.clone() + &run(&["--level", "2", "--seed", "9"]))).exits(2).complains("`seed` is");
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
