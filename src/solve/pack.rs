//! Working through a pack: levels side by side, results in the file's order, in constant memory.
//!
//! Each level first gets a share of the threads and of the memory. If that proves too little, it runs again alone when
//! its turn comes to be delivered, so that no answer is the worse for its neighbours.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError, RwLock};
use std::time::Duration;

use web_time::Instant;

use super::{Options, Puzzle, Solution};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::StopReason;
use crate::model::threads::{fan_out, lock};

/// Under a time limit, a level has a tenth of it, and at most this, to show that it is quick.
const LONGEST_TRIAL: Duration = Duration::from_millis(250);
/// Work pauses while results of about this many bytes wait for an earlier level.
const WAITING_BYTES: usize = 4 << 20;
/// A loaded level has a table for each direction, and for its inverse.
const GAME_BYTES_A_CELL: usize = 64;

/// What the work on one level gives.
pub(crate) trait LevelResult: Send {
    fn stopped_by(&self) -> Option<StopReason>;
    /// Roughly what it holds on the heap.
    fn bytes(&self) -> usize;
}

/// A level and what came of it, or else why it could not be read.
pub(crate) type Delivery<T, Unread> = Result<(Level, Result<T, Error>), Unread>;

impl Puzzle {
    /// Solves levels side by side, and hands `each` the results in the levels' order, until it breaks.
    ///
    /// Levels are taken as they are needed, so there may be any number. They share [`Options::threads`] and
    /// [`Options::memory`], and one that needs more than its share runs again alone. An error among them is passed on.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let puzzle = gridply::Puzzle::bundled("sokoban")?;
    /// let pack = "#####\n#@$.#\n#####\n\n######\n#@ $.#\n######\n";
    /// let mut moves = Vec::new();
    /// puzzle.solve_many(puzzle.read_levels("pack.xsb", pack.as_bytes()), &Default::default(), |solution| {
    ///     moves.push(solution.unwrap().moves.concat());
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(moves, ["R", "rR"]);
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn solve_many(
        &self,
        levels: impl Iterator<Item = Result<Level, Error>> + Send,
        options: &Options,
        mut each: impl FnMut(Result<Solution, Error>) -> ControlFlow<()> + Send,
    ) {
        let deliver = |delivery: Delivery<Solution, Error>| {
            each(
                delivery
                    .and_then(|(level, solved)| solved.map_err(|error| error.in_level(level.position, level.title))),
            )
        };
        side_by_side(levels, options, |level, options| self.solve(level, options), deliver);
    }
}

impl LevelResult for Solution {
    fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    fn bytes(&self) -> usize {
        let layers = self.states.iter().flat_map(|state| &state.layers);
        let game = self.game.as_ref().map_or(0, |game| GAME_BYTES_A_CELL * game.rows * game.columns);
        game + layers.map(|layer| 128 + size_of_val(&layer[..])).sum::<usize>()
    }
}

pub(crate) fn side_by_side<T: LevelResult, Unread: Send>(
    mut levels: impl Iterator<Item = Result<Level, Unread>> + Send,
    options: &Options,
    work: impl Fn(&Level, &Options) -> Result<T, Error> + Sync,
    mut deliver: impl FnMut(Delivery<T, Unread>) -> ControlFlow<()> + Send,
) {
    let options = Options { interrupt: options.interrupt.child(), ..options.clone() };
    let first: Vec<_> = levels.by_ref().take(options.threads.max(1)).collect();
    let largest = first.iter().flatten().map(footprint).max().unwrap_or(0);
    let workers = first.len().min(options.memory / largest.max(1)).max(1);
    let share = (workers > 1).then(|| Options {
        threads: options.threads / workers,
        memory: options.memory / workers,
        is_share: true,
        time_limit: options.time_limit.map(|limit| (limit / 10).min(LONGEST_TRIAL)),
        ..options.clone()
    });
    let levels = &mut first.into_iter().chain(levels).enumerate();
    let queue = DeliveryQueue { deliver: Some(&mut deliver), waiting: BTreeMap::new(), bytes: 0, delivered: 0 };
    let (levels, queue) = (Mutex::new(levels as _), Mutex::new(queue));
    let crew = Crew { options, share, work: &work, levels, queue, room: Condvar::new(), machine: RwLock::new(()) };
    fan_out(0..workers, |_| crew.serve());
}

type Work<'a, T> = dyn Fn(&Level, &Options) -> Result<T, Error> + Sync + 'a;
type Deliver<'a, T, Unread> = dyn FnMut(Delivery<T, Unread>) -> ControlFlow<()> + Send + 'a;
type Turns<'a, Unread> = dyn Iterator<Item = (usize, Result<Level, Unread>)> + Send + 'a;

