//! Where a search's time goes, by line of the script.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::{Options, Puzzle, Session, Stats};
use crate::diagnostic::{Error, ErrorKind, Span};
use crate::engine::{CliffSite, Evaluator, EvaluatorLog, Mark, Penalty, Sampler};
use crate::ir::Script;
use crate::level::Level;
use crate::model::threads::fan_out;
use crate::model::{Halt, Interrupt, StopReason};

/// Of a search that is given no limit.
const LONGEST_SEARCH: Duration = Duration::from_secs(5);
const SAMPLING_PERIOD: Duration = Duration::from_micros(200);
/// A short search is repeated until it has given this many, which puts each share within about five points.
const ENOUGH_SAMPLES: u64 = 400;
/// Or for this long.
const LONGEST_REPEATING: Duration = Duration::from_millis(500);

/// Where the time of a search went. It serialises to the JSON that `gridply profile --json` prints.
///
/// Every share is a part of the whole, from 0 to 1. Those of `lines`, `search` and `tables` add up to 1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The level's place in its file, from 1.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// The fastest that ran.
    pub evaluator: Evaluator,
    /// Why native code could not run, if it could not.
    pub fallback: Option<String>,
    /// The lines that took any time, the slowest first.
    pub lines: Vec<ProfiledLine>,
    /// The share of each hint, with the functions that it calls. These are also counted in `lines`.
    pub hints: BTreeMap<String, f64>,
    /// The share of the search itself: its queues, its table of states, and handing states to the rules.
    pub search: f64,
    /// The share of building the tables of abstractions.
    pub tables: f64,
    /// The samples on which the shares rest.
    pub samples: u64,
    /// The limit that ended the search.
    pub stopped_by: Option<StopReason>,
    /// The work of one search, which marking its lines makes somewhat slower.
    pub stats: Stats,
}

/// A line of a script, and its part in a [`Profile`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProfiledLine {
    /// The script's file, or what errors call a hint that was added to it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The time in this line itself, without the functions that it calls.
    pub share: f64,
    /// The line as written, without its indentation.
    pub text: String,
    /// A warning for each way in which it is off the fast path, whose [`help`](Error::help) says what to write instead.
    pub diagnostics: Vec<Error>,
}

type Samples = BTreeMap<Mark, u64>;

impl Puzzle {
    /// Searches as [`solve`](Self::solve) does, but on one thread, and measures where the time goes.
    ///
    /// With neither a time limit nor a node limit, it ends after five seconds. A very short search is repeated. Where
    /// there are no threads, as in a browser, there are no samples.
    ///
    /// ```
    /// let puzzle = gridply::Puzzle::bundled("gem-prince")?;
    /// let profile = puzzle.profile(puzzle.levels().next().unwrap(), &Default::default())?;
    /// for line in &profile.lines {
    ///     println!("{:3.0}% {}", 100.0 * line.share, line.text);
    /// }
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn profile(&self, level: &Level, options: &Options) -> Result<Profile, Error> {
        let is_unlimited = options.time_limit.is_none() && options.node_limit.is_none();
        let evaluator = match options.evaluator {
            Evaluator::Reference => {
                let error = Error::new(ErrorKind::Usage, "the reference evaluator cannot be profiled");
                return Err(error.with_help("choose `native` or `interpreter`"));
            }
            // That is what a search runs on once it is long enough to be worth profiling.
            Evaluator::Auto => Evaluator::Native,
            chosen => chosen,
        };
        let time_limit = if is_unlimited { Some(LONGEST_SEARCH) } else { options.time_limit };
        let log = Arc::new(EvaluatorLog::new(options.fallback_warning(), Some(Sampler::default())));
        let sampler = log.sampler.as_ref().expect("just given");
        let (searched, samples) =
            match Session::open(self, level, &Options { evaluator, time_limit, ..options.clone() }) {
                Ok(session) => {
                    let session = Session { engine: Arc::new(session.engine.reporting_to(log.clone())), ..session };
                    sampled(sampler, |taken| session.search_repeatedly(sampler, taken))?
                }
                Err(Halt::Stopped(reason)) => ((Stats::default(), Some(reason)), Samples::new()),
                Err(Halt::Failed(error)) => return Err(error),
            };
        let ((stats, stopped_by), used) = (searched, log.read());
        let total: u64 = samples.values().sum();
        let share = |wanted: &dyn Fn(Mark) -> bool| {
            samples.iter().filter(|(mark, _)| wanted(**mark)).map(|(_, &count)| count).sum::<u64>() as f64
                / total.max(1) as f64
        };
        let hints = samples.keys().filter_map(|mark| mark.hint());
        let hints =
            hints.map(|id| (self.script.hints[id.index()].name.clone(), share(&|mark| mark.hint() == Some(id))));
        Ok(Profile {
            level: level.position,
            title: level.title.clone(),
            evaluator: used.fastest,
            fallback: used.fallback,
            lines: lines(&self.script, &samples, &sampler.cliffs()),
            hints: hints.collect(),
            search: share(&|mark| mark == Mark::SEARCHING || mark == Mark::EXPANDING),
            tables: share(&|mark| mark == Mark::BUILDING_TABLES),
            samples: total,
            stopped_by: stopped_by.filter(|&reason| !is_unlimited || reason != StopReason::Time),
            stats,
        })
    }
}

