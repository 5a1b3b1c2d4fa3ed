use serde_json::json;

use crate::harness::{GEMS, piped, random_board};

const ONE_BAD: &str = "111\n\n11\n1?\n\n2222\n";

#[test]
fn threads_change_neither_the_order_nor_the_values() {
    let pack: Vec<String> = (0..200).map(|seed| random_board(seed, 1 + seed as usize % 5, 5, 3)).collect();
    let solve =
        |threads| piped(&["solve", "gem-prince", "-", "--json", "--threads", threads], &pack.join("\n")).exits(0);
    let (alone, together) = (solve("1"), solve("5"));
    assert_eq!(together.column("level"), json!((1..=200).collect::<Vec<_>>()));
    assert_eq!(together.column("value"), alone.column("value"));
}

#[test]
fn a_bad_level_is_reported_and_the_rest_are_solved() {
    let run = piped(&["solve", "gem-prince", "-", "--json"], ONE_BAD).exits(2).complains("<stdin>:4");
    assert_eq!(run.column("value"), json!([9, null, 16]));
    assert_eq!(run.rows()[1]["error"]["line"], 4);
    assert_eq!(piped(&["solve", "gem-prince", "-", "--brief"], ONE_BAD).exits(2).out, "9\nerror\n16\n");
    piped(&["solve", "gem-prince", "-"], ONE_BAD).exits(2).says("2 optimal, 1 error; total score 25");
}

#[test]
fn levels_are_chosen_by_position() {
    assert_eq!(piped(&["solve", "gem-prince", "-", "--brief", "--level", "3,1"], ONE_BAD).exits(0).out, "9\n16\n");
    assert_eq!(piped(&["solve", "gem-prince", "-", "--brief", "--level", "2-"], GEMS).exits(0).out, "125\n");
    piped(&["solve", "gem-prince", "-", "--level", "2-3"], GEMS)
        .exits(2)
        .complains("no level 3: the file has 2 levels");
    piped(&["solve", "gem-prince", "-"], "").exits(2).complains("<stdin>");
}

#[test]
fn only_a_pack_ends_with_a_table() {
    piped(&["solve", "gem-prince", "-"], GEMS).exits(0).says("level  status   score  bound").says("2 levels in");
    assert!(!piped(&["solve", "gem-prince", "-", "--level", "1"], GEMS).exits(0).out.contains("status"));
}

#[test]
fn a_level_that_outgrows_its_share_of_the_memory_gets_all_of_it() {
    let count = |memory, pack: &str| {
        piped(&["count", "lights-out", "-", "--json", "--threads", "16", "--memory", memory], pack)
    };
    let level = "000000\n000000\n\n";
    count("16K", level).exits(3);
    assert_eq!(count("256K", &level.repeat(16)).exits(0).column("total"), json!(vec![4096; 16]));
}
