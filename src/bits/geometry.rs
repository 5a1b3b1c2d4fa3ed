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

/// The order in which bits run over a board. The default is reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Orientation {
    /// The lanes, whose cells have consecutive bits, are the columns and not the rows.
    pub by_columns: bool,
    pub from_bottom: bool,
    pub from_right: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Geometry {
    pub rows: usize,
    pub columns: usize,
    pub orientation: Orientation,
    /// No lane straddles a word, which is what falling needs. Otherwise there are no gaps between lanes.
    pub upright: bool,
    /// The bits from one lane to the next.
    pub stride: usize,
    pub words: usize,
}

impl Geometry {
    /// Up to this many words, a set lives in registers; past it, in memory, as whole vectors.
    pub const NARROW_WORDS: usize = 8;
    /// The words of one vector.
    pub const VECTOR_WORDS: usize = 4;

    /// Upright, if there is an orientation in which tiles fall to the start of their lane.
    pub fn new(rows: usize, columns: usize, falling: Option<Orientation>) -> Self {
        let (upright, orientation) = (falling.is_some(), falling.unwrap_or_default());
        let (lanes, length) = if orientation.by_columns { (columns, rows) } else { (rows, columns) };
        let stride = match rows * columns {
            _ if !upright => length,
            // Byte lanes have the fastest kernel.
            _ if rows <= 8 && columns <= 8 => 8,
            ..=64 => length,
            _ => length.next_power_of_two(),
        };
        let words = (stride * lanes).div_ceil(64);
        let words = if words > Self::NARROW_WORDS { words.next_multiple_of(Self::VECTOR_WORDS) } else { words };
        Self { rows, columns, orientation, upright, stride, words }
    }

    pub fn is_in_reading_order(&self) -> bool {
        self.orientation == Orientation::default()
    }

    pub fn lanes(&self) -> usize {
        self.across_and_along(self.rows, self.columns).0
    }

    /// The cells in a lane.
    pub fn lane_length(&self) -> usize {
        self.across_and_along(self.rows, self.columns).1
    }

    /// Sorts what is said of rows and of columns. It is its own inverse.
    fn across_and_along<T>(&self, rows: T, columns: T) -> (T, T) {
        if self.orientation.by_columns { (columns, rows) } else { (rows, columns) }
    }

    /// A row and a column as counted from the corner of bit 0, and back again.
    fn mirrored(&self, (row, column): (usize, usize)) -> (usize, usize) {
        (
            if self.orientation.from_bottom { self.rows - 1 - row } else { row },
            if self.orientation.from_right { self.columns - 1 - column } else { column },
        )
    }

    /// A step down and right, as one across the lanes and along them.
    pub fn turned(&self, down: i64, right: i64) -> (i64, i64) {
        let Orientation { from_bottom, from_right, .. } = self.orientation;
        self.across_and_along(if from_bottom { -down } else { down }, if from_right { -right } else { right })
    }

    pub fn is_wide(&self) -> bool {
        self.words > Self::NARROW_WORDS
    }

    /// The words of a set in a kernel's work area: one, or whole vectors.
    pub fn pitch(&self) -> usize {
        if self.words == 1 { 1 } else { self.words.next_multiple_of(Self::VECTOR_WORDS) }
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
        (self.lanes() - 1) * self.stride + self.lane_length()
    }

    /// The bit of a cell, given by its index in reading order.
    pub fn bit(&self, cell: usize) -> usize {
        if !self.upright {
            return cell;
        }
        let (row, column) = self.mirrored((cell / self.columns, cell % self.columns));
        let (lane, height) = self.across_and_along(row, column);
        lane * self.stride + height
    }

    /// The cell of a bit, if it has one.
    pub fn cell(&self, bit: usize) -> Option<usize> {
        if !self.upright {
            return (bit < self.cells()).then_some(bit);
        }
        let (row, column) = self.across_and_along(bit / self.stride, bit % self.stride);
        let (row, column) = (row < self.rows && column < self.columns).then(|| self.mirrored((row, column)))?;
        Some(row * self.columns + column)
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
