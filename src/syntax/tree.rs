//! The syntax tree: what was written, and where.

use crate::diagnostic::Span;

/// A name, or a text without holes.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub kind: DeclarationKind,
    /// The first word.
    pub keyword: Word,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum DeclarationKind {
    Title(Word),
    Tile { name: Word, fixed: bool, glyphs: Vec<GlyphRange>, layer: Option<Word> },
    TileUnion { name: Word, parts: Vec<Word> },
    Layer(Word),
    Empty { name: Option<Word>, glyphs: Vec<GlyphRange> },
    Outside(Vec<GlyphRange>),
    Glyph { glyph: Word, parts: Vec<TileOrGlyph> },
    Paint { target: TileOrGlyph, paint: Word },
    Draw { name: Word, cell: Option<Word>, value: WrittenExpr },
    Header(Vec<Word>),
    Format(Vec<Word>),
    Parameter { name: Word, value: WrittenExpr },
    Input { name: Word, ty: TypeName, default: Option<WrittenExpr> },
    Binder(Binder),
    Direction { name: Word, from: Word, to: WrittenExpr },
    Require { condition: WrittenExpr, message: Option<WrittenExpr> },
    Start(Vec<WrittenStatement>),
    Function(WrittenFunction),
    Move(WrittenRule),
    Abstraction(Box<WrittenAbstraction>),
    Goal(WrittenExpr),
    Loss(WrittenExpr),
    Bonus(WrittenExpr),
    Objective { measure: Measure, within: Option<WrittenExpr> },
    Answer(WrittenExpr),
    GenerateKeep(WrittenExpr),
    GenerateRequire(WrittenExpr),
    Grid { name: Word, rows: Vec<Word> },
    Hint { name: Word, optional: bool, claim: Claim },
    Level { title: Option<Word>, lines: Vec<LevelLine> },
}

