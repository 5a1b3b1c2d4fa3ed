use gridply::{Tree, TreeFormat};
use serde_json::{Value, json};

use crate::harness::{Folder, WALK, piped};

const SMALL: &str = "122\n112\n312\n";

fn small(format: &str) -> String {
    piped(&["tree", "gem-prince", "-", "--view", "all", "--format", format], SMALL).exits(0).out
}

#[test]
fn text_draws_a_state_once() {
    let wanted = "\
Level 1
start  32 to gain  #0  122/112/312
├─ r1c1 (+16) *  16 to gain  #1  ..2/..2/322
│  r1c3 (+16) *  goal  #3  .../.../3..
└─ r1c2 (+16) *  16 to gain  #2  1../11./31.
   r1c1 (+16) *  goal  same as #3
4 states and 4 moves; * marks a position's optimal moves
";
    assert_eq!(small("text"), wanted);
}

#[test]
fn nested_hangs_each_state_under_its_first_move() {
    fn outline(node: &Value) -> Value {
        json!([node["id"], node["repeat"], node["children"].as_array().unwrap().iter().map(outline).collect::<Value>()])
    }
    let nested: Value = serde_json::from_str(&small("nested")).unwrap();
    let wanted = json!([0, false, [[1, false, [[3, false, []]]], [2, false, [[3, true, []]]]]]);
    assert_eq!((outline(&nested["root"]), &nested["root"]["children"][1]["move"]), (wanted, &json!("r1c2")));
}

#[test]
fn names_from_a_file_stay_text_in_dot_and_on_a_terminal() {
    let mut tree = Tree::read("tree.json", small("json").as_bytes()).next().unwrap().unwrap();
    tree.edges[0].notation = "\"]; \\N &lt;\n\x1b[2J".into();
    let written = |format| {
        let mut bytes = Vec::new();
        tree.write(format, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    };
    assert!(written(TreeFormat::Dot).contains(r#"0 -> 1 [label="\"]; \\N &amp;lt;  [2J (+16)""#));
    assert!(!written(TreeFormat::Text).contains('\x1b'));
}

#[test]
fn a_saved_tree_converts_to_every_format() {
    let folder = Folder::with(&[("tree.json", &small("json"))]);
    for format in ["json", "nested", "dot", "text"] {
        assert_eq!(folder.gridply(&["tree", "tree.json", "--format", format]).exits(0).out, small(format));
    }
}

#[test]
fn a_very_long_solution_is_written_in_every_format() {
    let script = "tile t = \"t\"\nvar n: int 0..5000 = 0\nmove tick { n += 1 }\ngoal n == 5000\nlevel\n    |t\n";
    let folder = Folder::with(&[("clock.puzzle", script)]);
    folder.gridply(&["tree", "clock.puzzle", "-o", "tree.json"]).exits(0);
    for format in ["nested", "dot", "text"] {
        assert_eq!(
            folder.gridply(&["tree", "tree.json", "--format", format]).exits(0).out.matches("tick").count(),
            5000
        );
    }
}

#[test]
fn a_malformed_tree_gets_a_clear_error() {
    let good = small("json");
    let cases = [
        (String::new(), "holds no tree"),
        ("\n122\n".into(), "tree.json:2: not a move tree"),
        (good[..good.len() / 2].into(), "ends in the middle"),
        (small("nested"), "not a move tree"),
        ("[".repeat(100_000), "not a move tree"),
        (good.replace("gridply-tree", "other"), "`format` is `other`"),
        (good.replace("\"version\":1", "\"version\":99"), "`version` is 99"),
        (good.replace("\"id\":2", "\"id\":7"), "has the id 7"),
        (good.replace("\"to\":3", "\"to\":4"), "names node 4"),
        (good.replace("\"to\":3", "\"to\":0"), "to node 3"),
    ];
    for (text, message) in cases {
        Folder::with(&[("tree.json", &text)]).gridply(&["tree", "tree.json"]).exits(2).complains(message);
    }
}

#[test]
fn the_default_view_is_best_only_where_there_is_a_solution() {
    let folder = Folder::with(&[("walk.puzzle", WALK)]);
    assert_eq!(
        folder.piped(&["tree", "walk.puzzle", "-"], "@.F\n\n@.#F\n").exits(0).column("view"),
        json!(["best", "all"])
    );
    let start = &folder.piped(&["tree", "walk.puzzle", "-", "--view", "best"], "@.#F\n").exits(0).row()["nodes"][0];
    assert_eq!(json!([start["value"], start["exact"], start["status"]]), json!([null, true, "dead_end"]));
}

#[test]
fn text_keeps_rows_apart_and_shows_variables() {
    let script = "tile mirror = \"/\"\nparam most = 1 + 0\nvar n: int 0..1 = 0\nmove tick { n += 1 }\ngoal n == most\n";
    let folder = Folder::with(&[("clock.puzzle", script)]);
    let text = |level: &str| folder.piped(&["tree", "clock.puzzle", "-", "--format", "text"], level).exits(0);
    assert!(!text("/.\n./\n").says("#0  /.|./  n=0\n").says("#1  /.|./  n=1\n").out.contains("left out"));
    text(&"/.........\n".repeat(8)).says("#1  n=1\n").says("boards of more than 72 characters are left out");
}

#[test]
fn a_flood_of_moves_meets_the_memory_limit() {
    for choices in ["i in 1..1000000, j in 1..1000000", "i in 1..9000, j in 1..9000, k in 1..9000"] {
        let script =
            format!("tile a = \"1\"\nmove take({choices}) {{ remove first(a) }}\ngoal size(a) == 1\nlevel\n    |11\n");
        let folder = Folder::with(&[("flood.puzzle", &script)]);
        for view in ["all", "best", "search"] {
            let tree = folder.gridply(&["tree", "flood.puzzle", "--view", view, "--memory", "1M"]).exits(3).row();
            assert_eq!(tree["stopped_by"], "memory", "{view}");
        }
        folder.gridply(&["check", "flood.puzzle", "--memory", "1M"]).exits(0);
    }
}

#[test]
fn the_text_of_a_deep_tree_keeps_a_narrow_margin() {
    let script = "tile a = \"1\"\nvar n: int 0..300 = 0\nmove on { require n < 300; n += 1 }\n\
                  move off { require n > 0; n -= 1 }\ngoal n == 300\nlevel\n    |1\n";
    let folder = Folder::with(&[("line.puzzle", script)]);
    for view in ["all", "search"] {
        let run =
            folder.gridply(&["tree", "line.puzzle", "--view", view, "--format", "text"]).exits(0).says("\n[128] ");
        assert!(run.out.lines().all(|line| line.chars().count() < 260), "{view}");
    }
}

#[test]
fn a_solution_that_a_hint_rules_out_is_an_error() {
    let tree = ["tree", "sliding-tiles", "-", "--add", "restrict planted = slide(d): d == up or d == down"];
    piped(&tree, "1 2 0\n3 4 5\n").exits(2).complains("a hint is unsound");
}
