//! What the checker spells out in other terms means what the manual says.

use super::{IDLE, drawn, listed, load, play};
use crate::ir::DirectionId;
use crate::model::Stop;

/// Each line is an expression, `=>` and its text, on the board `Ab#/o_.`.
fn check(declarations: &str, cases: &str) {
    for case in cases.lines().filter(|line| !line.trim().is_empty()) {
        let (expr, expected) = case.rsplit_once(" => ").unwrap();
        let game = load(&format!("{declarations}\n{IDLE}\nanswer {expr}"), "Ab#/o_.");
        assert_eq!(game.answer(None, &Stop::default()).unwrap().unwrap(), expected, "{expr}");
    }
}

#[test]
fn operators_bind_as_documented() {
    check(
        "",
        "1 + 2 * 3 ^ 2 => 19
        2 ^ 3 ^ 2 => 512
        -2 ^ 2 => -4
        2 ^ 2 * 3 => 12
        -7 % 3 => 2
        10 - 3 - 2 => 5
        24 / 4 / 2 => 3
        1 + if false then 1 else 2 + 3 => 6
        if true then if false then 1 else 2 else 3 => 2
        true or false and false => true
        not false and false => false
        not 1 == 2 => true
        false and 1 / 0 == 0 => false
        true or 1 / 0 == 0 => true
        [2 > 1, 1 > 1, 1 >= 1, 0 >= 1, 1 != 2] => true,false,true,false,true
        size(board - gem & rock) => 6
        list(i in 1 + 1..2 * 2: -[5, 6, 7, 8][i]) => -6,-7,-8",
    );
}

#[test]
fn one_kind_of_value_stands_for_another() {
    check(
        "function either(p: bool) {\nif p { return cell(2, 3) }\nreturn gem\n}",
        r#"size(empty) => 2
        size(at(cell(1, 2), floor)) => 4
        size("a" + rock + nowhere) => 2
        at(cell(1, 2), floor) == empty => true
        at(cell(1, 2)) == if true then "b" else "a" => true
        size(if true then mat else rock) => 2
        [size(either(true)), size(either(false))] => 1,2
        [empty, mat] => .,_
        rock == cell(2, 1) => true
        mat == rock => false
        size(neighbours(cell(1, 1), right)) => 1
        "{if true then 1 else "x"}\{{rock}\}\"\\" => 1{o}"\"#,
    );
}

#[test]
fn membership_and_lists() {
    check(
        "let none_yet: list of int = []",
        r#"[nowhere in board, nothing in gem, "a" in gem, gem in "a", cell(1, 1) in mat] => false,true,true,false,true
        ["c" in palette(gem), rock in palette(gem), up in diagonal] => true,false,false
        list(n in 0..4 where n * 1 in 1..3: n) => 1,2,3
        [first([4, 5, 6]), last([4, 5, 6]), last(append(none_yet, last([7])))] => 4,6,7
        [none_yet == [], [] != none_yet] => true,false
        [count(c in gem), count(n in 1..6: n > 2), count(n in 1..6 where n != 3: 6 / (n - 3) > 0)] => 2,4,3
        min(c in nothing: if true then 1 else 2 else 3) => 3
        around => up,down,left,right,up_left,up_right,down_left,down_right"#,
    );
}

#[test]
fn statements_find_their_layer() {
    for (statement, expected) in [
        ("remove mat", "ab#/o.."),
        ("remove mat + nothing", "_b#/o_."),
        ("remove cell(1, 1) from floor", "ab#/o_."),
        ("shift mat, right", "ab#/o._"),
        ("rewrite right: mat _ -> empty _", "ab#/o.."),
        ("rewrite right: mat gem -> \"c\" _", "cb#/o_."),
        ("along right: gem wall -> empty _", "A.#/o_."),
        ("along down: gem rock -> rock gem", "ob#/a_."),
        ("rewrite right: \"a\" \"b\" -> (at(cell(1, 2))) (at(cell(1, 1)))", "ba#/o_."),
    ] {
        let game = load(&format!("move go {{ {statement}; notation \"go\" }}"), "Ab#/o_.");
        let drawing = drawn(&game, &play(&game, "go").unwrap());
        assert_eq!(drawing, expected, "{statement}");
    }
}

#[test]
fn patterns_match_as_they_do_cell_by_cell() {
    const STEPS: [(&str, i32, i32); 4] = [("right", 0, 1), ("down", 1, 0), ("left", 0, -1), ("up_right", -1, 1)];
    let mut random = fastrand::Rng::with_seed(3);
    let mut matched = 0;
    for _ in 0..300 {
        let board: Vec<Vec<char>> = (0..4)
            .map(|_| (0..5).map(|_| random.choice(['o', 'o', 'o', '.', '.', '.', '?']).unwrap()).collect())
            .collect();
        let mut pattern: Vec<Vec<&str>> = vec![Vec::new(); random.usize(1..3)];
        for row in &mut pattern {
            row.extend((0..random.usize(1..4)).map(|_| random.choice(["rock", "empty", "_"]).unwrap()));
        }
        let (across, along) = (STEPS[random.usize(..4)], STEPS[random.usize(..4)]);
        let is_match = |&(top, left): &(i32, i32)| {
            let mut items = (0..).zip(&pattern).flat_map(|(i, row)| (0..).zip(row).map(move |(j, item)| (i, j, *item)));
            items.all(|(i, j, item)| {
                let (row, column) = (top + i * along.1 + j * across.1, left + i * along.2 + j * across.2);
                let glyph = board.get(row as usize).and_then(|row| row.get(column as usize));
                matches!((item, glyph), ("rock" | "_", Some('o')) | ("empty" | "_", Some('.')))
            })
        };
        let cells = (0..4).flat_map(|row| (0..5).map(move |column| (row, column))).filter(is_match);
        let expected: Vec<String> = cells.map(|(row, column)| format!("r{}c{}", row + 1, column + 1)).collect();

        let side = pattern.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join(" / ");
        let directions = [across.0, along.0][..pattern.len()].join(", ");
        let picture = board.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
        let game = load(&format!("move m {{ along {directions}: {side} -> {side}; win }}"), &picture);
        assert_eq!(listed(&game), expected.join(" "), "{directions}: {side} on {picture}");
        matched += expected.len();
    }
    assert!(matched > 300);
}