impl DeclarationKind {
    /// The name that it declares, if that names a value.
    pub fn value_name(&self) -> Option<&Word> {
        match self {
            Self::Tile { name, .. }
            | Self::TileUnion { name, .. }
            | Self::Parameter { name, .. }
            | Self::Input { name, .. }
            | Self::Direction { name, .. }
            | Self::Grid { name, .. }
            | Self::Binder(Binder { name, .. }) => Some(name),
            Self::Empty { name, .. } => name.as_ref(),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct GlyphRange {
    pub first: Word,
    pub last: Option<Word>,
}

#[derive(Debug)]
pub(crate) enum TileOrGlyph {
    Tile(Word),
    Glyph(Word),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Moves,
    Cost,
    Score,
}

/// A `let` or a `var`.
#[derive(Debug)]
pub(crate) struct Binder {
    pub mutable: bool,
    pub name: Word,
    pub ty: Option<TypeName>,
    pub value: WrittenExpr,
}

#[derive(Debug)]
pub(crate) struct TypeName {
    pub is_list: bool,
    /// The type itself, or that of a list's items.
    pub item: Word,
    pub layer: Option<Word>,
    pub range: Option<Box<WrittenExpr>>,
    pub capacity: Option<Box<WrittenExpr>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct WrittenFunction {
    pub name: Word,
    pub is_procedure: bool,
    pub parameters: Vec<(Word, TypeName)>,
    pub result: Option<TypeName>,
    pub body: Vec<WrittenStatement>,
}

#[derive(Debug)]
pub(crate) struct WrittenRule {
    pub name: Word,
    pub choices: Vec<Binding>,
    pub body: Vec<WrittenStatement>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct WrittenAbstraction {
    /// Its name, its parameters and its statements.
    pub simplify: WrittenFunction,
    pub rules: Vec<WrittenRule>,
    pub goal: Option<WrittenExpr>,
    pub loss: Option<WrittenExpr>,
    pub charge: Option<WrittenExpr>,
    pub ignored: Vec<Word>,
}

/// A statement that only an abstraction has.
#[derive(Debug)]
pub(crate) enum Simplification {
    Keep { tiles: WrittenExpr, layer: Option<Word> },
    Forget { tile: Word, except: Option<WrittenExpr> },
    Recolour { item: Word, tile: Word, colour: WrittenExpr },
    Transform(Word),
}

/// `NAME in ITEMS where FILTER`.
#[derive(Debug)]
pub(crate) struct Binding {
    pub name: Word,
    pub items: WrittenExpr,
    pub filter: Option<WrittenExpr>,
}

#[derive(Debug)]
pub(crate) enum Claim {
    Bound(WrittenExpr),
    /// With the text after `because`.
    Prune(WrittenExpr, Option<WrittenExpr>),
    Estimate(WrittenExpr),
    Order(WrittenMove, WrittenExpr),
    Restrict(WrittenMove, WrittenExpr),
    Commute(WrittenMove, WrittenMove, WrittenExpr),
    Geometric(Vec<Word>),
    /// A tile, or `columns` or `rows` with perhaps a range.
    Interchange(Word, Option<WrittenExpr>),
    Shortcut {
        rules: Vec<WrittenRule>,
        normalise: Option<WrittenFunction>,
    },
}

#[derive(Debug)]
pub(crate) struct WrittenMove {
    pub name: Word,
    pub bindings: Vec<Word>,
}

#[derive(Debug)]
pub(crate) enum LevelLine {
    /// Without its `|`.
    Row(Word),
    Setting {
        name: Word,
        value: Option<String>,
    },
    Expect(WrittenClause),
}

/// One clause of an `expect`.
#[derive(Debug)]
pub(crate) struct WrittenClause {
    pub name: Word,
    pub number: Option<i64>,
    pub text: Option<String>,
    /// Each `with NAME = VALUE` that follows it.
    pub settings: Vec<(Word, String)>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct WrittenStatement {
    pub kind: StatementForm,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementForm {
    Binder(Binder),
    Assign {
        name: Word,
        /// Of the one item of a list that changes.
        index: Option<WrittenExpr>,
        operator: Option<Operator>,
        value: WrittenExpr,
    },
    Call(Word, Vec<WrittenExpr>),
    /// With the message for a refusal.
    Require(WrittenExpr, Option<WrittenExpr>),
    Choose(Binding),
    If {
        branches: Vec<(WrittenExpr, Vec<WrittenStatement>)>,
        otherwise: Vec<WrittenStatement>,
    },
    While(WrittenExpr, Vec<WrittenStatement>),
    For(Binding, Vec<WrittenStatement>),
    Settle(Vec<WrittenStatement>),
    Break,
    Return(Option<WrittenExpr>),
    Put {
        colour: WrittenExpr,
        cells: WrittenExpr,
    },
    Remove {
        cells: WrittenExpr,
        layers: Vec<Word>,
    },
    Exchange {
        a: WrittenExpr,
        b: WrittenExpr,
        layers: Vec<Word>,
    },
    Shift {
        cells: WrittenExpr,
        direction: WrittenExpr,
        layers: Vec<Word>,
    },
    Fall {
        tile: Word,
        direction: WrittenExpr,
    },
    /// Toward the side with this name.
    Pack(Word),
    Rewrite(Rewrite),
    Simplify(Simplification),
    Score(WrittenExpr),
    Cost(WrittenExpr),
    Win,
    Lose,
    Notation(WrittenExpr),
}

/// An `along` or a `rewrite`.
#[derive(Debug)]
pub(crate) struct Rewrite {
    /// Each match is a move of its own.
    pub is_choice: bool,
    /// One, or two.
    pub directions: Vec<WrittenExpr>,
    pub from: Option<Word>,
    pub before: Pattern,
    pub after: Pattern,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub rows: Vec<Vec<WrittenExpr>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct WrittenExpr {
    pub kind: ExprForm,
    pub span: Span,
    /// The levels of the tree beneath it.
    pub(super) height: usize,
}

#[derive(Debug)]
pub(crate) enum ExprForm {
    Int(i64),
    Text(String),
    /// A text with holes.
    Template(Vec<WrittenExpr>),
    Name(String),
    List(Vec<WrittenExpr>),
    Not(Box<WrittenExpr>),
    Negate(Box<WrittenExpr>),
    Binary(Operator, Box<[WrittenExpr; 2]>),
    If(Box<[WrittenExpr; 3]>),
    Call(Word, Vec<WrittenExpr>),
    Fold(Box<WrittenFold>),
}

/// `NAME(x in ITEMS where FILTER, ...: BODY else OTHERWISE)`, with a filter or a body.
#[derive(Debug)]
pub(crate) struct WrittenFold {
    pub name: Word,
    /// One or more.
    pub bindings: Vec<Binding>,
    pub body: Option<WrittenExpr>,
    pub otherwise: Option<WrittenExpr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Range,
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
    Intersect,
    Power,
    Index,
}
