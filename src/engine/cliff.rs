//! The ways in which a script leaves the fast path, and what its author can do about each.

use crate::diagnostic::{Error, ErrorKind, Span};
use crate::ir::Script;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cliff {
    HugeProgram,
    LongList,
    LargeMatching,
    UnknownGrid,
    EndBeforeChoice,
    UnansweredAbstraction,
    StepwiseFall,
    StepwisePack,
    NoMemo,
    CellByCell,
    TileByTile,
    GroupByFlood,
    MovedOneByOne,
    Coordinates,
}

/// What a cliff costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Penalty {
    /// The engine does the work, in a slower way.
    Slower,
    /// The same, and only other rules would avoid that.
    Inherent,
    /// The reference evaluator takes over in some states.
    MayDecline,
    /// It does wherever the line runs.
    Declines,
}

impl Penalty {
    pub(super) fn inherent_unless(is_avoidable: bool) -> Self {
        if is_avoidable { Self::Slower } else { Self::Inherent }
    }

    pub fn declines(self) -> bool {
        matches!(self, Self::MayDecline | Self::Declines)
    }
}

/// A cliff at its place in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CliffSite {
    pub cliff: Cliff,
    pub penalty: Penalty,
    pub span: Span,
}

impl CliffSite {
    pub fn warning(&self, script: &Script) -> Error {
        let (reason, help) = self.cliff.wording();
        let warning = script.error(ErrorKind::Script, self.span, reason).with_help(help).into_warning();
        match self.penalty.declines() {
            true => warning.with_note("such states are left to the reference evaluator, which is far slower"),
            false => warning,
        }
    }
}

impl Cliff {
    /// Why the line is off the fast path, and what to write instead.
    pub(super) fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::HugeProgram => (
                "with its calls written out in place, the script is too large to compile",
                "call this from fewer places: keep its result with `let`, or make the calls in one loop",
            ),
            Self::LongList => (
                "a list grows past the room that the engine keeps for it",
                "use a set for cells, and `flood` for those that touch; or fold the items with `sum`, `min`, `max` \
                 or `union` without listing them",
            ),
            Self::LargeMatching => (
                "this matching has more than 64 items on a side",
                "add up smaller matchings, such as one for each colour",
            ),
            Self::UnknownGrid => (
                "this grid was cut from another by an earlier round of the loop",
                "cut the shapes out beforehand, in a `let` outside the loop",
            ),
            Self::EndBeforeChoice => (
                "the move can end with `win`, `lose` or `return` before this choice, which a hint names",
                "make every choice first, or give the early ending a `move` of its own",
            ),
            Self::UnansweredAbstraction => (
                "this asks an abstraction about a state that its table lacks",
                "ask abstractions in a `bound` or a `prune`, which make no claim about such a state",
            ),
            Self::StepwiseFall => (
                "these tiles fall one step at a time",
                "a fall is fastest if it always goes one way and takes every tile of the layer, on a rectangle with \
                 no fixed tiles",
            ),
            Self::StepwisePack => (
                "these lines close one step at a time",
                "put the `pack` straight after a `fall` of every tile, across the direction of that fall",
            ),
            Self::NoMemo => (
                "this function is worked out afresh at each call, as its arguments have too many values to remember",
                "pass it fewer cells, colours or numbers, or smaller numbers",
            ),
            Self::CellByCell => (
                "this goes through its cells one at a time",
                "work on whole sets, with `&`, `next`, `translate` and `size`; `flood`, `groups` and `runs` find like \
                 tiles that touch; a `sum` over cells whose terms depend only on a cell and its tile is kept up to date",
            ),
            Self::TileByTile => (
                "this looks for each tile in turn",
                "make it a `sum` over `cells(TILE)` whose terms depend only on a cell and its tile, which is kept up to \
                 date move by move",
            ),
            Self::GroupByFlood => (
                "this finds a group anew from each of its cells",
                "choose among the groups themselves: `g in groups(TILE, DIRECTIONS)`",
            ),
            Self::MovedOneByOne => (
                "this loop moves tiles one at a time, or one step at a time",
                "if they go on until something stops them, write `fall TILE DIRECTION`; `pack` closes up empty lines, \
                 and `shift` moves a whole set",
            ),
            Self::Coordinates => (
                "this works out cells from their rows and columns, for each move that is tried",
                "choose a cell, as in `c in TILE`, and step from it with `next` or `neighbours`, or write a pattern \
                 with `along`; then all the cells are tried at once",
            ),
        }
    }
}
