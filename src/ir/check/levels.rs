//! The script's own levels and their tests.

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::slice;

use super::Failure;
use crate::diagnostic::Span;
use crate::ir::{Expectation, Objective, OwnLevel, Script};
use crate::level::{self, Level, Picture, Setting, SettingValue};
use crate::syntax::tree::{Declaration, DeclarationKind, LevelLine, Word};
use crate::syntax::{Problem, one_of};

const EXPECTATIONS: [&str; 8] = ["solvable", "unsolvable", "moves", "cost", "score", "unique", "uses", "after"];

type Lines<'a> = Peekable<slice::Iter<'a, LevelLine>>;

pub(super) fn read(script: &Script, declarations: &[Declaration]) -> Result<Vec<OwnLevel>, Failure> {
    let reader = Reader {
        script,
        line_ends: script.sources[0].text.match_indices('\n').map(|(at, _)| at as u32).collect(),
        is_grid: script.format.settings.iter().map(|setting| (setting.name.as_str(), setting.is_grid)).collect(),
    };
    let mut levels = Vec::new();
    for Declaration { kind, keyword, .. } in declarations {
        if let DeclarationKind::Level { title, lines } = kind {
            levels.push(reader.level(levels.len() + 1, title.as_ref(), lines, keyword.span)?);
        }
    }
    Ok(levels)
}

struct Reader<'a> {
    script: &'a Script,
    line_ends: Vec<u32>,
    /// For each setting's name.
    is_grid: HashMap<&'a str, bool>,
}

impl Reader<'_> {
    fn line(&self, span: Span) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    fn level(
        &self,
        position: usize,
        title: Option<&Word>,
        lines: &[LevelLine],
        span: Span,
    ) -> Result<OwnLevel, Failure> {
        let mut lines = lines.iter().peekable();
        let (mut board, mut settings, mut expectations) = (None, Vec::new(), Vec::new());
        let mut given = HashSet::new();
        while let Some(&line) = lines.peek() {
            match line {
                LevelLine::Row(row) if board.is_some() => {
                    return Err(Problem::new(row.span, "this level already has a board")
                        .help("start another with `level`, or name a grid with `with NAME`")
                        .into());
                }
                LevelLine::Row(_) => board = Some(self.picture(&mut lines, span)?),
                LevelLine::Setting { name, value } => {
                    lines.next();
                    if !given.insert(&name.text) {
                        return Err(Problem::new(name.span, format!("this level gives `{}` twice", name.text)).into());
                    }
                    settings.push(self.setting(name, value.as_deref(), &mut lines)?);
                }
                LevelLine::Expect { name, number, text, span } => {
                    lines.next();
                    if name.text == "after" && board.is_none() {
                        return Err(Problem::new(*span, "`expect after` belongs below the level's board").into());
                    }
                    expectations.push((self.expectation(name, *number, text.as_deref(), &mut lines)?, *span));
                }
            }
        }
        let picture = board.ok_or_else(|| no_rows(span))?;
        let (title, file) = (title.map(|title| title.text.clone()), self.script.sources[0].name.as_str().into());
        Ok(OwnLevel { level: Level { position, title, file, line: self.line(span), picture, settings }, expectations })
    }

    /// The rows that come next, which belong to what stands at `owner`.
    fn picture(&self, lines: &mut Lines, owner: Span) -> Result<Picture, Failure> {
        let mut rows = Vec::new();
        while let Some(LevelLine::Row(row)) = lines.next_if(|line| matches!(line, LevelLine::Row(_))) {
            rows.push((self.line(row.span), row.text.as_str()));
        }
        if rows.is_empty() {
            return Err(no_rows(owner).into());
        }
        level::picture(&self.script.format, &self.script.sources[0].name, &rows).map_err(Failure::Level)
    }

    fn setting(&self, name: &Word, value: Option<&str>, lines: &mut Lines) -> Result<Setting, Failure> {
        let Word { text, span } = name;
        let value = match (self.is_grid.get(text.as_str()), value) {
            (Some(true), None) => Ok(SettingValue::Picture(self.picture(lines, *span)?)),
            (Some(false), Some(value)) => Ok(SettingValue::Text(value.to_owned())),
            (Some(true), Some(_)) => {
                Err(Problem::new(*span, format!("`{text}` is a grid")).help("write its rows below, without `=`"))
            }
            (Some(false), None) => {
                Err(Problem::new(*span, format!("`{text}` needs a value")).help(format!("write `with {text} = VALUE`")))
            }
            (None, _) => Err(Problem::new(*span, format!("no parameter, input, variable or layer is called `{text}`"))
                .suggest(text, self.is_grid.keys().copied())),
        }?;
        Ok(Setting { name: text.clone(), value, line: self.line(*span) })
    }

    fn expectation(
        &self,
        name: &Word,
        number: Option<i64>,
        text: Option<&str>,
        lines: &mut Lines,
    ) -> Result<Expectation, Failure> {
        let measure = match self.script.objective {
            Objective::FewestMoves => "moves",
            Objective::LeastCost => "cost",
            Objective::BestScore => "score",
        };
        let word = name.text.as_str();
        let refuse = |message: &str| Problem::new(name.span, format!("`{word}` {message}"));
        Err(Failure::Script(match (word, number, text) {
            ("solvable", None, None) => return Ok(Expectation::Solvable),
            ("unsolvable", None, None) => return Ok(Expectation::Unsolvable),
            ("unique", None, None) => return Ok(Expectation::Unique),
            ("uses", _, Some(notation)) => return Ok(Expectation::Uses(notation.to_owned())),
            ("after", _, Some(moves)) => {
                return Ok(Expectation::After { moves: moves.to_owned(), board: self.picture(lines, name.span)? });
            }
            (_, Some(optimum), _) if word == measure => return Ok(Expectation::Optimum(optimum)),
            ("moves" | "cost" | "score", Some(_), _) => {
                refuse("is not what the objective counts").help(format!("write `expect {measure} N`"))
            }
            ("moves" | "cost" | "score", ..) => refuse("needs a number"),
            ("uses" | "after", ..) => refuse("needs a move in quotes"),
            ("solvable" | "unsolvable" | "unique", ..) => refuse("takes no value"),
            _ => refuse("is not something to expect")
                .suggest(word, EXPECTATIONS)
                .help(format!("`expect` takes {}", one_of(EXPECTATIONS))),
        }))
    }
}

fn no_rows(owner: Span) -> Box<Problem> {
    Problem::new(owner, "this needs a board").help("write its rows below, each starting with `|`")
}
