use super::{IDLE, TILES, try_load};
use crate::reference::Value;

/// Besides the tiles: a direction that runs in rings, one that merges cells, and its like that has an opposite.
const DIRECTIONS: &str = "direction round(c) = wrap(c, right); direction home(c) = cell(1, 1)
    direction leap(c) = next(next(c, right), right); direction return_leap(c) = next(next(c, left), left)
    direction east(c) = next(c, right)";

/// Each expression's value on a board; a set is drawn with `x`.
#[track_caller]
pub(super) fn check(board: &str, cases: &[(&str, &str)]) {
    for (expr, wanted) in cases {
        let script = format!(
            "{TILES}\n{DIRECTIONS}\ninput shape: grid\ngrid hook\n|.a.\n|.a.\n|.aA\n|...\nlet probe = {expr}\n{IDLE}"
        );
        let game = try_load(&script, board, &[("shape", ".a/bA")]).unwrap_or_else(|error| panic!("{expr}: {error}"));
        let probe = game.script.constants.iter().position(|constant| constant.name == "probe").unwrap();
        let found = match &game.constants[probe] {
            Value::Set(set) => {
                let row = |row: &bitvec::slice::BitSlice| row.iter().map(|bit| if *bit { 'x' } else { '.' }).collect();
                set.chunks(game.columns).map(row).collect::<Vec<String>>().join("/")
            }
            value => game.value_text(value),
        };
        assert_eq!(found, *wanted, "{expr} on {board}");
    }
}

#[test]
fn arithmetic_rounds_down() {
    check("a", &[("7 / 2", "3"), ("-7 / 2", "-4"), ("7 / -2", "-4"), ("-7 / -2", "3"), ("-6 / 2", "-3")]);
    check("a", &[("7 % 3", "1"), ("-7 % 3", "2"), ("7 % -3", "-2"), ("-7 % -3", "-1"), ("6 % -3", "0")]);
    check(
        "a",
        &[("0 ^ 0", "1"), ("(-2) ^ 3", "-8"), ("(-1) ^ 2147483647", "-1"), ("2 ^ 30 - 1 + 2 ^ 30", "2147483647")],
    );
    check("a", &[("abs(2 - 5) * 2", "6"), ("min(2, -5)", "-5"), ("max(2, -5)", "2"), ("far", "100000")]);
}

#[test]
fn conditions_evaluate_only_what_they_need() {
    check(
        "a",
        &[("[1 < 1, 1 <= 1, 2 > 1, 1 >= 2, 1 == 1, 1 != 1, not true]", "false,true,true,false,true,false,false")],
    );
    check(
        "a",
        &[("false and 1 / 0 == 0", "false"), ("true or 1 / 0 == 0", "true"), ("if true then 1 else 1 / 0", "1")],
    );
    check("a", &[("any(i in [1, 0]: 1 / i == 1)", "true"), ("all(i in [1, 0]: 1 / i == 0)", "false")]);
}

#[test]
fn sets_never_leave_the_board() {
    let sets =
        [("board", "xxx/.xx"), ("nothing", ".../..."), ("empty + nothing", "..x/..x"), ("board - gem", ".xx/..x")];
    check("a#./?A_", &sets);
    check("a#./?A_", &[("gem & mat", ".../.x."), ("gem + wall", "xx./.x."), ("nowhere + nothing", ".../...")]);
    check("a#./?A_", &[("row_cells(2)", ".../.xx"), ("column_cells(1)", "x../..."), ("row_cells(3)", ".../...")]);
    check("a#./?A_", &[("rows_of(mat)", ".../.xx"), ("columns_of(gem)", "xx./.x."), ("cell(2, 1)", "nowhere")]);
    check("a#./?A_", &[("translate(gem, 1, 0)", ".../..."), ("translate(gem, -1, 1)", "..x/...")]);
}

