//! Where each cell of a board lies among the bits.

/// A set of cells as words.
pub(crate) type Mask = Vec<u64>;

/// The indices of the bits that are set, from the lowest.
pub(crate) fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(index, &word)| {
        std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0)
            .map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub rows: usize,
    pub columns: usize,
    /// Each column is a lane of `stride` bits within one word, bottom cell lowest, which is what falling needs.
    /// Otherwise the bits are in reading order, with no gaps.
    pub upright: bool,
    pub stride: usize,
    pub words: usize,
}

impl Geometry {
    /// Up to this many words, a set lives in registers; past it, in memory, as whole vectors.
    pub const NARROW_WORDS: usize = 8;
    /// The words of one vector.
    pub const VECTOR_WORDS: usize = 4;

    pub fn new(rows: usize, columns: usize, upright: bool) -> Self {
        let stride = match (upright, rows * columns) {
            (false, _) => columns,
            // Byte lanes have the fastest kernel.
            (true, _) if rows <= 8 && columns <= 8 => 8,
            (true, ..=64) => rows,
            (true, _) => rows.next_power_of_two(),
        };
        let words = (stride * if upright { columns } else { rows }).div_ceil(64);
        let words = if words > Self::NARROW_WORDS { words.next_multiple_of(Self::VECTOR_WORDS) } else { words };
        Self { rows, columns, upright, stride, words }
    }

    pub fn is_wide(&self) -> bool {
        self.words > Self::NARROW_WORDS
    }

    pub fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// The bit index that stands for no cell: what counting the trailing zeros of an empty set gives.
    pub fn nowhere(&self) -> usize {
        self.words * 64
    }

    /// One more than the highest bit in use.
    pub fn span(&self) -> usize {
        if self.upright { (self.columns - 1) * self.stride + self.rows } else { self.cells() }
    }

    /// The bit of a cell, given by its index in reading order.
    pub fn bit(&self, cell: usize) -> usize {
        if self.upright { cell % self.columns * self.stride + self.rows - 1 - cell / self.columns } else { cell }
    }

    /// The cell of a bit, if it has one.
    pub fn cell(&self, bit: usize) -> Option<usize> {
        if self.upright {
            let (column, height) = (bit / self.stride, bit % self.stride);
            (column < self.columns && height < self.rows).then(|| (self.rows - 1 - height) * self.columns + column)
        } else {
            (bit < self.cells()).then_some(bit)
        }
    }

    /// The cell that lies so many rows down and columns right, if it is within the rectangle.
    pub fn offset(&self, cell: usize, down: i64, right: i64) -> Option<usize> {
        let row = usize::try_from((cell / self.columns) as i64 + down).ok()?;
        let column = usize::try_from((cell % self.columns) as i64 + right).ok()?;
        (row < self.rows && column < self.columns).then_some(row * self.columns + column)
    }

    pub fn mask(&self, cells: impl IntoIterator<Item = usize>) -> Mask {
        let mut mask = vec![0; self.words];
        for bit in cells.into_iter().map(|cell| self.bit(cell)) {
            mask[bit / 64] |= 1 << (bit % 64);
        }
        mask
    }

    /// The cells of a set, in the order of their bits.
    pub fn cells_of(self, words: &[u64]) -> impl Iterator<Item = usize> + '_ {
        set_bits(words).filter_map(move |bit| self.cell(bit))
    }
}
