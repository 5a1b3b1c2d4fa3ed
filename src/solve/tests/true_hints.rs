//! Hints that are each true must be true together. Random scripts get random hints, an exhaustive audit picks out the
//! true ones, and every way of searching with those must agree with the search that has none.
//!
//! `GRIDPLY_SCRIPTS=20000 cargo test true_hints` hunts for longer.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{NODE_LIMIT, pick, search};
use crate::lab::Lab;
use crate::model::UNREACHABLE;
use crate::search::{Algorithm, Replacement};
use crate::solve::{Options, Puzzle, Session, Status, TABLE, cost_of};

/// Each has one choice, `x`. Many are not mirrored, and many lead to an image of the state before.
const MOVES: &[&str] = &[
    "(x in [left, right]) { shift hero, x",
    "(x in orthogonal) { shift hero, x",
    "(x in [right, down]) { shift hero, x",
    "(x in [left, right]) { exchange first(hero), wrap(first(hero), x)",
    "(x in 1..rows) { exchange cell(x, 1), cell(x, columns)",
    "(x in 1..1) { for r in 1..rows { exchange cell(r, 1), cell(r, columns) }",
    "(x in 1..columns) { exchange cell(1, x), cell(rows, x)",
    "(x in cells(stone)) { remove x",
    "(x in cells(stone)) { require x == first(stone); remove x",
    "(x in cells(stone & neighbours(hero, orthogonal))) { remove x",
    "(x in cells(stone)) { require at(x) == colour(\"1\"); remove x",
    "(x in cells(stone)) { put (if at(x) == colour(\"1\") then colour(\"2\") else colour(\"1\")) at x",
    "(x in 1..1) { pack columns left",
    "(x in 1..1) { require n < 3 and hero in column_cells(columns); n += 1",
    "(x in 1..1) { require n < 3 and hero in column_cells(1); n += 1",
    "(x in 1..2) { require n + x <= 3; n += x",
    "(x in 1..1) { require n > 0; n -= 1",
    "(x in 1..1) { require hero in row_cells(1); win",
];
const PRICES: &[&str] = &["0", "0", "0", "1", "1", "2", "7", "n", "column(first(hero)) - 1"];
const GOALS: &[&str] = &[
    "none(stone)",
    "n == 3",
    "n == 2 and size(stone) < 2",
    "hero in column_cells(2) and n > 0",
    "cell(1, 2) in hero",
    "n == 2 and any(stone)",
    "n == 1 and size(stone) == 1",
];
const CONDITIONS: &[&str] = &[
    "true",
    "n == 0",
    "n == 3",
    "n > 0 and any(stone)",
    "hero in column_cells(1)",
    "hero in column_cells(columns)",
    "hero in row_cells(rows)",
    "any(stone & column_cells(1))",
    "any(stone & column_cells(columns))",
    "size(stone) == 1",
];
const DEAD_ENDS: &[&str] = &["n == 3", "none(stone)"];
const AMOUNTS: &[&str] = &[
    "1",
    "size(stone)",
    "3 - n",
    "(4 - n) / 2",
    "column(first(hero)) - 1",
    "9 * size(stone & column_cells(1))",
    "9 * size(stone & column_cells(columns))",
    "7 * (size(stone) + 3 - n)",
];
const TRANSFORMS: &[&str] = &["mirror", "mirror", "flip", "half_turn", "mirror, flip", "mirror, transpose"];

