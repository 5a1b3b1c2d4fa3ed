use serde_json::json;

use crate::harness::piped;

const JAM: &str = "...B..\n...B..\nAA.B..\n......\n......\nCC....\n";

#[test]
fn gives_the_figures_as_json() {
    let row = piped(&["analyse", "rush-hour", "-", "--json"], JAM).exits(0).row();
    let figures = ["value", "count", "lost", "idle", "needed_by_optimal", "mistake"].map(|name| row[name].clone());
    assert_eq!(json!(figures), json!([2, "1", 0, ["r6c1"], ["B+3", "A+4"], []]));
}

#[test]
fn people_get_the_figures_and_maps() {
    piped(&["analyse", "rush-hour", "-"], JAM).exits(0).says("idle pieces             r6c1").says("**....");
}

#[test]
fn says_when_a_level_is_too_large() {
    let limited = |extra: &[&str]| piped(&[&["analyse", "rush-hour", "-", "--node-limit", "20"], extra].concat(), JAM);
    limited(&[]).exits(3).says("unknown; at least 2").says("too large for every figure: stopped by the node limit");
    let row = limited(&["--json"]).exits(3).row();
    assert_eq!((&row["states"], &row["stopped_by"]), (&json!(null), &json!("nodes")));
}