impl Session {
    /// Gives the work of the first search, and the limit that ended it.
    fn search_repeatedly(&self, sampler: &Sampler, taken: &AtomicU64) -> Result<(Stats, Option<StopReason>), Error> {
        let search = |stage: &Self| {
            let alone = Self { options: Options { threads: 1, ..stage.options.clone() }, ..stage.clone() };
            sampler.set(Mark::SEARCHING);
            let report = alone.search(&*alone.engine);
            sampler.set(if stage.engine.waiting_hints().is_empty() { Mark::PREPARING } else { Mark::BUILDING_TABLES });
            report
        };
        let run = || self.staged(&search).inspect(|_| sampler.set(Mark::PREPARING));
        let first = run()?;
        let (stats, began) = (first.stats(), Instant::now());
        let wants_more = || taken.load(Ordering::Relaxed) < ENOUGH_SAMPLES && began.elapsed() < LONGEST_REPEATING;
        while wants_more() && self.stop.check().is_ok() {
            run()?;
        }
        Ok((stats, first.report.stopped_by))
    }
}

/// Runs `work`, which can see how many samples there are so far, while another thread takes them.
fn sampled<T: Send>(
    sampler: &Sampler,
    work: impl Fn(&AtomicU64) -> Result<T, Error> + Sync,
) -> Result<(T, Samples), Error> {
    /// Ends the sampling even if the work panics.
    struct Finish<'a>(&'a Interrupt);
    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.trigger();
        }
    }
    let (finished, taken) = (Interrupt::new(), AtomicU64::new(0));
    let mut results = fan_out([true, false], |is_worker| {
        let (_finish, mut samples) = (Finish(&finished), Samples::new());
        while !is_worker && !finished.is_triggered() {
            std::thread::sleep(SAMPLING_PERIOD);
            let mark = sampler.sample();
            if mark != Mark::PREPARING {
                *samples.entry(mark).or_default() += 1;
                taken.fetch_add(1, Ordering::Relaxed);
            }
        }
        (is_worker.then(|| work(&taken)), samples)
    });
    let result = results.remove(0).0.expect("the first is the worker")?;
    Ok((result, results.remove(0).1))
}

fn lines(script: &Script, samples: &Samples, cliffs: &[CliffSite]) -> Vec<ProfiledLine> {
    let total: u64 = samples.values().sum();
    let on_lines: Vec<_> = samples.iter().filter_map(|(&mark, &count)| Some((mark.line()?, mark, count))).collect();
    let mut by_line: Vec<_> = on_lines.chunk_by(|a, b| a.0 == b.0).collect();
    let count = |marks: &[(Span, Mark, u64)]| marks.iter().map(|&(_, _, count)| count).sum::<u64>();
    by_line.sort_by_key(|marks| Reverse(count(marks)));
    // Each goes with the slowest of the lines that it covers.
    let mut untold = cliffs.to_vec();
    let profiled = |marks: &[(Span, Mark, u64)]| {
        let start = marks[0].0;
        let (source, within) = script.locate(start);
        let text = source.text[within.start as usize..].lines().next().unwrap_or_default();
        let is_here = |span: Span| span.start <= start.start + text.len() as u32 && start.start <= span.end;
        let has_happened = |site: &CliffSite| {
            site.penalty != Penalty::MayDecline || marks.iter().any(|(_, mark, _)| mark.is_declining(site.cliff))
        };
        let mut met: Vec<_> = untold.extract_if(.., |site| is_here(site.span) && has_happened(site)).collect();
        met.sort_by_key(|site| site.cliff);
        met.dedup_by_key(|site| site.cliff);
        ProfiledLine {
            file: source.name.clone(),
            line: source.line(within),
            share: count(marks) as f64 / total as f64,
            text: text.trim().to_owned(),
            diagnostics: met.into_iter().map(|site| site.warning(script)).collect(),
        }
    };
    by_line.into_iter().map(profiled).collect()
}
