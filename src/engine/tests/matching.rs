//! Matchings, memos and lanes, against every permutation and against the reference evaluator.

use fastrand::Rng;

use super::{Compared, assert_agree, compile, every_tuning, random_board, read};
use crate::model::Stop;
use crate::reference::Value;

fn cheapest(costs: &[Vec<i64>], taken: u32, spare_rows: usize) -> i64 {
    let Some((row, rest)) = costs.split_first() else { return 0 };
    let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
    let paired = free.map(|column| row[column] + cheapest(rest, taken | 1 << column, spare_rows));
    paired.chain(spare_rows.checked_sub(1).map(|fewer| cheapest(rest, taken, fewer))).min().unwrap()
}

#[test]
fn the_reference_finds_the_cheapest_of_all_pairings() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let (rows, columns) = (rng.usize(0..6), rng.usize(0..6));
        let costs: Vec<Vec<_>> = (0..rows).map(|_| (0..columns).map(|_| rng.i64(-3..9)).collect()).collect();
        let script = compile(&format!(
            "tile x = \"x\"\nmove m {{}}\nlet costs: list of int = {:?}\n\
             let best = matching(a in 1..{rows}, b in 1..{columns}: costs[(a - 1) * {columns} + b])",
            costs.concat()
        ));
        let wanted = cheapest(&costs, 0, rows.saturating_sub(columns));
        assert_eq!(read(&script, "x\n").constants[1], Value::Int(wanted), "{costs:?}");
    }
}

#[test]
fn matchings_memos_and_lanes_agree_with_the_reference() {
    let prelude = "tile piece = \"1\"..\"2\"
        fixed tile wall = \"#\"
        move step(c in piece, d in orthogonal) { shift c, d }
        move take(c in piece where row(c) == 1) { remove c }
        goal false
        let places = cell(1, 1) + cell(2, 3) + cell(3, 2)
        function steps(a: cell, b: cell) {
            var reached: set = b
            for n in 0..6 {
                if a in reached { return n }
                reached += neighbours(reached, orthogonal) - wall
            }
            return 300
        }
        function gathering(site: cell) = sum(c in piece: steps(c, site))\n";
    let mut rng = Rng::with_seed(2);
    for claim in [
        "matching(a in piece, b in places: steps(a, b))",
        "matching(a in \"1\", b in piece where row(b) > 1: row(a) * column(b) - number(at(b))) + 50",
        "matching(a in piece, b in piece: if a == b then far else manhattan(a, b))",
        "sum(c in piece: distance(c, last(piece), board - wall, orthogonal)) + distance(first(piece), places, board, around)",
        "sum(c in board: min(9, distance(first(piece), c, board - wall - piece, orthogonal)))",
        "sum(a in piece, b in board: min(9, distance(a, b, empty, if at(a) == \"1\" then [up, left] else around)))",
        "sum(a in piece, d in orthogonal, b in board: min(9, distance(a, b, board - wall - \"2\", [d, up_left])))",
        "sum(n in 1..2: matching(a in piece, b in row_cells(n): steps(a, b)))",
        "matching(a in piece, b in places: steps(a, b) + size(\"1\")) + matching(a in piece, b in nothing: 1)",
        "min(site in board - wall: gathering(site) + row(site))",
        "max(site in board: sum(c in piece where row(c) > 1: manhattan(c, site)))",
        "min(site in 1..40: sum(c in piece: row(c) * site - 9)) + 100",
        "min(site in board: sum(t in colours(piece): matching(a in t, b in places: steps(a, site) + manhattan(b, a))))",
    ] {
        let script = compile(&format!("{prelude}bound mine = {claim}"));
        for (rows, columns, glyphs) in [(3, 4, "112..#"), (5, 14, "12#.........................")] {
            let game = read(&script, &random_board(&mut rng, rows, columns, glyphs));
            assert!(game.evaluate(script.hints[0].expr().unwrap(), &game.start, &[], &Stop::default()).is_ok());
            let mut compared = Compared::default();
            assert_agree(&game, &every_tuning(), &mut rng, 3, &mut compared);
            assert!(compared.children > 0 && compared.declined == 0, "{claim}");
        }
    }
}
