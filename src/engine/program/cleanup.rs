//! Removes what a program does not need, and puts its blocks in order.

use super::{BlockId, End, Program, ValueId};

pub(super) fn run(program: &mut Program) {
    // Dropping values empties blocks, and skipping those makes branches, and so their conditions, needless.
    for _ in 0..2 {
        order_blocks(program);
        drop_unused_values(program);
        skip_empty_blocks(program);
    }
    order_blocks(program);
}

/// Reverse postorder, with a branch's earlier-made side first where there is a choice.
fn order_blocks(program: &mut Program) {
    let mut seen = vec![false; program.blocks.len()];
    let mut stack = vec![(BlockId(0), false)];
    program.order.clear();
    while let Some((block, finished)) = stack.pop() {
        if finished {
            program.order.push(block);
        } else if !std::mem::replace(&mut seen[block.index()], true) {
            stack.push((block, true));
            match program.blocks[block.index()].end {
                End::Jump(target, _) => stack.push((target, false)),
                End::Branch(_, a, b) if a.0 < b.0 => stack.extend([(a, false), (b, false)]),
                End::Branch(_, a, b) => stack.extend([(b, false), (a, false)]),
                End::Return(_) => {}
            }
        }
    }
    program.order.reverse();
}

fn drop_unused_values(program: &mut Program) {
    let mut arguments: Vec<Vec<ValueId>> = vec![Vec::new(); program.values.len()];
    let mut pending = Vec::new();
    for block in program.order.iter().map(|block| &program.blocks[block.index()]) {
        pending.extend(block.body.iter().filter(|value| program.values[value.index()].op.has_effect()));
        match &block.end {
            End::Jump(target, passed) => {
                for (parameter, &argument) in program.blocks[target.index()].parameters.iter().zip(passed) {
                    arguments[parameter.index()].push(argument);
                }
            }
            End::Branch(condition, ..) => pending.push(*condition),
            End::Return(_) => {}
        }
    }
    let mut used = vec![false; program.values.len()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut used[value.index()], true) {
            pending.extend(program.values[value.index()].operands.iter().chain(&arguments[value.index()]));
        }
    }
    for block in &program.order {
        if let End::Jump(target, passed) = &program.blocks[block.index()].end {
            let pairs = passed.iter().zip(&program.blocks[target.index()].parameters);
            let passed = pairs.filter(|(_, parameter)| used[parameter.index()]).map(|(&argument, _)| argument);
            program.blocks[block.index()].end = End::Jump(*target, passed.collect());
        }
    }
    for block in &mut program.blocks {
        block.parameters.retain(|value| used[value.index()]);
        block.body.retain(|value| used[value.index()]);
    }
}

fn skip_empty_blocks(program: &mut Program) {
    // Going backwards, a forward jump's target has already been shortened.
    for &id in program.order.iter().rev() {
        let through = |target: BlockId| {
            let block = &program.blocks[target.index()];
            match &block.end {
                End::Jump(next, passed)
                    if block.body.is_empty() && block.parameters.is_empty() && passed.is_empty() =>
                {
                    *next
                }
                _ => target,
            }
        };
        let end = match &program.blocks[id.index()].end {
            End::Jump(target, passed) => End::Jump(through(*target), passed.clone()),
            End::Branch(_, a, b) if through(*a) == through(*b) => End::Jump(through(*a), Vec::new()),
            End::Branch(condition, a, b) => End::Branch(*condition, through(*a), through(*b)),
            End::Return(exit) => End::Return(*exit),
        };
        program.blocks[id.index()].end = end;
    }
}
