//! The script and the levels being explored, read again whenever a file of theirs is saved.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::lock;
use super::study::{Study, launch};
use super::wire::{self, Entry, Problem};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{BadLevel, Level};
use crate::model::Interrupt;
use crate::solve::{Options, Puzzle};

/// The most levels that the page lists.
pub(crate) const MOST_LEVELS: usize = 5000;
/// The levels that stay under study, so that a few tabs do not undo each other's work.
const MOST_STUDIES: usize = 3;
/// A level grows to this many states unasked.
const FIRST_NODES: usize = 5000;

pub(crate) struct Pack {
    pub puzzle: Puzzle,
    /// At least one.
    pub levels: Vec<Result<Level, BadLevel>>,
    pub has_more: bool,
}

type Load = dyn Fn() -> Result<Pack, Error> + Send + Sync;
/// Tells one version of a file from the next; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

pub(crate) struct Project {
    load: Box<Load>,
    files: Vec<PathBuf>,
    options: Options,
    loaded: Mutex<Loaded>,
    /// Stops the search that the search pane last asked for.
    searching: Mutex<Interrupt>,
}

struct Loaded {
    revision: u64,
    stamps: Vec<Stamp>,
    /// The last that loaded.
    pack: Pack,
    /// Why the files as they now are do not load.
    fault: Option<Error>,
    /// The latest used last.
    studies: Vec<Arc<Study>>,
}

fn position(level: &Result<Level, BadLevel>) -> usize {
    level.as_ref().map_or_else(|bad| bad.position, Level::position)
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    files.iter().map(|file| file.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok()).collect()
}

impl Pack {
    pub(super) fn describe(&self, revision: u64) -> wire::Pack {
        let title = |level: &Result<Level, BadLevel>| {
            level.as_ref().map_or_else(|bad| bad.title.clone(), |level| level.title.clone())
        };
        let puzzle = &self.puzzle;
        wire::Pack {
            revision,
            title: if puzzle.title().is_empty() { puzzle.name() } else { puzzle.title() }.into(),
            file: std::path::Path::new(puzzle.file()).file_name().unwrap_or_default().to_string_lossy().into(),
            script: Some(puzzle.script.sources[0].text.clone()),
            levels: self.levels.iter().map(|level| Entry { position: position(level), title: title(level) }).collect(),
            more_levels: self.has_more,
            problem: None,
        }
    }
}

impl Project {
    /// `load` reads `files`.
    pub fn open(
        files: Vec<PathBuf>,
        options: Options,
        load: impl Fn() -> Result<Pack, Error> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let loaded =
            Loaded { revision: launch(), stamps: stamps(&files), pack: load()?, fault: None, studies: Vec::new() };
        Ok(Self { load: Box::new(load), files, options, loaded: Mutex::new(loaded), searching: Mutex::default() })
    }

    /// Reads the files again if they have changed.
    pub(super) fn revision(&self) -> u64 {
        let mut loaded = lock(&self.loaded);
        let stamps = stamps(&self.files);
        if stamps != loaded.stamps {
            (loaded.revision, loaded.stamps) = (loaded.revision + 1, stamps);
            loaded.studies.drain(..).for_each(|study| study.close());
            loaded.fault = (self.load)().map(|pack| loaded.pack = pack).err();
        }
        loaded.revision
    }

    pub(super) fn describe(&self) -> wire::Pack {
        let loaded = lock(&self.loaded);
        let mut pack = loaded.pack.describe(loaded.revision);
        if let Some(fault) = &loaded.fault {
            pack.problem = Some(Problem::new(fault, loaded.pack.puzzle.file()));
            pack.script = fault
                .source_text()
                .filter(|_| fault.file() == Some(loaded.pack.puzzle.file()))
                .map(str::to_owned)
                .or(pack.script);
        }
        pack
    }

    pub(super) fn problem(&self, error: &Error) -> Problem {
        Problem::new(error, lock(&self.loaded).pack.puzzle.file())
    }

    /// The study of a level, begun if need be.
    pub(super) fn study(&self, wanted: usize) -> Result<Arc<Study>, Error> {
        let mut loaded = lock(&self.loaded);
        let Loaded { pack, fault, studies, .. } = &mut *loaded;
        fault.clone().map_or(Ok(()), Err)?;
        let study = if let Some(place) = studies.iter().position(|study| study.session.position == wanted) {
            studies.remove(place)
        } else {
            let level = pack.levels.iter().find(|level| position(level) == wanted);
            let level = level.ok_or_else(|| Error::new(ErrorKind::Usage, format!("there is no level {wanted}")))?;
            let level = level.as_ref().map_err(|bad| bad.error.clone())?;
            // Several studies may be at work at once.
            let options = Options { memory: self.options.memory / 2, ..self.options.clone() };
            let study = Arc::new(Study::open(&pack.puzzle, level, &options, FIRST_NODES)?);
            study.start();
            study
        };
        studies.push(study.clone());
        if studies.len() > MOST_STUDIES {
            studies.remove(0).close();
        }
        Ok(study)
    }

    /// Stops the last search of the search pane, and gives the switch of the next.
    pub(super) fn begin_search(&self) -> Interrupt {
        let next = Interrupt::new();
        std::mem::replace(&mut *lock(&self.searching), next.clone()).trigger();
        next
    }

    /// Stops all background work.
    pub(super) fn close(&self) {
        self.begin_search();
        lock(&self.loaded).studies.drain(..).for_each(|study| study.close());
    }
}
