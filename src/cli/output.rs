//! Where results go: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::exit::Abort;
use crate::diagnostic::Error;

pub(crate) struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard,
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
    Replacing(BufWriter<NamedTempFile>, PathBuf),
}

impl Output {
    pub fn standard() -> Self {
        Self { name: "standard output".into(), sink: Sink::Standard }
    }

    /// Standard output for no path or `-`. A file stays as it was until [`finish`](Self::finish).
    pub fn open(path: Option<&Path>) -> Result<Self, Abort> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else { return Ok(Self::standard()) };
        let name = path.display().to_string();
        let sink = Sink::open(path).map_err(|error| Abort::writing(&name, &error))?;
        Ok(Self { name, sink })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.sink, Sink::Standard) && io::stdout().is_terminal()
    }

    /// A reader of standard output sees the bytes at once.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Abort> {
        let bytes = bytes.as_ref();
        let written = match &mut self.sink {
            Sink::Standard => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Sink::Direct(file) => file.write_all(bytes),
            Sink::Replacing(file, _) => file.write_all(bytes),
        };
        written.map_err(|error| Abort::writing(&self.name, &error))
    }

    /// Puts a file in its place. Dropping the output instead leaves the old file alone.
    pub fn finish(self) -> Result<(), Abort> {
        let Sink::Replacing(file, path) = self.sink else { return Ok(()) };
        let replace = || -> io::Result<()> {
            let file = file.into_inner()?;
            file.as_file().sync_all()?;
            file.persist(path)?;
            Ok(())
        };
        replace().map_err(|error| Abort::writing(&self.name, &error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if let Some(old) = &old {
            // Opening also refuses a folder, or a file that its owner has protected.
            let file = File::options().write(true).open(path)?;
            if !old.is_file() {
                return Ok(Self::Direct(file));
            }
        }
        // Through a symbolic link, it is the link's target that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::metadata(folder)?;
        let file = tempfile::Builder::new().prefix(".gridply-").make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Replacing(BufWriter::new(file), path))
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(message: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// One line of JSON.
pub(crate) fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only text keys") + "\n"
}

/// What `--json` prints for a level that had an error.
pub(crate) fn error_line(position: usize, title: Option<&str>, error: &Error) -> String {
    let error = serde_json::json!({"message": error.message(), "file": error.file(), "line": error.line()});
    json_line(&serde_json::json!({"level": position, "title": title, "error": error}))
}
