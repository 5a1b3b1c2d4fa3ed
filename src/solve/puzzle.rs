//! A compiled script.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Options, bundled};
use crate::diagnostic::{Error, ErrorKind, nearest};
use crate::engine::{Compiler, Engine, EvaluatorLog};
use crate::ir::{self, HintId, Script};
use crate::level::{self, BadLevel, Format, Level, Reader};
use crate::model::{Halt, Stop};
use crate::reference::Game;

/// The most bytes read of a script's file: enough for the longest script in UTF-16, and for the compiler to refuse a
/// longer one.
const MAX_FILE: u64 = 4 << 20;

/// The rules of a puzzle, compiled from a script. Cloning is cheap, and threads may share one.
#[derive(Clone)]
pub struct Puzzle {
    pub(crate) script: Arc<Script>,
    pub(crate) compiler: Arc<Compiler>,
    format: Arc<Format>,
    file: Arc<str>,
    text: Arc<str>,
    added_hints: Vec<String>,
}

impl Puzzle {
    /// Compiles a script. `name` is what errors call its file.
    pub fn compile(name: &str, text: &str) -> Result<Self, Error> {
        Self::build(name.into(), text.into(), Vec::new())
    }

    /// Reads and compiles a script's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::compile(&path.as_ref().display().to_string(), &read_script(path.as_ref())?)
    }

    /// Compiles one of the scripts that [`bundled_names`](Self::bundled_names) lists.
    pub fn bundled(name: &str) -> Result<Self, Error> {
        Self::compile(&format!("{name}.puzzle"), Self::bundled_text(name)?)
    }

    /// The names of the scripts that come with gridply.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        bundled::SCRIPTS.iter().map(|(name, _)| *name)
    }

    pub(crate) fn bundled_text(name: &str) -> Result<&'static str, Error> {
        bundled::text(name).ok_or_else(|| {
            let longer = || Self::bundled_names().find(|bundled| name.len() > 2 && bundled.starts_with(name));
            let help = match nearest(name, Self::bundled_names()).or_else(longer) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the bundled ones are {}", Self::bundled_names().collect::<Vec<_>>().join(", ")),
            };
            Error::new(ErrorKind::Usage, format!("there is no puzzle called `{name}`")).with_help(help)
        })
    }

    /// The same puzzle with one more hint, such as `bound mine = size(box)`.
    pub fn with_hint(&self, hint: &str) -> Result<Self, Error> {
        Self::build(self.file.clone(), self.text.clone(), [&self.added_hints[..], &[hint.to_owned()]].concat())
    }

    /// The same puzzle as if its added hints, and then any declarations, were pasted at the end of its script.
    pub(crate) fn with_appended(&self, declarations: &str) -> Result<Self, Error> {
        let text = format!("{}\n{}\n{declarations}\n", self.text, self.added_hints.join("\n"));
        Self::build(self.file.clone(), text.into(), Vec::new())
    }

    /// This puzzle as an earlier release had it, if it is a bundled one and `text` was its script.
    pub(crate) fn as_released(&self, text: &str) -> Option<Result<Self, Error>> {
        bundled::succeeds(&self.text, text)
            .then(|| Self::build(self.file.clone(), text.into(), self.added_hints.clone()))
    }

    fn build(file: Arc<str>, text: Arc<str>, added_hints: Vec<String>) -> Result<Self, Error> {
        let script = Arc::new(ir::compile(&file, &text, &added_hints)?);
        let format = Arc::new(script.format.clone());
        Ok(Self { script, compiler: Arc::default(), format, file, text, added_hints })
    }

    /// The script's file name, without its folder and its extension.
    pub fn name(&self) -> &str {
        Path::new(self.file()).file_stem().and_then(|stem| stem.to_str()).unwrap_or(&self.file)
    }

    /// The title that the script gives itself.
    pub fn title(&self) -> &str {
        &self.script.title
    }

    /// The script's text, without any hints that were added.
    pub fn script_text(&self) -> &str {
        &self.text
    }

    /// Whether its value is a score, of which more is better.
    pub fn maximizes(&self) -> bool {
        self.script.objective == ir::Objective::BestScore
    }

    /// The glyph of an empty cell, and then those of the tiles' colours, as they are declared.
    pub fn glyphs(&self) -> impl Iterator<Item = &str> {
        self.script.colours.iter().map(|colour| colour.glyph.as_str())
    }

    /// The levels that stand in the script.
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.script.levels.iter().map(|own| &own.level)
    }

    /// Reads levels one at a time from a file that errors call `name`. Reading goes on after a bad level.
    pub fn read_levels<R: Read>(&self, name: &str, input: R) -> impl Iterator<Item = Result<Level, Error>> + use<R> {
        let placed = |bad: BadLevel| bad.error.in_level(bad.position, bad.title);
        self.reader(name, input).map(move |level| level.map_err(placed))
    }

    /// A level as text that [`read_levels`](Self::read_levels) reads back, without its title.
    pub fn level_text(&self, level: &Level) -> Result<String, Error> {
        self.check_is_own(level).map(|()| self.format.level_text(&level.picture, &level.settings))
    }

    pub(crate) fn reader<R: Read>(&self, name: &str, input: R) -> Reader<R> {
        Reader::new(self.format.clone(), name, input)
    }

    /// The script's file, as errors name it.
    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// Loads a level on the reference evaluator alone.
    pub(crate) fn load(&self, level: &Level, options: &Options, stop: &Stop) -> Result<Arc<Game>, Halt> {
        self.check_is_own(level)?;
        Game::load(&self.script, level, &options.set, stop).map(Arc::new)
    }

    /// An engine with a log of its own.
    pub(crate) fn engine(&self, game: Arc<Game>, hints: &[HintId], options: &Options) -> Engine {
        let log = Arc::new(EvaluatorLog::new(options.fallback_warning(), None));
        self.compiler.load(game, hints, &options.tuning()).reporting_to(log)
    }

    pub(crate) fn check_is_own(&self, level: &Level) -> Result<(), Error> {
        let grids = level.settings.iter().filter_map(|setting| match &setting.value {
            level::SettingValue::Picture(picture) => Some(picture),
            level::SettingValue::Text(_) => None,
        });
        let mut glyphs = grids.chain([&level.picture]).flat_map(|picture| picture.cells.iter().flatten());
        if glyphs.any(|glyph| usize::from(glyph.0) >= self.format.glyphs.len()) {
            let error = Error::new(ErrorKind::Usage, "this level was read for another puzzle");
            return Err(error.in_file(&level.file, Some(level.line)));
        }
        Ok(())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Puzzle").field("file", &self.file).finish_non_exhaustive()
    }
}

pub(crate) fn read_script(path: &Path) -> Result<String, Error> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    let read = File::open(path).and_then(|file| file.take(MAX_FILE).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(&name, &error))? as u64 == MAX_FILE {
        return Err(Error::new(ErrorKind::Script, "a script may be at most 1 MiB long").in_file(&name, None));
    }
    level::decode(&name, &bytes)
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read the file: {error}")).in_file(name, None)
}

/// For work that has no partial result to give.
impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(error) => error,
            Halt::Stopped(reason) => Self::new(ErrorKind::Stopped, format!("stopped by {}", super::limit_name(reason))),
        }
    }
}
