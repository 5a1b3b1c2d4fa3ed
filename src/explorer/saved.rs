//! Saved trees, as a page with no solver behind it shows them.

use std::collections::BTreeMap;

use super::glyphs::Legend;
use super::wire::{
    self, BoardInfo, Bundle, Catalogue, Changes, Cursor, DepthCounts, Figures, LevelEntry, MoveInfo, News, NodeInfo,
    Sheet, Solutions,
};
use super::{describe, passes};
use crate::diagnostic::{Error, ErrorKind};
use crate::drawing::{Behaviour, Scene};
use crate::solve::Puzzle;
use crate::tree::{NodeStatus, Tree, View};

/// The moves from which the look of the tiles is judged.
const SAMPLE: usize = 500;
/// The most nodes and moves of all the trees in one page.
const MOST_ITEMS: usize = 5_000_000;

/// `file` is what errors call the trees' file.
pub(crate) fn saved(file: &str, trees: impl Iterator<Item = Result<Tree, Error>>) -> Result<Bundle, Error> {
    let refuse = |message: String| Error::new(ErrorKind::Input, message).in_file(file, None);
    let (mut bundle, mut items) = (Bundle::default(), 0);
    for tree in trees {
        let tree = tree?;
        items += tree.nodes.len() + tree.edges.len();
        if items > MOST_ITEMS {
            return Err(refuse("the trees are too large for one page".into()).with_help("choose fewer with `--level`"));
        }
        // A script of the user's own may share a bundled one's name, but then its glyphs will hardly fit.
        let bundled = Puzzle::bundled(&tree.puzzle).ok().and_then(|puzzle| {
            let objective = describe::objective_name(puzzle.script.objective);
            let sheet = sheet(&tree, &Legend::of(&puzzle.script), objective).ok()?;
            ((objective == "score") == tree.maximize)
                .then(|| (puzzle.title().to_owned(), describe::description(&puzzle.script), sheet))
        });
        let guessed = || {
            let is_unit = tree.edges.iter().all(|edge| edge.gain == 1);
            let objective = if tree.maximize {
                "score"
            } else if is_unit {
                "moves"
            } else {
                "cost"
            };
            Ok((tree.puzzle.clone(), String::new(), sheet(&tree, &Legend::guess(&tree)?, objective)?))
        };
        let (title, description, sheet) = bundled
            .map_or_else(guessed, Ok)
            .map_err(|why: String| refuse(format!("the tree of level {}: {why}", tree.level)))?;
        // Files may be joined, so one level can come twice.
        let is_taken = bundle.levels.contains_key(&tree.level);
        let position =
            bundle.levels.last_key_value().filter(|_| is_taken).map_or(tree.level, |(last, _)| last.saturating_add(1));
        (bundle.pack.title, bundle.pack.description) = (title, description);
        bundle.pack.levels.push(LevelEntry { position, title: tree.title });
        bundle.levels.insert(position, sheet);
    }
    if bundle.levels.is_empty() { Err(refuse("no tree is of a chosen level".into())) } else { Ok(bundle) }
}

