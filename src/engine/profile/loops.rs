//! The loops over cells that a program still has, which the lowering could not turn into work on whole sets.

use std::collections::HashSet;

use crate::diagnostic::Span;
use crate::engine::cliff::{Cliff, CliffSite, Penalty};
use crate::engine::program::{BlockId, End, Program};
use crate::ir::{Expr, ExprKind, Generator, Hint, Part, Script, Statement, StatementKind};

/// Each with its first block. A move's choices are not among them: it has to make those one by one.
pub(super) fn cell_by_cell(program: &Program, script: &Script) -> Vec<(CliffSite, BlockId)> {
    let (written, mut passed, mut found) = (loops_over_cells(script), HashSet::new(), Vec::new());
    for &id in &program.order {
        passed.insert(id);
        if let End::Jump(header, _) = program.blocks[id.index()].end
            && passed.contains(&header)
            && let Some(carried) = program.blocks[header.index()].parameters.first()
            && let Some(span) = program.provenance.spans(program.values[carried.index()].site).next()
            && written.contains(&span)
        {
            found.push((CliffSite { cliff: Cliff::CellByCell, penalty: Penalty::Slower, span }, header));
        }
    }
    found
}

fn loops_over_cells(script: &Script) -> HashSet<Span> {
    let rules = script.rules.iter().map(|rule| &rule.body[..]);
    let blocks = rules.chain(script.functions.iter().map(|function| &function.body[..])).map(Part::Block);
    let endings = [&script.goal, &script.loss, &script.bonus].into_iter().flatten();
    let mut spans = HashSet::new();
    for part in blocks.chain(endings.chain(script.hints.iter().filter_map(Hint::expr)).map(Part::Expr)) {
        part.walk_written(&mut |part| {
            spans.extend(match part {
                Part::Statement(Statement { kind: StatementKind::For(_, Generator::Cells(_), _), span }) => Some(*span),
                Part::Expr(Expr { kind: ExprKind::Aggregate(fold), span, .. }) => {
                    matches!(fold.generator, Generator::Cells(_)).then_some(*span)
                }
                _ => None,
            });
        });
    }
    spans
}
