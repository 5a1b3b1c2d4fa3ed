//! Trees and lists of solutions, with every hint on, against the whole graph with none.

use std::collections::{BTreeSet, HashMap};

use gridply::{Level, Node, NodeStatus, Options, Puzzle, Tree, TreeOptions, View};

use crate::harness::{WALK, random_board};

type Key<'a> = (&'a [String], &'a Option<String>);

fn key(node: &Node) -> Key<'_> {
    (&node.board, &node.state)
}

fn grow(puzzle: &Puzzle, level: &Level, options: &Options, change: impl Fn(&mut TreeOptions)) -> Tree {
    let mut shape = TreeOptions::default();
    shape.view = Some(View::All);
    change(&mut shape);
    puzzle.tree(level, &shape, options).unwrap()
}

/// Bellman-Ford, from the goals.
fn true_values(whole: &Tree) -> Vec<Option<i64>> {
    let mut values: Vec<_> = whole.nodes.iter().map(|node| (node.status == NodeStatus::Goal).then_some(0)).collect();
    let sign = if whole.maximize { -1 } else { 1 };
    loop {
        let before = values.clone();
        for edge in whole.edges.iter().rev() {
            let offers = [values[edge.from], values[edge.to].map(|value| value + edge.gain)];
            values[edge.from] = offers.into_iter().flatten().min_by_key(|value| sign * value);
        }
        if values == before {
            return values;
        }
    }
}

/// Follows optimal moves to every goal, repeating no state.
fn solutions(tree: &Tree, path: &mut Vec<usize>, moves: &[String], found: &mut BTreeSet<Vec<String>>) {
    let node = path[path.len() - 1];
    if tree.nodes[node].status == NodeStatus::Goal {
        found.insert(moves.to_vec());
    }
    for edge in tree.edges.iter().filter(|edge| edge.from == node && edge.best) {
        if !path.contains(&edge.to) {
            path.push(edge.to);
            solutions(tree, path, &[moves, std::slice::from_ref(&edge.notation)].concat(), found);
            path.pop();
        }
    }
}

fn every_solution(tree: &Tree) -> BTreeSet<Vec<String>> {
    let mut found = BTreeSet::new();
    solutions(tree, &mut vec![0], &[], &mut found);
    found
}

/// Returns whether the level was small enough to compare.
fn compare(puzzle: &Puzzle, level: &Level, options: &Options) -> bool {
    let place = format!("{} level {}", puzzle.name(), level.position());
    let mut plain = options.clone();
    plain.without = grow(puzzle, level, options, |shape| shape.depth = Some(0)).hints;
    plain.node_limit = Some(1);
    let whole = grow(puzzle, level, &plain, |shape| shape.max_nodes = 400);
    if !whole.complete || whole.edges.is_empty() {
        return false;
    }
    let values = true_values(&whole);
    let truth: HashMap<Key, Option<i64>> = whole.nodes.iter().map(key).zip(values.iter().copied()).collect();
    assert_eq!(truth.len(), whole.nodes.len(), "{place}: two nodes look the same");

    let best = grow(puzzle, level, options, |shape| shape.view = Some(View::Best));
    let shallow = grow(puzzle, level, options, |shape| shape.depth = Some(1));
    let narrow = grow(puzzle, level, options, |shape| shape.max_nodes = 12);
    for tree in [&whole, &best, &shallow, &narrow, &grow(puzzle, level, options, |_| ())] {
        tree.nodes.iter().for_each(|node| assert!(node.exact && node.value == truth[&key(node)], "{place}: {node:?}"));
        assert_eq!(tree.complete, tree.nodes.iter().all(|node| node.status != NodeStatus::Cut), "{place}");
    }
    assert!(shallow.nodes.iter().all(|node| node.depth <= 1) && narrow.nodes.len() <= 12, "{place}");

    let mut starved = options.clone();
    starved.node_limit = Some(3);
    for node in grow(puzzle, level, &starved, |shape| shape.depth = Some(2)).nodes {
        assert!(!node.exact || node.value == truth[&key(&node)], "{place}: {node:?}");
    }

    let all = puzzle.solve_all(level, options, 2000).unwrap();
    if all.count == all.solutions.len().to_string() {
        let wanted = every_solution(&whole);
        assert_eq!((all.count_exact, all.solutions.len()), (true, wanted.len()), "{place}");
        assert_eq!((all.solutions.into_iter().collect(), every_solution(&best)), (wanted.clone(), wanted), "{place}");
    }
    assert!(best.edges.iter().all(|edge| edge.best), "{place}");
    true
}

fn one_thread() -> Options {
    let mut options = Options::default();
    options.threads = 1;
    options
}

#[test]
fn random_boards_of_the_falling_puzzles() {
    for (name, rows, columns) in [("gem-prince", 4, 4), ("samegame", 3, 5), ("former", 2, 4), ("flood", 3, 3)] {
        let puzzle = Puzzle::bundled(name).unwrap();
        let pack: Vec<String> = (0..12).map(|seed| random_board(seed, rows, columns, 3)).collect();
        let levels: Vec<Level> = puzzle.read_levels("random", pack.join("\n").as_bytes()).map(Result::unwrap).collect();
        assert!(levels.iter().filter(|level| compare(&puzzle, level, &one_thread())).count() > 8, "{name}");
    }
}

#[test]
fn cycles_free_moves_and_move_limits() {
    let limited = WALK.replace("minimize cost", "minimize cost within 7");
    for script in [WALK, &limited] {
        let puzzle = Puzzle::compile("walk.puzzle", script).unwrap();
        for (stride, climb) in [(0, 0), (0, 1), (3, 1)] {
            let mut options = one_thread();
            options.set = vec![("stride".into(), stride.to_string()), ("climb".into(), climb.to_string())];
            for level in puzzle.read_levels("levels", "@...\n.#..\n...F\n\nF.@.F\n..#..\n\n@.#F\n..#.\n".as_bytes()) {
                assert!(compare(&puzzle, &level.unwrap(), &options));
            }
        }
    }
}

#[test]
fn the_first_small_level_of_each_bundled_script() {
    let has_small = |puzzle: &Puzzle| puzzle.levels().take(1).any(|level| compare(puzzle, level, &one_thread()));
    assert!(Puzzle::bundled_names().map(|name| Puzzle::bundled(name).unwrap()).filter(has_small).count() >= 8);
}
