//! The runs of an experiment, kept in files, summed up and drawn.

mod html;
mod plot;
mod spreadsheet;

use std::collections::BTreeMap;

use super::compare::{DEFAULT, SETTLED};
use super::run::{Recipe, Run};
use crate::diagnostic::{Error, ErrorKind};
use crate::solve::grouped;

/// At most one run for each level and configuration, all of one experiment, to be summed up and drawn.
///
/// ```
/// use gridply::{Comparison, Lab, Options, Puzzle};
///
/// let (puzzle, mut comparison) = (Puzzle::bundled("former")?, Comparison::default());
/// for run in Lab::new(&puzzle).compare(puzzle.levels().take(1), &Options::default())? {
///     comparison.add(run)?;
/// }
/// assert!(comparison.disagreements().is_empty());
/// assert_eq!(comparison.to_csv().lines().count(), 1 + comparison.runs().count());
/// assert!(comparison.to_html().contains("without-table") && comparison.to_svg().contains("without-table"));
/// # Ok::<(), gridply::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// In the order in which they were first met.
    configs: Vec<(String, Recipe)>,
    /// By level, then by the configuration's place.
    runs: BTreeMap<(usize, usize), Run>,
}

/// One configuration over all levels. The sums are over the levels that [`Comparison::common`] gives.
struct ConfigurationTotal<'a> {
    config: &'a str,
    runs: usize,
    proved: usize,
    generated: u64,
    expanded: u64,
    /// `generated`, over that of the baseline.
    ratio: Option<f64>,
    /// The geometric mean.
    branching: Option<f64>,
    hits: u64,
    evictions: u64,
    seconds: f64,
    peak_bytes: usize,
    cuts: BTreeMap<&'a str, u64>,
}

impl Comparison {
    /// A run that is there already is ignored. One of another experiment is refused, with the reason.
    pub fn add(&mut self, run: Run) -> Result<(), Error> {
        if let Some(why) = self.conflict(run.level, &run.config, &run.repeat) {
            let message = format!("this run is of another experiment: in the earlier runs, {why}");
            return Err(Error::new(ErrorKind::Input, message));
        }
        let place = self.place(&run.config).unwrap_or_else(|| {
            self.configs.push((run.config.clone(), run.repeat.clone()));
            self.configs.len() - 1
        });
        self.runs.entry((run.level, place)).or_insert(run);
        Ok(())
    }

    /// What sets the runs so far apart from one with this recipe.
    pub(crate) fn conflict(&self, level: usize, config: &str, recipe: &Recipe) -> Option<String> {
        if self.configs.first()?.1.script_digest != recipe.script_digest {
            return Some("the script is different".into());
        }
        if self.of_level(level).any(|earlier| earlier.repeat.level_digest != recipe.level_digest) {
            return Some(format!("level {level} is different"));
        }
        // The algorithm that `default` settles on depends on the level.
        self.configs[self.place(config)?].1.difference(recipe, &["level_digest", "algorithm", "puzzle"])
    }

    fn place(&self, config: &str) -> Option<usize> {
        self.configs.iter().position(|(name, _)| name == config)
    }

