//! The view `all`: every move, breadth first, with each node's value as far as it can be proved.

use super::growth::{Cut, Growth};
use super::values::{self, Link, extend};
use super::{NodeStatus, Tree, TreeOptions, View};
use crate::diagnostic::Error;
use crate::model::{Cost, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, UNBOUNDED, UNREACHABLE};
use crate::reference::{State, Status};
use crate::solve::{Session, Solution, cost_of, endless, pruned_by};

/// About how many moves may be tried to value the start of a cut tree, and again for all its cut nodes together, unless
/// a node limit says otherwise.
const AFFORDABLE: u64 = 8_000_000;
/// What a search costs to set up, in expansions.
const SETUP: u64 = 16;

/// `solution` is that of the start, if it has been searched already.
pub(super) fn grow(session: &Session, shape: &TreeOptions, solution: Option<&Solution>) -> Result<Tree, Error> {
    let mut grower = Grower {
        session,
        growth: Growth::new(session, shape, View::All).map_err(Halt::from)?,
        model: session.engine.model(Purpose::Plain, &session.stop),
        scratch: Nodes::new(session.engine.traits()),
        endings: Vec::new(),
        most_tried: 1,
    };
    grower.grow()?;
    let Grower { mut growth, endings, most_tried, .. } = grower;

    let mut values = Values::new(session, &growth, &endings);
    if let Some(solution) = solution.filter(|solution| solution.status.is_proved()) {
        values.least[0] = solution.value.map_or(UNREACHABLE, |value| cost_of(&session.game, value));
    }
    values.spread(&growth)?;
    values.search_past_cuts(&mut growth, session.options.node_limit.unwrap_or(AFFORDABLE / most_tried))?;
    for (node, (&least, &most)) in growth.tree.nodes.iter_mut().zip(values.least.iter().zip(&values.most)) {
        (node.value, node.exact) = (session.value(most), least >= most);
    }
    Ok(growth.finish())
}

/// Whether the game goes on in a state.
#[derive(Clone, Copy)]
enum Ending {
    Open,
    /// With the cost of the end bonus.
    Solved(Cost),
    Dead(&'static str),
}

struct Grower<'a> {
    session: &'a Session,
    growth: Growth<'a>,
    model: Box<dyn Model + 'a>,
    scratch: Nodes,
    /// By node.
    endings: Vec<Ending>,
    /// The most moves that any state has to try.
    most_tried: u64,
}

impl Grower<'_> {
    fn grow(&mut self) -> Result<(), Error> {
        let session = self.session;
        let start = match self.ending(&session.start) {
            Err(Halt::Stopped(_)) => Ending::Open,
            ending => ending?,
        };
        self.endings.push(start);
        let (mut id, mut full) = (0, None);
        while let Some(&ending) = self.endings.get(id) {
            match (ending, full) {
                (Ending::Solved(_), _) => self.growth.end(id, NodeStatus::Goal, None),
                (Ending::Dead(reason), _) => self.growth.end(id, NodeStatus::DeadEnd, Some(reason)),
                (Ending::Open, Some(cut @ Cut::Stopped(_))) => self.growth.cut(id, cut),
                (Ending::Open, _) => {
                    let cut = match self.expand(id, full) {
                        Ok(cut) => cut,
                        Err(Halt::Stopped(reason)) => Some(reason.into()),
                        Err(Halt::Failed(error)) => return Err(error),
                    };
                    if let Some(cut) = cut {
                        self.growth.cut(id, cut);
                        full = Some(cut);
                    }
                }
            }
            id += 1;
        }
        Ok(())
    }

    /// `full` is the cut that an earlier node met. Breadth first, it holds for all later ones.
    fn expand(&mut self, id: usize, full: Option<Cut>) -> Result<Option<Cut>, Halt> {
        let Session { game, stop, engine, .. } = self.session;
        let state = self.growth.state(id);
        stop.check()?;
        if let Some(hint) = pruned_by(game, engine.hints(), &state, stop)? {
            self.growth.end(id, NodeStatus::Pruned, None);
            self.growth.tree.nodes[id].hint = Some(self.session.hint_name(hint).to_owned());
            return Ok(None);
        }
        if let Some(cut) = self.growth.may_expand(id).err().or(full) {
            return Ok(Some(cut));
        }
        let moves = game.moves(&state, stop)?;
        if let Err(cut) = self.growth.has_room(moves.iter().map(|played| &played.state)) {
            return Ok(Some(cut));
        }
        for played in moves {
            let known = self.growth.find(&played.state);
            let ending = if let Some(child) = known { self.endings[child] } else { self.ending(&played.state)? };
            let bonus = if let Ending::Solved(bonus) = ending { bonus } else { 0 };
            self.growth.edge(id, game.notation(&played), cost_of(game, played.gain) + bonus, &played.state)?;
            self.endings.extend(known.is_none().then_some(ending));
        }
        Ok(None)
    }

    fn ending(&mut self, state: &State) -> Result<Ending, Halt> {
        let Session { game, stop, .. } = self.session;
        let solved = |stop: &Stop| Ok(Ending::Solved(cost_of(game, game.bonus(state, stop)?)));
        let reason = match game.status(state, stop)? {
            Status::Won => return solved(stop),
            Status::Lost => return Ok(Ending::Dead("lost")),
            Status::Open if state.moves_left == Some(0) => "out_of_moves",
            // Past the limit, the node is about to be cut, and a large board has hundreds of these to ask about.
            Status::Open if stop.check().is_ok() && self.is_stuck(state)? => "no_moves",
            Status::Open => return Ok(Ending::Open),
        };
        if game.script.ends_when_stuck { solved(stop) } else { Ok(Ending::Dead(reason)) }
    }

    /// Most nodes of a cut tree are never expanded, so this is asked of the fast evaluator.
    fn is_stuck(&mut self, state: &State) -> Result<bool, Halt> {
        self.scratch.truncate(0);
        self.scratch.push(Head::new(0, 0, Outcome::Open), &self.session.engine.encode(state));
        self.most_tried = self.model.expand(&mut self.scratch, Request::all(0))?.generated.max(self.most_tried);
        Ok(self.scratch.len() == 1)
    }
}

