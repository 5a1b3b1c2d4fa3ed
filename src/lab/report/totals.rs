//! The sums of an experiment, which take no more room for a million levels than for one.

use std::collections::{BTreeMap, BTreeSet};

use super::bytes;
use crate::lab::Run;
use crate::lab::compare::{DEFAULT, SETTLED};
use crate::solve::{grouped, plural};

pub(crate) const HEADINGS: [&str; 12] = [
    "configuration",
    "proved",
    "value",
    "generated",
    "ratio",
    "expanded",
    "branching",
    "table hits",
    "evictions",
    "seconds",
    "CPU",
    "memory",
];

#[derive(Default)]
pub(crate) struct Totals {
    /// In the order in which they were first met.
    configs: Vec<ConfigurationTotal>,
    levels: usize,
    /// How many levels every configuration ran, and how many they all finished.
    shared: [usize; 2],
    /// Those that were at work in any run.
    pub hints: BTreeSet<String>,
    /// A sentence for each level on which two runs cannot both be right.
    pub disagreements: Vec<String>,
    /// The levels on which other scripts or parameters have proved other optima, as they may.
    unlike: usize,
}

#[derive(Default)]
struct ConfigurationTotal {
    name: String,
    runs: usize,
    proved: usize,
    /// Over each kind of [`Totals::shared`] levels.
    sums: [WorkSum; 2],
}

#[derive(Default)]
struct WorkSum {
    /// The sum, and how many runs had a solution.
    values: (i128, usize),
    generated: u64,
    expanded: u64,
    /// The sum of the logarithms, and their number.
    branching: (f64, u32),
    hits: u64,
    evictions: u64,
    seconds: f64,
    cpu_seconds: f64,
    peak_bytes: usize,
    cuts: BTreeMap<String, u64>,
}

impl WorkSum {
    fn add(&mut self, Run { stats, branching, value, .. }: &Run) {
        let add = |sum: &mut u64, count: u64| *sum = sum.saturating_add(count);
        add(&mut self.generated, stats.generated);
        add(&mut self.expanded, stats.expanded);
        add(&mut self.hits, stats.table.hits);
        add(&mut self.evictions, stats.table.evictions);
        stats.cuts.iter().for_each(|(hint, &count)| add(self.cuts.entry(hint.clone()).or_default(), count));
        if let Some(branching) = branching {
            self.branching = (self.branching.0 + branching.ln(), self.branching.1 + 1);
        }
        if let Some(value) = value {
            self.values = (self.values.0 + i128::from(*value), self.values.1 + 1);
        }
        self.seconds += stats.seconds;
        self.cpu_seconds += stats.cpu_seconds;
        self.peak_bytes = self.peak_bytes.max(stats.peak_bytes);
    }
}

impl Totals {
    /// Adds all the runs of one level.
    pub fn add(&mut self, runs: &[&Run]) {
        for run in runs {
            if self.configs.iter().all(|config| config.name != run.config) {
                // No earlier level has a run of it.
                self.configs.iter_mut().for_each(|config| config.sums = Default::default());
                self.shared = [0; 2];
                self.configs.push(ConfigurationTotal { name: run.config.clone(), ..Default::default() });
            }
            self.hints.extend(run.stats.cuts.keys().cloned());
        }
        let is_complete = !runs.is_empty() && runs.len() == self.configs.len();
        let kinds = usize::from(is_complete) + usize::from(is_complete && runs.iter().all(|run| run.is_finished()));
        for config in &mut self.configs {
            let Some(run) = runs.iter().find(|run| run.config == config.name) else { continue };
            config.runs += 1;
            config.proved += usize::from(run.status.is_proved());
            config.sums[..kinds].iter_mut().for_each(|sum| sum.add(run));
        }
        self.shared[..kinds].iter_mut().for_each(|levels| *levels += 1);
        self.levels += usize::from(!runs.is_empty());
        self.disagreements.extend(disagreement(runs));
        let proved = || runs.iter().filter(|run| run.status.is_proved());
        let is_unlike =
            |run: &Run| proved().any(|other| run.value != other.value && !run.repeat.has_rules_of(&other.repeat));
        self.unlike += usize::from(proved().any(|run| is_unlike(run)));
    }

