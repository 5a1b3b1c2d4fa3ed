//! What code reads and writes, and how it can end, whatever the level.

use std::collections::BTreeSet;

use super::ranges::Ranges;
use super::{
    Builtin, ColourId, DirectionId, Expr, ExprKind, Fold, LayerId, LocalId, MAX_LIST, MAX_ROUNDS, Part, Script,
    Statement, StatementKind, VariableId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resource {
    Layer(LayerId),
    Variable(VariableId),
    Local(LocalId),
    /// The move's score or cost.
    Gain,
}

/// All that some code may do. A call counts as its function's body, less that function's own locals.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub reads: BTreeSet<Resource>,
    pub writes: BTreeSet<Resource>,
    pub fails: bool,
    /// It refuses the move, or leaves a hint without a claim.
    pub refuses: bool,
    /// By `win` or `lose`.
    pub ends: bool,
    pub returns: bool,
    pub breaks: bool,
    pub loops: bool,
    /// Its parts as they are written.
    pub size: usize,
    /// How deeply its parts nest, through calls.
    pub depth: usize,
}

impl Effects {
    /// Whether what follows it may be skipped, with the move still made.
    pub fn leaves(&self) -> bool {
        self.ends || self.returns || self.breaks
    }

    pub fn changes_state(&self) -> bool {
        self.writes.iter().any(|written| matches!(written, Resource::Layer(_) | Resource::Variable(_)))
    }

    pub fn disturbs(&self, other: &Self) -> bool {
        !self.writes.is_disjoint(&other.reads)
    }

    /// Whether the two have the same outcome in either order. All errors count as one outcome.
    pub fn commutes_with(&self, other: &Self) -> bool {
        let hinders = |a: &Self, b: &Self| a.leaves() || a.disturbs(b) || a.refuses && b.fails;
        !hinders(self, other) && !hinders(other, self) && self.writes.is_disjoint(&other.writes)
    }

    fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.fails |= other.fails;
        self.refuses |= other.refuses;
        self.ends |= other.ends;
        self.loops |= other.loops;
    }
}

/// The effects of a script's functions, from which those of any code follow.
#[derive(Debug, Default)]
pub(crate) struct Footprints {
    functions: Vec<Effects>,
    pub(super) ranges: Ranges,
}

impl Footprints {
    pub fn new(script: &Script) -> Self {
        let mut footprints = Self::default();
        script.functions.iter().for_each(|function| footprints.add(script, &function.body));
        footprints
    }

    /// Notes the next function, which can call only earlier ones.
    pub(super) fn add(&mut self, script: &Script, body: &[Statement]) {
        let mut effects = self.effects(script, Part::Block(body));
        effects.reads.retain(|read| !matches!(read, Resource::Local(_)));
        effects.writes.retain(|written| !matches!(written, Resource::Local(_)));
        self.functions.push(effects);
        self.ranges.add(body);
    }

    pub fn effects(&self, script: &Script, part: Part<'_>) -> Effects {
        let mut effects = Effects::default();
        self.note(script, part, 1, &mut effects);
        effects
    }

    fn note(&self, script: &Script, part: Part<'_>, depth: usize, effects: &mut Effects) {
        let broke = effects.breaks;
        part.written_children().into_iter().for_each(|child| self.note(script, child, depth + 1, effects));
        (effects.size, effects.depth) = (effects.size + 1, effects.depth.max(depth));
        effects.reads.extend(part.tile().map(|tile| Resource::Layer(script.tiles[tile.index()].layer)));
        match part {
            Part::Statement(Statement { kind: StatementKind::Call(function, _), .. })
            | Part::Expr(Expr { kind: ExprKind::Call(function, _), .. }) => {
                let body = &self.functions[function.index()];
                effects.include(body);
                effects.depth = effects.depth.max(depth + body.depth);
            }
            Part::Statement(statement) => {
                if let StatementKind::For(..) | StatementKind::While(..) | StatementKind::Settle(_) = statement.kind {
                    (effects.breaks, effects.loops) = (broke, true);
                }
                note_statement(script, &statement.kind, effects);
            }
            Part::Expr(expr) => note_expr(script, &self.ranges, expr, effects),
            Part::Generator(generator) => {
                effects.loops = true;
                effects.fails |= self.ranges.most_items(generator) > MAX_ROUNDS;
            }
            Part::Block(_) => {}
        }
    }
}

fn whole_state(script: &Script) -> impl Iterator<Item = Resource> {
    let variables = (0..script.variables.len() as u32).map(|id| Resource::Variable(VariableId(id)));
    (0..script.layers.len() as u16).map(|id| Resource::Layer(LayerId(id))).chain(variables)
}

