//! The script's own levels and their tests.

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::slice;

use super::Checker;
use super::names::Meaning;
use crate::diagnostic::{Error, Span};
use crate::ir::{Clause, Expectation, Objective, OwnLevel, Script};
use crate::level::{self, Level, Picture, Setting, SettingValue};
use crate::syntax::tree::{Declaration, DeclarationKind, LevelLine, Word, WrittenClause};
use crate::syntax::{MAX_MISTAKES, Mistake, one_of};

const EXPECTATIONS: [&str; 8] = ["solvable", "unsolvable", "moves", "cost", "score", "unique", "uses", "after"];

type LevelLines<'a> = Peekable<slice::Iter<'a, LevelLine>>;

enum LevelFault {
    Script(Box<Mistake>),
    /// From the reader of pictures.
    Picture(Error),
}

impl From<Box<Mistake>> for LevelFault {
    fn from(mistake: Box<Mistake>) -> Self {
        Self::Script(mistake)
    }
}

impl Checker<'_> {
    pub(super) fn read_levels(&mut self) {
        let script = &*self.script;
        let reader = OwnLevelReader {
            checker: self,
            script,
            is_grid: script.format.settings.iter().map(|setting| (setting.name.as_str(), setting.is_grid)).collect(),
        };
        let (mut levels, mut faults) = (Vec::new(), Vec::new());
        for Declaration { kind, keyword, .. } in self.declarations {
            if let DeclarationKind::Level { title, lines } = kind
                && self.damage.errors.len() + faults.len() < MAX_MISTAKES
                && !self.damage.glyphs
            {
                match reader.level(levels.len() + 1, title.as_ref(), lines, keyword.span) {
                    Ok(level) => levels.push(level),
                    Err(LevelFault::Script(mistake)) => faults.extend(super::place(script, *mistake)),
                    Err(LevelFault::Picture(error)) => faults.push(error),
                }
            }
        }
        self.script.levels = levels;
        self.damage.errors.extend(faults);
    }
}

struct OwnLevelReader<'a> {
    checker: &'a Checker<'a>,
    script: &'a Script,
    /// For each setting's name.
    is_grid: HashMap<&'a str, bool>,
}

impl OwnLevelReader<'_> {
    fn level(
        &self,
        position: usize,
        title: Option<&Word>,
        lines: &[LevelLine],
        span: Span,
    ) -> Result<OwnLevel, LevelFault> {
        let mut lines = lines.iter().peekable();
        let (mut board, mut settings, mut clauses) = (None, Vec::new(), Vec::new());
        let mut given = HashSet::new();
        while let Some(&line) = lines.peek() {
            match line {
                LevelLine::Row(row) if board.is_some() => {
                    return Err(Mistake::new(row.span, "this level already has a board")
                        .help("start another with `level`, or name a grid with `with NAME`")
                        .into());
                }
                LevelLine::Row(_) => board = Some(self.picture(&mut lines, span)?),
                LevelLine::Setting { name, value } => {
                    lines.next();
                    if !given.insert(&name.text) {
                        return Err(Mistake::new(name.span, format!("this level gives `{}` twice", name.text)).into());
                    }
                    settings.push(self.setting(name, value.as_deref(), &mut lines)?);
                }
                LevelLine::Expect(WrittenClause { name, number, text, settings, span }) => {
                    lines.next();
                    if name.text == "after" && board.is_none() {
                        return Err(Mistake::new(*span, "`expect after` belongs below the level's board").into());
                    }
                    let settings = settings.iter().map(|(name, value)| self.proviso(name, value));
                    let settings = settings.collect::<Result<_, _>>()?;
                    let expectation = self.expectation(name, *number, text.as_deref(), &mut lines)?;
                    clauses.push(Clause { expectation, settings, span: *span });
                }
            }
        }
        let picture = board.ok_or_else(|| no_rows(span))?;
        let (title, file) = (title.map(|title| title.text.clone()), self.script.sources[0].name.as_str().into());
        let level =
            Level { position, title, file, line: self.checker.line(span), picture, settings, warnings: Vec::new() };
        Ok(OwnLevel { level, clauses })
    }

    /// The rows that come next, which belong to what stands at `owner`.
    fn picture(&self, lines: &mut LevelLines, owner: Span) -> Result<Picture, LevelFault> {
        let mut rows = Vec::new();
        while let Some(LevelLine::Row(row)) = lines.next_if(|line| matches!(line, LevelLine::Row(_))) {
            rows.push((self.checker.line(row.span), row.text.as_str()));
        }
        if rows.is_empty() {
            return Err(no_rows(owner).into());
        }
        level::picture(&self.script.format, &self.script.sources[0].name, &rows).map_err(LevelFault::Picture)
    }

    fn setting(&self, name: &Word, value: Option<&str>, lines: &mut LevelLines) -> Result<Setting, LevelFault> {
        let Word { text, span } = name;
        let value = match (self.is_grid.get(text.as_str()), value) {
            (Some(true), None) => Ok(SettingValue::Picture(self.picture(lines, *span)?)),
            (Some(false), Some(value)) => Ok(SettingValue::Text(value.to_owned())),
            (Some(true), Some(_)) => {
                Err(Mistake::new(*span, format!("`{text}` is a grid")).help("write its rows below, without `=`"))
            }
            (Some(false), None) => {
                Err(Mistake::new(*span, format!("`{text}` needs a value")).help(format!("write `with {text} = VALUE`")))
            }
            (None, _) if matches!(self.checker.meaning(text), Some(Meaning::Broken)) => Err(Mistake::follow_on()),
            (None, _) => Err(Mistake::new(*span, format!("no parameter, input, variable or layer is called `{text}`"))
                .suggest(text, self.is_grid.keys().copied())),
        }?;
        Ok(Setting { name: text.clone(), value, line: self.checker.line(*span) })
    }

    /// A setting for one test.
    fn proviso(&self, name: &Word, value: &str) -> Result<Setting, LevelFault> {
        if self.is_grid.get(name.text.as_str()) == Some(&true) {
            let mistake = Mistake::new(name.span, "a grid cannot be set for one test");
            return Err(mistake.help("write another level that has it").into());
        }
        self.setting(name, Some(value), &mut [].iter().peekable())
    }

    fn expectation(
        &self,
        name: &Word,
        number: Option<i64>,
        text: Option<&str>,
        lines: &mut LevelLines,
    ) -> Result<Expectation, LevelFault> {
        let measure = match self.script.objective {
            Objective::FewestMoves => "moves",
            Objective::LeastCost => "cost",
            Objective::BestScore => "score",
        };
        let word = name.text.as_str();
        let refuse = |message: &str| Mistake::new(name.span, format!("`{word}` {message}"));
        Err(LevelFault::Script(match (word, number, text) {
            ("solvable", None, None) => return Ok(Expectation::Solvable),
            ("unsolvable", None, None) => return Ok(Expectation::Unsolvable),
            ("unique", None, None) => return Ok(Expectation::Unique),
            ("uses", _, Some(notation)) => return Ok(Expectation::Uses(notation.to_owned())),
            ("after", _, Some(moves)) => {
                return Ok(Expectation::After { moves: moves.to_owned(), board: self.picture(lines, name.span)? });
            }
            (_, Some(optimum), _) if word == measure => return Ok(Expectation::Optimum(optimum)),
            ("moves" | "cost" | "score", Some(_), _) if self.checker.damage.objective => Mistake::follow_on(),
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

fn no_rows(owner: Span) -> Box<Mistake> {
    Mistake::new(owner, "this needs a board").help("write its rows below, each starting with `|`")
}
