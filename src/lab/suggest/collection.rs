//! The levels to learn from. A pasted hint will meet levels that were not given, so more are made: of other sizes, small
//! enough to audit in full, and with whatever the given ones happen to lack.

use std::collections::HashSet;

use fastrand::Rng;

use super::specimen::Specimen;
use super::variations;
use super::workshop::Workshop;
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{Level, MAX_SIDE, SettingValue};
use crate::model::{Halt, Stop};

/// The most given levels that are looked at.
pub(super) const MOST_GIVEN: usize = 24;
/// Widths and heights. The first few already differ widely, in case time is short.
const SIZES: [(usize, usize); 13] =
    [(4, 3), (5, 5), (3, 2), (4, 4), (3, 3), (6, 5), (3, 4), (5, 4), (2, 3), (6, 6), (5, 3), (4, 5), (7, 7)];
const OF_EACH_SIZE: u64 = 2;
/// No level is made with more cells than this.
const LARGEST: usize = 400;
/// The levels of which variations are made.
const BASES: usize = 3;

/// An error is that of a given level.
pub(super) fn collect(shop: &Workshop, levels: &[&Level]) -> Result<Vec<Specimen>, Error> {
    let (mut specimens, stop) = (Vec::new(), shop.stop.share(0.2));
    for &level in representatives(levels).iter().take_while(|_| shop.goes_on(&stop)) {
        match shop.during(Some(level), || Specimen::observe(shop, level.clone(), shop.options.set.clone(), &stop)) {
            Ok(specimen) => specimens.push(specimen),
            Err(Halt::Stopped(reason)) => shop.note(Some(reason)),
            Err(Halt::Failed(error)) => return Err(in_level(error, level)),
        }
    }
    if !specimens.is_empty() {
        shop.during(None, || add_made(shop, &mut specimens));
    }
    Ok(specimens)
}

/// Names the level, unless the error points into it.
pub(super) fn in_level(error: Error, level: &Level) -> Error {
    match error.kind() {
        ErrorKind::Input | ErrorKind::Usage => error,
        _ => error.with_note(format!("in level {}", level.position)),
    }
}

/// Each level that brings a new glyph or setting, and others from all over the pack.
fn representatives<'a>(levels: &[&'a Level]) -> Vec<&'a Level> {
    let (mut glyphs, mut settings) = (HashSet::new(), HashSet::new());
    let mut is_novel = |level: &'a Level| {
        let before = glyphs.len() + settings.len();
        glyphs.extend(level.picture.cells.iter().copied());
        settings.extend(level.settings.iter().map(|setting| match &setting.value {
            SettingValue::Text(text) if text.parse::<bool>().is_ok() => (&setting.name, text.as_str()),
            _ => (&setting.name, ""),
        }));
        glyphs.len() + settings.len() > before
    };
    let mut places = Vec::from_iter((0..levels.len()).filter(|&place| is_novel(levels[place])).take(MOST_GIVEN / 2));
    let spread = |count: usize| (0..count).map(move |step| step * levels.len() / count);
    for place in spread(MOST_GIVEN - places.len()).chain(0..levels.len()) {
        if places.len() < MOST_GIVEN && !places.contains(&place) {
            places.push(place);
        }
    }
    places.sort_unstable();
    places.into_iter().map(|place| levels[place]).collect()
}

