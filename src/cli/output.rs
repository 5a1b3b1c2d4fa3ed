//! Where results go: standard output, or a file that is replaced whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::exit::Abort;
use crate::diagnostic::Error;
use crate::solve::wording::steers_a_terminal;

pub(crate) struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard,
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
    /// The draft has no name, so nothing is left behind however the process ends.
    Replacing(BufWriter<File>, PathBuf),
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
            Sink::Standard => io::stdout().write_all(&disarmed(bytes)).and_then(|()| io::stdout().flush()),
            Sink::Direct(file) => file.write_all(bytes),
            Sink::Replacing(file, _) => file.write_all(bytes),
        };
        written.map_err(|error| Abort::writing(&self.name, &error))
    }

    /// Puts a file in its place. Dropping the output instead leaves the old file alone.
    pub fn finish(self) -> Result<(), Abort> {
        let Sink::Replacing(file, path) = self.sink else { return Ok(()) };
        let replace = || -> io::Result<()> {
            let (mut draft, folder) = (file.into_inner()?, path.parent().unwrap_or(&path));
            let mut file =
                tempfile::Builder::new().prefix(".gridply-").make_in(folder, |path| File::create_new(path))?;
            if let Ok(old) = fs::metadata(&path) {
                file.as_file().set_permissions(old.permissions())?;
            }
            draft.rewind()?;
            io::copy(&mut draft, file.as_file_mut())?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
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
        Ok(Self::Replacing(BufWriter::new(tempfile::tempfile_in(folder)?), path))
    }
}

/// Writes the controls beyond ASCII, which JSON lets through, as JSON's escapes. They mean the same to a reader of JSON.
fn disarmed(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.is_ascii() && !bytes.contains(&0x7f) {
        return bytes.into();
    }
    let mut safe = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter >= '\x7f' && steers_a_terminal(letter) {
                true => safe.extend(format!("\\u{:04x}", u32::from(letter)).bytes()),
                false => safe.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        safe.extend(chunk.invalid());
    }
    safe.into()
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(message: impl std::fmt::Display) {
    let _ = io::stderr().write_all(&disarmed(format!("{message}\n").as_bytes()));
}

/// One line of JSON.
pub(crate) fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only text keys") + "\n"
}

/// What `--json` prints for a level that had an error.
pub(crate) fn error_row(position: usize, title: Option<&str>, error: &Error) -> serde_json::Value {
    let error = serde_json::json!({"message": error.message(), "file": error.file(), "line": error.line()});
    serde_json::json!({"level": position, "title": title, "error": error})
}