    /// By level, and then by configuration.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.values()
    }

    pub(crate) fn get(&self, level: usize, config: &str) -> Option<&Run> {
        self.runs.get(&(level, self.place(config)?))
    }

    fn of_level(&self, level: usize) -> impl Iterator<Item = &Run> {
        self.runs.range((level, 0)..=(level, usize::MAX)).map(|(_, run)| run)
    }

    pub(crate) fn levels(&self) -> Vec<usize> {
        let mut levels: Vec<usize> = self.runs.keys().map(|&(level, _)| level).collect();
        levels.dedup();
        levels
    }

    /// How many of the experiment's runs are not here.
    pub(crate) fn missing(&self) -> usize {
        let planned = self.runs().filter_map(|run| run.planned).max().unwrap_or(0);
        planned.max(self.levels().len() * self.configs.len()).saturating_sub(self.runs.len())
    }

    /// The configuration that the others are measured against.
    pub(crate) fn baseline(&self) -> &str {
        let named = [SETTLED, DEFAULT].into_iter().find(|name| self.place(name).is_some());
        named.or(self.configs.first().map(|(name, _)| name.as_str())).unwrap_or(DEFAULT)
    }

    /// The levels on which work can fairly be compared, and what to call them.
    pub(crate) fn common(&self) -> (Vec<usize>, String) {
        let shared = |counts: fn(&&Run) -> bool| {
            let is_shared = |&level: &usize| self.of_level(level).filter(counts).count() == self.configs.len();
            self.levels().into_iter().filter(is_shared).collect::<Vec<_>>()
        };
        let (all, proved) = (self.levels().len(), shared(|run| run.status.is_proved()));
        match proved.len() {
            0 => (
                shared(|_| true),
                "No level was proved by every configuration, so the sums are of unfinished work".into(),
            ),
            1 if all == 1 => (proved, "Sums are over the one level".into()),
            some if some == all => (proved, format!("Sums are over all {} levels", grouped(all))),
            some => (
                proved,
                format!(
                    "Sums are over the {} of {} levels that every configuration proved",
                    grouped(some),
                    grouped(all)
                ),
            ),
        }
    }

    fn totals(&self) -> Vec<ConfigurationTotal<'_>> {
        let (common, _) = self.common();
        let counted = |config| common.iter().filter_map(move |&level| self.get(level, config));
        let sum = |config, count: fn(&Run) -> u64| counted(config).map(count).fold(0, u64::saturating_add);
        let generated = |config| sum(config, |run| run.stats.generated);
        let baseline = generated(self.baseline());
        let totals = self.configs.iter().map(|(config, _)| {
            let config = config.as_str();
            let own = || self.runs().filter(|run| run.config == config);
            let logarithms: Vec<f64> = counted(config).filter_map(|run| run.branching).map(f64::ln).collect();
            let mut cuts = BTreeMap::new();
            for (hint, &count) in counted(config).flat_map(|run| &run.stats.cuts) {
                cuts.entry(hint.as_str()).and_modify(|sum| *sum = count.saturating_add(*sum)).or_insert(count);
            }
            ConfigurationTotal {
                config,
                runs: own().count(),
                proved: own().filter(|run| run.status.is_proved()).count(),
                generated: generated(config),
                expanded: sum(config, |run| run.stats.expanded),
                ratio: (baseline > 0).then(|| generated(config) as f64 / baseline as f64),
                branching: (!logarithms.is_empty())
                    .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()),
                hits: sum(config, |run| run.stats.table.hits),
                evictions: sum(config, |run| run.stats.table.evictions),
                seconds: counted(config).fold(0.0, |seconds, run| seconds + run.stats.seconds),
                peak_bytes: counted(config).map(|run| run.stats.peak_bytes).max().unwrap_or(0),
                cuts,
            }
        });
        totals.collect()
    }

    /// The totals as text, under [`HEADINGS`].
    pub(crate) fn total_rows(&self) -> Vec<Vec<String>> {
        let decimal = |number: Option<f64>| number.map_or_else(|| "-".into(), |number| format!("{number:.2}"));
        let row = |total: ConfigurationTotal| {
            let counts =
                [grouped(total.generated), decimal(total.ratio), grouped(total.expanded), decimal(total.branching)];
            let table = [total.hits, total.evictions].map(grouped);
            let rest = [format!("{:.3}", total.seconds), bytes(total.peak_bytes)];
            [total.config.to_owned(), format!("{}/{}", total.proved, total.runs)]
                .into_iter()
                .chain(counts)
                .chain(table)
                .chain(rest)
                .collect()
        };
        self.totals().into_iter().map(row).collect()
    }

    /// The hints that were at work in any run.
    pub(crate) fn hints(&self) -> Vec<&str> {
        let names: std::collections::BTreeSet<&String> = self.runs().flat_map(|run| run.stats.cuts.keys()).collect();
        names.into_iter().map(String::as_str).collect()
    }

    /// For each configuration, its name and then the cuts of each of [`hints`](Self::hints).
    pub(crate) fn cut_rows(&self) -> Vec<Vec<String>> {
        let hints = self.hints();
        let row = |total: ConfigurationTotal| {
            let cuts = hints.iter().map(|hint| total.cuts.get(hint).map_or_else(|| "-".into(), grouped));
            [total.config.to_owned()].into_iter().chain(cuts).collect()
        };
        self.totals().into_iter().map(row).collect()
    }

    /// A sentence for each level on which two runs cannot both be right.
    pub fn disagreements(&self) -> Vec<String> {
        let of_level = |level| {
            let mut pairs = self.of_level(level).flat_map(|run| self.of_level(level).map(move |other| (run, other)));
            let (right, wrong) = pairs.find(|(run, other)| run.refutes(other))?;
            let claim = wrong
                .bound
                .map_or_else(|| "that there is none".into(), |bound| format!("that none is better than {bound}"));
            let (value, found, proved) = (right.value?, &right.config, &wrong.config);
            Some(format!("level {level}: `{found}` has a solution of value {value}, but `{proved}` proved {claim}"))
        };
        self.levels().into_iter().filter_map(of_level).collect()
    }
}

pub(crate) const HEADINGS: [&str; 10] = [
    "configuration",
    "proved",
    "generated",
    "ratio",
    "expanded",
    "branching",
    "table hits",
    "evictions",
    "seconds",
    "memory",
];

fn bytes(bytes: usize) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}
