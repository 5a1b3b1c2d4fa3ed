//! A tree's graph as a true tree: each node hangs under the edge that reaches it first, breadth first.

use super::document::{Edge, Node, Tree};

pub(crate) struct Outline<'a> {
    tree: &'a Tree,
    /// The indexes of each node's edges.
    outgoing: Vec<Vec<usize>>,
    /// The index of the edge under which each node hangs.
    home: Vec<Option<usize>>,
}

/// One line of an [`Outline`].
pub(crate) struct OutlineLine<'a> {
    /// `None` for the start.
    pub edge: Option<&'a Edge>,
    pub node: &'a Node,
    pub depth: usize,
    /// The node and its children stand elsewhere.
    pub repeat: bool,
    /// No sibling comes before it.
    pub first: bool,
    /// No sibling comes after it.
    pub last: bool,
}

impl Tree {
    pub(crate) fn outline(&self) -> Outline<'_> {
        let mut outgoing = vec![Vec::new(); self.nodes.len()];
        for (index, edge) in self.edges.iter().enumerate() {
            outgoing[edge.from].push(index);
        }
        let (mut home, mut queue) = (vec![None; self.nodes.len()], std::collections::VecDeque::from([0]));
        while let Some(id) = queue.pop_front() {
            for &index in &outgoing[id] {
                let to = self.edges[index].to;
                if to != 0 && home[to].is_none() {
                    home[to] = Some(index);
                    queue.push_back(to);
                }
            }
        }
        Outline { tree: self, outgoing, home }
    }
}

impl<'a> Outline<'a> {
    /// A node that the start does not lead to.
    pub fn unreached(&self) -> Option<usize> {
        (1..self.home.len()).find(|&id| self.home[id].is_none())
    }

    /// The start and then every edge, depth first. It keeps its own stack, since solutions can be very long.
    pub fn entries(&self) -> impl Iterator<Item = OutlineLine<'a>> {
        let Tree { nodes, edges, .. } = self.tree;
        let mut stack =
            vec![OutlineLine { edge: None, node: &nodes[0], depth: 0, repeat: false, first: true, last: true }];
        std::iter::from_fn(move || {
            let entry = stack.pop()?;
            let children = if entry.repeat { &[][..] } else { &self.outgoing[entry.node.id] };
            stack.extend(children.iter().enumerate().rev().map(|(place, &index)| OutlineLine {
                edge: Some(&edges[index]),
                node: &nodes[edges[index].to],
                depth: entry.depth + 1,
                repeat: self.home[edges[index].to] != Some(index),
                first: place == 0,
                last: place + 1 == children.len(),
            }));
            Some(entry)
        })
    }
}

/// Past this many branchings the lines begin at the left again, or a deep tree's text would grow with its depth squared.
const WIDEST_MARGIN: usize = 64;

/// The branches that are drawn before each line of an outline.
#[derive(Default)]
pub(super) struct Margin {
    /// For each line above that has siblings: its depth, and what stands below it.
    open: Vec<(usize, &'static str)>,
}

impl Margin {
    /// Of the next line, which may be the `first` or the `last` among its siblings.
    pub fn next(&mut self, depth: usize, first: bool, last: bool) -> String {
        self.open.truncate(self.open.partition_point(|&(above, _)| above < depth));
        let hidden = self.open.len() / WIDEST_MARGIN * WIDEST_MARGIN;
        let mut text = if hidden > 0 { format!("[{hidden}] ") } else { String::new() };
        text.extend(self.open[hidden..].iter().map(|&(_, below)| below));
        // An only move stands right under the one before, or long solutions would run off the screen.
        if !(first && last) {
            text += if last { "└─ " } else { "├─ " };
            self.open.push((depth, if last { "   " } else { "│  " }));
        }
        text
    }
}
