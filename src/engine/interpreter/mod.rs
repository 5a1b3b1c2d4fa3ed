//! The back end that needs no compiling: a loop over a flat list of register instructions.

mod assembler;
mod fence;

pub(super) use fence::{Fence, region};

use std::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use std::sync::atomic::{AtomicU64, Ordering};

use super::program::{Binary, RunEnd};
use crate::bits::{Cpu, Geometry, Kernel};

const VECTOR: usize = Geometry::VECTOR_WORDS;

/// One flat set of operations, so that running an instruction takes one jump.
#[derive(Clone, Copy)]
enum Code {
    Add,
    Subtract,
    Multiply,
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
    Copy,
    Select,
    CountOnes,
    TrailingZeros,
    LeadingZeros,
    Load,
    Store,
    Call,
    WideAnd,
    WideOr,
    WideXor,
    WideAndNot,
    WideCopy,
    WideShift,
    WideSplat,
    WideSingle,
    WideHas,
    WideCount,
    WideAny,
    WideLowest,
    WideLoad,
    WideStore,
    Jump,
    JumpIf,
    JumpUnless,
    Return(RunEnd),
}

/// `to`, `a` and `b` are registers, or 0. `extra` is a third register, an offset or a place in the list.
#[derive(Clone, Copy)]
struct Instruction {
    code: Code,
    to: u32,
    a: u32,
    b: u32,
    extra: i32,
}

pub(super) struct Interpreter {
    instructions: Vec<Instruction>,
    /// The registers as a run finds them, with the constants in place. The first is for the frame's address.
    registers: Vec<u64>,
    wide_words: usize,
    cpu: Cpu,
}

impl Interpreter {
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    /// The registers for one thread.
    pub fn registers(&self) -> Vec<u64> {
        self.registers.clone()
    }

    /// Returns how the run ended, and the instructions it took.
    ///
    /// # Safety
    /// `registers` must come from [`registers`](Self::registers), the program must still be alive, and `frame` must
    /// be a frame for it that holds a valid request.
    pub unsafe fn run(&self, registers: &mut [u64], frame: *mut u64, fence: &Fence) -> (RunEnd, u64) {
        #[cfg(test)]
        super::tests::INTERPRETED.set(true);
        registers[0] = frame.expose_provenance() as u64;
        #[cfg(target_arch = "x86_64")]
        if self.cpu.is_tuned() {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            unsafe fn tuned(interpreter: &Interpreter, registers: *mut u64, fence: &Fence) -> (RunEnd, u64) {
                // SAFETY: as for `run`.
                unsafe { interpreter.execute(registers, fence) }
            }
            // SAFETY: the processor has those features.
            return unsafe { tuned(self, registers.as_mut_ptr(), fence) };
        }
        // SAFETY: the caller's promise.
        unsafe { self.execute(registers.as_mut_ptr(), fence) }
    }

