//! Everything that the engine derives from a level, shared between levels that differ only in their start.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

use super::abstraction::{Shelf, TableSet};
use super::analysis::{Analysis, Usage};
use super::cliff::CliffSite;
use super::compiled::Routine;
use super::layout::Layout;
use super::palette::Contents;
use super::symmetry::{self, Symmetries};
use super::{Engine, Tuning, lower};
use crate::ir::{
    ColourId, ConstantId, DirectionId, Footprints, HintId, HintKind, LayerId, Objective, Part, Premises, Script,
};
use crate::model::threads::lock;
use crate::model::{Purpose, Traits};
use crate::reference::{Cell, CellSet, Game, Value};

/// A pack of levels that all differ must not fill the memory, so only shapes of this many cells in all are kept.
const MOST_CELLS: usize = 1 << 13;
/// And only those of this many canonical forms.
const MOST_FORMS: usize = 16;

/// Makes engines, and keeps their code and their tables for the next level of the same shape.
#[derive(Default)]
pub(crate) struct Compiler {
    /// For each canonical form of the script and of its shortcuts.
    scripts: Mutex<Vec<ScriptShapes>>,
    pub(super) shelf: Shelf,
}

struct ScriptShapes {
    script: Arc<Script>,
    premises: Premises,
    canonical: Arc<Script>,
    usage: Arc<Usage>,
    shapes: HashMap<ShapeKey, Arc<OnceLock<Arc<LevelShape>>>>,
}

type RangeAndCapacity = (Option<(i64, i64)>, Option<usize>);

/// What a level fixes, besides its constants.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct FixedBoard {
    columns: usize,
    cells: CellSet,
    pub contents: Vec<Contents>,
    steady: Vec<Value>,
    limits: Vec<RangeAndCapacity>,
    steps: Vec<Option<Cell>>,
}

/// All that the lowering may read of a game.
#[derive(PartialEq, Eq, Hash)]
struct ShapeKey {
    board: FixedBoard,
    constants: Vec<Value>,
    moves: Option<u32>,
    hints: Vec<HintId>,
    /// With them, the tiles at the start in order of colour, on whose numbers the look-ups may count.
    tables: Option<(Vec<usize>, Vec<ColourId>)>,
    tuning: Tuning,
}

pub(super) struct LevelShape {
    /// The first level of this shape, under the canonical form of its script.
    pub game: Game,
    footprints: Footprints,
    pub usage: Arc<Usage>,
    pub board: FixedBoard,
    pub tuning: Tuning,
    pub layout: Arc<Layout>,
    pub symmetries: Symmetries,
    pub tables: Arc<TableSet>,
    pub asked: Vec<HintId>,
    /// Those that are at work.
    pub hints: Vec<HintId>,
    /// Those that would be, given their tables.
    pub waiting: Vec<HintId>,
    /// The `restrict` hints at work.
    pub restricts: Vec<HintId>,
    pub traits: Traits,
    /// By purpose.
    routines: [OnceLock<Result<Routine, CliffSite>>; Purpose::COUNT],
}

impl FixedBoard {
    /// As an abstraction has it, whose states may lack some tiles.
    pub fn simplified(&self) -> Self {
        let mut board = self.clone();
        board.contents.iter_mut().for_each(|contents| contents.is_one_of_each = false);
        board
    }

    fn of(game: &Game, usage: &Usage) -> Self {
        let script = &game.script;
        let declared = (DirectionId::BUILT_IN.len()..script.directions.len()).map(|id| DirectionId(id as u16));
        Self {
            columns: game.columns,
            cells: game.board.clone(),
            contents: (0..script.layers.len()).map(|layer| Contents::of(game, usage, LayerId(layer as u16))).collect(),
            steady: usage.steady.iter().map(|id| game.start.variables[id.index()].clone()).collect(),
            limits: game.limits.iter().map(|limits| (limits.range, limits.capacity)).collect(),
            steps: declared.flat_map(|id| game.board.iter_ones().map(move |cell| game.step(cell, id))).collect(),
        }
    }
}

pub(super) fn premises(game: &Game) -> Premises {
    let (mut truths, mut directions) = (BTreeMap::new(), BTreeMap::new());
    for (id, value) in (0..).map(ConstantId).zip(&game.constants) {
        match *value {
            Value::Bool(holds) => drop(truths.insert(id, holds)),
            Value::Direction(way) => drop(directions.insert(id, way)),
            _ => {}
        }
    }
    Premises { is_rectangle: game.board.all(), truths, directions }
}

impl Compiler {
    pub fn load(&self, game: Arc<Game>, hints: &[HintId], tuning: &Tuning) -> Engine {
        self.load_with_tables(game, hints, tuning, Arc::default())
    }

