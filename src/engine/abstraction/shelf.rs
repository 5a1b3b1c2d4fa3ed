//! Getting one table: from memory, from the cache, or by building it.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::table::ValueTable;
use super::values::{BuildLimits, value_all};
use super::{Need, TableLimits};
use crate::engine::Engine;
use crate::engine::analysis::constants_read;
use crate::model::threads::lock;
use crate::model::{Halt, Outcome, Stop, StopReason};
use crate::reference::{Game, GameStatus};
use crate::table::Budget;

/// Raise it with any change to what a file holds or means. Older files are then never read, and make room in time.
const FORMAT: u32 = 1;
/// A table that takes less work is built about as fast as it is read.
const WORTH_CACHING: u64 = 1 << 20;

/// The tables in memory, by key, for all the levels of a puzzle.
#[derive(Default)]
pub(in crate::engine) struct Shelf(Mutex<HashMap<String, Arc<Mutex<Shelved>>>>);

/// What is known of one table. Whoever holds its lock builds it, and other levels wait.
#[derive(Default)]
struct Shelved {
    table: Option<Arc<ValueTable>>,
    /// What has proved too little to build it, and is not tried again.
    work: u64,
    memory: usize,
    time: Duration,
}

/// Feeds what is hashed to a digest that is the same in every run.
struct KeyDigest(Sha256);

impl Hasher for KeyDigest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("only the whole digest is used")
    }
}

impl Shelf {
    pub fn bytes(&self) -> usize {
        let bytes = |shelved: &Arc<Mutex<Shelved>>| Some(shelved.try_lock().ok()?.table.as_ref()?.bytes());
        lock(&self.0).values().filter_map(bytes).sum()
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }

    pub(super) fn fetch(&self, engine: &Engine, need: &Need, limits: &TableLimits) -> Result<Arc<ValueTable>, Halt> {
        let (layout, abstraction) = (&engine.shape.layout, &engine.game.script.abstractions[need.abstraction.index()]);
        let mut game = engine.game.with_variant(&abstraction.variant);
        for (id, value) in abstraction.constants.iter().flatten().zip(&need.arguments) {
            game.constants[id.index()] = value.clone();
        }
        let key = key(engine, &game, need);
        let shelved = lock(&self.0).entry(key.clone()).or_default().clone();
        let mut shelved = wait_for(&shelved, limits.stop)?;
        let serves =
            |table: &ValueTable| need.seeds.iter().all(|seed| table.value(layout, &mut engine.encode(seed)).is_some());
        let budget = Budget::new(limits.memory);
        let cached = || limits.cache.filter(|_| limits.work >= WORTH_CACHING)?.read(&key, limits.work, &budget);
        let at_hand =
            shelved.table.clone().filter(|table| serves(table)).or_else(|| cached().filter(serves).map(Arc::new));
        let table = match at_hand {
            Some(table) => table,
            None => {
                let label = format!("{}: {}, {}x{}", game.script.title, abstraction.name, game.columns, game.rows);
                let table = shelved.build(&engine.simpler(game), need, limits)?;
                if let Some(cache) = limits.cache.filter(|_| table.header.work >= WORTH_CACHING) {
                    // A full or read-only disk only costs the next run its time.
                    let _ = cache.write(&key, label, &table);
                }
                Arc::new(table)
            }
        };
        shelved.table = Some(table.clone());
        match (table.header.work <= limits.work, table.bytes() <= limits.memory / 2) {
            (true, true) => Ok(table),
            (false, _) => Err(StopReason::Nodes.into()),
            (_, false) => Err(StopReason::Memory.into()),
        }
    }
}

impl Shelved {
    fn build(&mut self, engine: &Engine, need: &Need, limits: &TableLimits) -> Result<ValueTable, Halt> {
        // Half of the time is left for the search, which may have to do without the table.
        let time = limits.stop.remaining().map(|left| left / 2);
        let too_little = [
            (limits.memory <= self.memory, StopReason::Memory),
            (limits.work <= self.work, StopReason::Nodes),
            (time.is_some_and(|time| time <= self.time * 3 / 2), StopReason::Time),
        ];
        if let Some(&(_, reason)) = too_little.iter().find(|(is_so, _)| *is_so) {
            return Err(reason.into());
        }
        let built = build(engine, need, &TableLimits { stop: &limits.stop.within(time), ..*limits });
        match built {
            Err(Halt::Stopped(StopReason::Nodes)) => self.work = limits.work,
            Err(Halt::Stopped(StopReason::Memory)) => self.memory = limits.memory,
            Err(Halt::Stopped(StopReason::Time)) => self.time = time.unwrap_or_default(),
            _ => {}
        }
        built
    }
}

fn build(engine: &Engine, need: &Need, limits: &TableLimits) -> Result<ValueTable, Halt> {
    let (game, budget, stop) = (&engine.game, &Budget::new(limits.memory), limits.stop);
    let abstraction = &game.script.abstractions[need.abstraction.index()];
    let seed = |state| {
        // Going through the words drops any colour that the level cannot hold.
        let words = engine.encode(state);
        let outcome = match game.status(&engine.decode(&words), stop)? {
            GameStatus::Open => Outcome::Open,
            GameStatus::Won => Outcome::Goal,
            GameStatus::Lost => Outcome::Dead,
        };
        Ok((words, outcome))
    };
    let progress = limits.progress;
    let valued = need.seeds.iter().map(seed).collect::<Result<Vec<_>, _>>().and_then(|seeds| {
        value_all(engine, &seeds, &BuildLimits { work: limits.work, threads: limits.threads, budget, stop, progress })
    });
    match valued {
        Err(Halt::Failed(error)) => Err(error.with_note(format!("in the abstraction `{}`", abstraction.name)).into()),
        valued => Ok(ValueTable::new(&engine.shape.layout, &abstraction.ignored, &valued?, budget, stop)?),
    }
}

fn wait_for<'a>(shelved: &'a Mutex<Shelved>, stop: &Stop) -> Result<MutexGuard<'a, Shelved>, StopReason> {
    loop {
        match shelved.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => stop.check()?,
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A digest of all that a table depends on, but for its seeds. `game` is the simpler one.
fn key(engine: &Engine, game: &Game, need: &Need) -> String {
    let (script, mut digest) = (&*game.script, KeyDigest(Sha256::new()));
    let abstraction = &script.abstractions[need.abstraction.index()];
    (env!("CARGO_PKG_VERSION"), FORMAT, need.abstraction, &need.arguments, engine.shape.board.simplified())
        .hash(&mut digest);
    script.sources[..=abstraction.source].iter().for_each(|source| source.text.hash(&mut digest));
    let constants = constants_read(script, abstraction.variant.parts());
    constants.iter().for_each(|constant| game.constants[constant.index()].hash(&mut digest));
    engine.shape.layout.position().hash(&mut digest);
    digest.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
