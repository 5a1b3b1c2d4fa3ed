use serde_json::json;

use crate::harness::piped;

#[test]
fn counts_states_and_sequences_by_depth() {
    let count =
        |extra: &[&str]| piped(&[&["count", "lights-out", "-", "--json"], extra].concat(), "00\n00\n").exits(0).row();
    let states = count(&[]);
    assert_eq!((&states["by_depth"], &states["total"]), (&json!([1, 4, 6, 4, 1]), &json!(16)));
    assert_eq!(states["complete"], true);
    assert_eq!(count(&["--depth", "1"])["by_depth"], json!([1, 4]));
    assert_eq!(count(&["--sequences", "--depth", "3"])["by_depth"], json!([1, 4, 16, 64]));
    assert_eq!(count(&["--symmetry", "--add", "symmetry turned = rotate"])["by_depth"], json!([1, 1, 2, 1, 1]));
    assert_eq!(count(&["--add", "prune wrong = true"])["total"], 16);
}

#[test]
fn people_get_a_table() {
    piped(&["count", "lights-out", "-"], "00\n00\n")
        .exits(0)
        .says("    2       6  █")
        .says("complete: 16 states to depth 4");
}