/// Each node's least cost to a solution lies between `least` and `most`.
struct Values<'a> {
    session: &'a Session,
    links: Vec<Link>,
    least: Vec<Cost>,
    most: Vec<Cost>,
}

impl<'a> Values<'a> {
    fn new(session: &'a Session, growth: &Growth, endings: &[Ending]) -> Self {
        let unknown = if growth.tree.maximize { UNBOUNDED } else { 0 };
        let range = |(node, ending): (&super::Node, &Ending)| match (node.status, *ending) {
            // No move leads to the start, so its bonus has nowhere else to go.
            (_, Ending::Solved(bonus)) if node.id == 0 => (bonus, bonus),
            (NodeStatus::Goal, _) => (0, 0),
            (NodeStatus::DeadEnd | NodeStatus::Pruned, _) => (UNREACHABLE, UNREACHABLE),
            (NodeStatus::Expanded | NodeStatus::Cut, _) => (unknown, UNREACHABLE),
        };
        let (least, most) = growth.tree.nodes.iter().zip(endings).map(range).unzip();
        Self { session, links: growth.links(), least, most }
    }

    /// Narrows every range by those of its neighbours.
    fn spread(&mut self, growth: &Growth) -> Result<(), Error> {
        let leaves = growth.tree.nodes.iter().zip(&self.least);
        let mut induced: Vec<Cost> = leaves
            .map(|(node, &least)| if node.status == NodeStatus::Expanded { UNREACHABLE } else { least })
            .collect();
        for values in [&mut induced, &mut self.most] {
            if !growth.tree.maximize {
                values::with_cycles(values, &self.links);
            } else if let Err(cycle) = values::without_cycles(values, &self.links) {
                return Err(endless(&self.session.game, &cycle.iter().map(|&id| growth.state(id)).collect::<Vec<_>>()));
            }
        }
        self.least.iter_mut().zip(induced).for_each(|(least, induced)| *least = induced.max(*least));
        for link in &self.links {
            self.least[link.to] = self.least[link.to].max(extend(self.least[link.from], -link.cost));
        }
        Ok(())
    }

    /// `fuel` counts expansions.
    fn search_past_cuts(&mut self, growth: &mut Growth, mut fuel: u64) -> Result<(), Error> {
        if self.least[0] < self.most[0] {
            self.search(growth, 0, fuel)?;
            self.spread(growth)?;
        }
        let mut open: Vec<usize> =
            (1..self.least.len()).filter(|&id| growth.tree.nodes[id].status == NodeStatus::Cut).collect();
        let mut share = 0;
        // What easy nodes leave over goes to the hard ones in a further round.
        loop {
            open.retain(|&id| self.least[id] < self.most[id]);
            let next_share = fuel / open.len().max(1) as u64;
            if open.is_empty() || next_share <= share * 2 {
                return self.spread(growth);
            }
            share = next_share;
            for &id in &open {
                if let Err(reason) = self.session.stop.check() {
                    growth.tree.stopped_by = Some(reason);
                    return self.spread(growth);
                }
                fuel = fuel.saturating_sub(SETUP + self.search(growth, id, share)?);
            }
        }
    }

    /// Returns the states expanded.
    fn search(&mut self, growth: &mut Growth, id: usize, node_limit: u64) -> Result<u64, Error> {
        let mut session = self.session.at(&growth.state(id));
        let options = &mut session.options;
        (options.node_limit, options.memory, options.threads, options.watcher) =
            (Some(node_limit), options.memory / 2, 1, None);
        let report = session.search(&*session.engine)?;
        self.least[id] = self.least[id].max(report.bound);
        if let Some(best) = &report.best {
            self.most[id] = self.most[id].min(best.cost);
        }
        if let (0, Some(best)) = (id, &report.best) {
            self.follow(growth, best.cost, best.states.iter().map(|words| session.engine.decode(words)));
        }
        growth.tree.stopped_by = session.stop.check().err().or(growth.tree.stopped_by);
        Ok(report.stats.expanded)
    }

    /// Gives what is left of a solution's cost to each node on it, as far as the tree goes.
    fn follow(&mut self, growth: &Growth, mut cost: Cost, states: impl Iterator<Item = State>) {
        let ids: Vec<usize> = states.map_while(|state| growth.find(&state)).collect();
        for pair in ids.windows(2) {
            // Links are in the order of the nodes that they leave.
            let leaving = self.links[self.links.partition_point(|link| link.from < pair[0])..].iter();
            let joining = leaving.take_while(|link| link.from == pair[0]).filter(|link| link.to == pair[1]);
            let Some(step) = joining.map(|link| link.cost).min() else { return };
            cost -= step;
            self.most[pair[1]] = self.most[pair[1]].min(cost);
        }
    }
}