fn add_made(shop: &Workshop, specimens: &mut Vec<Specimen>) {
    let (puzzle, set) = (&shop.lab.puzzle, &shop.options.set);
    let given: Vec<Level> = specimens.iter().map(|specimen| specimen.level.clone()).collect();
    let stop = shop.stop.share(0.1);
    for own in puzzle.levels().take(MOST_GIVEN / 2) {
        let title = own.title.as_ref().map_or("a level of the script".into(), |title| format!("the level \"{title}\""));
        add(shop, specimens, Level { title: Some(title), ..own.clone() }, set.clone(), &stop);
    }
    let levels = random_levels(shop, &given, &shop.stop.share(0.15));
    let stop = shop.stop.share(0.15);
    for level in levels {
        add(shop, specimens, level, set.clone(), &stop);
    }

    let (stop, mut random) = (shop.stop.share(0.15), Rng::with_seed(shop.options.seed));
    // On a full board, to take pieces away would make another kind of level.
    let has_room = |level: &&Level| variations::has_empty_cell(&puzzle.script, level);
    for (level, others) in given.iter().filter(has_room).cycle().zip([2, 1, 2, 3, 2, 2]) {
        if let Some(level) = variations::with_fewer_pieces(&puzzle.script, level, others, &mut random) {
            add(shop, specimens, level, set.clone(), &stop);
        }
    }
    let mut ranked: Vec<&Specimen> = specimens.iter().collect();
    ranked.sort_by_key(|specimen| std::cmp::Reverse(specimen.states.filter(|_| specimen.is_known_solvable)));
    let bases: Vec<Level> = ranked.iter().take(BASES).map(|specimen| specimen.level.clone()).collect();
    let largest = specimens.iter().max_by_key(|specimen| specimen.area()).map(|specimen| specimen.level.clone());
    let reset = variations::with_other_parameters(&ranked[..BASES.min(ranked.len())]);
    let strewn = variations::with_unseen_tiles(&puzzle.script, &given, &bases, &mut random);
    let plain = largest.map(|level| variations::in_one_colour(&puzzle.script, &level));
    let ranked = ranked.iter().map(|specimen| &specimen.level);
    let evened = variations::with_symmetric_ground(&puzzle.script, strewn.iter().take(BASES).chain(ranked.take(6)));
    for (level, set) in reset {
        add(shop, specimens, level, set, &stop);
    }
    for level in plain.into_iter().chain(strewn).chain(evened) {
        add(shop, specimens, level, set.clone(), &stop);
    }
}

/// Passes over a level that is there already, or that the script refuses or fails on.
fn add(shop: &Workshop, specimens: &mut Vec<Specimen>, level: Level, set: Vec<(String, String)>, stop: &Stop) {
    let values = |level: &Level| Vec::from_iter(level.settings.iter().map(|setting| setting.value.clone()));
    let is_same = |other: &Specimen| other.level.picture == level.picture && values(&other.level) == values(&level);
    if !specimens.iter().any(is_same) && shop.goes_on(stop) {
        let title = level.title.clone().or_else(|| Some(variations::MADE.into()));
        let observed = Specimen::observe(shop, Level { position: 0, title, ..level }, set, stop);
        specimens.extend(observed.ok().filter(|specimen| !specimen.moves.is_empty()));
    }
}

fn random_levels(shop: &Workshop, models: &[Level], stop: &Stop) -> Vec<Level> {
    let (puzzle, columns, rows) = (&shop.lab.puzzle, models[0].picture.columns, models[0].picture.rows);
    // Some rules fit only one height or width, and some quantities grow with the board.
    let near = [(columns, rows), (columns + 2, rows + 1), (columns.min(5) - 1, rows), (columns, rows.min(5) - 1)];
    let mut sizes: Vec<(usize, usize)> = Vec::new();
    for size in SIZES[..4].iter().chain(&near).chain(&SIZES[4..]) {
        let fits = (2..=LARGEST).contains(&(size.0 * size.1)) && size.0.max(size.1) <= MAX_SIDE;
        sizes.extend((fits && !sizes.contains(size)).then_some(size));
    }
    // The audit reports how many levels it met, so fewer of them do not count as a cut.
    let (mut levels, mut options) = (Vec::new(), shop.options.clone());
    for _ in 0..OF_EACH_SIZE {
        sizes.retain(|&size| {
            options.seed = options.seed.wrapping_add(1);
            let level = puzzle.random_levels_until(models, Some(size), &options, stop.clone()).next();
            level.and_then(Result::ok).map(|level| levels.push(level)).is_some()
        });
    }
    levels
}
