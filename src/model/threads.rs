//! The one way to put work on several threads.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Builder;
use std::time::Duration;

/// The evaluators recurse as deep as a script nests.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// A panic on another thread is passed on when that thread is joined, so a poisoned lock needs no report of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a lock that is held for microseconds, which is less than it takes to sleep and be woken. On two threads,
/// 30 attempts and 200 each made `astar` some 4% faster.
pub(crate) fn lock_briefly<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    const ATTEMPTS: usize = 50;
    let attempt = |_| mutex.try_lock().inspect_err(|_| (0..16).for_each(|_| std::hint::spin_loop())).ok();
    (0..ATTEMPTS).find_map(attempt).unwrap_or_else(|| lock(mutex))
}

thread_local! {
    /// The processor time of the threads that this one has fanned out to and joined.
    static HELPERS_TIME: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// The processor time of this thread and of its finished helpers. Unlike that of the process, it leaves out levels
/// that run beside this one. It stands still where the system does not tell, as in a browser.
pub(crate) fn cpu_time() -> Duration {
    let own = cfg_select! {
        any(unix, windows) => cpu_time::ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration()),
        _ => Duration::ZERO,
    };
    own + HELPERS_TIME.get()
}

/// Calls `work` once for each item, side by side, the first on this thread. The results are in the items' order.
///
/// Where the system has no thread to give, as in a browser, this thread does that item after its own. So no call may
/// wait for another to begin.
pub(crate) fn fan_out<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    // A spawn that fails drops its closure, which therefore must not own the item.
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    let work = |slot: &Mutex<Option<T>>| lock(slot).take().map(&work);
    std::thread::scope(|scope| {
        let spawn =
            |slot| Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || (work(slot), cpu_time())).ok();
        let threads: Vec<_> = slots.iter().enumerate().map(|(at, slot)| (at > 0).then(|| spawn(slot))?).collect();
        let results = slots.iter().zip(threads).filter_map(|(slot, thread)| match thread {
            Some(thread) => {
                let (result, time) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                HELPERS_TIME.set(HELPERS_TIME.get() + time);
                result
            }
            None => work(slot),
        });
        results.collect()
    })
}
