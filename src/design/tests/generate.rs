use std::collections::HashSet;
use std::time::Duration;

use super::{level, one_thread, rink};
use crate::design::generate::identity::Identity;
use crate::design::sketch::Sketch;
use crate::{Level, MadePack, Options, Order, Puzzle, Status, StopReason};

/// The time only sets how much work each level may take.
fn make(puzzle: &Puzzle, order: &Order, options: &Options) -> MadePack {
    let models: Vec<Level> = puzzle.levels().cloned().collect();
    let options = Options { time_limit: options.time_limit.or(Some(Duration::from_secs(100))), ..options.clone() };
    puzzle.generate(&models, order, &options).unwrap()
}

fn between(count: usize, least: i64, most: i64) -> Order {
    Order { count, least: Some(least), most: Some(most), ..Order::default() }
}

#[test]
fn every_claim_of_an_order_holds() {
    let (puzzle, options) = (rink(), one_thread());
    let needs = vec![("jumps".to_owned(), "false".to_owned())];
    let order = Order { unique: true, minimal: true, needs: needs.clone(), uses: vec!["u".into()], ..between(3, 4, 7) };
    let answer = |text: &str| {
        let level = level(&puzzle, text);
        let all = puzzle.solve_all(&level, &options, 1).unwrap();
        let without = puzzle.solve(&level, &Options { set: needs.clone(), ..one_thread() }).unwrap();
        let needed = puzzle.analyse(&level, &options).unwrap().needed.unwrap();
        (all.solution.value, all.count, without.status, needed.contains(&"u".into()))
    };
    let pack = make(&puzzle, &order, &options);
    assert!(pack.levels.len() == 3 && pack.levels.is_sorted_by_key(|made| made.value) && pack.stopped_by.is_none());
    for made in &pack.levels {
        let claimed = (Some(made.value), "1".to_owned(), Status::Unsolvable, true);
        assert!((4..=7).contains(&made.value) && answer(&made.text) == claimed, "{}", made.text);
        assert!(made.text.contains('#'));
        for (place, _) in made.text.match_indices('#') {
            assert_ne!(
                answer(&format!("{}.{}", &made.text[..place], &made.text[place + 1..])),
                claimed,
                "{}",
                made.text
            );
        }
    }
}

#[test]
fn the_seed_decides_the_levels_and_the_threads_do_not() {
    let text = |seed, threads| make(&rink(), &between(4, 3, 6), &Options { seed, threads, ..one_thread() }).text;
    assert_eq!(text(1, 1), text(1, 3));
    assert_ne!(text(1, 1), text(2, 1));
}

#[test]
fn every_bundled_script_gets_a_pack_that_loads() {
    for name in Puzzle::bundled_names() {
        let (puzzle, options) = (Puzzle::bundled(name).unwrap(), one_thread());
        let order = if ["gem-prince", "samegame"].contains(&name) { between(2, 20, 60) } else { between(2, 1, 5) };
        let pack = make(&puzzle, &order, &options);
        let levels = puzzle.read_levels("pack", pack.text.as_bytes()).map(Result::unwrap);
        let read = |level: Level| {
            assert!(level.warnings().is_empty() && level.title().is_some(), "{name}: {}", pack.text);
            (puzzle.solve(&level, &options).unwrap().value, puzzle.start(&level, &options).unwrap().board())
        };
        let claimed: Vec<_> = pack.levels.iter().map(|made| (Some(made.value), made.board.clone())).collect();
        assert_eq!((claimed.len(), levels.map(read).collect()), (2, claimed), "{name}: {}", pack.text);
    }
}

#[test]
fn levels_keep_to_what_the_given_ones_show() {
    let boards = |name: &str, size| {
        let pack = make(&Puzzle::bundled(name).unwrap(), &Order { size, ..between(3, 3, 6) }, &one_thread());
        assert_eq!(pack.levels.len(), 3, "{name}");
        pack.levels.into_iter().map(|made| made.board)
    };
    for rows in boards("theseus", Some((7, 9))) {
        assert_eq!((rows.len(), &*rows[0], &*rows[8]), (9, "#######", "#######"));
        let is_room = |row: usize, column: usize| row % 2 == 1 && column % 2 == 1;
        let mut cells =
            rows.iter().enumerate().flat_map(|(row, text)| text.char_indices().map(move |cell| (row, cell)));
        assert!(
            cells.all(|(row, (column, glyph))| glyph == '.' || is_room(row, column) == (glyph != '#')),
            "{rows:#?}"
        );
    }
    for rows in boards("vexed", None) {
        let hangs = |pair: &[String]| {
            pair[0].chars().zip(pair[1].chars()).any(|(a, b)| a.is_alphabetic() && [a, '.'].contains(&b))
        };
        assert!(!rows.windows(2).any(hangs), "{rows:#?}");
    }
    assert!(boards("former", Some((4, 3))).all(|rows| rows.len() == 3 && !rows.concat().contains('.')));
}

#[test]
fn the_script_may_keep_cells_and_set_conditions() {
    let puzzle = rink().with_hint("generate keep row_cells(1)\ngenerate require size(wall) == 3").unwrap();
    let pack = make(&puzzle, &between(3, 2, 6), &one_thread());
    assert_eq!(pack.levels.len(), 3);
    assert!(
        pack.levels.iter().all(|made| made.board[0] == "@..#.1" && made.text.matches('#').count() == 3),
        "{}",
        pack.text
    );
}

#[test]
fn an_order_that_cannot_be_filled_says_why() {
    let options = Options { time_limit: Some(Duration::from_secs(1)), ..one_thread() };
    let pack = make(&rink(), &between(2, 500, 600), &options);
    assert_eq!((pack.levels.len(), pack.stopped_by), (0, Some(StopReason::Time)));
    assert_eq!(pack.obstacle.unwrap(), "its optimum is below 500");
}

#[test]
fn images_and_relabellings_are_one_level() {
    let identities = |name: &str, texts: &[&str]| {
        let puzzle = Puzzle::bundled(name).unwrap();
        let identity = |text: &&str| {
            let level = level(&puzzle, text);
            let game = puzzle.load(&level, &one_thread(), &Default::default()).unwrap();
            Identity::of(&puzzle.script, &Sketch::of(&game, &level, &[]).unwrap())
        };
        texts.iter().map(identity).collect::<HashSet<_>>().len()
    };
    assert_eq!(identities("former", &["112\n323\n", "211\n323\n", "57\n56\n67\n"]), 1);
    assert_eq!(identities("former", &["112\n323\n", "112\n313\n"]), 2);
    assert_eq!(identities("sliding-tiles", &["1 2\n3 0\n", "2 3\n1 0\n"]), 2, "its tiles are not alike");
}
