//! What a command is to work on: the puzzle, the options, the levels and the output.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use super::args::{InputArgs, OutputArgs, WorkArgs};
use super::exit::Abort;
use super::interrupt::{InterruptibleInput, on_signal};
use super::output::{Output, tell};
use super::style::{Colouring, Style};
use super::values::Selection;
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{BadLevel, Level};
use crate::solve::puzzle::unreadable;
use crate::solve::{Options, Puzzle, plural};

/// The most warnings shown about one file.
const MOST_WARNINGS: usize = 10;
const MOST_MODELS: usize = 1000;

pub(crate) struct Job {
    pub puzzle: Puzzle,
    pub options: Options,
    pub json: bool,
    /// For the output.
    pub style: Style,
    /// For standard error.
    pub errors: Style,
    /// There are several levels.
    pub is_pack: bool,
}

impl Job {
    pub fn open(
        input: &InputArgs,
        work: &WorkArgs,
        to: &OutputArgs,
        colouring: Colouring,
    ) -> Result<(Self, Levels, Output), Abort> {
        let puzzle = open_puzzle(&input.puzzle, &work.hints.add)?;
        let options = Options { set: input.set.clone(), ..work.options() };
        options.hints(&puzzle.script)?;
        let mut levels = Levels::open(&puzzle, input.levels.as_deref(), input.level.clone())?;
        let output = open_output(to.output.as_deref(), [Some(&*input.puzzle), input.levels.as_deref()])?;
        let (style, errors) = (Style::for_output(colouring, &output), Style::for_errors(colouring));
        Ok((Self { puzzle, options, json: to.json, style, errors, is_pack: levels.look_ahead(2) > 1 }, levels, output))
    }
}

/// A bundled script if `name` is the name of one, and otherwise a file.
pub(crate) fn open_puzzle(name: &Path, added_hints: &[String]) -> Result<Puzzle, Error> {
    let word = name.to_str().filter(|word| !word.contains(['.', '/', '\\']));
    let puzzle = match word {
        Some(word) if Puzzle::bundled_names().any(|bundled| bundled == word) || !name.exists() => {
            Puzzle::bundled(word)?
        }
        _ => Puzzle::open(name)?,
    };
    added_hints.iter().try_fold(puzzle, |puzzle, hint| puzzle.with_hint(hint))
}

/// Refuses to replace one of the command's own `inputs`.
pub(crate) fn open_output<const N: usize>(path: Option<&Path>, inputs: [Option<&Path>; N]) -> Result<Output, Abort> {
    let real = |path: &Path| fs::canonicalize(path).ok().filter(|path| path.is_file());
    if let Some(target) = path.and_then(real)
        && let Some(input) = inputs.into_iter().flatten().find(|input| real(input).as_ref() == Some(&target))
    {
        let message = format!("the output would replace `{}`, which is an input", input.display());
        return Err(Error::new(ErrorKind::Usage, message).into());
    }
    Output::open(path)
}

