//! Sets of cells: a value for each word on a narrow board, and one wide value otherwise.

use super::sparse::{Formula, Formulas};
use crate::bits::{Geometry, Mask, Orientation, low_bits};
use crate::engine::layout::Layout;
use crate::engine::program::{Binary, Builder, Known, Op, ValueId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Set {
    limbs: [ValueId; Geometry::NARROW_WORDS],
    count: usize,
}

impl Set {
    pub fn limbs(&self) -> &[ValueId] {
        &self.limbs[..self.count]
    }
}

impl FromIterator<ValueId> for Set {
    fn from_iter<Limbs: IntoIterator<Item = ValueId>>(limbs: Limbs) -> Self {
        limbs.into_iter().fold(Self::default(), |mut set, limb| {
            set.limbs[set.count] = limb;
            Self { count: set.count + 1, ..set }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sets<'a> {
    pub code: &'a Builder,
    pub layout: &'a Layout,
    /// Only where some layer is kept as pieces.
    pub formulas: Option<&'a Formulas>,
}

impl Sets<'_> {
    fn is_wide(self) -> bool {
        self.layout.geometry.is_wide()
    }

    fn wide(self, op: Op, operands: &[ValueId]) -> Set {
        Set::from_iter([self.code.pure(op, operands, Known::ANY, true)])
    }

    /// What is known of a word of any set.
    pub fn known(self, word: usize) -> Known {
        if self.is_wide() { Known::ANY } else { Known::bits(self.layout.board[word]) }
    }

    pub fn known_cell(self) -> Known {
        Known::up_to(self.layout.geometry.nowhere())
    }

    pub fn constant(self, mask: &[u64]) -> Set {
        match self.is_wide() {
            true => self.wide(Op::WideConstant(mask.into()), &[]),
            false => mask.iter().map(|&word| self.code.value(word)).collect(),
        }
    }

    pub fn as_constant(self, set: Set) -> Option<Mask> {
        match self.code.definition(set.limbs[0]).op {
            Op::WideConstant(words) => Some(words.to_vec()),
            _ => set.limbs().iter().map(|&limb| self.code.constant(limb).map(|word| word as u64)).collect(),
        }
    }

    pub fn board(self) -> Set {
        self.constant(&self.layout.board)
    }

    pub fn nothing(self) -> Set {
        self.constant(&vec![0; self.layout.geometry.words])
    }

    pub fn binary(self, op: Binary, a: Set, b: Set) -> Set {
        self.noted_binary(self.combine_words(op, a, b), op, a, b)
    }

    fn combine_words(self, op: Binary, a: Set, b: Set) -> Set {
        if !self.is_wide() {
            return a.limbs().iter().zip(b.limbs()).map(|(&a, &b)| self.code.binary(op, a, b)).collect();
        }
        if let Some((a, b)) = self.as_constant(a).zip(self.as_constant(b)) {
            return self.constant(&a.iter().zip(b).map(|(&a, b)| op.apply(a, b)).collect::<Mask>());
        }
        let nothing = self.nothing();
        match op {
            Binary::Or | Binary::Xor if a == nothing => b,
            Binary::Or | Binary::Xor | Binary::AndNot if b == nothing => a,
            Binary::And if a == nothing || b == nothing => nothing,
            Binary::And | Binary::Or if a == b => a,
            Binary::Xor | Binary::AndNot if a == b => nothing,
            _ => self.wide(Op::WideBinary(op), &[a.limbs[0], b.limbs[0]]),
        }
    }

    pub fn and(self, a: Set, b: Set) -> Set {
        self.binary(Binary::And, a, b)
    }

    pub fn or(self, a: Set, b: Set) -> Set {
        self.binary(Binary::Or, a, b)
    }

    pub fn xor(self, a: Set, b: Set) -> Set {
        self.binary(Binary::Xor, a, b)
    }

    pub fn minus(self, a: Set, b: Set) -> Set {
        self.binary(Binary::AndNot, a, b)
    }

    pub fn union(self, sets: impl IntoIterator<Item = Set>) -> Set {
        sets.into_iter().fold(self.nothing(), |union, set| self.or(union, set))
    }

    /// Every bit, on the board or not, if the truth value holds.
    pub fn all_if(self, truth: ValueId) -> Set {
        let word = self.code.subtract(0, truth);
        match (self.is_wide(), self.code.constant(word)) {
            (true, None) => self.wide(Op::WideSplat, &[word]),
            (true, Some(word)) => self.constant(&vec![word as u64; self.layout.geometry.words]),
            (false, _) => self.layout.board.iter().map(|_| word).collect(),
        }
    }

    pub fn select(self, condition: ValueId, yes: Set, no: Set) -> Set {
        if let Some(truth) = self.code.constant(condition) {
            return if truth != 0 { yes } else { no };
        }
        if self.is_wide() {
            return self.xor(no, self.and(self.xor(yes, no), self.all_if(condition)));
        }
        yes.limbs().iter().zip(no.limbs()).map(|(&yes, &no)| self.code.select(condition, yes, no)).collect()
    }

    /// Moves every bit up by `by`, which may be negative, and keeps those that land in `mask`.
    /// Each bit of `mask` must have a source among the words.
    pub fn shifted(self, set: Set, by: isize, mask: &[u64]) -> Set {
        let (code, mask) = (self.code, self.constant(mask));
        if self.is_wide() {
            let is_void = mask == self.nothing() || set == self.nothing();
            return if is_void { self.nothing() } else { self.wide(Op::WideShift(by), &[set.limbs[0], mask.limbs[0]]) };
        }
        let limb = |index: isize| {
            usize::try_from(index).ok().and_then(|index| set.limbs().get(index).copied()).unwrap_or(code.value(0))
        };
        let (words, bits) = (by.div_euclid(64), by.rem_euclid(64) as usize);
        let moved = (0..set.count as isize).map(|index| match bits {
            0 => limb(index - words),
            _ => code
                .or(code.shift_left(limb(index - words), bits), code.shift_right(limb(index - words - 1), 64 - bits)),
        });
        self.and(moved.collect(), mask)
    }

    pub fn size(self, set: Set) -> ValueId {
        let code = self.code;
        match self.is_wide() {
            _ if let Some(cells) = self.possible_cells(set) => self.count_distinct(&cells),
            true => code.pure(Op::WideCount, set.limbs(), Known::up_to(self.layout.geometry.cells()), false),
            false => set.limbs().iter().fold(code.value(0), |size, &limb| code.add(size, code.count_ones(limb))),
        }
    }

    pub fn any(self, set: Set) -> ValueId {
        let code = self.code;
        match self.is_wide() {
            _ if let Some(cells) = self.possible_cells(set) => {
                cells.into_iter().fold(code.value(false), |any, (_, is_member)| code.or(any, is_member))
            }
            true if let Some(mask) = self.as_constant(set) => code.value(mask.iter().any(|&word| word != 0)),
            true if let Op::WideSingle = code.definition(set.limbs[0]).op => {
                self.is_somewhere(code.definition(set.limbs[0]).operands[0])
            }
            true => code.pure(Op::WideAny, set.limbs(), Known::TRUTH, false),
            false => code.is_nonzero(set.limbs().iter().fold(code.value(0), |any, &limb| code.or(any, limb))),
        }
    }

    pub fn none(self, set: Set) -> ValueId {
        self.code.not(self.any(set))
    }

    pub fn is_somewhere(self, cell: ValueId) -> ValueId {
        self.code.less(cell, self.layout.geometry.nowhere())
    }

    /// The cell with the lowest bit, or nowhere.
    pub fn lowest(self, set: Set) -> ValueId {
        let code = self.code;
        if let Some(cells) = self.members(set) {
            return self.lowest_above(&cells, code.value(-1));
        }
        if self.is_wide() {
            return code.pure(Op::WideLowest, set.limbs(), self.known_cell(), false);
        }
        let in_word = |word: usize| code.add(code.trailing_zeros(set.limbs[word]), word * 64);
        let earlier = (0..set.count - 1).rev();
        earlier.fold(in_word(set.count - 1), |later, word| {
            code.select(code.equal(set.limbs[word], 0), later, in_word(word))
        })
    }

    /// The cell with the highest bit of a narrow set, or nowhere.
    pub fn highest(self, set: Set) -> ValueId {
        let code = self.code;
        let bit = set.limbs().iter().enumerate().fold(
            code.value(self.layout.geometry.nowhere()),
            |earlier, (word, &limb)| {
                code.select(code.equal(limb, 0), earlier, code.subtract(word * 64 + 63, code.leading_zeros(limb)))
            },
        );
        code.max(bit, 0)
    }

    /// The first or the last cell of a set, which must be narrow unless that is the one with the lowest bit.
    pub fn end_in_reading_order(self, set: Set, is_last: bool) -> ValueId {
        let Orientation { by_columns, from_bottom, from_right } = self.layout.geometry.orientation;
        let end = |set, is_reversed| if is_reversed == is_last { self.lowest(set) } else { self.highest(set) };
        let row = if by_columns {
            self.outermost_across_lanes(set, from_bottom != is_last)
        } else if from_bottom != from_right {
            self.whole_lanes(self.single(end(set, from_bottom)))
        } else {
            return end(set, from_right);
        };
        end(self.and(set, row), from_right)
    }

    /// In every lane, the lowest or highest place that a narrow set has in any. Spare bits may be set too.
    fn outermost_across_lanes(self, set: Set, is_highest: bool) -> Set {
        let (code, geometry) = (self.code, self.layout.geometry);
        let (length, stride, lanes) = (geometry.lane_length(), geometry.stride, 64 / geometry.stride);
        let merged = set.limbs().iter().fold(code.value(0), |merged, &limb| code.or(merged, limb));
        let leaps = (0..lanes.next_power_of_two().ilog2()).map(|power| stride << power);
        let places = code.and(leaps.fold(merged, |all, by| code.or(all, code.shift_right(all, by))), low_bits(length));
        // The far end stands in for an empty set.
        let place = match is_highest {
            true => code.subtract(63, code.leading_zeros(code.or(places, 1))),
            false => code.trailing_zeros(code.or(places, 1u64 << (length - 1))),
        };
        let line = code.shift_left(self.lane_starts(), place);
        set.limbs().iter().map(|_| line).collect()
    }

    /// The first bit of each lane in a word, on an upright board.
    fn lane_starts(self) -> u64 {
        let stride = self.layout.geometry.stride;
        (0..64 / stride).fold(0, |bits, lane| bits | 1 << (lane * stride))
    }

    /// The set without `lowest`, which must be its lowest cell.
    pub fn without_lowest(self, set: Set, lowest: ValueId) -> Set {
        match set.limbs() {
            &[word] if !self.is_wide() => Set::from_iter([self.code.and(word, self.code.subtract(word, 1))]),
            _ => self.minus(set, self.single(lowest)),
        }
    }

    pub fn single(self, cell: ValueId) -> Set {
        let code = self.code;
        let in_word =
            |word: usize| if word == 0 { code.less(cell, 64) } else { code.equal(code.shift_right(cell, 6), word) };
        let set = match self.is_wide() {
            true => self.wide(Op::WideSingle, &[cell]),
            false => (0..self.layout.geometry.words).map(|word| code.shift_left(in_word(word), cell)).collect(),
        };
        self.noted(set, Formula::Single(cell))
    }

    pub fn has(self, set: Set, cell: ValueId) -> ValueId {
        self.formula(set).map_or_else(|| self.words_have(set, cell), |formula| self.formula_has(&formula, cell))
    }

    pub fn words_have(self, set: Set, cell: ValueId) -> ValueId {
        let code = self.code;
        if let Some(bit) = code.constant(cell)
            && let Some(mask) = self.as_constant(set)
        {
            return code.value(mask.get(bit as usize / 64).map_or(0, |word| word >> (bit as usize % 64) & 1));
        }
        if self.is_wide() {
            return code.pure(Op::WideHas, &[set.limbs[0], cell], Known::TRUTH, false);
        }
        let limbs = set.limbs().iter().enumerate().rev();
        let word =
            limbs.fold(code.value(0), |later, (word, &limb)| code.select(code.less(cell, word * 64 + 64), limb, later));
        code.and(code.shift_right(word, cell), 1)
    }

    /// A set that is known to lie on the board.
    pub fn load(self, address: ValueId, offset: usize) -> Set {
        match self.is_wide() {
            true => Set::from_iter([self.code.ordered(Op::WideLoad(offset), &[address], Known::ANY, true)]),
            false => (0..self.layout.geometry.words)
                .map(|word| self.code.load(address, offset + word, self.known(word)))
                .collect(),
        }
    }

    fn stores(self, offset: usize, set: &Set) -> impl Iterator<Item = (Op, ValueId)> {
        let op = move |word| if self.is_wide() { Op::WideStore(offset) } else { Op::Store(offset + word) };
        (0..).map(op).zip(set.limbs().iter().copied())
    }

    pub fn store(self, address: ValueId, offset: usize, set: Set) {
        for (op, limb) in self.stores(offset, &set) {
            self.code.ordered(op, &[address, limb], Known::ANY, false);
        }
    }

    /// Puts a set in the frame for a kernel that only reads it.
    pub fn store_input(self, offset: usize, set: Set) {
        self.stores(offset, &set).for_each(|(op, limb)| self.code.store_ahead(op, &[self.code.frame(), limb]));
    }

    /// The entry of a table of sets. The index is clamped wherever it is not known to lie within it.
    pub fn look_up(self, table: &[Mask], index: ValueId) -> Set {
        let index = self.code.clamp(index, 0, table.len() as i64 - 1);
        let (code, known, words) = (self.code, self.code.known(index), self.layout.geometry.words);
        let reachable = &table[known.least as usize..=known.most as usize];
        if reachable.iter().all(|entry| *entry == reachable[0]) {
            return self.constant(&reachable[0]);
        }
        let address = code.add(code.table(table.concat()), code.multiply(index, words * 8));
        let known = |word: usize| Known::bits(reachable.iter().fold(0, |ones, entry| ones | entry[word]));
        if self.is_wide() {
            self.load(address, 0)
        } else {
            (0..words).map(|word| code.read(address, word, known(word))).collect()
        }
    }

    /// The whole lanes that a narrow set touches, on an upright board with no holes.
    pub fn whole_lanes(self, set: Set) -> Set {
        let (code, length, stride) = (self.code, self.layout.geometry.lane_length(), self.layout.geometry.stride);
        let lanes = set.limbs().iter().zip(&self.layout.board).map(|(&limb, &all)| {
            let bottom = all & self.lane_starts();
            if length < stride {
                // Any tile carries into the spare bit above its lane.
                let carries = code.and(code.add(limb, all), bottom << length);
                return code.and(code.subtract(carries, code.shift_right(carries, length)), all);
            }
            let (top, below) = (bottom << (length - 1), bottom * low_bits(length - 1));
            let tops = code.and(code.or(code.add(code.and(limb, below), below), limb), top);
            code.and(code.or(tops, code.subtract(tops, code.shift_right(tops, length - 1))), all)
        });
        lanes.collect()
    }
}
