//! Running one level under several configurations, so that one thing varies at a time.

use super::{Lab, Run};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::StopReason;
use crate::search::{Algorithm, Replacement};
use crate::solve::{Options, Puzzle, TABLE};

/// The configuration that changes nothing.
pub(crate) const DEFAULT: &str = "default";
/// The same with the algorithm that `auto` settled on, which is what the others are to be measured against.
pub(crate) const SETTLED: &str = "settled";

/// Changes to the options of an experiment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Configuration {
    pub name: String,
    /// By default the one that the configuration `default` settled on for the level.
    pub algorithm: Option<Algorithm>,
    pub with: Vec<String>,
    pub without: Vec<String>,
    pub table_bytes: Option<usize>,
    pub replacement: Option<Replacement>,
    pub seed: Option<u64>,
    pub weight: Option<f64>,
    /// These win over the experiment's own.
    pub set: Vec<(String, String)>,
    /// In place of the experiment's script, with further hints or other rules.
    pub puzzle: Option<Puzzle>,
}

impl Configuration {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// `default` is this level's run of the configuration of that name, unless this is that configuration.
    pub fn options(&self, base: &Options, default: Option<&Run>) -> Options {
        let switched = |kept: &[String], unless: &[String], added: &[String]| {
            let mut names: Vec<String> =
                kept.iter().filter(|name| !unless.contains(name)).chain(added).cloned().collect();
            names.sort();
            names.dedup();
            names
        };
        let settled = default.filter(|_| base.algorithm == Algorithm::Auto).and_then(settled);
        let base = &self.inherited(base);
        let kept = base.set.iter().filter(|(name, _)| self.set.iter().all(|(own, _)| own != name));
        Options {
            set: kept.chain(&self.set).cloned().collect(),
            weight: self.weight.unwrap_or(base.weight),
            algorithm: self.algorithm.or(settled).unwrap_or(base.algorithm),
            with: switched(&base.with, &self.without, &self.with),
            without: switched(&base.without, &self.with, &self.without),
            table_bytes: self.table_bytes.or(base.table_bytes),
            replacement: self.replacement.unwrap_or(base.replacement),
            seed: self.seed.unwrap_or(base.seed),
            ..base.clone()
        }
    }

    /// Another script takes only the parameters and the switches that it has a name for.
    fn inherited(&self, base: &Options) -> Options {
        let mut options = base.clone();
        if let Some(Puzzle { script, .. }) = &self.puzzle {
            let is_hint = |name: &String| name == TABLE || script.hints.iter().any(|hint| hint.name == *name);
            options.with.retain(is_hint);
            options.without.retain(is_hint);
            options.set.retain(|(name, _)| script.format.settings.iter().any(|known| known.name == *name));
        }
        options
    }

    /// The lab that runs it, and the level as that reads it.
    pub fn apply(&self, lab: &Lab, level: &Level) -> Result<(Lab, Level), Error> {
        let Some(puzzle) = &self.puzzle else { return Ok((lab.clone(), level.clone())) };
        if puzzle.script.sources[0].text == lab.puzzle.script.sources[0].text {
            return Ok((Lab::new(puzzle), level.clone()));
        }
        let (name, text) = (format!("<level {}>", level.position), lab.puzzle.level_text(level)?);
        let unread = || Error::new(ErrorKind::Input, "this script reads no level there").in_file(&name, None);
        let read = puzzle.read_levels(&name, text.as_bytes()).next().ok_or_else(unread).flatten();
        let read = read
            .map_err(|error| error.with_note(format!("the first script writes the level so:\n{}", text.trim_end())))?;
        Ok((Lab::new(puzzle), Level { position: level.position, title: level.title.clone(), ..read }))
    }
}

fn settled(default: &Run) -> Option<Algorithm> {
    match default.algorithm.parse().ok()? {
        // Such an end is a lucky meeting with a bound, which another configuration may not have.
        Algorithm::Beam | Algorithm::Nrpa if default.is_finished() => Some(Algorithm::Ida),
        algorithm => Some(algorithm),
    }
}

impl Lab {
    /// Runs each level with these options, as the configuration `default`, and then with each hint and the table
    /// switched in turn. All runs take one thread, and keep to the algorithm that `default` settled on.
    pub fn compare<'a>(
        &self,
        levels: impl IntoIterator<Item = &'a Level>,
        options: &Options,
    ) -> Result<Vec<Run>, Error> {
        let base = Options { threads: 1, ..options.clone() };
        let (configurations, mut runs) = (self.configurations(&base, Vec::new())?, Vec::new());
        for level in levels {
            let first = runs.len();
            for configuration in &configurations {
                let run = self.run(&configuration.name, level, &configuration.options(&base, runs.get(first)))?;
                let is_last = run.stopped_by == Some(StopReason::Interrupt);
                runs.push(run);
                if is_last {
                    return Ok(runs);
                }
            }
        }
        Ok(runs)
    }

    /// `default` and `settled`, and then those that were `chosen`, or else one for each switch.
    pub(crate) fn configurations(
        &self,
        base: &Options,
        chosen: Vec<Configuration>,
    ) -> Result<Vec<Configuration>, Error> {
        let script = &self.puzzle.script;
        let on = base.hints(script)?;
        let mut all = vec![Configuration::named(DEFAULT)];
        all.extend((base.algorithm == Algorithm::Auto).then(|| Configuration::named(SETTLED)));
        if chosen.is_empty() {
            let hints = script
                .hints
                .iter()
                .enumerate()
                .map(|(index, hint)| (&*hint.name, on.iter().any(|id| id.index() == index)));
            let switches = hints.chain([(TABLE, true)]).filter(|(name, _)| !base.without.iter().any(|off| off == name));
            all.extend(switches.map(|(name, is_on)| match is_on {
                true => Configuration { without: vec![name.into()], ..Configuration::named(format!("without-{name}")) },
                false => Configuration { with: vec![name.into()], ..Configuration::named(format!("with-{name}")) },
            }));
        }
        all.extend(chosen);
        for configuration in &all {
            let noted = |error: Error| error.with_note(format!("in the configuration `{}`", configuration.name));
            let script = configuration.puzzle.as_ref().map_or(script, |puzzle| &puzzle.script);
            configuration.options(base, None).hints(script).map_err(noted)?;
        }
        Ok(all)
    }

    pub(crate) fn run(&self, configuration: &str, level: &Level, options: &Options) -> Result<Run, Error> {
        Ok(Run::new(configuration, self.solve(level, options)?, self.recipe(level, options), &self.puzzle.script))
    }
}