fn sheet(tree: &Tree, legend: &Legend, objective: &'static str) -> Result<Sheet, String> {
    let start = legend.read(&tree.nodes[0].board, None).map_err(|why| format!("node 0: {why}"))?;
    let layers = |id: usize| {
        let board =
            legend.read(&tree.nodes[id].board, Some(&start.layers)).map_err(|why| format!("node {id}: {why}"))?;
        let fits = (board.columns, board.inside.len()) == (start.columns, start.inside.len());
        if fits { Ok(board.layers) } else { Err(format!("node {id}: its board is not the size of the first")) }
    };
    let mut behaviour = Behaviour::new(start.columns, &start.layers);
    for edge in tree.edges.iter().step_by(tree.edges.len() / SAMPLE + 1) {
        behaviour.watch(&layers(edge.from)?, &layers(edge.to)?);
    }

    let cost = |amount: i64| if tree.maximize { amount.saturating_neg() } else { amount };
    let mut changes = Changes { cursor: Cursor { nodes: tree.nodes.len(), ..Cursor::default() }, ..Changes::default() };
    for node in &tree.nodes {
        let picture = BoardInfo { board: wire::board(&layers(node.id)?), ..BoardInfo::default() };
        changes.nodes.push(NodeInfo {
            picture,
            status: node.status,
            why: node.ending().filter(|_| node.status != NodeStatus::Goal),
        });
        changes.values.push((node.id, None, node.value.map(cost), node.exact));
    }
    let mut by_node = BTreeMap::<usize, Vec<_>>::new();
    for edge in &tree.edges {
        by_node
            .entry(edge.from)
            .or_default()
            .push((MoveInfo { name: edge.notation.clone(), ..MoveInfo::default() }, edge));
    }
    let mut labels = Catalogue::default();
    for (from, mut moves) in by_node {
        wire::tell_apart(moves.iter_mut().map(|(label, _)| label));
        changes.expansions.push((
            from,
            moves.into_iter().map(|(label, edge)| (labels.place(label), edge.to, cost(edge.gain))).collect(),
        ));
    }
    changes.labels = labels.items;

    let searches = Vec::from_iter(
        (tree.view == View::Search).then(|| passes::saved(tree, |id| changes.nodes[id].picture.board.clone())),
    );
    let scene = Scene::new(&legend.tileset, start.inside.clone(), &behaviour);
    let level = wire::LevelInfo {
        study: 0,
        objective,
        scene,
        insets: Vec::new(),
        inputs: Vec::new(),
        only_best: tree.view == View::Best,
    };
    let news = News { changes, glance: figures(tree), ..News::default() };
    Ok(Sheet::Good { level: level.into(), news: news.into(), steps: BTreeMap::new(), searches })
}

/// What the tree alone tells of its level.
fn figures(tree: &Tree) -> Figures {
    let is_pruned = tree.nodes.iter().any(|node| node.status == NodeStatus::Pruned);
    let mut census =
        DepthCounts { complete: tree.view == View::All && tree.complete && !is_pruned, ..DepthCounts::default() };
    for node in &tree.nodes {
        let depth = node.depth.min(tree.nodes.len());
        [&mut census.states, &mut census.lost]
            .into_iter()
            .for_each(|counts| counts.resize(counts.len().max(depth + 1), 0));
        census.states[depth] += 1;
        census.lost[depth] += u64::from(node.exact && node.value.is_none());
    }
    let is_whole = tree.complete && tree.view != View::Search && tree.nodes[0].exact;
    let solutions = is_whole
        .then(|| optimal_solutions(tree))
        .flatten()
        .map(|count| Solutions { count: count.to_string(), exact: true });
    Figures { census: Some(census), solutions, finished: true, ..Figures::default() }
}

/// `None` if best moves go round in a cycle, or the solutions are too many to count.
fn optimal_solutions(tree: &Tree) -> Option<u128> {
    let (mut sources, mut waiting) = (vec![Vec::new(); tree.nodes.len()], vec![0_usize; tree.nodes.len()]);
    for edge in tree.edges.iter().filter(|edge| edge.best) {
        sources[edge.to].push(edge.from);
        waiting[edge.from] += 1;
    }
    let mut counts: Vec<u128> = tree.nodes.iter().map(|node| u128::from(node.status == NodeStatus::Goal)).collect();
    let mut ready: Vec<usize> = (0..counts.len()).filter(|&id| waiting[id] == 0).collect();
    while let Some(id) = ready.pop() {
        for &from in &sources[id] {
            counts[from] = counts[from].checked_add(counts[id])?;
            waiting[from] -= 1;
            ready.extend((waiting[from] == 0).then_some(from));
        }
    }
    (waiting[0] == 0).then_some(counts[0])
}
