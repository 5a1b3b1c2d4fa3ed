//! The script and the levels being explored.

use std::sync::{Arc, Mutex};

use super::open_level::{OpenLevel, launch};
use super::wire::{self, ErrorInfo, LevelEntry};
use super::{describe, lock};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{BadLevel, Level};
use crate::model::Interrupt;
use crate::solve::{Options, Puzzle};

/// The most levels that the page lists.
pub(crate) const MOST_LEVELS: usize = 5000;
/// The levels that stay open, so that a few tabs do not undo each other's work.
const MOST_OPEN: usize = 3;
/// A level grows to this many states unasked.
const FIRST_NODES: usize = 5000;

#[derive(Clone)]
pub(crate) struct Pack {
    pub puzzle: Puzzle,
    /// At least one.
    pub levels: Vec<Result<Level, BadLevel>>,
    pub has_more: bool,
}

/// What the explorer needs of the place where it runs.
pub(crate) trait Host: Send + Sync {
    fn load(&self) -> Result<Pack, Error>;

    /// Whether the script or the levels have changed since this was last asked.
    fn has_changed(&self) -> bool;

    /// The text of one of the files that `load` reads, for showing an error that does not bring it along.
    fn read(&self, _file: &str) -> Option<String> {
        None
    }

    /// Sees to it that the level's figures are worked out, and that its solver steps until the level is closed.
    fn work_on(&self, level: &Arc<OpenLevel>);
}

pub(crate) struct Project {
    host: Box<dyn Host>,
    options: Options,
    loaded: Mutex<Loaded>,
    /// Stops the search that the search pane last asked for.
    searching: Mutex<Interrupt>,
}

struct Loaded {
    revision: u64,
    /// The last that loaded.
    pack: Pack,
    /// Why the files as they now are do not load.
    fault: Option<Error>,
    /// The latest used last.
    open: Vec<Arc<OpenLevel>>,
}

fn position(level: &Result<Level, BadLevel>) -> usize {
    level.as_ref().map_or_else(|bad| bad.position, Level::position)
}

impl Pack {
    pub(super) fn level(&self, wanted: usize) -> Result<&Level, Error> {
        let level = self.levels.iter().find(|level| position(level) == wanted);
        let level = level.ok_or_else(|| Error::new(ErrorKind::Usage, format!("there is no level {wanted}")))?;
        level.as_ref().map_err(|bad| bad.error.clone())
    }

    pub(super) fn describe(&self, revision: u64) -> wire::PackInfo {
        let title = |level: &Result<Level, BadLevel>| {
            level.as_ref().map_or_else(|bad| bad.title.clone(), |level| level.title.clone())
        };
        let puzzle = &self.puzzle;
        wire::PackInfo {
            revision,
            title: if puzzle.title().is_empty() { puzzle.name() } else { puzzle.title() }.into(),
            description: describe::description(&puzzle.script),
            file: std::path::Path::new(puzzle.file()).file_name().unwrap_or_default().to_string_lossy().into(),
            script: Some(puzzle.script.sources[0].text.clone()),
            levels: self
                .levels
                .iter()
                .map(|level| LevelEntry { position: position(level), title: title(level) })
                .collect(),
            more_levels: self.has_more,
            problem: None,
        }
    }
}

impl Project {
    pub fn open(host: impl Host + 'static, options: Options) -> Result<Self, Error> {
        let loaded = Loaded { revision: launch(), pack: host.load()?, fault: None, open: Vec::new() };
        Ok(Self { host: Box::new(host), options, loaded: Mutex::new(loaded), searching: Mutex::default() })
    }

    /// Loads the script and the levels again if they have changed.
    pub(super) fn revision(&self) -> u64 {
        let mut loaded = lock(&self.loaded);
        if self.host.has_changed() {
            loaded.revision += 1;
            loaded.open.drain(..).for_each(|opened| opened.close());
            loaded.fault = self.host.load().map(|pack| loaded.pack = pack).err();
        }
        loaded.revision
    }

    pub(super) fn describe(&self) -> wire::PackInfo {
        let loaded = lock(&self.loaded);
        let mut pack = loaded.pack.describe(loaded.revision);
        if let Some(fault) = &loaded.fault {
            let file = loaded.pack.puzzle.file();
            pack.problem = Some(ErrorInfo::new(fault, file));
            // The error's lines count in the script as it now is, not as it last loaded.
            let quoted = fault.source_text().filter(|_| fault.file() == Some(file)).map(str::to_owned);
            pack.script = quoted.or_else(|| self.host.read(file)).or(pack.script);
        }
        pack
    }

    pub(super) fn problem(&self, error: &Error) -> ErrorInfo {
        ErrorInfo::new(error, lock(&self.loaded).pack.puzzle.file())
    }

    /// Opens a level, if it is not open yet.
    pub(super) fn level(&self, wanted: usize) -> Result<Arc<OpenLevel>, Error> {
        let mut loaded = lock(&self.loaded);
        let Loaded { pack, fault, open, .. } = &mut *loaded;
        fault.clone().map_or(Ok(()), Err)?;
        let opened = if let Some(place) = open.iter().position(|opened| opened.session.position == wanted) {
            open.remove(place)
        } else {
            let level = pack.level(wanted)?;
            // Several levels may be at work at once.
            let options = Options { memory: self.options.memory / 2, ..self.options.clone() };
            let opened = Arc::new(OpenLevel::open(&pack.puzzle, level, &options, FIRST_NODES)?);
            self.host.work_on(&opened);
            opened
        };
        open.push(opened.clone());
        if open.len() > MOST_OPEN {
            open.remove(0).close();
        }
        Ok(opened)
    }

    /// Stops the last search of the search pane, and gives the switch of the next.
    pub(super) fn begin_search(&self) -> Interrupt {
        let next = Interrupt::new();
        std::mem::replace(&mut *lock(&self.searching), next.clone()).trigger();
        next
    }

    /// Stops all background work.
    pub fn close(&self) {
        self.begin_search();
        lock(&self.loaded).open.drain(..).for_each(|opened| opened.close());
    }
}
