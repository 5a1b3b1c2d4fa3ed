//! `tree --view search`, against the search's own counters.

use gridply::Puzzle;
use serde_json::{Value, json};

use crate::harness::{Folder, gridply, piped, random_board};
use crate::schema::check_tree;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn visits(tree: &Value) -> impl Iterator<Item = &Value> {
    items(&tree["passes"]).flat_map(|pass| items(&pass["visits"]))
}

#[test]
fn the_view_shows_each_expansion_and_each_cut_that_the_search_counts() {
    let board = random_board(5, 5, 5, 4);
    for (puzzle, hints) in [("former", &["apart"][..]), ("gem-prince", &[]), ("flood", &[])] {
        let tree = piped(&["tree", puzzle, "-", "--view", "search"], &board).exits(0).row();
        let solved =
            piped(&["solve", puzzle, "-", "--algorithm", "ida", "--threads", "1", "--json"], &board).exits(0).row();
        assert_eq!((&tree["complete"], &tree["nodes"][0]["value"]), (&json!(true), &solved["value"]));
        assert_eq!(items(&tree["passes"]).count(), items(&solved["stats"]["passes"]).count());
        for (pass, counted) in items(&tree["passes"]).zip(items(&solved["stats"]["passes"])) {
            assert_eq!((&pass["threshold"], &pass["expanded"]), (&counted["threshold"], &counted["expanded"]));
            let shown = items(&pass["visits"]).filter(|visit| visit["fate"] == "expanded").count();
            // Where a game ends for want of moves, its last expansion is shown as its end.
            assert!(
                pass["expanded"] == shown || puzzle == "gem-prince" && pass["expanded"].as_u64() > Some(shown as u64)
            );
        }
        for hint in hints {
            assert_eq!(solved["stats"]["cuts"][hint], visits(&tree).filter(|visit| visit["hint"] == *hint).count());
        }
        for hint in
            solved["stats"]["cuts"].as_object().unwrap().iter().filter(|(_, cuts)| **cuts != 0).map(|(hint, _)| hint)
        {
            assert!(visits(&tree).any(|visit| visit["hint"] == *hint), "{puzzle}: {hint}");
        }
    }
}

#[test]
fn table_hits_are_told_from_repeats() {
    let options = ["--level", "1", "--algorithm", "ida", "--threads", "1", "--without", "by_pushes", "--json"];
    let run = |command: &[&str]| gridply(&[command, &options].concat()).exits(0).row();
    let tree = run(&["tree", "sokoban", "--view", "search"]);
    let count = |tree: &Value, fate: &str| visits(tree).filter(|visit| visit["fate"] == fate).count() as u64;
    let hits = run(&["solve", "sokoban"])["stats"]["table"]["hits"].as_u64().unwrap();
    assert!(count(&tree, "table") > 0 && count(&tree, "repeat") > 0 && count(&tree, "goal") > 0);
    assert!((count(&tree, "table")..=count(&tree, "table") + count(&tree, "unreached")).contains(&hits));
    assert_eq!(count(&run(&["tree", "sokoban", "--view", "search", "--without", "table"]), "table"), 0);
}

#[test]
fn every_bundled_puzzle_gives_trees_that_follow_the_schema_and_read_back() {
    for name in Puzzle::bundled_names() {
        let run = gridply(&["tree", name, "--view", "search", "--max-nodes", "300"]).exits(0);
        for tree in run.rows() {
            check_tree(&tree).unwrap();
            assert!(visits(&tree).count() <= 300 + items(&tree["passes"]).count());
            assert_eq!(tree["complete"] == true, visits(&tree).all(|visit| visit["fate"] != "omitted"), "{name}");
        }
        assert_eq!(Folder::with(&[("tree.json", &run.out)]).gridply(&["tree", "tree.json"]).exits(0).out, run.out);
    }
}

#[test]
fn text_goes_pass_by_pass_and_cuts_are_visible() {
    let text = ["tree", "former", "--level", "2", "--view", "search", "--format", "text"];
    gridply(&text).exits(0).says("pass 2, for at most 6").says("cut by column_runs").says("cut by apart");
    gridply(&[&text[..], &["--depth", "1"]].concat()).exits(0).says("searched, but not shown");
    gridply(&[&text[..], &["--algorithm", "astar"]].concat()).exits(2).complains("iterative deepening");

    let damaged = gridply(&text[..6]).out.replacen("\"parent\":0", "\"parent\":7", 1);
    Folder::with(&[("tree.json", &damaged)]).gridply(&["tree", "tree.json"]).exits(2).complains("visit 1 of pass 1");
}
