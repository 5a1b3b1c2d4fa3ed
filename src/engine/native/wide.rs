//! Operations on the sets of a wide board. A set is a row of 128-bit vectors, the widest that Cranelift has on every
//! processor. Its scheduler then works through an expression a vector at a time, and spills what does not fit.

use std::collections::HashMap;

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8X16, I64, I64X2};
use cranelift_codegen::ir::{self, Endianness, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind};

use crate::bits::{Cpu, low_bits};
use crate::engine::program::{Binary, Op, Program, ValueId};

pub(super) const VECTOR: ir::Type = I64X2;
const VECTOR_BYTES: i32 = 16;

pub(super) struct WideSets<'a> {
    program: &'a Program,
    vectors: HashMap<ValueId, Vec<ir::Value>>,
    /// The sets that are asked for one cell have a copy in memory.
    copies: HashMap<ValueId, StackSlot>,
    /// One instruction joins two vectors at any byte. On a plain x86-64, Cranelift would call a function that is not there.
    joins_at_bytes: bool,
}

impl<'a> WideSets<'a> {
    pub fn new(program: &'a Program, function: &mut ir::Function, cpu: Cpu) -> Self {
        let mut copies = HashMap::new();
        let values = program.order.iter().flat_map(|block| &program.blocks[block.index()].body);
        for asking in values.map(|value| &program.values[value.index()]).filter(|it| it.op == Op::WideHas) {
            if !matches!(program.values[asking.operands[0].index()].op, Op::WideConstant(_)) {
                let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, program.wide_words as u32 * 8, 4);
                copies.entry(asking.operands[0]).or_insert_with(|| function.create_sized_stack_slot(slot));
            }
        }
        Self {
            program,
            vectors: HashMap::new(),
            copies,
            joins_at_bytes: cpu.is_tuned() || cfg!(target_arch = "aarch64"),
        }
    }

    pub fn vectors_in_a_set(&self) -> usize {
        self.program.wide_words / 2
    }

    pub fn vectors(&self, set: ValueId) -> &[ir::Value] {
        &self.vectors[&set]
    }

    pub fn bind(&mut self, cursor: &mut FuncCursor, set: ValueId, vectors: Vec<ir::Value>) {
        if let Some(&slot) = self.copies.get(&set) {
            let address = cursor.ins().stack_addr(I64, slot, 0);
            store(cursor, &vectors, address, 0);
        }
        self.vectors.insert(set, vectors);
    }

    /// Translates an operation that takes or makes a set, given those of its operands that are words. Gives the result
    /// if that is a word.
    pub fn define(&mut self, cursor: &mut FuncCursor, value: ValueId, words: &[ir::Value]) -> Option<ir::Value> {
        let definition = &self.program.values[value.index()];
        let (set, places) = (|operand: usize| self.vectors(definition.operands[operand]), 0..self.vectors_in_a_set());
        let vectors = match (&definition.op, words) {
            (Op::WideConstant(words), _) => words.chunks(2).map(|pair| constant(cursor, [pair[0], pair[1]])).collect(),
            (Op::WideBinary(op), _) => set(0).iter().zip(set(1)).map(|(&a, &b)| combine(cursor, *op, a, b)).collect(),
            (Op::WideShift(by), _) => {
                let mask = self.constant_words(definition.operands[1]).expect("the mask of a shift is a constant");
                let is_by_bytes = by % if self.joins_at_bytes { 8 } else { 64 } == 0;
                let vector = |place: usize| match [mask[2 * place], mask[2 * place + 1]] {
                    [0, 0] => constant(cursor, [0; 2]),
                    mask => {
                        let moved = match is_by_bytes {
                            true => bytes_at(cursor, set(0), 16 * place as isize - by / 8),
                            false => shifted(cursor, set(0), *by, place, mask[0] | mask[1]),
                        };
                        let mask = constant(cursor, mask);
                        cursor.ins().band(moved, mask)
                    }
                };
                places.map(vector).collect()
            }
            (Op::WideSplat, &[word]) => vec![cursor.ins().splat(VECTOR, word); places.len()],
            (Op::WideSingle, &[cell]) => single(cursor, cell, places.len()),
            (Op::WideLoad(offset), &[address]) => {
                let offset = |place| *offset as i32 * 8 + place as i32 * VECTOR_BYTES;
                places.map(|place| cursor.ins().load(VECTOR, unaligned(), address, offset(place))).collect()
            }
            (Op::WideStore(offset), &[address]) => {
                store(cursor, set(1), address, *offset as i32 * 8);
                return None;
            }
            (Op::WideHas, &[cell]) => return Some(self.has(cursor, definition.operands[0], cell)),
            (Op::WideCount, _) => return Some(count(cursor, set(0))),
            (Op::WideAny, _) => return Some(any(cursor, set(0))),
            (Op::WideLowest, _) => return Some(lowest(cursor, set(0))),
            (op, _) => unreachable!("{op:?} is not an operation on sets"),
        };
        self.bind(cursor, value, vectors);
        None
    }

    fn constant_words(&self, set: ValueId) -> Option<&'a [u64]> {
        if let Op::WideConstant(words) = &self.program.values[set.index()].op { Some(words) } else { None }
    }

    fn has(&self, cursor: &mut FuncCursor, set: ValueId, cell: ir::Value) -> ir::Value {
        // A constant's words live as long as the program.
        let first = match self.constant_words(set) {
            Some(words) => cursor.ins().iconst(I64, words.as_ptr().expose_provenance() as i64),
            None => cursor.ins().stack_addr(I64, self.copies[&set], 0),
        };
        let [zero, nowhere] = [0, self.program.wide_words as i64 * 64].map(|number| cursor.ins().iconst(I64, number));
        let is_somewhere = cursor.ins().icmp(IntCC::UnsignedLessThan, cell, nowhere);
        let bit = cursor.ins().select(is_somewhere, cell, zero);
        let [three, six] = [3, 6].map(|number| cursor.ins().iconst(I64, number));
        let index = cursor.ins().ushr(bit, six);
        let offset = cursor.ins().ishl(index, three);
        let address = cursor.ins().iadd(first, offset);
        let word = cursor.ins().load(I64, MemFlagsData::trusted(), address, 0);
        let (moved, one) = (cursor.ins().ushr(word, bit), cursor.ins().uextend(I64, is_somewhere));
        cursor.ins().band(moved, one)
    }
}

