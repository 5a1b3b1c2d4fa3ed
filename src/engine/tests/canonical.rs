//! The canonical form against the script as it is written, both on the reference evaluator.

use std::sync::Arc;

use fastrand::Rng;

use super::{compile, random_board, random_script, read};
use crate::model::Stop;
use crate::reference::Game;

#[test]
fn random_scripts_keep_their_moves_and_their_errors_in_canonical_form() {
    let scripts = std::env::var("GRIDPLY_SCRIPTS").map_or(300, |count| count.parse().unwrap());
    let (stop, mut moves_compared, mut errors) = (Stop::default(), 0, 0);
    for seed in 0..scripts {
        let mut rng = Rng::with_seed(1 << 32 | seed);
        let text = random_script::generate(&mut rng);
        let script = compile(&text);
        let written = read(&script, &format!("{}plan:\n1.\n2b\n", random_board(&mut rng, 3, 4, "1123b..#+")));
        let (canonical, mut state) =
            (written.with_script(Arc::new(script.canonical(written.board.all()))), written.start.clone());
        for _ in 0..2 {
            let moves = |game: &Game| {
                let moves = game.moves(&state, &stop).ok()?.into_iter();
                Some(moves.map(|made| (made.choices, made.gain, made.state)).collect::<Vec<_>>())
            };
            let (wanted, got) = (moves(&written), moves(&canonical));
            assert!(got == wanted, "seed {seed}\n{text}");
            let status = |game: &Game| game.status(&state, &stop).ok();
            assert_eq!(status(&canonical), status(&written), "seed {seed}\n{text}");
            errors += u64::from(wanted.is_none());
            moves_compared += wanted.as_ref().map_or(0, Vec::len) as u64;
            let Some((_, _, next)) = rng.choice(wanted.unwrap_or_default()) else { break };
            state = next;
        }
    }
    assert!(moves_compared > 2 * scripts && errors > scripts / 50, "{moves_compared} moves, {errors} errors");
}
