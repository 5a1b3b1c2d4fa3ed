//! Finding the sizes of group that some code has no use for, however it says so: the code is lowered on trial, into a
//! program that is then thrown away, for a group of each size in turn.

use super::control::Slot;
use super::rules::Origin;
use super::sets::{Set, Sets};
use super::symbol::Symbol;
use super::{Exits, LARGE_PROGRAM, Lowerer};
use crate::engine::Optimisation;
use crate::engine::program::Known;
use crate::ir::{Aggregate, Expr, Generator, LocalId, RuleId, Statement};
use crate::model::Purpose;

const MOST_SIZES: i64 = 64;
/// The most cells of a board on which each is tried as a group of its own.
const MOST_LONE_CELLS: usize = 1024;

/// What is done with each group.
#[derive(Clone, Copy)]
pub(super) enum GroupUse<'a> {
    /// The rest of a rule.
    Move(&'a Origin, RuleId, &'a [Statement]),
    Fold(&'a Aggregate),
    /// Nothing, unless this holds.
    Where(&'a Expr),
}

impl<'a> Lowerer<'a> {
    /// The size below which a group surely comes to nothing: no move, no term and no error.
    pub(super) fn least_size(&mut self, item: LocalId, generator: &Generator, usage: GroupUse<'_>) -> i64 {
        let has_groups = matches!(generator, Generator::Groups { .. } | Generator::Regions { .. });
        if !has_groups
            || self.is_trial
            || !self.tuning.allows(Optimisation::GroupFilter)
            || !self.code.is_reachable()
            || self.code.size() > LARGE_PROGRAM
        {
            return 1;
        }
        let code = self.code.clone();
        let sets = Sets { code: &code, layout: self.layout, formulas: None };
        let mut trial = Lowerer { code: &code, sets, purpose: Purpose::Plain, is_trial: true, ..self.clone() };
        let least = (1..MOST_SIZES).find(|&size| !trial.wastes_size(item, size, usage)).unwrap_or(MOST_SIZES);
        (self.tabulated, self.allowance) = (trial.tabulated, trial.allowance);
        least
    }

    fn wastes_size(&mut self, item: LocalId, size: i64, usage: GroupUse<'a>) -> bool {
        let (sets, game, geometry) = (self.sets, self.game, self.layout.geometry);
        let group = sets.load(self.code.frame(), 0);
        self.sizes.push((group, size, size));
        let wastes_cell = |this: &mut Self, cell| this.wastes(item, sets.constant(&geometry.mask([cell])), usage);
        self.wastes(item, group, usage)
            || size == 1
                && geometry.cells() <= MOST_LONE_CELLS
                && game.board.iter_ones().all(|cell| wastes_cell(self, cell))
    }

    /// On trial, any use of a group declines the state, as an error does.
    fn wastes(&mut self, item: LocalId, group: Set, usage: GroupUse<'a>) -> bool {
        let (code, before, next) = (self.code, self.env.clone(), self.label());
        let declines = code.declines();
        self.jump_if(code.load(code.frame(), 0, Known::TRUTH), next);
        self.exits = Exits { refused: Some(next), ..Exits::default() };
        self.env.insert(Slot::Local(item), Symbol::Set(group));
        match usage {
            GroupUse::Move(origin, rule, rest) => self.choices(origin, rule, rest),
            GroupUse::Fold(fold) => {
                fold.filter.iter().for_each(|filter| self.test(filter, next));
                let term = self.expr(&fold.body);
                self.decline_if(code.value(!self.adds_nothing(fold, &term)));
            }
            GroupUse::Where(condition) => {
                self.test(condition, next);
                self.decline_if(code.value(true));
            }
        }
        self.bind_with(next, &before);
        code.declines() == declines
    }
}
