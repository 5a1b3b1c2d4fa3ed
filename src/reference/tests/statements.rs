use super::{drawn, listed, load, play};
use crate::model::Stop;
use crate::reference::{GameStatus, Value};

/// The board after a move with this body, or the end of the reason why it is no move.
#[track_caller]
fn check(body: &str, cases: &[(&str, &str)]) {
    for (before, wanted) in cases {
        let script = format!("direction round(c) = wrap(c, right)\nmove go {{\n{body}\n}}");
        let game = load(&script, before);
        let found = match play(&game, "go") {
            Ok(state) => drawn(&game, &state),
            Err(reason) => reason.rsplit(": ").next().unwrap().to_owned(),
        };
        assert_eq!(found, *wanted, "{body} on {before}");
    }
}

#[test]
fn put_and_remove_keep_to_their_layer_and_spare_fixed_tiles() {
    check("put rock at board", &[("b#.?", "o#o?"), ("o#", "`go` changes nothing")]);
    check("put mat at board", &[("a.", "A_")]);
    check("put at(cell(1, 1)) at board", &[("#a", "`go` changes nothing"), (".a", "..")]);
    check("remove board", &[("A#o", "_#.")]);
    check("remove mat", &[("A_", "a.")]);
    check("remove gem from floor", &[("A_", "a_")]);
}

#[test]
fn exchange_swaps_two_cells() {
    let refused = [("a", "one of the cells is not on the board"), ("a#", "one of the cells holds a fixed tile")];
    check("exchange cell(1, 1), cell(1, 2)", &[("ab", "ba"), ("A.", "_a"), ("aa", "`go` changes nothing")]);
    check("exchange cell(1, 1), cell(1, 2)", &refused);
    check("exchange cell(1, 1), cell(1, 2) on floor", &[("A.", "a_")]);
}

#[test]
fn shift_moves_tiles_together() {
    check("shift gem, right", &[("ab.c.", ".ab.c"), ("A.", "_a"), ("ao.", "another tile is in the way")]);
    check("shift gem, right", &[(".a/..", "a tile has no cell to go to"), ("a?.", "a tile has no cell to go to")]);
    check("shift board, left", &[(".ab", "ab."), (".#", "a fixed tile cannot move")]);
    check("shift board, round", &[("abc/o..", "cab/.o.")]);
    check("shift mat, down", &[("A/.", "a/_")]);
}

#[test]
fn fall_stops_at_other_tiles_and_holes() {
    check("fall gem right", &[("a.b..", "...ab"), ("a.o.b.#a.?.", ".ao..b#.a?."), ("..a", "`go` changes nothing")]);
    check("fall gem down", &[("ab/.c/..", "../.b/ac"), ("A/.", "_/a")]);
    check("fall gem up_left", &[(".../.a./.bc", "a../bc./...")]);
}

#[test]
fn pack_closes_empty_lines_of_the_main_layer() {
    check("pack columns left", &[("..../.a.b", "..../ab.."), ("_.a", "A..")]);
    check("pack columns right", &[("a.../..b.", "..a./...b")]);
    check("pack rows up", &[("../a./../.b", "a./.b/../..")]);
    check("pack rows down", &[("a./../.b/..", "../../a./.b")]);
}

#[test]
fn rewrite_changes_all_matches_at_once() {
    check("rewrite right: rock empty -> empty rock", &[("o.o.oo.", ".o.oo.o"), (".o/..", "`go` changes nothing")]);
    check("rewrite right, down: rock _ / _ rock -> _ \"a\" / \"b\" _", &[("o../.o./..o", "oa./boa/.bo")]);
}

#[test]
fn along_makes_a_move_of_each_match() {
    let game = load("move hop { along right from c: gem rock empty -> empty empty gem\n notation c }", "ao.bo./..ao#.");
    assert_eq!(listed(&game), "r1c1 r1c4");
    assert_eq!(drawn(&game, &play(&game, "r1c4").unwrap()), "ao...b/..ao#.");
}

#[test]
fn loops_take_snapshots_and_can_break() {
    check("for c in cells(gem) { put \"b\" at next(c, right) }", &[("a...", "ab..")]);
    check("for c in cells(board) { if c in wall { break }\n put rock at c }", &[("..#.", "oo#.")]);
    check("while any(next(rock, right) & empty) { shift rock, right }", &[("o..#.", "..o#.")]);
    check("var n = 0\n while true { n += 1\n if n == 200 { break } }\n put rock at cell(1, n / 100)", &[("..", ".o")]);
    check("for i in 1..3 { put rock at cell(1, i)\n if i == 2 { return } }\n remove board", &[("...", "oo.")]);
}

#[test]
fn settle_repeats_until_a_whole_round_changes_nothing() {
    check("settle { fall gem right\n remove runs(gem, 2) }", &[("c.abb.a", "......c")]);
    check("settle { put rock at board\n remove rock }", &[("a.", "..")]);
}

#[test]
fn a_long_cascade_finishes() {
    let game = load("var n: int 0..5000 = 0\nmove go { settle { n = min(n + 1, 5000) } }", ".");
    assert_eq!(play(&game, "go").unwrap().variables, [Value::Int(5000)]);
}

#[test]
fn arguments_are_all_evaluated_before_any_is_bound() {
    let script = "function minus(a: int, b: int) = a - b
        function root(n: int) {
            for i in 0..n { if i * i >= n { return i } }
            return 0
        }
        procedure mark(x: int) { put rock at cell(1, x) }
        move go { mark(minus(5, minus(4, 1)))\n mark(root(16)) }";
    let game = load(script, ".....");
    assert_eq!(drawn(&game, &play(&game, "go").unwrap()), ".o.o.");
}

#[test]
fn win_and_lose_end_the_move_and_the_game() {
    let game =
        load("procedure give_up() { lose }\nmove good { win\n remove gem }\nmove bad { give_up()\n remove gem }", "a");
    let stop = Stop::default();
    for (written, status) in [("good", GameStatus::Won), ("bad", GameStatus::Lost)] {
        let state = play(&game, written).unwrap();
        assert_eq!((drawn(&game, &state), game.status(&state, &stop).unwrap()), ("a".into(), status));
        assert_eq!(game.moves(&state, &stop).unwrap(), []);
    }
    assert_eq!(play(&game, "good bad").unwrap_err(), "`bad` comes after the end of the game");
}
