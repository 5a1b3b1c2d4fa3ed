//! Tables against searches that have none, on both evaluators, and the limits on them.

use std::time::Duration;

use fastrand::Rng;

use crate::engine::{Cache, Evaluator};
use crate::ir::FAR;
use crate::level::Level;
use crate::model::{Head, Nodes, Outcome, Problem, Purpose, Request, StopReason};
use crate::reference::{GameStatus, State, Value};
use crate::solve::{Options, Puzzle, Session, Solution, Status};

const TILES: &str = r#"
tile piece = "1".."8"
empty = "0"
var gap: cell = first(empty)
move slide(d in orthogonal) {
    let from = next(gap, d)
    exchange gap, from
    gap = from
}
function home(t: colour) = cell(number(t) / columns + 1, number(t) % columns + 1)
goal all(t in colours(piece): home(t) in t)
function twin(t: colour) = colour(piece, number(t) % 3 * 3 + number(t) / 3)
let low = [colour("1"), colour("2"), colour("3"), colour("4")]
let high = [colour("5"), colour("6"), colour("7"), colour("8")]
abstraction part(kept: list of colour, turned: bool) {
    if turned { transform transpose; recolour t in piece: twin(t) }
    keep kept
    charge kept
    ignore gap
}
abstraction alike(kept: list of colour) {
    forget piece except kept
    goal all(t in kept: home(t) in t)
}
abstraction alone(from: cell, to: cell) {
    keep from
    gap = nowhere
    move step(d in orthogonal) { shift piece, d }
    goal to in piece
}
"#;
const HARD: &str = "867\n254\n301\n";

fn options() -> Options {
    Options { threads: 1, cache: None, ..Options::default() }
}

fn read(puzzle: &Puzzle, text: &str) -> Level {
    puzzle.read_levels("level", text.as_bytes()).next().unwrap().unwrap()
}

fn equipped(puzzle: &Puzzle, level: &Level, options: &Options) -> Session {
    let (session, held_back) = Session::open(puzzle, level, options).unwrap().with_tables(u64::MAX).unwrap();
    assert_eq!(held_back, []);
    session
}

/// The open states of a random game.
fn wander(session: &Session, moves: usize, rng: &mut Rng) -> Vec<State> {
    let (game, stop) = (&session.game, &session.stop);
    let is_open = |state: &State| game.status(state, stop).unwrap() == GameStatus::Open;
    let step = |state: &State| rng.choice(game.moves(state, stop).unwrap()).map(|made| made.state).filter(is_open);
    std::iter::successors(Some(session.start.clone()), step).take(moves).collect()
}

fn last_claim(session: &Session, state: &State) -> Option<Value> {
    let claim = session.game.script.hints.last().unwrap().expr().unwrap();
    session.game.claim(claim, state, &[], &session.stop).unwrap()
}

/// Each child's board and bound.
fn children(session: &Session, state: &State) -> Vec<(Vec<String>, i64)> {
    let (engine, mut nodes) = (&session.engine, Nodes::new(session.engine.traits()));
    nodes.push(Head::new(0, 0, Outcome::Open), &engine.encode(state));
    engine.model(Purpose::Proof, &session.stop).expand(&mut nodes, Request::all(0)).unwrap();
    let children = (1..nodes.len()).map(|index| nodes.get(index));
    let mut children: Vec<_> =
        children.map(|child| (session.game.board_rows(&engine.decode(child.state())), child.bound())).collect();
    children.sort();
    children
}

fn assert_evaluators_agree(puzzle: &Puzzle, level: &Level, rng: &mut Rng) {
    let [reference, others @ ..] = [Evaluator::Reference, Evaluator::Interpreter, Evaluator::Native]
        .map(|evaluator| equipped(puzzle, level, &Options { evaluator, ..options() }));
    for state in wander(&reference, 12, rng) {
        let wanted = children(&reference, &state);
        others.iter().for_each(|other| assert_eq!(children(other, &state), wanted, "{puzzle:?}"));
    }
}

#[test]
fn an_abstraction_that_simplifies_nothing_gives_the_optimum() {
    let mut rng = Rng::with_seed(1);
    // Costs of 0, moves that cannot be undone, pieces that vanish, games that are lost, and lists in the state.
    for name in ["sokoban", "peg-solitaire", "rush-hour", "theseus", "former", "vexed", "snakebird", "atomix"] {
        let plain = Puzzle::bundled(name).unwrap();
        let puzzle = plain.with_hint("abstraction same {}\nbound exact = same()").unwrap();
        let level = plain.levels().next().unwrap();
        let (session, plain) =
            (equipped(&puzzle, level, &options()), Session::open(&plain, level, &options()).unwrap());
        for state in wander(&session, 6, &mut rng) {
            let optimum = plain.at(&state).solve().unwrap().value.unwrap_or(FAR);
            assert_eq!(last_claim(&session, &state), Some(Value::Int(optimum)), "{name}");
        }
        assert_evaluators_agree(&puzzle, level, &mut rng);
    }
}

