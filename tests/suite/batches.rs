//! Batches and labels, against states that are played one by one.

use std::collections::HashSet;

use gridply::{ErrorKind, GameState, Options, Puzzle, StateBatch};

fn states(batch: &StateBatch) -> Vec<GameState> {
    (0..batch.len()).map(|place| batch.get(place).unwrap()).collect()
}

#[test]
fn a_batch_has_the_moves_of_its_states_in_every_bundled_puzzle() {
    let options = Options::default();
    for name in Puzzle::bundled_names() {
        let puzzle = Puzzle::bundled(name).unwrap();
        let start = puzzle.start(puzzle.levels().next().unwrap(), &options).unwrap();
        let mut batch = StateBatch::new(&[start.clone(), start], &options).unwrap();
        for _ in 0..12 {
            let (table, mut expected) = (batch.expand(&options).unwrap(), Vec::new());
            for (state, source) in states(&batch).iter().zip(0..) {
                expected.extend(state.moves().unwrap().into_iter().map(|it| (source, it.notation, it.value, it.state)));
            }
            let (names, after) = (table.notations(&options).unwrap(), states(&table.after));
            let rows = (0..after.len())
                .map(|row| (table.source[row], names[row].clone(), table.gain[row], after[row].clone()));
            assert_eq!(
                (after.len(), HashSet::<_>::from_iter(rows)),
                (expected.len(), HashSet::from_iter(expected)),
                "{name}"
            );
            assert_eq!(table.after.solved(), Vec::from_iter(after.iter().map(|it| it.is_solved().unwrap())), "{name}");
            assert_eq!(table.after.codes().1, Vec::from_iter(after.iter().flat_map(|it| it.codes().1)), "{name}");
            let distinct = table.after.distinct();
            assert_eq!(distinct.len(), HashSet::<_>::from_iter(&after).len(), "{name}");
            batch = distinct.select((0..distinct.len()).step_by(1 + distinct.len() / 6)).unwrap();
        }
    }
}

#[test]
fn labels_are_the_values_that_solving_gives() {
    let (options, mut limited, mut labelled) = (Options::default(), Options::default(), 0);
    limited.node_limit = Some(20_000);
    for name in Puzzle::bundled_names() {
        let puzzle = Puzzle::bundled(name).unwrap();
        let labels = match puzzle.start(puzzle.levels().next().unwrap(), &options).unwrap().label(&limited) {
            Err(error) if error.kind() == ErrorKind::Stopped => continue,
            labels => labels.unwrap(),
        };
        labelled += 1;
        for place in (0..labels.states.len()).step_by(1 + labels.states.len() / 8) {
            let state = labels.states.get(place).unwrap();
            let value = if state.is_solved().unwrap() { Some(0) } else { state.solve(&options).unwrap().value };
            assert_eq!(labels.values[place], value, "{name}: {state:?}");
        }
        for (row, &source) in labels.moves.source.iter().enumerate() {
            let total = labels.values[labels.target[row] as usize].map(|rest| rest + labels.moves.gain[row]);
            assert_eq!(labels.optimal[row], total.is_some() && total == labels.values[source as usize], "{name}");
        }
    }
    assert!(labelled >= 12, "{labelled}");
}

#[test]
fn a_board_goes_out_as_codes_and_comes_back() {
    let (puzzle, options) = (Puzzle::bundled("sokoban").unwrap(), Options::default());
    let glyphs = [["#", "#", "#", "#"], ["@", "$", ".", "*"]].map(|row| row.map(String::from).to_vec());
    let start = puzzle.start(&puzzle.level_of_glyphs(&glyphs).unwrap(), &options).unwrap();
    let (shape, mut codes) = start.codes();
    assert_eq!((shape, start.board()), ([2, 2, 4], vec!["####".to_owned(), "@$.*".to_owned()]));
    assert_eq!(puzzle.start(&puzzle.level_of_codes(shape, &codes).unwrap(), &options).unwrap(), start);

    codes[5] = codes[14];
    let refusal = puzzle.level_of_codes(shape, &codes).unwrap_err();
    assert!(refusal.line() == Some(2) && refusal.message().starts_with("column 2 of the layer `main` cannot hold"));
    assert!(
        puzzle.level_of_codes([1, 2, 4], &codes[..8]).is_err() && puzzle.level_of_glyphs(&[vec!["?".into()]]).is_err()
    );
    let other = puzzle.start(puzzle.levels().next().unwrap(), &options).unwrap();
    assert!(StateBatch::new(&[start, other], &options).is_err() && StateBatch::new(&[], &options).is_err());
}
