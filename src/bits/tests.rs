//! Kernels as pictures, before and after. The engine's tests compare them with the reference at every width.

use super::{Cpu, Geometry, Gravity, Groups, Orientation};

fn cells(picture: &str, wanted: impl Fn(char) -> bool) -> impl Iterator<Item = usize> {
    picture
        .chars()
        .filter(|&glyph| glyph != '/')
        .enumerate()
        .filter(move |&(_, glyph)| wanted(glyph))
        .map(|(cell, _)| cell)
}

fn geometry(picture: &str) -> Geometry {
    let falling = Orientation { by_columns: true, from_bottom: true, from_right: false };
    Geometry::new(picture.split('/').count(), picture.find('/').unwrap(), Some(falling))
}

/// Two planes, for `a` and `b`; an `x` is a tile that has just been removed.
fn assert_falls(before: &str, pack: bool, after: &str) {
    let geometry = geometry(before);
    let mask = |picture, glyphs: &'static str| {
        let mut mask = geometry.mask(cells(picture, |glyph| glyphs.contains(glyph)));
        mask.resize(geometry.pitch(), 0);
        mask
    };
    for cpu in Cpu::kinds() {
        let job = Gravity::new(&geometry, 2, pack);
        let input = [mask(before, "ab"), mask(before, "ax"), mask(before, "b")].concat();
        let mut area = input.clone();
        area.resize(job.area_words(), 0);
        // SAFETY: the area is laid out as the job says.
        unsafe { job.kernel(cpu)(&job, area.as_mut_ptr()) };
        assert_eq!(area[..job.output()], input, "{cpu:?}");
        assert_eq!(area[job.output() + job.pitch..], [mask(after, "a"), mask(after, "b")].concat(), "{cpu:?}");
    }
}

#[test]
fn tiles_fall_in_order_and_columns_stay() {
    assert_falls("ax.b/bx.x/xxaa", false, "..../a..b/b.aa");
}

#[test]
fn empty_columns_close_to_the_left() {
    assert_falls("ax.b/bx.x/xxaa", true, "..../a.b./baa.");
}

#[test]
fn columns_close_across_words() {
    let tall = |bottom: &str| format!("{}{bottom}", "............../".repeat(14));
    assert_falls(&tall("axxxxb.a....xb"), true, &tall("abab.........."));
}

#[test]
fn every_kernel_drops_random_boards_as_a_list_of_columns_would() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..400 {
        let most = [8, 17, 64][round % 3];
        let (rows, width, pack, holes) = (rng.usize(2..=most), rng.usize(1..=most), rng.bool(), rng.f32().powi(3));
        // From the bottom up.
        let column = |_| {
            let holes = if rng.u8(..8) == 0 { 1.0 } else { holes };
            (0..rows).map(|_| if rng.f32() < holes { 'x' } else { ['a', 'b'][rng.usize(..2)] }).collect()
        };
        let before: Vec<Vec<char>> = (0..width).map(column).collect();
        let mut after = before.clone();
        after.iter_mut().for_each(|column| column.retain(|&glyph| glyph != 'x'));
        after.retain(|column| !pack || !column.is_empty());
        let picture = |columns: &[Vec<char>]| {
            let glyph =
                |row: usize, column: usize| *columns.get(column).and_then(|tiles| tiles.get(row)).unwrap_or(&'.');
            let line = |row| (0..width).map(|column| glyph(row, column)).collect::<String>();
            (0..rows).rev().map(line).collect::<Vec<_>>().join("/")
        };
        assert_falls(&picture(&before), pack, &picture(&after));
    }
}

#[test]
fn groups_do_not_join_the_top_of_one_column_to_the_foot_of_the_next() {
    let picture = "a.a/a../.aa";
    let geometry = geometry(picture);
    let joined = |down, right| {
        let all: Vec<_> = cells(picture, |glyph| glyph == 'a').collect();
        geometry.mask(
            all.iter().copied().filter(|&cell| geometry.offset(cell, down, right).is_some_and(|to| all.contains(&to))),
        )
    };
    for cpu in Cpu::kinds() {
        let job = Groups::new(&geometry, vec![1, geometry.stride], 2);
        let mut area = [geometry.mask(cells(picture, |glyph| glyph == 'a')), joined(-1, 0), joined(0, 1)].concat();
        area.resize(job.area_words(), 0);
        // SAFETY: the area is laid out as the job says.
        let count = unsafe { job.kernel(cpu)(&job, area.as_mut_ptr()) } as usize;
        let wanted = ["a../a../...", ".../.../.aa"].map(|group| geometry.mask(cells(group, |glyph| glyph == 'a'))[0]);
        assert_eq!(area[job.output()..][..count], wanted, "{cpu:?}");
    }
}

#[test]
fn every_kernel_finds_the_groups_that_a_walk_from_cell_to_cell_does() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let geometry = Geometry::new(rng.usize(2..=16), rng.usize(3..=20), None);
        let steps = &[(0, 1), (1, 0), (1, 1), (1, -1)][..2 * rng.usize(1..=2)];
        let (kinds, least) = (rng.u8(2..6), rng.usize(1..5));
        let colours: Vec<_> = (0..geometry.cells()).map(|_| rng.u8(..kinds)).collect();
        let tiles = || (0..geometry.cells()).filter(|&cell| colours[cell] != 0);
        let partner = |cell, down, right| geometry.offset(cell, down, right).filter(|&to| colours[to] == colours[cell]);
        let padded = |mut mask: Vec<u64>| {
            mask.resize(geometry.pitch(), 0);
            mask
        };

        let (mut wanted, mut seen) = (Vec::new(), vec![false; geometry.cells()]);
        for seed in tiles() {
            let (mut group, mut pending) = (Vec::new(), vec![seed]);
            while let Some(cell) = pending.pop() {
                if !std::mem::replace(&mut seen[cell], true) {
                    group.push(cell);
                    let around = steps.iter().flat_map(|&(down, right)| [(down, right), (-down, -right)]);
                    pending.extend(around.filter_map(|(down, right)| partner(cell, down, right)));
                }
            }
            wanted.extend((group.len() >= least).then(|| padded(geometry.mask(group))));
        }
        wanted.sort();

        let offsets = steps.iter().map(|(down, right)| (down * geometry.columns as i64 + right) as usize);
        let job = Groups::new(&geometry, offsets.collect(), least as u32);
        let links = steps
            .iter()
            .map(|&(down, right)| geometry.mask(tiles().filter(|&cell| partner(cell, down, right).is_some())));
        let input: Vec<_> = [geometry.mask(tiles())].into_iter().chain(links).flat_map(padded).collect();
        for cpu in Cpu::kinds() {
            let mut area = input.clone();
            area.resize(job.area_words(), 0);
            // SAFETY: the area is laid out as the job says.
            let count = unsafe { job.kernel(cpu)(&job, area.as_mut_ptr()) } as usize;
            let mut found: Vec<_> = area[job.output()..].chunks(job.pitch).take(count).collect();
            found.sort();
            assert_eq!(found, wanted, "{geometry:?} {least} {cpu:?}");
        }
    }
}
