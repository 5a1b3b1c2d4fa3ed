//! From script to proof: every way of searching must agree with a plain computation on the reference evaluator.
//!
//! `GRIDPLY_ROUNDS=200 cargo test agree` hunts for longer.

mod abstractions;
mod levels;
mod oracle;
mod true_hints;

use fastrand::Rng;

use super::{Options, Puzzle, Session, Status, TABLE};
use crate::diagnostic::ErrorKind;
use crate::engine::{Evaluator, Optimisation};
use crate::model::{Cost, Halt, UNREACHABLE};
use crate::search::{Algorithm, Replacement, solve_finely};
use levels::Sample;
use oracle::Oracle;

/// Searches for each level, each with its own options and start.
const TRIALS: usize = 16;
/// Ends the searches that cannot finish, such as those round a cycle with no table.
const NODE_LIMIT: u64 = 3000;

/// Sound hints, in combinations that no bundled script has.
const SCRIPTS: [(&str, &str); 6] = [
    ("coins", include_str!("scripts/coins.puzzle")),
    ("dominoes", include_str!("scripts/dominoes.puzzle")),
    ("drifts", include_str!("scripts/drifts.puzzle")),
    ("heaps", include_str!("scripts/heaps.puzzle")),
    ("tokens", include_str!("scripts/tokens.puzzle")),
    ("tour", include_str!("scripts/tour.puzzle")),
];

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn random_options(puzzle: &Puzzle, sample: &Sample, random: &mut Rng) -> Options {
    let mut options = Options {
        set: sample.settings.clone(),
        node_limit: Some(NODE_LIMIT),
        threads: random.usize(1..=2),
        algorithm: if random.bool() { pick(random, Algorithm::ALL) } else { Algorithm::Ida },
        table_bytes: pick(random, &[None, None, Some(256)]),
        replacement: pick(random, Replacement::ALL),
        ..Options::default()
    };
    let keeps_all = random.u8(..3) == 0;
    for name in puzzle.script.hints.iter().map(|hint| hint.name.as_str()).chain([TABLE]) {
        if keeps_all || random.u8(..3) > 0 { &mut options.with } else { &mut options.without }.push(name.to_owned());
    }
    match random.u8(..16) {
        0 => (options.evaluator, options.node_limit) = (Evaluator::Reference, Some(NODE_LIMIT / 30)),
        1 => options.evaluator = Evaluator::Native,
        2 => options.disabled.push(pick(random, Optimisation::ALL)),
        _ => {}
    }
    options
}

/// The bound that a search proves and the cost that it finds. Half of them change course after every few nodes.
fn search(session: &Session, random: &mut Rng) -> Result<(Cost, Cost), String> {
    if random.bool() {
        let report = solve_finely(&*session.engine, &session.options.search_settings(&drop));
        let report = report.map_err(|failure| format!("{failure:?}"))?;
        return Ok((report.bound, report.best.map_or(UNREACHABLE, |best| best.cost)));
    }
    let solution = session.solve().map_err(|error| error.to_string())?;
    let cost = |value: Option<i64>| value.map(|value| super::cost_of(&session.game, value));
    let unbounded = if solution.status == Status::Unsolvable { UNREACHABLE } else { -UNREACHABLE };
    let (bound, found) = (cost(solution.bound).unwrap_or(unbounded), cost(solution.value).unwrap_or(UNREACHABLE));
    assert_eq!(solution.status.is_proved(), bound == found);
    Ok((bound, found))
}

