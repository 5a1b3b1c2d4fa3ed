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
    Header(Vec<Word>),
    Format(Vec<Word>),
    Parameter { name: Word, value: Expr },
    Input { name: Word, ty: TypeName, default: Option<Expr> },
    Binder(Binder),
    Direction { name: Word, from: Word, to: Expr },
    Require { condition: Expr, message: Option<Expr> },
    Start(Vec<Statement>),
    Function(Function),
    Move { name: Word, choices: Vec<Binding>, body: Vec<Statement> },
    Goal(Expr),
    Loss(Expr),
    Bonus(Expr),
    Objective { measure: Measure, within: Option<Expr> },
    Answer(Expr),
    Hint { name: Word, optional: bool, claim: Claim },
    Level { title: Option<Word>, lines: Vec<LevelLine> },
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
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct TypeName {
    pub is_list: bool,
    /// The type itself, or that of a list's items.
    pub item: Word,
    pub layer: Option<Word>,
    pub range: Option<Box<Expr>>,
    pub capacity: Option<Box<Expr>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: Word,
    pub is_procedure: bool,
    pub parameters: Vec<(Word, TypeName)>,
    pub result: Option<TypeName>,
    pub body: Vec<Statement>,
}

/// `NAME in ITEMS where FILTER`.
#[derive(Debug)]
pub(crate) struct Binding {
    pub name: Word,
    pub items: Expr,
    pub filter: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Claim {
    Bound(Expr),
    Prune(Expr),
    Estimate(Expr),
    Order(MovePattern, Expr),
    Restrict(MovePattern, Expr),
    Commute(MovePattern, MovePattern, Expr),
    Geometric(Vec<Word>),
    Interchange(Word),
}

#[derive(Debug)]
pub(crate) struct MovePattern {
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
    Expect {
        name: Word,
        number: Option<i64>,
        text: Option<String>,
        span: Span,
    },
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Binder(Binder),
    Assign {
        name: Word,
        operator: Option<Operator>,
        value: Expr,
    },
    Call(Word, Vec<Expr>),
    /// With the message for a refusal.
    Require(Expr, Option<Expr>),
    Choose(Binding),
    If {
        branches: Vec<(Expr, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    While(Expr, Vec<Statement>),
    For(Binding, Vec<Statement>),
    Settle(Vec<Statement>),
    Break,
    Return(Option<Expr>),
    Put {
        colour: Expr,
        cells: Expr,
    },
    Remove {
        cells: Expr,
        layer: Option<Word>,
    },
    Exchange {
        a: Expr,
        b: Expr,
        layer: Option<Word>,
    },
    Shift {
        cells: Expr,
        direction: Expr,
        layer: Option<Word>,
    },
    Fall {
        tile: Word,
        direction: Expr,
    },
    /// Toward the side with this name.
    Pack(Word),
    Rewrite(Rewrite),
    Score(Expr),
    Cost(Expr),
    Win,
    Lose,
    Notation(Expr),
}

/// An `along` or a `rewrite`.
#[derive(Debug)]
pub(crate) struct Rewrite {
    /// Each match is a move of its own.
    pub is_choice: bool,
    /// One, or two.
    pub directions: Vec<Expr>,
    pub from: Option<Word>,
    pub before: Pattern,
    pub after: Pattern,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub rows: Vec<Vec<Expr>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The levels of the tree beneath it.
    pub(super) height: usize,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    Text(String),
    /// A text with holes.
    Template(Vec<Expr>),
    Name(String),
    List(Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Call(Word, Vec<Expr>),
    Fold(Box<Fold>),
}

/// `NAME(x in ITEMS where FILTER, ...: BODY else OTHERWISE)`, with a filter or a body.
#[derive(Debug)]
pub(crate) struct Fold {
    pub name: Word,
    /// One or more.
    pub bindings: Vec<Binding>,
    pub body: Option<Expr>,
    pub otherwise: Option<Expr>,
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
