//! Grids as values. `shape` is `.a/bA`, and `hook` is `.a./.a./.aA/...`, where `A` is `a` on a mat.

use super::builtins::check;

#[test]
fn grids_turn_whatever_the_board() {
    check(
        ".",
        &[
            ("rotate(shape)", "b./Aa"),
            ("mirror(shape)", "a./Ab"),
            ("flip(shape)", "bA/.a"),
            ("transpose(shape)", ".b/aA"),
            ("half_turn(shape)", "Ab/a."),
            ("rotate(hook)", "..../.aaa/.A.."),
            ("[height(hook), width(hook), size(hook)]", "4,3,4"),
            ("[at(hook, 3, 3), at(hook, 3, 4), at(hook, 0, 2), at(hook, 5, 2)]", "a,.,.,."),
            ("at(hook, 3, 3, floor)", "_"),
            ("rotate(rotate(hook)) == half_turn(hook)", "true"),
            ("rotate(hook) in [hook, shape]", "false"),
        ],
    );
}

#[test]
fn shapes_are_trimmed_and_each_orientation_comes_once() {
    check(
        ".",
        &[
            ("shape(hook)", "a./a./aA"),
            ("shape(shape, \"a\")", "a/a"),
            ("[height(shape(hook, rock)), size(shape(hook, empty))]", "0,0"),
            ("rotations(shape(shape, \"a\"))", "a/a,aa"),
            ("orientations(shape(hook, mat))", "_"),
            ("[length(rotations(hook)), length(orientations(hook))]", "4,8"),
            ("orientations(shape(hook, \"a\"))[5]", ".a/.a/aa"),
        ],
    );
}

#[test]
fn a_footprint_is_whole_or_nothing() {
    check(
        "..../..../.o.?",
        &[
            ("footprint(shape, cell(1, 2))", ".x../xx../...."),
            ("footprint(hook, cell(1, 1))", "x.../x.../xx.."),
            ("footprint(shape, cell(1, 1))", "..../..../...."),
            ("footprint(hook, cell(1, 3))", "..../..../...."),
            ("footprint(shape, nowhere)", "..../..../...."),
            ("fits(shape, empty)", ".xxx/..../...."),
            ("fits(hook, board)", "xx../..../...."),
            ("fits(shape(hook, rock), board)", "..../..../...."),
        ],
    );
}