/// All levels go through one [`Puzzle`], as those of a pack do, so that later ones run on code made for earlier ones.
fn assert_agreement(name: &str, puzzle: &Puzzle) {
    let rounds = std::env::var("GRIDPLY_ROUNDS").map_or(4, |rounds| rounds.parse().expect("a number of rounds"));
    let (mut searches, mut proofs, mut solved) = (0, 0, 0);
    for round in 0..rounds {
        let mut random = Rng::with_seed(round);
        let mut usable = (0..200).filter_map(|_| {
            let sample = levels::random(name, &mut random);
            let level = puzzle.read_levels(name, format!("rows:\n{}", sample.rows).as_bytes()).next()?.unwrap();
            let options = Options { set: sample.settings.clone(), ..Options::default() };
            match puzzle.load(&level, &options, &options.stop()) {
                Ok(game) => Some((Oracle::new(&game)?, sample, level)),
                Err(Halt::Failed(error)) if error.kind() == ErrorKind::Input => None,
                Err(halt) => panic!("{name}: {halt:?}\n{sample}"),
            }
        });
        // Most random levels of some puzzles have no solution.
        let wanted = |(tries, (oracle, ..)): &(usize, (Oracle, _, _))| round % 4 == 3 || *tries > 8 || oracle.is_rich();
        let (_, (oracle, sample, level)) = usable.by_ref().enumerate().find(wanted).expect("a usable level");
        for trial in 0..TRIALS {
            let options = random_options(puzzle, &sample, &mut random);
            let (state, value) = oracle.case(if trial % 2 == 0 { 0 } else { random.usize(..) });
            let session = Session::open(puzzle, &level, &options).unwrap().at(state);
            assert_eq!(session.game.state_of(&state.numbers()).as_ref(), Some(state));
            let context = || format!("{name}, round {round}, trial {trial}\n{sample}{state:?}\n{options:?}");
            let (bound, found) = search(&session, &mut random).unwrap_or_else(|error| panic!("{error}\n{}", context()));
            assert!(bound <= value && value <= found, "{value} is not within {bound}..{found}: {}", context());
            searches += 1;
            proofs += usize::from(bound == found);
            solved += usize::from(found < UNREACHABLE);
        }
    }
    assert!(proofs * 2 > searches && solved > 0, "{name}: {proofs} proofs and {solved} solutions in {searches}");
}

#[test]
fn searches_of_bundled_scripts_agree_with_the_reference() {
    for name in Puzzle::bundled_names() {
        assert_agreement(name, &Puzzle::bundled(name).unwrap());
    }
}

#[test]
fn searches_with_combined_hints_agree_with_the_reference() {
    for (name, text) in SCRIPTS {
        assert_agreement(name, &Puzzle::compile(name, text).unwrap());
    }
}

fn value(puzzle: &Puzzle, rows: &str, algorithm: Algorithm) -> (Status, Option<i64>, Vec<String>) {
    let level = puzzle.read_levels("level", rows.as_bytes()).next().unwrap().unwrap();
    let solution = puzzle.solve(&level, &Options { algorithm, ..Options::default() }).unwrap();
    (solution.status, solution.value, solution.hints)
}

/// Boards this large have so many repeats that children are looked up together.
#[test]
fn a_state_met_again_with_a_better_score_is_searched_again() {
    let (puzzle, mut random) = (Puzzle::bundled("gem-prince").unwrap(), Rng::with_seed(1));
    for _ in 0..60 {
        let rows: String = (1..=72).map(|place| if place % 9 == 0 { '\n' } else { random.char('1'..='6') }).collect();
        assert_eq!(value(&puzzle, &rows, Algorithm::Ida).1, value(&puzzle, &rows, Algorithm::Bfs).1, "\n{rows}");
    }
}

#[test]
fn a_symmetry_must_preserve_the_layers_that_no_move_changes() {
    let script = r#"
        layer floor
        tile spot = "x" on floor
        tile hero = "@"
        move walk(d in orthogonal) { shift hero, d }
        goal any(hero & spot)
        symmetry square = mirror, flip, transpose"#;
    let puzzle = Puzzle::compile("walk", script).unwrap();
    for algorithm in [Algorithm::Ida, Algorithm::AStar] {
        let lopsided = value(&puzzle, "@....\n.....\n....x\n", algorithm);
        assert_eq!(lopsided, (Status::Optimal, Some(6), vec![TABLE.into()]));
        let even = value(&puzzle, "@....\n....x\n.....\n", algorithm);
        assert_eq!(even, (Status::Optimal, Some(5), vec!["square".into(), TABLE.into()]));
    }
}

#[test]
fn clicks_do_not_commute_while_tiles_hang_in_the_air() {
    let (status, clicks, _) = value(&Puzzle::bundled("former").unwrap(), "1..\n...\n1.1\n", Algorithm::Ida);
    assert_eq!((status, clicks), (Status::Optimal, Some(2)));
}

#[test]
fn a_level_cannot_put_the_gap_on_a_tile() {
    let puzzle = Puzzle::bundled("sliding-tiles").unwrap();
    let level = puzzle.read_levels("level", "1 0 2\n3 4 5\ngap = r1c1\n".as_bytes()).next().unwrap().unwrap();
    let error = puzzle.solve(&level, &Options::default()).unwrap_err();
    assert!(error.message().contains("must be the empty cell"), "{error}");
}
