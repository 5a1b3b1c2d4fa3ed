//! What the page is sent; `web/src/wire.js` is the other side. All amounts are costs, so a score is negative.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Error;
use crate::drawing::{BoardFrame, Layers, Scene};
use crate::model::Cost;
use crate::search::SearchPhase;
use crate::tree::NodeStatus;

/// The character of colour 0 in a board.
const FIRST: u32 = 40;

/// A character for each cell of each layer.
pub(super) fn board(layers: &Layers) -> String {
    layers.iter().flatten().map(|colour| char::from_u32(FIRST + u32::from(colour.0)).unwrap_or('(')).collect()
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct PackInfo {
    pub revision: u64,
    pub title: String,
    /// What the script says of itself.
    pub description: String,
    pub file: String,
    pub script: Option<String>,
    pub levels: Vec<LevelEntry>,
    pub more_levels: bool,
    pub problem: Option<ErrorInfo>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct LevelEntry {
    pub position: usize,
    pub title: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct ErrorInfo {
    pub text: String,
    /// In the script.
    pub line: Option<usize>,
    /// Those of all its mistakes, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<usize>,
}

impl ErrorInfo {
    pub fn new(error: &Error, script: &str) -> Self {
        let line = |error: &Error| error.line().filter(|_| error.file() == Some(script));
        let lines = if error.all().len() > 1 { error.all().iter().filter_map(line).collect() } else { Vec::new() };
        Self { text: error.to_string(), line: line(error), lines }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct LevelInfo {
    /// Node ids hold only while this number stays the same.
    pub study: u64,
    pub objective: &'static str,
    pub scene: Scene,
    pub insets: Vec<Inset>,
    pub inputs: Vec<String>,
    /// The graph lacks the moves that are not optimal.
    pub only_best: bool,
}

/// Cells that are outlined on the board.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Zone {
    pub name: String,
    pub cells: Vec<usize>,
}

/// A small board beside the large one.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Inset {
    pub name: String,
    pub frame: BoardFrame,
    pub board: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct BoardInfo {
    pub board: String,
    /// A list of cells in the state, such as a snake's body.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trail: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Zone>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub insets: Vec<Inset>,
}

impl BoardInfo {
    /// Roughly, as JSON.
    pub fn bytes(&self) -> usize {
        let zones = self.zones.iter().map(|zone| 32 + 4 * zone.cells.len());
        let insets = self.insets.iter().map(|inset| 64 + 8 * inset.board.len());
        self.board.len() + 64 * (1 + self.variables.len()) + zones.chain(insets).sum::<usize>()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct NodeInfo {
    #[serde(flatten)]
    pub picture: BoardInfo,
    /// Here `Expanded` only says that the game goes on.
    pub status: NodeStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct StepInfo {
    #[serde(flatten)]
    pub picture: BoardInfo,
    pub line: usize,
}

/// A move's name, and how to point at it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(super) struct MoveInfo {
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrow: Option<&'static str>,
    /// Two cells that change places before anything else happens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swap: Option<[usize; 2]>,
}

/// How much of a graph the page has.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cursor {
    pub nodes: usize,
    pub labels: usize,
    pub expansions: usize,
    pub clock: u64,
}

/// Its label, the node that it leads to, and its cost.
pub(super) type LinkInfo = (usize, usize, Cost);

#[derive(Debug, Default, Serialize)]
pub(super) struct Changes {
    pub nodes: Vec<NodeInfo>,
    pub labels: Vec<MoveInfo>,
    pub expansions: Vec<(usize, Vec<LinkInfo>)>,
    /// A node, the least and the most that its cost can be, and whether those meet.
    pub values: Vec<(usize, Option<Cost>, Option<Cost>, bool)>,
    pub cursor: Cursor,
    pub more: bool,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct News {
    pub study: u64,
    pub changes: Changes,
    pub glance: Figures,
    pub busy: bool,
    pub growing: bool,
    pub problem: Option<ErrorInfo>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Figures {
    pub census: Option<DepthCounts>,
    pub solutions: Option<Solutions>,
    pub needed: Option<Needed>,
    pub needed_by_optimal: Option<Vec<String>>,
    pub idle: Option<IdlePieces>,
    pub finished: bool,
}

/// The cells of each, at the start. Unless it is complete, there may be more.
#[derive(Clone, Debug, Serialize)]
pub(super) struct IdlePieces {
    pub pieces: Vec<Vec<usize>>,
    pub complete: bool,
}

/// By depth. Unless it is complete, there may be more of both.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct DepthCounts {
    pub states: Vec<u64>,
    pub lost: Vec<u64>,
    pub complete: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Solutions {
    pub count: String,
    pub exact: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Needed {
    pub moves: Vec<String>,
    pub complete: bool,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct SearchInfo {
    pub switched: Vec<String>,
    pub hints: Vec<HintInfo>,
    pub verdict: String,
    pub value: Option<i64>,
    pub proved: bool,
    pub expanded: u64,
    pub fates: Vec<String>,
    pub boards: Vec<String>,
    pub names: Vec<String>,
    pub passes: Vec<PassInfo>,
    /// All of `expanded`, unless the search is a saved one.
    pub phases: Vec<SearchPhase>,
    /// The hint whose moves the search made in place of the game's own.
    pub shortcut: Option<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct HintInfo {
    pub name: String,
    pub kind: &'static str,
    pub on: bool,
    pub cuts: u64,
}

#[derive(Debug, Serialize)]
pub(super) struct PassInfo {
    pub threshold: Option<Cost>,
    pub expanded: u64,
    pub complete: bool,
    /// The parent, and indices into the search's names, boards and fates.
    pub visits: Vec<(Option<usize>, usize, usize, usize)>,
}

/// All that a page with no solver behind it knows.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Bundle {
    pub(super) pack: PackInfo,
    pub(super) levels: BTreeMap<usize, Sheet>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Sheet {
    Good { level: Box<LevelInfo>, news: Box<News>, steps: BTreeMap<String, Vec<StepInfo>>, searches: Vec<SearchInfo> },
    Bad { problem: ErrorInfo },
}

/// Numbers distinct values in the order that they are first met, so that each is sent once.
#[derive(Debug, Default)]
pub(super) struct Catalogue<T> {
    pub items: Vec<T>,
    places: std::collections::HashMap<T, usize>,
}

impl<T: Clone + Eq + std::hash::Hash> Catalogue<T> {
    pub fn place(&mut self, item: T) -> usize {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

/// A path names each move of a position, so those that a script writes alike get a number.
pub(super) fn tell_apart<'a>(labels: impl Iterator<Item = &'a mut MoveInfo>) {
    let mut counts = std::collections::HashMap::<String, usize>::new();
    for label in labels {
        let count = counts.entry(label.name.clone()).or_default();
        *count += 1;
        if *count > 1 || label.name.is_empty() {
            label.name = format!("{} ({count})", label.name);
        }
    }
}
