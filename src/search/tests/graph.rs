//! An explicit graph as a problem, with exact values computed the plainest way.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::model::{
    CircleGuard, Cost, Expansion, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, Traits,
    UNBOUNDED, UNREACHABLE,
};
use crate::search::FoundPath;

#[derive(Clone, Copy, Debug)]
pub struct ToyEdge {
    pub to: usize,
    pub cost: Cost,
    /// Names the move, and is its order.
    pub label: i32,
    /// Kept by the `restrict` hint.
    pub chosen: bool,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub edges: Vec<ToyEdge>,
    pub outcome: Outcome,
    pub bound: Cost,
    /// The cost of ending here, in a game that ends when stuck.
    pub finish: Cost,
}

/// Vertex 0 is the start.
#[derive(Clone, Debug)]
pub struct ToyGraph {
    pub traits: Traits,
    pub vertices: Vec<Vertex>,
    /// By vertex, if symmetric.
    pub representatives: Vec<usize>,
    /// How often a search has asked for a bound by itself.
    pub bounds_deferred: Arc<AtomicU64>,
}

impl ToyGraph {
    /// Edges are `(from, to, cost)`. A negative cost makes it a maximising problem.
    pub fn new(edges: &[(usize, usize, Cost)], goals: &[usize]) -> Self {
        let maximising = edges.iter().any(|edge| edge.2 < 0);
        let unit_costs = edges.iter().all(|edge| edge.2 == 1);
        let traits = Traits { state_words: 1, context_words: 2, maximising, unit_costs, ..Traits::default() };
        let blank = Vertex {
            edges: Vec::new(),
            outcome: Outcome::Open,
            bound: if maximising { UNBOUNDED } else { 0 },
            finish: 0,
        };
        let mut vertices = vec![blank; 1 + edges.iter().map(|edge| edge.0.max(edge.1)).max().unwrap_or(0)];
        for &(from, to, cost) in edges {
            let label = vertices[from].edges.len() as i32;
            vertices[from].edges.push(ToyEdge { to, cost, label, chosen: true });
        }
        for &goal in goals {
            (vertices[goal].outcome, vertices[goal].bound) = (Outcome::Goal, 0);
        }
        Self { traits, vertices, representatives: Vec::new(), bounds_deferred: Arc::default() }
    }

    /// The least cost from each vertex.
    pub fn values(&self) -> Vec<Cost> {
        let ending = |vertex: &Vertex| match vertex.outcome {
            Outcome::Goal => 0,
            _ => self.finish(vertex).unwrap_or(UNREACHABLE),
        };
        let mut values: Vec<_> = self.vertices.iter().map(ending).collect();
        loop {
            let before = values.clone();
            for (from, vertex) in
                self.vertices.iter().enumerate().rev().filter(|(_, vertex)| vertex.outcome == Outcome::Open)
            {
                for edge in vertex.edges.iter().filter(|edge| before[edge.to] < UNREACHABLE) {
                    values[from] = values[from].min(edge.cost + before[edge.to]);
                }
            }
            if values == before {
                return values;
            }
        }
    }

    fn finish(&self, vertex: &Vertex) -> Option<Cost> {
        (self.traits.ends_when_stuck && vertex.outcome == Outcome::Open && vertex.edges.is_empty())
            .then_some(vertex.finish)
    }

    /// The cost of these states as moves from the start. Panics if they are not.
    pub fn walk(&self, states: &[Vec<u64>]) -> Cost {
        assert_eq!(states[0], self.state(0));
        let step = |pair: &[Vec<u64>]| {
            let from = &self.vertices[vertex_of(&pair[0])];
            assert_eq!(from.outcome, Outcome::Open);
            let edges = from.edges.iter().filter(|edge| self.state(edge.to) == pair[1]);
            edges.map(|edge| edge.cost).min().expect("a move joins the two states")
        };
        states.windows(2).map(step).sum()
    }

    pub fn assert_solves(&self, solution: &FoundPath) {
        let last = &self.vertices[vertex_of(solution.states.last().unwrap())];
        let ending = if last.outcome == Outcome::Goal { 0 } else { self.finish(last).expect("the game is over") };
        assert_eq!(self.walk(&solution.states) + ending, solution.cost);
        let distinct: std::collections::HashSet<_> = solution.states.iter().collect();
        assert_eq!(distinct.len(), solution.states.len(), "a state repeats");
    }

    /// Only the last word tells vertices apart, to catch a comparison that stops short.
    fn state(&self, vertex: usize) -> Vec<u64> {
        let mut state = vec![7; self.traits.state_words];
        state[self.traits.state_words - 1] = vertex as u64;
        state
    }

