//! What a checkpoint holds, and when it is saved. All but its bulk is in terms that every release can read.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::file::{self, refusal};
use crate::diagnostic::Error;
use crate::engine::Engine;
use crate::level::Level;
use crate::model::{Cost, Halt, Problem, UNBOUNDED};
use crate::reference::State;
use crate::search::{BULK_REVISION, BulkReader, BulkWriter, Resumed, SavedProver, Snapshot};
use crate::solve::stages::StageMark;
use crate::solve::subject::{Subject, digest};
use crate::solve::{PlayedGame, Session, Stats};
use crate::table::{TableEntry, hash};

/// The time between saves is that of the run so far, within these limits.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(300);
/// But the search has at least this many times as long as a save takes.
const WORK_PER_SAVE: u32 = 50;

/// The line of JSON. States are their [numbers](State::numbers).
#[derive(Serialize, Deserialize)]
pub(super) struct CheckpointContents {
    #[serde(flatten)]
    subject: Subject,
    algorithm: String,
    part: Option<(usize, usize)>,
    split: Option<String>,
    /// Its text, since a bundled one may change from release to release.
    script: String,
    start: Vec<i64>,
    pub bound: Cost,
    /// From the start on.
    solution: Option<Vec<Vec<i64>>>,
    /// Of all runs.
    pub stats: Stats,
    pub stage: StageMark,
    work: Option<SavedWork>,
}

#[derive(Serialize, Deserialize)]
struct SavedWork {
    outline: SavedProver,
    entries: Vec<(Vec<i64>, TableEntry)>,
    /// The bulk is read only where this is the same.
    layout: String,
}

pub(super) struct Checkpoint<'a> {
    path: &'a Path,
    pub contents: CheckpointContents,
    /// Present until the first search has been offered the saved work.
    bulk: Option<BulkReader>,
    opened: Instant,
    due: Instant,
}

/// Hashes count too, since they choose a state's shard.
fn layout(engine: &Engine, outline: &SavedProver) -> String {
    let squeezing = match outline {
        SavedProver::BestFirst { is_squeezed: true, .. } => format!(" {:?}", engine.traits().used_bits),
        _ => String::new(),
    };
    digest(&format!("{BULK_REVISION} {} {}{squeezing}", hash(&engine.encode(engine.start())), engine.layout_text()))
}

impl<'a> Checkpoint<'a> {
    /// Reads the file if there is one, and otherwise makes it.
    pub fn open(path: &'a Path, session: &Session, level: &Level, part: Option<(usize, usize)>) -> Result<Self, Error> {
        let (script, options) = (&session.puzzle.script, &session.options);
        let new = CheckpointContents {
            subject: Subject::new(script, level, options)?,
            algorithm: options.algorithm.name().into(),
            part,
            split: None,
            script: script.sources[0].text.to_string(),
            start: session.start.numbers(),
            bound: UNBOUNDED,
            solution: None,
            stats: Stats::default(),
            stage: StageMark::FIRST,
            work: None,
        };
        let (contents, bulk) = match file::read::<CheckpointContents>(path)? {
            Some((old, bulk)) => match old.difference(&new) {
                Some(what) => return Err(refusal(path, format!("the checkpoint is of {what}"))),
                None => (old, Some(bulk)),
            },
            None => file::write(path, &new, &|_| {}).map(|()| (new, None))?,
        };
        let opened = Instant::now();
        Ok(Self { path, contents, bulk, opened, due: opened + SHORTEST_INTERVAL })
    }

    /// Refuses the work of a part whose states were others.
    pub fn belongs_to(&mut self, split: &str) -> Result<(), Error> {
        match self.contents.split.get_or_insert_with(|| split.into()) == split {
            true => Ok(()),
            false => Err(refusal(self.path, "the checkpoint is of a search that was split in another way")),
        }
    }

    /// Replays it.
    pub fn solution(&self, session: &Session) -> Result<Option<PlayedGame>, Halt> {
        let Some(numbers) = &self.contents.solution else { return Ok(None) };
        let states: Option<Vec<State>> = numbers.iter().map(|numbers| session.game.state_of(numbers)).collect();
        let states = states.filter(|states| states.first() == Some(&session.start));
        match states.map(|states| PlayedGame::best_through(&session.game, &states, &session.stop.with_grace())) {
            Some(Ok(Some(solution))) => Ok(Some(solution)),
            Some(Err(Halt::Stopped(reason))) => Err(reason.into()),
            _ => Err(refusal(self.path, "the checkpoint is damaged: its solution cannot be played").into()),
        }
    }

    /// The saved work in the words of `engine`, the first time that this is called.
    pub fn take_work(&mut self, engine: &Engine) -> Option<Resumed> {
        let (bulk, work) = (self.bulk.take()?, self.contents.work.as_ref()?);
        let encoded =
            |(numbers, entry): &(Vec<i64>, _)| Some((engine.encode(&engine.game().state_of(numbers)?), *entry));
        let snapshot =
            Snapshot { outline: work.outline.clone(), entries: work.entries.iter().filter_map(encoded).collect() };
        Some(Resumed { snapshot, bulk: Some(bulk).filter(|_| work.layout == layout(engine, &work.outline)) })
    }

    pub fn has_work(&self) -> bool {
        self.contents.work.is_some()
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Saves the contents, with this solution and work.
    pub fn save(
        &mut self,
        solution: Option<&PlayedGame>,
        work: Option<(&Engine, Snapshot)>,
        bulk: &dyn Fn(BulkWriter),
    ) -> Result<(), Error> {
        let began = Instant::now();
        self.bulk = None;
        self.contents.solution = solution.map(|solution| solution.states.iter().map(State::numbers).collect());
        self.contents.work = work.map(|(engine, Snapshot { outline, entries })| {
            let entries = entries.iter().map(|(words, entry)| (engine.decode(words).numbers(), *entry)).collect();
            SavedWork { layout: layout(engine, &outline), outline, entries }
        });
        file::write(self.path, &self.contents, bulk)?;
        let interval = self.opened.elapsed().clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.due = Instant::now() + interval.max(began.elapsed() * WORK_PER_SAVE);
        Ok(())
    }
}

impl CheckpointContents {
    fn difference(&self, other: &Self) -> Option<String> {
        let part = self.part.map_or("the whole level".into(), |(number, count)| format!("part {number}/{count}"));
        self.subject
            .difference(&other.subject)
            .or_else(|| (self.start != other.start).then(|| "another level".into()))
            .or_else(|| (self.part != other.part).then_some(part))
            .or_else(|| (self.algorithm != other.algorithm).then(|| format!("the algorithm `{}`", self.algorithm)))
    }
}
