//! Turns a script's moves, for one shape of level, into a [`Program`] that expands a state.
//!
//! This is a partial evaluation: the code runs on symbols, whatever the level fixes folds away, and what is left is
//! written out. Anything rare, and every error, makes the program decline the state to the reference evaluator.

mod abstraction;
mod builtins;
mod cell_loops;
mod control;
mod expressions;
mod floods;
mod folds;
mod generators;
mod grids;
mod judging;
mod lanes;
mod layers;
mod lists;
mod matching;
mod memo;
mod motion;
mod move_hints;
mod pieces;
mod record;
mod relabelling;
mod rollout;
mod rules;
mod sets;
mod single_cells;
mod small_groups;
mod sparse;
mod spatial;
mod statements;
mod steps;
mod sums;
mod symbol;
mod tables;

pub(super) use move_hints::context_words;
pub(super) use record::RESTRICTION_SHIFT;

use std::collections::HashMap;
use std::rc::Rc;

use super::analysis::Analysis;
use super::cliff::{Cliff, CliffSite, Penalty};
use super::layout::Layout;
use super::program::{BlockId, Builder, Program, ValueId, frame};
use super::{LevelShape, Tuning};
use crate::ir::{DirectionId, Hints, Script};
use crate::model::Purpose;
use crate::reference::{Allowance, Game};
use control::{Env, Label, Slot};
use layers::Tiles;
use sets::{Set, Sets};

/// Past this many values, loops are no longer written out.
const LARGE_PROGRAM: usize = 20_000;
/// Past this many, lowering gives up, since it heeds no time limit. Carrying a slot to a label counts as a tenth,
/// and a cell of a grid as a hundredth.
const HUGE_PROGRAM: usize = 100_000;

/// Fails where the whole job is better left to the reference evaluator.
pub(super) fn lower(shape: &LevelShape, purpose: Purpose) -> Result<Program, CliffSite> {
    let (script, layout) = (&*shape.game.script, &*shape.layout);
    let code = Builder::new(frame::CUTS + script.hints.len(), &shape.tuning);
    let hints = shape.hints_for(purpose);
    let formulas = layout.layers.iter().any(|layer| !layer.pieces.is_empty()).then(sparse::Formulas::default);
    let mut lowerer = Lowerer {
        code: &code,
        sets: Sets { code: &code, layout, formulas: formulas.as_ref() },
        game: &shape.game,
        script,
        layout,
        analysis: shape.analysis(),
        tuning: &shape.tuning,
        shape,
        purpose,
        hints: script.select(&hints),
        allowance: Allowance::default(),
        grids: &grids::Grids::default(),
        env: Env::new(),
        labels: Vec::new(),
        temporaries: Vec::new(),
        unwatched: 0,
        carried: 0,
        exits: Exits::default(),
        groups: Vec::new(),
        steps: HashMap::new(),
        floods: HashMap::new(),
        tabulated: HashMap::new(),
        memos: HashMap::new(),
        memo_words: 0,
        expansions: code.scratch(1),
        is_before_move: false,
        is_simplifying: false,
        is_trial: false,
        sizes: Vec::new(),
        arrays: Vec::new(),
        expanded: None,
    };
    lowerer.expand();
    let wide_words = if layout.geometry.is_wide() { layout.geometry.words } else { 0 };
    if lowerer.is_huge() {
        return Err(CliffSite { cliff: Cliff::HugeProgram, penalty: Penalty::Declines, span: code.busiest_span() });
    }
    Ok(code.finish(wide_words))
}

#[derive(Clone)]
struct Lowerer<'a> {
    code: &'a Builder,
    sets: Sets<'a>,
    game: &'a Game,
    script: &'a Script,
    layout: &'a Layout,
    analysis: Analysis<'a>,
    tuning: &'a Tuning,
    shape: &'a LevelShape,
    purpose: Purpose,
    hints: Hints<'a>,
    /// For filling tables.
    allowance: Allowance,
    grids: &'a grids::Grids,

    env: Env,
    /// For each label, the blocks that jump to it.
    labels: Vec<Vec<(BlockId, Env)>>,
    /// The range of each temporary.
    temporaries: Vec<(i64, i64)>,
    /// The most rounds that use no fuel, of the loops so far within the innermost open one.
    unwatched: i64,
    /// The slots carried to labels so far.
    carried: usize,
    exits: Exits,
    /// The state in `env` is the one that is being expanded.
    is_before_move: bool,
    /// It is being made into an abstraction's.
    is_simplifying: bool,
    /// The program will be thrown away. See [`small_groups`].
    is_trial: bool,
    /// The record that is being expanded, and its state.
    expanded: Option<(ValueId, Env)>,

    /// Sets known to be groups of these tiles, and so not empty.
    groups: Vec<(Set, Tiles)>,
    /// Sets with the least and the greatest size that they can have.
    sizes: Vec<(Set, i64, i64)>,
    arrays: Vec<lists::FrameList>,
    steps: HashMap<DirectionId, Rc<steps::DirectionShifts>>,
    floods: HashMap<floods::FloodKey, (BlockId, Set)>,
    tabulated: HashMap<tables::TableKey, Option<tables::Table>>,
    /// Where each lies in the frame.
    memos: HashMap<memo::MemoKey, usize>,
    memo_words: usize,
    /// Where the frame counts the expansions, if hints about moves may need that.
    expansions: usize,
}

/// Where the statements that leave early go.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// To the next candidate move.
    refused: Option<Label>,
    /// After `win` or `lose`.
    ended: Option<Label>,
    broken: Option<Label>,
    /// Where a hint makes no claim, for want of an abstraction's value.
    unanswered: Option<Label>,
    returned: Option<(Label, Option<Slot>)>,
}

impl Lowerer<'_> {
    fn is_huge(&self) -> bool {
        self.code.size() + self.carried / 10 + self.grids.cells() / 100 > HUGE_PROGRAM
    }

    fn refused(&self) -> Label {
        self.exits.refused.expect("the checker keeps refusals within moves")
    }

    fn require(&mut self, condition: ValueId) {
        self.jump_unless(condition, self.refused());
    }
}
