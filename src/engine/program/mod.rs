//! The lowered program: word operations in static single assignment form, which both back ends run.
//!
//! A program is trusted like machine code: it reads and writes through raw addresses. The lowering keeps every
//! access within the frame, the nodes it was given, or the tables that the program owns.

mod arithmetic;
mod builder;
mod cleanup;
mod provenance;

pub(super) use arithmetic::Known;
pub(super) use builder::Builder;
pub(super) use provenance::{Provenance, SiteId};

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::cliff::CliffSite;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ValueId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BlockId(pub u32);

impl ValueId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Comparisons are signed and give 0 or 1; shifts count modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds toward zero. The divisor is never zero.
    Quotient,
    And,
    Or,
    Xor,
    AndNot,
    ShiftLeft,
    ShiftRight,
    Equal,
    Less,
    Min,
    Max,
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Quotient => (a as i64).checked_div(b as i64).unwrap_or(0) as u64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::Equal => u64::from(a == b),
            Self::Less => u64::from((a as i64) < b as i64),
            Self::Min => (a as i64).min(b as i64) as u64,
            Self::Max => (a as i64).max(b as i64) as u64,
        }
    }
}

/// Offsets are in words from the address in the first operand. A wide value is a whole set of a wide board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(u64),
    /// The address of the frame.
    Frame,
    Parameter,
    Binary(Binary),
    Select,
    /// Its operand, known from here on to lie in this range.
    Assume(i64, i64),
    CountOnes,
    TrailingZeros,
    LeadingZeros,
    /// From memory that does not change while the program runs.
    Read(usize),
    Load(usize),
    Store(usize),
    /// The kernel at this address, given a job and a work area.
    Call(usize),

    WideConstant(Arc<[u64]>),
    WideBinary(Binary),
    /// Moves the first operand up by so many bits, and masks it with the second.
    WideShift(isize),
    /// A word, repeated.
    WideSplat,
    WideSingle,
    WideHas,
    WideCount,
    WideAny,
    WideLowest,
    WideLoad(usize),
    WideStore(usize),
}

impl Op {
    pub fn has_effect(&self) -> bool {
        matches!(self, Self::Store(_) | Self::WideStore(_) | Self::Call(_))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub op: Op,
    pub operands: Vec<ValueId>,
    pub wide: bool,
    pub site: SiteId,
}

impl Definition {
    pub fn takes_time(&self) -> bool {
        !self.operands.is_empty() && !matches!(self.op, Op::Assume(..))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub parameters: Vec<ValueId>,
    pub body: Vec<ValueId>,
    pub end: End,
}

#[derive(Clone, Debug)]
pub(super) enum End {
    Jump(BlockId, Vec<ValueId>),
    /// To the first block unless the value is zero. Neither takes parameters.
    Branch(ValueId, BlockId, BlockId),
    Return(RunEnd),
}

impl Default for End {
    fn default() -> Self {
        Self::Return(RunEnd::Declined)
    }
}

/// How a run of a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(super) enum RunEnd {
    Done,
    /// There was no room for another child.
    Full,
    /// An error, a very long loop or something rare: the reference evaluator must expand this state.
    Declined,
    Stopped,
}

#[derive(Clone)]
pub(super) struct Program {
    pub values: Vec<Definition>,
    pub blocks: Vec<Block>,
    /// The reachable blocks, each after those that dominate it.
    pub order: Vec<BlockId>,
    pub frame_words: usize,
    /// The words of a wide value, or 0 if there are none.
    pub wide_words: usize,
    /// Where its tables lie, in order.
    pub tables: Vec<Range<usize>>,
    pub provenance: Provenance,
    /// Tables and jobs whose addresses the program holds.
    _owned: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Program {
    /// Those that it can come to, each with its block.
    pub fn cliffs(&self) -> Vec<(CliffSite, BlockId)> {
        let cliffs = self.provenance.cliffs.iter().copied();
        cliffs.filter(|(site, block)| !site.penalty.declines() || self.order.contains(block)).collect()
    }

    /// Adds to `body` an operation on words that no line asks for.
    pub fn define(&mut self, body: &mut Vec<ValueId>, op: Op, operands: &[ValueId]) -> ValueId {
        let value = ValueId(self.values.len() as u32);
        self.values.push(Definition { op, operands: operands.to_vec(), wide: false, site: SiteId::default() });
        body.push(value);
        value
    }
}

/// The words at the start of the frame, through which a program is given its request and reports on it.
pub(super) mod frame {
    /// The address of the record to expand.
    pub const NODE: usize = 0;
    /// The address of the parent's record, or of the node's own.
    pub const PARENT: usize = 1;
    pub const BUDGET: usize = 2;
    pub const COMMUTE: usize = 3;
    /// The address of the next child's record.
    pub const CURSOR: usize = 4;
    /// The last address at which a record fits.
    pub const LIMIT: usize = 5;
    // The report's numbers lie apart. Neighbours would be copied by one wide load, which must wait for both stores.
    pub const GENERATED: usize = 6;
    pub const COMMUTED: usize = 7;
    pub const REJECTED: usize = 8;
    /// The rank of the first `restrict` hint that has picked a move.
    pub const PICKED: usize = 9;
    pub const UNDO: usize = 10;
    /// Rounds of outer loops until the next look at the clock.
    pub const FUEL: usize = 11;
    pub const FINISH: usize = 12;
    /// The address of the `Stop`.
    pub const STOP: usize = 13;
    /// In a rollout, the number of the move to make, or -1 to offer them all.
    pub const WANTED: usize = 14;
    /// The moves passed so far in looking for it.
    pub const OFFERED: usize = 15;
    /// A counter for each hint of the script.
    pub const CUTS: usize = 16;
}
