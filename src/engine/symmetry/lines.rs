//! Putting interchangeable columns, or rows, in order.

use super::CellField;
use crate::engine::layout::{Field, Layout};
use crate::ir::HintId;
use crate::reference::Cell;

pub(super) struct LineSorter {
    pub hint: HintId,
    /// For each line, the bits of a state that belong to it.
    bits: Vec<Vec<u32>>,
    /// For each line, the bits of its cells.
    cells: Vec<Vec<u64>>,
    key_words: usize,
}

impl LineSorter {
    /// `sets` are all the sets of cells that a state holds.
    pub fn new(layout: &Layout, sets: &[&[Field]], hint: HintId, lines: &[Vec<Cell>]) -> Self {
        let cells: Vec<Vec<_>> =
            lines.iter().map(|line| line.iter().map(|&cell| layout.geometry.bit(cell) as u64).collect()).collect();
        let bits = |line: &Vec<u64>| {
            let places =
                sets.iter().flat_map(|fields| line.iter().map(|&bit| super::place(fields, bit as usize) as u32));
            places.collect::<Vec<_>>()
        };
        let bits: Vec<_> = cells.iter().map(bits).collect();
        Self { hint, key_words: bits[0].len().div_ceil(64), bits, cells }
    }

    pub fn scratch_words(&self) -> usize {
        self.bits.len() * self.key_words
    }

    /// Says whether the order changed. Variables that hold a cell go with their line, but have no say in the order.
    pub fn apply(&self, variables: &[CellField], state: &mut [u64], scratch: &mut [u64]) -> bool {
        let (keys, width) = (&mut scratch[..self.scratch_words()], self.key_words);
        keys.fill(0);
        for (line, bits) in self.bits.iter().enumerate() {
            for (index, &bit) in bits.iter().enumerate() {
                keys[line * width + index / 64] |= (state[bit as usize / 64] >> (bit % 64) & 1) << (index % 64);
            }
        }
        let key = |line: u8| &keys[usize::from(line) * width..][..width];
        let order = &mut std::array::from_fn::<_, 64, _>(|line| line as u8)[..self.bits.len()];
        order.sort_unstable_by_key(|&line| (key(line), line));
        if order.is_sorted() {
            return false;
        }
        for (bits, &source) in self.bits.iter().zip(&*order) {
            for (index, &bit) in bits.iter().enumerate() {
                let word = &mut state[bit as usize / 64];
                *word = *word & !(1 << (bit % 64)) | (key(source)[index / 64] >> (index % 64) & 1) << (bit % 64);
            }
        }
        for variable in variables {
            variable.replace(state, |cell| {
                let image = self.cells.iter().zip(&*order).find_map(|(line, &source)| {
                    Some(line[self.cells[usize::from(source)].iter().position(|&other| other == cell)?])
                });
                image.unwrap_or(cell)
            });
        }
        true
    }
}
