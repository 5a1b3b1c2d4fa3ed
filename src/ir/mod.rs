//! A script with its names and types resolved. The evaluators read this, never the syntax tree.

mod build;
mod canonical;
mod check;
mod code;
mod effects;
mod hints;
mod mentions;
mod outline;
mod ranges;
#[cfg(test)]
mod tests;
mod variants;
mod walk;

pub(crate) use canonical::Premises;
pub(crate) use check::{built_in_functions, built_in_names, compile, outline};
pub(crate) use code::*;
pub(crate) use effects::{Effects, Footprints, Resource};
pub(crate) use hints::{Hint, HintBody, HintKind, Hints, LineRange, MovePattern, Transform};
pub(crate) use mentions::{matched_tiles, reads_by_cell, settling_statements, tells_colours_apart, unused_tiles};
pub(crate) use outline::{NameKind, Outline, Symbol};
pub(crate) use variants::{Abstraction, Shortcut, Variant};
pub(crate) use walk::Part;
use walk::PartMut;

use std::sync::Arc;

use crate::diagnostic::{Error, ErrorKind, Source, Span};
use crate::level::{Format, Level, Picture, Setting};

/// Integers lie within this distance of zero; a result beyond it is an error.
pub(crate) const MAX_INT: i64 = i32::MAX as i64;
/// The value of `far`: more than any distance, yet it can be summed over every cell.
pub(crate) const FAR: i64 = 100_000;
/// The most items in a list.
pub(crate) const MAX_LIST: usize = 4096;
/// The most items on each side of a matching.
pub(crate) const MAX_MATCHED: usize = 512;
/// The most rounds of one loop, and the most numbers in a range.
pub(crate) const MAX_ROUNDS: i64 = 1_000_000;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($raw:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name(pub $raw);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    LayerId(u16);
    /// Unique across layers, and in order of declaration.
    ColourId(u16);
    TileId(u16);
    DirectionId(u16);
    ConstantId(u32);
    VariableId(u32);
    /// Unique across the script. Nothing recurses, so a local needs no frame.
    LocalId(u32);
    FunctionId(u32);
    RuleId(u32);
    HintId(u32);
    AbstractionId(u32);
}

impl LayerId {
    pub const MAIN: Self = Self(0);
}

impl ColourId {
    /// No tile, on any layer.
    pub const EMPTY: Self = Self(0);
}

impl DirectionId {
    pub const UP: Self = Self(0);
    pub const DOWN: Self = Self(1);
    pub const LEFT: Self = Self(2);
    pub const RIGHT: Self = Self(3);

    /// The name, row step and column step of the directions that every script starts with. Opposites are in pairs.
    pub const BUILT_IN: [(&str, i64, i64); 8] = [
        ("up", -1, 0),
        ("down", 1, 0),
        ("left", 0, -1),
        ("right", 0, 1),
        ("up_left", -1, -1),
        ("down_right", 1, 1),
        ("up_right", -1, 1),
        ("down_left", 1, -1),
    ];
}

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub title: String,
    /// The script's file, then the text of each added hint. See [`Script::locate`].
    pub sources: Vec<Arc<Source>>,
    pub format: Format,
    /// The tiles that each of `format.glyphs` stands for, at most one a layer.
    pub legend: Vec<Vec<ColourId>>,
    pub layers: Vec<Layer>,
    /// The first is [`ColourId::EMPTY`].
    pub colours: Vec<Colour>,
    pub tiles: Vec<Tile>,
    /// The first eight are [`DirectionId::BUILT_IN`].
    pub directions: Vec<Direction>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub locals: Vec<Local>,
    pub functions: Vec<Function>,
    /// What happens when a level is loaded, in the script's order.
    pub setup: Vec<Setup>,
    pub rules: Vec<Rule>,
    pub goal: Option<Expr>,
    pub loss: Option<Expr>,
    pub bonus: Option<Expr>,
    /// There is no `goal` and no `win`, so a game is solved when no move is left.
    pub ends_when_stuck: bool,
    pub objective: Objective,
    /// Evaluated once, after the setup.
    pub within: Option<Expr>,
    pub answer: Option<Answer>,
    pub drawn: Vec<Drawn>,
    pub hints: Vec<Hint>,
    pub abstractions: Vec<Abstraction>,
    /// Only in an abstraction's [variant](Self::with_variant): a move is free unless it changes this value.
    pub charge: Option<Expr>,
    /// The hint of which this is the [variant](Self::with_variant).
    pub shortcut: Option<HintId>,
    pub generation: Generation,
    pub levels: Vec<OwnLevel>,
}

impl Script {
    /// An error that points at a place in the script, or in an added hint.
    pub fn error(&self, kind: ErrorKind, span: Span, message: impl Into<String>) -> Error {
        let (source, span) = self.locate(span);
        Error::new(kind, message).at(source, span)
    }