    /// Whether `second`, played first at `parent` and followed by the move called `first`, does the same.
    fn commutes(&self, parent: usize, first: i32, second: &ToyEdge) -> bool {
        let edge = |from: usize, label| self.vertices[from].edges.iter().find(|edge| edge.label == label);
        let (Some(played), Some(early)) = (edge(parent, first), edge(parent, second.label)) else { return false };
        second.label > first
            && self.vertices[early.to].outcome == Outcome::Open
            && edge(early.to, first)
                .is_some_and(|late| late.to == second.to && early.cost + late.cost == played.cost + second.cost)
    }
}

fn vertex_of(state: &[u64]) -> usize {
    state[state.len() - 1] as usize
}

impl Problem for ToyGraph {
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn defers_bounds(&self) -> bool {
        self.vertices.len().is_multiple_of(2)
    }

    fn model<'a>(&'a self, purpose: Purpose, _: &'a Stop) -> Box<dyn Model + 'a> {
        let make = |purpose| -> Box<dyn Model + 'a> { Box::new(GraphModel { graph: self, purpose, commuted: 0 }) };
        if purpose.restricts() && self.traits.may_circle_freely() {
            Box::new(CircleGuard::new(purpose, make))
        } else {
            make(purpose)
        }
    }
}

struct GraphModel<'a> {
    graph: &'a ToyGraph,
    purpose: Purpose,
    commuted: u64,
}

impl GraphModel<'_> {
    fn bound(&self, vertex: usize) -> Cost {
        if self.purpose == Purpose::Unbounded { 0 } else { self.graph.vertices[vertex].bound }
    }

    fn push(&self, nodes: &mut Nodes, from: usize, edge: &ToyEdge) {
        let (vertex, bound) = (&self.graph.vertices[edge.to], self.bound(edge.to));
        let order = if self.graph.traits.ordered || self.graph.traits.commutes { edge.label } else { 0 };
        let estimate = if vertex.outcome == Outcome::Goal { 0 } else { (edge.to * 7 % 5) as i32 };
        nodes
            .push(Head { tag: edge.label as u32, order, estimate, ..Head::new(edge.cost, bound, vertex.outcome) }, &[]);
        let record = &mut nodes.record_mut(nodes.len() - 1)[Head::WORDS..];
        let words = self.graph.traits.state_words;
        record.fill(7);
        record[words - 1..].copy_from_slice(&[edge.to as u64, from as u64, edge.label as u64]);
    }
}

impl Model for GraphModel<'_> {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        self.push(nodes, usize::MAX, &ToyEdge { to: 0, cost: 0, label: 0, chosen: true });
        Ok(())
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        let (graph, node) = (self.graph, nodes.get(request.node));
        let (from, came_from, came_by) =
            (vertex_of(node.state()), node.context()[0] as usize, node.context()[1] as i32);
        let parent = request.parent.map(|parent| vertex_of(nodes.get(parent).state()));
        let vertex = &graph.vertices[from];
        let (hinted, proof) = (self.purpose != Purpose::Plain, self.purpose.restricts());
        assert!(!hinted || vertex.outcome == Outcome::Open);
        assert!(!request.commute || graph.vertices[came_from].edges.iter().all(|edge| edge.chosen));
        if self.purpose == Purpose::Bounding {
            graph.bounds_deferred.fetch_add(1, Relaxed);
            if vertex.bound <= request.budget {
                nodes.push(Head::new(0, vertex.bound, Outcome::Open), &[]);
            }
            return Ok(Expansion::NONE);
        }
        let mut expansion = Expansion { finish: graph.finish(vertex), ..Expansion::NONE };
        for edge in &vertex.edges {
            let child = &graph.vertices[edge.to];
            if proof && !edge.chosen {
                expansion.restricted = true;
                continue;
            }
            if proof && request.commute && graph.commutes(came_from, came_by, edge) {
                expansion.commuted = true;
                self.commuted += 1;
                continue;
            }
            expansion.generated += 1;
            if hinted && child.outcome == Outcome::Dead {
                continue;
            }
            let total = edge.cost + self.bound(edge.to);
            if hinted && total > request.budget {
                expansion.rejected = expansion.rejected.min(total);
            } else if hinted && parent == Some(edge.to) {
                expansion.undo = expansion.undo.min(edge.cost);
            } else {
                self.push(nodes, from, edge);
            }
        }
        Ok(expansion)
    }

    fn canonical(&mut self, state: &mut [u64]) {
        state[state.len() - 1] = self.graph.representatives[vertex_of(state)] as u64;
    }

    fn drain_cuts(&mut self, cuts: &mut Vec<u64>) {
        cuts.resize(1, 0);
        cuts[0] += std::mem::take(&mut self.commuted);
    }
}
