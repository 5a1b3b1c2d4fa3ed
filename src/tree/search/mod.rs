//! The view `search`: what iterative deepening visited on one thread, and what cut each branch.

mod blame;
mod passes;
mod record;

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

pub use passes::{Fate, SearchPass, Visit};

use super::builder::GrowingTree;
use super::{NodeStatus, Tree, TreeOptions, View};
use crate::diagnostic::{Error, ErrorKind};
use crate::model::threads::lock;
use crate::model::{
    Cost, Expansion, Halt, Model, Nodes, Problem, Purpose, Request, Stop, StopReason, Traits, UNREACHABLE,
};
use crate::reference::GameStatus;
use crate::search::Algorithm;
use crate::solve::{self, Session, Solution, cost_of};
use crate::space::Standing;
use blame::Blame;
use record::Record;

/// Without a node limit, the search ends soon after the tree is full.
pub(super) fn grow(session: &Session, shape: &TreeOptions) -> Result<Tree, Error> {
    if !matches!(session.options.algorithm, Algorithm::Auto | Algorithm::Ida) {
        let error = Error::new(ErrorKind::Usage, "the view `search` shows the passes of iterative deepening");
        return Err(error.with_help("leave out `--algorithm`, or choose `ida`"));
    }
    let mut limited = session.clone();
    let is_implied = session.options.node_limit.is_none() && shape.depth.is_none();
    limited.options.node_limit = if is_implied { Some(shape.max_nodes as u64) } else { session.options.node_limit };
    let (mut tree, _) = limited.search_tree(shape)?;
    tree.stopped_by.take_if(|reason| is_implied && *reason == StopReason::Nodes);
    Ok(tree)
}

impl Session {
    /// Searches with the chosen hints and limits, and records the first `shape.max_nodes` visits. The solution's
    /// counts are those of the whole search.
    pub fn search_tree(&self, shape: &TreeOptions) -> Result<(Tree, Solution), Error> {
        let mut session = self.clone();
        (session.options.algorithm, session.options.threads) = (Algorithm::Ida, 1);
        let watched = Watched::new(&session, shape, Stop::default())?;
        let solution = session.solve_through(&watched)?;
        let best = solution.value.map_or(UNREACHABLE, |value| cost_of(&session.game, value));
        let record = watched.finish(best, solution.status == solve::Status::Unsolvable);
        Ok((conclude(&session, record, &solution), solution))
    }

    /// The same as `solve` makes it, by a shortcut's moves and with the tables of abstractions. The tree has the passes
    /// of the last stage, and no values. Recording is far slower than searching, so it ends at `patience`.
    pub fn staged_search_tree(&self, shape: &TreeOptions, patience: &Stop) -> Result<(Tree, Solution), Error> {
        let mut session = self.clone();
        (session.options.algorithm, session.options.threads) = (Algorithm::Ida, 1);
        let last = Cell::new(None);
        let solution = session.solve_with(&|stage| {
            let watched = Watched::new(stage, shape, patience.clone())?;
            let report = stage.search(&watched)?;
            let best = report.best.as_ref().map_or(UNREACHABLE, |best| best.cost);
            let mut tree = watched.finish(best, report.bound >= UNREACHABLE).builder.tree;
            tree.passes.iter_mut().zip(&report.stats.passes).for_each(|(pass, stats)| pass.expanded = stats.expanded);
            last.set(Some(tree));
            Ok(report)
        })?;
        Ok((last.into_inner().expect("a stage has run"), solution))
    }
}

/// Gives the nodes their status and depth, and those of the solution their values.
fn conclude(session: &Session, record: Record, solution: &Solution) -> Tree {
    let is_open: Vec<bool> = (0..record.builder.tree.nodes.len()).map(|id| !record.has_edges(id)).collect();
    let Record { mut builder, finishes, .. } = record;
    mark_endings(&mut builder.tree, &is_open);
    let mut bonuses = vec![None; is_open.len()];
    finishes.into_iter().for_each(|(id, bonus)| bonuses[id] = Some(cost_of(&session.game, bonus)));
    builder.tree.edges.iter_mut().for_each(|edge| edge.gain += bonuses[edge.to].unwrap_or(0));
    for (id, bonus) in bonuses.into_iter().enumerate() {
        let is_won = || matches!(session.game.status(&builder.state(id), &Stop::default()), Ok(GameStatus::Won));
        if bonus.is_some() || is_open[id] && is_won() {
            builder.end(id, NodeStatus::Goal, None);
            (builder.tree.nodes[id].value, builder.tree.nodes[id].hint) = (Some(0), None);
        }
        builder.tree.nodes[id].exact = matches!(builder.tree.nodes[id].status, NodeStatus::Goal | NodeStatus::DeadEnd);
    }
    value_solution(&mut builder, solution);
    let tree = &mut builder.tree;
    tree.passes.iter_mut().zip(&solution.stats.passes).for_each(|(pass, counted)| pass.expanded = counted.expanded);
    tree.stopped_by = tree.stopped_by.or(solution.stopped_by);
    tree.complete &= solution.stopped_by.is_none();
    measure_depths(tree);
    builder.finish()
}

