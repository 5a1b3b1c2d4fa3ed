//! A program as a function in Cranelift's own form.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, BlockArg, InstBuilder, MemFlagsData, Signature};
use cranelift_codegen::isa::CallConv;

use super::wide::{VECTOR, WideSets};
use crate::bits::Cpu;
use crate::engine::program::{Binary, BlockId, End, Op, Program, RunEnd, ValueId};

/// Larger programs take so long to compile that a time limit would be overrun.
const MOST_VALUES: usize = 40_000;

/// Why the program is better left to the interpreter, if it is.
pub(super) fn obstacle(program: &Program) -> Option<&'static str> {
    let values = program.order.iter().flat_map(|block| &program.blocks[block.index()].body);
    let weight = |value: &ValueId| if is_on_sets(program, *value) { program.wide_words / 2 } else { 1 };
    let size: usize = values.map(weight).sum();
    (size > MOST_VALUES).then_some("the script would take too long to compile")
}

/// Whether an operation takes or makes a set of a wide board.
fn is_on_sets(program: &Program, value: ValueId) -> bool {
    program.values[value.index()].operands.iter().chain([&value]).any(|value| program.values[value.index()].wide)
}

pub(super) fn translate(program: &Program, call_conv: CallConv, cpu: Cpu) -> ir::Function {
    let word = AbiParam::new(I64);
    let signature = |parameters| Signature { params: vec![word; parameters], returns: vec![word], call_conv };
    let mut function = ir::Function::with_name_signature(Default::default(), signature(1));
    let kernel = function.import_signature(signature(2));
    let (mut blocks, values) = (vec![None; program.blocks.len()], vec![None; program.values.len()]);
    for id in &program.order {
        let (block, source) = (function.dfg.make_block(), &program.blocks[id.index()]);
        function.layout.append_block(block);
        if matches!(source.end, End::Return(exit) if exit != RunEnd::Done) && id.0 != 0 {
            function.layout.set_cold(block);
        }
        blocks[id.index()] = Some(block);
    }
    let block = |id: &BlockId| blocks[id.index()].expect("only reachable blocks are jumped to");
    let frame = function.dfg.append_block_param(block(&program.order[0]), I64);
    let sets = WideSets::new(program, &mut function, cpu);
    let mut translator = Translator { cursor: FuncCursor::new(&mut function), program, values, sets, frame, kernel };
    for id in &program.order {
        let source = &program.blocks[id.index()];
        translator.cursor.goto_bottom(block(id));
        source.parameters.iter().for_each(|&parameter| translator.add_parameter(block(id), parameter));
        for &value in &source.body {
            translator.values[value.index()] = translator.define(value);
        }
        match &source.end {
            End::Jump(target, arguments) => {
                let arguments: Vec<BlockArg> =
                    arguments.iter().flat_map(|&argument| translator.parts(argument)).map(Into::into).collect();
                translator.cursor.ins().jump(block(target), &arguments);
            }
            End::Branch(condition, yes, no) => {
                let condition = translator.value(*condition);
                translator.cursor.ins().brif(condition, block(yes), &[], block(no), &[]);
            }
            End::Return(exit) => {
                let exit = translator.cursor.ins().iconst(I64, *exit as i64);
                translator.cursor.ins().return_(&[exit]);
            }
        }
    }
    function
}

struct Translator<'a> {
    cursor: FuncCursor<'a>,
    program: &'a Program,
    values: Vec<Option<ir::Value>>,
    sets: WideSets<'a>,
    frame: ir::Value,
    kernel: ir::SigRef,
}

impl Translator<'_> {
    fn value(&self, value: ValueId) -> ir::Value {
        self.values[value.index()].expect("a value is defined before it is used")
    }

    /// A word, or the vectors of a set.
    fn parts(&self, value: ValueId) -> Vec<ir::Value> {
        if self.program.values[value.index()].wide {
            self.sets.vectors(value).to_vec()
        } else {
            vec![self.value(value)]
        }
    }

    fn add_parameter(&mut self, block: ir::Block, parameter: ValueId) {
        let mut add = |ty| self.cursor.func.dfg.append_block_param(block, ty);
        if self.program.values[parameter.index()].wide {
            let vectors = (0..self.sets.vectors_in_a_set()).map(|_| add(VECTOR)).collect();
            self.sets.bind(&mut self.cursor, parameter, vectors);
        } else {
            self.values[parameter.index()] = Some(add(I64));
        }
    }

    fn define(&mut self, value: ValueId) -> Option<ir::Value> {
        let definition = &self.program.values[value.index()];
        let words = definition.operands.iter().filter(|operand| !self.program.values[operand.index()].wide);
        let operands: Vec<_> = words.map(|&operand| self.value(operand)).collect();
        let cursor = &mut self.cursor;
        if is_on_sets(self.program, value) {
            return self.sets.define(cursor, value, &operands);
        }
        Some(match (&definition.op, &operands[..]) {
            (Op::Constant(word), _) => cursor.ins().iconst(I64, *word as i64),
            (Op::Frame, _) => self.frame,
            (Op::Assume(..), &[same]) => same,
            (Op::Binary(op), &[a, b]) => self.binary(*op, a, b),
            (Op::Select, &[condition, yes, no]) => cursor.ins().select(condition, yes, no),
            (Op::CountOnes, &[word]) => cursor.ins().popcnt(word),
            (Op::TrailingZeros, &[word]) => cursor.ins().ctz(word),
            (Op::LeadingZeros, &[word]) => cursor.ins().clz(word),
            (Op::Read(offset) | Op::Load(offset), &[address]) => {
                cursor.ins().load(I64, MemFlagsData::trusted(), address, *offset as i32 * 8)
            }
            (Op::Store(offset), &[address, word]) => {
                cursor.ins().store(MemFlagsData::trusted(), word, address, *offset as i32 * 8);
                return None;
            }
            (Op::Call(kernel), arguments) => {
                let address = cursor.ins().iconst(I64, *kernel as i64);
                let call = cursor.ins().call_indirect(self.kernel, address, arguments);
                cursor.func.dfg.first_result(call)
            }
            (op, _) => unreachable!("{op:?} is not an operation on words"),
        })
    }

    fn binary(&mut self, op: Binary, a: ir::Value, b: ir::Value) -> ir::Value {
        let insert = self.cursor.ins();
        match op {
            Binary::Add => insert.iadd(a, b),
            Binary::Subtract => insert.isub(a, b),
            Binary::Multiply => insert.imul(a, b),
            Binary::Quotient => insert.sdiv(a, b),
            Binary::And => insert.band(a, b),
            Binary::Or => insert.bor(a, b),
            Binary::Xor => insert.bxor(a, b),
            Binary::AndNot => insert.band_not(a, b),
            Binary::ShiftLeft => insert.ishl(a, b),
            Binary::ShiftRight => insert.ushr(a, b),
            Binary::Min => insert.smin(a, b),
            Binary::Max => insert.smax(a, b),
            Binary::Equal | Binary::Less => {
                let truth = insert.icmp(if op == Binary::Equal { IntCC::Equal } else { IntCC::SignedLessThan }, a, b);
                self.cursor.ins().uextend(I64, truth)
            }
        }
    }
}