/// A file, or standard input for `-`, with the name that errors call it by.
pub(crate) fn open_input(path: &Path) -> Result<(String, Box<dyn Read + Send>), Error> {
    if path == Path::new("-") {
        if io::stdin().is_terminal() {
            tell("Reading from the terminal; end with Ctrl-D.");
        }
        return Ok(("<stdin>".into(), Box::new(InterruptibleInput::new(io::stdin()))));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    if path.is_dir() {
        return Err(unreadable(&name, &io::ErrorKind::IsADirectory.into()));
    }
    Ok((name, Box::new(InterruptibleInput::new(file))))
}

/// The chosen levels, in order, read as they are needed. Call [`finish`](Self::finish) after the last.
pub(crate) struct Levels {
    source: Box<dyn Iterator<Item = Result<Level, BadLevel>> + Send>,
    name: String,
    selection: Option<Selection>,
    ahead: VecDeque<Result<Level, BadLevel>>,
    /// The position of the last level read, chosen or not.
    position: usize,
    /// What was wrong with that level, if it was passed over.
    last_error: Option<Error>,
    /// The warnings so far.
    warned: usize,
}

impl Levels {
    /// Without a path, the script's own levels.
    pub fn open(puzzle: &Puzzle, path: Option<&Path>, selection: Option<Selection>) -> Result<Self, Error> {
        match path.map(open_input).transpose()? {
            Some((name, input)) => Ok(Self::new(&name, puzzle.reader(&name, input), selection)),
            None if puzzle.levels().next().is_none() => {
                let error = Error::new(ErrorKind::Usage, "the script has no levels of its own");
                Err(error.in_file(puzzle.file(), None).with_help("name a file of levels, or `-` for standard input"))
            }
            None => Ok(Self::new(
                puzzle.file(),
                puzzle.levels().cloned().map(Ok).collect::<Vec<_>>().into_iter(),
                selection,
            )),
        }
    }

    /// `name` is what errors call the file.
    pub fn new(
        name: &str,
        source: impl Iterator<Item = Result<Level, BadLevel>> + Send + 'static,
        selection: Option<Selection>,
    ) -> Self {
        let source = Box::new(source.fuse());
        Self { source, name: name.into(), selection, ahead: VecDeque::new(), position: 0, last_error: None, warned: 0 }
    }

    /// How many levels are still to come, counting no further than `most`.
    pub fn look_ahead(&mut self, most: usize) -> usize {
        while self.ahead.len() < most
            && let Some(level) = self.read()
        {
            self.ahead.push_back(level);
        }
        self.ahead.len().min(most)
    }

    /// How many of the levels can be read, and the levels again. A file is read twice, but a pipe has to be kept.
    pub fn counted(mut self, puzzle: &Puzzle, path: Option<&Path>) -> Result<(usize, Self), Error> {
        if path.is_some_and(|path| path != Path::new("-") && path.is_file()) {
            let (count, again) = (self.by_ref().flatten().count(), Self::open(puzzle, path, self.selection.clone())?);
            return self.finish().map(|()| (count, Self { warned: usize::MAX, ..again }));
        }
        self.look_ahead(usize::MAX);
        Ok((self.ahead.iter().flatten().count(), self))
    }

    /// The first of them, to make others like. A bad one is an error.
    pub fn into_models(mut self) -> Result<Vec<Level>, Error> {
        let models: Vec<Level> = self.by_ref().take(MOST_MODELS).collect::<Result<_, _>>().map_err(|bad| bad.error)?;
        if models.len() < MOST_MODELS {
            self.finish()?;
        }
        Ok(models)
    }

    fn read(&mut self) -> Option<Result<Level, BadLevel>> {
        while self.selection.as_ref().is_none_or(|selection| selection.wants_more_after(self.position)) {
            let level = self.source.next().filter(|_| !on_signal().is_triggered())?;
            self.position = level.as_ref().map_or_else(|bad| bad.position, Level::position);
            self.last_error = None;
            // A level that is passed over may explain why the chosen one has its number.
            level.iter().flat_map(Level::warnings).for_each(|warning| self.warn(warning));
            if self.selection.as_ref().is_none_or(|selection| selection.contains(self.position)) {
                return Some(level);
            }
            self.last_error = level.err().map(|bad| bad.error);
        }
        None
    }

    fn warn(&mut self, warning: &Error) {
        match self.warned {
            ..MOST_WARNINGS => tell(warning),
            MOST_WARNINGS => tell(format!("warning: {}: further warnings are not shown", self.name)),
            _ => return,
        }
        self.warned += 1;
    }

    /// Fails if the file ended before a level that was asked for.
    pub fn finish(self) -> Result<(), Error> {
        let wanted = self.selection.as_ref().map_or(1, Selection::highest);
        if self.position >= wanted || on_signal().is_triggered() {
            return Ok(());
        }
        let message = match self.position {
            0 => "the file holds no level".into(),
            last => format!("there is no level {wanted}: the file has {}", plural(last, "level")),
        };
        let error = Error::new(ErrorKind::Input, message).in_file(&self.name, None);
        Err(match self.last_error {
            Some(last) => error.with_note(format!("the last one could not be read: {}", last.message())),
            None => error,
        })
    }
}

impl Iterator for Levels {
    type Item = Result<Level, BadLevel>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ahead.pop_front().or_else(|| self.read())
    }
}
