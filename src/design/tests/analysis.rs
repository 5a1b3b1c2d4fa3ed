#![expect(clippy::mutable_key_type, reason = "a state's hash reads nothing that can change")]

use std::collections::{HashMap, HashSet};

use super::{level, one_thread, rink};
use crate::design::analysis::{Census, needed_moves};
use crate::solve::Session;
use crate::{GameState, LevelAnalysis, Options, Puzzle, Status, StopReason};

fn analysed(puzzle: &Puzzle, text: &str) -> LevelAnalysis {
    puzzle.analyse(&level(puzzle, text), &one_thread()).unwrap()
}

fn bundled(name: &str, text: &str) -> LevelAnalysis {
    analysed(&Puzzle::bundled(name).unwrap(), text)
}

/// Each state with its depth, and those that have a solution, by plain play.
fn played_out(start: &GameState) -> (HashMap<GameState, usize>, HashSet<GameState>) {
    let (mut depths, mut order, mut children) = (HashMap::from([(start.clone(), 0)]), vec![start.clone()], Vec::new());
    while let Some(state) = order.get(children.len()).cloned() {
        let next: Vec<_> = state.moves().unwrap().into_iter().map(|legal| legal.state).collect();
        for child in &next {
            if !depths.contains_key(child) {
                depths.insert(child.clone(), depths[&state] + 1);
                order.push(child.clone());
            }
        }
        children.push(next);
    }
    let mut solvable: HashSet<_> = order.iter().filter(|state| state.is_solved().unwrap()).cloned().collect();
    loop {
        let known = solvable.len();
        for (state, next) in order.iter().zip(&children).rev() {
            if next.iter().any(|child| solvable.contains(child)) {
                solvable.insert(state.clone());
            }
        }
        if solvable.len() == known {
            return (depths, solvable);
        }
    }
}

#[test]
fn states_losses_and_mistakes_agree_with_plain_play() {
    for name in ["sokoban", "theseus", "vexed", "ennichi", "gem-prince", "snakebird", "puyo"] {
        let (puzzle, options) = (Puzzle::bundled(name).unwrap(), one_thread());
        let first = puzzle.levels().next().unwrap();
        let (analysis, start) = (puzzle.analyse(first, &options).unwrap(), puzzle.start(first, &options).unwrap());
        let (depths, solvable) = played_out(&start);
        let counts = (Some(depths.len() as u64), Some((depths.len() - solvable.len()) as u64));
        assert_eq!((analysis.states, analysis.lost), counts, "{name}");
        let earliest = depths.iter().filter(|(state, _)| !solvable.contains(state)).map(|(_, &depth)| depth).min();
        let mistake = analysis.mistake.unwrap();
        assert_eq!(mistake.len(), earliest.unwrap_or(0), "{name}");
        assert_eq!(solvable.contains(&start.play(&mistake.join(" ")).unwrap()), mistake.is_empty(), "{name}");
    }
}

#[test]
fn a_census_finds_the_needed_moves_that_a_plain_search_does() {
    let mut in_all = 0;
    for name in ["sokoban", "theseus", "vexed", "gem-prince", "snakebird", "lights-out", "rush-hour"] {
        let puzzle = Puzzle::bundled(name).unwrap();
        let session = Session::open(&puzzle, puzzle.levels().next().unwrap(), &one_thread()).unwrap();
        let (census, moves) = (Census::take(&session).unwrap(), session.solve().unwrap().moves);
        let [quick, plain] = [Some(&census), None].map(|census| needed_moves(&session, census, moves.clone()).unwrap());
        assert_eq!((&quick.found, quick.stopped_by), (&plain.found, None), "{name}");
        in_all += quick.found.len();
    }
    assert!(in_all > 10);
}

#[test]
fn a_car_is_one_piece_and_a_wall_is_another() {
    let analysis = bundled("rush-hour", "...B..\n...B..\nAA.B..\n......\n.....x\nCC....\n");
    assert_eq!(analysis.idle.unwrap(), ["r5c6", "r6c1"]);
    assert_eq!(analysis.idle_cells, [29, 30, 31]);
}

#[test]
fn pieces_that_the_script_wants_in_pairs_are_idle_together() {
    assert_eq!(analysed(&rink(), "@..F\n.1..\n..1.\n....\n").idle.unwrap(), ["r2c2"]);
    let analysis = bundled("sokoban", "  #####\n###* .#\n#@   $#\n###   #\n  #####\n");
    assert_eq!(analysis.idle.unwrap(), ["r2c4"], "the walls round the edge are no pieces");
}

#[test]
fn the_cells_of_an_input_are_pieces_and_an_override_is_heeded() {
    let script = "tile man = \"@\"\ninput mud: set\nmove step(d in orthogonal) { shift man, d; require none(man & mud) }\n\
                  goal cell(1, 3) in man\n";
    let puzzle = Puzzle::compile("mud", script).unwrap();
    assert_eq!(analysed(&puzzle, "@..\n...\n...\nmud = r1c2 r3c1\n").idle.unwrap(), ["r3c1"]);
    let options = Options { set: vec![("mud".into(), "r3c3 r1c2".into())], ..one_thread() };
    let analysis = puzzle.analyse(&level(&puzzle, "@..\n...\n...\nmud = nothing\n"), &options).unwrap();
    assert_eq!(analysis.idle.unwrap(), ["r3c3"]);
}

#[test]
fn a_cell_that_is_slid_over_is_used() {
    let analysis = analysed(&rink(), "@..F\n....\n....\n");
    assert_eq!(analysis.unused.unwrap(), ["r2c2", "r2c3"]);
    assert_eq!(analysis.unused_by_optimal.unwrap().len(), 8);
    // The pad is stood on only in the middle of a move, and the cells between the pads are not passed.
    let analysis = analysed(&rink(), "@.1\n###\n1.F\n");
    assert_eq!((analysis.solution.value, analysis.unused_by_optimal.unwrap()), (Some(2), Vec::new()));
}

#[test]
fn a_level_with_no_solution_is_all_lost() {
    let analysis = analysed(&rink(), "@..\n.F.\n...\n");
    assert_eq!((analysis.solution.status, analysis.count.as_deref()), (Status::Unsolvable, Some("0")));
    assert_eq!((analysis.states, analysis.lost_share, analysis.idle), (Some(4), Some(1.0), Some(Vec::new())));
}

#[test]
fn what_a_limit_hides_is_unknown() {
    let puzzle = Puzzle::bundled("sokoban").unwrap();
    let room = level(&puzzle, "#########\n#       #\n#@$ .   #\n#  $.   #\n#       #\n#########\n");
    let whole = puzzle.analyse(&room, &one_thread()).unwrap();
    let cut = puzzle.analyse(&room, &Options { node_limit: Some(1500), ..one_thread() }).unwrap();
    assert_eq!((whole.solution.stopped_by, cut.solution.stopped_by), (None, Some(StopReason::Nodes)));
    assert_eq!((cut.states, cut.lost, cut.lost_share), (None, None, None));
    assert!((1500..whole.states.unwrap()).contains(&cut.at_least.states));
    assert_eq!((cut.solution.value, cut.mistake), (whole.solution.value, whole.mistake));
}
