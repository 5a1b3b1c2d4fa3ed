//! A list of rows of words that grows by chunks, so that it never holds a large block twice.

use std::sync::atomic::AtomicU64;

use super::words::Words;
use super::{Budget, Full};
use crate::bits::prefetch;

const LARGEST_CHUNK_BYTES: usize = 8 << 20;
const FIRST_ROWS: usize = 16;

#[derive(Debug)]
pub(crate) struct Rows {
    /// Each holds `1 << shift` rows, except that a lone chunk grows up to that.
    chunks: Vec<Words>,
    shift: u32,
    width: usize,
    len: usize,
    capacity: usize,
    budget: Budget,
}

impl Rows {
    pub fn new(width: usize, budget: &Budget) -> Self {
        let chunk_bytes = (budget.limit() / 64).min(LARGEST_CHUNK_BYTES);
        let shift = (chunk_bytes / (8 * width.max(1))).max(1).ilog2();
        Self { chunks: Vec::new(), shift, width, len: 0, capacity: 0, budget: budget.clone() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bytes(&self) -> usize {
        self.capacity * self.width * 8
    }

    #[inline]
    fn place(&self, index: usize) -> (usize, usize) {
        debug_assert!(index < self.len);
        place(index, self.shift, self.width)
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u64] {
        let (chunk, offset) = self.place(index);
        &self.chunks[chunk][offset..offset + self.width]
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut [u64] {
        let (chunk, offset) = self.place(index);
        &mut self.chunks[chunk][offset..offset + self.width]
    }

    #[inline]
    pub fn prefetch(&self, index: usize) {
        let (chunk, offset) = self.place(index);
        prefetch(&self.chunks[chunk], offset);
        // The row may end on another cache line.
        prefetch(&self.chunks[chunk], offset + self.width.saturating_sub(1));
    }

    /// Adds a row for the caller to fill. It is zero unless it was used before a [`truncate`](Self::truncate).
    #[inline]
    pub fn push(&mut self) -> Result<&mut [u64], Full> {
        if self.len == self.capacity {
            self.grow()?;
        }
        self.len += 1;
        Ok(self.get_mut(self.len - 1))
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        for word in 0..self.width {
            (self.get_mut(a)[word], self.get_mut(b)[word]) = (self.get(b)[word], self.get(a)[word]);
        }
    }

    /// Keeps the memory.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Lengthens the list by as many rows as its memory holds, and by at least one.
    pub(super) fn fill_up(&mut self) -> Result<(), Full> {
        self.push()?;
        self.len = self.capacity;
        Ok(())
    }

    pub(super) fn share(&mut self) -> SharedRows<'_> {
        SharedRows { chunks: self.chunks.iter_mut().map(Words::share).collect(), shift: self.shift, width: self.width }
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Full> {
        let chunk_rows = 1 << self.shift;
        let rows = (self.capacity * 4).max(FIRST_ROWS).min(chunk_rows);
        let mut chunk = Words::zeroed(rows * self.width, &self.budget)?;
        if self.capacity < chunk_rows {
            if let Some(old) = self.chunks.pop() {
                chunk[..old.len()].copy_from_slice(&old);
            }
            self.capacity = 0;
        }
        self.capacity += rows;
        self.chunks.push(chunk);
        Ok(())
    }
}

/// Rows that are lent to several threads.
pub(super) struct SharedRows<'a> {
    chunks: Vec<&'a [AtomicU64]>,
    shift: u32,
    width: usize,
}

impl SharedRows<'_> {
    #[inline]
    pub fn get(&self, index: usize) -> &[AtomicU64] {
        let (chunk, offset) = place(index, self.shift, self.width);
        &self.chunks[chunk][offset..offset + self.width]
    }
}

/// The chunk of a row, and its first word there.
#[inline]
fn place(index: usize, shift: u32, width: usize) -> (usize, usize) {
    (index >> shift, (index & ((1 << shift) - 1)) * width)
}
