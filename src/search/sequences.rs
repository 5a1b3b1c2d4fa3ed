//! Counting move sequences by length, applying every move: a benchmark of the model alone.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::meter::Meter;
use super::run::{GaveUp, SearchRun, ending, in_parallel};
use super::{Counts, SearchFailure, Settings};
use crate::model::threads::lock;
use crate::model::{Nodes, Outcome, Problem, Purpose, Request, Stop, add_counts};

/// Threads share out the sequences of this length.
const SHARED_LENGTH: usize = 2;
/// A shallower count is not worth a thread.
const THREADS_FROM_DEPTH: usize = 4;
/// Counts to ever greater depths, each about this many times dearer, so that a stop finds some depths finished.
const STAGE_GROWTH: f64 = 64.0;

/// Counts with no hints, through goals. A sequence may end in a dead state but not pass through one.
pub(crate) fn count_sequences(
    problem: &dyn Problem,
    settings: &Settings,
    stop: &Stop,
    depth: usize,
) -> Result<Counts, SearchFailure> {
    let run = SearchRun::new(problem, settings, stop);
    let mut by_depth = vec![1];
    let stopped_by = ending(count_in_stages(&run, depth, &mut by_depth))?;
    Ok(Counts { by_depth, complete: stopped_by.is_none(), stopped_by })
}

fn count_in_stages<'a>(run: &'a SearchRun<'a>, deepest: usize, by_depth: &mut Vec<u64>) -> Result<(), GaveUp> {
    let mut depth = 0;
    while depth < deepest && by_depth.len() > depth {
        let half = depth / 2;
        let growth = (by_depth[depth] as f64 / by_depth[half] as f64).ln() / (depth - half).max(1) as f64;
        let step = (STAGE_GROWTH.ln() / growth.max(1e-9)).ceil() as usize;
        // A stage just short of the last would be a large share of the whole.
        let left = deepest - depth;
        depth += if depth > 1 && left < step.saturating_mul(2) && left <= 4 * depth {
            left
        } else {
            step.clamp(1, depth.max(1)).min(left)
        };
        let threads = if depth >= THREADS_FROM_DEPTH { run.threads() } else { 1 };
        let stage = Stage {
            run,
            depth,
            ticket: AtomicUsize::new(0),
            failed: AtomicBool::new(false),
            totals: Mutex::new(vec![1]),
        };
        in_parallel(0..threads, |thread| stage.walk(thread == 0).inspect_err(|_| stage.failed.store(true, Relaxed)))?;
        *by_depth = lock(&stage.totals).iter().copied().take_while(|&count| count > 0).collect();
    }
    Ok(())
}

struct Stage<'a> {
    run: &'a SearchRun<'a>,
    depth: usize,
    /// The number of the next sequence of the shared length that no thread has taken.
    ticket: AtomicUsize,
    failed: AtomicBool,
    totals: Mutex<Vec<u64>>,
}

impl Stage<'_> {
    /// Every thread walks the top of the tree, but only the `leader` counts it.
    fn walk(&self, leader: bool) -> Result<(), GaveUp> {
        let run = self.run;
        let (mut model, mut meter) = (run.model(Purpose::Plain), Meter::new(run));
        let mut nodes = Nodes::new(run.traits);
        let (free_words, mut lease) = (nodes.buffer().len(), run.budget.empty_lease());
        model.start(&mut nodes)?;
        let mut counts = vec![0; 2];
        let mut stack = Vec::new();
        let mut siblings = 0..1;
        let (mut met, mut ticket) = (0, self.ticket.fetch_add(1, Relaxed));
        loop {
            let Some(node) = siblings.next() else {
                let Some(above) = stack.pop() else { break };
                siblings = above;
                continue;
            };
            let length = stack.len();
            if nodes.get(node).outcome() == Outcome::Dead {
                continue;
            }
            if length == SHARED_LENGTH {
                if met > ticket {
                    ticket = self.ticket.fetch_add(1, Relaxed);
                }
                met += 1;
                if met <= ticket {
                    continue;
                }
            }
            if self.failed.load(Relaxed) {
                return Ok(());
            }
            meter.charge(length)?;
            nodes.truncate(siblings.end);
            model.expand(&mut nodes, Request::all(node))?;
            let children = siblings.end..nodes.len();
            if leader || length >= SHARED_LENGTH {
                counts[length + 1] += children.len() as u64;
            }
            if length + 1 < self.depth {
                stack.push(std::mem::replace(&mut siblings, children));
                counts.resize(counts.len().max(length + 3), 0);
                lease.cover((nodes.buffer().len() - free_words + 2 * stack.capacity() + 2 * counts.capacity()) * 8)?;
            }
        }
        add_counts(&mut lock(&self.totals), &counts);
        Ok(())
    }
}
