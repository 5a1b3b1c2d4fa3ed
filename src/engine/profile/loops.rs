//! The loops that go from cell to cell, which the lowering could not turn into work on whole sets.

use std::collections::HashMap;

use crate::diagnostic::Span;
use crate::engine::analysis::Analysis;
use crate::engine::cliff::Cliff;
use crate::engine::program::{BlockId, End, Program};
use crate::ir::{Builtin, Expr, ExprKind, Fold, Generator, Hint, Part, Script, Statement, StatementKind};

/// The outermost of them, each with a block that runs if it does. A move's choices are not among them: it has to make
/// those one by one.
pub(super) fn cell_by_cell(program: &Program, analysis: Analysis<'_>) -> Vec<(Cliff, Span, BlockId)> {
    let (script, headers) = (analysis.script, headers(program));
    let rules = script.rules.iter().map(|rule| &rule.body[..]);
    let blocks = rules.chain(script.functions.iter().map(|function| &function.body[..])).map(Part::Block);
    let endings = [&script.goal, &script.loss, &script.bonus].into_iter().flatten();
    let mut found = Vec::<(Cliff, Span, BlockId)>::new();
    for root in blocks.chain(endings.chain(script.hints.iter().filter_map(Hint::expr)).map(Part::Expr)) {
        root.walk_written(&mut |part| {
            let Some((span, generator)) = as_loop(part) else { return };
            let block = match generator {
                _ if found.iter().any(|(_, outer, _)| outer.start <= span.start && span.end <= outer.end) => None,
                Some(Generator::Cells(_)) => headers.get(&span).copied().filter(|_| !only_looks_up(analysis, part)),
                // These may have been written out.
                Some(Generator::Range(..)) | None => touches_cells(analysis, part).then_some(program.order[0]),
                Some(_) => None,
            };
            let cliff = if moves_tiles(script, part) { Cliff::MovedOneByOne } else { Cliff::CellByCell };
            found.extend(block.map(|block| (cliff, span, block)));
        });
    }
    found
}

/// The first block of each loop that the program still has.
fn headers(program: &Program) -> HashMap<Span, BlockId> {
    let places: HashMap<_, _> = program.order.iter().zip(0..).collect();
    let header = |id: &BlockId| {
        let End::Jump(header, _) = program.blocks[id.index()].end else { return None };
        let carried = program.blocks[header.index()].parameters.first().filter(|_| places[&header] <= places[id])?;
        Some((program.provenance.spans(program.values[carried.index()].site).next()?, header))
    };
    program.order.iter().filter_map(header).collect()
}

fn as_loop(part: Part<'_>) -> Option<(Span, Option<&Generator>)> {
    match part {
        Part::Statement(Statement { kind: StatementKind::For(_, generator, _), span }) => {
            Some((*span, Some(generator)))
        }
        Part::Statement(Statement { kind: StatementKind::While(..) | StatementKind::Settle(_), span }) => {
            Some((*span, None))
        }
        Part::Expr(Expr { kind: ExprKind::Aggregate(fold), span, .. }) => Some((*span, Some(&fold.generator))),
        _ => None,
    }
}

/// Whether `test` holds for some of the code, which includes what it calls but no loop.
pub(super) fn any_outside_loops<'a>(script: &'a Script, code: Part<'a>, test: impl Fn(Part<'a>) -> bool) -> bool {
    let mut found = false;
    code.walk(script, &mut |part| {
        found |= test(part);
        as_loop(part).is_none()
    });
    found
}

/// Whether the loop, or one that is written within it, reads or changes single cells of the state.
fn touches_cells<'a>(analysis: Analysis<'a>, whole: Part<'a>) -> bool {
    let is_one_cell = |part| match part {
        Part::Expr(expr) => match expr.applied() {
            Some((Builtin::At(_), _)) => analysis.is_state(part),
            Some((Builtin::Contains, [set, _])) => analysis.reads_state(Part::Expr(set)),
            _ => false,
        },
        Part::Statement(Statement { kind: StatementKind::Put { cells, .. }, .. }) => cells.applies(Builtin::Single),
        _ => matches!(part, Part::Statement(Statement { kind: StatementKind::Exchange { .. }, .. })),
    };
    let mut found = false;
    whole.walk_written(&mut |part| found = found || any_outside_loops(analysis.script, part, is_one_cell));
    found
}

/// A sum with a look-up in a table for each cell is as quick as it can be.
fn only_looks_up<'a>(analysis: Analysis<'a>, part: Part<'a>) -> bool {
    matches!(part, Part::Expr(Expr { kind: ExprKind::Aggregate(sum), .. })
        if sum.fold == Fold::Sum && sum.filter.is_none() && !analysis.reads_state(Part::Expr(&sum.body))
            && analysis.free_locals(Part::Expr(&sum.body)).len() <= 1)
}

fn moves_tiles<'a>(script: &'a Script, code: Part<'a>) -> bool {
    let has = |test: fn(&StatementKind) -> bool| {
        code.any(script, |part| matches!(part, Part::Statement(statement) if test(&statement.kind)))
    };
    has(|kind| matches!(kind, StatementKind::Exchange { .. } | StatementKind::Shift { .. }))
        || has(|kind| kind.removes()) && has(|kind| matches!(kind, StatementKind::Put { .. }) && !kind.removes())
}
