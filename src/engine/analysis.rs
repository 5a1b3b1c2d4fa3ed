//! What a script's code reads and writes.

use std::collections::BTreeSet;

use crate::ir::{
    Builtin, ColourId, ConstantId, DirectionId, Effects, Expr, ExprKind, Footprints, Generator, Hint, LayerId, LocalId,
    Part, Script, Statement, StatementKind, TileId, Type, VariableId,
};

/// What the moves of a script can do, whatever the level.
#[derive(Debug)]
pub(super) struct Usage {
    pub layers: Vec<LayerUsage>,
    /// Some move ends in `win` or `lose`.
    pub ends: bool,
    /// The side toward which the first `pack` closes up.
    pub pack: Option<DirectionId>,
    /// Moves only remove tiles, drop them one way and pack them one way across that, so no state can recur.
    pub wears_down: bool,
    /// The colours that a move could name.
    pub named: BTreeSet<ColourId>,
    /// The constants that matter once a level is set up.
    pub constants: BTreeSet<ConstantId>,
    /// The variables that have one value in all the states of a level, and so are constants too.
    pub steady: BTreeSet<VariableId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LayerUsage {
    pub exchanged: bool,
    /// Changed in some other way.
    pub rewritten: bool,
    /// The direction of the first fall that is plainly up, down, left or right.
    pub fall: Option<DirectionId>,
    /// Tiles are made or removed, and not only by abstractions.
    pub repainted: bool,
    /// The colours that are put by name.
    pub put: BTreeSet<ColourId>,
    /// A computed colour is put.
    pub puts_any: bool,
}

impl LayerUsage {
    pub fn is_written(&self) -> bool {
        self.exchanged || self.rewritten
    }
}

impl Usage {
    pub fn of(script: &Script) -> Self {
        let mut usage = Self {
            layers: vec![LayerUsage::default(); script.layers.len()],
            ends: false,
            pack: None,
            wears_down: true,
            named: BTreeSet::new(),
            constants: BTreeSet::new(),
            steady: steady_variables(script),
        };
        let rules = || script.rules.iter().map(|rule| Part::Block(&rule.body));
        rules().for_each(|rule| usage.note_all(script, rule));
        let fall_and_pack = usage.layers[LayerId::MAIN.index()].fall.zip(usage.pack);
        usage.wears_down &= fall_and_pack.is_none_or(|(fall, pack)| is_vertical(fall) != is_vertical(pack));
        let simplifications =
            script.abstractions.iter().map(|abstraction| &script.functions[abstraction.simplify.index()]);
        let simplifications: Vec<_> = simplifications.map(|procedure| Part::Block(&procedure.body)).collect();
        let claims = || script.hints.iter().filter_map(Hint::expr);
        if !simplifications.is_empty() {
            let variants = script.abstractions.iter().flat_map(|abstraction| &abstraction.variant.rules);
            let variants = variants.map(|rule| Part::Block(&rule.body));
            usage.make_room(script, variants.chain(simplifications.iter().copied()).chain(claims().map(Part::Expr)));
        }
        let questions = claims().chain(&script.goal).chain(&script.loss).chain(&script.bonus).map(Part::Expr);
        usage.constants = constants_read(script, questions.chain(rules()).chain(simplifications));
        // Any constant can rule a symmetry out.
        if script.has_symmetries() {
            usage.constants.extend((0..script.constants.len() as u32).map(ConstantId));
        }
        usage
    }

    /// An abstraction's states have the real ones' layout, which must hold whatever its code can write. The real moves
    /// keep the fast paths that they have.
    fn make_room<'a>(&mut self, script: &'a Script, code: impl Iterator<Item = Part<'a>>) {
        let (real, wears_down) = (self.layers.clone(), self.wears_down);
        code.for_each(|part| self.note_all(script, part));
        self.wears_down = wears_down;
        for (layer, real) in self.layers.iter_mut().zip(real) {
            (layer.exchanged, layer.rewritten, layer.fall) = (layer.is_written(), real.rewritten, real.fall);
            layer.repainted = real.repainted;
        }
    }