    #[inline(always)]
    unsafe fn execute(&self, registers: *mut u64, fence: &Fence) -> (RunEnd, u64) {
        let (start, words) = (self.instructions.as_ptr(), self.wide_words);
        let (mut next, mut steps) = (start, 0);
        // SAFETY: the assembler made every register and jump lie within its list, every path ends in a return, and
        // the program keeps its own accesses in bounds. A wide result never shares registers with an operand.
        unsafe {
            loop {
                let Instruction { code, to, a, b, extra } = *next;
                (next, steps) = (next.add(1), steps + 1);
                let (to, a, b) = (registers.add(to as usize), registers.add(a as usize), registers.add(b as usize));
                let set = |first: *mut u64| std::slice::from_raw_parts(first, words);
                let memory = |base: *mut u64, offset: i32, words: usize, writes: bool| {
                    let first = with_exposed_provenance_mut::<u64>(*base as usize).wrapping_add(offset as usize);
                    if cfg!(debug_assertions) {
                        fence.check(first, words, writes);
                    }
                    first
                };
                match code {
                    Code::Add => *to = Binary::Add.apply(*a, *b),
                    Code::Subtract => *to = Binary::Subtract.apply(*a, *b),
                    Code::Multiply => *to = Binary::Multiply.apply(*a, *b),
                    Code::Quotient => *to = Binary::Quotient.apply(*a, *b),
                    Code::And => *to = Binary::And.apply(*a, *b),
                    Code::Or => *to = Binary::Or.apply(*a, *b),
                    Code::Xor => *to = Binary::Xor.apply(*a, *b),
                    Code::AndNot => *to = Binary::AndNot.apply(*a, *b),
                    Code::ShiftLeft => *to = Binary::ShiftLeft.apply(*a, *b),
                    Code::ShiftRight => *to = Binary::ShiftRight.apply(*a, *b),
                    Code::Equal => *to = Binary::Equal.apply(*a, *b),
                    Code::Less => *to = Binary::Less.apply(*a, *b),
                    Code::Min => *to = Binary::Min.apply(*a, *b),
                    Code::Max => *to = Binary::Max.apply(*a, *b),
                    Code::Copy => *to = *a,
                    Code::Select => *to = std::hint::select_unpredictable(*a != 0, *b, *registers.add(extra as usize)),
                    Code::CountOnes => *to = (*a).count_ones().into(),
                    Code::TrailingZeros => *to = (*a).trailing_zeros().into(),
                    Code::LeadingZeros => *to = (*a).leading_zeros().into(),
                    Code::Load => *to = *memory(a, extra, 1, false),
                    // As cheap as a plain store, and another thread reads a profile's marks.
                    Code::Store => AtomicU64::from_ptr(memory(a, extra, 1, true)).store(*b, Ordering::Relaxed),
                    Code::Call => {
                        let kernel = with_exposed_provenance::<()>(*registers.add(extra as usize) as usize);
                        // References to all jobs are passed alike.
                        let kernel = std::mem::transmute::<*const (), Kernel<()>>(kernel);
                        *to = kernel(&*with_exposed_provenance(*a as usize), memory(b, 0, 1, true));
                    }
                    Code::WideAnd => combine(Binary::And, to, a, b, words),
                    Code::WideOr => combine(Binary::Or, to, a, b, words),
                    Code::WideXor => combine(Binary::Xor, to, a, b, words),
                    Code::WideAndNot => combine(Binary::AndNot, to, a, b, words),
                    Code::WideCopy => fill(to, words, |word| vector(a, word)),
                    Code::WideShift => {
                        let (source, bits) = (a.offset(-(extra as isize >> 6)), extra & 63);
                        fill(to, words, |word| {
                            let (high, low, mask) =
                                (vector(source, word), vector(source.sub(1), word), vector(b, word));
                            std::array::from_fn(|lane| {
                                (high[lane] << bits | low[lane] >> 1 >> (63 - bits)) & mask[lane]
                            })
                        });
                    }
                    Code::WideSplat => fill(to, words, |_| [*a; VECTOR]),
                    Code::WideSingle => fill(to, words, |word| {
                        std::array::from_fn(|lane| u64::from(*a as usize / 64 == word + lane) << (*a % 64))
                    }),
                    Code::WideHas => *to = set(a).get(*b as usize / 64).map_or(0, |word| word >> (*b % 64) & 1),
                    Code::WideCount => *to = set(a).iter().map(|word| u64::from(word.count_ones())).sum(),
                    Code::WideAny => *to = (set(a).iter().fold(0, |any, word| any | word) != 0).into(),
                    Code::WideLowest => *to = crate::bits::set_bits(set(a)).next().unwrap_or(words * 64) as u64,
                    Code::WideLoad => {
                        let source = memory(a, extra, words, false);
                        fill(to, words, |word| vector(source, word));
                    }
                    Code::WideStore => fill(memory(a, extra, words, true), words, |word| vector(b, word)),
                    Code::JumpIf if *a == 0 => {}
                    Code::JumpUnless if *a != 0 => {}
                    Code::Jump | Code::JumpIf | Code::JumpUnless => next = start.add(extra as usize),
                    Code::Return(exit) => return (exit, steps),
                }
            }
        }
    }
}

/// # Safety
/// There must be a vector's words at `word`.
#[inline(always)]
unsafe fn vector(set: *const u64, word: usize) -> [u64; VECTOR] {
    // SAFETY: the caller's promise.
    unsafe { set.add(word).cast::<[u64; VECTOR]>().read() }
}

/// # Safety
/// There must be `words` words at `set`.
#[inline(always)]
unsafe fn fill(set: *mut u64, words: usize, make: impl Fn(usize) -> [u64; VECTOR]) {
    for index in 0..words / VECTOR {
        // Left to itself, the compiler unrolls this short loop at a cost greater than the loop's.
        let word = std::hint::black_box(index * VECTOR);
        // SAFETY: the caller's promise.
        unsafe { set.add(word).cast::<[u64; VECTOR]>().write(make(word)) };
    }
}

/// # Safety
/// There must be `words` words at each address.
#[inline(always)]
unsafe fn combine(op: Binary, to: *mut u64, a: *const u64, b: *const u64, words: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        fill(to, words, |word| {
            let (a, b) = (vector(a, word), vector(b, word));
            std::array::from_fn(|lane| op.apply(a[lane], b[lane]))
        });
    }
}
