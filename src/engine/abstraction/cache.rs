//! Tables on disk. The cache only ever saves time, so whatever goes wrong with it, the table is built instead.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::table::{TableHeader, ValueTable};
use crate::diagnostic::{Error, ErrorKind};
use crate::table::{Budget, Words};

const EXTENSION: &str = "gridply-table";
/// Of a file that is still being written, or whose writer was killed.
const UNFINISHED: &str = "gridply-part";
const LONGEST_HEADER: u64 = 1 << 24;

/// The folder in which large tables of abstractions are kept from one run to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cache {
    /// Other files in it are left alone.
    pub folder: PathBuf,
    /// The most bytes to keep. The tables that have gone unused longest make room.
    pub limit: u64,
}

/// A table in the [`Cache`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CachedTable {
    /// Its file.
    pub path: PathBuf,
    /// The puzzle, the abstraction and the board's size; `None` if the file is damaged or unfinished.
    pub label: Option<String>,
    /// The file's size.
    pub bytes: u64,
    #[serde(skip)]
    used: SystemTime,
}

/// The first line of a file. The words follow, and then a digest of the key, this line and the words.
#[derive(Serialize, Deserialize)]
struct FirstLine<Header> {
    label: String,
    /// Of the keys, and of the entries.
    words: [usize; 2],
    header: Header,
}

fn first_line(input: &mut BufReader<File>) -> io::Result<(Vec<u8>, FirstLine<TableHeader>)> {
    let mut line = Vec::new();
    io::BufRead::read_until(&mut input.take(LONGEST_HEADER), b'\n', &mut line)?;
    let parsed = serde_json::from_slice(&line)?;
    Ok((line, parsed))
}

impl Cache {
    /// The folder that `GRIDPLY_CACHE` names, or else the platform's, with a limit of 4 GiB. `None` if that variable is
    /// empty, or if the platform has no such folder.
    pub fn usual() -> Option<Self> {
        let folder = match std::env::var_os("GRIDPLY_CACHE") {
            Some(folder) => (!folder.is_empty()).then(|| folder.into())?,
            None => dirs::cache_dir()?.join("gridply"),
        };
        Some(Self::at(folder))
    }

    /// A cache in this folder, with a limit of 4 GiB.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), limit: 4 << 30 }
    }

    /// What it holds, from the table that was used last.
    pub fn tables(&self) -> Result<Vec<CachedTable>, Error> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|error| failure("read", &self.folder, &error))?,
        };
        let describe = |file: fs::DirEntry| {
            let (path, metadata) = (file.path(), file.metadata().ok()?);
            let extension = path.extension().filter(|&extension| extension == EXTENSION || extension == UNFINISHED)?;
            let line = File::open(&path).and_then(|file| first_line(&mut BufReader::new(file)));
            let label = line.ok().filter(|_| extension == EXTENSION).map(|(_, line)| line.label);
            Some(CachedTable { label, bytes: metadata.len(), used: metadata.modified().ok()?, path })
        };
        let mut tables: Vec<_> = files.flatten().filter_map(describe).collect();
        tables.sort_by_key(|table| std::cmp::Reverse(table.used));
        Ok(tables)
    }

    /// Removes every table, and gives those that it removed.
    pub fn clear(&self) -> Result<Vec<CachedTable>, Error> {
        self.trim(0)
    }

    fn trim(&self, limit: u64) -> Result<Vec<CachedTable>, Error> {
        let (mut tables, mut total) = (self.tables()?, 0);
        tables.retain(|table| {
            total += table.bytes.max(1);
            total > limit
        });
        for CachedTable { path, .. } in &tables {
            match fs::remove_file(path) {
                // Another process may be trimming too.
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(failure("remove", path, &error)),
                _ => {}
            }
        }
        Ok(tables)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(key).with_extension(EXTENSION)
    }

    /// `None` unless the table is there, whole, within the budget, and took at most `work` to build.
    pub(super) fn read(&self, key: &str, work: u64, budget: &Budget) -> Option<ValueTable> {
        let mut input = BufReader::new(File::open(self.path(key)).ok()?);
        let (line, FirstLine { words, header, .. }) =
            first_line(&mut input).ok().filter(|line| line.1.header.work <= work)?;
        let mut digest = Sha256::new().chain_update(key).chain_update(line);
        let [keys, entries] = words.map(|count| {
            let (mut words, mut bytes) = (Words::zeroed(count, budget).ok()?, vec![0; 1 << 16]);
            for part in words.chunks_mut(bytes.len() / 8) {
                bytes.truncate(8 * part.len());
                input.read_exact(&mut bytes).ok()?;
                digest.update(&bytes);
                part.iter_mut().zip(bytes.as_chunks().0).for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
            }
            Some(words)
        });
        let mut stored = [0; 32];
        input.read_exact(&mut stored).ok().filter(|()| stored[..] == digest.finalize()[..])?;
        // A cache that may only be read still serves.
        let _ = File::options().append(true).open(self.path(key)).and_then(|file| file.set_modified(SystemTime::now()));
        ValueTable::from_words(header, &keys?, entries?, budget).ok()
    }

    /// The file appears whole or not at all, so processes can share the cache.
    pub(super) fn write(&self, key: &str, label: String, table: &ValueTable) -> io::Result<()> {
        let words = table.words().map(Iterator::count);
        if 8 * (words[0] + words[1]) as u64 > self.limit {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        let file = tempfile::Builder::new().suffix(&format!(".{UNFINISHED}")).tempfile_in(&self.folder)?;
        let (mut output, mut digest) = (BufWriter::new(file), Sha256::new().chain_update(key));
        let mut write = |bytes: &[u8]| {
            digest.update(bytes);
            output.write_all(bytes)
        };
        write((serde_json::to_string(&FirstLine { label, words, header: &table.header })? + "\n").as_bytes())?;
        table.words().into_iter().flatten().try_for_each(|word| write(&word.to_le_bytes()))?;
        output.write_all(&digest.finalize())?;
        output.into_inner()?.persist(self.path(key))?;
        self.trim(self.limit).map(drop).map_err(io::Error::other)
    }
}

fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot {verb} it: {error}")).in_file(&path.display().to_string(), None)
}
