//! A move tree as plain data, in the shape of its flat JSON.

use serde::{Deserialize, Serialize};

use super::SearchPass;
use crate::model::StopReason;

pub(super) const FORMAT: &str = "gridply-tree";
pub(super) const VERSION: u32 = 1;

/// The moves of one level. A state that is reached twice is one node, so this is a graph, and it may have cycles.
///
/// It serialises to the flat JSON that `docs/tree.schema.json` describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object")]
#[non_exhaustive]
pub struct Tree {
    pub(crate) format: String,
    pub(crate) version: u32,
    /// The script's name.
    pub puzzle: String,
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The level's title.
    #[serde(default)]
    pub title: Option<String>,
    /// Which moves the tree holds.
    #[serde(default)]
    pub view: View,
    /// Whether values are scores to gain. Otherwise they are moves or costs to pay.
    #[serde(default)]
    pub maximize: bool,
    /// Whether nothing was cut.
    pub complete: bool,
    /// The limit of time, nodes or memory that stopped the work.
    #[serde(default)]
    pub stopped_by: Option<StopReason>,
    /// The hints on which the values rest.
    #[serde(default)]
    pub hints: Vec<String>,
    /// The states, each at the index that is its id. The first is the start.
    pub nodes: Vec<Node>,
    /// The moves.
    pub edges: Vec<Edge>,
    /// In the view `search`, what the search did with them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<SearchPass>,
}

/// Which moves a [`Tree`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum View {
    /// Every move.
    #[default]
    All,
    /// The moves of every optimal solution.
    Best,
    /// The moves of the states that iterative deepening expanded, with [`Tree::passes`].
    Search,
}

/// A state in a [`Tree`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object")]
#[non_exhaustive]
pub struct Node {
    /// The node's index.
    pub id: usize,
    /// The fewest edges of the tree that lead here from the start.
    pub depth: usize,
    /// The board's rows, from the top.
    pub board: Vec<String>,
    /// The whole state as a level, where the board does not tell it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// The best still to gain or to pay; `None` where no solution can be reached, or none is known.
    pub value: Option<i64>,
    /// Whether `value` is proved. Otherwise it is that of the best solution known.
    pub exact: bool,
    /// Whether the branch goes on, or why it ends.
    pub status: NodeStatus,
    /// More on why the branch ends, such as `lost` or `depth`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The hint that pruned the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// Whether a branch goes on, or why it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeStatus {
    /// Each of its moves that belongs in the view is an edge.
    Expanded,
    /// A solution ends here.
    Goal,
    /// The game is over and not solved.
    DeadEnd,
    /// A hint says that no solution lies beyond.
    Pruned,
    /// A limit left some or all of its moves out.
    Cut,
}

/// A move in a [`Tree`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object")]
#[non_exhaustive]
pub struct Edge {
    /// The id of the node where the move is made.
    pub from: usize,
    /// The id of the node that it leads to.
    pub to: usize,
    /// The move, in the script's notation.
    #[serde(rename = "move")]
    pub notation: String,
    /// Its score or cost, with the end bonus if it ends the game.
    pub gain: i64,
    /// Whether it is proved to be an optimal move of its node.
    pub best: bool,
}

impl Node {
    /// Why the branch ends here, in words.
    pub(crate) fn ending(&self) -> Option<String> {
        let reason = self.reason.as_deref().map(|reason| reason.replace('_', " "));
        Some(match (self.status, reason) {
            (NodeStatus::Expanded, _) => return None,
            (NodeStatus::Goal, _) => "goal".into(),
            (NodeStatus::DeadEnd, None) => "dead end".into(),
            (NodeStatus::DeadEnd, Some(reason)) => format!("dead end: {reason}"),
            (NodeStatus::Pruned, _) => format!("pruned by {}", self.hint.as_deref().unwrap_or("a hint")),
            (NodeStatus::Cut, None) => "cut".into(),
            (NodeStatus::Cut, Some(reason)) => format!("cut: {reason}"),
        })
    }
}

impl View {
    /// The name used in options and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Best => "best",
            Self::Search => "search",
        }
    }
}
