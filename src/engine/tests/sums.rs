//! The sums that a state keeps, under every kind of change to the board.

use fastrand::Rng;

use super::{Compared, assert_agree, compile, main_tunings, random_board, random_script, read};
use crate::engine::{Compiler, Tuning};
use crate::model::{Problem, Purpose, Stop};

#[test]
fn random_scripts_keep_their_sums_and_stacks() {
    let (mut compared, mut stacked, mut summed) = (Compared::default(), 0, 0);
    for seed in 0..80 {
        let mut rng = Rng::with_seed(seed);
        let script = compile(&random_script::generate_summing(&mut rng));
        let board = match seed % 4 {
            0 => "rows:\n1.2\n34b\n".to_owned(),
            1 => random_board(&mut rng, 5, 14, "12b......#"),
            _ => random_board(&mut rng, 3, 4, "123b..#+"),
        };
        let game = read(&script, &format!("{board}plan:\n1.\n2b\n"));
        assert_agree(&game, &main_tunings()[seed as usize % 2..][..1], &mut rng, 2, &mut compared);
        let engine = Compiler::default().load(game, &script.hint_ids(), &Tuning::default());
        stacked += usize::from(engine.shape.layout.layers[0].stack.is_some());
        summed += usize::from(!engine.shape.layout.sums.is_empty());
    }
    assert!(compared.children > 1000 && stacked > 20 && summed > 60, "{compared:?} {stacked} {summed}");
}

#[test]
fn sums_by_tile_agree_whichever_tiles_there_are() {
    let (mut compared, mut summed) = (Compared::default(), 0);
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let script = compile(&random_script::generate_seeking(&mut rng));
        let board = ["1.2.\n34b.", "2#.\n.14\n#..", "1.2\n31b"][seed as usize % 3];
        let game = read(&script, &format!("rows:\n{board}\nplan:\n1.\n2b\n"));
        assert_agree(&game, &main_tunings()[seed as usize % 2..][..1], &mut rng, 4, &mut compared);
        let engine = Compiler::default().load(game, &script.hint_ids(), &Tuning::default());
        summed += usize::from(!engine.shape.layout.sums.is_empty());
    }
    assert!(compared.children > 500 && (20..=40).contains(&summed), "{compared:?} {summed}");
}

#[test]
fn a_canonical_form_has_its_own_sums() {
    let (mut rng, stop) = (Rng::with_seed(7), Stop::default());
    for symmetry in ["mirror, rotate", "interchange piece", "interchange columns"] {
        let script = compile(&format!(
            "tile piece = \"1\"..\"3\"
            move swap(c in cells(piece)) {{ exchange c, next(c, right) }}
            goal sum(c in piece: number(at(c)) * column(c)) == 0
            bound even = sum(c in board: if at(c) == empty then 0 else 2)
            symmetry images = {symmetry}"
        ));
        let mut changed = 0;
        for side in [3, 4, 4, 9] {
            let game = read(&script, &random_board(&mut rng, side, side, "123."));
            let engine = Compiler::default().load(game.clone(), &script.hint_ids(), &Tuning::default());
            assert!(engine.traits().symmetric && !engine.shape.layout.sums.is_empty());
            let mut words = engine.encode(&game.start);
            engine.model(Purpose::Proof, &stop).canonical(&mut words);
            assert_eq!(words, engine.encode(&engine.decode(&words)), "{symmetry}");
            changed += usize::from(words != engine.encode(&game.start));
        }
        assert!(changed > 0, "{symmetry}");
    }
}
