//! The engine against the reference evaluator: on both back ends, on both kinds of kernel, and with each
//! optimisation off in turn.

mod boards;
mod canonical;
mod commuting;
mod emulated;
mod grids;
mod matching;
mod random_script;
mod spelling;
mod sums;

use std::cell::Cell;
use std::sync::Arc;

use fastrand::Rng;

use super::{Compiler, Engine, Evaluator, Optimisation, Tuning};
use crate::ir::{self, HintId, HintKind, Script};
use crate::level::{Level, Reader};
use crate::model::{Cost, Halt, Head, NodeView, Nodes, Outcome, Problem, Purpose, Request, Stop, UNREACHABLE};
use crate::reference::{Game, State};

thread_local! {
    /// States that a program has left to the reference evaluator, which would agree with itself.
    pub(super) static DECLINED: Cell<usize> = const { Cell::new(0) };
    /// The interpreter has run, which it also does in place of native code that could not be made.
    pub(super) static INTERPRETED: Cell<bool> = const { Cell::new(false) };
}

const HAS_NATIVE_CODE: bool = cfg!(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")));

/// What the comparisons have really covered.
#[derive(Debug, Default)]
struct Compared {
    children: usize,
    /// Those in which the script raises no error.
    expansions: usize,
    /// Those of them that the reference evaluator did, and those that native code did.
    declined: usize,
    native: usize,
    /// Moves skipped because they commute.
    skipped: usize,
    /// Bounds that were found apart from their move.
    deferred: usize,
}

fn compile(text: &str) -> Arc<Script> {
    Arc::new(ir::compile("test.puzzle", text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

fn bundled(name: &str) -> Arc<Script> {
    compile(&std::fs::read_to_string(format!("{}/puzzles/{name}.puzzle", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

fn load(script: &Arc<Script>, level: &Level) -> Arc<Game> {
    Arc::new(Game::load(script, level, &[], &Stop::default()).unwrap())
}

fn read(script: &Arc<Script>, text: &str) -> Arc<Game> {
    let level = Reader::new(Arc::new(script.format.clone()), "level", text.as_bytes()).next().unwrap();
    load(script, &level.unwrap_or_else(|bad| panic!("{}\n{text}", bad.error)))
}

fn random_board(rng: &mut Rng, rows: usize, columns: usize, glyphs: &str) -> String {
    let mut row = |_| {
        (0..columns).map(|_| glyphs.as_bytes()[rng.usize(..glyphs.len())] as char).chain(['\n']).collect::<String>()
    };
    format!("rows:\n{}", (0..rows).map(&mut row).collect::<String>())
}

fn tuning(evaluator: Evaluator, disabled: &[Optimisation]) -> Tuning {
    Tuning { evaluator, disabled: disabled.to_vec() }
}

fn main_tunings() -> Vec<Tuning> {
    vec![
        tuning(Evaluator::Native, &[]),
        tuning(Evaluator::Interpreter, &[]),
        tuning(Evaluator::Interpreter, &[Optimisation::Simd]),
    ]
}

fn every_tuning() -> Vec<Tuning> {
    let each_off = Optimisation::ALL.iter().map(|&off| tuning(Evaluator::Interpreter, &[off]));
    each_off.chain(main_tunings()).chain([tuning(Evaluator::Native, Optimisation::ALL)]).collect()
}

fn hints(script: &Script, wanted: impl Fn(HintKind) -> bool) -> Vec<HintId> {
    script.select(&script.hint_ids()).keeping(wanted)
}

/// All that a search can learn from an expansion, in no particular order.
#[derive(Debug, PartialEq)]
struct Observed {
    children: Vec<(String, Cost, Cost, u8, i32, i32)>,
    rejected: Cost,
    undo: Cost,
    finish: Option<Cost>,
}

/// `None` if the script fails there.
fn observe(engine: &Engine, purpose: Purpose, [parent, state]: [&State; 2], budget: Cost) -> Option<Observed> {
    let (stop, mut nodes) = (Stop::default(), Nodes::new(engine.traits()));
    [parent, state].iter().for_each(|state| nodes.push(Head::new(0, 0, Outcome::Open), &engine.encode(state)));
    let request = Request { node: 1, parent: Some(0), budget, commute: false };
    let expansion = match engine.model(purpose, &stop).expand(&mut nodes, request) {
        Err(Halt::Failed(_)) => return None,
        other => other.unwrap(),
    };
    let describe = |index| {
        let node = nodes.get(index);
        let child = engine.decode(node.state());
        assert_eq!(engine.encode(&child), node.state(), "a state has one encoding");
        let game = engine.game();
        let text = game.state_text(&child).unwrap_or_else(|| game.board_rows(&child).join("\n")).replace('\n', "/");
        (
            format!("{text} {:?}", child.ended),
            node.cost(),
            node.bound(),
            node.outcome() as u8,
            node.order(),
            node.estimate(),
        )
    };
    let mut children: Vec<_> = (2..nodes.len()).map(describe).collect();
    children.sort();
    // A `restrict` hint may come too late to keep a move from being judged, which only makes these less sharp.
    let sharp = |cost| if expansion.restricted { UNREACHABLE } else { cost };
    Some(Observed {
        children,
        rejected: sharp(expansion.rejected),
        undo: sharp(expansion.undo),
        finish: expansion.finish,
    })
}

/// Each open child's bound, asked for by itself, is the one that a proof gives it. `None` if the script fails there.
fn assert_bounds_can_wait(engine: &Engine, state: &State, rng: &mut Rng) -> Option<usize> {
    let (stop, mut nodes) = (Stop::default(), Nodes::new(engine.traits()));
    nodes.push(Head::new(0, 0, Outcome::Open), &engine.encode(state));
    let request = Request { node: 0, parent: None, budget: UNREACHABLE, commute: false };
    engine.model(Purpose::Proof, &stop).expand(&mut nodes, request).ok()?;
    let open: Vec<_> = (1..nodes.len()).filter(|&node| nodes.get(node).outcome() == Outcome::Open).collect();
    let mut bounder = engine.model(Purpose::Bounding, &stop);
    for &node in &open {
        let (bound, end) = (nodes.get(node).bound(), nodes.len());
        let budget = bound + rng.i64(-1..=1);
        bounder.expand(&mut nodes, Request { node, budget, ..request }).unwrap();
        let found: Vec<_> = (end..nodes.len()).map(|node| nodes.get(node).bound()).collect();
        assert_eq!(found, Vec::from_iter((bound <= budget).then_some(bound)));
    }
    Some(open.len())
}

/// Compares the engines along a random game.
fn assert_agree(game: &Arc<Game>, tunings: &[Tuning], rng: &mut Rng, moves: usize, compared: &mut Compared) {
    let hints = hints(&game.script, |kind| !matches!(kind, HintKind::Commute | HintKind::Symmetry));
    let engine = |tuning: &Tuning| Compiler::default().load(game.clone(), &hints, tuning);
    let (reference, engines) =
        (engine(&tuning(Evaluator::Reference, &[])), tunings.iter().map(engine).collect::<Vec<_>>());
    let commutes = self::hints(&game.script, |kind| kind == HintKind::Commute);
    let commuting = tunings.iter().filter(|_| !commutes.is_empty());
    let commuting: Vec<_> = commuting.map(|tuning| Compiler::default().load(game.clone(), &commutes, tuning)).collect();
    let defers_bounds = reference.defers_bounds();
    let (mut parent, mut state) = (game.start.clone(), game.start.clone());
    for _ in 0..moves {
        for engine in engines.iter().chain([&reference]).filter(|_| defers_bounds) {
            compared.deferred += assert_bounds_can_wait(engine, &state, rng).unwrap_or(0);
        }
        for engine in commuting.iter().filter(|engine| engine.shape.routine(Purpose::Proof).is_ok()) {
            compared.skipped += commuting::assert_skips_as_claimed(engine, &state, rng).unwrap_or(0);
        }
        let mut budget = UNREACHABLE;
        let purposes = [Purpose::Plain, Purpose::Guided, Purpose::Proof, Purpose::Unbounded];
        for purpose in purposes.into_iter().take(if hints.is_empty() { 1 } else { 3 + usize::from(defers_bounds) }) {
            let wanted = observe(&reference, purpose, [&parent, &state], budget);
            for (engine, tuning) in engines.iter().zip(tunings) {
                let (declined, _) = (DECLINED.get(), INTERPRETED.take());
                let got = observe(engine, purpose, [&parent, &state], budget);
                if wanted.is_some() {
                    let is_declined = DECLINED.get() > declined || engine.shape.routine(purpose).is_err();
                    let is_native = !is_declined && !INTERPRETED.get();
                    let may_be_native = HAS_NATIVE_CODE && tuning.evaluator == Evaluator::Native;
                    assert!(is_declined || is_native == may_be_native);
                    compared.expansions += 1;
                    compared.declined += usize::from(is_declined);
                    compared.native += usize::from(is_native);
                }
                // The engine may skip work, such as a hint on a move that it has already cut, and so miss an error.
                if got != wanted && (wanted.is_some() || purpose == Purpose::Plain) {
                    let board = game.state_text(&state).unwrap_or_default().replace('\n', "/");
                    panic!(
                        "{}\n{board}\n{tuning:?} {purpose:?} {budget}\n{}",
                        game.script.sources[0].text,
                        difference(got, wanted)
                    );
                }
            }
            let Some(wanted) = wanted else { return };
            compared.children += wanted.children.len();
            if purpose == Purpose::Guided {
                budget = rng.choice(&wanted.children).map_or(0, |child| child.1 + child.2);
            }
        }
        let Some(made) = rng.choice(game.moves(&state, &Stop::default()).unwrap()) else { break };
        parent = std::mem::replace(&mut state, made.state);
    }
}

fn difference(mut got: Option<Observed>, mut wanted: Option<Observed>) -> String {
    if let (Some(got), Some(wanted)) = (&mut got, &mut wanted) {
        let common: Vec<_> = got.children.iter().filter(|child| wanted.children.contains(child)).cloned().collect();
        for children in [&mut got.children, &mut wanted.children] {
            children.retain(|child| !common.contains(child));
            children.truncate(2);
        }
    }
    format!("got {got:?}\nwanted {wanted:?}")
}

#[test]
fn bundled_scripts_agree_with_each_optimisation_off() {
    let mut rng = Rng::with_seed(1);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let script = compile(&std::fs::read_to_string(entry.unwrap().path()).unwrap());
        let games = script.levels.iter().map(|own| load(&script, &own.level));
        let mut compared = Compared::default();
        games.for_each(|game| assert_agree(&game, &every_tuning(), &mut rng, 8, &mut compared));
        assert!(compared.children > 0, "{} has no move", script.title);
        assert_eq!(compared.declined, 0, "{} needed the reference evaluator", script.title);
        assert!(compared.deferred > 0 || script.title != "Sokoban");
        let commutes = !hints(&script, |kind| kind == HintKind::Commute).is_empty();
        assert_eq!((compared.native > 0, compared.skipped > 0), (HAS_NATIVE_CODE, commutes), "{}", script.title);
    }
}

/// Sizes on either side of each boundary between lanes, words and vectors.
const SIZES: [(usize, usize); 27] = [
    (1, 1),
    (1, 64),
    (64, 1),
    (2, 33),
    (7, 9),
    (9, 7),
    (8, 8),
    (8, 9),
    (9, 8),
    (5, 13),
    (13, 5),
    (8, 16),
    (8, 17),
    (16, 8),
    (15, 12),
    (16, 16),
    (16, 17),
    (17, 8),
    (17, 16),
    (32, 16),
    (32, 17),
    (33, 3),
    (33, 8),
    (33, 9),
    (63, 5),
    (3, 64),
    (64, 13),
];

#[test]
fn groups_falling_and_packing_agree_at_every_width() {
    let mut rng = Rng::with_seed(2);
    for (name, glyphs) in [("gem-prince", "112233."), ("samegame", "01111234..."), ("former", "1222223")] {
        let script = bundled(name);
        let games = SIZES.map(|(rows, columns)| read(&script, &random_board(&mut rng, rows, columns, glyphs)));
        let mut compared = Compared::default();
        games.iter().for_each(|game| assert_agree(game, &main_tunings(), &mut rng, 2, &mut compared));
        assert!(compared.children > 1000 && compared.declined == 0, "{name}: {compared:?}");
    }
}

#[test]
fn runs_and_cascades_agree_at_every_width_up_to_the_largest() {
    let script = compile(
        "tile block = \"A\"..\"E\"
        move swap(x in [1, columns / 2, columns - 1], y in [1, rows]) {
            exchange cell(y, x), cell(y, x + 1)
            settle { fall block down; remove runs(block, 3); remove clusters(block, 5, around); pack columns left }
        }",
    );
    let mut rng = Rng::with_seed(3);
    let games = SIZES
        .into_iter()
        .chain([(30, 30), (64, 64)])
        .map(|(rows, columns)| read(&script, &random_board(&mut rng, rows, columns, "ABCDE.")));
    let games: Vec<_> = games.collect();
    let (mut compared, mut tunings) = (Compared::default(), main_tunings());
    tunings.push(tuning(Evaluator::Native, &[Optimisation::Simd]));
    games.iter().for_each(|game| assert_agree(game, &tunings, &mut rng, 2, &mut compared));
    assert!(compared.children > 100 && compared.declined == 0, "{compared:?}");
}

#[test]
fn random_scripts_agree() {
    // A longer hunt: GRIDPLY_SCRIPTS=20000 cargo test random_scripts
    let scripts = std::env::var("GRIDPLY_SCRIPTS").map_or(300, |count| count.parse().unwrap());
    let mut compared = Compared::default();
    for seed in 0..scripts {
        let mut rng = Rng::with_seed(seed);
        let script = compile(&random_script::generate(&mut rng));
        let (rows, columns) =
            if seed % 8 == 0 { SIZES[rng.usize(..SIZES.len())] } else { (rng.usize(1..7), rng.usize(1..7)) };
        let glyphs = ["123b..", "1122334", "123b..#+*", "123b...#+*_"][rng.usize(..4)];
        let board =
            random_board(&mut rng, rows, columns, glyphs).replacen('_', ".", usize::from(rows * columns < 9) * 9);
        // A grid's tiles must lie on the board.
        let holds_plan = rows > 1 && columns > 1 && board.lines().skip(1).take(2).all(|row| !row[..2].contains('_'));
        let game = read(&script, &format!("{board}plan:\n{}\n", if holds_plan { "1.\n2b" } else { "." }));
        let tunings = [tuning(Evaluator::Native, &[]), rng.choice(every_tuning()).unwrap()];
        assert_agree(&game, &tunings, &mut rng, if rows * columns > 64 { 1 } else { 3 }, &mut compared);
    }
    println!("{compared:?}");
    let Compared { children, expansions, declined, native, skipped, .. } = compared;
    assert!(children as u64 > 3 * scripts && skipped as u64 > scripts / 10 && declined < expansions / 10);
    assert!(native > expansions / 3 || !HAS_NATIVE_CODE);
}

#[test]
fn a_state_of_one_word_becomes_the_least_of_its_images() {
    let (mut rng, stop, hints) = (Rng::with_seed(5), Stop::default(), [HintId(0)]);
    for turns in ["flip", "rotate", "mirror, flip", "mirror, rotate"] {
        let rules = "tile piece = \"1\"..\"3\"\nmove take(c in cells(piece)) { remove c }";
        let script = compile(&format!("{rules}\nsymmetry s = {turns}"));
        for side in [2, 3, 4, 5, 5, 5] {
            let game = read(&script, &random_board(&mut rng, side, side, "123."));
            let engine = Compiler::default().load(game.clone(), &hints, &Tuning::default());
            let mut words = engine.encode(&game.start);
            let images = game.transforms(&hints).into_iter().map(|(_, map)| game.transformed(&game.start, &map));
            let least = images.map(|image| engine.encode(&image)).fold(words.clone(), Ord::min);
            engine.model(Purpose::Proof, &stop).canonical(&mut words);
            assert_eq!((words.len(), words), (1, least), "{turns} on {side}x{side}");
        }
    }
}

#[test]
fn a_state_and_its_images_have_one_canonical_form() {
    let script = compile(
        "tile piece = \"1\"..\"3\"
        var mark: cell = cell(1, 2)
        var trail: list of cell up to 3 = [cell(2, 1)]
        var seen: set = row_cells(1)
        move take(c in cells(piece)) { remove c }
        symmetry square = mirror, rotate
        symmetry alike = interchange piece",
    );
    let (mut rng, stop, hints) = (Rng::with_seed(4), Stop::default(), [HintId(0), HintId(1)]);
    for (rows, columns) in [(3, 3), (4, 4), (8, 8), (9, 9), (5, 20), (24, 24)] {
        let game = read(&script, &random_board(&mut rng, rows, columns, "123."));
        let engine = Compiler::default().load(game.clone(), &hints, &Tuning::default());
        let canonical = |state: &State| {
            let mut words = engine.encode(state);
            engine.model(Purpose::Proof, &stop).canonical(&mut words);
            words
        };
        let [a, b] = [1, 2].map(ir::ColourId);
        let mut images: Vec<_> =
            game.transforms(&hints).iter().map(|(_, map)| game.transformed(&game.start, map)).collect();
        images.push(game.recoloured(&images[0], &[(a, b), (b, a)]));
        assert!(images.iter().all(|image| canonical(image) == canonical(&game.start)), "{rows}x{columns}");
        let form = engine.decode(&canonical(&game.start));
        assert!(images.iter().chain([&game.start]).any(|image| image.variables == form.variables));
        let taken = game.moves(&game.start, &stop).unwrap().remove(0).state;
        assert_ne!(canonical(&taken), canonical(&game.start));
    }
}

#[test]
fn the_moves_offered_to_a_rollout_are_the_children() {
    let (mut rng, stop) = (Rng::with_seed(5), Stop::default());
    let boards = [("samegame", 15, "0123"), ("samegame", 30, "012"), ("ennichi", 5, "AAB."), ("lights-out", 4, "01")];
    for ((name, side, glyphs), tuning) in
        boards.into_iter().flat_map(|board| main_tunings().into_iter().map(move |tuning| (board, tuning)))
    {
        let mut script =
            std::fs::read_to_string(format!("{}/puzzles/{name}.puzzle", env!("CARGO_MANIFEST_DIR"))).unwrap();
        script = script.replace("within swaps", "");
        let game = read(&compile(&script), &random_board(&mut rng, side, side, glyphs));
        let engine =
            Compiler::default().load(game.clone(), &hints(&game.script, |kind| kind == HintKind::Order), &tuning);
        let (mut guided, mut rollout) = (engine.model(Purpose::Guided, &stop), engine.model(Purpose::Rollout, &stop));
        let mut nodes = Nodes::new(engine.traits());
        guided.start(&mut nodes).unwrap();
        guided.expand(&mut nodes, Request::all(0)).unwrap();
        let describe =
            |offer: NodeView, child: NodeView| (offer.tag(), offer.order(), child.cost(), child.state().to_vec());
        let wanted: Vec<_> = (1..nodes.len()).map(|index| describe(nodes.get(index), nodes.get(index))).collect();
        nodes.truncate(1);
        assert!(rollout.offer(&mut nodes, 0).unwrap());
        let (end, mut taken) = (nodes.len(), Vec::new());
        for offer in 1..end {
            assert!(rollout.take(&mut nodes, 0, offer - 1).unwrap());
            taken.extend((end..nodes.len()).map(|child| describe(nodes.get(offer), nodes.get(child))));
            nodes.truncate(end);
        }
        assert!(!wanted.is_empty() && taken == wanted, "{name} {tuning:?}");
    }
}

#[test]
fn long_lists_and_long_loops_stay_in_the_engine() {
    let script = compile(
        "tile box = \"1\"
        var digits: list of int 0..9 up to 200 = list(x in 1..150: x % 10)
        var least: int 1..4 = 2
        move grow(d in 1..2) { digits = list(x in append(digits, d): (x + d) % 10) }
        move turn { least = least % 4 + 1; remove runs(box, least + 2, if least > 2 then [right] else [down]) }
        move count_up { var n = 0; while n < 17000 + least { n += 1 }; least = n % 4 + 1 }
        move take(c in cells(box)) { if row(c) == 1 { win }; choose d in orthogonal; remove next(c, d) }",
    );
    let (mut rng, mut compared) = (Rng::with_seed(9), Compared::default());
    assert_agree(
        &read(&script, &random_board(&mut rng, 5, 5, "111.")),
        &main_tunings()[..1],
        &mut rng,
        2,
        &mut compared,
    );
    assert!(compared.children > 10 && compared.declined == 0, "{compared:?}");
}