#[test]
fn a_sum_by_tile_sees_that_a_simplified_state_lacks_tiles() {
    const MISSING: &str = "count(n in 1..8 where none(colour(piece, n)))";
    let hints = [
        format!(
            "abstraction own {{ keep low; ignore gap\ngoal {MISSING} == 4 and colour(piece, 1) == cell(1, 2) + nothing }}"
        ),
        format!("abstraction own {{ keep low; ignore gap; if {MISSING} == 4 {{ keep [colour(\"1\")] }} }}"),
    ];
    for hint in hints {
        let puzzle = Puzzle::compile("tiles.puzzle", &format!("{TILES}{hint}\nbound b = own()")).unwrap();
        let level = read(&puzzle, HARD);
        // The first to ask builds the table, which here is the engine.
        let session = equipped(&puzzle, &level, &options());
        assert!(matches!(last_claim(&session, &session.start), Some(Value::Int(3..FAR))), "{hint}");
        assert_evaluators_agree(&puzzle, &level, &mut Rng::with_seed(1));
    }
}

#[test]
fn sokobans_table_is_true_and_is_waited_for_only_where_it_applies() {
    let (puzzle, mut rng) = (Puzzle::bundled("sokoban").unwrap(), Rng::with_seed(1));
    let level = read(&puzzle, "#######\n#.   .#\n#.$$$.#\n# $@$ #\n#. $ .#\n#######\n");
    let (plain, session) = (Session::open(&puzzle, &level, &options()).unwrap(), equipped(&puzzle, &level, &options()));
    let hint = &puzzle.script.hints[plain.engine.waiting_hints()[0].index()];
    let mut line = plain.solve().unwrap().states;
    line.pop();
    let claims: Vec<_> = (line.iter().zip((1..=line.len() as i64).rev()))
        .map(|(state, left)| (session.game.claim(hint.expr().unwrap(), state, &[], &session.stop).unwrap(), left))
        .collect();
    assert!(claims.iter().all(|(claim, left)| matches!(claim, Some(Value::Int(claim)) if claim <= left)), "{claims:?}");
    assert!(claims.iter().any(|(claim, left)| *left > 8 && *claim == Some(Value::Int(*left))), "{claims:?}");
    assert_evaluators_agree(&puzzle, &level, &mut rng);
    let two_boxes = Session::open(&puzzle, puzzle.levels().next().unwrap(), &options()).unwrap();
    assert_eq!(two_boxes.engine.waiting_hints(), []);
}

#[test]
fn each_way_to_simplify_means_the_same_to_both_evaluators() {
    let (plain, mut rng) = (Puzzle::compile("tiles", TILES).unwrap(), Rng::with_seed(2));
    let level = read(&plain, HARD);
    for claim in [
        "part(low, false) + part(high, false)",
        "part(low, true) + part(high, true)",
        "alike(low)",
        "sum(c in piece: alone(c, home(at(c))))",
    ] {
        let puzzle = plain.with_hint(&format!("bound mine = {claim}")).unwrap();
        assert_evaluators_agree(&puzzle, &level, &mut rng);
        let session = equipped(&puzzle, &level, &options());
        assert!(matches!(last_claim(&session, &session.start), Some(Value::Int(9..=27))), "{claim}");
        let solution = session.solve().unwrap();
        assert_eq!((solution.status, solution.value), (Status::Optimal, Some(27)), "{claim}");
        assert!(solution.stats.cuts["mine"] > 0 && solution.stats.expanded < 20_000, "{claim}");
    }
}

#[test]
fn a_hint_makes_no_claim_where_its_table_has_no_value() {
    let hint = "abstraction still { move stay { require false } }\nprune stuck = still() == far and row(gap) < 3";
    let puzzle = Puzzle::compile("tiles", TILES).unwrap().with_hint(hint).unwrap();
    let level = read(&puzzle, HARD);
    let session = equipped(&puzzle, &level, &options());
    let states = wander(&session, 2, &mut Rng::with_seed(3));
    assert_eq!([0, 1].map(|step| last_claim(&session, &states[step])), [Some(Value::Bool(false)), None]);
    assert_evaluators_agree(&puzzle, &level, &mut Rng::with_seed(3));
    assert_eq!(children(&session, &session.start).len(), 3);
}

