//! The runs of an experiment, kept in files, summed up and drawn.

mod html;
mod plot;
mod quality;
mod spreadsheet;
pub(crate) mod totals;

use std::collections::BTreeMap;

use super::Run;
use super::recipe::Recipe;
use crate::diagnostic::{Error, ErrorKind};
use totals::Totals;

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
    /// In the order in which they were first met, with the highest limits of their runs.
    configs: Vec<(String, Recipe)>,
    /// By level, then by the configuration's place.
    runs: BTreeMap<(usize, usize), Run>,
}

impl Comparison {
    /// A run that is there already is ignored, unless it has higher limits. One of another experiment is refused, with the reason.
    pub fn add(&mut self, run: Run) -> Result<(), Error> {
        if let Some(why) = self.conflict(run.level, &run.config, &run.repeat) {
            let message = format!("this run is of another experiment: in the earlier runs, {why}");
            return Err(Error::new(ErrorKind::Input, message));
        }
        let place = self.place(&run.config).unwrap_or_else(|| {
            self.configs.push((run.config.clone(), run.repeat.clone()));
            self.configs.len() - 1
        });
        self.configs[place].1.extend_to(&run.repeat);
        if self.runs.get(&(run.level, place)).is_none_or(|earlier| run.repeat.raises(&earlier.repeat)) {
            self.runs.insert((run.level, place), run);
        }
        Ok(())
    }

    /// What sets the runs so far apart from one with this recipe.
    pub(crate) fn conflict(&self, level: usize, config: &str, recipe: &Recipe) -> Option<String> {
        let earlier = self.recipe(config);
        if earlier.is_some_and(|earlier| earlier.script_digest != recipe.script_digest) {
            return Some("the script is different".into());
        }
        // Another script may spell the level in another way.
        let mut alike = self.of_level(level).filter(|earlier| earlier.repeat.script_digest == recipe.script_digest);
        if alike.any(|earlier| earlier.repeat.level_digest != recipe.level_digest) {
            return Some(format!("level {level} is different"));
        }
        earlier?.difference(recipe)
    }

    /// With the highest limits of its runs.
    pub(crate) fn recipe(&self, config: &str) -> Option<&Recipe> {
        Some(&self.configs[self.place(config)?].1)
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

    /// How many of the experiment's runs are not here, or were stopped by a limit that has since been raised.
    pub(crate) fn missing(&self) -> usize {
        let planned = self.runs().filter_map(|run| run.planned).max().unwrap_or(0);
        planned.max(self.levels().len() * self.configs.len()).saturating_sub(self.runs.len())
            + self.runs.iter().filter(|((_, place), run)| run.is_outdated_by(&self.configs[*place].1)).count()
    }

    pub(crate) fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        self.levels().into_iter().for_each(|level| totals.add(&self.of_level(level).collect::<Vec<_>>()));
        totals
    }

    /// A sentence for each level on which two runs cannot both be right.
    pub fn disagreements(&self) -> Vec<String> {
        self.totals().disagreements
    }
}

fn bytes(bytes: usize) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}