    pub(super) fn load_with_tables(
        &self,
        game: Arc<Game>,
        hints: &[HintId],
        tuning: &Tuning,
        tables: Arc<TableSet>,
    ) -> Engine {
        let (script, mut scripts) = (&game.script, lock(&self.scripts));
        let premises = premises(&game);
        if scripts.len() > MOST_FORMS {
            scripts.clear();
        }
        let is_this = |known: &ScriptShapes| Arc::ptr_eq(&known.script, script) && known.premises == premises;
        let place = scripts.iter().position(is_this).unwrap_or_else(|| {
            let canonical = Arc::new(script.canonical(premises.clone()));
            let usage = Arc::new(Usage::of(&canonical));
            scripts.push(ScriptShapes { script: script.clone(), premises, canonical, usage, shapes: HashMap::new() });
            scripts.len() - 1
        });
        let ScriptShapes { canonical, usage, shapes, .. } = &mut scripts[place];
        let canonical = canonical.clone();
        let (usage, board, mut hints) = (usage.clone(), FixedBoard::of(&game, usage), hints.to_vec());
        hints.sort();
        let key = ShapeKey {
            board: board.clone(),
            constants: usage.constants.iter().map(|constant| game.constants[constant.index()].clone()).collect(),
            moves: game.start.moves_left,
            hints: hints.clone(),
            tables: (!tables.hints.is_empty()).then(|| {
                let mut tiles = game.start.layers.concat();
                tiles.sort();
                (tables.identity(), tiles)
            }),
            tuning: tuning.clone(),
        };
        if shapes.len() >= (MOST_CELLS / game.board.len()).clamp(4, 64) && !shapes.contains_key(&key) {
            shapes.clear();
        }
        let entry = shapes.entry(key).or_default().clone();
        drop(scripts);
        let make = || Arc::new(LevelShape::new(game.with_script(canonical), usage, board, hints, tables, tuning));
        let shape = entry.get_or_init(make).clone();
        Engine::new(game, shape)
    }

    /// The tables of a pack whose levels all differ must not fill the memory either.
    pub(super) fn forget_tables_beyond(&self, bytes: usize) {
        if self.shelf.bytes() > bytes {
            self.shelf.clear();
            lock(&self.scripts).iter_mut().for_each(|known| known.shapes.clear());
        }
    }
}

impl Engine {
    /// The same level, start and tables, with just these hints.
    pub fn with_hints(&self, compiler: &Compiler, hints: &[HintId]) -> Self {
        let LevelShape { tuning, tables, .. } = &*self.shape;
        compiler.load_with_tables(self.game.clone(), hints, tuning, tables.clone()).starting_at(&self.start)
    }

    /// An engine for an abstraction of this level, whose layers and variables lie where this one's do.
    pub(super) fn simpler(&self, game: Game) -> Self {
        let (game, LevelShape { usage, board, tuning, .. }) = (Arc::new(game), &*self.shape);
        let canonical = game.with_script(Arc::new(game.script.canonical(premises(&game))));
        let shape = LevelShape::new(canonical, usage.clone(), board.simplified(), Vec::new(), Arc::default(), tuning);
        Self::new(game, Arc::new(shape))
    }
}

impl LevelShape {
    fn new(
        game: Game,
        usage: Arc<Usage>,
        board: FixedBoard,
        asked: Vec<HintId>,
        tables: Arc<TableSet>,
        tuning: &Tuning,
    ) -> Self {
        let script = &*game.script;
        let asks = |claim| !script.abstractions.is_empty() && Part::Expr(claim).asks(script);
        let waits = |id: &HintId| !tables.hints.contains(id) && script.hints[id.index()].expr().is_some_and(asks);
        let (waiting, mut hints): (Vec<_>, Vec<_>) = script.select(&asked).combined().into_iter().partition(waits);
        if !symmetry::any_applies(&game, &board.contents, &hints) {
            hints = script.select(&hints).keeping(|kind| !kind.merges_states());
        }
        let footprints = Footprints::new(script);
        let analysis = Analysis { script, usage: &usage, footprints: &footprints };
        let layout = Layout::new(&game, analysis, &board.contents, script.select(&hints), tuning);
        let symmetries = Symmetries::new(&game, &layout, &board.contents, &hints);
        hints.retain(|hint| !script.hints[hint.index()].kind().merges_states() || symmetries.applies(*hint));
        let chosen = script.select(&hints);
        let traits = Traits {
            state_words: layout.state_words(),
            used_bits: layout.settable_bits(),
            context_words: lower::context_words(script, &layout, chosen),
            maximising: script.objective == Objective::BestScore,
            acyclic: usage.wears_down || script.within.is_some(),
            unit_costs: script.objective == Objective::FewestMoves,
            ends_when_stuck: script.ends_when_stuck,
            bounded: chosen.bounds().next().is_some(),
            slow_bounds: chosen.bounds().any(|(_, claim)| analysis.is_slow(Part::Expr(claim))),
            ordered: chosen.any(HintKind::ranks_moves),
            commutes: chosen.any(HintKind::skips_detours),
            symmetric: !symmetries.is_empty(),
            estimated: chosen.estimates().next().is_some(),
        };
        let restricts = chosen.restricts().map(|(id, ..)| id).collect();
        Self {
            game,
            footprints,
            usage,
            tuning: tuning.clone(),
            board,
            tables,
            asked,
            waiting,
            layout: Arc::new(layout),
            symmetries,
            hints,
            restricts,
            traits,
            routines: Default::default(),
        }
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis { script: &self.game.script, usage: &self.usage, footprints: &self.footprints }
    }

    /// The hints that a model for this purpose evaluates.
    pub fn hints_for(&self, purpose: Purpose) -> Vec<HintId> {
        self.game.script.select(&self.hints).keeping(|kind| match purpose {
            Purpose::Plain => false,
            Purpose::Rollout => kind.guides_rollouts(),
            Purpose::Proof | Purpose::Guided => true,
            Purpose::Unbounded => kind != HintKind::Bound,
            Purpose::Bounding => kind == HintKind::Bound,
        })
    }

    /// Fails where the reference evaluator is to do all the work.
    pub fn routine(&self, purpose: Purpose) -> Result<&Routine, &CliffSite> {
        let lower = || lower::lower(self, purpose).map(|program| Routine::new(program, &self.tuning));
        self.routines[purpose as usize].get_or_init(lower).as_ref()
    }
}