#[test]
fn cells_have_coordinates_and_colours() {
    check(
        ".ab/Ao.",
        &[("[rows, columns, size(gem)]", "2,3,3"), ("[first(gem), last(gem), first(wall)]", "r1c2,r2c1,nowhere")],
    );
    check(".ab/Ao.", &[("[row(cell(2, 3)), column(cell(2, 3)), row(nowhere), column(nowhere)]", "2,3,0,0")]);
    check(".ab/Ao.", &[("[manhattan(cell(1, 3), cell(2, 1)), manhattan(nowhere, cell(1, 1))]", "3,100000")]);
    check(".ab/Ao.", &[("[at(cell(1, 3)), at(cell(1, 1)), at(nowhere)]", "b,.,."), ("at(cell(2, 1), floor)", "_")]);
    check(".ab/Ao.", &[("[number(at(cell(1, 3))), number(at(nowhere))]", "2,0"), ("palette(gem)", "a,b,c")]);
    check(".ab/Ao.", &[("[nowhere in board, cell(1, 2) in gem, mat in gem, gem in mat]", "false,true,true,false")]);
    check(
        ".ab/Ao.",
        &[("[any(wall), none(wall), cell(0, 1) == nowhere, cell(1, 4) == nowhere]", "false,true,true,true")],
    );
}

#[test]
fn steps_stop_at_edges_and_holes() {
    check("..a/a?./...", &[("next(gem, right)", ".../.../..."), ("next(gem, down)", ".../..x/x..")]);
    check("..a/a?./...", &[("back(gem, up)", ".../..x/x.."), ("neighbours(gem, around)", "xx./..x/xx.")]);
    check(
        "..a/a?./...",
        &[("[next(cell(1, 1), left), next(nowhere, up), next(cell(3, 2), up_right)]", "nowhere,nowhere,r2c3")],
    );
    check(
        "..a/a?./...",
        &[("[wrap(cell(1, 1), up_left), wrap(cell(1, 2), down), wrap(cell(1, 2), leap)]", "r3c3,nowhere,nowhere")],
    );
    check("a.../....", &[("back(gem, home)", "xxxx/xxxx"), ("back(gem, round)", "...x/....")]);
    check(
        "a.../....",
        &[("[opposite(up), opposite(up_right), opposite(leap), opposite(east)]", "down,down_left,return_leap,left")],
    );
    check("a.", &[("opposite(round)", "round")]);
}

#[test]
fn floods_rays_and_distances_pass_only_what_is_allowed() {
    let maze = "a.#./.##./#..o";
    check(
        maze,
        &[("flood(gem, empty, orthogonal)", "xx../x.../...."), ("flood(gem, empty, around)", "xx.x/x..x/.xx.")],
    );
    check(maze, &[("ray(gem, right, empty)", ".x../..../...."), ("ray(gem, round, board)", "xxxx/..../....")]);
    check(
        maze,
        &[(
            "[slide(first(rock), up, empty), slide(first(gem), up, empty), slide(nowhere, up, board)]",
            "r1c4,r1c1,nowhere",
        )],
    );
    check(
        maze,
        &[("slide(first(rock), round, board - wall)", "r3c4"), ("slide(cell(1, 4), round, board - wall)", "r1c2")],
    );
    check(maze, &[("distance(gem, rock, board - wall, around)", "4"), ("distance(gem, gem, nothing, around)", "0")]);
    check(
        maze,
        &[
            ("distance(gem, rock, board - wall, orthogonal)", "100000"),
            ("distance(gem, rock, empty, around)", "100000"),
        ],
    );
}

#[test]
fn runs_keep_to_a_line_and_a_colour() {
    check("aaab/.abb/cabb", &[("runs(gem, 3)", "xxxx/.x.x/.x.x"), ("runs(gem, 4)", "..../..../....")]);
    check("aaab/.abb/cabb", &[("runs(gem, 3, right)", "xxx./..../...."), ("runs(gem, -1)", "xxxx/.xxx/xxxx")]);
    check("a.aa/bbbb", &[("runs(gem, 3, round)", "x.xx/xxxx"), ("runs(gem, 2000000000, round)", "..../xxxx")]);
    check("..aa/a...", &[("runs(gem, 3)", "..../....")]);
}