/// Records and work areas are aligned only as words are.
fn unaligned() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

fn store(cursor: &mut FuncCursor, vectors: &[ir::Value], address: ir::Value, offset: i32) {
    for (&vector, place) in vectors.iter().zip(0..) {
        cursor.ins().store(unaligned(), vector, address, offset + place * VECTOR_BYTES);
    }
}

fn constant(cursor: &mut FuncCursor, words: [u64; 2]) -> ir::Value {
    let handle = cursor.func.dfg.constants.insert(words.map(u64::to_le_bytes).concat().into());
    cursor.ins().vconst(VECTOR, handle)
}

fn combine(cursor: &mut FuncCursor, op: Binary, a: ir::Value, b: ir::Value) -> ir::Value {
    match op {
        Binary::And => cursor.ins().band(a, b),
        Binary::Or => cursor.ins().bor(a, b),
        Binary::Xor => cursor.ins().bxor(a, b),
        Binary::AndNot => cursor.ins().band_not(a, b),
        _ => unreachable!("{op:?} is not an operation on sets"),
    }
}

/// The 16 bytes of a set from the byte `first`, with zeros beyond its ends.
fn bytes_at(cursor: &mut FuncCursor, set: &[ir::Value], first: isize) -> ir::Value {
    let mut vector = |place: isize| {
        usize::try_from(place)
            .ok()
            .and_then(|place| set.get(place).copied())
            .unwrap_or_else(|| constant(cursor, [0; 2]))
    };
    let (place, skipped) = (first.div_euclid(16), first.rem_euclid(16) as u8);
    if skipped == 0 {
        return vector(place);
    }
    let halves = [vector(place), vector(place + 1)];
    let order = MemFlagsData::new().with_endianness(Endianness::Little);
    let [low, high] = halves.map(|half| cursor.ins().bitcast(I8X16, order, half));
    let middle = cursor.func.dfg.immediates.push((skipped..skipped + 16).collect::<Vec<u8>>().into());
    let bytes = cursor.ins().shuffle(low, high, middle);
    cursor.ins().bitcast(VECTOR, order, bytes)
}

