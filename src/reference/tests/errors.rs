use super::{failure, load};
use crate::diagnostic::{Error, ErrorKind};
use crate::model::{Halt, Interrupt, Stop, StopReason};

const DECLARATIONS: &str = "direction round(c) = wrap(c, right); direction home(c) = cell(1, 1); \
    var n: int 0..3 = 0; var few: list of int 0..3 up to 1 = [0]";

/// What a move with this body, on line 4, fails with.
fn error(body: &str, board: &str) -> Error {
    let game = load(&format!("{DECLARATIONS}\nmove go {{\n{body}\n}}\nminimize cost"), board);
    failure(game.moves(&game.start, &Stop::default()).expect_err(body))
}

#[test]
fn faults_name_their_line() {
    let overflow = "overflow: integers run from -2147483647 to 2147483647";
    for (body, message) in [
        ("cost 2147483647 + size(gem)", overflow),
        ("n = -2147483647 - size(gem)", overflow),
        ("cost 3 ^ (size(gem) * 99)", overflow),
        ("cost sum(i in 1..2: 2000000000)", overflow),
        ("cost 1 / n", "division by zero"),
        ("cost 1 % n", "division by zero"),
        ("cost 2 ^ (n - 1)", "the exponent -1 is negative"),
        ("cost n - 1", "a cost cannot be negative, but this one is -1"),
        ("cost few[n]", "there is no item 0 in a list of 1"),
        ("cost min(c in cells(wall): 1)", "`min` has no items here, and no `else` to give its value"),
        ("cost count(i in 0..1000000)", "the range 0..1000000 has more than 1000000 numbers"),
        ("cost length(list(i in 0..4096: i))", "a list holds at most 4096 items"),
        ("cost length(append(list(i in 1..4096: i), 0))", "a list holds at most 4096 items"),
        ("n -= 1", "-1 is outside the range of `n`, 0..3"),
        ("few = [4]", "4 is outside the range of `few`, 0..3"),
        ("few = [1, 2]", "`few` has room for a list of length 1, not 2"),
        ("notation letter(n)", "there is no letter 0: they count from 1"),
        ("let unused = \"{1 / n}\"", "division by zero"),
        ("var t = \"x\"; while true { t = \"{t}{t}\" }", "a text holds at most 65536 bytes"),
        ("shift gem, opposite(home)", "no direction undoes `home` on this level"),
        ("shift gem, home", "tiles cannot shift in the direction `home`, which leads two cells to one"),
        ("fall gem home", "tiles cannot fall in the direction `home`, which leads two cells to one"),
        ("fall gem round", "tiles cannot fall in the direction `round`, which runs in a ring"),
        ("remove slide(first(gem), round, board)", "the slide from r1c1 never ends, as `round` runs in a ring"),
        ("settle { shift gem, round }", "this `settle` never ends: it comes back to an earlier state"),
        ("var i = 0; while true { i = (i + 1) % 100 }", "this `while` never ends: it comes back to an earlier state"),
        ("var i = 0; while true { i += 1 }", "this `while` runs for more than 1000000 rounds"),
    ] {
        let error = error(body, "a..");
        assert_eq!((error.kind(), error.line(), error.message()), (ErrorKind::Rule, Some(4), message), "{body}");
    }
}

#[test]
fn pack_needs_a_plain_rectangle() {
    assert_eq!(error("pack columns left", ".a?").message(), "`pack` needs a board that is a full rectangle");
    assert_eq!(error("pack columns left", ".a#").message(), "`pack` needs a main layer with no fixed tiles");
}

#[test]
fn a_moves_total_must_be_an_integer() {
    assert!(error("remove gem; cost 2000000000; cost 2000000000", "a").message().starts_with("overflow"));
}

#[test]
fn a_fault_shows_the_level_the_move_and_the_boards() {
    let shown = error("choose d in [down]; shift gem, d; cost 1 / n", "a./.#").to_string();
    let shown: String = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(shown.contains("in the level at levels.txt:7, on this board: |.. |a#"), "{shown}");
    assert!(shown.contains("in the move `go(down)`, which began on this board: |a. |.#"), "{shown}");
}

#[test]
fn long_work_heeds_the_stop() {
    let interrupt = Interrupt::new();
    interrupt.trigger();
    let stop = Stop::new(None, interrupt);
    let doubling: String = (1..=14).map(|n| format!("function f{n}() = f{0}() + f{0}()\n", n - 1)).collect();
    for script in [
        "move go { for i in 1..999999 { for j in 1..999999 { } } }".to_owned(),
        "move go { require all(i in 1..999999: all(j in 1..999999: true)) }".to_owned(),
        "move go(i in 1..999999, j in 1..999999) { }".to_owned(),
        format!("function f0() = size(wall)\n{doubling}move go {{ require f14() == 0 }}"),
    ] {
        let game = load(&script, "a");
        assert!(matches!(game.moves(&game.start, &stop), Err(Halt::Stopped(StopReason::Interrupt))), "{script}");
    }
}