#[test]
fn folds_take_several_variables() {
    check(
        "",
        "sum(a in 1..3, b in 1..a: a * b) => 25
        [count(a in 1..3, b in a..3), count(a in 1..3 where a > 1, b in 1..3: a != b)] => 6,4
        [any(a in 1..2, b in 1..2: a + b == 4), all(a in 1..2, b in 1..2: a + b < 4)] => true,false
        size(union(r in 1..2, c in 1..3 where r != c: cell(r, c))) => 4
        min(a in 1..3, b in 1..a - 1, c in 1..b - 1: 100 * a + 10 * b + c) => 321
        max(a in 1..3, b in 1..3 where b > a: -a - b) => -3
        max(a in 1..3, b in nothing: a else 7) => 7",
    );
}

#[test]
fn cells_come_front_first() {
    for (name, down, right) in DirectionId::BUILT_IN {
        let mut cells: Vec<(i64, i64)> = (1..=3).flat_map(|row| (1..=4).map(move |column| (row, column))).collect();
        cells.retain(|&cell| cell != (1, 2) && cell != (3, 3));
        cells.sort_by_key(|(row, column)| -(row * down + column * right));
        let wanted: Vec<String> = cells.iter().map(|(row, column)| format!("r{row}c{column}")).collect();
        for direction in [name, "way"] {
            let script = format!("let way = {name}\n{IDLE}\nanswer list(c in cells(rock, {direction}): c)");
            let answer = load(&script, "o.oo/oooo/oo?o").answer(None, &Stop::default()).unwrap();
            assert_eq!(answer.unwrap(), wanted.join(","), "{name}");
        }
    }
    let game = load("move go { for c in cells(rock, left) { put rock at next(c, right) } }", "o...");
    assert_eq!(drawn(&game, &play(&game, "go").unwrap()), "oo..", "the set is taken once");
}

#[test]
fn colours_by_number_joined_lists_and_turns() {
    check(
        "tile power = \"8\" \"2\" \"4\"; let few = [1, 2]; let none_yet: list of int = []
        function root(n: int) { var r = 0; while true { if r * r >= n { return r }; r += 1 } }",
        "list(n in 0..4: colour(gem, n)) => .,a,b,c,.
        list(n in 1..9: number(colour(power, n + 0))) => 0,2,0,4,0,0,0,8,0
        [0] + few + none_yet + drop_first(few) + [] => 0,1,2,2
        [up] + [left] + down => up,left,down
        list(d in around: clockwise(d)) => right,left,up,down,up_right,down_right,up_left,down_left
        [anticlockwise(up), anticlockwise(clockwise(first(diagonal)))] => left,up_left
        root(17) => 5",
    );
    let game = load(&format!("direction east(c) = c\n{IDLE}\nanswer list(d in [up, east]: clockwise(d))"), "a");
    assert!(game.answer(None, &Stop::default()).is_err());
}

#[test]
fn one_item_of_a_list_can_be_assigned() {
    let script = "var l: list of int 0..9 up to 3 = [1, 2, 3]
        move m { var own = [gem, nothing]; own[2] += rock; l[l[1]] = size(own[2]) + 4; l[3] -= 1; return }
        answer l";
    let mut game = load(script, "aoo");
    game.start = play(&game, "m").unwrap();
    assert_eq!(game.answer(None, &Stop::default()).unwrap().unwrap(), "6,2,2");
    let error = super::failure(game.moves(&game.start, &Stop::default()).unwrap_err());
    assert_eq!(error.message(), "there is no item 6 in a list of 3");
}

#[test]
fn a_statement_on_several_layers_works_out_its_cells_once() {
    for (statement, board, wanted) in [
        ("shift gem, right on main, floor", "A.b._", Some(".A.b_")),
        ("shift gem, right on floor, main", "A_", None),
        ("exchange first(gem), last(board) on main, floor", "A.o", Some("o.A")),
        ("remove gem from main, floor", "A_b", Some("._.")),
    ] {
        let game = load(&format!("move m {{ {statement} }}"), board);
        assert_eq!(play(&game, "m").ok().map(|state| drawn(&game, &state)).as_deref(), wanted, "{statement}");
    }
}

#[test]
fn a_rewrite_carries_each_match_its_own_colour() {
    for (pattern, board, wanted) in [
        ("right: gem empty -> empty gem", "a.b.cc/.c.ab.", ".a.bcc/..ca.b"),
        ("right: gem _ -> _ gem", "abc.", "aabc"),
        ("left: rock gem -> gem rock", "aobo.", "oaob."),
        ("right, down: empty gem / rock _ -> _ empty / _ gem", ".a.b/o.o.", "..../oaob"),
    ] {
        let game = load(&format!("move m {{ rewrite {pattern} }}"), board);
        assert_eq!(drawn(&game, &play(&game, "m").unwrap()), wanted, "{pattern}");
    }
}