    /// What to say where no run refutes another.
    pub fn agreement(&self) -> String {
        match self.unlike {
            0 => "No two configurations disagree on a value.".into(),
            levels => format!(
                "Other scripts or parameters have other optima on {}. Under the same ones, no two configurations disagree.",
                plural(levels, "level")
            ),
        }
    }

    /// The configuration that the others are measured against, if there is any run.
    pub fn baseline(&self) -> Option<&str> {
        let named = |name| self.configs.iter().find(|config| config.name == name);
        named(SETTLED).or(named(DEFAULT)).or(self.configs.first()).map(|config| config.name.as_str())
    }

    /// Work can fairly be compared only on the levels that every configuration finished.
    fn fair<'a>(&self, config: &'a ConfigurationTotal) -> &'a WorkSum {
        &config.sums[usize::from(self.shared[1] > 0)]
    }

    /// Says which levels the sums are over.
    pub fn extent(&self) -> String {
        let (some, all) = (grouped(self.shared[1]), grouped(self.levels));
        match self.shared[1] {
            0 => "No level was finished by every configuration, so the sums are of unfinished work".into(),
            1 if self.levels == 1 => "Sums are over the one level".into(),
            _ if some == all => format!("Sums are over all {all} levels"),
            _ => format!("Sums are over the {some} of {all} levels that every configuration finished"),
        }
    }

    /// A row for each configuration, under [`HEADINGS`].
    pub fn work_rows(&self) -> Vec<Vec<String>> {
        let baseline = self.configs.iter().find(|config| Some(config.name.as_str()) == self.baseline());
        let baseline = baseline.map_or(0, |config| self.fair(config).generated);
        let solved = self.configs.iter().map(|config| self.fair(config).values.1).max().unwrap_or(0);
        let decimal = |number: f64| if number.is_finite() { format!("{number:.2}") } else { "-".into() };
        let row = |config: &ConfigurationTotal| {
            let sum = self.fair(config);
            vec![
                config.name.clone(),
                format!("{}/{}", config.proved, config.runs),
                // A sum that lacks some level's solution would look the better for it.
                if sum.values.1 == solved && solved > 0 { grouped(sum.values.0) } else { "-".into() },
                grouped(sum.generated),
                decimal(sum.generated as f64 / baseline as f64),
                grouped(sum.expanded),
                decimal((sum.branching.0 / f64::from(sum.branching.1)).exp()),
                grouped(sum.hits),
                grouped(sum.evictions),
                format!("{:.3}", sum.seconds),
                format!("{:.3}", sum.cpu_seconds),
                bytes(sum.peak_bytes),
            ]
        };
        self.configs.iter().map(row).collect()
    }

    /// For each configuration, its name and then the cuts of each of the `hints`.
    pub fn cut_rows(&self) -> Vec<Vec<String>> {
        let row = |config: &ConfigurationTotal| {
            let cuts =
                self.hints.iter().map(|hint| self.fair(config).cuts.get(hint).map_or_else(|| "-".into(), grouped));
            [config.name.clone()].into_iter().chain(cuts).collect()
        };
        self.configs.iter().map(row).collect()
    }

    /// `first`, and then the names of the hints.
    pub fn cut_headings<'a>(&'a self, first: &'a str) -> Vec<&'a str> {
        [first].into_iter().chain(self.hints.iter().map(String::as_str)).collect()
    }
}

fn disagreement(runs: &[&Run]) -> Option<String> {
    let mut pairs = runs.iter().flat_map(|run| runs.iter().map(move |other| (run, other)));
    let (right, wrong) = pairs.find(|(run, other)| run.refutes(other))?;
    let claim = wrong.bound.map_or_else(|| "there is none".into(), |bound| format!("none is better than {bound}"));
    let (level, value, found, proved) = (right.level, right.value?, &right.config, &wrong.config);
    Some(format!("level {level}: `{found}` has a solution of value {value}, but `{proved}` proved that {claim}"))
}