fn random_script(random: &mut Rng) -> String {
    let objective = pick(random, &["minimize moves", "minimize cost", "minimize cost", "maximize score"]);
    let limit = if random.u8(..if objective == "maximize score" { 2 } else { 5 }) == 0 { " within 4" } else { "" };
    let mut text = format!("tile hero = \"@\"\ntile stone = \"1\"..\"2\"\nvar n: int 0..3 = 0\n{objective}{limit}\n");
    let moves = random.usize(2..=4);
    for rule in 0..moves {
        let price = match objective {
            "minimize cost" => format!("; cost {}", pick(random, PRICES)),
            "maximize score" => format!("; score {}", pick(random, PRICES)),
            _ => String::new(),
        };
        let body = pick(random, MOVES).replacen("{ ", &format!("{{ require true{price}; "), 1);
        text += &format!("move m{rule}{body} }}\n");
        for other in 0..=rule {
            text += &format!("commute c{other}_{rule} = m{other}(a), m{rule}(b): true\n");
        }
        text += &format!("restrict r{rule} = m{rule}(x): {}\n", pick(random, CONDITIONS));
    }
    if random.u8(..5) > 0 {
        text += &format!("goal {}\n", pick(random, GOALS));
    }
    for number in 0..2 {
        text += &format!("bound b{number} = {}\n", pick(random, AMOUNTS));
        text += &format!("prune p{number} = {}\n", pick(random, if number == 0 { DEAD_ENDS } else { CONDITIONS }));
    }
    text += &format!("symmetry turned = {}\nsymmetry alike = interchange stone\n", pick(random, TRANSFORMS));
    text += &format!("order liking = m0(x): {}\nestimate hunch = {}\n", pick(random, AMOUNTS), pick(random, AMOUNTS));
    let (rows, columns) = pick(random, &[(1, 2), (1, 3), (1, 4), (1, 5), (2, 2), (2, 3), (3, 2)]);
    let mut cells: Vec<_> = (1..rows * columns).map(|_| pick(random, &["1", "2", ".", ".", "."])).collect();
    cells.insert(random.usize(..=cells.len()), "@");
    cells.chunks(columns).fold(text + "level\n", |text, row| format!("{text}    |{}\n", row.concat()))
}

/// For each kind of hint, the solvable levels on which one was true, and those on which it then cut something.
type KindCounts = BTreeMap<&'static str, (u64, u64)>;

