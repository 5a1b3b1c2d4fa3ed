//! Kernels that go by rows and columns: reading order, and moving a set by an amount that varies.

use super::{Geometry, Groups, Kernel, low_bits};

/// # Safety
/// `area` must hold `sets` sets and then `numbers` words.
unsafe fn work_area<'a>(geometry: &Geometry, area: *mut u64, sets: usize, numbers: usize) -> &'a mut [u64] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts_mut(area, sets * geometry.words + numbers) }
}

/// Keeps in `result` only the cells to which `set` moves, a row or a column at a time.
fn keep_moved(geometry: &Geometry, result: &mut [u64], set: &[u64], down: i64, right: i64) {
    let (lanes, length, stride) = (geometry.lanes(), geometry.lane_length(), geometry.stride);
    let (across, along) = geometry.turned(down, right);
    for lane in 0..lanes {
        let source = usize::try_from(lane as i64 - across).ok().filter(|&source| source < lanes);
        let bits = source.map_or(0, |source| {
            let (word, shift) = (source * stride / 64, source * stride % 64);
            (set[word] >> shift | set.get(word + 1).map_or(0, |next| next << 1 << (63 - shift))) & low_bits(length)
        });
        let by = along.unsigned_abs().min(64) as u32;
        let moved = if along < 0 { bits.unbounded_shr(by) } else { bits.unbounded_shl(by) };
        let (word, dropped) = (lane * stride / 64, u128::from(!moved & low_bits(length)) << (lane * stride % 64));
        result[word] &= !(dropped as u64);
        if let Some(next) = result.get_mut(word + 1) {
            *next &= !((dropped >> 64) as u64);
        }
    }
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
    result.copy_from_slice(board);
    keep_moved(geometry, result, set, by[0] as i64, by[1] as i64);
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
    result.copy_from_slice(room);
    for (row, column) in geometry.cells_of(piece).filter(|&cell| cell != anchor).map(place) {
        keep_moved(geometry, result, room, place(anchor).0 - row, place(anchor).1 - column);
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
