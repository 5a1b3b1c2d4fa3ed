//! Everything that the engine derives from a level, shared between levels that differ only in their start.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::analysis::{Analysis, Usage};
use super::compiled::Routine;
use super::layout::Layout;
use super::palette::Contents;
use super::symmetry::Symmetries;
use super::{Engine, Evaluator, Tuning, lower};
use crate::ir::{DirectionId, HintId, HintKind, LayerId, Objective, Script};
use crate::model::{Purpose, Traits};
use crate::reference::{Cell, CellSet, Game, Value};

/// A pack of levels that all differ must not fill the memory.
const MOST_SHAPES: usize = 64;

/// Makes engines, and keeps their code for the next level of the same shape.
#[derive(Default)]
pub(crate) struct Compiler {
    cache: Mutex<Option<Cache>>,
}

struct Cache {
    script: Arc<Script>,
    usage: Arc<Usage>,
    shapes: HashMap<Key, Arc<OnceLock<Arc<LevelShape>>>>,
}

type RangeAndCapacity = (Option<(i64, i64)>, Option<usize>);

/// All that the lowering may read of a game.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    columns: usize,
    board: CellSet,
    contents: Vec<Contents>,
    constants: Vec<Value>,
    limits: Vec<RangeAndCapacity>,
    moves: Option<u32>,
    steps: Vec<Option<Cell>>,
    hints: Vec<HintId>,
    tuning: Tuning,
}

pub(super) struct LevelShape {
    /// The first level of this shape.
    pub game: Arc<Game>,
    pub usage: Arc<Usage>,
    pub tuning: Tuning,
    pub layout: Layout,
    pub symmetries: Symmetries,
    pub hints: Vec<HintId>,
    /// The `restrict` hints among them.
    pub restricts: Vec<HintId>,
    pub traits: Traits,
    /// By purpose.
    routines: [OnceLock<Option<Routine>>; 4],
}

impl Compiler {
    pub fn load(&self, game: Arc<Game>, hints: &[HintId], tuning: &Tuning) -> Engine {
        let script = &game.script;
        let mut guard = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        guard.take_if(|cache| !Arc::ptr_eq(&cache.script, script));
        let cache = guard.get_or_insert_with(|| Cache {
            script: script.clone(),
            usage: Arc::new(Usage::of(script)),
            shapes: HashMap::new(),
        });
        let usage = cache.usage.clone();
        let contents: Vec<_> =
            (0..script.layers.len()).map(|layer| Contents::of(&game, &usage, LayerId(layer as u16))).collect();
        let declared = (DirectionId::BUILT_IN.len()..script.directions.len()).map(|id| DirectionId(id as u16));
        let mut hints = hints.to_vec();
        hints.sort();
        let key = Key {
            columns: game.columns,
            board: game.board.clone(),
            contents: contents.clone(),
            constants: usage.constants.iter().map(|constant| game.constants[constant.index()].clone()).collect(),
            limits: game.limits.iter().map(|limits| (limits.range, limits.capacity)).collect(),
            moves: game.start.moves_left,
            steps: declared
                .flat_map(|id| game.board.iter_ones().map(move |cell| (cell, id)))
                .map(|(cell, id)| game.step(cell, id))
                .collect(),
            hints: hints.clone(),
            tuning: tuning.clone(),
        };
        if cache.shapes.len() >= MOST_SHAPES && !cache.shapes.contains_key(&key) {
            cache.shapes.clear();
        }
        let entry = cache.shapes.entry(key).or_default().clone();
        drop(guard);
        let shape = entry.get_or_init(|| Arc::new(LevelShape::new(&game, usage, &contents, hints, tuning))).clone();
        Engine { start: game.start.clone(), game, shape }
    }
}

impl LevelShape {
    fn new(
        game: &Arc<Game>,
        usage: Arc<Usage>,
        contents: &[Contents],
        mut hints: Vec<HintId>,
        tuning: &Tuning,
    ) -> Self {
        let script = &*game.script;
        let layout = Layout::new(game, Analysis { script, usage: &usage }, contents, script.select(&hints), tuning);
        let symmetries = Symmetries::new(game, &layout, &hints);
        hints.retain(|hint| script.hints[hint.index()].kind() != HintKind::Symmetry || symmetries.applies(*hint));
        let hints = script.select(&hints).combined();
        let chosen = script.select(&hints);
        let traits = Traits {
            state_words: layout.state_words(),
            context_words: lower::context_words(script, &layout, chosen),
            maximising: script.objective == Objective::BestScore,
            acyclic: usage.wears_down || script.within.is_some(),
            unit_costs: script.objective == Objective::FewestMoves,
            ends_when_stuck: script.ends_when_stuck,
            bounded: chosen.has(HintKind::Bound),
            ordered: chosen.has(HintKind::Order) || chosen.has(HintKind::Commute),
            commutes: chosen.has(HintKind::Commute),
            symmetric: !symmetries.is_empty(),
            estimated: chosen.has(HintKind::Estimate),
        };
        let restricts = chosen.keeping(|kind| kind == HintKind::Restrict);
        Self {
            game: game.clone(),
            usage,
            tuning: tuning.clone(),
            layout,
            symmetries,
            hints,
            restricts,
            traits,
            routines: Default::default(),
        }
    }

    /// The hints that a model for this purpose evaluates.
    pub fn hints_for(&self, purpose: Purpose) -> Vec<HintId> {
        self.game.script.select(&self.hints).keeping(|kind| match purpose {
            Purpose::Plain => false,
            Purpose::Rollout => kind.guides_rollouts(),
            Purpose::Proof | Purpose::Guided => true,
        })
    }

    /// `None` where the reference evaluator is to do all the work.
    pub fn routine(&self, purpose: Purpose) -> Option<&Routine> {
        let lower = || lower::lower(self, purpose).map(|program| Routine::new(program, &self.tuning));
        self.routines[purpose as usize]
            .get_or_init(|| (self.tuning.evaluator != Evaluator::Reference).then(lower)?)
            .as_ref()
    }
}
