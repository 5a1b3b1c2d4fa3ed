//! The kinds of hint: what each holds, where it may be used, and which kinds combine.

use super::{Expr, HintId, LocalId, Objective, RuleId, Script, Shortcut, TileId};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub name: String,
    /// Of its name.
    pub span: Span,
    /// Off until it is asked for.
    pub optional: bool,
    pub body: HintBody,
    /// What to tell the user if this prune rules out the start.
    pub reason: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum HintBody {
    Bound(Expr),
    Prune(Expr),
    Estimate(Expr),
    /// Evaluated in the state before the move.
    Order(MovePattern, Expr),
    /// Evaluated in the state before the move.
    Restrict(MovePattern, Expr),
    /// The earlier move, the later move, and a condition that reads no state.
    Commute(MovePattern, MovePattern, Expr),
    /// Every transform that these generate.
    Geometric(Vec<Transform>),
    /// The colours of this tile may be exchanged for each other.
    Interchange(TileId),
    /// These whole columns or rows may be exchanged for each other.
    Lines(Box<LineRange>),
    Shortcut(Box<Shortcut>),
}

#[derive(Clone, Debug)]
pub(crate) struct LineRange {
    pub are_columns: bool,
    /// The numbers of the first and the last, which read no state.
    pub ends: [Expr; 2],
}

/// Names the first choices of a rule.
#[derive(Clone, Debug)]
pub(crate) struct MovePattern {
    pub rule: RuleId,
    /// The shortcut among whose rules it is, if it is not one of the script's own.
    pub shortcut: Option<HintId>,
    pub bindings: Vec<LocalId>,
}

impl MovePattern {
    /// A move that has ended before one of the choices that it names does not match.
    pub fn matches<Choice>(&self, rule: RuleId, choices: &[Choice]) -> bool {
        self.rule == rule && self.bindings.len() <= choices.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transform {
    /// Left for right.
    Mirror,
    /// Top for bottom.
    Flip,
    /// Rows for columns.
    Transpose,
    /// A quarter turn clockwise.
    Rotate,
    HalfTurn,
}

/// A hint's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HintKind {
    Bound,
    Prune,
    Symmetry,
    Commute,
    Restrict,
    Order,
    Estimate,
    Shortcut,
}

/// The first kind is switched off beside the second, under this objective or else under any. The manual has the same
/// table; kinds that are not paired here combine freely.
const GIVES_WAY: [(HintKind, HintKind, Option<Objective>); 2] = [
    // A skipped move relies on its twin. A free move may lead that back to a state where a restriction drops it.
    (HintKind::Commute, HintKind::Restrict, Some(Objective::LeastCost)),
    // Or the twin may give way to an image, whose only way on is a free move to the state where the move was skipped.
    (HintKind::Commute, HintKind::Symmetry, Some(Objective::LeastCost)),
];

impl HintKind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Bound => "bound",
            Self::Prune => "prune",
            Self::Symmetry => "symmetry",
            Self::Commute => "commute",
            Self::Restrict => "restrict",
            Self::Order => "order",
            Self::Estimate => "estimate",
            Self::Shortcut => "shortcut",
        }
    }

    /// The other kinds only guide a search.
    pub fn makes_a_claim(self) -> bool {
        !matches!(self, Self::Order | Self::Estimate)
    }

    /// Whether it lets an image of a state stand for the state.
    pub fn merges_states(self) -> bool {
        self == Self::Symmetry
    }

    /// Whether it only spares ways to a state that is reached anyway. Iterative deepening alone heeds such a hint.
    pub fn skips_detours(self) -> bool {
        self == Self::Commute
    }

    /// Whether a search must know the order of a state's moves for it.
    pub fn ranks_moves(self) -> bool {
        matches!(self, Self::Order | Self::Commute)
    }

    /// Whether it cuts only what is worse than the optimum. The other kinds that cut also skip what is as good.
    pub fn cuts_no_optimum(self) -> bool {
        matches!(self, Self::Bound | Self::Prune)
    }

    /// Whether a beam ranks states by it.
    pub fn ranks_states(self) -> bool {
        matches!(self, Self::Bound | Self::Estimate)
    }

    pub fn guides_rollouts(self) -> bool {
        matches!(self, Self::Prune | Self::Order)
    }
}

impl Hint {
    pub fn kind(&self) -> HintKind {
        match self.body {
            HintBody::Bound(_) => HintKind::Bound,
            HintBody::Prune(_) => HintKind::Prune,
            HintBody::Estimate(_) => HintKind::Estimate,
            HintBody::Order(..) => HintKind::Order,
            HintBody::Restrict(..) => HintKind::Restrict,
            HintBody::Commute(..) => HintKind::Commute,
            HintBody::Geometric(_) | HintBody::Interchange(_) | HintBody::Lines(_) => HintKind::Symmetry,
            HintBody::Shortcut(_) => HintKind::Shortcut,
        }
    }

