//! The ways in which a board can lie among the bits, each against the reference evaluator.

use fastrand::Rng;

use super::{Compared, SIZES, assert_agree, compile, main_tunings, random_board, random_script, read, tuning};
use crate::engine::program::Op;
use crate::engine::{Compiler, Evaluator, Optimisation, Tuning, lower};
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

/// A board of `ground`, with each of `pieces` somewhere on it.
fn scattered(rng: &mut Rng, (rows, columns): (usize, usize), ground: &str, pieces: &str) -> String {
    let mut board = random_board(rng, rows, columns, ground).into_bytes();
    for piece in pieces.bytes() {
        // Crowded into a corner, they get in each other's way.
        let (row, column) = (rows - 1 - rng.usize(..rows.min(4)), rng.usize(..columns.min(4)));
        board["rows:\n".len() + row * (columns + 1) + column] = piece;
    }
    String::from_utf8(board).unwrap()
}

#[test]
fn a_few_pieces_agree_as_cells() {
    let scripts = std::env::var("GRIDPLY_SCRIPTS").map_or(80, |count| count.parse().unwrap());
    let (mut compared, mut as_cells) = (Compared::default(), 0);
    for seed in 0..scripts {
        let mut rng = Rng::with_seed(seed);
        let script = compile(&random_script::generate_rearranging(&mut rng));
        let size = [(2, 33), (8, 9), (8, 16), (13, 10), (16, 16), (23, 23)][rng.usize(..6)];
        let (ground, pieces) = ([".", "......#+"][rng.usize(..2)], ["1", "1b", "111b", "123*"][rng.usize(..4)]);
        let game = read(&script, &format!("{}plan:\n.\n", scattered(&mut rng, size, ground, pieces)));
        let engine = Compiler::default().load(game.clone(), &[], &Tuning::default());
        as_cells += u64::from(!engine.shape.layout.layers[0].pieces.is_empty());
        let off = rng.choice(Optimisation::ALL).copied();
        let tunings = [tuning(Evaluator::Native, &[]), tuning(Evaluator::Interpreter, off.as_slice())];
        assert_agree(&game, &tunings, &mut rng, 2, &mut compared);
    }
    assert!(as_cells > scripts * 3 / 4 && compared.children as u64 > 4 * scripts, "{as_cells} {compared:?}");
    assert!(compared.declined < compared.expansions / 10, "{compared:?}");
}

#[test]
fn robots_on_a_large_board_take_one_word_and_no_operation_on_sets() {
    let script = compile(
        "fixed tile wall = \"#\"
        tile hero = \"R\"
        tile helper = \"o\"
        move go(c in cells(hero + helper), d in orthogonal) { exchange c, slide(c, d, empty) }
        goal cell(2, 2) in hero",
    );
    let mut rng = Rng::with_seed(8);
    let game = read(&script, &scattered(&mut rng, (33, 33), ".......#", "oooR"));
    let engine = Compiler::default().load(game.clone(), &[], &Tuning::default());
    assert_eq!(engine.traits().state_words, 1);
    let program = lower::lower(&engine.shape, Purpose::Plain).unwrap();
    let mut values = program.order.iter().flat_map(|block| &program.blocks[block.index()].body);
    assert!(values.all(|value| {
        let definition = &program.values[value.index()];
        !definition.wide || matches!(definition.op, Op::WideConstant(_))
    }));
    let mut compared = Compared::default();
    assert_agree(&game, &main_tunings(), &mut rng, 10, &mut compared);
    assert!(compared.children > 50 && compared.declined == 0, "{compared:?}");
}

#[test]
fn cells_that_nothing_can_enter_take_no_room_in_a_whole_space() {
    let script = compile("tile peg = \"o\"\noutside = \"_\"\nmove take(c in cells(peg)) { remove c }");
    let cross = "rows:\n__ooo__\n__ooo__\nooooooo\nooo.ooo\nooooooo\n__ooo__\n__ooo__\n";
    let engine = Compiler::default().load(read(&script, cross), &[], &Tuning::default());
    assert_eq!(crate::table::Squeezer::new(engine.traits().used_bits.iter().copied()).widths, [33]);
}
