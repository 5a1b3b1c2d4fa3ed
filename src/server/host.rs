//! Watching the explorer's files, and giving its levels threads.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use crate::diagnostic::{Error, ErrorKind};
use crate::explorer::{Host, OpenLevel, Pack};
use crate::model::Interrupt;
use crate::model::threads::{STACK_BYTES, lock};
use crate::solve::puzzle::read_script;

const NAP: Duration = Duration::from_millis(15);

/// Tells one version of a file from the next; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

pub(crate) struct LocalHost<Load> {
    load: Load,
    files: Vec<PathBuf>,
    stamps: Mutex<Vec<Stamp>>,
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    files.iter().map(|file| file.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok()).collect()
}

impl<Load> LocalHost<Load> {
    /// `load` reads `files`.
    pub fn new(files: Vec<PathBuf>, load: Load) -> Self {
        Self { load, stamps: Mutex::new(stamps(&files)), files }
    }
}

impl<Load: Fn() -> Result<Pack, Error> + Send + Sync> Host for LocalHost<Load> {
    fn load(&self) -> Result<Pack, Error> {
        (self.load)()
    }

    fn has_changed(&self) -> bool {
        let now = stamps(&self.files);
        std::mem::replace(&mut *lock(&self.stamps), now.clone()) != now
    }

    fn read(&self, file: &str) -> Option<String> {
        read_script(self.files.iter().find(|path| path.display().to_string() == file)?).ok()
    }

    fn work_on(&self, level: &Arc<OpenLevel>) {
        for work in [solve, OpenLevel::work_out_figures] {
            let own = level.clone();
            if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&own)) {
                level.report(Error::new(ErrorKind::Io, format!("cannot start the solver: {error}")));
            }
        }
    }
}

fn solve(level: &OpenLevel) {
    while !level.closed.is_triggered() {
        // Even between steps, so that a waiting request gets its turn.
        std::thread::sleep(if level.is_watched() && level.step(&Interrupt::new()) { NAP / 15 } else { NAP });
    }
}
