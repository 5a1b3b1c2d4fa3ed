//! Grids that are not known when the program is made, and the statements that the checker spells out with lists.

use fastrand::Rng;

use super::{Compared, assert_agree, compile, every_tuning, main_tunings, random_board, read};

const TILES: &str =
    "layer floor; tile gem = \"1\"..\"3\"; tile mat = \"x\" on floor; fixed tile wall = \"#\"; outside = \"_\"
    glyph \"*\" = \"1\" + mat
    grid plan
        |.1..
        |2*.3
        |.2..
    var n: int 0..7 = 1";

fn compare(moves: &str) -> Compared {
    let (script, mut rng, mut compared) =
        (compile(&format!("{TILES}\n{moves}")), Rng::with_seed(1), Compared::default());
    for (rows, columns) in [(1, 5), (3, 2), (4, 4), (8, 8), (9, 8), (5, 13), (24, 24)] {
        let game = read(
            &script,
            &format!("{}\n", random_board(&mut rng, rows, columns, "1223*x....#_").replacen('_', ".", 2)),
        );
        assert_agree(&game, &if rows == 4 { every_tuning() } else { main_tunings() }, &mut rng, 3, &mut compared);
    }
    assert!(compared.children > 100, "{compared:?}");
    compared
}

#[test]
fn questions_about_chosen_grids_agree() {
    let compared = compare(
        "move lay(hue in colours(gem), g in orientations(shape(plan, hue)), c in [first(empty), last(gem), nowhere]) {
            put hue at footprint(g, c)
        }
        move turn(t in 1..2) {
            var g = if n > 3 then mirror(plan) else shape(transpose(plan), \"2\")
            for step in 1..n + t { g = rotate(g) }
            put mat at fits(g, board - wall)
            put at(g, t, n - 1) at last(board)
            n = (size(g) + 2 * height(flip(g)) + width(shape(g)) + length(rotations(g))) % 8
        }
        move seek(g in rotations(shape(plan, \"2\"))) { remove places(g); if g == half_turn(g) { n = 0 } }",
    );
    assert_eq!(compared.declined, 0);
}

#[test]
fn a_grid_that_a_later_round_cuts_out_is_left_to_the_reference() {
    let compared = compare(
        "move cut(hue in palette(gem), c in [first(board), last(board)]) {
            var g = plan
            for step in 0..n % 2 { n = size(g); g = shape(g, hue) }
            put hue at c
        }",
    );
    assert!(compared.declined > 0);
}

#[test]
fn items_layers_and_carried_colours_agree() {
    let compared = compare(
        "var tally: list of int 0..9 up to 6 = [0, 1, 2, 3, 4, 5]
        move note(i in 1..3) { tally[i + n] = size(gem) % 10; n = (n + tally[i]) % 4 }
        move drift(d in orthogonal) { rewrite d: gem empty -> empty gem }
        move haul(d in orthogonal) { shift first(gem), d on main, floor }",
    );
    assert_eq!(compared.declined, 0);
}
