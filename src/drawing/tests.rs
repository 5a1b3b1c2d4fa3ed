use std::collections::HashSet;
use std::sync::Arc;

use super::look::TileForm;
use super::{Behaviour, Scene};
use crate::model::Stop;
use crate::reference::Game;
use crate::solve::{Options, Puzzle};

fn games(puzzle: &Puzzle) -> Vec<Arc<Game>> {
    puzzle.levels().map(|level| puzzle.load(level, &Options::default(), &Stop::default()).unwrap()).collect()
}

#[test]
fn pieces_and_mazes_are_recognised_by_their_moves() {
    for name in Puzzle::bundled_names() {
        for game in games(&Puzzle::bundled(name).unwrap()) {
            let scene = Scene::of(&game);
            let has_pieces =
                Behaviour::of(&game).seen.iter().any(|colour| scene.looks[colour.index()].form == TileForm::Piece);
            assert_eq!(has_pieces, ["rush-hour", "klotski"].contains(&name), "{name}");
            assert_eq!(scene.frame.xs[1] < 100, ["theseus", "ricochet-robots"].contains(&name), "{name}");
        }
    }
}

#[test]
fn no_two_colours_on_a_board_differ_in_paint_alone() {
    for name in Puzzle::bundled_names() {
        for game in games(&Puzzle::bundled(name).unwrap()) {
            let (scene, mut outlines) = (Scene::of(&game), HashSet::new());
            for look in Behaviour::of(&game).seen.iter().map(|colour| &scene.looks[colour.index()]) {
                let paths: Vec<_> = look.shapes.iter().map(|shape| shape.path).collect();
                assert!(outlines.insert((paths, &look.label)), "{name}: {look:?}");
            }
        }
    }
}

#[test]
fn padding_round_the_walls_has_no_floor() {
    let script = "fixed tile wall = \"#\"\ntile man = \"@\"\nmove go(d in orthogonal) { shift man, d }\n\
                  level\n|.###\n|#@.#\n|###.\n";
    let scene = Scene::of(&games(&Puzzle::compile("a.puzzle", script).unwrap())[0]);
    let bare: Vec<usize> = (0..12).filter(|&cell| !scene.frame.ground[cell]).collect();
    assert_eq!(bare, [0, 11]);
}
