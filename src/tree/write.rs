//! Writing a tree for other programs and for people.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::Serialize;

use super::document::{Edge, Node, NodeStatus, Tree, View};
use super::outline::Margin;
use crate::solve::printable;

/// The longest board that the text form shows, written on one line.
const INLINE_BOARD: usize = 72;

/// What may stand between the rows of such a board, from the most wanted.
const ROW_SEPARATORS: [&str; 4] = ["/", "|", ";", "¦"];

/// A way to write a [`Tree`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeFormat {
    /// Flat JSON on one line, which [`Tree::read`] reads.
    #[default]
    Json,
    /// JSON on one line with `children` inside their parents, as d3 wants it.
    Nested,
    /// A graph for Graphviz.
    Dot,
    /// An outline for a terminal.
    Text,
}

impl TreeFormat {
    /// Every format.
    pub const ALL: &'static [Self] = &[Self::Json, Self::Nested, Self::Dot, Self::Text];

    /// The name used in options.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Nested => "nested",
            Self::Dot => "dot",
            Self::Text => "text",
        }
    }
}

#[derive(Serialize)]
struct NestedHead<'a> {
    format: &'static str,
    version: u32,
    puzzle: &'a str,
    level: usize,
    title: Option<&'a str>,
    view: View,
    maximize: bool,
    complete: bool,
}

#[derive(Serialize)]
struct NestedNode<'a> {
    #[serde(flatten)]
    edge: Option<NestedEdge<'a>>,
    #[serde(flatten)]
    node: &'a Node,
    repeat: bool,
}

#[derive(Serialize)]
struct NestedEdge<'a> {
    #[serde(rename = "move")]
    notation: &'a str,
    gain: i64,
    best: bool,
}

impl Tree {
    /// Writes the tree, ending with a newline.
    pub fn write(&self, format: TreeFormat, mut out: impl Write) -> io::Result<()> {
        match format {
            TreeFormat::Json => {
                serde_json::to_writer(&mut out, self).map_err(io::Error::from).and_then(|()| writeln!(out))
            }
            TreeFormat::Nested => self.write_nested(&mut out),
            TreeFormat::Dot => self.write_dot(&mut out),
            TreeFormat::Text => self.write_text(&mut out, |_, text| text.to_owned()),
        }
    }

    fn write_nested(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { version, level, view, maximize, complete, .. } = *self;
        let (format, puzzle, title) = ("gridply-nested-tree", self.puzzle.as_str(), self.title.as_deref());
        open_object(out, &NestedHead { format, version, puzzle, level, title, view, maximize, complete }, "\"root\":")?;
        let mut open = 0;
        for entry in self.outline().entries() {
            write!(out, "{}{}", "]}".repeat(open - entry.depth), if entry.first { "" } else { "," })?;
            let edge = entry.edge.map(|edge| NestedEdge { notation: &edge.notation, gain: edge.gain, best: edge.best });
            open_object(out, &NestedNode { edge, node: entry.node, repeat: entry.repeat }, "\"children\":[")?;
            open = entry.depth + 1;
        }
        writeln!(out, "{}}}", "]}".repeat(open))
    }