/// One vector of a set that is moved up by `by` bits, right only in the bits of each word that are `wanted`. Where lanes
/// do not straddle words, those often come from one word alone.
fn shifted(cursor: &mut FuncCursor, set: &[ir::Value], by: isize, place: usize, wanted: u64) -> ir::Value {
    let (first, bits) = (16 * place as isize - 8 * by.div_euclid(64), by.rem_euclid(64));
    let (carried, mut parts) = (low_bits(bits as usize), Vec::new());
    if wanted & !carried != 0 {
        let (words, up) = (bytes_at(cursor, set, first), cursor.ins().iconst(I64, bits as i64));
        parts.push(cursor.ins().ishl(words, up));
    }
    if wanted & carried != 0 {
        let (words, down) = (bytes_at(cursor, set, first - 8), cursor.ins().iconst(I64, 64 - bits as i64));
        parts.push(cursor.ins().ushr(words, down));
    }
    parts.into_iter().reduce(|a, b| cursor.ins().bor(a, b)).expect("some bit is wanted")
}

fn single(cursor: &mut FuncCursor, cell: ir::Value, vectors: usize) -> Vec<ir::Value> {
    let [one, six] = [1, 6].map(|number| cursor.ins().iconst(I64, number));
    let [bit, word] = [cursor.ins().ishl(one, cell), cursor.ins().ushr(cell, six)];
    let [bit, word] = [bit, word].map(|scalar| cursor.ins().splat(VECTOR, scalar));
    let vector = |place: u64| {
        let words = constant(cursor, [2 * place, 2 * place + 1]);
        let is_here = cursor.ins().icmp(IntCC::Equal, word, words);
        cursor.ins().band(is_here, bit)
    };
    (0..vectors as u64).map(vector).collect()
}

fn words_of(cursor: &mut FuncCursor, set: &[ir::Value]) -> Vec<ir::Value> {
    set.iter().flat_map(|&vector| [0, 1].map(|lane| cursor.ins().extractlane(vector, lane))).collect()
}

fn count(cursor: &mut FuncCursor, set: &[ir::Value]) -> ir::Value {
    words_of(cursor, set).into_iter().fold(cursor.ins().iconst(I64, 0), |count, word| {
        let ones = cursor.ins().popcnt(word);
        cursor.ins().iadd(count, ones)
    })
}

fn any(cursor: &mut FuncCursor, set: &[ir::Value]) -> ir::Value {
    let union = set[1..].iter().fold(set[0], |union, &vector| cursor.ins().bor(union, vector));
    let truth = cursor.ins().vany_true(union);
    cursor.ins().uextend(I64, truth)
}

fn lowest(cursor: &mut FuncCursor, set: &[ir::Value]) -> ir::Value {
    let words = words_of(cursor, set);
    let (mut word, mut start) = (words[words.len() - 1], cursor.ins().iconst(I64, (words.len() as i64 - 1) * 64));
    for (index, &earlier) in words.iter().enumerate().rev().skip(1) {
        let own_start = cursor.ins().iconst(I64, index as i64 * 64);
        (word, start) = (cursor.ins().select(earlier, earlier, word), cursor.ins().select(earlier, own_start, start));
    }
    let within = cursor.ins().ctz(word);
    cursor.ins().iadd(start, within)
}
