use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use super::{Budget, Fact, Full, Plot, Shards, StateSet, Stored, TranspositionTable, hash};
use crate::model::threads::fan_out;

#[test]
fn a_set_numbers_states_as_a_map_would() {
    let mut random = fastrand::Rng::with_seed(1);
    for words in 1..=5 {
        let mut set = StateSet::with_data(words, 1, &Budget::new(1 << 20));
        let mut map = HashMap::new();
        for _ in 0..6000 {
            let state: Vec<u64> = (0..words).map(|_| random.u64(..5000 >> (2 * words))).collect();
            let (known, next) = (map.get(&state).copied(), map.len() as u32);
            assert_eq!(set.find(&state), known);
            let index = *map.entry(state.clone()).or_insert(next);
            assert_eq!(set.insert(&state), Ok((index, known.is_none())));
            assert_eq!(set.data(index)[0], if known.is_some() { hash(&state) } else { 0 });
            set.data_mut(index)[0] = hash(&state);
        }
        assert!(map.iter().all(|(state, &index)| set.get(index) == state));
    }
}

#[test]
fn a_full_set_keeps_its_states_and_its_budget() {
    for limit in [0, 100, 5000, 64 << 10, 1 << 20] {
        let budget = Budget::new(limit);
        let mut set = StateSet::new(1, &budget);
        let count = (0..).take_while(|&state| set.insert(&[state]).is_ok()).count();
        assert!(count >= limit.saturating_sub(1000) / 32, "{count} states in {limit} bytes");
        assert_eq!(set.insert(&[u64::MAX]), Err(Full));
        assert!((0..count).all(|state| set.insert(&[state as u64]) == Ok((state as u32, false))));
        assert_eq!(set.bytes(), limit - budget.available());
        drop(set);
        assert_eq!(budget.available(), limit);
    }
}

#[test]
fn threads_that_share_a_set_give_each_state_one_index() {
    const STATES: u64 = 20_000;
    for limit in [20_000, 4 << 20] {
        let mut set = StateSet::with_data(2, 1, &Budget::new(limit));
        let mut threads = [1, 3, 64].map(|size| (Plot::new(size), Vec::new()));
        let mut is_full = false;
        while !is_full && threads.iter().any(|(_, indices)| indices.len() < STATES as usize) {
            let turn = set.share(&|| false, |shared| {
                fan_out(&mut threads, |(plot, indices)| {
                    let states = (indices.len() as u64..STATES).map(|number| [number, !number]);
                    let inserted = states.map_while(|state| shared.insert(&state, hash(&state), plot));
                    indices.extend(inserted.inspect(|&index| _ = shared.data(index)[0].fetch_add(1, Relaxed)));
                })
            });
            is_full = turn.is_err();
        }
        assert_eq!(is_full, limit == 20_000);
        for number in 0..STATES {
            let given: Vec<_> = threads.iter().filter_map(|(_, indices)| indices.get(number as usize)).collect();
            let index = set.find(&[number, !number]);
            assert!(given.iter().all(|&&given| Some(given) == index), "state {number}");
            assert_eq!(index.map_or(0, |index| set.data(index)[0]), given.len() as u64);
        }
    }
}

#[test]
fn a_shard_grows_when_the_fullest_is_about_to() {
    let budget = Budget::new(1 << 20);
    let shards = Shards::new(2, || StateSet::new(1, &budget));
    let (mut ahead, mut behind) = (shards.lock(0), shards.lock(1));
    (0..3000).for_each(|state| assert!(ahead.insert(&[state]).is_ok() && behind.insert(&[state]).is_ok()));
    let before = behind.bytes();
    // Slots are three quarters full at 3,072 states.
    for (len, has_grown) in [(3000, false), (3060, true)] {
        (0..len).for_each(|state| assert!(ahead.insert(&[state]).is_ok()));
        shards.foresee(ahead.len());
        let foreseen = shards.foresee(behind.len());
        behind.reserve(foreseen, &|| false);
        assert_eq!(behind.bytes() > before, has_grown);
    }
    assert!((0..3000).all(|state| behind.find(&[state]) == Some(state as u32)));
}

fn store(table: &TranspositionTable, key: &[u64], fact: Fact, effort: u64) -> Stored {
    table.store(key, hash(key), fact, effort, true)
}

fn probe(table: &TranspositionTable, key: &[u64]) -> Option<Fact> {
    table.probe(key, hash(key))
}

