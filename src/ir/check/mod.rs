//! Resolves names and types, enforces the language's rules, and spells its shorthands out in the IR's terms.

mod calls;
mod changes;
mod declarations;
mod derived;
mod expressions;
mod functions;
mod grids;
mod hints;
mod items;
mod levels;
mod names;
mod outlining;
mod patterns;
mod recovery;
mod statements;
mod tiles;
mod types;
mod variants;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::{
    Colour, ColourId, Direction, DirectionId, FunctionId, Generation, HintId, Layer, LayerId, Objective, RuleId,
    Script, Type, build,
};
use crate::diagnostic::{Error, ErrorKind, Source, Span};
use crate::level::Format;
use crate::syntax::tree::{Declaration, DeclarationKind};
use crate::syntax::{self, Checked, MAX_NESTING, MAX_SCRIPT, Mistake};
pub(crate) use calls::names as built_in_functions;
use functions::CodeSummary;
use names::{Meaning, Scopes};
use outlining::Outliner;
pub(crate) use outlining::outline;
use recovery::Damage;

/// The most operations in a script once every call is replaced by its function's body.
const MAX_SIZE: usize = 1_000_000;
/// The most layers, tiles, glyphs and directions, of each.
const MAX_DECLARED: usize = 4096;

/// Compiles a script, then each added hint as if it stood at the script's end.
pub(crate) fn compile(name: &str, text: &str, added_hints: &[String]) -> Result<Script, Error> {
    let own = (name, text.strip_prefix('\u{feff}').unwrap_or(text));
    let (mut sources, mut length) = (Vec::new(), 0);
    for (name, text) in [own].into_iter().chain(added_hints.iter().map(|hint| ("--add", hint.as_str()))) {
        length += text.len();
        if length > MAX_SCRIPT {
            let message = "the script is larger than 1 MiB, which is the limit";
            return Err(Error::new(ErrorKind::Script, message).in_file(name, None));
        }
        sources.push(Arc::new(Source { name: name.to_owned(), text: text.to_owned() }));
    }
    let mut script = blank(name, sources);
    let mut errors = fill(&mut script);
    errors.sort_by_key(|error| (error.file() != Some(name), error.line()));
    Error::gather(errors).map_or(Ok(script), Err)
}

/// `None` for a mistake that only follows from another.
fn place(script: &Script, mistake: Mistake) -> Option<Error> {
    let error = script.error(ErrorKind::Script, mistake.span, mistake.message?);
    Some(mistake.help.into_iter().fold(error, Error::with_help))
}

/// Names and types are checked only once all the text parses, since what does not parse could declare anything.
fn fill(script: &mut Script) -> Vec<Error> {
    let (mut trees, mut mistakes, mut offset) = (Vec::new(), Vec::new(), 0);
    for source in &script.sources {
        match syntax::parse(&source.text, offset) {
            Ok(tree) if tree.is_empty() => {
                let message = if offset == 0 { "the script is empty" } else { "expected a hint" };
                mistakes.push(*Mistake::new(Span { start: offset, end: offset }, message));
            }
            Ok(tree) => trees.push(tree),
            Err(found) => mistakes.extend(found),
        }
        offset += source.text.len() as u32 + 1;
    }
    let ([own, added @ ..], []) = (&trees[..], &mistakes[..]) else {
        return mistakes.into_iter().filter_map(|mistake| place(script, mistake)).collect();
    };

    let mut checker = Checker::new(script, own);
    checker.declare_board();
    checker.declare_rules();
    for declaration in added.iter().flatten() {
        checker.attempt_declaration(declaration, |this| match &declaration.kind {
            DeclarationKind::Hint { .. }
            | DeclarationKind::Abstraction(_)
            | DeclarationKind::GenerateKeep(_)
            | DeclarationKind::GenerateRequire(_) => this.declaration(declaration),
            DeclarationKind::Function(function) if !function.is_procedure => this.declaration(declaration),
            _ => {
                let message = "only hints, functions, abstractions and `generate` lines can be added";
                Err(Mistake::new(declaration.keyword.span, message))
            }
        });
    }
    checker.finish_variants();
    checker.read_levels();
    checker.damage.errors
}

