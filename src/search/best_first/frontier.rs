//! The states that a best-first search has yet to expand, and the bound that they prove.

use super::queue::{Queue, Queued};
use crate::model::{Cost, UNBOUNDED, UNREACHABLE};
use crate::search::ida::{PassProfile, Schedule};
use crate::search::run::Pace;
use crate::table::Budget;

/// A thread takes states for one part in this many of the work so far, which bounds what a batch can waste.
const BATCH_SHARE: u64 = 512;
/// With more work in a batch, its states fall out of the fastest caches.
const MOST_BATCH_WORK: u64 = 2048;

pub(super) struct Frontier {
    pub open: Queue,
    /// For each thread, the priority of the states that it has taken, until their children are in `open`.
    in_hand: Vec<Cost>,
    pub work: u64,
    pub expanded: u64,
    /// The work at which the threads pause.
    turn_end: u64,
    /// The links to parents do.
    pub runs_in_circles: bool,
    /// Every state that has yet to be expanded is queued, or in a thread's hands.
    pub is_whole: bool,
    /// The highest that the least priority has been.
    level: Cost,
    /// The work at its last two rises, the later one last.
    rises: [u64; 2],
    /// Its rises, as passes that each took twice the work of the last, or more.
    pub passes: Schedule,
}

impl Frontier {
    pub fn new(budget: &Budget) -> Self {
        Self {
            open: Queue::new(budget),
            in_hand: Vec::new(),
            work: 0,
            expanded: 0,
            turn_end: 0,
            runs_in_circles: false,
            is_whole: true,
            level: UNBOUNDED,
            rises: [0; 2],
            passes: Schedule::default(),
        }
    }

    pub fn begin_turn(&mut self, threads: usize, end: u64) {
        (self.in_hand, self.turn_end) = (vec![UNREACHABLE; threads], end);
    }

    pub fn end_turn(&mut self) {
        self.turn_end = 0;
    }

    /// Notes that a thread has queued the children of all that it took. Gives the least priority of the states that
    /// are left, if that is higher than ever before.
    pub fn hand_back(&mut self, thread: usize) -> Option<Cost> {
        self.in_hand[thread] = UNREACHABLE;
        let least = self.in_hand.iter().copied().chain(self.open.least_priority()).min()?;
        (least > self.level).then(|| {
            if self.level > UNBOUNDED && self.work >= 2 * self.passes.last_work() {
                self.passes.record(self.level, self.work);
            }
            (self.level, self.rises) = (least, [self.rises[1], self.work]);
            least
        })
    }

    /// `states` is the number stored.
    pub fn shape(&self, states: usize) -> PassProfile {
        let [before, last, now] = [self.rises[0], self.rises[1], self.work].map(|work| work.max(1) as f64);
        // Deepening would not look up the move back to the parent.
        let looked_up = self.work.saturating_sub(2 * self.expanded).max(1);
        PassProfile {
            expanded: self.expanded,
            growth: Some((last / before).max(now / last)),
            hit_rate: 1.0 - states as f64 / looked_up as f64,
            repeat_rate: 0.0,
        }
    }

    /// Fills `batch` with states of the least priority, if that is at most `highest`. Leaves it empty when the turn is
    /// over. With no `pace`, it takes one.
    pub fn take(&mut self, thread: usize, highest: Cost, pace: Option<Pace>, batch: &mut Vec<Queued>) {
        batch.clear();
        let least = self.open.least_priority().filter(|&least| least <= highest && self.work < self.turn_end);
        let Some(least) = least else { return self.end_turn() };
        let size = pace.filter(|pace| self.work >= pace.grain).map_or(1, |pace| {
            let work = (self.work / BATCH_SHARE).min(MOST_BATCH_WORK);
            (work * self.expanded / self.work + 2).min(pace.batch)
        });
        batch.extend(std::iter::from_fn(|| self.open.pop(least)).take(size as usize));
        self.in_hand[thread] = least;
    }
}
