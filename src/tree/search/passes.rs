//! The part of a tree that says what a search did, pass by pass.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::solve::{grouped, printable};
use crate::tree::Tree;
use crate::tree::outline::Margin;

/// One pass of iterative deepening in a [`Tree`] of the view `search`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchPass {
    /// The worst value looked for; `None` if any solution would do.
    pub threshold: Option<i64>,
    /// The states that it expanded, whether or not the tree had room for them.
    pub expanded: u64,
    /// The start, and each legal move of each visit that was expanded. A parent comes before its children.
    pub visits: Vec<Visit>,
}

/// One arrival of a search at a state, or a move that it turned down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Visit {
    /// The index of the visit at which the move was made; `None` for the start.
    pub parent: Option<usize>,
    /// The move's index among the tree's edges; `None` for the start.
    pub edge: Option<usize>,
    /// What became of it.
    pub fate: Fate,
    /// The hint that cut the branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// What became of a [`Visit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// Its moves were generated, and follow as visits.
    Expanded,
    /// Its moves were generated, but the tree leaves them out.
    Omitted,
    /// A solution within the threshold.
    Goal,
    /// The game is over and not solved.
    DeadEnd,
    /// A hint cut it.
    Hint,
    /// It is past the threshold even without a hint.
    Threshold,
    /// The transposition table knew that nothing lies beyond within the threshold.
    Table,
    /// It leads back to a state on the way to it.
    Repeat,
    /// The pass ended without entering it.
    Unreached,
}

impl Fate {
    /// The name used in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Expanded => "expanded",
            Self::Omitted => "omitted",
            Self::Goal => "goal",
            Self::DeadEnd => "dead_end",
            Self::Hint => "hint",
            Self::Threshold => "threshold",
            Self::Table => "table",
            Self::Repeat => "repeat",
            Self::Unreached => "unreached",
        }
    }
}

impl Visit {
    pub(crate) fn ending(&self) -> String {
        match self.fate {
            Fate::Expanded => String::new(),
            Fate::Omitted => "searched, but not shown".into(),
            Fate::Hint => format!("cut by {}", self.hint.as_deref().unwrap_or("a hint")),
            Fate::Threshold => "past the threshold".into(),
            Fate::Table => "cut by the table".into(),
            Fate::Goal | Fate::DeadEnd | Fate::Repeat | Fate::Unreached => self.fate.name().replace('_', " "),
        }
    }
}

impl Tree {
    pub(in crate::tree) fn validate_passes(&self) -> Result<(), String> {
        for (pass, number) in self.passes.iter().zip(1..) {
            let is_joined = |(index, visit): &(usize, &Visit)| match (visit.parent, visit.edge) {
                (Some(parent), Some(edge)) => parent < *index && edge < self.edges.len(),
                links => *index == 0 && links == (None, None),
            };
            if let Some((index, _)) = pass.visits.iter().enumerate().find(|visit| !is_joined(visit)) {
                return Err(format!("visit {index} of pass {number} does not name an earlier visit and an edge"));
            }
        }
        Ok(())
    }

    /// An outline for each pass. `stress` is as for [`write_text`](Self::write_text).
    pub(in crate::tree) fn write_passes(
        &self,
        out: &mut impl Write,
        stress: impl Fn(bool, &str) -> String,
    ) -> io::Result<()> {
        for (pass, number) in self.passes.iter().zip(1..) {
            let limit = if self.maximize { "at least" } else { "at most" };
            let sought =
                pass.threshold.map_or_else(|| "any solution".into(), |threshold| format!("{limit} {threshold}"));
            writeln!(out, "pass {number}, for {sought}: {} expanded", grouped(pass.expanded))?;
            let mut children = vec![Vec::new(); pass.visits.len()];
            for (index, visit) in pass.visits.iter().enumerate() {
                visit.parent.into_iter().for_each(|parent| children[parent].push(index));
            }
            let (mut stack, mut margin) =
                (Vec::from_iter(pass.visits.first().map(|_| (0, 0, true, true))), Margin::default());
            while let Some((index, depth, first, last)) = stack.pop() {
                let visit = &pass.visits[index];
                let (label, node) = match visit.edge.map(|edge| &self.edges[edge]) {
                    None => ("start".into(), 0),
                    Some(edge) if edge.best => (stress(true, &format!("{} *", printable(&self.label(edge)))), edge.to),
                    Some(edge) => (printable(&self.label(edge)).into_owned(), edge.to),
                };
                let parts = [label, printable(&visit.ending()).into_owned(), stress(false, &format!("#{node}"))];
                let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
                writeln!(out, "{}{}", margin.next(depth, first, last), parts.join("  "))?;
                let (below, count) = (children[index].iter().enumerate().rev(), children[index].len());
                stack.extend(below.map(|(place, &child)| (child, depth + 1, place == 0, place + 1 == count)));
            }
        }
        Ok(())
    }
}