fn hunt(seed: u64, coverage: &mut KindCounts) {
    let mut random = Rng::with_seed(seed);
    let text = random_script(&mut random);
    let puzzle = Puzzle::compile("random", &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let level = puzzle.levels().next().unwrap();
    let names = || puzzle.script.hints.iter().map(|hint| hint.name.clone());
    let plain = Options { threads: 1, algorithm: Algorithm::Bfs, without: names().collect(), ..Options::default() };
    let truth = match puzzle.solve(level, &plain) {
        Err(error) if error.message().contains("cycle") => return,
        result => result.unwrap(),
    };
    assert!(truth.status.is_proved());
    let mut verdicts = Lab::new(&puzzle).audit([level], &Options { threads: 1, ..Options::default() }).unwrap();
    assert!(verdicts.iter().all(|verdict| verdict.kind != "together" || verdict.sound), "{verdicts:?}\n{text}");
    verdicts.retain(|verdict| verdict.kind != "together" && verdict.sound && verdict.exhaustive);

    let mut cutters = Vec::new();
    for (trial, &algorithm) in Algorithm::ALL.iter().chain(&[Algorithm::Ida; 2]).cycle().take(16).enumerate() {
        // Some kinds give way to others, so they get their turn only when those are left out.
        let kept: Vec<_> = verdicts.iter().filter(|_| trial < 8 || random.bool()).map(|kept| &kept.hint).collect();
        let table = (random.u8(..6) == 0).then(|| TABLE.to_owned());
        let options = Options {
            algorithm,
            without: names().filter(|name| !kept.contains(&name)).chain(table).collect(),
            node_limit: Some(if algorithm == Algorithm::Nrpa { NODE_LIMIT / 30 } else { NODE_LIMIT }),
            threads: pick(&mut random, &[1, 1, 1, 2, 3]),
            table_bytes: pick(&mut random, &[None, None, Some(64), Some(256)]),
            replacement: pick(&mut random, Replacement::ALL),
            weight: if trial >= 8 && random.u8(..3) == 0 { 1.5 } else { 1.0 },
            ..Options::default()
        };
        let session = Session::open(&puzzle, level, &options).unwrap();
        let context = || format!("seed {seed}\n{text}{options:?}");
        let (bound, found) = search(&session, &mut random).unwrap_or_else(|error| panic!("{error}\n{}", context()));
        let value = truth.value.map_or(UNREACHABLE, |value| cost_of(&session.game, value));
        assert!(bound <= value && value <= found, "{value} is not within {bound}..{found}: {}", context());
        let must_end = matches!(algorithm, Algorithm::AStar | Algorithm::Bfs) && truth.stats.expanded < NODE_LIMIT / 4;
        assert!(bound == found || !must_end || options.weight > 1.0, "no proof: {}", context());
        if algorithm == Algorithm::Ida {
            let solution = session.solve().unwrap();
            solution
                .states
                .iter()
                .for_each(|state| assert_eq!(session.game.state_of(&state.numbers()).as_ref(), Some(state)));
            let cuts = solution.stats.cuts;
            cutters.extend(cuts.into_iter().filter(|(_, cuts)| *cuts > 0).map(|(hint, _)| hint));
        }
    }
    for kind in ["bound", "prune", "symmetry", "commute", "restrict", "order", "estimate"] {
        let mut kept = verdicts.iter().filter(|verdict| verdict.kind == kind && truth.status == Status::Optimal);
        let (levels, cutting) = coverage.entry(kind).or_default();
        *levels += u64::from(kept.clone().next().is_some());
        *cutting += u64::from(kept.any(|verdict| cutters.contains(&verdict.hint)));
    }
}

#[test]
fn true_hints_never_change_an_answer() {
    let scripts = std::env::var("GRIDPLY_SCRIPTS").map_or(300, |count| count.parse().unwrap());
    let mut coverage = KindCounts::new();
    (0..scripts).for_each(|seed| hunt(seed, &mut coverage));
    println!("{coverage:?}");
    for (kind, (levels, cutting)) in coverage {
        let only_guides = matches!(kind, "order" | "estimate");
        assert!(levels > scripts / 20 && (only_guides || cutting > scripts / 100), "{kind}: {levels}, {cutting}");
    }
}

#[track_caller]
fn assert_every_prover_finds(script: &str, value: i64) {
    let puzzle = Puzzle::compile("case", script).unwrap();
    for algorithm in [Algorithm::Auto, Algorithm::Ida, Algorithm::AStar, Algorithm::Bfs, Algorithm::Beam] {
        let solution = puzzle.solve(puzzle.levels().next().unwrap(), &Options { algorithm, ..Options::default() });
        let solution = solution.unwrap();
        assert_eq!((solution.status, solution.value), (Status::Optimal, Some(value)), "{algorithm}");
    }
}

/// The well can be worked only from the right, and a step to the right leads to the image.
const WELL: &str = r#"
    tile hand = "@"
    var buckets: int 0..60 = 0
    move cross { shift hand, right }
    move draw { require cell(1, 2) in hand; PRICE 2; buckets += 1 }
    goal buckets == 60
    symmetry sides = mirror
    level
        |@.
"#;

#[test]
fn a_free_move_may_lead_to_an_image() {
    assert_every_prover_finds(&(WELL.replace("PRICE", "cost") + "minimize cost"), 120);
    assert_every_prover_finds(&(WELL.replace("PRICE", "score") + "maximize score"), 120);
}

#[test]
fn a_restriction_may_pick_free_moves_that_go_round() {
    let script = WELL
        .replace("PRICE", "cost")
        .replace("symmetry sides = mirror", "move back { shift hand, left }\nrestrict idle = back: true");
    assert_every_prover_finds(&(script + "minimize cost"), 120);
}

#[test]
fn a_hint_need_not_hold_for_images_that_the_level_cannot_reach() {
    for (row, side) in [("xx..", "columns"), ("..xx", "1")] {
        let rules =
            "tile coin = \"x\"\nmove lift(c in cells(coin)) { remove c }\ngoal none(coin)\nsymmetry sides = mirror";
        assert_every_prover_finds(
            &format!("{rules}\nprune far = any(coin & column_cells({side}))\nlevel\n  |{row}\n"),
            2,
        );
    }
}

#[test]
fn classes_are_counted_rightly_where_moves_are_not_mirrored() {
    // The larger goes past the states that are counted one by one.
    for buckets in [60, 20_000] {
        let script = WELL.replace("PRICE", "cost").replace("60", &buckets.to_string()) + "minimize cost";
        let puzzle = Puzzle::compile("well", &script.replace("buckets += 1", "require buckets < 20000; buckets += 1"));
        let (puzzle, what) = (puzzle.unwrap(), crate::solve::Counting::SymmetricStates);
        let count =
            puzzle.count(puzzle.levels().next().unwrap(), what, Some(buckets + 1), &Options::default()).unwrap();
        assert_eq!((count.total, &count.by_depth[..3]), (buckets as u64 + 1, &[1, 0, 1][..]));
    }
}
