//! Values and states, in the plainest form: a cell is its index in reading order.

use std::fmt;
use std::sync::Arc;

use bitvec::vec::BitVec;

use super::Grid;
use crate::ir::{ColourId, DirectionId};

/// `row * columns + column`, from 0.
pub(crate) type Cell = usize;

/// A bit for each cell of the board's rectangle.
pub(crate) type CellSet = BitVec;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Int(i64),
    Bool(bool),
    Cell(Option<Cell>),
    Set(CellSet),
    Direction(DirectionId),
    Colour(ColourId),
    List(Vec<Value>),
    Text(Text),
    Grid(Arc<Grid>),
}

/// As derived, but for the address that a `BitVec` shows: checkpoints compare this text between runs.
impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, inner): (_, &dyn fmt::Debug) = match self {
            Self::Int(number) => ("Int", number),
            Self::Bool(truth) => ("Bool", truth),
            Self::Cell(cell) => ("Cell", cell),
            Self::Set(cells) => ("Set", &Vec::from_iter(cells.iter_ones())),
            Self::Direction(direction) => ("Direction", direction),
            Self::Colour(colour) => ("Colour", colour),
            Self::List(items) => ("List", items),
            Self::Text(text) => ("Text", text),
            Self::Grid(grid) => ("Grid", grid),
        };
        formatter.debug_tuple(name).field(inner).finish()
    }
}

/// Text in which a set stays a set, so that a move can be named by any of its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text(pub Vec<TextPart>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextPart {
    Literal(String),
    AnyOf(CellSet),
}

/// All that the future depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// By layer, then by cell. Cells outside the board are empty.
    pub layers: Vec<Vec<ColourId>>,
    pub variables: Vec<Value>,
    /// Present under `within`.
    pub moves_left: Option<u32>,
    /// Set by a `win` or `lose` statement; no move follows.
    pub ended: Option<ForcedEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ForcedEnd {
    Won,
    Lost,
}

/// The checker has fixed every value's type, so a mismatch is a fault in gridply.
macro_rules! accessors {
    ($($name:ident($value:ident: $variant:ident) -> $result:ty = $body:expr;)*) => {
        impl Value {$(
            pub fn $name(&self) -> $result {
                match self {
                    Self::$variant($value) => $body,
                    other => unreachable!("{other:?} is not of type {}", stringify!($variant)),
                }
            }
        )*}
    };
}

accessors! {
    int(value: Int) -> i64 = *value;
    truth(value: Bool) -> bool = *value;
    cell(value: Cell) -> Option<Cell> = *value;
    set(value: Set) -> &CellSet = value;
    direction(value: Direction) -> DirectionId = *value;
    colour(value: Colour) -> ColourId = *value;
    list(value: List) -> &[Value] = value;
    grid(value: Grid) -> &Grid = value;
}

impl Value {
    /// Fills a place that is always written before it is read.
    pub(super) const UNSET: Self = Self::Int(0);

    pub(super) fn directions(&self) -> Vec<DirectionId> {
        self.list().iter().map(Self::direction).collect()
    }
}

impl From<Grid> for Value {
    fn from(grid: Grid) -> Self {
        Self::Grid(Arc::new(grid))
    }
}

impl State {
    /// Whether the layers and the variables agree, which is what a move or a round of `settle` must change.
    pub(super) fn same_position(&self, other: &Self) -> bool {
        self.layers == other.layers && self.variables == other.variables
    }
}
