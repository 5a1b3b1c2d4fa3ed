//! Lays a program out as instructions.

use super::{Code, Instruction, Interpreter};
use crate::bits::Cpu;
use crate::engine::program::{Binary, BlockId, End, Op, Program, ValueId};

struct Assembler<'a> {
    program: &'a Program,
    output: Interpreter,
    /// By value.
    registers: Vec<u32>,
}

impl Assembler<'_> {
    fn allocate(&mut self, wide: bool) -> u32 {
        let first = self.output.registers.len();
        self.output.registers.resize(first + if wide { self.program.wide_words } else { 1 }, 0);
        first as u32
    }

    fn emit(&mut self, code: Code, to: u32, [a, b]: [u32; 2], extra: i32) {
        self.output.instructions.push(Instruction { code, to, a, b, extra });
    }

    fn define(&mut self, value: ValueId) {
        let definition = &self.program.values[value.index()];
        let [a, b, c] =
            [0, 1, 2].map(|index| definition.operands.get(index).map_or(0, |operand| self.registers[operand.index()]));
        let to = match definition.op {
            Op::Frame => 0,
            Op::Assume(..) => a,
            _ => self.allocate(definition.wide),
        };
        self.registers[value.index()] = to;
        let (code, extra) = match &definition.op {
            Op::Frame | Op::Assume(..) | Op::Parameter => return,
            Op::Constant(word) => return self.output.registers[to as usize] = *word,
            Op::WideConstant(words) => return self.output.registers[to as usize..].copy_from_slice(words),
            Op::Binary(op) => (word_code(*op), 0),
            Op::Select => (Code::Select, c as i32),
            Op::CountOnes => (Code::CountOnes, 0),
            Op::TrailingZeros => (Code::TrailingZeros, 0),
            Op::LeadingZeros => (Code::LeadingZeros, 0),
            Op::Read(offset) | Op::Load(offset) => (Code::Load, *offset as i32),
            Op::Store(offset) => (Code::Store, *offset as i32),
            Op::Call(kernel) => {
                self.output.registers.push(*kernel as u64);
                (Code::Call, to as i32 + 1)
            }
            Op::WideBinary(Binary::And) => (Code::WideAnd, 0),
            Op::WideBinary(Binary::Or) => (Code::WideOr, 0),
            Op::WideBinary(Binary::Xor) => (Code::WideXor, 0),
            Op::WideBinary(Binary::AndNot) => (Code::WideAndNot, 0),
            Op::WideBinary(op) => unreachable!("{op:?} is not an operation on sets"),
            Op::WideShift(by) => (Code::WideShift, *by as i32),
            Op::WideSplat => (Code::WideSplat, 0),
            Op::WideSingle => (Code::WideSingle, 0),
            Op::WideHas => (Code::WideHas, 0),
            Op::WideCount => (Code::WideCount, 0),
            Op::WideAny => (Code::WideAny, 0),
            Op::WideLowest => (Code::WideLowest, 0),
            Op::WideLoad(offset) => (Code::WideLoad, *offset as i32),
            Op::WideStore(offset) => (Code::WideStore, *offset as i32),
        };
        self.emit(code, to, [a, b], extra);
    }

    /// Gives the target's parameters their arguments, as if all at once.
    fn pass(&mut self, target: BlockId, arguments: &[ValueId]) {
        let parameters = &self.program.blocks[target.index()].parameters;
        let targets: Vec<u32> = parameters.iter().map(|parameter| self.registers[parameter.index()]).collect();
        let mut copies = Vec::new();
        for ((parameter, &to), argument) in parameters.iter().zip(&targets).zip(arguments) {
            let (wide, mut from) = (self.program.values[parameter.index()].wide, self.registers[argument.index()]);
            let code = if wide { Code::WideCopy } else { Code::Copy };
            if from != to {
                if targets.contains(&from) {
                    let aside = self.allocate(wide);
                    self.emit(code, aside, [std::mem::replace(&mut from, aside), 0], 0);
                }
                copies.push((code, to, from));
            }
        }
        copies.into_iter().for_each(|(code, to, from)| self.emit(code, to, [from, 0], 0));
    }

    /// Jumps name blocks until every block has its place.
    fn end(&mut self, end: &End, next: Option<BlockId>) {
        let target = match *end {
            End::Return(exit) => return self.emit(Code::Return(exit), 0, [0, 0], 0),
            End::Jump(target, ref arguments) => {
                self.pass(target, arguments);
                target
            }
            End::Branch(condition, yes, no) => {
                let (code, taken, other) =
                    if next == Some(yes) { (Code::JumpUnless, no, yes) } else { (Code::JumpIf, yes, no) };
                self.emit(code, 0, [self.registers[condition.index()], 0], taken.0 as i32);
                other
            }
        };
        if next != Some(target) {
            self.emit(Code::Jump, 0, [0, 0], target.0 as i32);
        }
    }
}

fn word_code(op: Binary) -> Code {
    match op {
        Binary::Add => Code::Add,
        Binary::Subtract => Code::Subtract,
        Binary::Multiply => Code::Multiply,
        Binary::Quotient => Code::Quotient,
        Binary::And => Code::And,
        Binary::Or => Code::Or,
        Binary::Xor => Code::Xor,
        Binary::AndNot => Code::AndNot,
        Binary::ShiftLeft => Code::ShiftLeft,
        Binary::ShiftRight => Code::ShiftRight,
        Binary::Equal => Code::Equal,
        Binary::Less => Code::Less,
        Binary::Min => Code::Min,
        Binary::Max => Code::Max,
    }
}

impl Interpreter {
    pub fn new(program: &Program, cpu: Cpu) -> Self {
        // A wide shift reads up to a set's length on either side of its operand, and masks away what it finds there.
        let margin = program.wide_words + 1;
        let output = Self { instructions: Vec::new(), registers: vec![0; margin], wide_words: program.wide_words, cpu };
        let mut assembler = Assembler { program, output, registers: vec![0; program.values.len()] };
        let blocks = || program.order.iter().map(|id| &program.blocks[id.index()]);
        blocks().flat_map(|block| &block.parameters).for_each(|&parameter| assembler.define(parameter));
        let mut starts = vec![0; program.blocks.len()];
        for (place, block) in blocks().enumerate() {
            starts[program.order[place].index()] = assembler.output.instructions.len() as i32;
            block.body.iter().for_each(|&value| assembler.define(value));
            assembler.end(&block.end, program.order.get(place + 1).copied());
        }
        let mut output = assembler.output;
        output.registers.extend(vec![0; margin]);
        for jump in
            output.instructions.iter_mut().filter(|it| matches!(it.code, Code::Jump | Code::JumpIf | Code::JumpUnless))
        {
            jump.extra = starts[jump.extra as usize];
        }
        output
    }
}