#[test]
fn facts_are_kept_or_weakened_but_never_strengthened() {
    let table = TranspositionTable::new(1, 32, true, &Budget::new(32)).unwrap();
    assert_eq!(probe(&table, &[0]), None);
    assert_eq!(store(&table, &[0], Fact::AtLeast(-1 << 40), 1), Stored::Not);
    for fact in [Fact::AtLeast(-5), Fact::Hopeless, Fact::Visited { pass: 127, spent: 9, by_image: true }] {
        store(&table, &[0], fact, 1);
        assert_eq!(probe(&table, &[0]), Some(fact));
        let bound = match fact {
            Fact::AtLeast(least) => least as i32,
            Fact::Hopeless => i32::MAX,
            Fact::Visited { .. } => i32::MIN,
        };
        assert_eq!([0, 1].map(|key| table.bound(&[key], super::hash(&[key]))), [bound, i32::MIN]);
    }
    store(&table, &[0], Fact::AtLeast(1 << 40), 1);
    assert_eq!(probe(&table, &[0]), Some(Fact::AtLeast(i64::from(i32::MAX) - 1)));
}

#[test]
fn the_cheaper_entry_is_evicted_and_growth_loses_none() {
    let budget = Budget::new(1 << 20);
    let table = TranspositionTable::new(1, 32, true, &budget).unwrap();
    assert_eq!(store(&table, &[1], Fact::AtLeast(1), 2), Stored::InEmptyPlace);
    assert_eq!(store(&table, &[2], Fact::AtLeast(2), 900), Stored::InEmptyPlace);
    assert_eq!(store(&table, &[3], Fact::AtLeast(3), 2), Stored::OverAnother);
    let larger = TranspositionTable::new(1, 4096, true, &budget).unwrap();
    larger.copy_from(&table, 0..2, false);
    assert_eq!([1, 2, 3].map(|key| probe(&larger, &[key])), [None, Some(Fact::AtLeast(2)), Some(Fact::AtLeast(3))]);
}

#[test]
fn a_reused_block_holds_nothing_of_its_last_level() {
    let budget = Budget::new(1 << 20);
    for _ in 0..2 {
        let table = TranspositionTable::new(1, 64 << 10, true, &budget).unwrap();
        assert_eq!(store(&table, &[1], Fact::Hopeless, 1), Stored::InEmptyPlace);
    }
}

/// The keys are all mixtures of each other's words, so a torn entry would pass for another key.
#[test]
fn threads_never_read_a_torn_entry() {
    let table = TranspositionTable::new(3, 64, false, &Budget::new(64)).unwrap();
    let race = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let key = |number: i64| [0, 1, 2].map(|bit| (number >> bit & 1) as u64);
        let mut found = 0;
        for _ in 0..300_000 {
            let (written, read) = (random.i64(0..8), random.i64(0..8));
            store(&table, &key(written), Fact::AtLeast(written), 1);
            if let Some(fact) = probe(&table, &key(read)) {
                assert_eq!(fact, Fact::AtLeast(read));
                found += 1;
            }
            assert!([read as i32, i32::MIN].contains(&table.bound(&key(read), super::hash(&key(read)))));
        }
        assert!(found > 0);
    };
    std::thread::scope(|scope| {
        for seed in 0..3 {
            scope.spawn(move || race(seed));
        }
    });
}

#[test]
fn a_packed_set_agrees_with_a_plain_one_at_any_widths() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let widths: Vec<_> = (0..random.usize(1..4)).map(|_| [0, 1, 7, 33, 63, 64][random.usize(..6)]).collect();
        let (budget, mut plain) = (Budget::new(1 << 20), std::collections::HashSet::new());
        let mut packed = super::PackedSet::new(&widths, &budget);
        for _ in 0..600 {
            let mut word = |&width| random.u64(..8).wrapping_mul(0xe000_0001_8000_0041) & crate::bits::low_bits(width);
            let state: Vec<_> = widths.iter().map(&mut word).collect();
            let is_new = packed.insert(&state, super::hash(&state), &|| false);
            assert_eq!(is_new, Ok(plain.insert(state)), "seed {seed}");
        }
    }
}

#[test]
fn squeezing_gives_each_bit_that_can_be_set_a_place_of_its_own() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mask = |_| [0, u64::MAX, random.u64(..), random.u64(..) & random.u64(..)][random.usize(..4)];
        let masks: Vec<_> = (0..4).map(mask).collect();
        let squeezer = super::Squeezer::new(masks.iter().copied());
        let mut places = std::collections::HashSet::new();
        for bit in crate::bits::set_bits(&masks) {
            let mut state = [0; 4];
            state[bit / 64] = 1 << (bit % 64);
            let place = crate::bits::set_bits(squeezer.push(&state, &mut vec![7])).next().unwrap();
            assert!(place % 64 < squeezer.widths[place / 64] && places.insert(place), "{masks:x?}");
        }
        let (state, mut restored) = (Vec::from_iter(masks.iter().map(|mask| mask & random.u64(..))), [7; 4]);
        squeezer.restore(squeezer.push(&state, &mut vec![7]), &mut restored);
        assert_eq!(state, restored);
    }
}
