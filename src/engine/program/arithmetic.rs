//! Word operations, folded and simplified by what is known of their operands.

use super::{Binary, Builder, Op, ValueId};
use crate::bits::low_bits;

/// What is known of a word: its range as a signed number, and the bits that may be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) struct Known {
    pub least: i64,
    pub most: i64,
    pub ones: u64,
}

impl Known {
    pub const ANY: Self = Self { least: i64::MIN, most: i64::MAX, ones: u64::MAX };
    pub const TRUTH: Self = Self { least: 0, most: 1, ones: 1 };

    pub fn range(least: i64, most: i64) -> Self {
        let ones = match least {
            _ if least == most => least as u64,
            0.. => low_bits(64 - most.leading_zeros() as usize),
            _ => u64::MAX,
        };
        Self { least, most, ones }
    }

    pub fn up_to(most: usize) -> Self {
        Self::range(0, most as i64)
    }

    pub fn bits(ones: u64) -> Self {
        if (ones as i64) < 0 { Self { ones, ..Self::ANY } } else { Self { least: 0, most: ones as i64, ones } }
    }

    /// The smallest range that holds all of these, or anything if one would wrap.
    pub fn spanning(ends: impl IntoIterator<Item = i128>) -> Self {
        let (least, most) =
            ends.into_iter().fold((i128::MAX, i128::MIN), |(least, most), end| (least.min(end), most.max(end)));
        match (i64::try_from(least), i64::try_from(most)) {
            (Ok(least), Ok(most)) => Self::range(least, most),
            _ => Self::ANY,
        }
    }

    pub fn either(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most), ones: self.ones | other.ones }
    }

    pub fn constant(self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn ends(self) -> [i128; 2] {
        [self.least.into(), self.most.into()]
    }

    fn after(op: Binary, a: Self, b: Self) -> Self {
        let corners = |apply: fn(i128, i128) -> i128| {
            Self::spanning(a.ends().into_iter().flat_map(|a| b.ends().map(|b| apply(a, b))))
        };
        let truth = |surely: bool, surely_not: bool| Self::range(surely.into(), (!surely_not).into());
        match (op, b.constant()) {
            (Binary::Add, _) => corners(|a, b| a + b),
            (Binary::Subtract, _) => corners(|a, b| a - b),
            (Binary::Multiply, _) => corners(|a, b| a * b),
            (Binary::Quotient, _) if b.least > 0 => corners(|a, b| a / b),
            (Binary::Quotient, _) => Self::spanning(a.ends().into_iter().flat_map(|end| [end, -end])),
            (Binary::Min, _) => corners(i128::min),
            (Binary::Max, _) => corners(i128::max),
            (Binary::And, _) => Self::bits(a.ones & b.ones),
            (Binary::Or | Binary::Xor, _) => Self::bits(a.ones | b.ones),
            (Binary::AndNot, _) => Self::bits(a.ones),
            (Binary::ShiftLeft, Some(by @ 0..32)) if a.ones >> 31 == 0 => {
                Self { least: a.least << by, most: a.most << by, ones: a.ones << by }
            }
            (Binary::ShiftLeft | Binary::ShiftRight, Some(by)) => Self::bits(op.apply(a.ones, by as u64)),
            (Binary::ShiftLeft, None) => Self::bits(a.ones | a.ones.wrapping_neg()),
            (Binary::ShiftRight, None) => Self::bits(low_bits(64 - a.ones.leading_zeros() as usize)),
            (Binary::Equal, _) => truth(false, a.most < b.least || b.most < a.least),
            (Binary::Less, _) => truth(a.most < b.least, a.least >= b.most),
        }
    }
}

/// A value, or a number to be made one.
pub(in crate::engine) trait Operand: Copy {
    fn value(self, code: &Builder) -> ValueId;
}

impl Operand for ValueId {
    fn value(self, _: &Builder) -> ValueId {
        self
    }
}

macro_rules! number_operands {
    ($($number:ty),*) => {$(
        impl Operand for $number {
            fn value(self, code: &Builder) -> ValueId {
                code.pure(Op::Constant(self as u64), &[], Known::range(self as i64, self as i64), false)
            }
        }
    )*};
}
number_operands!(bool, i32, i64, u64, usize);

macro_rules! binary_methods {
    ($($method:ident $op:ident),*) => {$(
        pub fn $method(&self, a: impl Operand, b: impl Operand) -> ValueId {
            self.binary(Binary::$op, a.value(self), b.value(self))
        }
    )*};
}

impl Builder {
    binary_methods!(
        add Add, subtract Subtract, multiply Multiply, quotient Quotient, and And, or Or, xor Xor,
        shift_left ShiftLeft, shift_right ShiftRight, equal Equal, less Less, min Min, max Max
    );

    pub fn value(&self, operand: impl Operand) -> ValueId {
        operand.value(self)
    }

    pub fn constant(&self, value: ValueId) -> Option<i64> {
        self.known(value).constant()
    }

    pub fn not(&self, truth: ValueId) -> ValueId {
        match self.without_negation(truth) {
            (plain, true) => plain,
            (plain, false) => self.xor(plain, 1),
        }
    }

    pub fn is_nonzero(&self, word: ValueId) -> ValueId {
        if self.known(word).ones <= 1 { word } else { self.not(self.equal(word, 0)) }
    }