/// Only a declared direction can merge cells, run in a ring or lack an opposite.
fn may_be_declared(script: &Script, direction: &Expr) -> bool {
    let last = if let ExprKind::Direction(id) = direction.kind { id.index() } else { script.directions.len() - 1 };
    last >= DirectionId::BUILT_IN.len()
}

fn note_statement(script: &Script, statement: &StatementKind, effects: &mut Effects) {
    if let Some(layer) = statement.written_layer(script) {
        effects.reads.insert(Resource::Layer(layer));
        effects.writes.insert(Resource::Layer(layer));
    }
    match statement {
        StatementKind::Let(local, _) | StatementKind::Assign(local, _) | StatementKind::For(local, ..) => {
            effects.writes.insert(Resource::Local(*local));
        }
        StatementKind::Choose(local, _) => {
            effects.writes.insert(Resource::Local(*local));
            effects.refuses = true;
        }
        StatementKind::Store(id, _) => {
            let variable = &script.variables[id.index()];
            effects.writes.insert(Resource::Variable(*id));
            effects.fails |= variable.range.is_some() || variable.capacity.is_some();
        }
        StatementKind::Gain(_) => {
            effects.writes.insert(Resource::Gain);
            effects.fails = true;
        }
        StatementKind::Transform(_) => {
            effects.writes.extend(whole_state(script));
            effects.fails = true;
        }
        StatementKind::Settle(_) => {
            effects.reads.extend(whole_state(script));
            effects.fails = true;
        }
        StatementKind::Shift { direction, .. } => {
            effects.refuses = true;
            effects.fails |= may_be_declared(script, direction);
        }
        StatementKind::Fall { direction, .. } => effects.fails |= may_be_declared(script, direction),
        StatementKind::While(..) | StatementKind::Pack(_) => effects.fails = true,
        StatementKind::Require(..) | StatementKind::Exchange { .. } => effects.refuses = true,
        StatementKind::Win | StatementKind::Lose => effects.ends = true,
        StatementKind::Return(_) => effects.returns = true,
        StatementKind::Break => effects.breaks = true,
        StatementKind::If(..)
        | StatementKind::Call(..)
        | StatementKind::Put { .. }
        | StatementKind::Recolour { .. }
        | StatementKind::Notation(_) => {}
    }
}

fn note_expr(script: &Script, ranges: &Ranges, expr: &Expr, effects: &mut Effects) {
    use Builtin::{Append, At, Divide, Holding, Index, Letter, Opposite, Places, Prepend, Remainder, Replace, Slide};
    match &expr.kind {
        ExprKind::Local(id) => drop(effects.reads.insert(Resource::Local(*id))),
        ExprKind::Variable(id) => drop(effects.reads.insert(Resource::Variable(*id))),
        ExprKind::Builtin(builtin, arguments) => {
            effects.loops |= builtin.loops();
            match builtin {
                Holding(layer) | At(layer) => drop(effects.reads.insert(Resource::Layer(*layer))),
                Places => effects.reads.extend(whole_state(script)),
                Divide | Remainder => effects.fails |= ranges.range(&arguments[1]).0 < 1,
                Opposite => effects.fails |= may_be_declared(script, &arguments[0]),
                Slide => effects.fails |= may_be_declared(script, &arguments[1]),
                Index | Replace | Prepend | Append | Letter => effects.fails = true,
                _ => effects.fails |= ranges.may_overflow(expr),
            }
        }
        ExprKind::Aggregate(aggregate) => {
            effects.fails |= match aggregate.fold {
                Fold::Sum => ranges.may_overflow(expr),
                Fold::Min | Fold::Max => aggregate.otherwise.is_none(),
                Fold::List => ranges.most_items(&aggregate.generator) > MAX_LIST as i64,
                Fold::Any | Fold::All | Fold::Union => false,
            }
        }
        ExprKind::Abstract(..) => {
            effects.reads.extend(whole_state(script));
            (effects.fails, effects.refuses, effects.loops) = (true, true, true);
        }
        ExprKind::Matching(_) | ExprKind::Join(_) => effects.fails = true,
        _ => {}
    }
}

impl StatementKind {
    /// Whether it is a `put` that plainly empties its cells.
    pub fn removes(&self) -> bool {
        matches!(self, Self::Put { colour: Expr { kind: ExprKind::Colour(ColourId::EMPTY), .. }, .. })
    }

    /// The one layer that it changes.
    pub fn written_layer(&self, script: &Script) -> Option<LayerId> {
        match self {
            Self::Put { layer, .. } | Self::Exchange { layer, .. } | Self::Shift { layer, .. } => Some(*layer),
            Self::Fall { tile, .. } | Self::Recolour { tile, .. } => Some(script.tiles[tile.index()].layer),
            Self::Pack(_) => Some(LayerId::MAIN),
            _ => None,
        }
    }
}
