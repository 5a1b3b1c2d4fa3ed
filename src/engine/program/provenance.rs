//! Which part of the script each operation was lowered from, and where the lowering left the fast path.

use std::cell::RefCell;
use std::collections::HashMap;

use super::BlockId;
use crate::diagnostic::Span;
use crate::engine::cliff::CliffSite;

/// A part of the script, as reached through one chain of statements, expressions and calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::engine) struct SiteId(u32);

#[derive(Clone, Default)]
pub(in crate::engine) struct Provenance {
    /// By site, from 1: its span and the site around it. Site 0 is the work that no line asks for.
    sites: Vec<(Span, SiteId)>,
    pub(super) current: SiteId,
    /// Each with the block that holds the slow code, or that ends by declining.
    pub cliffs: Vec<(CliffSite, BlockId)>,
}

impl Provenance {
    /// The span of a site, and then those of the sites around it.
    pub fn spans(&self, site: SiteId) -> impl Iterator<Item = Span> {
        let entry = |site: SiteId| site.0.checked_sub(1).map(|index| self.sites[index as usize]);
        std::iter::successors(entry(site), move |&(_, outer)| entry(outer)).map(|(span, _)| span)
    }

    /// Why a block ends by declining, if it does so for a cliff.
    pub fn declining(&self, block: BlockId) -> Option<CliffSite> {
        self.cliffs.iter().find(|(site, home)| *home == block && site.penalty.declines()).map(|&(site, _)| site)
    }

    /// The span that has been written out most often.
    pub(super) fn most_repeated(&self) -> Span {
        let mut counts = HashMap::<Span, usize>::new();
        self.sites.iter().for_each(|&(span, _)| *counts.entry(span).or_default() += 1);
        let rank = |&(span, count): &(Span, usize)| (count, span.end - span.start, span.start);
        counts.into_iter().max_by_key(rank).unwrap_or_default().0
    }

    /// The span that is being lowered.
    pub(super) fn span(&self) -> Span {
        self.spans(self.current).next().unwrap_or_default()
    }
}

/// While it lives, new operations belong to its span.
#[must_use]
pub(in crate::engine) struct SiteGuard<'a> {
    provenance: &'a RefCell<Provenance>,
    outer: SiteId,
}

impl<'a> SiteGuard<'a> {
    pub(super) fn new(provenance: &'a RefCell<Provenance>, span: Span) -> Self {
        let mut open = provenance.borrow_mut();
        let outer = open.current;
        open.sites.push((span, outer));
        open.current = SiteId(open.sites.len() as u32);
        Self { provenance, outer }
    }
}

impl Drop for SiteGuard<'_> {
    fn drop(&mut self) {
        self.provenance.borrow_mut().current = self.outer;
    }
}
