//! A script cannot hang or crash the program.

use crate::harness::Folder;

const OPENING: &str = "tile gem = \"a\"\ndirection round(c) = wrap(c, right)\n";

#[test]
fn faults_name_the_line_and_the_board_alike_in_every_evaluator() {
    for (line, message) in [
        ("move go { settle { shift gem, round } }", "never ends"),
        ("move go { while any(gem) { shift gem, round } }", "never ends"),
        ("move go { require 2147483647 + size(gem) > 0; remove gem }", "overflow"),
        ("move go { require 2 ^ (size(gem) * 64) > 0; remove gem }", "overflow"),
        ("move go { remove gem; require 1 / size(gem) > 0 }", "division by zero"),
        ("move go { shift gem, right }; loss 1 % (3 - column(first(gem))) > 1", "division by zero"),
        ("move go { shift gem, right }; bound b = 1 / (3 - column(first(gem))) - 1", "division by zero"),
    ] {
        let folder = Folder::with(&[("own.puzzle", &format!("{OPENING}{line}\ngoal none(gem)\n"))]);
        let [plain, others @ ..] = ["reference", "interpreter", "native", "auto"].map(|evaluator| {
            let run = folder.piped(&["solve", "own.puzzle", "-", "--evaluator", evaluator], "a..\n");
            run.exits(2).complains(message).complains("own.puzzle:3").complains("on this board").err
        });
        assert!(others.iter().all(|other| *other == plain), "{plain}\n{others:#?}");
    }
}

#[test]
fn recursion_does_not_compile() {
    let script = format!("{OPENING}function f(n: int): int = f(n)\nmove go {{ remove gem }}\n");
    Folder::with(&[("own.puzzle", &script)]).gridply(&["check", "own.puzzle"]).exits(2).complains("own.puzzle:3");
}
