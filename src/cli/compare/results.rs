//! Results files: a line of JSON for each run, written as soon as it ends.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use crate::cli::long::misfit;
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::recipe::Recipe;
use crate::lab::{Comparison, Run};
use crate::solve::puzzle::unreadable;

/// How every line begins.
const OPENING: &[u8] = br#"{"config":"#;
const LONGEST_LINE: u64 = 64 << 20;

/// How a results file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileEnd {
    Whole,
    /// The last run lacks only its newline.
    Unterminated,
    /// The writer was killed in the middle of a line, which begins at this offset.
    Torn(u64),
}

/// Adds the runs of a file, which errors call `name`.
pub(crate) fn read_runs(name: &str, input: impl Read, into: &mut Comparison) -> Result<FileEnd, Error> {
    let (mut input, mut line, mut offset, mut ending) = (BufReader::new(input), Vec::new(), 0, FileEnd::Whole);
    for number in 1.. {
        line.clear();
        let length =
            (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(|error| unreadable(name, &error))?;
        if length == 0 {
            break;
        }
        ending = if line.ends_with(b"\n") { FileEnd::Whole } else { FileEnd::Unterminated };
        let is_torn = ending != FileEnd::Whole
            && (length as u64) < LONGEST_LINE
            && line.iter().zip(OPENING).all(|(byte, wanted)| byte == wanted);
        match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)) {
            Ok(run) => into.add(run).map_err(|error| error.in_file(name, Some(number)))?,
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) if is_torn => return Ok(FileEnd::Torn(offset)),
            Err(error) => return Err(misfit("a run of `gridply compare`", &error).in_file(name, Some(number))),
        }
        offset += length as u64;
    }
    Ok(ending)
}

/// A results file that is being added to.
pub(crate) struct Results {
    name: String,
    file: File,
    earlier: Comparison,
    ending: FileEnd,
}

impl Results {
    /// Makes the file if there is none. It is not changed until a run is added.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let refuse = |message: String| Error::new(ErrorKind::Io, message).in_file(&name, None);
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| refuse(format!("cannot open the file: {error}")))?;
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Err(refuse("results must go to an ordinary file, since they are read back".into()));
        }
        // Some shared file systems have no locks at all, which must not stop the work.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refuse("another experiment is writing to this file".into())
                .with_help("give each shard a file of its own"));
        }
        let mut earlier = Comparison::default();
        let ending = read_runs(&name, &file, &mut earlier)?;
        Ok(Self { name, file, earlier, ending })
    }

    /// The run that the file holds for this level and configuration, unless a raised limit calls for a new one. That
    /// must fit among the others. If it `follows` the algorithm of `default`, that may have been run again too.
    pub fn recall(&self, level: usize, config: &str, recipe: &Recipe, follows: bool) -> Result<Option<Run>, Error> {
        let is_current = |run: &&Run| {
            let is_left_behind = follows && run.repeat.algorithm != recipe.algorithm && recipe.raises(&run.repeat);
            !run.is_outdated_by(recipe) && !is_left_behind
        };
        let earlier = self.earlier.get(level, config);
        let conflict = (self.earlier.conflict(level, config, recipe))
            .or_else(|| self.earlier.recipe(config)?.lowered_in(recipe))
            .or_else(|| {
                earlier
                    .filter(|run| !follows || is_current(run))?
                    .repeat
                    .difference_in(recipe, |name| name == "algorithm")
            });
        let Some(why) = conflict else { return Ok(earlier.filter(is_current).cloned()) };
        Err(Error::new(ErrorKind::Usage, format!("the file holds another experiment: there, {why}"))
            .in_file(&self.name, None)
            .with_note(format!("at level {level} of the configuration `{config}`"))
            .with_help("resume with the same script, levels and options, and no lower limits; or name a new file"))
    }

    pub fn append(&mut self, run: &Run) -> Result<(), Error> {
        let mut write = || -> io::Result<()> {
            match std::mem::replace(&mut self.ending, FileEnd::Whole) {
                FileEnd::Whole => {}
                FileEnd::Unterminated => self.file.write_all(b"\n")?,
                FileEnd::Torn(offset) => self.file.set_len(offset)?,
            }
            self.file.write_all((serde_json::to_string(run)? + "\n").as_bytes())
        };
        write().map_err(|error| Error::new(ErrorKind::Io, format!("cannot write to {}: {error}", self.name)))
    }
}
