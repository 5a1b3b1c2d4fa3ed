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
    let mask = |picture, glyphs: &'static str| geometry.mask(cells(picture, |glyph| glyphs.contains(glyph)));
    for cpu in Cpu::kinds() {
        let job = Gravity::new(&geometry, 2, pack);
        let mut area = [mask(before, "ab"), mask(before, "ax"), mask(before, "b")].concat();
        // SAFETY: the area is laid out as the job says.
        unsafe { job.kernel(cpu)(&job, area.as_mut_ptr()) };
        assert_eq!(area[geometry.words..], [mask(after, "a"), mask(after, "b")].concat(), "{cpu:?}");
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