    fn note_all<'a>(&mut self, script: &'a Script, code: Part<'a>) {
        code.walk(script, &mut |part| {
            match part {
                Part::Expr(Expr { kind: ExprKind::Colour(colour), .. }) => drop(self.named.insert(*colour)),
                Part::Statement(statement) => self.note(script, &statement.kind),
                _ => {}
            }
            true
        });
    }

    fn note(&mut self, script: &Script, statement: &StatementKind) {
        self.ends |= matches!(statement, StatementKind::Win | StatementKind::Lose);
        self.wears_down &= match statement {
            StatementKind::Put { .. } => statement.removes(),
            StatementKind::Fall { tile, direction } => {
                let first = &mut self.layers[script.tiles[tile.index()].layer.index()].fall;
                orthogonal(direction).is_some_and(|direction| *first.get_or_insert(direction) == direction)
            }
            StatementKind::Pack(side) => self.pack.get_or_insert(*side) == side,
            other => other.written_layer(script).is_none() && !matches!(other, StatementKind::Store(..)),
        };
        if let StatementKind::Transform(_) = statement {
            self.layers.iter_mut().for_each(|layer| layer.rewritten = true);
        }
        let Some(layer) = statement.written_layer(script) else { return };
        let layer = &mut self.layers[layer.index()];
        match statement {
            StatementKind::Exchange { .. } => return layer.exchanged = true,
            StatementKind::Put { colour: Expr { kind: ExprKind::Colour(colour), .. }, .. } => {
                layer.put.insert(*colour);
            }
            StatementKind::Put { .. } => layer.puts_any = true,
            _ => {}
        }
        layer.rewritten = true;
        layer.repainted |= matches!(statement, StatementKind::Put { .. });
    }
}

pub(super) fn constants_read<'a>(script: &'a Script, code: impl Iterator<Item = Part<'a>>) -> BTreeSet<ConstantId> {
    let mut constants = BTreeSet::new();
    for part in code {
        part.walk(script, &mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Constant(constant), .. }) = part {
                constants.insert(*constant);
            }
            true
        });
    }
    constants
}

/// The direction, if it is plainly up, down, left or right.
pub(super) fn orthogonal(direction: &Expr) -> Option<DirectionId> {
    match direction.kind {
        ExprKind::Direction(id) if id.0 <= DirectionId::RIGHT.0 => Some(id),
        _ => None,
    }
}

pub(super) fn is_vertical(direction: DirectionId) -> bool {
    matches!(direction, DirectionId::UP | DirectionId::DOWN)
}

/// Symmetries and abstractions move the cells in variables and change their colours, with no assignment.
fn steady_variables(script: &Script) -> BTreeSet<VariableId> {
    let has_images = !script.abstractions.is_empty() || script.has_symmetries();
    let is_steady = |id: &VariableId| {
        let variable = &script.variables[id.index()];
        let item = if let Type::List(item) = &variable.ty { item } else { &variable.ty };
        !variable.is_assigned
            && (!has_images || matches!(item, Type::Int | Type::Bool))
            && !script.abstractions.iter().any(|abstraction| abstraction.ignored.contains(id))
    };
    (0..script.variables.len() as u32).map(VariableId).filter(is_steady).collect()
}

/// Questions about code, given which layers can change.
#[derive(Clone, Copy)]
pub(super) struct Analysis<'a> {
    pub script: &'a Script,
    pub usage: &'a Usage,
    pub footprints: &'a Footprints,
}

