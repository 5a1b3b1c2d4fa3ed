use super::{IDLE, TILES, drawn, load, try_load};
use crate::ir::{ColourId, HintId};
use crate::reference::Game;

const SQUARE: &str = "symmetry square = mirror, transpose";

fn hints(game: &Game) -> Vec<HintId> {
    (0..game.script.hints.len() as u32).map(HintId).collect()
}

/// The start's images, in sorted order.
fn images(game: &Game) -> String {
    let transforms = game.transforms(&hints(game));
    let mut boards: Vec<_> =
        transforms.iter().map(|(_, cells)| drawn(game, &game.transformed(&game.start, cells))).collect();
    boards.sort();
    boards.join(" ")
}

#[test]
fn transforms_generate_a_group_that_keeps_the_outline_and_the_walls() {
    for (hint, board, wanted) in [
        (SQUARE, "ab/..", "../ab ../ba .a/.b .b/.a a./b. b./a. ba/.."),
        (SQUARE, "ab./...", ".../.ba .../ab. .ba/..."),
        (SQUARE, "ab.", ".ba"),
        (SQUARE, "#a/..", "#./a."),
        (SQUARE, "a?./...", ".?a/..."),
        ("symmetry turns = rotate", "ab/..", "../ba .a/.b b./a."),
        ("symmetry turns = rotate", "ab./...", ".../.ba"),
        ("symmetry over = flip, half_turn", "a./..", "../.a ../a. .a/.."),
    ] {
        assert_eq!(images(&load(&format!("{IDLE}\n{hint}"), board)), wanted, "{hint} on {board}");
    }
}

#[test]
fn each_transform_is_credited_to_the_first_hint_that_it_needs() {
    let game = load(&format!("{IDLE}\nsymmetry one = mirror\nsymmetry two = flip"), "a./..");
    let credited: Vec<_> = game.transforms(&hints(&game)).iter().map(|(hint, _)| hint.0).collect();
    assert_eq!(credited, [0, 1, 1]);
    assert_eq!(game.transforms(&[HintId(1)]).len(), 1);
}

#[test]
fn constants_and_directions_rule_transforms_out() {
    for (declarations, count) in [
        ("let n = 3", 7),
        ("let corner = cell(1, 1)", 1),
        ("let middle = row_cells(2)", 3),
        ("let gravity = down", 1),
        ("let sideways = [left, right]", 3),
        ("input winds: list of direction = [left, right]", 1),
        ("let stops = [cell(1, 2), cell(3, 2)]", 1),
        ("var facing: direction = up", 0),
        ("direction east(c) = wrap(c, right)", 1),
        ("direction east(c) = wrap(c, right); direction west(c) = wrap(c, left)", 3),
    ] {
        let game = load(&format!("{declarations}\n{IDLE}\n{SQUARE}"), "ab./.../...");
        assert_eq!(game.transforms(&hints(&game)).len(), count, "{declarations}");
    }
    for (target, count) in [("a.a/.../...", 1), ("a", 0)] {
        let script = format!("{TILES}\ninput target: grid\n{IDLE}\n{SQUARE}");
        let game = try_load(&script, "ab./.../...", &[("target", target)]).unwrap();
        assert_eq!(game.transforms(&hints(&game)).len(), count, "{target}");
    }
}

#[test]
fn variables_follow_their_cells() {
    let variables = "var c: cell = first(rock); var s: set = gem; var l: list of cell up to 2 = [nowhere, first(rock)]";
    let script = format!("{variables}\n{IDLE}\nsymmetry sides = mirror");
    let game = load(&script, "oA./..b");
    let (_, mirror) = &game.transforms(&hints(&game))[0];
    assert_eq!(game.transformed(&game.start, mirror), load(&script, ".Ao/b..").start);
}

#[test]
fn colours_are_interchangeable_unless_something_names_one() {
    for (declarations, applies) in [
        ("let other = rock; var under: colour on floor = mat", true),
        ("let favourite = at(cell(1, 1))", false),
        ("input queue: list of colour = [rock, colour(\"c\")]", false),
        ("var held: colour = empty", false),
    ] {
        let game = load(&format!("{declarations}\n{IDLE}\nsymmetry alike = interchange gem"), "ab");
        assert_eq!(game.interchangeable(&hints(&game)).len(), usize::from(applies), "{declarations}");
    }
}

#[test]
fn recolouring_happens_all_at_once() {
    let game = load(IDLE, "abc");
    let [a, b, _]: [ColourId; 3] = game.start.layers[0].clone().try_into().unwrap();
    assert_eq!(drawn(&game, &game.recoloured(&game.start, &[(a, b), (b, a)])), "bac");
}
