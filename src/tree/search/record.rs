//! Writing down a depth-first search from the expansions that it asks for.
//!
//! A proof has no use for a node's tag, so that holds the node's visit, and stays with it when siblings are sorted.

use std::collections::HashSet;

use super::blame::{Blame, Cause};
use super::{Fate, SearchPass, Visit};
use crate::model::{Cost, Expansion, Halt, Head, Nodes, Outcome, Request, Stop, StopReason};
use crate::reference::Move;
use crate::solve::{Session, cost_of};
use crate::space::Standing;
use crate::tree::builder::{Cut, GrowingTree};
use crate::tree::{NodeStatus, TreeOptions};

/// What a visit takes, with the name of a hint, in a list that has room to spare.
const VISIT_BYTES: usize = 2 * size_of::<Visit>() + 64;

/// An expanded visit on the path that the search is on.
struct OpenVisit {
    visit: usize,
    node: usize,
    spent: Cost,
    moves: Vec<Move>,
    /// The visit and the edge of the first move; the others follow.
    first_visit: usize,
    first_edge: usize,
}

pub(super) struct Record<'a> {
    session: &'a Session,
    shape: TreeOptions,
    pub builder: GrowingTree<'a>,
    /// By node, once it has been expanded.
    first_edges: Vec<Option<usize>>,
    /// The nodes that turned out to have no move, each with its bonus.
    pub finishes: Vec<(usize, Cost)>,
    path: Vec<OpenVisit>,
    threshold: Cost,
    visits: usize,
    full: Option<Cut>,
    /// Ends the record, and not the search.
    patience: Stop,
}

impl<'a> Record<'a> {
    pub fn new(session: &'a Session, shape: &TreeOptions, builder: GrowingTree<'a>, patience: Stop) -> Self {
        let (first_edges, finishes, path) = (vec![None], Vec::new(), Vec::new());
        Self {
            session,
            shape: *shape,
            builder,
            first_edges,
            finishes,
            path,
            threshold: 0,
            visits: 0,
            full: None,
            patience,
        }
    }

    fn visit(&mut self, index: usize) -> &mut Visit {
        &mut self.builder.tree.passes.last_mut().expect("a pass has begun").visits[index]
    }

    pub fn begin_pass(&mut self, threshold: Cost) {
        // A first pass that looks for any solution stops when it has one.
        let is_cut_short = self.builder.tree.maximize && self.builder.tree.passes.len() == 1;
        self.end_pass(self.threshold, !is_cut_short);
        let start = Visit { parent: None, edge: None, fate: Fate::Unreached, hint: None };
        self.builder.tree.passes.push(SearchPass {
            threshold: self.session.value(threshold),
            expanded: 0,
            visits: vec![start],
        });
        self.threshold = threshold;
    }

    /// Unless the pass `is_finished`, the moves that wait along the path may never have been looked at.
    pub fn end_pass(&mut self, threshold: Cost, is_finished: bool) {
        self.threshold = self.threshold.min(threshold);
        while !self.path.is_empty() {
            self.leave(is_finished);
        }
    }

    fn leave(&mut self, is_finished: bool) {
        let top = &self.path[self.path.len() - 1];
        (top.first_visit..top.first_visit + top.moves.len()).for_each(|visit| self.pass_over(visit, is_finished));
        self.path.pop();
    }

    /// Says why the search did not enter a child of the last frame, if it has not said so yet.
    fn pass_over(&mut self, visit: usize, is_certain: bool) {
        if self.visit(visit).fate != Fate::Unreached {
            return;
        }
        let (blame, top) = (Blame(self.session), &self.path[self.path.len() - 1]);
        let edge = &self.builder.tree.edges[top.first_edge + visit - top.first_visit];
        let budget = self.threshold - top.spent - cost_of(&self.session.game, edge.gain);
        let known = || match blame.symmetry().filter(|_| self.first_edges[edge.to].is_none()) {
            _ if self.path.iter().any(|frame| frame.node == edge.to) => (Fate::Repeat, None),
            _ if !is_certain || !self.session.options.uses_table() => (Fate::Unreached, None),
            // The table can know a state that was never expanded only by its image.
            Some(hint) if self.shape.depth.is_none() => (Fate::Hint, Some(hint)),
            _ => (Fate::Table, None),
        };
        let cause = blame.state(&top.moves[visit - top.first_visit].state, budget).unwrap_or_else(known);
        self.decide(visit, cause);
    }

    pub fn decide(&mut self, visit: usize, (fate, hint): Cause) {
        let hint = hint.map(|hint| self.session.hint_name(hint).to_owned());
        (self.visit(visit).fate, self.visit(visit).hint) = (fate, hint);
    }

    /// Moves the path to the parent of the node that is being expanded, and gives the node's visit and what it cost.
    fn arrive(&mut self, nodes: &Nodes, request: Request) -> Option<(usize, usize, Cost)> {
        if request.node == 0 {
            return Some((0, 0, 0));
        }
        let visit_of = |index: usize| (nodes.get(index).tag() as usize).checked_sub(1);
        let visit = visit_of(request.node)?;
        let Visit { parent: Some(parent), edge: Some(edge), .. } = *self.visit(visit) else { return None };
        let spent = self.path.iter().rfind(|frame| frame.visit == parent)?.spent + nodes.get(request.node).cost();
        self.threshold = spent + request.budget;
        while self.path.last()?.visit != parent {
            self.leave(true);
        }
        let first_sibling = self.path.last()?.first_visit;
        let elders = (1..request.node).rev().map_while(|index| visit_of(index).filter(|&elder| elder >= first_sibling));
        elders.for_each(|elder| self.pass_over(elder, true));
        Some((visit, self.builder.tree.edges[edge].to, spent))
    }