/// What every script starts with.
fn blank(name: &str, sources: Vec<Arc<Source>>) -> Script {
    let empty = Colour { glyph: ".".into(), layer: LayerId::MAIN, tile: None, fixed: false, number: 0, paint: None };
    Script {
        title: Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy().into_owned()),
        sources,
        format: Format::default(),
        legend: Vec::new(),
        layers: vec![Layer { name: "main".into() }],
        colours: vec![empty],
        tiles: Vec::new(),
        directions: DirectionId::BUILT_IN.iter().map(|&(name, ..)| Direction { name: name.into() }).collect(),
        constants: Vec::new(),
        variables: Vec::new(),
        locals: Vec::new(),
        functions: Vec::new(),
        setup: Vec::new(),
        rules: Vec::new(),
        goal: None,
        loss: None,
        bonus: None,
        ends_when_stuck: true,
        objective: Objective::FewestMoves,
        within: None,
        answer: None,
        drawn: Vec::new(),
        hints: Vec::new(),
        abstractions: Vec::new(),
        charge: None,
        shortcut: None,
        generation: Generation::default(),
        levels: Vec::new(),
    }
}

struct Checker<'a> {
    script: &'a mut Script,
    declarations: &'a [Declaration],
    globals: HashMap<&'a str, Meaning>,
    scopes: Scopes<'a>,
    layers: HashMap<&'a str, LayerId>,
    /// The tiles that each glyph stands for; `None` for a glyph of the outside.
    glyphs: HashMap<String, Option<Vec<ColourId>>>,
    /// `None`, here and for a move, if its declaration has a mistake.
    functions: HashMap<&'a str, Option<FunctionId>>,
    /// In parallel with the script's functions.
    summaries: Vec<CodeSummary>,
    moves: HashMap<&'a str, Option<(RuleId, Option<HintId>)>>,
    hints: HashSet<&'a str>,
    /// Of the script's own text.
    line_ends: Vec<u32>,
    body: Body,
    damage: Damage,
    /// Only for an editor.
    outliner: Option<Outliner<'a>>,
}

/// Where the checker stands in the code at hand, and what it has met there.
#[derive(Default)]
struct Body {
    place: BodyKind,
    /// A function's declared result.
    result: Option<Type>,
    blocks: usize,
    loops: usize,
    depth: usize,
    summary: CodeSummary,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum BodyKind {
    #[default]
    Move,
    Start,
    Function,
    Procedure,
    /// The statements of an abstraction.
    Simplification,
    /// Those of a shortcut's `normalise`.
    Rearrangement,
}

impl<'a> Checker<'a> {
    fn new(script: &'a mut Script, declarations: &'a [Declaration]) -> Self {
        Self {
            line_ends: script.sources[0].text.match_indices('\n').map(|(at, _)| at as u32).collect(),
            script,
            declarations,
            globals: HashMap::new(),
            scopes: Scopes::default(),
            layers: HashMap::from([("main", LayerId::MAIN)]),
            glyphs: HashMap::new(),
            functions: HashMap::new(),
            summaries: Vec::new(),
            moves: HashMap::new(),
            hints: HashSet::new(),
            body: Body::default(),
            damage: Damage::default(),
            outliner: None,
        }
    }

    fn line(&self, span: Span) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    /// Counts `size` operations that reach `depth` levels below here.
    fn spend(&mut self, size: usize, depth: usize, span: Span) -> Checked<()> {
        let summary = &mut self.body.summary;
        if summary.depth > MAX_NESTING || summary.size > MAX_SIZE {
            return Err(Mistake::follow_on());
        }
        summary.size += size;
        summary.depth = summary.depth.max(self.body.depth + depth);
        if summary.depth > MAX_NESTING {
            return Err(Mistake::too_deep(span));
        }
        if summary.size > MAX_SIZE {
            let message = format!("with its calls written out, the script passes the limit of {MAX_SIZE} operations");
            return Err(Mistake::new(span, message).help("call a function once and keep its result with `let`"));
        }
        Ok(())
    }

    /// Checks something one level further in.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.spend(1, 0, span)?;
        let depth = self.body.depth;
        self.body.depth += 1;
        let result = check(self);
        self.body.depth = depth;
        result
    }
}

/// The id of one more of something.
fn next_id(count: usize, plural: &str, span: Span) -> Checked<u16> {
    if count >= MAX_DECLARED {
        return Err(Mistake::new(
            span,
            format!("the script has more than {MAX_DECLARED} {plural}, which is the limit"),
        ));
    }
    Ok(count as u16)
}

/// The name of every built-in value and function.
pub(crate) fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    names::built_in_values().chain(calls::names())
}
