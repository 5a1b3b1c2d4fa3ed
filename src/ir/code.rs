//! Statements and expressions. Patterns and coercions are already spelled out in these terms.

use super::{
    AbstractionId, ColourId, ConstantId, DirectionId, FunctionId, LayerId, LocalId, TileId, Transform, Type, VariableId,
};
use crate::diagnostic::Span;
use crate::level::Picture;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

impl Statement {
    /// The condition under which a loop's round does anything, and what it does then.
    pub fn split_filter(round: &[Self]) -> (Option<&Expr>, &[Self]) {
        match round {
            [Self { kind: StatementKind::If(filter, body, no), .. }] if no.is_empty() => (Some(filter), body),
            _ => (None, round),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    /// Declares a local.
    Let(LocalId, Expr),
    /// Changes a local that was declared with `var`.
    Assign(LocalId, Expr),
    /// Changes a variable of the state; a value outside its range or capacity is an error.
    Store(VariableId, Expr),
    /// Runs the rest of the rule once for each item, each as a move of its own. Only directly in a rule's body.
    Choose(LocalId, Generator),
    /// The message is evaluated only to explain a refusal, so it has no part in the rules.
    Require(Expr, Option<Expr>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(LocalId, Generator, Vec<Statement>),
    While(Expr, Vec<Statement>),
    /// Repeats until a round leaves the layers and the variables as they were.
    Settle(Vec<Statement>),
    Break,
    Return(Option<Expr>),
    Call(FunctionId, Vec<Expr>),
    /// Gives the cells of a set a colour, which may be empty. Cells with fixed tiles stay; a fixed colour does nothing.
    Put {
        layer: LayerId,
        colour: Expr,
        cells: Expr,
    },
    /// Refuses the move if either cell is `nowhere` or holds a fixed tile.
    Exchange {
        layer: LayerId,
        a: Expr,
        b: Expr,
    },
    /// Moves the tiles in a set one step. Refuses the move if one is fixed, has no next cell, or would land on a tile
    /// that stays. A direction in which two cells of the board lead to one is an error.
    Shift {
        layer: LayerId,
        cells: Expr,
        direction: Expr,
    },
    /// Steps every unfixed tile of a kind into the empty cell ahead until none can go.
    /// A direction that merges cells or runs in a ring is an error.
    Fall {
        tile: TileId,
        direction: Expr,
    },
    /// Closes the empty columns (left, right) or rows (up, down) of the main layer toward a side.
    /// A board with outside cells or with fixed tiles on that layer is an error.
    Pack(DirectionId),
    /// Gives each unfixed tile of a kind the colour worked out for its own, all at once. A fixed colour counts as empty.
    Recolour {
        tile: TileId,
        item: LocalId,
        colour: Expr,
    },
    /// Moves every tile, and every cell in a variable, to its image. An error unless that keeps the board's outline and
    /// its fixed tiles.
    Transform(Transform),
    /// `score` or `cost`, whichever the objective counts. A negative cost, or a move's total past the range of
    /// integers, is an error.
    Gain(Expr),
    Win,
    Lose,
    Notation(Expr),
}

/// The items are taken when the loop starts.
#[derive(Clone, Debug)]
pub(crate) enum Generator {
    /// In reading order.
    Cells(Expr),
    /// Connected cells of one colour, by their first cell. Two cells are joined if either steps to the other.
    Groups { tile: TileId, directions: Expr },
    /// Like groups, whatever the cells hold.
    Regions { cells: Expr, directions: Expr },
    /// The tile's colours that are on the board.
    Colours(TileId),
    /// Both ends included.
    Range(Expr, Expr),
    /// The items of a list; `palette` is a literal list.
    Items(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

impl Expr {
    /// The built-in that it applies, and the arguments.
    pub fn applied(&self) -> Option<(Builtin, &[Self])> {
        if let ExprKind::Builtin(builtin, arguments) = &self.kind { Some((*builtin, arguments)) } else { None }
    }

    pub fn applies(&self, builtin: Builtin) -> bool {
        self.applied().is_some_and(|(applied, _)| applied == builtin)
    }

    pub fn is_local(&self, local: LocalId) -> bool {
        matches!(self.kind, ExprKind::Local(id) if id == local)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    Bool(bool),
    Colour(ColourId),
    Direction(DirectionId),
    Text(String),
    /// Only as the whole value of a constant.
    Grid(Box<Picture>),
    /// The texts of values of any type, joined.
    Join(Vec<Expr>),
    List(Vec<Expr>),
    Constant(ConstantId),
    Variable(VariableId),
    Local(LocalId),
    /// The cells that hold any colour of a tile.
    Tile(TileId),
    /// Only the chosen branch is evaluated. `and` and `or` are written with this.
    If(Box<[Expr; 3]>),
    Call(FunctionId, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    Aggregate(Box<Aggregate>),
    Matching(Box<Matching>),
    /// The value, in its table, of the simplified state. Only in a hint, which makes no claim where the table has none.
    Abstract(AbstractionId, Vec<Expr>),
}

/// A local, the items that it takes in turn, and the condition on them.
#[derive(Clone, Debug)]
pub(crate) struct Traversal {
    pub item: LocalId,
    pub generator: Generator,
    pub filter: Option<Expr>,
}

/// The least total cost of pairs that use each item of the shorter side once, and none of the other twice.
#[derive(Clone, Debug)]
pub(crate) struct Matching {
    /// Neither reads the other's item.
    pub sides: [Traversal; 2],
    pub cost: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Aggregate {
    pub fold: Fold,
    pub item: LocalId,
    pub generator: Generator,
    pub filter: Option<Expr>,
    pub body: Expr,
    /// The result of `min` or `max` over no items; without it that is an error.
    pub otherwise: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    /// Only the total must be within the range of integers. `count` is a sum of ones.
    Sum,
    Min,
    Max,
    /// Stops at the first true item.
    Any,
    /// Stops at the first false item.
    All,
    Union,
    List,
}

/// Operators and built-in functions. All arguments are evaluated, from the left. Sets never leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    // (int, int) -> int. Negation is a subtraction from 0.
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the divisor's sign.
    Remainder,
    /// A negative exponent is an error; 0 ^ 0 is 1.
    Power,
    Min,
    Max,
    /// (int) -> int
    Abs,
    /// (int, int) -> bool
    Less,
    /// (int, int) -> bool
    LessOrEqual,
    /// (T, T) -> bool, for any type but text.
    Equal,
    /// (bool) -> bool
    Not,

    // () -> set, set, cell, int, int
    Board,
    Nothing,
    Nowhere,
    Rows,
    Columns,

    // (set, set) -> set
    Union,
    Intersection,
    Difference,
    /// (set) -> int
    Size,
    /// (set) -> bool
    Any,
    /// (set, cell) -> bool; false for `nowhere`.
    Contains,
    /// (set) -> cell, in reading order; `nowhere` for no cells.
    First,
    Last,
    /// (cell) -> set
    Single,
    /// (colour) -> set: the cells of the layer that hold it, or that are empty.
    Holding(LayerId),
    /// (cell) -> colour; empty for `nowhere`.
    At(LayerId),
    /// (colour) -> int; 0 for empty.
    Number,

    /// (cell) -> int, from 1; 0 for `nowhere`.
    Row,
    Column,
    /// (row: int, column: int) -> cell; `nowhere` off the board.
    Cell,
    /// (set) -> set: every row, or column, that the set touches.
    RowsOf,
    ColumnsOf,
    /// (int) -> set
    RowCells,
    ColumnCells,
    /// (cell, cell) -> int; `far` if either is `nowhere`.
    Manhattan,

    /// (cell, direction) -> cell
    Step,
    /// (cell, direction) -> cell: a built-in direction's step round the edges of the rectangle; any other's plain step.
    Wrap,
    /// (set, direction) -> set
    Next,
    /// (set, direction) -> set: the cells that step into the set.
    Back,
    /// (direction) -> direction; an error if the level has none that undoes it.
    Opposite,
    /// (set, directions) -> set: the union of `Next`, which may overlap the set.
    Neighbours,
    /// (from: set, through: set, directions) -> set: `from`, and all that it reaches by steps into `through`.
    Flood,
    /// (from: set, direction, through: set) -> set: the cells of `through` reached by one or more steps.
    Ray,
    /// (cell, direction, through: set) -> cell: the last cell of its ray, or itself. An endless slide is an error.
    Slide,
    /// (from: set, to: set, through: set, directions) -> int: the fewest steps into `through`, or `far`.
    Distance,
    /// (length: int, directions) -> set: cells in a chain of `length` cells of one colour, each a step from the last
    /// in one of the directions. Round a ring, a chain may pass a cell again.
    Runs(TileId),
    /// (size: int, directions) -> set: cells in groups of at least that size.
    Clusters(TileId),
    /// (set, rows: int, columns: int) -> set; cells that leave the board are dropped.
    Translate,
    /// (piece: set, room: set) -> set: where the piece's first cell can go with all of the piece in `room`.
    /// No cells for an empty piece.
    Fits,

    /// (grid, cell) -> colour: what the grid shows on this layer at the same row and column; empty beyond it.
    GridAt(LayerId),
    /// (grid, colour) -> set: the cells for which `GridAt` is that colour.
    GridHolding(LayerId),
    /// (grid) -> set: where the grid's first tile can go so that each of its tiles meets the same on the board.
    Places,
    /// (grid, cell) -> set: the cells under its tiles when the first lies on the cell; none unless all are on the board.
    Footprint,
    /// (grid, room: set) -> set: the cells whose `Footprint` has cells, all of them in `room`.
    GridFits,
    /// (grid, row: int, column: int) -> colour, from 1; empty beyond the grid.
    GridItem(LayerId),
    /// (grid) -> int: the places that hold a tile.
    GridSize,
    /// (grid) -> int
    Height,
    Width,
    /// (grid) -> grid, without the empty rows and columns at its edges.
    Shape,
    /// (grid, colour) -> grid: the `Shape` of that colour's tiles alone.
    ShapeOf(LayerId),
    /// (grid) -> grid
    Turned(Transform),
    /// (grid) -> list of grid: it and its quarter turns, each once.
    Rotations,
    /// (grid) -> list of grid: its `Rotations`, and then those of its mirror image, each once.
    Orientations,

    /// (list) -> int
    Length,
    /// (list, int) -> item, from 1; an error out of range.
    Index,
    /// (list, int, item) -> list, with the item in that place; an error out of range.
    Replace,
    /// (list, item) -> list; an error past `MAX_LIST`.
    Prepend,
    Append,
    /// (list) -> list; an empty list stays empty.
    DropFirst,
    DropLast,

    // (text) -> text
    Upper,
    Lower,
    Initial,
    /// (int) -> text: 1 is `a`, 26 is `z`, 27 is `aa`; an error below 1.
    Letter,
}

impl Builtin {
    /// Whether it takes a loop to work out.
    pub fn loops(self) -> bool {
        use Builtin::{Clusters, Distance, Fits, Flood, GridFits, Ray, Slide};
        matches!(self, Flood | Ray | Slide | Distance | Fits | GridFits | Clusters(_))
    }
}