    pub fn is_outside(&self, value: ValueId, least: i64, most: impl Operand) -> ValueId {
        self.or(self.less(value, least), self.less(most, value))
    }

    pub fn clamp(&self, value: ValueId, least: i64, most: i64) -> ValueId {
        self.min(self.max(value, least), most)
    }

    /// The truth value that this one is or negates, and whether it negates it.
    pub(super) fn without_negation(&self, truth: ValueId) -> (ValueId, bool) {
        match self.with_constant(Binary::Xor, truth) {
            Some((plain, 1)) => (self.decided(plain), true),
            _ => (self.decided(truth), false),
        }
    }

    /// The operands, if `value` is this operation with a constant on the right.
    pub fn with_constant(&self, op: Binary, value: ValueId) -> Option<(ValueId, i64)> {
        let definition = self.definition(value);
        (definition.op == Op::Binary(op))
            .then(|| Some((definition.operands[0], self.constant(definition.operands[1])?)))?
    }

    pub fn binary(&self, op: Binary, a: ValueId, b: ValueId) -> ValueId {
        use Binary::{
            Add, And, AndNot, Equal, Less, Max, Min, Multiply, Or, Quotient, ShiftLeft, ShiftRight, Subtract, Xor,
        };
        let rank = |value| (self.constant(value).is_some(), value);
        let commutes = matches!(op, Add | Multiply | And | Or | Xor | Equal | Min | Max);
        let (a, b) = if commutes && rank(a) > rank(b) { (b, a) } else { (a, b) };
        let (left, right) = (self.known(a), self.known(b));
        match (op, left.constant(), right.constant()) {
            (_, Some(a), Some(b)) => return self.value(op.apply(a as u64, b as u64)),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0)) | (Multiply | Quotient, _, Some(1)) => {
                return a;
            }
            (Quotient, _, Some(divisor @ 2..)) if left.least >= 0 && divisor.count_ones() == 1 => {
                return self.shift_right(a, divisor.ilog2() as usize);
            }
            (And, _, Some(mask)) if left.ones & !(mask as u64) == 0 => return a,
            (Or, _, Some(mask)) if left.ones & !(mask as u64) == 0 => return b,
            (AndNot, _, _) if left.ones & right.ones == 0 => return a,
            (AndNot, _, Some(mask)) => return self.and(a, !mask),
            (And | Or | Min | Max, _, _) if a == b => return a,
            (Xor | AndNot | Subtract | Less, _, _) if a == b => return self.value(0),
            (Equal, _, _) if a == b => return self.value(1),
            (Min, _, _) if left.most <= right.least => return a,
            (Min, _, _) if right.most <= left.least => return b,
            (Max, _, _) if left.most <= right.least => return b,
            (Max, _, _) if right.most <= left.least => return a,
            (And | AndNot, _, None) => {
                if let Some((unmasked, _)) =
                    self.with_constant(And, b).filter(|&(_, mask)| left.ones & !(mask as u64) == 0)
                {
                    return self.binary(op, a, unmasked);
                }
            }
            (And | Add, _, Some(outer)) => {
                if let Some((inner, constant)) = self.with_constant(op, a) {
                    return self.binary(op, inner, self.value(op.apply(constant as u64, outer as u64)));
                }
            }
            _ => {}
        }
        self.pure(Op::Binary(op), &[a, b], Known::after(op, left, right), false)
    }

    pub fn select(&self, condition: ValueId, yes: impl Operand, no: impl Operand) -> ValueId {
        let (condition, negated) = self.without_negation(condition);
        let (yes, no) = if negated { (no.value(self), yes.value(self)) } else { (yes.value(self), no.value(self)) };
        let known = self.known(yes).either(self.known(no));
        match (self.constant(condition), self.constant(yes), self.constant(no)) {
            (Some(0), _, _) => no,
            (Some(_), _, _) => yes,
            _ if yes == no => yes,
            (_, _, Some(0)) if known.ones == 1 => self.and(condition, yes),
            (_, Some(0), _) if known.ones == 1 => self.and(self.not(condition), no),
            (_, Some(1), _) if known.ones == 1 => self.or(condition, no),
            _ => self.pure(Op::Select, &[condition, yes, no], known, false),
        }
    }

    /// The value, which the code above has made sure lies in this range.
    pub fn assume(&self, value: ValueId, least: i64, most: i64) -> ValueId {
        let known = self.known(value);
        let (least, most) = (least.max(known.least), most.min(known.most));
        match (least, most) == (known.least, known.most) {
            true => value,
            // An empty range means that this code is never reached.
            false => self.pure(Op::Assume(least, most), &[value], Known::range(least.min(most), most), false),
        }
    }

    pub fn count_ones(&self, word: ValueId) -> ValueId {
        self.count(Op::CountOnes, word, u64::count_ones, self.known(word).ones.count_ones())
    }

    pub fn trailing_zeros(&self, word: ValueId) -> ValueId {
        self.count(Op::TrailingZeros, word, u64::trailing_zeros, 64)
    }

    pub fn leading_zeros(&self, word: ValueId) -> ValueId {
        self.count(Op::LeadingZeros, word, u64::leading_zeros, 64)
    }

    fn count(&self, op: Op, word: ValueId, fold: fn(u64) -> u32, most: u32) -> ValueId {
        match self.constant(word) {
            Some(word) => self.value(fold(word as u64) as usize),
            None => self.pure(op, &[word], Known::up_to(most as usize), false),
        }
    }
}