    fn write_dot(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "digraph \"{}\" {{", dot_text(&format!("{} level {}", self.puzzle, self.level)))?;
        if let Some(title) = &self.title {
            writeln!(out, "  label=\"{}\"; labelloc=t;", dot_text(title))?;
        }
        writeln!(out, "  node [shape=box, fontname=\"monospace\", style=filled, fillcolor=white];")?;
        writeln!(out, "  edge [fontname=\"monospace\", color=gray60];")?;
        for node in &self.nodes {
            let lines = node.board.iter().cloned().chain([self.worth(node)]).chain(node.ending());
            let label: String = lines.map(|line| dot_text(&line) + "\\l").collect();
            let style = match node.status {
                NodeStatus::Expanded => "",
                NodeStatus::Goal => ", fillcolor=palegreen",
                NodeStatus::DeadEnd | NodeStatus::Pruned => ", fillcolor=gray90",
                NodeStatus::Cut => ", style=dashed",
            };
            writeln!(out, "  {} [label=\"{label}\"{style}];", node.id)?;
        }
        for edge in &self.edges {
            let style = if edge.best { ", color=forestgreen, penwidth=2" } else { "" };
            writeln!(out, "  {} -> {} [label=\"{}\"{style}];", edge.from, edge.to, dot_text(&self.label(edge)))?;
        }
        writeln!(out, "}}")
    }

    /// `stress` may colour a part of a line: it is told whether the part is an optimal move, or else an aside.
    pub(crate) fn write_text(&self, out: &mut impl Write, stress: impl Fn(bool, &str) -> String) -> io::Result<()> {
        if !self.passes.is_empty() {
            return self.write_passes(out, stress);
        }
        let (separator, changing, mut hides_boards) = (self.row_separator(), self.changing_settings(), false);
        let mut margin = Margin::default();
        for entry in self.outline().entries() {
            let margin = margin.next(entry.depth, entry.first, entry.last);
            let label = match entry.edge {
                None => "start".to_owned(),
                Some(edge) if edge.best => stress(true, &format!("{} *", printable(&self.label(edge)))),
                Some(edge) => printable(&self.label(edge)).into_owned(),
            };
            let (node, board) = (entry.node, entry.node.board.join(separator));
            let mut facts = vec![self.worth(node)];
            facts.extend(node.ending());
            facts.dedup();
            let fits = board.chars().count() <= INLINE_BOARD;
            hides_boards |= !fits;
            let mut aside = match entry.repeat {
                true => format!("same as #{}", node.id),
                false if fits => format!("#{}  {}", node.id, printable(&board)),
                false => format!("#{}", node.id),
            };
            for (name, value) in settings(node).filter(|(name, _)| !entry.repeat && changing.contains(name)) {
                aside += &printable(&format!("  {name}={value}"));
            }
            let facts =
                if node.status == NodeStatus::Goal && entry.depth > 0 { "goal".into() } else { facts.join(", ") };
            writeln!(out, "{margin}{label}  {}  {}", printable(&facts), stress(false, &aside))?;
        }
        if hides_boards {
            let note =
                format!("boards of more than {INLINE_BOARD} characters are left out; the other formats have them");
            writeln!(out, "{}", stress(false, &note))?;
        }
        Ok(())
    }

    /// One that no board holds.
    fn row_separator(&self) -> &'static str {
        let is_free = |sign: &&str| !self.nodes.iter().flat_map(|node| &node.board).any(|row| row.contains(*sign));
        ROW_SEPARATORS.into_iter().find(is_free).unwrap_or(" // ")
    }

    /// The names whose values are not everywhere those of the start, which leaves out the parameters.
    fn changing_settings(&self) -> HashSet<&str> {
        let start: HashSet<_> = settings(&self.nodes[0]).collect();
        self.nodes.iter().flat_map(settings).filter(|setting| !start.contains(setting)).map(|(name, _)| name).collect()
    }

    pub(super) fn label(&self, edge: &Edge) -> String {
        match (self.maximize, edge.gain) {
            (true, gain) => format!("{} ({gain:+})", edge.notation),
            (false, 1) => edge.notation.clone(),
            (false, cost) => format!("{} (costs {cost})", edge.notation),
        }
    }

    fn worth(&self, node: &Node) -> String {
        match (node.value, node.exact, self.maximize) {
            (None, true, _) => "no solution".into(),
            (None, false, _) => "unknown".into(),
            (Some(value), true, true) => format!("{value} to gain"),
            (Some(value), true, false) => format!("{value} to go"),
            (Some(value), false, true) => format!("at least {value} to gain"),
            (Some(value), false, false) => format!("at most {value} to go"),
        }
    }
}

/// The names and values that follow the board in a node's state.
fn settings(node: &Node) -> impl Iterator<Item = (&str, &str)> {
    let lines = node.state.iter().flat_map(|state| state.lines().skip(node.board.len()));
    lines.filter_map(|line| line.split_once(" = "))
}

/// Writes an object without its closing brace, and then the start of one more member.
fn open_object(out: &mut impl Write, object: &impl Serialize, member: &str) -> io::Result<()> {
    let text = serde_json::to_string(object)?;
    write!(out, "{},{member}", &text[..text.len() - 1])
}

/// Graphviz reads backslash escapes and HTML entities inside quotes.
fn dot_text(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