/// A node that was never expanded ends as its last visit did.
fn mark_endings(tree: &mut Tree, is_open: &[bool]) {
    let Tree { nodes, edges, passes, .. } = tree;
    let mut is_omitted: Vec<bool> = nodes.iter().map(|node| node.status == NodeStatus::Cut).collect();
    for visit in passes.iter().flat_map(|pass| &pass.visits) {
        let id = visit.edge.map_or(0, |edge| edges[edge].to);
        is_omitted[id] &= is_open[id];
        let (status, reason) = match visit.fate {
            Fate::DeadEnd => (NodeStatus::DeadEnd, None),
            _ if !is_open[id] || is_omitted[id] => continue,
            Fate::Hint => (NodeStatus::Pruned, None),
            fate => (NodeStatus::Cut, Some(fate.name().to_owned())),
        };
        (nodes[id].status, nodes[id].reason, nodes[id].hint) = (status, reason, visit.hint.clone());
    }
}

fn value_solution(builder: &mut GrowingTree, solution: &Solution) {
    builder.tree.nodes[0].exact |= solution.status.is_proved();
    let (Some(mut value), mut from) = (solution.value, None) else { return };
    for id in solution.states.iter().map_while(|state| builder.find(state)).collect::<Vec<_>>() {
        let Tree { nodes, edges, maximize, .. } = &mut builder.tree;
        if let Some(from) = from {
            let gains = edges.iter().filter(|edge| (edge.from, edge.to) == (from, id)).map(|edge| edge.gain);
            let Some(gain) = (if *maximize { gains.max() } else { gains.min() }) else { return };
            value -= gain;
        }
        nodes[id].value = Some(value);
        nodes[id].exact |= solution.status.is_proved();
        from = Some(id);
    }
}

fn measure_depths(tree: &mut Tree) {
    let homes: Vec<_> =
        tree.outline().entries().filter(|line| !line.repeat).map(|line| (line.node.id, line.depth)).collect();
    homes.into_iter().for_each(|(id, depth)| tree.nodes[id].depth = depth);
}

struct Watched<'a> {
    session: &'a Session,
    record: Mutex<Record<'a>>,
}

impl<'a> Watched<'a> {
    fn new(session: &'a Session, shape: &TreeOptions, patience: Stop) -> Result<Self, Halt> {
        // Depths are only known at the end, so the record keeps to `shape.depth` itself.
        let builder = GrowingTree::new(session, &TreeOptions { depth: None, ..*shape }, View::Search, Standing::Open)?;
        Ok(Self { session, record: Mutex::new(Record::new(session, shape, builder, patience)) })
    }

    fn finish(self, best: Cost, is_unsolvable: bool) -> Record<'a> {
        let mut record = self.record.into_inner().unwrap_or_else(PoisonError::into_inner);
        record.end_pass(best, is_unsolvable);
        if record.builder.tree.passes.is_empty() {
            // The start alone settled it.
            let cause = Blame(self.session).state(&self.session.start, UNREACHABLE);
            record.begin_pass(UNREACHABLE);
            record.decide(0, cause.unwrap_or((Fate::Unreached, None)));
        }
        record
    }
}

impl Problem for Watched<'_> {
    fn traits(&self) -> &Traits {
        self.session.engine.traits()
    }

    fn model<'a>(&'a self, purpose: Purpose, stop: &'a Stop) -> Box<dyn Model + 'a> {
        let model = || self.session.engine.model(purpose, stop);
        if purpose == Purpose::Proof {
            Box::new(WatchedModel { watched: self, inner: model(), spare: model() })
        } else {
            model()
        }
    }
}

struct WatchedModel<'a, 'w> {
    watched: &'a Watched<'w>,
    inner: Box<dyn Model + 'a>,
    /// For expansions that must not count.
    spare: Box<dyn Model + 'a>,
}

impl Model for WatchedModel<'_, '_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        self.inner.start(nodes)
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        let first = nodes.len();
        let expansion = self.inner.expand(nodes, request)?;
        let commuted = |nodes: &mut Nodes| {
            let mut children = |commute| {
                let first = nodes.len();
                let expanded = self.spare.expand(nodes, Request { commute, ..Request::all(request.node) });
                let states: HashSet<Vec<u64>> =
                    (first..nodes.len()).map(|child| nodes.get(child).state().to_vec()).collect();
                nodes.truncate(first);
                expanded.map(|_| states)
            };
            Ok(&children(false)? - &children(true)?)
        };
        lock(&self.watched.record).expanded(nodes, (request, expansion), first, commuted)?;
        Ok(expansion)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        self.inner.canonical(state);
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        self.inner.drain_cuts(cuts);
    }

    fn begin_pass(&mut self, threshold: Cost) {
        lock(&self.watched.record).begin_pass(threshold);
    }
}
