use crate::harness::{Folder, gridply};

#[test]
fn writes_a_pack_or_a_line_for_each_level() {
    let (folder, order) =
        (Folder::with(&[]), ["generate", "sokoban", "--count", "3", "--value", "6..12", "--seed", "4"]);
    assert_eq!(folder.gridply(&[&order[..], &["-o", "pack.xsb"]].concat()).exits(0).out, "");
    let (made, solved) = (
        gridply(&[&order[..], &["--json"]].concat()),
        folder.gridply(&["solve", "sokoban", "pack.xsb", "--all", "--json"]),
    );
    assert_eq!(made.rows().len(), 3);
    for field in ["level", "value", "count"] {
        assert_eq!(made.column(field), solved.column(field));
    }
    assert!(made.rows().iter().all(|row| folder.read("pack.xsb").contains(row["text"].as_str().unwrap())));
}

#[test]
fn an_unfilled_order_leaves_the_old_file_and_names_the_obstacle() {
    let folder = Folder::with(&[("pack.txt", "mine")]);
    let run = folder.gridply(&["generate", "lights-out", "--value", "90..", "--time-limit", "1s", "-o", "pack.txt"]);
    run.exits(3).complains("made 0 of 10 levels").complains("meeting the order: its optimum is below 90");
    assert_eq!(folder.read("pack.txt"), "mine");
}

#[test]
fn refuses_orders_that_make_no_sense() {
    let refused = |arguments: &[&str]| gridply(&[&["generate"], arguments].concat()).exits(2);
    refused(&["sokoban", "--value", "9..3"]).complains("runs backwards");
    refused(&["sokoban", "--needs", "pushs=true"]).complains("did you mean `pushes`?");
    refused(&["sokoban", "--level", "1", "--needs", "pushes=false"]).complains("have pushes=false already");
    refused(&["theseus", "--size", "8x8"]).complains("cannot be 8x8");
    refused(&["rush-hour", "--size", "1x1"]).complains("cannot make a random level of 1x1");
}