    pub fn expr(&self) -> Option<&Expr> {
        match &self.body {
            HintBody::Bound(expr)
            | HintBody::Prune(expr)
            | HintBody::Estimate(expr)
            | HintBody::Order(_, expr)
            | HintBody::Restrict(_, expr)
            | HintBody::Commute(_, _, expr) => Some(expr),
            HintBody::Geometric(_) | HintBody::Interchange(_) | HintBody::Lines(_) | HintBody::Shortcut(_) => None,
        }
    }

    /// The move that it speaks of, or the earlier of two.
    pub fn pattern(&self) -> Option<&MovePattern> {
        match &self.body {
            HintBody::Order(pattern, _) | HintBody::Restrict(pattern, _) | HintBody::Commute(pattern, ..) => {
                Some(pattern)
            }
            _ => None,
        }
    }

    /// The shortcut of whose moves it speaks, if it does.
    pub fn moves_of(&self) -> Option<HintId> {
        self.pattern()?.shortcut
    }

    /// Whether it applies to a script that has this shortcut's moves, or else its own.
    fn suits(&self, shortcut: Option<HintId>) -> bool {
        match &self.body {
            HintBody::Shortcut(own) => own.variant.shortcut == shortcut,
            _ => self.pattern().is_none_or(|pattern| pattern.shortcut == shortcut),
        }
    }
}

impl Script {
    pub fn hint_ids(&self) -> Vec<HintId> {
        (0..self.hints.len() as u32).map(HintId).collect()
    }

    pub fn has_symmetries(&self) -> bool {
        self.hints.iter().any(|hint| hint.kind().merges_states())
    }

    pub fn select<'a>(&'a self, ids: &'a [HintId]) -> Hints<'a> {
        Hints { script: self, ids }
    }
}

/// Some of a script's hints, to be asked for by kind.
#[derive(Clone, Copy)]
pub(crate) struct Hints<'a> {
    script: &'a Script,
    ids: &'a [HintId],
}

macro_rules! by_kind {
    ($($method:ident: $variant:ident($($part:ident: $type:ty),*);)*) => {$(
        pub fn $method(self) -> impl Iterator<Item = (HintId, $(&'a $type),*)> {
            self.iter().filter_map(|(id, hint)| match &hint.body {
                HintBody::$variant($($part),*) => Some((id, $($part),*)),
                _ => None,
            })
        }
    )*};
}

impl<'a> Hints<'a> {
    by_kind! {
        bounds: Bound(claim: Expr);
        prunes: Prune(claim: Expr);
        estimates: Estimate(guess: Expr);
        orders: Order(pattern: MovePattern, preference: Expr);
        restricts: Restrict(pattern: MovePattern, condition: Expr);
        commutes: Commute(first: MovePattern, second: MovePattern, condition: Expr);
        geometric: Geometric(transforms: Vec<Transform>);
        interchanges: Interchange(tile: TileId);
        lines: Lines(range: Box<LineRange>);
        shortcuts: Shortcut(shortcut: Box<Shortcut>);
    }

    pub fn iter(self) -> impl Iterator<Item = (HintId, &'a Hint)> {
        self.ids.iter().map(move |&id| (id, &self.script.hints[id.index()]))
    }

    pub fn symmetries(self) -> impl Iterator<Item = (HintId, &'a Hint)> {
        self.iter().filter(|(_, hint)| hint.kind().merges_states())
    }

    pub fn any(self, test: impl Fn(HintKind) -> bool) -> bool {
        self.iter().any(|(_, hint)| test(hint.kind()))
    }

    pub fn keeping(self, keep: impl Fn(HintKind) -> bool) -> Vec<HintId> {
        self.iter().filter(|(_, hint)| keep(hint.kind())).map(|(id, _)| id).collect()
    }

    /// Those that may be used together, with the moves that this script has.
    pub fn combined(self) -> Vec<HintId> {
        let fitting = self.iter().filter(|(_, hint)| hint.suits(self.script.shortcut));
        let fitting: Vec<_> = fitting.map(|(id, _)| id).collect();
        let fitting = self.script.select(&fitting);
        let applies = |objective: Option<Objective>| objective.is_none_or(|only| only == self.script.objective);
        fitting.keeping(|kind| {
            !GIVES_WAY.iter().any(|&(weaker, stronger, objective)| {
                weaker == kind && fitting.any(|other| other == stronger) && applies(objective)
            })
        })
    }
}