    /// The place among `sources` of the one that holds a span.
    pub fn source_of(&self, span: Span) -> usize {
        self.sources.iter().take_while(|source| !Arc::ptr_eq(source, self.locate(span).0)).count()
    }

    /// Spans count bytes through `sources` laid end to end, with one byte between them.
    pub fn locate(&self, mut span: Span) -> (&Arc<Source>, Span) {
        let mut sources = self.sources.iter().peekable();
        loop {
            let source = sources.next().expect("a script has a source");
            let length = source.text.len() as u32 + 1;
            if span.start < length || sources.peek().is_none() {
                return (source, span);
            }
            span = Span { start: span.start - length, end: span.end - length };
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Int,
    Bool,
    /// A cell of the board, or `nowhere`.
    Cell,
    Set,
    Direction,
    /// A colour of this layer, or empty.
    Colour(LayerId),
    /// Items are never lists or texts.
    List(Box<Type>),
    Text,
    /// A picture of tiles, which has a size of its own. No variable of the state holds one.
    Grid,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub name: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Colour {
    pub glyph: String,
    pub layer: LayerId,
    /// The tile that declared it; `None` for the empty colour.
    pub tile: Option<TileId>,
    /// No statement changes a cell of its layer that holds it, or puts it anywhere.
    pub fixed: bool,
    /// The value of `number`.
    pub number: i64,
    /// Red, green and blue, from a `paint` declaration.
    pub paint: Option<[u8; 3]>,
}

/// A named set of colours of one layer, in ascending order.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub name: String,
    pub layer: LayerId,
    pub colours: Vec<ColourId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Direction {
    pub name: String,
}

/// A value that is fixed for a level: a parameter, an input, or a `let` outside any block.
#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub name: String,
    pub ty: Type,
    /// A level or `--set` may give the value.
    pub settable: bool,
    /// `None` for an input that every level must supply.
    pub value: Option<Expr>,
}

/// Part of the state.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub ty: Type,
    /// The least and the greatest value of an integer, or of a list's integers. Evaluated once, in the setup.
    pub range: Option<(Expr, Expr)>,
    /// The most items of a list. Evaluated once, in the setup.
    pub capacity: Option<Expr>,
    pub initial: Expr,
    /// Some move or procedure, of the script or of a variant, assigns to it.
    pub is_assigned: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub name: String,
    pub ty: Type,
}

/// A function, which changes only its own locals, or a procedure, which has no result.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub parameters: Vec<LocalId>,
    pub result: Option<Type>,
    /// With a result, every path ends in a `return`.
    pub body: Vec<Statement>,
    /// It has a loop, and its result depends on its arguments alone.
    pub is_worth_remembering: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Setup {
    Constant(ConstantId),
    Variable(VariableId),
    /// Tabulates a direction: `to` is evaluated with `from` bound to each cell of the board.
    Direction {
        id: DirectionId,
        from: LocalId,
        to: Expr,
    },
    /// The level is invalid unless the condition holds.
    Require {
        condition: Expr,
        message: Option<Expr>,
    },
    /// A `start` block.
    Run(Vec<Statement>),
}

/// A `move` declaration.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub name: String,
    /// The locals of the body's [`StatementKind::Choose`] statements, in their written order.
    pub choices: Vec<LocalId>,
    pub body: Vec<Statement>,
    pub span: Span,
}

/// Its names are part of the format of parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Objective {
    FewestMoves,
    LeastCost,
    BestScore,
}

/// The line that `--brief` prints, evaluated on the start. `text` has type text.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub solved: LocalId,
    pub value: LocalId,
    pub text: Expr,
}

/// What the `generate` declarations say of new levels. Each is evaluated on a level's start.
#[derive(Clone, Debug, Default)]
pub(crate) struct Generation {
    /// Sets of cells to leave as the given level has them.
    pub kept: Vec<Expr>,
    pub conditions: Vec<Expr>,
}

/// A `draw` declaration. Only pictures read it.
#[derive(Clone, Debug)]
pub(crate) struct Drawn {
    pub name: String,
    /// With it, `value` is the colour to draw in that cell of a second board.
    pub cell: Option<LocalId>,
    pub value: Expr,
    pub reads_state: bool,
}

/// A level in the script, with its tests.
#[derive(Clone, Debug)]
pub(crate) struct OwnLevel {
    pub level: Level,
    pub clauses: Vec<Clause>,
}

/// One test of a level.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub expectation: Expectation,
    /// They hold for this test alone, and win over all others.
    pub settings: Vec<Setting>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Expectation {
    Solvable,
    Unsolvable,
    Optimum(i64),
    /// Exactly one optimal solution.
    Unique,
    /// Every solution holds a move that is written so, or that has this name.
    Uses(String),
    After {
        moves: String,
        board: Picture,
    },
}
