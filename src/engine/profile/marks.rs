//! A copy of a program that says, as it runs, which line of the script it is at.

use crate::diagnostic::Span;
use crate::engine::cliff::Cliff;
use crate::engine::program::{Op, Program, SiteId, ValueId};
use crate::ir::{HintId, Script};

/// What a thread is doing, in a word that one instruction can store.
///
/// From the top: a line's offset in the script, plus 1, in 32 bits; a hint, plus 1, in 24; and in 8 the cliff, plus 1,
/// for which the reference evaluator has taken over. With no line, the low bits are one of the constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark(pub(super) u64);

impl Mark {
    /// Work that a long search does only once, such as compiling.
    pub const PREPARING: Self = Self(0);
    pub const SEARCHING: Self = Self(1);
    pub const BUILDING_TABLES: Self = Self(2);
    /// The part of an expansion that no line asks for.
    pub const EXPANDING: Self = Self(3);

    pub(super) fn new(line: u32, hint: Option<HintId>) -> Self {
        Self(u64::from(line + 1) << 32 | hint.map_or(0, |hint| u64::from(hint.0 + 1) << 8))
    }

    pub(super) fn declining(self, cliff: Cliff) -> Self {
        Self(self.0 & !0xff | (cliff as u64 + 1))
    }

    /// The start of its line.
    pub fn line(self) -> Option<Span> {
        ((self.0 >> 32) as u32).checked_sub(1).map(|start| Span { start, end: start })
    }

    pub fn hint(self) -> Option<HintId> {
        (self.0 as u32 >> 8).checked_sub(1).map(HintId)
    }

    pub fn is_declining(self, cliff: Cliff) -> bool {
        self.line().is_some() && self == self.declining(cliff)
    }
}

/// Where each line starts, as spans count.
pub(super) struct LineStarts(Vec<u32>);

impl LineStarts {
    pub fn of(script: &Script) -> Self {
        let lines = script.sources.iter().flat_map(|source| source.text.split('\n'));
        Self(lines.scan(0, |next, line| Some(std::mem::replace(next, *next + line.len() as u32 + 1))).collect())
    }

    pub fn start(&self, span: Span) -> u32 {
        self.0[self.0.partition_point(|&start| start <= span.start) - 1]
    }
}

/// The program with one more word in its frame, which holds the address at which it is to store its marks.
pub(super) fn marked(program: &Program, script: &Script) -> Program {
    let (lines, provenance) = (LineStarts::of(script), &program.provenance);
    let claims: Vec<_> = script.hints.iter().map(|hint| hint.expr().map(|claim| claim.span)).collect();
    let mark_of = |site: SiteId| {
        let hint = provenance.spans(site).find_map(|span| claims.iter().position(|&claim| claim == Some(span)));
        let written = provenance.spans(site).find(|&span| span != Span::default());
        written.map_or(Mark::EXPANDING, |span| Mark::new(lines.start(span), hint.map(|hint| HintId(hint as u32))))
    };
    let (mut copy, mut body) = (program.clone(), Vec::new());
    let frame = copy.define(&mut body, Op::Frame, &[]);
    let address = copy.define(&mut body, Op::Read(program.frame_words), &[frame]);
    let store = |copy: &mut Program, body: &mut Vec<ValueId>, mark: Mark| {
        let word = copy.define(body, Op::Constant(mark.0), &[]);
        copy.define(body, Op::Store(0), &[address, word]);
    };
    for &id in &program.order {
        let mut last = None;
        for &value in &program.blocks[id.index()].body {
            let definition = &program.values[value.index()];
            let mark = definition.takes_time().then(|| mark_of(definition.site));
            if let Some(mark) = mark.filter(|&mark| last != Some(mark)) {
                store(&mut copy, &mut body, *last.insert(mark));
            }
            body.push(value);
        }
        if let Some(site) = provenance.declining(id) {
            store(&mut copy, &mut body, Mark::new(lines.start(site.span), None).declining(site.cliff));
        }
        copy.blocks[id.index()].body = std::mem::take(&mut body);
    }
    copy.frame_words += 1;
    copy
}