#[test]
fn like_pieces_are_ranked_at_about_a_byte_a_state() {
    let script = "tile disc = \"o\"
        move carry(from in disc, peg in 1..columns) {
            let to = cell(row(from), peg)
            require none(disc & ray(from + to, up, board))
            exchange from, to
        }
        goal disc in column_cells(columns)
        abstraction same {}
        bound exact = same()";
    let puzzle = Puzzle::compile("hanoi", script).unwrap();
    let session = equipped(&puzzle, &read(&puzzle, &"o...\n".repeat(6)), &options());
    assert_eq!(last_claim(&session, &session.start), Some(Value::Int(17)));
    assert_eq!(session.engine.table_bytes(), 4usize.pow(6) + 8);
}

fn without_time(solution: Solution) -> serde_json::Value {
    let mut json = serde_json::to_value(solution).unwrap();
    json["evaluator"].take();
    json["stats"]["seconds"].take();
    json["stats"]["cpu_seconds"].take();
    json
}

#[test]
fn a_table_comes_into_use_at_the_same_work_however_it_is_come_by() {
    let puzzle = Puzzle::compile("tiles", TILES).unwrap().with_hint("bound mine = part(low, false)").unwrap();
    let easy = puzzle.solve(&read(&puzzle, "102\n345\n678\n"), &options()).unwrap();
    assert_eq!((easy.value, &easy.hints[..]), (Some(1), &["table".to_owned()][..]));
    let [first, second] = [(); 2].map(|()| puzzle.solve(&read(&puzzle, HARD), &options()).unwrap());
    assert!(first.hints.contains(&"mine".to_owned()));
    assert_eq!(without_time(first), without_time(second));
}

#[test]
fn the_cache_gives_back_what_was_built_and_nothing_damaged() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let cache = Cache::at(folder.path());
    let (reports, mut options) = (std::sync::mpsc::channel(), Options { cache: Some(cache.clone()), ..options() });
    options.on_progress(move |progress| reports.0.send(progress.table_states).unwrap());
    // The value at the start, and whether a table had to be built for it.
    let fetch = |most: u32, options: &Options| {
        let script = format!(
            "tile a = \"a\"\nvar n: int 0..{most} = 0\nmove up(by in 1..200) {{ require n + by <= {most}; n += by }}\n\
             goal n == {most}\nabstraction same {{}}\nbound exact = same()"
        );
        let puzzle = Puzzle::compile("steps", &script).unwrap();
        let session = equipped(&puzzle, &read(&puzzle, "a\n"), options);
        (last_claim(&session, &session.start).unwrap(), reports.1.try_iter().count() > 0)
    };
    assert_eq!([fetch(6000, &options), fetch(6000, &options)], [(Value::Int(30), true), (Value::Int(30), false)]);
    let [table] = &cache.tables().unwrap()[..] else { panic!("one table") };
    assert_eq!(table.label.as_deref(), Some("steps: same, 1x1"));

    let mut bytes = std::fs::read(&table.path).unwrap();
    let middle = bytes.len() - 100;
    bytes[middle] ^= 1;
    for damaged in [&bytes[..], &bytes[..middle], b""] {
        std::fs::write(&table.path, damaged).unwrap();
        assert_eq!(fetch(6000, &options), (Value::Int(30), true));
    }
    options.cache.as_mut().unwrap().limit = table.bytes * 3 / 2;
    assert_eq!(fetch(6200, &options), (Value::Int(31), true));
    assert!(!table.path.exists() && cache.clear().unwrap().len() == 1);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_vast_abstraction_is_stopped_by_the_limits_and_left_out() {
    let script = "tile a = \"a\"
        var n: int 0..2000000000 = 0
        move up { n += 1 }
        goal n == 2500
        abstraction vast { move leap(by in 1..50) { n += by }; goal n < 0 }
        bound mine = vast()";
    let puzzle = Puzzle::compile("vast", script).unwrap();
    let level = read(&puzzle, "a\n");
    let limits = [
        (Options { memory: 1 << 18, ..options() }, StopReason::Memory),
        (Options { time_limit: Some(Duration::from_millis(200)), ..options() }, StopReason::Time),
    ];
    for (options, reason) in limits {
        let session = Session::open(&puzzle.with_hint("prune never = false").unwrap(), &level, &options).unwrap();
        assert_eq!(session.with_tables(u64::MAX).unwrap().1[0].1, reason);
    }
    let tight = Options { memory: 1 << 20, ..options() };
    let puzzle = Puzzle::compile("vast", &script.replace("1..50", "1..50000")).unwrap();
    let solution = puzzle.solve(&level, &tight).unwrap();
    assert_eq!((solution.value, solution.left_out.get("mine")), (Some(2500), Some(&StopReason::Memory)));
}