#[test]
fn groups_join_cells_whichever_way_the_step_goes() {
    check(
        "aab/.ab/a.b",
        &[("clusters(gem, 3, orthogonal)", "xxx/.xx/..x"), ("clusters(gem, 4, around)", "xx./.x./x..")],
    );
    check(
        "aab/.ab/a.b",
        &[
            ("list(g in groups(gem, up): size(g))", "1,2,3,1"),
            ("list(g in groups(gem, around): first(g))", "r1c1,r1c3"),
        ],
    );
    check(
        "aab/.ab/a.b",
        &[
            ("list(g in regions(gem, orthogonal): size(g))", "6,1"),
            ("list(g in groups(gem, home): size(g))", "4,1,1,1"),
        ],
    );
    check("a.a/a.a/aaa", &[("count(g in groups(gem, orthogonal))", "1")]);
}

#[test]
fn shapes_fit_by_their_first_cells() {
    check(".o../oo../....", &[("fits(rock, empty)", "...x/..xx/...."), ("fits(nothing, board)", "..../..../....")]);
    check(".a.a/bAba", &[("places(shape)", ".x../...."), ("find(shape, colour(\"a\"))", ".x../.x..")]);
    check("ca.a/bAbA", &[("places(shape)", ".x.x/...."), ("at(cell(2, 2), shape, floor)", "_")]);
    check("ca.a/bAbA", &[("[at(cell(2, 1), shape), at(cell(1, 3), shape), at(nowhere, shape)]", "b,.,.")]);
}

#[test]
fn lists_count_from_one() {
    check(
        "a",
        &[("[4, 5, 6][3]", "6"), ("length([4, 5])", "2"), ("prepend([4], 3)", "3,4"), ("append([4], 3)", "4,3")],
    );
    check(
        "a",
        &[("drop_first([4, 5])", "5"), ("drop_last([4, 5])", "4"), ("drop_last(drop_first(drop_last([4])))", "")],
    );
    check("a", &[("[first([4, 5]), last([4, 5])]", "4,5"), ("[5 in [4, 5], 6 in [4, 5]]", "true,false")]);
}

#[test]
fn folds_run_over_items_in_order() {
    check("c.a/aoc", &[("list(c in colours(gem): c)", "a,c"), ("list(c in gem where row(c) == 2: c)", "r2c1,r2c3")]);
    check("c.a/aoc", &[("union(c in cells(gem): next(c, right))", ".x./.x."), ("count(i in 3..2)", "0")]);
    check("a", &[("sum(i in 1..4 where i != 2: i)", "8"), ("sum(i in [1, 1, -1]: i * 2000000000)", "2000000000")]);
    check("a", &[("[min(i in -1..1: i), max(i in -3..-2: i), min(i in 1..0: i else 9)]", "-1,-2,9")]);
}

#[test]
fn texts_spell_values() {
    check(".a/a.", &[(r#""{gem}:{up}:{[1, 2]}:{at(cell(1, 2))}:{nothing}""#, "r1c2:up:1,2:a:nowhere")]);
    check("a", &[(r#""{upper("é{left}")} {lower("AB")} {initial(down)}{initial("")}""#, "ÉLEFT ab d")]);
    check("a", &[(r#""{letter(1)} {letter(26)} {letter(27)} {letter(703)}""#, "a z aa aaa")]);
}

#[test]
fn sets_span_several_words() {
    let board = vec![format!("a{}b", ".".repeat(62)); 64].join("/");
    check(
        &board,
        &[("[size(board), size(next(gem, right)), size(flood(cell(1, 2), empty, orthogonal))]", "4096,64,3968")],
    );
    check(&board, &[("last(runs(gem, 64))", "r64c64")]);
}
