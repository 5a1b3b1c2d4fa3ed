//! Experiment files.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::CompareCommand;
use super::configuration::{WrittenConfiguration, names, parsed, seed};
use crate::cli::job::open_input;
use crate::cli::{random, values};
use crate::diagnostic::{Error, ErrorKind};
use crate::search::Algorithm;
use crate::solve::Puzzle;
use crate::solve::puzzle::unreadable;

const LONGEST_FILE: u64 = 1 << 20;

type WrittenValue = Option<Spanned<Value>>;

/// The keys are the command's options.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Experiment {
    puzzle: String,
    levels: Option<String>,
    level: WrittenValue,
    #[serde(default)]
    set: BTreeMap<String, Value>,
    random: WrittenValue,
    size: WrittenValue,
    seed: WrittenValue,
    time_limit: WrittenValue,
    node_limit: WrittenValue,
    memory: WrittenValue,
    threads: WrittenValue,
    algorithm: WrittenValue,
    weight: WrittenValue,
    table_size: WrittenValue,
    replacement: WrittenValue,
    with: WrittenValue,
    without: WrittenValue,
    #[serde(default)]
    add: Vec<String>,
    #[serde(default)]
    config: Vec<Spanned<BTreeMap<String, Spanned<Value>>>>,
}

/// A value as it would be written on the command line.
fn spelling(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Array(items) => items.iter().map(spelling).collect::<Vec<_>>().join(","),
        Value::Datetime(_) | Value::Table(_) => format!("a {}", value.type_str()),
    }
}

struct ExperimentFile {
    name: String,
    text: String,
}

impl ExperimentFile {
    fn open(path: &Path) -> Result<Self, Error> {
        let ((name, input), mut bytes) = (open_input(path)?, Vec::new());
        if input.take(LONGEST_FILE).read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))? as u64
            == LONGEST_FILE
        {
            return Err(Error::new(ErrorKind::Input, "an experiment must be shorter than 1 MiB").in_file(&name, None));
        }
        Ok(Self { text: crate::level::decode(&name, &bytes)?, name })
    }

    fn error(&self, span: Option<Range<usize>>, message: impl Into<String>) -> Error {
        let line = span.map(|span| 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
        Error::new(ErrorKind::Input, message).in_file(&self.name, line)
    }

    fn read<T>(&self, field: WrittenValue, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Error> {
        field
            .map(|value| parse(&spelling(value.get_ref())).map_err(|why| self.error(Some(value.span()), why)))
            .transpose()
    }

    /// An option on the command line wins over the file's.
    fn fill<T>(
        &self,
        option: &mut Option<T>,
        field: WrittenValue,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<(), Error> {
        *option = option.take().or(self.read(field, parse)?);
        Ok(())
    }
}

fn script_in(folder: &Path, script: PathBuf) -> PathBuf {
    if Puzzle::bundled_names().any(|name| script == Path::new(name)) { script } else { folder.join(script) }
}

/// Puts an experiment file under the command's own options. Its paths start from its own folder.
pub(super) fn apply(path: &Path, to: &mut CompareCommand) -> Result<(), Error> {
    let (file, folder) = (ExperimentFile::open(path)?, path.parent().unwrap_or(path));
    let experiment: Experiment =
        toml::from_str(&file.text).map_err(|error| file.error(error.span(), error.message()))?;
    to.input.puzzle = script_in(folder, experiment.puzzle.into());
    file.fill(&mut to.weight, experiment.weight, values::weight)?;
    to.input.levels = to.input.levels.take().or(experiment.levels.map(|levels| folder.join(levels)));
    let given = std::mem::take(&mut to.input.set);
    let own = experiment.set.into_iter().filter(|(name, _)| given.iter().all(|(other, _)| other != name));
    to.input.set = own.map(|(name, value)| (name, spelling(&value))).chain(given.clone()).collect();
    file.fill(&mut to.input.level, experiment.level, values::selection)?;
    if let (None, None, Some(size)) = (&to.random.random, &experiment.random, &experiment.size) {
        return Err(file.error(Some(size.span()), "`size` is that of random levels, so it needs `random`"));
    }
    file.fill(&mut to.random.random, experiment.random, random::how_many)?;
    file.fill(&mut to.random.size, experiment.size, random::size)?;

    let (limits, search, hints) = (&mut to.work.limits, &mut to.work.search, &mut to.work.hints);
    file.fill(&mut limits.time_limit, experiment.time_limit, values::duration)?;
    file.fill(&mut limits.node_limit, experiment.node_limit, values::count)?;
    file.fill(&mut limits.memory, experiment.memory, values::bytes)?;
    file.fill(&mut limits.threads, experiment.threads, values::threads)?;
    file.fill(&mut search.table_size, experiment.table_size, values::bytes)?;
    file.fill(&mut search.replacement, experiment.replacement, parsed)?;
    search.seed = file.read(experiment.seed, seed)?.filter(|_| search.seed == 0).unwrap_or(search.seed);
    search.algorithm = file
        .read(experiment.algorithm, parsed)?
        .filter(|_| search.algorithm == Algorithm::Auto)
        .unwrap_or(search.algorithm);
    let (with, without) = (
        file.read(experiment.with, names)?.unwrap_or_default(),
        file.read(experiment.without, names)?.unwrap_or_default(),
    );
    let is_free = |name: &String| !hints.with.contains(name) && !hints.without.contains(name);
    let [with, without] = [with, without].map(|names| names.into_iter().filter(is_free).collect::<Vec<_>>());
    hints.with.extend(with);
    hints.without.extend(without);
    hints.add.splice(0..0, experiment.add);

    for (place, table) in experiment.config.into_iter().enumerate() {
        let mut written = WrittenConfiguration::default();
        for (key, value) in table.get_ref() {
            let texts = match (key.as_str(), value.get_ref()) {
                ("set", Value::Table(set)) => {
                    set.iter().map(|(name, value)| format!("{name}={}", spelling(value))).collect()
                }
                ("set" | "add", Value::Array(items)) => items.iter().map(spelling).collect(),
                (_, value) => vec![spelling(value)],
            };
            texts
                .iter()
                .try_for_each(|text| written.set(key, text))
                .map_err(|why| file.error(Some(value.span()), why))?;
        }
        if written.configuration.name.is_empty() {
            return Err(file.error(Some(table.span()), "this configuration has no `name`"));
        }
        written.script = written.script.map(|script| script_in(folder, script));
        to.config.insert(place, written);
    }
    Ok(())
}