struct Crew<'a, T, Unread> {
    options: Options,
    /// The options of a level among others; `None` if there is one worker.
    share: Option<Options>,
    work: &'a Work<'a, T>,
    levels: Mutex<&'a mut Turns<'a, Unread>>,
    queue: Mutex<DeliveryQueue<'a, T, Unread>>,
    /// The queue has shrunk.
    room: Condvar,
    /// Shared by levels that run side by side, and held alone by one that takes the whole machine.
    machine: RwLock<()>,
}

struct DeliveryQueue<'a, T, Unread> {
    /// `None` once it has had enough.
    deliver: Option<&'a mut Deliver<'a, T, Unread>>,
    /// By the order of reading, each with the time that it took.
    waiting: BTreeMap<usize, (Delivery<T, Unread>, Duration)>,
    bytes: usize,
    delivered: usize,
}

/// What a level may hold outside its search's budget: a board for each move, and about as many moves as cells.
fn footprint(level: &Level) -> usize {
    let cells = level.picture.cells.len();
    cells * (GAME_BYTES_A_CELL + 2 * cells)
}

fn bytes<T: LevelResult, Unread>(delivery: &Delivery<T, Unread>) -> usize {
    let held = |(level, result): &(Level, Result<T, Error>)| {
        size_of_val(&level.picture.cells[..]) + result.as_ref().map_or(0, T::bytes)
    };
    1024 + delivery.as_ref().map_or(0, held)
}

impl<T: LevelResult, Unread> Crew<'_, T, Unread> {
    fn is_over(&self) -> bool {
        self.options.interrupt.is_triggered()
    }

    /// `None` if the level must run alone.
    fn share(&self, level: &Level) -> Option<&Options> {
        self.share.as_ref().filter(|share| footprint(level) <= share.memory)
    }

    fn serve(&self) {
        let _on_panic = StopOnPanic(&self.options);
        let take = || if self.is_over() { None } else { lock(&self.levels).next() };
        while let Some((turn, level)) = take() {
            let mut took = Duration::ZERO;
            let delivery = level.map(|level| {
                let share = self.share(&level);
                let _beside_others = share.is_some().then(|| self.machine.read());
                let _alone = share.is_none().then(|| self.machine.write());
                let (began, result) = (Instant::now(), (self.work)(&level, share.unwrap_or(&self.options)));
                took = began.elapsed();
                (level, result)
            });
            self.hand_in(turn, delivery, took);
        }
    }

    fn hand_in(&self, turn: usize, delivery: Delivery<T, Unread>, took: Duration) {
        let mut guard = lock(&self.queue);
        let queue = &mut *guard;
        queue.bytes += bytes(&delivery);
        queue.waiting.insert(turn, (delivery, took));
        let was_full = queue.bytes > WAITING_BYTES;
        while let Some(deliver) = &mut queue.deliver
            && let Some((delivery, took)) = queue.waiting.remove(&queue.delivered)
        {
            queue.bytes -= bytes(&delivery);
            queue.delivered += 1;
            let delivery = delivery.map(|(level, first)| {
                let result = self.again_if_cramped(&level, first, took);
                (level, result)
            });
            if deliver(delivery).is_break() {
                queue.deliver = None;
                self.options.interrupt.trigger();
            }
        }
        if was_full {
            self.room.notify_all();
        }
        while guard.bytes > WAITING_BYTES && !self.is_over() {
            guard = self.room.wait_timeout(guard, LONGEST_TRIAL).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn again_if_cramped(&self, level: &Level, first: Result<T, Error>, took: Duration) -> Result<T, Error> {
        let is_cramped = match &first {
            Ok(result) => matches!(result.stopped_by(), Some(StopReason::Time | StopReason::Memory)),
            Err(error) => error.kind() == ErrorKind::Stopped,
        };
        if !is_cramped || self.share(level).is_none() {
            return first;
        }
        let (_alone, began) = (self.machine.write(), Instant::now());
        let time_limit = self.options.time_limit.map(|limit| limit.saturating_sub(took));
        match (!self.is_over()).then(|| (self.work)(level, &Options { time_limit, ..self.options.clone() })) {
            Some(second) if !self.is_over() || began.elapsed() > took => second,
            // The interrupt came so soon that the first result is the better one.
            _ => first,
        }
    }
}

/// Without this, the other workers would wait for ever for the level that panicked.
struct StopOnPanic<'a>(&'a Options);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.interrupt.trigger();
        }
    }
}