impl<'a> Analysis<'a> {
    /// Whether this part, leaving aside those within it, looks at something that a move can change.
    pub fn is_state(self, part: Part<'_>) -> bool {
        let written = |layer: LayerId| self.usage.layers[layer.index()].is_written();
        let moves = |tile: &TileId| {
            let tile = &self.script.tiles[tile.index()];
            written(tile.layer) && tile.colours.iter().any(|colour| !self.script.colours[colour.index()].fixed)
        };
        match part {
            Part::Generator(Generator::Groups { tile, .. } | Generator::Colours(tile)) => moves(tile),
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Variable(id) => !self.usage.steady.contains(id),
                ExprKind::Abstract(..) | ExprKind::Builtin(Builtin::Places, _) => true,
                ExprKind::Tile(tile) | ExprKind::Builtin(Builtin::Runs(tile) | Builtin::Clusters(tile), _) => {
                    moves(tile)
                }
                ExprKind::Builtin(Builtin::Holding(_), colour) if matches!(colour[0].kind, ExprKind::Colour(id) if self.script.colours[id.index()].fixed) => {
                    false
                }
                ExprKind::Builtin(Builtin::Holding(layer) | Builtin::At(layer), _) => written(*layer),
                _ => false,
            },
            _ => false,
        }
    }

    pub fn reads_state(self, part: Part<'a>) -> bool {
        part.any(self.script, |part| self.is_state(part))
    }

    /// Whether it works on the state with a matching or a `while` loop.
    pub fn is_slow(self, part: Part<'a>) -> bool {
        part.any(self.script, |part| match part {
            Part::Expr(Expr { kind: ExprKind::Matching(_), .. })
            | Part::Statement(Statement { kind: StatementKind::While(..), .. }) => self.reads_state(part),
            _ => false,
        })
    }

    /// Whether `part` reads the state only by applying `builtin` to the local `item`.
    pub fn reads_only(self, part: Part<'a>, builtin: Builtin, item: LocalId) -> bool {
        !part.any(self.script, |part| self.is_state(part) && !applies(part, builtin, item))
    }

    /// The locals that `part` reads but does not declare.
    pub fn free_locals(self, part: Part<'a>) -> BTreeSet<LocalId> {
        let (mut read, mut declared) = (BTreeSet::new(), BTreeSet::new());
        part.walk(self.script, &mut |part| {
            match part {
                Part::Expr(expr) => match &expr.kind {
                    ExprKind::Local(local) => drop(read.insert(*local)),
                    ExprKind::Aggregate(aggregate) => drop(declared.insert(aggregate.item)),
                    ExprKind::Matching(matching) => declared.extend(matching.sides.iter().map(|side| side.item)),
                    ExprKind::Call(function, _) => declared.extend(&self.script.functions[function.index()].parameters),
                    _ => {}
                },
                Part::Statement(statement) => {
                    if let StatementKind::Let(local, _) | StatementKind::For(local, ..) = statement.kind {
                        declared.insert(local);
                    }
                }
                _ => {}
            }
            true
        });
        &read - &declared
    }

    pub fn effects(self, part: Part<'_>) -> Effects {
        self.footprints.effects(self.script, part)
    }

    /// Whether `part` is short, has no loop, and fails only by overflow, so that it can run unasked.
    pub fn is_straight(self, part: Part<'a>) -> bool {
        const MOST_PARTS: usize = 48;
        let mut parts = 0;
        !part.any(self.script, |part| {
            parts += 1;
            parts > MOST_PARTS || is_slow_or_risky(part)
        })
    }
}

pub(super) fn applies(part: Part<'_>, builtin: Builtin, item: LocalId) -> bool {
    matches!(part, Part::Expr(Expr { kind: ExprKind::Builtin(applied, arguments), .. })
        if *applied == builtin && matches!(arguments[0].kind, ExprKind::Local(local) if local == item))
}

fn is_slow_or_risky(part: Part<'_>) -> bool {
    use Builtin::{
        Clusters, Distance, Divide, Fits, Flood, Footprint, GridFits, Index, Opposite, Places, Power, Ray, Remainder,
        Replace, Runs, Slide, Translate,
    };
    match part {
        Part::Expr(Expr { kind: ExprKind::Builtin(Divide | Remainder | Power, arguments), .. }) => {
            !matches!(arguments[1].kind, ExprKind::Int(1..))
        }
        Part::Expr(Expr { kind: ExprKind::Builtin(builtin, _), .. }) => matches!(
            builtin,
            Flood
                | Ray
                | Slide
                | Distance
                | Runs(_)
                | Clusters(_)
                | Translate
                | Fits
                | Places
                | Index
                | Opposite
                | Footprint
                | GridFits
                | Replace
        ),
        Part::Generator(_) | Part::Expr(Expr { kind: ExprKind::Abstract(..), .. }) => true,
        Part::Statement(statement) => !matches!(statement.kind, StatementKind::Let(..) | StatementKind::Return(_)),
        _ => false,
    }
}
