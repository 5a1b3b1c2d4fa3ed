//! The ways in which a board can lie among the bits, each against the reference evaluator.

use fastrand::Rng;

use super::{Compared, SIZES, assert_agree, compile, main_tunings, random_board, read};
use crate::engine::program::Op;
use crate::engine::{Compiler, Tuning, lower};
use crate::model::{Problem, Purpose};

const FALLS_AND_PACKS: [(&str, &str); 8] = [
    ("down", "columns left"),
    ("down", "columns right"),
    ("up", "columns left"),
    ("up", "columns right"),
    ("left", "rows up"),
    ("left", "rows down"),
    ("right", "rows up"),
    ("right", "rows down"),
];

#[test]
fn a_board_agrees_whichever_way_it_is_turned() {
    let mut rng = Rng::with_seed(6);
    for (turn, (fall, pack)) in FALLS_AND_PACKS.into_iter().enumerate() {
        let script = compile(&format!(
            "tile ball = \"1\"..\"3\"
            var seen: set = nothing
            var ends: list of cell up to 2 = []
            move take(c in [first(ball), last(ball), cell(rows / 2, 1), cell(1, columns / 2)]) {{
                let g = flood(c, at(c), orthogonal)
                seen = translate(g, row(c) % 3 - 1, 1 - column(c) % 3) + fits(g, ball) + clusters(ball, 4, around)
                ends = [first(seen), last(seen)]
                remove g + (if row(c) == 1 then columns_of(c) else rows_of(c))
                fall ball {fall}
                pack {pack}
            }}
            move tip(g in groups(ball, orthogonal) where first(ball) in g) {{ remove g; fall ball {fall} }}
            maximize score
            bound lines = size(columns_of(ball)) + 2 * size(rows_of(ball))"
        ));
        let mut compared = Compared::default();
        for &(rows, columns) in SIZES.iter().skip(turn % 4).step_by(4) {
            let game = read(&script, &random_board(&mut rng, rows, columns, "11123.."));
            assert_agree(&game, &main_tunings()[turn % 2..][..2], &mut rng, 2, &mut compared);
        }
        assert!(compared.children > 50 && compared.declined == 0, "{fall}, {pack}: {compared:?}");
    }
}

#[test]
fn falling_and_packing_cost_the_same_whichever_way_they_go() {
    let board = random_board(&mut Rng::with_seed(7), 12, 12, "123");
    let sizes = FALLS_AND_PACKS.map(|(fall, pack)| {
        let script = compile(&format!(
            "tile ball = \"1\"..\"3\"
            move take(g in groups(ball, orthogonal)) {{ remove g; fall ball {fall}; pack {pack} }}"
        ));
        let engine = Compiler::default().load(read(&script, &board), &[], &Tuning::default());
        assert!(engine.traits().acyclic);
        let program = lower::lower(&engine.shape, Purpose::Plain).unwrap();
        let values = program.order.iter().flat_map(|block| &program.blocks[block.index()].body);
        values.filter(|value| !matches!(program.values[value.index()].op, Op::Constant(_))).count()
    });
    assert_eq!(sizes, [sizes[0]; 8]);
}

#[test]
fn tiles_that_go_back_and_forth_can_circle() {
    for back in ["fall ball up", "pack rows up", "pack columns left; pack columns right"] {
        let script = compile(&format!("tile ball = \"1\"\nmove forth {{ fall ball down }}\nmove back {{ {back} }}"));
        let engine = Compiler::default().load(read(&script, "rows:\n1.\n..\n"), &[], &Tuning::default());
        assert!(!engine.traits().acyclic, "{back}");
    }
}
