//! The bytes of a checkpoint: a line with the version, a line of JSON, words, and a CRC-32 of all that.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Error, ErrorKind};
use crate::search::{BulkReader, BulkWriter};
use crate::solve::puzzle::unreadable;

const OPENING: &str = "gridply checkpoint ";
const VERSION: u32 = 1;
const BUFFER_BYTES: usize = 1 << 18;

pub(super) fn refusal(path: &Path, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
        .in_file(&path.display().to_string(), None)
        .with_help("the file is left as it is; name another to begin anew")
}

/// Passes bytes on, and sums them.
struct Summed<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `None` if there is no file, or an empty one.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<(T, BulkReader)>, Error> {
    let name = path.display().to_string();
    let failed = move |error: io::Error| unreadable(&name, &error);
    let length = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(failed(error)),
        Ok(metadata) if !metadata.is_file() => return Err(refusal(path, "a checkpoint must be an ordinary file")),
        Ok(metadata) if metadata.len() == 0 => return Ok(None),
        Ok(metadata) => metadata.len(),
    };
    let mut input = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(&failed)?);
    let mut line = Vec::new();
    input.by_ref().take(64).read_until(b'\n', &mut line).map_err(&failed)?;
    match String::from_utf8_lossy(&line).trim_end().strip_prefix(OPENING).and_then(|version| version.parse().ok()) {
        Some(VERSION) => {}
        Some(version) => {
            return Err(refusal(path, format!("this checkpoint has version {version}, and needs a later gridply")));
        }
        None => return Err(refusal(path, "this is not a checkpoint of gridply")),
    }
    if !is_whole(&mut input, length).map_err(&failed)? {
        return Err(refusal(path, "the checkpoint is damaged: its checksum is wrong"));
    }
    input.seek(io::SeekFrom::Start(line.len() as u64)).map_err(&failed)?;
    line.clear();
    input.read_until(b'\n', &mut line).map_err(&failed)?;
    let header =
        serde_json::from_slice(&line).map_err(|why| refusal(path, format!("the checkpoint is damaged: {why}")))?;
    let bulk = move |words: &mut [u64]| {
        words.iter_mut().try_for_each(|word| {
            let mut bytes = [0; 8];
            input.read_exact(&mut bytes).map(|()| *word = u64::from_le_bytes(bytes)).map_err(&failed)
        })
    };
    Ok(Some((header, Box::new(bulk))))
}

/// The script that a checkpoint holds. Whatever is wrong with the file is left for [`read`] to say.
pub(super) fn script_in(path: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Header {
        script: String,
    }
    let mut input = BufReader::new(path.is_file().then(|| File::open(path))?.ok()?);
    input.by_ref().take(64).skip_until(b'\n').ok()?;
    Some(Header::deserialize(&mut serde_json::Deserializer::from_reader(input)).ok()?.script)
}

fn is_whole(input: &mut BufReader<File>, length: u64) -> io::Result<bool> {
    let (mut sum, mut stored) = (Summed(io::sink(), crc32fast::Hasher::new()), [0; 4]);
    input.rewind()?;
    io::copy(&mut input.by_ref().take(length - stored.len() as u64), &mut sum)?;
    input.read_exact(&mut stored)?;
    Ok(stored == sum.1.finalize().to_le_bytes())
}

/// Replaces the file whole, or not at all.
pub(super) fn write(path: &Path, header: &impl Serialize, bulk: &dyn Fn(BulkWriter)) -> Result<(), Error> {
    let replace = || -> io::Result<()> {
        // Through a symbolic link, it is the link's target that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, name) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
        let prefix = format!(".{}.gridply-draft-", name.display());
        // A process that was killed while it wrote has left its draft behind.
        let drafts =
            fs::read_dir(folder)?.flatten().filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
        drafts.for_each(|draft| drop(fs::remove_file(draft.path())));
        let draft = tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| File::create_new(path))?;
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, Summed(draft.as_file(), crc32fast::Hasher::new()));
        let mut result = writeln!(out, "{OPENING}{VERSION}\n{}", serde_json::to_string(header)?);
        bulk(&mut |words| {
            if result.is_ok() {
                result = words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()));
            }
        });
        result?;
        let Summed(mut file, sum) = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.write_all(&sum.finalize().to_le_bytes())?;
        file.sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    replace().map_err(|error| {
        Error::new(ErrorKind::Io, format!("cannot save the checkpoint: {error}"))
            .in_file(&path.display().to_string(), None)
    })
}
