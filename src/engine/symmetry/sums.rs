//! The sums that a state keeps. Every image carries the sums of the original, so they have no say in which is the
//! least, and need mending only in that one.

use super::Interchange;
use crate::bits::set_bits;
use crate::engine::cell_sum::CellSum;
use crate::engine::layout::{Field, Layout};
use crate::reference::Cell;

/// Whether all the images of a state have the same sum.
pub(super) fn is_even(
    layout: &Layout,
    sum: &CellSum,
    permutations: &[Vec<Cell>],
    interchanges: &[Interchange],
) -> bool {
    let (geometry, planes) = (layout.geometry, layout.palette(sum.layer).planes);
    let terms = |cell: Cell| &sum.terms[geometry.bit(cell) << planes..][..1 << planes];
    geometry.cells_of(&layout.board).all(|cell| {
        let are_alike = |codes: &[usize]| codes.iter().all(|&code| terms(cell)[code] == terms(cell)[codes[0]]);
        permutations.iter().all(|images| terms(images[cell]) == terms(cell))
            && interchanges.iter().all(|interchange| interchange.layer != sum.layer || are_alike(&interchange.codes))
    })
}

pub(super) fn rework(layout: &Layout, (sum, field): &(CellSum, Field), state: &mut [u64]) {
    let planes = &layout.layers[sum.layer.index()].planes;
    let term = |bit: usize| {
        let add_plane =
            |code, fields: &Vec<Field>| code << 1 | (fields[bit / 64].get(state) >> (bit % 64) & 1) as usize;
        sum.terms[planes.iter().rev().fold(bit, add_plane)]
    };
    let total: i64 = set_bits(&layout.board).map(term).sum();
    field.set(state, (total - sum.least) as u64);
}
