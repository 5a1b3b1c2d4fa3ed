//! Kernels that go by rows and columns, one cell of a set at a time. None is on a bundled puzzle's hottest path.

use super::{Geometry, Groups, Kernel};

/// # Safety
/// `area` must hold `sets` sets and then `numbers` words.
unsafe fn work_area<'a>(geometry: &Geometry, area: *mut u64, sets: usize, numbers: usize) -> &'a mut [u64] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts_mut(area, sets * geometry.words + numbers) }
}

fn insert(geometry: &Geometry, set: &mut [u64], cell: usize) {
    let bit = geometry.bit(cell);
    set[bit / 64] |= 1 << (bit % 64);
}

/// Returns the bit of the area's first cell in reading order.
pub(crate) const FIRST: Kernel<Geometry> = end::<false>;
pub(crate) const LAST: Kernel<Geometry> = end::<true>;

unsafe extern "C" fn end<const LAST: bool>(geometry: &Geometry, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let cells = geometry.cells_of(unsafe { work_area(geometry, area, 1, 0) });
    let cell = if LAST { cells.max() } else { cells.min() };
    cell.map_or(geometry.nowhere(), |cell| geometry.bit(cell)) as u64
}

/// The area holds the result, the set, the board, and how far to move the set down and right.
pub(crate) const TRANSLATE: Kernel<Geometry> = translate;

unsafe extern "C" fn translate(geometry: &Geometry, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let (result, rest) = unsafe { work_area(geometry, area, 3, 2) }.split_at_mut(geometry.words);
    let (set, rest) = rest.split_at(geometry.words);
    let (board, by) = rest.split_at(geometry.words);
    result.fill(0);
    let moved = geometry.cells_of(set).filter_map(|cell| geometry.offset(cell, by[0] as i64, by[1] as i64));
    for cell in moved.filter(|&cell| geometry.holds(board, cell)) {
        insert(geometry, result, cell);
    }
    0
}

/// The area holds the result, the piece and the room.
pub(crate) const FITS: Kernel<Geometry> = fits;

unsafe extern "C" fn fits(geometry: &Geometry, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let (result, rest) = unsafe { work_area(geometry, area, 3, 0) }.split_at_mut(geometry.words);
    let (piece, room) = rest.split_at(geometry.words);
    result.fill(0);
    let Some(anchor) = geometry.cells_of(piece).min() else { return 0 };
    let place = |cell: usize| ((cell / geometry.columns) as i64, (cell % geometry.columns) as i64);
    for site in geometry.cells_of(room) {
        let (down, right) = (place(site).0 - place(anchor).0, place(site).1 - place(anchor).1);
        let lands = |cell| geometry.offset(cell, down, right).is_some_and(|to| geometry.holds(room, to));
        if geometry.cells_of(piece).all(lands) {
            insert(geometry, result, site);
        }
    }
    0
}

/// Puts the groups in a [`Groups`] area into reading order. The area's first word must be their number.
pub(crate) const SORT: Kernel<(Geometry, Groups)> = sort;

unsafe extern "C" fn sort((geometry, job): &(Geometry, Groups), area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { std::slice::from_raw_parts_mut(area, job.area_words()) };
    let count = area[0] as usize;
    let groups = &mut area[job.output()..][..count * job.pitch];
    let mut sorted: Vec<&[u64]> = groups.chunks_exact(job.pitch).collect();
    sorted.sort_by_cached_key(|group| geometry.cells_of(group).min());
    let sorted = sorted.concat();
    groups.copy_from_slice(&sorted);
    0
}