    /// Records an expansion whose children are the nodes from `first` on. `commuted` gives the states of skipped moves.
    pub fn expanded(
        &mut self,
        nodes: &mut Nodes,
        (request, expansion): (Request, Expansion),
        first: usize,
        commuted: impl FnOnce(&mut Nodes) -> Result<HashSet<Vec<u64>>, Halt>,
    ) -> Result<(), Halt> {
        (first..nodes.len()).for_each(|child| nodes.record_mut(child)[Head::MARKS] &= u64::from(u32::MAX));
        let Some((visit, node, spent)) = self.arrive(nodes, request) else { return Ok(()) };
        let Session { game, engine, stop, .. } = self.session;
        self.decide(visit, (Fate::Omitted, None));
        if let Some(cut) = self.full.or(self.shape.depth.filter(|&depth| self.path.len() >= depth).map(|_| Cut::Depth))
        {
            self.omit(node, cut);
            return Ok(());
        }
        let state = self.builder.state(node);
        let moves = game.moves(&state, stop)?;
        let first_edge = match self.make_room(node, &moves) {
            Ok(first_edge) => first_edge?,
            Err(cut) => {
                self.full = Some(cut);
                self.omit(node, cut);
                return Ok(());
            }
        };
        self.finishes.extend(expansion.finish.map(|bonus| (node, bonus)));
        let fate = match expansion.finish {
            Some(bonus) if bonus <= request.budget => Fate::Goal,
            Some(_) => Fate::Threshold,
            None if moves.is_empty() => Fate::DeadEnd,
            None => Fate::Expanded,
        };
        self.decide(visit, (fate, None));

        let blame = Blame(self.session);
        let restriction = expansion.restricted.then(|| blame.restriction(&state, &moves)).flatten();
        let commuted = if expansion.commuted { commuted(nodes)? } else { HashSet::new() };
        let earlier = self.path.last().map(|parent| parent.moves[visit - parent.first_visit].clone());
        let mut pushed: Vec<usize> = (first..nodes.len()).collect();
        let first_visit = self.builder.tree.passes.last().map_or(0, |pass| pass.visits.len());
        for (place, made) in moves.iter().enumerate() {
            let (words, cost) =
                (engine.encode(&made.state), cost_of(game, self.builder.tree.edges[first_edge + place].gain));
            let refused_by = restriction.as_ref().filter(|(_, picked)| !picked[place]).map(|(hint, _)| *hint);
            let is_this = |&child: &usize| nodes.get(child).state() == words && nodes.get(child).cost() == cost;
            let cause = if let (None, Some(found)) = (refused_by, pushed.iter().position(is_this)) {
                let child = pushed.remove(found);
                nodes.record_mut(child)[Head::MARKS] |= ((first_visit + place + 1) as u64) << 32;
                (if nodes.get(child).outcome() == Outcome::Goal { Fate::Goal } else { Fate::Unreached }, None)
            } else {
                let skipped_by = || {
                    earlier.as_ref().filter(|_| expansion.commuted).and_then(|earlier| blame.commutation(earlier, made))
                };
                let is_undo = request.parent.is_some_and(|parent| nodes.get(parent).state() == words);
                let by_move = commuted.contains(&words).then(skipped_by).flatten().or(refused_by);
                let by_hint = |hint| (Fate::Hint, Some(hint));
                let by_state = by_move.map(by_hint).or_else(|| blame.state(&made.state, request.budget - cost));
                by_state
                    .or(is_undo.then_some((Fate::Repeat, None)))
                    .or_else(|| skipped_by().map(by_hint))
                    .unwrap_or((Fate::Threshold, None))
            };
            let child =
                Visit { parent: Some(visit), edge: Some(first_edge + place), fate: Fate::Unreached, hint: None };
            self.builder.tree.passes.last_mut().expect("a pass has begun").visits.push(child);
            self.decide(first_visit + place, cause);
        }
        self.path.push(OpenVisit { visit, node, spent, moves, first_visit, first_edge });
        Ok(())
    }

    fn omit(&mut self, node: usize, cut: Cut) {
        self.builder.tree.complete = false;
        if self.first_edges[node].is_none() {
            self.builder.cut(node, cut);
        }
    }

    /// Gives the node its edges if it has none yet, and returns the index of the first.
    fn make_room(&mut self, node: usize, moves: &[Move]) -> Result<Result<usize, Halt>, Cut> {
        self.patience.check()?;
        self.visits += moves.len();
        if self.visits >= self.shape.max_nodes.min(u32::MAX as usize - 1) {
            return Err(Cut::MaxNodes);
        }
        if self.visits * VISIT_BYTES > self.session.options.memory.max(1 << 20) / 4 {
            return Err(StopReason::Memory.into());
        }
        if let Some(first) = self.first_edges[node] {
            return Ok(Ok(first));
        }
        self.builder.may_expand(node)?;
        self.builder.reserve(moves.len())?;
        Ok(self.add_edges(node, moves))
    }

    fn add_edges(&mut self, node: usize, moves: &[Move]) -> Result<usize, Halt> {
        let (Session { game, stop, .. }, first) = (self.session, self.builder.tree.edges.len());
        for made in moves {
            let bonus =
                if let Standing::Solved(bonus) = game.standing_at_sight(&made.state, stop)? { bonus } else { 0 };
            self.builder.edge(node, game.notation(made), cost_of(game, made.gain) + bonus, &made.state)?;
        }
        self.first_edges.resize(self.builder.tree.nodes.len(), None);
        self.first_edges[node] = Some(first);
        self.builder.end(node, NodeStatus::Expanded, None);
        Ok(first)
    }

    pub fn has_edges(&self, node: usize) -> bool {
        self.first_edges.get(node).is_some_and(Option::is_some)
    }
}
